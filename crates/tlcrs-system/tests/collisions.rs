//! The incremental fingerprint on states that differ in regular ways: it must collide as often as
//! chance would, in its low bits and in its high ones.

use std::path::Path;

use tlcrs_engine::{Edge, Fingerprint, Listener, Observer, Options, Stop, search};
use tlcrs_eval::Store;
use tlcrs_library::Settings;
use tlcrs_model::{Extras, Sources, Spec};
use tlcrs_system::Checker;

/// A spec with the constant `N`, and how many states it has.
struct Family {
    name: &'static str,
    text: &'static str,
    states: fn(u64) -> u64,
}

const FAMILIES: [Family; 4] = [
    Family {
        name: "small counters, and so swapped variables",
        text: r"VARIABLES a, b, c, d
            Init == a = 0 /\ b = 0 /\ c = 0 /\ d = 0
            Up(x) == x < N - 1 /\ x' = x + 1
            Next == \/ Up(a) /\ UNCHANGED <<b, c, d>>
                    \/ a = 0 /\ Up(b) /\ UNCHANGED <<a, c, d>>
                    \/ a + b = 0 /\ Up(c) /\ UNCHANGED <<a, b, d>>
                    \/ a + b + c = 0 /\ Up(d) /\ UNCHANGED <<a, b, c>>",
        states: |n| n.pow(4),
    },
    Family {
        name: "elements moved between nested sets",
        text: r"VARIABLES a, b, nest
            Init == a = 1..N /\ b = {} /\ nest = {{0}, {-1}}
            Next == \E e \in a :
                /\ (e..N) \subseteq a /\ a' = a \ {e}
                /\ \/ b' = b \cup {e} /\ UNCHANGED nest
                   \/ \E s \in nest : nest' = (nest \ {s}) \cup {s \cup {e}} /\ UNCHANGED b",
        states: |n| 4_u64.pow(n as u32),
    },
    Family {
        name: "permuted values of a function",
        text: r"VARIABLES f, i
            Init == f = [k \in 0..N - 1 |-> k] /\ i = 0
            Next == i < N - 1 /\ i' = i + 1 /\ \E j \in 0..i + 1 : f' = [f EXCEPT ![i + 1] = f[j], ![j] = f[i + 1]]",
        states: |n| (1..=n).map(|k| (1..=k).product::<u64>()).sum(),
    },
    Family {
        name: "a tuple of small counters",
        text: r"VARIABLE f
            Init == f = [k \in 1..N |-> 0]
            Next == \E k \in 1..N : f[k] < 2 /\ (\A j \in k + 1..N : f[j] = 0) /\ f' = [f EXCEPT ![k] = @ + 1]",
        states: |n| 3_u64.pow(n as u32),
    },
];

struct Collector(Vec<u64>);

impl Observer for Collector {
    fn state(&mut self, fingerprint: Fingerprint, _: &[u64], _: u32) {
        self.0.push(fingerprint.0);
    }

    fn edge(&mut self, _: &Edge<'_>) {}
}

fn fingerprints(family: &Family, size: u64) -> Vec<u64> {
    let module = format!("---- MODULE M ----\nEXTENDS Integers\nCONSTANT N\n{}\n====", family.text);
    let config = format!("CONSTANT N = {size} INIT Init NEXT Next");
    let sources = Sources::in_memory().with_text("M.tla", module).with_text("M.cfg", config);
    let mut spec = Spec::load(&sources, Path::new("M.tla")).unwrap();
    let config = spec.read_config(None).unwrap();
    let (model, store) = (spec.bind(&config, &Extras::default()).unwrap(), Store::default());
    let checker = Checker::new(&model, &Settings::default(), &store, &|_| {}).unwrap();
    let mut collector = Collector(Vec::new());
    let listener = Listener { observer: Some(&mut collector), ..Listener::default() };
    let options = Options { workers: 2, check_deadlock: false, ..Options::default() };
    assert!(matches!(search(&checker, None, &options, listener).stop, Stop::Exhausted), "{}", family.name);
    // A collision in all 64 bits would lose a state.
    assert_eq!(collector.0.len() as u64, (family.states)(size), "{}", family.name);
    collector.0
}

/// The number of pairs that agree in so many bits is within five standard deviations of chance,
/// and a tenth. A fingerprint is a sum over variables, so one collision recurs for every value of
/// the variables that it does not involve. That widens the spread and leaves the mean.
fn assert_chance(name: &str, words: &mut [u64], bits: u32) {
    let expected = words.len() as f64 * (words.len() - 1) as f64 / 2f64.powi(bits as i32 + 1);
    for end in ["high", "low"] {
        words.sort_unstable();
        let groups = words.chunk_by(|a, b| (a ^ b) >> (64 - bits) == 0);
        let pairs: usize = groups.map(|group| group.len() * (group.len() - 1) / 2).sum();
        println!(
            "{name}: {} states, {pairs} pairs agree in the {end} {bits} bits, {expected:.0} expected",
            words.len()
        );
        assert!((pairs as f64 - expected).abs() < 5.0 * expected.sqrt() + expected / 10.0);
        words.iter_mut().for_each(|word| *word = word.reverse_bits());
    }
}

fn assert_all(sizes: [u64; 4], bits: u32) {
    let mut all = Vec::new();
    for (family, size) in FAMILIES.iter().zip(sizes) {
        let mut words = fingerprints(family, size);
        assert_chance(family.name, &mut words, bits);
        all.append(&mut words);
    }
    assert_chance("all", &mut all, bits);
}

#[test]
fn collisions_match_chance() {
    assert_all([16, 8, 8, 10], 22);
}

#[test]
#[ignore = "takes minutes and 7 GB"]
fn collisions_match_chance_in_a_hundred_million_states() {
    assert_all([72, 12, 11, 15], 40);
}
