//! Gathers what a run finds, and makes the outcome of it.

use tlcrs_eval::{Fault, Role, Subject};
use tlcrs_explain::Question;
use tlcrs_library::Notice;
use tlcrs_model::{Model, Named};
use tlcrs_system::Checker;

use super::{Event, Finding};
use crate::activity::Activity;
use crate::explanation::Explanation;
use crate::failure::{Cause, Stage};
use crate::outcome::Statistics;
use crate::pluscal;
use crate::warnings;
use crate::{
    Counts, Diagnostic, Failure, Location, Outcome, Property, Status, Trace, Verdict, Violation, ViolationKind,
};

/// So many of the violations that a search passes over are explained.
const MOST_EXPLANATIONS: usize = 20;

pub(crate) struct Findings<'a> {
    pub model: &'a Model,
    tell: &'a dyn Fn(Event<'_>),
    /// The finding that is the verdict.
    decisive: Option<Finding>,
    /// The verdict if there is no finding.
    ending: Option<Verdict>,
    violated: Vec<String>,
    warnings: Vec<Diagnostic>,
    /// The first of those that is about the model or its evaluation.
    first_warning: Option<Diagnostic>,
    notices: Vec<String>,
    cut: Option<u64>,
    counts: Counts,
    statistics: Statistics,
    pub activity: Activity,
    /// How many violations have been explained, if any are to be.
    explained: Option<usize>,
    /// The explanation of the finding that is added next.
    explanation: Explanation,
}

