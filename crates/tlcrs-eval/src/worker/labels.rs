//! The truth of a liveness question's predicates, on each state and each step.

use tlcrs_engine::{Expansion, Successor};

use super::expand::raise;
use crate::Fault;
use crate::facts::Traits;
use crate::machine::Machine;
use crate::split::{Check, Labelling, Shared, Source};

#[derive(Default)]
pub(super) struct Labeller {
    /// Where the labels of the state that is being expanded start.
    state_at: usize,
    steps_at: usize,
    by_fingerprint: Vec<(u64, usize)>,
}

fn words(predicates: &[Source]) -> usize {
    predicates.len().div_ceil(64)
}

fn set(labels: &mut [u64], predicate: usize) {
    labels[predicate / 64] |= 1 << (predicate % 64);
}

fn test<'p>(machine: &mut Machine<'p>, check: &Check<'p>) -> Result<bool, Fault> {
    machine.test_root(check.root).map_err(|fail| machine.fault(fail, &check.subject))
}

fn evaluate<'p>(machine: &mut Machine<'p>, predicates: &[Source<'p>], labels: &mut [u64]) -> Result<(), Fault> {
    for (predicate, source) in predicates.iter().enumerate() {
        let holds = match source {
            Source::Evaluated(check) => test(machine, check)?,
            Source::Initially(check) => machine.position.level == 1 && test(machine, check)?,
            Source::Successors => false,
        };
        if holds {
            set(labels, predicate);
        }
    }
    Ok(())
}

impl Labeller {
    /// Labels the current state and the step that stutters there. Says whether that went well.
    pub fn begin<'p>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p>,
        out: &mut Expansion<Fault>,
    ) -> bool {
        (self.state_at, self.steps_at) = (out.state_labels.len(), out.step_labels.len());
        out.state_labels.resize(self.state_at + words(&labelling.states) + words(&labelling.steps), 0);
        let (state, stutter) = out.state_labels[self.state_at..].split_at_mut(words(&labelling.states));
        let mut result = evaluate(machine, &labelling.states, state);
        if labelling.steps.iter().any(|source| !matches!(source, Source::Successors)) {
            let start = machine.step.progress();
            let variables = machine.context.model.variables.len() as u32;
            machine.step.keep_rest(variables);
            result = result.and_then(|()| evaluate(machine, &labelling.steps, stutter));
            machine.undo(start);
        }
        result.map_err(|fault| raise(out, false, fault)).is_ok()
    }

    /// Asks again the current state's predicates that read the totals. TLC asks them once the state's
    /// successors are queued, and specs that validate a log tell a dead end by an empty queue.
    pub fn revise<'p>(&self, labelling: &Labelling<'p>, machine: &mut Machine<'p>, out: &mut Expansion<Fault>) {
        for (predicate, source) in labelling.states.iter().enumerate() {
            let Source::Evaluated(check) = source else { continue };
            let traits = check.root.code.facts.traits;
            if !traits.contains(Traits::OBSERVES) || traits.contains(Traits::IMPURE) {
                continue;
            }
            let (word, bit) = (self.state_at + predicate / 64, 1_u64 << (predicate % 64));
            match test(machine, check) {
                Ok(true) => out.state_labels[word] |= bit,
                Ok(false) => out.state_labels[word] &= !bit,
                Err(fault) => return raise(out, false, fault),
            }
        }
    }

    /// Labels the machine's step, which this action took.
    pub fn step<'p>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p>,
        action: usize,
        in_model: bool,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        let at = out.step_labels.len();
        out.step_labels.resize(at + words(&labelling.steps), 0);
        for shared in &labelling.fair_by_action[action] {
            if test(machine, &shared.changes)? {
                set(&mut out.state_labels[self.state_at..], shared.fairness.enabled as usize);
                set(&mut out.step_labels[at..], shared.fairness.taken as usize);
            }
        }
        if in_model { evaluate(machine, &labelling.steps, &mut out.step_labels[at..]) } else { Ok(()) }
    }

    /// Gives a step of this action the labels, at most 64, that one like it got.
    #[inline]
    pub fn repeat(&self, labelling: &Labelling, action: usize, labels: u64, out: &mut Expansion<Fault>) {
        if !labelling.steps.is_empty() {
            out.step_labels.push(labels);
        }
        for Shared { fairness, .. } in &labelling.fair_by_action[action] {
            if labels >> fairness.taken & 1 != 0 {
                set(&mut out.state_labels[self.state_at..], fairness.enabled as usize);
            }
        }
    }

    /// A step that several actions take counts for the fairness of each of them.
    pub fn finish(&mut self, labelling: &Labelling, first: usize, out: &mut Expansion<Fault>) {
        let (successors, width) = (&out.successors[first..], words(&labelling.steps));
        // A successor that raised an error has no labels yet.
        out.step_labels.resize(self.steps_at + successors.len() * width, 0);
        let labels = &mut out.step_labels[self.steps_at..];
        let are_alike = labels.len() <= width || labels[width..] == labels[..labels.len() - width];
        if are_alike || !labelling.steps.iter().any(|source| matches!(source, Source::Successors)) {
            return;
        }
        // Equal successors are rare, and a few bits of each fingerprint rule out most of them.
        let bit = |successor: &Successor| 1_u128 << (successor.fingerprint.0 % 128);
        let (_, twice) = successors.iter().map(bit).fold((0, 0), |(once, twice), bit| (once | bit, twice | once & bit));
        let in_model = successors.iter().enumerate().filter(|(_, own)| own.in_model && twice & bit(own) != 0);
        self.by_fingerprint.clear();
        self.by_fingerprint.extend(in_model.map(|(at, successor)| (successor.fingerprint.0, at * width)));
        self.by_fingerprint.sort_unstable();
        for run in self.by_fingerprint.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
            for word in 0..width {
                let all = run.iter().fold(0, |all, &(_, at)| all | labels[at + word]);
                run.iter().for_each(|&(_, at)| labels[at + word] = all);
            }
        }
    }
}
