//! Walks over the syntax tree.

use tlcrs_syntax::ast::{Bound, Definition, DefinitionBody, Expr, ExprKind, SelectorKind, Unit, UnitKind, UpdateStep};

/// The direct parts of an expression, those of its LET definitions included.
pub fn children(expr: &Expr) -> Vec<&Expr> {
    use ExprKind::*;
    match &expr.kind {
        Number(_) | HugeNumber(_) | Decimal(_) | String(_) | At => Vec::new(),
        Name(call) => call.args.iter().collect(),
        Path(call, selectors) => {
            let args = selectors.iter().flat_map(|selector| match &selector.kind {
                SelectorKind::Name(call) => &call.args[..],
                SelectorKind::Args(args) => args,
                _ => &[],
            });
            call.args.iter().chain(args).collect()
        }
        Paren(e) | Prefix(_, e) | Postfix(e, _) | Lambda(_, e) | Label(_, _, e) | Field(e, _) => {
            vec![e]
        }
        Infix(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, e)| e)).collect(),
        Junction(junction) => junction.items.iter().collect(),
        Product(items) | Set(items) | Tuple(items) => items.iter().collect(),
        Quantified(_, bounds, e) | SetMap(e, bounds) | Function(bounds, e) => bounded(bounds, e),
        Choose(bound, e) | SetFilter(bound, e) => bounded(std::slice::from_ref(bound), e),
        If(condition, yes, no) => vec![condition, yes, no],
        Case(arms, other) => {
            let arms = arms.iter().flat_map(|(guard, result)| [guard, result]);
            arms.chain(other.as_deref()).collect()
        }
        Let(units, e) => definitions(units).flat_map(bodies).chain([&**e]).collect(),
        FunctionSet(a, b) | Subscripted { action: a, subscript: b, .. } => vec![a, b],
        Apply(function, args) => [&**function].into_iter().chain(args).collect(),
        Record(fields) | RecordSet(fields) => fields.iter().map(|(_, e)| e).collect(),
        Except(function, updates) => {
            let parts = updates.iter().flat_map(|update| {
                let indices = update.path.iter().flat_map(|step| match step {
                    UpdateStep::Index(indices) => &indices[..],
                    UpdateStep::Field(_) => &[],
                });
                indices.chain([&update.value])
            });
            [&**function].into_iter().chain(parts).collect()
        }
    }
}

fn bounded<'t>(bounds: &'t [Bound], body: &'t Expr) -> Vec<&'t Expr> {
    bounds.iter().flat_map(|bound| &bound.set).chain([body]).collect()
}

/// The expressions on a definition's right side.
pub fn bodies(definition: &Definition) -> Vec<&Expr> {
    match &definition.body {
        DefinitionBody::Operator(body) => vec![body],
        DefinitionBody::Function(bounds, body) => bounded(bounds, body),
        DefinitionBody::Instance(instance) => instance.substitutions.iter().map(|(_, e)| e).collect(),
    }
}

pub fn definitions(units: &[Unit]) -> impl Iterator<Item = &Definition> {
    units.iter().filter_map(|unit| match &unit.kind {
        UnitKind::Definition(definition) => Some(definition),
        _ => None,
    })
}

/// These expressions and all their parts.
pub fn descendants(mut pending: Vec<&Expr>) -> impl Iterator<Item = &Expr> {
    std::iter::from_fn(move || {
        let expr = pending.pop()?;
        pending.extend(children(expr));
        Some(expr)
    })
}
