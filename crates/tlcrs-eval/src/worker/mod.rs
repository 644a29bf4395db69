//! One thread of the search: it generates successors, holds them as deltas, and stores new states.

mod actions;
mod admit;
mod change;
mod choices;
mod entries;
mod expand;
mod fence;
mod guards;
mod identify;
mod initial;
mod invariants;
mod keys;
mod labels;
mod meter;
mod orbits;
mod possible;
mod proven;
mod recall;
mod repeat;
mod simulate;
mod transfer;
mod universe;
mod vacuity;

use tlcrs_engine::{self as engine, Drain, Expansion, Handle, Position, System};

use crate::machine::Machine;
use crate::table::Credit;
use crate::{Checker, Fault};
use admit::Keeper;
pub(crate) use admit::require;
use choices::Choices;
use fence::Fence;
use guards::Guards;
use identify::Identifier;
use keys::Keys;
use labels::Labeller;
pub(crate) use meter::Totals;
pub use meter::Usage;
use repeat::{Needs, Precedents};
use vacuity::Probes;

/// A worker of the search. See [`tlcrs_engine::Worker`].
pub struct Worker<'s, 'p> {
    machine: Machine<'p>,
    generator: Generator<'s, 'p>,
}

/// All of a worker but its machine, so that the walker can borrow that.
struct Generator<'s, 'p> {
    checker: &'s Checker<'p>,
    keeper: Keeper<'s, 'p>,
    identifier: Identifier<'s, 'p>,
    labeller: Labeller,
    probes: Probes<'s, 'p>,
    guards: Guards,
    keys: Keys<'p>,
    choices: Choices,
    /// For each recipe of a body, how well remembering its steps pays.
    credit: Vec<Credit>,
    fence: Fence,
    needs: Needs,
    precedents: Precedents,
}

impl<'s, 'p> Worker<'s, 'p> {
    pub(crate) fn new(checker: &'s Checker<'p>) -> Self {
        let identifier = Identifier::new(checker);
        let fence = Fence::new(&checker.program.constraints).filter(|_| checker.context.settings.uses_caches());
        let fence = fence.unwrap_or_else(Fence::closed);
        let needs = match checker.plan.steps {
            _ if !identifier.is_incremental() || fence.is_closed() || checker.observes_search() => Needs::Everything,
            _ if !checker.program.possible.is_empty() => Needs::Everything,
            _ if !checker.plan.examines_steps => Needs::Nothing,
            Some(_) => Needs::Precedent,
            None => Needs::Everything,
        };
        let generator = Generator {
            checker,
            keeper: Keeper::new(checker),
            identifier,
            labeller: Labeller::default(),
            probes: Probes::new(checker),
            guards: Guards::new(&checker.plan),
            keys: Keys::new(&checker.plan.lens),
            choices: Choices::default(),
            credit: vec![Credit::default(); checker.plan.lens.recipes],
            fence,
            needs,
            precedents: Precedents::default(),
        };
        Self { machine: Machine::new(&checker.context), generator }
    }

    /// The first action that makes `child`.
    pub(crate) fn action_to(&mut self, state: &[u64], at: &Position, child: &[u64]) -> Option<usize> {
        self.machine.load(child);
        let child = self.machine.state_record();
        (0..self.generator.checker.program.actions.len()).find(|&action| {
            let mut out = Expansion::default();
            self.generator.begin(&mut self.machine, state, at, None);
            self.generator.run_action(&mut self.machine, action, &mut out);
            out.successors.iter().any(|successor| {
                self.generator.keeper.store(&mut self.machine, successor.handle, &mut Vec::new());
                self.machine.state_record() == child
            })
        })
    }

    /// The action that a simulation runs with this seed, if it makes `child` at this ordinal again.
    pub(crate) fn simulated_action(
        &mut self,
        state: &[u64],
        at: &Position,
        seed: u64,
        ordinal: usize,
        child: &[u64],
    ) -> Option<usize> {
        self.machine.load(child);
        let (child, mut out) = (self.machine.state_record(), Expansion::default());
        self.generator.begin(&mut self.machine, state, at, Some(seed));
        let action = self.generator.run_one(&mut self.machine, seed, &mut out)?;
        self.generator.keeper.store(&mut self.machine, out.successors.get(ordinal)?.handle, &mut Vec::new());
        (self.machine.state_record() == child).then_some(action)
    }

