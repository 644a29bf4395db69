//! `tlcrs mutate --auto`

mod baseline;
mod files;

use tlcrs_check::Options;
use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::mutate::{Original, auto};
use tlcrs_report::html;
use tlcrs_report::json::AutoResults;
use tlcrs_report::mutation::{annotations, auto as text};
use tlcrs_report::text::plural;

use super::Args;
use crate::cli::batch::Abort;
use crate::cli::outputs;

pub fn run(args: &Args, original: &Original, options: &Options) -> Result<u8, Abort> {
    let file = args.baseline.as_deref();
    let mut accepted = file.map(|path| baseline::read(path, args.update_baseline)).transpose()?;
    let most = args.max_mutants.map(usize::from);
    let report = args.batch.run("mutants", |batch| auto::run(original, most, options, batch));
    outputs::conflict()?;
    let is_sound = report.failed_controls.is_empty() && report.derived > 0;

    let mut judged = accepted.as_ref().map(|baseline| baseline.judge(&report));
    let details = text::details(original, &report, judged.as_ref(), args.traces);
    args.batch.say(&format!("{details}{}", text::summary(&report, &args.batch.in_shard())));
    judged.iter().filter(|_| report.derived > 0).for_each(|judged| args.batch.say(&text::baseline_summary(judged)));
    // Where a control fails, that property's kills would be taken for survivors.
    if let Some((path, old)) = file.zip(accepted.as_ref()).filter(|_| args.update_baseline && is_sound) {
        let updated = old.updated(&report, args.why.as_deref().unwrap_or_default());
        baseline::write(path, &updated)?;
        args.batch.say(&format!(
            "Wrote {}, which accepts {}.",
            path.display(),
            plural(updated.entries.len() as u64, "mutant")
        ));
        judged = Some(accepted.insert(updated).judge(&report));
    }
    let judged = judged.as_ref();
    let code = if is_sound && judged.is_none_or(|judged| judged.new.is_empty()) { 0 } else { UNEXPECTED };

    args.batch.annotate(|| annotations::auto(original, &report, file.zip(judged)));
    if let Some(path) = &args.html {
        outputs::save(path, &html::mutants::auto(original, &report, judged))?;
    }
    if let Some(folder) = &args.export {
        files::export(original, &report, folder)?;
    }
    if let Some(folder) = &args.write {
        args.batch.say(&files::write(&report, folder)?);
    }
    args.batch.write_junit(&original.model.root, code, || text::cases(original, &report, judged))?;
    args.batch.write_json(code, || AutoResults::new(original, &report, judged))?;
    Ok(code)
}
