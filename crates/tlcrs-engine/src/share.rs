//! How several workers divide the initial states among them.
//!
//! Each walks the same tree of choices. Once it has met many choices at some depth, it numbers the further ones there
//! in order, and so it does the states that are below no numbered choice. A few consecutive numbers are a *block*, and
//! a worker skips all but those that it has claimed. The numbers depend on the tree alone, so all workers agree on them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// So many choices at each depth are walked by every worker.
const UNNUMBERED: u32 = 64;
const BLOCK: u64 = 16;

/// The blocks that some workers have yet to claim.
#[derive(Default)]
pub(crate) struct Claims {
    next: AtomicU64,
    /// Set when no more are to be claimed.
    pub closed: AtomicBool,
}

/// One worker's part of the initial states.
pub struct Share {
    claims: Arc<Claims>,
    /// The block that it has claimed last, if it goes on.
    own: Option<u64>,
    /// Each block that it has claimed, with the number of its states before that.
    pub(crate) blocks: Vec<(u64, usize)>,
    states: usize,
    /// How many subtrees and states have been numbered.
    numbered: u64,
    /// How many choices are on the way, and how many of them come before a numbered one, if there is one.
    depth: usize,
    numbered_at: Option<usize>,
    /// For each depth, how many choices it has met that are below no numbered one.
    met: Vec<u32>,
    /// After so many more choices, it claims no further block.
    patience: u64,
}

/// What a worker does at a choice or a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// It goes on there.
    Take,
    /// It leaves that to another.
    Skip,
    /// It ends its walk.
    Stop,
}

impl Claims {
    pub fn starting_at(block: u64) -> Arc<Self> {
        Arc::new(Self { next: block.into(), closed: false.into() })
    }

    /// The first block that nobody has claimed.
    pub fn next(&self) -> u64 {
        self.next.load(Relaxed)
    }
}

impl Default for Share {
    /// All of them.
    fn default() -> Self {
        Self::new(&Claims::starting_at(0), u64::MAX)
    }
}

impl Share {
    pub(crate) fn new(claims: &Arc<Claims>, patience: u64) -> Self {
        let (own, blocks, states, numbered, depth, numbered_at, met) = Default::default();
        let mut share =
            Self { claims: claims.clone(), own, blocks, states, numbered, depth, numbered_at, met, patience };
        share.claim();
        share
    }

    fn claim(&mut self) {
        let goes_on = self.patience > 0 && !self.claims.closed.load(Relaxed);
        self.own = goes_on.then(|| self.claims.next.fetch_add(1, Relaxed));
        self.blocks.extend(self.own.map(|block| (block, self.states)));
    }

    /// Whether it has the first states.
    pub fn is_first(&self) -> bool {
        self.blocks.first().is_some_and(|first| first.0 == 0)
    }

    /// Whether it has left the rest of the walk to others.
    pub(crate) fn has_stopped(&self) -> bool {
        self.own.is_none()
    }

    /// The block that its walk has come to.
    pub(crate) fn position(&self) -> u64 {
        self.numbered.saturating_sub(1) / BLOCK
    }

    /// Comes to a choice. If it takes that, [`Share::end_choice`] must follow what is below it.
    pub fn choice(&mut self) -> Turn {
        self.patience = self.patience.saturating_sub(1);
        if self.numbered_at.is_none() {
            self.met.resize(self.met.len().max(self.depth + 1), 0);
            if self.met[self.depth] < UNNUMBERED {
                self.met[self.depth] += 1;
            } else if let turn @ (Turn::Skip | Turn::Stop) = self.number() {
                return turn;
            } else {
                self.numbered_at = Some(self.depth);
            }
        }
        self.depth += 1;
        Turn::Take
    }

    /// Leaves the last choice that it has taken.
    pub fn end_choice(&mut self) {
        self.depth -= 1;
        self.numbered_at.take_if(|depth| *depth == self.depth);
    }

    /// Comes to a state, which it generates if it takes it.
    pub fn state(&mut self) -> Turn {
        self.patience = self.patience.saturating_sub(1);
        let turn = if self.numbered_at.is_none() { self.number() } else { Turn::Take };
        self.states += usize::from(turn == Turn::Take);
        turn
    }

    fn number(&mut self) -> Turn {
        let block = self.numbered / BLOCK;
        if self.own.is_some_and(|own| own < block) {
            self.claim();
        }
        self.numbered += 1;
        self.own.map_or(Turn::Stop, |own| if own == block { Turn::Take } else { Turn::Skip })
    }
}
