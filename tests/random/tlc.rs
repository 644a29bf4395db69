//! Checks generated models in TLC too, and compares the verdicts and the counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tlcrs::{Outcome, Verdict, ViolationKind};

use crate::behaviours::Question;
use crate::compare::EARLY;
use crate::dice::Dice;
use crate::jvm::{Classes, Jvm, STRINGS};
use crate::model::{Mode, Model, summary};
use crate::{protocols, specs, values};

/// A run leaves threads and classes behind, so a JVM serves only so many.
const RUNS_PER_JVM: usize = 500;
/// Only a finished search has counts to compare, so a model with more states is passed over.
const MOST_STATES: u64 = 300;
const EXPRESSIONS_PER_MODULE: usize = 25;

#[derive(Debug, PartialEq)]
enum Finding {
    Holds {
        generated: u64,
        distinct: u64,
    },
    Deadlock {
        trace: usize,
    },
    /// An invariant or an action property.
    Unsafe {
        trace: usize,
    },
    NotLive,
    Error,
}

impl Finding {
    fn ours(outcome: &Outcome) -> Option<Self> {
        let trace = outcome.trace.as_ref().map_or(0, |it| it.states.len());
        Some(match &outcome.verdict {
            Verdict::Ok => Self::Holds { generated: outcome.counts.generated, distinct: outcome.counts.distinct },
            Verdict::Deadlock => Self::Deadlock { trace },
            Verdict::Violated(violation) => match violation.kind {
                ViolationKind::Liveness => Self::NotLive,
                ViolationKind::Assumption => Self::Error,
                _ => Self::Unsafe { trace },
            },
            Verdict::Error(_) => Self::Error,
            _ => return None,
        })
    }

    fn tlcs(log: &str) -> Self {
        let states = log.lines().filter(|line| line.starts_with("State "));
        let trace = states.count().max(1);
        let count = |before: &str| {
            let (text, _) = log.rsplit_once(before)?;
            text.split_whitespace().next_back()?.parse().ok()
        };
        let counts = count(" states generated, ").zip(count(" distinct states found"));
        match (log.lines().find(|line| line.starts_with("Error:")), counts) {
            (None, Some((generated, distinct))) if log.contains("No error has been found") => {
                Self::Holds { generated, distinct }
            }
            (Some("Error: Deadlock reached."), _) => Self::Deadlock { trace },
            (Some(line), _) if line.starts_with("Error: Temporal propert") => Self::NotLive,
            (Some(line), _) if line.contains(" is violated") => Self::Unsafe { trace },
            _ => Self::Error,
        }
    }

    fn agreement(&self) -> &'static str {
        match self {
            Self::Holds { .. } => "both pass",
            Self::Deadlock { .. } => "both find a deadlock",
            Self::Unsafe { .. } | Self::NotLive => "both find a violation",
            Self::Error => "both find an error",
        }
    }

    /// Why the two may differ, as `docs/differences-from-tlc.md` tells.
    fn excuse(&self, tlcs: &Self, log: &str) -> Option<&'static str> {
        let refusals = ["TLC cannot handle the temporal formula", "must be of forms"];
        match (self, tlcs) {
            (Self::Unsafe { .. }, Self::NotLive) => Some("a safety part is checked as liveness"),
            (Self::Holds { .. }, Self::Error) if log.contains("is a tautology") => Some("TLC refuses a tautology"),
            (Self::Holds { distinct: 0, .. }, Self::Error) if log.contains("is equal to FALSE") => {
                Some("TLC refuses a constraint that is FALSE")
            }
            (_, Self::Error) if refusals.iter().any(|text| log.contains(text)) => {
                Some("TLC refuses the temporal formula")
            }
            (Self::Holds { .. } | Self::NotLive, Self::Error) if log.contains("StackOverflowError") => {
                Some("TLC unfolds a recursive operator in a temporal formula without end")
            }
            _ => None,
        }
    }
}

fn model(seed: u64) -> Model {
    let dice = &Dice::seeded(seed);
    match seed % 40 {
        0 => {
            let assumption = |_| {
                let expression = values::expression(dice, dice.one_in(4));
                let value = values::evaluate(&expression).unwrap_or_else(|it| panic!("{it}"))?;
                Some(format!("ASSUME {expression} = {value}\n"))
            };
            let all: String = (0..EXPRESSIONS_PER_MODULE).filter_map(assumption).collect();
            values::module(&format!("{all}Init == x = 0\nNext == x' = x"), "")
        }
        1..=3 => Question::draw(dice, true).model,
        4..=7 => dice.pick(&protocols::protocol(dice)),
        _ => specs::spec(dice),
    }
}

/// The model of a seed without the claims that fail at once, and the outcome of tlcrs for it.
fn checked_model(seed: u64) -> (Model, Outcome) {
    let mut model = model(seed);
    let fields: Vec<_> = STRINGS.iter().map(|name| format!("{name} |-> 0")).collect();
    model.body = model.body.replacen("\nCONSTANTS", &format!("\nRanks == [{}]\nCONSTANTS", fields.join(", ")), 1);
    // TLC uses the whole group, even where the spec tells its elements apart.
    model.config = model.config.replace("SYMMETRY Alike\n", "");
    loop {
        let outcome = model.check(Mode::Optimised, 1, MOST_STATES);
        let fewer = model.without(&outcome.verdict.violated().iter().map(String::as_str).collect::<Vec<_>>());
        if outcome.counts.distinct > EARLY || fewer.claims.len() == model.claims.len() {
            return (model, outcome);
        }
        model = fewer;
    }
}

fn save(model: &Model, outcome: &Outcome, folder: &Path) -> std::io::Result<()> {
    model.source().save(folder)?;
    fs::write(folder.join("tlcrs.log"), summary(outcome))
}

/// Compares so many models, from a seed on. Each on which the two disagree is kept, with both
/// results, in a folder of its own.
pub fn compare(jar: &str, first_seed: u64, count: usize) {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tlc");
    let finished = |seed: u64| {
        let (model, outcome) = checked_model(seed);
        // TLC cannot assign through a tuple.
        if model.to_string().contains(">>' =") {
            return None;
        }
        let (finding, folder) = (Finding::ours(&outcome)?, home.join(seed.to_string()));
        save(&model, &outcome, &folder).expect("cargo's folder is writable");
        Some((folder, finding))
    };
    let mut jvm = Jvm::start(jar, &home);
    let mut tally = BTreeMap::<_, usize>::new();
    for ((folder, ours), done) in (first_seed..).filter_map(finished).zip(1..=count) {
        let mut ask = |classes| {
            let log = jvm.check(&folder, classes);
            let tlcs = Finding::tlcs(&log);
            (ours == tlcs).then(|| ours.agreement()).or(ours.excuse(&tlcs, &log)).ok_or(tlcs)
        };
        let reason = ask(Classes::Reused).or_else(|_| ask(Classes::Fresh));
        match &reason {
            Ok(_) => fs::remove_dir_all(&folder).unwrap(),
            Err(tlcs) => println!("{}: {ours:?} here, {tlcs:?} in TLC", folder.display()),
        }
        *tally.entry(reason.unwrap_or("unexplained")).or_default() += 1;
        if done % 100 == 0 || done == count {
            println!("{done} models, up to seed {}: {tally:?}", folder.file_name().unwrap_or_default().display());
        }
        if done % RUNS_PER_JVM == 0 {
            jvm = Jvm::start(jar, &home);
        }
    }
    assert!(!tally.contains_key("unexplained"));
}
