//! What the interpreter has to see of compiled code besides running it. `C` is that code.
//!
//! The walker goes through an action by its shape, and looks through names to find the variables that
//! it may assign. Names have become slots of a frame. A slot's number is the count of those that are in
//! scope around its binder, so frames are small.

use std::sync::OnceLock;

use tlcrs_ir::{Binary, Binder, Expr, LoopFilter};
use tlcrs_model::InstanceId;

pub(crate) enum Shape<'p, C> {
    /// It can only be run.
    Opaque,
    Var(u32),
    Next(u32),
    Mapped(u32, InstanceId, &'p C),
    Prime(&'p C),
    Tuple(&'p [C]),
    /// A use of a definition, with its body.
    Ref(&'p C),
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
    pub filter: Option<LoopFilter<'p>>,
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
