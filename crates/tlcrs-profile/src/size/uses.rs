//! How the text of a spec writes and reads each variable.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use ahash::{AHashMap, AHashSet};
use tlcrs_eval::Role;
use tlcrs_ir::{Primitive, Traits};
use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, LocalId, Model, Named, Origin, Span};
use tlcrs_system::Checker;
use tlcrs_value::deeper;

use crate::copy;
use crate::syntax::{for_each_part, mentioned, users_body};

/// Library operators whose value can depend on the order of a set's elements.
const ORDERED: [&str; 8] =
    ["SetToSeq", "SetToSortSeq", "ToString", "TLCFP", "FoldSet", "FoldFunction", "MapThenFoldSet", "ReduceSet"];

/// Indices among the model's variables.
pub(super) type Variables = BTreeSet<usize>;

pub(super) struct Uses {
    /// By the model's variables.
    pub variables: Vec<Use>,
    /// Whether each step depends on the state alone.
    pub is_pure: bool,
    /// A place where the spec picks from a set by the order of its elements.
    pub pick: Option<Span>,
}

#[derive(Clone, Default)]
pub(super) struct Use {
    /// The variables that its next values are computed from.
    sources: Variables,
    /// Some step adds a number to it, or appends to it.
    pub is_incremented: bool,
    /// Some step gives it a value other than by adding a positive number or by appending.
    pub is_rewritten: bool,
    /// A guard or a constraint reads it, so it has a say in which steps are taken.
    pub steers: bool,
    /// A constraint reads it.
    pub is_constrained: bool,
    /// An invariant or a property reads it.
    pub is_checked: bool,
    /// The config's VIEW reads it.
    pub is_viewed: bool,
    /// The config has a VIEW that does not read it.
    pub is_hidden: bool,
}

impl Uses {
    pub fn new(checker: &Checker<'_>) -> Self {
        let mut compiler = copy::quiet_compiler(checker.context());
        let (relation, model) = (tlcrs_system::relation(&mut compiler), compiler.model);
        let config = &model.config;
        let variables = vec![Use::default(); model.variables.len()];
        let mut scan = Scan { model, uses: Self { variables, is_pure: true, pick: None }, entered: AHashMap::new() };
        relation.iter().for_each(|(next, _)| drop(scan.action(next.expr)));
        let mut mark = |lists: &[&[Named]], mark: fn(&mut Use)| {
            for named in lists.iter().copied().flatten() {
                reachable(model, compiler.named(named, Role::Setup).0.expr, &mut |part| {
                    scan.note(part);
                    variable(part).into_iter().for_each(|variable| mark(&mut scan.uses.variables[variable]));
                });
            }
        };
        mark(&[&config.constraints, &config.action_constraints], |it| (it.steers, it.is_constrained) = (true, true));
        mark(&[&config.invariants, &config.properties, &config.possible, config.goal.as_slice()], |it| {
            it.is_checked = true
        });
        mark(&[config.view.as_slice()], |it| it.is_viewed = true);
        scan.uses.variables.iter_mut().for_each(|it| it.is_hidden = config.view.is_some() && !it.is_viewed);
        scan.uses
    }

    /// These variables, with all that their values follow from.
    fn with_sources(&self, is_first: impl Fn(usize, &Use) -> bool) -> Variables {
        let mut waiting: Vec<_> = (0..self.variables.len()).filter(|&it| is_first(it, &self.variables[it])).collect();
        let mut all = Variables::new();
        while let Some(variable) = waiting.pop() {
            if all.insert(variable) {
                waiting.extend(&self.variables[variable].sources);
            }
        }
        all
    }

    /// The variables that bear on which steps are taken, or on a property.
    pub fn relevant(&self) -> Variables {
        self.with_sources(|_, usage| usage.steers || usage.is_checked)
    }

    /// If a variable only ever grows and has no say in that: the variables that do. Steps that bring those
    /// back to their values can be taken again and again.
    pub fn control_of(&self, variable: usize) -> Option<Variables> {
        let own = &self.variables[variable];
        let control =
            self.with_sources(|other, usage| usage.steers || other != variable && own.sources.contains(&other));
        (self.is_pure && !own.is_rewritten && !own.is_viewed && !control.contains(&variable)).then_some(control)
    }
}

/// Calls `visit` on each part of an expression, and of the user's definitions that it leads to.
pub(super) fn reachable<'m>(model: &'m Model, root: &'m Expr, visit: &mut dyn FnMut(&'m Expr)) {
    let (mut waiting, mut entered) = (vec![root], AHashSet::new());
    while let Some(body) = waiting.pop() {
        for_each_part(body, &mut |part| {
            let id = mentioned(part).filter(|&id| entered.insert(id));
            waiting.extend(id.and_then(|id| users_body(&model.defs[id.index()])));
            visit(part);
        });
    }
}

