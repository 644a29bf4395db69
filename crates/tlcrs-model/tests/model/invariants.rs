//! Checks what the crate promises of every model.

use std::collections::HashSet;
use tlcrs_model::{Body, DefId, Expr, ExprKind, LocalId, Model, Operator, Pattern};

pub fn check(model: &Model) {
    let mut walk = Walk {
        model,
        names: model.names.iter().collect(),
        bound: HashSet::new(),
        locals: HashSet::new(),
        nested: HashSet::new(),
    };
    assert_eq!(walk.names.len(), model.names.len(), "a name is ranked twice");
    let top_level = (0..).zip(&model.defs).filter(|(_, def)| !def.nested);
    top_level.for_each(|(id, _)| walk.def(DefId(id)));
    model.assumptions.iter().for_each(|assumption| walk.expr(assumption));
}

struct Walk<'m> {
    model: &'m Model,
    names: HashSet<&'m String>,
    /// The locals whose binders have been met.
    bound: HashSet<LocalId>,
    locals: HashSet<LocalId>,
    nested: HashSet<DefId>,
}

impl Walk<'_> {
    fn def(&mut self, id: DefId) {
        let def = &self.model.defs[id.index()];
        match &def.body {
            Body::Expr(body) | Body::Function(body) => self.under(&def.params, body),
            Body::Native => {}
            Body::Unassigned => panic!("{} has no meaning", def.name),
        }
    }

    fn under(&mut self, locals: &[LocalId], body: &Expr) {
        assert!(locals.iter().all(|&local| self.bound.insert(local)), "a local has two binders");
        self.locals.extend(locals);
        self.expr(body);
        locals.iter().for_each(|local| _ = self.locals.remove(local));
    }

    /// The arities of the parameters of an operator, which must be in scope.
    fn signature(&self, operator: Operator) -> Vec<usize> {
        let arity = |local: &LocalId| self.model.locals[local.index()].arity;
        match operator {
            Operator::Param(local) => {
                assert!(self.locals.contains(&local), "a local is out of scope");
                vec![0; arity(&local)]
            }
            Operator::Def(id) => {
                let def = &self.model.defs[id.index()];
                assert!(!def.nested || self.nested.contains(&id), "{} is out of scope", def.name);
                def.params.iter().map(arity).collect()
            }
        }
    }

    fn arity(&self, arg: &Expr) -> usize {
        match arg.kind {
            ExprKind::Operator(operator) => self.signature(operator).len(),
            ExprKind::Lambda(def) => self.model.defs[def.index()].params.len(),
            _ => 0,
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Str(name) | ExprKind::ModelValue(name) => assert!(self.names.contains(name)),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => {
                assert!(fields.iter().all(|(name, _)| self.names.contains(name)));
            }
            ExprKind::Local(local) => assert_eq!(self.signature(Operator::Param(*local)), []),
            ExprKind::Apply(operator, args) => {
                let given: Vec<_> = args.iter().map(|arg| self.arity(arg)).collect();
                assert_eq!(self.signature(*operator), given, "{}", self.model.locate(expr.span));
            }
            ExprKind::Lambda(def) => self.def(*def),
            ExprKind::Let(defs, body) => {
                self.nested.extend(defs);
                defs.iter().for_each(|&def| self.def(def));
                self.expr(body);
                return defs.iter().for_each(|def| _ = self.nested.remove(def));
            }
            ExprKind::Bind(_, bounds, body) => {
                bounds.iter().flat_map(|bound| &bound.domain).for_each(|domain| self.expr(domain));
                let locals = bounds.iter().flat_map(|bound| match &bound.pattern {
                    Pattern::Name(local) => vec![*local],
                    Pattern::Tuple(locals) => locals.clone(),
                });
                return self.under(&locals.collect::<Vec<_>>(), body);
            }
            ExprKind::Except(function, updates) => {
                let paths = updates.iter().flat_map(|update| &update.path);
                paths.chain([&**function]).for_each(|part| self.expr(part));
                return updates.iter().for_each(|update| self.under(&[update.old], &update.value));
            }
            _ => {}
        }
        expr.for_each_child(|child| self.expr(child));
    }
}
