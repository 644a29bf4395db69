//! Renames a symbol in every file, and refuses if the spec would not mean what it did.

use std::path::{Path, PathBuf};

use tlcrs_model::index::Index;
use tlcrs_model::{FileId, Sources};
use tlcrs_pluscal::{Checksums, Document, Options, Status};
use tlcrs_syntax::ast::ExprKind;

use super::references::files_that_may_see;
use crate::layout::keep_alignment;
use crate::names::{self, Kind, Names, Symbol};
use crate::place::{Edit, apply, difference};
use crate::problem::file_name;
use crate::text::{find_word, is_word};
use crate::workspace::{Language, Workspace};

/// The error says why a symbol cannot have another name.
pub fn admit(workspace: &Workspace, symbol: &Symbol) -> Result<(), String> {
    let name = &symbol.name;
    Err(match symbol.kind {
        _ if workspace.built_in_at(&symbol.place.path).is_some() => format!("`{name}` is built in"),
        _ if !workspace.has(&symbol.place.path) => format!("`{name}` is defined in a jar"),
        _ if symbol.is_generated => format!("`{name}` is made by the translation of the algorithm"),
        _ if !is_word(name) => format!("`{name}` is a symbol, and only identifiers are renamed"),
        Kind::Module => format!("`{name}` is a module, which must keep the name of its file"),
        _ => return Ok(()),
    })
}

pub fn edits(
    workspace: &Workspace,
    origin: &Names,
    symbol: &Symbol,
    new: &str,
) -> Result<Vec<(PathBuf, Vec<Edit>)>, String> {
    admit(workspace, symbol)?;
    let parsed = tlcrs_syntax::parse_expression(new, FileId::default());
    if !is_word(new) || !parsed.is_ok_and(|parsed| matches!(parsed.expr.kind, ExprKind::Name(_))) {
        return Err(format!("`{new}` is not an identifier of TLA+"));
    }
    if tlcrs_syntax::config::KEYWORDS.contains(&new) {
        return Err(format!("`{new}` is a keyword of configs"));
    }
    let is_concerned = |path: &PathBuf| {
        let text = workspace.source(path);
        [&symbol.name, new, "INSTANCE"].iter().any(|word| text.contains(word)) || *path == symbol.place.path
    };
    let seeing = files_that_may_see(workspace, origin, symbol);
    let (mut files, mut sources) = (Vec::new(), workspace.sources());
    for path in seeing.iter().filter(|path| is_concerned(path)) {
        let names = names::of(workspace, path);
        let edits = in_file(&names, symbol, new).map_err(|reason| format!("in {}, {reason}", file_name(path)))?;
        if !edits.is_empty() {
            sources = sources.with_text(path, apply(&names.text, &edits));
            files.push((path.clone(), edits));
        }
    }
    let modules = seeing.iter().filter(|path| Language::of(path).is_none_or(|language| language == Language::Module));
    for path in modules {
        no_new_problems(&workspace.sources(), &sources, path)?;
    }
    Ok(files)
}

fn in_file(names: &Names, symbol: &Symbol, new: &str) -> Result<Vec<Edit>, String> {
    let is_translation = |start: usize| names.translation.as_ref().is_some_and(|block| block.contains(&start));
    let uses = names.uses_of(&symbol.place).filter(|range| !is_translation(range.start));
    let mut edits: Vec<Edit> =
        uses.map(|range| Edit::new(range, new)).chain(substitutions(names, symbol, new)).collect();
    let quoted = format!("\"{}\"", symbol.name);
    let sees_it = || names.symbols.iter().any(|other| other.place == symbol.place);
    let is_quoted = || names.tokens.iter().any(|token| token.text == quoted && !is_translation(token.range.start));
    if matches!(symbol.kind, Kind::Label | Kind::Procedure) && is_quoted() && sees_it() {
        return Err(format!("the string {quoted} may stand for `{}`, and would be left behind", symbol.name));
    }
    if names.has_guesses && sees_it() && find_word(&names.text, &symbol.name).next().is_some() {
        return Err("a syntax error or a missing module may hide uses of the name: mend it first".to_owned());
    }
    if edits.is_empty() || Language::of(&names.path) == Some(Language::Config) {
        edits.sort_by_key(|edit| edit.range.start);
        return Ok(edits);
    }
    let edits = keep_alignment(&names.text, &names.tokens, edits).ok_or("the bullets would group otherwise")?;
    let algorithm = names.algorithm.clone().unwrap_or_default();
    let is_translated = edits.iter().any(|edit| algorithm.contains(&edit.range.start))
        || names.uses_of(&symbol.place).any(|range| is_translation(range.start));
    match is_translated {
        true => with_translation(&names.text, edits),
        false => Ok(edits),
    }
}

/// An INSTANCE that took the symbol for its namesake, or the other way round, must now say so.
fn substitutions(names: &Names, symbol: &Symbol, new: &str) -> Vec<Edit> {
    let is_it = |id: usize| names.symbols[id].place == symbol.place;
    let changed = names.implied.iter().filter(|implied| is_it(implied.declared) != is_it(implied.namesake));
    let edit = |implied: &names::Implied| {
        let (declared, substitute) = if is_it(implied.declared) { (new, &*symbol.name) } else { (&*symbol.name, new) };
        match implied.first_substitution {
            Some(start) => Edit::insert(start, format!("{declared} <- {substitute}, ")),
            None => Edit::insert(implied.end, format!(" WITH {declared} <- {substitute}")),
        }
    };
    changed.map(edit).collect()
}

/// A translation that was current is made anew. One that is stale or missing is not what is checked.
fn with_translation(text: &str, edits: Vec<Edit>) -> Result<Vec<Edit>, String> {
    let first =
        |errors: Vec<tlcrs_pluscal::Diagnostic>| format!("the algorithm would have an error: {}", errors[0].message);
    let Some(old) = Document::find(text, FileId::default()) else { return Ok(edits) };
    let review = old.review(&Options::default()).map_err(first)?;
    match review.status {
        Status::Missing | Status::Stale(_) => return Ok(edits),
        Status::Current => {}
        Status::Edited(_) | Status::Unverified(_) => return Err("the translation is not that of the algorithm".into()),
    }
    let renamed = apply(text, &edits);
    let new = Document::find(&renamed, FileId::default()).ok_or("the algorithm would be lost")?;
    let translation = new.translate(&review.translation.options).map_err(first)?;
    Ok(difference(text, &new.rewrite(&translation, Checksums::OnlyUpdate).map_err(|error| first(vec![error]))?))
}

/// No name hides another in TLA+, so a new one that is captured or taken gives an error or a warning.
fn no_new_problems(before: &Sources, after: &Sources, module: &Path) -> Result<(), String> {
    let now = Index::load(after, module).diagnostics;
    if now.is_empty() {
        return Ok(());
    }
    let known = Index::load(before, module).diagnostics;
    let is_new = |found: &&tlcrs_model::Diagnostic| known.iter().all(|old| old.message != found.message);
    match now.len() > known.len() {
        true => Err(format!("in {}, {}", file_name(module), now.iter().find(is_new).unwrap_or(&now[0]).message)),
        false => Ok(()),
    }
}
