//! The text of a piece as it reads under its witnesses: `pend[t1][k2]` for `pend[t][k]`.

use std::fmt::Display;

use tlcrs_ir::scope::{Key, Meaning, Piece, Scope};
use tlcrs_model::{Builtin, Expr, ExprKind, Origin, Span};
use tlcrs_value::{Datum, deeper};

use crate::probe::Probe;
use crate::section::Witnesses;

/// A longer value or argument keeps its name.
const LONGEST_SUBSTITUTE: usize = 40;
const LONGEST_LINE: usize = 110;
const MOST_DEFINITION_LINES: usize = 8;

impl<'p> Probe<'_, 'p> {
    /// A piece on one line of bounded length, between backticks.
    pub(crate) fn quoted(&self, piece: &Piece<'p>, primed: bool) -> String {
        format!("`{}`", self.one_line(piece, primed))
    }

    pub(crate) fn one_line(&self, piece: &Piece<'p>, primed: bool) -> String {
        let text = self.text(piece);
        let lines: Vec<_> = text.lines().map(|line| without_comment(line).trim()).collect();
        let mut text = lines.join(" ");
        if let Some((end, _)) = text.char_indices().nth(LONGEST_LINE) {
            text.replace_range(end.., " ...");
        }
        match primed {
            false => text,
            true if is_atom(piece.expr) => text + "'",
            true => format!("({text})'"),
        }
    }

    /// The lines of a definition's body, unless the config or an INSTANCE gave it.
    pub(crate) fn definition(&self, body: &Piece<'p>) -> Option<(String, Span)> {
        let (model, span) = (self.compiler.model, body.expr.span);
        (model.defs[body.caller?.def.index()].origin == Origin::User).then_some(())?;
        let margin = model.locate(span).start.column as usize - 1;
        let text = self.text(body);
        let mut lines: Vec<_> = text.lines().map(|line| dedented(line, margin).trim_end()).collect();
        if lines.len() > MOST_DEFINITION_LINES {
            lines.splice(MOST_DEFINITION_LINES.., ["..."]);
        }
        Some((lines.join("\n"), span))
    }

    fn text(&self, piece: &Piece<'p>) -> String {
        let span = piece.expr.span;
        let source = &self.compiler.model.sources.get(span.file).text;
        let mut substitutes = Vec::new();
        self.substitutes(piece, piece.expr, &mut substitutes);
        substitutes.sort();
        let (mut text, mut done) = (String::new(), span.start);
        for (name, substitute) in substitutes {
            // The bounds of `\A a, b \in S` share their set, and a subexpression name stands for other text.
            if name.file == span.file && done <= name.start && name.end <= span.end {
                text.extend([&source[done as usize..name.start as usize], &substitute]);
                done = name.end;
            }
        }
        text + &source[done as usize..span.end as usize]
    }

    fn substitutes(&self, piece: &Piece<'p>, expr: &'p Expr, out: &mut Vec<(Span, String)>) {
        // `m.to` reads better than `[to |-> a, from |-> b].to`.
        if let ExprKind::Builtin(Builtin::Index, args) = &expr.kind
            && let ExprKind::Local(local) = args[0].kind
            && let Some(Meaning::Const(_)) = piece.meaning(local)
        {
            return self.substitutes(piece, &args[1], out);
        }
        let ExprKind::Local(local) = expr.kind else {
            return expr.for_each_child(|child| deeper(|| self.substitutes(piece, child, out)));
        };
        let model = self.compiler.model;
        let substitute = match piece.meaning(local) {
            // The parameter of an instance is passed on in calls whose text does not mention it.
            _ if model.sources.snippet(expr.span) != model.locals[local.index()].name => return,
            Some(Meaning::Const(value)) => Datum::of(*value).to_string(),
            Some(Meaning::Argument(argument)) if is_atom(argument.expr) => self.one_line(argument, false),
            Some(Meaning::Argument(argument)) => format!("({})", self.one_line(argument, false)),
            _ => return,
        };
        out.extend((substitute.len() <= LONGEST_SUBSTITUTE).then_some((expr.span, substitute)));
    }

    /// Adds the values of the names that are bound around a piece. A name keeps its latest value.
    pub(crate) fn add_witnesses(&self, piece: &Piece<'p>, witnesses: &mut Witnesses) {
        let scopes: Vec<_> = std::iter::successors(piece.env.as_ref(), |scope| scope.parent.as_ref()).collect();
        for (name, value) in scopes.into_iter().rev().flat_map(|scope| self.bound_in(scope)) {
            match witnesses.iter_mut().find(|(known, _)| *known == name) {
                Some(known) => known.1 = value,
                None => witnesses.push((name, value)),
            }
        }
    }

    /// The binding that makes one instance of a quantifier.
    pub(crate) fn own_witnesses(&self, instance: &Piece<'p>) -> Witnesses {
        instance.env.as_ref().map(|scope| self.bound_in(scope)).unwrap_or_default()
    }

    fn bound_in(&self, scope: &Scope<'p>) -> Witnesses {
        let locals = &self.compiler.model.locals;
        let witness = |entry: &(Key, Meaning)| match entry {
            (Key::Local(local), Meaning::Const(value)) => Some((locals[local.index()].name.clone(), Datum::of(*value))),
            _ => None,
        };
        scope.entries.iter().filter_map(witness).collect()
    }
}

/// `1, 2 and 3`, with a count in place of those past the most.
pub(crate) fn enumeration(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST: usize = 6;
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST + 1 {
        let rest = format!("{} more", items.len() - MOST);
        items.splice(MOST.., [rest]);
    }
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Whether its text needs no parentheses, whatever stands beside it.
fn is_atom(expr: &Expr) -> bool {
    use Builtin::*;
    match &expr.kind {
        ExprKind::Builtin(builtin, _) => matches!(builtin, Index | Prime | Set | Tuple),
        ExprKind::Apply(_, args) => args.first().is_none_or(|first| expr.span.start < first.span.start),
        ExprKind::Let(..) | ExprKind::Case(..) | ExprKind::Closed(..) | ExprKind::Bind(..) => false,
        _ => true,
    }
}

fn without_comment(line: &str) -> &str {
    let outside_strings = |&(at, _): &(usize, &str)| line[..at].matches('"').count().is_multiple_of(2);
    line.match_indices("\\*").find(outside_strings).map_or(line, |(at, _)| &line[..at])
}

fn dedented(line: &str, margin: usize) -> &str {
    &line[line.bytes().take(margin).take_while(|&byte| byte == b' ' || byte == b'\t').count()..]
}
