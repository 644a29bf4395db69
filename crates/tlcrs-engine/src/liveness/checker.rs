//! Checks the cases of a liveness question in parallel, and picks the violation to report.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::formula::{Formula, Liveness};
use crate::liveness::case::{Case, Condition, split_cases};
use crate::liveness::components::{Cancelled, CaseError, Components};
use crate::liveness::graph::Graph;
use crate::liveness::lasso::{GraphLasso, LassoBuilder, LassoStep};
use crate::liveness::normal::holds;
use crate::liveness::product::{Product, ProductNode};
use crate::liveness::tableau::Tableau;
use crate::liveness::verify::violated_properties;
use crate::options::{Limits, Options};
use crate::outcome::{Abort, Error, Lasso, Limit, Shortage, Step, Stop, Trace};
use crate::storage::budget::CHECK_BYTES_PER_NODE;
use crate::thread_pool::ThreadPool;

/// A graph with fewer links than this, times the cases, is checked on one thread.
const PARALLEL_WORK: usize = 200_000;
/// What a tableau may spend, in operations on sets, apart from its allowance for each link.
const TABLEAU_FUEL: usize = 50_000_000;
const FUEL_PER_LINK: usize = 200;

pub(crate) struct Answer {
    pub violation: Result<Option<Violation>, Abort>,
    pub fair_behaviour_exists: Option<bool>,
}

/// A behaviour of the graph that has been checked to violate some properties.
pub(crate) struct Violation {
    lasso: GraphLasso,
    properties: Vec<usize>,
}

/// The result of the search for one case.
enum CaseResult {
    Nothing,
    /// A behaviour, which is worked out only if it violates a property.
    Behaviour(Option<GraphLasso>),
}

/// A liveness question, ready to be asked of any graph.
pub(crate) struct LivenessChecker<'q> {
    question: &'q Liveness,
    fairness: Vec<Condition>,
    /// The cases in order of their properties, and then, with none, those of any fair behaviour.
    cases: Vec<(Option<usize>, Case)>,
}

