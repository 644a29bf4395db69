//! The state graph, with the truth of every predicate on its nodes and edges.
//!
//! Few different labels occur, so each is stored once and named by a number. Which number a label
//! gets depends on a race, and nothing else depends on that.

use std::ops::Range;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use indexmap::IndexSet;

use crate::formula::Liveness;
use crate::intrinsics::prefetch;
use crate::outcome::Error;
use crate::storage::scratch::ScratchLog;
use crate::system::Expansion;

/// The target of a link that leads nowhere.
pub(crate) const NOWHERE: u32 = u32::MAX;
pub(crate) const MOST_NODES: u64 = NOWHERE as u64;

/// An edge. A node's link 0 stutters, and link `i + 1` is the step to its successor `i`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    pub target: u32,
    pub label: u32,
}

#[derive(Clone, Copy)]
struct Node {
    label: u32,
    /// Its links are `start..end` in this block.
    block: u32,
    start: u32,
    end: u32,
}

/// The expanded states. Each can be reached from an initial one through earlier ones. A link to a
/// state that has not been expanded is ignored.
pub(crate) struct Graph {
    nodes: Vec<Node>,
    blocks: Vec<LinkBlock>,
    /// The links of the first `spilled` blocks, if the graph may use the disk.
    log: Option<ScratchLog>,
    spilled: usize,
    link_bytes: usize,
    /// How many initial states there are.
    pub initial: u64,
    pub(super) link_count: usize,
    pub state_labels: Labels,
    pub step_labels: Labels,
}

enum LinkBlock {
    Memory(Box<[Link]>),
    /// The index of its first link on the log.
    Disk(u64),
}

/// Where a node's links are.
pub(super) enum LinkLocation<'g> {
    Memory(&'g [Link]),
    Disk(Range<u64>),
}

/// Consecutive nodes that are not yet in the graph.
#[derive(Default)]
pub(crate) struct Fragment {
    nodes: Vec<Node>,
    links: Vec<Link>,
}

impl Fragment {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The label and the links of each node.
    pub fn nodes(&self) -> impl Iterator<Item = (u32, &[Link])> {
        self.nodes.iter().map(|node| (node.label, &self.links[node.start as usize..node.end as usize]))
    }

    pub fn push(&mut self, label: u32, links: &[Link]) {
        let start = self.links.len() as u32;
        self.links.extend_from_slice(links);
        let end = self.links.len() as u32;
        self.nodes.push(Node { label, block: 0, start, end });
    }
}

impl Graph {
    pub fn new(question: &Liveness, log: Option<ScratchLog>) -> Self {
        Self {
            nodes: Vec::new(),
            blocks: Vec::new(),
            log,
            spilled: 0,
            link_bytes: 0,
            initial: 0,
            link_count: 0,
            state_labels: Labels::new(question.state_predicates),
            step_labels: Labels::new(question.step_predicates),
        }
    }

    /// The graph of all the states expanded into `out`, of which the first `initial` are initial.
    /// See [`Recorder::record`] for the rest.
    pub fn in_memory<F>(
        question: &Liveness,
        initial: u64,
        starts: &[usize],
        out: &Expansion<F>,
        targets: &[u32],
    ) -> Self {
        let (mut graph, nodes) = (Self { initial, ..Self::new(question, None) }, starts.len() - 1);
        graph.append(Recorder::default().record(&graph, 0, 0..nodes, starts, out, targets), nodes);
        graph
    }

    /// Adds the first `nodes` nodes of a fragment.
    pub fn append(&mut self, fragment: Fragment, nodes: usize) {
        let block = self.blocks.len() as u32;
        let labelled = fragment.nodes.get(..nodes);
        let placed = labelled.expect("the worker labels what it expands").iter();
        self.nodes.extend(placed.map(|&node| Node { block, ..node }));
        self.link_count += fragment.links.len();
        self.link_bytes += size_of_val(&fragment.links[..]) / 8 * 9;
        self.blocks.push(LinkBlock::Memory(fragment.links.into()));
    }

    pub fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// The memory that stays. An array needs its own twice when it moves to grow.
    pub fn node_bytes(&self) -> usize {
        let arrays = size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..]);
        2 * arrays + self.state_labels.bytes() + self.step_labels.bytes()
    }

    /// The memory that [`Graph::spill`] frees.
    pub fn link_bytes(&self) -> usize {
        self.link_bytes
    }

    /// Moves all links to the disk.
    pub fn spill(&mut self) -> Result<(), Error> {
        const WRITTEN_AT_ONCE: usize = 16 << 10;
        let Some(log) = &mut self.log else {
            return Ok(());
        };
        let mut gathered = Vec::<Link>::new();
        for block in &mut self.blocks[self.spilled..] {
            let first = log.len() / size_of::<Link>() as u64 + gathered.len() as u64;
            if let LinkBlock::Memory(links) = std::mem::replace(block, LinkBlock::Disk(first)) {
                gathered.extend_from_slice(&links);
            }
            if gathered.len() >= WRITTEN_AT_ONCE {
                log.append(cast_slice(&gathered))?;
                gathered.clear();
            }
        }
        (self.spilled, self.link_bytes) = (self.blocks.len(), 0);
        log.append(cast_slice(&gathered))
    }

    /// Those of these links on the disk that exist.
    pub(super) fn read(&self, indices: Range<u64>) -> Result<Vec<Link>, Error> {
        let (log, size) = (self.log.as_ref().expect("links have spilled"), size_of::<Link>() as u64);
        let mut links = vec![Link::zeroed(); (indices.end.min(log.len() / size) - indices.start) as usize];
        log.read(indices.start * size, cast_slice_mut(&mut links))?;
        Ok(links)
    }

    pub(super) fn initial_nodes(&self) -> Range<u32> {
        0..self.initial.min(self.len().into()) as u32
    }

    #[inline]
    pub(super) fn prefetch_node(&self, node: u32) {
        prefetch(&self.nodes, node as usize);
    }

    /// It reads the node, which should have been prefetched before.
    #[inline]
    pub(super) fn prefetch_links(&self, node: u32) {
        let links = self.resident_links(node);
        prefetch(links, 0);
        prefetch(links, links.len().wrapping_sub(1));
    }

    /// A node's links, or none if they are on the disk.
    #[inline]
    pub(super) fn resident_links(&self, node: u32) -> &[Link] {
        match self.node(node).1 {
            LinkLocation::Memory(links) => links,
            LinkLocation::Disk(_) => &[],
        }
    }

    /// A node's label and links.
    #[inline]
    pub(super) fn node(&self, node: u32) -> (u32, LinkLocation<'_>) {
        let Node { label, block, start, end } = self.nodes[node as usize];
        let location = match &self.blocks[block as usize] {
            LinkBlock::Memory(links) => LinkLocation::Memory(&links[start as usize..end as usize]),
            LinkBlock::Disk(first) => LinkLocation::Disk(first + u64::from(start)..first + u64::from(end)),
        };
        (label, location)
    }
}

