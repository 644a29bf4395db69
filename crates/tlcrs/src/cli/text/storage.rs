//! What a run says of its memory, its traffic and its fingerprints.

use indicatif::HumanBytes;
use tlcrs_check::run::Budget;
use tlcrs_check::{Counts, Options};
use tlcrs_engine::Shortage;
use tlcrs_eval::CacheFigures;

/// From this chance of a collision on, the user is warned.
const NOTABLE_CHANCE: f64 = 0.01;

pub fn spilling(options: &Options) -> String {
    let folder = options.metadir.clone().unwrap_or_else(std::env::temp_dir);
    let budget = HumanBytes(Budget::of(options).total as u64);
    format!("The search has outgrown {budget} of memory, and goes on with the disk in {}.", folder.display())
}

/// Without a shortage, the process as a whole grew too large.
pub fn out_of_memory(options: &Options, shortage: Option<Shortage>) -> String {
    let what = match shortage {
        Some(Shortage::Values) => "the constants, strings and other values that last for the whole run do",
        Some(Shortage::Graph) => "the nodes of the graph for liveness do",
        Some(Shortage::Cycles) => "the search for cycles that violate liveness does",
        Some(Shortage::Indices) => "the index of the states on the disk does",
        Some(Shortage::States) => "the states of a depth-first search do",
        None => "what the spec's expressions build does",
    };
    let budget = HumanBytes(Budget::of(options).total as u64);
    format!("it ran out of memory, since {what} not fit in {budget} (see --memory)")
}

pub fn traffic(bytes: u64, counts: Counts) -> String {
    let each = bytes as f64 / counts.distinct.max(1) as f64;
    format!("The hosts sent each other {}, or {each:.1} bytes for each distinct state.", HumanBytes(bytes))
}

/// TLC's estimate of the chance that two states shared a fingerprint, plus the chance that two inputs of a
/// cache shared a key.
pub fn collision_chance(counts: Counts, caches: &[CacheFigures], options: &Options) -> f64 {
    let bits = if options.wide_fingerprints { 128 } else { 64 };
    let duplicates = counts.generated.saturating_sub(counts.distinct);
    let of_caches = caches.iter().map(|cache| cache.pairs).fold(0.0, |all, pairs| all + pairs) / 2f64.powi(64);
    counts.distinct as f64 * duplicates as f64 / 2f64.powi(bits) + of_caches
}

pub fn collision_warning(mut counts: Counts, caches: &[CacheFigures], options: &Options) -> Option<String> {
    // TLC's estimate overlooks a search with few duplicates, where any pair can still collide.
    counts.generated = counts.generated.max(counts.distinct + counts.distinct / 2);
    let chance = collision_chance(counts, caches, options);
    (chance >= NOTABLE_CHANCE).then(|| {
        format!(
            "With this many states, two may have shared a fingerprint, so that one went unchecked \
             (estimate: {chance:.1E}). Run again with --fingerprint-bits 128, or compare the number \
             of distinct states with that under -fp {}.",
            options.fingerprint_function.wrapping_add(1)
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_of_caches_count_towards_a_collision() {
        let cache = CacheFigures { name: tlcrs_ir::Optimisations::MEMO, hits: 0, misses: 0, pairs: 2f64.powi(62) };
        assert_eq!(collision_chance(Counts::default(), &[cache, cache], &Options::default()), 0.5);
    }

    #[test]
    fn only_a_large_search_with_short_fingerprints_is_warned_of() {
        let warns = |distinct, generated, wide_fingerprints| {
            let (mut counts, mut options) = (Counts::default(), Options::default());
            (counts.distinct, counts.generated, options.wide_fingerprints) = (distinct, generated, wide_fingerprints);
            collision_warning(counts, &[], &options).is_some()
        };
        assert!(!warns(50_000_000, 500_000_000, false));
        assert!(warns(400_000_000, 4_000_000_000, false));
        assert!(warns(1_000_000_000, 1_000_000_000, false));
        assert!(!warns(1 << 40, 1 << 44, true));
    }
}