impl<'a> Findings<'a> {
    pub fn new(model: &'a Model, tell: &'a dyn Fn(Event<'_>), explain: bool) -> Self {
        let mut findings = Self {
            model,
            tell,
            decisive: None,
            ending: None,
            violated: Vec::new(),
            warnings: Vec::new(),
            first_warning: None,
            notices: Vec::new(),
            cut: None,
            counts: Counts::default(),
            statistics: Statistics::default(),
            activity: Activity::default(),
            explained: explain.then_some(0),
            explanation: Explanation::default(),
        };
        for warning in &model.warnings {
            findings.add_warning(Diagnostic::from_load(warning, &model.sources));
        }
        findings
    }

    pub fn vacuous(&mut self, warnings: Vec<Diagnostic>) {
        let warnings = warnings::reportable(&self.model.sources, warnings);
        warnings.iter().for_each(|warning| (self.tell)(Event::Vacuity(warning)));
        self.warnings.extend(warnings);
    }

    /// Records how many states the constraints cut from a search that passed.
    pub fn cut(&mut self, states: u64, notice: String) {
        (self.tell)(Event::Notice(&notice));
        self.notices.push(notice);
        self.cut = Some(states);
    }

    pub fn warn(&mut self, notices: Vec<Notice>) {
        for notice in notices {
            self.add_warning(Diagnostic::from_notice(notice, &self.model.sources));
        }
    }

    /// Whether there is a violation, a deadlock or an error.
    pub fn has_any(&self) -> bool {
        self.decisive.is_some()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn add_warning(&mut self, warning: Diagnostic) {
        let known = self.warnings.len();
        self.advise(warning);
        self.first_warning = self.first_warning.take().or_else(|| self.warnings.get(known).cloned());
    }

    /// Makes the first warning the verdict, unless something else was found.
    pub fn fail_on_warning(&mut self) {
        if let Some(mut error) = self.first_warning.take().filter(|_| self.decisive.is_none()) {
            error.message = format!("warning2error makes this warning an error: {}", error.message);
            self.add(Verdict::Error(Failure::new(Cause::Other, error)), Stage::Outside, None);
        }
    }

    /// Adds a warning that is about the run alone.
    pub fn advise(&mut self, warning: Diagnostic) {
        for warning in warnings::reportable(&self.model.sources, vec![warning]) {
            (self.tell)(Event::Warning(&warning));
            self.warnings.push(warning);
        }
    }

    /// Explains the finding that is added next, if explanations are wanted.
    pub fn explain(&mut self, checker: &Checker<'_>, question: Question<'_>, trace: &[Vec<u64>]) {
        let Some(explained) = &mut self.explained else {
            return;
        };
        *explained += 1;
        if *explained <= MOST_EXPLANATIONS || !matches!(question, Question::Fault(Fault::Violation(_))) {
            let states: Vec<&[u64]> = trace.iter().map(Vec::as_slice).collect();
            let mut sections = tlcrs_explain::explain(checker, question, &states);
            if let (Question::Deadlock, Some(first), Some(last)) = (question, states.first(), states.last())
                && let Some(algorithm) = pluscal::Algorithm::find(self.model, &checker.state(first))
                && let Some(state) = algorithm.snapshot(&checker.state(last))
            {
                pluscal::explain_deadlock(&algorithm, &state, states.len(), &mut sections);
            }
            self.explanation = Explanation { sections, sources: self.model.sources.clone() };
        }
    }

    pub fn fault(&mut self, fault: Fault, stage: Stage, trace: Option<Trace>) {
        let verdict = match fault {
            Fault::Violation(subject) => self.violation(&[&subject]),
            Fault::Error(error) => Verdict::Error(Failure::from_eval(&error, stage, &self.model.sources)),
        };
        self.add(verdict, stage, trace);
    }

    /// The verdict on one behaviour that violates all of these, of which there is at least one.
    pub fn violation(&self, subjects: &[&Subject]) -> Verdict {
        let mut properties = Vec::new();
        for name in subjects.iter().filter_map(|subject| subject.listed_as.as_ref()) {
            if !properties.contains(name) {
                properties.push(name.clone());
            }
        }
        let first = subjects[0];
        Verdict::Violated(Violation {
            kind: kind_of(first.role),
            name: first.name.clone(),
            properties,
            location: Location::new(&self.model.sources, first.span),
        })
    }

    /// The first finding is the verdict, unless a deadlock or an error later ends the search.
    pub fn add(&mut self, verdict: Verdict, stage: Stage, trace: Option<Trace>) {
        for name in verdict.violated() {
            if !self.violated.contains(name) {
                self.violated.push(name.clone());
            }
        }
        let ends_search = stage != Stage::Outside && !matches!(verdict, Verdict::Violated(_));
        let finding = Finding { verdict, trace, stage, explanation: std::mem::take(&mut self.explanation) };
        (self.tell)(Event::Finding(&finding));
        if self.decisive.is_none() || ends_search {
            self.decisive = Some(finding);
        }
    }

    /// Says how a run ended that no finding stopped.
    pub fn end(&mut self, verdict: Verdict) {
        self.ending.get_or_insert(verdict);
    }

    pub fn totals(&mut self, counts: Counts, statistics: Statistics) {
        (self.counts, self.statistics) = (counts, statistics);
    }

    pub fn into_outcome(self) -> Outcome {
        let config = &self.model.config;
        let named = config.invariants.iter().chain(&config.properties);
        let properties = named.map(|named| self.property(named)).collect();
        let (verdict, trace, explanation) = match (self.decisive, self.ending) {
            (Some(finding), _) => (finding.verdict, finding.trace, finding.explanation),
            (None, ending) => (ending.expect("a run ends with a finding or a reason"), None, Explanation::default()),
        };
        Outcome {
            trace,
            counts: self.counts,
            properties,
            warnings: self.warnings,
            notices: self.notices,
            cut: self.cut,
            statistics: self.statistics,
            activity: self.activity,
            explanation,
            ..Outcome::new(verdict)
        }
    }

    fn property(&self, named: &Named) -> Property {
        // A violation can hide another in the same state, so beside one nothing is known to hold.
        let status = if self.violated.contains(&named.name) {
            Status::Violated
        } else if self.decisive.is_none() && matches!(self.ending, Some(Verdict::Ok)) {
            Status::Holds
        } else {
            Status::Unknown
        };
        Property {
            name: named.name.clone(),
            location: Location::new(&self.model.sources, self.model.defs[named.def.index()].span),
            status,
        }
    }
}

fn kind_of(role: Role) -> ViolationKind {
    match role {
        Role::Assumption => ViolationKind::Assumption,
        Role::Invariant => ViolationKind::Invariant,
        Role::InitialProperty => ViolationKind::InitialProperty,
        Role::ActionProperty => ViolationKind::ActionProperty,
        Role::Liveness => ViolationKind::Liveness,
        Role::Postcondition => ViolationKind::Postcondition,
        Role::Setup | Role::Init | Role::Next | Role::Constraint | Role::View => {
            unreachable!("{role:?} is not checked, so it cannot be violated")
        }
    }
}
