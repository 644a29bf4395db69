//! The levels of a bound model's expressions.

use crate::term::TEMPORAL_QUANTIFIER;
use crate::{Body, Builtin, Closing, DefId, Expr, ExprKind, Level, LocalId, Model, Operator, Pattern, deep};
use ahash::AHashSet;
use std::collections::BTreeSet;

/// The level of every definition of a [`Model`], after substitution and overrides.
///
/// A variable of an instantiated module is at least [`Level::State`] whatever stands for it, since
/// ENABLED can give it a value of its own. A native operator has the level of its arguments.
#[derive(Clone, Debug)]
pub struct Levels {
    summaries: Vec<Summary>,
}

/// A call has this level, or that of a used argument or free local if one is higher.
#[derive(Clone, Debug, PartialEq)]
struct Summary {
    level: Level,
    used: Vec<bool>,
    free: Vec<LocalId>,
}

impl Levels {
    /// Summarises every definition.
    pub fn new(model: &Model) -> Self {
        let bottom = model.defs.iter().map(|def| Summary {
            level: Level::Constant,
            used: vec![matches!(def.body, Body::Native | Body::Unassigned); def.params.len()],
            free: Vec::new(),
        });
        let mut levels = Self { summaries: bottom.collect() };
        let graph = CallGraph::new(model);
        let mut stale: BTreeSet<usize> = (0..graph.order.len()).collect();
        while let Some(rank) = stale.pop_first() {
            let def = graph.order[rank];
            if levels.update(model, def) {
                stale.extend(graph.callers[def].iter().map(|&caller| graph.rank[caller]));
            }
        }
        levels
    }

    /// The level of a definition, with its parameters and free locals taken as constants.
    pub fn of_def(&self, def: DefId) -> Level {
        self.summaries[def.index()].level
    }

    /// The level of an expression. `local` gives that of each local that is free in it or in a
    /// nested definition that it calls; for an operator parameter, that of the operator passed.
    pub fn of(&self, expr: &Expr, local: &dyn Fn(LocalId) -> Level) -> Level {
        let walk = self.walk(expr);
        walk.free.into_iter().map(local).fold(walk.level, Ord::max)
    }

    fn walk(&self, expr: &Expr) -> Walk<'_> {
        let mut walk = Walk { summaries: &self.summaries, level: Level::Constant, free: AHashSet::new() };
        walk.expr(expr);
        walk
    }

    /// Recomputes one summary, and says whether it changed.
    fn update(&mut self, model: &Model, index: usize) -> bool {
        let def = &model.defs[index];
        let (Body::Expr(body) | Body::Function(body)) = &def.body else {
            return false;
        };
        let Walk { level, mut free, .. } = self.walk(body);
        let used = def.params.iter().map(|param| free.remove(param)).collect();
        let mut free: Vec<_> = free.into_iter().collect();
        free.sort_unstable();
        let summary = Summary { level, used, free };
        let changed = summary != self.summaries[index];
        self.summaries[index] = summary;
        changed
    }
}

/// What one expression's level depends on.
struct Walk<'s> {
    summaries: &'s [Summary],
    level: Level,
    free: AHashSet<LocalId>,
}

impl Walk<'_> {
    fn expr(&mut self, expr: &Expr) {
        if let Some(level) = fixed_level(&expr.kind) {
            self.level = self.level.max(level);
            return;
        }
        match &expr.kind {
            ExprKind::Apply(Operator::Def(def), args) => return deep(|| self.call(*def, args)),
            ExprKind::Operator(Operator::Def(def)) | ExprKind::Lambda(def) => self.call(*def, &[]),
            ExprKind::Local(local)
            | ExprKind::Apply(Operator::Param(local), _)
            | ExprKind::Operator(Operator::Param(local)) => self.free.extend([*local]),
            ExprKind::Mapped(..) => self.level = self.level.max(Level::State),
            _ => {}
        }
        deep(|| expr.for_each_child(|child| self.expr(child)));
        self.leave_binder(&expr.kind);
    }

    fn call(&mut self, def: DefId, args: &[Expr]) {
        let summary = &self.summaries[def.index()];
        self.level = self.level.max(summary.level);
        self.free.extend(&summary.free);
        let args = args.iter().zip(&summary.used);
        args.filter(|(_, used)| **used).for_each(|(arg, _)| self.expr(arg));
    }

    /// A bound variable adds nothing to the level of its domain.
    fn leave_binder(&mut self, kind: &ExprKind) {
        let mut unbind = |local: &LocalId| _ = self.free.remove(local);
        match kind {
            ExprKind::Bind(_, bounds, _) => bounds.iter().for_each(|bound| match &bound.pattern {
                Pattern::Name(local) => unbind(local),
                Pattern::Tuple(locals) => locals.iter().for_each(&mut unbind),
            }),
            ExprKind::Except(_, updates) => updates.iter().for_each(|update| unbind(&update.old)),
            _ => {}
        }
    }
}

/// The level of a form whose operands do not affect it.
fn fixed_level(kind: &ExprKind) -> Option<Level> {
    match kind {
        ExprKind::Variable(_) => Some(Level::State),
        ExprKind::Builtin(builtin, _) => builtin.fixed_level(),
        ExprKind::Closed(closing, ..) => Some(closing.level()),
        ExprKind::Unsupported(what) if what == TEMPORAL_QUANTIFIER => Some(Level::Temporal),
        _ => None,
    }
}

impl Builtin {
    /// The level of an application, if the operands do not affect it.
    pub fn fixed_level(self) -> Option<Level> {
        use Builtin::*;
        match self {
            Prime | Unchanged | StepOrStutter | ChangingStep => Some(Level::Action),
            Always | Eventually | LeadsTo | WhilePlus => Some(Level::Temporal),
            _ => None,
        }
    }
}

impl Closing {
    /// The level of an application.
    pub fn level(self) -> Level {
        match self {
            Closing::Enabled => Level::State,
            Closing::Compose => Level::Action,
            Closing::WeakFairness | Closing::StrongFairness => Level::Temporal,
        }
    }
}

/// The definitions with callees first, so that only recursion makes one be summarised twice.
struct CallGraph {
    order: Vec<usize>,
    rank: Vec<usize>,
    callers: Vec<Vec<usize>>,
}

impl CallGraph {
    const UNSEEN: usize = usize::MAX;

    fn new(model: &Model) -> Self {
        let count = model.defs.len();
        let mut graph = Self {
            order: Vec::with_capacity(count),
            rank: vec![Self::UNSEEN; count],
            callers: vec![Vec::new(); count],
        };
        (0..count).for_each(|def| graph.visit(model, def));
        graph
    }

    fn visit(&mut self, model: &Model, def: usize) {
        if self.rank[def] != Self::UNSEEN {
            return;
        }
        self.rank[def] = 0;
        if let Body::Expr(body) | Body::Function(body) = &model.defs[def].body {
            self.scan(model, def, body);
        }
        self.rank[def] = self.order.len();
        self.order.push(def);
    }

    fn scan(&mut self, model: &Model, caller: usize, expr: &Expr) {
        deep(|| {
            if let ExprKind::Apply(Operator::Def(callee), _)
            | ExprKind::Operator(Operator::Def(callee))
            | ExprKind::Lambda(callee) = expr.kind
            {
                self.callers[callee.index()].push(caller);
                self.visit(model, callee.index());
            }
            expr.for_each_child(|child| self.scan(model, caller, child));
        });
    }
}
