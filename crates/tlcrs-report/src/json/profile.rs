//! Coverage by expression, the size of a search, and witnesses.

use schemars::JsonSchema;
use serde::Serialize;
use tlcrs_check::size::{Measure as Measured, Trend as Found};
use tlcrs_check::witness::Answer;
use tlcrs_check::{coverage, size, witness};

use super::location::Location;
use super::trace::Trace;
use crate::text::gaps::noun;

/// An operator to which an action hands its steps, with the steps that it made itself.
#[derive(Serialize, JsonSchema)]
pub struct Handler {
    /// With its arguments as they are written, as in `OnVote(m)`.
    call: String,
    location: Location,
    generated: u64,
    distinct: u64,
}

/// How often expressions were evaluated.
#[derive(Serialize, JsonSchema)]
pub struct Expressions {
    /// The number of states whose actions are counted.
    states: u64,
    parts: Vec<Part>,
}

#[derive(Serialize, JsonSchema)]
struct Part {
    /// `guard`, `conjunct`, `disjunct`, `condition`, `premise`, `arm` or `body`.
    kind: &'static str,
    location: Location,
    /// The evaluations that gave anything but FALSE. For an action, those that found a way through it.
    held: u64,
    failed: u64,
}

/// Why the search is as large as it is.
#[derive(Serialize, JsonSchema)]
pub struct Size {
    /// The number of states whose values are counted.
    states: u64,
    /// Those that are most likely to blame come first.
    variables: Vec<Variable>,
    /// The operators that found new states, the most first.
    actions: Vec<Maker>,
    advice: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Variable {
    name: String,
    /// The whole of it, and then its parts.
    paths: Vec<Path>,
}

#[derive(Serialize, JsonSchema)]
struct Path {
    /// As in `log[_][_].term` or `msgs{_}.to`.
    path: String,
    distinct: u64,
    /// Whether `distinct` is a count, and not an estimate.
    exact: bool,
    /// The number that is furthest from zero, if it is a number.
    largest: Option<i64>,
    /// The most elements or entries, if their number varies.
    size: Option<i64>,
    trend: Trend,
}

/// On a walk beyond the search, `stalled` stopped growing and `endless` did not, and `unbounded` is known to have no bound.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Trend {
    Settled,
    Varying,
    Stalled,
    Growing,
    Endless,
    Unbounded,
}

#[derive(Serialize, JsonSchema)]
struct Maker {
    action: String,
    distinct: u64,
}

/// The answer for one `--reach` expression or one `_POSSIBLE` predicate.
#[derive(Serialize, JsonSchema)]
pub struct Witness {
    name: String,
    /// Null if the search ended before that was known.
    reachable: Option<bool>,
    trace: Option<Trace>,
}

impl Handler {
    pub fn new(operator: &coverage::Operator) -> Self {
        let coverage::Steps { generated, distinct } = operator.steps;
        Self { call: operator.call.clone(), location: Location::new(&operator.definition), generated, distinct }
    }
}

impl Expressions {
    pub fn new(coverage: &coverage::Coverage) -> Self {
        let part = |part: &coverage::Part| {
            let coverage::Tally { held, failed } = part.tally;
            Part { kind: noun(part.kind), location: Location::new(&part.location), held, failed }
        };
        Self { states: coverage.states, parts: coverage.parts.iter().map(part).collect() }
    }
}

impl Size {
    pub fn new(size: &size::Size) -> Self {
        let variable =
            |it: &size::Variable| Variable { name: it.name.clone(), paths: it.paths.iter().map(Path::new).collect() };
        Self {
            states: size.states,
            variables: size.variables.iter().map(variable).collect(),
            actions: size
                .makers
                .iter()
                .map(|(action, distinct)| Maker { action: action.clone(), distinct: *distinct })
                .collect(),
            advice: size.advice.clone(),
        }
    }
}

impl Path {
    fn new(path: &size::Path) -> Self {
        let most = |of_number| path.extent.filter(|it| (it.measure == Measured::Number) == of_number).map(|it| it.most);
        let trend = match path.trend {
            Found::Settled(_) => Trend::Settled,
            Found::Varying => Trend::Varying,
            Found::Stalled(_) => Trend::Stalled,
            Found::Growing => Trend::Growing,
            Found::Endless(_) => Trend::Endless,
            Found::Unbounded => Trend::Unbounded,
        };
        let (largest, size) = (most(true), most(false));
        Self { path: path.text.clone(), distinct: path.distinct, exact: path.is_exact, largest, size, trend }
    }
}

impl Witness {
    pub fn new(witness: &witness::Witness) -> Self {
        let reachable = (!matches!(witness.answer, Answer::Unknown)).then(|| witness.trace().is_some());
        Self { name: witness.name.clone(), reachable, trace: witness.trace().map(Trace::new) }
    }
}
