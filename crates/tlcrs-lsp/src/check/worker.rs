//! The process that evaluates.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use tlcrs_check::run::{self, Detail, Hooks, lock};
use tlcrs_check::{Options, Outcome};
use tlcrs_report::text;

use super::job::Job;
use super::report;

/// How long a search may overrun its budget, to finish a state or to explain a violation.
const GRACE: Duration = Duration::from_secs(1);
/// A search that has taken more than this fraction of the budget is not run again to count handlers.
const SLOWDOWN_OF_COUNTING: u32 = 4;
/// The most characters of a value that are shown.
const LONGEST_VALUE: usize = 2000;

/// Reads a job from stdin, writes its answer to stdout, and ends the process.
pub fn work() -> ! {
    let Ok(job) = io::read_to_string(io::stdin()).and_then(|text| Ok(serde_json::from_str::<Job>(&text)?)) else {
        std::process::exit(1)
    };
    forbid_files();
    let started = Instant::now();
    let mut options = Options::default();
    (options.allow_exec, options.allow_write) = (false, false);
    options.max_time = Some(job.budget);
    // The editor needs the other half.
    options.workers = NonZeroUsize::new(options.worker_count().div_ceil(2));
    if let Some(name) = &job.evaluate {
        answer_at(started + job.budget, Arc::new(Mutex::new(None::<String>)));
        let value = run::evaluate(name, &job.spec(), &options, &|_| {});
        answer(value.ok().map(|value| shortened(text::wrapped(&value))));
    }
    let so_far = Arc::new(Mutex::new(report::new(&job, None, &Outcome::out_of_time())));
    answer_at(started + job.budget + GRACE, so_far.clone());
    let model =
        run::load(&job.spec()).unwrap_or_else(|failure| answer(report::new(&job, None, &Outcome::failed(failure))));
    let mut outcome = run::check(&model, &options, &Default::default(), Hooks { explain: true, ..Hooks::silent() });
    *lock(&so_far) = report::new(&job, Some(&model), &outcome);

    // To count the `OnVote(m)` of `\E m \in msgs : OnVote(m) \/ …` slows a search, so it comes second, if there is time.
    if outcome.verdict.is_ok() && started.elapsed() < job.budget / SLOWDOWN_OF_COUNTING {
        answer_at(started + job.budget, so_far.clone());
        let mut hooks = Hooks::silent();
        hooks.inspection.detail = Some(Detail::Coverage);
        options.vacuity = false;
        let again = run::check(&model, &options, &Default::default(), hooks);
        outcome.activity.coverage = again.activity.coverage.filter(|_| again.verdict.is_ok());
    }
    answer(report::new(&job, Some(&model), &outcome))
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

/// Answers with what there is by then, unless the work has ended.
fn answer_at<T: Serialize + Send + 'static>(deadline: Instant, so_far: Arc<Mutex<T>>) {
    std::thread::spawn(move || {
        std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
        answer(&*lock(&so_far))
    });
}

fn shortened(mut value: String) -> String {
    if value.len() > LONGEST_VALUE {
        value.truncate(value.floor_char_boundary(LONGEST_VALUE));
        value.push('…');
    }
    value
}
