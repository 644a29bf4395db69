//! A model that is ready to be stepped through, and the reports that can be made of its states.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use fixedbitset::FixedBitSet;
use tlcrs_eval::{Compiler, Fault, Role, Root, Store, Subject};
use tlcrs_explain::Question;
use tlcrs_ir::{Optimisations, Position};
use tlcrs_library::Settings;
use tlcrs_model::{Body, ExprKind, Level, Model, Spec as Modules};
use tlcrs_profile::{NamedStep, Namer};
use tlcrs_system::stepper::{Reached, Stepper};
use tlcrs_system::{ActionLabel, Checker};

use crate::failure::Stage;
use crate::pluscal::Algorithm;
use crate::run::findings::Findings;
use crate::run::states::Reader;
use crate::run::{self, Hooks};
use crate::{Failure, Limit, Options, Outcome, Spec, State, Trace, Value, Verdict};

/// The most states that are held at once, unless [`Options::max_states`] says otherwise.
const MOST_STATES: u64 = 2_000_000;
/// The heap takes no more values for the sake of a cache, so that a long log needs no more than a short one.
const HEAP_BUDGET: usize = 1 << 20;

/// The innermost action of a step, and the other values that it chose.
pub(super) type Taken = (ActionLabel, Vec<(String, Value)>);

/// A stored state, and the step that led there.
pub(super) type Visit = (Vec<u64>, Option<Taken>);

pub(super) struct Session<'s, 'p> {
    pub model: &'p Model,
    pub checker: &'s Checker<'p>,
    pub stepper: Stepper<'s, 'p>,
    pub options: &'s Options,
    started: Instant,
}

/// One of the caller's expressions.
#[derive(Clone)]
pub(super) struct Expression<'p> {
    root: Root<'p>,
    subject: Subject,
    pub is_primed: bool,
}

/// The model of a spec, with more expressions in its scope. They may name its model values.
pub fn load(spec: &Spec, expressions: &[String]) -> Result<Model, Failure> {
    let modules = run::parse(spec)?;
    if expressions.is_empty() {
        return run::configure(modules, spec);
    }
    let plain = run::configure(modules.clone(), spec)?;
    with_expressions(&modules, spec, &plain, expressions)
}

pub(super) fn with_expressions(
    modules: &Modules,
    spec: &Spec,
    plain: &Model,
    texts: &[String],
) -> Result<Model, Failure> {
    let mut spec = spec.clone();
    (spec.extras.expressions, spec.extras.model_values) = (texts.to_vec(), model_values(plain));
    run::configure(modules.clone(), &spec)
}

pub(super) fn model_values(model: &Model) -> Vec<String> {
    let bodies = model.defs.iter().filter_map(|def| if let Body::Expr(body) = &def.body { Some(body) } else { None });
    let (mut waiting, mut names) = (Vec::from_iter(bodies), BTreeSet::new());
    while let Some(expr) = waiting.pop() {
        if let ExprKind::ModelValue(name) = &expr.kind {
            names.insert(name.clone());
        }
        expr.for_each_child(|child| waiting.push(child));
    }
    names.into_iter().collect()
}

pub(super) fn settings(model: &Model, options: &Options) -> Settings {
    let plain = run::settings(model, options);
    // Fairness is asked of one behaviour's steps, and no search has made their siblings.
    let optimisations = plain.optimisations - Optimisations::SHARED_FAIRNESS;
    Settings { optimisations, ignore_symmetry: true, vacuity: false, heap_budget: HEAP_BUDGET, ..plain }
}

/// Evaluates the constants and the assumptions, and then runs `work`.
pub(super) fn with_session<T>(
    model: &Model,
    options: &Options,
    work: impl FnOnce(&mut Session<'_, '_>) -> T,
) -> Result<T, Box<Outcome>> {
    let (store, started) = (Store::default(), Instant::now());
    let stopped = |fault| outcome(model, |findings| findings.fault(fault, Stage::Outside, None));
    let checker = Checker::new(model, &settings(model, options), &store, &|_| {}).map_err(stopped)?;
    checker.check_assumptions().map_err(stopped)?;
    let no_behaviour =
        || Outcome::failed(Failure::other("the config names no behaviour, so there are no steps to take"));
    let mut stepper = Stepper::new(&checker, &Namer::new(&checker).calls()).ok_or_else(no_behaviour)?;
    stepper.seed = options.seed;
    Ok(work(&mut Session { model, checker: &checker, stepper, options, started }))
}

fn outcome(model: &Model, add: impl FnOnce(&mut Findings<'_>)) -> Box<Outcome> {
    let mut findings = Findings::new(model, &|_| {}, true);
    add(&mut findings);
    Box::new(findings.into_outcome())
}

/// A hint at the name that was probably meant, or else at all of them.
pub(super) fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.collect();
    let likeness = |own: &&str| (strsim::jaro_winkler(&name.to_lowercase(), &own.to_lowercase()) * 100.0) as u32;
    match known.iter().copied().max_by_key(likeness).filter(|nearest| likeness(nearest) > 85) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("it has {}", super::entry::short(&known.join(", "))),
    }
}

