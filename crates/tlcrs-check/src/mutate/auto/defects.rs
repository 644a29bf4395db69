//! The small changes that can be made to one definition.

use tlcrs_syntax::Span;
use tlcrs_syntax::ast::{Definition, Expr, ExprKind, Ident, Junction, JunctionKind, Quantifier, Subscripted};

use super::rewrite::{self, Pieces, partner};
use super::scope::{FormulaKind, Scope};
use super::strings::Strings;
use crate::mutate::tree;

/// The most characters of the spec that a description quotes.
const LONGEST_QUOTE: usize = 48;

const SWAPS: [(&str, &str); 4] = [("<", "<="), (">", ">="), ("+", "-"), ("\\cup", "\\")];

pub struct Change {
    /// The kind of defect, as the reports name it.
    pub operator: &'static str,
    pub description: String,
    /// The text that it is about.
    pub span: Span,
    pub pieces: Pieces,
    pub in_fairness: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    /// Whether this is part of the initial predicate, where `x = e` gives `x` its value.
    initial: bool,
    in_fairness: bool,
    /// The innermost infix expression around this one, which a description quotes to say which literal it means.
    around: Option<Span>,
    /// Whether this is in a PlusCal algorithm, whose LET definitions the model knows only as translated.
    in_algorithm: bool,
}

pub struct Finder<'a> {
    pub scope: &'a Scope,
    pub strings: &'a Strings<'a>,
    /// The file.
    pub text: &'a str,
    pub changes: Vec<Change>,
}

