//! Behaviours of a spec, as tests for its implementation.
//!
//! They keep within the config's constraints, and take no step that violates anything. SYMMETRY is not
//! used, since an implementation need not treat its processes alike. Of the states that a VIEW takes for
//! one, the steps from the first are covered, as in a search.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, sync_channel};

use fixedbitset::FixedBitSet;
use tlcrs_eval::Fault;
use tlcrs_model::Model;
use tlcrs_system::stepper::{At, Reached, StateSet};

use super::cover::{Edge, Goal, Graph};
use super::session::{Session, Taken, Visit, with_session};
use crate::failure::Stage;
use crate::{Failure, Limit, Options, Outcome, Spec, Trace, Value, Verdict, run};

/// Which behaviours to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cover {
    /// A few that together take every action.
    Actions,
    /// A few that together take every edge of the state graph.
    Transitions,
    /// This many random ones, which [`Options::seed`] decides.
    Random(u64),
}

/// What a set of behaviours has covered.
#[doc(hidden)]
#[derive(Default)]
pub struct Generated {
    /// The edges that were covered, if they were what was asked for.
    pub edges: Option<usize>,
    /// The states that were searched.
    pub states: usize,
    /// How many actions the spec has, and those that no behaviour takes.
    pub actions: usize,
    /// See `actions`.
    pub missed: Vec<String>,
    /// Why they may cover less than was asked for: a violation, an error or a limit.
    pub shortfall: Option<Box<Outcome>>,
}

/// The behaviours of [`traces`]. If they fall short of what was asked for, the last item is an error that says why.
pub struct Traces(Receiver<Result<Trace, Failure>>);

impl Iterator for Traces {
    type Item = Result<Trace, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.recv().ok()
    }
}

/// Behaviours of a spec, each made when it is asked for. Each step's [`Action`](crate::Action) is the innermost
/// one that takes it. A behaviour has at most `depth` steps, unless it takes more to reach what it is to cover.
pub fn traces(spec: &Spec, cover: Cover, depth: u32, options: &Options) -> Traces {
    let (spec, options, (sender, receiver)) = (spec.clone(), options.clone(), sync_channel(0));
    std::thread::spawn(move || {
        let work = std::panic::AssertUnwindSafe(|| {
            run::on_large_stack(|| {
                let emit = &mut |_: &str, trace| sender.send(Ok(trace)).is_ok();
                generate(&run::load(&spec)?, cover, depth, &options, emit)
                    .shortfall
                    .map_or(Ok(()), |outcome| Err(reason(*outcome)))
            })
        });
        // Tests must not pass because there were none.
        if let Err(failure) =
            std::panic::catch_unwind(work).unwrap_or_else(|_| Err(Failure::other("tlcrs has panicked")))
        {
            let _ = sender.send(Err(failure));
        }
    });
    Traces(receiver)
}

fn reason(outcome: Outcome) -> Failure {
    match outcome.verdict {
        Verdict::Error(failure) => failure,
        Verdict::Incomplete(limit) => {
            Failure::other(format!("the search for behaviours gave up at its limit ({limit:?})"))
        }
        Verdict::Violated(violation) => Failure::other(format!(
            "the spec violates {}",
            violation.name.unwrap_or_else(|| violation.location.to_string())
        )),
        _ => unreachable!("nothing else ends the search"),
    }
}

/// Hands each behaviour to `emit`, with the name of the initial predicate, until that says to stop.
#[doc(hidden)]
pub fn generate(
    model: &Model,
    cover: Cover,
    depth: u32,
    options: &Options,
    emit: &mut dyn FnMut(&str, Trace) -> bool,
) -> Generated {
    let generated = with_session(model, options, |session| {
        let mut generator = Generator::new(session, emit);
        let ended = match cover {
            _ if generator.session.stepper.reads_history() => {
                let problem =
                    "the model reads the states before the present one, so its steps depend on the way to them";
                return Generated {
                    shortfall: Some(Box::new(Outcome::failed(Failure::other(problem)))),
                    ..Generated::default()
                };
            }
            Cover::Random(count) => generator.random(count, depth),
            _ => generator.covering(cover, depth as usize),
        };
        generator.finish(cover, ended)
    });
    generated.unwrap_or_else(|outcome| Generated { shortfall: Some(outcome), ..Generated::default() })
}

