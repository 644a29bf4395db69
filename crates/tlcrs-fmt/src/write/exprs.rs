//! Expressions, apart from those that are made by operators.

use tlcrs_syntax::Span;
use tlcrs_syntax::ast::{
    Bound, Call, Expr, ExprKind, Ident, Selector, SelectorKind, Subscripted, Unit, Update, UpdateStep,
};

use super::operators::{ends_in_list, is_simple};
use super::units::is_word;
use super::writer::{INDENT, Writer};
use crate::doc::{Break, Doc, UNBOUNDED};

/// The widest IF or LET that is written on one line.
const SHORT: usize = 60;
/// The widest record or EXCEPT of several parts that is written on one line.
const SHORT_FIELDS: usize = 70;

impl Writer<'_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr) {
        self.comments_in_place();
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::HugeNumber(_) | ExprKind::Decimal(_) => self.token(expr.span),
            ExprKind::String(_) | ExprKind::At => self.token(expr.span),
            ExprKind::Name(call) if call.args.is_empty() => self.token(call.name.span),
            ExprKind::Name(call) => self.block(|writer| writer.call(call)),
            ExprKind::Path(call, selectors) => self.block(|writer| writer.path(call, selectors)),
            ExprKind::Paren(inner) => self.bracketed("(", ")", |writer| writer.expr(inner)),
            ExprKind::Prefix(operator, operand) => self.prefix(operator, operand),
            ExprKind::Infix(first, rest) => self.infix(first, rest),
            ExprKind::Junction(junction) => self.junction(junction),
            ExprKind::Product(factors) => self.product(factors),
            ExprKind::Postfix(operand, operator) => self.block(|writer| {
                writer.before_postfix(operand);
                writer.token(operator.span);
            }),
            ExprKind::Field(record, field) => self.block(|writer| {
                writer.before_postfix(record);
                writer.field(field);
            }),
            ExprKind::Apply(function, args) => self.block(|writer| {
                writer.before_postfix(function);
                writer.indices(args);
            }),
            ExprKind::Quantified(_, bounds, body) => self.binder(body, |writer| writer.bounds(bounds)),
            ExprKind::Choose(bound, body) => self.binder(body, |writer| writer.bound(bound)),
            ExprKind::Lambda(params, body) => self.binder(body, |writer| writer.names(params)),
            ExprKind::If(..) => self.conditional(expr),
            ExprKind::Case(arms, other) => self.case(arms, other.as_deref()),
            ExprKind::Let(units, body) => self.let_in(units, body),
            ExprKind::Label(name, params, body) => self.block(|writer| writer.label(name, params, body)),
            ExprKind::Set(items) => self.bracketed("{", "}", |writer| writer.items(items)),
            ExprKind::Tuple(items) => self.tuple(items),
            ExprKind::SetFilter(bound, body) => self.mapping("{", ":", "}", body, |writer| writer.bound(bound)),
            ExprKind::Function(bounds, body) => self.mapping("[", "|->", "]", body, |writer| writer.bounds(bounds)),
            ExprKind::FunctionSet(domain, range) => self.mapping("[", "->", "]", range, |writer| writer.expr(domain)),
            ExprKind::SetMap(element, bounds) => self.bracketed("{", "}", |writer| {
                writer.expr(element);
                writer.spaced(":");
                writer.line(Break::Space, INDENT - 1);
                writer.bounds(bounds);
            }),
            ExprKind::Record(fields) => self.record(fields, "|->"),
            ExprKind::RecordSet(fields) => self.record(fields, ":"),
            ExprKind::Except(function, updates) => self.except(function, updates),
            ExprKind::Subscripted { kind, action, subscript } => self.subscripted(*kind, action, subscript),
        }
    }

    /// On this line if all of its block fits, and else on the next.
    pub(super) fn indented(&mut self, body: &Expr) {
        self.line(Break::Space, INDENT);
        self.expr(body);
    }

    fn bracketed(&mut self, open: &str, close: &str, write: impl FnOnce(&mut Self)) {
        self.block(|writer| {
            writer.symbol(open);
            writer.block(|writer| {
                writer.comments_in_place();
                write(writer);
            });
            writer.close(close);
        });
    }

    /// Simple items fill their lines. Others get a line each, unless all fit on one.
    fn items(&mut self, items: &[Expr]) {
        let kind = if items.iter().all(is_simple) { Break::Fill } else { Break::Space };
        self.separated(items, kind, Self::expr);
    }

    fn names(&mut self, names: &[Ident]) {
        self.block(|writer| writer.separated(names, Break::Fill, |writer, name| writer.token(name.span)));
    }

    fn tuple(&mut self, items: &[Expr]) {
        let source = |item: &Expr| &self.cursor.text[item.span.range()];
        let is_nested = items.first().is_some_and(|first| source(first).starts_with('<'))
            || items.last().is_some_and(|last| source(last).ends_with('>'));
        let padding = if is_nested { " " } else { "" };
        self.bracketed("<<", ">>", |writer| {
            writer.text(padding);
            writer.block(|writer| writer.items(items));
            writer.text(padding);
        });
    }

    fn call(&mut self, call: &Call) {
        self.token(call.name.span);
        if !call.args.is_empty() {
            self.arguments(&call.args);
        }
    }

    fn arguments(&mut self, args: &[Expr]) {
        // An operator that touches a parenthesis could be read as `(+)`, `(*` or `*)`.
        let is_symbol = |arg: &Expr| matches!(&arg.kind, ExprKind::Name(call) if !is_word(&call.name));
        let (first, last) = (&args[0], &args[args.len() - 1]);
        let is_padded = (args.len() == 1 && is_symbol(first))
            || self.cursor.text[first.span.range()].starts_with('*')
            || self.ends_in_star(last.span);
        self.symbol("(");
        self.hanging(if is_padded { " " } else { "" }, |writer| writer.items(args));
        self.text(if is_padded { " " } else { "" });
        self.close(")");
    }

    pub(super) fn ends_in_star(&self, span: Span) -> bool {
        self.cursor.text[span.range()].ends_with('*')
    }

    fn indices(&mut self, args: &[Expr]) {
        match args {
            // `f[x]` is read as one word.
            [index] if is_simple(index) => {
                self.symbol("[");
                self.expr(index);
                self.close("]");
            }
            _ => self.bracketed("[", "]", |writer| writer.items(args)),
        }
    }

    fn field(&mut self, field: &Ident) {
        self.symbol(".");
        self.token(field.span);
    }

    fn path(&mut self, call: &Call, selectors: &[Selector]) {
        self.call(call);
        for selector in selectors {
            self.symbol("!");
            match &selector.kind {
                SelectorKind::Name(call) => {
                    self.text(if call.name.text.starts_with('!') { " " } else { "" });
                    self.call(call);
                }
                SelectorKind::Args(args) => self.arguments(args),
                _ => self.token(selector.span),
            }
        }
    }

    pub(super) fn bounds(&mut self, bounds: &[Bound]) {
        self.block(|writer| writer.separated(bounds, Break::Space, Self::bound));
    }

    fn bound(&mut self, bound: &Bound) {
        self.block(|writer| {
            match bound.tuple {
                true => writer.bracketed("<<", ">>", |writer| writer.names(&bound.names)),
                false => writer.names(&bound.names),
            }
            if let Some(set) = &bound.set {
                writer.spaced("\\in");
                writer.space();
                writer.expr(set);
            }
        });
    }

    /// A quantifier, CHOOSE or LAMBDA.
    fn binder(&mut self, body: &Expr, write_bounds: impl FnOnce(&mut Self)) {
        const QUANTIFIERS: [&str; 10] = ["\\AA", "\\EE", "\\A", "\\E", "\\forall", "\\exists", "∀∀", "∃∃", "∀", "∃"];
        self.block(|writer| {
            match QUANTIFIERS.into_iter().find(|symbol| writer.cursor.rest().starts_with(symbol)) {
                Some(quantifier) => writer.symbol(quantifier),
                None => writer.keyword(),
            }
            writer.space();
            writer.comments_in_place();
            write_bounds(writer);
            writer.spaced(":");
            writer.indented(body);
        });
    }

    /// `[x \in S |-> e]`, `[S -> T]` or `{x \in S : p}`.
    fn mapping(&mut self, open: &str, middle: &str, close: &str, body: &Expr, write_head: impl FnOnce(&mut Self)) {
        self.block(|writer| {
            writer.symbol(open);
            writer.comments_in_place();
            write_head(writer);
            writer.spaced(middle);
            writer.hanging(" ", |writer| writer.expr(body));
            writer.close(close);
        });
    }

    /// A chain of `ELSE IF` is not indented further at each step.
    fn conditional(&mut self, mut expr: &Expr) {
        let is_chain = matches!(&expr.kind, ExprKind::If(_, _, other) if matches!(other.kind, ExprKind::If(..)));
        self.short_block(if is_chain { 0 } else { SHORT }, |writer| {
            let mut is_first = true;
            while let ExprKind::If(condition, then, otherwise) = &expr.kind {
                let branch = |writer: &mut Self| {
                    if !is_first {
                        writer.keyword_and_space();
                    }
                    writer.keyword_and_space();
                    writer.expr(condition);
                    writer.line(Break::Space, 0);
                    writer.keyword_and_space();
                    writer.expr(then);
                };
                if is_chain {
                    writer.block(branch)
                } else {
                    branch(writer)
                }
                writer.line(Break::Space, 0);
                (expr, is_first) = (otherwise, false);
            }
            writer.keyword_and_space();
            writer.expr(expr);
        });
    }

    fn keyword_and_space(&mut self) {
        self.keyword();
        self.space();
    }

    fn case(&mut self, arms: &[(Expr, Expr)], other: Option<&Expr>) {
        let arms = arms.iter().map(|(guard, value)| (Some(guard), value)).chain(other.map(|value| (None, value)));
        self.block(|writer| {
            for (index, (guard, value)) in arms.enumerate() {
                if index == 0 {
                    writer.keyword();
                } else {
                    writer.cursor.detach_inline();
                    let symbol = if writer.cursor.rest().starts_with("[]") { "[]" } else { "□" };
                    writer.moving_separator(|writer| writer.cursor.take(symbol.len()));
                    writer.line(Break::Hard, "CASE".len() - symbol.chars().count());
                    writer.text(symbol);
                }
                writer.space();
                writer.comments_in_place();
                writer.block(|writer| writer.arm(guard, value));
            }
        });
    }

    fn arm(&mut self, guard: Option<&Expr>, value: &Expr) {
        match guard {
            Some(guard) => self.expr(guard),
            None => self.keyword(),
        }
        if guard.is_some_and(ends_in_list) {
            self.line(Break::Hard, 0);
        } else {
            self.space();
        }
        self.symbol("->");
        self.hanging(" ", |writer| writer.expr(value));
    }

    fn let_in(&mut self, units: &[Unit], body: &Expr) {
        self.short_block(SHORT, |writer| {
            writer.keyword_and_space();
            writer.comments_in_place();
            for (index, unit) in units.iter().enumerate() {
                if index > 0 {
                    writer.line(Break::Hard, "LET ".len());
                }
                writer.unit(unit);
            }
            writer.comments_of_definitions();
            writer.line(Break::Space, 0);
            writer.keyword_and_space();
            writer.parts.push(Doc::Padding);
            writer.expr(body);
        });
    }

    /// Comments before IN belong with the definitions.
    fn comments_of_definitions(&mut self) {
        while let Some(comment) = self.cursor.pending.pop_front() {
            self.comment(&comment, "LET ".len());
        }
    }

    fn label(&mut self, name: &Ident, params: &[Ident], body: &Expr) {
        self.token(name.span);
        if !params.is_empty() {
            self.bracketed("(", ")", |writer| writer.names(params));
        }
        self.symbol("::");
        self.hanging(" ", |writer| writer.expr(body));
    }

    fn record(&mut self, fields: &[(Ident, Expr)], arrow: &str) {
        self.bracketed("[", "]", |writer| {
            writer.parts_of_record(fields, |writer, (name, value)| {
                writer.token(name.span);
                writer.spaced(arrow);
                writer.hanging(" ", |writer| writer.expr(value));
            });
        });
    }

    /// Fields, updates or substitutions: all on one line if they are short, and else a line each.
    pub(super) fn parts_of_record<T>(&mut self, parts: &[T], write: impl Fn(&mut Self, &T)) {
        self.short_block(if parts.len() > 1 { SHORT_FIELDS } else { UNBOUNDED }, |writer| {
            writer.separated(parts, Break::Space, |writer, part| writer.block(|writer| write(writer, part)));
        });
    }

    fn except(&mut self, function: &Expr, updates: &[Update]) {
        self.block(|writer| {
            writer.symbol("[");
            writer.expr(function);
            writer.spaced("EXCEPT");
            writer.hanging(" ", |writer| writer.parts_of_record(updates, Self::update));
            writer.close("]");
        });
    }

    fn update(&mut self, update: &Update) {
        self.symbol("!");
        for step in &update.path {
            match step {
                UpdateStep::Index(args) => self.indices(args),
                UpdateStep::Field(field) => self.field(field),
            }
        }
        self.spaced("=");
        self.hanging(" ", |writer| writer.expr(&update.value));
    }

    fn subscripted(&mut self, kind: Subscripted, action: &Expr, subscript: &Expr) {
        self.block(|writer| {
            match kind {
                Subscripted::Square => writer.bracketed("[", "]", |writer| writer.expr(action)),
                Subscripted::Angle => writer.tuple(std::slice::from_ref(action)),
                Subscripted::WeakFairness | Subscripted::StrongFairness => {
                    writer.take("WF_".len());
                    writer.expr(subscript);
                    return writer.arguments(std::slice::from_ref(action));
                }
            }
            writer.symbol("_");
            writer.expr(subscript);
        });
    }
}
