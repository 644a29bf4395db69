//! The mutants as files: `--export` and `--write`.

use std::path::Path;

use tlcrs_check::Failure;
use tlcrs_check::expectation::Expectation;
use tlcrs_check::mutate::auto::{MutantStatus, Report};
use tlcrs_check::mutate::{Goal, Original};
use tlcrs_report::text::plural;

use crate::cli::mutate::Exporter;
use crate::cli::outputs;

/// Starts each file of `--write`, which replaces no file that lacks it.
const WRITTEN: &str = "# Written by `tlcrs mutate --auto`. Remove this line to keep the file as it is.";

/// Only a mutant with a verdict is exported: with its first killer alone, or with every goal.
pub(super) fn export(original: &Original, report: &Report, folder: &Path) -> Result<(), Failure> {
    let mut exporter = Exporter::new(original, folder);
    for tested in &report.mutants {
        let (goals, expected) = match (tested.killers(&report.goals).first(), tested.status) {
            (Some((goal, _)), _) => (std::slice::from_ref(*goal), goal.reached()),
            (None, MutantStatus::Survived(_)) => (&report.goals[..], Expectation::Ok),
            (None, _) => continue,
        };
        if let Some(mutant) = tested.mutant(original) {
            exporter.export(&format!("{:04}", tested.number), &mutant, goals, &expected)?;
        }
    }
    Ok(())
}

/// Saves each property's most specific killer, and says what was done.
pub(super) fn write(report: &Report, folder: &Path) -> Result<String, Failure> {
    let (mut notes, mut written) = (String::new(), 0);
    for stats in report.kill_stats().iter().filter(|stats| *stats.goal != Goal::Deadlock) {
        let Some(tested) = stats.most_specific else {
            continue;
        };
        let name = stats.goal.name().replace(|c: char| !c.is_alphanumeric(), "_");
        let path = folder.join(format!("{name}.mutation"));
        if std::fs::read(&path).is_ok_and(|old| !old.starts_with(WRITTEN.as_bytes())) {
            notes += &format!("Kept {}, which is yours.\n", path.display());
        } else {
            outputs::check_free("--write", &path)?;
            outputs::save(&path, &format!("{WRITTEN}\n{}", tested.mutation(stats.goal)))?;
            written += 1;
        }
    }
    Ok(format!("{notes}Wrote {} to {}.", plural(written, "mutation"), folder.display()))
}
