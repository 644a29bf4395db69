//! Writes the TLA+ of an algorithm, with its source map and its outline.

mod action;
mod context;
mod declarations;
mod next;
mod parentheses;
mod spec;
mod variables;
mod writer;

use tlcrs_syntax::Span;

use crate::ast::{self, Algorithm, Binding};
use crate::diagnostic::{Diagnostic, Findings};
use crate::steps::{Lowering, Shape, Step};
use crate::{Label, Options, Outline, Routine, RoutineKind, SourceMap, Variable};
use action::Action;
use context::Context;
use variables::{Variables, takes_self};
use writer::Writer;

/// `source` is the module's text, and `comments` are the lines with which the translation starts.
pub(crate) fn emit(
    source: &str,
    algorithm: &Algorithm,
    comments: &[String],
    options: &Options,
    findings: &mut Findings,
) -> (String, SourceMap, Outline) {
    let shape = Shape::of(algorithm, options);
    let context = Context { algorithm, options, shape, variables: Variables::of(algorithm, shape.has_pc) };
    if context.variables.all.is_empty() {
        findings.error(Diagnostic::new(algorithm.name.span, "this algorithm has no variables"));
    }
    let mut out = Writer::default();
    out.open(algorithm.name.span, None);
    comments.iter().for_each(|comment| _ = out.put(comment).end_line());
    context.declarations(&mut out);
    if algorithm.has_processes() {
        context.process_set(&mut out);
    }
    context.init(&mut out, findings);

    let procedures = algorithm.procedures.iter().map(|procedure| (procedure.name.text.as_str(), procedure)).collect();
    let mut routines = Vec::new();
    for routine in algorithm.routines() {
        let lowering = Lowering { procedures: &procedures, routine, shape };
        let subscript = context.subscript(routine);
        let mut labels = Vec::new();
        for step in lowering.steps() {
            let mut label = outline_label(source, &step, action_name(&step, routine, shape));
            out.open_step(step.label.name.span).put(&label.action).put(context.parameter(routine)).put(" == ");
            label.statements =
                Action::new(&context, subscript.as_ref(), &mut out, findings).write(&lowering.commands(&step));
            out.close().end_paragraph();
            labels.push(label);
        }
        if shape.has_pc && !routine.name.text.is_empty() {
            context.routine_action(&mut out, routine, &actions(&labels));
        }
        routines.push(outline_routine(source, algorithm, routine, labels));
    }

    if shape.has_pc || algorithm.has_processes() {
        context.next(&mut out, &routines.last().map(|last| actions(&last.labels)).unwrap_or_default());
    }
    context.spec(&mut out);
    if shape.can_end {
        context.termination(&mut out);
    }
    out.close();
    let outline = Outline {
        name: algorithm.name.text.clone(),
        span: algorithm.span,
        is_fair: algorithm.is_fair,
        has_pc: shape.has_pc,
        variables: outline_variables(source, &algorithm.variables, false),
        routines,
    };
    let (text, map) = out.finish();
    (text, map, outline)
}

fn action_name<'a>(step: &Step<'a>, routine: &'a ast::Routine, shape: Shape) -> &'a str {
    if shape.has_pc { &step.label.name.text } else { routine_name(routine) }
}

fn routine_name(routine: &ast::Routine) -> &str {
    if routine.name.text.is_empty() { "Next" } else { &routine.name.text }
}

fn actions(labels: &[Label]) -> Vec<&str> {
    labels.iter().map(|label| label.action.as_str()).collect()
}

fn written(source: &str, span: Span) -> String {
    source[span.range()].to_owned()
}

fn outline_label(source: &str, step: &Step, action: &str) -> Label {
    let ast::Label { name, fairness, is_added } = step.label;
    Label {
        name: if *is_added { name.text.clone() } else { written(source, name.span) },
        tla_name: name.text.clone(),
        action: action.to_owned(),
        span: (!is_added).then_some(name.span),
        extent: step.statements.last().map_or(name.span, |last| name.span.to(last.site.in_routine())),
        fairness: *fairness,
        statements: Vec::new(),
    }
}

fn outline_routine(source: &str, algorithm: &Algorithm, routine: &ast::Routine, labels: Vec<Label>) -> Routine {
    let kind = match &routine.process {
        Some(process) => RoutineKind::Process {
            id: process.id.span().unwrap_or(routine.name.span),
            is_set: process.is_set,
            fairness: process.fairness,
        },
        None if routine.name.text.is_empty() => RoutineKind::Main,
        None => RoutineKind::Procedure,
    };
    let is_per_process = takes_self(algorithm, routine);
    Routine {
        kind,
        name: written(source, if kind == RoutineKind::Main { algorithm.name.span } else { routine.name.span }),
        tla_name: routine_name(routine).to_owned(),
        span: routine.span,
        parameters: outline_variables(source, &routine.parameters, is_per_process),
        variables: outline_variables(source, &routine.variables, is_per_process),
        labels,
    }
}

fn outline_variables(source: &str, variables: &[Binding], is_per_process: bool) -> Vec<Variable> {
    let outline = |Binding { name, span, .. }: &Binding| Variable {
        name: written(source, name.span),
        tla_name: name.text.clone(),
        span: *span,
        is_per_process,
    };
    variables.iter().map(outline).collect()
}
