//! Finds the names that a nested definition takes from around it, and the definitions that recur.

use std::collections::BTreeSet;

use ahash::AHashSet;
use tlcrs_model::{Body, DefId, Expr, ExprKind, Model, Operator};
use tlcrs_value::deeper;

use crate::scope::{Key, locals};

/// What the text of a definition mentions and binds, with the definitions that are nested in it.
#[derive(Default)]
struct Names {
    mentioned: Vec<Key>,
    bound: AHashSet<Key>,
}

impl Names {
    fn add_def(&mut self, model: &Model, id: DefId) {
        let def = &model.defs[id.index()];
        self.bound.extend(def.params.iter().copied().map(Key::Local));
        if let Body::Expr(body) | Body::Function(body) = &def.body {
            self.add(model, body);
        }
    }

    fn add(&mut self, model: &Model, expr: &Expr) {
        match &expr.kind {
            ExprKind::Local(local)
            | ExprKind::Apply(Operator::Param(local), _)
            | ExprKind::Operator(Operator::Param(local)) => {
                self.mentioned.push(Key::Local(*local));
            }
            ExprKind::Apply(Operator::Def(def), _) | ExprKind::Operator(Operator::Def(def)) => {
                self.mentioned.push(Key::Def(*def))
            }
            ExprKind::Lambda(def) => deeper(|| self.add_def(model, *def)),
            ExprKind::Let(defs, _) => {
                self.bound.extend(defs.iter().copied().map(Key::Def));
                defs.iter().for_each(|&def| deeper(|| self.add_def(model, def)));
            }
            ExprKind::Bind(_, bounds, _) => self.bound.extend(bounds.iter().flat_map(locals).copied().map(Key::Local)),
            ExprKind::Except(_, updates) => self.bound.extend(updates.iter().map(|update| Key::Local(update.old))),
            _ => {}
        }
        expr.for_each_child(|child| deeper(|| self.add(model, child)));
    }
}

/// The names that a definition's text uses and does not bind. They include top-level definitions.
fn free_names(model: &Model, def: DefId) -> impl Iterator<Item = Key> {
    let mut names = Names::default();
    names.add_def(model, def);
    names.mentioned.into_iter().filter(move |key| !names.bound.contains(key))
}

/// Whether a definition's body leads to one that is `wanted`, by way of those that it may go `through`.
/// `cleared` holds definitions that are known to lead to none, and grows when the answer is no.
pub fn reaches(
    model: &Model,
    from: DefId,
    wanted: impl Fn(DefId) -> bool,
    through: impl Fn(DefId) -> bool,
    cleared: &mut AHashSet<DefId>,
) -> bool {
    let (mut seen, mut waiting) = (AHashSet::new(), vec![from]);
    while let Some(user) = waiting.pop() {
        for key in free_names(model, user) {
            match key {
                Key::Def(def) if wanted(def) => return true,
                Key::Def(def) if through(def) && !cleared.contains(&def) && seen.insert(def) => waiting.push(def),
                _ => {}
            }
        }
    }
    cleared.extend(seen);
    false
}

/// The names that a nested definition needs from around it. A definition that `is_value` is captured
/// as such; any other nested one is called, so what that captures is needed too.
pub(super) fn captures(model: &Model, def: DefId, is_value: impl Fn(DefId) -> bool) -> Vec<Key> {
    let (mut captured, mut seen, mut waiting) = (BTreeSet::new(), AHashSet::from([def]), vec![def]);
    while let Some(user) = waiting.pop() {
        for key in free_names(model, user) {
            match key {
                Key::Def(used) if !model.defs[used.index()].nested => {}
                Key::Def(used) if !is_value(used) => waiting.extend(seen.insert(used).then_some(used)),
                _ => _ = captured.insert(key),
            }
        }
    }
    captured.into_iter().collect()
}
