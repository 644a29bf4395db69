//! The engine's view of a worker.

use tlcrs_engine::{self as engine, Drain, Expansion, Handle, Position, Share};
use tlcrs_eval::{Fault, Interpreter, Machine, is_same};
use tlcrs_value::{Exporter, Importer, Within};

use super::audit;
use super::generator::{Generator, raise};
use crate::compiled::Compiled;
use crate::split::premises::Premise;
use crate::watch::Watching;

/// A worker of the search. See [`tlcrs_engine::Worker`].
pub struct Worker<'s, 'p> {
    interpreter: Interpreter<'p>,
    generator: Generator<'s, 'p>,
    /// Under an audit, one that uses no cache.
    plain: Option<Box<Generator<'s, 'p>>>,
    /// The premises of properties that have not been seen to hold.
    premises: Vec<&'s Premise<'p>>,
    /// For a spec that observes the search, the state that was expanded last.
    expanded: Vec<u64>,
    watching: Watching<'s, 'p>,
}

/// Runs `work` with a stored state as the current one.
#[inline(always)]
fn at_state<'p, T>(
    interpreter: &mut Interpreter<'p>,
    stored: &[u64],
    at: &Position,
    work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T,
) -> T {
    interpreter.scratch().position = *at;
    interpreter.enter(|machine, within| {
        let state = machine.decode(stored);
        machine.in_state(state, |machine| work(machine, within))
    })
}

impl<'s, 'p> Worker<'s, 'p> {
    pub(crate) fn new(compiled: &'s Compiled<'p>) -> Self {
        let mut plain = compiled.plain_plan.as_ref().map(|plan| Box::new(Generator::new(compiled, plan)));
        plain.iter_mut().for_each(|plain| plain.pending.meter.set_replaying(true));
        Self {
            interpreter: Interpreter::new(&compiled.context),
            generator: Generator::new(compiled, &compiled.plan),
            plain,
            premises: compiled.premises.iter().collect(),
            expanded: Vec::new(),
            watching: Watching::new(compiled.watches.get()),
        }
    }

    /// The action that makes each successor of a state, in their order, and whether that successor is `child`.
    /// With a seed, they are the successors that a simulation makes. It stops after an action that makes `child`.
    pub(crate) fn actions_from(
        &mut self,
        state: &[u64],
        at: &Position,
        seed: Option<u64>,
        child: Option<&[u64]>,
    ) -> Vec<(usize, bool)> {
        let (generator, mut out, mut found) = (&mut self.generator, Expansion::default(), Vec::new());
        at_state(&mut self.interpreter, state, at, |machine, _| {
            let child = child.map(|child| machine.decode(child));
            generator.begin(machine, seed);
            for action in 0..generator.plan.actions.len() {
                let (action, goes_on) = match seed {
                    Some(seed) => (generator.run_one(machine, seed, &mut out).unwrap_or(action), false),
                    None => (action, generator.run_action(machine, action, &mut out)),
                };
                for successor in &out.successors[found.len()..] {
                    let is_child =
                        child.is_some_and(|child| is_same(generator.pending.build(machine, successor.handle).0, child));
                    found.push((action, is_child));
                }
                if !goes_on || child.is_some() && found.iter().any(|&(_, is_child)| is_child) {
                    break;
                }
            }
        });
        found
    }
}

impl<'s, 'p> engine::Worker for Worker<'s, 'p> {
    type Fault = Fault;

    fn initial(&mut self, share: &mut Share, out: &mut Expansion<Fault>, drain: &mut Drain<'_, Fault>) {
        self.clear();
        let (is_first, program) = (share.is_first(), &self.generator.compiled.program);
        if program.checks().all(|check| !check.root.expr().reads.has_effects()) {
            self.interpreter.scratch().share = Some(std::mem::take(share).into());
        }
        self.interpreter.enter(|machine, _| self.generator.initial(machine, out, drain));
        self.interpreter.scratch().share.take().into_iter().for_each(|own| *share = *own);
        if is_first {
            self.watching.initial();
        }
    }

