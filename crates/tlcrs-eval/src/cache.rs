//! The one cache: a bounded table from 64-bit keys to results, which rests while it does not pay.
//!
//! A key is a hash of all that a result depends on. Two different inputs with one key would share a
//! result, so each cache counts its chances of that, and the run prints their sum.

use std::sync::Mutex;

use tlcrs_ir::Optimisations;

const FIRST_SIZE: usize = 1 << 6;

/// A direct-mapped table that starts small, so that a small run pays little for it. A newer entry
/// replaces an older one. Each worker has its own.
///
/// Its users are *sites*, numbered from zero: the actions, say, or the memos. Hits pay for a site's
/// misses. A site that runs out *rests*: it goes without the cache for a while, longer each time.
pub struct Cache<'p, V> {
    entries: Vec<(u64, V)>,
    most_entries: usize,
    writes: usize,
    sites: Vec<Credit>,
    figures: CacheFigures,
    totals: &'p Statistics,
}

/// What one cache has done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CacheFigures {
    /// Its switch, which gives its name.
    pub name: Optimisations,
    /// The lookups that found their key.
    pub hits: u64,
    /// Those that did not.
    pub misses: u64,
    /// The pairs of different keys that could have met. Each collides with a chance of one in 2^64.
    pub pairs: f64,
}

/// The figures of all the caches of a run, each added when its worker ends.
#[derive(Default)]
pub struct Statistics(Mutex<Vec<CacheFigures>>);

/// What a miss costs a site. A hit that earns this much makes up for one.
pub const MISS: u32 = 16;

#[derive(Clone, Copy)]
struct Credit {
    balance: u64,
    /// The lookups that it still sits out.
    resting: u32,
    next_rest: u32,
}

impl Credit {
    /// So many misses are allowed at first, and after a rest. No more than the third can be saved up.
    const FIRST_TRIAL: u32 = 2_048;
    const LATER_TRIAL: u32 = 512;
    const MOST: u32 = 16_384;
    const LONGEST_REST: u32 = 1 << 16;
    const NEW: Self = Self { balance: (Self::FIRST_TRIAL * MISS) as u64, resting: 0, next_rest: Self::FIRST_TRIAL };

    #[inline]
    fn miss(&mut self) {
        self.balance = self.balance.min((Self::MOST * MISS).into()).saturating_sub(MISS.into());
        if self.balance == 0 {
            let next_rest = (self.next_rest * 2).min(Self::LONGEST_REST);
            *self = Self { balance: (Self::LATER_TRIAL * MISS).into(), resting: self.next_rest, next_rest };
        }
    }
}

impl<'p, V: Copy + Default> Cache<'p, V> {
    /// A cache of at most so many entries, which is a power of two.
    pub fn new(name: Optimisations, most_entries: usize, totals: &'p Statistics) -> Self {
        let figures = CacheFigures { name, hits: 0, misses: 0, pairs: 0.0 };
        Self {
            entries: vec![Default::default(); FIRST_SIZE],
            most_entries,
            writes: 0,
            sites: Vec::new(),
            figures,
            totals,
        }
    }

    /// Whether a site is to go without the cache this time. It asks before each [`Cache::look_up`].
    #[inline(always)]
    pub fn rests(&mut self, site: usize) -> bool {
        match self.sites.get_mut(site) {
            Some(Credit { resting: 0, .. }) => false,
            Some(credit) => {
                credit.resting -= 1;
                true
            }
            None => self.add_sites(site),
        }
    }

    #[cold]
    fn add_sites(&mut self, last: usize) -> bool {
        self.sites.resize(last + 1, Credit::NEW);
        false
    }

    /// The result under a key. A hit earns the site this reward, and a miss costs it [`MISS`].
    #[inline(always)]
    pub fn look_up(&mut self, site: usize, reward: u32, key: u64) -> Option<V> {
        let found = self.get(key);
        self.account(site, reward, found.is_some());
        found
    }

    /// Counts a hit or a miss of [`Cache::find`] for a site.
    #[inline(always)]
    pub fn account(&mut self, site: usize, reward: u32, is_hit: bool) {
        match is_hit {
            true => self.sites[site].balance += u64::from(reward),
            false => self.sites[site].miss(),
        }
    }

    /// The result under a key, for a user that has no other way and so never rests.
    #[inline(always)]
    pub fn get(&mut self, key: u64) -> Option<V> {
        self.find(key).copied()
    }

    /// The same for a result that is too large to copy.
    #[inline(always)]
    pub fn find(&mut self, key: u64) -> Option<&V> {
        let (own, result) = &self.entries[self.position(key)];
        if *own == key {
            self.figures.hits += 1;
            return Some(result);
        }
        self.figures.misses += 1;
        None
    }

