//! The parts of a model that several warnings look at, found without evaluating anything.

use std::collections::BTreeSet;

use tlcrs_model::{
    Binding, Body, Builtin, Closing, Def, DefId, Expr, ExprKind, Level, Levels, Model, Named, Operator, Origin,
    SourceKind, Span, VarId,
};

use crate::reach::reach;

pub(super) struct Outline<'m> {
    pub model: &'m Model,
    pub levels: &'m Levels,
    /// The config's specification or, without a config, each definition that has the form of one.
    pub specs: Vec<Specification<'m>>,
    /// The definitions that the config leads to or, without a config, all of them.
    pub used: BTreeSet<DefId>,
}

/// `Init /\ [][Next]_v /\ Fairness`
pub(super) struct Specification<'m> {
    pub init: Vec<&'m Expr>,
    pub next: &'m Expr,
    pub subscript: &'m Expr,
    /// The action and the subscript of each WF and SF.
    pub fairness: Vec<[&'m Expr; 2]>,
}

impl<'m> Outline<'m> {
    pub fn new(model: &'m Model, levels: &'m Levels) -> Self {
        let mut outline = Self { model, levels, specs: Vec::new(), used: BTreeSet::new() };
        let mut specs = Vec::from_iter(model.config.specification.iter().map(|named| named.def));
        if outline.has_config() {
            outline.used = reach(model, outline.goals().map(|named| named.def), |_| true);
        } else {
            outline.used = outline.defs().map(|(id, _)| id).collect();
            let own = outline.defs().filter(|(_, def)| is_users_formula(def) && def.module == model.root);
            specs.extend(own.filter(|&(id, _)| outline.levels.of_def(id) == Level::Temporal).map(|(id, _)| id));
        }
        outline.specs = specs.into_iter().filter_map(|spec| outline.specification(spec)).collect();
        outline
    }

    pub fn has_config(&self) -> bool {
        self.model.config.specification.is_some() || self.model.config.init.is_some()
    }

