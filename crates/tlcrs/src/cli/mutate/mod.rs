//! `tlcrs mutate`

pub mod auto;
pub mod pairs;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::batch::{self, Abort};
use super::{flags, outputs};
use tlcrs_check::expectation::Expectation;
use tlcrs_check::mutate::{Goal, Mutant, Original};
use tlcrs_check::{Failure, Options};

/// Show that each property can fail, on deliberately broken copies of a spec
#[derive(clap::Args)]
#[command(after_help = "\
A .mutation file holds one defect, and names the property that must catch it:

  property: AtMostOnce
  why: the service takes every request for a new one

  @@ Deposit
  - recorded[r] = NoReceipt
  + TRUE

A mutant may have ten times the states and the depth of the unchanged spec; --max-states, \
--max-depth and --max-time set other bounds, for both.

Exit codes: 0 every pair is killed and every property has one, 20 not so, 150 bad module, \
151 bad config. --auto only reports: it exits 20 if the unchanged spec fails or has no mutant.")]
pub struct Args {
    /// The root module, with or without .tla
    spec: PathBuf,
    /// .mutation files, and folders of them
    #[arg(required_unless_present = "auto")]
    paths: Vec<PathBuf>,
    /// Derive mutants from the spec, and report which properties kill which
    #[arg(long, conflicts_with_all = ["paths", "allow_unpaired", "traces"])]
    auto: bool,
    /// With --auto, save each property's most specific killer in DIR, as a .mutation file
    #[arg(long, value_name = "DIR", requires = "auto", conflicts_with_all = ["paths", "shard"])]
    write: Option<PathBuf>,
    /// With --auto, run only a sample of N mutants, which --seed chooses
    #[arg(long, value_name = "N", requires = "auto", conflicts_with = "paths")]
    max_mutants: Option<NonZeroUsize>,
    /// Pass even if a property of the config has no mutation
    #[arg(long)]
    allow_unpaired: bool,
    /// Show each counterexample
    #[arg(long)]
    traces: bool,
    /// Write each mutant to a folder in DIR, as .tla and .cfg files for TLC
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Write the kill matrix and the marked source as one web page
    #[arg(long, value_name = "FILE", value_parser = flags::destination)]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    batch: batch::Args,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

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

/// Writes mutants for `--export`, each to a folder of its own.
struct Exporter<'a> {
    original: &'a Original,
    root: &'a Path,
    /// In lower case, since some file systems see no difference.
    taken: HashSet<String>,
}

impl<'a> Exporter<'a> {
    fn new(original: &'a Original, root: &'a Path) -> Self {
        Self { original, root, taken: HashSet::new() }
    }

    fn export(&mut self, name: &str, mutant: &Mutant, goals: &[Goal], expected: &Expectation) -> Result<(), Failure> {
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
        let free = names.find(|name| self.taken.insert(name.to_lowercase()));
        let folder = self.root.join(free.expect("the numbers do not end"));
        let files = self.original.export(mutant, goals, expected).map_err(Failure::other)?;
        files.iter().try_for_each(|(name, _)| outputs::check_free("--export", &folder.join(name)))?;
        files.iter().try_for_each(|(name, text)| outputs::save(&folder.join(name), text))
    }
}
