//! The label and the statement that a part of a translation comes from.

use tlcrs_library::{Call, Notice};
use tlcrs_model::{SourceMap, Span};
use tlcrs_pluscal::{Routine, RoutineKind, Statement, StatementKind};

use crate::Location;

/// A label, and the text of the step that starts there.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Its name as the author wrote it.
    pub name: String,
    /// `process Worker`, `procedure Lock` or `algorithm Euclid`.
    pub owner: String,
    /// Its name in the text or, if the translator added it, its statement.
    pub location: Location,
    /// That place and the statements that the step can run, with what joins them, in the
    /// order of the text.
    pub parts: Vec<Location>,
}

impl Label {
    pub(super) fn new(sources: &SourceMap, routine: &Routine, label: &tlcrs_pluscal::Label) -> Self {
        let start = start(label);
        let own_text = |statement: &Statement| statement.macro_call.unwrap_or_else(|| head(statement));
        let mut parts: Vec<Span> = label.statements.iter().map(own_text).chain([start]).collect();
        parts.sort_unstable();
        parts.dedup();
        let text = &sources.get(start.file).text;
        let gaps: Vec<Span> = parts.windows(2).filter_map(|pair| own_gap(text, routine, pair[0], pair[1])).collect();
        parts.extend(gaps);
        parts.sort_unstable();
        Self {
            name: label.name.clone(),
            owner: owner(routine),
            location: Location::new(sources, start),
            parts: parts.into_iter().map(|span| Location::new(sources, span)).collect(),
        }
    }
}

/// The lines between two statements of a step, such as an `else`, that are not another step's.
fn own_gap(text: &str, routine: &Routine, before: Span, after: Span) -> Option<Span> {
    let ends = routine.labels.iter().map(|label| label.extent.end).filter(|end| *end <= after.start);
    let last = ends.fold(before.end, u32::max) as usize;
    let start = last + text[last..].find('\n')? + 1;
    (start < after.start as usize).then_some(Span { start: start as u32, end: after.start, ..after })
}

/// The label whose action holds a span.
pub(crate) fn label_at(sources: &SourceMap, span: Span) -> Option<Label> {
    let (routine, label) = sources.get(span.file).pluscal.as_ref()?.label(span)?;
    Some(Label::new(sources, routine, label))
}

/// The statement whose translation holds a span, and words that say where it stands.
pub(crate) fn statement_at(sources: &SourceMap, span: Span) -> Option<(Location, String)> {
    let module = sources.get(span.file).pluscal.as_ref()?;
    let (statement, (routine, label)) = (module.statement(span)?, module.label(span)?);
    let mut words = format!("at label {} of {}", label.name, owner(routine));
    if let Some(call) = statement.macro_call {
        words += &format!(", in the macro called on line {}", sources.locate(call).start.line);
    }
    Some((Location::new(sources, head(statement)), words))
}

/// Whether a call is in a translation, and not in the text that the translation was made from.
pub(crate) fn is_generated(sources: &SourceMap, call: &Call) -> bool {
    let origin = sources.get(call.span.file).pluscal.as_ref().and_then(|module| module.origin(call.span));
    origin.is_some_and(|origin| !sources.snippet(origin).contains(&call.name))
}

/// Makes a notice that a label's action is never enabled speak of the label.
pub(crate) fn never_enabled(sources: &SourceMap, notice: Notice) -> Notice {
    match sources.get(notice.span.file).pluscal.as_ref().and_then(|module| module.label(notice.span)) {
        Some((routine, label)) if notice.message == format!("The action {} is never enabled.", label.action) => {
            let message = format!("The step at label {} of {} is never enabled.", label.name, owner(routine));
            Notice { message, span: start(label), ..notice }
        }
        _ => notice,
    }
}

/// Where a step starts in the algorithm.
pub(super) fn start(label: &tlcrs_pluscal::Label) -> Span {
    let first = || label.statements.first().map(|first| first.macro_call.unwrap_or_else(|| head(first)));
    label.span.or_else(first).unwrap_or(label.extent)
}

/// A statement without the statements inside it.
pub(crate) fn head(statement: &Statement) -> Span {
    let span = statement.span;
    match (statement.kind, statement.expression) {
        (StatementKind::If | StatementKind::While | StatementKind::With, Some(expression)) => span.to(expression),
        (StatementKind::Either, _) => Span { end: span.start + "either".len() as u32, ..span },
        _ => span,
    }
}

fn owner(routine: &Routine) -> String {
    let kind = match routine.kind {
        RoutineKind::Main => "algorithm",
        RoutineKind::Procedure => "procedure",
        RoutineKind::Process { .. } => "process",
    };
    format!("{kind} {}", routine.name)
}
