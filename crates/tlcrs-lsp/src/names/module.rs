//! The names of a module, from the resolver's index.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use tlcrs_model::index::{self, Index, SymbolKind};
use tlcrs_model::{Class, FileId, SourceKind, SourceText, Span};

use super::algorithm::Algorithm;
use super::guess;
use super::table::{Implied, Kind, Names, Symbol};
use crate::place::Place;
use crate::text::module_name;
use crate::tokens::{Token, cursors, tokens};
use crate::workspace::Workspace;

/// One file of an index.
struct File<'i> {
    path: PathBuf,
    source: &'i SourceText,
    algorithm: Option<Algorithm>,
}

impl File<'_> {
    /// Where the algorithm has the name that stands at `span` of its translation.
    fn copied_from(&self, span: Span) -> Option<Range<usize>> {
        let origin = self.source.pluscal.as_ref()?.origin(span)?;
        let text = &self.source.text;
        (text[origin.range()] == text[span.range()]).then(|| self.written(origin))
    }

    fn written(&self, span: Span) -> Range<usize> {
        self.source.in_written(span).range()
    }

    fn is_translation(&self, span: Span) -> bool {
        let is_mapped = self.source.pluscal.as_ref().is_some_and(|module| module.origin(span).is_some());
        let block = self.algorithm.as_ref().and_then(|algorithm| algorithm.translation.as_ref());
        is_mapped || block.is_some_and(|block| block.contains(&self.written(span).start))
    }

    /// Whether the text at `span` is only in memory.
    fn is_unwritten(&self, span: Span) -> bool {
        let module = self.source.pluscal.as_ref();
        module.is_some_and(|module| module.is_translated_in_memory() && module.origin(span).is_some())
    }

    /// A symbol of the translation is at the part of the algorithm that declares it.
    fn symbol(&self, found: &index::Symbol) -> Symbol {
        let mut symbol = Symbol {
            extent: self.written(found.extent),
            arity: found.arity,
            level: found.level,
            scope: found.scope.map(|scope| self.written(scope)),
            ..Symbol::new(&found.name, kind(found.kind), Place::new(&self.path, self.written(found.span)))
        };
        if !self.is_translation(found.span) {
            return symbol;
        }
        let declared = self.algorithm.as_ref().filter(|_| found.scope.is_none());
        if let Some(declared) = declared.and_then(|algorithm| algorithm.translated_as(&found.name)) {
            (symbol.place, symbol.extent, symbol.kind) =
                (declared.place.clone(), declared.extent.clone(), declared.kind);
        } else if let Some(range) = self.copied_from(found.span) {
            let origin = |span| Some(self.written(self.source.pluscal.as_ref()?.origin(span)?));
            let extent = origin(found.extent).filter(|extent| extent.start <= range.start && range.end <= extent.end);
            symbol.extent = extent.unwrap_or(range.clone());
            symbol.scope = found.scope.and_then(origin).or(symbol.scope);
            symbol.place = Place::new(&self.path, range);
        } else {
            symbol.is_generated = true;
        }
        symbol
    }
}

fn kind(kind: SymbolKind) -> Kind {
    match kind {
        SymbolKind::Module => Kind::Module,
        SymbolKind::Instance => Kind::Instance,
        SymbolKind::Constant => Kind::Constant,
        SymbolKind::Variable => Kind::Variable,
        SymbolKind::Operator => Kind::Operator,
        SymbolKind::Assumption => Kind::Assumption,
        SymbolKind::Theorem => Kind::Theorem,
        SymbolKind::Parameter => Kind::Parameter,
        SymbolKind::Bound => Kind::Bound,
    }
}

