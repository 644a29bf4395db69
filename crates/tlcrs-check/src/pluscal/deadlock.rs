//! Says at which statement each process waits in a deadlock.
//!
//! The evaluator names a false guard for every action. For a translation most of those are tests
//! of `pc`, which say nothing. The ones that matter are those of the label that a process is at.

use indexmap::IndexMap;
use tlcrs_explain::{Point, Section, Topic};
use tlcrs_library::Call;
use tlcrs_model::{Body, DefId, ExprKind, Operator, Span};
use tlcrs_pluscal::{Label, Statement};

use super::labels::{head, start};
use super::{Algorithm, Process, Snapshot};
use crate::reach::reach;

/// The most processes that one sentence names.
const MOST_NAMES: usize = 12;

/// What is known of why a process takes no step.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'m> {
    /// The evaluator's point with this index, whose reason starts at this byte of its text.
    Guard { label: &'m str, place: StatementSite, point: usize, reason: usize },
    /// The evaluator has left this process out, so any guard of its step may be the one.
    Possible { label: &'m str, place: StatementSite, is_only: bool },
    /// It is at no label.
    Ended(&'m str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct StatementSite {
    span: Span,
    macro_call: Option<Span>,
}

/// Rewrites the guards of a deadlock in `state`, which has this number in its trace.
pub(crate) fn explain_deadlock(algorithm: &Algorithm<'_>, state: &Snapshot, number: usize, all: &mut Vec<Section>) {
    let guards = all.iter().position(|section| section.topic == Topic::Guards);
    let mut points = guards.map(|index| all.remove(index).points).unwrap_or_default();
    let mut causes: IndexMap<Cause<'_>, Vec<&str>> = IndexMap::new();
    for process in &state.processes {
        for cause in algorithm.causes(process, &points) {
            causes.entry(cause).or_default().push(&process.name);
        }
    }
    causes.sort_by_key(|cause, _| matches!(cause, Cause::Ended(_)));
    let waits = causes.iter().map(|(cause, names)| algorithm.point(cause, names, &points)).collect();

    // What remains is about actions that the spec adds to the algorithm's.
    let mut indices = 0..;
    points.retain(|point| {
        let index = indices.next();
        let is_told = causes.keys().any(|cause| matches!(cause, Cause::Guard { point, .. } if Some(*point) == index));
        let is_translation = |span: Span| span.file == algorithm.file && algorithm.module.origin(span).is_some();
        !is_told && point.span.is_some_and(|span| !is_translation(span))
    });
    let sections = [
        Section { topic: Topic::Guards, title: format!("Where each process waits in state {number}"), points: waits },
        Section { topic: Topic::Guards, title: format!("Why no other action is enabled in state {number}"), points },
    ];
    all.splice(..0, sections.into_iter().filter(|section| !section.points.is_empty()));
}

impl<'m> Algorithm<'m> {
    fn causes<'a>(&'a self, process: &'a Process, points: &[Point]) -> Vec<Cause<'a>> {
        let Some(label) = self.label_of(process) else {
            return vec![Cause::Ended(&process.at)];
        };
        let place = |statement: &Statement| StatementSite { span: head(statement), macro_call: statement.macro_call };
        let start = StatementSite { span: start(label), macro_call: None };
        let calls = [process.id.as_ref().map(|id| format!("{}({id})", label.action)), Some(label.action.clone())];
        let blocking = points.iter().enumerate().filter_map(|(index, point)| {
            let reason = calls.iter().flatten().find_map(|call| reason_for(call, &point.text))?;
            let place = self.guard_around(label, point.span?).map_or(start, place);
            Some(Cause::Guard { label: &label.name, place, point: index, reason })
        });
        let blocking: Vec<_> = blocking.collect();
        if !blocking.is_empty() {
            return blocking;
        }
        let mut places: Vec<StatementSite> = label.guards().map(place).collect();
        if places.is_empty() {
            places.push(start);
        }
        let is_only = places.len() == 1;
        places.into_iter().map(|place| Cause::Possible { label: &label.name, place, is_only }).collect()
    }

    fn label_of(&self, process: &Process) -> Option<&'m Label> {
        let at = process.label.as_ref()?;
        let is_it = |label: &&Label| {
            label.name == at.name && crate::Location::new(&self.model.sources, start(label)) == at.location
        };
        self.outline.labels().map(|(_, label)| label).find(is_it)
    }

    /// The statement of a step that holds a false formula, or that calls the definition which does.
    fn guard_around(&self, label: &'m Label, formula: Span) -> Option<&'m Statement> {
        let (model, module) = (self.model, self.module);
        let own = |span: Span| {
            let statement = module.statement(span).filter(|_| span.file == self.file)?;
            label.guards().find(|guard| *guard == statement)
        };
        if let Some(statement) = own(formula) {
            return Some(statement);
        }
        let body = |id: usize| match &model.defs[id].body {
            Body::Expr(body) | Body::Function(body) => Some(body),
            _ => None,
        };
        let holds_formula = |id: &DefId| {
            let span = body(id.index()).map(|body| body.span);
            span.is_some_and(|span| span.file == formula.file && span.start <= formula.start && formula.end <= span.end)
        };
        let is_action = |id: &usize| model.defs[*id].name == label.action && model.defs[*id].span.file == self.file;
        let mut pending: Vec<_> = (0..model.defs.len()).filter(is_action).filter_map(body).collect();
        let mut callers = Vec::new();
        while let Some(expr) = pending.pop() {
            if let (ExprKind::Apply(Operator::Def(id), _), Some(statement)) = (&expr.kind, own(expr.span))
                && reach(model, [*id], |_| true).iter().any(holds_formula)
                && !callers.contains(&statement)
            {
                callers.push(statement);
            }
            expr.for_each_child(|child| pending.push(child));
        }
        // Of two guards that both use the formula, it is not known which has failed.
        callers.pop().filter(|_| callers.is_empty())
    }

    fn point(&self, cause: &Cause<'_>, names: &[&str], points: &[Point]) -> Point {
        let (who, [is, waits]) = (list(names), if names.len() == 1 { ["is", "waits"] } else { ["are", "wait"] });
        let (place, point) = match *cause {
            Cause::Ended("Done") => return Point { text: format!("{who} {is} Done"), ..Point::default() },
            Cause::Ended(at) => {
                let why = if at == "Error" { ", past the end of a procedure that has no `return` there" } else { "" };
                return Point { text: format!("{who} {is} at `{at}`{why}"), ..Point::default() };
            }
            Cause::Guard { label, place, point, reason } => {
                let text = format!("{who} {waits} at `{label}`: {}", &points[point].text[reason..]);
                (place, Point { text, ..points[point].clone() })
            }
            Cause::Possible { label, place, is_only } => {
                let doubt = if is_only { "" } else { ", here or at another guard of that step" };
                (place, Point { text: format!("{who} {waits} at `{label}`{doubt}"), ..Point::default() })
            }
        };
        let call = |span| {
            let name = self.model.sources.snippet(span).split_whitespace().collect::<Vec<_>>().join(" ");
            Call { name, span }
        };
        Point { span: Some(place.span), calls: Vec::from_iter(place.macro_call.map(call)), ..point }
    }
}

/// Where the reason starts in a text like ``a(1) and b(2): `x > 0` is false``, if it names this call.
fn reason_for(call: &str, text: &str) -> Option<usize> {
    let end = [": `", ": there is "].into_iter().filter_map(|start| text.find(start)).min()?;
    let actions = format!(", {}, ", text[..end].replace(" and ", ", "));
    actions.contains(&format!(", {}, ", call.replace(" and ", ", "))).then_some(end + ": ".len())
}

/// `A, B and C`
fn list(names: &[&str]) -> String {
    match names {
        [first @ .., last] if (1..MOST_NAMES).contains(&first.len()) => format!("{} and {last}", first.join(", ")),
        _ if names.len() <= 1 => names.concat(),
        _ => format!("{} and {} more", names[..MOST_NAMES].join(", "), names.len() - MOST_NAMES),
    }
}
