//! From a fair component to a short behaviour that ends in it.

use crate::liveness::components::{CaseError, Components};
use crate::liveness::marks::Marks;
use crate::liveness::product::{EdgeCursor, ProductEdge, ProductMap, ProductNode};

/// A step along a node's link. Link 0 stutters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LassoStep {
    pub node: u32,
    pub link: u32,
}

/// A behaviour: the prefix, and then the cycle, which is not empty, for ever.
#[derive(Clone)]
pub(super) struct GraphLasso {
    pub prefix: Vec<LassoStep>,
    pub cycle: Vec<LassoStep>,
}

impl GraphLasso {
    pub fn hops(&self) -> impl Iterator<Item = LassoStep> {
        self.prefix.iter().chain(&self.cycle).copied()
    }

    /// How many of its steps do not stutter.
    pub fn len(&self) -> usize {
        moving(&self.prefix).count() + moving(&self.cycle).count()
    }

    /// The same behaviour, stuttering only at its end if at all, and entering its cycle as early as
    /// possible.
    pub fn simplified(&self) -> Self {
        let mut prefix: Vec<_> = moving(&self.prefix).collect();
        let mut cycle: Vec<_> = moving(&self.cycle).collect();
        if cycle.is_empty() {
            cycle.push(self.cycle[0]);
        }
        let backwards = prefix.iter().rev().zip(cycle.iter().rev().cycle());
        let shared = backwards.take_while(|(early, late)| early == late).count();
        prefix.truncate(prefix.len() - shared);
        let turn = shared % cycle.len();
        cycle.rotate_right(turn);
        Self { prefix, cycle }
    }
}

fn moving(hops: &[LassoStep]) -> impl Iterator<Item = LassoStep> {
    hops.iter().copied().filter(|hop| hop.link != 0)
}

/// A pair that a breadth-first search has reached.
struct Visit {
    pair: ProductNode,
    /// The visit and the link that it was reached by. A start names itself.
    previous: u32,
    link: u32,
}

pub(super) struct LassoBuilder<'c, 'a, const N: usize> {
    components: &'c mut Components<'a, N>,
    visited: ProductMap,
    visits: Vec<Visit>,
}

impl<'c, 'a, const N: usize> LassoBuilder<'c, 'a, N> {
    pub fn new(components: &'c mut Components<'a, N>) -> Self {
        Self { visited: ProductMap::new(components.product.graph), components, visits: Vec::new() }
    }

    /// A shortest way into a fair component and a short cycle there, or a behaviour that ends in
    /// stuttering if that is no longer.
    pub fn lasso(&mut self, starts: &[ProductNode]) -> Result<GraphLasso, CaseError> {
        let entered = |all: &Components<N>, edge: &ProductEdge<N>| all.component(edge.from).is_some();
        let way = self.shortest(starts, None, usize::MAX, entered)?;
        let (prefix, entry) = way.ok_or(CaseError::NoPath)?;
        let (prefix, cycle) = (hops(&prefix), self.cycle(entry.from)?);
        let lasso = GraphLasso { prefix, cycle };

        let stays =
            |all: &Components<N>, edge: &ProductEdge<N>| edge.link == 0 && all.product.accepts_stuttering(edge.from);
        Ok(match self.shortest(starts, None, lasso.len(), stays)? {
            Some((prefix, last)) => GraphLasso { prefix: hops(&prefix), cycle: hops(&[last]) },
            None => lasso,
        })
    }

    /// The shorter of two fair cycles, one of which begins with the shortest cycle of all.
    fn cycle(&mut self, start: ProductNode) -> Result<Vec<LassoStep>, CaseError> {
        let component = self.components.component(start);
        let returns = |_: &Components<N>, edge: &ProductEdge<N>| edge.to == start && edge.link != 0;
        let shortest = self.shortest(&[start], component, usize::MAX, returns)?;
        let mut best = hops(&self.complete(start, Vec::new())?);
        if let Some((mut way, last)) = shortest {
            way.push(last);
            let other = hops(&self.complete(start, way)?);
            best = std::cmp::min_by_key(best, other, |cycle| moving(cycle).count());
        }
        Ok(best)
    }

