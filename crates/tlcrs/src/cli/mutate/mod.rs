//! `tlcrs mutate`

mod args;
mod auto;
mod export;
mod pairs;

use tlcrs_check::Options;
use tlcrs_check::mutate::Original;
use tlcrs_report::json::{AutoResults, PairResults};

use super::batch::{self, Abort};
use super::outputs;
pub use args::Args;
use export::Exporter;

pub fn run(args: &Args) -> u8 {
    mutate(args).unwrap_or_else(|abort| match args.auto {
        true => args.batch.abort::<AutoResults>(abort, "tlcrs mutate", args.html.as_ref()),
        false => args.batch.abort::<PairResults>(abort, "tlcrs mutate", args.html.as_ref()),
    })
}

fn mutate(args: &Args) -> Result<u8, Abort> {
    let spec = args.model.spec(&args.spec);
    args.batch.claim_outputs(
        args.html.as_ref(),
        [&spec.files(), &args.paths[..], args.baseline.as_slice(), args.model.library.class_path()].concat(),
    )?;
    let mut options = Options::default();
    options.vacuity = false;
    options.file_guard = outputs::guard();

    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    // Mutation files are protected before the spec can fail to load. A wrong path is reported after that.
    let files = batch::find(&args.paths, "mutation");
    outputs::protect(files.as_deref().unwrap_or_default())?;
    let original = Original::load(spec.clone());
    let model = original.as_ref().ok().map(|original| &original.model);
    let cleared = outputs::clear(outputs::protect_sources(&spec, model), model.is_some());
    let original = original?;
    cleared?;
    match args.auto {
        true => auto::run(args, &original, &options),
        false => pairs::run(args, &original, &files?, &options),
    }
}
