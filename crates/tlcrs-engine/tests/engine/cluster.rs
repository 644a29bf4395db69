//! A search on several hosts against the same search on one. The hosts are threads.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use tlcrs_engine::{
    Error, Event, Limit, Listener, Liveness, Lost, Network, Options, Outcome, Refusal, Stop, search, search_together,
};

use crate::liveness::{random_problem, tangle};
use crate::memory::{wide_graph, within};
use crate::safety::{random_options, result_of};
use crate::toy::{Dice, Fault, Toy, arc, on, random};

/// Gets the number of an exchange, a sender and its messages. It says whether the sender lives on.
type Meddler<'a> = dyn Fn(u64, usize, &mut [Vec<u8>]) -> bool + Sync + 'a;

struct Wires<'a> {
    host: usize,
    outgoing: Vec<Sender<Vec<u8>>>,
    incoming: Vec<Receiver<Vec<u8>>>,
    exchanges: Cell<u64>,
    sent: Cell<u64>,
    lost: Cell<bool>,
    meddler: &'a Meddler<'a>,
}

impl Network for Wires<'_> {
    fn host(&self) -> usize {
        self.host
    }

    fn hosts(&self) -> usize {
        self.outgoing.len()
    }

    fn bytes_sent(&self) -> u64 {
        self.sent.get()
    }

    fn exchange(&self, mut messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Lost> {
        let number = self.exchanges.replace(self.exchanges.get() + 1);
        let alive = !self.lost.get() && (self.meddler)(number, self.host, &mut messages);
        let messages = alive.then(|| {
            for (wire, message) in self.outgoing.iter().zip(messages) {
                self.sent.update(|sent| sent + message.len() as u64);
                let _ = wire.send(message);
            }
            self.incoming.iter().map(|wire| wire.recv().ok()).collect()
        });
        let messages = messages.flatten();
        self.lost.set(messages.is_none());
        messages.ok_or(Lost("cut".into()))
    }
}

/// An outcome, and the violations that were passed over.
struct Ending {
    outcome: Outcome<Fault>,
    passed_over: Vec<String>,
}

