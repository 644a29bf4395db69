//! The `tlcrs` program. It is the only code that prints, and the library knows nothing of it.
//!
//! A command line passes through `java` and `tlc_flags`, which rewrite what TLC accepts into what clap
//! parses. Each subcommand has a file, whose `run` returns the exit code.

mod batch;
mod cache;
mod check;
#[cfg(feature = "cluster")]
mod cluster;
mod console;
mod dump;
mod eval;
mod exhaustion;
mod explain;
mod explore;
mod flags;
mod fmt;
mod init;
mod java;
mod lsp;
mod mutate;
#[cfg(not(feature = "cluster"))]
mod no_cluster;
mod outputs;
mod parse;
mod pass_criteria;
mod pcal_trans;
mod progress;
mod properties;
mod replay;
mod reports;
mod rewrite;
mod sany;
mod stop;
mod storage;
mod test;
mod text;
mod tlc_flags;
mod traces;
mod translate;
mod validate;
mod watch;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tlcrs_report::text::Output;

use console::Console;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub use exhaustion::has_limited_addresses;
pub use exhaustion::out_of_memory;
use flags::BAD_USAGE;
#[cfg(not(feature = "cluster"))]
use no_cluster as cluster;

const ABOUT: &str = "\
A model checker for TLA+ that takes TLC's specs, configs and flags.

Examples:
  tlcrs init                                  a first spec, config, mutation and CI job
  tlcrs Spec.tla                              check it against Spec.cfg
  tlcrs Spec.tla -config Small.cfg -deadlock  another config, and no deadlock check
  tlcrs Spec.tla -c N=5 --max-time 10m        another size, for ten minutes at most
  tlcrs Spec.tla -simulate num=1000           random behaviours
  tlcrs mutate Spec.tla mutations/            does each property catch its defect?
  tlcrs mutate Spec.tla --auto                what would the properties miss?
  tlcrs test configs/                         every config, against its expected result
  tlcrs explore Spec.tla                      step through it, and ask questions
  tlcrs replay bug.itf.json Spec.tla          does a saved trace still violate it?
  tlcrs validate Spec.tla --log run.ndjson    is a real system's log a behaviour of it?
  tlcrs traces Spec.tla --out tests/          behaviours, as tests for an implementation
  tlcrs parse Spec.tla                        syntax, names and levels only
  tlcrs fmt specs/                            the standard layout; --check is for CI
  tlcrs translate Spec.tla                    write the translation of its PlusCal algorithm
  tlcrs eval 'SUBSET {1, 2}'                  the value of an expression
  tlcrs explain dead-handler                  what a warning means, and how to fix it
  tlcrs -jar tla2tools.jar Spec.tla           a Java command line, as it is";

const NOTES: &str = "\
`check` is the default command; `tlcrs check --help` lists its flags. A flag takes one dash or two.";

#[derive(Parser)]
#[command(name = "tlcrs", bin_name = "tlcrs", version, about = ABOUT, after_help = NOTES)]
#[command(args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(Box<check::Args>),
    Mutate(Box<mutate::Args>),
    Test(Box<test::Args>),
    Explore(Box<explore::Args>),
    Replay(Box<replay::Args>),
    Validate(Box<validate::Args>),
    Traces(Box<traces::Args>),
    Parse(parse::Args),
    Fmt(fmt::Args),
    Init(init::Args),
    #[command(name = "tla2sany.SANY", hide = true)]
    Sany(parse::Args),
    Translate(translate::Args),
    #[command(name = "pcal.trans", hide = true)]
    PcalTrans(pcal_trans::Args),
    #[command(name = "formatter.Main", hide = true)]
    Formatter(fmt::JavaArgs),
    Eval(eval::Args),
    Explain(explain::Args),
    Lsp(lsp::Args),
    /// Print the script that completes tlcrs's commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    exhaustion::prepare();
    let code = tlcrs_check::run::on_large_stack(|| match command() {
        Ok(Command::Check(args)) => check::run(*args),
        Ok(Command::Mutate(args)) => mutate::run(&args),
        Ok(Command::Test(args)) => test::run(&args),
        Ok(Command::Explore(args)) => explore::run(&args),
        Ok(Command::Replay(args)) => replay::run(&args),
        Ok(Command::Validate(args)) => validate::run(&args),
        Ok(Command::Traces(args)) => traces::run(&args),
        Ok(Command::Parse(args)) => parse::run(&args),
        Ok(Command::Fmt(args)) => fmt::run(&args),
        Ok(Command::Init(args)) => init::run(&args),
        Ok(Command::Translate(args)) => translate::run(&args),
        Ok(Command::PcalTrans(args)) => pcal_trans::run(&args),
        Ok(Command::Eval(args)) => eval::run(&args),
        Ok(Command::Explain(args)) => explain::run(&args),
        Ok(Command::Sany(args)) => parse::run_as_sany(&args),
        Ok(Command::Formatter(args)) => fmt::run_as_java(&args),
        Ok(Command::Lsp(args)) => lsp::run(&args),
        Ok(Command::Completions { shell }) => completions(shell),
        Err(error) => {
            if error.use_stderr() {
                outputs::abort_unparsed(&Vec::from_iter(std::env::args_os().skip(1)), &error.to_string());
            }
            let printed = error.print();
            if error.use_stderr() || printed.is_err() { BAD_USAGE } else { 0 }
        }
    });
    outputs::finish();
    ExitCode::from(code)
}

fn command() -> Result<Command, clap::Error> {
    let mut line = std::env::args_os();
    let program = line.next().unwrap_or_default();
    let refuse = |reason: String| clap::Error::raw(ErrorKind::InvalidValue, reason + "\n");
    let mut cli = Cli::command();
    let words = java::unwrap(program.as_ref(), line.collect())
        .and_then(|words| tlc_flags::normalise(&cli, words))
        .map_err(refuse)?;
    let mut matches = cli.try_get_matches_from_mut(std::iter::once(program).chain(words))?;
    let mut command = Cli::from_arg_matches_mut(&mut matches).map_err(|error| error.format(&mut cli))?.command;
    if let Command::Check(args) = &mut command {
        args.cluster.validate().map_err(refuse)?;
        args.validate().map_err(refuse)?;
        args.dumps.validate().map_err(refuse)?;
    }
    Ok(command)
}

fn completions(shell: clap_complete::Shell) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tlcrs", &mut script);
    Console::default().line(String::from_utf8_lossy(&script).trim_end());
    0
}
