//! The truth of a liveness question's predicates, on each state and each step.

use tlcrs_engine::{Expansion, Fairness, Successor};
use tlcrs_eval::{Fault, Machine};
use tlcrs_ir::Traits;

use super::fingerprints::Fingerprinter;
use super::walked_labels::WalkedLabels;
use crate::caches::transitions::{STUTTER, TransitionCheckCache};
use crate::split::liveness::{Labelling, SharedFairness, Source};

pub(super) struct Labeller {
    /// Where the labels of the state that is being expanded start.
    state_at: usize,
    steps_at: usize,
    by_fingerprint: Vec<(u64, usize)>,
    /// Nothing if every predicate is tested on every step.
    walked: Option<WalkedLabels>,
}

fn words(predicates: &[Source]) -> usize {
    predicates.len().div_ceil(64)
}

fn set(labels: &mut [u64], predicate: usize) {
    labels[predicate / 64] |= 1 << (predicate % 64);
}

fn evaluate<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    predicates: &[Source<'p>],
    labels: &mut [u64],
) -> Result<(), Fault> {
    for (predicate, source) in predicates.iter().enumerate() {
        let holds = match source {
            Source::Evaluated(check) | Source::Walked(check, _) => check.test(machine)?,
            Source::Initially(check) => machine.scratch.position.level == 1 && check.test(machine)?,
            Source::Successors => false,
        };
        if holds {
            set(labels, predicate);
        }
    }
    Ok(())
}

/// Labels the step that stutters in the current state.
fn stutter<'p: 'v, 'v>(
    machine: &mut Machine<'p, 'v>,
    labelling: &Labelling<'p>,
    labels: &mut [u64],
) -> Result<(), Fault> {
    machine.undoing(|machine| {
        machine.keep_rest();
        let mut computed = labelling.derived.iter().filter(|shared| shared.is_asked_everywhere());
        computed.try_for_each(|shared| shared.changes.test(machine).map(drop))?;
        evaluate(machine, &labelling.steps, labels)
    })
}

impl Labeller {
    pub fn new(labelling: Option<&Labelling>, may_walk: bool) -> Self {
        let walks = may_walk && labelling.is_some_and(|it| it.steps.iter().any(|source| source.action().is_some()));
        Self { state_at: 0, steps_at: 0, by_fingerprint: Vec::new(), walked: walks.then(WalkedLabels::default) }
    }

    /// Labels the current state and the step that stutters there.
    pub fn begin<'p: 'v, 'v>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p, 'v>,
        cache: Option<&mut TransitionCheckCache>,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        (self.state_at, self.steps_at) = (out.state_labels.len(), out.step_labels.len());
        self.walked.iter_mut().for_each(WalkedLabels::forget);
        out.state_labels.resize(self.state_at + words(&labelling.states) + words(&labelling.steps), 0);
        let (state, step) = out.state_labels[self.state_at..].split_at_mut(words(&labelling.states));
        evaluate(machine, &labelling.states, state)?;
        if !labelling.evaluates_stutter {
            return Ok(());
        }
        let Some(cache) = cache.and_then(|cache| (!cache.rests()).then_some(cache)) else {
            return stutter(machine, labelling, step);
        };
        match cache.labels(STUTTER) {
            Some(labels) => step[0] = labels,
            None => stutter(machine, labelling, step).map(|()| cache.insert(STUTTER, step[0]))?,
        }
        Ok(())
    }

    /// Asks again the current state's predicates that read the totals. TLC asks them once the state's
    /// successors are queued, and specs that validate a log tell a dead end by an empty queue.
    pub fn revise<'p: 'v, 'v>(
        &self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p, 'v>,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        for (predicate, source) in labelling.states.iter().enumerate() {
            let Source::Evaluated(check) = source else { continue };
            let traits = check.root.expr().reads.traits;
            if !traits.contains(Traits::OBSERVES) || traits.contains(Traits::IMPURE) {
                continue;
            }
            let (word, bit) = (self.state_at + predicate / 64, 1_u64 << (predicate % 64));
            match check.test(machine)? {
                true => out.state_labels[word] |= bit,
                false => out.state_labels[word] &= !bit,
            }
        }
        Ok(())
    }

    /// Labels the machine's step, which this action took and which changes these variables.
    pub fn step<'p: 'v, 'v>(
        &mut self,
        labelling: &Labelling<'p>,
        machine: &mut Machine<'p, 'v>,
        fingerprinter: &Fingerprinter<'_, 'p>,
        (action, changed): (usize, u64),
        in_model: bool,
        out: &mut Expansion<Fault>,
    ) -> Result<(), Fault> {
        let at = out.step_labels.len();
        out.step_labels.resize(at + words(&labelling.steps), 0);
        for shared in &labelling.fair_by_action[action] {
            let known = shared.variables.map(|subscript| changed & subscript != 0);
            if known.map_or_else(|| shared.changes.test(machine), Ok)? {
                set(&mut out.step_labels[at..], shared.fairness.taken as usize);
            }
        }
        let labels = &mut out.step_labels[at..];
        match &mut self.walked {
            _ if !in_model => Ok(()),
            Some(walked) => walked.label(labelling, machine, fingerprinter, |predicate| set(labels, predicate)),
            None => evaluate(machine, &labelling.steps, labels),
        }
    }

    /// Completes the labels of the state that has the successors from `first` on.
    pub fn finish(&mut self, labelling: &Labelling, first: usize, out: &mut Expansion<Fault>) {
        let (successors, width) = (&out.successors[first..], words(&labelling.steps));
        // A successor that raised an error has no labels yet.
        out.step_labels.resize(self.steps_at + successors.len() * width, 0);
        let labels = &mut out.step_labels[self.steps_at..];
        if labelling.derived.is_empty() {
            return;
        }
        let mut differ = false;
        for word in 0..width {
            let column = labels.iter().skip(word).step_by(width);
            let (some, all) = column.fold((0, u64::MAX), |(some, all), own| (some | own, all & own));
            differ |= some & !all != 0;
            for SharedFairness { fairness: Fairness { enabled, taken, .. }, .. } in &labelling.derived {
                if *taken as usize / 64 == word && some >> (taken % 64) & 1 != 0 {
                    set(&mut out.state_labels[self.state_at..], *enabled as usize);
                }
            }
        }
        match width {
            _ if !differ => {}
            1 => self.unite(successors, labels, 1),
            _ => self.unite(successors, labels, width),
        }
    }

    /// A step that several actions take counts for the fairness of each of them.
    #[inline(always)]
    fn unite(&mut self, successors: &[Successor], labels: &mut [u64], width: usize) {
        // Few steps equal one that has a label, and a few bits of each fingerprint rule out most others.
        let bit = |successor: &Successor| 1_u64 << (successor.fingerprint.0 % 64);
        let (mut once, mut twice, mut labelled) = (0, 0, 0);
        for (successor, own) in successors.iter().zip(labels.chunks_exact(width)) {
            twice |= once & bit(successor);
            once |= bit(successor);
            labelled |= if own.iter().any(|&word| word != 0) { bit(successor) } else { 0 };
        }
        let suspects = twice & labelled;
        if suspects == 0 {
            return;
        }
        let in_model = successors.iter().enumerate().filter(|(_, own)| own.in_model && suspects & bit(own) != 0);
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