impl<'p> Expression<'p> {
    pub fn value<'v>(&self, reached: &mut Reached<'_, 'p, 'v>) -> Result<tlcrs_value::Value<'v>, Fault> {
        reached.evaluate(&self.root, &self.subject, self.is_primed)
    }
}

impl<'p> Session<'_, 'p> {
    pub fn most_states(&self) -> usize {
        self.options.max_states.unwrap_or(MOST_STATES).min(u64::from(u32::MAX / 2)) as usize
    }

    /// An error once the time is up, or the user has asked for an end.
    pub fn may_go_on(&self) -> Result<(), Limit> {
        match self.options {
            Options { interrupt: Some(flag), .. } if flag.load(Relaxed) => Err(Limit::Interrupt),
            Options { max_time: Some(time), .. } if self.started.elapsed() > *time => Err(Limit::Time),
            _ => Ok(()),
        }
    }

    /// The operators that have this name, with or without the instances that they are reached through.
    pub fn operators_named(&self, name: &str) -> Result<FixedBitSet, String> {
        let operators = self.stepper.operators();
        let named = |test: &dyn Fn(&str) -> bool| {
            let found = FixedBitSet::from_iter((0..operators.len()).filter(|&index| test(&operators[index].name)));
            (!found.is_clear()).then_some(found)
        };
        let inner = |own: &str| own.strip_suffix(name).is_some_and(|prefix| prefix.ends_with('!'));
        named(&|own| own == name).or_else(|| named(&inner)).ok_or_else(|| {
            let actions = operators.iter().filter(|operator| operator.is_action).map(|operator| operator.name.as_str());
            format!("the next-state relation has no action `{name}`; {}", suggestion(name, actions))
        })
    }

    /// The actions of the relation that are not among these operators. The relation itself counts
    /// only if it names no other.
    pub fn actions_outside(&self, taken: &FixedBitSet) -> Vec<String> {
        let operators = self.stepper.operators();
        let mut actions: Vec<_> = (0..operators.len()).filter(|&index| operators[index].is_action).collect();
        actions.drain(..usize::from(actions.len() > 1));
        actions.into_iter().filter(|&index| !taken.contains(index)).map(|index| operators[index].name.clone()).collect()
    }

    pub fn expressions(&self) -> Vec<Expression<'p>> {
        let mut compiler = Compiler::new(self.checker.context());
        let compile = |named| {
            let (piece, subject) = compiler.named(named, Role::Setup);
            let is_primed = compiler.level(&piece) >= Level::Action;
            Expression { root: compiler.root(&piece, Position::Value), subject, is_primed }
        };
        self.model.config.expressions.iter().map(compile).collect()
    }

    /// These states with their variables. Those of a PlusCal algorithm are shown by process too.
    pub fn states(&self, visits: &[Visit]) -> Vec<State> {
        let algorithm = visits.first().and_then(|(first, _)| Algorithm::find(self.model, &self.checker.state(first)));
        let reader = Reader::new(self.checker, self.model, &Hooks::silent()).with_algorithm(algorithm.as_ref());
        let state = |(stored, taken): &Visit| {
            let variables = self.checker.state(stored);
            let action = taken.clone().map(|(label, choices)| reader.named(NamedStep { choices, ..label.into() }));
            let pluscal = algorithm.as_ref().and_then(|algorithm| algorithm.snapshot(&variables));
            State { action, variables, pluscal, real: None }
        };
        visits.iter().map(state).collect()
    }

    /// A violation or an error at the end of these states.
    pub fn fault(&self, fault: Fault, states: &[Vec<u64>], trace: Option<Trace>, stage: Stage) -> Box<Outcome> {
        outcome(self.model, |findings| {
            findings.explain(self.checker, Question::Fault(&fault), states);
            findings.fault(fault, stage, trace);
        })
    }

    pub fn deadlock(&self, states: &[Vec<u64>], trace: Trace) -> Box<Outcome> {
        outcome(self.model, |findings| {
            findings.explain(self.checker, Question::Deadlock, states);
            findings.add(Verdict::Deadlock, Stage::Search, Some(trace));
        })
    }

    pub fn liveness(&self, subjects: &[Subject], states: &[Vec<u64>], trace: Trace) -> Box<Outcome> {
        let (subjects, back) = (Vec::from_iter(subjects), trace.cycle.as_ref().and_then(|cycle| Some(cycle.back()?.0)));
        outcome(self.model, |findings| {
            findings.explain(self.checker, Question::Liveness { subjects: &subjects, back }, states);
            findings.add(findings.violation(&subjects), Stage::Search, Some(trace));
        })
    }

    /// A fault in one sentence.
    pub fn describe(&self, fault: &Fault) -> String {
        match fault {
            Fault::Error(error) => Failure::from_eval(error, Stage::Search, &self.model.sources).to_string(),
            Fault::Violation(subject) => {
                let name = subject.name.as_ref().or(subject.listed_as.as_ref());
                format!("{} is violated", name.cloned().unwrap_or_else(|| self.model.locate(subject.span).to_string()))
            }
        }
    }

    pub fn failure(&self, fault: &Fault) -> Failure {
        match fault {
            Fault::Error(error) => Failure::from_eval(error, Stage::Search, &self.model.sources),
            Fault::Violation(_) => Failure::other(self.describe(fault)),
        }
    }
}
