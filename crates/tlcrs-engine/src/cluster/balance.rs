//! Which host expands each state of a round. Every host works out the same answer by itself, and it
//! affects speed only.
//!
//! A state's successors stay with the host that expands it, so a host that is sent states will hold
//! more from then on. Moving short stripes from all over a round keeps later rounds mixed too.

use std::ops::Range;

use crate::storage::partition::{HeldRange, length};

/// A host's fair share of a round has about this many stripes.
pub(super) const STRIPES: u64 = 32;
/// A host keeps all its states unless it has one part in this many more than its fair share.
const TOLERANCE: u64 = 16;

/// Consecutive states of a round, the host that has them, and the one that is to expand them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assignment {
    pub numbers: Range<u64>,
    pub holder: usize,
    pub expander: usize,
}

/// Divides the states of a round among hosts with so many workers. No part that moves is
/// longer than `stripe`.
pub(crate) fn balance(held_ranges: &[HeldRange], workers: &[u64], stripe: u64) -> Vec<Assignment> {
    let mut held = vec![0; workers.len()];
    held_ranges.iter().for_each(|range| held[range.holder] += length(&range.numbers));
    let (width, all_workers): (u64, u64) = (held.iter().sum(), workers.iter().sum());
    let fair_shares = held.iter().zip(workers).map(|(&held, workers)| (held, (width * workers).div_ceil(all_workers)));
    let mut lacking: Vec<u64> = fair_shares.clone().map(|(held, fair)| fair.saturating_sub(held)).collect();
    let surplus: Vec<u64> = fair_shares
        .map(|(held, fair)| if held >= fair + fair / TOLERANCE + stripe { held - fair } else { 0 })
        .collect();

    // As in drawing a line by error diffusion: a host with a surplus of a quarter gives away every fourth stripe.
    let mut credit = vec![0_u128; workers.len()];
    let mut parts: Vec<Assignment> = Vec::new();
    for &HeldRange { ref numbers, holder } in held_ranges {
        let step = if surplus[holder] == 0 { length(numbers) } else { stripe };
        for start in numbers.clone().step_by(step as usize) {
            let numbers = start..numbers.end.min(start + step);
            let (len, mut expander) = (length(&numbers), holder);
            let threshold = u128::from(len) * u128::from(held[holder]);
            credit[holder] += u128::from(len) * u128::from(surplus[holder]);
            if credit[holder] >= threshold {
                credit[holder] -= threshold;
                expander = (0..workers.len()).max_by_key(|&host| lacking[host]).unwrap_or(holder);
                lacking[expander] = lacking[expander].saturating_sub(len);
            }
            match parts.last_mut() {
                Some(last) if [last.holder, last.expander, expander] == [holder; 3] => last.numbers.end = numbers.end,
                _ => parts.push(Assignment { numbers, holder, expander }),
            }
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_ranges(sizes: &[(usize, u64)]) -> Vec<HeldRange> {
        let range = |end: &mut u64, &(holder, len): &(usize, u64)| {
            *end += len;
            Some(HeldRange { numbers: *end - len..*end, holder })
        };
        sizes.iter().scan(0, range).collect()
    }

    #[test]
    fn each_host_gets_about_the_fair_share_of_its_workers() {
        let parts = balance(&held_ranges(&[(0, 5000), (2, 300), (0, 2700)]), &[1, 2, 5], 50);
        assert!(parts.windows(2).all(|pair| pair[0].numbers.end == pair[1].numbers.start));
        for (host, fair) in [(0, 1000), (1, 2000), (2, 5000)] {
            let own = parts.iter().filter(|part| part.expander == host);
            let share: u64 = own.map(|part| length(&part.numbers)).sum();
            assert!(share.abs_diff(fair) <= 50, "host {host} has {share}");
        }
    }

    #[test]
    fn nothing_moves_in_a_round_that_is_nearly_even_or_narrow() {
        for sizes in [&[(0, 520), (1, 480)][..], &[(1, 15)]] {
            let parts = balance(&held_ranges(sizes), &[4, 4], 10);
            assert!(parts.len() == sizes.len() && parts.iter().all(|part| part.holder == part.expander));
        }
    }
}
