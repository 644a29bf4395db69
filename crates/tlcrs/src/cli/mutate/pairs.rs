//! `tlcrs mutate` on mutation files.

use std::path::PathBuf;

use tlcrs_check::Options;
use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::mutate::Original;
use tlcrs_check::mutate::pairs::{self, Status};
use tlcrs_report::html;
use tlcrs_report::json::PairResults;
use tlcrs_report::mutation::annotations;
use tlcrs_report::mutation::pairs::{cases, details, summary, table};

use super::{Args, Exporter};
use crate::cli::batch::Abort;
use crate::cli::outputs;

pub fn run(args: &Args, original: &Original, files: &[PathBuf], options: &Options) -> Result<u8, Abort> {
    let report = args.batch.run("mutants", |batch| pairs::run(original, files, options, batch));
    outputs::conflict()?;
    let passed = !files.is_empty()
        && report.count(Status::Killed) == report.pairs.len()
        && (args.allow_unpaired || report.unpaired.is_empty());
    let code = if passed { 0 } else { UNEXPECTED };

    let summary = match files.is_empty() {
        true => "There is no .mutation file under the paths given".into(),
        false => summary(&report, &args.batch.in_shard()),
    };
    args.batch.say(&format!("{}{}\n{summary}.", table(&report), details(&report, args.traces)));
    args.batch.annotate(|| annotations::pairs(original, &report, args.allow_unpaired));
    if let Some(path) = &args.html {
        outputs::save(path, &html::mutants::pairs(original, &report, &summary, passed))?;
    }
    if let Some(folder) = &args.export {
        let mut exporter = Exporter::new(original, folder);
        for pair in &report.pairs {
            if let Some((goal, mutant)) = &pair.mutant {
                exporter.export(&pair.name(), mutant, std::slice::from_ref(goal), &goal.reached())?;
            }
        }
    }
    args.batch.write_junit(&original.model.root, code, || cases(&report, args.allow_unpaired))?;
    args.batch.write_json(code, || PairResults::new(&report))?;
    Ok(code)
}
