//! The program as plain data: trees in which every name is resolved.

use std::sync::OnceLock;

use tlcrs_model::{Binding, DefId, InstanceId, Span};
use tlcrs_value::Value;

use crate::native::{Arithmetic, Comparison, Native};
use crate::traits::Traits;

/// An expression. It is immutable, and only a [`Builder`](crate::Builder) makes one.
pub type Expr<'p> = &'p Node<'p>;

/// An operator with its operands, and what follows from those.
pub struct Node<'p> {
    /// What it does.
    pub op: Op<'p>,
    /// Where it comes from.
    pub origin: Origin<'p>,
    /// What it reads.
    pub reads: Reads<'p>,
    /// What the walker of actions makes of it.
    pub walk: Walk,
    /// How much work it is.
    pub cost: Cost,
}

/// The kinds of expression.
#[derive(Clone, Copy)]
pub enum Op<'p> {
    /// An interned value.
    Const(Value<'p>),
    /// A variable. Under a [`Op::Prime`] it reads the next state.
    Var(u32),
    /// A primed variable.
    Next(u32),
    /// A variable of an instance: its number after the model's own, the instance, and its substitute.
    Mapped(u32, InstanceId, Expr<'p>),
    /// A name that is bound to a value, by a [`Binder`] or as the `@` of an [`Update`].
    Local(Name<'p>),
    /// A parameter. Its argument is passed by name, and evaluated on first use.
    Param(Name<'p>),
    /// A use of a definition, which is evaluated on first use too.
    Ref(&'p Def<'p>),
    /// The scope of some definitions. Each may use those before it.
    Let(&'p [&'p Def<'p>], Expr<'p>),
    /// A function with an argument for each parameter.
    Call(&'p Function<'p>, &'p [Expr<'p>]),
    /// A call of the operator that a parameter holds.
    CallParam(Name<'p>, &'p [Expr<'p>]),
    /// An operator as an argument: a function with its first arguments, which it captures.
    Closure(&'p Function<'p>, &'p [Expr<'p>]),
    /// An error if it is reached.
    Fail(Refusal, &'p str),

    /// `a /\ b /\ …`
    And(&'p [Expr<'p>]),
    /// `a \/ b \/ …`
    Or(&'p [Expr<'p>]),
    /// `a => b`
    Implies(Expr<'p>, Expr<'p>),
    /// `IF a THEN b ELSE c`
    If(Expr<'p>, Expr<'p>, Expr<'p>),
    /// The guards with their results, and the result of `OTHER`.
    Case(&'p [(Expr<'p>, Expr<'p>)], Option<Expr<'p>>),
    /// An operator on one value.
    Unary(Unary, Expr<'p>),
    /// An operator on two values.
    Binary(Binary, Expr<'p>, Expr<'p>),
    /// An operator on any number of values.
    List(List<'p>, &'p [Expr<'p>]),
    /// `[f EXCEPT …]`
    Except(Expr<'p>, &'p [Update<'p>]),
    /// A quantifier, a CHOOSE, or a constructor of a set or a function.
    Bind(&'p Binder<'p>),
    /// `[x \in S |-> e][key]`, which computes no other point.
    ApplyAt(&'p Binder<'p>, Expr<'p>),

    /// `e'`, where the prime has not been moved down to the variables.
    Prime(Expr<'p>),
    /// `UNCHANGED e`
    Unchanged(Expr<'p>),
    /// UNCHANGED of these variables, which are sorted.
    UnchangedVars(&'p [u32]),
    /// `ENABLED a`, with the instance whose primed variables are unknowns of their own in it.
    Enabled(Option<InstanceId>, Expr<'p>),
    /// `a \cdot b`, likewise.
    Compose(Option<InstanceId>, Expr<'p>, Expr<'p>),

    /// Its operand, which an action only tests: it neither assigns nor branches.
    Test(Expr<'p>),
    /// Its operand, whose value is cached by the values of its inputs.
    Memo(Expr<'p>),
}

/// `~a`, `UNION a`, `DOMAIN a` and `SUBSET a`
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    BigUnion,
    Domain,
    PowerSet,
}

/// The operators that evaluate two operands, the left one first.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Equivalent,
    Equal,
    /// UNCHANGED as a test, of a subject and the same primed. Values of different kinds are no error.
    Same,
    Arithmetic(Arithmetic),
    Compare(Comparison),
    In,
    SubsetEq,
    Union,
    Intersection,
    Difference,
    /// `a \cup {b}`
    Insert,
    /// `a \ {b}`
    Remove,
    /// `[a -> b]`
    Functions,
    /// `a[b]`
    Index,
}

/// The operators that take a list of operands.
#[derive(Clone, Copy, Debug)]
pub enum List<'p> {
    /// `{a, …}`
    Set,
    /// A tuple, or a record with this set of fields, whose values come in its order.
    Function(Option<Value<'p>>),
    /// A product, or likewise a set of records.
    Product(Option<Value<'p>>),
    /// An operator of a built-in module.
    Native(Native),
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// The spec is at fault.
    Ordinary,
    /// A model checker cannot evaluate it.
    Unsupported,
}

/// A bound variable or a parameter.
pub type Name<'p> = &'p Label<'p>;

/// What tells one name from another, and its text in the spec.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label<'p> {
    /// No two names or definitions of a run have the same, and a later one has a larger.
    pub id: u32,
    /// For printing.
    pub text: &'p str,
}

/// A LET definition without parameters, or an argument of an inlined call.
pub struct Def<'p> {
    /// Its id is larger than that of any definition which the body uses.
    pub name: Label<'p>,
    /// Its meaning.
    pub body: Expr<'p>,
}

/// An operator that can be called. It has no free names: a nested one takes them as its first parameters.
pub struct Function<'p> {
    /// Its name.
    pub name: Label<'p>,
    /// The definition that it is made from.
    pub def: DefId,
    /// Its parameters.
    pub params: &'p [Name<'p>],
    /// Whether it has no parameters and the same value in every state, so that it is evaluated once.
    pub is_constant: bool,
    /// If it computes one point of a function that is a constant, that constant.
    pub whole: Option<&'p Function<'p>>,
    pub(crate) body: OnceLock<Expr<'p>>,
    pub(crate) summary: OnceLock<Summary<'p>>,
}

/// What a call adds to what its arguments read and cost.
#[derive(Clone, Copy)]
pub(crate) struct Summary<'p> {
    pub reads: Reads<'p>,
    pub walk: Walk,
    pub cost: u32,
    pub is_recursive: bool,
}

/// A form that binds names in a body.
#[derive(Clone, Copy)]
pub struct Binder<'p> {
    /// Which form it is.
    pub form: Binding,
    /// Its variables. A function has one bound: that of `[x \in S, y \in T |-> e]` is `<<x, y>> \in S \X T`.
    pub bounds: &'p [Bound<'p>],
    /// The expression that is evaluated for each binding.
    pub body: Expr<'p>,
    /// Whether a function or a filter is left symbolic, so that only the points in demand are computed.
    pub lazy: bool,
    /// Whether a function's domain was written as several bounds.
    pub has_several: bool,
    /// Whether the body, as it was written, calls a recursive function.
    pub recurses: bool,
}

/// `pattern \in domain`
#[derive(Clone, Copy)]
pub struct Bound<'p> {
    /// The variable or variables.
    pub pattern: Pattern<'p>,
    /// The set.
    pub domain: Expr<'p>,
    /// What lets a loop skip elements.
    pub filter: Option<LoopFilter<'p>>,
}

/// The left side of a bound.
#[derive(Clone, Copy)]
pub enum Pattern<'p> {
    /// `x`
    Name(Name<'p>),
    /// `<<x, y>>`
    Tuple(&'p [Pattern<'p>]),
}

/// The tests that open a loop's body. The body does nothing for an element that fails one.
#[derive(Clone, Copy)]
pub struct LoopFilter<'p> {
    /// `bag[m] > 0`, in a loop over the domain of the variable `bag`.
    pub count: Option<(u32, Comparison, i64)>,
    /// The field and the right side of `m.type = "x"`, or of the join `m.term = n.term`.
    pub field: Option<(Value<'p>, Expr<'p>)>,
    /// Whether the test of the count comes before that of the field.
    pub counts_first: bool,
}

/// One `![a].b = value` of an EXCEPT.
#[derive(Clone, Copy)]
pub struct Update<'p> {
    /// The keys, of which there is at least one.
    pub path: &'p [Expr<'p>],
    /// The name of `@`.
    pub old: Name<'p>,
    /// The new value.
    pub value: Expr<'p>,
}

/// Where an expression is written, for messages.
#[derive(Clone, Copy)]
pub struct Origin<'p> {
    /// Its text.
    pub span: Span,
    /// The innermost of the calls that were unfolded on the way to it.
    pub caller: Option<&'p Caller<'p>>,
}

/// A call that was unfolded.
pub struct Caller<'p> {
    /// What it calls.
    pub def: DefId,
    /// Where it is.
    pub origin: Origin<'p>,
}

