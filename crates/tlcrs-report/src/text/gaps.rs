//! What coverage has to say beyond TLC's table: the operators inside actions, and what was never exercised.

use indicatif::HumanCount;
use tlcrs_check::Outcome;
use tlcrs_check::coverage::{Coverage, Gap, Kind, Part};

use super::table::{indented, table};
use crate::diagnostic::file_position;

/// So many gaps of one kind are listed.
const MOST_GAPS: usize = 25;
const LONGEST_TEXT: usize = 70;

/// The steps of each operator that an action hands its steps to. It is empty if there is none.
pub fn operators(coverage: &Coverage) -> String {
    let mut rows = vec![["Operator", "in", "distinct", "generated"].map(String::from).to_vec()];
    for formula in &coverage.formulas {
        rows.extend(formula.operators.iter().map(|operator| {
            let [distinct, generated] = [operator.steps.distinct, operator.steps.generated].map(|it| it.to_string());
            vec![operator.call.clone(), formula.name.clone(), distinct, generated]
        }));
    }
    if rows.len() > 1 { table(&rows) } else { String::new() }
}

/// The gaps that no other explains, by their kind.
pub fn gaps(outcome: &Outcome, coverage: &Coverage) -> String {
    let (all, mut text) = (coverage.gaps(), String::new());
    for kind in [Gap::NeverTrue, Gap::Unreached, Gap::NeverFalse] {
        let parts: Vec<_> = all.iter().filter(|(_, gap)| *gap == kind).map(|(part, _)| part).collect();
        let row = |part: &&&Part| vec![file_position(&part.location), noun(part.kind).to_owned(), excerpt(part)];
        let mut rows: Vec<_> = parts.iter().take(MOST_GAPS).map(row).collect();
        let rest = parts.len() - rows.len();
        rows.extend((rest > 0).then(|| vec![format!("and {rest} more")]));
        if !rows.is_empty() {
            text += &format!("{}:\n{}", title(kind), indented(&table(&rows)));
        }
    }
    if text.is_empty() {
        text += "Every guard and condition has been both true and false, and every disjunct and arm has been taken.\n";
    }
    text + &caveat(outcome, coverage).map_or(String::new(), |caveat| caveat + "\n")
}

/// Why a gap may not be one, if the counts are not those of all states.
pub fn caveat(outcome: &Outcome, coverage: &Coverage) -> Option<String> {
    let is_whole = outcome.counts.queued == 0 && coverage.states == outcome.counts.distinct;
    let states = HumanCount(coverage.states);
    (!is_whole).then(|| format!("These counts are of {states} of the states, so the others may close a gap."))
}

/// The name of a kind of gap.
pub fn title(gap: Gap) -> &'static str {
    match gap {
        Gap::NeverTrue => "Never true",
        Gap::Unreached => "Never evaluated",
        Gap::NeverFalse => "Never false",
    }
}

/// What a part of this kind is called.
pub fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Body => "body",
        Kind::Guard => "guard",
        Kind::Conjunct => "conjunct",
        Kind::Disjunct => "disjunct",
        Kind::Condition => "condition",
        Kind::Premise => "premise",
        Kind::Arm | Kind::Other => "arm",
    }
}

/// The beginning of a part's text, on one line.
pub fn excerpt(part: &Part) -> String {
    let mut text = part.location.origin().text().split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., " ...");
    }
    text
}
