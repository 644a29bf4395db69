//! What each action and invariant did in a run, for coverage and statistics.

use indexmap::IndexMap;
use tlcrs_eval::{CacheFigures, Subject};
use tlcrs_model::{Body, Def, Model, Span};
use tlcrs_profile::Profiler;
use tlcrs_system::{Checker, Usage};

use crate::coverage::{Coverage, Formula, Purpose};
use crate::size::Size;
use crate::{Counts, Location, pluscal};

/// The work of a run, by the part of the spec that did it.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// The initial predicate.
    pub init: Option<Row>,
    /// Actions that differ only in their arguments share a row.
    pub actions: Vec<Row>,
    /// A row for each invariant.
    pub invariants: Vec<Row>,
    /// The size of the constants, and of the values that states share.
    pub shared_bytes: u64,
    /// What each cache did. It is complete once the search has returned.
    pub caches: Vec<CacheFigures>,
    /// How often expressions were evaluated, if they were counted.
    pub coverage: Option<Coverage>,
    /// Each variable's declaration with its number of distinct values, if those were counted.
    pub variables: Vec<(Location, u64)>,
    /// Why the search is as large as it is, if that was asked or the search gave up.
    pub size: Option<Size>,
}

/// The work of one action or invariant.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its name in the spec.
    pub name: String,
    /// Where its name is defined.
    pub definition: Location,
    /// Its text, if that is only a part of the definition.
    pub part: Option<Location>,
    /// The PlusCal label whose step it is.
    pub step: Option<pluscal::Label>,
    /// Its counts and its time.
    pub usage: Usage,
    pub(crate) span: Span,
}

impl Activity {
    /// The work so far, given the counts of the initial states.
    pub fn new(checker: &Checker<'_>, model: &Model, initial: Counts) -> Self {
        let mut actions: IndexMap<(String, Span), Usage> = IndexMap::new();
        for (label, usage) in checker.action_usage() {
            *actions.entry((label.name, label.span)).or_default() += usage;
        }
        let mut invariants: IndexMap<(String, Span), Usage> = IndexMap::new();
        for (subject, usage) in checker.invariant_usage() {
            *invariants.entry(key(&subject)).or_default() += usage;
        }
        let usage = Usage { generated: initial.generated, distinct: initial.distinct, ..Usage::default() };
        let mut by_name: IndexMap<String, Vec<&Def>> = IndexMap::new();
        for def in &model.defs {
            let name = format!("{}{}", def.prefix, def.name);
            by_name.entry(name).or_default().push(def);
        }
        let row = |((name, span), usage): ((String, Span), Usage)| {
            let namesakes = by_name.get(&name).map_or(&[][..], Vec::as_slice);
            Row::new(model, namesakes, name, span, usage)
        };
        Self {
            init: checker.init_subject().map(|init| row((key(init), usage))),
            actions: actions.into_iter().map(row).collect(),
            invariants: invariants.into_iter().map(row).collect(),
            shared_bytes: checker.shared_bytes() as u64,
            caches: checker.cache_figures(),
            ..Self::default()
        }
    }

    /// Adds what a profiler has counted so far.
    pub(crate) fn with_counts(self, profiler: &Profiler<'_>, model: &Model) -> Self {
        let declarations = model.variables.iter().map(|variable| Location::new(&model.sources, variable.span));
        let variables = declarations.zip(profiler.distinct_values().unwrap_or_default()).collect();
        Self { coverage: profiler.coverage().map(|counted| Coverage::new(model, counted)), variables, ..self }
    }

    /// Adds why the search is large, with the new states of each action shared out among its operators.
    pub(crate) fn add_size(&mut self, size: tlcrs_profile::size::Size) {
        let mut makers: IndexMap<String, u64> = Default::default();
        for row in self.actions.iter().filter(|row| row.usage.distinct > 0) {
            let inside = size.makers.iter().filter(|maker| maker.action.0 == row.name && maker.action.1 == row.span);
            let mut shares: Vec<_> = inside.map(|maker| (maker.call.clone(), maker.share)).collect();
            shares.extend(shares.is_empty().then_some((None, 1.0)));
            for (call, share) in shares {
                let states = (row.usage.distinct as f64 * share).round() as u64;
                *makers.entry(call.unwrap_or_else(|| row.label())).or_default() += states;
            }
        }
        makers.sort_by_key(|_, &states| std::cmp::Reverse(states));
        let makers = makers.into_iter().collect();
        self.size = Some(Size {
            states: size.states,
            depth: size.depth,
            variables: size.variables,
            makers,
            advice: size.advice,
        });
    }

    /// The counts inside the formula of a row, if expressions were counted.
    pub fn formula(&self, purpose: Purpose, row: &Row) -> Option<&Formula> {
        let is_it = |formula: &&Formula| {
            formula.purpose == purpose
                && formula.span == row.span
                && (purpose != Purpose::Action || formula.name == row.name)
        };
        self.coverage.as_ref()?.formulas.iter().find(is_it)
    }
}

fn key(subject: &Subject) -> (String, Span) {
    let name = subject.name.as_ref().or(subject.listed_as.as_ref());
    (name.cloned().unwrap_or_default(), subject.span)
}

impl Row {
    fn new(model: &Model, namesakes: &[&Def], name: String, span: Span, usage: Usage) -> Self {
        let body = |def: &Def| match &def.body {
            Body::Expr(body) => Some(body.span),
            _ => None,
        };
        let holds_it = |def: &&Def| {
            body(def).is_some_and(|body| body.file == span.file && body.start <= span.start && span.end <= body.end)
        };
        let mut namesakes = namesakes.iter().copied();
        let holder = namesakes.clone().find(holds_it);
        let definition = holder.or_else(|| namesakes.find(|def| !def.nested));
        let locate = |span| Location::new(&model.sources, span);
        Self {
            definition: locate(definition.map_or(span, |def| def.span)),
            part: holder.filter(|def| body(def) != Some(span)).map(|_| locate(span)),
            step: pluscal::label_at(&model.sources, span),
            name,
            usage,
            span,
        }
    }

    /// Its name, with its line if it is one of several parts or the step of a PlusCal label.
    pub fn label(&self) -> String {
        match (&self.step, &self.part) {
            (Some(step), part) => {
                let line = part.as_ref().map_or(&step.location, Location::origin).start().0;
                format!("{} ({}, line {line})", step.name, step.owner)
            }
            (None, Some(part)) => format!("{} (line {})", self.name, part.start().0),
            (None, None) => self.name.clone(),
        }
    }
}
