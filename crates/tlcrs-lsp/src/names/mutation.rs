//! The names of a mutation.

use super::table::{Kind, Names};
use crate::text::lines;
use crate::tokens::{Token, cursors, tokens};

/// `names` has the symbols of the mutation's spec.
pub fn names(mut names: Names) -> Names {
    let text = names.text.clone();
    // The symbol that the latest `@@` names.
    let mut edited = None;
    for (start, line) in lines(&text) {
        let (end, line) =
            (start + line.len(), line.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}'));
        let after = |mark| line.strip_prefix(mark).map(|rest: &str| tokens(&text, end - rest.len()..end));
        if let Some(words) = after("property:") {
            cursors(&words).for_each(|it| names.resolve(it, |names, token| names.member(names.root, &token.text)));
        } else if let Some(words) = after("@@") {
            edited = target(&mut names, &words);
        } else if let Some(words) = after("-").or_else(|| after("+")) {
            cursors(&words).for_each(|it| names.resolve(it, |names, token| inside(names, edited?, &token.text)));
            names.tokens.extend(words);
        }
    }
    names
}

/// `Name`, `Module!Name` or `name:`.
fn target(names: &mut Names, words: &[Token]) -> Option<usize> {
    let (module, name) = match words {
        [module, bang, name, ..] if bang.text == "!" => {
            let id = names.module_named(&module.text)?;
            names.add_use(module.range.clone(), id);
            (Some(id), name)
        }
        _ => (names.root, words.first()?),
    };
    let elsewhere = || {
        let is_edited = |kind| !matches!(kind, Kind::Module | Kind::Parameter | Kind::Bound | Kind::Variable);
        names.symbols.iter().position(|symbol| symbol.name == name.text && is_edited(symbol.kind))
    };
    let id = names.member(module, &name.text).or_else(elsewhere)?;
    names.add_use(name.range.clone(), id);
    Some(id)
}

/// What a name means in the text of a definition.
fn inside(names: &Names, edited: usize, name: &str) -> Option<usize> {
    let edited = &names.symbols[edited];
    let (path, extent) = (&edited.place.path, &edited.extent);
    let in_module = || names.modules_at(path, extent.start).into_iter().find_map(|it| it.members.get(name).copied());
    names.local(name, path, |scope| scope.start < extent.end && extent.start < scope.end).or_else(in_module)
}
