//! Which host expands each state of a round. Every host works out the same answer by itself, and it
//! affects speed only.
//!
//! A state's successors stay with the host that expands it, so a host that is lent states will hold
//! more from then on. Lending short stripes from all over a round keeps later rounds mixed too.

use std::ops::Range;

use crate::storage::{Lot, length};

/// A host keeps a surplus of up to this fraction of its due.
const TOLERANCE: u64 = 16;

/// Consecutive states of a round.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    pub numbers: Range<u64>,
    pub holder: usize,
    pub expander: usize,
}

/// Divides the states of a round among hosts with so many workers. No part that changes hands is
/// longer than `stripe`.
pub(super) fn deal(lots: &[Lot], workers: &[u64], stripe: u64) -> Vec<Part> {
    let mut held = vec![0; workers.len()];
    lots.iter().for_each(|lot| held[lot.holder] += length(&lot.numbers));
    let (width, all_workers): (u64, u64) = (held.iter().sum(), workers.iter().sum());
    let dues = held.iter().zip(workers).map(|(&held, workers)| (held, (width * workers).div_ceil(all_workers)));
    let mut lacking: Vec<u64> = dues.clone().map(|(held, due)| due.saturating_sub(held)).collect();
    let surplus: Vec<u64> =
        dues.map(|(held, due)| if held >= due + due / TOLERANCE + stripe { held - due } else { 0 }).collect();

    // A holder lends a stripe each time that what it has passed over adds up to one.
    let mut owed = vec![0_u128; workers.len()];
    let mut parts: Vec<Part> = Vec::new();
    for &Lot { ref numbers, holder } in lots {
        let step = if surplus[holder] == 0 { length(numbers) } else { stripe };
        for start in numbers.clone().step_by(step as usize) {
            let numbers = start..numbers.end.min(start + step);
            let (len, mut expander) = (length(&numbers), holder);
            let price = u128::from(len) * u128::from(held[holder]);
            owed[holder] += u128::from(len) * u128::from(surplus[holder]);
            if owed[holder] >= price {
                owed[holder] -= price;
                expander = (0..workers.len()).max_by_key(|&host| lacking[host]).unwrap_or(holder);
                lacking[expander] = lacking[expander].saturating_sub(len);
            }
            match parts.last_mut() {
                Some(last) if [last.holder, last.expander, expander] == [holder; 3] => last.numbers.end = numbers.end,
                _ => parts.push(Part { numbers, holder, expander }),
            }
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lots(sizes: &[(usize, u64)]) -> Vec<Lot> {
        let lot = |end: &mut u64, &(holder, len): &(usize, u64)| {
            *end += len;
            Some(Lot { numbers: *end - len..*end, holder })
        };
        sizes.iter().scan(0, lot).collect()
    }

    #[test]
    fn each_host_gets_about_the_due_of_its_workers() {
        let parts = deal(&lots(&[(0, 5000), (2, 300), (0, 2700)]), &[1, 2, 5], 50);
        assert!(parts.windows(2).all(|pair| pair[0].numbers.end == pair[1].numbers.start));
        for (host, due) in [(0, 1000), (1, 2000), (2, 5000)] {
            let own = parts.iter().filter(|part| part.expander == host);
            let share: u64 = own.map(|part| length(&part.numbers)).sum();
            assert!(share.abs_diff(due) <= 50, "host {host} has {share}");
        }
    }

    #[test]
    fn nothing_moves_in_a_round_that_is_nearly_even_or_narrow() {
        for sizes in [&[(0, 520), (1, 480)][..], &[(1, 15)]] {
            let parts = deal(&lots(sizes), &[4, 4], 10);
            assert!(parts.len() == sizes.len() && parts.iter().all(|part| part.holder == part.expander));
        }
    }
}
