//! What a spec can learn of its own parts, by `TLCGet("spec")` and `TLCGet("action")`.

use indexmap::IndexMap;
use tlcrs_model::Span;
use tlcrs_value::Value;

use crate::Subject;
use crate::machine::{Machine, Res};
use crate::split::Program;

/// A named formula or variable.
#[derive(Clone)]
pub(crate) struct Part {
    pub name: String,
    pub span: Span,
    pub arguments: Vec<(String, Value)>,
}

pub(crate) struct Outline {
    init: Option<Part>,
    actions: Vec<Part>,
    /// The other fields of `TLCGet("spec")`.
    checks: Vec<(&'static str, Vec<Part>)>,
}

impl Outline {
    pub fn of(program: &Program) -> Self {
        fn parts<T>(items: &[T], subject: impl Fn(&T) -> &Subject) -> Vec<Part> {
            items.iter().map(|item| Part::of(subject(item))).collect()
        }
        let temporals = program.liveness.as_ref().map_or(&[][..], |labelling| &labelling.subjects);
        Self {
            init: program.init.as_ref().map(|init| Part::of(&init.subject)),
            actions: program.actions.iter().map(|action| action.label.part()).collect(),
            checks: vec![
                ("invariants", parts(&program.invariants, |check| &check.subject)),
                ("constraints", parts(&program.constraints, |check| &check.subject)),
                ("actionconstraints", parts(&program.action_constraints, |check| &check.subject)),
                ("impliedinits", parts(&program.initial_properties, |check| &check.subject)),
                ("impliedactions", parts(&program.action_properties, |check| &check.subject)),
                ("temporals", parts(&program.fairness, |subject| subject)),
                ("impliedtemporals", parts(temporals, |subject| subject)),
            ],
        }
    }
}

impl Part {
    fn of(subject: &Subject) -> Self {
        Self { name: subject.name.clone().unwrap_or_default(), span: subject.span, arguments: Vec::new() }
    }
}

impl Machine<'_> {
    pub(super) fn spec_record(&mut self) -> Res<Value> {
        let context = self.context.clone();
        let outline = context.outline.get().ok_or_else(|| self.too_early())?;
        let variables = context.model.variables.iter();
        let variables: Vec<_> =
            variables.map(|v| Part { name: v.name.clone(), span: v.span, arguments: Vec::new() }).collect();
        let own = [("inits", outline.init.as_slice()), ("actions", &outline.actions), ("variables", &variables)];
        let mut fields = Vec::new();
        for (name, parts) in own.into_iter().chain(outline.checks.iter().map(|(name, parts)| (*name, &parts[..]))) {
            let mut records: Vec<_> = parts.iter().map(|part| self.part_record(part)).collect();
            fields.push((name, self.set_of(&mut records)?));
        }
        Ok(self.record(&fields))
    }

    /// The action with this index, or without one the initial predicate.
    pub(super) fn action_record(&mut self, action: Option<usize>) -> Res<Value> {
        let context = self.context.clone();
        let part = context
            .outline
            .get()
            .and_then(|outline| action.map_or(outline.init.as_ref(), |at| outline.actions.get(at)));
        part.map(|part| self.part_record(part)).ok_or_else(|| self.too_early())
    }

    /// In a simulation: the actions that have led to the present state.
    pub(super) fn actions_taken(&self) -> Vec<usize> {
        let before = self.scratch.taken.iter().copied().take((self.position.level as usize).saturating_sub(1));
        before.chain(self.scratch.action.filter(|_| self.level() > self.position.level)).collect()
    }

    /// A record of how often each of those occurs, by name.
    pub(super) fn action_counts(&mut self) -> Value {
        let (context, mut counts) = (self.context.clone(), IndexMap::<&str, usize>::new());
        if let Some(outline) = context.outline.get() {
            self.actions_taken().into_iter().for_each(|at| *counts.entry(&outline.actions[at].name).or_default() += 1);
        }
        self.record(&Vec::from_iter(counts.into_iter().map(|(name, count)| (name, Value::count(count)))))
    }

    fn too_early(&mut self) -> crate::machine::Fail {
        self.fail("The parts of the spec are not known at this point.")
    }

    fn part_record(&mut self, part: &Part) -> Value {
        let (heap, place) = (self.heap, self.context.model.locate(part.span));
        let location = self.record(&[
            ("module", heap.string(&place.module)),
            ("beginLine", Value::count(place.start.line as usize)),
            ("beginColumn", Value::count(place.start.column as usize)),
            ("endLine", Value::count(place.end.line as usize)),
            ("endColumn", Value::count(place.end.column as usize)),
        ]);
        let mut fields = vec![("name", heap.string(&part.name)), ("location", location)];
        if !part.arguments.is_empty() {
            let arguments: Vec<_> = part.arguments.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            let names: Vec<_> = arguments.iter().map(|(name, _)| heap.string(name)).collect();
            fields.extend([("context", self.record(&arguments)), ("parameters", self.arena.tuple(&names))]);
        }
        self.record(&fields)
    }
}
