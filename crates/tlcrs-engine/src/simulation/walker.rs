//! Making and checking one random behaviour.

use ahash::AHashMap;

use crate::formula::Liveness;
use crate::liveness::checker::LivenessChecker;
use crate::liveness::graph::{Graph, NOWHERE};
use crate::options::{Options, Simulation};
use crate::outcome::{Step, Stop, Trace};
use crate::random::{Random, mix_pair};
use crate::storage::queue::Block;
use crate::system::{Counts, Expansion, Position, Successor, System, Worker};
use crate::thread_pool::ThreadPool;

/// The clock and the interrupt flag are read once in this many steps.
const POLL: usize = 16;

/// What all behaviours share.
pub(super) struct WalkContext<'a, S> {
    pub system: &'a S,
    pub options: &'a Options,
    pub simulation: &'a Simulation,
    pub initial: &'a Block,
    pub liveness: Option<(&'a Liveness, &'a LivenessChecker<'a>)>,
    pub keep_traces: bool,
}

/// What came of a behaviour.
pub(super) struct WalkResult<F> {
    pub number: u64,
    pub generated: u64,
    /// In states.
    pub length: u32,
    pub constrained: bool,
    /// Its trace, if that is wanted, or why the run ends with it.
    pub end: Result<Option<Box<Trace>>, Box<Stop<F>>>,
}

#[repr(align(128))]
pub(super) struct RandomWalker<'s, S: System + 's> {
    pub done: Vec<WalkResult<S::Fault>>,
    worker: S::Worker<'s>,
    out: Expansion<S::Fault>,
    states: Block,
    steps: Vec<Step>,
    /// The successors that are in the model, and their ordinals.
    choices: Block,
    ordinals: Vec<u32>,
    counts: Counts,
    /// See [`Position::lengths`].
    lengths: (u32, u32),
    number: u64,
    constrained: bool,
}

impl<'s, S: System> RandomWalker<'s, S> {
    pub fn new(worker: S::Worker<'s>) -> Self {
        Self {
            done: Vec::new(),
            worker,
            out: Expansion::default(),
            states: Block::default(),
            steps: Vec::new(),
            choices: Block::default(),
            ordinals: Vec::new(),
            counts: Counts::default(),
            lengths: (0, 0),
            number: 0,
            constrained: false,
        }
    }

    /// Adds the behaviour with this number to `done`, and says whether the run goes on after it.
    pub fn walk(&mut self, context: &WalkContext<'_, S>, number: u64, counts: Counts, lengths: (u32, u32)) -> bool {
        (self.counts, self.lengths, self.number, self.constrained) = (counts, lengths, number, false);
        let mut random = Random(mix_pair(context.simulation.seed, number));
        let end = self.take_steps(context, &mut random).and_then(|()| self.check_liveness(context));
        let go_on = end.is_ok();
        let trace = || Box::new(self.trace(self.states.len()));
        let end = end.map(|()| context.keep_traces.then(trace)).map_err(Box::new);
        self.done.push(WalkResult {
            number,
            generated: self.counts.generated - counts.generated,
            length: self.states.len() as u32,
            constrained: self.constrained,
            end,
        });
        go_on
    }

    fn take_steps(&mut self, context: &WalkContext<'_, S>, random: &mut Random) -> Result<(), Stop<S::Fault>> {
        self.states.clear();
        self.steps.clear();
        let start = random.below(context.initial.len());
        self.states.push(context.initial.get(start));
        loop {
            if context.system.asks_to_stop() {
                return Err(Stop::Requested);
            }
            if self.steps.len().is_multiple_of(POLL) {
                context.options.limits.check()?;
            }
            if self.steps.len() >= context.simulation.depth as usize {
                return Ok(());
            }
            let mut seed = Some(random.word());
            self.generate(seed)?;
            if self.ordinals.is_empty() && !self.out.successors.is_empty() {
                // A constraint rejects all that this action does, but perhaps not another's steps.
                seed = None;
                self.generate(seed)?;
            }
            if self.ordinals.is_empty() {
                return match context.options.check_deadlock {
                    true => Err(Stop::Deadlock(self.trace(self.states.len()))),
                    false => Ok(()),
                };
            }
            let choice = random.below(self.ordinals.len());
            let ordinal = self.ordinals[choice];
            self.steps.push(Step { ordinal, seed });
            self.states.push(self.choices.get(choice));
        }
    }

    fn position(&self, index: usize) -> Position {
        let level = index as u32 + 1;
        let depth = self.counts.depth.max(level);
        let counts = Counts { depth, ..self.counts };
        Position { level, counts, behaviour: Some(self.number), lengths: self.lengths }
    }

