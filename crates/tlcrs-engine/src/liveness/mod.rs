//! Looking for a fair behaviour of the graph that violates a property.
//!
//! The negated property and the assumptions are split into cases (`case`). In each, fairness and
//! whatever looks like it become acceptance conditions, and the rest a tableau (`tableau`). The
//! product with the graph (`product`) is searched for fair components (`components`), one of which
//! gives a short behaviour (`walk`) that is then checked independently (`verify`).

mod case;
mod components;
mod graph;
mod links;
mod marks;
mod normal;
mod portable;
mod product;
mod tableau;
mod verify;
mod walk;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::crew::Crew;
use crate::storage::{CHECK_BYTES_PER_NODE, Setback};
use crate::{Error, Formula, Lasso, Liveness, Options, Shortage, Step, Stop, Trace};
use case::{Case, Condition};
use components::Components;
pub(crate) use graph::{Fragment, Graph, MOST_NODES, NOWHERE, Recorder};
pub(crate) use links::LinkReader;
use normal::holds;
pub(crate) use portable::{Numbering, write_node};
use product::{Pair, Product};
use tableau::Tableau;
use walk::{Hop, Walk, Walker};

/// A graph with fewer links than this, times the cases, is checked on one thread.
const PARALLEL_WORK: usize = 200_000;
/// What a tableau may spend, in operations on sets, apart from its allowance for each link.
const TABLEAU_FUEL: usize = 50_000_000;
const FUEL_PER_LINK: usize = 200;

/// Says whether to abandon a check.
pub(crate) type GiveUp<'a> = dyn Fn() -> bool + Sync + 'a;

/// Why a case has no answer.
enum Halt {
    GaveUp,
    Exploded,
    TooLarge,
    /// A way that must exist was not found.
    Lost,
    OutOfMemory,
    Failed(Error),
}

pub(crate) struct Answer {
    pub violation: Result<Option<Violation>, Setback>,
    pub fair_behaviour_exists: Option<bool>,
}

/// A behaviour of the graph that has been checked to violate some properties.
pub(crate) struct Violation {
    walk: Walk,
    properties: Vec<usize>,
}

/// What a case came to.
enum Finding {
    Nothing,
    /// A behaviour, which is worked out only if it violates a property.
    Behaviour(Option<Walk>),
}

/// A liveness question, ready to be asked of any graph.
pub(crate) struct Checker<'q> {
    question: &'q Liveness,
    fairness: Vec<Condition>,
    /// The cases in order of their properties, and then, with none, those of any fair behaviour.
    cases: Vec<(Option<usize>, Case)>,
}

impl<'q> Checker<'q> {
    pub fn new(question: &'q Liveness) -> Self {
        let properties = question.properties.iter().enumerate();
        let properties = properties.map(|(index, property)| (Some(index), property));
        let never = Formula::Constant(false);
        let cases = properties.chain([(None, &never)]).flat_map(|(index, property)| {
            let cases = case::cases(question, property).into_iter();
            cases.map(move |case| (index, case))
        });
        Self { question, fairness: question.fairness.iter().map(Condition::fairness).collect(), cases: cases.collect() }
    }

    /// Finds a violation of the first property that has one, with as many cases in parallel as
    /// `memory` has bytes for.
    pub fn check(
        &self,
        graph: &Graph,
        ask_fairness: bool,
        memory: usize,
        crew: &mut Crew,
        options: &Options,
        give_up: &GiveUp<'_>,
    ) -> Answer {
        let violations = self.cases.partition_point(|(property, _)| property.is_some());
        let cases = &self.cases[..if ask_fairness { self.cases.len() } else { violations }];
        let findings: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
        let (next, first_violated) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let first_exploded = AtomicUsize::new(usize::MAX);
        let pays = options.always_parallel || graph.link_count * cases.len() > PARALLEL_WORK;
        let affordable = memory / (CHECK_BYTES_PER_NODE * graph.len() as usize).max(1);
        let threads = if pays { options.workers.min(cases.len()).min(affordable).max(1) } else { 1 };
        crew.each(0..threads, |_| {
            let mut index = next.fetch_add(1, Ordering::Relaxed);
            while let Some((property, case)) = cases.get(index)
                && index < first_exploded.load(Ordering::Relaxed)
            {
                let rank = property.unwrap_or(usize::MAX);
                let give_up = || first_violated.load(Ordering::Relaxed) < rank || give_up();
                let finding = self.examine(graph, case, property.is_some(), memory / threads, &give_up);
                if matches!(finding, Ok(Finding::Behaviour(_))) {
                    first_violated.fetch_min(rank, Ordering::Relaxed);
                }
                if matches!(finding, Err(Halt::Exploded)) {
                    first_exploded.fetch_min(index, Ordering::Relaxed);
                }
                findings[index].get_or_init(|| finding);
                index = next.fetch_add(1, Ordering::Relaxed);
            }
        });
        // The cases after one that explodes would take as long each. None counts, even if it ran.
        let last = first_exploded.into_inner();
        let counted = |(index, found): (usize, OnceLock<_>)| {
            let found = found.into_inner().filter(|_| index <= last);
            found.unwrap_or(Err(Halt::Exploded))
        };
        let mut findings: Vec<_> = findings.into_iter().enumerate().map(counted).collect();
        let fair = findings.split_off(violations);
        let exists = (fair.iter()).any(|found| matches!(found, Ok(Finding::Behaviour(_))));
        let known = ask_fairness && (exists || fair.iter().all(Result::is_ok));
        Answer { violation: self.verdict(graph, findings), fair_behaviour_exists: known.then_some(exists) }
    }