struct Generator<'a, 's, 'p> {
    session: &'a mut Session<'s, 'p>,
    emit: &'a mut dyn FnMut(&str, Trace) -> bool,
    search: Search,
    /// The operators that the behaviours so far pass through.
    taken: FixedBitSet,
    /// The first violation or error, after the states that lead to it.
    fault: Option<(Fault, Vec<Visit>)>,
}

/// The state graph as far as it has been searched.
#[derive(Default)]
struct Search {
    graph: Graph,
    states: StateSet,
    /// The views of the states that are expanded, if there is a VIEW, and whether each state is such a one.
    views: Option<StateSet>,
    is_expanded: FixedBitSet,
    levels: Vec<u32>,
    labels: Vec<(Taken, FixedBitSet)>,
    numbers: HashMap<(FixedBitSet, Vec<Value>), u32>,
}

/// Whether a behaviour may go there.
fn admit(reached: &mut Reached<'_, '_, '_>) -> Result<bool, Fault> {
    let is_in_model = reached.is_in_model()?;
    reached.check_invariants()?;
    reached.check_properties().map(|()| is_in_model)
}

impl Search {
    /// The number of a state, unless a behaviour may not go there.
    fn enter(&mut self, reached: &mut Reached<'_, '_, '_>, parent: Option<u32>) -> Result<Option<u32>, Fault> {
        if !admit(reached)? {
            return Ok(None);
        }
        let is_first = self.views.as_mut().map(|views| reached.enter_view(views)).transpose()?.is_none_or(|it| it.1);
        let (number, is_new) = reached.enter(&mut self.states);
        if is_new {
            self.graph.parents.push(parent.map(|parent| (parent, self.graph.edges.len())));
            self.levels.push(parent.map_or(1, |parent| self.levels[parent as usize] + 1));
            self.is_expanded.grow(number + 1);
            self.is_expanded.set(number, is_first);
        }
        Ok(Some(number as u32))
    }

    fn label(&mut self, reached: &mut Reached<'_, '_, '_>) -> u32 {
        let (taken, operators) =
            (reached.action().expect("a step has an action"), FixedBitSet::from_iter(reached.operators()));
        let values = taken.0.arguments.iter().chain(&taken.1).map(|(_, value)| value.clone()).collect();
        *self.numbers.entry((operators.clone(), values)).or_insert_with(|| {
            self.labels.push((taken, operators));
            self.labels.len() as u32 - 1
        })
    }

    fn visits(&self, first: u32, edges: &[usize]) -> Vec<Visit> {
        let visit = |node: u32, label: Option<u32>| {
            (self.states.get(node as usize).to_vec(), label.map(|it| self.labels[it as usize].0.clone()))
        };
        let steps = edges.iter().map(|&edge| self.graph.edges[edge]).map(|edge| visit(edge.to, Some(edge.label)));
        [visit(first, None)].into_iter().chain(steps).collect()
    }
}

struct EveryEdge(FixedBitSet);

impl Goal for EveryEdge {
    fn wants(&self, number: usize, _: Edge) -> bool {
        !self.0.contains(number)
    }

    fn take(&mut self, number: usize, _: Edge) {
        self.0.insert(number);
    }
}

struct EveryAction<'a> {
    left: FixedBitSet,
    labels: &'a [(Taken, FixedBitSet)],
}

impl Goal for EveryAction<'_> {
    fn wants(&self, _: usize, edge: Edge) -> bool {
        !self.left.is_disjoint(&self.labels[edge.label as usize].1)
    }

    fn take(&mut self, _: usize, edge: Edge) {
        self.left.difference_with(&self.labels[edge.label as usize].1);
    }
}

impl<'a, 's, 'p> Generator<'a, 's, 'p> {
    fn new(session: &'a mut Session<'s, 'p>, emit: &'a mut dyn FnMut(&str, Trace) -> bool) -> Self {
        let search =
            Search { views: session.model.config.view.as_ref().map(|_| StateSet::default()), ..Search::default() };
        Self { session, emit, search, taken: FixedBitSet::new(), fault: None }
    }

