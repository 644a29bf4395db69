//! Writes each change as an edit of whole lines. The mutant that is run is made from that edit, so
//! it is the one that the report shows and that `--write` saves.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use tlcrs_pluscal::{Document, NodeKind};
use tlcrs_syntax::{FileId, Span, Token};

use super::algorithm::AlgorithmFinder;
use super::defects::{Change, Finder};
use super::scope::Scope;
use super::strings::Strings;
use crate::mutate::format::dedented;
use crate::mutate::locate::{occurrences, span_of};
use crate::mutate::original::Algorithm;
use crate::mutate::passage::{Passage, holds};
use crate::mutate::splice::{Piece, Word, splice};
use crate::mutate::{Edit, Original};

/// One small change to a definition.
pub struct Defect {
    /// The kind of defect, such as `drop-guard`.
    pub operator: &'static str,
    /// The change in words, as in "drop the guard `x > 0`".
    pub description: String,
    /// The text that it is about.
    pub span: Span,
    /// The change as lines to find and to replace.
    pub edit: Edit,
    /// Whether it can change only which behaviours are fair.
    pub in_fairness: bool,
    /// The tokens of its whole definition, unchanged.
    pub(super) context: Arc<[String]>,
}

/// Every defect of the spec, in the order of its text.
pub fn all(original: &Original, scope: &Scope) -> Vec<Defect> {
    let strings = Strings::new(original);
    let finder = |file| Finder { scope, strings: &strings, text: original.text(file), changes: Vec::new() };
    let mut defects = Vec::new();
    for defined in &original.definitions {
        let definition = &defined.syntax;
        // What a translator has made is mutated in the algorithm.
        if original.origin(definition.span).is_some() && original.in_define(definition).is_none() {
            continue;
        }
        let mut finder = finder(definition.span.file);
        finder.definition(definition);
        if !finder.changes.is_empty() {
            defects.extend(drafted(
                original,
                original.name_of(defined),
                &original.passage_of(definition),
                finder.changes,
            ));
        }
    }
    for algorithm in &original.algorithms {
        defects.extend(of_algorithm(original, algorithm, finder(algorithm.syntax.span.file)));
    }
    let files: Vec<FileId> = original.files().map(|(id, _)| id).collect();
    defects.sort_by_key(|defect| (files.iter().position(|id| *id == defect.span.file), defect.span.start));
    defects
}

/// The changes to one passage as defects, each different from the others.
fn drafted(original: &Original, name: String, passage: &Passage, mut changes: Vec<Change>) -> Vec<Defect> {
    changes.sort_by_key(|change| change.span.start);
    let text = original.text(passage.span.file);
    let lines = Lines { original, text, name, tokens: original.tokens(passage), bullets: passage.bullets() };
    let context: Arc<[String]> = lines.tokens.iter().map(|token| token.text.clone()).collect();
    let mut seen = HashSet::new();
    let defect = |change: Change| {
        let edit = lines.edit(&change);
        let Change { operator, description, span, in_fairness, .. } = change;
        let span = original.origin(span).unwrap_or(span);
        seen.insert(edit.diff()).then_some(Defect {
            operator,
            description,
            span,
            edit,
            in_fairness,
            context: context.clone(),
        })
    };
    changes.into_iter().filter_map(defect).collect()
}