    /// The shortest violation of the first violated property, or else the first failure.
    fn verdict(&self, graph: &Graph, findings: Vec<Result<Finding, Halt>>) -> Result<Option<Violation>, Setback> {
        let (mut walks, mut halts) = (Vec::new(), Vec::new());
        for ((property, _), finding) in self.cases.iter().zip(findings) {
            match (*property, finding) {
                (Some(property), Ok(Finding::Behaviour(Some(walk)))) => walks.push((property, walk)),
                (Some(property), Err(halt)) => halts.push((property, halt)),
                _ => {}
            }
        }
        let best = (walks.into_iter()).min_by_key(|(property, walk)| (*property, walk.len()));
        if let Some((property, walk)) = best {
            for walk in [walk.tidied(), walk] {
                let properties = verify::violated(self.question, graph, &walk)?;
                if properties.contains(&property) {
                    return Ok(Some(Violation { walk, properties }));
                }
            }
            return Err(Error::BadLasso.into());
        }
        Err(match halts.into_iter().next() {
            None => return Ok(None),
            Some((_, Halt::GaveUp)) => Setback::GaveUp,
            Some((_, Halt::OutOfMemory)) => Setback::Short(Shortage::Cycles),
            Some((property, Halt::Exploded)) => Error::FormulaTooComplex { property }.into(),
            Some((_, Halt::TooLarge)) => Error::GraphTooLarge.into(),
            Some((_, Halt::Lost)) => Error::BadLasso.into(),
            Some((_, Halt::Failed(error))) => error.into(),
        })
    }

    fn examine(
        &self,
        graph: &Graph,
        case: &Case,
        explain: bool,
        memory: usize,
        give_up: &GiveUp<'_>,
    ) -> Result<Finding, Halt> {
        let mut tableau = Tableau::new(TABLEAU_FUEL + FUEL_PER_LINK * graph.link_count);
        let task = Task {
            graph,
            opening: &case.opening,
            start: tableau.add(&case.formula),
            suffix: case.suffix.as_ref().map(|suffix| tableau.add(suffix)),
            conditions: self.fairness.iter().chain(&case.conditions).collect(),
            explain,
            memory,
            give_up,
        };
        match task.conditions.len() + tableau.promises() + 1 {
            ..=64 => task.run::<1>(tableau),
            65..=256 => task.run::<4>(tableau),
            257..=4096 => task.run::<64>(tableau),
            _ => Err(Halt::Exploded),
        }
    }
}

/// The search for one case in one graph.
struct Task<'a> {
    graph: &'a Graph,
    opening: &'a Formula,
    /// The tableau's states for the case's formula and for its suffix.
    start: u32,
    suffix: Option<u32>,
    conditions: Vec<&'a Condition>,
    explain: bool,
    memory: usize,
    give_up: &'a GiveUp<'a>,
}

impl Task<'_> {
    /// `N` words hold the marks.
    fn run<const N: usize>(&self, tableau: Tableau) -> Result<Finding, Halt> {
        let product = Product::<N>::new(self.graph, tableau, &self.conditions);
        let mut components = Components::new(product, !self.explain, self.memory, self.give_up);
        let pair = |state| move |node| Pair { node, state };
        let opens: Vec<_> = self.graph.state_labels.all().iter().map(|label| holds(self.opening, label)).collect();
        let firsts = self.graph.initial_nodes().filter(|&node| opens[self.graph.node(node).0 as usize]);
        let starts = firsts.map(pair(self.start));
        let found = match self.suffix {
            // Most links lead to later nodes, so going backwards keeps the search shallow and its
            // reads sequential.
            Some(suffix) => components.search((0..self.graph.len()).rev().map(pair(suffix)))?,
            None => components.search(starts.clone())?,
        };
        if !found {
            return Ok(Finding::Nothing);
        }
        let walk = || Walker::new(&mut components).walk(&starts.collect::<Vec<_>>());
        Ok(Finding::Behaviour(self.explain.then(walk).transpose()?))
    }
}

impl Violation {
    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        self.walk.hops().map(|hop| hop.node)
    }

    /// Ends a run with it, given the way to each node's stored state.
    pub fn into_stop<F>(self, state: impl FnMut(u32) -> Result<Vec<u64>, Error>) -> Stop<F> {
        let Self { walk, properties } = self;
        let states = match walk.hops().map(|hop| hop.node).map(state).collect() {
            Ok(states) => states,
            Err(error) => return Stop::Failed(error),
        };
        let step = |hop: Hop| hop.link.checked_sub(1).map_or(Step::STUTTER, Step::nth);
        let mut steps: Vec<_> = walk.hops().map(step).collect();
        let last = steps.pop();
        let last = last.filter(|&last| last != Step::STUTTER || walk.cycle.len() > 1);
        let lasso = Lasso { trace: Trace { states, steps }, back: last.map(|last| (walk.prefix.len(), last)) };
        Stop::Liveness { lasso, properties }
    }
}
