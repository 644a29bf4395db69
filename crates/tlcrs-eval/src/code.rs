//! The code that the interpreter runs: trees in which names have become slots.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use tlcrs_model::{Binding, InstanceId};
use tlcrs_value::{Form, Value};

use crate::ErrorKind;
use crate::facts::{Facts, Input};
use crate::library::{Arithmetic, Comparison, Lazy, Strict};
use crate::machine::{Frame, Machine, Res};

pub(crate) type Code<'p> = &'p Node<'p>;
pub(crate) type Run<'p> = fn(&mut Machine<'p>, Code<'p>, Frame) -> Res<Value>;

/// The hint of a node that has none yet.
pub(crate) const NO_HINT: u32 = u32::MAX;

pub(crate) struct Node<'p> {
    pub op: Op<'p>,
    /// Evaluates it. Chosen from `op` when the node is made.
    pub run: Run<'p>,
    /// Whether walking it is just testing it: it neither assigns nor branches.
    pub plain: bool,
    /// For an entry of a variable at a constant key: the position at which that key was first found.
    pub hint: AtomicU32,
    pub facts: &'p Facts<'p>,
}

/// A slot of the frame that is `up` static links away.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub up: u32,
    pub slot: u32,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Op<'p> {
    Const(Value),
    /// A bound variable of this frame.
    Local(u32),
    /// A variable, in the next state if the machine is under a prime.
    Var(u32),
    /// A primed variable.
    Next(u32),
    /// A parameter, or a bound variable of another frame.
    Param(Place),
    /// A LET definition or an inlined argument, evaluated on first use in the frame of its cache.
    Lazy(Place, Code<'p>),
    /// Empties these caches, then runs the body.
    Let(&'p [u32], Code<'p>),
    Call(Callee<'p>, &'p [Code<'p>]),
    /// An operator as an argument.
    Closure(&'p Function<'p>, Option<u32>),
    Strict(Strict, &'p [Code<'p>]),
    Special(Lazy, &'p [Code<'p>]),
    /// An instance's variable: the cell that it has while it is fresh, and its substitute.
    Mapped(u32, InstanceId, Code<'p>),
    Prime(Code<'p>),
    /// Its operand, after a check that the stack has room.
    Deep(Code<'p>),
    Memo(&'p Memo<'p>),
    Fail(&'p ErrorKind, &'p str),

    And(&'p [Code<'p>]),
    Or(&'p [Code<'p>]),
    Not(Code<'p>),
    Implies(Code<'p>, Code<'p>),
    Equivalent(Code<'p>, Code<'p>),
    If(Code<'p>, Code<'p>, Code<'p>),
    Case(&'p [(Code<'p>, Code<'p>)], Option<Code<'p>>),
    Equal(Code<'p>, Code<'p>),
    Arithmetic(Arithmetic, Code<'p>, Code<'p>),
    Compare(Comparison, Code<'p>, Code<'p>),

    In(Code<'p>, Code<'p>),
    SubsetEq(Code<'p>, Code<'p>),
    Union(Code<'p>, Code<'p>),
    Intersection(Code<'p>, Code<'p>),
    Difference(Code<'p>, Code<'p>),
    /// `set \cup {element}`
    Insert(Code<'p>, Code<'p>),
    /// `set \ {element}`
    Remove(Code<'p>, Code<'p>),
    BigUnion(Code<'p>),
    Set(&'p [Code<'p>]),
    /// A symbolic set that is made of these sets.
    Describe(Form, &'p [Code<'p>]),
    /// A product, or the records with this set of fields.
    Product(Option<Value>, &'p [Code<'p>]),

    Tuple(&'p [Code<'p>]),
    /// The set of fields, and their values in its order.
    Record(Value, &'p [Code<'p>]),
    Domain(Code<'p>),
    Index(Code<'p>, Code<'p>),
    Except(Code<'p>, &'p [Update<'p>]),
    Bind(&'p Binder<'p>),
    /// `[x \in S |-> e][argument]`, which computes no other point.
    ApplyAt(&'p Binder<'p>, Code<'p>),

    /// `x' = e`, where the variable is known.
    Assign(u32, Code<'p>),
    Unchanged(Code<'p>),
    /// UNCHANGED as a test: a subject, and the same with its variables primed.
    Same(Code<'p>, Code<'p>),
    /// UNCHANGED of known variables.
    Keep(&'p VariableSet<'p>),
    Enabled(Option<InstanceId>, Code<'p>),
    Compose(Option<InstanceId>, Code<'p>, Code<'p>),
}

#[derive(Clone, Copy)]
pub(crate) enum Callee<'p> {
    /// With the distance to the frame that holds its definition, unless it is top-level.
    Known(&'p Function<'p>, Option<u32>),
    Param(Place),
}

/// An operator that is called and not inlined. Its arguments are its first slots.
pub(crate) struct Function<'p> {
    pub name: &'p str,
    /// Set once the body is lowered, which may call the function.
    pub body: OnceLock<Root<'p>>,
}

/// Code with a frame of its own.
#[derive(Clone, Copy)]
pub(crate) struct Root<'p> {
    pub code: Code<'p>,
    pub slots: u32,
}

/// A form that binds variables in a body.
#[derive(Clone, Copy)]
pub(crate) struct Binder<'p> {
    pub form: Binding,
    pub bounds: &'p [Bound<'p>],
    pub body: Code<'p>,
    /// Whether a function is recursive, or a filter only asked about one element. Neither is
    /// listed until that is needed.
    pub deferred: bool,
    /// The domain of a function of several variables, if it is known ahead of time.
    pub product: Option<Value>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bound<'p> {
    /// The variable's slot, or the first of a tuple's consecutive slots.
    pub slot: u32,
    pub tuple: Option<u32>,
    pub domain: Code<'p>,
    pub screen: Option<&'p Screen>,
}

/// The tests that open a loop's body, in their order. An element that fails one is passed over.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    /// `bag[m] > 0`, in a loop over the domain of that variable.
    pub count: Option<(u32, Comparison, i64)>,
    /// `m.type = "x"`
    pub field: Option<(Value, Value)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Update<'p> {
    pub path: &'p [Code<'p>],
    /// The slot of `@`.
    pub old: u32,
    pub value: Code<'p>,
}

