//! Whether logs of a real system are behaviours of the spec.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use tlcrs_eval::Fault;
use tlcrs_explain::Topic;
use tlcrs_model::Model;

use super::entry::Entry;
use super::fit::Fit;
use super::follow::{Flaw, Layer, Observation, Verdicts};
use super::log::Log;
use super::pattern::{Extent, Pattern};
use super::saved::Saved;
use super::session::{Session, load, suggestion, with_session};
use super::{mapping, misfit, replay};
use crate::failure::Stage;
use crate::{Failure, Options, Outcome, Spec, run};

/// How a log is read. Start from the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// An operator of the spec that takes a line as a record, and gives its `action`, `args` and `state`.
    pub map: Option<String>,
    /// The actions that may happen without a line.
    pub silent: Vec<String>,
    /// The most of those in a row; 10 by default.
    pub max_silent: u32,
}

impl Default for Reading {
    fn default() -> Self {
        Self { map: None, silent: Vec::new(), max_silent: 10 }
    }
}

/// The result for one log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Validated {
    /// Whether it is a behaviour of the spec.
    pub fit: Fit,
    /// How many of its lines some behaviour explains.
    pub lines: u64,
    /// The line with which it violates something, or at which it could not be followed.
    pub line: Option<u64>,
    /// What the user should know, and that changes no verdict.
    pub warnings: Vec<String>,
    /// The actions that no behaviour which explains those lines takes.
    pub unexercised: Vec<String>,
    /// Whether it was a whole trace, so that its positions count states and not lines.
    #[doc(hidden)]
    pub counts_states: bool,
}

/// A model against which logs are held, one after another.
#[doc(hidden)]
pub struct Validation<'a> {
    /// It has the operator of [`Reading::map`].
    pub model: Model,
    reading: &'a Reading,
    options: &'a Options,
}

/// Says whether a log is a behaviour of the spec. It reads a line at a time, and keeps none.
pub fn validate(spec: &Spec, log: Log<'_>, reading: &Reading, options: &Options) -> Validated {
    run::on_large_stack(|| {
        let mut result = None;
        let ran = Validation::new(spec, reading, options).map_err(|failure| Box::new(Outcome::failed(failure)));
        let ran = ran.and_then(|validation| validation.run([Ok(log)], |validated| result = Some(validated)));
        ran.map_or_else(|outcome| Validated::new(Fit::Fails(outcome)), |()| result.expect("there is one log"))
    })
}

impl Validated {
    fn new(fit: Fit) -> Self {
        Self { fit, lines: 0, line: None, warnings: Vec::new(), unexercised: Vec::new(), counts_states: false }
    }
}

impl<'a> Validation<'a> {
    /// Loads the spec.
    pub fn new(spec: &Spec, reading: &'a Reading, options: &'a Options) -> Result<Self, Failure> {
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_!".contains(c));
        if let Some(text) = reading.map.as_ref().filter(|name| !is_name(name)) {
            return Err(Failure::other(format!("--map takes the name of an operator, and `{text}` is none")));
        }
        let model = load(spec, &Vec::from_iter(reading.map.as_deref().map(mapping::expression)))?;
        Ok(Self { model, reading, options })
    }

