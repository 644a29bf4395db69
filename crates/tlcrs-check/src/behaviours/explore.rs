//! A walk through a spec, a step at a time.
//!
//! The walk is kept as plain values and each request compiles the model anew, so that a request can bring
//! expressions of its own and the spec can change between two.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use tlcrs_eval::Fault;
use tlcrs_explain::{Section, Topic};
use tlcrs_model::{Model, Origin, Spec as Modules};
use tlcrs_system::stepper::{At, Reached, StateSet};

use super::entry::{Entry, Given};
use super::fit::Fit;
use super::follow::{Observation, Verdicts};
use super::generate::random_step;
use super::misfit;
use super::pattern::{Extent, Pattern};
use super::replay::{self, Replayed};
use super::saved::Saved;
use super::session::{Session, Visit, model_values, with_expressions, with_session};
use crate::explanation::Explanation;
use crate::failure::Stage;
use crate::{Failure, Limit, Options, Outcome, Spec, State, Trace, Value, Verdict, run};

/// No more steps or initial states are offered at once.
const MOST_OFFERS: usize = 10_000;

/// A spec, a walk through it, and a place on that walk.
pub struct Explorer {
    spec: Spec,
    options: Options,
    modules: Modules,
    model: Model,
    /// The user's definitions, as text, by name.
    definitions: IndexMap<String, String>,
    /// It has at least one state.
    walk: Trace,
    at: usize,
    random: fastrand::Rng,
}

/// A state that the walk can go to.
#[derive(Clone)]
pub struct Offer {
    /// With the action that leads there.
    pub state: State,
    /// What it violates, or that it is outside the constraints.
    pub remark: Option<String>,
}

fn refusal(outcome: Box<Outcome>) -> Failure {
    match outcome.verdict {
        Verdict::Error(failure) => failure,
        Verdict::Violated(violation) => Failure::other(format!("the assumption at {} is false", violation.location)),
        _ => unreachable!("nothing else keeps a model from starting"),
    }
}

/// Gathers the states that a [`Sink`](tlcrs_system::stepper::Sink) is given, each once for each action.
#[derive(Default)]
struct Offers {
    states: StateSet,
    seen: std::collections::HashSet<(usize, String)>,
    visits: Vec<Visit>,
    remarks: Vec<Result<bool, Fault>>,
}

impl Offers {
    fn add(&mut self, reached: &mut Reached<'_, '_, '_>) -> bool {
        let (number, taken) = (reached.enter(&mut self.states).0, reached.action());
        if self.seen.insert((number, taken.as_ref().map(|(label, _)| label.to_string()).unwrap_or_default())) {
            self.visits.push((reached.stored(), taken));
            self.remarks.push(
                reached
                    .check_invariants()
                    .and_then(|()| reached.check_properties())
                    .and_then(|()| reached.is_in_model()),
            );
        }
        self.visits.len() < MOST_OFFERS
    }

    /// `first` is the walk's first state, by which the processes of an algorithm are known.
    fn finish(self, session: &Session<'_, '_>, first: Option<Vec<u64>>) -> Vec<Offer> {
        let skipped = usize::from(first.is_some());
        let visits = Vec::from_iter(first.map(|first| (first, None)).into_iter().chain(self.visits));
        let offer = |(state, remark): (State, Result<bool, Fault>)| {
            let outside = |is_in: bool| (!is_in).then(|| "it is outside the constraints".to_owned());
            Offer { state, remark: remark.map_or_else(|fault| Some(session.describe(&fault)), outside) }
        };
        session.states(&visits).into_iter().skip(skipped).zip(self.remarks).map(offer).collect()
    }
}

impl Explorer {
    /// Loads a spec, and stands in its first initial state.
    pub fn new(spec: Spec, options: Options) -> Result<Self, Failure> {
        let modules = run::parse(&spec)?;
        let (model, random) = (run::configure(modules.clone(), &spec)?, fastrand::Rng::with_seed(options.seed));
        let walk = Trace { states: Vec::new(), cycle: None };
        let mut explorer = Self { spec, options, modules, model, definitions: IndexMap::new(), walk, at: 0, random };
        let first = explorer.initial_states()?.swap_remove(0);
        explorer.restart(first.state);
        Ok(explorer)
    }