impl Finder<'_> {
    pub fn definition(&mut self, definition: &Definition) {
        let name = &definition.name.span;
        if self.scope.mutable.contains(name) {
            let context = Context {
                initial: self.scope.initial.contains(name),
                in_fairness: !self.scope.stepping.contains(name),
                ..Context::default()
            };
            tree::bodies(definition).into_iter().for_each(|body| self.visit(body, context));
        }
    }

    /// An expression in a PlusCal algorithm. `while TRUE` is left alone, as it only says "for ever".
    pub fn expression(&mut self, span: Span, is_condition: bool) {
        let Ok(parsed) = tlcrs_syntax::parse_expression_in(self.text, span) else {
            return;
        };
        if is_condition && &self.text[span.range()] == "TRUE" {
            return;
        }
        if is_condition && self.scope.formula_kind(&parsed.expr, false) == FormulaKind::Value {
            self.negate(&parsed.expr);
        }
        self.visit(&parsed.expr, Context { in_algorithm: true, ..Context::default() });
    }

    /// Whether an expression in an algorithm only tests. An `await` may hold an action, which assigns.
    pub fn is_test(&self, span: Span) -> bool {
        let parsed = tlcrs_syntax::parse_expression_in(self.text, span);
        parsed.is_ok_and(|parsed| self.scope.formula_kind(&parsed.expr, false) == FormulaKind::Value)
    }

    fn visit(&mut self, expr: &Expr, context: Context) {
        let first = self.changes.len();
        self.offer(expr, context);
        self.changes[first..].iter_mut().for_each(|change| change.in_fairness |= context.in_fairness);
        let around = matches!(expr.kind, ExprKind::Infix(..)).then_some(expr.span);
        let context = Context { around: around.or(context.around), ..context };
        match &expr.kind {
            ExprKind::Let(units, body) if !context.in_algorithm => {
                tree::definitions(units).for_each(|definition| self.definition(definition));
                self.visit(body, context);
            }
            ExprKind::Subscripted { kind, action, .. } => {
                let in_fairness = context.in_fairness || *kind != Subscripted::Square;
                self.visit(action, Context { initial: false, in_fairness, around: None, ..context });
            }
            _ => tree::children(expr).into_iter().for_each(|part| self.visit(part, context)),
        }
    }

    /// Adds the changes to the top of an expression.
    fn offer(&mut self, expr: &Expr, context: Context) {
        match &expr.kind {
            ExprKind::Junction(junction) => self.junction(expr, junction, context),
            ExprKind::If(condition, ..) => self.negate(condition),
            ExprKind::Case(arms, _) => arms.iter().for_each(|(guard, _)| self.negate(guard)),
            ExprKind::SetFilter(_, condition) => self.negate(condition),
            ExprKind::Quantified(quantifier, bounds, _) => self.quantifier(expr, *quantifier, bounds[0].span, context),
            ExprKind::Infix(first, rest) => {
                self.freeze(expr, first, rest);
                (0..rest.len()).for_each(|index| self.swap_operator(expr, rest, index));
            }
            ExprKind::Name(call) => {
                if let Some(other) = partner(&[("TRUE", "FALSE")], &call.name.text) {
                    self.replace("flip-boolean", expr.span, other, context);
                }
            }
            ExprKind::Number(number) => {
                // Without the module Integers there is no -1 to write.
                let moved = [number.checked_add(1), Some(number - 1).filter(|less| *less >= 0)];
                for moved in moved.into_iter().flatten() {
                    self.replace("move-number", expr.span, &moved.to_string(), context);
                }
            }
            ExprKind::String(text) => {
                for other in self.strings.alternatives(text, expr.span) {
                    self.replace("replace-string", expr.span, &crate::Value::Str(other.into()).to_string(), context);
                }
            }
            ExprKind::Subscripted { kind: Subscripted::StrongFairness, .. } => {
                let start = expr.span.start as usize;
                let description = format!("weaken {} to WF", self.quote(expr.span));
                self.add("weaken-fairness", description, expr.span, vec![(start..start + "SF_".len(), "WF_".into())])
                    .in_fairness = true;
            }
            _ => {}
        }
    }

    fn junction(&mut self, expr: &Expr, junction: &Junction, context: Context) {
        let formula_kinds: Vec<FormulaKind> =
            junction.items.iter().map(|item| self.scope.formula_kind(item, context.initial)).collect();
        for (index, (item, formula_kind)) in junction.items.iter().zip(&formula_kinds).enumerate() {
            let is_literal = matches!(&self.text[item.span.range()], "TRUE" | "FALSE");
            let (operator, noun) = match (junction.kind, formula_kind) {
                (JunctionKind::Or, _) if junction.items.len() > 1 => ("drop-disjunct", "the disjunct"),
                (JunctionKind::And, FormulaKind::Value) if !is_literal => ("drop-guard", "the guard"),
                (JunctionKind::And, FormulaKind::Fairness) => ("drop-fairness", "the fairness"),
                _ => continue,
            };
            let description = format!("drop {noun} {}", self.quote(item.span));
            self.add(operator, description, item.span, vec![rewrite::without(self.text, junction, index)])
                .in_fairness = *formula_kind == FormulaKind::Fairness;
            if *formula_kind == FormulaKind::Value && !is_literal {
                self.negate(item);
            }
        }
        if formula_kinds.len() > 1 && formula_kinds.iter().all(|formula_kind| *formula_kind == FormulaKind::Value) {
            let old = junction.kind.name();
            let new = if junction.kind == JunctionKind::And { JunctionKind::Or } else { JunctionKind::And }.name();
            let pieces = junction.symbols.iter().map(|symbol| (symbol.range(), new.to_owned())).collect();
            let description = format!("replace `{old}` with `{new}` in {}", self.quote(expr.span));
            self.add("swap-junction", description, expr.span, pieces);
        }
    }

    fn negate(&mut self, condition: &Expr) {
        let description = format!("negate {}", self.quote(condition.span));
        self.add("negate", description, condition.span, rewrite::negated(condition));
    }

    /// `\E` around an assignment is a choice, and `\A` in its place means nothing.
    fn quantifier(&mut self, expr: &Expr, quantifier: Quantifier, first_bound: Span, context: Context) {
        let formula_kind = self.scope.formula_kind(expr, context.initial);
        let (operator, old, new) = match (quantifier, formula_kind) {
            (Quantifier::Forall, FormulaKind::Value) => ("swap-quantifier", "\\A", "\\E"),
            (Quantifier::Exists, FormulaKind::Value) => ("swap-quantifier", "\\E", "\\A"),
            (Quantifier::Forall, FormulaKind::Fairness) => ("weaken-fairness", "\\A", "\\E"),
            _ => return,
        };
        let symbol = expr.span.start as usize..first_bound.start as usize;
        let description = format!("replace `{old}` with `{new}` in {}", self.quote(expr.span));
        self.add(operator, description, expr.span, vec![(symbol, format!("{new} "))]).in_fairness =
            formula_kind == FormulaKind::Fairness;
    }

    /// `x' = e` becomes `UNCHANGED x`.
    fn freeze(&mut self, expr: &Expr, first: &Expr, rest: &[(Ident, Expr)]) {
        if let (ExprKind::Postfix(variable, prime), [(relation, value)]) = (&first.kind, rest)
            && prime.text == "'"
            && matches!(&*relation.text, "=" | "\\in")
            && let Some(name) = self.scope.variable(variable)
            && self.scope.variable(value) != Some(name)
        {
            let pieces = vec![(expr.span.range(), format!("UNCHANGED {name}"))];
            self.add("leave-unchanged", format!("leave {name} unchanged"), expr.span, pieces);
        }
    }

    fn swap_operator(&mut self, expr: &Expr, rest: &[(Ident, Expr)], index: usize) {
        let operator = &rest[index].0;
        let Some(other) = partner(&SWAPS, &operator.text) else {
            return;
        };
        let pieces = rewrite::with_operator(expr, rest, index, other);
        let description = format!("replace `{}` with `{other}` in {}", operator.text, self.quote(expr.span));
        self.add("swap-operator", description, operator.span, pieces);
    }

    fn replace(&mut self, operator: &'static str, span: Span, new: &str, context: Context) {
        let mut description = format!("replace {} with `{new}`", self.quote(span));
        description.extend(context.around.map(|around| format!(" in {}", self.quote(around))));
        self.add(operator, description, span, vec![(span.range(), new.to_owned())]);
    }

    pub fn add(&mut self, operator: &'static str, description: String, span: Span, pieces: Pieces) -> &mut Change {
        self.changes.push(Change { operator, description, span, pieces, in_fairness: false });
        self.changes.last_mut().expect("it has just been added")
    }

    pub fn quote(&self, span: Span) -> String {
        let words = self.text[span.range()].split_whitespace().take(LONGEST_QUOTE);
        let text = words.collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("`{}...`", text[..end].trim_end()),
            None => format!("`{text}`"),
        }
    }
}