    fn actions(&self) -> FixedBitSet {
        let operators = self.session.stepper.operators();
        (0..operators.len()).filter(|&index| operators[index].is_action).collect()
    }

    fn begin(&mut self) -> Result<(), Limit> {
        let (search, fault, most) = (&mut self.search, &mut self.fault, self.session.most_states());
        let walked = self.session.stepper.initial(&mut |reached| {
            if let Err(found) = search.enter(reached, None) {
                fault.get_or_insert_with(|| (found, vec![(reached.stored(), None)]));
            }
            search.states.len() <= most
        });
        if let Err(found) = walked {
            fault.get_or_insert((found, Vec::new()));
        }
        if search.states.len() > most { Err(Limit::States) } else { Ok(()) }
    }

    /// Searches breadth first, until every edge is known or `sought` has no operator left that none passes through.
    fn search(&mut self, mut sought: Option<FixedBitSet>) -> Result<(), Limit> {
        self.begin()?;
        let (search, most) = (&mut self.search, self.session.most_states());
        while search.graph.ends.len() < search.states.len() && sought.as_ref().is_none_or(|left| !left.is_clear()) {
            self.session.may_go_on()?;
            let node = search.graph.ends.len();
            let (state, level) = (search.states.get(node).to_vec(), search.levels[node]);
            if self.session.options.max_depth.is_some_and(|most| level > most) {
                return Err(Limit::Depth);
            }
            let (mut fault, mut known, is_expanded) = (None, HashSet::new(), search.is_expanded[node]);
            let mut step = |reached: &mut Reached<'_, '_, '_>| {
                match search.enter(reached, Some(node as u32)) {
                    Ok(None) => {}
                    Ok(Some(to)) => {
                        let label = search.label(reached);
                        search.graph.edges.extend(known.insert((label, to)).then_some(Edge { label, to }));
                        sought.iter_mut().for_each(|left| left.difference_with(&search.labels[label as usize].1));
                    }
                    Err(found) => _ = fault.get_or_insert_with(|| (found, Some((reached.stored(), reached.action())))),
                }
                search.states.len() <= most
            };
            let walked = if is_expanded {
                self.session.stepper.steps(At { state: &state, level }, None, &mut step)
            } else {
                Ok(())
            };
            search.graph.ends.push(search.graph.edges.len());
            if let Some((found, last)) =
                fault.or(walked.err().map(|found| (found, None))).filter(|_| self.fault.is_none())
            {
                let (first, edges) = search.graph.path_to(node as u32);
                self.fault = Some((found, search.visits(first, &edges).into_iter().chain(last).collect()));
            }
            if search.states.len() > most {
                return Err(Limit::States);
            }
        }
        Ok(())
    }

    fn covering(&mut self, cover: Cover, depth: usize) -> Result<(), Limit> {
        let searched = self.search((cover == Cover::Actions).then(|| self.actions()));
        // To cover the edges of a part of a graph that is too large would only fill the disk.
        if cover == Cover::Transitions {
            searched?;
        }
        let left = self.actions();
        let Self { session, emit, search, taken, .. } = self;
        let mut every_action = EveryAction { left, labels: &search.labels };
        let mut every_edge = EveryEdge(FixedBitSet::with_capacity(search.graph.edges.len()));
        let mut is_touched = FixedBitSet::with_capacity(search.states.len());
        let mut write = |first: u32, edges: &[usize]| {
            edges.iter().for_each(|&edge| taken.union_with(&search.labels[search.graph.edges[edge].label as usize].1));
            emit(
                session.stepper.init_name(),
                Trace { states: session.states(&search.visits(first, edges)), cycle: None },
            )
        };
        let goal: &mut dyn Goal = if cover == Cover::Actions { &mut every_action } else { &mut every_edge };
        let goes_on = search.graph.cover(goal, depth, &mut |first, edges| {
            is_touched.insert(first as usize);
            write(first, edges)
        });
        // An initial state from which no edge leads is a behaviour too.
        let initial = (0..search.states.len()).take_while(|&node| search.graph.parents[node].is_none());
        let most = if cover == Cover::Transitions { usize::MAX } else { usize::from(is_touched.is_clear()) };
        let mut alone = initial.filter(|&node| !is_touched[node] && search.is_expanded[node]).take(most);
        let _ = goes_on && alone.all(|node| write(node as u32, &[]));
        searched
    }

    /// Each step is of an action that is chosen first, so that one with many arguments is taken no more often.
    fn random(&mut self, count: u64, depth: u32) -> Result<(), Limit> {
        self.begin()?;
        let mut random = fastrand::Rng::with_seed(self.session.options.seed);
        for _ in (0..count).take_while(|_| !self.search.states.is_empty()) {
            let mut visits = vec![(self.search.states.get(random.usize(..self.search.states.len())).to_vec(), None)];
            for level in 1..=depth {
                self.session.may_go_on()?;
                let mut fault = None;
                let at = At { state: &visits[visits.len() - 1].0, level };
                let (step, walked) = random_step(self.session, at, &mut random, &mut |reached| {
                    admit(reached).unwrap_or_else(|found| {
                        fault.get_or_insert_with(|| (found, Some((reached.stored(), reached.action()))));
                        false
                    })
                });
                if let Some((found, last)) = fault.or(walked.err().map(|found| (found, None))) {
                    self.fault.get_or_insert_with(|| (found, visits.iter().cloned().chain(last).collect()));
                }
                let Some(step) = step else { break };
                self.taken.union_with(&step.operators);
                visits.push(step.visit);
                if step.is_last {
                    break;
                }
            }
            if !(self.emit)(
                self.session.stepper.init_name(),
                Trace { states: self.session.states(&visits), cycle: None },
            ) {
                break;
            }
        }
        Ok(())
    }

    fn finish(self, cover: Cover, ended: Result<(), Limit>) -> Generated {
        let Self { session, search, taken, fault, .. } = self;
        let violation = fault.map(|(fault, visits)| {
            let states = Vec::from_iter(visits.iter().map(|(state, _)| state.clone()));
            let is_initial = visits.is_empty()
                || visits.len() == 1 && search.graph.ends.is_empty() && matches!(fault, Fault::Violation(_));
            let trace = (!visits.is_empty()).then(|| Trace { states: session.states(&visits), cycle: None });
            session.fault(fault, &states, trace, if is_initial { Stage::InitialStates } else { Stage::Search })
        });
        let no_state =
            search.states.is_empty().then(|| Outcome::failed(Failure::other("the model has no initial state")));
        let limit = ended.err().map(|limit| Outcome::new(Verdict::Incomplete(limit)));
        Generated {
            edges: (cover == Cover::Transitions && ended.is_ok()).then_some(search.graph.edges.len()),
            states: search.is_expanded.count_ones(..),
            actions: session.actions_outside(&FixedBitSet::new()).len(),
            missed: session.actions_outside(&taken),
            shortfall: violation.or(limit.or(no_state).map(Box::new)),
        }
    }
}

