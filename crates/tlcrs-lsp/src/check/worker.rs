//! The process that evaluates.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;
use tlcrs_check::run::{self, Hooks};
use tlcrs_check::{Options, Outcome};
use tlcrs_report::text;

use super::job::Job;
use super::report;

/// How long a search may overrun its budget, to finish a state or to explain a violation.
const GRACE: Duration = Duration::from_secs(1);
/// The most characters of a value that are shown.
const LONGEST_VALUE: usize = 2000;

/// Reads a job from stdin, writes its answer to stdout, and ends the process.
pub fn work() -> ! {
    let Ok(job) = io::read_to_string(io::stdin()).and_then(|text| Ok(serde_json::from_str::<Job>(&text)?)) else {
        std::process::exit(1)
    };
    forbid_files();
    let mut options = Options::default();
    (options.allow_exec, options.allow_write) = (false, false);
    options.max_time = Some(job.budget);
    // The editor needs the other half.
    options.workers = NonZeroUsize::new(options.worker_count().div_ceil(2));
    if let Some(name) = &job.evaluate {
        answer_after(job.budget, None::<String>);
        let value = run::evaluate(name, &job.spec(), &options, &|_| {});
        answer(value.ok().map(|value| shortened(text::wrapped(&value))));
    }
    answer_after(job.budget + GRACE, report::new(&job, None, &Outcome::out_of_time()));
    match run::load(&job.spec()) {
        Err(failure) => answer(report::new(&job, None, &Outcome::failed(failure))),
        Ok(model) => {
            let store = Default::default();
            let outcome = run::check(&model, &options, &store, Hooks { explain: true, ..Hooks::silent() });
            answer(report::new(&job, Some(&model), &outcome))
        }
    }
}

/// Where the system can, it keeps even the search's own scratch file empty.
fn forbid_files() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        let _ = setrlimit(Resource::Fsize, Rlimit { current: Some(0), maximum: Some(0) });
    }
}

/// The first answer is the only one, since the lock is held to the end.
fn answer(answer: impl Serialize) -> ! {
    let mut stdout = io::stdout().lock();
    let written = serde_json::to_vec(&answer).map_err(io::Error::from).and_then(|bytes| stdout.write_all(&bytes));
    std::process::exit(written.and_then(|()| stdout.flush()).is_err().into())
}

fn answer_after(time: Duration, fallback: impl Serialize + Send + 'static) {
    std::thread::spawn(move || {
        std::thread::sleep(time);
        answer(fallback)
    });
}

fn shortened(mut value: String) -> String {
    if value.len() > LONGEST_VALUE {
        value.truncate(value.floor_char_boundary(LONGEST_VALUE));
        value.push('…');
    }
    value
}
