//! Puts a failed parse into words.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use tlcrs_syntax::{FileId, Span};

use super::grammar::{Grammar, Rule};
use crate::Diagnostic;
use crate::options::is_word_char;

pub(super) fn explain(text: &str, file: FileId, start: usize, error: Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let at = start + offset;
    let found = token_at(&text[at..]);
    let span = Span::new(file, at, at + found.len());
    let ErrorVariant::ParsingError { positives, .. } = error.variant else {
        // The only other failure is that the stack has run out.
        return Diagnostic::too_deep(span);
    };
    let shown = match found {
        "(*" => return Diagnostic::new(span, "this comment is never closed"),
        "\"" if Grammar::parse(Rule::string, &text[at..]).is_err() => {
            return Diagnostic::new(span, "this string is never closed");
        }
        "" => "the end of the file".to_owned(),
        "*)" => "the end of its comment".to_owned(),
        _ => format!("`{}`", found.escape_debug().to_string().replace("\\\\", "\\").replace("\\\"", "\"")),
    };
    let error = Diagnostic::new(span, format!("the algorithm has {shown} where {} should be", expected(&positives)));
    match found {
        ":=" | "≔" if positives.contains(&Rule::semicolon) => {
            error.hint("is a `;` missing before this assignment or its label?")
        }
        "=" if positives.contains(&Rule::becomes) => error.hint("an assignment is written `x := e`"),
        "end" if positives.contains(&Rule::kw_or) => error.hint("an `either` needs at least one `or`"),
        _ if positives.contains(&Rule::semicolon) && text[..at].trim_end().ends_with('}') => {
            error.hint("a `;` must come between a `}` and the next statement")
        }
        _ => error,
    }
}

fn token_at(rest: &str) -> &str {
    let word = rest.len() - rest.trim_start_matches(is_word_char).len();
    let pair = ["(*", "*)", ":=", "||", ">>", "=="].into_iter().find(|pair| rest.starts_with(pair));
    let character = rest.chars().next().map_or(0, char::len_utf8);
    pair.unwrap_or(&rest[..word.max(character)])
}

fn expected(rules: &[Rule]) -> String {
    // An expression can nearly always go on, so it says more to name what would end it.
    let in_expression = rules.contains(&Rule::quantifier);
    let starts_statement = rules.contains(&Rule::kw_skip);
    let mut words = Vec::from_iter(starts_statement.then(|| "a statement".to_owned()));
    for &rule in rules {
        let word = match rule {
            Rule::open_paren | Rule::open_brace | Rule::comma if in_expression => continue,
            Rule::open_brace | Rule::name | Rule::kw_return if starts_statement => continue,
            Rule::kw_skip | Rule::kw_if | Rule::kw_either | Rule::kw_with | Rule::kw_while => {
                if starts_statement {
                    continue;
                }
                keyword(rule)
            }
            Rule::kw_await | Rule::kw_when | Rule::kw_print | Rule::kw_assert | Rule::kw_call | Rule::kw_goto => {
                continue;
            }
            _ => match description(rule) {
                Some(word) => word.to_owned(),
                None if format!("{rule:?}").starts_with("kw_") => keyword(rule),
                None => continue,
            },
        };
        if !words.contains(&word) {
            words.push(word);
        }
    }
    match words.split_last() {
        None => "an expression".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

fn keyword(rule: Rule) -> String {
    format!("`{}`", format!("{rule:?}").trim_start_matches("kw_"))
}

fn description(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::p_statement | Rule::c_statement => "a statement",
        Rule::name | Rule::variable | Rule::frame_variable | Rule::binding | Rule::assignment => "a name",
        Rule::fairness => "`fair`",
        Rule::p_process | Rule::c_process => "`process`",
        Rule::p_main => "`begin`",
        Rule::c_main | Rule::c_block | Rule::open_brace => "`{`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::close_square => "`]`",
        Rule::close_brace => "`}`",
        Rule::close_angle => "`>>`",
        Rule::comma => "`,`",
        Rule::semicolon => "`;`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        Rule::member => "`\\in`",
        Rule::becomes => "`:=`",
        _ => return None,
    })
}
