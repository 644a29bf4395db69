//! Seeded tests on generated expressions and specs. `docs/testing-the-checker.md` tells how to run
//! more of them, and how to compare with TLC.

mod behaviours;
mod dice;
mod expressions;
mod model;
mod protocols;
mod scope;
mod specs;
mod tlc;
mod types;
mod values;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dice::Dice;
use model::{Model, summary};

/// The seeds to try: `TLCRS_CASES` of them, or else the usual number, from `TLCRS_SEED` on.
fn seeds(usual: u64) -> Range<u64> {
    let number = |name| std::env::var(name).ok().map(|it| it.parse().expect("a number"));
    let first = number("TLCRS_SEED").unwrap_or(0);
    first..first + number("TLCRS_CASES").unwrap_or(usual)
}

/// Tries every seed, and prints each failure in its shrunk form.
fn for_all(usual: u64, property: impl Fn(&Dice) -> Result<(), String>) {
    const MOST_FAILURES: usize = 5;
    let property = |dice: &Dice| catch_unwind(AssertUnwindSafe(|| property(dice))).unwrap_or(Err("panicked".into()));
    let fails = |&seed: &u64| {
        let dice = Dice::seeded(seed);
        let Err(complaint) = property(&dice) else {
            return false;
        };
        // Shrinking a large model takes long.
        println!("seed {seed} fails:\n{complaint}\n");
        let complaint = dice::shrink(dice.into_script(), complaint, property);
        println!("seed {seed}, shrunk:\n{complaint}\n");
        true
    };
    let failed: Vec<_> = seeds(usual).filter(fails).take(MOST_FAILURES).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}

/// Prints what the checks came to, which shows whether the generator reaches far enough.
fn compare_modes(usual: u64, models: fn(&Dice) -> Vec<Model>) {
    let tally = RefCell::new(BTreeMap::<_, u32>::new());
    for_all(usual, |dice| {
        models(dice).iter().try_for_each(|model| {
            let outcome = model.check_in_all_modes()?;
            let size = 10u64.pow(outcome.counts.distinct.max(1).ilog10());
            *tally.borrow_mut().entry((outcome.exit_code(), size)).or_default() += 1;
            Ok(())
        })
    });
    println!("checks by exit code and magnitude of states: {:?}", tally.into_inner());
}

#[test]
fn specs_give_one_result_in_all_modes() {
    compare_modes(50, specs::spec);
}

#[test]
fn protocols_give_one_result_in_all_modes() {
    compare_modes(12, protocols::protocol);
}

#[test]
fn many_more_workers_than_cores_change_nothing() {
    for_all(2, |dice| {
        protocols::protocol(dice).iter().try_for_each(|model| {
            let [alone, crowd] = [1, 64].map(|workers| summary(&model.check(true, workers)));
            let both = || model.blame(&format!("1 worker: {alone}\n64 workers: {crowd}"));
            (alone == crowd).then_some(()).ok_or_else(both)
        })
    });
}

#[test]
fn a_value_reads_back_as_it_is_printed() {
    for_all(200, values::reads_back_as_printed);
}

#[test]
fn a_value_is_one_state_however_it_is_spelt() {
    for_all(150, values::is_one_state_however_spelt);
}

#[test]
fn liveness_agrees_with_a_search_of_all_short_lassos() {
    for_all(500, behaviours::agrees_with_the_oracle);
}

#[test]
#[ignore = "needs a JDK, and TLC's jar in TLA_TOOLS_JAR"]
fn tlc_agrees() {
    let jar = std::env::var("TLA_TOOLS_JAR").expect("TLA_TOOLS_JAR names TLC's jar");
    tlc::compare(&jar, seeds(600).collect());
}