    /// The spec as it was loaded last.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The whole walk, which may go on past the present state.
    pub fn walk(&self) -> &Trace {
        &self.walk
    }

    /// The index of the present state in the walk.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Moves along the walk, if it has a state with this index.
    pub fn go_to(&mut self, index: usize) -> bool {
        (index < self.walk.states.len()).then(|| self.at = index).is_some()
    }

    /// Begins another walk, in one of [`Explorer::initial_states`].
    pub fn restart(&mut self, initial: State) {
        (self.walk, self.at) = (Trace { states: vec![initial], cycle: None }, 0);
    }

    /// Goes on from the present state to these, in place of the rest of the walk.
    pub fn extend(&mut self, states: Vec<State>) {
        if !states.is_empty() {
            self.walk.states.splice(self.at + 1.., states);
            (self.walk.cycle, self.at) = (None, self.walk.states.len() - 1);
        }
    }

    /// The names that an expression can use.
    pub fn names(&self) -> Vec<String> {
        let defs = self.model.defs.iter().filter(|def| !def.nested && def.origin != Origin::Substitution);
        let defs = defs.map(|def| format!("{}{}", def.prefix, def.name));
        let variables = self.model.variables.iter().map(|variable| variable.name.clone());
        let mut names: Vec<_> =
            defs.chain(variables).chain(model_values(&self.model)).chain(self.definitions.keys().cloned()).collect();
        names.retain(|name| name.chars().all(|c| c.is_alphanumeric() || "_!".contains(c)));
        names.sort();
        names.dedup();
        names
    }

    /// The names of the actions, and of the initial predicate.
    pub fn action_names(&self) -> Result<(Vec<String>, String), Failure> {
        self.ask(&[], |session, _| {
            Ok((session.actions_outside(&FixedBitSet::new()), session.stepper.init_name().to_owned()))
        })
    }

