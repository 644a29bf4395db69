//! The extent of each item of a bulleted list: all that columns decide about a text's meaning.

use std::ops::Range;

use tlcrs_syntax::FileId;
use tlcrs_syntax::ast::{Bound, DefinitionBody, Expr, ExprKind, SelectorKind, Unit, UnitKind, UpdateStep};

/// The items in the definitions of a translation, or `None` if it does not parse.
pub(super) fn items(block: &str) -> Option<Vec<Range<usize>>> {
    const HEADER: &str = "---- MODULE M ----\n";
    let parsed = tlcrs_syntax::parse_file(&format!("{HEADER}{block}\n===="), FileId::default()).ok()?;
    let (mut waiting, mut found) = (Vec::new(), Vec::new());
    push_units(&parsed.main.units, &mut waiting);
    while let Some(expr) = waiting.pop() {
        if let ExprKind::Junction(list) = &expr.kind
            && list.bulleted
        {
            let ranges = list.items.iter().map(|item| item.span.range());
            found.extend(ranges.map(|range| range.start - HEADER.len()..range.end - HEADER.len()));
        }
        push_parts(expr, &mut waiting);
    }
    found.sort_by_key(|range| (range.start, range.end));
    Some(found)
}

fn sets(bounds: &[Bound]) -> impl Iterator<Item = &Expr> {
    bounds.iter().flat_map(|bound| &bound.set)
}

fn push_units<'a>(units: &'a [Unit], out: &mut Vec<&'a Expr>) {
    for unit in units {
        match &unit.kind {
            UnitKind::Definition(definition) => match &definition.body {
                DefinitionBody::Operator(body) => out.push(body),
                DefinitionBody::Function(bounds, body) => out.extend(sets(bounds).chain([body])),
                DefinitionBody::Instance(instance) => out.extend(instance.substitutions.iter().map(|(_, value)| value)),
            },
            UnitKind::Instance { instance, .. } => out.extend(instance.substitutions.iter().map(|(_, value)| value)),
            UnitKind::Assumption { body, .. } => out.push(body),
            _ => {}
        }
    }
}

fn push_parts<'a>(expr: &'a Expr, out: &mut Vec<&'a Expr>) {
    use ExprKind::*;
    match &expr.kind {
        Number(_) | HugeNumber(_) | Decimal(_) | String(_) | At => {}
        Name(call) => out.extend(&call.args),
        Path(call, selectors) => {
            out.extend(&call.args);
            for selector in selectors {
                match &selector.kind {
                    SelectorKind::Name(call) => out.extend(&call.args),
                    SelectorKind::Args(arguments) => out.extend(arguments),
                    _ => {}
                }
            }
        }
        Paren(inner)
        | Prefix(_, inner)
        | Postfix(inner, _)
        | Lambda(_, inner)
        | Label(_, _, inner)
        | Field(inner, _) => {
            out.push(inner);
        }
        Infix(first, rest) => out.extend(rest.iter().map(|(_, operand)| operand).chain([&**first])),
        Junction(list) => out.extend(&list.items),
        Product(parts) | Set(parts) | Tuple(parts) => out.extend(parts),
        Quantified(_, bounds, body) | SetMap(body, bounds) | Function(bounds, body) => {
            out.extend(sets(bounds).chain([&**body]));
        }
        Choose(bound, body) | SetFilter(bound, body) => out.extend(bound.set.iter().chain([&**body])),
        If(test, then, otherwise) => out.extend([&**test, then, otherwise]),
        Case(arms, other) => out.extend(arms.iter().flat_map(|(test, value)| [test, value]).chain(other.as_deref())),
        Let(units, body) => {
            push_units(units, out);
            out.push(body);
        }
        FunctionSet(left, right) | Subscripted { action: left, subscript: right, .. } => out.extend([&**left, right]),
        Apply(function, arguments) => out.extend(arguments.iter().chain([&**function])),
        Record(fields) | RecordSet(fields) => out.extend(fields.iter().map(|(_, value)| value)),
        Except(function, updates) => {
            out.push(function);
            for update in updates {
                out.push(&update.value);
                for step in &update.path {
                    if let UpdateStep::Index(indices) = step {
                        out.extend(indices);
                    }
                }
            }
        }
    }
}
