//! CaseResult the parts of a product in which a behaviour can stay for ever.
//!
//! This is the path-based search for strongly connected components, with the marks of each
//! component's edges gathered on the way. A component that has a trigger and not its response is
//! searched again without the edges that have that trigger.

use crate::liveness::marks::{Bits, Marks};
use crate::liveness::product::{EdgeCursor, Product, ProductEdge, ProductMap, ProductNode};
use crate::outcome::Error;

// A pair is a node of the product. Its status is `UNSEEN`, its place in `open` counted from 1,
// `FAIR + i` if it is in fair component `i`, or `UNFAIR`.
const UNSEEN: u32 = 0;
const FAIR: u32 = 1 << 31;
const UNFAIR: u32 = u32::MAX;

/// The limits are looked at once in this many pairs.
const POLL: u32 = 1 << 12;

/// Says whether to abandon a check.
pub(super) type Cancelled<'a> = dyn Fn() -> bool + Sync + 'a;

/// Why a case has no answer.
pub(super) enum CaseError {
    Cancelled,
    TooComplex,
    TooLarge,
    /// A path that must exist was not found.
    NoPath,
    OutOfMemory,
    Failed(Error),
}

/// The first pair of a component that is still open.
struct Root<const N: usize> {
    place: u32,
    /// The marks of the edge that led to it.
    entry: Marks<N>,
    /// The marks of the edges within the component.
    inner: Marks<N>,
}

pub(super) struct Components<'a, const N: usize> {
    pub product: Product<'a, N>,
    status: ProductMap,
    /// For each fair component, the triggers that a cycle in it must avoid.
    fair: Vec<Bits<N>>,
    /// Whether the first fair cycle is enough. Its component is then not labelled.
    stop_at_first: bool,
    path: Vec<EdgeCursor>,
    roots: Vec<Root<N>>,
    open: Vec<ProductNode>,
    entered: u32,
    /// The bytes that the search may take.
    memory: usize,
    cancelled: &'a Cancelled<'a>,
}

impl<'a, const N: usize> Components<'a, N> {
    pub fn new(product: Product<'a, N>, stop_at_first: bool, memory: usize, cancelled: &'a Cancelled<'a>) -> Self {
        Self {
            status: ProductMap::new(product.graph),
            product,
            fair: Vec::new(),
            stop_at_first,
            path: Vec::new(),
            roots: Vec::new(),
            open: Vec::new(),
            entered: 0,
            memory,
            cancelled,
        }
    }

    /// Whether a fair cycle can be reached from `starts`.
    pub fn search(&mut self, starts: impl Iterator<Item = ProductNode>) -> Result<bool, CaseError> {
        self.search_all(starts, Bits::NONE)?;
        self.poll(0)?;
        (self.path, self.roots, self.open) = Default::default();
        Ok(!self.fair.is_empty())
    }

    /// The fair component that a pair is in.
    pub fn component(&self, pair: ProductNode) -> Option<u32> {
        let status = self.status.get(pair);
        (FAIR..UNFAIR).contains(&status).then(|| status - FAIR)
    }

    /// Whether a cycle in `component` may use an edge from it.
    pub fn allows(&self, component: u32, edge: &ProductEdge<N>) -> bool {
        self.component(edge.to) == Some(component) && !edge.marks.triggered.meets(self.fair[component as usize])
    }

    /// Whether the search can be trusted, and can go on if its caller holds `besides` bytes.
    pub fn poll(&self, besides: usize) -> Result<(), CaseError> {
        let most = (FAIR - 2 * POLL) as usize;
        let stacks = size_of_val(&self.path[..]) + size_of_val(&self.roots[..]) + size_of_val(&self.open[..]);
        // A stack needs its memory twice when it moves to grow.
        let bytes = 2 * (stacks + size_of_val(&self.fair[..])) + self.status.bytes() + besides;
        if let Some(error) = &self.product.failure {
            Err(CaseError::Failed(error.clone()))
        } else if bytes > self.memory {
            Err(CaseError::OutOfMemory)
        } else if self.product.too_complex || self.status.is_too_large() {
            Err(CaseError::TooComplex)
        } else if self.open.len().max(self.fair.len()) > most {
            Err(CaseError::TooLarge)
        } else {
            Ok(())
        }
    }

    fn is_done(&self) -> bool {
        self.stop_at_first && !self.fair.is_empty()
    }