    /// The action that makes each successor, in their order.
    pub(crate) fn actions_of(&mut self, state: &[u64], at: &Position) -> Vec<usize> {
        let (mut out, mut actions) = (Expansion::default(), Vec::new());
        self.generator.begin(&mut self.machine, state, at, None);
        for action in 0..self.generator.checker.program.actions.len() {
            let goes_on = self.generator.run_action(&mut self.machine, action, &mut out);
            actions.resize(out.successors.len(), action);
            if !goes_on {
                break;
            }
        }
        actions
    }

    /// The action that makes the successor with this ordinal.
    pub(crate) fn action_of(&mut self, state: &[u64], at: &Position, ordinal: usize) -> Option<usize> {
        let mut out = Expansion::default();
        self.generator.begin(&mut self.machine, state, at, None);
        (0..self.generator.checker.program.actions.len()).find(|&action| {
            self.generator.run_action(&mut self.machine, action, &mut out);
            out.successors.len() > ordinal
        })
    }
}

impl engine::Worker for Worker<'_, '_> {
    type Fault = Fault;

    fn initial(&mut self, out: &mut Expansion<Fault>, drain: &mut Drain<'_, Fault>) {
        self.clear();
        self.generator.initial(&mut self.machine, out, drain);
    }

    fn expand(&mut self, state: &[u64], at: &Position, out: &mut Expansion<Fault>) {
        let (machine, generator) = (&mut self.machine, &mut self.generator);
        let program = &generator.checker.program;
        generator.begin(machine, state, at, None);
        generator.probes.run(machine);
        let first = out.successors.len();
        let labelled = program.liveness.as_ref().map(|labelling| {
            let precedents = (generator.needs == Needs::Precedent).then_some(&mut generator.precedents);
            generator.labeller.begin(labelling, machine, precedents, out)
        });
        if labelled != Some(false) {
            generator.run_all(machine, labelled.is_some(), out);
        }
        if let Some(labelling) = &program.liveness {
            generator.labeller.finish(labelling, first, out);
        }
    }

    fn relabel(&mut self, found: u64, out: &mut Expansion<Fault>) {
        let Some(labelling) = &self.generator.checker.program.liveness else { return };
        let before = self.machine.position.counts;
        let counts = &mut self.machine.position.counts;
        counts.generated += out.successors.len() as u64;
        counts.distinct += found;
        counts.queued += found;
        self.generator.labeller.revise(labelling, &mut self.machine, out);
        self.machine.position.counts = before;
    }

    fn expand_one(&mut self, state: &[u64], at: &Position, seed: u64, out: &mut Expansion<Fault>) {
        let (machine, generator) = (&mut self.machine, &mut self.generator);
        generator.begin(machine, state, at, Some(seed));
        machine.scratch.taken.truncate(at.level as usize - 1);
        let action = generator.run_one(machine, seed, out);
        machine.scratch.taken.extend(action);
    }

    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), Fault> {
        self.generator.keeper.admit(&mut self.machine, handle, state)
    }

    fn store(&mut self, handle: Handle, state: &mut Vec<u64>) {
        self.generator.keeper.store(&mut self.machine, handle, state);
    }

    fn clear(&mut self) {
        self.generator.keeper.clear();
        self.machine.reset();
    }

    fn export(&mut self, states: &mut dyn Iterator<Item = &[u64]>, bytes: &mut Vec<u8>) {
        self.export_states(states, bytes);
    }

    fn import(&mut self, bytes: &[u8], take: &mut dyn FnMut(&[u64])) -> bool {
        let imported = self.import_states(bytes, take);
        self.clear();
        imported.is_some()
    }

    fn set_replaying(&mut self, replaying: bool) {
        self.machine.scratch.quiet = replaying;
        self.generator.keeper.meter.set_replaying(replaying);
    }
}
