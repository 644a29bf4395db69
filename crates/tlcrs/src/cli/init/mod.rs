//! `tlcrs init`

mod constants;
mod outline;
mod roles;

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tlcrs_check::{Diagnostic, run};
use tlcrs_report::text::Output;
use tlcrs_report::{diagnostic, text};

use super::console::Console;
use super::flags::{self, BAD_USAGE};
use super::rewrite::{Errors, failed};
use outline::Outline;

const WORKFLOW: &str = include_str!("starter/specs.yml");

/// Write a first spec, config, mutation and CI job, or a config for a spec that you have
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write in, or the .tla file that needs a config
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Have the CI job install tlcrs with the GitHub Action of this repository
    #[arg(long, value_name = "OWNER/NAME", value_parser = repository)]
    #[arg(default_value = option_env!("TLCRS_ACTION"))]
    action: Option<String>,
    #[command(flatten)]
    library: flags::Library,
}

fn repository(text: &str) -> Result<String, &'static str> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    match text.split_once('/') {
        Some((owner, name)) if is_name(owner) && is_name(name) => Ok(text.to_owned()),
        _ => Err("expected a repository on GitHub, as OWNER/NAME"),
    }
}

pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let spec = args.path.with_extension("tla");
    let is_spec = !args.path.is_dir() && (spec == args.path || spec.is_file());
    let result = if is_spec { configure(&spec, args, &console) } else { start(args, &console) };
    result.unwrap_or_else(|errors| {
        errors.iter().for_each(|error| console.stderr(&diagnostic::render(error)));
        BAD_USAGE
    })
}

fn start(args: &Args, console: &Console) -> Result<u8, Errors> {
    let folder = args.path.strip_prefix(".").unwrap_or(&args.path);
    let files = [
        ("specs/Booking.tla", include_str!("starter/Booking.tla")),
        ("specs/Booking.cfg", include_str!("starter/Booking.cfg")),
        ("specs/mutations/double-refund.mutation", include_str!("starter/double-refund.mutation")),
        (".github/workflows/specs.yml", &workflow(args.action.as_deref())),
    ];
    create(&files.map(|(name, text)| (folder.join(name), text)), console)?;
    console.line(&format!("\nCheck it with: tlcrs {}", quoted(&folder.join("specs/Booking.tla"))));
    Ok(0)
}

/// The CI job. With the Action, it fetches a release and compiles nothing.
fn workflow(action: Option<&str>) -> String {
    let (Some(action), Some(start), Some(end)) = (action, WORKFLOW.find("      # Set"), WORKFLOW.find("      - run:"))
    else {
        return WORKFLOW.to_owned();
    };
    let step = format!("      - uses: {action}@v{}\n        with:\n          paths: \"\"\n", env!("CARGO_PKG_VERSION"));
    [&WORKFLOW[..start], &step, &WORKFLOW[end..]].concat()
}

fn configure(path: &Path, args: &Args, console: &Console) -> Result<u8, Errors> {
    let modules = match run::parse(&args.library.spec(path)) {
        Ok(modules) => modules,
        Err(failure) => {
            text::parser_errors(console, &failure);
            text::failure(console, &failure, None);
            return Ok(failure.exit_code());
        }
    };
    let outline = Outline::of(modules.sources());
    let constants = constants::guess(&outline);
    let roles = roles::guess(&outline, &modules);

    let mut config = String::from("\\* Guessed from the spec by `tlcrs init`. Read it before you trust a result.\n");
    let sections = [
        ("SPECIFICATION", &roles.specification),
        ("INIT", &roles.init),
        ("NEXT", &roles.next),
        ("CONSTANTS", &constants.entries),
        ("CONSTRAINTS", &roles.constraints),
        ("INVARIANTS", &roles.invariants),
        ("PROPERTIES", &roles.properties),
    ];
    for (keyword, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        let _ = writeln!(config, "\n{keyword}\n    {}", lines.join("\n    "));
    }
    let notes = [constants.notes, roles.notes].concat();
    config.extend(notes.iter().map(|note| format!("\n\\* {note}\n")));

    create(&[(path.with_extension("cfg"), &config)], console)?;
    notes.iter().for_each(|note| console.line(note));
    console.line(&format!("\nIt is a guess, so read it. Then check the spec with: tlcrs {}", quoted(path)));
    Ok(0)
}

/// Writes all of the files or, if one exists, none.
fn create(files: &[(PathBuf, &str)], console: &Console) -> Result<(), Errors> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(vec![Diagnostic::new(format!("{} exists, so nothing is written", path.display()), None)]);
    }
    for (path, text) in files {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            File::create_new(path)?.write_all(text.as_bytes())
        };
        write().map_err(|error| failed("write", path, &error))?;
        console.line(&format!("Wrote {}", path.display()));
    }
    Ok(())
}

fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).map_or_else(|_| path.to_string(), Into::into)
}
