//! Expressions, units and modules. They hold one another, since a LET holds units.

use super::{Ident, Vocabulary};
use crate::Span;

/// An expression, or an operator or LAMBDA where one is passed as an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// From its first token to its last.
    pub span: Span,
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A natural number, in any base.
    Number(i64),
    /// A natural number beyond `i64`, as written.
    HugeNumber(String),
    /// `3.14`, as written.
    Decimal(String),
    /// A string, with escapes decoded.
    String(String),
    /// `x`, `Op(a, b)`, `+(1, 2)`, or `+` as an argument. TRUE, FALSE, BOOLEAN and STRING are names.
    Name(Call),
    /// `I(a)!Op(b)!lab!1`: a name and one or more selectors.
    Path(Call, Vec<Selector>),
    /// `@`
    At,
    /// `(e)`
    Paren(Box<Expr>),
    /// `~ - [] <> ENABLED UNCHANGED SUBSET UNION DOMAIN` and the operand. Minus is named `-.`.
    Prefix(Ident, Box<Expr>),
    /// `a + b + c`: the first operand, then each operator with its right operand. The operators
    /// are all the same one, and group to the left. Never `/\`, `\/` or `\X`.
    Infix(Box<Expr>, Vec<(Ident, Expr)>),
    /// The operand and one of `' ^+ ^* ^#`.
    Postfix(Box<Expr>, Ident),
    /// Conjuncts or disjuncts.
    Junction(Junction),
    /// `A \X B \X C`: two or more factors.
    Product(Vec<Expr>),
    /// `\A x \in S : e`, `\E x, y : e`, `\EE x : e`
    Quantified(Quantifier, Vec<Bound>, Box<Expr>),
    /// `CHOOSE x \in S : e`, `CHOOSE <<x, y>> : e`
    Choose(Box<Bound>, Box<Expr>),
    /// `IF a THEN b ELSE c`
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `CASE p -> a [] q -> b [] OTHER -> c`: the arms, and the value of OTHER.
    Case(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    /// `LET definitions IN e`
    Let(Vec<Unit>, Box<Expr>),
    /// `LAMBDA x, y : e`
    Lambda(Vec<Ident>, Box<Expr>),
    /// `lab(x, y) :: e`
    Label(Ident, Vec<Ident>, Box<Expr>),
    /// `{a, b}`
    Set(Vec<Expr>),
    /// `{x \in S : p}`
    SetFilter(Box<Bound>, Box<Expr>),
    /// `{e : x \in S, y \in T}`
    SetMap(Box<Expr>, Vec<Bound>),
    /// `<<a, b>>`
    Tuple(Vec<Expr>),
    /// `[x \in S, y \in T |-> e]`
    Function(Vec<Bound>, Box<Expr>),
    /// `[S -> T]`
    FunctionSet(Box<Expr>, Box<Expr>),
    /// `f[a, b]`: one or more arguments.
    Apply(Box<Expr>, Vec<Expr>),
    /// `[a |-> 1, b |-> 2]`
    Record(Vec<(Ident, Expr)>),
    /// `[a : S, b : T]`
    RecordSet(Vec<(Ident, Expr)>),
    /// `r.field`
    Field(Box<Expr>, Ident),
    /// `[f EXCEPT ![a].b = e, …]`
    Except(Box<Expr>, Vec<Update>),
    /// `[A]_v`, `<<A>>_v`, `WF_v(A)` or `SF_v(A)`.
    Subscripted {
        /// Which of the four.
        kind: Subscripted,
        /// `A`
        action: Box<Expr>,
        /// `v`
        subscript: Box<Expr>,
    },
}

/// A name with its arguments, if any.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The identifier or operator.
    pub name: Ident,
    /// The arguments; none where there are no parentheses.
    pub args: Vec<Expr>,
    /// The name and the arguments.
    pub span: Span,
}

/// What follows one `!` of an [`ExprKind::Path`].
#[derive(Clone, Debug, PartialEq)]
pub struct Selector {
    /// What it selects.
    pub kind: SelectorKind,
    /// The text after the `!`.
    pub span: Span,
}

/// The kinds of [`Selector`].
#[derive(Clone, Debug, PartialEq)]
pub enum SelectorKind {
    /// `!Op(a)`, `!lab(x)`, `!+`
    Name(Call),
    /// `!2`
    Index(usize),
    /// `!<<`
    Left,
    /// `!>>`
    Right,
    /// `!:`
    Colon,
    /// `!@`
    At,
    /// `!(a, b)`
    Args(Vec<Expr>),
}

/// A bulleted list, or a chain of infix `/\` or `\/`.
#[derive(Clone, Debug, PartialEq)]
pub struct Junction {
    /// Which connective.
    pub kind: JunctionKind,
    /// Whether it is a list, which may have a single item. A chain groups to the left.
    pub bulleted: bool,
    /// The operands.
    pub items: Vec<Expr>,
    /// The connectives: one before each item of a list, or one between the items of a chain.
    pub symbols: Vec<Span>,
}

/// The connective of a [`Junction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JunctionKind {
    /// `/\`
    And,
    /// `\/`
    Or,
}

impl JunctionKind {
    /// The canonical name of the operator.
    pub fn name(self) -> &'static str {
        match self {
            Self::And => "/\\",
            Self::Or => "\\/",
        }
    }
}

/// The symbol of an [`ExprKind::Quantified`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// `\A`
    Forall,
    /// `\E`
    Exists,
    /// `\AA`
    TemporalForall,
    /// `\EE`
    TemporalExists,
}

/// The forms of [`ExprKind::Subscripted`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subscripted {
    /// `[A]_v`
    Square,
    /// `<<A>>_v`
    Angle,
    /// `WF_v(A)`
    WeakFairness,
    /// `SF_v(A)`
    StrongFairness,
}

/// `x, y \in S` or `<<x, y>> \in S`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    /// The names bound. CHOOSE and a set filter have one, unless `tuple` holds.
    pub names: Vec<Ident>,
    /// Whether the names are the components of one element.
    pub tuple: bool,
    /// The set. Only a quantifier or CHOOSE can lack it, and then this is its only bound.
    pub set: Option<Expr>,
    /// All of it.
    pub span: Span,
}

/// `![a].b = e` in an EXCEPT.
#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    /// One or more steps.
    pub path: Vec<UpdateStep>,
    /// The new value.
    pub value: Expr,
    /// From the `!` to the end of the value.
    pub span: Span,
}

/// One step of an [`Update`]'s path.
#[derive(Clone, Debug, PartialEq)]
pub enum UpdateStep {
    /// `[a, b]`
    Index(Vec<Expr>),
    /// `.field`
    Field(Ident),
}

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
