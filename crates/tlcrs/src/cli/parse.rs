//! `tlcrs parse`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_check::failure::Cause;
use tlcrs_check::{Diagnostic, Failure, run};
use tlcrs_model::{Class, FileId};
use tlcrs_report::text;
use tlcrs_report::text::Output;

use super::console::Console;
use super::flags;

/// Check the syntax, names, arities and levels of modules, as SANY does
#[derive(clap::Args)]
pub struct Args {
    /// The modules
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Stop after the grammar, and read no other module
    #[arg(long)]
    syntax_only: bool,
    #[command(flatten)]
    library: flags::Library,
}

pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let mut code = 0;
    for file in &args.files {
        let result = match args.syntax_only {
            true => grammar(file, &console),
            false => semantics(args, file, &console),
        };
        if let Err(failure) = result {
            text::parser_errors(&console, &failure);
            text::failure(&console, &failure, None);
            code = code.max(failure.exit_code());
        }
    }
    code
}

fn semantics(args: &Args, file: &Path, console: &Console) -> Result<(), Failure> {
    let modules = run::parse(&args.library.spec(file))?;
    text::modules(console, modules.sources());
    for warning in modules.warnings() {
        text::warning(console, &Diagnostic::from_load(warning, modules.sources()));
    }
    Ok(())
}

fn grammar(file: &Path, console: &Console) -> Result<(), Failure> {
    let failed = |error| Failure::new(Cause::Load(Class::Syntax), error);
    let file = match file.extension() {
        Some(_) => file.to_owned(),
        None => file.with_extension("tla"),
    };
    console.line(&format!("Parsing file {}", file.display()));
    let text: Arc<str> = tlcrs_model::Sources::new()
        .read(&file)
        .map_err(|error| failed(Diagnostic::new(format!("cannot read {}: {error}", file.display()), None)))?;
    match tlcrs_syntax::parse_file(&text, FileId::default()) {
        Ok(_) => Ok(()),
        Err(error) => Err(failed(Diagnostic::from_syntax(error, &file, text))),
    }
}
