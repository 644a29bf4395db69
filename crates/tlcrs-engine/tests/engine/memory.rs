//! A search that spills against the same search in memory.

use tlcrs_engine::{Error, Event, Limit, Listener, Options, Shortage, Stop, search};

use crate::liveness::{check, tangle};
use crate::safety::{logged, plain, random_options, result_of};
use crate::toy::{Dice, Toy, arc, on, random};

pub fn within(bytes: usize, options: &Options) -> Options {
    let mut options = options.clone();
    options.limits.memory = Some(bytes);
    options
}

/// A graph whose steps lead to states of every age.
pub fn wide_graph(size: usize) -> Toy {
    Toy::of(size, |node| vec![(node * 3 + 1) % size, (node * 5 + 2) % size, node / 2, (node + 1) % size])
}

#[test]
fn spilling_changes_nothing_that_a_caller_sees() {
    for seed in 0..150 {
        let dice = &mut Dice(seed);
        let mut toy = random(dice);
        toy.wide = dice.one_in(3);
        toy.positions = dice.one_in(5).then(Default::default);
        let options = random_options(dice, toy.nodes.len());
        let expected = logged(&toy, &options);
        for (workers, bytes) in [(1, 0), (2, 3000), (5, 12_000)] {
            let options = Options { workers, ..within(bytes, &options) };
            assert_eq!(logged(&toy, &options), expected, "seed {seed}, {workers} workers");
        }
    }
}

#[test]
fn wide_fingerprints_tell_apart_states_that_share_the_first_half() {
    let mut toy = wide_graph(4000);
    toy.wide = true;
    assert_eq!(plain(&toy, &on(2)).counts.distinct, 4000);
}

#[test]
fn many_more_workers_than_cores_agree_in_memory_and_on_the_disk() {
    let mut toy = wide_graph(60_000);
    toy.initial = (0..9000).map(|index| arc(index % 7000)).collect();
    toy.nodes[59_999].bad = true;
    let going_on = |workers| Options { keep_going: true, ..on(workers) };
    let expected = logged(&toy, &going_on(1));
    for (workers, bytes) in [(200, usize::MAX), (200, 300_000), (3, 100_000)] {
        assert!(logged(&toy, &within(bytes, &going_on(workers))) == expected, "{workers} workers in {bytes}");
    }
}

#[test]
fn liveness_has_the_same_verdict_and_lasso_on_the_disk() {
    for seed in 0..12 {
        let (mut toy, question) = tangle(&mut Dice(seed), 3000, seed % 4 == 0);
        toy.wide = seed % 3 == 0;
        let expected = check(&toy, &question, &on(1));
        assert_eq!(matches!(expected.stop, Stop::Exhausted), seed % 4 == 0);
        for (workers, bytes) in [(1, 0), (3, 150_000)] {
            let outcome = check(&toy, &question, &within(bytes, &on(workers)));
            assert_eq!(result_of(&outcome), result_of(&expected), "seed {seed}");
        }
    }
}

#[test]
fn a_graph_that_cannot_fit_leaves_the_search_incomplete() {
    let (toy, question) = tangle(&mut Dice(1), 100_000, false);
    for (bytes, shortage) in [(2 << 20, Shortage::Graph), (4 << 20, Shortage::Cycles)] {
        let stop = check(&toy, &question, &within(bytes, &on(2))).stop;
        assert!(matches!(stop, Stop::Limit(Limit::Memory(found)) if found == shortage), "{stop:?}");
    }
}

#[test]
fn the_scratch_folder_is_used_only_when_needed_and_left_empty() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = Some(folder.path().join("scratch"));
    let options = Options { scratch, ..on(2) };
    for (bytes, spills) in [(1 << 20, false), (10_000, true)] {
        let mut told = false;
        let mut events = |event| told |= matches!(event, Event::Spilling);
        let listener = Listener { events: Some(&mut events), ..Listener::default() };
        search(&wide_graph(3000), None, &within(bytes, &options), listener);
        let files = std::fs::read_dir(folder.path().join("scratch")).map(Iterator::count);
        assert_eq!((told, files.ok()), (spills, spills.then_some(0)));
    }
}

#[test]
fn a_disk_that_fails_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let options = Options { scratch: Some(file.path().into()), ..within(10_000, &on(2)) };
    let stop = plain(&wide_graph(3000), &options).stop;
    assert!(matches!(stop, Stop::Failed(Error::Io(_))), "{stop:?}");
}