/// The variable that an expression is.
fn variable(expr: &Expr) -> Option<usize> {
    match &expr.kind {
        ExprKind::Variable(id) => Some(id.index()),
        ExprKind::Mapped(_, substitute) => variable(substitute),
        _ => None,
    }
}

struct Scan<'m> {
    model: &'m Model,
    uses: Uses,
    /// The definitions that have been gone through as actions, with the variables that they assign.
    entered: AHashMap<DefId, Variables>,
}

impl<'m> Scan<'m> {
    /// Goes through an action, and returns the variables that it may assign.
    fn action(&mut self, expr: &'m Expr) -> Variables {
        let model = self.model;
        let (tests, parts): (Vec<&Expr>, Vec<&Expr>) = match &expr.kind {
            ExprKind::Builtin(Builtin::Unchanged, args) if self.is_tuple_of_variables(&args[0]) => {
                return self.read_by(&args[0]);
            }
            ExprKind::Builtin(relation @ (Builtin::Equal | Builtin::In), args)
                if let ExprKind::Builtin(Builtin::Prime, primed) = &args[0].kind
                    && let Some(own) = variable(&primed[0]) =>
            {
                self.assignment(own, *relation == Builtin::Equal, &args[1]);
                return Variables::from([own]);
            }
            ExprKind::Builtin(Builtin::And | Builtin::Or, items) => (Vec::new(), items.iter().collect()),
            ExprKind::Builtin(Builtin::If | Builtin::Implies, args) => (vec![&args[0]], args[1..].iter().collect()),
            ExprKind::Case(arms, other) => (
                arms.iter().map(|arm| &arm.0).collect(),
                arms.iter().map(|arm| &arm.1).chain(other.as_deref()).collect(),
            ),
            ExprKind::Let(_, body) => (Vec::new(), vec![body]),
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                (bounds.iter().flat_map(|it| &it.domain).collect(), vec![body])
            }
            ExprKind::Apply(_, args)
                if let Some(id) = mentioned(expr)
                    && let Some(body) = users_body(&model.defs[id.index()]) =>
            {
                args.iter().for_each(|arg| self.test(arg));
                if let Entry::Vacant(unseen) = self.entered.entry(id) {
                    unseen.insert(Variables::new());
                    let assigned = deeper(|| self.action(body));
                    self.entered.insert(id, assigned);
                }
                return self.entered[&id].clone();
            }
            _ => (vec![expr], Vec::new()),
        };
        tests.into_iter().for_each(|test| self.test(test));
        let (is_conjunction, mut all) = (matches!(expr.kind, ExprKind::Builtin(Builtin::And, _)), Variables::new());
        for assigned in parts.into_iter().flat_map(|part| deeper(|| self.action(part))).collect::<Vec<_>>() {
            // A second assignment in one step is a test.
            self.uses.variables[assigned].steers |= !all.insert(assigned) && is_conjunction;
        }
        all
    }

    /// `own' = value`, or else `own' \in value`.
    fn assignment(&mut self, own: usize, is_equation: bool, value: &'m Expr) {
        let is_larger = is_equation && self.is_no_smaller(value, &|it| variable(it) == Some(own), own);
        let (is_incremented, sources) = (self.increments(value, own), self.read_by(value));
        let usage = &mut self.uses.variables[own];
        usage.is_rewritten |= !is_larger;
        usage.is_incremented |= is_incremented;
        usage.sources.extend(sources);
        // There may be nothing to choose from, so the set is a guard.
        if !is_equation {
            self.test(value);
        }
    }

    fn test(&mut self, expr: &'m Expr) {
        self.read_by(expr).into_iter().for_each(|variable| self.uses.variables[variable].steers = true);
    }

    fn read_by(&mut self, expr: &'m Expr) -> Variables {
        let mut read = Variables::new();
        reachable(self.model, expr, &mut |part| {
            self.note(part);
            read.extend(variable(part));
        });
        read
    }

    /// Notes what bears on the spec as a whole.
    fn note(&mut self, expr: &Expr) {
        let def = mentioned(expr).map(|id| &self.model.defs[id.index()]);
        if let Some(Primitive::Native(native)) = def.and_then(tlcrs_library::find) {
            self.uses.is_pure &=
                !native.traits.intersects(Traits::IMPURE | Traits::VOLATILE | Traits::OBSERVES | Traits::HISTORY);
        }
        let picks = match &expr.kind {
            ExprKind::Bind(Binding::Choose, _, body) => !self.finds_extreme(body),
            _ => def.is_some_and(|def| def.origin == Origin::Library && ORDERED.contains(&def.name.as_str())),
        };
        self.uses.pick = self.uses.pick.or(picks.then_some(expr.span));
    }

    /// Whether the body of a CHOOSE is `\A y \in S : x >= y` or its like, which only one number satisfies.
    fn finds_extreme(&self, body: &Expr) -> bool {
        let ExprKind::Bind(Binding::ForAll, _, test) = &body.kind else { return false };
        let is_comparison = matches!(self.primitive(test), Some((Primitive::Comparison(_), _)));
        let mut compares_names = true;
        test.for_each_child(|side| compares_names &= matches!(side.kind, ExprKind::Local(_)));
        is_comparison && compares_names
    }

    fn primitive<'e>(&self, expr: &'e Expr) -> Option<(Primitive, &'e [Expr])> {
        let ExprKind::Apply(_, args) = &expr.kind else { return None };
        Some((tlcrs_library::find(&self.model.defs[mentioned(expr)?.index()])?, args))
    }

    /// The operands of `old + 1` or of `Append(old, new)`, with the old value first.
    fn increment<'e>(&self, expr: &'e Expr) -> Option<[&'e Expr; 2]> {
        let is_step = |amount: &Expr| matches!(amount.kind, ExprKind::Int(1..));
        match self.primitive(expr)? {
            (Primitive::Arithmetic(tlcrs_ir::Arithmetic::Add), [old, amount] | [amount, old]) if is_step(amount) => {
                Some([old, amount])
            }
            (Primitive::Native(native), [old, new]) if native.name == "Append" => Some([old, new]),
            _ => None,
        }
    }

    /// Whether a variable's next value has an increment in it, and follows from its old value.
    fn increments(&self, value: &'m Expr, own: usize) -> bool {
        // What a name such as `@` stands for is not known, so it may be the variable.
        let may_be_own = |mut old: &'m Expr| {
            while let ExprKind::Builtin(Builtin::Index, args) = &old.kind {
                old = &args[0];
            }
            matches!(old.kind, ExprKind::Local(_)) || self.reads(old, own)
        };
        let mut has_increment = false;
        reachable(self.model, value, &mut |part| {
            has_increment |= self.increment(part).is_some_and(|[old, _]| may_be_own(old))
        });
        has_increment && self.reads(value, own)
    }

    fn reads(&self, expr: &'m Expr, own: usize) -> bool {
        let mut reads = false;
        reachable(self.model, expr, &mut |part| reads |= variable(part) == Some(own));
        reads
    }

    /// Whether a new value is the old one, or that with an increment which does not depend on it.
    fn is_no_smaller(&self, new: &'m Expr, is_old: &dyn Fn(&Expr) -> bool, own: usize) -> bool {
        let is_apart = |expr: &'m Expr| {
            let mut has_at = false;
            reachable(self.model, expr, &mut |part| {
                has_at |= matches!(part.kind, ExprKind::Local(id) if self.is_at(id))
            });
            !has_at && !self.reads(expr, own)
        };
        match &new.kind {
            _ if is_old(new) => true,
            ExprKind::Builtin(Builtin::If, args) => {
                is_apart(&args[0]) && args[1..].iter().all(|arm| self.is_no_smaller(arm, is_old, own))
            }
            ExprKind::Except(function, updates) => {
                is_old(function)
                    && updates.iter().all(|update| {
                        let is_entry = |it: &Expr| {
                            matches!(it.kind, ExprKind::Local(id) if id == update.old)
                                || updates.len() == 1 && self.is_entry(it, &update.path, is_old)
                        };
                        update.path.iter().all(is_apart) && self.is_no_smaller(&update.value, &is_entry, own)
                    })
            }
            _ => self.increment(new).is_some_and(|[old, more]| is_old(old) && is_apart(more)),
        }
    }

    fn is_at(&self, local: LocalId) -> bool {
        self.model.locals[local.index()].name == "@"
    }

    /// Whether an expression is `old[a][b]`, with the keys of this path.
    fn is_entry(&self, expr: &Expr, path: &[Expr], is_old: &dyn Fn(&Expr) -> bool) -> bool {
        let text = |expr: &Expr| self.model.sources.snippet(expr.span);
        match (path.split_last(), &expr.kind) {
            (None, _) => is_old(expr),
            (Some((key, before)), ExprKind::Builtin(Builtin::Index, args)) => {
                text(key) == text(&args[1]) && self.is_entry(&args[0], before, is_old)
            }
            _ => false,
        }
    }

    fn is_tuple_of_variables(&self, subject: &'m Expr) -> bool {
        let mut is_plain = true;
        reachable(self.model, subject, &mut |part| {
            is_plain &= match &part.kind {
                ExprKind::Variable(_) | ExprKind::Mapped(..) | ExprKind::Builtin(Builtin::Tuple, _) => true,
                ExprKind::Apply(_, args) => args.is_empty(),
                _ => false,
            }
        });
        is_plain
    }
}
