//! `tlcrs fmt`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tlcrs_check::Diagnostic;
use tlcrs_report::diagnostic;
use tlcrs_report::text::Output;
use walkdir::{DirEntry, WalkDir};

use super::console::Console;
use super::rewrite::{Errors, failed, read, replace_with};

/// The exit code of `--check` for a file that is not formatted.
const UNFORMATTED: u8 = 20;
/// TLC's exit code for a module that does not parse.
const SYNTAX_ERROR: u8 = 150;
const FAILED: u8 = 255;

/// Give modules the standard layout
#[derive(clap::Args)]
pub struct Args {
    /// Modules, or folders with modules at any depth; `-` formats stdin to stdout
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Write nothing; show a diff and exit 20 if a module is not formatted
    #[arg(long)]
    check: bool,
}

/// Format a module in place, as the VS Code extension asks of `formatter.Main`
#[derive(clap::Args)]
pub struct JavaArgs {
    /// The module
    input: PathBuf,
    /// The same file again
    output: PathBuf,
    /// Ignored
    #[arg(short = 'v', long)]
    verbosity: Option<String>,
    // A Java command line brings its class path along.
    #[command(flatten)]
    _library: super::flags::Library,
}

pub fn run_as_java(args: &JavaArgs) -> u8 {
    if args.input != args.output {
        Console::default().stderr("error: tlcrs formats a module in place; use `tlcrs fmt - < IN > OUT`");
        return super::flags::BAD_USAGE;
    }
    run(&Args { paths: vec![args.input.clone()], check: false })
}

type Outcome<T> = Result<T, (u8, Errors)>;

pub fn run(args: &Args) -> u8 {
    let console = Console::default();
    let report = |(code, errors): (u8, Errors)| {
        errors.iter().for_each(|error| console.stderr(&diagnostic::render(error)));
        code
    };
    let one = |path: Outcome<PathBuf>| match path? {
        path if path == Path::new("-") => format_stdin(args.check, &console),
        path => format_file(&path, args.check, &console),
    };
    args.paths.iter().flat_map(|path| modules(path)).map(|path| one(path).unwrap_or_else(report)).max().unwrap_or(0)
}

/// The modules that an argument names. Hidden folders and the Toolbox's copies are passed over.
fn modules(path: &Path) -> Vec<Outcome<PathBuf>> {
    let refuse = |message: String| Err((FAILED, vec![Diagnostic::new(message, None)]));
    let is_module = |path: &Path| path.extension().is_some_and(|extension| extension == "tla");
    if !path.is_dir() {
        return vec![match path.extension() {
            None if path != Path::new("-") => Ok(path.with_extension("tla")),
            Some(_) if !is_module(path) => refuse(format!("{} is not a .tla file", path.display())),
            _ => Ok(path.to_owned()),
        }];
    }
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name.ends_with(".toolbox"))
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() && is_module(entry.path())).then(|| Ok(entry.into_path())),
        Err(error) => Some(refuse(error.to_string())),
    });
    match found.collect::<Vec<_>>() {
        found if found.is_empty() => vec![refuse(format!("{} has no .tla file", path.display()))],
        found => found,
    }
}

fn format_file(path: &Path, check: bool, console: &Console) -> Outcome<u8> {
    let path = path.strip_prefix(".").unwrap_or(path);
    let text = read(path).map_err(|errors| (FAILED, errors))?;
    let formatted = format(&text, path)?;
    if check || *formatted == *text {
        return Ok(compare(&text, &formatted, path, console));
    }
    replace_with(path, &formatted, with_old_bytes).map_err(|errors| (FAILED, errors))?;
    console.line(&format!("Formatted {}", path.display()));
    Ok(0)
}

fn format_stdin(check: bool, console: &Console) -> Outcome<u8> {
    let path = Path::new("<stdin>");
    let mut bytes = Vec::new();
    let mut input = io::stdin().take(tlcrs_syntax::MAX_SOURCE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| (FAILED, failed("read", path, &error)))?;
    let text = String::from_utf8_lossy(&bytes).into();
    let formatted = format(&text, path)?;
    if check {
        return Ok(compare(&text, &formatted, path, console));
    }
    let written = io::stdout().write_all(&with_old_bytes(&formatted, &bytes)).and_then(|()| io::stdout().flush());
    written.map(|()| 0).map_err(|error| (FAILED, failed("write", Path::new("<stdout>"), &error)))
}

fn format(text: &Arc<str>, path: &Path) -> Outcome<String> {
    tlcrs_fmt::format(text).map_err(|error| {
        let code = if matches!(error, tlcrs_fmt::Error::Syntax(_)) { SYNTAX_ERROR } else { FAILED };
        (code, vec![Diagnostic::from_syntax(error.located(), path, text.clone())])
    })
}

fn compare(text: &str, formatted: &str, path: &Path, console: &Console) -> u8 {
    if text == formatted {
        return 0;
    }
    let path = path.display().to_string();
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(text, formatted);
    console.line(&format!("{path} is not formatted"));
    console.document(&diff.unified_diff().header(&path, &path).to_string());
    UNFORMATTED
}

/// Reading replaces bytes that are not UTF-8, as in a Latin-1 comment. Formatting keeps comments in
/// their order, and strings in theirs, so each replacement can be given its bytes back.
fn with_old_bytes(text: &str, old: &[u8]) -> Vec<u8> {
    const REPLACEMENT: &str = "\u{FFFD}";
    let mut originals = old.utf8_chunks().flat_map(|chunk| {
        let genuine = chunk.valid().matches(REPLACEMENT).map(str::as_bytes);
        genuine.chain(Some(chunk.invalid()).filter(|bytes| !bytes.is_empty()))
    });
    let mut parts = text.split(REPLACEMENT);
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        bytes.extend(originals.next().unwrap_or(REPLACEMENT.as_bytes()));
        bytes.extend(part.as_bytes());
    }
    bytes
}
