//! Gives an evaluation error its place and its chain of calls as it unwinds.

use tlcrs_ir::{Expr, Optimisations};
use tlcrs_library::{Call, ErrorKind, Fail, Failure, HostExt, Res};
use tlcrs_model::Span;
use tlcrs_value::Value;

use super::core::{Code, Interpreter, Machine};
use crate::fault::{EvalError, Fault, Subject};

const MOST_CALLS: usize = 40;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    #[cold]
    pub(crate) fn unexpected_at(&mut self, code: &Code<'p>, wanted: &str, found: Value<'v>) -> Fail {
        let fail = self.unexpected(wanted, found);
        self.locate(code.source.expr);
        fail
    }

    /// Places the failure at this expression, unless an inner one has claimed it.
    #[cold]
    pub(crate) fn locate(&mut self, expr: Expr<'p>) {
        if let Some(failure) = self.scratch.failure.as_mut().filter(|failure| failure.span.is_none()) {
            failure.span = Some(expr.origin.span);
            self.add_inlined_calls(expr);
        }
    }

    /// Notes that the failure came through a call.
    #[cold]
    pub(super) fn add_call(&mut self, name: &str, site: Expr<'p>) {
        self.locate(site);
        self.push_call(name, site.origin.span);
        self.add_inlined_calls(site);
    }

    fn add_inlined_calls(&mut self, expr: Expr<'p>) {
        let model = self.context.run.model;
        expr.origin
            .callers()
            .for_each(|caller| self.push_call(&model.defs[caller.def.index()].name, caller.origin.span));
    }

    fn push_call(&mut self, name: &str, span: Span) {
        if let Some(Failure { calls, .. }) = self.scratch.failure.as_deref_mut() {
            if calls.len() == MOST_CALLS {
                // The two ends of a long chain say the most.
                calls.remove(MOST_CALLS / 2);
            }
            calls.push(Call { name: name.to_owned(), span });
        }
    }

    /// The failure that gives up work which is done ahead of time, or a short cut, as running out of fuel does.
    #[cold]
    pub(super) fn give_up(&mut self) -> Fail {
        self.with_fuel(0, |machine| machine.spend(1)).expect_err("there is no fuel")
    }

    pub(super) fn failure_is(&self, kind: ErrorKind) -> bool {
        self.scratch.failure.as_ref().is_some_and(|failure| failure.kind == Some(kind))
    }

    /// Notes that the failure is that of one point of a function which was computed in full.
    pub(super) fn failed_at_one_point(&mut self, fail: Fail) -> Fail {
        let local = self.failure_is_local();
        self.scratch.failure.iter_mut().for_each(|failure| failure.at_one_point = local);
        fail
    }

    /// Tests each part until one holds. If none does, the first that failed is the result.
    pub(super) fn any_part(
        &mut self,
        parts: &[Value<'v>],
        mut test: impl FnMut(&mut Self, Value<'v>) -> Res<bool>,
    ) -> Res<bool> {
        let mut first = None;
        for &part in parts {
            match test(self, part) {
                Ok(false) => {}
                Err(_) if self.failure_is(ErrorKind::Ordinary) => first = first.or(self.scratch.failure.take()),
                decided => return decided,
            }
        }
        first.map_or(Ok(false), |failure| Err(failure.rethrow(&mut self.scratch)))
    }

    /// Reports that one of these optimisations has given another result than the plain way.
    #[cold]
    pub fn audit_failed(&mut self, suspects: Optimisations, span: Span, difference: &str) -> Fail {
        let switches = Vec::from_iter(suspects.names().map(|(name, _)| name)).join(",");
        let message = format!(
            "The audit has found a fault in tlcrs itself: {difference}. Please report it, with the spec, its config \
             and the trace below. Until it is mended, run with --no-opt={switches} or with --no-opt."
        );
        self.context.store.audit_failure.get_or_init(|| (message.clone(), span));
        self.raise(ErrorKind::Audit, message)
    }

    /// Fails if an audit has. Work that is done ahead of time drops its errors, but this one must not be lost.
    pub fn check_audit(&mut self) -> Res<()> {
        let Some((message, span)) = self.context.store.audit_failure.get() else { return Ok(()) };
        let fail = self.raise(ErrorKind::Audit, message.clone());
        self.scratch.failure.iter_mut().for_each(|failure| failure.span = Some(*span));
        Err(fail)
    }

    /// Takes the failure, as one of evaluating this subject.
    #[cold]
    pub fn fault(&mut self, _: Fail, subject: &Subject) -> Fault {
        let Failure { kind, message, span, mut calls, .. } =
            *self.scratch.failure.take().expect("a `Fail` comes with a failure");
        calls.reverse();
        let (kind, span) = (kind.unwrap_or(ErrorKind::Unsupported), span.unwrap_or(subject.span));
        Fault::Error(Box::new(EvalError { kind, message, span, calls, subject: subject.clone() }))
    }
}

impl Interpreter<'_> {
    /// See [`Machine::fault`].
    pub fn fault(&mut self, fail: Fail, subject: &Subject) -> Fault {
        self.enter(|machine, _| machine.fault(fail, subject))
    }
}
