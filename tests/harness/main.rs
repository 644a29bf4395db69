//! Runs every `.tla` file under `tests/cases/`. To add a case, drop a file in its topic's folder.
//! `cargo test --test cases liveness/` runs one topic.
//!
//! A file is a module of the file's name, then sections, each opened by a line of its own:
//!
//! ```text
//! ---- MODULE Overflow ----
//! ...
//! ====
//! --- config
//! INIT Init NEXT Next INVARIANT Small
//! --- expect
//! verdict: violated Small
//! trace: 4
//! ```
//!
//! | Section | Holds |
//! |---|---|
//! | `--- module Name` | Another module, for EXTENDS or INSTANCE. |
//! | `--- config` | The config of the next check. Without one, it checks only the ASSUMEs. |
//! | `--- options` | Options of the next check, one a line: `constant: N = 3`, `continue`, `max-states: 9`, `max-depth: 9`, `simulate: 20`, `depth: 5`, `generate`, `depth-first`. |
//! | `--- expect` | Runs a check, and gives its result. A file may have several. |
//!
//! Only `verdict` is required among the lines of `--- expect`:
//!
//! | Line | Means |
//! |---|---|
//! | `verdict: ok` | Or `violated Name...`, `assumption`, `postcondition`, `deadlock`, `error`, `incomplete`, `sampled`, `exited`. |
//! | `exit: 12` | The exit code. |
//! | `generated: 9`, `distinct: 5`, `depth: 3` | The counts. |
//! | `trace: 4` | The number of states in the trace. |
//! | `actions: Put Get` | The names of its steps. |
//! | `last: x = 3` | A variable in its last state. |
//! | `cycle: stuttering`, `cycle: back` | How it goes on for ever. |
//! | `error: text`, `warning: text` | Part of a message or its hint, in any letter case. |
//! | `warnings: 0` | The number of warnings. |
//! | `at: text` | The source that the first error points at. |
//! | `printed: text` | A whole line that the spec prints. |
//!
//! Each check runs with and without optimisation, on one worker and on three. All four must meet
//! the expectations, and agree on the verdict, the counts and the trace. The three workers share
//! every level, however small, and their optimised run is audited. The test `reference` puts the
//! same checks to the reference checker.

mod case;
mod expect;
mod second_opinion;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};

/// Ends a search that a fault has made endless.
const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).expect("it was found there").with_extension("");
        Trial::test(name.display().to_string().replace('\\', "/"), move || run(&path))
    };
    let files = case::files_under(&root);
    let mut trials: Vec<_> = files.iter().cloned().map(trial).collect();
    trials.push(Trial::test("reference", move || second_opinion::on_all(&files)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(path: &Path) -> Result<(), Failed> {
    for check in case::read(path)? {
        let mut plain = None;
        for (optimise, workers) in [(false, 1), (false, 3), (true, 1), (true, 3)] {
            let mut options = check.options.clone();
            options.optimise = optimise;
            options.audit = optimise && workers > 1;
            options.workers = NonZeroUsize::new(workers);
            options.always_parallel = workers > 1;
            options.max_time = Some(PATIENCE);
            let outcome = tlcrs::check(&check.source.spec(), &options);
            if let Some(message) = reference::audit_failure(&outcome) {
                return Err(format!("{}:{}: {message}", path.display(), check.line).into());
            }
            if workers > 1 && !needs_one_worker(&check) && reference::ran_serially(&outcome) {
                return Err(format!("{}:{}: one worker did all the work", path.display(), check.line).into());
            }
            let result = (expect::verdict(&outcome), outcome.counts, outcome.trace.clone());
            let plain = plain.get_or_insert_with(|| result.clone());
            let agrees = || match *plain == result {
                true => Ok(()),
                false => Err(format!("{result:#?}\ndiffers from the plain run's\n{plain:#?}")),
            };
            expect::compare(&check.expected, &outcome).and_then(|()| agrees()).map_err(|difference| {
                let place = format!("{}:{}", path.display(), check.line);
                format!("{place} (optimise: {optimise}, workers: {workers})\n{difference}")
            })?;
        }
    }
    Ok(())
}

fn needs_one_worker(check: &case::Check) -> bool {
    let observes_search = |(_, text): &(String, String)| text.contains("TLCGet") || text.contains("TLCSet");
    check.options.depth_first || check.source.modules.iter().any(observes_search)
}
