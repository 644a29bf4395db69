//! Finds the text of an edit in the spec, token for token.

use std::collections::BTreeMap;

use tlcrs_syntax::{FileId, Span, Token};

use super::format::EditError;
use super::original::Defined;
use super::passage::{Layer, List, Passage};
use super::side::Side;
use super::splice::{Piece, splice};
use super::{Edit, Mutant, Original};

/// An edit, with the passage in which it has been found.
type Found = (Passage, Piece);

impl Original {
    /// Makes all the edits. Each is sought in the unchanged text.
    pub(super) fn apply(&self, edits: &[Edit]) -> Result<Mutant, EditError> {
        let mut found: Vec<Found> = edits.iter().map(|edit| self.find(edit)).collect::<Result<_, _>>()?;
        let in_algorithms = found.iter().filter(|(passage, _)| passage.layer == Layer::Algorithm);
        let retranslated: Vec<FileId> = in_algorithms.map(|(passage, _)| passage.span.file).collect();
        // A new translation would wipe out an edit of the old one.
        for (edit, found) in edits.iter().zip(&mut found) {
            if found.0.layer == Layer::Translation && retranslated.contains(&found.0.span.file) {
                *found = self.find_in_algorithm(edit, &edit.definition).ok().flatten().ok_or_else(|| {
                    let name = &edit.definition;
                    EditError::Malformed(format!("it edits both an algorithm and, in {name}, its translation"))
                })?;
            }
        }
        let mut files: BTreeMap<FileId, Vec<Found>> = BTreeMap::new();
        found.into_iter().for_each(|found| files.entry(found.0.span.file).or_default().push(found));
        let mut mutant = Mutant::default();
        files.into_iter().try_for_each(|(file, found)| self.change(file, found, &mut mutant))?;
        Ok(mutant)
    }

    /// Adds the new text of one file to a mutant.
    fn change(&self, file: FileId, found: Vec<Found>, mutant: &mut Mutant) -> Result<(), EditError> {
        let (passages, mut pieces): (Vec<Passage>, Vec<Piece>) = found.into_iter().unzip();
        let mut bullets: Vec<usize> = passages.iter().flat_map(Passage::bullets).collect();
        pieces.sort_by_key(|piece| piece.range.start);
        bullets.sort_unstable();
        if let Some(pair) = (pieces.windows(2)).find(|pair| pair[0].range.end > pair[1].range.start) {
            let place = self.place(file, pair[1].range.start as u32);
            return Err(EditError::Malformed(format!("two edits overlap at {place}")));
        }
        mutant.replaced.extend(pieces.iter().map(|piece| Span::new(file, piece.range.start, piece.range.end)));
        let text = splice(self.text(file), &pieces, &bullets);
        let Some(module) = self.prepared(file) else {
            mutant.texts.push((file, text.into()));
            return Ok(());
        };
        let changed = match passages.iter().any(|passage| passage.layer == Layer::Translation) {
            true => module.with_edited_translation(&text),
            false => module.retranslated(&text),
        };
        let changed = changed.map_err(|errors| {
            let hint = errors[0].hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
            EditError::Malformed(format!("the mutant's algorithm has an error: {}{hint}", errors[0].message))
        })?;
        mutant.texts.push((file, changed.text.clone()));
        mutant.prepared.push((file, changed.into()));
        Ok(())
    }

    /// `Name:` is a part of an algorithm. `Name` is a definition or, if that does not have the text,
    /// such a part.
    fn find(&self, edit: &Edit) -> Result<Found, EditError> {
        if let Some(name) = edit.definition.strip_suffix(':') {
            return self.find_in_algorithm(edit, name)?.ok_or_else(|| self.no_part(name));
        }
        let (error, passage) = match self.definition(&edit.definition) {
            Err(error) => (error, None),
            Ok(defined) => {
                let passage = self.passage_of(&defined.syntax);
                match self.piece(&passage, edit) {
                    Ok(piece) => return Ok((passage, piece)),
                    Err(error) if passage.layer == Layer::Plain => return Err(error),
                    Err(error) => (error, Some(passage)),
                }
            }
        };
        // If neither has the text, the author hears of the one that they can have meant.
        let is_in_file =
            |passage: Passage| self.prepared(passage.span.file).is_some_and(|it| !it.is_translated_in_memory());
        let is_pluscal = edit.find.iter().any(|line| [":=", ";", "await "].iter().any(|sign| line.contains(sign)));
        match self.find_in_algorithm(edit, &edit.definition) {
            Ok(Some(found)) => Ok(found),
            Err(other) if is_pluscal || !passage.is_some_and(is_in_file) => Err(other),
            _ => Err(error),
        }
    }

