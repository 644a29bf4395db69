//! `tlcrs explore`

mod commands;
mod terminal;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tlcrs_check::behaviours::Explorer;
use tlcrs_check::{Failure, Options};
use tlcrs_report::text::Output;

use super::console::Console;
use super::{flags, outputs};
use commands::{Flow, Shell};

/// Step through a spec, and ask questions of its states
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n\
Where stdin is no terminal, it is a script of such lines. Exit codes: 0 every line succeeded, \
and otherwise that of the first that failed.", commands::help()))]
pub struct Args {
    /// The root module, with or without .tla
    spec: PathBuf,
    /// Begin with this saved trace as the walk
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

pub fn run(args: &Args) -> u8 {
    explore(args).unwrap_or_else(|failure| Console::default().complain(&failure))
}

fn explore(args: &Args) -> Result<u8, Failure> {
    let (spec, mut options, interrupt) =
        (args.model.spec(&args.spec), Options::default(), Arc::new(AtomicBool::new(false)));
    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    options.interrupt = Some(interrupt.clone());
    let explorer = Explorer::new(spec.clone(), options)?;
    outputs::protect_sources(&spec, Some(explorer.model()));
    let mut shell = Shell::new(explorer, args.spec.display().to_string());
    shell.begin(args.trace.as_deref())?;
    let unreadable = |error: io::Error| Failure::other(format!("cannot read stdin: {error}"));
    match io::stdin().is_terminal() && io::stdout().is_terminal() {
        true => terminal::run(&mut shell, &interrupt).map(|()| 0).map_err(unreadable),
        false => script(&mut shell).map_err(unreadable),
    }
}

/// Runs the lines of stdin, and goes on after one that fails.
fn script(shell: &mut Shell) -> io::Result<u8> {
    let (mut code, mut lines) = (0, io::stdin().lines().zip(1..));
    while let Some((line, number)) = lines.next() {
        let mut text = line?.trim_start_matches('\u{feff}').to_owned();
        while commands::is_open(&text)
            && let Some((more, _)) = lines.next()
        {
            text = format!("{text}\n{}", more?);
        }
        if commands::is_blank(&text) {
            continue;
        }
        shell.console.line(&format!("{}> {}", shell.prompt(), text.trim()));
        match shell.run(&text) {
            Ok(Flow::GoOn) => {}
            Ok(Flow::Quit) => break,
            Err(failure) => {
                shell.console.stderr(&format!("error: line {number} of the script failed"));
                shell.console.complain(&failure);
                code = if code == 0 { failure.exit_code() } else { code };
            }
        }
    }
    Ok(code)
}
