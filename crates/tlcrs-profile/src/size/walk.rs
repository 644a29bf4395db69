//! Walks on from where a search stopped, taking the steps that make one variable largest.
//!
//! A breadth-first search is too shallow to tell a counter with a far bound from one with none. A walk
//! goes hundreds of steps deeper for next to nothing: a bounded variable stops growing on it.

use std::time::Instant;

use ahash::{AHashMap, AHashSet};
use tlcrs_engine::{Expansion, Position, System, Worker as _};
use tlcrs_eval::Interpreter;
use tlcrs_system::{Checker, Worker};
use tlcrs_value::{Value, deeper, hash};

use super::sample::Sample;
use super::shapes::Shapes;
use super::uses::{Uses, Variables};
use crate::copy;

const MOST_STEPS: u32 = 600;
/// A walk ends after so many steps without a gain.
const PATIENCE: u32 = 200;
/// It first turns back after so many, and then after twice as many each time.
const FIRST_TURN: u32 = 25;
/// So many of a state's successors are compared, and so many of the sample's states for the start.
const MOST_CHOICES: usize = 16;
const MOST_STARTS: usize = 200;

/// What a walk has seen of its variable.
pub(super) struct Walked {
    /// With the number of each step for its depth.
    pub shapes: Shapes,
    pub steps: u32,
    /// Whether it ended because the variable had long stopped growing.
    pub has_stalled: bool,
    /// Whether it went round a loop that can be repeated for ever, and leaves the variable larger each time.
    pub is_unbounded: bool,
}

struct Stop {
    state: Vec<u64>,
    fingerprint: u64,
    /// How large the variable is.
    weight: u64,
    /// The hashes of the variable, and of those that control it.
    own: u64,
    control: u64,
}

pub(super) struct Walker<'a, 'p> {
    worker: Worker<'a, 'p>,
    interpreter: Interpreter<'p>,
    uses: &'a Uses,
    /// What controls the variable in hand, if that only grows.
    control: Option<Variables>,
    /// Some of the deepest states, and their level.
    starts: Vec<&'a [u64]>,
    level: u32,
    random: fastrand::Rng,
}

impl<'a, 'p> Walker<'a, 'p> {
    /// Nothing if the spec's steps cannot be made again.
    pub fn new(checker: &'a Checker<'p>, sample: &'a Sample, uses: &'a Uses) -> Option<Self> {
        if checker.observes_search() || !copy::is_repeatable(checker.context()) {
            return None;
        }
        let mut states: Vec<_> = sample.states().collect();
        states.sort_by_key(|(state, _)| std::cmp::Reverse(state.level));
        let (level, mut worker) = (states.first()?.0.level, checker.worker());
        worker.set_replaying(true);
        let starts = states.into_iter().take(MOST_STARTS).map(|(_, words)| words).collect();
        let (interpreter, random) = (Interpreter::new(checker.context()), fastrand::Rng::with_seed(0));
        Some(Self { worker, interpreter, uses, control: None, starts, level, random })
    }

    pub fn walk(&mut self, variable: usize, deadline: Instant) -> Walked {
        let mut walked = Walked { shapes: Shapes::default(), steps: 0, has_stalled: false, is_unbounded: false };
        self.control = self.uses.control_of(variable);
        let mut starts: Vec<_> =
            self.starts.clone().into_iter().map(|state| self.stop(state.to_vec(), 0, variable)).collect();
        starts.sort_by_key(|start| start.weight);
        let (mut path, mut visited, mut loops) = (Vec::<Stop>::new(), AHashSet::new(), AHashMap::new());
        let (mut best, mut gained_at, mut turn) = (0, 0, FIRST_TURN);
        let can_repeat = self.control.is_some();
        while walked.steps < MOST_STEPS && walked.steps - gained_at < PATIENCE && Instant::now() < deadline {
            walked.steps += 1;
            if walked.steps - gained_at == turn {
                // The way taken may lead only to states in which the variable has stopped for good.
                path.truncate(self.random.usize(0..=path.len()));
                turn *= 2;
            }
            let next = match path.last() {
                Some(last) => self.heaviest_successor(&last.state, variable, &visited),
                None if starts.is_empty() => break,
                None => starts.pop(),
            };
            let Some(next) = next else {
                path.pop();
                continue;
            };
            if next.weight > best {
                (best, gained_at, turn) = (next.weight, walked.steps, FIRST_TURN);
            }
            let earlier = loops.insert(next.control, path.len()).and_then(|at| path.get(at));
            walked.is_unbounded |=
                can_repeat && earlier.is_some_and(|it| it.control == next.control && it.own != next.own);
            copy::in_state(&mut self.interpreter, Some((&next.state, self.level)), |machine, _| {
                machine.state()[variable]
                    .iter()
                    .for_each(|&value| walked.shapes.count_value(variable, value, walked.steps));
            });
            visited.insert(next.fingerprint);
            path.push(next);
        }
        Walked { has_stalled: walked.steps - gained_at >= PATIENCE, ..walked }
    }

    fn heaviest_successor(&mut self, state: &[u64], variable: usize, visited: &AHashSet<u64>) -> Option<Stop> {
        let mut out = Expansion::default();
        self.worker.clear();
        self.worker.expand(state, &Position { level: self.level, ..Position::default() }, &mut out);
        out.successors.retain(|successor| successor.in_model && !visited.contains(&successor.fingerprint.0));
        self.random.shuffle(&mut out.successors);
        let stop = |successor: &tlcrs_engine::Successor| {
            let mut state = Vec::new();
            self.worker.store(successor.handle, &mut state);
            self.stop(state, successor.fingerprint.0, variable)
        };
        out.successors.iter().take(MOST_CHOICES).map(stop).max_by_key(|stop| stop.weight)
    }

    fn stop(&mut self, state: Vec<u64>, fingerprint: u64, variable: usize) -> Stop {
        let (weight, own, control) = copy::in_state(&mut self.interpreter, Some((&state, self.level)), |machine, _| {
            let (values, own) = (machine.state(), machine.state()[variable]);
            let term = |&other: &usize| hash::entry(other as u64, values[other].map_or(0, Value::hash));
            let terms = self.control.iter().flatten().map(term);
            (own.map_or(0, weight), own.map_or(0, Value::hash), terms.fold(0, u64::wrapping_add))
        });
        Stop { state, fingerprint, weight, own, control }
    }
}

/// The sum of all the numbers and all the sizes in a value.
fn weight(value: Value<'_>) -> u64 {
    let parts = value.items().iter().map(|&item| if item.is_scalar() { weight(item) } else { deeper(|| weight(item)) });
    let own = value.as_int().map_or(value.items().len() as u64, i64::unsigned_abs);
    parts.fold(own, u64::saturating_add)
}
