//! Quick fixes.

use std::path::Path;

use tlcrs_check::warnings::{WarningKind, comment_that_allows};
use tlcrs_model::FileId;
use tlcrs_pluscal::{Checksums, Document, Options, Status};

use super::unchanged;
use crate::layout::keep_alignment;
use crate::names::{self, Names};
use crate::place::{Edit, Place, difference};
use crate::problem::{Fix, Problem, Remedy, Severity};
use crate::text::{find_word, is_word, line_at, module_name, newline};
use crate::tokens::cursors;
use crate::workspace::{Language, Workspace, stem};

/// The fixes for some lines and the problems on them, each with the problem that it mends.
pub fn of<'p>(workspace: &Workspace, lines: &Place, problems: &'p [Problem]) -> Vec<(Option<&'p Problem>, Fix)> {
    let mut found = Vec::new();
    if !problems.is_empty() {
        let names = names::of(workspace, &lines.path);
        for problem in problems {
            let fixes = remedy(&names, problem).into_iter().chain(extends(workspace, &names, problem));
            let fixes = fixes.chain(spelling(&names, problem)).chain(allowance(&names, problem));
            found.extend(fixes.map(|fix| (Some(problem), fix)));
        }
    }
    let text = workspace.source(&lines.path);
    let is_about_it = |problem: &&Problem| problem.message.contains("translation");
    let problem = problems.iter().find(is_about_it);
    found.extend(translation(&text, lines, problem.is_some()).map(|fix| (problem, fix)));
    found.sort_by_key(|(_, fix)| fix.title.starts_with("Allow "));
    found.dedup_by(|a, b| a.1 == b.1);
    found
}

fn fix(title: String, path: &Path, edits: Vec<Edit>) -> Fix {
    Fix { title, files: vec![(path.to_owned(), edits)] }
}

fn remedy(names: &Names, problem: &Problem) -> Option<Fix> {
    match problem.remedy.as_ref()? {
        Remedy::Edits(fix) => Some(fix.clone()),
        Remedy::Unchanged(variables) => {
            // An action of another module may not know the variables that this spec adds to it.
            variables.iter().all(|name| names.lookup(name, problem.place.start).is_some()).then_some(())?;
            let edits = unchanged::edits(&names.text, problem.place.range(), variables)?;
            let edits = keep_alignment(&names.text, &names.tokens, edits)?;
            Some(fix(format!("Add {} to UNCHANGED", variables.join(", ")), &names.path, edits))
        }
    }
}

/// Silences a warning by a comment on the line above it.
fn allowance(names: &Names, problem: &Problem) -> Option<Fix> {
    let kind = WarningKind::named(problem.code.as_ref()?)?;
    let line = line_at(&names.text, names.text.floor_char_boundary(problem.place.start));
    // A comment there would count as an edit of the translation.
    names.translation.as_ref().is_none_or(|block| !block.contains(&line.start)).then_some(())?;
    let written = &names.text[line.clone()];
    let indent = &written[..written.len() - written.trim_start().len()];
    let start = line.start + written.len() - written.trim_start_matches('\u{FEFF}').len();
    let comment = format!("{indent}{}{}", comment_that_allows(kind), newline(&names.text));
    Some(fix(format!("Allow {} here", kind.name()), &names.path, vec![Edit::insert(start, comment)]))
}

/// Takes the hint ``did you mean `Name`?`` at its word.
fn spelling(names: &Names, problem: &Problem) -> Option<Fix> {
    let (_, rest) = problem.hint.as_ref()?.split_once("did you mean `")?;
    let (meant, _) = rest.split_once("`?")?;
    let written = names.text.get(problem.place.range())?;
    (is_word(written) && is_word(meant) && written != meant).then_some(())?;
    let edits = keep_alignment(&names.text, &names.tokens, vec![Edit::new(problem.place.range(), meant)])?;
    Some(fix(format!("Change `{written}` to `{meant}`"), &names.path, edits))
}

/// Extends the built-in module that the hint names, or a module beside this one that defines the name.
fn extends(workspace: &Workspace, names: &Names, problem: &Problem) -> Vec<Fix> {
    let hint = problem.hint.as_deref().unwrap_or_default();
    let built_in = hint.strip_suffix(" to EXTENDS").and_then(|rest| rest.rsplit(' ').next()).map(str::to_owned);
    let name = names.text.get(problem.place.range()).unwrap_or_default();
    let is_unknown = problem.severity == Severity::Error && problem.message == format!("`{name}` is not defined");
    let defines_it = |path: &&Path| {
        let defines = |other: Names| {
            let is_own = other.member(other.root, name).is_some_and(|id| other.symbols[id].place.path == *path);
            is_own && other.symbols.iter().all(|symbol| symbol.place.path != names.path)
        };
        find_word(&workspace.source(path), name).next().is_some() && defines(names::of(workspace, path))
    };
    let beside = workspace.files(Language::Module).filter(|path| is_unknown && path.parent() == names.path.parent());
    let modules = built_in.into_iter().chain(beside.filter(defines_it).map(stem));
    let extend = |module: String| {
        Some(fix(format!("Add {module} to EXTENDS"), &names.path, vec![extension(names, problem, &module)?]))
    };
    modules.filter_map(extend).collect()
}

fn extension(names: &Names, problem: &Problem, module: &str) -> Option<Edit> {
    let around = names.modules_at(&names.path, problem.place.start);
    let name = around.first().map(|module| module.place.range()).or_else(|| module_name(&names.text))?;
    // After the name come the header's dashes.
    let dashes = cursors(&names.tokens).find(|it| it.token().range.start >= name.end)?;
    if dashes.text(1) != "EXTENDS" {
        let end = line_at(&names.text, dashes.token().range.end).end;
        let is_alone = names.text[dashes.token().range.end..end].trim().is_empty();
        let (at, newline) = (if is_alone { end } else { dashes.token().range.end }, newline(&names.text));
        return Some(Edit::insert(at, format!("{newline}EXTENDS {module}{}", if is_alone { "" } else { newline })));
    }
    let last = (2..).step_by(2).find(|&ahead| dashes.text(ahead + 1) != ",")?;
    Some(Edit::insert(names.tokens.get(dashes.at + last as usize)?.range.end, format!(", {module}")))
}

/// Offered on the algorithm, on the translation's first line, and where a problem speaks of it.
fn translation(text: &str, lines: &Place, has_problem: bool) -> Option<Fix> {
    let document = Document::find(text, FileId::default()).filter(Document::has_algorithm)?;
    let review = document.review(&Options::default()).ok()?;
    let is_near = |span: tlcrs_model::Span| span.range().start <= lines.end && lines.start <= span.range().end;
    (has_problem || is_near(review.translation.outline.span) || is_near(document.marker_span())).then_some(())?;
    let title = match review.status {
        Status::Current => return None,
        Status::Missing => "Write the translation of the algorithm",
        Status::Stale(_) => "Update the stale translation",
        Status::Edited(_) | Status::Unverified(_) => {
            "Replace the translation by the algorithm's, and lose any edits to it"
        }
    };
    let new = document.rewrite(&review.translation, Checksums::Add).ok()?;
    Some(fix(title.to_owned(), &lines.path, difference(text, &new)))
}
