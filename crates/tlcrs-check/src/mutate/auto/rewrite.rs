//! The pieces of text that make a change to an expression and leave it well formed.

use std::ops::Range;

use tlcrs_syntax::ast::{Expr, ExprKind, Ident, Junction};

const OPPOSITES: [(&str, &str); 2] = [("=", "/="), ("\\in", "\\notin")];

/// Ranges of the file, in order, each with new text of one line.
pub type Pieces = Vec<(Range<usize>, String)>;

pub(super) fn negated(condition: &Expr) -> Pieces {
    let Range { start, end } = condition.span.range();
    let opposite = |rest: &[(Ident, Expr)]| Some((rest[0].0.span, partner(&OPPOSITES, &rest[0].0.text)?));
    match &condition.kind {
        ExprKind::Prefix(not, operand) if not.text == "~" => {
            vec![(start..operand.span.start as usize, "".into())]
        }
        ExprKind::Infix(_, rest) if opposite(rest).is_some() => {
            Vec::from_iter(opposite(rest).map(|(span, other)| (span.range(), other.to_owned())))
        }
        ExprKind::Name(_) | ExprKind::Apply(..) | ExprKind::Paren(_) => {
            vec![(start..start, "~".into())]
        }
        _ => vec![(start..start, "~(".into()), (end..end, ")".into())],
    }
}

/// Puts `other` in place of one operator in a chain of them.
pub(super) fn with_operator(expr: &Expr, rest: &[(Ident, Expr)], index: usize, other: &str) -> Pieces {
    let (operator, operand) = &rest[index];
    // The new operator may not chain with the old, so parentheses keep the grouping.
    let left = index.checked_sub(1).map(|before| rest[before].1.span.end as usize);
    let whole = (index + 1 < rest.len()).then_some(operand.span.end as usize);
    let start = expr.span.start as usize;
    let opened = "(".repeat(left.iter().chain(&whole).count());
    let close = |end: usize| (end..end, ")".to_owned());
    let mut pieces = Vec::from_iter((!opened.is_empty()).then_some((start..start, opened)));
    pieces.extend(left.map(close));
    pieces.push((operator.span.range(), other.to_owned()));
    pieces.extend(whole.map(close));
    pieces
}

/// The piece that takes an item out of a junction.
pub(super) fn without(text: &str, junction: &Junction, index: usize) -> (Range<usize>, String) {
    let Junction { items, symbols, bulleted, .. } = junction;
    let Range { start, end } = items[index].span.range();
    let range = match (items.len(), bulleted, index) {
        (1, ..) => return (start..end, "TRUE".into()),
        (_, true, _) => symbols[index].start as usize..end,
        (_, false, 0) => start..items[1].span.start as usize,
        (_, false, _) => {
            let (after_item, symbol) = (items[index - 1].span.end as usize, symbols[index - 1].start as usize);
            let starts_line = text[after_item..symbol].contains('\n');
            (if starts_line { symbol } else { after_item })..end
        }
    };
    (range, String::new())
}

/// The other of a pair.
pub(super) fn partner(pairs: &[(&'static str, &'static str)], one: &str) -> Option<&'static str> {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways.filter(|(from, _)| *from == one).map(|(_, to)| to).next()
}