    /// Makes and checks the last state's successors by the action that `seed` picks, or by all.
    fn generate(&mut self, seed: Option<u64>) -> Result<(), Stop<S::Fault>> {
        let last = self.states.len() - 1;
        let (state, at) = (self.states.get(last).1, self.position(last));
        self.worker.clear();
        self.out.clear();
        self.choices.clear();
        self.ordinals.clear();
        match seed {
            Some(seed) => self.worker.expand_one(state, &at, seed, &mut self.out),
            None => self.worker.expand(state, &at, &mut self.out),
        }
        let sound = (self.out.faults.first()).map_or(self.out.successors.len(), |first| first.after);
        for index in 0..sound {
            let successor = self.out.successors[index];
            self.counts.generated += 1;
            self.constrained |= !successor.in_model;
            if successor.in_model {
                let checked = self.worker.admit(successor.handle, &mut self.choices.words);
                checked.map_err(|fault| self.fault(fault, last, Some((index, 0)), seed))?;
                self.choices.seal(successor.fingerprint);
                self.ordinals.push(index as u32);
            }
        }
        self.raise(last, 0, seed)
    }

    /// Fails with the first fault in `out`, if there is one. It came from the behaviour's state at
    /// `index`, whose successors begin at `start`.
    fn raise(&mut self, index: usize, start: usize, seed: Option<u64>) -> Result<(), Stop<S::Fault>> {
        if self.out.faults.is_empty() {
            return Ok(());
        }
        let raised = self.out.faults.swap_remove(0);
        let last = (raised.on_successor && raised.after > start).then(|| (raised.after - 1, start));
        Err(self.fault(raised.fault, index, last, seed))
    }

    /// `last` is a successor that ends the trace, and the first of its siblings.
    fn fault(
        &mut self,
        fault: S::Fault,
        index: usize,
        last: Option<(usize, usize)>,
        seed: Option<u64>,
    ) -> Stop<S::Fault> {
        let mut trace = self.trace(index + 1);
        if let Some((last, start)) = last {
            let mut state = Vec::new();
            self.worker.store(self.out.successors[last].handle, &mut state);
            let ordinal = (last - start) as u32;
            trace.push(Step { ordinal, seed }, state);
        }
        Stop::Fault { fault, trace, initial: false }
    }

    fn trace(&self, length: usize) -> Trace {
        let state = |index| self.states.get(index).1.to_vec();
        Trace { states: (0..length).map(state).collect(), steps: self.steps[..length - 1].to_vec() }
    }

    /// Checks the graph of all the steps between the behaviour's states.
    fn check_liveness(&mut self, context: &WalkContext<'_, S>) -> Result<(), Stop<S::Fault>> {
        let Some((question, checker)) = context.liveness else {
            return Ok(());
        };
        self.worker.set_replaying(true);
        let graph = self.graph(question);
        self.worker.set_replaying(false);
        let (graph, indices) = graph?;
        let (one_thread, pool) = (Options::default(), &mut ThreadPool::new(0));
        let answer = checker.check(&graph, false, usize::MAX, pool, &one_thread, &context.options.limits);
        let state = |node: u32| Ok(self.states.get(indices[node as usize]).1.into());
        answer.violation?.map_or(Ok(()), |violation| Err(violation.into_stop(state)))
    }

    /// That graph, and where in the behaviour each of its nodes first occurs.
    fn graph(&mut self, question: &Liveness) -> Result<(Graph, Vec<usize>), Stop<S::Fault>> {
        let mut unreached = AHashMap::new();
        for index in (0..self.states.len()).rev() {
            unreached.insert(self.states.get(index).0, index);
        }
        let first = self.states.get(0).0;
        unreached.remove(&first);
        let (mut nodes, mut indices, mut starts) = (AHashMap::from([(first, 0)]), vec![0], vec![0]);
        self.out.clear();
        while let Some(&index) = indices.get(starts.len() - 1) {
            let (start, at) = (self.out.successors.len(), self.position(index));
            self.worker.clear();
            self.worker.expand(self.states.get(index).1, &at, &mut self.out);
            self.raise(index, start, None)?;
            starts.push(self.out.successors.len());
            for successor in self.out.successors[start..].iter().filter(|next| next.in_model) {
                if let Some(index) = unreached.remove(&successor.fingerprint) {
                    nodes.insert(successor.fingerprint, indices.len() as u32);
                    indices.push(index);
                }
            }
        }
        let target = |to: &Successor| nodes.get(&to.fingerprint).copied().filter(|_| to.in_model).unwrap_or(NOWHERE);
        let targets: Vec<_> = self.out.successors.iter().map(target).collect();
        Ok((Graph::in_memory(question, 1, &starts, &self.out, &targets), indices))
    }
}
