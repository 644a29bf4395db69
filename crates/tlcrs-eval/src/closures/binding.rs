//! The closures of calls, of the forms that bind names, and of memos.

use tlcrs_ir::{self as ir, Expr, Op};
use tlcrs_model::Binding;

use super::scope::Closures;
use crate::cache::MISS;
use crate::machine::core::{Code, Machine};
use crate::machine::filters::Filter;
use crate::machine::memo::{Input, Memo};
use crate::shape::{Argument, Bound, Call, Callable, Deferred, Loop, Pattern, Shape, Update};

/// What a memo's lookup costs apart from its inputs, in the units of [`ir::Cost`].
const LOOKUP_COST: u32 = 6;

impl<'p> Closures<'_, 'p> {
    pub(super) fn call(
        &mut self,
        site: Expr<'p>,
        callee: Result<&'p Callable<'p, Code<'p>>, u32>,
        args: &[Expr<'p>],
    ) -> Code<'p> {
        let call = self.build.alloc(Call { site, callee, args: self.arguments(args) });
        self.with(site, Shape::Call(call), move |m, f, _| m.called(call, f, Machine::eval))
    }

    pub(super) fn arguments(&mut self, args: &[Expr<'p>]) -> &'p [Argument<Code<'p>>] {
        let argument = |arg: &Expr<'p>| match arg.op {
            Op::Const(_) | Op::Closure(..) => Argument::Now(self.code(arg)),
            Op::Local(name) | Op::Param(name) => Argument::Slot(self.slot(name.id)),
            _ => self.later(arg),
        };
        let args: Vec<_> = args.iter().map(argument).collect();
        self.build.slice(&args)
    }

    pub(super) fn later(&mut self, arg: Expr<'p>) -> Argument<Code<'p>> {
        Argument::Later(self.context.deferred.push(Deferred::Argument(self.code(arg))) as u32)
    }

    pub(super) fn update(&mut self, update: &ir::Update<'p>) -> Update<'p, Code<'p>> {
        let (path, in_scope) = (self.all(update.path), self.scope.len());
        let old = update.value.reads.inputs.contains(&ir::Input::Name(update.old)).then(|| self.bind([update.old.id]));
        let value = self.code(update.value);
        self.scope.truncate(in_scope);
        Update { path, old, value }
    }

    pub(super) fn binder(&mut self, source: &'p ir::Binder<'p>) -> &'p Loop<'p, Code<'p>> {
        let domains: Vec<_> = source.bounds.iter().map(|bound| self.code(bound.domain)).collect();
        let bound = |(bound, domain): (&ir::Bound<'p>, _)| {
            let names = bound.pattern.names();
            let (first, count) = (self.bind(names.iter().map(|name| name.id)), names.len() as u32);
            Bound { first, count, pattern: self.pattern(bound.pattern, &mut (0..)), domain, filter: None }
        };
        let mut bounds: Vec<_> = source.bounds.iter().zip(domains).map(bound).collect();
        // It may read the names of the other bounds, which are the loops around the first.
        let filter = source.bounds[0].filter.map(|filter| Filter::new(&filter, |wanted| self.code(wanted)).0);
        bounds[0].filter = filter.map(|filter| self.build.alloc(filter));
        self.build.alloc(Loop { source, bounds: self.build.slice(&bounds), body: self.code(source.body) })
    }

    pub(super) fn pattern(&self, pattern: ir::Pattern<'p>, places: &mut std::ops::RangeFrom<usize>) -> Pattern<'p> {
        match pattern {
            ir::Pattern::Name(_) => Pattern::Name(places.next().unwrap_or_default()),
            ir::Pattern::Tuple(parts) => {
                Pattern::Tuple(self.build.slice(&Vec::from_iter(parts.iter().map(|&part| self.pattern(part, places)))))
            }
        }
    }

    pub(super) fn bind_form(&mut self, expr: Expr<'p>, source: &'p ir::Binder<'p>) -> Code<'p> {
        let binder = self.binder(source);
        let lazy = || self.context.deferred.push(Deferred::Binder(binder)) as u32;
        match source.form {
            Binding::ForAll => self.with(expr, Shape::ForAll(binder), move |m, f, _| m.quantify::<true>(binder, f)),
            Binding::Exists => self.with(expr, Shape::Exists(binder), move |m, f, _| m.quantify::<false>(binder, f)),
            Binding::Choose => self.opaque(expr, move |m, f, _| m.choose(binder, f)),
            Binding::Map => self.opaque(expr, move |m, f, _| m.map(binder, f)),
            Binding::Filter => {
                let lazy = lazy();
                self.opaque(expr, move |m, f, _| m.filter(binder, lazy, f))
            }
            Binding::Function => {
                let lazy = lazy();
                self.opaque(expr, move |m, f, _| m.function(binder, lazy, f))
            }
        }
    }

    pub(super) fn memo(&mut self, expr: Expr<'p>, body: Expr<'p>) -> Code<'p> {
        let variable = |input| match input {
            ir::Input::Var(variable) => Some(Input::Var(variable)),
            ir::Input::Next(variable) => Some(Input::Next(variable)),
            ir::Input::Name(_) | ir::Input::Def(_) => None,
        };
        // All the memos of a site read the same variables, and have names that correspond in this order.
        let (site, names) = self.linker.site(expr);
        let slots = names.iter().map(|name| Input::Slot(self.slot(name.id)));
        let inputs =
            self.build.slice(&Vec::from_iter(body.reads.inputs.iter().copied().filter_map(variable).chain(slots)));
        // A hit saves the body less a lookup, and a miss wastes a lookup and a write.
        let lookup = LOOKUP_COST + inputs.len() as u32;
        let reward = (MISS * body.cost.when_true.saturating_sub(lookup) / (lookup + LOOKUP_COST)).min(15 * MISS);
        let memo = self.build.alloc(Memo { site, reward, inputs, body: self.code(body) });
        match body.is_predicate() {
            true => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_truth(memo, f)),
            false => self.with(expr, Shape::Memo(&memo.body), move |m, f, _| m.memoised_value(memo, f)),
        }
    }
}
