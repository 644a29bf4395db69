//! The machine, the code that runs on it, and the scopes that free its temporary values.
//!
//! A `Machine<'p, 'v>` runs the program `'p` in the scope `'v`. To open a scope is to hand the same
//! machine to a closure under a shorter lifetime. That closure has to work for any such lifetime, so it
//! cannot let a value out, and a mistake of this kind does not compile:
//!
//! ```compile_fail,E0521
//! # fn mistake<'p: 'v, 'v>(machine: &mut tlcrs_eval::Machine<'p, 'v>) {
//! let mut captured = None;
//! machine.scope(|inner, _| captured = Some(inner.arena.tuple(&[])));
//! # }
//! ```
//! ```
//! # fn right<'p: 'v, 'v>(machine: &mut tlcrs_eval::Machine<'p, 'v>) {
//! let (mut captured, outer) = (None, machine.arena.outer());
//! machine.scope(|inner, _| {
//!     let tuple = inner.arena.tuple(&[]);
//!     captured = Some(inner.arena.export(outer, tuple));
//! });
//! # }
//! ```
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ahash::AHashMap;
use tlcrs_ir::{Expr, Optimisations};
use tlcrs_library::{Res, Run, Scratch};
use tlcrs_model::{InstanceId, Levels};
use tlcrs_value::{Arena, Frame, InScope, Kept, Value, Within};

use super::next_state::NextState;
use crate::cache::{Cache, Tiers};
use crate::field_index::FieldIndex;
use crate::shape::{Deferred, Path, Shape};
use crate::store::Store;
use crate::visit_log::{Sites, VisitLog};

/// The value of each variable, if it has one. The variables of instances come after the model's own.
pub type State<'v> = &'v [Option<Value<'v>>];

// SAFETY: only the lifetime differs.
unsafe impl<'v> InScope<'v> for &'v NextState<'v> {
    type At<'a> = &'a NextState<'a>;
}

/// What all the machines and compilers of a run share.
#[derive(Clone)]
pub struct Context<'p> {
    /// The model, its heap and the settings.
    pub run: Run<'p>,
    /// The levels of the model's definitions.
    pub levels: &'p Levels,
    /// The run's memory.
    pub store: &'p Store,
    /// The optimisations that are in use.
    pub optimisations: Optimisations,
    /// The expressions that its compilers instrument.
    pub sites: Option<Arc<Sites>>,
    pub(crate) deferred: Arc<boxcar::Vec<Deferred<'p, Code<'p>>>>,
    /// The state in which no variable has a value.
    pub(crate) blank: State<'p>,
    /// The next state before anything is assigned.
    pub(crate) unassigned: &'p NextState<'p>,
}

/// A compiled expression.
#[derive(Clone, Copy)]
pub(crate) struct Code<'p> {
    /// What it is, if it is so simple that a call would cost more than the rest.
    pub leaf: Leaf<'p>,
    pub run: &'p (dyn for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync),
    pub source: &'p Source<'p>,
}

#[derive(Clone, Copy)]
pub(crate) enum Leaf<'p> {
    No,
    Const(Value<'p>),
    Local(u32),
    Var(u32),
    Path(&'p Path<'p>),
}

/// What a [`Code`] is made from.
pub(crate) struct Source<'p> {
    pub expr: Expr<'p>,
    /// A copy of the expression's [`Walk::acts`](tlcrs_ir::Walk::acts), which the walker asks first.
    pub acts: u8,
    pub shape: Shape<'p, Code<'p>>,
    /// Whether the walker has come to the end of a path through it.
    pub has_fired: AtomicBool,
}

impl<'p> Source<'p> {
    pub fn new(expr: Expr<'p>, acts: u8, shape: Shape<'p, Code<'p>>) -> Self {
        Self { expr, acts, shape, has_fired: AtomicBool::new(false) }
    }
}

/// A compiled formula, which runs in a frame of its own.
#[derive(Clone, Copy)]
pub struct Root<'p> {
    pub(crate) code: Code<'p>,
    pub(crate) slots: u32,
}

/// The states that variables read. A scope starts with those of the scope around it.
#[derive(Clone, Copy)]
pub(super) struct View<'v> {
    pub current: State<'v>,
    /// The current state, or under a prime the blank one, which sends each read on to the next state.
    pub unprimed: State<'v>,
    pub next: &'v NextState<'v>,
}

/// What says for how long the value of a thunk holds. Each stamp is even, and is given once.
#[derive(Clone, Copy)]
pub(super) struct Stamps {
    pub clock: u64,
    /// That of values which hold while the current state stays.
    pub state: u64,
    /// That which a value gets now if it does not read the next state: `state`, or under a prime a timeless one.
    pub steady: u64,
    /// That of values which hold until an assignment is taken back. It is one more under a prime.
    pub step: u64,
    /// Counts the reads of the next state, to tell which of the last two a value gets.
    pub next_reads: u64,
}

/// Where a machine stands with gathering the parts of a collection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gathering {
    Allowed,
    /// It is being tried. If that is given up, all of it is evaluated again.
    Running,
    Off,
}

/// A cached value, and how deep the calls nested that computed it.
pub(super) type Memoised<T> = (T, u32);

/// A cached value that is interned, or else one that lasts until the arena is reset.
type Held<'p> = Option<Result<Value<'p>, Kept<Value<'static>>>>;

/// One worker's interpreter, in one scope.
///
/// `arena` and `view` are the only fields that may mention `'v`: [`Machine::scope`] relies on that.
pub struct Machine<'p, 'v> {
    /// Where temporary values are made.
    pub arena: Arena<'v>,
    pub(super) view: View<'v>,

