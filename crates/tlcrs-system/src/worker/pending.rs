//! Successors that wait to prove new, and what is done with those that do.

use ahash::AHashMap;
use tlcrs_engine::Handle;
use tlcrs_eval::{Fault, Machine, NextState, State};
use tlcrs_ir::{Optimisations, Traits, variable_bit};
use tlcrs_library::HostExt;
use tlcrs_value::{Encoder, Kept, Value};

use crate::caches::increments::Step;
use crate::caches::invariants::InvariantChecker;
use crate::caches::rejected::RejectedStates;
use crate::caches::safe_steps::SafeSteps;
use crate::caches::successors::{SuccessorCache, Writes};
use crate::compiled::Compiled;
use crate::plan::conjuncts::ConjunctSet;
use crate::plan::search::Plan;
use crate::usage::Meter;

/// A state as an interned record.
type Record = tlcrs_value::Handle;

pub(super) struct PendingSuccessors<'s, 'p> {
    pub meter: Meter<'s>,
    pub cache: SuccessorCache<'p>,
    safe_steps: SafeSteps<'s, 'p>,
    invariants: InvariantChecker<'s, 'p>,
    rejected: RejectedStates<'p>,
    encoder: Encoder<'p>,
    variables: usize,
    parents: Vec<Parent>,
    /// By their handles.
    successors: Vec<Successor>,
    next_states: Vec<Kept<&'static NextState<'static>>>,
    /// For a spec that reads its own trace, each state's parent.
    ancestry: Option<AHashMap<Record, Option<Record>>>,
}

#[derive(Clone, Copy)]
struct Parent {
    state: Kept<State<'static>>,
    level: u32,
    fingerprint: u64,
    /// For a spec that reads its own trace.
    record: Option<Record>,
}

/// Either of its last two fields may be [`NONE`], and the other then says what it is.
#[derive(Clone, Copy)]
struct Successor {
    parent: u32,
    action: u32,
    cached_step: u32,
    next_state: u32,
}

const NONE: u32 = u32::MAX;
const KEPT: &str = "the arena is reset only when no successor is pending";

