//! Finds the text of an edit in the spec, token for token.

use std::collections::BTreeMap;

use tlcrs_syntax::ast::{Definition, ExprKind, Junction};
use tlcrs_syntax::{FileId, Span, Token};

use super::format::EditError;
use super::original::Defined;
use super::side::Side;
use super::splice::{Piece, splice};
use super::{Edit, Mutant, Original, tree};

impl Original {
    /// Makes all the edits. Each is sought in the unchanged text.
    pub(super) fn apply(&self, edits: &[Edit]) -> Result<Mutant, EditError> {
        let mut files: BTreeMap<FileId, (Vec<Piece>, Vec<usize>)> = BTreeMap::new();
        for edit in edits {
            let definition = &self.definition(&edit.definition)?.syntax;
            let (pieces, bullets) = files.entry(definition.span.file).or_default();
            pieces.push(self.piece(definition, edit)?);
            bullets.extend(self::bullets(definition));
        }
        let mut mutant = Mutant::default();
        for (file, (mut pieces, mut bullets)) in files {
            pieces.sort_by_key(|piece| piece.range.start);
            bullets.sort_unstable();
            if let Some(pair) = (pieces.windows(2)).find(|pair| pair[0].range.end > pair[1].range.start) {
                let place = self.place(file, pair[1].range.start as u32);
                return Err(EditError::Malformed(format!("two edits overlap at {place}")));
            }
            let span = |piece: &Piece| Span::new(file, piece.range.start, piece.range.end);
            mutant.replaced.extend(pieces.iter().map(span));
            mutant.texts.push((file, splice(self.text(file), &pieces, &bullets).into()));
        }
        Ok(mutant)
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

    /// The tokens of a definition, with their spans in its file.
    pub(super) fn tokens(&self, definition: &Definition) -> Vec<Token> {
        let Span { file, start, .. } = definition.span;
        let text = &self.text(file)[definition.span.range()];
        let mut tokens = tlcrs_syntax::tokens(text, file).expect("the definition has been parsed");
        for token in &mut tokens {
            token.span.start += start;
            token.span.end += start;
        }
        tokens
    }

    fn piece(&self, definition: &Definition, edit: &Edit) -> Result<Piece, EditError> {
        let (find, mut replace) = (Side::new(&edit.find, '-')?, Side::new(&edit.replace, '+')?);
        if find.names.is_empty() {
            let message = format!("the `-` lines under `@@ {}` hold no text to find", edit.definition);
            return Err(EditError::Malformed(message));
        }
        let tokens = self.tokens(definition);
        let found = match occurrences(&tokens, &find.names)[..] {
            [start] => &tokens[start..start + find.names.len()],
            [] => return Err(self.gone(edit, &tokens, &find.names)),
            ref starts => return Err(self.ambiguous(edit, &tokens, starts)),
        };
        let range = span_of(found).range();
        for (list, span) in lists(definition) {
            if span.range().start < range.start || span.range().end > range.end {
                let inside = |symbol: &Span| found.binary_search_by_key(symbol, |token| token.span).ok();
                let shared: Vec<usize> = list.symbols.iter().filter_map(inside).collect();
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

/// The bulleted lists of a definition, with their spans.
fn lists(definition: &Definition) -> impl Iterator<Item = (&Junction, Span)> {
    tree::descendants(tree::bodies(definition)).filter_map(|expr| match &expr.kind {
        ExprKind::Junction(list) if list.bulleted => Some((list, expr.span)),
        _ => None,
    })
}

/// The offsets of a definition's bullets, in order.
pub(super) fn bullets(definition: &Definition) -> Vec<usize> {
    let symbols = lists(definition).flat_map(|(list, _)| &list.symbols);
    let mut offsets: Vec<usize> = symbols.map(|symbol| symbol.start as usize).collect();
    offsets.sort_unstable();
    offsets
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
