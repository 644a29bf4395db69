//! Evaluates what reads nothing, and drops the branches that a constant condition rules out.
//!
//! An expression that fails, or takes long, is left for the search, which may never reach it. So
//! folding makes no error and hides none.

use tlcrs_model::Binding;
use tlcrs_value::{Form, Value, size_bound};

use super::constants::Evaluator;
use crate::build::Builder;
use crate::expr::{Binder, Bound, Expr, Input, Name, Op, Position};
use crate::rewrite::{self, Pass, Rewriter};

/// A definition that costs no more than this is repeated at each use, and not cached.
const CHEAP: u32 = 2;
/// A constant symbolic set that a loop goes through is listed ahead of time up to this size.
const LISTED_DOMAIN: f64 = 65_536.0;

/// Folds an expression. With `bindings`, it puts in those values and looks only where they are read.
pub(crate) fn run<'p>(
    build: &Builder<'p>,
    evaluator: &mut dyn Evaluator<'p>,
    bindings: &[(Name<'p>, Value<'p>)],
    expr: Expr<'p>,
    position: Position,
) -> Expr<'p> {
    rewrite::run(build, Fold { evaluator, bindings }, expr, position)
}

struct Fold<'a, 'p> {
    evaluator: &'a mut dyn Evaluator<'p>,
    bindings: &'a [(Name<'p>, Value<'p>)],
}

type Folder<'b, 'a, 'p> = Rewriter<'b, 'p, Fold<'a, 'p>>;

impl<'p> Pass<'p> for Fold<'_, 'p> {
    fn visit(folder: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let bindings = folder.pass.bindings;
        let mut read = bindings.iter().filter(|(name, _)| expr.reads.inputs.contains(&Input::Name(name)));
        let result = match (expr.op, read.next()) {
            (_, None) if !bindings.is_empty() => return expr,
            (Op::Local(_), Some(&(_, value))) => return folder.build.node(Op::Const(value), expr.origin),
            (Op::And(items), _) => folder.junction(true, items, expr, position),
            (Op::Or(items), _) => folder.junction(false, items, expr, position),
            (Op::Implies(condition, body), _) => folder.implication(condition, body, expr, position),
            (Op::If(condition, a, b), _) => folder.choice(&[(condition, a)], Some(b), expr, position),
            (Op::Case(arms, other), _) => folder.choice(arms, other, expr, position),
            _ => folder.children(expr, position),
        };
        let result = match result.op {
            Op::Test(inner) if inner.is_test(position) && inner.walk.is_target == 0 => inner,
            Op::Bind(binder) => folder.with_listed_domains(binder, result),
            _ => result,
        };
        folder.evaluated(result, position)
    }

    fn writes_out(&self, body: Expr<'p>) -> bool {
        body.cost.usual <= CHEAP && body.reads.is_pure()
    }
}

fn truth(expr: Expr) -> Option<bool> {
    expr.constant()?.as_bool()
}

impl<'p> Folder<'_, '_, 'p> {
    fn evaluated(&mut self, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let is_final = |expr: Expr| matches!(expr.op, Op::Const(_) | Op::Closure(..));
        let mut is_ready = expr.reads.is_constant() && !is_final(expr) && expr.is_test(position);
        // A constant operand that is not a value yet has failed, and would again.
        expr.op.for_each_child(|child| {
            is_ready &= is_final(child) || !child.reads.is_constant() || !child.is_test(Position::Any)
        });
        let value = (is_ready && !matches!(expr.op, Op::Ref(def) if def.body.is_test(Position::Any)))
            .then(|| self.pass.evaluator.evaluate(self.build.lifted(expr)));
        value.flatten().map_or(expr, |value| self.build.node(Op::Const(value), expr.origin))
    }

    fn junction(&mut self, all: bool, items: &[Expr<'p>], whole: Expr<'p>, position: Position) -> Expr<'p> {
        let mut folded = Vec::with_capacity(items.len());
        for item in items {
            folded.push(self.rewrite(item, position));
            if (all || position == Position::Value) && folded.last().copied().and_then(truth) == Some(!all) {
                break;
            }
        }
        self.build.junction(all, &folded, whole.origin, position)
    }

    fn implication(&mut self, condition: Expr<'p>, body: Expr<'p>, whole: Expr<'p>, position: Position) -> Expr<'p> {
        let condition = self.rewrite(condition, Position::Value);
        match truth(condition) {
            Some(false) => self.build.truth(true, whole.origin),
            Some(true) => self.junction(true, &[body], whole, position),
            None => self.build.node(Op::Implies(condition, self.rewrite(body, position)), whole.origin),
        }
    }

    /// An IF or a CASE.
    fn choice(
        &mut self,
        arms: &[(Expr<'p>, Expr<'p>)],
        mut other: Option<Expr<'p>>,
        whole: Expr<'p>,
        position: Position,
    ) -> Expr<'p> {
        let (build, mut open) = (self.build, Vec::new());
        for &(guard, result) in arms {
            let guard = self.rewrite(guard, Position::Value);
            match truth(guard) {
                Some(false) => {}
                Some(true) => {
                    other = Some(result);
                    break;
                }
                None => open.push((guard, self.rewrite(result, position))),
            }
        }
        let op = match (&open[..], other.map(|other| self.rewrite(other, position))) {
            ([], Some(only)) if position == Position::Action || only.walk.is_target == 0 => return only,
            // `=` and UNCHANGED assign no variable that is inside an IF, so this arm stays inside one.
            ([], Some(only)) => Op::If(build.truth(true, whole.origin), only, build.truth(false, whole.origin)),
            (&[(condition, a)], Some(b)) => Op::If(condition, a, b),
            (_, other) => Op::Case(build.slice(&open), other),
        };
        build.node(op, whole.origin)
    }

    fn with_listed_domains(&mut self, binder: &'p Binder<'p>, whole: Expr<'p>) -> Expr<'p> {
        // Over a symbolic set, these two put off what they cannot compute; over a listed one, not.
        let may_put_off = matches!(binder.form, Binding::Filter | Binding::Function);
        let wanted = |bound: &Bound<'p>| {
            let is_wanted = |set: &Value| set.form().is_some_and(|form| !may_put_off || form == Form::Interval);
            bound.domain.constant().filter(|set| is_wanted(set) && size_bound(*set) <= LISTED_DOMAIN)
        };
        if binder.bounds.iter().all(|bound| wanted(bound).is_none()) {
            return whole;
        }
        let build = self.build;
        let listed = |bound: &Bound<'p>| match wanted(bound).and_then(|set| self.pass.evaluator.list(set)) {
            Some(set) => Bound { domain: build.node(Op::Const(set), bound.domain.origin), ..*bound },
            None => *bound,
        };
        let bounds = build.slice(&Vec::from_iter(binder.bounds.iter().map(listed)));
        build.node(Op::Bind(build.alloc(Binder { bounds, ..*binder })), whole.origin)
    }
}
