//! Records which parts of the source have been on a path that made a step.
//!
//! The walker knows that of each branch that it takes, at the cost of a comparison. A cached step was walked
//! once, so the caches hide nothing. Only the first time does more happen.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_ir::{Expr, Op};

use super::core::{Code, Machine};

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Notes that a path through this code has reached its end.
    #[inline(always)]
    pub(super) fn note_fired(&self, code: &Code<'p>) {
        if !code.source.has_fired.load(Relaxed) {
            self.record_fired(code);
        }
    }

    /// Passes merge conjunctions and inline calls, so each conjunct counts, with the calls that led to it.
    #[cold]
    fn record_fired(&self, code: &Code<'p>) {
        code.source.has_fired.store(true, Relaxed);
        let (mut fired, mut pending): (_, Vec<Expr>) = (self.context.run.fired.lock(), vec![code.source.expr]);
        while let Some(expr) = pending.pop() {
            fired.insert(expr.origin.span);
            fired.extend(expr.origin.callers().map(|caller| caller.origin.span));
            match expr.op {
                Op::And(items) => pending.extend(items),
                Op::Let(_, body) => pending.push(body),
                _ => {}
            }
        }
    }
}
