//! What programmers type out of habit. The grammar often trips some tokens later, as at the second `=`
//! of `x = 1 && y = 2`, so an error is moved to the habit that caused it.

use std::collections::HashSet;
use std::ops::Range;

use super::token::{Token, within};
use crate::SyntaxError;
use crate::grammar::Source;

const COMMENTS: &str = "a comment starts with `\\*`, or stands between `(*` and `*)`";

/// Operators that a module may define, and that mean something else in other languages.
const OPERATORS: [(&str, &str, &str); 6] = [
    ("&&", "`&&` is not the conjunction of TLA+", "write `/\\` for \"and\""),
    ("||", "`||` is not the disjunction of TLA+", "write `\\/` for \"or\""),
    ("//", "`//` does not start a comment", "a comment starts with `\\*`, and integer division is `\\div`"),
    (":=", "`:=` does not assign outside PlusCal", "an action gives a variable its next value with `x' = e`"),
    ("++", "`++` does not count up", "write `x' = x + 1`; sequences are joined with `\\o`"),
    ("**", "`**` is not the power", "a power is written `a^b`"),
];

/// What was probably meant by an operator that nothing defines.
pub fn operator_hint(name: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(operator, ..)| *operator == name).map(|(.., hint)| *hint)
}

/// A habit at the start of some tokens: how many it takes, what is wrong, and the hint.
type Habit = (usize, String, &'static str);

/// The error of a part of a module, in terms of the habit that causes it if there is one.
pub(super) fn in_module(source: Source, tokens: &[Token], part: Range<usize>, error: SyntaxError) -> SyntaxError {
    let defines = |at: &&[Token]| at[0].text == "_" || (at[0].lines_down > 0 && at[3].text == "==");
    let defined: HashSet<&str> = tokens.windows(4).filter(defines).map(|at| at[1].text).collect();
    let is_conflict = error.message.starts_with("precedence conflict");
    reworded(tokens, part, error, is_conflict, |own, at, is_found| {
        let operator = OPERATORS.iter().find(|(operator, ..)| *operator == own[at].text);
        match operator {
            Some((operator, ..)) if defined.contains(operator) => None,
            Some(&(_, message, hint)) => Some((1, message.to_owned(), hint)),
            None => comment(&own[at..]).or_else(|| expression(source, own, at, is_found)),
        }
    })
}

/// The same for a part of a config.
pub(super) fn in_config(tokens: &[Token], part: Range<usize>, error: SyntaxError) -> SyntaxError {
    reworded(tokens, part, error, false, |own, at, is_found| match own[at].text {
        "#" if is_found => Some((1, "`#` does not start a comment".into(), COMMENTS)),
        ";" if is_found => Some((1, "`;` ends nothing in a config".into(), "leave it out")),
        ":" | ":=" if is_found => Some((
            1,
            format!("a config has no `{}`", own[at].text),
            "a keyword is followed by names alone, and a constant gets its value with `=`",
        )),
        _ => comment(&own[at..]),
    })
}

/// Asks `habit` about each token from the start of the line before the error's token up to that token;
/// with `anywhere`, from the start of the part.
fn reworded(
    tokens: &[Token],
    part: Range<usize>,
    error: SyntaxError,
    anywhere: bool,
    habit: impl Fn(&[Token], usize, bool) -> Option<Habit>,
) -> SyntaxError {
    let own = within(tokens, &part);
    let found = own.partition_point(|token| token.span.start < error.span.start);
    let line = own[..found].iter().rposition(|token| token.lines_down > 0).filter(|_| !anywhere).unwrap_or(0);
    let first = (line..own.len().min(found + 1)).find_map(|at| Some((at, habit(own, at, at == found)?)));
    first.map_or(error, |(at, (length, message, hint))| {
        SyntaxError::new(own[at].span.to(own[at + length - 1].span), message).with_hint(hint)
    })
}

fn comment(rest: &[Token]) -> Option<Habit> {
    let (first, second) = (&rest[0], rest.get(1));
    let length = match (first.text, second.map(|next| next.text)) {
        ("//", _) => 1,
        ("/", Some("*" | "**")) if touches(rest) => 2,
        ("#" | "##" | "--" | "%", _) if first.column == 1 => 1,
        _ => return None,
    };
    let mark = if length == 2 { "/*" } else { first.text };
    Some((length, format!("`{mark}` does not start a comment"), COMMENTS))
}

/// Whether the first two tokens have no blank between them.
fn touches(rest: &[Token]) -> bool {
    matches!(rest, [first, second, ..] if first.span.end == second.span.start)
}

/// `is_found` says that the grammar stopped at this very token.
fn expression(source: Source, own: &[Token], at: usize, is_found: bool) -> Option<Habit> {
    let text = |at: Option<usize>| at.and_then(|at| own.get(at)).map_or("", |token| token.text);
    let (before, this, after) = (text(at.checked_sub(1)), own[at].text, text(Some(at + 1)));
    let follows_operand = at > 0 && own[at - 1].ends_expression(source);
    let precedes_operand = after.starts_with(|first: char| first.is_alphanumeric() || "\"{~".contains(first));
    let says = |length, message: &str, hint| Some((length, message.to_owned(), hint));
    let word = |hint| Some((1, format!("`{this}` is not a keyword of TLA+"), hint));
    match this {
        "!" if after.starts_with('=') && touches(&own[at..]) => {
            says(2, "`!=` is not an operator of TLA+", "inequality is written `#` or `/=`")
        }
        "<>" if follows_operand => says(1, "`<>` means \"eventually\"", "inequality is written `#` or `/=`"),
        "+" | "-" if after == "=" && touches(&own[at..]) => {
            Some((2, format!("`{this}=` is not an operator of TLA+"), "write the new value in full: `x' = x + 1`"))
        }
        // A name that starts its line before `==` may well start a definition.
        "==" if is_found && follows_operand && own[at - 1].lines_down == 0 => {
            says(1, "`==` cannot stand in an expression", "it only defines a name: compare with `=`")
        }
        ";" if is_found => says(1, "`;` ends nothing outside PlusCal", "leave it out, or join two formulas with `/\\`"),
        "?" if is_found => says(1, "`?` is not an operator of TLA+", "write `IF condition THEN a ELSE b`"),
        "'" if is_found => says(1, "`'` does not start a string", "a string stands in double quotes"),
        "[]" if matches!(before, "=" | "|->" | "#") && !precedes_operand && after != "[" && after != "(" => {
            says(1, "`[]` means \"always\"", "the empty sequence is `<<>>`, and the empty set `{}`")
        }
        "->" | "=>" | "=" | ":" | "," | "]" if own_bracket(own, at).is_some() => in_brackets(own, at, is_found),
        "->" if is_found => says(1, "`->` belongs to CASE and to `[S -> T]`", "implication is written `=>`"),
        "and" if follows_operand && precedes_operand => word("write `/\\`"),
        "or" if follows_operand && precedes_operand => word("write `\\/`"),
        "in" if follows_operand && precedes_operand => word("membership is `\\in`, and a LET has `IN`"),
        "not" if precedes_operand => word("negation is written `~`"),
        "if" | "let" | "case" | "choose" if precedes_operand => word("keywords are written in capitals"),
        "then" | "else" if follows_operand => word("keywords are written in capitals"),
        _ => None,
    }
}

/// The index of the `[` or `{` that holds a token directly.
fn own_bracket(own: &[Token], at: usize) -> Option<usize> {
    /// So many tokens are looked back over.
    const REACH: usize = 200;
    let mut depth = 0_usize;
    for index in (at.saturating_sub(REACH)..at).rev() {
        match own[index].text {
            ")" | "]" | "]_" | "}" | ">>" | ">>_" => depth += 1,
            "[" | "{" if depth == 0 => return Some(index),
            "(" | "[" | "{" | "<<" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// Records and lists as other languages write them.
fn in_brackets(own: &[Token], at: usize, is_found: bool) -> Option<Habit> {
    const RECORD: &str = "a record is written `[name |-> value, ...]`";
    let (open, this) = (own_bracket(own, at)?, own[at].text);
    let inside = &own[open + 1..at];
    let has = |word: &str| inside.iter().any(|token| token.text == word);
    let follows_field = at >= 2 && matches!(own[at - 2].text, "[" | "{" | ",");
    let is_index = open > 0 && own[open - 1].span.end == own[open].span.start && own[open - 1].text != "=";
    let is_followed_by_more = || own.get(at + 2).is_some_and(|token| token.text == ",");
    match (own[open].text, this) {
        ("[", _) if is_index || has("EXCEPT") || has("CASE") => None,
        ("[", "->" | "=>" | "=") if follows_field && (is_found || has("|->") || is_followed_by_more()) => {
            Some((1, format!("a field takes its value with `|->`, not `{this}`"), RECORD))
        }
        ("[", "]") if is_found && !inside.is_empty() && !has("\\in") && !has("=") => {
            Some((1, "square brackets make no list".into(), "a sequence is written `<<a, b>>`, and a set `{a, b}`"))
        }
        ("{", ":") if at == open + 2 && own.get(at + 2).is_some_and(|token| matches!(token.text, "," | "}")) => {
            Some((1, "braces make a set, not a record".into(), RECORD))
        }
        _ => None,
    }
}
