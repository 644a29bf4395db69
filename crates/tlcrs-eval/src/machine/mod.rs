//! The interpreter: one worker's registers, and the evaluation of code on them.

mod amend;
mod binders;
mod calls;
mod described;
mod dispatch;
mod entries;
mod enumerate;
mod failure;
mod frame;
mod functions;
mod logic;
mod member;
mod memo;
mod memory;
mod random;
mod sets;
mod step;
mod target;
mod walk;

use std::sync::Arc;

use ahash::AHashMap;
use tlcrs_engine::Position;
use tlcrs_value::{Arena, Cell, Heap, Kind, Value};

pub(crate) use amend::MOST_EDITS;
pub(crate) use dispatch::runner;
pub(crate) use enumerate::{exact_size, size_bound};
pub(crate) use failure::{Fail, Res, shown};
pub(crate) use frame::Frame;

use crate::code::{Code, Op, Root};
use crate::context::Context;
use crate::library::Scratch;
use failure::Failure;
use memo::Memos;
use sets::SmallIntervals;
use step::Step;

/// The stamp of a cached value that reads no state.
const TIMELESS: u64 = u64::MAX;
const SPECULATION_FUEL: u64 = 2_000;

pub(crate) struct Machine<'p> {
    pub context: Arc<Context<'p>>,
    pub heap: &'p Heap,
    pub arena: Arena,
    pub optimise: bool,
    uses_caches: bool,
    /// Where the search stands, for TLCGet.
    pub position: Position,
    /// What the standard modules keep between calls.
    pub scratch: Scratch,
    /// How much more work may be done. It is unlimited except ahead of time.
    pub fuel: u64,
    /// The next state, as far as it is known.
    pub step: Step,
    /// Set when an assignment or an UNCHANGED has read more of a variable than its edits show.
    pub read_in_full: bool,

    /// The cells that an unprimed variable reads: the current state's, or under a prime all empty
    /// ones, which send the read to the next state. The variables of instances come last.
    visible: Vec<Cell>,
    /// Whichever of the two is not visible.
    hidden: Vec<Cell>,
    primed: bool,
    spare_steps: Vec<Step>,

    /// The source of stamps, each of which is even and given once.
    clock: u64,
    /// The stamp of values that hold while the current state stays.
    state_stamp: u64,
    /// The stamp that a value which does not read the next state gets now.
    steady_stamp: u64,
    /// The stamp of values that hold until the next state changes. One more under a prime.
    step_stamp: u64,
    /// Names the innermost stretch of work whose memory is released when it ends.
    scope: u64,
    /// Counts reads of the next state, to tell which stamp a value gets.
    next_reads: u64,

    /// The position of the element that the latest loop over a set has reached.
    cursor: usize,
    depth: u32,
    /// The greatest `depth` since the innermost memo began to compute its result.
    deepest: u32,
    /// Whether a function with a recursion inside is being computed in full.
    in_recursive_function: bool,
    /// Set once doing so has not ended. From then on only the points that are applied are computed.
    defers_recursive_functions: bool,
    /// Whether the `f` of an `f[x]` is being evaluated again, with its functions left unlisted if they
    /// fail at some point.
    lazy_functions: bool,
    failure: Option<Box<Failure>>,
    memos: Memos,
    /// The listed forms of permanent symbolic values.
    listings: AHashMap<Value, Value>,
    small_intervals: Box<SmallIntervals>,
}

impl<'p> Machine<'p> {
    pub fn new(context: &Arc<Context<'p>>) -> Self {
        let variables = context.model.variables.len();
        let width = variables + context.model.mapped.len();
        Self {
            context: Arc::clone(context),
            heap: &context.store.heap,
            arena: Arena::default(),
            optimise: context.settings.optimise,
            uses_caches: context.settings.uses_caches(),
            position: Position::default(),
            scratch: Scratch::new(context.settings.seed),
            fuel: u64::MAX,
            step: Step::new(width, variables),
            read_in_full: false,
            visible: vec![Cell::EMPTY; width],
            hidden: vec![Cell::EMPTY; width],
            primed: false,
            spare_steps: Vec::new(),
            clock: 6,
            state_stamp: 2,
            steady_stamp: 2,
            step_stamp: 4,
            scope: 6,
            next_reads: 0,
            cursor: 0,
            depth: 0,
            deepest: 0,
            in_recursive_function: false,
            defers_recursive_functions: false,
            lazy_functions: false,
            failure: None,
            memos: Memos::default(),
            listings: AHashMap::new(),
            small_intervals: Box::default(),
        }
    }

    #[inline(always)]
    pub fn eval(&mut self, code: Code<'p>, frame: Frame) -> Res<Value> {
        match code.op {
            Op::Const(value) => return Ok(value),
            Op::Local(slot) => return Ok(frame.get(slot)),
            Op::Var(variable) => {
                if let Some(value) = self.visible[variable as usize].value() {
                    return Ok(value);
                }
            }
            _ => {}
        }
        (code.run)(self, code, frame)
    }