    /// `None` if no algorithm has a part of that name.
    fn find_in_algorithm(&self, edit: &Edit, name: &str) -> Result<Option<Found>, EditError> {
        let Some(passage) = self.algorithm_part(name)? else {
            return Ok(None);
        };
        let piece = self.piece(&passage, edit)?;
        Ok(Some((passage, piece)))
    }

    /// A bare name means the root module's definition, or else the only one that there is.
    pub(super) fn definition(&self, name: &str) -> Result<&Defined, EditError> {
        let (module, bare) = match name.split_once('!') {
            Some((module, bare)) if !module.is_empty() => (Some(module), bare),
            _ => (None, name),
        };
        let found: Vec<&Defined> = (self.definitions.iter())
            .filter(|defined| defined.syntax.name.text == bare)
            .filter(|defined| module.is_none_or(|module| module == defined.module))
            .collect();
        let in_root = found.iter().find(|defined| defined.module == self.model.root);
        match (in_root, &found[..]) {
            (Some(defined), _) | (None, [defined]) => Ok(defined),
            (None, []) => {
                let distance = |defined: &&Defined| strsim::osa_distance(&defined.syntax.name.text, bare);
                let nearest = self.definitions.iter().min_by_key(distance);
                let nearest = nearest.map(|defined| format!("; the nearest is {}", self.name_of(defined)));
                Err(EditError::Stale(format!("the spec has no definition {name}{}", nearest.unwrap_or_default())))
            }
            (None, several) => {
                let names: Vec<_> = several.iter().map(|defined| self.name_of(defined)).collect();
                Err(EditError::Stale(format!("{name} is ambiguous: write {}", names.join(" or "))))
            }
        }
    }

    /// What a mutation calls a definition.
    pub(super) fn name_of(&self, defined: &Defined) -> String {
        match defined.module == self.model.root {
            true => defined.syntax.name.text.clone(),
            false => format!("{}!{}", defined.module, defined.syntax.name.text),
        }
    }

    /// The tokens of a passage, with their spans in its file.
    pub(super) fn tokens(&self, passage: &Passage) -> Vec<Token> {
        let Span { file, start, .. } = passage.span;
        let text = &self.text(file)[passage.span.range()];
        let mut tokens = tlcrs_syntax::tokens(text, file).expect("the passage has been parsed");
        for token in &mut tokens {
            token.span.start += start;
            token.span.end += start;
        }
        tokens
    }

    fn piece(&self, passage: &Passage, edit: &Edit) -> Result<Piece, EditError> {
        let (find, mut replace) = (Side::new(&edit.find, '-')?, Side::new(&edit.replace, '+')?);
        if find.names.is_empty() {
            let message = format!("the `-` lines under `@@ {}` hold no text to find", edit.definition);
            return Err(EditError::Malformed(message));
        }
        let tokens = self.tokens(passage);
        let found = match occurrences(&tokens, &find.names)[..] {
            [start] => &tokens[start..start + find.names.len()],
            [] => return Err(self.gone(edit, &tokens, &find.names)),
            ref starts => return Err(self.ambiguous(edit, &tokens, starts)),
        };
        let range = span_of(found).range();
        for List { bullets, span } in &passage.lists {
            if span.range().start < range.start || span.range().end > range.end {
                let inside = |symbol: &Span| found.binary_search_by_key(symbol, |token| token.span).ok();
                let shared: Vec<usize> = bullets.iter().filter_map(inside).collect();
                let column = || self.position(span.file, span.start).column;
                if !shared.is_empty() {
                    replace.anchor(&find, &shared, column());
                }
            }
        }
        if replace.starts_with_bullet() && !find.starts_with_bullet() {
            replace.enclose();
        }
        Ok(Piece { range, words: replace.words })
    }
}

/// Where the names occur in a row.
pub(super) fn occurrences(tokens: &[Token], names: &[String]) -> Vec<usize> {
    let windows = tokens.windows(names.len()).enumerate();
    let equal = windows.filter(|(_, window)| window.iter().map(|token| &token.text).eq(names));
    equal.map(|(start, _)| start).collect()
}

pub(super) fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}
