//! Makes a branch of an action say that some variables keep their values.

use std::ops::Range;

use tlcrs_syntax::ast::{Expr, ExprKind, JunctionKind};
use tlcrs_syntax::{FileId, Span, parse_expression_in};

use crate::place::Edit;
use crate::text::{column, line_at, newline};

/// The edits to the expression at `branch`.
pub fn edits(text: &str, branch: Range<usize>, variables: &[String]) -> Option<Vec<Edit>> {
    let expr = parse_expression_in(text, Span::new(FileId::default(), branch.start, branch.end)).ok()?.expr;
    let list = variables.join(", ");
    let junction = match &expr.kind {
        ExprKind::Junction(junction) if junction.kind == JunctionKind::And => Some(junction),
        _ => None,
    };
    let conjuncts = junction.map_or(std::slice::from_ref(&expr), |junction| &junction.items);
    if let Some(operand) = conjuncts.iter().rev().find_map(unchanged_operand) {
        let Range { start, end } = operand.span.range();
        return Some(match &operand.kind {
            ExprKind::Tuple(items) if !items.is_empty() => {
                vec![Edit::insert(items[items.len() - 1].span.range().end, format!(", {list}"))]
            }
            _ => vec![Edit::insert(start, "<<"), Edit::insert(end, format!(", {list}>>"))],
        });
    }
    let conjunct = if variables.len() == 1 { format!("UNCHANGED {list}") } else { format!("UNCHANGED <<{list}>>") };
    let and = junction.map_or("/\\", |junction| &text[junction.symbols[0].range()]);
    Some(match junction.filter(|junction| junction.bulleted) {
        Some(_) => {
            let indent = column(&text[line_at(text, branch.start).start..branch.start]);
            // A comment stays beside the conjunct that it is about.
            let line_end = line_at(text, branch.end).end;
            let at = if text[branch.end..line_end].trim_start().starts_with("\\*") { line_end } else { branch.end };
            vec![Edit::insert(at, format!("{}{:indent$}{and} {conjunct}", newline(text), ""))]
        }
        None if is_closed(&conjuncts[conjuncts.len() - 1]) => {
            vec![Edit::insert(branch.end, format!(" {and} {conjunct}"))]
        }
        None => vec![Edit::insert(branch.start, "("), Edit::insert(branch.end, format!(") {and} {conjunct}"))],
    })
}

fn unchanged_operand(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Prefix(operator, operand) if operator.text == "UNCHANGED" => Some(operand),
        _ => None,
    }
}

/// Whether a `/\` after it would apply to all of it, and not to its end, as after an ELSE.
fn is_closed(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Infix(_, rest) => {
            let (operator, last) = &rest[rest.len() - 1];
            !matches!(&*operator.text, "=>" | "<=>" | "~>" | "-+->") && is_closed(last)
        }
        Prefix(_, operand) => is_closed(operand),
        Product(factors) => is_closed(&factors[factors.len() - 1]),
        Junction(_) | Quantified(..) | Choose(..) | If(..) | Case(..) | Let(..) | Label(..) | Lambda(..) => false,
        _ => true,
    }
}
