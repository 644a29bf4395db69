//! The names of a config.

use std::ops::Range;

use tlcrs_syntax::FileId;

use super::table::Names;
use crate::text::{find_word, word_after};
use crate::tokens::{Cursor, Token, tokens};
use crate::workspace::stem;

/// `names` has the symbols of the config's spec.
pub fn names(mut names: Names) -> Names {
    names.tokens = add(0..names.text.len(), &mut names);
    // `\* expect: violated:Name` must follow a rename.
    let text = names.text.clone();
    for word in find_word(&text, "violated").filter(|word| text[word.end..].starts_with(':')) {
        let range = word_after(&text, word.end + 1);
        names.member(names.root, &text[range.clone()]).into_iter().for_each(|id| names.add_use(range.clone(), id));
    }
    names
}

/// Adds those of a module's block `---- CONFIG Name ----`.
pub fn add_embedded(names: &mut Names) {
    if let Ok(Some(config)) = tlcrs_syntax::parse_embedded_config(&names.text, FileId::default(), &stem(&names.path)) {
        add(config.span.range(), names);
    }
}

fn add(part: Range<usize>, names: &mut Names) -> Vec<Token> {
    let tokens = tokens(&names.text, part);
    let mut cursor = Cursor { tokens: &tokens, at: 0 };
    while cursor.at < tokens.len() {
        if let Some(module) = module_after(cursor).and_then(|name| names.module_named(name)) {
            names.add_use(tokens[cursor.at + 2].range.clone(), module);
        }
        let last = if module_after(cursor).is_some() { cursor.next().closer() } else { cursor };
        cursor = match cursor.text(0) {
            // Words in a value, or in the arguments of an entry, are model values.
            "=" => last.next().closer(),
            "(" => cursor.closer(),
            "<-" => last,
            _ => {
                names.resolve(cursor, |names, token| {
                    let module = module_after(cursor.next()).map_or(names.root, |name| names.module_named(name));
                    names.member(module, &token.text)
                });
                cursor
            }
        }
        .next();
    }
    tokens
}

/// The `M` of `= [M]` or `<- [M]`.
fn module_after(cursor: Cursor<'_>) -> Option<&str> {
    (matches!(cursor.text(0), "=" | "<-") && cursor.text(1) == "[" && cursor.text(3) == "]").then(|| cursor.text(2))
}
