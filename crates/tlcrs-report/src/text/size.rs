//! Why a search is as large as it is, and where it is heading.

use indicatif::{HumanCount, HumanDuration};
use tlcrs_check::Counts;
use tlcrs_check::size::{Extent, Measure, Outlook, Path, Size, Trend};

use super::table::{indented, table};

/// What the summary of a search that stopped has room for: variables, parts of each, and operators.
const BRIEF: [usize; 3] = [8, 2, 6];
const FULL: [usize; 3] = [usize::MAX, 8, usize::MAX];

/// The variables, the operators that make the states, and the advice.
pub fn size(size: &Size, counts: Counts, in_full: bool) -> String {
    let [variables, parts, makers] = if in_full { FULL } else { BRIEF };
    let mut rows = vec![["Variable", "values", "largest", "with depth"].map(String::from).to_vec()];
    for variable in size.variables.iter().take(variables) {
        rows.extend(variable.paths.iter().take(1 + parts).enumerate().map(|(index, path)| {
            let name = format!("{}{}", if index == 0 { "" } else { "  " }, path.text);
            let shown = if index == 0 { whole_trend(variable) } else { path.trend };
            vec![name, distinct(path), path.extent.map_or(String::new(), extent), trend(shown)]
        }));
    }
    let rest = size.variables.len().saturating_sub(variables);
    rows.extend((rest > 0).then(|| vec![format!("and {rest} more")]));
    let mut text = format!("Why is it so big? {}\n{}", basis(size, counts), indented(&table(&rows)));
    let total: u64 = size.makers.iter().map(|(_, states)| states).sum();
    let mut rows = vec![["Action", "new states", "share"].map(String::from).to_vec()];
    rows.extend(size.makers.iter().take(makers).map(|(name, states)| {
        vec![name.clone(), HumanCount(*states).to_string(), format!("{:.0}%", 100.0 * *states as f64 / total as f64)]
    }));
    if total > 0 {
        text += &indented(&table(&rows));
    }
    text.extend(size.advice.iter().map(|advice| format!("Hint: {advice}\n")));
    text.trim_end().to_owned()
}

/// A variable grows if a part of it does.
pub fn whole_trend(variable: &tlcrs_check::size::Variable) -> Trend {
    match variable.trend() {
        Trend::Endless(_) if !matches!(variable.paths[0].trend, Trend::Endless(_)) => Trend::Growing,
        Trend::Stalled(_) => variable.paths[0].trend,
        trend => trend,
    }
}

/// Which states the figures are of.
pub fn basis(size: &Size, counts: Counts) -> String {
    let states = HumanCount(size.states);
    match size.states >= counts.distinct.saturating_sub(counts.queued) {
        true => format!("The values in the {states} states that were expanded, down to depth {}:", size.depth),
        false => format!("The values in a sample of {states} states, down to depth {}; there may be more:", size.depth),
    }
}

/// The number of a path's values, with `~` before an estimate.
pub fn distinct(path: &Path) -> String {
    format!("{}{}", if path.is_exact { "" } else { "~" }, HumanCount(path.distinct))
}

/// `7`, or `length 3`.
pub fn extent(Extent { measure, most }: Extent) -> String {
    match measure {
        Measure::Number => most.to_string(),
        Measure::Length => format!("length {most}"),
        Measure::Elements | Measure::Keys => format!("size {most}"),
    }
}

/// How a path changes with depth.
pub fn trend(trend: Trend) -> String {
    match trend {
        Trend::Settled(depth) => format!("no new value after {depth}"),
        Trend::Varying => "still takes new values".to_owned(),
        Trend::Stalled(most) => format!("stops at {most} on a walk further down"),
        Trend::Growing => "still grows".to_owned(),
        Trend::Endless(most) => format!("still grows, to {most} on a walk further down"),
        Trend::Unbounded => "grows without bound".to_owned(),
    }
}

/// Where a search is heading, for the live line.
pub fn outlook(outlook: Outlook) -> String {
    match outlook {
        Outlook::Growing(factor) if factor < 1.005 => "the queue does not shrink: no end in sight".to_owned(),
        Outlook::Growing(_) => "the queue still grows: no end in sight".to_owned(),
        Outlook::Shrinking(states, time) => {
            // Two digits are all that an estimate has.
            let unit = 10_u64.pow(states.max(1).ilog10().saturating_sub(1));
            format!("about {} states and {} to go", HumanCount(states / unit * unit), HumanDuration(time))
        }
    }
}
