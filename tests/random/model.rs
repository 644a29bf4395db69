//! A generated module with its config, and what checking it gives.

use std::fmt::{self, Display, Formatter};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use reference::Source;
use serde::{Deserialize, Serialize};
use tlcrs::{Options, Outcome, Verdict};

/// The search of a larger model is cut off here, at the same state in every mode.
pub const MOST_STATES: u64 = 3_000;
/// A few models have hardly any states and millions of steps. They are passed over.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    /// The text of the module `Random`, without its first and last lines.
    pub body: String,
    /// The same for a module `Inner`.
    pub inner: Option<String>,
    pub config: String,
    /// More lines of the config, which a check may leave out.
    pub claims: Vec<Claim>,
}

/// How a model is checked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Plain,
    Optimised,
    /// Optimised, and each saving is compared with the plain way.
    Audited,
}

/// An invariant or a property.
#[derive(Clone, Serialize, Deserialize)]
pub struct Claim {
    pub keyword: String,
    pub name: String,
}

impl Model {
    pub fn source(&self) -> Source {
        let inner = self.inner.as_ref().map(|body| ("Inner", body));
        let framed = |(name, body): (&str, _)| (name.to_owned(), format!("---- MODULE {name} ----\n{body}====\n"));
        let modules = [(Source::USUAL_ROOT, &self.body)].into_iter().chain(inner).map(framed).collect();
        let claims: String = self.claims.iter().map(|claim| format!("{} {}\n", claim.keyword, claim.name)).collect();
        Source { modules, config: format!("{}{claims}", self.config), constants: Vec::new() }
    }

    pub fn without(&self, claims: &[&str]) -> Model {
        let mut model = self.clone();
        model.claims.retain(|claim| !claims.contains(&&*claim.name));
        model
    }

    /// Several workers share every level, however small.
    pub fn check(&self, mode: Mode, workers: usize, most_states: u64) -> Outcome {
        let mut options = Options::default();
        options.optimise = mode != Mode::Plain;
        options.audit = mode == Mode::Audited;
        options.workers = NonZeroUsize::new(workers);
        options.always_parallel = workers > 1;
        options.max_states = Some(most_states);
        options.max_time = Some(if options.optimise { 30 * PATIENCE } else { PATIENCE });
        let outcome = tlcrs::check(&self.source().spec(), &options);
        assert!(workers == 1 || !reference::ran_serially(&outcome), "one worker did all the work");
        outcome
    }

    /// The outcome of the plain run, if the optimised ones have the same.
    pub fn check_in_all_modes(&self, most_states: u64) -> Result<Outcome, String> {
        let start = Instant::now();
        let plain = self.check(Mode::Plain, 1, most_states);
        if plain.exit_code() == 150 {
            return Err(self.blame(&format!("is ill formed: {}", summary(&plain))));
        }
        // The verdict does not tell: a run that is out of time may still report a lasso.
        if start.elapsed() >= PATIENCE {
            return Ok(plain);
        }
        for (mode, workers) in [(Mode::Optimised, 1), (Mode::Audited, 3)] {
            let quick = self.check(mode, workers, most_states);
            self.require_clean_audit(&quick)?;
            let (expected, found) = (summary(&plain), summary(&quick));
            // The plain run also tests each step against the fair actions, so it may meet their error sooner.
            let fails = |outcome: &Outcome| matches!(outcome.verdict, Verdict::Error(_));
            let both_fail = self.config.contains("SPECIFICATION") && fails(&plain) && fails(&quick);
            if expected != found && !both_fail {
                let both = format!("plain: {expected}\n{mode:?}, {workers} workers: {found}");
                return Err(self.blame(&both));
            }
        }
        Ok(plain)
    }

    pub fn require_clean_audit(&self, outcome: &Outcome) -> Result<(), String> {
        reference::audit_failure(outcome).map_or(Ok(()), |_| Err(self.blame(&summary(outcome))))
    }

    pub fn blame(&self, complaint: &str) -> String {
        format!("{self}\n{complaint}")
    }
}

/// In the form of a file under `tests/cases/`.
impl Display for Model {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Source { modules, config, .. } = self.source();
        for (at, (name, text)) in modules.into_iter().enumerate() {
            if at > 0 {
                writeln!(f, "--- module {name}")?;
            }
            f.write_str(&text)?;
        }
        write!(f, "--- config\n{config}")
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
