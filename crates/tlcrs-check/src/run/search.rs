//! Runs the engine on a checker, and translates what it says.

use std::time::Instant;

use tlcrs_engine::{self as engine, Ending, Listener, Obstacle, Shortage, Stop};
use tlcrs_eval::Fault;
use tlcrs_explain::Question;
use tlcrs_library::Settings;
use tlcrs_model::{Model, WarningKind};
use tlcrs_profile::Profiler;
use tlcrs_system::Checker;

use super::states::{GraphReader, Reader};
use super::{Budget, Event, Findings, Hooks, address_space, cluster};
use crate::activity::Activity;
use crate::failure::Stage;
use crate::outcome::Statistics;
use crate::{Counts, Diagnostic, Failure, Limit, Options, Verdict};

pub(super) fn engine_options(
    model: &Model,
    options: &Options,
    settings: &Settings,
    started: Instant,
    hooks: &Hooks<'_>,
) -> engine::Options {
    let budget = match hooks.network {
        Some(network) => Budget::among(options, network.hosts()),
        None => Budget::of(options),
    };
    engine::Options {
        workers: budget.workers,
        stack_size: address_space::worker_stack(),
        always_parallel: options.always_parallel,
        check_deadlock: settings.check_deadlock,
        keep_going: options.keep_going,
        limits: engine::Limits {
            max_states: options.max_states,
            max_depth: options.max_depth,
            memory: Some(budget.search),
            deadline: options.max_time.and_then(|time| started.checked_add(time)),
            interrupt: options.interrupt.clone(),
        },
        progress_interval: hooks.progress_interval,
        periodic_interval: model.config.periodic.as_ref().map(|_| options.periodic_interval),
        liveness_at_end_only: options.liveness_at_end_only,
        check_fairness: settings.vacuity,
        scratch: options.metadir.clone(),
        checkpoints: super::storage::checkpoints(model, options, settings, hooks.cache, started),
        ..engine::Options::default()
    }
}

/// Searches or simulates, then checks the postconditions.
pub(super) fn run(
    checker: &Checker<'_>,
    options: &Options,
    engine_options: &engine::Options,
    hooks: Hooks<'_>,
    findings: &mut Findings<'_>,
) {
    let liveness_formulas = checker.liveness().map_or(0, |question| question.properties.len());
    (hooks.event)(Event::InitialStart { liveness_formulas });
    let mut search = Search {
        options,
        reader: Reader::new(checker, findings.model, &hooks),
        findings,
        profiler: hooks.inspection.detail.map(|detail| Profiler::attach(checker, detail, engine_options.workers)),
        wants_size: hooks.inspection.size,
        tell: hooks.event,
        initial: Counts::default(),
        follows: hooks.network.is_some_and(|network| network.host() > 0),
        traffic: None,
        recovered: false,
        wants_checkpoints: options.checkpoint_folder().is_some(),
        stage: match options.simulation {
            Some(_) => Stage::Simulation,
            None => Stage::Search,
        },
    };
    if checker.has_behaviour() {
        let network = hooks.network;
        let mut outcome = search.explore(options, engine_options, hooks);
        if let Some(network) = network.filter(|_| !matches!(outcome.stop, Stop::Failed(_))) {
            match cluster::pool(network, checker, search.profiler.as_mut(), search.findings) {
                Ok(bytes) => search.traffic = Some(bytes),
                Err(stop) => outcome.stop = stop,
            }
        }
        if search.follows && matches!(outcome.stop, Stop::Exhausted) {
            outcome.stop = Stop::Elsewhere;
        }
        if options.vacuity && matches!(outcome.stop, Stop::Exhausted) && outcome.violations == 0 {
            let (model, recovered) = (search.findings.model, search.recovered);
            (search.findings).vacuous(super::vacuity::warnings(model, checker, &outcome, recovered));
            let cut = checker.cut_states();
            if let Some(notice) = super::vacuity::cut_notice(model, cut, outcome.counts.generated, recovered) {
                search.findings.cut(cut, notice);
            }
        }
        let is_bounded = matches!(outcome.stop, Stop::Limit(engine::Limit::States | engine::Limit::Depth));
        if options.vacuity && is_bounded && outcome.violations == 0 && !search.follows {
            search.findings.vacuous(crate::warnings::after_search(checker, &outcome.counts, None));
        }
        search.conclude(outcome);
    } else {
        search.nothing_to_explore();
    }
}