    /// Tells the result of each log in turn. An error is one that no log is to blame for.
    pub fn run<'l>(
        &self,
        logs: impl IntoIterator<Item = Result<Log<'l>, Failure>>,
        mut tell: impl FnMut(Validated),
    ) -> Result<(), Box<Outcome>> {
        let ran = with_session(&self.model, self.options, |session| {
            let mut silent = FixedBitSet::new();
            for name in &self.reading.silent {
                silent.union_with(&session.operators_named(name).map_err(|problem| format!("--silent: {problem}"))?);
            }
            for log in logs {
                let validated = log.and_then(|log| self.one(session, &silent, log));
                let unexercised = session.actions_outside(&FixedBitSet::new());
                tell(validated.unwrap_or_else(|failure| Validated { unexercised, ..Validated::new(failure.into()) }));
            }
            Ok::<_, String>(())
        });
        ran?.map_err(|problem| Box::new(Outcome::failed(Failure::other(problem))))
    }

    fn one(&self, session: &mut Session<'_, '_>, silent: &FixedBitSet, mut log: Log<'_>) -> Result<Validated, Failure> {
        if let Some(text) = log.document()? {
            let (replayed, taken, lines) = replay::run(session, &Saved::parse(log.name(), &text)?, Verdicts::Best);
            let lines = lines as u64;
            let (unexercised, warnings) = (session.actions_outside(&taken), replayed.warnings);
            return Ok(Validated { fit: replayed.fit, lines, line: None, warnings, unexercised, counts_states: true });
        }
        if session.stepper.reads_history() {
            return Err(Failure::other(
                "the model reads the states before the present one, which validation does not keep",
            ));
        }
        let mut follower = Follower::new(session, silent, self.reading.max_silent);
        let mut take = |entry: &Entry, line| follower.take(entry, line);
        let followed = match self.reading.map {
            Some(_) => mapping::each_mapped(&self.model, self.options, &mut log, &mut take),
            None => each_plain(&mut log, &mut take),
        };
        if followed.is_ok() && follower.result.lines == 0 {
            return Err(log.error(if self.reading.map.is_some() && log.number() > 0 {
                "--map leaves the log empty"
            } else {
                "the log is empty"
            }));
        }
        Ok(follower.finish(followed))
    }
}

fn each_plain(log: &mut Log<'_>, take: &mut dyn FnMut(&Entry, u64) -> Result<(), Fit>) -> Result<(), Fit> {
    while let Some(entry) = log.entry()? {
        take(&entry, log.number())?;
    }
    Ok(())
}

/// Follows one log.
struct Follower<'a, 's, 'p> {
    session: &'a mut Session<'s, 'p>,
    silent: &'a FixedBitSet,
    max_silent: u32,
    /// The states after the lines so far, and room for the next.
    layer: Layer,
    next: Layer,
    /// The operators of each name that has come up. Under no name, all of them.
    operators: HashMap<Option<String>, FixedBitSet>,
    says_anything: bool,
    /// The first error on a way that was given up, with its line.
    given_up: Option<(u64, Fault)>,
    result: Validated,
}

impl<'a, 's, 'p> Follower<'a, 's, 'p> {
    fn new(session: &'a mut Session<'s, 'p>, silent: &'a FixedBitSet, max_silent: u32) -> Self {
        let operators = HashMap::from([(None, (0..session.stepper.operators().len()).collect())]);
        let [layer, next] = [(); 2].map(|()| Layer::new(Verdicts::Best));
        let result = Validated::new(Fit::Fits);
        Self { session, silent, max_silent, layer, next, operators, says_anything: false, given_up: None, result }
    }

    fn take(&mut self, entry: &Entry, line: u64) -> Result<(), Fit> {
        self.step(entry, line).inspect_err(|_| self.result.line = Some(line))?;
        self.says_anything |= entry.names_step() || !entry.state.is_empty();
        self.result.lines += 1;
        Ok(())
    }

