//! Checks generated models in TLC too, and compares the verdicts and the counts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tlcrs::{Outcome, Verdict, ViolationKind};

use crate::behaviours::Question;
use crate::dice::Dice;
use crate::model::{Model, summary};
use crate::{protocols, specs, values};

/// A run leaves threads and classes behind, so a JVM serves only so many.
const RUNS_PER_JVM: usize = 40;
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
    match seed % 10 {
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
        4..=6 => dice.pick(&protocols::protocol(dice)),
        _ => dice.pick(&specs::spec(dice)),
    }
}

fn run_tlc(jar: &str, home: &Path, folders: impl Iterator<Item = PathBuf>) {
    let status = Command::new("java")
        .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"])
        .args(["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"])
        .arg(format!("-Duser.home={}", home.display()))
        .arg(format!("-Djava.io.tmpdir={}", home.display()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/random/Tlc.java"))
        .arg(jar)
        .args(folders)
        .status();
    assert!(status.expect("java starts").success());
}

/// Keeps each model on which the two disagree, with both results, in a folder of its own.
pub fn compare(jar: &str, seeds: Vec<u64>) {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tlc");
    fs::create_dir_all(home.join(".tlaplus")).unwrap();
    fs::write(home.join(".tlaplus/esc.txt"), "NO_STATISTICS\n").unwrap();
    let prepare = |&seed: &u64| {
        let (model, folder) = (model(seed), home.join(seed.to_string()));
        let outcome = model.check(true, 1);
        let finding = Finding::ours(&outcome)?;
        fs::create_dir_all(&folder).unwrap();
        for (name, text) in model.modules() {
            fs::write(folder.join(name).with_extension("tla"), text).unwrap();
        }
        fs::write(folder.join("Random.cfg"), &model.config).unwrap();
        fs::write(folder.join("tlcrs.log"), summary(&outcome)).unwrap();
        Some((folder, finding))
    };
    let mut tally = BTreeMap::<_, usize>::new();
    for seeds in seeds.chunks(RUNS_PER_JVM) {
        let runs: Vec<_> = seeds.iter().filter_map(prepare).collect();
        run_tlc(jar, &home, runs.iter().map(|(folder, _)| folder.clone()));
        for (folder, ours) in runs {
            let log = fs::read_to_string(folder.join("tlc.log")).unwrap();
            let tlcs = Finding::tlcs(&log);
            let reason = (ours == tlcs).then_some("the same");
            let reason = reason.or(ours.excuse(&tlcs, &log));
            match reason {
                Some(_) => fs::remove_dir_all(folder).unwrap(),
                None => println!("{}: {ours:?} here, {tlcs:?} in TLC", folder.display()),
            }
            *tally.entry(reason.unwrap_or("unexplained")).or_default() += 1;
        }
        println!("up to seed {}: {tally:?}", seeds[seeds.len() - 1]);
    }
    assert!(!tally.contains_key("unexplained"));
}
