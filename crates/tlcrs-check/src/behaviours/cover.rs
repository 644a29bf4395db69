//! Few paths through a graph that together take every edge that is wanted.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

/// A path that has run out of wanted edges looks through so many nodes for another, and then ends.
const NEIGHBOURHOOD: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub label: u32,
    pub to: u32,
}

/// Nodes are numbered breadth first, and get their edges in that order.
#[derive(Default)]
pub(super) struct Graph {
    /// For each node: the node and the edge by which it was first reached, unless it is an initial one.
    pub parents: Vec<Option<(u32, usize)>>,
    pub edges: Vec<Edge>,
    /// For each node that has its edges, where they end.
    pub ends: Vec<usize>,
}

/// Which edges have yet to be taken.
pub(super) trait Goal {
    fn wants(&self, number: usize, edge: Edge) -> bool;
    fn take(&mut self, number: usize, edge: Edge);
}

impl Graph {
    pub fn edges_from(&self, node: u32) -> std::ops::Range<usize> {
        let node = node as usize;
        self.ends.get(node).map_or(0..0, |&end| node.checked_sub(1).map_or(0, |before| self.ends[before])..end)
    }

    /// An initial node, and the edges of a shortest path from it to this one.
    pub fn path_to(&self, mut node: u32) -> (u32, Vec<usize>) {
        let mut edges = Vec::new();
        while let Some((parent, edge)) = self.parents[node as usize] {
            edges.push(edge);
            node = parent;
        }
        edges.reverse();
        (node, edges)
    }

    /// Hands on each path as its first node and its edges, until `emit` says to stop. A path takes the shortest
    /// way to the first edge that is wanted, and goes on to the nearest others while it has under `longest` edges.
    pub fn cover(&self, goal: &mut dyn Goal, longest: usize, emit: &mut dyn FnMut(u32, &[usize]) -> bool) -> bool {
        for node in 0..self.ends.len() as u32 {
            for edge in self.edges_from(node) {
                if !goal.wants(edge, self.edges[edge]) {
                    continue;
                }
                let (first, mut more) = self.path_to(node);
                more.push(edge);
                let mut path = Vec::new();
                while let Some(&last) = more.last() {
                    more.iter().for_each(|&edge| goal.take(edge, self.edges[edge]));
                    path.append(&mut more);
                    more = self.nearest(goal, self.edges[last].to, longest.saturating_sub(path.len()));
                }
                if !emit(first, &path) {
                    return false;
                }
            }
        }
        true
    }

    /// A shortest path of at most `most` edges that ends with a wanted one, or else no edges.
    fn nearest(&self, goal: &dyn Goal, start: u32, most: usize) -> Vec<usize> {
        let (mut ways, mut waiting) = (HashMap::from([(start, None)]), VecDeque::from([(start, 0)]));
        while let Some((node, distance)) = waiting.pop_front().filter(|&(_, distance)| distance < most) {
            // An edge that leads back to its node is taken while the path is there.
            let wanted = self.edges_from(node).filter(|&edge| goal.wants(edge, self.edges[edge]));
            if let Some(edge) = wanted.min_by_key(|&edge| self.edges[edge].to != node) {
                let steps = std::iter::successors(Some((node, edge)), |(node, _)| ways[node]);
                let mut path: Vec<_> = steps.map(|(_, edge)| edge).collect();
                path.reverse();
                return path;
            }
            for edge in self.edges_from(node) {
                let has_room = ways.len() < NEIGHBOURHOOD;
                if let (true, Entry::Vacant(way)) = (has_room, ways.entry(self.edges[edge].to)) {
                    way.insert(Some((node, edge)));
                    waiting.push_back((self.edges[edge].to, distance + 1));
                }
            }
        }
        Vec::new()
    }
}