impl<'q> LivenessChecker<'q> {
    pub fn new(question: &'q Liveness) -> Self {
        let properties = question.properties.iter().enumerate();
        let properties = properties.map(|(index, property)| (Some(index), property));
        let never = Formula::Constant(false);
        let cases = properties.chain([(None, &never)]).flat_map(|(index, property)| {
            let cases = split_cases(question, property).into_iter();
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
        pool: &mut ThreadPool,
        options: &Options,
        limits: &Limits,
    ) -> Answer {
        let violations = self.cases.partition_point(|(property, _)| property.is_some());
        let cases = &self.cases[..if ask_fairness { self.cases.len() } else { violations }];
        let findings: Vec<_> = cases.iter().map(|_| OnceLock::new()).collect();
        let (next, first_violated) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let first_too_complex = AtomicUsize::new(usize::MAX);
        let pays = options.always_parallel || graph.link_count * cases.len() > PARALLEL_WORK;
        let affordable = memory / (CHECK_BYTES_PER_NODE * graph.len() as usize).max(1);
        let threads = if pays { options.workers.min(cases.len()).min(affordable).max(1) } else { 1 };
        pool.each(0..threads, |_| {
            let mut index = next.fetch_add(1, Ordering::Relaxed);
            while let Some((property, case)) = cases.get(index)
                && index < first_too_complex.load(Ordering::Relaxed)
            {
                let rank = property.unwrap_or(usize::MAX);
                let cancelled = || first_violated.load(Ordering::Relaxed) < rank || limits.check().is_err();
                let finding = self.examine(graph, case, property.is_some(), memory / threads, &cancelled);
                if matches!(finding, Ok(CaseResult::Behaviour(_))) {
                    first_violated.fetch_min(rank, Ordering::Relaxed);
                }
                if matches!(finding, Err(CaseError::TooComplex)) {
                    first_too_complex.fetch_min(index, Ordering::Relaxed);
                }
                findings[index].get_or_init(|| finding);
                index = next.fetch_add(1, Ordering::Relaxed);
            }
        });
        // The cases after one that is too complex would take as long each. None counts, even if it ran.
        let last = first_too_complex.into_inner();
        let counted = |(index, found): (usize, OnceLock<_>)| {
            let found = found.into_inner().filter(|_| index <= last);
            found.unwrap_or(Err(CaseError::TooComplex))
        };
        let mut findings: Vec<_> = findings.into_iter().enumerate().map(counted).collect();
        let fair = findings.split_off(violations);
        let exists = (fair.iter()).any(|found| matches!(found, Ok(CaseResult::Behaviour(_))));
        let known = ask_fairness && (exists || fair.iter().all(Result::is_ok));
        Answer { violation: self.verdict(graph, findings, limits), fair_behaviour_exists: known.then_some(exists) }
    }

    /// The shortest violation of the first violated property, or else the first failure.
    fn verdict(
        &self,
        graph: &Graph,
        findings: Vec<Result<CaseResult, CaseError>>,
        limits: &Limits,
    ) -> Result<Option<Violation>, Abort> {
        let (mut lassos, mut errors) = (Vec::new(), Vec::new());
        for ((property, _), finding) in self.cases.iter().zip(findings) {
            match (*property, finding) {
                (Some(property), Ok(CaseResult::Behaviour(Some(lasso)))) => lassos.push((property, lasso)),
                (Some(property), Err(error)) => errors.push((property, error)),
                _ => {}
            }
        }
        let best = (lassos.into_iter()).min_by_key(|(property, lasso)| (*property, lasso.len()));
        if let Some((property, lasso)) = best {
            for lasso in [lasso.simplified(), lasso] {
                let properties = violated_properties(self.question, graph, &lasso)?;
                if properties.contains(&property) {
                    return Ok(Some(Violation { lasso, properties }));
                }
            }
            return Err(Error::BadLasso.into());
        }
        Err(match errors.into_iter().next() {
            None => return Ok(None),
            Some((_, CaseError::Cancelled)) => limits.reason(),
            Some((_, CaseError::OutOfMemory)) => Abort::Limit(Limit::Memory(Shortage::Cycles)),
            Some((property, CaseError::TooComplex)) => Error::FormulaTooComplex { property }.into(),
            Some((_, CaseError::TooLarge)) => Error::GraphTooLarge.into(),
            Some((_, CaseError::NoPath)) => Error::BadLasso.into(),
            Some((_, CaseError::Failed(error))) => error.into(),
        })
    }

    fn examine(
        &self,
        graph: &Graph,
        case: &Case,
        build_lasso: bool,
        memory: usize,
        cancelled: &Cancelled<'_>,
    ) -> Result<CaseResult, CaseError> {
        let mut tableau = Tableau::new(TABLEAU_FUEL + FUEL_PER_LINK * graph.link_count);
        let task = CaseSearch {
            graph,
            at_start: &case.at_start,
            start: tableau.add(&case.formula),
            suffix: case.suffix.as_ref().map(|suffix| tableau.add(suffix)),
            conditions: self.fairness.iter().chain(&case.conditions).collect(),
            build_lasso,
            memory,
            cancelled,
        };
        match task.conditions.len() + tableau.eventualities() + 1 {
            ..=64 => task.run::<1>(tableau),
            65..=256 => task.run::<4>(tableau),
            257..=4096 => task.run::<64>(tableau),
            _ => Err(CaseError::TooComplex),
        }
    }
}

/// The search for one case in one graph.
struct CaseSearch<'a> {
    graph: &'a Graph,
    at_start: &'a Formula,
    /// The tableau's states for the case's formula and for its suffix.
    start: u32,
    suffix: Option<u32>,
    conditions: Vec<&'a Condition>,
    build_lasso: bool,
    memory: usize,
    cancelled: &'a Cancelled<'a>,
}

impl CaseSearch<'_> {
    /// `N` words hold the marks.
    fn run<const N: usize>(&self, tableau: Tableau) -> Result<CaseResult, CaseError> {
        let product = Product::<N>::new(self.graph, tableau, &self.conditions);
        let mut components = Components::new(product, !self.build_lasso, self.memory, self.cancelled);
        let pair = |state| move |node| ProductNode { node, state };
        let may_start: Vec<_> = self.graph.state_labels.all().iter().map(|label| holds(self.at_start, label)).collect();
        let firsts = self.graph.initial_nodes().filter(|&node| may_start[self.graph.node(node).0 as usize]);
        let starts = firsts.map(pair(self.start));
        let found = match self.suffix {
            // Most links lead to later nodes, so going backwards keeps the search shallow and its
            // reads sequential.
            Some(suffix) => components.search((0..self.graph.len()).rev().map(pair(suffix)))?,
            None => components.search(starts.clone())?,
        };
        if !found {
            return Ok(CaseResult::Nothing);
        }
        let lasso = || LassoBuilder::new(&mut components).lasso(&starts.collect::<Vec<_>>());
        Ok(CaseResult::Behaviour(self.build_lasso.then(lasso).transpose()?))
    }
}

impl Violation {
    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        self.lasso.hops().map(|hop| hop.node)
    }

    /// Ends a run with it, given the way to each node's stored state.
    pub fn into_stop<F>(self, state: impl FnMut(u32) -> Result<Vec<u64>, Error>) -> Stop<F> {
        let Self { lasso, properties } = self;
        let states = match lasso.hops().map(|hop| hop.node).map(state).collect() {
            Ok(states) => states,
            Err(error) => return Stop::Failed(error),
        };
        let step = |hop: LassoStep| hop.link.checked_sub(1).map_or(Step::STUTTER, Step::nth);
        let mut steps: Vec<_> = lasso.hops().map(step).collect();
        let last = steps.pop();
        let last = last.filter(|&last| last != Step::STUTTER || lasso.cycle.len() > 1);
        let back = last.map(|last| (lasso.prefix.len(), last));
        let lasso = Lasso { trace: Trace { states, steps }, back };
        Stop::Liveness { lasso, properties }
    }
}
