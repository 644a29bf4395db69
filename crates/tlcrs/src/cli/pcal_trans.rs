//! `tlcrs -cp tla2tools.jar pcal.trans`, which also writes a .old file and the top of the .cfg.

use std::path::{Path, PathBuf};

use tlcrs_check::{Diagnostic, Location};
use tlcrs_pluscal::{Checksums, Options, Translation};
use tlcrs_report::text::Output;
use tlcrs_syntax::LineIndex;

use super::console::Console;
use super::flags;
use super::rewrite::{Errors, copy, read, replace};
use super::translate::{Flags, Module, NO_ALGORITHM, fail};

/// In a .cfg, what stands above this line is the translator's.
const DIVIDER: &str = "\\* Add statements after this line.";

/// Translate a PlusCal algorithm as pcal.trans does
#[derive(clap::Args)]
pub struct Args {
    /// The module
    file: PathBuf,
    /// Leave the .cfg alone
    #[arg(long)]
    nocfg: bool,
    /// Do not keep the old text in a .old file
    #[arg(long)]
    noold: bool,
    /// Add the labels that are missing, and list them
    #[arg(long = "reportLabels")]
    report_labels: bool,
    /// The version of PlusCal that the algorithm was written for
    #[arg(long, value_parser = Options::parse_version)]
    version: Option<u32>,
    /// End the lines of the module in LF
    #[arg(long = "unixEOL")]
    unix_line_ends: bool,
    #[command(flatten)]
    flags: Flags,
    // A Java command line brings its class path along.
    #[command(flatten)]
    _library: flags::Library,
}

pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let Err(errors) = translate(args, &console) else { return 0 };
    // A terminal is spared these, since the errors are drawn on stderr.
    if !console.shows_both_streams() {
        errors.iter().for_each(|error| console.line(&unrecoverable(error)));
    }
    fail(&console, &errors)
}

/// An error in the layout that editors read from pcal.trans. They pass over the one for a missing algorithm.
fn unrecoverable(error: &Diagnostic) -> String {
    let hint = error.hint.as_ref().map_or(String::new(), |hint| format!("; {hint}"));
    let text = match error.location.as_ref().map(Location::start) {
        None if error.message.ends_with(NO_ALGORITHM) => "Beginning of algorithm string --algorithm not found".into(),
        None => format!("{}{hint} at line 1, column 1", error.message),
        Some((line, column)) => format!("{}{hint} at line {line}, column {column}", error.message),
    };
    format!("\nUnrecoverable error:\n -- {}.", text.replace('\n', " "))
}

fn translate(args: &Args, console: &Console) -> Result<(), Errors> {
    let mut options =
        Options { no_config: args.nocfg, no_backup: args.noold, version: args.version, ..args.flags.options() };
    options.add_labels |= args.report_labels;
    let module = Module::read(&args.file, console)?;
    let (translation, text) = module.translate(&module.document()?, &options, Checksums::OnlyUpdate)?;
    if args.report_labels {
        let lines = LineIndex::new(&module.text);
        let added = translation.outline.labels().filter(|(_, label)| label.span.is_none());
        for (index, (_, label)) in added.enumerate() {
            let at = lines.position(&module.text, label.extent.start);
            let title = if index == 0 { "The following labels were added:\n" } else { "" };
            console.line(&format!("{title}  {} at line {}, column {}", label.name, at.line, at.column));
        }
    }
    console.line("Parsing completed.\nTranslation completed.");
    if !translation.options.no_backup {
        copy(&module.path, &module.path.with_extension("old"))?;
    }
    write(console, &module.path, &if args.unix_line_ends { text.replace("\r\n", "\n") } else { text })?;
    if !translation.options.no_config {
        let path = module.path.with_extension("cfg");
        let old = if path.exists() { read(&path)? } else { "".into() };
        write(console, &path, &config(&old, &translation))?;
    }
    Ok(())
}

fn write(console: &Console, path: &Path, text: &str) -> Result<(), Errors> {
    replace(path, text).map(|()| console.line(&format!("New file {} written.", path.display())))
}

/// The user's part of a config, under the statements that the translation needs.
fn config(old: &str, translation: &Translation) -> String {
    let (mark, old) = old.strip_prefix('\u{FEFF}').map_or(("", old), |rest| ("\u{FEFF}", rest));
    let mut own: Vec<_> = old.lines().collect();
    match own.iter().position(|line| line.contains(DIVIDER)) {
        Some(divider) => drop(own.drain(..divider)),
        None => own.insert(0, DIVIDER),
    }
    let names_spec = |line: &&str| line.split("\\*").next().is_some_and(|code| code.contains("SPECIFICATION"));
    let statements = [
        (!own.iter().any(names_spec), "SPECIFICATION Spec"),
        (translation.options.termination, "PROPERTY Termination"),
        (translation.uses_default_value, "CONSTANT defaultInitValue = defaultInitValue"),
    ];
    let lines = statements.into_iter().filter_map(|(is_needed, line)| is_needed.then_some(line)).chain(own);
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    [mark].into_iter().chain(lines.flat_map(|line| [line, newline])).collect()
}
