//! `tlcrs eval`

use std::path::PathBuf;

use tlcrs_check::{Options, run};
use tlcrs_report::diagnostic;
use tlcrs_report::text;
use tlcrs_report::text::Output;

use super::console::Console;
use super::flags;

/// Print the value of a constant expression
#[derive(clap::Args)]
pub struct Args {
    /// The expression
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// The module whose definitions it may use; without one, those of the built-in modules
    spec: Option<PathBuf>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

/// Stdout holds the value, after whatever the expression prints, and never an error.
pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let spec = args.model.spec(&args.spec.clone().unwrap_or_default());
    let mut options = Options::default();
    args.evaluation.apply(&mut options);
    match run::evaluate(&args.expression, &spec, &options, &|line| console.line(line)) {
        Ok(value) => {
            console.line(&text::wrapped(&value));
            0
        }
        Err(failure) => {
            for error in failure.errors() {
                console.stderr(&diagnostic::render(error));
            }
            failure.exit_code()
        }
    }
}
