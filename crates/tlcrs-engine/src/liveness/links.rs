//! Reading a graph's links, wherever they are.

use std::ops::{Deref, Range};
use std::rc::Rc;

use crate::liveness::graph::{Graph, Link, LinkLocation};
use crate::outcome::Error;

/// NodeLinks come from the disk at least this many at a time.
const LINE: u64 = 128;
const LINES: usize = 1024;

/// A node's links.
pub(crate) enum NodeLinks<'g> {
    Resident(&'g [Link]),
    Read(Rc<[Link]>, Range<usize>),
}

impl Deref for NodeLinks<'_> {
    type Target = [Link];

    #[inline]
    fn deref(&self) -> &[Link] {
        match self {
            Self::Resident(links) => links,
            Self::Read(line, range) => &line[range.clone()],
        }
    }
}

/// One thread's cache of the links that are on the disk.
#[derive(Default)]
pub(crate) struct LinkReader {
    /// Each with the index of its first link.
    lines: Vec<(u64, Rc<[Link]>)>,
}

impl LinkReader {
    /// A node's label and links.
    #[inline]
    pub fn node<'g>(&mut self, graph: &'g Graph, node: u32) -> Result<(u32, NodeLinks<'g>), Error> {
        match graph.node(node) {
            (label, LinkLocation::Memory(links)) => Ok((label, NodeLinks::Resident(links))),
            (label, LinkLocation::Disk(indices)) => Ok((label, self.read(graph, indices)?)),
        }
    }

    #[cold]
    fn read(&mut self, graph: &Graph, indices: Range<u64>) -> Result<NodeLinks<'static>, Error> {
        if self.lines.is_empty() {
            self.lines = vec![(0, Rc::from([])); LINES];
        }
        let start = indices.start / LINE * LINE;
        let (first, line) = &mut self.lines[(start / LINE) as usize % LINES];
        if *first != start || start + (line.len() as u64) < indices.end {
            (*first, *line) = (start, graph.read(start..indices.end.next_multiple_of(LINE))?.into());
        }
        let range = (indices.start - start) as usize..(indices.end - start) as usize;
        Ok(NodeLinks::Read(line.clone(), range))
    }
}
