//! `TLCEvalDefinition`, which names a definition of the root module by a string.

use super::Instantiator;
use super::context::Site;
use crate::program::{Kind, Meaning, OpId, Symbol};
use crate::term::Callee;
use crate::{Builtin, Expr, ExprKind, Span};

impl Instantiator<'_> {
    pub(super) fn evaluates_by_name(&self, op: OpId) -> bool {
        let op = &self.program[op];
        matches!(op.meaning, Meaning::Native) && op.name == "TLCEvalDefinition"
    }

    /// A call of the definition that `name` gives. Where `name` is no literal, a CASE over those
    /// definitions whose names the spec has as strings. All of them would include the temporal ones.
    pub(super) fn definition_by_name(&mut self, name: &Expr, span: Span) -> ExprKind {
        let unknown = |name: &str| {
            ExprKind::Unsupported(format!(
                "TLCEvalDefinition of {name}: it needs a string, written out in the spec, that names a definition \
                 without parameters"
            ))
        };
        if let ExprKind::Str(name) = &name.kind {
            return self.call_by_name(name, span).unwrap_or_else(|| unknown(&format!("{name:?}")));
        }
        let program = self.program;
        let mut strings: Vec<_> = program.modules.iter().flat_map(|module| &module.vocabulary.strings).collect();
        strings.sort_unstable();
        strings.dedup();
        let expr = |kind| Expr { kind, span };
        let arm = |string: &String| {
            let guard = ExprKind::Builtin(Builtin::Equal, vec![name.clone(), expr(ExprKind::Str(string.clone()))]);
            Some((expr(guard), expr(self.call_by_name(string, span)?)))
        };
        ExprKind::Case(strings.into_iter().filter_map(arm).collect(), Some(Box::new(expr(unknown("this value")))))
    }

    fn call_by_name(&mut self, name: &str, span: Span) -> Option<ExprKind> {
        let program = self.program;
        let Symbol::Callee(callee @ Callee::Op(_, op)) = &program[self.root].symbols.get(name)?.symbol else {
            return None;
        };
        let fits = matches!(program[*op].kind, Kind::Definition | Kind::Recursive) && program[*op].params.is_empty();
        fits.then(|| self.call(Site::root(), callee, Vec::new(), span))
    }
}
