//! Depth-first search: the state that was found last is expanded first.
//!
//! It is for searches that end at the first state of some kind, which may lie very deep, as in trace
//! validation. It runs on one worker, in memory, and its traces need not be the shortest.

use std::collections::hash_map::Entry;
use std::time::Instant;

use ahash::AHashMap;

use crate::formula::Liveness;
use crate::listener::{Edge, Event, Listener};
use crate::liveness::checker::LivenessChecker;
use crate::liveness::graph::{Graph, MOST_NODES, NOWHERE};
use crate::options::Options;
use crate::outcome::{Error, Limit, Outcome, Shortage, Step, Stop, Trace};
use crate::share::Share;
use crate::storage::key::Key;
use crate::storage::queue::Block;
use crate::system::{Admit, Behaviours, Counts, Expansion, Handle, Position, System, Worker};
use crate::thread_pool::ThreadPool;
use crate::timers::Timers;

/// Searches all reachable states, depth first. It makes no checkpoints, and recovers from none.
pub fn search_depth_first<S: System>(
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    let mut search = DepthFirst {
        system,
        options,
        listener,
        seen: AHashMap::new(),
        states: Block::default(),
        nodes: Vec::new(),
        stack: Vec::new(),
        labelled: liveness.map(|_| Vec::new()),
        label_bytes: 0,
        outcome: Outcome::new(Stop::Exhausted, Counts::default()),
    };
    let mut worker = system.worker();
    let mut stop = search.begin(&mut worker).and_then(|()| search.run(&mut worker)).err().unwrap_or(Stop::Exhausted);
    let complete = matches!(stop, Stop::Exhausted);
    if let Some(question) =
        liveness.filter(|_| complete || matches!(stop, Stop::Requested | Stop::Limit(Limit::States | Limit::Depth)))
    {
        stop = search.check_liveness(question, complete).err().unwrap_or(stop);
    }
    Outcome { stop, ..search.outcome }
}

/// How a state was found.
#[derive(Clone, Copy)]
struct TreeNode {
    /// The parent, and the state's index among its successors.
    origin: Option<(u32, u32)>,
    level: u32,
}

/// What a liveness check needs of an expanded state.
struct Labelled {
    node: u32,
    state_labels: Vec<u64>,
    step_labels: Vec<u64>,
    targets: Vec<u32>,
}

struct DepthFirst<'a, 'l, S: System> {
    system: &'a S,
    options: &'a Options,
    listener: Listener<'l, S::Fault>,
    /// Each state's index in `states` and `nodes`.
    seen: AHashMap<Key, u32>,
    states: Block,
    nodes: Vec<TreeNode>,
    stack: Vec<u32>,
    /// Only with a liveness question.
    labelled: Option<Vec<Labelled>>,
    label_bytes: usize,
    /// All of it but the reason to stop.
    outcome: Outcome<S::Fault>,
}

/// A worker as an [`Admit`], so that initial states and successors take the same path.
struct AsAdmit<'w, W>(&'w mut W);

impl<W: Worker> Admit<W::Fault> for AsAdmit<'_, W> {
    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), W::Fault> {
        self.0.admit(handle, state)
    }

    fn store(&mut self, handle: Handle, state: &mut Vec<u64>) {
        self.0.store(handle, state);
    }
}

type Done<S> = Result<(), Stop<<S as System>::Fault>>;

impl<S: System> DepthFirst<'_, '_, S> {
    fn begin(&mut self, worker: &mut S::Worker<'_>) -> Done<S> {
        let mut result = Ok(());
        worker.initial(&mut Share::default(), &mut Expansion::default(), &mut |worker, out| {
            if result.is_ok() {
                let targets = self.number(out);
                result = self.take(worker, out, None, &targets);
            }
            out.clear();
            result.is_ok()
        });
        self.outcome.counts.initial = self.outcome.counts.distinct;
        result.map(|()| self.listener.tell(Event::InitialDone(self.outcome.counts)))
    }

