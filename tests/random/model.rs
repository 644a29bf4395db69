//! A generated module with its config, and what checking it gives.

use std::fmt::{self, Display, Formatter};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use tlcrs::{Options, Outcome, Spec, Verdict};

/// The search of a larger model is cut off here, at the same state in every mode.
const MOST_STATES: u64 = 3_000;
/// A few models have hardly any states and millions of steps. They are passed over.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Model {
    /// The text of the module `Random`, without its first and last lines.
    pub body: String,
    /// The same for a module `Inner`.
    pub inner: Option<String>,
    pub config: String,
}

impl Model {
    /// The name and the whole text of each module, the root first.
    pub fn modules(&self) -> Vec<(&'static str, String)> {
        let inner = self.inner.as_ref().map(|body| ("Inner", body));
        let framed = |(name, body)| (name, format!("---- MODULE {name} ----\n{body}====\n"));
        let root = [("Random", &self.body)].into_iter();
        root.chain(inner).map(framed).collect()
    }

    pub fn check(&self, optimise: bool, workers: usize) -> Outcome {
        let mut spec = Spec::from_text("Random", "").config_text(&self.config);
        for (name, text) in self.modules() {
            spec = spec.module_text(name, &text);
        }
        let mut options = Options::default();
        options.optimise = optimise;
        options.workers = NonZeroUsize::new(workers);
        options.max_states = Some(MOST_STATES);
        options.max_time = Some(if optimise { 30 * PATIENCE } else { PATIENCE });
        tlcrs::check(&spec, &options)
    }

    /// The outcome of the plain run, if the optimised ones have the same.
    pub fn check_in_all_modes(&self) -> Result<Outcome, String> {
        let start = Instant::now();
        let plain = self.check(false, 1);
        if plain.exit_code() == 150 {
            return Err(self.blame(&format!("is ill formed: {}", summary(&plain))));
        }
        // The verdict does not tell: a run that is out of time may still report a lasso.
        if start.elapsed() >= PATIENCE {
            return Ok(plain);
        }
        for workers in [1, 3] {
            let quick = self.check(true, workers);
            let (expected, found) = (summary(&plain), summary(&quick));
            // The plain run also tests each step against the fair actions, so it may meet their error sooner.
            let fails = |outcome: &Outcome| matches!(outcome.verdict, Verdict::Error(_));
            let both_fail = self.config.contains("SPECIFICATION") && fails(&plain) && fails(&quick);
            if expected != found && !both_fail {
                let both = format!("plain: {expected}\noptimised, {workers} workers: {found}");
                return Err(self.blame(&both));
            }
        }
        Ok(plain)
    }

    pub fn blame(&self, complaint: &str) -> String {
        format!("{self}\n{complaint}")
    }
}

/// In the form of a file under `tests/cases/`.
impl Display for Model {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, (name, text)) in self.modules().into_iter().enumerate() {
            if at > 0 {
                writeln!(f, "--- module {name}")?;
            }
            f.write_str(&text)?;
        }
        write!(f, "--- config\n{}", self.config)
    }
}

/// All that no mode may change: the verdict, the error, the counts and the trace.
pub fn summary(outcome: &Outcome) -> String {
    let (exit, violated) = (outcome.exit_code(), outcome.verdict.violated());
    let mut lines = vec![format!("exit {exit} {violated:?} {:?}", outcome.counts)];
    if let Verdict::Error(failure) = &outcome.verdict {
        lines.push(failure.to_string());
    }
    for state in outcome.trace.iter().flat_map(|trace| &trace.states) {
        let values = state.variables.iter().map(|(name, value)| match value {
            Some(value) => format!(" {name} = {value}"),
            None => format!(" {name} unassigned"),
        });
        let action = state.action.as_ref().map_or("Init", |action| &action.name);
        lines.push(format!("{action}:{}", values.collect::<String>()));
    }
    let cycle = outcome.trace.as_ref().and_then(|trace| trace.cycle.as_ref());
    lines.extend(cycle.map(|cycle| format!("{cycle:?}")));
    lines.join("\n  ")
}