    /// What the run shares.
    pub context: Context<'p>,
    /// What the built-in modules keep between calls, and the pending error.
    pub scratch: Scratch,
    /// Set when an assignment or an UNCHANGED has read more of a variable than a read set shows: it had to
    /// compare, or could not make edits. The successor cache then leaves the walk out.
    pub read_in_full: bool,
    /// What instrumented code has recorded.
    pub visit_log: Box<VisitLog>,
    pub(super) primed: bool,
    /// The instance whose primed variables are unknowns of their own.
    pub(super) fresh: Option<InstanceId>,
    pub(super) stamps: Stamps,
    /// The position of the element that the latest loop over a set has reached.
    pub(super) cursor: usize,
    /// How many paths the walker has come to the end of.
    pub(super) paths: u32,
    /// How deep calls nest now, and the most since the innermost memo began to compute its result.
    pub(super) depth: u32,
    pub(super) deepest: u32,
    /// Whether a function with a recursion inside is being computed in full.
    pub(super) in_recursive_function: bool,
    /// Set once doing so has not ended. From then on only the points that are applied are computed.
    pub(super) defers_recursive_functions: bool,
    /// Whether the `f` of an `f[x]` is being evaluated again, with its functions left lazy if they fail somewhere.
    pub(super) lazy_functions: bool,
    pub(super) gathering: Gathering,
    /// Whether a cache's hits are to be computed again and compared.
    pub(super) audits: bool,
    pub(super) memo_truths: Tiers<'p, Memoised<bool>>,
    pub(super) memo_values: Tiers<'p, Memoised<Held<'p>>>,
    pub(super) memberships: Cache<'p, bool>,
    pub(super) indexes: Cache<'p, FieldIndex>,
    /// The listed forms of interned symbolic values. A large one is kept only once it has been wanted twice.
    pub(super) listings: AHashMap<Value<'p>, Option<Value<'p>>>,
    /// The short intervals that start at a small number, by that and by their size.
    pub(super) intervals: Box<[[Option<Value<'p>>; 17]; 16]>,
}

/// A machine between evaluations, when it has no scope.
pub struct Interpreter<'p>(Machine<'p, 'p>);

impl<'p> Interpreter<'p> {
    /// An interpreter whose caches are empty.
    pub fn new(context: &Context<'p>) -> Self {
        let statistics = &context.store.statistics;
        Self(Machine {
            // SAFETY: the field is private, and `enter` hands it out only under lifetimes that end
            // before the next reset. Nothing but the arena and `'p` lasts for those.
            arena: unsafe { Arena::new() },
            view: View { current: context.blank, unprimed: context.blank, next: context.unassigned },
            context: context.clone(),
            scratch: Scratch::new(context.run.settings.seed),
            read_in_full: false,
            visit_log: Box::default(),
            primed: false,
            fresh: None,
            stamps: Stamps { clock: 4, state: 2, steady: 2, step: 4, next_reads: 0 },
            cursor: 0,
            paths: 0,
            depth: 0,
            deepest: 0,
            in_recursive_function: false,
            defers_recursive_functions: false,
            lazy_functions: false,
            gathering: match context.optimisations.contains(Optimisations::GATHER) {
                true => Gathering::Allowed,
                false => Gathering::Off,
            },
            audits: context.run.settings.audit,
            memo_truths: Tiers::new(Optimisations::MEMO, 1 << 16, statistics),
            memo_values: Tiers::new(Optimisations::MEMO, 1 << 15, statistics),
            memberships: Cache::new(Optimisations::MEMBERSHIP, 1 << 15, statistics),
            indexes: Cache::new(Optimisations::INDEXES, 1 << 8, statistics),
            listings: AHashMap::new(),
            intervals: Box::default(),
        })
    }

    /// Runs `work` in an outermost scope, in which no variable has a value yet.
    #[inline(always)]
    pub fn enter<T>(&mut self, work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T) -> T {
        self.0.scope(work)
    }

    /// Frees every temporary value, and voids those that were kept.
    pub fn reset(&mut self) {
        // SAFETY: `enter` borrows the interpreter, so no scope is open.
        unsafe { self.0.arena.reset() }
    }

    /// What instrumented code has recorded.
    pub fn visit_log(&mut self) -> &mut VisitLog {
        &mut self.0.visit_log
    }

    /// What the built-in modules keep between calls, and the pending error.
    #[inline]
    pub fn scratch(&mut self) -> &mut Scratch {
        &mut self.0.scratch
    }
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Runs `work` in a scope of its own, and then frees what it allocated and did not let out.
    #[inline(always)]
    pub fn scope<T>(&mut self, work: impl for<'s> FnOnce(&mut Machine<'p, 's>, Within<'s, 'v>) -> T) -> T {
        // SAFETY: `Leave` closes it before this call ends, even by a panic.
        let (mark, view) = (unsafe { self.arena.open() }, self.view);
        let leave = Leave { machine: self, mark, view };
        // `work` takes any lifetime, so it is as good as a new one that ends with this call.
        work(leave.machine, PhantomData)
    }
}

struct Leave<'m, 'p, 'v> {
    machine: &'m mut Machine<'p, 'v>,
    mark: tlcrs_value::Mark,
    view: View<'v>,
}

impl Drop for Leave<'_, '_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.machine.view = self.view;
        // SAFETY: the scope's closure has returned. It could put its values in no place of an outer
        // lifetime but the view, which is now as it was before.
        unsafe { self.machine.arena.close(self.mark) }
    }
}

impl<'p> Root<'p> {
    /// What it was compiled from.
    pub fn expr(self) -> Expr<'p> {
        self.code.source.expr
    }
}
