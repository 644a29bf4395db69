//! `--expect` and `--deny-warnings`, which decide the exit code of a check in place of its verdict.

use tlcrs_check::Outcome;
use tlcrs_check::expectation::{Expectation, UNEXPECTED};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Passing")]
pub struct PassCriteria {
    /// Exit 0 if this is the result, and 20 if not: ok, deadlock or violated:NAME
    #[arg(long, value_name = "RESULT")]
    expect: Option<Expectation>,
    /// Exit 20 in place of 0 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
}

impl PassCriteria {
    /// Sets the outcome's exit code, and returns the reason if it is not the verdict's own.
    pub fn apply(&self, outcome: &mut Outcome) -> Option<String> {
        let mut result = self.expect.as_ref().map(|expected| match expected.is_met(&outcome.verdict) {
            true => (0, format!("The result is {expected}, as expected.")),
            false => (UNEXPECTED, expected.mismatch(&outcome.verdict)),
        });
        let passes = result.as_ref().map_or(outcome.exit_code(), |(code, _)| *code) == 0;
        if passes && self.deny_warnings && !outcome.warnings.is_empty() {
            result = Some((UNEXPECTED, "The check fails because of its warnings (--deny-warnings).".into()));
        }
        let (code, reason) = result?;
        outcome.exit_code_override = Some(code);
        Some(reason)
    }
}
