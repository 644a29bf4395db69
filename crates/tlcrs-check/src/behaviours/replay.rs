//! Whether a saved trace is still a behaviour of the spec, and whether it still violates anything.
//!
//! A trace is its states. The actions that its file names serve only to say why a step has become impossible.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use tlcrs_eval::Fault;
use tlcrs_explain::{Point, Section, Topic};
use tlcrs_model::Model;
use tlcrs_system::stepper::{At, Endless, Reached, StateSet, Wanted};
use tlcrs_value::Datum;

use super::entry::{Entry, Given};
use super::fit::{Fit, Misfit};
use super::follow::{Layer, Observation, Verdicts};
use super::misfit;
use super::pattern::{Extent, Pattern};
use super::saved::Saved;
use super::session::{Session, Taken, Visit, with_session};
use crate::failure::Stage;
use crate::{Cycle, Failure, Options, Trace};

/// What has become of a saved trace.
#[derive(Clone, Debug)]
pub struct Replayed {
    /// Whether it is a behaviour of the spec.
    pub fit: Fit,
    /// The behaviour, as far as it is possible. The model's expressions are shown as more variables.
    pub trace: Option<Trace>,
    /// What the user should know, and that changes no verdict.
    pub warnings: Vec<String>,
}

/// Follows a saved trace through a model.
pub fn replay(model: &Model, saved: &Saved, options: &Options) -> Replayed {
    with_session(model, options, |session| run(session, saved, Verdicts::Worst).0).unwrap_or_else(|outcome| Replayed {
        fit: Fit::Fails(outcome),
        trace: None,
        warnings: Vec::new(),
    })
}

pub(super) fn is_init(session: &Session<'_, '_>, name: &str) -> bool {
    (name == session.stepper.init_name() || name.eq_ignore_ascii_case("init")) && session.operators_named(name).is_err()
}

/// Also gives the operators that the trace passes through, and the number of its states that are possible.
pub(super) fn run(session: &mut Session<'_, '_>, saved: &Saved, verdicts: Verdicts) -> (Replayed, FixedBitSet, usize) {
    // A log may begin with its first step, from any initial state.
    let first = &saved.entries[0];
    let has_step =
        saved.is_log && first.names_step() && !first.action.as_ref().is_some_and(|name| is_init(session, name));
    let entries = Vec::from_iter(has_step.then(Entry::default).into_iter().chain(saved.entries.iter().cloned()));
    let mut replayer =
        Replayer { session, saved, entries: &entries, verdicts, layers: Vec::new(), warnings: Vec::new() };
    let followed = replayer.follow();
    let last = replayer.layers.last();
    let mut taken = FixedBitSet::new();
    last.iter().flat_map(|layer| &layer.candidates).for_each(|candidate| taken.union_with(&candidate.operators));
    let decisive = last.and_then(Layer::decisive);
    let (fit, trace) = match followed {
        Ok(()) => replayer.judge(),
        Err(fit) => {
            let flaw = decisive.and_then(|number| last?.candidates[number].flaw.clone());
            let earlier = flaw
                .map(|it| format!("before that, in state {}, {}", it.position, replayer.session.describe(&it.fault)));
            replayer.warnings.extend(earlier);
            (fit, decisive.map(|number| replayer.trace(&replayer.path(number), None)))
        }
    };
    (Replayed { fit, trace, warnings: replayer.warnings }, taken, replayer.layers.len())
}

struct Replayer<'a, 's, 'p> {
    session: &'a mut Session<'s, 'p>,
    saved: &'a Saved,
    /// One for each state.
    entries: &'a [Entry],
    verdicts: Verdicts,
    /// The candidates for each state so far.
    layers: Vec<Layer>,
    warnings: Vec<String>,
}

/// The states on the way to a candidate of the last layer.
fn path(layers: &[Layer], mut number: usize) -> Vec<Vec<u64>> {
    let mut states = Vec::with_capacity(layers.len());
    for layer in layers.iter().rev() {
        states.push(layer.states.get(number).to_vec());
        number = layer.candidates[number].parent;
    }
    states.reverse();
    states
}

fn recall(session: &mut Session<'_, '_>, layers: &[Layer], number: usize) {
    if session.stepper.reads_history() {
        session.stepper.set_history(path(layers, number).iter().map(Vec::as_slice));
    }
}

