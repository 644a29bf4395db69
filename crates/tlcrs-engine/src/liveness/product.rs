//! The product of the graph and a tableau, which is never stored.

use std::cell::RefCell;
use std::ops::Range;

use ahash::{AHashMap, RandomState};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use crate::formula::Formula;
use crate::intrinsics::prefetch;
use crate::liveness::case::{Condition, StepPattern};
use crate::liveness::graph::{Graph, Labels, Link, LinkLocation};
use crate::liveness::links::{LinkReader, NodeLinks};
use crate::liveness::marks::{Bits, Marks};
use crate::liveness::normal::holds;
use crate::liveness::tableau::{Atoms, Letter, Tableau};
use crate::outcome::Error;

/// A tableau state, a state letter and a step letter.
type MoveKey = (u32, u32, u32);
const RECENT: usize = 64;

/// A node of the product: a pair of a node of the graph and a state of the tableau.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ProductNode {
    pub node: u32,
    pub state: u32,
}

/// An edge of the product.
#[derive(Clone, Copy)]
pub(super) struct ProductEdge<const N: usize> {
    pub from: ProductNode,
    /// The index among the links of `from.node`.
    pub link: u32,
    pub to: ProductNode,
    pub marks: Marks<N>,
}

/// A position in the list of the edges from a pair.
#[derive(Clone, Copy)]
pub(super) struct EdgeCursor {
    pub from: ProductNode,
    link: u32,
    choice: u32,
}

impl EdgeCursor {
    pub fn new(from: ProductNode) -> Self {
        Self { from, link: 0, choice: 0 }
    }
}

/// What the labels of one kind mean for a case.
struct LabelTable<const N: usize> {
    /// For each label, its index in `letters` and its marks.
    labels: Vec<(u32, Marks<N>)>,
    letters: IndexSet<FixedBitSet, RandomState>,
}

impl<const N: usize> LabelTable<N> {
    fn new(labels: &Labels, atoms: &Atoms, conditions: &[&Condition], part: fn(&StepPattern) -> &Formula) -> Self {
        let mut letters = IndexSet::default();
        let classify = |label: &[u64]| {
            let occurs = |pattern| holds(part(pattern), label);
            let mut marks = Marks::NONE;
            for (bit, condition) in conditions.iter().enumerate() {
                (marks.triggered).set(bit, condition.trigger.as_ref().is_some_and(occurs));
                marks.met.set(bit, occurs(&condition.response));
            }
            (letters.insert_full(atoms.truth(label)).0 as u32, marks)
        };
        let labels = labels.all().iter().map(AsRef::as_ref).map(classify).collect();
        Self { labels, letters }
    }
}

/// The marks have a bit for each condition, then one for each `<>` formula of the tableau, and then
/// one that every edge meets, so that an accepted cycle is never empty.
pub(super) struct Product<'a, const N: usize> {
    pub graph: &'a Graph,
    /// The conditions that need no trigger.
    pub required: Bits<N>,
    /// Once this is set, edges are missing and no answer can be trusted.
    pub too_complex: bool,
    /// The same holds once the disk has failed.
    pub failure: Option<Error>,
    reader: RefCell<LinkReader>,
    tableau: Tableau,
    conditions: usize,
    /// The bits after the conditions'.
    tableau_bits: Bits<N>,
    states: LabelTable<N>,
    steps: LabelTable<N>,
    /// Where in `moves` those of each situation are, and the same for the latest few.
    known: AHashMap<MoveKey, Range<u32>>,
    recent: [(MoveKey, Range<u32>); RECENT],
    moves: Vec<(u32, Bits<N>)>,
}

impl<'a, const N: usize> Product<'a, N> {
    pub fn new(graph: &'a Graph, tableau: Tableau, conditions: &[&Condition]) -> Self {
        let mut tableau_bits = Bits::NONE;
        (0..=tableau.eventualities()).for_each(|bit| tableau_bits.set(conditions.len() + bit, true));
        let mut required = tableau_bits;
        for (bit, condition) in conditions.iter().enumerate() {
            required.set(bit, condition.trigger.is_none());
        }
        let (states, steps) = (&tableau.state_atoms, &tableau.step_atoms);
        Self {
            graph,
            required,
            too_complex: false,
            failure: None,
            reader: RefCell::default(),
            conditions: conditions.len(),
            tableau_bits,
            states: LabelTable::new(&graph.state_labels, states, conditions, |when| &when.state),
            steps: LabelTable::new(&graph.step_labels, steps, conditions, |when| &when.step),
            tableau,
            known: AHashMap::new(),
            recent: std::array::from_fn(|_| ((u32::MAX, 0, 0), 0..0)),
            moves: Vec::new(),
        }
    }

    /// Goes on through a pair's edges, the stuttering ones first, and returns the next that is
    /// `wanted`.
    #[inline]
    pub fn find(
        &mut self,
        cursor: &mut EdgeCursor,
        wanted: impl FnMut(&ProductEdge<N>) -> bool,
    ) -> Option<ProductEdge<N>> {
        let read;
        let (label, links) = match self.graph.node(cursor.from.node) {
            (label, LinkLocation::Memory(links)) => (label, links),
            (label, LinkLocation::Disk(_)) => {
                read = self.read(cursor.from.node)?.1;
                (label, &*read)
            }
        };
        self.scan(label, links, cursor, wanted)
    }

