//! The problems that a file's text shows, with no search.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use tlcrs_check::expectation::Header;
use tlcrs_check::mutate::{Mutation, Original, pairs};
use tlcrs_check::{Diagnostic, Location, warnings};
use tlcrs_model::index::{Index, SymbolKind};
use tlcrs_model::{Class, Extras, Failure, FileId, Model, SourceMap, Spec};

use crate::models::{self, ModelFiles};
use crate::place::Place;
use crate::problem::{Problem, Severity, file_name, users};
use crate::text::{line_at, lines, module_name};
use crate::workspace::{Language, Workspace};
use crate::{names, unassigned};

/// The most problems that are shown for one file.
const MOST_PROBLEMS: usize = 500;

#[derive(Default)]
pub struct Findings {
    /// All are in the file itself.
    pub problems: Vec<Problem>,
    /// The files whose change could change them.
    pub reads: BTreeSet<PathBuf>,
}

impl Findings {
    fn read(&mut self, sources: &SourceMap) {
        self.reads.extend(sources.iter().map(|(_, text)| text.path.clone()));
    }
}

pub fn of(workspace: &Workspace, path: &Path) -> Findings {
    let mut found = Findings::default();
    match Language::of(path).unwrap_or(Language::Module) {
        Language::Module if workspace.built_in_at(path).is_some() => {}
        Language::Module => module(workspace, path, &mut found),
        Language::Config => config(workspace, path, &mut found),
        Language::Mutation => mutation(workspace, path, &mut found),
    }
    let mut seen = HashSet::new();
    found.problems.retain(|it| it.place.path == path && seen.insert((it.place.range(), it.message.clone())));
    found.problems.sort_by_key(|problem| problem.place.start);
    found.problems.truncate(MOST_PROBLEMS);
    found
}

fn module(workspace: &Workspace, path: &Path, found: &mut Findings) {
    let mut index = names::index(workspace, path);
    found.read(&index.sources);
    let top = heading(workspace, path);
    let Some(spec) = index.spec.take() else {
        return found.problems = load_problems(&index, &top);
    };
    let files = models::rooted_at(workspace, path);
    found.reads.extend(files.iter().map(|files| files.config.clone()));
    // A config that does not fit has its errors shown in its own file.
    let bound = files.and_then(|files| bind(spec.clone(), &files).ok());
    let Some(model) = bound.or_else(|| spec.bind_open().ok()) else {
        return found.problems = load_problems(&index, &top);
    };
    found.problems.extend(warnings::of_model(&model).iter().map(|it| Problem::of(it, Severity::Warning, &top)));
    found.problems.extend(unassigned::problems(&model));
}

/// The errors and warnings of modules that do not load. The first error of each other file is shown
/// where that module is named.
fn load_problems(index: &Index, top: &Place) -> Vec<Problem> {
    // What does not parse may define any name, so errors of names would mislead.
    let has_gaps = !index.partial.is_empty();
    let (mut problems, mut told) = (Vec::new(), HashSet::new());
    for found in index.diagnostics.iter().filter(|found| !has_gaps || found.class != Class::Semantic) {
        let shown = Diagnostic::from_load(found, &index.sources);
        if found.class == Class::Warning {
            let warnings = warnings::reportable(&index.sources, vec![shown]);
            problems.extend(warnings.iter().map(|warning| Problem::of(warning, Severity::Warning, top)));
            continue;
        }
        let problem = Problem::of(&shown, Severity::Error, top);
        if problem.place.path == top.path {
            problems.push(problem);
        } else if told.insert(problem.place.path.clone()) {
            let is_that_module = |id: usize| {
                index.symbols[id].kind == SymbolKind::Module
                    && found.span.is_some_and(|at| at.file == index.symbols[id].span.file)
            };
            let mentions = index.uses.iter().filter(|(_, id)| is_that_module(*id));
            let mut mentions = mentions.filter_map(|(span, _)| users(&Location::new(&index.sources, *span)));
            problems.push(problem.seen_from(mentions.find(|at| at.path == top.path).unwrap_or_else(|| top.clone())));
        }
    }
    problems
}

fn bind(mut spec: Spec, files: &ModelFiles) -> Result<Model, Failure> {
    let config = spec.read_config(Some(&files.config))?;
    spec.bind(&config, &Extras::default())
}

