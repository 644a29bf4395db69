//! What the caches are made of: a bounded table, and an account of whether using it pays.

const FIRST_SIZE: usize = 1 << 6;

/// A direct-mapped table that starts small, so that a small run pays little for it. A newer entry
/// replaces an older one, and the caller checks that an entry is the one for its key.
pub(crate) struct Table<T, const MOST: usize> {
    entries: Vec<T>,
    writes: usize,
}

impl<T: Copy + Default, const MOST: usize> Default for Table<T, MOST> {
    fn default() -> Self {
        Self { entries: vec![T::default(); FIRST_SIZE], writes: 0 }
    }
}

impl<T: Copy, const MOST: usize> Table<T, MOST> {
    #[inline]
    fn position(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.entries.len() - 1)
    }

    #[inline]
    pub fn get(&self, key: u64) -> T {
        self.entries[self.position(key)]
    }

    pub fn set(&mut self, key: u64, entry: T) {
        self.writes += 1;
        if self.writes > self.entries.len() / 4 && self.entries.len() < MOST {
            // A doubled table has each entry in both of the places where it may now be sought.
            self.entries.extend_from_within(..);
        }
        let at = self.position(key);
        self.entries[at] = entry;
    }
}

/// Hits pay for misses. A cache that runs out rests, longer each time, and then gets another trial.
#[derive(Clone, Copy)]
pub(crate) struct Credit {
    balance: u64,
    resting: u32,
    next_rest: u32,
}

impl Default for Credit {
    fn default() -> Self {
        Self { balance: Self::misses(Self::FIRST_TRIAL), resting: 0, next_rest: Self::FIRST_TRIAL }
    }
}

impl Credit {
    /// What a miss costs. The balances below are counted in misses.
    pub const MISS: u32 = 16;
    const FIRST_TRIAL: u32 = 2_048;
    const LATER_TRIAL: u32 = 512;
    const MOST: u32 = 16_384;
    const LONGEST_REST: u32 = 1 << 16;

    const fn misses(count: u32) -> u64 {
        count as u64 * Self::MISS as u64
    }

    /// Whether to go without the cache this time.
    #[inline]
    pub fn rests(&mut self) -> bool {
        if self.resting == 0 {
            return false;
        }
        self.resting -= 1;
        true
    }

    /// Counts a hit that makes up for one miss.
    #[inline]
    pub fn hit(&mut self) {
        self.earn(Self::MISS);
    }

    #[inline]
    pub fn earn(&mut self, amount: u32) {
        self.balance += u64::from(amount);
    }

    pub fn miss(&mut self) {
        self.balance = self.balance.min(Self::misses(Self::MOST)).saturating_sub(Self::misses(1));
        if self.balance == 0 {
            let next_rest = (self.next_rest * 2).min(Self::LONGEST_REST);
            *self = Self { balance: Self::misses(Self::LATER_TRIAL), resting: self.next_rest, next_rest };
        }
    }
}