pub(super) struct RandomStep {
    pub visit: Visit,
    operators: FixedBitSet,
    /// Whether no step from there changes anything.
    pub is_last: bool,
}

/// One of the steps that `admits` accepts: first a random action, then a random step of that.
pub(super) fn random_step<'p>(
    session: &mut Session<'_, 'p>,
    at: At<'_>,
    random: &mut fastrand::Rng,
    admits: tlcrs_system::stepper::Sink<'_, 'p>,
) -> (Option<RandomStep>, Result<(), Fault>) {
    let (mut by_action, mut all_stutter) = (indexmap::IndexMap::<_, (usize, Option<Visit>)>::new(), true);
    let seed = session.stepper.seed;
    session.stepper.seed = random.u64(..);
    let walked = session.stepper.steps(at, None, &mut |reached| {
        if admits(reached) {
            all_stutter &= reached.stutters();
            let (count, chosen) = by_action.entry(FixedBitSet::from_iter(reached.operators())).or_default();
            *count += 1;
            if random.usize(..*count) == 0 {
                *chosen = Some((reached.stored(), reached.action()));
            }
        }
        true
    });
    session.stepper.seed = seed;
    let chosen = random.choice(by_action);
    (
        chosen.and_then(|(operators, (_, visit))| Some(RandomStep { visit: visit?, operators, is_last: all_stutter })),
        walked,
    )
}
