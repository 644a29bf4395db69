//! The small changes that can be made to one definition.

use std::ops::Range;

use tlcrs_syntax::Span;
use tlcrs_syntax::ast::{
    Definition, Expr, ExprKind, Ident, Junction, JunctionKind, Quantifier, SelectorKind,
    Subscripted,
};

use super::scope::{Scope, Sense};
use super::strings::Strings;
use crate::mutate::tree;

/// The most characters of the spec that a description quotes.
const LONGEST_QUOTE: usize = 48;

const SWAPS: [(&str, &str); 4] = [("<", "<="), (">", ">="), ("+", "-"), ("\\cup", "\\")];
const OPPOSITES: [(&str, &str); 2] = [("=", "/="), ("\\in", "\\notin")];

pub struct Change {
    /// The kind of defect, as the reports name it.
    pub operator: &'static str,
    pub description: String,
    /// The text that it is about.
    pub span: Span,
    /// Ranges of the file, in order, each with new text of one line.
    pub pieces: Vec<(Range<usize>, String)>,
    pub in_fairness: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    /// Whether this is part of the initial predicate, where `x = e` gives `x` its value.
    initial: bool,
    in_fairness: bool,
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
            };
            tree::bodies(definition)
                .into_iter()
                .for_each(|body| self.visit(body, context));
        }
    }

    fn visit(&mut self, expr: &Expr, context: Context) {
        let first = self.changes.len();
        self.offer(expr, context);
        self.changes[first..]
            .iter_mut()
            .for_each(|change| change.in_fairness |= context.in_fairness);
        match &expr.kind {
            ExprKind::Let(units, body) => {
                tree::definitions(units).for_each(|definition| self.definition(definition));
                self.visit(body, context);
            }
            ExprKind::Subscripted { kind, action, .. } => {
                let in_fairness = context.in_fairness || *kind != Subscripted::Square;
                self.visit(
                    action,
                    Context {
                        initial: false,
                        in_fairness,
                    },
                );
            }
            _ => tree::children(expr)
                .into_iter()
                .for_each(|part| self.visit(part, context)),
        }
    }

    /// Adds the changes to the top of an expression.
    fn offer(&mut self, expr: &Expr, context: Context) {
        match &expr.kind {
            ExprKind::Junction(junction) => self.junction(expr, junction, context),
            ExprKind::If(condition, ..) => self.negate(condition),
            ExprKind::Case(arms, _) => arms.iter().for_each(|(guard, _)| self.negate(guard)),
            ExprKind::SetFilter(_, condition) => self.negate(condition),
            ExprKind::Quantified(quantifier, bounds, _) => {
                self.quantifier(expr, *quantifier, bounds[0].span, context)
            }
            ExprKind::Infix(first, rest) => {
                self.freeze(expr, first, rest);
                (0..rest.len()).for_each(|index| self.swap_operator(expr, rest, index));
            }
            ExprKind::Name(call) => {
                if let Some(other) = partner(&[("TRUE", "FALSE")], &call.name.text) {
                    self.replace("flip-boolean", expr.span, other);
                }
            }
            ExprKind::Number(number) => {
                // Without the module Integers there is no -1 to write.
                let moved = [
                    number.checked_add(1),
                    Some(number - 1).filter(|less| *less >= 0),
                ];
                for moved in moved.into_iter().flatten() {
                    self.replace("move-number", expr.span, &moved.to_string());
                }
            }
            ExprKind::String(text) => {
                for other in self.strings.alternatives(text, expr.span) {
                    self.replace(
                        "replace-string",
                        expr.span,
                        &crate::Value::Str(other.into()).to_string(),
                    );
                }
            }
            ExprKind::Subscripted {
                kind: Subscripted::StrongFairness,
                ..
            } => {
                let start = expr.span.start as usize;
                let description = format!("weaken {} to WF", self.quote(expr.span));
                self.add(
                    "weaken-fairness",
                    description,
                    expr.span,
                    vec![(start..start + "SF_".len(), "WF_".into())],
                )
                .in_fairness = true;
            }
            _ => {}
        }
    }

    fn junction(&mut self, expr: &Expr, junction: &Junction, context: Context) {
        let senses: Vec<Sense> = junction
            .items
            .iter()
            .map(|item| self.sense(item, context))
            .collect();
        for (index, (item, sense)) in junction.items.iter().zip(&senses).enumerate() {
            let is_literal = matches!(&self.text[item.span.range()], "TRUE" | "FALSE");
            let (operator, noun) = match (junction.kind, sense) {
                (JunctionKind::Or, _) if junction.items.len() > 1 => {
                    ("drop-disjunct", "the disjunct")
                }
                (JunctionKind::And, Sense::Value) if !is_literal => ("drop-guard", "the guard"),
                (JunctionKind::And, Sense::Fairness) => ("drop-fairness", "the fairness"),
                _ => continue,
            };
            let description = format!("drop {noun} {}", self.quote(item.span));
            self.add(
                operator,
                description,
                item.span,
                vec![without(self.text, junction, index)],
            )
            .in_fairness = *sense == Sense::Fairness;
            if *sense == Sense::Value && !is_literal {
                self.negate(item);
            }
        }
        if senses.len() > 1 && senses.iter().all(|sense| *sense == Sense::Value) {
            let old = junction.kind.name();
            let new = if junction.kind == JunctionKind::And {
                JunctionKind::Or
            } else {
                JunctionKind::And
            }
            .name();
            let pieces = junction
                .symbols
                .iter()
                .map(|symbol| (symbol.range(), new.to_owned()))
                .collect();
            let description = format!("replace `{old}` with `{new}` in {}", self.quote(expr.span));
            self.add("swap-junction", description, expr.span, pieces);
        }
    }

    fn negate(&mut self, condition: &Expr) {
        let Range { start, end } = condition.span.range();
        let opposite =
            |rest: &[(Ident, Expr)]| Some((rest[0].0.span, partner(&OPPOSITES, &rest[0].0.text)?));
        let pieces = match &condition.kind {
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
        };
        self.add(
            "negate",
            format!("negate {}", self.quote(condition.span)),
            condition.span,
            pieces,
        );
    }

    /// `\E` around an assignment is a choice, and `\A` in its place means nothing.
    fn quantifier(
        &mut self,
        expr: &Expr,
        quantifier: Quantifier,
        first_bound: Span,
        context: Context,
    ) {
        let sense = self.sense(expr, context);
        let (operator, old, new) = match (quantifier, sense) {
            (Quantifier::Forall, Sense::Value) => ("swap-quantifier", "\\A", "\\E"),
            (Quantifier::Exists, Sense::Value) => ("swap-quantifier", "\\E", "\\A"),
            (Quantifier::Forall, Sense::Fairness) => ("weaken-fairness", "\\A", "\\E"),
            _ => return,
        };
        let symbol = expr.span.start as usize..first_bound.start as usize;
        let description = format!("replace `{old}` with `{new}` in {}", self.quote(expr.span));
        self.add(
            operator,
            description,
            expr.span,
            vec![(symbol, format!("{new} "))],
        )
        .in_fairness = sense == Sense::Fairness;
    }

    /// `x' = e` becomes `UNCHANGED x`.
    fn freeze(&mut self, expr: &Expr, first: &Expr, rest: &[(Ident, Expr)]) {
        if let (ExprKind::Postfix(variable, prime), [(relation, value)]) = (&first.kind, rest)
            && prime.text == "'"
            && matches!(&*relation.text, "=" | "\\in")
            && let Some(name) = self.variable(variable)
            && self.variable(value) != Some(name)
        {
            let pieces = vec![(expr.span.range(), format!("UNCHANGED {name}"))];
            self.add(
                "leave-unchanged",
                format!("leave {name} unchanged"),
                expr.span,
                pieces,
            );
        }
    }

    fn swap_operator(&mut self, expr: &Expr, rest: &[(Ident, Expr)], index: usize) {
        let (operator, operand) = &rest[index];
        let Some(other) = partner(&SWAPS, &operator.text) else {
            return;
        };
        // The new operator may not chain with the old, so parentheses keep the grouping.
        let left = index
            .checked_sub(1)
            .map(|before| rest[before].1.span.end as usize);
        let whole = (index + 1 < rest.len()).then_some(operand.span.end as usize);
        let start = expr.span.start as usize;
        let opened = "(".repeat(left.iter().chain(&whole).count());
        let close = |end: usize| (end..end, ")".to_owned());
        let mut pieces = Vec::from_iter((!opened.is_empty()).then_some((start..start, opened)));
        pieces.extend(left.map(close));
        pieces.push((operator.span.range(), other.to_owned()));
        pieces.extend(whole.map(close));
        let description = format!(
            "replace `{}` with `{other}` in {}",
            operator.text,
            self.quote(expr.span)
        );
        self.add("swap-operator", description, operator.span, pieces);
    }

    fn replace(&mut self, operator: &'static str, span: Span, new: &str) {
        let description = format!("replace {} with `{new}`", self.quote(span));
        self.add(
            operator,
            description,
            span,
            vec![(span.range(), new.to_owned())],
        );
    }

    fn add(
        &mut self,
        operator: &'static str,
        description: String,
        span: Span,
        pieces: Vec<(Range<usize>, String)>,
    ) -> &mut Change {
        self.changes.push(Change {
            operator,
            description,
            span,
            pieces,
            in_fairness: false,
        });
        self.changes.last_mut().expect("it has just been added")
    }

    fn quote(&self, span: Span) -> String {
        let words = self.text[span.range()]
            .split_whitespace()
            .take(LONGEST_QUOTE);
        let text = words.collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("`{}...`", text[..end].trim_end()),
            None => format!("`{text}`"),
        }
    }

    fn variable<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        match &expr.kind {
            ExprKind::Name(call) if self.scope.variables.contains(&call.name.text) => {
                Some(&call.name.text)
            }
            _ => None,
        }
    }

    /// Only what is a plain [`Sense::Value`] can be dropped or negated and leave every variable
    /// with a value.
    fn sense(&self, expr: &Expr, context: Context) -> Sense {
        let named = |name: &Ident| match self.scope.names.get(&name.text) {
            Some(Sense::Initial) if !context.initial => Sense::Value,
            sense => sense.copied().unwrap_or(Sense::Value),
        };
        let own = match &expr.kind {
            ExprKind::Prefix(operator, _) if operator.text == "ENABLED" => return Sense::Value,
            ExprKind::Subscripted {
                kind: Subscripted::Square,
                ..
            } => Sense::Behaviour,
            ExprKind::Subscripted {
                kind: Subscripted::Angle,
                ..
            } => Sense::Action,
            ExprKind::Subscripted { .. } => Sense::Fairness,
            ExprKind::Prefix(operator, _) | ExprKind::Postfix(_, operator) => match &*operator.text
            {
                "'" | "UNCHANGED" => Sense::Action,
                "[]" | "<>" => Sense::Fairness,
                _ => Sense::Value,
            },
            ExprKind::Infix(first, rest) => match &*rest[0].0.text {
                "=" | "\\in" if context.initial && self.variable(first).is_some() => Sense::Initial,
                "~>" => Sense::Fairness,
                _ => Sense::Value,
            },
            ExprKind::Name(call) => named(&call.name),
            ExprKind::Path(_, selectors) => match selectors.last().map(|selector| &selector.kind) {
                Some(SelectorKind::Name(call)) => named(&call.name),
                _ => Sense::Value,
            },
            _ => Sense::Value,
        };
        tree::children(expr)
            .into_iter()
            .map(|part| self.sense(part, context))
            .fold(own, Ord::max)
    }
}

/// The other of a pair.
fn partner(pairs: &[(&'static str, &'static str)], one: &str) -> Option<&'static str> {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    both_ways
        .filter(|(from, _)| *from == one)
        .map(|(_, to)| to)
        .next()
}

/// The piece that takes an item out of a junction.
fn without(text: &str, junction: &Junction, index: usize) -> (Range<usize>, String) {
    let Junction {
        items,
        symbols,
        bulleted,
        ..
    } = junction;
    let Range { start, end } = items[index].span.range();
    let range = match (items.len(), bulleted, index) {
        (1, ..) => return (start..end, "TRUE".into()),
        (_, true, _) => symbols[index].start as usize..end,
        (_, false, 0) => start..items[1].span.start as usize,
        (_, false, _) => {
            let (after_item, symbol) = (
                items[index - 1].span.end as usize,
                symbols[index - 1].start as usize,
            );
            let starts_line = text[after_item..symbol].contains('\n');
            (if starts_line { symbol } else { after_item })..end
        }
    };
    (range, String::new())
}
