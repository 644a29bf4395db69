//! Reads a config a section, or a constant's entry, at a time.

use super::token::tokens;
use super::{habits, refused_parts};
use crate::SyntaxError;
use crate::config::{Config, extend, keyword_resembling};
use crate::grammar::{Rule, Source, parse_in_place, with_stack};

/// The errors of the config that begins at `start`. `first` is what parsing it whole has found.
pub(crate) fn config(source: Source, start: usize, first: SyntaxError) -> Vec<SyntaxError> {
    let errors: Vec<_> = with_stack(source, || {
        let (mut cuts, mut entries) = (vec![start], Vec::new());
        let (mut in_constants, mut in_list) = (false, false);
        let tokens = tokens(source, start);
        for (index, token) in tokens.iter().enumerate() {
            let after = tokens.get(index + 1).map_or("", |next| next.text);
            let is_keyword = source.window(token.start(), token.span.end as usize).starts_with(Rule::section_start);
            let is_entry = in_constants && !is_keyword && matches!(after, "=" | "<-" | "==" | ":=" | ":" | "(");
            let is_misspelt = !in_list && !is_entry && keyword_resembling(token.text).is_some();
            if token.lines_down > 0 && index > 0 && (is_keyword || is_entry || is_misspelt) {
                cuts.push(token.start());
                entries.extend(is_entry.then_some(token.start()));
            }
            if is_keyword || is_misspelt && (token.lines_down > 0 || index == 0) {
                let keyword = keyword_resembling(token.text).unwrap_or(token.text);
                in_constants = keyword.starts_with("CONSTANT");
                in_list = ["INVARIANT", "PROPERT", "CONSTRAINT", "POS"].iter().any(|list| keyword.contains(list));
            }
        }
        cuts.push(source.text.len());
        let mut config = Config::default();
        let refused = refused_parts(&cuts, |part| {
            let rule = if entries.binary_search(&part.start).is_ok() { Rule::config_part } else { Rule::config_file };
            let source = source.window(part.start, part.end);
            parse_in_place(source, rule, |pair| extend(&mut config, source, pair))
        });
        refused.into_iter().map(|(part, error)| habits::in_config(&tokens, part, error)).collect()
    });
    if errors.is_empty() { vec![first] } else { errors }
}
