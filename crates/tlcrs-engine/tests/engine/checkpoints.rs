//! A search that is stopped and recovered against one that is left alone.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tlcrs_engine::{
    CHECKPOINT_FILE, Error, Event, Formula, Limit, Listener, Liveness, Obstacle, Options, Outcome, Refusal, Stop,
    search,
};

use crate::liveness::{check, tangle};
use crate::memory::within;
use crate::safety::{plain, result_of};
use crate::toy::{Dice, Fault, Toy, on, random};

fn saving(folder: &Path, workers: usize) -> Options {
    let mut options = on(workers);
    options.checkpoints.folder = Some(folder.into());
    options.checkpoints.identity = vec![("the toy".into(), 7)];
    options
}

fn recovering(folder: &Path, workers: usize) -> Options {
    let mut options = saving(folder, workers);
    options.checkpoints.recover = options.checkpoints.folder.take();
    options
}

/// Searches in stints of a few rounds, each with its own workers and memory. Counts the stints.
fn in_stints(toy: &Toy, question: Option<&Liveness>, dice: &mut Dice) -> (Outcome<Fault>, usize) {
    let (folder, mut reached) = (tempfile::tempdir().unwrap(), 0);
    for stint in 0.. {
        let bytes = [0, 20_000, usize::MAX][dice.below(3)];
        let mut options = within(bytes, &saving(folder.path(), 1 + dice.below(4)));
        let flag = Arc::new(AtomicBool::new(false));
        options.checkpoints.recover = (stint > 0).then(|| folder.path().into());
        options.limits.interrupt = Some(flag.clone());
        options.progress_interval = Duration::ZERO;
        options.liveness_at_end_only = true;
        let mut events = |event| {
            // A look-ahead reports progress too, and a stint that ends there would gain nothing.
            if let Event::Progress { counts, .. } = event
                && counts.generated > reached
                && dice.one_in(4)
            {
                reached = counts.generated;
                flag.store(true, Ordering::Relaxed);
            }
        };
        let listener = Listener { events: Some(&mut events), ..Listener::default() };
        let outcome = search(toy, question, &options, listener);
        if !matches!(outcome.stop, Stop::Interrupted) {
            return (outcome, stint);
        }
    }
    unreachable!()
}

#[test]
fn a_recovered_search_ends_as_an_undisturbed_one() {
    let mut stints = 0;
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let (mut toy, question) = match seed % 4 {
            0 => {
                let (toy, question) = tangle(dice, 1500, seed % 8 == 0);
                (toy, Some(question))
            }
            _ => (random(dice), None),
        };
        toy.wide = dice.one_in(3);
        let expected = search(&toy, question.as_ref(), &on(1), Listener::default());
        let (outcome, count) = in_stints(&toy, question.as_ref(), dice);
        assert_eq!(result_of(&outcome), result_of(&expected), "seed {seed}");
        stints += count;
    }
    assert!(stints > 50, "{stints}");
}

/// Leaves a checkpoint of a small search with liveness.
fn saved(folder: &Path) -> (Toy, Liveness, Vec<u8>) {
    let (toy, question) = tangle(&mut Dice(3), 30, true);
    let mut options = saving(folder, 1);
    options.limits.max_depth = Some(2);
    assert!(matches!(check(&toy, &question, &options).stop, Stop::Limit(Limit::Depth)));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    (toy, question, fs::read(folder.join(CHECKPOINT_FILE)).unwrap())
}

fn refusal(outcome: Outcome<Fault>) -> Option<Refusal> {
    match outcome.stop {
        Stop::Failed(Error::Recovery { cause, .. }) => Some(*cause),
        _ => None,
    }
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (toy, question, good) = saved(folder.path());
    let recover = |bytes: &[u8]| {
        fs::write(folder.path().join(CHECKPOINT_FILE), bytes).unwrap();
        refusal(check(&toy, &question, &recovering(folder.path(), 1)))
    };
    assert_eq!(recover(&good), None);
    for at in 0..good.len() {
        assert_eq!(recover(&good[..at]), Some(Refusal::Truncated), "at {at}");
        let mut bytes = good.clone();
        bytes[at] ^= 1 << (at % 8);
        let cause = recover(&bytes);
        match at {
            ..16 => assert_eq!(cause, Some(Refusal::Foreign)),
            16..20 => assert!(matches!(cause, Some(Refusal::Version(_))), "at {at}: {cause:?}"),
            _ => assert!(matches!(cause, Some(Refusal::Damaged(_))), "at {at}: {cause:?}"),
        }
    }
}

