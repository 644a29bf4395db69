//! Syntax errors. The grammars accept any text: where something is missing they match an empty rule
//! such as `no_then`. This file turns the first such match into a message.

use std::char::REPLACEMENT_CHARACTER;

use super::{Pair, Pairs, Result, Rule, Source};
use crate::config::keyword_resembling;
use crate::{LineIndex, Span, SyntaxError};

/// Fails if the grammar marked a fault anywhere in `pairs`.
pub(super) fn first_fault(source: Source, pairs: Pairs) -> Result<()> {
    let mut all = pairs.clone().flatten().enumerate();
    let Some((index, pair)) = all.find(|(_, pair)| is_fault(pair.as_rule()) || undecoded_in_string(pair).is_some())
    else {
        return Ok(());
    };
    let found = source.token_at(source.span(&pair).start);
    let undecoded =
        undecoded_in_string(&pair).or(source.text[found.range()].starts_with(REPLACEMENT_CHARACTER).then_some(0));
    if let Some(offset) = undecoded {
        let start = found.start as usize + offset;
        let span = Span::new(source.file, start, start + REPLACEMENT_CHARACTER.len_utf8());
        let hint = "save the file as UTF-8; only comments may hold other bytes";
        return Err(SyntaxError::new(span, "this character is not saved as UTF-8").with_hint(hint));
    }
    let holds_fault = |outer: &Pair| outer.clone().into_inner().any(|inner| inner == pair);
    let before: Vec<Pair> = pairs.flatten().take(index).collect();
    let parent = before.into_iter().rfind(holds_fault).unwrap_or_else(|| pair.clone());
    Err(Fault { source, rule: pair.as_rule(), found, parent }.explain())
}

/// Where a string has the mark of a byte that could not be decoded. Two different strings might
/// otherwise become equal.
fn undecoded_in_string(pair: &Pair) -> Option<usize> {
    (pair.as_rule() == Rule::string).then(|| pair.as_str().find(REPLACEMENT_CHARACTER))?
}

fn is_fault(rule: Rule) -> bool {
    matches!(rule, Rule::unclosed_comment | Rule::unclosed_string) || expectation(rule).is_some()
}

fn expectation(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::no_arrow => "`->`",
        Rule::no_bang => "`!`",
        Rule::no_binding => "`=` or `<-`",
        Rule::no_close_angle => "`>>`",
        Rule::no_close_brace => "`}`",
        Rule::no_close_paren => "`)`",
        Rule::no_close_square => "`]`",
        Rule::no_colon => "`:`",
        Rule::no_dashes => "`----` after the module's name",
        Rule::no_defines => "`==`",
        Rule::no_definition => "a definition",
        Rule::no_else => "`ELSE`",
        Rule::no_end_of_text => "the end of the expression",
        Rule::no_equals => "`=`",
        Rule::no_expression => "an expression",
        Rule::no_gets => "`<-`",
        Rule::no_in => "`IN` or another definition",
        Rule::no_integer => "an integer",
        Rule::no_maps_to => "`|->`",
        Rule::no_name => "a name",
        Rule::no_operator => "an infix or postfix operator",
        Rule::no_path => "`[` or `.`",
        Rule::no_placeholder => "`_`",
        Rule::no_prove => "`PROVE`",
        Rule::no_section => "a keyword such as SPECIFICATION, CONSTANT or INVARIANT",
        Rule::no_selector => "a name or a position after `!`",
        Rule::no_square_form => "`|->`, `->`, `EXCEPT` or `]_`",
        Rule::no_then => "`THEN`",
        Rule::no_unit => "a definition or a declaration",
        Rule::no_value => "a value",
        _ => return None,
    })
}

struct Fault<'t> {
    source: Source<'t>,
    rule: Rule,
    /// The token at which the text went wrong.
    found: Span,
    /// The construct that was being read.
    parent: Pair<'t>,
}

