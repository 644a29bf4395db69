//! Warns of a bullet that misses its list's column, where the text still parses and means something else.

use crate::{Diagnostic, SourceMap, Span, WarningKind};
use tlcrs_syntax::ast::{Expr, ExprKind, Junction};

/// A bullet and its blank are three columns wide. A line that is indented by as much continues an
/// item on purpose.
const MOST_COLUMNS_OFF: u32 = 2;

/// The warnings on the top of an expression.
pub(super) fn misaligned(expr: &Expr, sources: &SourceMap) -> Vec<Diagnostic> {
    let warning = |bullet: Span, effect: &str| {
        let symbol = sources.snippet(bullet);
        let message = format!("this `{symbol}` is out of line with the bullets above it, so {effect}");
        Diagnostic::warning(WarningKind::MisalignedBullet, bullet, message)
            .hint("the bullets of one list stand in exactly the same column".to_owned())
    };
    match &expr.kind {
        ExprKind::Junction(list) if list.bulleted => (list.items.iter())
            .filter_map(|item| too_far_right(item, list, sources))
            .map(|bullet| warning(bullet, "it is inside the last part of the item before it"))
            .collect(),
        ExprKind::Infix(left, rest) => {
            let effect = |operator| format!("the whole list is on the left of `{operator}`");
            Vec::from_iter(too_far_left(left, sources).map(|bullet| warning(bullet, &effect(&rest[0].0.text))))
        }
        _ => Vec::new(),
    }
}

/// A bullet too far right, which an implication, an ELSE or the last arm of a CASE has taken in.
fn too_far_right(item: &Expr, list: &Junction, sources: &SourceMap) -> Option<Span> {
    let (mut tail, mut is_conditional) = (item, false);
    loop {
        let (next, adds_condition) = match &tail.kind {
            ExprKind::Infix(_, rest) => (&rest.last()?.1, true),
            ExprKind::If(_, _, other) => (&**other, true),
            ExprKind::Case(arms, other) => (other.as_deref().unwrap_or(&arms.last()?.1), true),
            ExprKind::Quantified(_, _, body) | ExprKind::Let(_, body) => (&**body, false),
            ExprKind::Junction(chain) if !chain.bulleted && is_conditional => {
                return almost_aligned(chain, list, sources);
            }
            _ => return None,
        };
        (tail, is_conditional) = (next, is_conditional || adds_condition);
    }
}

/// A bullet too far left, which has ended the list that this operand starts with.
fn too_far_left(operand: &Expr, sources: &SourceMap) -> Option<Span> {
    let ExprKind::Junction(chain) = &operand.kind else {
        return None;
    };
    match &chain.items[0].kind {
        ExprKind::Junction(list) if list.bulleted && !chain.bulleted => almost_aligned(chain, list, sources),
        _ => None,
    }
}

/// An infix symbol of `chain` that starts a line almost in the column of the bullets of `list`.
fn almost_aligned(chain: &Junction, list: &Junction, sources: &SourceMap) -> Option<Span> {
    let column = |symbol: Span| sources.locate(symbol).start.column;
    let is_almost_aligned = |symbol: &Span| {
        let before = &sources.get(symbol.file).text[..symbol.start as usize];
        before.trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
            && column(*symbol).abs_diff(column(list.symbols[0])) <= MOST_COLUMNS_OFF
    };
    let mut symbols = chain.symbols.iter().copied();
    symbols.find(is_almost_aligned).filter(|_| chain.kind == list.kind)
}
