//! Liveness against an oracle that tries every short lasso.

use tlcrs_engine::Formula::{self, Always, And, Constant, Eventually, Not, Or, State};
use tlcrs_engine::{Error, Event, Fairness, Lasso, Limit, Listener, Liveness, Options, Outcome, Step, Stop, search};

use crate::safety::result_of;
use crate::toy::{Arc, Dice, Fault, Node, Toy, arc, on, stored};

/// The oracle tries lassos of up to this many steps.
const LONGEST: usize = 7;

pub fn always(formula: Formula) -> Formula {
    Always(formula.into())
}

pub fn eventually(formula: Formula) -> Formula {
    Eventually(formula.into())
}

fn not(formula: Formula) -> Formula {
    Not(formula.into())
}

fn leads_to(cause: Formula, effect: Formula) -> Formula {
    always(Or(vec![not(cause), eventually(effect)]))
}

/// The state's and the step's label at each position, and where the cycle begins.
struct Word<'a>(&'a [(u128, u128)], usize);

impl Word<'_> {
    fn holds(&self, formula: &Formula, at: usize) -> bool {
        let mut future = at.min(self.1)..self.0.len();
        match formula {
            Constant(truth) => *truth,
            State(bit) => self.0[at].0 >> bit & 1 == 1,
            Formula::Step(bit) => self.0[at].1 >> bit & 1 == 1,
            Not(inner) => !self.holds(inner, at),
            And(parts) => parts.iter().all(|part| self.holds(part, at)),
            Or(parts) => parts.iter().any(|part| self.holds(part, at)),
            Always(inner) => future.all(|later| self.holds(inner, later)),
            Eventually(inner) => future.any(|later| self.holds(inner, later)),
        }
    }

    fn is_fair(&self, question: &Liveness) -> bool {
        let cycle = &self.0[self.1..];
        let satisfies = |fairness: &Fairness| {
            let enabled = cycle.iter().filter(|at| at.0 >> fairness.enabled & 1 == 1).count();
            let taken = cycle.iter().any(|at| at.1 >> fairness.taken & 1 == 1);
            taken || enabled < if fairness.strong { 1 } else { cycle.len() }
        };
        question.fairness.iter().all(satisfies) && question.assumptions.iter().all(|formula| self.holds(formula, 0))
    }

    fn violated(&self, question: &Liveness) -> Vec<usize> {
        let indices = 0..question.properties.len();
        indices.filter(|&index| !self.holds(&question.properties[index], 0)).collect()
    }
}

fn stutter(toy: &Toy, node: usize) -> Arc {
    Arc { label: toy.nodes[node].stutter, ..arc(node) }
}

