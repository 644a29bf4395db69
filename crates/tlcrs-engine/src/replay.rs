//! Rebuilding states, and the traces to them, by repeating the steps that first reached them.

use ahash::AHashMap;

use crate::liveness::graph::Graph;
use crate::liveness::links::LinkReader;
use crate::outcome::{Error, Step, Trace};
use crate::storage::key::Key;
use crate::storage::store::Storage;
use crate::system::{Expansion, Fingerprint, Position, System, Worker};

struct Rebuilt {
    fingerprint: Fingerprint,
    /// The whole key of a state that was made again. One that was kept needs no check.
    replayed: Option<Key>,
    state: Vec<u64>,
    level: u32,
    link: Option<(u64, u32)>,
}

/// Some states' parents, and their ordinals there.
pub(crate) type Ancestry = AHashMap<u64, (u64, u32)>;

pub(crate) struct Replay<'a, S: System + 'a> {
    system: &'a S,
    storage: &'a Storage,
    worker: Option<S::Worker<'a>>,
    known: AHashMap<u64, Rebuilt>,
    /// The links that other hosts hold.
    ancestry: Ancestry,
}

impl<'a, S: System> Replay<'a, S> {
    pub fn new(system: &'a S, storage: &'a Storage, ancestry: Ancestry) -> Self {
        Self { system, storage, worker: None, known: AHashMap::new(), ancestry }
    }

    fn rebuild(&mut self, number: u64) -> Result<&Rebuilt, Error> {
        let mut missing = Vec::new();
        let mut next = Some(number);
        while let Some(number) = next.filter(|number| !self.known.contains_key(number)) {
            let link = match self.ancestry.get(&number) {
                Some(&link) => Some(link),
                None => self.storage.parent(number)?,
            };
            missing.push((number, link));
            next = link.map(|(parent, _)| parent);
        }
        for (number, link) in missing.into_iter().rev() {
            let (fingerprint, replayed, state) = match link {
                Some((parent, ordinal)) if !self.system.observes_search() => {
                    let (key, state) = self.successor(parent, ordinal)?;
                    (key.fingerprint, Some(key), state)
                }
                _ => {
                    let (fingerprint, state) = self.storage.parents.kept.get(number)?.ok_or(Error::Unrepeatable)?;
                    (fingerprint, None, state)
                }
            };
            let level = link.map_or(1, |(parent, _)| self.known[&parent].level + 1);
            self.known.insert(number, Rebuilt { fingerprint, replayed, state, level, link });
        }
        Ok(&self.known[&number])
    }

    /// Expands a state that has been rebuilt. Its successors are pending until the next call.
    pub fn expand(&mut self, number: u64) -> (&mut S::Worker<'a>, Expansion<S::Fault>) {
        let worker = self.worker.get_or_insert_with(|| self.system.worker());
        let parent = &self.known[&number];
        let at = Position { level: parent.level, ..Position::default() };
        let mut out = Expansion::default();
        worker.clear();
        worker.set_replaying(true);
        worker.expand(&parent.state, &at, &mut out);
        (worker, out)
    }

    fn successor(&mut self, parent: u64, ordinal: u32) -> Result<(Key, Vec<u64>), Error> {
        let (worker, out) = self.expand(parent);
        let successor = out.successors.get(ordinal as usize);
        let successor = successor.filter(|successor| successor.in_model);
        let successor = successor.ok_or(Error::Unrepeatable)?;
        let mut state = Vec::new();
        worker.store(successor.handle, &mut state);
        Ok((out.key(ordinal as usize), state))
    }

    /// The state of a node of the graph, checked against the seen-set.
    pub fn node(&mut self, node: u32) -> Result<Vec<u64>, Error> {
        let Storage { seen, partition, .. } = self.storage;
        let is_here = |key: &Key| partition.rank.owns(key.fingerprint);
        let rebuilt = self.rebuild(node.into())?;
        match rebuilt.replayed.filter(is_here) {
            Some(key) if seen.shard(key.fingerprint).number(key)? != Some(node) => Err(Error::Unrepeatable),
            _ => Ok(rebuilt.state.clone()),
        }
    }

    /// Checks that a node of the graph would get the same labels again.
    pub fn check_labels(&mut self, graph: &Graph, node: u32) -> Result<(), Error> {
        self.node(node)?;
        let (_, out) = self.expand(node.into());
        let (label, links) = LinkReader::default().node(graph, node)?;
        let (states, steps) = (graph.state_labels.all(), graph.step_labels.all());
        let of_steps = links.iter().flat_map(|link| &steps[link.label as usize]);
        let recorded = states[label as usize].iter().chain(of_steps);
        let same = recorded.eq(out.state_labels.iter().chain(&out.step_labels));
        same.then_some(()).ok_or(Error::Unrepeatable)
    }

    /// A shortest trace to a state that should have this fingerprint.
    pub fn trace_to(&mut self, number: u64, fingerprint: Fingerprint) -> Result<Trace, Error> {
        if self.rebuild(number)?.fingerprint != fingerprint {
            return Err(Error::Unrepeatable);
        }
        let mut at = &self.known[&number];
        let mut trace = Trace::starting_at(at.state.clone());
        while let Some((parent, ordinal)) = at.link {
            at = &self.known[&parent];
            trace.push(Step::nth(ordinal), at.state.clone());
        }
        trace.states.reverse();
        trace.steps.reverse();
        Ok(trace)
    }
}
