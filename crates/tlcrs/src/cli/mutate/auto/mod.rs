//! `tlcrs mutate --auto`

mod files;

use tlcrs_check::Options;
use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::mutate::{Original, auto};
use tlcrs_report::html;
use tlcrs_report::json::AutoResults;
use tlcrs_report::mutation::auto as text;

use super::Args;
use crate::cli::batch::Abort;
use crate::cli::outputs;

pub fn run(args: &Args, original: &Original, options: &Options) -> Result<u8, Abort> {
    let most = args.max_mutants.map(usize::from);
    let report = args.batch.run("mutants", |batch| auto::run(original, most, options, batch));
    outputs::conflict()?;
    let code = if report.failed_controls.is_empty() && report.derived > 0 { 0 } else { UNEXPECTED };

    args.batch.say(&format!("{}{}", text::details(original, &report), text::summary(&report, &args.batch.in_shard())));
    if let Some(path) = &args.html {
        outputs::save(path, &html::mutants::auto(original, &report))?;
    }
    if let Some(folder) = &args.export {
        files::export(original, &report, folder)?;
    }
    if let Some(folder) = &args.write {
        args.batch.say(&files::write(&report, folder)?);
    }
    args.batch.write_junit(&original.model.root, code, || text::cases(&report))?;
    args.batch.write_json(code, || AutoResults::new(original, &report))?;
    Ok(code)
}
