//! The flags of `tlcrs mutate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::cli::{batch, flags};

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
151 bad config. --auto exits 20 if the unchanged spec fails or has no mutant, or if a survivor is not in the --baseline.")]
pub struct Args {
    /// The root module, with or without .tla
    pub(super) spec: PathBuf,
    /// .mutation files, and folders of them
    #[arg(required_unless_present = "auto")]
    pub(super) paths: Vec<PathBuf>,
    /// Derive mutants from the spec, and report which properties kill which
    #[arg(long, conflicts_with_all = ["paths", "allow_unpaired"])]
    pub(super) auto: bool,
    /// With --auto, save each property's most specific killer in DIR, as a .mutation file
    #[arg(long, value_name = "DIR", requires = "auto", conflicts_with_all = ["paths", "shard"])]
    pub(super) write: Option<PathBuf>,
    /// With --auto, run only a sample of N mutants, which --seed chooses
    #[arg(long, value_name = "N", requires = "auto", conflicts_with = "paths")]
    pub(super) max_mutants: Option<NonZeroUsize>,
    /// With --auto, fail on each survivor that this file does not accept
    #[arg(long, value_name = "FILE", requires = "auto", conflicts_with = "paths")]
    pub(super) baseline: Option<PathBuf>,
    /// Write the baseline, so that it accepts today's survivors; the reasons in it stay
    #[arg(long, requires = "baseline", conflicts_with_all = ["shard", "max_mutants"])]
    pub(super) update_baseline: bool,
    /// The reason for the entries that --update-baseline would leave without one
    #[arg(long, value_name = "TEXT", requires = "update_baseline")]
    pub(super) why: Option<String>,
    /// Pass even if a property of the config has no mutation
    #[arg(long)]
    pub(super) allow_unpaired: bool,
    /// Show each counterexample; with --auto, every variable of each witness
    #[arg(long)]
    pub(super) traces: bool,
    /// Write each mutant to a folder in DIR, as .tla and .cfg files for TLC
    #[arg(long, value_name = "DIR")]
    pub(super) export: Option<PathBuf>,
    /// Write the kill matrix and the marked source as one web page
    #[arg(long, value_name = "FILE", value_parser = flags::destination)]
    pub(super) html: Option<PathBuf>,
    #[command(flatten)]
    pub(super) model: flags::Model,
    #[command(flatten)]
    pub(super) batch: batch::Args,
    #[command(flatten)]
    pub(super) search: flags::Search,
    #[command(flatten)]
    pub(super) evaluation: flags::Evaluation,
}
