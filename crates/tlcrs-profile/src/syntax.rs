//! Questions about the text of a model.

use tlcrs_model::{Body, Def, DefId, Expr, ExprKind, Operator, Origin};
use tlcrs_value::deeper;

/// The text of a definition, unless it is built in.
pub(crate) fn users_body(def: &Def) -> Option<&Expr> {
    match &def.body {
        Body::Expr(body) | Body::Function(body) if def.origin != Origin::Library => Some(body),
        _ => None,
    }
}

/// The definition that an expression applies or passes on.
pub(crate) fn mentioned(expr: &Expr) -> Option<DefId> {
    match expr.kind {
        ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => {
            Some(id)
        }
        _ => None,
    }
}

/// Calls `visit` on an expression and on each part of it. It enters no definition.
pub(crate) fn for_each_part<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(expr);
    expr.for_each_child(|child| deeper(|| for_each_part(child, visit)));
}

/// The name by which the root module knows a definition.
pub(crate) fn full_name(def: &Def) -> String {
    format!("{}{}", def.prefix, def.name)
}
