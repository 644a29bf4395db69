//! The closures of instrumented expressions, which keep the machine's [visit log](crate::VisitLog).

use tlcrs_ir::{Expr, Input, Op};
use tlcrs_value::Value;

use super::scope::Closures;
use crate::machine::core::{Code, Source};
use crate::shape::{Shape, Traced};

impl<'p> Closures<'_, 'p> {
    /// The code of an expression, if it is one of the context's sites.
    pub(super) fn traced(&mut self, expr: Expr<'p>) -> Option<Code<'p>> {
        let (context, span) = (self.context, expr.origin.span);
        let sites = context.sites.as_ref()?;
        // Several nodes can stand for one text, as those of `a # b` do. The outermost counts, below any LET.
        if self.site == Some(span) || matches!(expr.op, Op::Let(_, body) if body.origin.span == span) {
            return None;
        }
        let (site, wanted) = sites.compile(span)?;
        let outer = self.site.replace(span);
        let body = self.code(expr);
        let arguments = match expr.op {
            Op::Call(_, args) | Op::CallParam(_, args) => &args[args.len().saturating_sub(wanted.arguments)..],
            _ => &[],
        };
        let arguments = Vec::from_iter(arguments.iter().map(|arg| (!arg.reads.has_effects()).then(|| self.code(arg))));
        self.site = outer;
        let name = |input: &Input<'p>| match *input {
            Input::Name(name) if wanted.names.iter().any(|text| text == name.text) => {
                Some((name.text, self.slot(name.id)))
            }
            _ => None,
        };
        let names = Vec::from_iter(expr.reads.inputs.iter().filter_map(name));
        let passed = Code {
            source: self.build.alloc(Source::new(expr, 0, Shape::Opaque)),
            ..self.opaque(expr, |m, place, _| {
                m.pass_site(place);
                Ok(Value::TRUE)
            })
        };
        let (arguments, names) = (self.build.slice(&arguments), self.build.slice(&names));
        let traced = self.build.alloc(Traced { site, body, passed, arguments, names });
        Some(self.with(expr, Shape::Traced(traced), move |m, f, _| {
            m.eval(&body, f).inspect(|&value| m.visit_log.count(site, value != Value::FALSE))
        }))
    }
}
