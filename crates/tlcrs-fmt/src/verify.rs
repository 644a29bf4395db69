//! Checks that a formatted text says what the original does. Columns carry meaning in TLA+, so the
//! same tokens can be another formula.

use std::fmt::Debug;

use tlcrs_syntax::ast::{Module, SourceFile};
use tlcrs_syntax::{FileId, Span, parse_file, tokens};

use crate::kept::pinned_algorithm;

/// The tree of `formatted`, or the place in the original whose meaning it has changed.
pub(crate) fn reparse(text: &str, original: &SourceFile, formatted: &str) -> Result<SourceFile, Span> {
    let whole = original.main.name.span;
    let tree = parse_file(formatted, FileId::default()).map_err(|_| whole)?;
    let position = |text| pinned_algorithm(text).map(|(_, position)| position);
    if tree.others.len() != original.others.len() || position(text) != position(formatted) {
        return Err(whole);
    }
    compare((text, &original.main), (formatted, &tree.main))?;
    for (old, new) in original.others.iter().zip(&tree.others) {
        match (&old.module, &new.module) {
            (Ok(old), Ok(new)) => compare((text, old), (formatted, new))?,
            (Err(_), Err(_)) => {}
            _ => return Err(old.name.span),
        }
    }
    Ok(tree)
}

fn compare((old_text, old): (&str, &Module), (new_text, new): (&str, &Module)) -> Result<(), Span> {
    if let Some((unit, _)) = old.units.iter().zip(&new.units).find(|(old, new)| shape(old) != shape(new)) {
        return Err(unit.span);
    }
    let (old_contents, new_contents) = (contents(&old_text[old.span.range()]), contents(&new_text[new.span.range()]));
    // The order of the vocabulary decides the order of strings, and so what CHOOSE chooses.
    let is_same = old.units.len() == new.units.len()
        && old.vocabulary == new.vocabulary
        && old_contents.is_some()
        && old_contents == new_contents;
    if is_same { Ok(()) } else { Err(old.name.span) }
}

/// A tree without its positions. Going by its `Debug` form covers every field that it has or gains.
fn shape(tree: &impl Debug) -> String {
    let text = format!("{tree:?}");
    let mut parts = text.split("Span { file: FileId(0), start: ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |shape, part| shape + part.split_once('}').map_or(part, |(_, rest)| rest))
}

/// The text of a module's tokens, those of proofs too, and the words of its comments.
fn contents(module: &str) -> Option<(String, Vec<&str>)> {
    let (mut code, mut comments, mut end) = (String::new(), Vec::new(), 0);
    for token in tokens(module, FileId::default()).ok()? {
        let range = token.span.range();
        comments.extend(module[end..range.start].split_whitespace());
        end = range.end;
        let spelling = &module[range];
        code += ["----", "===="].into_iter().find(|rule| spelling.starts_with(rule)).unwrap_or(spelling);
    }
    Some((code, comments))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(old: &str, new: &str) -> bool {
        let [old, new] = [old, new].map(|body| format!("---- MODULE M ----\n{body}\n===="));
        reparse(&old, &parse_file(&old, FileId::default()).unwrap(), &new).is_ok()
    }

    #[test]
    fn only_a_change_of_layout_is_accepted() {
        let old = "A == \\/ a\n     \\/ b\n     => c \\* why\nTHEOREM A BY DEF A";
        assert!(accepts(old, &old.replace("\n     ", "\n ").replace("== ", "==\n ")));
        assert!(!accepts(old, &old.replace("=> c", "   => c")));
        assert!(!accepts(old, &old.replace("\\* why", "")));
        assert!(!accepts(old, &old.replace("BY DEF A", "BY A")));
        assert!(!accepts(old, &old.replace("=> c", "=>")));
    }
}