impl<'s, 'p: 'v, 'v> PendingSuccessors<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>, plan: &'s Plan<'p>) -> Self {
        let (context, program) = (&compiled.context, &compiled.program);
        let variables = context.run.model.variables.len();
        Self {
            meter: Meter::new(
                &compiled.usage,
                program.actions.len(),
                program.invariants.len(),
                context.run.settings.profile,
            ),
            cache: SuccessorCache::new(&context.store.statistics),
            safe_steps: SafeSteps::new(plan),
            invariants: InvariantChecker::new(compiled, &plan.invariants),
            rejected: RejectedStates::new(plan, &context.store.statistics),
            encoder: Encoder::new(context.run.heap, variables, plan.uses(Optimisations::INTERN)),
            variables,
            parents: Vec::new(),
            successors: Vec::new(),
            next_states: Vec::new(),
            ancestry: compiled.traits.contains(Traits::HISTORY).then(AHashMap::new),
        }
    }

    pub fn clear(&mut self) {
        self.meter.finished(self.successors.len());
        if self.cache.clear_if_full() {
            self.safe_steps.clear();
        }
        self.parents.clear();
        self.successors.clear();
        self.next_states.clear();
    }

    /// Starts on the successors of the machine's current state.
    #[inline]
    pub fn begin(&mut self, machine: &mut Machine<'p, 'v>, fingerprint: u64) {
        let (state, record) = (machine.state(), self.ancestry.is_some().then(|| self.set_path(machine)));
        self.parents.push(Parent {
            state: machine.arena.keep(state),
            level: machine.scratch.position.level,
            fingerprint,
            record,
        });
    }

    #[cold]
    fn set_path(&mut self, machine: &mut Machine<'p, 'v>) -> Record {
        let record = machine.state_record();
        let path = &mut machine.scratch.path;
        if machine.context.run.settings.simulation {
            path.truncate(machine.scratch.position.level as usize - 1);
            path.push(record);
        } else if let Some(ancestry) = &mut self.ancestry {
            ancestry.entry(record).or_default();
            *path = std::iter::successors(Some(record), |state| *ancestry.get(state)?).collect();
            path.reverse();
        }
        record
    }

    /// Holds the machine's next state, which an action has made, perhaps by a cached step.
    #[inline]
    pub fn hold(&mut self, machine: &mut Machine<'p, 'v>, action: usize, cached_step: Option<u32>) -> Handle {
        let next = machine.next();
        self.next_states.push(machine.arena.keep(next));
        self.add(action, cached_step.unwrap_or(NONE), self.next_states.len() as u32 - 1)
    }

    /// Holds a cached step that has not been applied.
    #[inline]
    pub fn hold_cached(&mut self, action: usize, step: u32) -> Handle {
        self.add(action, step, NONE)
    }

    #[inline]
    fn add(&mut self, action: usize, cached_step: u32, next_state: u32) -> Handle {
        self.meter.generated(action);
        self.successors.push(Successor {
            parent: self.parents.len() as u32 - 1,
            action: action as u32,
            cached_step,
            next_state,
        });
        Handle(self.successors.len() as u32 - 1)
    }

    /// Builds a successor. Also returns its step, and the conjuncts of invariants which that can have made false.
    #[inline]
    pub fn build(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        handle: Handle,
    ) -> (&'v mut [Option<Value<'v>>], Step<'v>, ConjunctSet) {
        let Successor { parent, cached_step, next_state, .. } = self.successors[handle.0 as usize];
        let before = machine.arena.get(self.parents[parent as usize].state).expect(KEPT);
        let (state, mut writes) = (machine.arena.alloc_slice(before), Writes::new());
        match self.next_states.get(next_state as usize).map(|&next| machine.arena.get(next).expect(KEPT)) {
            None => self.cache.apply(cached_step, before, &mut machine.arena, &mut writes),
            Some(next) if next.is_complete() => next.writes().for_each(|write| writes.push(write)),
            Some(next) => {
                (0..)
                    .zip(&mut *state)
                    .for_each(|(variable, value)| *value = value.filter(|_| next.is_assigned(variable)));
                writes.extend(next.writes());
            }
        }
        let (mut changed, mut affected, risk) = (0, 0, self.safe_steps.risk(cached_step));
        for &(variable, new) in &writes {
            let old = before[variable as usize];
            if !old.is_some_and(|old| new.stands_for(old)) {
                let known = new.value().or_else(|| self.encoder.recent(variable as usize, new));
                state[variable as usize] = Some(known.unwrap_or_else(|| machine.arena.build(new)));
                changed |= variable_bit(variable);
                affected |= self.invariants.affected(variable, old, new, risk);
            }
        }
        (state, Step { before, changed }, affected)
    }

    /// Builds a successor and appends its stored form. Returns what [`Self::build`] does.
    #[inline]
    pub fn store(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        handle: Handle,
        out: &mut Vec<u64>,
    ) -> (State<'v>, Step<'v>, ConjunctSet) {
        let (state, step, affected) = self.build(machine, handle);
        self.encode(state, out);
        let Successor { parent, action, .. } = self.successors[handle.0 as usize];
        let parent = &self.parents[parent as usize];
        machine.scratch.position.level = parent.level;
        machine.scratch.reseed(parent.fingerprint ^ step.changed);
        if let Some(ancestry) = &mut self.ancestry {
            machine.scratch.action = Some(action as usize);
            ancestry.entry(machine.in_state(state, HostExt::state_record)).or_insert(parent.record);
        }
        (state, step, affected)
    }

    /// Appends a state's stored form, and puts in the state the interned copies which that has made.
    #[inline]
    pub fn encode(&mut self, state: &mut [Option<Value<'v>>], out: &mut Vec<u64>) {
        self.encoder.encode(&mut state[..self.variables], out);
    }

    /// Stores a successor that has proved new, checks its invariants, and returns it.
    #[inline]
    pub fn admit(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        handle: Handle,
        out: &mut Vec<u64>,
    ) -> Result<State<'v>, Fault> {
        let start = out.len();
        let (state, step, affected) = self.store(machine, handle, out);
        self.meter.admitted(self.successors[handle.0 as usize].action as usize, out.len() - start);
        self.check_invariants(machine, state, (affected, Some(step)))?;
        self.note_safe(machine, handle);
        Ok(state)
    }

    /// Checks the invariants in the machine's next state, which a constraint has rejected.
    pub fn check_rejected(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        handle: Handle,
        writes: &Writes<'v>,
        changed: u64,
        fingerprint: impl FnOnce() -> u64,
    ) -> Result<(), Fault> {
        let (state, risk) = (machine.state(), self.safe_steps.risk(self.successors[handle.0 as usize].cached_step));
        let each = writes
            .iter()
            .map(|&(variable, new)| self.invariants.affected(variable, state[variable as usize], new, risk));
        let affected = each.fold(0, |affected, more| affected | more);
        if self.invariants.due(affected) != 0 {
            self.rejected.check(fingerprint, || {
                let (next, due) = (machine.next_state(), (affected, Some(Step { before: state, changed })));
                machine.in_state(next, |machine| self.invariants.check(machine, due, &mut self.meter))
            })?;
            self.note_safe(machine, handle);
        }
        Ok(())
    }

    /// Checks the invariants in a state, given the conjuncts that the step to it affects, and that step if it has one.
    #[inline]
    pub fn check_invariants(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        state: State<'v>,
        due: (ConjunctSet, Option<Step<'v>>),
    ) -> Result<(), Fault> {
        machine.in_state(state, |machine| self.invariants.check(machine, due, &mut self.meter))
    }

    /// Notes that the invariants hold in a successor.
    #[inline]
    fn note_safe(&mut self, machine: &Machine<'p, 'v>, handle: Handle) {
        let Successor { parent, cached_step, .. } = self.successors[handle.0 as usize];
        if cached_step != NONE && self.safe_steps.risk(cached_step).is_none() {
            self.safe_steps.add(
                cached_step,
                machine.arena.get(self.parents[parent as usize].state).expect(KEPT),
                &self.cache,
            );
        }
    }
}