impl Fault<'_> {
    fn explain(&self) -> SyntaxError {
        self.unclosed()
            .or_else(|| self.equals_for_defines())
            .or_else(|| self.misspelt_keyword())
            .unwrap_or_else(|| self.unexpected())
    }

    fn found_text(&self) -> &str {
        &self.source.text[self.found.range()]
    }

    fn unclosed(&self) -> Option<SyntaxError> {
        let rest = &self.source.text[self.found.start as usize..];
        let (length, message, hint) = match self.rule {
            Rule::unclosed_comment => {
                (2, "this comment is never closed", "comments nest, so every `(*` inside it needs its own `*)`")
            }
            Rule::unclosed_string => (1, "this string is not closed on its line", "end it with `\"`"),
            Rule::no_unit if rest.is_empty() => return Some(SyntaxError::unclosed_module(self.found)),
            _ => return None,
        };
        let span = Span { end: self.found.start + length, ..self.found };
        Some(SyntaxError::new(span, message).with_hint(hint))
    }

    /// `Init = …` reads as the start of a definition of the operator `=`.
    fn equals_for_defines(&self) -> Option<SyntaxError> {
        if self.parent.as_rule() != Rule::definition {
            return None;
        }
        let second = self.parent.clone().into_inner().nth(1)?;
        let span = match self.rule {
            Rule::no_name | Rule::no_defines if second.as_str() == "=" => self.source.span(&second),
            Rule::no_defines if self.found_text() == "=" => self.found,
            _ => return None,
        };
        let hint = "if this continues the formula above, a `/\\` or `\\/` is missing before it";
        Some(SyntaxError::new(span, "a definition is written with `==`, not `=`").with_hint(hint))
    }

    fn misspelt_keyword(&self) -> Option<SyntaxError> {
        let span = match self.rule {
            Rule::no_section => self.found,
            Rule::no_binding => self.source.token_at(self.source.span(&self.parent).start),
            _ => return None,
        };
        let word = &self.source.text[span.range()];
        let keyword = keyword_resembling(word)?;
        let error = SyntaxError::new(span, format!("`{word}` is not a keyword of configs"));
        Some(error.with_hint(format!("did you mean `{keyword}`?")))
    }

    fn unexpected(&self) -> SyntaxError {
        let expected = expectation(self.rule).unwrap_or_default();
        let found = match self.found_text().chars().next() {
            None => "the end of the text".to_owned(),
            Some(odd) if odd.is_control() || odd.is_whitespace() || odd == '\u{FEFF}' => {
                format!("the invisible character U+{:04X}", u32::from(odd))
            }
            Some('=') if self.found_text().len() >= 4 => "the module's closing line".to_owned(),
            Some(_) => format!("`{}`", self.found_text()),
        };
        let message = format!("expected {expected}, but found {found}");
        SyntaxError { span: self.found, message, hint: self.hint() }
    }

    fn hint(&self) -> Option<String> {
        let before = &self.source.text[..self.found.start as usize];
        let hint = match (self.rule, self.found_text()) {
            (Rule::no_section, ",") => "a config separates names and entries by spaces, not commas",
            (Rule::no_binding, "==") => "a config gives a constant its value with `=`",
            (Rule::no_section | Rule::no_binding, _) => {
                "a config holds only names and plain values: define a formula in the module, \
                 and name it here"
            }
            _ if before.trim_end().ends_with("!=") => "inequality is written `#` or `/=`",
            (Rule::no_else, _) => "every IF needs an ELSE",
            (Rule::no_unit, "EXTENDS") => "a module has one EXTENDS, right after its header",
            (Rule::no_unit | Rule::no_end_of_text | Rule::no_then, "==") => {
                "`==` starts a definition: compare with `=`, or finish the formula before this one"
            }
            (Rule::no_unit, "=") => "a module ends with at least four `=`",
            (Rule::no_unit | Rule::no_close_paren, "<-") => "for less than a negative, write `< -`",
            (Rule::no_expression, "!") => "negation is written `~`",
            (Rule::no_close_angle | Rule::no_close_brace, _) | (Rule::no_close_paren | Rule::no_close_square, _) => {
                return self.opening_bracket();
            }
            (_, found) if self.found.start as usize == self.source.end && found.starts_with(char::is_alphabetic) => {
                return Some(format!("`{found}` starts something new, so what stands before it is unfinished"));
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }

    fn opening_bracket(&self) -> Option<String> {
        let text = self.source.text;
        let start = self.source.span(&self.parent).start;
        let bracket = start + self.parent.as_str().find(['(', '[', '{', '<', '⟨', '〈'])? as u32;
        let at = LineIndex::new(text).position(text, bracket);
        Some(format!("the bracket at line {}, column {} is still open", at.line, at.column))
    }
}