/// Calls `visit` on every short lasso that continues `path` from `node`.
fn lassos(toy: &Toy, node: usize, path: &mut (Vec<usize>, Vec<(u128, u128)>), visit: &mut dyn FnMut(Word<'_>)) {
    for start in (0..path.0.len()).filter(|&start| path.0[start] == node) {
        visit(Word(&path.1, start));
    }
    if path.0.len() == LONGEST {
        return;
    }
    let arcs = toy.nodes[node].arcs.iter().filter(|arc| !arc.rejected);
    for arc in arcs.chain([&stutter(toy, node)]) {
        path.0.push(node);
        path.1.push((toy.nodes[node].label, arc.label));
        lassos(toy, arc.to, path, visit);
        path.0.pop();
        path.1.pop();
    }
}

/// Asserts that a lasso is a fair behaviour of the toy, and returns the properties that it violates.
pub fn violated_by(toy: &Toy, question: &Liveness, lasso: &Lasso) -> Vec<usize> {
    let nodes: Vec<_> = lasso.trace.states.iter().map(|state| state[0] as usize).collect();
    assert!(toy.initial.iter().any(|arc| arc.to == nodes[0]));
    let (cycle, back) = lasso.back.unwrap_or((nodes.len() - 1, Step::STUTTER));
    let steps = lasso.trace.steps.iter().chain([&back]);
    let labels = steps.enumerate().map(|(index, step)| {
        let node = &toy.nodes[nodes[index]];
        let arc = match *step {
            Step::STUTTER => stutter(toy, nodes[index]),
            _ => node.arcs[step.ordinal as usize],
        };
        let next = *nodes.get(index + 1).unwrap_or(&nodes[cycle]);
        assert!(!arc.rejected && toy.fingerprint(arc.to) == toy.fingerprint(next));
        (node.label, arc.label)
    });
    let labels: Vec<_> = labels.collect();
    let word = Word(&labels, cycle);
    assert!(word.is_fair(question));
    word.violated(question)
}

fn random_formula(dice: &mut Dice, depth: usize) -> Formula {
    let kind = if depth == 0 { dice.below(3) } else { dice.below(14) };
    let bit = dice.below(3) as u32;
    let mut part = || random_formula(dice, depth - 1);
    match kind {
        0 | 1 => State(bit),
        2 => Formula::Step(bit),
        3 => Or(vec![Constant(bit == 0), part()]),
        4 => not(part()),
        5 => And(vec![part(), part()]),
        6 => Or(vec![part(), part()]),
        7 => always(part()),
        8 => eventually(part()),
        9 => always(eventually(part())),
        10 => eventually(always(part())),
        11 => Or(vec![eventually(always(part())), always(eventually(part()))]),
        12 => not(And(vec![part(), part(), part()])),
        _ => leads_to(part(), part()),
    }
}

pub fn random_problem(dice: &mut Dice) -> (Toy, Liveness) {
    let size = 1 + dice.below(4);
    let node = |_| Node {
        arcs: (0..dice.below(3))
            .map(|_| Arc { rejected: dice.one_in(10), label: dice.below(8) as u128, ..arc(dice.below(size)) })
            .collect(),
        bad: false,
        label: dice.below(8) as u128,
        stutter: if dice.one_in(4) { dice.below(8) as u128 } else { 0 },
    };
    let toy = Toy {
        nodes: (0..size).map(node).collect(),
        initial: (0..=dice.below(2)).map(|_| arc(dice.below(size))).collect(),
        label_words: 1,
        ..Toy::default()
    };
    let mut formulas = |count| {
        let formula = |_| {
            let depth = 1 + dice.below(3);
            random_formula(dice, depth)
        };
        (0..count).map(formula).collect()
    };
    let (mut assumptions, mut properties): (Vec<_>, Vec<_>) = (formulas(2), formulas(2));
    assumptions.truncate(dice.below(4).saturating_sub(1));
    properties.truncate(1 + dice.below(2));
    let fairness = (0..dice.below(4)).map(|_| Fairness {
        strong: dice.one_in(2),
        enabled: dice.below(3) as u32,
        taken: dice.below(3) as u32,
    });
    let question =
        Liveness { state_predicates: 3, step_predicates: 3, fairness: fairness.collect(), assumptions, properties };
    (toy, question)
}

fn options(workers: usize) -> Options {
    Options { check_deadlock: false, check_fairness: true, ..on(workers) }
}

pub fn check(toy: &Toy, question: &Liveness, options: &Options) -> Outcome<Fault> {
    search(toy, Some(question), options, Listener::default())
}

fn lasso_of(toy: &Toy, question: &Liveness, options: &Options) -> Lasso {
    match check(toy, question, options).stop {
        Stop::Liveness { lasso, properties } => {
            assert_eq!(violated_by(toy, question, &lasso), properties);
            lasso
        }
        other => panic!("{other:?}"),
    }
}

/// A question about `property` with predicates that fill the toy's labels.
fn asking(toy: &mut Toy, words: usize, property: Formula) -> Liveness {
    toy.label_words = words;
    Liveness {
        state_predicates: 64 * words as u32,
        step_predicates: 64 * words as u32,
        properties: vec![property],
        ..Liveness::default()
    }
}

/// Makes every arc an action that is weakly fair, with the predicates numbered 0.
fn keep_moving(toy: &mut Toy, question: &mut Liveness) {
    for node in &mut toy.nodes {
        node.label |= u128::from(!node.arcs.is_empty());
        node.arcs.iter_mut().for_each(|arc| arc.label |= 1);
    }
    question.fairness.push(Fairness { strong: false, enabled: 0, taken: 0 });
}

/// A graph with many cycles. With `lively`, its property holds.
pub fn tangle(dice: &mut Dice, size: usize, lively: bool) -> (Toy, Liveness) {
    let targets: Vec<_> = (0..3 * size).map(|_| dice.below(size)).collect();
    let mut toy = Toy::of(size, |node| targets[3 * node..][..3].to_vec());
    for node in &mut toy.nodes {
        node.label = 2 * u128::from(lively || !dice.one_in(3));
    }
    let mut question = asking(&mut toy, 1, always(eventually(State(1))));
    keep_moving(&mut toy, &mut question);
    (toy, question)
}

#[test]
fn verdicts_agree_with_the_oracle() {
    let (mut passes, mut cycles, mut vacuous) = (0, 0, 0);
    for seed in 0..4000 {
        let (toy, question) = random_problem(&mut Dice(seed));
        let (mut fair, mut first) = (false, usize::MAX);
        for start in &toy.initial {
            lassos(&toy, start.to, &mut Default::default(), &mut |word| {
                if first > 0 && word.is_fair(&question) {
                    fair = true;
                    first = word.violated(&question).into_iter().fold(first, usize::min);
                }
            });
        }
        let outcome = check(&toy, &question, &options(1));
        match &outcome.stop {
            Stop::Exhausted => {
                assert_eq!(first, usize::MAX, "seed {seed}");
                assert_eq!(outcome.fair_behaviour_exists, Some(fair), "seed {seed}");
                passes += usize::from(fair);
                vacuous += usize::from(!fair);
            }
            Stop::Liveness { lasso, properties } => {
                assert_eq!(violated_by(&toy, &question, lasso), *properties, "seed {seed}");
                assert!(properties[0] <= first, "seed {seed}");
                cycles += usize::from(lasso.back.is_some());
            }
            other => panic!("seed {seed}: {other:?}"),
        }
        if seed % 10 == 0 {
            let parallel = check(&toy, &question, &options(7));
            assert_eq!(result_of(&parallel), result_of(&outcome), "seed {seed}");
        }
    }
    assert!(passes.min(cycles).min(vacuous) > 200, "{passes} {cycles} {vacuous}");
}

#[test]
fn lassos_under_a_view_are_the_same_for_any_number_of_workers() {
    for seed in 0..20 {
        let dice = &mut Dice(seed);
        let targets: Vec<_> = (0..1000).map(|_| dice.below(500)).collect();
        let mut toy = Toy::of(500, |node| targets[2 * node..][..2].to_vec());
        toy.hidden_bits = 1;
        toy.nodes.iter_mut().for_each(|node| node.label = 2 * u128::from(dice.one_in(9)));
        let mut question = asking(&mut toy, 1, eventually(always(not(State(1)))));
        keep_moving(&mut toy, &mut question);
        let [one, many] = [1, 64].map(|workers| lasso_of(&toy, &question, &options(workers)));
        assert_eq!(one, many);
    }
}

#[test]
fn a_lasso_is_short_and_stutters_if_it_may() {
    let mut toy = Toy::of(6, |node| [&[1, 3][..], &[2], &[3], &[4], &[5, 3], &[3]][node].to_vec());
    toy.nodes[4].label = 2;
    let mut question = asking(&mut toy, 1, leads_to(State(1), State(2)));
    let lasso = lasso_of(&toy, &question, &options(1));
    assert_eq!((lasso.trace.states, lasso.back), ([0, 3, 4].map(stored).to_vec(), None));
    keep_moving(&mut toy, &mut question);
    let lasso = lasso_of(&toy, &question, &options(1));
    assert_eq!(lasso.trace.states, [0, 3, 4].map(stored));
    assert_eq!(lasso.back, Some((1, Step::nth(1))));
}

/// Each node of a ring can leave for a goal by its own action.
#[test]
fn a_hundred_fairness_conditions_do_not_multiply_out() {
    let size = 100;
    let mut toy = Toy::of(size + 1, |node| if node < size { vec![(node + 1) % size, size] } else { vec![] });
    for (index, node) in toy.nodes.iter_mut().enumerate() {
        node.label = 2 << index;
        node.arcs.iter_mut().skip(1).for_each(|exit| exit.label = 2 << index);
    }
    let mut question = asking(&mut toy, 2, eventually(State(size as u32 + 1)));
    keep_moving(&mut toy, &mut question);
    let exits = (1..=size as u32).map(|bit| Fairness { strong: false, enabled: bit, taken: bit });
    question.fairness.extend(exits);
    assert_eq!(lasso_of(&toy, &question, &options(2)).trace.states.len(), size);
    question.fairness[1..].iter_mut().for_each(|fairness| fairness.strong = true);
    assert!(matches!(check(&toy, &question, &options(2)).stop, Stop::Exhausted));

    let spelt_out = question.fairness.drain(1..).map(|fairness| {
        let taken = always(eventually(Formula::Step(fairness.taken)));
        Or(vec![not(always(eventually(State(fairness.enabled)))), taken])
    });
    question.assumptions = spelt_out.collect();
    assert!(matches!(check(&toy, &question, &options(2)).stop, Stop::Exhausted));
}

#[test]
fn many_promises_are_checked_and_many_choices_are_refused() {
    let mut toy = Toy::of(40, |node| vec![(node + 1) % 40]);
    (toy.nodes.iter_mut().zip(1..)).for_each(|(node, bit)| node.label = 1 << bit);
    let mut question = asking(&mut toy, 1, eventually(State(41)));
    question.assumptions = (1..40).map(|bit| leads_to(State(bit), State(bit + 1))).collect();
    question.assumptions.push(always(eventually(State(1))));
    assert_eq!(lasso_of(&toy, &question, &options(1)).trace.states.len(), 40);

    let choice = |bit| always(Or(vec![always(not(State(bit))), eventually(State(bit + 1))]));
    question.assumptions = (2..60).map(choice).collect();
    let stop = check(&toy, &question, &options(1)).stop;
    assert!(matches!(stop, Stop::Failed(Error::FormulaTooComplex { property: 0 })), "{stop:?}");
}

#[test]
fn a_partial_graph_is_checked_and_its_edge_closes_no_cycle() {
    let mut toy = Toy::chain(300_000);
    let mut question = asking(&mut toy, 1, eventually(State(1)));
    keep_moving(&mut toy, &mut question);
    let mut limited = options(2);
    limited.limits.max_states = Some(50);
    assert!(matches!(check(&toy, &question, &limited).stop, Stop::Limit(Limit::States)));
    assert_eq!(lasso_of(&toy, &question, &options(2)).trace.states.len(), 300_000);

    toy.nodes[9].arcs.push(Arc { label: 1, ..arc(5) });
    assert_eq!(lasso_of(&toy, &question, &limited).back, Some((5, Step::nth(1))));
    limited.liveness_at_end_only = true;
    assert!(matches!(check(&toy, &question, &limited).stop, Stop::Limit(Limit::States)));

    let mut checks = Vec::new();
    let mut events = |event| {
        if let Event::LivenessStart { complete, .. } = event {
            checks.push(complete);
        }
    };
    let listener = Listener { events: Some(&mut events), ..Listener::default() };
    let outcome = search(&toy, Some(&question), &options(2), listener);
    assert!(matches!(outcome.stop, Stop::Liveness { .. }) && outcome.counts.queued > 0);
    assert_eq!(checks, [false]);
}

#[test]
fn a_small_model_shows_its_safety_fault_first() {
    let mut toy = Toy::of(200, |node| vec![(node * 2 + 1) % 200, (node * 2 + 2) % 200]);
    toy.nodes[90].arcs[1].error = true;
    let question = asking(&mut toy, 1, eventually(State(1)));
    let stop = check(&toy, &question, &options(7)).stop;
    assert!(matches!(stop, Stop::Fault { fault: Fault::Error, .. }));
}
