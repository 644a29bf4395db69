//! Which definitions may be mutated, and what their names stand for.

use std::collections::{BTreeSet, HashMap, HashSet};

use tlcrs_model::{Builtin, Closing, DefId, Expr, ExprKind, Level, Levels, Model, Origin, Span};

use crate::reach::reach;

/// Definitions are known by the spans of their names. What is known of a name serves only to
/// choose mutants, so two definitions of one name need not be told apart.
#[derive(Default)]
pub struct Scope {
    /// The definitions that the behaviour uses, and that nothing checked does.
    pub mutable: HashSet<Span>,
    /// The definitions that the initial predicate uses.
    pub initial: HashSet<Span>,
    /// The definitions that bear on the state graph, and not only on fairness.
    pub stepping: HashSet<Span>,
    /// The definitions that both the behaviour and something checked use.
    pub shared: Vec<String>,
    pub variables: HashSet<String>,
    pub names: HashMap<String, FormulaKind>,
}

impl Scope {
    pub fn new(model: &Model) -> Self {
        let config = &model.config;
        let starts = || config.specification.iter().chain(&config.init).map(|named| named.def);
        let roots = || starts().chain(config.next.iter().map(|named| named.def));
        let behaviour = reach(model, roots(), |_| true);
        let stepping = reach(model, roots(), |expr| !is_fairness(expr));
        let initial = reach(model, starts(), |expr| !is_fairness(expr) && !is_temporal(expr));

        let checked = [&config.invariants, &config.properties, &config.constraints, &config.action_constraints];
        let checked = checked.into_iter().flatten().chain(&config.view).chain(&config.symmetry);
        // `ENABLED A`, `<<A>>_v` and `WF_v(A)` speak of the spec's own action, whatever that is.
        let speaks_of_action = |expr: &Expr| {
            is_fairness(expr)
                || matches!(
                    expr.kind,
                    ExprKind::Closed(Closing::Enabled, ..) | ExprKind::Builtin(Builtin::ChangingStep, _)
                )
        };
        let checked = reach(model, checked.map(|named| named.def), |expr| !speaks_of_action(expr));

        let spans = |ids: &BTreeSet<DefId>| -> HashSet<Span> {
            let defs = ids.iter().map(|id| &model.defs[id.index()]);
            defs.filter(|def| def.origin == Origin::User).map(|def| def.span).collect()
        };
        let (used, protected) = (spans(&behaviour), spans(&checked));
        let shared = behaviour.iter().map(|id| &model.defs[id.index()]);
        let shared = shared.filter(|def| !def.nested && used.contains(&def.span) && protected.contains(&def.span));
        let mapped = model.mapped.iter().map(|variable| variable.name.clone());
        let mut scope = Self {
            mutable: &used - &protected,
            initial: spans(&initial),
            stepping: spans(&stepping),
            shared: Vec::from_iter(shared.map(|def| def.name.clone()).collect::<BTreeSet<_>>()),
            variables: model.variables.iter().map(|variable| variable.name.clone()).chain(mapped).collect(),
            names: HashMap::new(),
        };
        let levels = Levels::new(model);
        for &id in &behaviour {
            let formula_kind = match levels.of_def(id) {
                Level::State if initial.contains(&id) => FormulaKind::Initial,
                Level::Constant | Level::State => FormulaKind::Value,
                Level::Action => FormulaKind::Action,
                Level::Temporal if has_steps(model, id) => FormulaKind::Behaviour,
                Level::Temporal => FormulaKind::Fairness,
            };
            let known = scope.names.entry(model.defs[id.index()].name.clone()).or_insert(formula_kind);
            *known = formula_kind.max(*known);
        }
        scope
    }
}

fn is_fairness(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Closed(Closing::WeakFairness | Closing::StrongFairness, ..))
}

fn is_temporal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Builtin(Builtin::Always | Builtin::Eventually | Builtin::LeadsTo, _))
}

fn has_steps(model: &Model, id: DefId) -> bool {
    let mut found = false;
    reach(model, [id], |expr| {
        found |= matches!(expr.kind, ExprKind::Builtin(Builtin::StepOrStutter, _));
        !found && !is_fairness(expr)
    });
    found
}

/// What a formula is for, which decides the changes that suit it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FormulaKind {
    Value,
    /// Part of the initial predicate that mentions a variable.
    Initial,
    Action,
    Fairness,
    /// A temporal formula with `[][Next]_v` in it.
    Behaviour,
}