pub(crate) type LabelSet = IndexSet<Box<[u64]>, ahash::RandomState>;

/// The different labels of one kind.
pub(crate) struct Labels {
    pub predicates: u32,
    all: RwLock<LabelSet>,
}

impl Labels {
    fn new(predicates: u32) -> Self {
        Self { predicates, all: RwLock::default() }
    }

    /// The length of a label.
    pub fn words(&self) -> usize {
        self.predicates.div_ceil(u64::BITS) as usize
    }

    fn bytes(&self) -> usize {
        const SET_ENTRY: usize = 64;
        self.all().len() * (SET_ENTRY + 8 * self.words())
    }

    pub fn all(&self) -> RwLockReadGuard<'_, LabelSet> {
        self.all.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    pub fn number(&self, label: &[u64]) -> u32 {
        let known = self.all().get_index_of(label);
        known.unwrap_or_else(|| {
            let mut all = self.all.write().unwrap_or_else(PoisonError::into_inner);
            all.insert_full(label.into()).0
        }) as u32
    }
}

/// A worker's recent labels, which keep it off the shared set's lock.
#[derive(Default)]
struct LabelCache {
    /// An entry is a label's number plus one, and then the label.
    entries: Vec<u64>,
    /// The last label of one word, with its number. Most steps of a state have the same.
    last: Option<(u64, u32)>,
}

impl LabelCache {
    const BITS: u32 = 10;

    #[inline(always)]
    fn number(&mut self, labels: &Labels, label: &[u64]) -> u32 {
        let word = match *label {
            [] => 0,
            [word] => word,
            _ => return self.look_up(labels, label),
        };
        match self.last {
            Some((last, number)) if last == word => number,
            _ => {
                let number = self.look_up(labels, label);
                self.last.insert((word, number)).1
            }
        }
    }

    #[inline(never)]
    fn look_up(&mut self, labels: &Labels, label: &[u64]) -> u32 {
        let width = label.len() + 1;
        if self.entries.is_empty() {
            self.entries = vec![0; width << Self::BITS];
        }
        let scatter = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (label.iter().fold(0, scatter) >> (u64::BITS - Self::BITS)) as usize;
        let entry = &mut self.entries[slot * width..][..width];
        if entry[0] == 0 || entry[1..].iter().zip(label).any(|(held, word)| held != word) {
            entry[0] = u64::from(labels.number(label)) + 1;
            entry[1..].copy_from_slice(label);
        }
        (entry[0] - 1) as u32
    }
}

/// Turns expansions into fragments of one graph.
#[derive(Default)]
pub(crate) struct Recorder {
    states: LabelCache,
    steps: LabelCache,
}

impl Recorder {
    /// Records `parents`, which are indices among the states expanded into `out` and get numbers
    /// from `first` on. Parent `i` has the successors `starts[i]..starts[i + 1]`, and `targets` has
    /// each successor's node.
    pub fn record<F>(
        &mut self,
        graph: &Graph,
        first: u32,
        parents: Range<usize>,
        starts: &[usize],
        out: &Expansion<F>,
        targets: &[u32],
    ) -> Fragment {
        let (state_words, step_words) = (graph.state_labels.words(), graph.step_labels.words());
        let width = state_words + step_words;
        let mut nodes = Vec::with_capacity(parents.len());
        let mut links = Vec::with_capacity(parents.len() + starts[parents.end] - starts[parents.start]);
        for (node, parent) in (first..).zip(parents) {
            let successors = starts[parent]..starts[parent + 1];
            // A fatal fault can leave a state without all its labels. The search ends there.
            let (Some(labels), true) = (
                out.state_labels.get(parent * width..(parent + 1) * width),
                out.step_labels.len() >= successors.end * step_words,
            ) else {
                break;
            };
            let start = links.len() as u32;
            let stutter = self.steps.number(&graph.step_labels, &labels[state_words..]);
            links.push(Link { target: node, label: stutter });
            links.extend(successors.map(|index| {
                let label = self.steps.number(&graph.step_labels, &out.step_labels[index * step_words..][..step_words]);
                let stutters = (targets[index], label) == (node, stutter);
                Link { target: if stutters { NOWHERE } else { targets[index] }, label }
            }));
            nodes.push(Node {
                label: self.states.number(&graph.state_labels, &labels[..state_words]),
                block: 0,
                start,
                end: links.len() as u32,
            });
        }
        Fragment { nodes, links }
    }
}
