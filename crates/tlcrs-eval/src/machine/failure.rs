//! Evaluation errors. One waits in the machine while `Err(Fail)` unwinds, and gathers its location.

use tlcrs_model::Span;
use tlcrs_value::{Incomparable, Value};

use super::Machine;
use crate::code::Code;
use crate::library::TlcText;
use crate::{Call, ErrorKind, EvalError, Fault, Subject};

const LONGEST_VALUE: usize = 600;
const MOST_CALLS: usize = 40;

/// Says that the machine holds a failure. It has no size, so a result fits a register.
pub(crate) struct Fail(());

pub(crate) type Res<T> = Result<T, Fail>;

pub(super) struct Failure {
    /// Nothing if work that was done ahead of time ran out of fuel.
    kind: Option<ErrorKind>,
    message: String,
    span: Option<Span>,
    /// Innermost first.
    calls: Vec<Call>,
    /// Whether it came from one point of a function that was computed in full.
    at_one_point: bool,
    /// What TLC may say of it, if an `AssertError` asks.
    tlc_texts: Vec<TlcText>,
}

/// A value for a message, cut short if it is long.
pub(crate) fn shown(value: Value) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., " ...");
    }
    text
}

impl<'p> Machine<'p> {
    #[cold]
    pub fn raise(&mut self, kind: ErrorKind, message: impl Into<String>) -> Fail {
        self.hold(Some(kind), message.into())
    }

    #[cold]
    pub fn fail(&mut self, message: impl Into<String>) -> Fail {
        self.raise(ErrorKind::Ordinary, message)
    }

    #[cold]
    pub(super) fn out_of_fuel(&mut self) -> Fail {
        self.hold(None, "This is too much work to do ahead of time.".into())
    }

    fn hold(&mut self, kind: Option<ErrorKind>, message: String) -> Fail {
        self.failure = Some(Box::new(Failure {
            kind,
            message,
            span: None,
            calls: Vec::new(),
            at_one_point: false,
            tlc_texts: Vec::new(),
        }));
        Fail(())
    }

    #[cold]
    pub fn unexpected(&mut self, wanted: &str, found: Value) -> Fail {
        self.fail(format!("Expected {wanted}, but the value is {}.", shown(found)))
    }

    /// The failure of a standard operator that is given the wrong thing.
    #[cold]
    pub fn bad_argument(&mut self, wanted: &str, found: Value) -> Fail {
        let message = format!("This operator needs {wanted}, but it is given {}.", shown(found));
        self.raise(ErrorKind::Argument, message)
    }

    #[cold]
    pub fn unexpected_at(&mut self, code: Code<'p>, wanted: &str, found: Value) -> Fail {
        let fail = self.unexpected(wanted, found);
        self.locate(code);
        fail
    }

    /// Turns the result of a value operation into one of the machine's.
    #[inline(always)]
    pub fn compared<T>(&mut self, result: Result<T, Incomparable>) -> Res<T> {
        result.map_err(|pair| self.incomparable(pair))
    }

    #[cold]
    fn incomparable(&mut self, Incomparable(a, b): Incomparable) -> Fail {
        let fail = self.fail(format!("Attempted to compare {} with {}.", shown(a), shown(b)));
        self.tlc_says_incomparable(fail, a, b)
    }

    /// Places the failure at this node, unless an inner one has claimed it.
    #[cold]
    pub fn locate(&mut self, code: Code<'p>) {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.span.is_none()) {
            failure.span = Some(code.facts.span);
            self.add_inlined_calls(code);
        }
    }

    /// Notes that the failure came through a call.
    #[cold]
    pub(super) fn add_call(&mut self, name: &str, site: Code<'p>) {
        self.push_call(name, site.facts.span);
        self.add_inlined_calls(site);
    }

    fn add_inlined_calls(&mut self, code: Code<'p>) {
        let model = self.context.model;
        for caller in code.facts.callers() {
            self.push_call(&model.defs[caller.def.index()].name, caller.span);
        }
    }

    fn push_call(&mut self, name: &str, span: Span) {
        if let Some(Failure { calls, .. }) = self.failure.as_deref_mut() {
            if calls.len() == MOST_CALLS {
                // The two ends of a long chain say the most.
                calls.remove(MOST_CALLS / 2);
            }
            calls.push(Call { name: name.to_owned(), span });
        }
    }

    pub(super) fn failure_is_recursion(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind == Some(ErrorKind::Recursion))
    }

    pub(super) fn failed_at_one_point(&mut self, fail: Fail) -> Fail {
        let local = self.failure_is_local();
        self.failure.iter_mut().for_each(|failure| failure.at_one_point = local);
        fail
    }

    pub(super) fn failure_is_at_one_point(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.at_one_point)
    }

    /// Tests each part until one holds. If none does, the first that failed is the result.
    pub(super) fn any_part(
        &mut self,
        parts: &[Value],
        mut test: impl FnMut(&mut Self, Value) -> Res<bool>,
    ) -> Res<bool> {
        let mut first = None;
        for &part in parts {
            match test(self, part) {
                Ok(false) => {}
                Err(_) if self.failure.as_ref().is_some_and(|failure| failure.kind == Some(ErrorKind::Ordinary)) => {
                    first = first.or(self.failure.take());
                }
                decided => return decided,
            }
        }
        self.failure = first;
        if self.failure.is_some() { Err(Fail(())) } else { Ok(false) }
    }

    /// Whether the failure is one that evaluating less might avoid.
    pub fn failure_is_local(&self) -> bool {
        let kind = self.failure.as_ref().and_then(|failure| failure.kind.as_ref());
        matches!(kind, Some(ErrorKind::Ordinary | ErrorKind::Argument | ErrorKind::Assert(_)))
    }

    /// Takes the failure's message, and forgets the failure.
    pub fn take_message(&mut self, _: Fail) -> String {
        self.failure.take().map(|failure| failure.message).unwrap_or_default()
    }

    /// Adds a text to the failure, unless an inner node has claimed it.
    pub fn add_tlc_text(&mut self, text: TlcText) {
        if let Some(failure) = self.failure.as_mut().filter(|failure| failure.span.is_none()) {
            failure.tlc_texts.push(text);
        }
    }

    /// Takes the failure's message, place and TLC's texts, and forgets the failure.
    pub fn take_failure(&mut self, _: Fail) -> (String, Option<Span>, Vec<TlcText>) {
        let failure = self.failure.take().expect("a `Fail` comes with a failure");
        (failure.message, failure.span, failure.tlc_texts)
    }

    /// Takes the failure, as one of evaluating this subject.
    #[cold]
    pub fn fault(&mut self, _: Fail, subject: &Subject) -> Fault {
        let failure = self.failure.take().expect("a `Fail` comes with a failure");
        let Failure { kind, message, span, mut calls, .. } = *failure;
        let kind = kind.unwrap_or(ErrorKind::Unsupported);
        calls.reverse();
        let span = span.unwrap_or(subject.span);
        Fault::Error(Box::new(EvalError { kind, message, span, calls, subject: subject.clone() }))
    }
}