/// Each edit names the process, the procedure or the macro that it is in, or else the algorithm.
fn of_algorithm(original: &Original, algorithm: &Algorithm, finder: Finder<'_>) -> Vec<Defect> {
    let whole = &algorithm.syntax;
    let module = original.prepared(whole.span.file).expect("the algorithm is checked");
    let (outline, _) = module.algorithm.as_ref().expect("the algorithm is checked");
    let mut changes = AlgorithmFinder::new(original, outline, finder).changes(whole);
    let parts = whole.children.iter().filter(|node| matches!(node.kind, NodeKind::Callable | NodeKind::Process));
    let mut defects = Vec::new();
    for part in parts.chain([whole]) {
        let name = part.name().map_or("", |name| original.model.sources.snippet(name));
        if original.parts_named(algorithm, name) == [part.span] {
            let own = changes.extract_if(.., |change| holds(part.span, change.span)).collect();
            let prefix =
                if algorithm.module == original.model.root { String::new() } else { algorithm.module.clone() + "!" };
            defects.extend(drafted(
                original,
                format!("{prefix}{name}:"),
                &original.passage_in_algorithm(part.span),
                own,
            ));
        }
    }
    // The labelling rules forbid many moves, and a mark means nothing in a process that is not fair.
    let fairness = |text: &str| {
        let translation = Document::find(text, whole.span.file)?.old_translation();
        Some(translation.rsplit_once("\nSpec ==")?.1.to_owned())
    };
    let unchanged = module.retranslated(&module.text).ok().and_then(|module| fairness(&module.text));
    defects.retain(|defect| {
        let mutant = || original.apply(std::slice::from_ref(&defect.edit));
        match defect.operator {
            _ if defect.in_fairness => mutant().is_ok_and(|mutant| fairness(&mutant.texts[0].1) != unchanged),
            "move-label" | "drop-branch" => mutant().is_ok(),
            _ => true,
        }
    });
    defects
}

/// One passage, as lines of tokens.
struct Lines<'a> {
    original: &'a Original,
    /// The file.
    text: &'a str,
    name: String,
    tokens: Vec<Token>,
    bullets: Vec<usize>,
}

impl Lines<'_> {
    fn edit(&self, change: &Change) -> Edit {
        let (first, last) = (&change.pieces[0].0, &change.pieces[change.pieces.len() - 1].0);
        let span = span_of(&self.tokens[self.unique_lines(first.start..last.end)]);
        let indent = self.original.position(span.file, span.start).column as usize - 1;
        let old = format!("{:indent$}{}", "", &self.text[span.range()]);
        let local = |offset: usize| offset - span.start as usize + indent;
        let piece = |(range, text): &(Range<usize>, String)| Piece {
            range: local(range.start)..local(range.end),
            words: vec![Word { text: text.clone(), line: 1, column: 1, anchor: None }],
        };
        let pieces: Vec<Piece> = change.pieces.iter().map(piece).collect();
        let inside = self.bullets.iter().filter(|bullet| span.range().contains(bullet));
        let new = splice(&old, &pieces, &inside.map(|&bullet| local(bullet)).collect::<Vec<_>>());
        // The two sides move left together, so that their bullets stay in line.
        let mut find = dedented(&format!("{old}\n{new}"));
        let replace = find.split_off(dedented(&old).len());
        Edit { definition: self.name.clone(), find, replace }
    }

    /// The tokens of the lines that hold these bytes, and of as many more as make them unique.
    fn unique_lines(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.tokens.partition_point(|token| (token.span.end as usize) < bytes.start);
        let end = self.tokens.partition_point(|token| token.span.start as usize <= bytes.end);
        let mut lines = self.whole_lines(start..end);
        let mut upwards = true;
        loop {
            let names: Vec<String> = self.tokens[lines.clone()].iter().map(|token| token.text.clone()).collect();
            if occurrences(&self.tokens, &names).len() == 1 {
                return lines;
            }
            lines = self.whole_lines(match upwards {
                true => lines.start.saturating_sub(1)..lines.end,
                false => lines.start..self.tokens.len().min(lines.end + 1),
            });
            upwards = !upwards;
        }
    }

    fn whole_lines(&self, tokens: Range<usize>) -> Range<usize> {
        let starts_line = |&index: &usize| {
            let gap = self.tokens[index - 1].span.end as usize..self.tokens[index].span.start as usize;
            self.text[gap].contains(['\n', '\r'])
        };
        let start = (1..=tokens.start).rfind(starts_line).unwrap_or(0);
        start..(tokens.end..self.tokens.len()).find(starts_line).unwrap_or(self.tokens.len())
    }
}