#[derive(Clone, Copy)]
pub(crate) struct VariableSet<'p> {
    pub variables: &'p [u32],
    /// The same, as the words of a bit set that are not zero, each with its position.
    pub words: &'p [(u32, u64)],
}

/// Code whose result is remembered by the hashes of all that it reads.
#[derive(Clone, Copy)]
pub(crate) struct Memo<'p> {
    pub id: u32,
    /// The depth of its frame, from which the inputs' slots are found.
    pub depth: u32,
    pub inputs: &'p [Input],
    pub body: Code<'p>,
}

impl<'p> Node<'p> {
    pub fn constant(&self) -> Option<Value> {
        match self.op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }
}

/// The code behind caches and memos.
pub(crate) fn uncached<'c, 'p>(code: &'c Code<'p>) -> &'c Code<'p> {
    match &code.op {
        Op::Let(_, body) => uncached(body),
        Op::Memo(memo) => uncached(&memo.body),
        _ => code,
    }
}

impl<'p> Op<'p> {
    /// Calls `visit` on each operand. The bodies of functions are not entered.
    pub fn for_each_child(&self, mut visit: impl FnMut(Code<'p>)) {
        use Op::*;
        let mut all = |codes: &[Code<'p>]| codes.iter().copied().for_each(&mut visit);
        match *self {
            Const(_) | Local(_) | Var(_) | Next(_) | Param(_) | Closure(..) | Fail(..) | Keep(_) => {}
            Lazy(_, a)
            | Let(_, a)
            | Mapped(_, _, a)
            | Prime(a)
            | Deep(a)
            | Not(a)
            | BigUnion(a)
            | Domain(a)
            | Assign(_, a)
            | Unchanged(a)
            | Enabled(_, a) => all(&[a]),
            Implies(a, b)
            | Equivalent(a, b)
            | Equal(a, b)
            | Arithmetic(_, a, b)
            | Compare(_, a, b)
            | In(a, b)
            | SubsetEq(a, b)
            | Union(a, b)
            | Intersection(a, b)
            | Difference(a, b)
            | Insert(a, b)
            | Remove(a, b)
            | Index(a, b)
            | Same(a, b)
            | Compose(_, a, b) => {
                all(&[a, b]);
            }
            If(a, b, c) => all(&[a, b, c]),
            Call(_, list)
            | Strict(_, list)
            | Special(_, list)
            | And(list)
            | Or(list)
            | Set(list)
            | Describe(_, list)
            | Product(_, list)
            | Tuple(list)
            | Record(_, list) => all(list),
            Memo(memo) => all(&[memo.body]),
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
            Bind(binder) | ApplyAt(binder, _) => {
                binder.bounds.iter().for_each(|bound| all(&[bound.domain]));
                all(&[binder.body]);
                if let ApplyAt(_, argument) = *self {
                    all(&[argument]);
                }
            }
        }
    }

    /// Whether it gives this slot of its own frame a value.
    pub fn binds(&self, slot: u32) -> bool {
        match *self {
            Op::Bind(binder) | Op::ApplyAt(binder, _) => {
                binder.bounds.iter().any(|bound| (bound.slot..bound.slot + bound.tuple.unwrap_or(1)).contains(&slot))
            }
            Op::Except(_, updates) => updates.iter().any(|update| update.old == slot),
            _ => false,
        }
    }

    /// Whether its value is always a truth value.
    pub fn is_predicate(&self) -> bool {
        use Op::*;
        match *self {
            And(_) | Or(_) | Not(_) | Implies(..) | Equivalent(..) | Equal(..) | Compare(..) | In(..)
            | SubsetEq(..) | Assign(..) | Unchanged(_) | Same(..) | Keep(_) | Enabled(..) | Compose(..) => true,
            Bind(binder) => matches!(binder.form, Binding::ForAll | Binding::Exists),
            Let(_, body) => body.op.is_predicate(),
            Memo(memo) => memo.body.op.is_predicate(),
            _ => false,
        }
    }
}
