//! Tests a VIEW and a SYMMETRY on a sample of the reachable states.
//!
//! Both let one state stand for others, which is sound only if they all have the same future. A search cannot
//! see a breach of that, since it expands only one of them. So after it, a small exploration that merges no
//! states expands both of some such pairs, and compares them. It starts breadth first, which covers a small
//! model, and goes on by random walks. It is the same in every run, and costs the search nothing.

mod expander;

use std::collections::VecDeque;

use ahash::{AHashMap, AHashSet};
use tlcrs_engine::Counts;
use tlcrs_eval::Subject;
use tlcrs_value::{Datum, hash};

use crate::checker::{Checker, Variables};
use crate::compiled::Compiled;
use crate::step::ActionLabel;
use expander::{Expander, Future, State};

/// The sample expands one state for so many of the search's, up to so many, at whichever rate gives more. It
/// has no caches, so an expansion costs it several times as much.
const RATES: [(u64, u64); 2] = [(100, 1_000), (1_000, 5_000)];
/// The states that it has seen stay in memory.
const MOST_STATES: u64 = 50_000;
/// However small the search, the sample may have so many expansions, if they take no more than so much work.
const FREE_EXPANSIONS: u64 = 400;
const FREE_WORK: u64 = 20_000;
/// So many images of each state are compared with it.
const IMAGES: usize = 3;
/// To tell the orbits of a larger group apart takes too long.
const LARGEST_GROUP: usize = 5_040;

/// Two states that the search takes for one, and whose futures differ.
pub struct Divergence {
    /// The first is reachable. The second is too or, under SYMMETRY, is an image of the first.
    pub states: [Variables; 2],
    /// Under SYMMETRY, each model value that is moved, with its image.
    pub permutation: Vec<(Datum, Datum)>,
    /// Which of the two has what the other lacks.
    pub side: usize,
    /// What that is.
    pub difference: Difference,
}

/// What one state has and another lacks.
pub enum Difference {
    /// A step of this action, to a state that the other has no step to.
    Step(ActionLabel),
    /// A violation of this invariant.
    Violation(Subject),
    /// A deadlock.
    Deadlock,
}

/// A way in which a search merges states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    /// Those with the same VIEW.
    View,
    /// Those that a permutation makes equal.
    Symmetry,
}

impl Checker<'_> {
    /// Looks for states that a reduction merges wrongly, after a search with these totals. The spec must
    /// have no effects but printing, and draw no random numbers.
    pub fn divergence(&self, reduction: Reduction, searched: &Counts) -> Option<Divergence> {
        let program = &self.compiled.program;
        let order = program.symmetry.as_ref().map_or(1, |symmetry| symmetry.order);
        let is_used = if reduction == Reduction::View { program.view.is_some() } else { order > 1 };
        (is_used && order <= LARGEST_GROUP).then(|| Sample::new(&self.compiled, reduction, searched).explore())?
    }
}

struct Sample<'s, 'p> {
    compiled: &'s Compiled<'p>,
    expander: Expander<'s, 'p>,
    reduction: Reduction,
    /// The expansions that the size of the search pays for.
    earned: u64,
    depth: u32,
    seen: AHashSet<State<'p>>,
    /// The first state that was seen with each VIEW.
    by_view: AHashMap<u64, State<'p>>,
    /// States with the same VIEW, which wait to be compared.
    pairs: Vec<[State<'p>; 2]>,
    random: u64,
}

impl<'s, 'p> Sample<'s, 'p> {
    fn new(compiled: &'s Compiled<'p>, reduction: Reduction, searched: &Counts) -> Self {
        let (expander, (seen, by_view, pairs)) = (Expander::new(compiled), Default::default());
        let earned = RATES.iter().fold(0, |best, &(states, most)| (searched.distinct / states).min(most).max(best));
        Self { compiled, expander, reduction, earned, depth: searched.depth, seen, by_view, pairs, random: 0 }
    }

    /// Whether less than one of so many parts of the budget is spent.
    fn is_within(&self, parts: u64) -> bool {
        let Expander { expansions, work, .. } = self.expander;
        let is_free = expansions * parts < FREE_EXPANSIONS && work * parts < FREE_WORK;
        (is_free || expansions * parts < self.earned) && self.seen.len() as u64 * parts < MOST_STATES
    }

    fn below(&mut self, bound: usize) -> Option<usize> {
        self.random += 1;
        hash::mix(self.random).checked_rem(bound as u64).map(|number| number as usize)
    }

    fn explore(&mut self) -> Option<Divergence> {
        let initial = self.expander.initial();
        let mut queue = VecDeque::new();
        for state in &initial {
            let key = self.expander.key(state)?;
            queue.extend(self.admit(state, key).then(|| state.clone()));
        }
        // A search that is much larger than the budget leaves most of it to the walks.
        let parts = if self.earned >= 10 { 8 } else { 2 };
        while self.is_within(parts)
            && let Some(state) = queue.pop_front()
        {
            match self.visit(&state) {
                Ok(successors) => queue.extend(successors.into_iter().filter(|it| it.1).map(|(state, _)| state)),
                Err(found) => return Some(*found),
            }
        }
        while self.is_within(1) && !queue.is_empty() {
            let mut state = self.below(queue.len()).map(|index| queue[index].clone())?;
            for _ in 0..self.depth.saturating_mul(2).max(32) {
                let mut successors = match self.visit(&state) {
                    Ok(successors) => successors,
                    Err(found) => return Some(*found),
                };
                if successors.iter().any(|&(_, is_new)| is_new) {
                    successors.retain(|&(_, is_new)| is_new);
                }
                let Some(index) = self.below(successors.len()).filter(|_| self.is_within(1)) else { break };
                state = successors.swap_remove(index).0;
            }
        }
        while self.is_within(1) && !self.pairs.is_empty() {
            if let found @ Some(_) = self.compare_pair() {
                return found;
            }
        }
        None
    }