fn limit_of(ending: Ending) -> (Limit, Option<Shortage>) {
    match ending {
        Ending::Limit(engine::Limit::Time) => (Limit::Time, None),
        Ending::Limit(engine::Limit::States | engine::Limit::Behaviours) => (Limit::States, None),
        Ending::Limit(engine::Limit::Depth) => (Limit::Depth, None),
        Ending::Limit(engine::Limit::Memory(shortage)) => (Limit::Memory, Some(shortage)),
        Ending::Interrupted => (Limit::Interrupt, None),
    }
}

fn no_checkpoint(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Observed => {
            "No checkpoint is made, because the spec depends on the course of the search, as through TLCSet.".into()
        }
        Obstacle::Violated => "No checkpoint is made after a violation, so that a recovered run reports it too.".into(),
        Obstacle::Unrepeatable(reason) => format!("No checkpoint is made, because {reason}."),
    }
}

struct Search<'a, 'c, 'f> {
    options: &'a Options,
    reader: Reader<'a, 'c>,
    findings: &'a mut Findings<'f>,
    profiler: Option<Profiler<'c>>,
    /// Whether a search that does not give up is to say why it is large.
    wants_size: bool,
    tell: &'a dyn Fn(Event<'_>),
    /// The stage that follows the initial states.
    stage: Stage,
    /// The counts of the initial states.
    initial: Counts,
    /// Whether another host has the result.
    follows: bool,
    /// The bytes that passed between the hosts.
    traffic: Option<u64>,
    /// Whether the search went on from a checkpoint.
    recovered: bool,
    /// Whether the user named a folder for checkpoints.
    wants_checkpoints: bool,
}

