//! What the interpreter has to see of compiled code besides running it. `C` is that code.
//!
//! The walker goes through an action by its shape, and looks through names to find the variables that
//! it may assign. Names have become slots of a frame. A slot's number is the count of those that are in
//! scope around its binder, so frames are small.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;

use tlcrs_ir::{Binary, Binder, Comparison, Expr};
use tlcrs_model::InstanceId;
use tlcrs_value::{Kind, Value};

pub(crate) enum Shape<'p, C> {
    /// It can only be run.
    Opaque,
    Var(u32),
    Next(u32),
    Mapped(u32, InstanceId, &'p C),
    Prime(&'p C),
    Tuple(&'p [C]),
    /// A use of a definition: the slot of its thunk, and its body.
    Ref(u32, &'p C),
    Param(u32),
    /// The first slot and the number of the definitions, and the body.
    Let(u32, u32, &'p C),
    Call(&'p Call<'p, C>),
    Memo(&'p C),
    /// Its operand, after a check that the stack has room.
    Deep(&'p C),
    Traced(&'p Traced<'p, C>),

    And(&'p [C]),
    Or(&'p [C]),
    Implies(&'p [C; 2]),
    If(&'p [C; 3]),
    Case(&'p [[C; 2]], Option<&'p C>),
    ForAll(&'p Loop<'p, C>),
    Exists(&'p Loop<'p, C>),
    ApplyAt(&'p Loop<'p, C>, &'p C),
    /// `x' = e`, where the variable is known.
    Assign(u32, &'p C),
    /// Any other `a = b`, `a \in b` or `a \subseteq b`.
    Relation(Binary, &'p [C; 2]),
    Unchanged(&'p C),
    UnchangedVars(&'p VariableSet<'p>),
    Compose(Option<InstanceId>, &'p [C; 2]),

    Except(&'p C, &'p [Update<'p, C>]),
    /// A union or a difference, with a set or with one element.
    SetEdit(Binary, &'p [C; 2]),
    Join(Join, &'p [C; 2]),
}

/// An instrumented expression.
pub(crate) struct Traced<'p, C> {
    pub site: u32,
    pub body: C,
    /// A test that always holds, and notes that the walker has come through the body.
    pub passed: C,
    /// What a visit shows: a call's arguments unless they have effects, and names with their slots.
    pub arguments: &'p [Option<C>],
    pub names: &'p [(&'p str, u32)],
}

/// A binder.
pub(crate) struct Loop<'p, C> {
    pub source: &'p Binder<'p>,
    pub bounds: &'p [Bound<'p, C>],
    pub body: C,
}

#[derive(Clone, Copy)]
pub(crate) struct Bound<'p, C> {
    /// The slots of its names.
    pub first: u32,
    pub count: u32,
    pub pattern: Pattern<'p>,
    pub domain: C,
    pub filter: Option<&'p Filter<'p, C>>,
}

/// See [`LoopFilter`](tlcrs_ir::LoopFilter).
#[derive(Clone, Copy)]
pub(crate) struct Filter<'p, C> {
    pub count: Option<(u32, Comparison, i64)>,
    pub field: Option<(Value<'p>, C)>,
    pub counts_first: bool,
}

/// A value that is only looked up, as `log[m.to][i].term` is: where it starts, and the way from there.
pub(crate) struct Path<'p> {
    pub start: Start,
    pub steps: &'p [Step<'p>],
}

#[derive(Clone, Copy)]
pub(crate) enum Start {
    Var(u32),
    Slot(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Step<'p> {
    /// To the entry with a constant key.
    Field(&'p Field<'p>),
    /// To the entry whose key is in this slot.
    Slot(u32),
    /// To the entry whose key is a field of what is in this slot.
    FieldOfSlot(u32, &'p Field<'p>),
    /// To the number of items of a value of this kind.
    Size(Kind),
}

/// A constant key, and the position at which it was found the first time. A domain seldom changes.
pub(crate) struct Field<'p> {
    pub key: Value<'p>,
    pub hint: AtomicU32,
}

impl<'p> Field<'p> {
    pub fn new(key: Value<'p>) -> Self {
        Self { key, hint: AtomicU32::new(u32::MAX) }
    }
}

/// How two collections are made one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Join {
    /// `\o`
    Concatenation,
    /// `Append`, whose right operand is one item.
    Append,
    /// `@@`
    Merge,
}

#[derive(Clone, Copy)]
pub(crate) enum Pattern<'p> {
    /// A name, by its place among those of its bound.
    Name(usize),
    Tuple(&'p [Pattern<'p>]),
}

#[derive(Clone, Copy)]
pub(crate) struct Update<'p, C> {
    pub path: &'p [C],
    /// The slot of `@`, if the value reads it.
    pub old: Option<u32>,
    pub value: C,
}

pub(crate) struct Call<'p, C> {
    pub site: Expr<'p>,
    /// The function, or the slot of the parameter that holds it.
    pub callee: Result<&'p Callable<'p, C>, u32>,
    pub args: &'p [Argument<C>],
}

/// How an argument is passed.
#[derive(Clone, Copy)]
pub(crate) enum Argument<C> {
    /// As its value: a constant or an operator.
    Now(C),
    /// As whatever this slot holds.
    Slot(u32),
    /// As a thunk of the code with this number.
    Later(u32),
}

/// A function. Its arguments are its first slots.
pub(crate) struct Callable<'p, C> {
    pub name: &'p str,
    /// Its body and the size of its frame, once it is compiled.
    pub body: OnceLock<(C, u32)>,
}

/// Code that a closure or a thunk names by number.
pub(crate) enum Deferred<'p, C> {
    Argument(C),
    /// A lazy function or filter.
    Binder(&'p Loop<'p, C>),
    Function(&'p Callable<'p, C>),
}

pub(crate) struct VariableSet<'p> {
    pub variables: &'p [u32],
    /// The same as bits, if they are all among the first 64.
    pub bits: Option<u64>,
}
