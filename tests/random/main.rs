//! Seeded tests on generated expressions and specs. `docs/testing-the-checker.md` tells how to run
//! more of them, and how to compare with TLC.

mod actions;
mod behaviours;
mod compare;
mod definitions;
mod dice;
mod expressions;
mod jvm;
mod model;
mod parts;
mod predicates;
mod prelude;
mod protocols;
mod scope;
mod specs;
mod tlc;
mod types;
mod uses;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use compare::Trial;
use dice::Dice;
use model::{MOST_STATES, Mode, Model, summary};
use reference::Limits;

/// The seeds to try: `TLCRS_CASES` of them, or else the usual number, from `TLCRS_SEED` on.
fn seeds(usual: u64) -> Range<u64> {
    let number = |name| std::env::var(name).ok().map(|it| it.parse().expect("a number"));
    let first = number("TLCRS_SEED").unwrap_or(0);
    first..first + number("TLCRS_CASES").unwrap_or(usual)
}

/// Tries every seed, and prints each failure in its shrunk form. Returns how often each result came.
fn for_all<T: Ord + Send>(usual: u64, property: impl Fn(&Dice) -> Result<T, String> + Sync) -> BTreeMap<T, usize> {
    const MOST_FAILURES: usize = 5;
    let property = |dice: &Dice| catch_unwind(AssertUnwindSafe(|| property(dice))).unwrap_or(Err("panicked".into()));
    // A crash leaves no other sign of the seed that it came from.
    let test = std::thread::current().name().unwrap_or("random").to_owned();
    let seed_file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{test}.seed"));
    reference::on_large_stack(|| {
        let (mut tally, mut failed) = (BTreeMap::new(), Vec::new());
        for seed in seeds(usual) {
            std::fs::write(&seed_file, seed.to_string()).expect("cargo's folder is writable");
            let dice = Dice::seeded(seed);
            match property(&dice) {
                Ok(result) => *tally.entry(result).or_default() += 1,
                Err(complaint) => {
                    // Shrinking a large model takes long.
                    println!("seed {seed} fails:\n{complaint}\n");
                    let complaint = dice::shrink(dice.into_script(), complaint, |dice| property(dice).map(drop));
                    println!("seed {seed}, shrunk:\n{complaint}\n");
                    failed.push(seed);
                }
            }
            if failed.len() == MOST_FAILURES {
                break;
            }
        }
        assert!(failed.is_empty(), "these seeds fail: {failed:?}");
        tally
    })
}

/// Prints what the comparisons came to, which shows whether the generator reaches far enough.
fn compare_with_the_reference(usual: u64, limits: Limits, model: fn(&Dice) -> Model) {
    let is_one_seed = seeds(usual).count() == 1;
    let tally = for_all(usual, |dice| {
        let trial = Trial::draw(dice, limits, || model(dice));
        if is_one_seed || dice.is_replaying() { trial.run_apart() } else { trial.run() }
    });
    let judged: usize = tally.iter().filter(|(label, _)| label.starts_with("exit")).map(|(_, count)| count).sum();
    let all: usize = tally.values().sum();
    println!("{judged} of {all} agree with the reference, which does not judge the others: {tally:#?}");
    assert!(all < 10 || 2 * judged > all);
}

#[test]
fn specs_agree_with_the_reference() {
    compare_with_the_reference(300, Limits { states: 40, work: 150_000 }, specs::spec);
}

#[test]
fn protocols_agree_with_the_reference() {
    let limits = Limits { states: 500, work: 5_000_000 };
    compare_with_the_reference(12, limits, |dice| dice.pick(&protocols::protocol(dice)));
}

#[test]
#[ignore = "the tests above start it, to outlive a crash"]
fn one_trial_from_standard_input() {
    Trial::serve();
}

#[test]
fn specs_give_one_result_in_all_modes() {
    for_all(50, |dice| {
        let model = specs::spec(dice);
        let left_out: Vec<_> = model.claims.iter().filter(|_| dice.below(4) > 0).map(|claim| &*claim.name).collect();
        model.without(&left_out).check_in_all_modes(MOST_STATES).map(drop)
    });
}

#[test]
fn protocols_give_one_result_in_all_modes() {
    for_all(12, |dice| {
        protocols::protocol(dice).iter().try_for_each(|model| model.check_in_all_modes(MOST_STATES).map(drop))
    });
}

#[test]
fn many_more_workers_than_cores_change_nothing() {
    for_all(2, |dice| {
        protocols::protocol(dice).iter().try_for_each(|model| {
            let [alone, crowd] = [1, 64].map(|workers| summary(&model.check(Mode::Optimised, workers, MOST_STATES)));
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
    let seeds = seeds(600);
    tlc::compare(&jar, seeds.start, seeds.count());
}
