//! Follows the calls between a model's definitions.

use std::collections::BTreeSet;

use tlcrs_model::{Body, DefId, Expr, ExprKind, Model, Operator};

/// The definitions that these lead to, through the expressions that `enter` allows.
pub fn reach(
    model: &Model,
    roots: impl IntoIterator<Item = DefId>,
    mut enter: impl FnMut(&Expr) -> bool,
) -> BTreeSet<DefId> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::new());
    let mut open = |id: DefId| match (reached.insert(id), &model.defs[id.index()].body) {
        (true, Body::Expr(body) | Body::Function(body)) => Some(body),
        _ => None,
    };
    pending.extend(roots.into_iter().filter_map(&mut open));
    while let Some(expr) = pending.pop() {
        if !enter(expr) {
            continue;
        }
        if let ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) =
            expr.kind
        {
            pending.extend(open(id));
        }
        expr.for_each_child(|child| pending.push(child));
    }
    reached
}
