//! Rewrites of expressions: to name a subterm in a LET, and to pass a term through an operator.

use std::ops::Range;

use fastrand::Rng;
use tlcrs_model::{Binding, Body, Builtin, Expr, ExprKind, FileId, Model, Operator, Origin};

use crate::edit::Edits;

/// How many terms of a module are rewritten at once, at most.
const MOST_EDITS: usize = 12;

/// A module's text with some of the terms that the model uses rewritten, and how many those are.
pub fn rewrite(model: &Model, file: FileId, random: &mut Rng) -> (String, usize) {
    let text = &*model.sources.get(file).text;
    let mut terms = Vec::new();
    let definitions = model.defs.iter().filter(|def| def.origin == Origin::User);
    for def in definitions {
        match &def.body {
            Body::Expr(body) => collect(body, &mut terms),
            Body::Function(function) => function.for_each_child(|child| collect(child, &mut terms)),
            _ => {}
        }
    }
    model.assumptions.iter().for_each(|assumption| collect(assumption, &mut terms));
    terms.retain(|term| term.span.file == file);
    random.shuffle(&mut terms);

    let (mut edits, mut count) = (Edits::new(text), 0);
    for term in terms {
        let whole = range(term);
        if count == MOST_EDITS || !edits.is_free(&whole) || !can_be_replaced(term, model, text) {
            continue;
        }
        let name = format!("rewritten_{}_{count}", file.0);
        let replacement = if random.u8(..3) == 0 {
            format!("(LET {name}({name}_arg) == {name}_arg IN {name}({}))", edits.quote(whole.clone()))
        } else {
            let part = range(subterm(term, model, text, random));
            let (before, after) = (edits.quote(whole.start..part.start), edits.quote(part.end..whole.end));
            format!("(LET {name} == {} IN {before}{name}{after})", edits.quote(part))
        };
        edits.replace(whole, replacement);
        count += 1;
    }
    (edits.apply(), count)
}

fn collect<'m>(term: &'m Expr, terms: &mut Vec<&'m Expr>) {
    terms.push(term);
    // The substitute of an instance's variable is written somewhere else.
    if !matches!(term.kind, ExprKind::Mapped(..)) {
        term.for_each_child(|child| collect(child, terms));
    }
}

fn range(term: &Expr) -> Range<usize> {
    term.span.start as usize..term.span.end as usize
}

/// Whether any expression may stand where a term is written. That rules out operators, the names of
/// fields, the keys of `f[a, b]`, subscripts, and the `[A]_v` of `[][A]_v`.
fn can_be_replaced(term: &Expr, model: &Model, text: &str) -> bool {
    let own = &text[range(term)];
    let is_expression = match &term.kind {
        ExprKind::Operator(_) | ExprKind::Lambda(_) | ExprKind::Unsupported(_) => false,
        ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, _) => false,
        ExprKind::Str(_) => own.starts_with('"'),
        ExprKind::Builtin(Builtin::Tuple, _) => own.starts_with("<<") && own.ends_with(">>"),
        // A function whose body assigns variables does so only where it is applied on the spot.
        ExprKind::Bind(Binding::Function, ..) => !own.contains('\''),
        ExprKind::Apply(Operator::Def(def), _) => match &model.defs[def.index()].body {
            Body::Function(function) => !model.sources.snippet(function.span).contains('\''),
            _ => true,
        },
        _ => true,
    };
    // The model makes some terms itself, and locates them at the name of a definition.
    let is_written = model.defs.iter().all(|def| def.span != term.span);
    let parses = || tlcrs_syntax::parse_expression(&Edits::new(text).quote(range(term)), FileId(0)).is_ok();
    is_expression && is_written && !text[..range(term).start].ends_with('_') && parses()
}

/// A term or a part of it, which means the same above it: it uses no name that the term binds.
fn subterm<'m>(term: &'m Expr, model: &Model, text: &str, random: &mut Rng) -> &'m Expr {
    let tokens = |range: Range<usize>| {
        let tokens = tlcrs_syntax::tokens(&text[range], FileId(0)).unwrap_or_default();
        tokens.into_iter().map(|token| token.text).collect::<Vec<_>>()
    };
    let (mut part, mut bound) = (term, Vec::new());
    let mut best = term;
    while random.u8(..5) > 0 && !matches!(part.kind, ExprKind::Mapped(..)) {
        let mut children = Vec::new();
        part.for_each_child(|child| children.push(child));
        let is_inside = |child: &&Expr| {
            child.span.file == part.span.file && part.span.start <= child.span.start && child.span.end <= part.span.end
        };
        children.retain(is_inside);
        if matches!(part.kind, ExprKind::Bind(..) | ExprKind::Let(..) | ExprKind::Except(..)) {
            // Whatever such a form binds is named in the text around its children.
            let mut own = tokens(range(part));
            for token in children.iter().flat_map(|child| tokens(range(child))) {
                own.iter().position(|it| *it == token).map(|position| own.swap_remove(position));
            }
            let is_let = matches!(part.kind, ExprKind::Let(..));
            bound.extend(own.into_iter().filter(|token| is_let || token.chars().any(char::is_alphanumeric)));
            bound.push("@".into());
        }
        let Some(child) = random.choice(children) else { break };
        part = child;
        if can_be_replaced(part, model, text) && !tokens(range(part)).iter().any(|token| bound.contains(token)) {
            best = part;
        }
    }
    best
}
