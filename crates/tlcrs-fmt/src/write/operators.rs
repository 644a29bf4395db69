//! Bulleted lists, and prefix, infix and postfix operators.

use tlcrs_syntax::Span;
use tlcrs_syntax::ast::{Expr, ExprKind, Ident, Junction};

use super::writer::Writer;
use crate::doc::{Break, Hang};

/// The widest right side that always stays on the line of its operator.
const SHORT_OPERAND: usize = 12;
/// The operators that join two formulas, and bind more loosely than `/\`.
const IMPLICATIONS: [&str; 4] = ["=>", "<=>", "~>", "-+->"];
/// The operators after which a line breaks, as it does after `==`. Before any other.
const RELATIONS: [&str; 13] =
    ["=", "/=", "<", "<=", ">", ">=", "\\in", "\\notin", "\\subseteq", "\\subset", "\\supseteq", "\\supset", ":>"];

impl Writer<'_, '_> {
    pub(super) fn junction(&mut self, junction: &Junction) {
        let Junction { items, symbols, .. } = junction;
        if !junction.bulleted {
            return self.block(|writer| {
                // In the column of the first operand's bullets, the operator would be one of them.
                writer.text(if starts_with_bullet(&items[0]) { "   " } else { "" });
                writer.chain(&items[0], symbols.iter().map(|symbol| symbol.range().len()).zip(&items[1..]));
            });
        }
        // Even a list of one item counts as several lines.
        self.short_block(0, |writer| {
            let column = writer.cursor.column;
            for (index, (symbol, item)) in symbols.iter().zip(items).enumerate() {
                writer.cursor.detach_inline();
                if index == 0 {
                    writer.comments_in_place();
                } else {
                    writer.line(Break::Hard, 0);
                }
                writer.token(*symbol);
                writer.space();
                writer.expr(item);
            }
            writer.comments_of_list(column);
        });
    }

    pub(super) fn product(&mut self, factors: &[Expr]) {
        self.block(|writer| {
            writer.expr(&factors[0]);
            for pair in factors.windows(2) {
                let rest = writer.cursor.rest();
                let length = ["\\X", "\\times"].into_iter().find(|it| rest.starts_with(it)).unwrap_or("×").len();
                writer.link(&pair[0], length, &pair[1]);
            }
        });
    }

    pub(super) fn infix(&mut self, first: &Expr, rest: &[(Ident, Expr)]) {
        let (operator, second) = &rest[0];
        let (name, is_binary) = (operator.text.as_str(), rest.len() == 1);
        self.block(|writer| {
            if is_binary && (IMPLICATIONS.contains(&name) || RELATIONS.contains(&name)) {
                writer.relation(first, operator.span, second);
            } else if is_binary && matches!(name, ".." | "^") && is_tight(first, true) && is_tight(second, false) {
                writer.expr(first);
                writer.token(operator.span);
                writer.expr(second);
            } else if is_binary && is_simple(first) && !writer.has_comments_before(second, first) {
                // `msgs \cup {[…` need not leave `msgs` alone on its line.
                writer.expr(first);
                writer.hanging_by(Hang { gap: " ", indent: 0 }, |writer| {
                    writer.token(operator.span);
                    writer.space();
                    writer.expr(second);
                });
            } else {
                writer.chain(first, rest.iter().map(|(operator, operand)| (operator.span.range().len(), operand)));
            }
        });
    }

    fn has_comments_before(&self, second: &Expr, first: &Expr) -> bool {
        let between = &self.cursor.text[first.span.range().end..second.span.range().start];
        between.contains("\\*") || between.contains("(*")
    }

    /// The operator starts a line if the left side takes several, lest it seem part of the last.
    fn relation(&mut self, left: &Expr, operator: Span, right: &Expr) {
        self.block(|writer| {
            writer.expr(left);
            match &left.kind {
                _ if ends_in_list(left) => writer.line(Break::Hard, 0),
                ExprKind::Infix(..) | ExprKind::Junction(_) | ExprKind::Product(_) => writer.line(Break::Space, 0),
                _ if writer.has_comments() => writer.line(Break::Hard, 0),
                _ => writer.space(),
            }
            writer.token(operator);
        });
        // A line of its own is too much for the `1` of `… <= 1`.
        self.hanging_unless_within(SHORT_OPERAND, |writer| writer.expr(right));
    }

