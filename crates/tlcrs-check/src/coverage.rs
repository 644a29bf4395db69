//! Which guards, disjuncts and arms a run exercised, at their places in the source.

use indexmap::IndexMap;
pub use tlcrs_eval::Tally;
use tlcrs_model::{DefId, Model, SourceKind, Span};
pub use tlcrs_profile::coverage::{Kind, Purpose, Steps};

use crate::Location;

/// What a run exercised.
#[derive(Clone, Debug)]
pub struct Coverage {
    /// Init, the actions, and what the config checks.
    pub formulas: Vec<Formula>,
    /// Each part once, with the counts of all the formulas that reach it, in the order of the text.
    pub parts: Vec<Part>,
    /// The number of states whose actions it counts.
    pub states: u64,
}

/// One formula with all that it calls.
#[derive(Clone, Debug)]
pub struct Formula {
    /// What the search does with it.
    pub purpose: Purpose,
    /// What the search calls it.
    pub name: String,
    /// Each is followed by those inside it.
    pub parts: Vec<Part>,
    /// The operators inside an action that make its steps, or would.
    pub operators: Vec<Operator>,
    pub(crate) span: Span,
}

/// An operator to which an action hands its steps.
#[derive(Clone, Debug)]
pub struct Operator {
    /// With its arguments as they are written, as in `OnVote(m)`.
    pub call: String,
    /// Where its name is defined.
    pub definition: Location,
    /// The steps that it made itself.
    pub steps: Steps,
}

/// An expression whose evaluations are counted.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its text.
    pub location: Location,
    /// Its place in the expression around it.
    pub kind: Kind,
    /// How many parts lie around it in its formula.
    pub depth: usize,
    /// The name of the top-level definition that holds it, and where that is.
    pub definition: Option<(String, Location)>,
    /// How its evaluations ended.
    pub tally: Tally,
    span: Span,
}

/// What a run has left unexercised about a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It was never evaluated.
    Unreached,
    /// It was evaluated, and never held.
    NeverTrue,
    /// It is there to tell cases apart, and always held.
    NeverFalse,
}

impl Part {
    /// Whether its truth picks between ways on.
    pub fn is_branch(&self) -> bool {
        matches!(self.kind, Kind::Guard | Kind::Disjunct | Kind::Condition | Kind::Premise)
    }

    /// What it lacks, if anything.
    pub fn gap(&self) -> Option<Gap> {
        match self.tally {
            Tally { held: 0, failed: 0 } => Some(Gap::Unreached),
            Tally { held: 0, .. } if self.is_branch() => Some(Gap::NeverTrue),
            Tally { failed: 0, .. } if matches!(self.kind, Kind::Guard | Kind::Condition) => Some(Gap::NeverFalse),
            _ => None,
        }
    }
}

impl Coverage {
    pub(crate) fn new(model: &Model, counted: tlcrs_profile::coverage::Coverage) -> Self {
        let locate = |span| Location::new(&model.sources, span);
        let mut definitions: Vec<_> =
            model.defs.iter().filter(|def| !def.nested).map(|def| (def.span, &def.name)).collect();
        definitions.sort();
        // A formula's own text is in the last definition that begins before it.
        let definition = |id: Option<DefId>, span: Span| {
            let before = || definitions[..definitions.partition_point(|(own, _)| *own <= span)].last().copied();
            let (head, name) = id.map(|id| &model.defs[id.index()]).map(|def| (def.span, &def.name)).or_else(before)?;
            (head.file == span.file).then(|| (name.clone(), locate(head)))
        };
        let part = |part: &tlcrs_profile::coverage::Part| Part {
            location: locate(part.span),
            kind: part.kind,
            depth: part.depth,
            definition: definition(part.definition, part.span),
            tally: part.tally,
            span: part.span,
        };
        let formula = |formula: tlcrs_profile::coverage::Formula| {
            let mut operators: IndexMap<String, Operator> = IndexMap::new();
            for (handler, steps) in formula.handlers.iter().filter(|(it, steps)| it.is_innermost || steps.generated > 0)
            {
                let (call, definition) = (handler.to_string(), locate(model.defs[handler.def.index()].span));
                let total =
                    operators.entry(call.clone()).or_insert(Operator { call, definition, steps: Steps::default() });
                total.steps.generated += steps.generated;
                total.steps.distinct += steps.distinct;
            }
            let (parts, operators) = (formula.parts.iter().map(part).collect(), operators.into_values().collect());
            Formula { purpose: formula.purpose, name: formula.name, parts, operators, span: formula.span }
        };
        let formulas: Vec<Formula> = counted.formulas.into_iter().map(formula).collect();
        let mut parts: IndexMap<Span, Part> = IndexMap::new();
        for formula in &formulas {
            // The instances of a module share its text, and so have one tally in a formula.
            let own: IndexMap<Span, &Part> = formula.parts.iter().map(|part| (part.span, part)).collect();
            for (span, part) in
                own.into_iter().filter(|(span, _)| model.sources.get(span.file).kind == SourceKind::Module)
            {
                let total = parts.entry(span).or_insert_with(|| Part { tally: Tally::default(), ..part.clone() });
                total.tally += part.tally;
                total.kind = if total.is_branch() { total.kind } else { part.kind };
            }
        }
        parts.sort_by_key(|span, _| (span.file, span.start, std::cmp::Reverse(span.end)));
        Self { formulas, parts: parts.into_values().collect(), states: counted.states }
    }

    /// The gaps that no other explains. What follows a guard that never held is not among them, nor is a
    /// disjunct in which that guard stands.
    pub fn gaps(&self) -> Vec<(&Part, Gap)> {
        let total: IndexMap<Span, Gap> = self.parts.iter().filter_map(|part| Some((part.span, part.gap()?))).collect();
        let mut causes: IndexMap<Span, Gap> = IndexMap::new();
        for parts in self.formulas.iter().map(|formula| &formula.parts) {
            for (index, part) in parts.iter().enumerate() {
                let mut inside = parts[index + 1..].iter().take_while(|inner| inner.depth > part.depth);
                let is_cause = |gap: &&Gap| match gap {
                    Gap::NeverTrue => inside.all(|inner| total.get(&inner.span) != Some(&Gap::NeverTrue)),
                    Gap::NeverFalse => true,
                    Gap::Unreached => {
                        let around = parts[..index].iter().rfind(|outer| outer.depth < part.depth);
                        matches!(part.kind, Kind::Disjunct | Kind::Premise | Kind::Other | Kind::Body)
                            && around.is_none_or(|outer| outer.tally.total() > 0)
                            && parts[..index].last().is_none_or(|it| it.kind != Kind::Premise || it.tally.held > 0)
                    }
                };
                causes.extend(total.get(&part.span).filter(is_cause).map(|&gap| (part.span, gap)));
            }
        }
        self.parts.iter().filter_map(|part| Some((part, *causes.get(&part.span)?))).collect()
    }
}
