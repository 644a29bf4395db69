//! The reports for programs: JSON and JUnit.

use quick_junit::{TestCase, TestCaseStatus};
use serde_json::{Value, json};

use super::words::EFFECTS;
use crate::junit;
use tlcrs_check::mutate::auto::{Cell, Fate, Power, Report, Tested};
use tlcrs_check::mutate::{Goal, Original};

pub fn json(original: &Original, report: &Report) -> Value {
    let powers = report.powers();
    let names = |test: fn(&Power) -> bool| -> Vec<&str> {
        powers.iter().filter(|power| test(power)).map(|power| power.goal.name()).collect()
    };
    let property = |power: &Power| {
        json!({
            "name": power.goal.name(),
            "kills": power.kills,
            "alone": power.alone,
            "always_with": power.covered_by,
            "most_specific": power.most_specific.map(|tested| tested.number),
        })
    };
    let failed = |(goal, problem): &(Goal, String)| json!({"property": goal.name(), "detail": problem});
    json!({
        "control_states": report.control.map(|counts| counts.distinct),
        "failed_controls": report.failed_controls.iter().map(failed).collect::<Vec<_>>(),
        "derived": report.derived,
        "not_mutated": report.shared,
        "properties": powers.iter().map(property).collect::<Vec<_>>(),
        "never_fire": names(|power| power.never_fires()),
        "never_fire_alone": names(|power| power.never_fires_alone()),
        "mutants": report.mutants.iter().map(|tested| mutant_json(original, report, tested)).collect::<Vec<_>>(),
    })
}

fn mutant_json(original: &Original, report: &Report, tested: &Tested) -> Value {
    let defect = &tested.defect;
    let start = original.model.locate(defect.span).start;
    let effect = EFFECTS.iter().find(|(effect, ..)| tested.fate == Fate::Survived(*effect));
    let killer = |(goal, length): (&Goal, usize)| json!({"property": goal.name(), "trace_length": length});
    let cells = report.goals.iter().zip(&tested.cells);
    let unknown = cells.filter(|(_, cell)| matches!(cell, Cell::Error | Cell::Undecided));
    json!({
        "number": tested.number,
        "operator": defect.operator,
        "description": defect.description,
        "definition": defect.edit.definition,
        "file": original.path(defect.span.file).display().to_string(),
        "line": start.line,
        "column": start.column,
        "diff": defect.edit.diff(),
        "outcome": tested.fate.name(),
        "effect": effect.map(|(_, name, _)| name),
        "detail": Some(&tested.detail).filter(|detail| !detail.is_empty()),
        "killed_by": tested.killers(&report.goals).into_iter().map(killer).collect::<Vec<_>>(),
        "unknown_for": unknown.map(|(goal, _)| goal.name()).collect::<Vec<_>>(),
    })
}

/// A case for each goal. One that never fires is only suspect, so it is skipped and not failed.
pub fn cases(report: &Report) -> Vec<TestCase> {
    let fired = report.powers().into_iter().map(|power| {
        let mut status = TestCaseStatus::success();
        if power.kills == 0 {
            status = TestCaseStatus::skipped();
            status.set_message("no mutant fires it");
        }
        TestCase::new(power.goal.name(), status)
    });
    let failed = (report.failed_controls.iter())
        .map(|(goal, problem)| TestCase::new(goal.name(), junit::failure("control failed", problem)));
    fired.chain(failed).collect()
}