/// Everything that an expression's value depends on.
#[derive(Clone, Copy, Default)]
pub struct Reads<'p> {
    /// The variables and the free names, sorted. They include those of the definitions that it uses.
    pub inputs: &'p [Input<'p>],
    /// All the rest.
    pub traits: Traits,
}

/// One thing that an expression reads.
#[derive(Clone, Copy)]
pub enum Input<'p> {
    /// A variable.
    Var(u32),
    /// A primed variable.
    Next(u32),
    /// A bound variable or a parameter.
    Name(Name<'p>),
    /// A definition that it uses directly. That needs a scope, and adds nothing to what its body reads.
    Def(&'p Def<'p>),
}

/// How an expression is used, which decides the rewrites that are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Position {
    /// It is only evaluated.
    Value = 0,
    /// It is walked as an action: each branch gives a successor, and `x' = e` may assign.
    Action = Walk::ACTION,
    /// It is walked as an action or as Init, where `x = e` may assign too.
    Any = Walk::ACTION | Walk::INIT,
}

/// What the walker makes of an expression. Each mask has a bit for actions and one for Init.
#[derive(Clone, Copy, Default)]
pub struct Walk {
    /// Where it may branch or assign.
    pub acts: u8,
    /// Where it may stand for a variable that can be assigned, or for a tuple with one.
    pub is_target: u8,
    /// Whether it may come to an `x' = e` or an UNCHANGED of variables, outside any call.
    pub assigns: bool,
}

