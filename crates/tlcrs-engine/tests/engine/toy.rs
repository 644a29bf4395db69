//! A system whose graph is a table.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use tlcrs_engine::{
    Admit, Drain, Expansion, Fingerprint, Handle, Options, Position, Raised, Successor, System, Worker,
};

pub const WORKERS: [usize; 4] = [1, 2, 7, 64];

pub fn on(workers: usize) -> Options {
    Options { workers, always_parallel: true, stack_size: 1 << 20, ..Options::default() }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = hash(self.0);
        self.0 as usize % bound
    }

    /// Never, if `odds` is zero.
    pub fn one_in(&mut self, odds: usize) -> bool {
        odds > 0 && self.below(odds) == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Invariant(usize),
    Step(usize),
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Arc {
    pub to: usize,
    pub rejected: bool,
    /// It violates an action property.
    pub bad: bool,
    /// Evaluation fails in its place.
    pub error: bool,
    pub label: u128,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub arcs: Vec<Arc>,
    /// It violates the invariant.
    pub bad: bool,
    pub label: u128,
    pub stutter: u128,
}

#[derive(Debug, Default)]
pub struct Toy {
    pub initial: Vec<Arc>,
    pub nodes: Vec<Node>,
    /// Nodes that differ in only this many low bits share a fingerprint, as under a view.
    pub hidden_bits: u32,
    pub label_words: usize,
    /// If present, the system observes the search and logs each expansion here.
    pub positions: Option<Mutex<Vec<Position>>>,
    /// Steps lead to node 0 when they are replayed.
    pub fickle: bool,
    /// Fingerprints are wide, and their first 64 bits often collide.
    pub wide: bool,
}

pub fn arc(to: usize) -> Arc {
    Arc { to, ..Arc::default() }
}

/// States have different lengths.
pub fn stored(node: usize) -> Vec<u64> {
    vec![node as u64; 1 + node % 3]
}

impl Toy {
    /// Node 0 is initial.
    pub fn of(size: usize, targets: impl Fn(usize) -> Vec<usize>) -> Self {
        let node = |node| Node { arcs: targets(node).into_iter().map(arc).collect(), ..Node::default() };
        Self { initial: vec![arc(0)], nodes: (0..size).map(node).collect(), ..Self::default() }
    }

    pub fn chain(size: usize) -> Self {
        Self::of(size, |node| (node + 1..size).take(1).collect())
    }

    pub fn fingerprint(&self, node: usize) -> Fingerprint {
        Fingerprint(match node >> self.hidden_bits >> (2 * u32::from(self.wide)) {
            1 => 0,
            2 => u64::MAX,
            class => hash(class),
        })
    }
}

impl System for Toy {
    type Fault = Fault;
    type Worker<'s> = ToyWorker<'s>;

    fn worker(&self) -> ToyWorker<'_> {
        ToyWorker { toy: self, pending: Vec::new(), replaying: false }
    }

    fn observes_search(&self) -> bool {
        self.positions.is_some()
    }

    fn is_violation(&self, fault: &Fault) -> bool {
        *fault != Fault::Error
    }

    fn has_wide_fingerprints(&self) -> bool {
        self.wide
    }
}

pub struct ToyWorker<'s> {
    toy: &'s Toy,
    pending: Vec<usize>,
    replaying: bool,
}

impl ToyWorker<'_> {
    fn words(&self, label: u128) -> impl Iterator<Item = u64> + use<> {
        [label as u64, (label >> 64) as u64].into_iter().take(self.toy.label_words)
    }

    /// Says whether it got through all the arcs.
    fn follow(&mut self, arcs: &[Arc], out: &mut Expansion<Fault>) -> bool {
        for arc in arcs {
            let to = if self.replaying && self.toy.fickle { 0 } else { arc.to };
            if !arc.error {
                out.successors.push(Successor {
                    fingerprint: self.toy.fingerprint(to),
                    handle: Handle(self.pending.len() as u32),
                    in_model: !arc.rejected,
                });
                if self.toy.wide {
                    out.extensions.push((to >> self.toy.hidden_bits) as u64);
                }
                out.step_labels.extend(self.words(arc.label));
                self.pending.push(to);
            }
            if arc.error || arc.bad {
                out.faults.push(Raised {
                    after: out.successors.len(),
                    on_successor: !arc.error,
                    fault: if arc.error { Fault::Error } else { Fault::Step(to) },
                });
            }
            if arc.error {
                return false;
            }
        }
        true
    }
}

