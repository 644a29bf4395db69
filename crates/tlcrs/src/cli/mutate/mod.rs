//! `tlcrs mutate`

mod args;
mod auto;
mod export;
mod pairs;

use super::batch::{self, Abort};
use super::outputs;
pub use args::Args;
use export::Exporter;
use tlcrs_check::Options;
use tlcrs_check::mutate::Original;

pub fn run(args: &Args) -> u8 {
    mutate(args).unwrap_or_else(Abort::report)
}

fn mutate(args: &Args) -> Result<u8, Abort> {
    let spec = args.model.spec(&args.spec);
    args.batch.claim_outputs(
        args.html.as_ref(),
        [&spec.files(), &args.paths[..], args.model.library.class_path()].concat(),
    )?;
    let mut options = Options::default();
    options.vacuity = false;
    options.file_guard = outputs::guard();

    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    // They are spared before the spec can fail to load, and a path that is wrong is reported after it.
    let files = batch::find(&args.paths, "mutation");
    outputs::spare(files.as_deref().unwrap_or_default())?;
    let original = Original::load(spec.clone());
    let model = original.as_ref().ok().map(|original| &original.model);
    let cleared = outputs::clear(outputs::spare_sources(&spec, model), model.is_some());
    let original = original?;
    cleared?;
    match args.auto {
        true => auto::run(args, &original, &options),
        false => pairs::run(args, &original, &files?, &options),
    }
}