    fn search_all(&mut self, starts: impl Iterator<Item = ProductNode>, avoided: Bits<N>) -> Result<(), CaseError> {
        for start in starts {
            if self.is_done() {
                break;
            }
            if self.status.get(start) == UNSEEN {
                self.descend(start, avoided)?;
            }
        }
        Ok(())
    }

    fn descend(&mut self, start: ProductNode, avoided: Bits<N>) -> Result<(), CaseError> {
        let base = self.path.len();
        self.enter(start, Marks::NONE)?;
        let mut cursor = EdgeCursor::new(start);
        while !self.is_done() {
            if let Some(edge) = self.advance(&mut cursor, avoided) {
                self.path.push(cursor);
                self.enter(edge.to, edge.marks)?;
                cursor = EdgeCursor::new(edge.to);
                self.prefetch_targets(edge.to);
                continue;
            }
            let open = &self.open;
            let first = |root: &mut Root<N>| open[root.place as usize - 1] == cursor.from;
            if let Some(root) = self.roots.pop_if(first) {
                self.close(root, avoided)?;
            }
            if self.path.len() == base {
                break;
            }
            cursor = self.path.pop().expect("the path is longer than its base");
            self.prefetch_way_back();
        }
        Ok(())
    }

    /// Most edges stay in their tableau state.
    #[inline]
    fn prefetch_targets(&self, from: ProductNode) {
        for link in self.product.graph.resident_links(from.node) {
            let node = link.target;
            self.product.graph.prefetch_node(node);
            self.status.prefetch(ProductNode { node, ..from });
        }
    }

    /// The path can be as long as the graph is large, so its pairs have long left the cache.
    #[inline]
    fn prefetch_way_back(&self) {
        if let [.., far, _, _, _, near, _, _] = &self.path[..] {
            self.product.graph.prefetch_node(far.from.node);
            self.product.graph.prefetch_links(near.from.node);
        }
    }

    #[inline(always)]
    fn enter(&mut self, pair: ProductNode, entry: Marks<N>) -> Result<(), CaseError> {
        self.entered = self.entered.wrapping_add(1);
        if self.entered.is_multiple_of(POLL) {
            self.poll(0)?;
            if (self.cancelled)() {
                return Err(CaseError::Cancelled);
            }
        }
        self.open.push(pair);
        let place = self.open.len() as u32;
        self.status.set(pair, place);
        self.roots.push(Root { place, entry, inner: Marks::NONE });
        Ok(())
    }

    /// Follows edges until one leads to an unseen pair. One to an open pair closes a cycle.
    #[inline]
    fn advance(&mut self, cursor: &mut EdgeCursor, avoided: Bits<N>) -> Option<ProductEdge<N>> {
        let (status, roots) = (&self.status, &mut self.roots);
        let next = self.product.find(cursor, |edge| {
            let place = status.get(edge.to);
            if place >= FAIR || edge.marks.triggered.meets(avoided) {
                return false;
            }
            if place == UNSEEN {
                return true;
            }
            let mut marks = edge.marks;
            while let Some(root) = roots.pop_if(|root| root.place > place) {
                marks = marks | root.entry | root.inner;
            }
            let root = roots.last_mut().expect("an open pair has a root");
            root.inner = root.inner | marks;
            false
        });
        let accepted = |root: &Root<N>| root.inner.unmet(self.product.required).is_empty();
        if self.stop_at_first && self.roots.last().is_some_and(accepted) {
            self.fair.push(avoided);
        }
        next
    }

    fn close(&mut self, root: Root<N>, avoided: Bits<N>) -> Result<(), CaseError> {
        let required = self.product.required;
        let unmet = root.inner.unmet(required);
        let status = if unmet.is_empty() {
            self.fair.push(avoided);
            FAIR + (self.fair.len() - 1) as u32
        } else if unmet.meets(required) {
            UNFAIR
        } else {
            UNSEEN
        };
        let first = root.place as usize - 1;
        for &pair in &self.open[first..] {
            self.status.set(pair, status);
        }
        if status != UNSEEN {
            self.open.truncate(first);
            return Ok(());
        }
        // Every edge out of the component leads to a closed pair, so this search stays within it.
        // It recurses at most once for each condition.
        let members = smallvec::SmallVec::<[_; 2]>::from_iter(self.open.drain(first..));
        self.search_all(members.iter().copied(), avoided | unmet)
    }
}