    /// All on one line, or a line for each operator, which is given by its length.
    fn chain<'e>(&mut self, first: &'e Expr, rest: impl Iterator<Item = (usize, &'e Expr)>) {
        self.expr(first);
        let mut previous = first;
        for (length, operand) in rest {
            self.link(previous, length, operand);
            previous = operand;
        }
    }

    fn link(&mut self, previous: &Expr, length: usize, operand: &Expr) {
        let kind = if ends_in_list(previous) { Break::Hard } else { Break::Space };
        if self.cursor.inline.is_some() {
            self.line(kind, 0);
            self.take(length);
        } else {
            // A comment after an operator that ends its line stays on that line.
            let operator = self.moving_separator(|writer| writer.cursor.take(length));
            self.line(kind, 0);
            self.text(operator);
        }
        self.space();
        self.expr(operand);
    }

    pub(super) fn prefix(&mut self, operator: &Ident, operand: &Expr) {
        let spelling = &self.cursor.text[operator.span.range()];
        self.block(|writer| {
            writer.token(operator.span);
            let is_word = spelling.ends_with(|last: char| last.is_ascii_alphabetic() || last == '.');
            let would_join = spelling == "-" && writer.cursor.rest().starts_with(['-', '.', '+', '|']);
            if is_word || would_join || starts_with_bullet(operand) {
                writer.space();
            }
            writer.expr(operand);
        });
    }

    /// Writes what a postfix operator, an index or a field follows.
    pub(super) fn before_postfix(&mut self, operand: &Expr) {
        self.expr(operand);
        if ends_in_list(operand) {
            self.line(Break::Hard, 0);
        }
    }
}

/// Whether this is a name, a literal, or a short path from one, such as `log'[i].term`.
pub(super) fn is_simple(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::HugeNumber(_) | ExprKind::Decimal(_) | ExprKind::String(_) | ExprKind::At => {
            true
        }
        ExprKind::Name(call) => call.args.is_empty(),
        ExprKind::Postfix(operand, _) | ExprKind::Field(operand, _) => is_simple(operand),
        ExprKind::Prefix(operator, operand) => operator.text == "-." && is_simple(operand),
        ExprKind::Apply(function, args) => is_simple(function) && args.iter().all(is_simple),
        _ => false,
    }
}

/// Whether `..` or `^` needs no space on the side of this operand.
fn is_tight(expr: &Expr, is_left: bool) -> bool {
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::Paren(_) | ExprKind::Path(..) => true,
        ExprKind::Name(call) => super::units::is_word(&call.name),
        ExprKind::Apply(operand, _) | ExprKind::Field(operand, _) => is_tight(operand, is_left),
        ExprKind::Postfix(operand, operator) => operator.text == "'" && is_tight(operand, is_left),
        ExprKind::Prefix(operator, operand) => is_left && operator.text == "-." && is_tight(operand, is_left),
        _ => false,
    }
}

fn starts_with_bullet(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Junction(junction) => junction.bulleted || starts_with_bullet(&junction.items[0]),
        ExprKind::Infix(first, _) | ExprKind::Postfix(first, _) => starts_with_bullet(first),
        ExprKind::Apply(first, _) | ExprKind::Field(first, _) => starts_with_bullet(first),
        ExprKind::Product(factors) => starts_with_bullet(&factors[0]),
        _ => false,
    }
}

/// Whether the last item of a list would take in an operator that followed on the same line.
pub(super) fn ends_in_list(expr: &Expr) -> bool {
    let last = match &expr.kind {
        ExprKind::Junction(junction) if junction.bulleted => return true,
        ExprKind::Junction(Junction { items, .. }) | ExprKind::Product(items) => items.last(),
        ExprKind::Infix(_, rest) => rest.last().map(|(_, operand)| operand),
        ExprKind::Case(arms, other) => other.as_deref().or(arms.last().map(|(_, value)| value)),
        ExprKind::Prefix(_, last)
        | ExprKind::Quantified(_, _, last)
        | ExprKind::Choose(_, last)
        | ExprKind::If(_, _, last)
        | ExprKind::Let(_, last)
        | ExprKind::Lambda(_, last)
        | ExprKind::Label(_, _, last) => Some(&**last),
        _ => None,
    };
    last.is_some_and(ends_in_list)
}
