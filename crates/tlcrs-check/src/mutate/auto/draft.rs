//! Writes each change as an edit of whole lines. The mutant that is run is made from that edit, so
//! it is the one that the report shows and that `--write` saves.

use std::collections::HashSet;
use std::ops::Range;

use tlcrs_syntax::{Span, Token};

use super::defects::{Change, Finder};
use super::scope::Scope;
use super::strings::Strings;
use crate::mutate::format::dedented;
use crate::mutate::locate::{bullets, occurrences, span_of};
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
}

/// Every defect of the spec, in the order of its text.
pub fn all(original: &Original, scope: &Scope) -> Vec<Defect> {
    let strings = Strings::new(original);
    let mut defects = Vec::new();
    for defined in &original.definitions {
        let text = original.text(defined.syntax.span.file);
        let mut finder = Finder { scope, strings: &strings, text, changes: Vec::new() };
        finder.definition(&defined.syntax);
        if finder.changes.is_empty() {
            continue;
        }
        finder.changes.sort_by_key(|change| change.span.start);
        let lines = Lines {
            original,
            text,
            name: original.name_of(defined),
            tokens: original.tokens(&defined.syntax),
            bullets: bullets(&defined.syntax),
        };
        let mut seen = HashSet::new();
        for change in finder.changes {
            let edit = lines.edit(&change);
            let Change { operator, description, span, in_fairness, .. } = change;
            if seen.insert(edit.diff()) {
                defects.push(Defect { operator, description, span, edit, in_fairness });
            }
        }
    }
    defects
}

/// One definition, as lines of tokens.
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
