//! Expressions with every name resolved and every instance substituted.

use crate::{DefId, InstanceId, LocalId, MappedId, Span, VarId};

/// An expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Where it was written.
    pub span: Span,
}

/// The forms of an expression. Labels, parentheses and subexpression names are resolved away.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `TRUE` or `FALSE`.
    Bool(bool),
    /// An integer literal.
    Int(i64),
    /// A string literal, with its escapes decoded.
    Str(String),
    /// A model value from the config.
    ModelValue(String),
    /// A variable of the root module.
    Variable(VarId),
    /// A variable of an instantiated module, and the expression that stands for it.
    Mapped(MappedId, Box<Expr>),
    /// A bound variable, a parameter that takes no arguments, or the `@` of an EXCEPT.
    Local(LocalId),
    /// An operator applied to as many arguments as it has parameters, possibly none.
    Apply(Operator, Vec<Expr>),
    /// An operator passed as an argument. Its arity is at least one.
    Operator(Operator),
    /// A LAMBDA passed as an argument. The definition is in scope here only.
    Lambda(DefId),
    /// An operator of the language itself, applied to its operands.
    Builtin(Builtin, Vec<Expr>),
    /// `LET … IN body`. The definitions are in scope in the body and in one another.
    Let(Vec<DefId>, Box<Expr>),
    /// `CASE`: guards with their results, and the result of `OTHER`.
    Case(Vec<(Expr, Expr)>, Option<Box<Expr>>),
    /// A form that binds variables in a body.
    Bind(Binding, Vec<Bound>, Box<Expr>),
    /// `[a |-> e, …]`, in the order written.
    Record(Vec<(String, Expr)>),
    /// `[a : S, …]`, in the order written.
    RecordSet(Vec<(String, Expr)>),
    /// `[f EXCEPT …]`.
    Except(Box<Expr>, Vec<Update>),
    /// An operator inside which the primed variables of the instance that holds its text, if any,
    /// are fresh unknowns and not their substitutes.
    Closed(Closing, Option<InstanceId>, Vec<Expr>),
    /// Something that parses but has no value in a model checker, such as `\EE` or ASSUME … PROVE.
    /// The text names it. It is an error only when it is reached.
    Unsupported(String),
}

/// What an application calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// A definition or a declared constant.
    Def(DefId),
    /// A parameter that takes arguments.
    Param(LocalId),
}

/// The operators that need no module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// A conjunction of any length, bulleted or infix.
    And,
    /// A disjunction of any length, bulleted or infix.
    Or,
    /// `~a`
    Not,
    /// `a => b`
    Implies,
    /// `a <=> b`
    Equivalent,
    /// `IF a THEN b ELSE c`
    If,
    /// `a = b`
    Equal,
    /// `a # b`
    NotEqual,
    /// `a \in b`
    In,
    /// `a \notin b`
    NotIn,
    /// `a \subseteq b`
    SubsetEq,
    /// `a \cup b`
    Union,
    /// `a \cap b`
    Intersection,
    /// `a \ b`
    Difference,
    /// `SUBSET a`
    PowerSet,
    /// `UNION a`
    BigUnion,
    /// `DOMAIN a`
    Domain,
    /// `{a, …}`
    Set,
    /// `<<a, …>>`
    Tuple,
    /// `a \X b \X …`
    Product,
    /// `[a -> b]`
    FunctionSet,
    /// `a[b]`. The index of `a[b, c]` is a tuple, and that of `a.b` a string.
    Index,
    /// `BOOLEAN`
    Booleans,
    /// `STRING`
    Strings,
    /// `a'`
    Prime,
    /// `UNCHANGED a`
    Unchanged,
    /// `[a]_b`
    StepOrStutter,
    /// `<<a>>_b`
    ChangingStep,
    /// `[]a`
    Always,
    /// `<>a`
    Eventually,
    /// `a ~> b`
    LeadsTo,
    /// `a -+-> b`
    WhilePlus,
}

/// The operators that quantify over a next state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Closing {
    /// `ENABLED a`
    Enabled,
    /// `a \cdot b`
    Compose,
    /// `WF_b(a)`: the action, then the subscript.
    WeakFairness,
    /// `SF_b(a)`: the action, then the subscript.
    StrongFairness,
}

/// The forms that bind variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// `\A x \in S : body`
    ForAll,
    /// `\E x \in S : body`
    Exists,
    /// `CHOOSE x \in S : body`
    Choose,
    /// `{x \in S : body}`
    Filter,
    /// `{body : x \in S}`
    Map,
    /// `[x \in S |-> body]`
    Function,
}

/// One `x \in S`. `x, y \in S` gives two. No domain mentions a variable of the same form.
#[derive(Clone, Debug)]
pub struct Bound {
    /// The variable or variables.
    pub pattern: Pattern,
    /// The set, absent in `\E x : …` and `CHOOSE x : …`.
    pub domain: Option<Expr>,
}

/// The left side of a bound.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// `x`
    Name(LocalId),
    /// `<<x, y>>`
    Tuple(Vec<LocalId>),
}

/// One `![a].b = value` of an EXCEPT.
#[derive(Clone, Debug)]
pub struct Update {
    /// The indices, in the form of [`Builtin::Index`].
    pub path: Vec<Expr>,
    /// What `@` resolves to inside the value.
    pub old: LocalId,
    /// The new value.
    pub value: Expr,
}

impl Expr {
    /// Calls `visit` on each direct subexpression. Bodies of definitions are not entered.
    pub fn for_each_child<'e>(&'e self, mut visit: impl FnMut(&'e Expr)) {
        use ExprKind::*;
        match &self.kind {
            Bool(_) | Int(_) | Str(_) | ModelValue(_) | Variable(_) | Local(_) | Operator(_) | Lambda(_)
            | Unsupported(_) => {}
            Mapped(_, inner) | Let(_, inner) => visit(inner),
            Apply(_, args) | Builtin(_, args) | Closed(_, _, args) => args.iter().for_each(visit),
            Case(arms, other) => {
                for (guard, result) in arms {
                    visit(guard);
                    visit(result);
                }
                other.as_deref().into_iter().for_each(visit);
            }
            Bind(_, bounds, body) => {
                bounds.iter().flat_map(|b| &b.domain).for_each(&mut visit);
                visit(body);
            }
            Record(fields) | RecordSet(fields) => fields.iter().for_each(|(_, e)| visit(e)),
            Except(function, updates) => {
                visit(function);
                for update in updates {
                    update.path.iter().for_each(&mut visit);
                    visit(&update.value);
                }
            }
        }
    }
}
