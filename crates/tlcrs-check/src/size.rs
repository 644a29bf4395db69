//! Why a search is as large as it is, and how much of it is left.

use std::time::Duration;

pub use tlcrs_profile::size::{Extent, Measure, Path, Trend, Variable};

use crate::Counts;

/// Why a search is as large as it is.
#[derive(Clone, Debug)]
pub struct Size {
    /// The number of states whose values it counts.
    pub states: u64,
    /// The depth of the deepest of those.
    pub depth: u32,
    /// Those that are most likely to blame come first.
    pub variables: Vec<Variable>,
    /// The operators that found new states, each with about how many. The most come first.
    pub makers: Vec<(String, u64)>,
    /// What would make the search smaller.
    pub advice: Vec<String>,
}

/// Follows the totals of a breadth-first search, to tell where it is heading.
#[derive(Default)]
pub struct Forecast {
    /// The oldest are thinned out.
    history: Vec<Point>,
}

#[derive(Clone, Copy)]
struct Point {
    expanded: f64,
    queued: f64,
    seconds: f64,
}

/// Where a search is heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    /// The queue is so many times as long as it was a level ago, and no shorter. No end is in sight.
    Growing(f64),
    /// It is shorter, and at that rate is empty after so many more states and so much time.
    Shrinking(u64, Duration),
}

impl Forecast {
    const MOST_POINTS: usize = 512;

    /// Notes the totals at a time.
    pub fn note(&mut self, counts: Counts, elapsed: Duration) {
        if self.history.len() == Self::MOST_POINTS {
            let recent = self.history.split_off(Self::MOST_POINTS / 2);
            self.history = self.history.iter().copied().step_by(2).chain(recent).collect();
        }
        let expanded = counts.distinct.saturating_sub(counts.queued) as f64;
        self.history.push(Point { expanded, queued: counts.queued as f64, seconds: elapsed.as_secs_f64() });
    }

    /// Nothing until the totals span a whole level.
    pub fn outlook(&self) -> Option<Outlook> {
        let now = *self.history.last()?;
        let then = self.level_before(now)?;
        if now.queued >= then.queued {
            return Some(Outlook::Growing(now.queued / then.queued.max(1.0)));
        }
        let slope = |from: Point, to: Point| (from.queued - to.queued) / (to.expanded - from.expanded);
        // Past its peak the queue falls ever faster, so it is taken to follow a parabola down.
        let bend = self.level_before(then).map_or(0.0, |first| {
            (2.0 * (slope(then, now) - slope(first, then)) / (now.expanded - first.expanded)).max(0.0)
        });
        let fall = slope(then, now) + bend * (now.expanded - then.expanded) / 2.0;
        let left = (2.0 * now.queued / (fall + (fall * fall + 2.0 * bend * now.queued).sqrt())).max(now.queued);
        let seconds = left * (now.seconds - then.seconds) / (now.expanded - then.expanded);
        Some(Outlook::Shrinking(left as u64, Duration::try_from_secs_f64(seconds).ok()?))
    }

    /// The queue rises and falls within each level, so it is compared with itself a whole level earlier:
    /// at the latest point whose queue has been worked off since.
    fn level_before(&self, point: Point) -> Option<Point> {
        let is_done = |earlier: &&Point| earlier.expanded + earlier.queued.max(1.0) <= point.expanded;
        self.history.iter().rfind(is_done).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outlook of a search with levels of these sizes, which expands 1,000 states a second, once it has
    /// expanded so many of them.
    fn after(levels: &[u64], done: usize) -> Option<Outlook> {
        let mut forecast = Forecast::default();
        for level in 0..=done {
            let expanded: u64 = levels[..level].iter().sum();
            let counts = Counts { distinct: expanded + levels[level], queued: levels[level], ..Counts::default() };
            forecast.note(counts, Duration::from_millis(expanded));
        }
        forecast.outlook()
    }

    #[test]
    fn a_growing_queue_gives_no_estimate() {
        assert_eq!(after(&[10, 20, 40], 0), None);
        assert_eq!(after(&[10, 20, 40], 2), Some(Outlook::Growing(2.0)));
    }

    #[test]
    fn past_the_peak_the_estimate_is_near() {
        // The levels of 24 independent bits.
        let levels: Vec<u64> =
            (0..=24).scan(1, |size, k| Some(std::mem::replace(size, *size * (24 - k) / (k + 1)))).collect();
        for done in 13..22 {
            let Some(Outlook::Shrinking(left, time)) = after(&levels, done) else { panic!("it shrinks") };
            let ratio = left as f64 / levels[done..].iter().sum::<u64>() as f64;
            assert!((0.7..1.7).contains(&ratio), "after {done} levels it is {ratio} times the truth");
            assert!((time.as_millis() as u64).abs_diff(left) <= 1);
        }
    }
}
