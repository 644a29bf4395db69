//! Compares tlcrs with the reference checker on a generated model.

use std::io::Write;
use std::process::{Command, Stdio};

use reference::{Judgement, Limits, Reference};
use serde::{Deserialize, Serialize};
use tlcrs::{Limit, Verdict};

use crate::dice::Dice;
use crate::model::{Mode, Model, summary};

/// A claim that fails within so many states would end the search before it has tested much.
pub const EARLY: u64 = 3;
/// What comes before the result in the output of [`Trial::serve`].
const MARK: &str = "result: ";

/// What a comparison came to, in a few words, for the statistics of a run.
pub type Label = String;

/// A model, and how to check it.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    model: Model,
    most_states: u64,
    most_work: u64,
    mode: Mode,
    workers: usize,
    /// The claims that fail are left out, except perhaps the last, by which time the caches are warm.
    keeps_last_failure: bool,
}

impl Trial {
    pub fn draw(dice: &Dice, limits: Limits, model: impl FnOnce() -> Model) -> Self {
        let model = dice.part(model);
        let (optimise, workers) = match dice.below(16) {
            0..=13 => (true, 1),
            14 => (true, 3),
            _ => (false, 1),
        };
        let keeps_last_failure = !dice.one_in(3);
        let mode = match optimise {
            true if dice.one_in(2) => Mode::Audited,
            true => Mode::Optimised,
            false => Mode::Plain,
        };
        Self { model, most_states: limits.states, most_work: limits.work, mode, workers, keeps_last_failure }
    }

    pub fn run(&self) -> Result<Label, String> {
        let Self { model, mode, workers, most_states, .. } = self;
        let Some(resolved) = model.source().model() else {
            return Err(model.blame(&format!("is ill formed: {}", summary(&model.check(Mode::Optimised, 1, 0)))));
        };
        let reference = Reference::search(&resolved, Limits { states: *most_states, work: self.most_work });
        let mut left_out = reference.failing_claims();
        left_out.retain(|name| model.claims.iter().any(|claim| claim.name == *name));
        if self.keeps_last_failure && reference.states_before_last_failure() > EARLY {
            left_out.pop();
        }
        let model = model.without(&left_out);
        if let Some(reason) = reference.abstains(&left_out) {
            if reason != reference::TOO_MUCH_WORK {
                model.check_in_all_modes(*most_states)?;
            }
            return Ok(format!("not judged: {reason}"));
        }
        let outcome = model.check(*mode, *workers, *most_states);
        model.require_clean_audit(&outcome)?;
        if *mode == Mode::Plain && matches!(outcome.verdict, Verdict::Incomplete(Limit::Time)) {
            return Ok("not judged: slow without optimisation".into());
        }
        let magnitude = 10u64.pow(outcome.counts.distinct.max(1).ilog10());
        match reference.judge(&outcome, &left_out) {
            Judgement::Agrees => Ok(format!("exit {}, {magnitude}+ states", outcome.exit_code())),
            Judgement::Abstains(reason) => Ok(format!("not judged: {reason}")),
            Judgement::Disagrees(how) => {
                Err(model.blame(&format!("{mode:?}, workers: {workers}: {}\n{how}", summary(&outcome))))
            }
        }
    }

    /// Runs it in another process, so that a panic or a crash is one more failure that can be shrunk.
    pub fn run_apart(&self) -> Result<Label, String> {
        let mut child = Command::new(std::env::current_exe().expect("the test has a path"))
            .args(["one_trial_from_standard_input", "--exact", "--ignored", "--nocapture"])
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the test can start itself");
        let request = serde_json::to_vec(self).expect("a trial is plain data");
        child.stdin.take().expect("it is piped").write_all(&request).expect("the child reads it all");
        let output = child.wait_with_output().expect("the child ends");
        let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        match printed.lines().find_map(|line| line.strip_prefix(MARK)) {
            Some(result) => serde_json::from_str(result).expect("the child writes JSON"),
            None => Err(self.model.blame(&format!("{}{errors}", output.status))),
        }
    }

    /// The other side of [`Trial::run_apart`].
    pub fn serve() {
        let trial: Self = serde_json::from_reader(std::io::stdin()).expect("the input is a trial");
        let result = reference::on_large_stack(|| trial.run());
        println!("\n{MARK}{}", serde_json::to_string(&result).expect("a result is plain data"));
    }
}