    fn step(&mut self, entry: &Entry, line: u64) -> Result<(), Fit> {
        let Self { session, layer, next, operators, .. } = self;
        let is_first = self.result.lines == 0;
        let mut is_init = is_first && entry.is_initial && !entry.names_step();
        let refuse = |session: &Session<'_, '_>, reason| Fit::Misfit(Box::new(misfit::plain(session, line, reason)));
        if let Some(name) = entry.action.as_ref().filter(|_| !operators.contains_key(&entry.action)) {
            match session.operators_named(name) {
                Ok(found) => _ = operators.insert(entry.action.clone(), found),
                Err(problem) if !replay::is_init(session, name) => return Err(refuse(session, problem)),
                Err(_) if is_first => is_init = true,
                Err(_) => return Err(refuse(session, format!("only the first line can be `{name}`"))),
            }
        }
        let variables = &session.model.variables;
        let mut values = Vec::with_capacity(entry.state.len());
        for (name, value) in entry.state.iter().filter(|(_, value)| *value != Pattern::Any) {
            let Some(variable) = variables.iter().position(|variable| variable.name == *name) else {
                let hint = suggestion(name, variables.iter().map(|variable| variable.name.as_str()));
                return Err(refuse(session, format!("the spec has no variable `{name}`; {hint}")));
            };
            values.push((variable, value));
        }
        let operators = operators.get(&entry.action).filter(|_| entry.names_step());
        let observed = Observation { entry, operators, values, alias: None, extent: Extent::Part };

        let mut is_cut_short = false;
        if is_init {
            next.begin(session, Some(&observed), line)?;
        } else {
            if is_first {
                layer.begin(session, None, line)?;
            }
            is_cut_short = !self.silent.is_clear() && layer.close(session, self.silent, self.max_silent, line)?;
            next.follow(session, layer, &observed, line, |_, _| {})?;
        }
        let error = layer.error.take().or(next.error.take());
        if !next.states.is_empty() {
            self.given_up = self.given_up.take().or(error.map(|(fault, _)| (line, fault)));
            std::mem::swap(layer, next);
            return Ok(());
        }
        // The way that failed may be the one that fits.
        if let Some((fault, source)) = error {
            let states = Vec::from_iter(source.map(|number| layer.states.get(number).to_vec()));
            return Err(flawed(session, &Flaw { fault, position: line, states }, source.is_none()));
        }
        let mut found = misfit::misfit(session, (!is_init).then_some(layer), &observed, line, "log");
        if is_cut_short {
            let text = format!(
                "More than {} silent steps in a row were not tried; --max-silent allows more.",
                self.max_silent
            );
            found.explanation.sections.push(misfit::section(Topic::Hint, "Note", [text]));
        }
        Err(Fit::Misfit(Box::new(found)))
    }

    fn finish(self, followed: Result<(), Fit>) -> Validated {
        let Self { session, layer, mut result, .. } = self;
        let mut taken = FixedBitSet::new();
        layer.candidates.iter().for_each(|candidate| taken.union_with(&candidate.operators));
        result.unexercised = session.actions_outside(&taken);
        let flaw = layer.decisive().and_then(|best| layer.candidates[best].flaw.clone());
        match (followed, flaw) {
            (Ok(()), None) => {}
            (Ok(()), Some(flaw)) => {
                (result.fit, result.line) = (flawed(session, &flaw, flaw.states.len() == 1), Some(flaw.position))
            }
            (Err(fit), flaw) => {
                let earlier = flaw
                    .map(|flaw| format!("before that, at line {}, {}", flaw.position, session.describe(&flaw.fault)));
                result.warnings.extend(earlier);
                result.fit = fit;
            }
        }
        if let Some((line, fault)) = &self.given_up {
            result
                .warnings
                .push(format!("at line {line}, another step could not be evaluated: {}", session.describe(fault)));
        }
        if !self.says_anything && result.lines > 0 {
            result
                .warnings
                .push("no line has `action`, `args` or `state`, so any spec fits it; --map reads other forms".into());
        }
        result
    }
}

/// A violation or an error, explained by the last states alone, which are all that is kept.
fn flawed(session: &Session<'_, '_>, flaw: &Flaw, is_initial: bool) -> Fit {
    let stage = if is_initial { Stage::InitialStates } else { Stage::Search };
    let mut outcome = session.fault(flaw.fault.clone(), &flaw.states, None, stage);
    let sections = &mut outcome.explanation.sections;
    for section in sections.iter_mut() {
        let end = [" in state ", " on the step "].iter().find_map(|place| section.title.find(place));
        section.title.truncate(end.unwrap_or(section.title.len()));
        misfit::forget_history(&mut section.points);
    }
    sections.extend(flaw.states.last().map(|last| misfit::state(session, "The state".into(), last)));
    Fit::Fails(outcome)
}
