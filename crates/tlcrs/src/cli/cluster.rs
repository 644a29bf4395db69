//! `tlcrs check --hosts`: the flags, and a host's part in the run.

use std::cell::OnceCell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tlcrs_check::{Failure, Limit, Options, Outcome, Verdict, run};
use tlcrs_cluster::{Error, Hosts, Secret, Settings, TimelyNetwork};
use tlcrs_engine::Network;
use tlcrs_model::Model;

use super::text::Reporter;

/// Where launchers put a host's index. An MPI launcher may run inside a Slurm job, so it comes first.
const INDEX_VARIABLES: [&str; 5] =
    ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID", "JOB_COMPLETION_INDEX"];

/// Holds the secret itself, as a scheduler or a container's manifest can set it.
const SECRET_VARIABLE: &str = "TLCRS_CLUSTER_SECRET";

#[derive(clap::Args)]
#[command(next_help_heading = "Several machines")]
#[group(id = "cluster")]
pub struct Args {
    /// Search together with these hosts, one host:port a line
    #[arg(long, value_name = "FILE", value_parser = hosts, conflicts_with_all = ["simulate", "dump"])]
    hosts: Option<(PathBuf, Hosts)>,
    /// The secret that all hosts share, unless all are on loopback [default: the variable TLCRS_CLUSTER_SECRET]
    #[arg(long, value_name = "FILE", requires = "hosts")]
    secret_file: Option<PathBuf>,
    #[arg(skip)]
    secret: Option<Secret>,
    /// Which of them this is, from 0 [default: the index from Slurm, MPI or Kubernetes]
    #[arg(long, value_name = "N", requires = "hosts")]
    host_index: Option<usize>,
    /// How long to wait for the other hosts to start
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = timeout, requires = "hosts")]
    connect_timeout: Duration,
    /// How long a host may be out of reach before the run ends (exit 30)
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = timeout, requires = "hosts")]
    host_timeout: Duration,
}

fn read_small(path: &Path) -> Result<Vec<u8>, String> {
    const LARGEST: u64 = 1 << 20;
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(LARGEST).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 == LARGEST => Err("it is larger than 1 MiB".into()),
        Ok(_) => Ok(bytes),
        Err(error) => Err(error.to_string()),
    }
}

fn hosts(path: &str) -> Result<(PathBuf, Hosts), String> {
    Ok((path.into(), String::from_utf8_lossy(&read_small(path.as_ref())?).parse()?))
}

fn secret(file: Option<&Path>) -> Result<Option<Secret>, String> {
    let (source, bytes) = match (file, std::env::var_os(SECRET_VARIABLE)) {
        (Some(path), _) => (format!("--secret-file {}", path.display()), read_small(path)),
        (None, Some(text)) if !text.is_empty() => (SECRET_VARIABLE.into(), Ok(text.into_encoded_bytes())),
        (None, _) => return Ok(None),
    };
    bytes.and_then(|bytes| Secret::new(&bytes)).map(Some).map_err(|problem| format!("{source}: {problem}"))
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text).ok();
    time.filter(|time| *time >= Duration::from_millis(100)).ok_or("expected at least 100ms, as in 20s or 5m")
}

impl Args {
    /// Settles the host's index and the secret, or says why that cannot be done.
    pub fn validate(&mut self) -> Result<(), String> {
        let Some((_, hosts)) = &self.hosts else {
            return Ok(());
        };
        self.secret = secret(self.secret_file.as_deref())?;
        let flag = self.host_index.map(|index| ("--host-index", index.to_string()));
        let variable = || INDEX_VARIABLES.iter().find_map(|&name| Some((name, std::env::var(name).ok()?)));
        let missing = || format!("--hosts needs --host-index, or one of the variables {}", INDEX_VARIABLES.join(", "));
        let (source, text) = flag.or_else(variable).ok_or_else(missing)?;
        self.host_index = text.parse().ok().filter(|&index| index < hosts.count());
        match self.host_index {
            Some(_) => Ok(()),
            None => Err(format!("{source} is `{text}`, and the hosts are numbered from 0 to {}", hosts.count() - 1)),
        }
    }

    /// This host's index and the number of hosts, if there are any.
    pub fn rank(&self) -> Option<(usize, usize)> {
        Some((self.host_index?, self.hosts.as_ref()?.1.count()))
    }

    /// The files that these flags have read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.hosts.iter().map(|(path, _)| path).chain(&self.secret_file)
    }
}

/// The run's connection to the other hosts, once it has one.
#[derive(Default)]
pub struct Membership(OnceCell<TimelyNetwork>);

impl Membership {
    /// Joins the hosts, if there are any. An error is the outcome of a run that could not.
    pub fn join(
        &self,
        args: &Args,
        model: &Model,
        options: &Options,
        report: &Arc<Reporter>,
    ) -> Result<Option<&dyn Network>, Box<Outcome>> {
        let (Some((_, hosts)), Some(index)) = (args.hosts.clone(), args.host_index) else {
            return Ok(None);
        };
        let (reporter, interrupt) = (report.clone(), options.interrupt.clone().unwrap_or_default());
        let settings = Settings {
            hosts,
            index,
            secret: args.secret.clone(),
            identity: run::cluster_identity(model, options),
            connect_timeout: args.connect_timeout,
            host_timeout: args.host_timeout,
            on_loss: Box::new(move |cause| {
                reporter.note_loss(cause);
                interrupt.store(true, Ordering::Relaxed);
            }),
        };
        match TimelyNetwork::join(settings) {
            Ok(cluster) => Ok(Some(self.0.get_or_init(|| cluster))),
            Err(Error::Lost(cause)) => {
                report.note_loss(&cause);
                Err(Outcome::new(Verdict::Incomplete(Limit::Cluster)).into())
            }
            Err(reason) => {
                let mut message = format!("The hosts cannot work together: {reason}.");
                if matches!(reason, Error::NeedsSecret(_)) {
                    message += &format!(" Give each the same one, with --secret-file or in {SECRET_VARIABLE}.");
                }
                let failure = Failure::other(message);
                report.failure(&failure);
                Err(Outcome::failed(failure).into())
            }
        }
    }

    /// Leaves the hosts, and returns the exit code of host 0 if that can be heard.
    pub fn part(self, code: u8) -> Option<u8> {
        self.0.into_inner()?.finish(code).ok()
    }
}