    /// Runs `work` on the model with these expressions, given the walk's states up to the present one.
    fn ask<T>(
        &self,
        expressions: &[&str],
        work: impl FnOnce(&mut Session<'_, '_>, &[Vec<u64>]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let definitions = Vec::from_iter(self.definitions.values().map(String::as_str)).join("\n");
        let scoped = |text: &&str| {
            if definitions.is_empty() { text.to_string() } else { format!("LET\n{definitions}\nIN\n{text}") }
        };
        let texts: Vec<_> = expressions.iter().map(scoped).collect();
        let own = (!texts.is_empty())
            .then(|| with_expressions(&self.modules, &self.spec, &self.model, &texts))
            .transpose()?;
        let asked = with_session(own.as_ref().unwrap_or(&self.model), &self.options, |session| {
            let store =
                |state: &State| session.stepper.store(state.variables.iter().filter_map(|(_, value)| value.as_ref()));
            let states: Option<Vec<_>> = self.walk.states.iter().take(self.at + 1).map(store).collect();
            let states = states.ok_or_else(|| Failure::other("the walk has a value that no state can hold"))?;
            if session.stepper.reads_history() {
                session.stepper.set_history(states.iter().map(Vec::as_slice));
            }
            work(session, &states)
        });
        asked.map_err(refusal)?
    }

    /// The value of an expression in the present state, or on the step to it if it has primes.
    pub fn evaluate(&self, expression: &str) -> Result<Value, Failure> {
        self.ask(&[expression], |session, states| {
            let (expression, mut value) = (session.expressions().remove(0), None);
            if expression.is_primed && self.at == 0 {
                return Err(Failure::other(
                    "an expression with primes is about the last step, and none has been taken",
                ));
            }
            session.stepper.revisit(before(states), &states[self.at], &mut |reached| {
                value.replace(expression.value(reached).map(Value::of)).is_none()
            });
            value.expect("the state is looked at").map_err(|fault| session.failure(&fault))
        })
    }

    /// Adds a definition, given as its whole text, in place of any that has this name.
    pub fn define(&mut self, name: &str, text: &str) -> Result<(), Failure> {
        let before = self.definitions.clone();
        self.definitions.insert(name.to_owned(), text.to_owned());
        // It may now use one that was made after it.
        self.ask(&["TRUE"], |_, _| Ok(()))
            .or_else(|_| {
                self.definitions.shift_remove(name);
                self.definitions.insert(name.to_owned(), text.to_owned());
                self.ask(&["TRUE"], |_, _| Ok(()))
            })
            .inspect_err(|_| self.definitions = before)
    }

    /// Drops a definition, unless there is none of this name or another one needs it.
    pub fn forget(&mut self, name: &str) -> Result<(), Failure> {
        let before = self.definitions.clone();
        self.definitions.shift_remove(name).ok_or_else(|| Failure::other(format!("`{name}` was not defined here")))?;
        self.ask(&["TRUE"], |_, _| Ok(())).inspect_err(|_| self.definitions = before)
    }

    /// There is at least one.
    pub fn initial_states(&self) -> Result<Vec<Offer>, Failure> {
        self.ask(&[], |session, _| {
            let mut offers = Offers::default();
            session.stepper.initial(&mut |reached| offers.add(reached)).map_err(|fault| session.failure(&fault))?;
            Some(offers.finish(session, None))
                .filter(|all| !all.is_empty())
                .ok_or(Failure::other("the spec has no initial state"))
        })
    }

    /// `Send` or `Send(p1, n + 1)`, with its arguments evaluated in the present state.
    fn entry(&self, call: &str) -> Result<Entry, Failure> {
        let (name, arguments) = call.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((call, ""));
        let values =
            match (!arguments.trim().is_empty()).then(|| self.evaluate(&format!("<<{arguments}>>"))).transpose()? {
                Some(Value::Tuple(values)) => Some(Given::InOrder(values.iter().map(Pattern::of).collect())),
                _ => None,
            };
        Ok(Entry { action: Some(name.trim().to_owned()), arguments: values, ..Entry::default() })
    }

    /// The steps from the present state, or those of one call, and the first error in making them.
    pub fn steps(&self, call: Option<&str>) -> Result<(Vec<Offer>, Option<Failure>), Failure> {
        let entry = call.map(|call| self.entry(call)).transpose()?.unwrap_or_default();
        self.ask(&[], |session, states| {
            let operators =
                entry.action.as_ref().map(|name| session.operators_named(name)).transpose().map_err(Failure::other)?;
            let mut offers = Offers::default();
            let walked =
                session
                    .stepper
                    .steps(last(states), observation(&entry, operators.as_ref()).wanted(), &mut |it| offers.add(it));
            Ok((offers.finish(session, Some(states[0].clone())), walked.err().map(|fault| session.failure(&fault))))
        })
    }

    /// What keeps a call, or each action that is not enabled, from being taken in the present state.
    pub fn why_disabled(&self, call: Option<&str>) -> Result<Explanation, Failure> {
        let entry = call.map(|call| self.entry(call)).transpose()?.unwrap_or_default();
        self.ask(&[], |session, states| {
            let operators =
                entry.action.as_ref().map(|name| session.operators_named(name)).transpose().map_err(Failure::other)?;
            let (points, _) = misfit::guards(
                session,
                &Vec::from_iter(states.iter().map(Vec::as_slice)),
                &observation(&entry, operators.as_ref()),
            );
            let title =
                call.map_or("The actions that are not enabled".into(), |call| format!("Why {call} is not enabled"));
            let sections =
                Vec::from_iter((!points.is_empty()).then_some(Section { topic: Topic::Guards, title, points }));
            Ok(Explanation { sections, sources: session.model.sources.clone() })
        })
    }

    /// What the present state or the step to it violates, in a sentence and explained.
    pub fn violation(&self) -> Result<Option<(String, Explanation)>, Failure> {
        self.ask(&[], |session, states| {
            let mut checked = Ok(());
            session.stepper.revisit(before(states), &states[self.at], &mut |reached| {
                checked = reached.check_invariants().and_then(|()| reached.check_properties());
                true
            });
            Ok(checked
                .err()
                .map(|fault| (session.describe(&fault), session.fault(fault, states, None, Stage::Search).explanation)))
        })
    }

    /// Up to so many random steps from the present state, within the constraints. They end with one that violates something.
    pub fn random_steps(&mut self, count: u32) -> Result<Vec<State>, Failure> {
        let mut random = self.random.fork();
        self.ask(&[], |session, states| {
            let mut visits: Vec<Visit> = vec![(states[self.at].clone(), None)];
            for level in (states.len() as u32..).take(count as usize) {
                session.may_go_on().map_err(gave_up)?;
                let at = At { state: &visits[visits.len() - 1].0, level };
                let (step, walked) = random_step(session, at, &mut random, &mut |it| it.is_in_model().unwrap_or(true));
                if let Err(fault) = walked {
                    // The steps so far are kept, and asking again gives the error.
                    return if visits.len() > 1 {
                        Ok(onwards(session, states, visits))
                    } else {
                        Err(session.failure(&fault))
                    };
                }
                let Some(step) = step else { break };
                let mut is_sound = true;
                session.stepper.revisit(Some(at), &step.visit.0, &mut |reached| {
                    is_sound = reached.check_invariants().and_then(|()| reached.check_properties()).is_ok();
                    true
                });
                visits.push(step.visit);
                if step.is_last || !is_sound {
                    break;
                }
            }
            Ok(onwards(session, states, visits))
        })
    }

    /// The fewest steps from the present state to one where an expression holds, or to a step of which it does.
    /// Nothing if there is none within the constraints.
    pub fn steps_until(&self, expression: &str) -> Result<Option<Vec<State>>, Failure> {
        self.ask(&[expression], |session, states| {
            let goal = session.expressions().remove(0);
            let (mut seen, mut holds) = (StateSet::default(), Ok(Value::Bool(false)));
            session.stepper.stutter(last(states), &mut |reached| {
                holds = if goal.is_primed { Ok(Value::Bool(false)) } else { goal.value(reached).map(Value::of) };
                reached.enter(&mut seen).1
            });
            // For each state: the one before it, and its level.
            let (mut ways, mut found, mut node) = (vec![(0, states.len() as u32)], None, 0);
            let most = session.most_states();
            while matches!(holds, Ok(Value::Bool(false))) && node < seen.len() {
                session
                    .may_go_on()
                    .and(if seen.len() > most { Err(Limit::States) } else { Ok(()) })
                    .map_err(gave_up)?;
                let (state, level) = (seen.get(node).to_vec(), ways[node].1);
                let walked = session.stepper.steps(At { state: &state, level }, None, &mut |reached| {
                    holds = goal.value(reached).map(Value::of);
                    if !matches!(holds, Ok(Value::Bool(false))) {
                        found = Some((node, (reached.stored(), reached.action())));
                        return false;
                    }
                    match reached.is_in_model() {
                        Ok(is_in) => ways.extend((is_in && reached.enter(&mut seen).1).then_some((node, level + 1))),
                        Err(fault) => holds = Err(fault),
                    }
                    holds.is_ok()
                });
                walked.map_err(|fault| session.failure(&fault))?;
                node += 1;
            }
            match holds.map_err(|fault| session.failure(&fault))? {
                Value::Bool(true) => {}
                Value::Bool(false) => return Ok(None),
                other => {
                    return Err(Failure::other(format!("the expression is {other}, which is neither TRUE nor FALSE")));
                }
            }
            let Some((mut node, end)) = found else { return Ok(Some(Vec::new())) };
            let mut visits = vec![end];
            while node > 0 {
                let (state, (parent, _)) = (seen.get(node), ways[node]);
                let mut taken = None;
                let _ = session.stepper.steps(
                    At { state: seen.get(parent), level: ways[parent].1 },
                    None,
                    &mut |reached| {
                        taken = reached.is(state).then(|| reached.action()).flatten();
                        taken.is_none()
                    },
                );
                visits.push((state.to_vec(), taken));
                node = parent;
            }
            visits.push((states[self.at].clone(), None));
            visits.reverse();
            Ok(Some(onwards(session, states, visits)))
        })
    }

    /// Makes a saved trace the walk, as far as it is possible, and stands in its first state.
    pub fn open(&mut self, saved: &Saved) -> Result<Replayed, Failure> {
        let replayed =
            with_session(&self.model, &self.options, |session| replay::run(session, saved, Verdicts::Worst).0)
                .map_err(refusal)?;
        if let Some(mut trace) = replayed.trace.clone() {
            trace
                .states
                .iter_mut()
                .for_each(|state| state.variables = state.real.take().unwrap_or(std::mem::take(&mut state.variables)));
            (self.walk, self.at) = (trace, 0);
        }
        Ok(replayed)
    }

    /// Checks the model. A counterexample becomes the walk, and the explorer stands in its last state.
    pub fn check(&mut self) -> Result<Outcome, Failure> {
        let outcome = run::check(&self.model, &self.options, &Default::default(), run::Hooks::silent());
        if let Some(trace) = &outcome.trace {
            let cycle = trace
                .cycle
                .as_ref()
                .map(|cycle| (cycle.back().map_or(trace.states.len() - 1, |(to, _)| to), Entry::default()));
            self.open(&Saved { cycle, ..Saved::of("the counterexample", &trace.states) })?;
            self.at = self.walk.states.len() - 1;
        }
        Ok(outcome)
    }

    /// Reads the spec again, and keeps the walk as far as it is still a behaviour. If the spec does not load, all stays as it was.
    pub fn reload(&mut self) -> Result<Replayed, Failure> {
        let mut fresh = Self::new(self.spec.clone(), self.options.clone())?;
        let mut replayed = fresh.open(&Saved::of("the walk", &self.walk.states))?;
        fresh.at = self.at.min(fresh.walk.states.len() - 1);
        for (name, text) in &self.definitions {
            if let Err(failure) = fresh.define(name, text) {
                replayed.warnings.push(format!("the definition of `{name}` is dropped: {failure}"));
            }
        }
        if matches!(&replayed.fit, Fit::Fails(outcome) if !matches!(outcome.verdict, Verdict::Error(_))) {
            replayed.fit = Fit::Fits;
        }
        *self = Self { random: self.random.fork(), ..fresh };
        Ok(replayed)
    }
}

fn last(states: &[Vec<u64>]) -> At<'_> {
    At { state: &states[states.len() - 1], level: states.len() as u32 }
}

fn before(states: &[Vec<u64>]) -> Option<At<'_>> {
    (states.len() > 1).then(|| last(&states[..states.len() - 1]))
}

fn observation<'a>(entry: &'a Entry, operators: Option<&'a FixedBitSet>) -> Observation<'a> {
    Observation { entry, operators, values: Vec::new(), alias: None, extent: Extent::Whole }
}

/// The states after the first of `visits`, which is the present one.
fn onwards(session: &Session<'_, '_>, states: &[Vec<u64>], mut visits: Vec<Visit>) -> Vec<State> {
    // The processes of an algorithm are known by the walk's first state.
    visits[0].0 = states[0].clone();
    session.states(&visits).split_off(1)
}

fn gave_up(limit: Limit) -> Failure {
    Failure::other(match limit {
        Limit::States => "the search gave up, with too many states; --max-states allows more",
        Limit::Time => "the search ran out of time",
        _ => "the search was interrupted",
    })
}