    /// The next-state action of the config.
    pub fn next(&self) -> Option<&'m Expr> {
        let of_spec = self.specs.first().filter(|_| self.has_config()).map(|spec| spec.next);
        of_spec.or_else(|| self.body(self.model.config.next.as_ref()?.def))
    }

    /// All that the config names.
    pub fn goals(&self) -> impl Iterator<Item = &'m Named> + use<'m> {
        let config = &self.model.config;
        let single = [&config.specification, &config.init, &config.next, &config.view, &config.alias, &config.periodic];
        let lists = [
            &config.invariants,
            &config.properties,
            &config.constraints,
            &config.action_constraints,
            &config.postconditions,
            &config.possible,
        ];
        single.into_iter().flatten().chain(lists.into_iter().flatten())
    }

    pub fn defs(&self) -> impl Iterator<Item = (DefId, &'m Def)> + use<'m> {
        (0..).map(DefId).zip(&self.model.defs)
    }

    pub fn def(&self, id: DefId) -> &'m Def {
        &self.model.defs[id.index()]
    }

    pub fn body(&self, id: DefId) -> Option<&'m Expr> {
        match &self.def(id).body {
            Body::Expr(body) | Body::Function(body) => Some(body),
            Body::Native | Body::Unassigned => None,
        }
    }

    /// The name by which the root module knows a definition.
    pub fn name(&self, id: DefId) -> String {
        format!("{}{}", self.def(id).prefix, self.def(id).name)
    }

    /// The level of an expression, with its free names taken as constants.
    pub fn level(&self, expr: &Expr) -> Level {
        self.levels.of(expr, &|_| Level::Constant)
    }

    /// Whether a span is in a module of the user's.
    pub fn is_users(&self, span: Span) -> bool {
        self.model.sources.get(span.file).kind == SourceKind::Module
    }

    /// Whether a span is in a PlusCal translation, and stands for no text that is the same in the algorithm.
    pub fn is_generated(&self, span: Span) -> bool {
        let sources = &self.model.sources;
        let origin = sources.get(span.file).pluscal.as_ref().and_then(|module| module.origin(span));
        origin.is_some_and(|origin| !sources.snippet(origin).contains(sources.snippet(span)))
    }

    /// Calls `visit` on each part of an expression and of the definitions that it leads to, each once, while
    /// `visit` says to go into it. Returns those definitions.
    pub fn walk(&self, expr: &'m Expr, mut visit: impl FnMut(&'m Expr) -> bool) -> BTreeSet<DefId> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![expr]);
        while let Some(expr) = pending.pop() {
            if visit(expr) {
                let first = pending.len();
                pending.extend(mentioned(expr).filter(|&id| reached.insert(id)).and_then(|id| self.body(id)));
                expr.for_each_child(|child| pending.push(child));
                pending[first..].reverse();
            }
        }
        reached
    }

    /// The variables that an expression mentions.
    pub fn variables(&self, expr: &'m Expr) -> BTreeSet<VarId> {
        let mut variables = BTreeSet::new();
        self.walk(expr, |expr| {
            if let ExprKind::Variable(variable) = expr.kind {
                variables.insert(variable);
            }
            true
        });
        variables
    }

    /// The variables that an action has under one of these operators. Where that is a parameter, as in
    /// `Set(v, e) == v' = e`, they are all those that the action passes as arguments.
    pub fn variables_under(&self, action: &'m Expr, operators: &[Builtin]) -> BTreeSet<VarId> {
        let (mut variables, mut passed, mut has_parameter) = (BTreeSet::new(), BTreeSet::new(), false);
        self.walk(action, |expr| match &expr.kind {
            ExprKind::Builtin(operator, operand) if operators.contains(operator) => {
                has_parameter |= matches!(operand[0].kind, ExprKind::Local(_));
                variables.extend(self.variables(&operand[0]));
                false
            }
            ExprKind::Apply(Operator::Def(id), args) if self.levels.of_def(*id) == Level::Action => {
                passed.extend(args.iter().filter_map(as_variable));
                true
            }
            _ => true,
        });
        variables.extend(passed.into_iter().filter(|_| has_parameter));
        variables
    }

    /// The conjuncts of a formula, through the definitions and quantifiers that are temporal.
    pub fn conjuncts(&self, formula: &'m Expr) -> Vec<&'m Expr> {
        let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![formula]);
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                _ if self.level(expr) < Level::Temporal => found.push(expr),
                ExprKind::Builtin(Builtin::And, items) => pending.extend(items.iter().rev()),
                ExprKind::Bind(Binding::ForAll, _, body) | ExprKind::Let(_, body) => pending.push(body),
                ExprKind::Apply(Operator::Def(id), args)
                    if args.iter().all(|arg| self.level(arg) < Level::Temporal) =>
                {
                    pending.extend(self.body(*id).filter(|_| seen.insert(*id)));
                }
                _ => found.push(expr),
            }
        }
        found
    }

    /// The action and the subscript of `[][A]_v`.
    pub fn steps(&self, formula: &'m Expr) -> Option<[&'m Expr; 2]> {
        let ExprKind::Builtin(Builtin::Always, operand) = &formula.kind else { return None };
        match &self.revealed(&operand[0]).kind {
            ExprKind::Builtin(Builtin::StepOrStutter, args) => Some([&args[0], &args[1]]),
            _ => None,
        }
    }

    /// What is behind the names that take no arguments.
    pub fn revealed(&self, mut expr: &'m Expr) -> &'m Expr {
        // A recursive definition can be nothing but its own name.
        for _ in 0..self.model.defs.len() {
            match &expr.kind {
                ExprKind::Apply(Operator::Def(id), args)
                    if args.is_empty()
                        && let Some(body) = self.body(*id) =>
                {
                    expr = body
                }
                _ => break,
            }
        }
        expr
    }

    fn specification(&self, spec: DefId) -> Option<Specification<'m>> {
        let conjuncts = self.conjuncts(self.body(spec)?);
        let steps = Vec::from_iter(conjuncts.iter().filter_map(|conjunct| self.steps(conjunct)));
        let init = Vec::from_iter(conjuncts.iter().copied().filter(|conjunct| self.level(conjunct) <= Level::State));
        let fairness = conjuncts.iter().filter_map(|conjunct| match &conjunct.kind {
            ExprKind::Closed(Closing::WeakFairness | Closing::StrongFairness, _, args) => Some([&args[0], &args[1]]),
            _ => None,
        });
        match steps[..] {
            [[next, subscript]] if !init.is_empty() => {
                Some(Specification { init, next, subscript, fairness: fairness.collect() })
            }
            _ => None,
        }
    }
}

/// The definition that an expression calls or passes on.
pub(super) fn mentioned(expr: &Expr) -> Option<DefId> {
    match expr.kind {
        ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => {
            Some(id)
        }
        _ => None,
    }
}

fn as_variable(mut expr: &Expr) -> Option<VarId> {
    while let ExprKind::Mapped(_, substitute) = &expr.kind {
        expr = substitute;
    }
    if let ExprKind::Variable(variable) = expr.kind { Some(variable) } else { None }
}

pub(super) fn contains(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// Whether a config could name it.
pub(super) fn is_users_formula(def: &Def) -> bool {
    def.origin == Origin::User && !def.nested && def.params.is_empty() && def.prefix.is_empty()
}

/// `a`, `a and b`, `a, b and c`
pub(super) fn enumeration(words: &[impl AsRef<str>]) -> String {
    match &Vec::from_iter(words.iter().map(AsRef::as_ref))[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        words => words.concat(),
    }
}