    #[inline(always)]
    pub fn test(&mut self, code: Code<'p>, frame: Frame) -> Res<bool> {
        match (code.run)(self, code, frame)? {
            Value::TRUE => Ok(true),
            Value::FALSE => Ok(false),
            other => Err(self.unexpected_at(code, "TRUE or FALSE", other)),
        }
    }

    /// Evaluates an operand that goes into a collection or is compared, so in listed form if it has
    /// one.
    #[inline(always)]
    pub fn eval_settled(&mut self, code: Code<'p>, frame: Frame) -> Res<Value> {
        let value = self.eval(code, frame)?;
        if value.kind() == Kind::Symbolic { self.settle_part(value) } else { Ok(value) }
    }

    #[inline(never)]
    fn settle_part(&mut self, value: Value) -> Res<Value> {
        match self.settle(value) {
            Err(fail) if !value.is_set() && self.failure_is_local() => match self.lazy_functions {
                true => Ok(value),
                false => Err(self.failed_at_one_point(fail)),
            },
            settled => settled,
        }
    }

    pub fn eval_root(&mut self, root: Root<'p>) -> Res<Value> {
        let frame = Frame::new(&mut self.arena, None, root.slots, 0);
        self.eval(root.code, frame)
    }

    /// Evaluates a part of a root that reads no slot but this one.
    pub fn eval_with(&mut self, part: Root<'p>, slot: u32, value: Value) -> Res<Value> {
        let frame = Frame::blank(&mut self.arena, None, part.slots);
        frame.set(slot, value);
        self.eval(part.code, frame)
    }

    #[inline]
    pub fn test_root(&mut self, root: Root<'p>) -> Res<bool> {
        self.transient(|machine| {
            let frame = Frame::new(&mut machine.arena, None, root.slots, 0);
            machine.test(root.code, frame)
        })
    }

    /// The current state.
    #[inline]
    pub fn state(&self) -> &[Cell] {
        if self.primed { &self.hidden } else { &self.visible }
    }

    /// What it takes to assign a step between evaluations: the current state, memory and the next state.
    #[inline]
    pub fn for_step(&mut self) -> (&[Cell], &mut Arena, &mut Step) {
        (&self.visible, &mut self.arena, &mut self.step)
    }

    /// The current state, to be replaced between evaluations.
    #[inline]
    pub fn state_mut(&mut self) -> &mut [Cell] {
        if self.primed { &mut self.hidden } else { &mut self.visible }
    }

    /// Runs `work` with `cells`, which are as many as [`Machine::state`] has, as the current state.
    pub fn in_state<T>(&mut self, cells: &mut Vec<Cell>, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, fresh) = (self.state_stamp, self.tick());
        self.with_prime(false, |machine| {
            std::mem::swap(&mut machine.visible, cells);
            (machine.state_stamp, machine.steady_stamp) = (fresh, fresh);
            let result = work(machine);
            std::mem::swap(&mut machine.visible, cells);
            (machine.state_stamp, machine.steady_stamp) = (outer, outer);
            result
        })
    }

    /// Runs `work` with variables reading the next state, or the current one.
    #[inline]
    pub fn with_prime<T>(&mut self, primed: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.primed;
        self.set_primed(primed);
        let result = work(self);
        self.set_primed(outer);
        result
    }

    #[inline]
    fn set_primed(&mut self, primed: bool) {
        if primed != self.primed {
            std::mem::swap(&mut self.visible, &mut self.hidden);
            self.primed = primed;
            self.steady_stamp = if primed { TIMELESS } else { self.state_stamp };
        }
    }

    #[inline]
    fn tick(&mut self) -> u64 {
        self.clock += 2;
        self.clock
    }

    /// The result of work that the search may never reach, unless it fails or takes long.
    pub fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> Res<T>) -> Option<T> {
        self.fuel = SPECULATION_FUEL;
        let result = work(self);
        self.fuel = u64::MAX;
        result.ok()
    }

    /// Fails while constants are folded or guards decided ahead, since the search may never get here.
    fn refuse_ahead_of_time(&mut self) -> Res<()> {
        let unlimited = self.fuel > u64::MAX / 2;
        if unlimited { Ok(()) } else { self.spend(usize::MAX) }
    }

    /// Whether variables now read the next state.
    pub fn is_primed(&self) -> bool {
        self.primed
    }

    /// Accounts for work whose amount depends on values.
    #[inline]
    pub fn spend(&mut self, amount: usize) -> Res<()> {
        let Some(left) = self.fuel.checked_sub(amount as u64) else {
            return Err(self.out_of_fuel());
        };
        self.fuel = left;
        Ok(())
    }
}
