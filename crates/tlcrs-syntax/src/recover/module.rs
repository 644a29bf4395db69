//! Reads a module a unit at a time.

use std::ops::Range;

use indexmap::IndexSet;

use super::token::{Token, tokens, within};
use super::{habits, refused_parts};
use crate::ast::{Ident, Module, Vocabulary};
use crate::blocks::Header;
use crate::build::{Builder, vocabulary};
use crate::grammar::{Result, Rule, Source, parse_in_place, with_stack};
use crate::{Span, SyntaxError};

/// A part of a module that does not parse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkippedUnit {
    /// From its first token up to the next unit.
    pub span: Span,
    /// The names that it seems to define or declare. A use of one is no error of its own.
    pub names: Vec<Ident>,
}

/// What parses of the module at `header`, its errors, and the parts that have them. `first` is what
/// parsing it whole has found.
pub(crate) fn module(
    source: Source,
    header: &Header,
    first: SyntaxError,
) -> (Module, Vec<SyntaxError>, Vec<SkippedUnit>) {
    with_stack(source, || {
        let tokens = tokens(source, header.start);
        let (cuts, closing_line) = cuts(source, header.start, &tokens);
        let end = closing_line.map_or(source.text.len(), |span| span.end as usize);
        let name = Span::new(source.file, header.name.start, header.name.end);
        let mut module = Module {
            name: Ident { text: source.text[name.range()].to_owned(), span: name },
            extends: Vec::new(),
            units: Vec::new(),
            vocabulary: Vocabulary::default(),
            span: Span::new(source.file, header.start, end),
        };
        let refused = refused_parts(&cuts, |part| {
            add_part(&mut module, source.window(part.start, part.end), part.start == header.start)
        });
        for words in [&mut module.vocabulary.identifiers, &mut module.vocabulary.strings] {
            *words = words.drain(..).collect::<IndexSet<_, ahash::RandomState>>().into_iter().collect();
        }
        let (skipped, mut errors): (Vec<_>, Vec<_>) = refused
            .into_iter()
            .map(|(part, error)| {
                (skipped_unit(source, &tokens, part.clone()), habits::in_module(source, &tokens, part, error))
            })
            .unzip();
        // An unclosed comment swallows the closing line, and has its own error.
        let at_end = errors.last().is_some_and(|error| error.span.start as usize == end);
        if closing_line.is_none() && !at_end && tokens.last().is_some_and(|last| !last.text.starts_with("(*")) {
            errors.push(SyntaxError::unclosed_module(Span::new(source.file, end, end)));
        }
        (module, if errors.is_empty() { vec![first] } else { errors }, skipped)
    })
}

fn add_part(module: &mut Module, source: Source, has_header: bool) -> Result<()> {
    let rule = if has_header { Rule::module_head } else { Rule::module_part };
    parse_in_place(source, rule, |part| {
        let words = vocabulary(source, part.clone())?;
        let mut builder = Builder::new(source);
        if has_header {
            let head = builder.module(part)?;
            (module.extends, module.units) = (head.extends, head.units);
        } else {
            module.units.extend(builder.units(part.into_inner())?);
        }
        module.vocabulary.identifiers.extend(words.identifiers);
        module.vocabulary.strings.extend(words.strings);
        Ok(())
    })
}

/// Where the module's parts start and the last one ends, and its closing line.
fn cuts(source: Source, start: usize, tokens: &[Token]) -> (Vec<usize>, Option<Span>) {
    let mut cuts = vec![start];
    let mut unit = tokens.first();
    // For each LET that is open, the column left of which a unit may start. That is only so if its IN is missing.
    let unfinished = unfinished_lets(tokens);
    let mut open_lets = Vec::new();
    let mut inner_modules = 0_usize;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let after = tokens.get(index + 1);
        if token.text.starts_with("====") {
            if inner_modules == 0 {
                cuts.push(token.start());
                return (cuts, Some(token.span));
            }
            inner_modules -= 1;
        }
        let outside = inner_modules == 0 && open_lets.last().is_none_or(|&column| token.column < column);
        if outside && unit.is_some_and(|unit| starts_unit(source, unit, &tokens[index - 1], &tokens[index..])) {
            cuts.push(token.start());
            unit = Some(token);
            open_lets.clear();
        }
        match (token.text, after) {
            ("LET", Some(first)) => {
                open_lets.push(if unfinished.binary_search(&index).is_ok() { first.column } else { 0 })
            }
            ("IN", _) => drop(open_lets.pop()),
            (dashes, Some(Token { text: "MODULE", .. })) if dashes.starts_with("----") => inner_modules += 1,
            _ => {}
        }
    }
    cuts.push(source.text.len());
    (cuts, None)
}

/// The indices of the LETs that no IN closes.
fn unfinished_lets(tokens: &[Token]) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "LET" => open.push(index),
            "IN" => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// Whether the first token of `rest` starts a unit, when the one before began with `unit`.
fn starts_unit(source: Source, unit: &Token, before: &Token, rest: &[Token]) -> bool {
    /// Enough for any left side of a definition. Without a bound, open brackets would cost quadratic time.
    const LOOK_AHEAD: usize = 200;
    let token = &rest[0];
    if token.lines_down == 0 || before.text == "LOCAL" {
        return false;
    }
    let in_line = token.column <= unit.column;
    let is_proof = matches!(unit.text, "THEOREM" | "LEMMA" | "PROPOSITION" | "COROLLARY");
    let has_no_body = unit.text.starts_with("----") || declares(unit.text);
    let is_set_apart = token.lines_down > 1 && !is_proof && before.ends_expression(source);
    if !(in_line || has_no_body || is_set_apart) {
        return false;
    }
    let horizon = rest[LOOK_AHEAD.min(rest.len() - 1)].span.end as usize;
    // No expression goes on with a name, so `Next = …` and a half-typed `Ne` start units too.
    source.window(token.start(), horizon).starts_with(Rule::unit_start)
        || in_line && !is_proof && token.is_name(source) && before.ends_expression(source)
}

fn declares(keyword: &str) -> bool {
    matches!(keyword, "VARIABLE" | "VARIABLES" | "CONSTANT" | "CONSTANTS" | "RECURSIVE")
}

fn skipped_unit(source: Source, tokens: &[Token], part: Range<usize>) -> SkippedUnit {
    let named = match within(tokens, &part) {
        [keyword, rest @ ..] if declares(keyword.text) => rest,
        [Token { text: "LOCAL", .. }, name, ..] | [name, ..] => std::slice::from_ref(name),
        [] => &[],
    };
    let names = named.iter().filter(|token| token.is_name(source));
    SkippedUnit {
        span: Span::new(source.file, part.start, part.end),
        names: names.map(|name| Ident { text: name.text.to_owned(), span: name.span }).collect(),
    }
}