pub fn names(workspace: &Workspace, path: &Path, index: &Index) -> Names {
    let files = index.sources.iter().map(|(id, source)| {
        let is_built_in = source.kind == SourceKind::BuiltIn;
        let path = if is_built_in { workspace.built_in_path(&source.path) } else { source.path.clone() };
        (id, File { algorithm: Algorithm::find(&path, source), path, source })
    });
    let mut files: HashMap<FileId, File> = files.collect();
    let mut names = Names::new(workspace, path);
    for found in &index.symbols {
        let members = found.members.iter().map(|&member| (index.symbols[member].name.clone(), member)).collect();
        names.add(Symbol { members, ..files[&found.span.file].symbol(found) });
    }
    let Some((id, file)) = files.extract_if(|_, file| file.path == path).next() else {
        return names;
    };
    names.text = file.source.written().clone();
    names.root = names.symbols.iter().position(|symbol| symbol.kind == Kind::Module && symbol.place.path == path);
    names.has_guesses =
        index.diagnostics.iter().any(|it| it.class == Class::Syntax && it.span.is_some_and(|at| at.file == id));
    for &(span, symbol) in index.uses.iter().filter(|(span, _)| span.file == id) {
        let in_file = (!file.is_unwritten(span)).then(|| file.written(span));
        file.copied_from(span).into_iter().chain(in_file).for_each(|range| names.add_use(range, symbol));
    }
    let defined_at = |span| index.uses.binary_search_by_key(&span, |(span, _)| *span).ok().map(|at| index.uses[at].1);
    names.implied.extend(index.implied.iter().filter(|it| it.statement.file == id).filter_map(|it| {
        let (declared, namesake) = (defined_at(it.declared)?, defined_at(it.namesake)?);
        let first_substitution = it.first_substitution.map(|name| file.written(name).start);
        Some(Implied { declared, namesake, end: file.written(it.statement).end, first_substitution })
    }));

    let units = index.units.iter().filter(|unit| unit.file == id && !file.is_unwritten(**unit));
    let mut units: Vec<_> = units.map(|&unit| file.written(unit)).collect();
    units.sort_by_key(|unit| unit.start);
    names.tokens = module_tokens(&names);
    if let Some(algorithm) = &file.algorithm {
        names.tokens.retain(|token| !algorithm.extent.contains(&token.range.start));
    }
    let is_partial = index.partial.contains(&id) || names.root.is_none();
    add_between_units(&mut names, &units, is_partial);
    if let Some(algorithm) = file.algorithm {
        algorithm.add_to(&mut names);
    }
    // A unit with an error in it may have names that the resolver did not come to.
    if names.has_guesses {
        let all = names.tokens.clone();
        cursors(&all).for_each(|cursor| names.resolve(cursor, |names, it| names.lookup(&it.text, it.range.start)));
    }
    names
}

/// The tokens from the first header on. What stands above it may be anything.
fn module_tokens(names: &Names) -> Vec<Token> {
    let text = &*names.text;
    tokens(text, module_name(text).map_or(0, |name| name.start)..text.len())
}

/// The names in proofs, and in units that do not parse.
fn add_between_units(names: &mut Names, units: &[Range<usize>], is_partial: bool) {
    let modules = names.symbols.iter().filter(|symbol| symbol.kind == Kind::Module && symbol.place.path == names.path);
    let end = modules.map(|module| module.extent.end).max().filter(|_| !is_partial).unwrap_or(usize::MAX);
    let unit_before = |token: &Token| units.partition_point(|unit| unit.start <= token.range.start);
    let is_between = |token: &Token| {
        token.range.start < end && units[..unit_before(token)].last().is_none_or(|unit| unit.end <= token.range.start)
    };
    let all = names.tokens.clone();
    let gaps = all.chunk_by(|a, b| is_between(a) == is_between(b)).filter(|gap| is_between(&gap[0]));
    for gap in gaps {
        if is_partial {
            guess::definitions(names, gap);
        }
        for cursor in cursors(gap) {
            names.resolve(cursor, |names, token| {
                // A proof may bind a name that the module defines further down.
                let is_known = |&id: &usize| {
                    let Symbol { place, scope, .. } = &names.symbols[id];
                    scope.is_some() || place.path != names.path || place.start <= token.range.start
                };
                names.lookup(&token.text, token.range.start).filter(is_known)
            });
        }
    }
}