impl Ending {
    fn of(run: impl FnOnce(Listener<'_, Fault>) -> Outcome<Fault>) -> Self {
        let mut passed_over = Vec::new();
        let mut events = |event| {
            if matches!(event, Event::Violation { .. }) {
                passed_over.push(format!("{event:?}"));
            }
        };
        let outcome = run(Listener { events: Some(&mut events), ..Listener::default() });
        Self { outcome, passed_over }
    }

    fn text(&self) -> String {
        format!("{} {:?}", result_of(&self.outcome), self.passed_over)
    }
}

fn alone(toy: &Toy, question: Option<&Liveness>, options: &Options) -> Ending {
    Ending::of(|listener| search(toy, question, options, listener))
}

fn meddled(hosts: &[(&Toy, Options)], question: Option<&Liveness>, meddler: &Meddler<'_>) -> Vec<Ending> {
    let wires = |host| Wires {
        host,
        outgoing: Vec::new(),
        incoming: Vec::new(),
        exchanges: Cell::new(0),
        sent: Cell::new(0),
        lost: Cell::new(false),
        meddler,
    };
    let mut all: Vec<_> = (0..hosts.len()).map(wires).collect();
    for (from, to) in (0..hosts.len()).flat_map(|from| (0..hosts.len()).map(move |to| (from, to))) {
        let (sender, receiver) = channel();
        all[from].outgoing.push(sender);
        all[to].incoming.push(receiver);
    }
    std::thread::scope(|scope| {
        let threads: Vec<_> = (all.into_iter().zip(hosts))
            .map(|(wires, (toy, options))| {
                scope.spawn(move || Ending::of(|listener| search_together(&wires, *toy, question, options, listener)))
            })
            .collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn together(hosts: &[(&Toy, Options)], question: Option<&Liveness>) -> Vec<Ending> {
    meddled(hosts, question, &|_, _, _| true)
}

fn alike<'t>(toy: &'t Toy, options: &Options, count: usize) -> Vec<(&'t Toy, Options)> {
    vec![(toy, options.clone()); count]
}

/// Hosts with different numbers of workers, of which some have to use the disk.
fn unlike<'t>(toy: &'t Toy, options: &Options, count: usize, dice: &mut Dice) -> Vec<(&'t Toy, Options)> {
    let host = |_| {
        let options = Options { workers: [1, 1, 2, 3][dice.below(4)], ..options.clone() };
        (toy, within([0, 20_000, usize::MAX, usize::MAX][dice.below(4)], &options))
    };
    (0..count).map(host).collect()
}

/// Host 0 has the expected result, and the others the same totals and no verdict of their own.
#[track_caller]
fn assert_agree(results: &[Ending], expected: &Ending, seed: u64) {
    assert_eq!(results[0].text(), expected.text(), "seed {seed}");
    for Ending { outcome, .. } in &results[1..] {
        assert_eq!(outcome.counts, expected.outcome.counts, "seed {seed}");
        match expected.outcome.stop {
            Stop::Fault { .. } | Stop::Deadlock(_) | Stop::Liveness { .. } => {
                assert!(matches!(outcome.stop, Stop::Elsewhere))
            }
            ref stop => assert_eq!(format!("{:?}", outcome.stop), format!("{stop:?}"), "seed {seed}"),
        }
    }
}

#[test]
fn any_number_of_hosts_gives_the_result_of_one_machine() {
    for seed in 0..200 {
        let dice = &mut Dice(seed);
        let mut toy = random(dice);
        toy.wide = dice.one_in(3);
        let options = random_options(dice, toy.nodes.len());
        let hosts = unlike(&toy, &options, [1, 2, 3, 5][seed as usize % 4], dice);
        assert_agree(&together(&hosts, None), &alone(&toy, None, &options), seed);
    }
}

#[test]
fn a_large_graph_with_many_initial_states_is_shared_out() {
    let mut toy = wide_graph(60_000);
    toy.initial = (0..9000).map(|index| arc(index % 7000)).collect();
    toy.nodes[59_999].bad = true;
    let options = Options { keep_going: true, ..on(2) };
    let expected = alone(&toy, None, &options);
    for bytes in [usize::MAX, 100_000] {
        assert_agree(&together(&alike(&toy, &within(bytes, &options), 3), None), &expected, 0);
    }
}

#[test]
fn a_key_is_not_sent_again_and_few_states_are_sent_at_all() {
    // Every state of this grid has each of its two successors ten times.
    const SIDE: usize = 200;
    let toy = Toy::of(SIDE * SIDE, |node| {
        let right = if node % SIDE + 1 < SIDE { node + 1 } else { node };
        [right, if node + SIDE < SIDE * SIDE { node + SIDE } else { node }].repeat(10)
    });
    let sent = std::sync::Mutex::new([0; 2]);
    let results = meddled(&alike(&toy, &on(1), 2), None, &|_, from, messages| {
        sent.lock().unwrap()[from] += messages[1 - from].len();
        true
    });
    assert_eq!(results[0].outcome.counts.distinct, 40_000);
    // A key is 8 bytes, half of all are another host's, and a state takes 10.
    let sent = sent.into_inner().unwrap();
    assert!(sent.iter().all(|bytes| (60_000..180_000).contains(bytes)), "{sent:?}");
}

#[test]
fn liveness_has_the_same_verdict_and_lasso() {
    for seed in 0..160 {
        let dice = &mut Dice(seed);
        let (mut toy, question) = if seed < 16 { tangle(dice, 2000, seed % 4 == 0) } else { random_problem(dice) };
        toy.wide = seed % 3 == 0;
        let mut options = Options { check_fairness: true, check_deadlock: false, ..on(1) };
        options.limits.max_states = dice.one_in(4).then(|| dice.below(toy.nodes.len()) as u64);
        let hosts = unlike(&toy, &options, 2 + seed as usize % 3, dice);
        assert_agree(&together(&hosts, Some(&question)), &alone(&toy, Some(&question), &options), seed);
    }
}

fn saving(folder: &Path, recover: bool) -> Options {
    let mut options = Options { liveness_at_end_only: true, ..on(1) };
    options.checkpoints.folder = Some(folder.into());
    options.checkpoints.recover = recover.then(|| folder.into());
    options
}

/// Leaves the checkpoint of a search that has only begun.
fn begin(toy: &Toy, question: Option<&Liveness>, folder: &Path, hosts: usize) {
    let mut options = saving(folder, false);
    options.limits.max_depth = Some(2);
    let results = together(&alike(toy, &options, hosts), question);
    assert!(results.iter().all(|result| matches!(result.outcome.stop, Stop::Limit(Limit::Depth))));
}

#[test]
fn a_host_may_die_at_any_exchange() {
    for seed in 0..4 {
        let (dice, folder) = (&mut Dice(seed), tempfile::tempdir().unwrap());
        let (mut toy, question) = tangle(dice, 700, seed == 0);
        toy.wide = seed == 1;
        let question = Some(&question).filter(|_| seed < 3);
        begin(&toy, question, folder.path(), 3);
        let mut options = saving(folder.path(), true);
        options.checkpoints.interval = Some(Duration::ZERO);
        for last in 0.. {
            let (hosts, victim) = (unlike(&toy, &options, 3, dice), dice.below(3));
            // Its last messages reach only some of the others.
            let results = meddled(&hosts, question, &|number, from, _| {
                number < last + u64::from(from != victim && last % 2 == 0) || from == (victim + 1) % 3
            });
            if !matches!(results[0].outcome.stop, Stop::Lost(_)) {
                assert_eq!(results[0].text(), alone(&toy, question, &on(1)).text(), "seed {seed}");
                assert!(last > 15, "{last}");
                break;
            }
            assert!(results.iter().all(|result| matches!(result.outcome.stop, Stop::Lost(_))));
        }
    }
}

#[test]
fn a_checkpoint_that_only_some_hosts_have_made_their_last_is_recovered() {
    let (toy, folder) = (wide_graph(3000), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(format!("tlcrs.checkpoint.{name}"));
    begin(&toy, None, folder.path(), 2);
    let older = std::fs::read(file("1")).unwrap();
    begin(&toy, None, folder.path(), 2);
    let newer = std::fs::read(file("1")).unwrap();
    std::fs::write(file("1"), older).unwrap();
    let recover = |hosts| together(&alike(&toy, &saving(folder.path(), true), hosts), None).remove(0);
    let refusal = |hosts| match recover(hosts).outcome.stop {
        Stop::Failed(Error::Recovery { cause, .. }) => *cause,
        other => panic!("{other:?}"),
    };
    assert_eq!(refusal(2), Refusal::Unmatched);
    assert_eq!(refusal(1), Refusal::Changed("the number of hosts".into()));
    std::fs::write(file("1.next"), newer).unwrap();
    assert_eq!(recover(2).text(), alone(&toy, None, &on(1)).text());
}

#[test]
fn one_host_that_is_interrupted_or_fails_stops_all() {
    let (toy, folder) = (Toy::chain(50), tempfile::tempdir().unwrap());
    let options = Options { check_deadlock: false, ..saving(folder.path(), false) };
    let (mut hosts, flag) = (alike(&toy, &options, 3), Arc::new(AtomicBool::new(false)));
    hosts[2].1.limits.interrupt = Some(flag.clone());
    let results = meddled(&hosts, None, &|number, _, _| {
        flag.fetch_or(number > 40, std::sync::atomic::Ordering::Relaxed);
        true
    });
    assert!(results.iter().all(|result| matches!(result.outcome.stop, Stop::Interrupted)));
    let recovering = Options { check_deadlock: false, ..saving(folder.path(), true) };
    assert_eq!(together(&alike(&toy, &recovering, 3), None)[0].outcome.counts.distinct, 50);

    let (toy, file) = (wide_graph(3000), tempfile::NamedTempFile::new().unwrap());
    let mut hosts = alike(&toy, &on(1), 3);
    hosts[1].1 = Options { scratch: Some(file.path().into()), ..within(5000, &on(1)) };
    let stops: Vec<_> = together(&hosts, None).into_iter().map(|result| result.outcome.stop).collect();
    let remote = |stop: &_| matches!(stop, Stop::Failed(Error::Remote { host: 1, .. }));
    assert!(remote(&stops[0]) && matches!(stops[1], Stop::Failed(Error::Io(_))) && remote(&stops[2]), "{stops:?}");
}

#[test]
fn systems_that_differ_or_observe_the_search_are_refused() {
    let (toy, mut other) = (wide_graph(500), wide_graph(500));
    let error = |other: &Toy| match together(&[(&toy, on(1)), (other, on(1))], None).remove(0).outcome.stop {
        Stop::Failed(error) => error,
        other => panic!("{other:?}"),
    };
    other.nodes[100..].iter_mut().for_each(|node| node.bad = true);
    assert_eq!(error(&other), Error::Diverged { host: 1 });
    other.initial = vec![arc(7)];
    assert_eq!(error(&other), Error::Diverged { host: 1 });
    other.positions = Some(Default::default());
    let stop = together(&alike(&other, &on(1), 2), None).remove(0).outcome.stop;
    assert!(matches!(stop, Stop::Failed(Error::Indivisible)));
}

#[test]
fn a_damaged_message_causes_no_panic_and_no_hang() {
    let mut noticed = 0;
    for seed in 0..600 {
        let dice = &mut Dice(seed);
        let (mut toy, question) = tangle(dice, 60, seed % 2 == 0);
        toy.nodes[40].bad = seed % 5 == 0;
        let (question, when, sender) = (Some(&question).filter(|_| seed % 3 > 0), dice.below(40) as u64, dice.below(2));
        let results = meddled(&alike(&toy, &on(1), 2), question, &|number, from, messages| {
            if (number, from) == (when, sender) {
                let (message, dice) = (&mut messages[1 - from], &mut Dice(seed));
                let at = dice.below(message.len());
                match dice.below(4) {
                    0 => drop(message.remove(at)),
                    1 => message.insert(at, dice.below(256) as u8),
                    2 => drop(message.splice(at..at, [0xff; 9])),
                    _ => message[at] ^= 1 << dice.below(8),
                }
            }
            true
        });
        let garbled = |result: &Ending| matches!(result.outcome.stop, Stop::Failed(Error::Garbled { .. }));
        noticed += usize::from(results.iter().any(garbled));
    }
    // The rest mean something else, which only the network's checksums can tell.
    assert!(noticed > 300, "{noticed}");
}
