//! Lets a caller look at the states that each worker expands. It costs a countdown where it does not look.

use fixedbitset::FixedBitSet;
use tlcrs_engine::{Expansion, Handle, Position, Successor};
use tlcrs_eval::Fault;

/// Looks at one worker's share of a search. Steps that are made again to rebuild a trace are not shown.
pub trait Watch: Send {
    /// The worker has made the initial states.
    fn initial(&mut self);
    /// It has expanded a state without an error. The result is how many states to pass over next.
    fn expanded(&mut self, expanded: Expanded<'_>) -> u32;
    /// A successor of a state that it has been shown has proved new, with this stored form.
    fn admitted(&mut self, handle: Handle, state: &[u64]);
    /// The handles so far are void.
    fn clear(&mut self);
}

/// A state with its successors.
pub struct Expanded<'a> {
    /// Its stored form.
    pub state: &'a [u64],
    /// Its level.
    pub level: u32,
    /// Its successors, in order.
    pub successors: &'a [Successor],
    /// In a simulation, the one action that has made them.
    pub action: Option<usize>,
}

/// Makes the watch of a worker.
pub type Watches<'p> = Box<dyn Fn() -> Box<dyn Watch + 'p> + Send + Sync + 'p>;

/// A worker's side of a watch.
pub(crate) struct Watching<'s, 'p> {
    watches: Option<&'s Watches<'p>>,
    watch: Option<Box<dyn Watch + 'p>>,
    /// How many states to pass over.
    skip: u32,
    /// Whether the watch has seen a state since it was cleared.
    is_open: bool,
    /// A bit for each pending successor of those states, by its handle.
    shown: FixedBitSet,
    pub replaying: bool,
}

impl<'s, 'p> Watching<'s, 'p> {
    pub fn new(watches: Option<&'s Watches<'p>>) -> Self {
        Self { watches, watch: None, skip: 0, is_open: false, shown: FixedBitSet::new(), replaying: false }
    }

    fn watch(&mut self) -> Option<&mut Box<dyn Watch + 'p>> {
        let watches = self.watches.filter(|_| !self.replaying)?;
        Some(self.watch.get_or_insert_with(watches))
    }

    pub fn initial(&mut self) {
        self.watch().into_iter().for_each(|watch| watch.initial());
    }

    /// The state's successors are those of `out` from `first` on.
    #[inline(always)]
    pub fn expanded(
        &mut self,
        state: &[u64],
        at: &Position,
        out: &Expansion<Fault>,
        first: usize,
        action: Option<usize>,
    ) {
        match self.skip.checked_sub(1) {
            Some(skip) => self.skip = skip,
            None => self.show(Expanded { state, level: at.level, successors: &out.successors[first..], action }, out),
        }
    }

    #[cold]
    fn show(&mut self, expanded: Expanded<'_>, out: &Expansion<Fault>) {
        let has_failed = out.faults.last().is_some_and(|raised| matches!(raised.fault, Fault::Error(_)));
        if self.watches.is_none() {
            self.skip = u32::MAX;
        } else if let Some(watch) = self.watch().filter(|_| !has_failed) {
            let successors = expanded.successors;
            (self.skip, self.is_open) = (watch.expanded(expanded), true);
            successors.iter().for_each(|successor| self.shown.grow_and_insert(successor.handle.0 as usize));
        }
    }

    #[inline(always)]
    pub fn admitted(&mut self, handle: Handle, state: &[u64]) {
        if self.shown.contains(handle.0 as usize)
            && let Some(watch) = self.watch()
        {
            watch.admitted(handle, state);
        }
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.shown.clear();
            self.watch.iter_mut().for_each(|watch| watch.clear());
        }
    }
}