    fn run(&mut self, worker: &mut S::Worker<'_>) -> Done<S> {
        let (mut out, mut timers) = (Expansion::default(), Timers::new());
        while let Some(node) = self.stack.pop() {
            if self.system.asks_to_stop() {
                return Err(Stop::Requested);
            }
            let level = self.nodes[node as usize].level;
            if self.options.limits.max_depth.is_some_and(|most| level > most) {
                return Err(Stop::Limit(Limit::Depth));
            }
            self.outcome.counts.queued -= 1;
            worker.clear();
            out.clear();
            let at = Position { level, counts: self.outcome.counts, ..Position::default() };
            worker.expand(self.states.get(node as usize).1, &at, &mut out);
            let targets = self.number(&out);
            if self.system.observes_search() && out.faults.iter().all(|raised| self.passes_over(&raised.fault)) {
                worker.relabel((self.seen.len() - self.nodes.len()) as u64, &mut out);
            }
            self.take(&mut AsAdmit(worker), &mut out, Some(node), &targets)?;
            if out.successors.is_empty() && self.options.check_deadlock {
                return Err(Stop::Deadlock(self.trace(node)));
            }
            if let Some(labelled) = &mut self.labelled {
                let (state_labels, step_labels) = (out.state_labels.clone(), out.step_labels.clone());
                let words = state_labels.len() + step_labels.len() + targets.len();
                self.label_bytes += size_of::<Labelled>() + words * size_of::<u64>();
                labelled.push(Labelled { node, state_labels, step_labels, targets });
            }
            let (counts, behaviours) = (self.outcome.counts, Behaviours::default());
            if timers.progress_is_due(self.options, Instant::now()) {
                self.listener.tell(Event::Progress { counts, behaviours });
            }
            timers.check(self.system, self.options, &counts, &behaviours)?;
        }
        Ok(())
    }

    /// The index that each successor has or, if it is new, is about to get.
    fn number(&mut self, out: &Expansion<S::Fault>) -> Vec<u32> {
        let target = |index: usize| {
            let next = self.seen.len() as u32;
            match self.seen.entry(out.key(index)) {
                _ if !out.successors[index].in_model => NOWHERE,
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(next),
            }
        };
        (0..out.successors.len()).map(target).collect()
    }

    /// Goes through the successors of `parent`, or some initial states, and their faults, in order.
    fn take(
        &mut self,
        worker: &mut dyn Admit<S::Fault>,
        out: &mut Expansion<S::Fault>,
        parent: Option<u32>,
        targets: &[u32],
    ) -> Done<S> {
        let mut faults = std::mem::take(&mut out.faults).into_iter().peekable();
        for done in 0..=out.successors.len() {
            let last = done.checked_sub(1);
            let failed = last.and_then(|index| self.take_one(worker, out, index, parent, targets[index]).err());
            let raised = std::iter::from_fn(|| faults.next_if(|raised| raised.after <= done));
            let raised = raised.map(|raised| (raised.fault, last.filter(|_| raised.on_successor)));
            for (fault, successor) in failed.map(|fault| (fault, last)).into_iter().chain(raised) {
                let mut trace = parent.map_or_else(Trace::default, |parent| self.trace(parent));
                if let Some(index) = successor {
                    let mut state = Vec::new();
                    worker.store(out.successors[index].handle, &mut state);
                    trace.steps.extend(parent.map(|_| Step::nth(index as u32)));
                    trace.states.push(state);
                }
                let passed_over = self.passes_over(&fault);
                self.listener.fault(fault, trace, parent.is_none(), passed_over)?;
                self.outcome.violations += 1;
            }
            if self.options.limits.max_states.is_some_and(|most| self.outcome.counts.distinct > most) {
                return Err(Stop::Limit(Limit::States));
            }
        }
        self.check_room()?;
        Ok(self.options.limits.check()?)
    }

