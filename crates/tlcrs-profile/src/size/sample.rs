//! A sample of the expanded states. The gap between two of them doubles each time a worker has kept its
//! quota, so the sample grows with the logarithm of the search, and every depth has its share.

use tlcrs_engine::Handle;
use tlcrs_system::Expanded;

/// How many states all workers keep before their gaps double, and the fewest for one.
const QUOTA: usize = 2_048;
const LEAST_QUOTA: usize = 128;
/// A state counts towards the quota once for each so many words.
const WORDS_PER_STATE: usize = 32;

#[derive(Default)]
pub(crate) struct Sample {
    states: Vec<Kept>,
    words: Vec<u64>,
    /// The steps from those states that found a new one: the index of the state, and the step's ordinal.
    pub found: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub level: u32,
    /// How many states it stands for.
    pub weight: u32,
    words: (usize, usize),
}

impl Sample {
    pub fn add(&mut self, other: &Self) {
        let (states, words) = (self.states.len() as u32, self.words.len());
        let moved = |kept: &Kept| Kept { words: (kept.words.0 + words, kept.words.1 + words), ..*kept };
        self.states.extend(other.states.iter().map(moved));
        self.words.extend(&other.words);
        self.found.extend(other.found.iter().map(|&(state, ordinal)| (state + states, ordinal)));
    }

    pub(super) fn get(&self, index: usize) -> (Kept, &[u64]) {
        let kept = self.states[index];
        (kept, &self.words[kept.words.0..kept.words.1])
    }

    pub(super) fn states(&self) -> impl DoubleEndedIterator<Item = (Kept, &[u64])> {
        (0..self.states.len()).map(|index| self.get(index))
    }
}

/// Takes one worker's part of a sample.
pub(crate) struct Sampler {
    quota: usize,
    /// How much of it is used.
    used: usize,
    /// The mean distance from one state to the next.
    stride: u32,
    random: fastrand::Rng,
    /// For each kept state whose successors are pending: their handles, and its index.
    pending: Vec<(std::ops::Range<u32>, u32)>,
}

impl Sampler {
    pub fn new(workers: usize) -> Self {
        let quota = (QUOTA / workers.max(1)).max(LEAST_QUOTA);
        Self { quota, used: 0, stride: 1, random: fastrand::Rng::with_seed(0), pending: Vec::new() }
    }

    /// Keeps a state, and returns how many to pass over.
    pub fn take(&mut self, expanded: &Expanded<'_>, sample: &mut Sample) -> u32 {
        if let (Some(first), Some(last)) = (expanded.successors.first(), expanded.successors.last()) {
            self.pending.push((first.handle.0..last.handle.0 + 1, sample.states.len() as u32));
        }
        let words = (sample.words.len(), sample.words.len() + expanded.state.len());
        sample.states.push(Kept { level: expanded.level, weight: self.stride, words });
        sample.words.extend(expanded.state);
        self.used += expanded.state.len().div_ceil(WORDS_PER_STATE);
        if self.used >= self.quota {
            (self.used, self.stride) = (0, (self.stride * 2).min(1 << 30));
        }
        // A fixed gap could keep pace with a pattern in the queue.
        self.random.u32(0..2 * self.stride - 1)
    }

    /// The step that made a successor, if it is from a kept state.
    #[inline]
    pub fn step(&self, handle: Handle) -> Option<(u32, u32)> {
        let (handles, state) = self.pending.get(self.pending.partition_point(|(own, _)| own.end <= handle.0))?;
        Some((*state, handle.0.checked_sub(handles.start)?))
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }
}