impl Search<'_, '_, '_> {
    fn explore(
        &mut self,
        options: &Options,
        engine_options: &engine::Options,
        hooks: Hooks<'_>,
    ) -> engine::Outcome<Fault> {
        let reader = self.reader;
        let mut events = |event| self.hear(event);
        let mut graph = hooks.graph.map(|graph| GraphReader::new(reader, graph));
        let mut behaviours =
            hooks.behaviour.map(|tell| move |number, trace: &engine::Trace| tell(number, &reader.behaviour(trace)));
        let listener = Listener {
            events: Some(&mut events),
            observer: graph.as_mut().map(|graph| graph as _),
            behaviours: behaviours.as_mut().map(|tell| tell as _),
        };
        let (checker, liveness) = (reader.checker, reader.checker.liveness());
        let Some(simulation) = options.simulation else {
            return match hooks.network {
                Some(network) => engine::search_together(network, checker, liveness, engine_options, listener),
                None if options.depth_first && options.recover.is_none() => {
                    engine::search_depth_first(checker, liveness, engine_options, listener)
                }
                None => engine::search(checker, liveness, engine_options, listener),
            };
        };
        let simulation =
            engine::Simulation { behaviours: simulation.behaviours, depth: simulation.depth, seed: options.seed };
        engine::simulate(checker, liveness, &simulation, engine_options, listener)
    }

    /// The config has no spec, so the assumptions were all that there was to check.
    fn nothing_to_explore(&mut self) {
        if self.follows {
            return self.findings.end(Verdict::Incomplete(Limit::Cluster));
        }
        (self.tell)(Event::InitialDone(Counts::default()));
        let statistics = Statistics { searched: true, ..Statistics::default() };
        self.findings.totals(Counts::default(), statistics);
        self.findings.end(Verdict::Ok);
        self.postconditions(&engine::Counts::default(), &Default::default(), &engine::Trace::default());
        self.require_witnesses();
    }

    fn hear(&mut self, event: engine::Event<Fault>) {
        (self.tell)(match event {
            engine::Event::InitialProgress(count) => Event::InitialProgress(count),
            engine::Event::InitialDone(counts) => {
                self.initial = Counts::new(counts);
                Event::InitialDone(self.initial)
            }
            engine::Event::Progress { counts, behaviours } => {
                self.findings.warn(self.reader.checker.notices());
                (self.tell)(Event::Progress(Counts::new(counts), behaviours));
                return (self.tell)(Event::Activity(&|| self.activity()));
            }
            engine::Event::LivenessStart { counts, complete } => {
                Event::LivenessStart { counts: Counts::new(counts), complete }
            }
            engine::Event::LivenessEnd => Event::LivenessEnd,
            engine::Event::Spilling => Event::Spilling,
            engine::Event::Recovered(counts) => {
                self.recovered = true;
                Event::Recovered(Counts::new(counts))
            }
            engine::Event::Outdated => Event::Outdated,
            engine::Event::CheckpointStart { counts, ending, folder } => {
                if let Some(ending) = ending {
                    let (limit, shortage) = limit_of(ending);
                    (self.tell)(Event::GaveUp(limit, shortage, Counts::new(counts)));
                }
                return (self.tell)(Event::CheckpointStart(Counts::new(counts), &folder));
            }
            engine::Event::CheckpointEnd => Event::CheckpointEnd,
            engine::Event::CheckpointFailed(error) => {
                return (self.tell)(Event::CheckpointSkipped(&format!("No checkpoint is made this time: {error}.")));
            }
            engine::Event::NoCheckpoint(obstacle) if self.wants_checkpoints => {
                let warning = Diagnostic::new(no_checkpoint(obstacle), None);
                return self.findings.advise(Diagnostic { kind: Some(WarningKind::NoCheckpoint), ..warning });
            }
            // It must not fail a run under --deny-warnings only because that took long.
            engine::Event::NoCheckpoint(obstacle) => {
                return (self.tell)(Event::CheckpointSkipped(&no_checkpoint(obstacle)));
            }
            engine::Event::Violation { .. } if self.follows => return,
            engine::Event::Violation { fault, trace, initial } => {
                return self.fault(fault, &trace, initial);
            }
        });
    }

    fn activity(&self) -> Activity {
        let activity = Activity::new(self.reader.checker, self.findings.model, self.initial);
        self.profiler.iter().fold(activity, |activity, profiler| activity.with_counts(profiler, self.findings.model))
    }

    fn measure(&mut self, stop: &Stop<Fault>) {
        let gave_up = matches!(stop, Stop::Limit(_) | Stop::Interrupted);
        let is_wanted = self.wants_size || gave_up && !self.options.time_box;
        if let Some(profiler) =
            self.profiler.as_ref().filter(|_| is_wanted && self.stage == Stage::Search && !self.follows)
        {
            (self.tell)(Event::Stopped);
            profiler
                .size(self.reader.checker, gave_up)
                .into_iter()
                .for_each(|size| self.findings.activity.add_size(size));
        }
    }

    fn explain(&mut self, question: Question<'_>, trace: &engine::Trace) {
        self.findings.explain(self.reader.checker, question, &trace.states);
    }

    fn conclude(&mut self, outcome: engine::Outcome<Fault>) {
        let statistics = Statistics {
            searched: !matches!(
                outcome.stop,
                Stop::Fault { initial: true, .. }
                    | Stop::Failed(engine::Error::Recovery { .. } | engine::Error::Indivisible)
            ),
            shortage: match outcome.stop {
                Stop::Limit(engine::Limit::Memory(shortage)) => Some(shortage),
                _ => None,
            },
            out_degree: outcome.out_degree,
            behaviours: outcome.behaviours,
            traffic: self.traffic,
            workers_used: outcome.workers_used,
        };
        self.findings.totals(Counts::new(outcome.counts), statistics);
        self.findings.warn(self.reader.checker.notices());
        self.findings.activity = self.activity();
        self.measure(&outcome.stop);
        let cut_short = matches!(
            outcome.stop,
            Stop::Fault { fault: Fault::Violation(_), .. } | Stop::Deadlock(_) | Stop::Liveness { .. }
        );
        if let Some(counterexample) = self.stop(outcome.stop) {
            self.postconditions(&outcome.counts, &outcome.behaviours, &counterexample);
            if !cut_short {
                self.require_witnesses();
            }
        }
    }

    /// Records why the search ended. If that is a verdict, the postconditions are due, and this
    /// returns the counterexample that they see.
    fn stop(&mut self, stop: Stop<Fault>) -> Option<engine::Trace> {
        let ending = match stop {
            Stop::Exhausted => Verdict::Ok,
            Stop::Limit(engine::Limit::Behaviours) => Verdict::Sampled,
            Stop::Limit(limit) => Verdict::Incomplete(limit_of(Ending::Limit(limit)).0),
            Stop::Interrupted => Verdict::Incomplete(Limit::Interrupt),
            // That is what it comes to for another host, unless it hears the result from host 0.
            Stop::Lost(_) | Stop::Elsewhere => Verdict::Incomplete(Limit::Cluster),
            Stop::Requested => Verdict::Exited,
            Stop::Fault { fault, trace, initial } => {
                let is_verdict = matches!(fault, Fault::Violation(_));
                self.fault(fault, &trace, initial);
                return is_verdict.then_some(trace);
            }
            Stop::Deadlock(trace) => {
                self.explain(Question::Deadlock, &trace);
                self.findings.add(Verdict::Deadlock, self.stage, self.reader.trace(&trace));
                return Some(trace);
            }
            Stop::Liveness { lasso, properties } => {
                let subject = |&index| self.reader.checker.liveness_subject(index);
                let subjects: Vec<_> = properties.iter().map(subject).collect();
                let verdict = self.findings.violation(&subjects);
                let (subjects, back) = (&subjects[..], lasso.back.map(|(to, _)| to));
                self.explain(Question::Liveness { subjects, back }, &lasso.trace);
                self.findings.add(verdict, self.stage, self.reader.lasso(&lasso));
                return Some(lasso.trace);
            }
            Stop::Failed(error) => {
                let message = match error {
                    engine::Error::Indivisible => cluster::INDIVISIBLE.into(),
                    error => error.to_string(),
                };
                let verdict = Verdict::Error(Failure::other(message));
                self.findings.add(verdict, self.stage, None);
                return None;
            }
        };
        let finished = match ending {
            Verdict::Incomplete(limit) => limit == Limit::Time && self.options.time_box && !self.follows,
            _ => true,
        };
        self.findings.end(ending);
        finished.then(engine::Trace::default)
    }

    fn fault(&mut self, fault: Fault, trace: &engine::Trace, initial: bool) {
        let stage = if initial { Stage::InitialStates } else { self.stage };
        self.explain(Question::Fault(&fault), trace);
        self.findings.fault(fault, stage, self.reader.trace(trace));
    }

    fn require_witnesses(&mut self) {
        let Some(subject) = self.reader.checker.without_witness() else {
            return;
        };
        if self.options.recover.is_none() {
            return self.findings.fault(Fault::Violation(subject), Stage::Outside, None);
        }
        let message = format!(
            "_POSSIBLE {} has not held since the checkpoint, which does not record whether it held before. \
             Run the check without -recover.",
            subject.name.unwrap_or_default()
        );
        self.findings.add(Verdict::Error(Failure::other(message)), Stage::Outside, None);
    }

    fn postconditions(
        &mut self,
        counts: &engine::Counts,
        behaviours: &engine::Behaviours,
        counterexample: &engine::Trace,
    ) {
        let states: Vec<&[u64]> = counterexample.states.iter().map(Vec::as_slice).collect();
        if let Err(fault) = self.reader.checker.check_postconditions(counts, behaviours, &states, &counterexample.steps)
        {
            self.findings.fault(fault, Stage::Outside, None);
        }
    }
}