fn at(states: &[Vec<u64>], index: usize) -> At<'_> {
    At { state: &states[index], level: index as u32 + 1 }
}

impl Replayer<'_, '_, '_> {
    fn path(&self, number: usize) -> Vec<Vec<u64>> {
        path(&self.layers, number)
    }

    /// Quint puts its modules' names before a variable's.
    fn variable(&self, name: &str) -> Option<usize> {
        let find = |name: &str| self.session.model.variables.iter().position(|variable| variable.name == name);
        find(name).or_else(|| find(&name.replace("::", "_"))).or_else(|| find(name.rsplit("::").next()?))
    }

    fn follow(&mut self) -> Result<(), Fit> {
        let entries = self.entries;
        let names: BTreeSet<&str> =
            entries.iter().flat_map(|entry| &entry.state).map(|(name, _)| name.as_str()).collect();
        let (known, unknown): (Vec<&str>, Vec<&str>) = names.iter().partition(|name| self.variable(name).is_some());
        let variables = &self.session.model.variables;
        let (is_whole, may_be_alias) = (known.len() == variables.len(), !self.saved.is_log && self.is_alias(&names));
        if may_be_alias {
            let followed = self.follow_all(true);
            if followed.is_ok() || !is_whole {
                return followed;
            }
        }
        if known.is_empty() && !(self.saved.is_log && unknown.is_empty()) {
            let problem =
                format!("{}: the trace has none of the spec's variables, but {}", self.saved.name, unknown.join(", "));
            return Err(Failure::other(problem).into());
        }
        if let Some(name) = unknown.first().filter(|_| self.saved.is_log) {
            let position = entries.iter().position(|entry| entry.state.iter().any(|(own, _)| own == name)).unwrap_or(0);
            let reason = format!("the spec has no variable `{name}`");
            return Err(Fit::Misfit(Box::new(misfit::plain(self.session, position as u64 + 1, reason))));
        }
        if !unknown.is_empty() {
            self.warnings
                .push(format!("the spec has no variable {}; the trace is followed without", unknown.join(", ")));
        }
        if !is_whole && !self.saved.is_log {
            let absent = (0..variables.len()).filter(|&own| known.iter().all(|name| self.variable(name) != Some(own)));
            let absent = Vec::from_iter(absent.map(|own| variables[own].name.as_str()));
            self.warnings
                .push(format!("the trace has no variable {}; any value that fits is taken", absent.join(", ")));
        }
        self.follow_all(false)
    }

    /// Whether these are the fields of the config's ALIAS, which TLC writes in place of the variables.
    fn is_alias(&mut self, names: &BTreeSet<&str>) -> bool {
        let mut first = None;
        if self.session.model.config.alias.is_some() {
            let _ = self.session.stepper.initial(&mut |reached| first.replace(reached.stored()).is_some());
        }
        let fields = first.and_then(|first| self.session.checker.alias(&[&first], &[], 0));
        fields.is_some_and(|fields| fields.iter().map(|(name, _)| name.as_str()).collect::<BTreeSet<_>>() == *names)
    }

    /// The operators that an entry names, if the spec has them.
    fn operators(&self, entry: &Entry) -> Option<FixedBitSet> {
        match &entry.action {
            Some(name) => self.session.operators_named(name).ok(),
            None => entry.names_step().then(|| (0..self.session.stepper.operators().len()).collect()),
        }
    }

    /// The entry with no arguments but those that its action has, since a file may name any bound variable.
    fn hint(&self, entry: &Entry, operators: Option<&FixedBitSet>) -> Entry {
        let (all, mut hint) = (self.session.stepper.operators(), entry.clone());
        if let Some(Given::ByName(fields)) = hint.arguments.as_mut().filter(|_| !self.saved.is_log) {
            fields.retain(|(name, _)| {
                operators.is_some_and(|it| it.ones().any(|own| all[own].parameters.contains(name)))
            });
            hint.arguments.take_if(|given| matches!(given, Given::ByName(fields) if fields.is_empty()));
        }
        // Arguments in TLA+ are written for people, and are too loose to reject a step by.
        let is_loose = |own: &Pattern| matches!(own, Pattern::Source(_));
        hint.arguments.take_if(|given| {
            self.verdicts == Verdicts::Best
                && match given {
                    Given::InOrder(items) => items.iter().any(is_loose),
                    Given::ByName(fields) => fields.iter().any(|(_, own)| is_loose(own)),
                }
        });
        hint
    }

    fn follow_all(&mut self, by_alias: bool) -> Result<(), Fit> {
        let Self { saved, entries, .. } = *self;
        let extent = if saved.is_log { Extent::Part } else { Extent::Whole };
        let alias_of = |index: usize| by_alias.then(|| Pattern::Object(entries[index].state.clone()));
        self.layers.clear();
        for (index, entry) in entries.iter().enumerate() {
            let operators = self.operators(entry).filter(|_| index > 0);
            let (hint, position) = (self.hint(entry, operators.as_ref()), index as u64 + 1);
            if let Some(name) = entry.action.as_ref().filter(|_| saved.is_log && index > 0 && operators.is_none()) {
                let reason = self.session.operators_named(name).err().unwrap_or_default();
                return Err(Fit::Misfit(Box::new(misfit::plain(self.session, position, reason))));
            }
            let values = entry.state.iter().filter_map(|(name, value)| Some((self.variable(name)?, value)));
            let values = values.filter(|_| !by_alias).collect();
            let binds = saved.is_log || self.verdicts == Verdicts::Best;
            let alias = index.checked_sub(1).and_then(alias_of);
            let mut observed =
                Observation { entry: &hint, operators: operators.as_ref().filter(|_| binds), values, alias, extent };
            let mut layer = self.next_layer(&observed, position)?;
            // Only the file's arguments can lead through a quantifier over an infinite set.
            if layer.states.is_empty() && layer.error.is_some() && !binds && operators.is_some() {
                observed.operators = operators.as_ref();
                layer = self.next_layer(&observed, position)?;
            }
            if layer.states.is_empty() {
                observed.operators = operators.as_ref().filter(|_| !by_alias);
                return Err(self.stuck(layer, &observed, position - u64::from(by_alias && index > 0)));
            }
            self.layers.push(layer);
        }
        // The ALIAS of the last state sees that state as the next, or else the one at which the cycle begins.
        let Some(alias) = alias_of(entries.len() - 1) else { return Ok(()) };
        let (entry, position) = (Entry::default(), entries.len() as u64);
        let observed = Observation { entry: &entry, operators: None, values: Vec::new(), alias: Some(alias), extent };
        let last = self.layers.last_mut().expect("a trace has a state");
        let fitting: Vec<bool> = (0..last.states.len())
            .map(|number| {
                let mut fits = false;
                self.session.stepper.stutter(last.at(number), &mut |reached| {
                    fits = observed.fits(reached);
                    true
                });
                if !fits && saved.cycle.is_some() {
                    let _ = self.session.stepper.steps(last.at(number), None, &mut |reached| {
                        fits = observed.fits(reached);
                        !fits
                    });
                }
                fits
            })
            .collect();
        if !fitting.contains(&true) {
            let fit = self.stuck(Layer::new(self.verdicts), &observed, position);
            self.layers.pop();
            return Err(fit);
        }
        last.retain(self.session, &fitting);
        Ok(())
    }

    fn next_layer(&mut self, observed: &Observation<'_>, position: u64) -> Result<Layer, Fit> {
        let (mut layer, layers) = (Layer::new(self.verdicts), &self.layers);
        match layers.last() {
            None => layer.begin(self.session, Some(observed), position)?,
            Some(last) => layer
                .follow(self.session, last, observed, position, |session, number| recall(session, layers, number))?,
        }
        Ok(layer)
    }

    fn stuck(&mut self, empty: Layer, observed: &Observation<'_>, position: u64) -> Fit {
        match empty.error {
            // The way that failed may be the one that fits.
            Some((fault, source)) => {
                self.fault(fault, &source.map(|number| self.path(number)).unwrap_or_default(), source.is_none())
            }
            None => {
                Fit::Misfit(Box::new(misfit::misfit(self.session, self.layers.last(), observed, position, "trace")))
            }
        }
    }

    fn fault(&mut self, fault: Fault, states: &[Vec<u64>], is_initial: bool) -> Fit {
        let trace = (!states.is_empty()).then(|| self.trace(states, None));
        Fit::Fails(self.session.fault(
            fault,
            states,
            trace,
            if is_initial { Stage::InitialStates } else { Stage::Search },
        ))
    }

    /// The result for a trace all of whose states are possible.
    fn judge(&mut self) -> (Fit, Option<Trace>) {
        let last = self.layers.last().expect("a trace has a state");
        let decisive = last.decisive().expect("no layer is empty");
        if let Some(flaw) = last.candidates[decisive].flaw.clone() {
            let states = self.path(decisive);
            let fit = self.fault(flaw.fault.clone(), &states[..flaw.position as usize], flaw.position == 1);
            return (fit, Some(self.trace(&states, None)));
        }
        // A log may end anywhere.
        if self.verdicts == Verdicts::Best {
            return (Fit::Fits, None);
        }
        let mut best: Option<(Fit, Trace)> = None;
        for number in 0..last.states.len() {
            let states = self.path(number);
            recall(self.session, &self.layers, number);
            let judged = match &self.saved.cycle {
                Some((to, entry)) => self.endless(&states, *to, entry),
                None => self.ending(&states).map(|fit| (fit, None)),
            };
            let (fit, cycle) = judged.unwrap_or_else(|fault| (self.fault(fault, &states, false), None));
            let rank = |fit: &Fit| if matches!(fit, Fit::Misfit(_)) { 0 } else { 1 + u8::from(!fit.is_ok()) };
            if best.as_ref().is_none_or(|(known, _)| rank(known) < rank(&fit)) {
                best = Some((fit, self.trace(&states, cycle)));
            }
            if matches!(best, Some((Fit::Fails(_), _))) {
                break;
            }
        }
        let (fit, trace) = best.expect("no layer is empty");
        (fit, Some(trace))
    }

    /// What a search would find in the last state: a deadlock, or an error in making its successors.
    fn ending(&mut self, states: &[Vec<u64>]) -> Result<Fit, Fault> {
        let last = states.len() - 1;
        let mut is_searched = Ok(false);
        self.session.stepper.revisit(
            last.checked_sub(1).map(|before| at(states, before)),
            &states[last],
            &mut |reached| {
                is_searched = reached
                    .is_in_model()
                    .and_then(|is_in| Ok(is_in && reached.enter_view(&mut StateSet::default())?.1));
                true
            },
        );
        if !is_searched? {
            return Ok(Fit::Fits);
        }
        let mut has_step = false;
        self.session.stepper.steps(at(states, last), None, &mut |_| {
            has_step = true;
            true
        })?;
        if has_step || !self.session.checker.context().run.settings.check_deadlock {
            return Ok(Fit::Fits);
        }
        let trace = self.trace(states, None);
        Ok(Fit::Fails(self.session.deadlock(states, trace)))
    }

    /// What becomes of the behaviour that goes from the last state back to an earlier one for ever.
    fn endless(&mut self, states: &[Vec<u64>], to: usize, entry: &Entry) -> Result<(Fit, Option<Closing>), Fault> {
        let (last, mut views) = (states.len() - 1, StateSet::default());
        let mut closing: Result<Option<Visit>, Fault> =
            Ok((states[last] == states[to]).then(|| (states[to].clone(), None)));
        self.session.stepper.stutter(at(states, to), &mut |reached| reached.enter_view(&mut views).is_ok());
        let mut close = |reached: &mut Reached<'_, '_, '_>| {
            let is_exact = reached.is(&states[to]);
            // A search under a VIEW closes its cycles at any state that looks the same.
            if is_exact || reached.enter_view(&mut views).is_ok_and(|(number, _)| number == 0) {
                closing = reached.check_properties().map(|()| Some((reached.stored(), reached.action())));
            }
            !is_exact
        };
        let mut walked = Ok(());
        if to < last {
            self.session.stepper.stutter(at(states, last), &mut close);
            walked = self.session.stepper.steps(at(states, last), None, &mut close);
        }
        let Some((end, taken)) = closing? else {
            walked?;
            return Ok((Fit::Misfit(Box::new(self.unclosed(states, to, entry))), None));
        };
        let around: Vec<&[u64]> = states.iter().chain([&end]).map(Vec::as_slice).collect();
        let fit = match self.session.stepper.endless(&around, to)? {
            Endless::Violates(subjects) if subjects.is_empty() => Fit::Fits,
            Endless::Violates(subjects) => {
                let trace = self.trace(states, Some((to, taken.clone())));
                Fit::Fails(self.session.liveness(&subjects, states, trace))
            }
            Endless::Unfair(span) => {
                let text = span.map(|span| format!("`{}` is not met", self.session.model.sources.snippet(span)));
                let text = text.unwrap_or("a temporal conjunct of the specification is false".into());
                let reason = format!("its endless part, from state {} on, is not fair: {text}", to + 1);
                let mut found = misfit::plain(self.session, states.len() as u64 + 1, reason);
                let points = vec![Point { text, span, ..Point::default() }];
                found.explanation.sections.push(Section {
                    topic: Topic::Guards,
                    title: "Why the cycle is not fair".into(),
                    points,
                });
                Fit::Misfit(Box::new(found))
            }
        };
        Ok((fit, Some((to, taken))))
    }

    fn unclosed(&mut self, states: &[Vec<u64>], to: usize, entry: &Entry) -> Misfit {
        let target = self.session.checker.state(&states[to]);
        let patterns: Vec<_> =
            target.iter().map(|(_, value)| value.as_ref().map_or(Pattern::Any, Pattern::of)).collect();
        let operators = self.operators(entry);
        let (entry, values) = (&self.hint(entry, operators.as_ref()), patterns.iter().enumerate().collect());
        let observed = Observation { entry, operators: operators.as_ref(), values, alias: None, extent: Extent::Whole };
        let mut found = misfit::misfit(self.session, self.layers.last(), &observed, states.len() as u64 + 1, "trace");
        found.reason = format!("on the way back to state {}, {}", to + 1, found.reason);
        found
    }

    /// The action of the step to a state: the one that the file names if that can take it, or else the first.
    fn taken(&mut self, states: &[Vec<u64>], index: usize) -> Option<Taken> {
        let before = at(states, index.checked_sub(1)?);
        let entry = &self.entries[index];
        let operators = self.operators(entry);
        let (hint, mut taken) = (self.hint(entry, operators.as_ref()), None);
        let named = operators
            .as_ref()
            .map(|operators| Wanted { operators, arguments: hint.arguments.as_ref().map(|it| it as _) });
        for wanted in named.map(Some).into_iter().chain([None]) {
            let _ = self.session.stepper.steps(before, wanted, &mut |reached| {
                taken = reached.is(&states[index]).then(|| reached.action()).flatten();
                taken.is_none()
            });
            if taken.is_some() {
                break;
            }
        }
        taken
    }

    /// The states as the user has asked to see them: by the ALIAS, and with the model's expressions.
    fn trace(&mut self, states: &[Vec<u64>], cycle: Option<Closing>) -> Trace {
        let mut visits: Vec<Visit> =
            (0..states.len()).map(|index| (states[index].clone(), self.taken(states, index))).collect();
        visits.extend(cycle.clone().map(|(to, taken)| (states[to].clone(), taken)));
        let mut shown = self.session.states(&visits);
        let cycle = cycle.zip(shown.drain(states.len()..).next()).map(|((to, _), back)| match back.action {
            None if to + 1 == states.len() => Cycle::Stuttering,
            action => Cycle::Back { to, action },
        });
        let stored: Vec<&[u64]> = states.iter().map(Vec::as_slice).collect();
        let steps = vec![tlcrs_engine::Step { seed: None, ordinal: 0 }; states.len()];
        let expressions = self.session.expressions();
        for (index, state) in shown.iter_mut().enumerate() {
            let alias = self.session.checker.alias(&stored, &steps, index);
            if alias.is_none() && expressions.is_empty() {
                continue;
            }
            (state.real, state.pluscal) = (Some(state.variables.clone()), None);
            state.variables = alias.unwrap_or_else(|| state.variables.clone());
            let mut values = Vec::new();
            self.session.stepper.revisit(
                index.checked_sub(1).map(|before| at(states, before)),
                &states[index],
                &mut |reached| {
                    values.extend(
                        expressions
                            .iter()
                            .map(|it| (index > 0 || !it.is_primed).then(|| it.value(reached).map(Datum::of))),
                    );
                    true
                },
            );
            for (named, value) in self.session.model.config.expressions.iter().zip(values) {
                if let Some(Err(fault)) = &value {
                    let start = format!("`{}` has no value in ", named.name);
                    let is_new = self.warnings.iter().all(|known| !known.starts_with(&start));
                    self.warnings.extend(
                        is_new.then(|| format!("{start}state {}: {}", index + 1, self.session.describe(fault))),
                    );
                }
                state.variables.push((named.name.clone(), value.and_then(Result::ok)));
            }
        }
        Trace { states: shown, cycle }
    }
}

/// The index of the state that follows the last, and the step there.
type Closing = (usize, Option<Taken>);