impl Admit<Fault> for ToyWorker<'_> {
    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), Fault> {
        Worker::admit(self, handle, state)
    }

    fn store(&mut self, handle: Handle, state: &mut Vec<u64>) {
        Worker::store(self, handle, state);
    }
}

impl Worker for ToyWorker<'_> {
    type Fault = Fault;

    fn initial(&mut self, _: &mut tlcrs_engine::Share, out: &mut Expansion<Fault>, drain: &mut Drain<'_, Fault>) {
        for arcs in self.toy.initial.chunks(3) {
            if !(self.follow(arcs, out) & drain(self, out)) {
                return;
            }
            self.pending.clear();
        }
    }

    fn expand(&mut self, state: &[u64], at: &Position, out: &mut Expansion<Fault>) {
        assert_eq!(state, stored(state[0] as usize));
        if let Some(positions) = &self.toy.positions {
            positions.lock().unwrap().push(*at);
        }
        let node = &self.toy.nodes[state[0] as usize];
        if self.follow(&node.arcs, out) {
            let labels = self.words(node.label).chain(self.words(node.stutter));
            out.state_labels.extend(labels);
        }
    }

    fn expand_one(&mut self, state: &[u64], _: &Position, seed: u64, out: &mut Expansion<Fault>) {
        self.follow(action(&self.toy.nodes[state[0] as usize], seed), out);
    }

    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), Fault> {
        Worker::store(self, handle, state);
        let node = self.pending[handle.0 as usize];
        match self.toy.nodes[node].bad {
            true => Err(Fault::Invariant(node)),
            false => Ok(()),
        }
    }

    fn store(&mut self, handle: Handle, state: &mut Vec<u64>) {
        state.extend(stored(self.pending[handle.0 as usize]));
    }

    fn clear(&mut self) {
        self.pending.clear();
    }

    fn set_replaying(&mut self, replaying: bool) {
        self.replaying = replaying;
    }

    fn export(&mut self, states: &mut dyn Iterator<Item = &[u64]>, bytes: &mut Vec<u8>) {
        states.for_each(|state| bytes.extend((state[0] as u16).to_le_bytes()));
    }

    fn import(&mut self, bytes: &[u8], take: &mut dyn FnMut(&[u64])) -> bool {
        let nodes = bytes.chunks_exact(2).map(|pair| usize::from(u16::from_le_bytes([pair[0], pair[1]])));
        let known = nodes.take_while(|&node| node < self.toy.nodes.len());
        2 * known.map(|node| take(&stored(node))).count() == bytes.len()
    }
}

/// Every two arcs are one action.
pub fn action(node: &Node, seed: u64) -> &[Arc] {
    let index = seed as usize % node.arcs.len().div_ceil(2).max(1);
    node.arcs.chunks(2).nth(index).unwrap_or_default()
}

/// A graph with duplicates, constraints and, in most, some rare kinds of fault.
pub fn random(dice: &mut Dice) -> Toy {
    let size = [5, 60, 900][dice.below(3)];
    let mut odds = || [0, 0, size / 2, 3 * size][dice.below(4)];
    let (invariant, step, error, dead) = (odds(), 3 * odds(), 9 * odds(), odds());
    let rejected = [0, 5][dice.below(2)];
    let arcs = |dice: &mut Dice, count| {
        let arc = |_| Arc {
            to: dice.below(size),
            rejected: dice.one_in(rejected),
            bad: dice.one_in(step),
            error: dice.one_in(error),
            label: 0,
        };
        (0..count).map(arc).collect()
    };
    let node = |_| {
        let count = if dice.one_in(dead) { 0 } else { 1 + dice.below(6) };
        Node { arcs: arcs(dice, count), bad: dice.one_in(invariant), ..Node::default() }
    };
    let nodes = (0..size).map(node).collect();
    let count = 1 + dice.below(8);
    Toy { initial: arcs(dice, count), nodes, hidden_bits: dice.below(2) as u32, ..Toy::default() }
}