impl Walk {
    /// The bit for actions.
    pub const ACTION: u8 = 1;
    /// The bit for Init.
    pub const INIT: u8 = 2;
}

/// Rough counts of nodes.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// Those that one evaluation runs, if a conjunction often stops early, as a guard does.
    pub usual: u32,
    /// The same if conjunctions run to their ends, as in an invariant.
    pub when_true: u32,
    /// Those that it consists of.
    pub size: u32,
}

impl<'p> Node<'p> {
    /// Its value, if it is a constant.
    pub fn constant(&self) -> Option<Value<'p>> {
        match self.op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    /// Its operands, if it applies the built-in operator of this name.
    pub fn native(&self, name: &str) -> Option<&'p [Expr<'p>]> {
        match self.op {
            Op::List(List::Native(native), operands) if native.name == name => Some(operands),
            _ => None,
        }
    }

    /// Whether, in this position, there is no more to do with it than to evaluate it.
    pub fn is_test(&self, position: Position) -> bool {
        self.walk.acts & position as u8 == 0
    }

    /// The expression inside any LETs and memos.
    pub fn bare(&'p self) -> Expr<'p> {
        match self.op {
            Op::Let(_, body) | Op::Memo(body) => body.bare(),
            _ => self,
        }
    }

    /// The same, and for a use of a definition that of its body.
    pub fn meaning(&'p self) -> Expr<'p> {
        let mut expr = self.bare();
        while let Op::Ref(def) = expr.op {
            expr = def.body.bare();
        }
        expr
    }

    /// Whether its value, if it has one, is a truth value.
    pub fn is_predicate(&'p self) -> bool {
        use Binary::*;
        match self.bare().op {
            Op::And(_) | Op::Or(_) | Op::Implies(..) | Op::Unary(Unary::Not, _) => true,
            Op::Binary(Equivalent | Equal | Same | Compare(_) | In | SubsetEq, ..) => true,
            Op::Unchanged(_) | Op::UnchangedVars(_) | Op::Enabled(..) | Op::Compose(..) => true,
            Op::Bind(binder) => binder.is_quantifier(),
            Op::Test(inner) => inner.is_predicate(),
            _ => false,
        }
    }
}

impl<'p> Function<'p> {
    /// Its body, before any pass.
    pub fn body(&self) -> Expr<'p> {
        self.body.get().expect("a function is handed out once it is lowered")
    }
}

impl Binder<'_> {
    /// Whether it is `\A` or `\E`.
    pub fn is_quantifier(&self) -> bool {
        matches!(self.form, Binding::ForAll | Binding::Exists)
    }
}

impl<'p> Pattern<'p> {
    /// Its names, from left to right.
    pub fn names(self) -> Vec<Name<'p>> {
        match self {
            Self::Name(name) => vec![name],
            Self::Tuple(parts) => parts.iter().flat_map(|part| part.names()).collect(),
        }
    }
}

impl<'p> Origin<'p> {
    /// The calls that were unfolded on the way to it, innermost first.
    pub fn callers(self) -> impl Iterator<Item = &'p Caller<'p>> + Clone {
        std::iter::successors(self.caller, |caller| caller.origin.caller)
    }
}

impl<'p> Op<'p> {
    /// Calls `visit` on each operand, in the order of the text. The bodies of definitions and of
    /// functions are no operands.
    pub fn for_each_child(&self, mut visit: impl FnMut(Expr<'p>)) {
        use Op::*;
        let mut all = |items: &[Expr<'p>]| items.iter().copied().for_each(&mut visit);
        match *self {
            Const(_) | Var(_) | Next(_) | Local(_) | Param(_) | Ref(_) | Fail(..) | UnchangedVars(_) => {}
            Mapped(_, _, a) | Let(_, a) | Unary(_, a) | Prime(a) | Unchanged(a) | Enabled(_, a) | Test(a) | Memo(a) => {
                all(&[a])
            }
            Implies(a, b) | Binary(_, a, b) | Compose(_, a, b) => all(&[a, b]),
            If(a, b, c) => all(&[a, b, c]),
            Call(_, items) | CallParam(_, items) | Closure(_, items) | And(items) | Or(items) | List(_, items) => {
                all(items)
            }
            Case(arms, other) => {
                arms.iter().for_each(|&(guard, result)| all(&[guard, result]));
                all(other.as_slice());
            }
            Except(function, updates) => {
                all(&[function]);
                for update in updates {
                    all(update.path);
                    all(&[update.value]);
                }
            }
            Bind(binder) => {
                binder.bounds.iter().for_each(|bound| all(&[bound.domain]));
                all(&[binder.body]);
            }
            ApplyAt(binder, key) => all(&[key, binder.bounds[0].domain, binder.body]),
        }
    }
}
