//! `tlcrs parse`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::failure::Cause;
use tlcrs_check::{Diagnostic, Failure, run, warnings};
use tlcrs_model::{Class, FileId};
use tlcrs_report::text;
use tlcrs_report::text::Output;

use super::console::Console;
use super::{flags, sany};

/// Check the syntax, names, arities and levels of modules, as SANY does, and give the warnings that need no search
#[derive(clap::Args)]
pub struct Args {
    /// The modules
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Stop after the grammar, and read no other module
    #[arg(long)]
    syntax_only: bool,
    /// The config that the warnings take into account [default: the module's name with .cfg, if that fits]
    #[arg(long, value_name = "FILE", conflicts_with = "syntax_only")]
    config: Option<PathBuf>,
    /// Exit 20 in place of 0 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    library: flags::Library,
}

pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let mut code = 0;
    for file in &args.files {
        let result = match args.syntax_only {
            true => grammar(file, &console).map(|()| 0),
            false => semantics(args, file, &console),
        };
        match result {
            Ok(warnings) if warnings > 0 && args.deny_warnings => code = code.max(UNEXPECTED),
            Ok(_) => {}
            Err(failure) => {
                text::parser_errors(&console, &failure);
                text::failure(&console, &failure, None);
                code = code.max(failure.exit_code());
            }
        }
    }
    if code == UNEXPECTED {
        console.stderr("The modules fail because of their warnings (--deny-warnings).");
    }
    code
}

/// For the class `tla2sany.SANY`. A person at a terminal gets the usual messages.
pub fn run_as_sany(args: &Args) -> u8 {
    let console = Console::default();
    if console.shows_both_streams() || args.syntax_only || args.config.is_some() {
        return run(args);
    }
    let one = |file: &PathBuf| match sany::parse(&args.library.spec(file), &console) {
        Ok(warnings) if warnings > 0 && args.deny_warnings => UNEXPECTED,
        Ok(_) => 0,
        Err(failure) => failure.exit_code(),
    };
    args.files.iter().map(one).max().unwrap_or(0)
}

/// Returns the number of warnings.
fn semantics(args: &Args, file: &Path, console: &Console) -> Result<usize, Failure> {
    let mut spec = args.library.spec(file);
    spec.config = args.config.clone();
    let modules = run::parse(&spec)?;
    text::modules(console, modules.sources());
    let warnings = match args.config {
        Some(_) => warnings::of_model(&run::configure(modules.clone(), &spec)?),
        None => warnings::of_modules(&modules, &spec),
    };
    for warning in &warnings {
        // SANY gives some of the loader's warnings, and none of the others.
        let is_loaders = modules.warnings().iter().any(|found| found.kind == warning.kind);
        if is_loaders { text::warning(console, warning) } else { text::side_warning(console, warning) }
    }
    Ok(warnings.len())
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
    let errors = tlcrs_syntax::parse_file_recovering(&text, FileId::default()).errors.into_iter();
    let errors = errors.map(|error| Diagnostic::from_syntax(error, &file, text.clone())).collect();
    Failure::of_any(Cause::Load(Class::Syntax), errors).map_or(Ok(()), Err)
}