    fn expand(&mut self, state: &[u64], at: &Position, out: &mut Expansion<Fault>) {
        let Self { interpreter, generator, plain, premises, expanded, watching } = self;
        let first = out.successors.len();
        if generator.compiled.observes_search() {
            state.clone_into(expanded);
        }
        at_state(interpreter, state, at, |machine, _| {
            premises.retain(|premise| premise.stays_unmet(machine));
            match plain {
                None => generator.expand(machine, out),
                Some(plain) => audit::expand([generator, plain], machine, out, Generator::expand),
            }
        });
        watching.expanded(state, at, out, first, None);
    }

    fn relabel(&mut self, found: u64, out: &mut Expansion<Fault>) {
        let Some(labelling) = &self.generator.compiled.program.liveness else { return };
        let before @ mut at = self.interpreter.scratch().position;
        at.counts.generated += out.successors.len() as u64;
        at.counts.distinct += found;
        at.counts.queued += found;
        let revised = at_state(&mut self.interpreter, &self.expanded, &at, |machine, _| {
            self.generator.labeller.revise(labelling, machine, out)
        });
        revised.unwrap_or_else(|fault| raise(out, false, fault));
        self.interpreter.scratch().position = before;
    }

    fn expand_one(&mut self, state: &[u64], at: &Position, seed: u64, out: &mut Expansion<Fault>) {
        let Self { interpreter, generator, plain, .. } = self;
        let first = out.successors.len();
        let action = at_state(interpreter, state, at, |machine, _| {
            machine.scratch.taken.truncate(at.level as usize - 1);
            let expand = |generator: &mut Generator<'s, 'p>, machine: &mut _, out: &mut _| {
                generator.begin(machine, Some(seed));
                generator.run_one(machine, seed, out)
            };
            let action = match plain {
                None => expand(generator, machine, out),
                Some(plain) => audit::expand([generator, plain], machine, out, expand),
            };
            machine.scratch.taken.extend(action);
            action
        });
        self.watching.expanded(state, at, out, first, action);
    }

    fn admit(&mut self, handle: Handle, stored: &mut Vec<u64>) -> Result<(), Fault> {
        let start = stored.len();
        let admitted = self.interpreter.enter(|machine, _| {
            let state = self.generator.pending.admit(machine, handle, stored)?;
            if self.plain.is_some() { audit::invariants(&self.generator, machine, state) } else { Ok(()) }
        });
        self.watching.admitted(handle, &stored[start..]);
        admitted
    }

    fn store(&mut self, handle: Handle, stored: &mut Vec<u64>) {
        self.interpreter.enter(|machine, _| {
            self.generator.pending.store(machine, handle, stored);
        });
    }

    fn clear(&mut self) {
        self.generator.pending.clear();
        self.plain.iter_mut().for_each(|plain| plain.pending.clear());
        self.watching.clear();
        self.interpreter.reset();
    }

    fn export(&mut self, states: &mut dyn Iterator<Item = &[u64]>, bytes: &mut Vec<u8>) {
        self.interpreter.enter(|machine, _| {
            let mut exporter = Exporter::default();
            for stored in states {
                machine.decode(stored).iter().flatten().for_each(|&value| exporter.write(value, bytes));
            }
        });
    }

    fn import(&mut self, bytes: &[u8], take: &mut dyn FnMut(&[u64])) -> bool {
        let imported = self.interpreter.enter(|machine, _| {
            let (run, mut stored) = (machine.context.run, Vec::new());
            let (mut importer, mut state) = (Importer::new(bytes, run.heap), vec![None; run.model.variables.len()]);
            while !state.is_empty() && !importer.is_done() {
                state
                    .iter_mut()
                    .try_for_each(|value| importer.read(&mut machine.arena).map(|read| *value = Some(read)))?;
                stored.clear();
                self.generator.pending.encode(&mut state, &mut stored);
                take(&stored);
            }
            importer.is_done().then_some(())
        });
        imported.is_some()
    }

    fn set_replaying(&mut self, replaying: bool) {
        self.interpreter.scratch().quiet = replaying;
        self.watching.replaying = replaying;
        self.generator.pending.meter.set_replaying(replaying);
    }
}
