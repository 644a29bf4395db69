//! Puts the cases to the reference checker. Their results are known, so this tests the reference.

use std::collections::BTreeMap;
use std::path::PathBuf;

use libtest_mimic::Failed;
use reference::{Judgement, Limits, Reference};

use crate::case::{self, Check};

const WORK: u64 = 100_000;

pub fn on_all(files: &[PathBuf]) -> Result<(), Failed> {
    let (mut agreed, mut abstentions, mut complaints) = (0, BTreeMap::<_, usize>::new(), Vec::new());
    for path in files {
        for check in case::read(path)? {
            match reference::on_large_stack(|| judge(&check)) {
                None => {}
                Some(Judgement::Agrees) => agreed += 1,
                Some(Judgement::Abstains(reason)) => *abstentions.entry(reason).or_default() += 1,
                Some(Judgement::Disagrees(how)) => complaints.push(format!("{}:{}: {how}", path.display(), check.line)),
            }
        }
    }
    let abstained: usize = abstentions.values().sum();
    println!("the reference agrees on {agreed} checks, and abstains on {abstained}: {abstentions:?}");
    if 2 * agreed < abstained {
        complaints.push("the reference judges too few checks".into());
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

/// Nothing for a model that does not load, or options that the reference lacks.
fn judge(check: &Check) -> Option<Judgement> {
    let options = &check.options;
    if options.simulation.is_some() || options.keep_going || options.depth_first || options.max_depth.is_some() {
        return None;
    }
    let model = check.source.model()?;
    let reference = Reference::search(&model, Limits { states: options.max_states.unwrap_or(u64::MAX), work: WORK });
    Some(match reference.abstains(&[]) {
        Some(reason) => Judgement::Abstains(reason),
        None => reference.judge(&tlcrs::check(&check.source.spec(), options), &[]),
    })
}
