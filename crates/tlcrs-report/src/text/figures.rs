//! Dates, durations and counts as TLC writes them.

use std::time::Duration;

use indicatif::HumanCount;
use tlcrs_check::Counts;
use tlcrs_check::outcome::{Behaviours, OutDegree};

/// The local time.
pub fn now() -> String {
    chrono::Local::now().format("%Y-%m-%d %H:%M:%S").to_string()
}

/// `05s`, `01min 05s` or `01h 05min`.
pub fn duration(time: Duration) -> String {
    let (seconds, minutes, hours) = (time.as_secs(), time.as_secs() / 60, time.as_secs() / 3600);
    match (hours, minutes) {
        (0, 0) => format!("{seconds:02}s"),
        (0, _) => format!("{minutes:02}min {:02}s", seconds % 60),
        _ => format!("{hours:02}h {:02}min", minutes % 60),
    }
}

/// `1 worker`, `2 workers`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn rate(count: u64, time: Duration, unit: Duration) -> HumanCount {
    HumanCount((count as f64 * unit.div_duration_f64(time)) as u64)
}

/// The Progress line, with rates if `since` gives earlier counts and the time from them.
pub fn progress(counts: Counts, since: Option<(Counts, Duration)>) -> String {
    let per_minute = |count: fn(Counts) -> u64, unit| {
        since.map_or(String::new(), |(earlier, time)| {
            let gain = count(counts).saturating_sub(count(earlier));
            format!(" ({} {unit}/min)", rate(gain, time, Duration::from_secs(60)))
        })
    };
    format!(
        "Progress({}) at {}: {} states generated{}, {} distinct states found{}, {} states left on queue.",
        counts.depth,
        now(),
        HumanCount(counts.generated),
        per_minute(|counts| counts.generated, "s"),
        HumanCount(counts.distinct),
        per_minute(|counts| counts.distinct, "ds"),
        HumanCount(counts.queued),
    )
}

/// The Progress line of a simulation.
pub fn simulation_progress(counts: Counts, behaviours: Behaviours) -> String {
    format!(
        "Progress: {} states checked, {} traces generated (trace length: mean={:.0}, var(x)={:.0}, sd={:.0})",
        counts.generated,
        behaviours.count,
        behaviours.mean(),
        behaviours.variance(),
        behaviours.variance().sqrt(),
    )
}

/// The live line of a terminal.
pub fn live(counts: Counts, behaviours: Option<Behaviours>, elapsed: Duration) -> String {
    let (done, states) = match behaviours {
        Some(behaviours) => (format!("{} behaviours", HumanCount(behaviours.count)), counts.generated),
        None => (format!("depth {}, {} queued", counts.depth, HumanCount(counts.queued)), counts.distinct),
    };
    let speed = rate(states, elapsed, Duration::from_secs(1));
    format!("{done}, {} states ({speed}/s)", HumanCount(states))
}

/// The message of a search that found nothing, with the chance of a fingerprint collision.
pub fn success(collision: f64) -> String {
    let estimate = if collision == 0.0 { "0.0".to_owned() } else { format!("{collision:.1E}") };
    format!(
        "Model checking completed. No error has been found.\n  \
         Estimates of the probability that TLC did not check all reachable states\n  \
         because two distinct states had the same fingerprint:\n  \
         calculated (optimistic):  val = {estimate}"
    )
}

/// The line with the numbers of states.
pub fn totals(counts: Counts) -> String {
    format!(
        "{} states generated, {} distinct states found, {} states left on queue.",
        counts.generated, counts.distinct, counts.queued
    )
}

/// The line with the numbers of successors.
pub fn out_degree(degree: OutDegree) -> String {
    format!(
        "The average outdegree of the complete state graph is {} (minimum is {}, the maximum {} and the 95th percentile is {}).",
        degree.average, degree.minimum, degree.maximum, degree.percentile_95
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_keep_their_two_largest_units() {
        let written = [5, 65, 3900].map(|seconds| duration(Duration::from_secs(seconds)));
        assert_eq!(written, ["05s", "01min 05s", "01h 05min"]);
    }
}
