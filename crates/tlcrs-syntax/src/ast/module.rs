//! Modules and their units.

use super::{Bound, Expr, Ident, Vocabulary};
use crate::Span;

/// `---- MODULE Name ---- … ====`
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// Its name.
    pub name: Ident,
    /// The modules that it extends.
    pub extends: Vec<Ident>,
    /// Its body. `----` lines, USE and HIDE are dropped.
    pub units: Vec<Unit>,
    /// Its words, with those of its inner modules. Empty in an inner module.
    pub vocabulary: Vocabulary,
    /// From the header to the closing line.
    pub span: Span,
}

/// One item of a module or a LET.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// What it is.
    pub kind: UnitKind,
    /// All of it, with its LOCAL but without its proof.
    pub span: Span,
}

/// The kinds of [`Unit`]. A LET holds only `Definition` and `Recursive`.
#[derive(Clone, Debug, PartialEq)]
pub enum UnitKind {
    /// `VARIABLES x, y`
    Variables(Vec<Ident>),
    /// `CONSTANTS N, F(_), _ + _`
    Constants(Vec<OpDecl>),
    /// `RECURSIVE F(_), G`
    Recursive(Vec<OpDecl>),
    /// `… == …`
    Definition(Definition),
    /// `INSTANCE M WITH …` without a name.
    Instance {
        /// Whether LOCAL precedes it.
        local: bool,
        /// The statement.
        instance: Instance,
    },
    /// ASSUME, ASSUMPTION or AXIOM.
    Assumption {
        /// Whether the keyword is AXIOM, which TLC does not check.
        axiom: bool,
        /// The name in `ASSUME Name == …`.
        name: Option<Ident>,
        /// What is assumed.
        body: Expr,
    },
    /// THEOREM, LEMMA, PROPOSITION or COROLLARY, without its proof.
    Theorem {
        /// The name in `THEOREM Name == …`.
        name: Option<Ident>,
        /// What is claimed.
        body: Statement,
    },
    /// An inner module.
    Module(Box<Module>),
}

/// A declared name or a parameter: `x`, `F(_, _)`, `_ + _`, `-. _` or `_ ^+`.
#[derive(Clone, Debug, PartialEq)]
pub struct OpDecl {
    /// The identifier or operator.
    pub name: Ident,
    /// How many arguments it takes.
    pub arity: usize,
    /// All of the declaration.
    pub span: Span,
}

/// A definition. `a + b == …` has the name `+` and the parameters `a` and `b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Whether LOCAL precedes it.
    pub local: bool,
    /// What it defines.
    pub name: Ident,
    /// Its parameters; none for a function.
    pub params: Vec<OpDecl>,
    /// Its right side.
    pub body: DefinitionBody,
    /// From the left side to the end of the body, without LOCAL.
    pub span: Span,
}

/// The right side of a [`Definition`].
#[derive(Clone, Debug, PartialEq)]
pub enum DefinitionBody {
    /// `Op(params) == expr`
    Operator(Expr),
    /// `f[bounds] == expr`
    Function(Vec<Bound>, Expr),
    /// `I(params) == INSTANCE …`
    Instance(Instance),
}

/// `INSTANCE M WITH a <- e, …`
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// The module.
    pub module: Ident,
    /// Each parameter with the expression, operator or LAMBDA that replaces it.
    pub substitutions: Vec<(Ident, Expr)>,
    /// From INSTANCE to the last substitution.
    pub span: Span,
}

/// What a theorem claims.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// A formula.
    Expr(Expr),
    /// `ASSUME … PROVE …`
    AssumeProve(AssumeProve),
}

/// `label :: ASSUME hypotheses PROVE goal`
#[derive(Clone, Debug, PartialEq)]
pub struct AssumeProve {
    /// The label, if it has one.
    pub label: Option<Ident>,
    /// What is assumed.
    pub hypotheses: Vec<Hypothesis>,
    /// What is to be proved.
    pub goal: Expr,
    /// All of it.
    pub span: Span,
}

/// One item after the ASSUME of an [`AssumeProve`].
#[derive(Clone, Debug, PartialEq)]
pub enum Hypothesis {
    /// A formula, or a nested `ASSUME … PROVE`.
    Statement(Statement),
    /// `NEW x \in S`, `NEW VARIABLE v`, `ACTION A(_)` and the like.
    New {
        /// The keyword; `Constant` where there is only NEW.
        kind: NewKind,
        /// The name declared.
        decl: OpDecl,
        /// The set after `\in`.
        set: Option<Expr>,
    },
}

/// What a [`Hypothesis::New`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewKind {
    /// CONSTANT
    Constant,
    /// VARIABLE
    Variable,
    /// STATE
    State,
    /// ACTION
    Action,
    /// TEMPORAL
    Temporal,
}