fn config(workspace: &Workspace, path: &Path, found: &mut Findings) {
    let (text, top) = (workspace.source(path), heading(workspace, path));
    if let Err(message) = Header::parse(&text) {
        let quoted = lines(&text).filter(|(_, line)| message.contains(&format!("`{}`", line.trim()))).last();
        let place = quoted.map_or(top.clone(), |(start, line)| Place::new(path, start..start + line.len()));
        found.problems.push(Problem::new(place, Severity::Error, message));
    }
    let files = models::of_config(workspace, path);
    let spec = files.as_ref().map(|files| Spec::load(&workspace.sources(), &files.spec));
    let note = match files.zip(spec) {
        Some((files, Ok(spec))) => {
            found.read(spec.sources());
            return found.problems.extend(match bind(spec, &files) {
                Ok(model) => {
                    warnings::of_model(&model).iter().map(|it| Problem::of(it, Severity::Warning, &top)).collect()
                }
                Err(failure) => config_errors(&failure, &top),
            });
        }
        Some((files, Err(failure))) => {
            found.read(&failure.sources);
            let error =
                Problem::of(&Diagnostic::from_load(&failure.errors[0], &failure.sources), Severity::Warning, &top);
            let message = format!(
                "the names here are not checked, since {} does not load: {}",
                file_name(&files.spec),
                error.message
            );
            Problem { related: vec![(error.place, error.message)], ..Problem::new(top, Severity::Warning, message) }
        }
        None if !models::has_keyword(&text) => return found.problems.clear(),
        None => Problem {
            hint: Some("name it in a comment, as in `\\* spec: ../specs/Ledger.tla`".to_owned()),
            ..Problem::new(top, Severity::Information, "the names here are not checked, since this config has no spec")
        },
    };
    found.problems.push(note);
    found.problems.extend(tlcrs_syntax::config_errors(&text, FileId::default()).into_iter().map(|error| Problem {
        hint: error.hint,
        ..Problem::new(Place::new(path, error.span.range()), Severity::Error, error.message)
    }));
}

/// An error that is at the spec's text, such as a constant without a value, is the config's fault too.
fn config_errors(failure: &Failure, top: &Place) -> Vec<Problem> {
    let problem = |found, severity| Problem::of(&Diagnostic::from_load(found, &failure.sources), severity, top);
    let errors = failure.errors.iter().map(|error| problem(error, Severity::Error));
    let errors = errors.map(|error| if error.place.path == top.path { error } else { error.seen_from(top.clone()) });
    errors.chain(failure.warnings.iter().map(|warning| problem(warning, Severity::Warning))).collect()
}

fn mutation(workspace: &Workspace, path: &Path, found: &mut Findings) {
    let text = workspace.source(path);
    let error =
        |start: usize, message: String| Problem::new(Place::new(path, line_at(&text, start)), Severity::Error, message);
    let mutation = match Mutation::parse(&text) {
        Ok(mutation) => mutation,
        Err(malformed) => {
            let start = workspace.text(path).offset(lsp_types::Position::new(malformed.line as u32 - 1, 0));
            return found.problems.push(error(start, malformed.message));
        }
    };
    let property = lines(&text).find(|(_, line)| line.contains("property")).map_or(0, |(start, _)| start);
    let marked = lines(&text).filter(|(_, line)| line.trim_start().starts_with('-'));
    let mut marked = marked.map(|(start, _)| start);
    let first_line = |edit: &tlcrs_check::mutate::Edit| marked.by_ref().take(edit.find.len()).min().unwrap_or(0);
    let starts: Vec<usize> = mutation.edits.iter().map(first_line).collect();
    let mut first = None;
    for files in models::of_mutation(workspace, path) {
        found.reads.extend([files.spec.clone(), files.config.clone()]);
        let Ok(original) = Original::load(files.spec(workspace.sources())) else { continue };
        found.read(&original.model.sources);
        let Some((edit, message)) = pairs::misfit(&original, &mutation) else { return };
        let config = (heading(workspace, &files.config), "the config that it was tried with".to_owned());
        first.get_or_insert(Problem {
            related: vec![config],
            ..error(edit.map_or(property, |edit| starts[edit]), message)
        });
    }
    let message = "the edits are not checked, since no model was found that loads";
    found
        .problems
        .push(first.unwrap_or(Problem { severity: Severity::Information, ..error(property, message.into()) }));
}

/// Where to show what is about a whole file: at the name in a module's header, or on the first line.
pub fn heading(workspace: &Workspace, path: &Path) -> Place {
    let text = workspace.source(path);
    Place::new(path, module_name(&text).unwrap_or_else(|| line_at(&text, text.len() - text.trim_start().len())))
}
