//! `tlcrs traces`

use std::path::{Path, PathBuf};

use tlcrs_check::behaviours::{Cover, Generated, generate};
use tlcrs_check::{Failure, Options, Simulation, Verdict, run};
use tlcrs_report::behaviours;
use tlcrs_report::text::{Form, Output, plural};

use super::console::Console;
use super::{flags, outputs, replay};

const PREFIX: &str = "trace-";

/// Write behaviours of a spec, as tests for its implementation
#[derive(clap::Args)]
#[command(after_help = "\
The files are trace-0001.itf.json and so on, or trace-0001.ndjson. They replace those of an earlier run.

Exit codes: 0 all that was asked for is covered, 12 or 13 the spec violates something and those steps are left out, \
30 the search gave up, 75 and 76 evaluation error, 255 other error.")]
pub struct Args {
    /// The root module, with or without .tla
    spec: PathBuf,
    /// What the behaviours cover together [default: actions]
    #[arg(long, value_name = "WHAT")]
    cover: Option<Coverage>,
    /// Write N random behaviours, which --seed decides
    #[arg(long, value_name = "N", conflicts_with = "cover", value_parser = clap::value_parser!(u64).range(1..))]
    random: Option<u64>,
    /// The folder for the files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The form of each file
    #[arg(long, value_name = "FORM", default_value = "itf")]
    format: Format,
    /// The most steps in a behaviour, unless it takes more to reach what it is to cover
    #[arg(long, value_name = "N", default_value_t = Simulation::default().depth)]
    depth: u32,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Coverage {
    /// Every action
    Actions,
    /// Every edge of the state graph
    Transitions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The Informal Trace Format, with each step as Quint's model-based testing reads it
    Itf,
    /// A log, as `tlcrs validate` reads it
    Ndjson,
}

pub fn run(args: &Args) -> u8 {
    write_all(args).unwrap_or_else(|failure| Console::default().complain(&failure))
}

fn write_all(args: &Args) -> Result<u8, Failure> {
    let (spec, mut options) = (args.model.spec(&args.spec), Options::default());
    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    let model = run::load(&spec)?;
    outputs::protect_sources(&spec, Some(&model));
    clear(&args.out)?;
    let cover = match (args.random, args.cover) {
        (Some(count), _) => Cover::Random(count),
        (None, Some(Coverage::Transitions)) => Cover::Transitions,
        (None, _) => Cover::Actions,
    };
    let (source, mut written, mut files, mut steps) = (args.spec.display().to_string(), Ok(()), 0, 0);
    let generated = generate(&model, cover, args.depth, &options, &mut |init, trace| {
        (files, steps) = (files + 1, steps + trace.states.len() as u64 - 1);
        let (extension, text) = match args.format {
            Format::Itf => ("itf.json", behaviours::itf(&trace, &source, "A behaviour from tlcrs traces", init)),
            Format::Ndjson => ("ndjson", behaviours::log(&trace)),
        };
        written = outputs::save(&args.out.join(format!("{PREFIX}{files:04}.{extension}")), &text);
        written.is_ok()
    });
    written?;

    let console = Console::default();
    console.line(&format!(
        "Wrote {} of {} in all to {}.",
        plural(files, "trace"),
        plural(steps, "step"),
        args.out.display()
    ));
    if files > 0 {
        console.line(&summary(&generated));
    }
    let Some(outcome) = generated.shortfall else { return Ok(0) };
    match outcome.verdict {
        Verdict::Incomplete(_) => {
            console.line(&format!("The search is incomplete: {}.", behaviours::finding(&outcome)))
        }
        _ => replay::finding(&console, &outcome, Form::Explained),
    }
    if files > 0 && !matches!(outcome.verdict, Verdict::Incomplete(_)) {
        console.line("The traces leave out every step that fails.");
    }
    Ok(outcome.exit_code())
}

fn summary(Generated { edges, states, actions, missed, .. }: &Generated) -> String {
    let graph = edges.map(|edges| {
        format!("all {} between {}, and ", plural(edges as u64, "transition"), plural(*states as u64, "state"))
    });
    let never = if missed.is_empty() { String::new() } else { format!(" Never taken: {}", missed.join(", ")) };
    format!(
        "They cover {}{} of {}.{never}",
        graph.unwrap_or_default(),
        actions - missed.len(),
        plural(*actions as u64, "action")
    )
}

/// Removes the files of an earlier run, which a test suite would go on reading. Any other file that has such a
/// name ends the run before one is touched.
fn clear(folder: &Path) -> Result<(), Failure> {
    let is_named_so = |path: &PathBuf| {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
        let number = name.and_then(|name| name.strip_suffix(".itf.json").or(name.strip_suffix(".ndjson")));
        number.is_some_and(|number| number.len() >= 4 && number.bytes().all(|digit| digit.is_ascii_digit()))
    };
    let entries =
        std::fs::create_dir_all(folder).and_then(|()| folder.read_dir()?.map(|entry| Ok(entry?.path())).collect());
    let mut earlier: Vec<PathBuf> = entries.map_err(|error| outputs::unwritable(folder, &error))?;
    earlier.retain(is_named_so);
    for path in &earlier {
        outputs::check_free("--out", path)?;
        if !outputs::is_ours(path) {
            return Err(Failure::other(format!("--out would replace {}, which tlcrs did not write", path.display())));
        }
    }
    earlier.iter().try_for_each(|path| std::fs::remove_file(path).map_err(|error| outputs::unwritable(path, &error)))
}