    fn read(&mut self, node: u32) -> Option<(u32, NodeLinks<'a>)> {
        let read = self.reader.get_mut().node(self.graph, node);
        read.map_err(|error| self.failure = Some(error)).ok()
    }

    #[inline]
    fn scan(
        &mut self,
        label: u32,
        links: &[Link],
        cursor: &mut EdgeCursor,
        mut wanted: impl FnMut(&ProductEdge<N>) -> bool,
    ) -> Option<ProductEdge<N>> {
        let from = cursor.from;
        let (state_letter, state_marks) = self.states.labels[label as usize];
        let nodes = self.graph.len();
        let (mut letter, mut moves) = (u32::MAX, 0..0);
        let mut skipped = cursor.choice;
        for (index, link) in (cursor.link..).zip(&links[cursor.link as usize..]) {
            if link.target >= nodes {
                continue;
            }
            let (step_letter, step_marks) = self.steps.labels[link.label as usize];
            if step_letter != letter {
                letter = step_letter;
                moves = self.moves_on((from.state, state_letter, step_letter));
                if moves.is_empty() && self.steps.letters.len() == 1 {
                    return None;
                }
            }
            for choice in moves.start + std::mem::take(&mut skipped)..moves.end {
                let (state, met) = self.moves[choice as usize];
                let mut marks = state_marks | step_marks;
                marks.met = marks.met | met;
                let node = link.target;
                let edge = ProductEdge { from, link: index, to: ProductNode { node, state }, marks };
                if wanted(&edge) {
                    (cursor.link, cursor.choice) = (index, choice + 1 - moves.start);
                    return Some(edge);
                }
            }
        }
        None
    }

    #[inline]
    fn moves_on(&mut self, key: MoveKey) -> Range<u32> {
        let place = (key.0 as usize * 9 + key.1 as usize + key.2 as usize * 5) % RECENT;
        if self.recent[place].0 != key {
            self.recent[place] = (key, self.look_up(key));
        }
        self.recent[place].1.clone()
    }

    #[inline(never)]
    fn look_up(&mut self, key: MoveKey) -> Range<u32> {
        self.known.get(&key).cloned().unwrap_or_else(|| self.compute_moves(key))
    }

    #[cold]
    fn compute_moves(&mut self, key: MoveKey) -> Range<u32> {
        let letter = Letter { state: &self.states.letters[key.1 as usize], step: &self.steps.letters[key.2 as usize] };
        let moves = self.tableau.moves(key.0, letter);
        self.too_complex |= moves.is_err();
        let start = self.moves.len() as u32;
        for found in moves.unwrap_or_default() {
            let mut postponed = Bits::NONE;
            for eventuality in found.postponed {
                postponed.set(self.conditions + eventuality, true);
            }
            (self.moves).push((found.target, self.tableau_bits.without(postponed)));
        }
        let moves = start..self.moves.len() as u32;
        self.known.insert(key, moves.clone());
        moves
    }

    /// Whether stuttering for ever from a pair is accepted.
    pub fn accepts_stuttering(&self, pair: ProductNode) -> bool {
        // A failure of the disk loses a shorter lasso only.
        let Ok((label, links)) = self.reader.borrow_mut().node(self.graph, pair.node) else {
            return false;
        };
        let (state_letter, state_marks) = self.states.labels[label as usize];
        let (step_letter, step_marks) = self.steps.labels[links[0].label as usize];
        let letter = Letter {
            state: &self.states.letters[state_letter as usize],
            step: &self.steps.letters[step_letter as usize],
        };
        let required = self.required.without(self.tableau_bits);
        (state_marks | step_marks).unmet(required).is_empty() && self.tableau.accepts_constant(pair.state, letter)
    }
}

/// A number for each pair, zero at first.
pub(super) struct ProductMap {
    nodes: usize,
    /// For each of the first few tableau states, an array that is made when it is first written.
    dense: [Vec<u32>; 8],
    sparse: AHashMap<ProductNode, u32>,
}

impl ProductMap {
    pub fn new(graph: &Graph) -> Self {
        Self { nodes: graph.len() as usize, dense: Default::default(), sparse: AHashMap::new() }
    }

    #[inline]
    pub fn get(&self, pair: ProductNode) -> u32 {
        let number = match self.dense.get(pair.state as usize) {
            Some(numbers) => numbers.get(pair.node as usize),
            None => self.sparse.get(&pair),
        };
        number.copied().unwrap_or(0)
    }

    #[inline]
    pub fn prefetch(&self, pair: ProductNode) {
        if let Some(numbers) = self.dense.get(pair.state as usize) {
            prefetch(numbers, pair.node as usize);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, pair: ProductNode, number: u32) {
        match self.dense.get_mut(pair.state as usize) {
            Some(numbers) => {
                if numbers.is_empty() {
                    *numbers = vec![0; self.nodes];
                }
                numbers[pair.node as usize] = number;
            }
            None => drop(self.sparse.insert(pair, number)),
        }
    }

    /// Its memory, with that of a growing map's old table.
    pub fn bytes(&self) -> usize {
        let dense: usize = self.dense.iter().map(|numbers| size_of_val(&numbers[..])).sum();
        dense + 4 * self.sparse.len() * size_of::<(ProductNode, u32)>()
    }

    /// Whether the tableau has multiplied the graph beyond reason.
    pub fn is_too_large(&self) -> bool {
        self.sparse.len() > (1 << 23) + 32 * self.nodes
    }
}