    #[inline(always)]
    fn position(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.entries.len() - 1)
    }

    /// Stores a result.
    pub fn insert(&mut self, key: u64, result: V) {
        self.writes += 1;
        if self.writes > self.entries.len() / 4 && self.entries.len() < self.most_entries {
            // A doubled table has each entry in both of the places where it may now be sought.
            self.entries.extend_from_within(..);
        }
        let at = self.position(key);
        self.entries[at] = (key, result);
    }

    /// Forgets every result.
    pub fn clear(&mut self) {
        self.entries.fill(Default::default());
    }
}

/// A small cache in front of a large one. Many results are wanted again at once or never, and a miss in a table
/// that the processor has at hand costs a fraction of one in a large table. A site rests from each by itself.
pub(crate) struct Tiers<'p, V> {
    small: Cache<'p, V>,
    large: Cache<'p, V>,
}

/// Which of the two tiers a site uses this time.
#[derive(Clone, Copy)]
pub(crate) struct InUse(bool, bool);

impl<'p, V: Copy + Default> Tiers<'p, V> {
    const SMALL: usize = 1 << 10;
    /// How many times as much a miss costs in the large one.
    const DEARER: u32 = 3;

    pub fn new(name: Optimisations, most_entries: usize, totals: &'p Statistics) -> Self {
        Self { small: Cache::new(name, Self::SMALL, totals), large: Cache::new(name, most_entries, totals) }
    }

    /// Nothing if the site rests from both.
    #[inline(always)]
    pub fn in_use(&mut self, site: usize) -> Option<InUse> {
        let (small, large) = (!self.small.rests(site), !self.large.rests(site));
        (small || large).then_some(InUse(small, large))
    }

    #[inline(always)]
    pub fn look_up(&mut self, InUse(small, large): InUse, site: usize, reward: u32, key: u64) -> Option<V> {
        small.then(|| self.small.look_up(site, reward, key)).flatten().or_else(|| {
            let found = large.then(|| self.large.look_up(site, reward / Self::DEARER, key))??;
            self.insert(InUse(small, false), key, found);
            Some(found)
        })
    }

    #[inline(always)]
    pub fn insert(&mut self, InUse(small, large): InUse, key: u64, result: V) {
        if small {
            self.small.insert(key, result);
        }
        if large {
            self.large.insert(key, result);
        }
    }
}

impl<V> Drop for Cache<'_, V> {
    fn drop(&mut self) {
        // A new key can be mistaken for any that the table holds, and nearly every new key is a miss.
        let pairs = self.figures.misses as f64 * self.entries.len().min(self.writes) as f64;
        // Any other cache checks each hit.
        let trusts_keys = Optimisations::HASHED.contains(self.figures.name);
        self.totals.add(CacheFigures { pairs: if trusts_keys { pairs } else { 0.0 }, ..self.figures });
    }
}

impl Statistics {
    /// Adds to the figures of one cache.
    pub fn add(&self, more: CacheFigures) {
        let Ok(mut all) = self.0.lock() else { return };
        match all.iter_mut().find(|own| own.name == more.name) {
            Some(own) => {
                (own.hits, own.misses, own.pairs) =
                    (own.hits + more.hits, own.misses + more.misses, own.pairs + more.pairs)
            }
            None => all.push(more),
        }
    }

    /// The figures of each cache that has been used.
    pub fn figures(&self) -> Vec<CacheFigures> {
        let mut all = self.0.lock().map(|all| all.clone()).unwrap_or_default();
        all.retain(|it| it.hits + it.misses > 0);
        all.sort_by_key(|it| it.name.bits());
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_that_only_misses_rests_and_one_that_hits_does_not() {
        let totals = Statistics::default();
        let mut cache = Cache::new(Optimisations::MEMO, 1 << 8, &totals);
        let mut rests = [0; 2];
        for turn in 1..10_000_u64 {
            for (site, key) in [(0, 1 << 32), (1, turn << 33)] {
                if cache.rests(site) {
                    rests[site] += 1;
                } else if cache.look_up(site, MISS, key).is_none() {
                    cache.insert(key, ());
                }
            }
        }
        assert!(rests[0] == 0 && rests[1] > 5_000, "{rests:?}");
        assert_eq!(cache.entries.len(), 1 << 8);
        drop(cache);
        let [CacheFigures { hits, misses, pairs, .. }] = totals.figures()[..] else { panic!("there is one cache") };
        assert_eq!((hits, misses, pairs), (9_998, 10_000 - rests[1], (10_000 - rests[1]) as f64 * 256.0));
    }
}