/// Changes a few bytes within one record, and makes the checksums right again.
fn forge(good: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut forged, mut rest, mut checksum) = (good[..20].to_vec(), &good[20..], 0);
    let mut victim = dice.below(11);
    while let [kind, a, b, c, d, ..] = *rest {
        let len = u32::from_le_bytes([a, b, c, d]) as usize;
        let mut content = rest[9..][..len].to_vec();
        rest = &rest[9 + len + 8..];
        for _ in (0..=dice.below(3)).filter(|_| victim == 0) {
            let at = dice.below(content.len() + 1);
            let end = (at + usize::from(!dice.one_in(8))).min(content.len());
            let byte = [dice.below(4), dice.below(40), dice.below(256)][dice.below(3)] as u8;
            content.splice(at..end, vec![byte; [1, 1, 1, 1, 0, 9][dice.below(6)]]);
        }
        victim = victim.wrapping_sub(1);
        checksum = xxhash_rust::xxh3::xxh3_64_with_seed(&content, checksum ^ u64::from(kind));
        let len = content.len() as u32;
        forged.extend(
            [&[kind][..], &len.to_le_bytes(), &(!len).to_le_bytes(), &content, &checksum.to_le_bytes()].concat(),
        );
    }
    forged
}

/// `FUZZ_ROUNDS` makes this a long run of the fuzzer.
#[test]
fn no_file_with_right_checksums_crashes_the_search() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let (toy, mut question, good) = saved(folder.path());
    // The second has a lasso to rebuild.
    let properties = [question.properties[0].clone(), Formula::Constant(false)];
    let mut accepted = 0;
    for seed in 0..rounds {
        question.properties = vec![properties[seed as usize % 2].clone()];
        fs::write(folder.path().join(CHECKPOINT_FILE), forge(&good, &mut Dice(seed))).unwrap();
        let outcome = check(&toy, &question, &recovering(folder.path(), 1));
        accepted += u64::from(refusal(outcome).is_none());
    }
    assert!((rounds / 20..rounds * 9 / 10).contains(&accepted), "{accepted}");
}

#[test]
fn another_model_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = recovering(folder.path(), 1);
    assert_eq!(refusal(plain(&Toy::chain(2), &options)), Some(Refusal::Absent));
    let (mut toy, question, _) = saved(folder.path());
    assert!(matches!(refusal(plain(&toy, &options)), Some(Refusal::Changed(_))));
    toy.nodes[0].label ^= 2;
    assert_eq!(refusal(check(&toy, &question, &options)), Some(Refusal::Unrepeatable));
    toy.nodes[0].label ^= 2;
    toy.nodes[0].arcs.rotate_left(1);
    assert_eq!(refusal(check(&toy, &question, &options)), Some(Refusal::Unrepeatable));
    options.checkpoints.identity[0].1 += 1;
    assert_eq!(refusal(check(&toy, &question, &options)), Some(Refusal::Changed("the toy".into())));
}

#[test]
fn a_violation_that_was_passed_over_is_found_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut toy = Toy::of(20, |node| vec![(node + 1) % 20]);
    toy.nodes[9].bad = true;
    let mut options = Options { keep_going: true, ..saving(folder.path(), 1) };
    options.checkpoints.interval = Some(Duration::ZERO);
    let mut obstacles = Vec::new();
    let mut events = |event| {
        if let Event::NoCheckpoint(obstacle) = event {
            obstacles.push(obstacle);
        }
    };
    search(&toy, None, &options, Listener { events: Some(&mut events), ..Listener::default() });
    assert_eq!(obstacles, [Obstacle::Violated]);
    let stop = plain(&toy, &recovering(folder.path(), 1)).stop;
    assert!(matches!(stop, Stop::Fault { fault: Fault::Invariant(9), .. }), "{stop:?}");
}

#[test]
fn a_checkpoint_that_fails_keeps_the_last_good_one() {
    let folder = tempfile::tempdir().unwrap();
    let (toy, question, good) = saved(folder.path());
    fs::create_dir(folder.path().join(tlcrs_engine::PARTIAL_CHECKPOINT_FILE)).unwrap();
    let mut options = saving(folder.path(), 1);
    options.limits.max_depth = Some(3);
    assert!(matches!(check(&toy, &question, &options).stop, Stop::Failed(Error::Io(_))));
    assert_eq!(fs::read(folder.path().join(CHECKPOINT_FILE)).unwrap(), good);
}