    /// Whether a state is new.
    fn admit(&mut self, state: &State<'p>, key: u64) -> bool {
        let is_new = self.seen.insert(state.clone());
        if is_new && self.reduction == Reduction::View {
            let first = self.by_view.entry(key).or_insert_with(|| state.clone());
            self.pairs.extend((first != state).then(|| [first.clone(), state.clone()]));
        }
        is_new
    }

    /// Makes some comparisons, and returns the state's successors, each with whether it is new.
    fn visit(&mut self, state: &State<'p>) -> Result<Vec<(State<'p>, bool)>, Box<Divergence>> {
        let Some(future) = self.expander.future(state) else { return Ok(Vec::new()) };
        let reached = future.successors.iter().filter(|successor| successor.in_model && successor.state != *state);
        let successors =
            reached.map(|successor| (successor.state.clone(), self.admit(&successor.state, successor.key)));
        let successors = successors.collect();
        let found = match self.reduction {
            Reduction::View => self.compare_with_first(&future).or_else(|| self.compare_pair()),
            Reduction::Symmetry => self.compare_images(&future),
        };
        found.map_or(Ok(successors), |found| Err(Box::new(found)))
    }

    fn compare_with_first(&mut self, future: &Future<'p>) -> Option<Divergence> {
        let first = self.by_view.get(&self.expander.key(&future.state)?).filter(|first| **first != future.state)?;
        let first = self.expander.future(first)?;
        self.compare([&first, future], 0)
    }

    fn compare_pair(&mut self) -> Option<Divergence> {
        let index = self.below(self.pairs.len())?;
        let [first, second] = self.pairs.swap_remove(index).map(|state| self.expander.future(&state));
        self.compare([&first?, &second?], 0)
    }

    fn compare_images(&mut self, future: &Future<'p>) -> Option<Divergence> {
        let others = self.compiled.program.symmetry.as_ref()?.order - 1;
        let first = self.below(others)?;
        (0..others.min(IMAGES)).find_map(|turn| {
            let permutation = 1 + (first + turn * (others / IMAGES).max(1)) % others;
            let image = self.expander.image(&future.state, permutation).filter(|image| *image != future.state)?;
            let other = self.expander.future(&image)?;
            self.compare([future, &other], permutation)
        })
    }

    /// Compares the futures of two states, of which the second stands for the first's image under a permutation.
    fn compare(&mut self, futures @ [first, second]: [&Future<'p>; 2], permutation: usize) -> Option<Divergence> {
        let (run, program) = (self.compiled.context.run, &self.compiled.program);
        let (side, difference) = if first.violated.is_some() != second.violated.is_some() {
            let subject = program.invariants[first.violated.or(second.violated)?].subject.clone();
            (usize::from(second.violated.is_some()), Difference::Violation(subject))
        } else if let Some((side, action)) = self.unmatched_step(futures, permutation) {
            (side, Difference::Step(program.actions[action].label.owned()))
        } else if run.settings.check_deadlock && first.successors.is_empty() != second.successors.is_empty() {
            (usize::from(second.successors.is_empty()), Difference::Deadlock)
        } else {
            return None;
        };
        let variables = |future: &Future<'p>| {
            let pairs = run.model.variables.iter().zip(future.state.iter());
            pairs.map(|(variable, &value)| (variable.name.clone(), Some(Datum::of(value)))).collect()
        };
        let images = program.symmetry.iter().flat_map(|symmetry| symmetry.images.values());
        let mut moved = Vec::from_iter(images.map(|images| (images[0], images[permutation])).filter(|(a, b)| a != b));
        moved.sort_by(|a, b| a.0.compare(b.0).unwrap_or(std::cmp::Ordering::Equal));
        let permutation = moved.into_iter().map(|(value, image)| (Datum::of(value), Datum::of(image))).collect();
        Some(Divergence { states: futures.map(variables), permutation, side, difference })
    }

    /// A side, and its action that leads to a state which the search would tell from both and from all the
    /// other's successors. Those include the ones that a constraint rejects, since it may read what is hidden.
    fn unmatched_step(
        &mut self,
        futures @ [first, second]: [&Future<'p>; 2],
        permutation: usize,
    ) -> Option<(usize, usize)> {
        let image = |it: &expander::Successor<'p>| match permutation {
            0 => Some(it.key),
            _ => self.expander.key_of_image(&it.state, permutation),
        };
        let images: AHashSet<u64> = first.successors.iter().map(image).collect::<Option<_>>()?;
        if images == second.successors.iter().map(|successor| successor.key).collect() {
            return None;
        }
        let own = self.expander.key_of_orbit(&first.state)?;
        let orbits = futures.map(|future| {
            future.successors.iter().map(|it| self.expander.key_of_orbit(&it.state)).collect::<Option<Vec<_>>>()
        });
        let [Some(first), Some(second)] = &orbits else { return None };
        [(0, first, second), (1, second, first)].into_iter().find_map(|(side, keys, others)| {
            let mut steps = futures[side].successors.iter().zip(keys);
            let (step, _) = steps.find(|(step, key)| step.in_model && **key != own && !others.contains(key))?;
            Some((side, step.action))
        })
    }
}
