//! What names stand for while code is being lowered.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tlcrs_model::{DefId, Expr, LocalId};
use tlcrs_value::Value;

use crate::code::Code;
use crate::facts::Caller;

/// The frame that code is being lowered for.
pub(crate) struct Layout {
    /// Tells it from every other, and is larger than those of the frames around it.
    pub serial: u32,
    pub parent: Option<Rc<Layout>>,
    pub depth: u32,
    pub slots: Cell<u32>,
    /// The caches of definitions that were bound before the frame was begun.
    pub caches: RefCell<Vec<u32>>,
}

impl Layout {
    pub fn new(serial: u32, parent: Option<Rc<Layout>>) -> Rc<Layout> {
        let depth = parent.as_ref().map_or(0, |parent| parent.depth + 1);
        Rc::new(Layout { serial, parent, depth, slots: Cell::new(0), caches: RefCell::default() })
    }

    /// The first of some new slots.
    pub fn reserve(&self, count: u32) -> u32 {
        self.slots.replace(self.slots.get() + count)
    }
}

pub(crate) type Env<'p> = Option<Rc<Scope<'p>>>;

pub(crate) struct Scope<'p> {
    pub parent: Env<'p>,
    /// Nothing for a scope that was opened while a formula was taken apart. It then belongs to the
    /// frame of whichever part is being lowered.
    pub layout: Option<Rc<Layout>>,
    pub entries: Vec<(Name, Meaning<'p>)>,
    /// The caches that its definitions have been given.
    pub caches: RefCell<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Name {
    Local(LocalId),
    Def(DefId),
}

pub(crate) enum Meaning<'p> {
    Const(Value),
    /// A bound variable.
    Slot(u32),
    /// A parameter of a function that is not inlined.
    Param(u32),
    /// An argument, to be lowered where it is used, in the scope where it was written.
    Argument(Piece<'p>, Lowerings<'p>),
    /// A definition of a LET, which is in the scope that holds it.
    Definition(Option<&'p Caller<'p>>, Lowerings<'p>),
    /// An operator argument, and the scope of its definition.
    Operator(DefId, Env<'p>),
}

/// An expression with the meanings of its names.
#[derive(Clone)]
pub(crate) struct Piece<'p> {
    pub expr: &'p Expr,
    pub env: Env<'p>,
    pub caller: Option<&'p Caller<'p>>,
}

impl<'p> Piece<'p> {
    /// A part of it, in the same scope.
    pub fn part(&self, expr: &'p Expr) -> Piece<'p> {
        Piece { expr, ..self.clone() }
    }
}

/// The code that has been made so far for an argument or a definition.
#[derive(Default)]
pub(crate) struct Lowerings<'p> {
    pub codes: RefCell<Vec<(Variant, Position, Code<'p>)>>,
    pub caches: RefCell<Vec<(Variant, u32)>>,
    pub in_progress: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variant {
    pub layout: u32,
    pub primed: bool,
}

/// How code may be used. Code that may be walked keeps its branches, which count as successors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Position {
    /// Only evaluated.
    Value,
    /// Walked as an action.
    Action,
    /// Walked as an action or as Init, where unprimed variables are assigned.
    Any,
}

/// The place at which an expression is lowered.
#[derive(Clone)]
pub(crate) struct Site<'p> {
    pub env: Env<'p>,
    pub layout: Rc<Layout>,
    pub position: Position,
    /// Whether a prime is being pushed down to the variables.
    pub primed: bool,
    pub caller: Option<&'p Caller<'p>>,
}

impl<'p> Site<'p> {
    pub fn at(&self, position: Position) -> Site<'p> {
        Site { position, ..self.clone() }
    }

    pub fn operand(&self) -> Site<'p> {
        self.at(Position::Value)
    }

    pub fn with_primed(&self, primed: bool) -> Site<'p> {
        Site { primed, ..self.clone() }
    }

    /// The same place, with more names.
    pub fn extend(&self, entries: Vec<(Name, Meaning<'p>)>) -> Site<'p> {
        let env = Some(Scope::new(self.env.clone(), Some(self.layout.clone()), entries));
        Site { env, ..self.clone() }
    }

    pub fn piece(&self, expr: &'p Expr) -> Piece<'p> {
        Piece { expr, env: self.env.clone(), caller: self.caller }
    }
}

impl<'p> Scope<'p> {
    pub fn new(parent: Env<'p>, layout: Option<Rc<Layout>>, entries: Vec<(Name, Meaning<'p>)>) -> Rc<Self> {
        Rc::new(Scope { parent, layout, entries, caches: RefCell::default() })
    }
}

/// The innermost meaning of a name, and the scope that gives it.
pub(crate) fn find<'e, 'p>(env: &'e Env<'p>, name: Name) -> Option<(&'e Rc<Scope<'p>>, &'e Meaning<'p>)> {
    std::iter::successors(env.as_ref(), |scope| scope.parent.as_ref()).find_map(|scope| {
        let (_, meaning) = scope.entries.iter().find(|(own, _)| *own == name)?;
        Some((scope, meaning))
    })
}

/// The entries of a LET.
pub(crate) fn definitions<'p>(defs: &[DefId], caller: Option<&'p Caller<'p>>) -> Vec<(Name, Meaning<'p>)> {
    defs.iter().map(|&def| (Name::Def(def), Meaning::Definition(caller, Lowerings::default()))).collect()
}