    /// Makes a cycle fair. It goes to the nearest edge that meets an unmet condition until there is
    /// none, then back to `start`, and begins again if the way back has triggered more conditions.
    fn complete(
        &mut self,
        start: ProductNode,
        mut cycle: Vec<ProductEdge<N>>,
    ) -> Result<Vec<ProductEdge<N>>, CaseError> {
        let component = self.components.component(start);
        let mut marks = (cycle.iter()).fold(Marks::NONE, |marks, edge| marks | edge.marks);
        let mut at = start;
        loop {
            let unmet = marks.unmet(self.components.product.required);
            if unmet.is_empty() && at == start {
                return Ok(cycle);
            }
            let goal = |_: &Components<N>, edge: &ProductEdge<N>| match unmet.is_empty() {
                true => edge.to == start,
                false => edge.marks.met.meets(unmet),
            };
            let way = self.shortest(&[at], component, usize::MAX, goal)?;
            let (way, last) = way.ok_or(CaseError::NoPath)?;
            for edge in way.into_iter().chain([last]) {
                marks = marks | edge.marks;
                cycle.push(edge);
            }
            at = last.to;
        }
    }

    /// The nearest edge that is a `goal`, after at most `most` steps, and the way to it. Stuttering
    /// costs nothing, so each level follows those edges first.
    fn shortest(
        &mut self,
        starts: &[ProductNode],
        within: Option<u32>,
        most: usize,
        goal: impl Fn(&Components<N>, &ProductEdge<N>) -> bool,
    ) -> Result<Option<(Vec<ProductEdge<N>>, ProductEdge<N>)>, CaseError> {
        for visit in self.visits.drain(..) {
            self.visited.set(visit.pair, 0);
        }
        for &start in starts {
            self.visit(start, self.visits.len(), 0);
        }
        let (mut level, mut edges) = (0, Vec::new());
        for _ in 0..=most {
            let mut end = usize::MAX;
            for stuttering in [true, false] {
                let mut index = level;
                while index < self.visits.len().min(end) {
                    self.edges(self.visits[index].pair, within, &mut edges);
                    for edge in edges.iter().filter(|edge| (edge.link == 0) == stuttering) {
                        if goal(self.components, edge) {
                            return Ok(Some((self.way_to(index, within)?, *edge)));
                        }
                        self.visit(edge.to, index, edge.link);
                    }
                    index += 1;
                }
                end = index;
            }
            (self.components).poll(self.visited.bytes() + 2 * size_of_val(&self.visits[..]))?;
            level = end;
            if level == self.visits.len() {
                break;
            }
        }
        Ok(None)
    }

    fn visit(&mut self, pair: ProductNode, previous: usize, link: u32) {
        if self.visited.get(pair) == 0 {
            self.visited.set(pair, 1);
            self.visits.push(Visit { pair, previous: previous as u32, link });
        }
    }

    fn edges(&mut self, from: ProductNode, within: Option<u32>, edges: &mut Vec<ProductEdge<N>>) {
        edges.clear();
        self.components.product.find(&mut EdgeCursor::new(from), |edge| {
            edges.push(*edge);
            false
        });
        if let Some(component) = within {
            edges.retain(|edge| self.components.allows(component, edge));
        }
    }

    fn way_to(&mut self, mut index: usize, within: Option<u32>) -> Result<Vec<ProductEdge<N>>, CaseError> {
        let (mut way, mut edges) = (Vec::new(), Vec::new());
        while self.visits[index].previous as usize != index {
            let (to, link) = (self.visits[index].pair, self.visits[index].link);
            index = self.visits[index].previous as usize;
            self.edges(self.visits[index].pair, within, &mut edges);
            let taken = edges.iter().find(|edge| edge.to == to && edge.link == link);
            way.push(*taken.ok_or(CaseError::NoPath)?);
        }
        way.reverse();
        Ok(way)
    }
}

fn hops<const N: usize>(edges: &[ProductEdge<N>]) -> Vec<LassoStep> {
    let hop = |edge: &ProductEdge<N>| LassoStep { node: edge.from.node, link: edge.link };
    edges.iter().map(hop).collect()
}