    /// Counts a successor, and stores and checks it if it is new.
    fn take_one(
        &mut self,
        worker: &mut dyn Admit<S::Fault>,
        out: &Expansion<S::Fault>,
        index: usize,
        parent: Option<u32>,
        target: u32,
    ) -> Result<(), S::Fault> {
        let (successor, new) = (out.successors[index], target as usize == self.nodes.len());
        let level = parent.map_or(0, |parent| self.nodes[parent as usize].level);
        self.outcome.counts.generated += 1;
        self.outcome.constrained |= !successor.in_model;
        if let (Some(observer), Some(parent)) = (&mut self.listener.observer, parent) {
            let (from, from_state) = self.states.get(parent as usize);
            let to = successor.in_model.then_some(successor.fingerprint);
            observer.edge(&Edge { from, from_state, level, ordinal: index as u32, to, new });
        }
        if !new {
            return Ok(());
        }
        let checked = worker.admit(successor.handle, &mut self.states.words);
        self.states.seal(successor.fingerprint);
        self.nodes.push(TreeNode { origin: parent.map(|parent| (parent, index as u32)), level: level + 1 });
        self.stack.push(target);
        // As in TLC, the state that ends the search is not queued.
        let is_queued = checked.as_ref().err().is_none_or(|fault| self.passes_over(fault));
        let counts = &mut self.outcome.counts;
        counts.distinct += 1;
        counts.queued += u64::from(is_queued);
        counts.depth = counts.depth.max(level + 1);
        if let Some(observer) = &mut self.listener.observer {
            observer.state(successor.fingerprint, self.states.get(target as usize).1, level + 1);
        }
        checked
    }

    fn passes_over(&self, fault: &S::Fault) -> bool {
        !self.options.is_fatal(self.system, fault)
    }

    fn bytes(&self) -> usize {
        let tables = self.seen.capacity() * size_of::<(Key, u32)>() + self.nodes.capacity() * 2 * size_of::<TreeNode>();
        tables + self.states.words.capacity() * size_of::<u64>() + self.label_bytes + self.system.memory()
    }

    fn check_room(&self) -> Done<S> {
        // Half of the indices are left for the successors of one state.
        if self.nodes.len() as u64 > MOST_NODES / 2
            || self.options.limits.memory.is_some_and(|most| self.bytes() > most)
        {
            return Err(Stop::Limit(Limit::Memory(Shortage::States)));
        }
        Ok(())
    }

    fn trace(&self, last: u32) -> Trace {
        let origin = |node: u32| self.nodes[node as usize].origin;
        let mut path: Vec<u32> = std::iter::successors(Some(last), |&node| Some(origin(node)?.0)).collect();
        path.reverse();
        Trace {
            states: path.iter().map(|&node| self.states.get(node as usize).1.to_vec()).collect(),
            steps: path.iter().filter_map(|&node| Some(Step::nth(origin(node)?.1))).collect(),
        }
    }

    /// Looks for a lasso among the expanded states.
    fn check_liveness(&mut self, question: &Liveness, complete: bool) -> Done<S> {
        let mut expanded = self.labelled.take().unwrap_or_default();
        // A graph has its initial states first.
        expanded.sort_unstable_by_key(|state| state.node);
        let position =
            |node: &u32| expanded.binary_search_by_key(node, |state| state.node).map_or(NOWHERE, |at| at as u32);
        let (mut all, mut starts, mut targets) = (Expansion::<S::Fault>::default(), vec![0], Vec::new());
        for state in &expanded {
            all.state_labels.extend(&state.state_labels);
            all.step_labels.extend(&state.step_labels);
            targets.extend(state.targets.iter().map(position));
            starts.push(targets.len());
        }
        if u32::try_from(targets.len() + expanded.len()).is_err() {
            return Err(Stop::Failed(Error::GraphTooLarge));
        }
        let (options, counts) = (self.options, self.outcome.counts);
        let initial = expanded.partition_point(|state| u64::from(state.node) < counts.initial);
        let graph = Graph::in_memory(question, initial as u64, &starts, &all, &targets);

        self.listener.tell(Event::LivenessStart { counts, complete });
        let memory = options.limits.memory.map_or(usize::MAX, |most| most.saturating_sub(self.bytes()));
        let (checker, pool) = (LivenessChecker::new(question), &mut ThreadPool::new(options.stack_size));
        let answer = checker.check(&graph, complete && options.check_fairness, memory, pool, options, &options.limits);
        self.listener.tell(Event::LivenessEnd);
        self.outcome.fair_behaviour_exists = answer.fair_behaviour_exists;
        let state = |position: u32| Ok(self.states.get(expanded[position as usize].node as usize).1.to_vec());
        answer.violation?.map_or(Ok(()), |violation| Err(violation.into_stop(state)))
    }
}
