//! The flags for memory, checkpoints and fingerprints.

use std::path::PathBuf;
use std::time::Duration;

use tlcrs_check::Options;
use tlcrs_engine::CHECKPOINT_FILE;

/// Where a search keeps its states.
#[derive(clap::Args)]
#[command(next_help_heading = "Memory and checkpoints")]
#[group(id = "storage")]
pub struct Args {
    /// Use the disk beyond this much, as in 512M or 8G; also -Xmx [default: 3/4 of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// Keep scratch files and checkpoints here [default for checkpoints: the cache folder, from 5 minutes on]
    #[arg(long, value_name = "DIR")]
    metadir: Option<PathBuf>,
    /// The time between two checkpoints, or 0 for none but the last [default: 30]
    #[arg(long, value_name = "MINUTES", value_parser = minutes)]
    checkpoint: Option<Duration>,
    /// Go on from the checkpoint in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["simulate", "dump"])]
    recover: Option<PathBuf>,
    /// Use an independent, slower fingerprint function, for a second opinion
    #[arg(long, value_name = "N", default_value_t = 0)]
    fp: u64,
    /// The size of a fingerprint; 128 is slower, and makes a collision negligible
    #[arg(long, value_name = "BITS", default_value = "64", value_parser = ["64", "128"])]
    fingerprint_bits: String,
}

impl Args {
    pub fn apply(&self, options: &mut Options) {
        options.memory = self.memory;
        options.metadir = self.metadir.clone();
        if let Some(interval) = self.checkpoint {
            options.checkpoint_interval = (!interval.is_zero()).then_some(interval);
        }
        options.recover = self.recover.clone();
        options.fingerprint_function = self.fp;
        options.wide_fingerprints = self.fingerprint_bits == "128";
    }

    /// The names that checkpoints have in the folders that the flags give, for this host if there are several.
    pub fn files(&self, host: Option<usize>) -> Vec<PathBuf> {
        let name = host.map_or(CHECKPOINT_FILE.into(), |host| format!("{CHECKPOINT_FILE}.{host}"));
        self.metadir.iter().chain(&self.recover).map(|folder| folder.join(&name)).collect()
    }
}

/// Units are powers of 1024, as for the JVM.
fn size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    (bytes.filter(|&bytes| bytes >= 1 << 20)).ok_or("expected a size of at least 1M, as in 512M or 8G")
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let time = |minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok();
    (text.parse().ok().and_then(time)).ok_or("expected a number of minutes, as in 30 or 0.5")
}
