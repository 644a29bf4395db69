//! Copies of a prepared module with some of its text changed, as mutants are.
//!
//! [`prepare`](super::prepare) must guess from a file whether its algorithm or its translation is
//! meant. Here the caller knows which it has changed, so checksums play no part.

use std::ops::Range;
use std::sync::Arc;

use tlcrs_syntax::Span;

use super::compare::Matching;
use super::document::Document;
use super::prepare::{Prepared, with_translation};
use crate::translation::STACK_BYTES;
use crate::{Diagnostic, Node, parse};

impl Document<'_> {
    /// The algorithm as it is written, if it parses.
    pub fn syntax(&self) -> Option<Node> {
        stacker::grow(STACK_BYTES, || parse::tree(self.text, self.file, self.header.start))
    }

    /// The offset of its `--algorithm` or `--fair`.
    pub fn algorithm_start(&self) -> usize {
        self.header.start
    }
}

impl Prepared {
    /// The algorithm as it is written, if it is what is checked.
    pub fn syntax(&self) -> Option<Node> {
        let span = self.algorithm.as_ref()?.0.span;
        stacker::grow(STACK_BYTES, || parse::tree(&self.text, span.file, span.range().start))
    }

    /// The module whose [`text`](Self::text) has become `text` by changes outside the translation.
    /// The algorithm is translated anew, with the same options.
    pub fn retranslated(&self, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let (written, _) = self.as_written(&self.document(text)?)?;
        let document = self.document(&written)?;
        with_translation(&document, &written, document.translate(&self.options)?)
    }

    /// The module whose [`text`](Self::text) has become `text` by changes outside the algorithm.
    /// The translation in `text` is checked as it is.
    pub fn with_edited_translation(&self, text: &str) -> Result<Self, Vec<Diagnostic>> {
        let document = self.document(text)?;
        let (written, replaced) = self.as_written(&document)?;
        let mut translation = document.translate(&self.options)?;
        let block = document.block.clone().unwrap_or_default();
        let matching = Matching::by_diff(document.old_translation(), &translation.text);
        translation.map.relocate(block.clone(), |new| {
            let old = matching.in_old(new);
            block.start + old.start..block.start + old.end
        });
        let algorithm = Some((translation.outline, translation.map));
        Ok(Self { text: text.into(), written, algorithm, warnings: Vec::new(), replaced, options: translation.options })
    }

    fn document<'t>(&self, text: &'t str) -> Result<Document<'t>, Vec<Diagnostic>> {
        let file = self.algorithm.as_ref().map(|(outline, _)| outline.span.file);
        file.and_then(|file| Document::find(text, file)).ok_or_else(|| self.lost())
    }

    fn lost(&self) -> Vec<Diagnostic> {
        let file = self.algorithm.as_ref().map(|(outline, _)| outline.span.file).unwrap_or_default();
        vec![Diagnostic::new(Span::new(file, 0, 0), "the module no longer has an algorithm with a translation")]
    }

    /// Puts back in a changed text what the file has in place of a translation made in memory.
    fn as_written(&self, changed: &Document<'_>) -> Result<(Arc<str>, Option<Replaced>), Vec<Diagnostic>> {
        let Some((removed, inserted)) = &self.replaced else {
            return Ok((changed.text.into(), None));
        };
        let markers = |document: &Document<'_>| Some(document.begin.as_ref()?.start..document.block.as_ref()?.end);
        let (old, new) = markers(&self.document(&self.text)?).zip(markers(changed)).ok_or_else(|| self.lost())?;
        let (start, end) = (new.start - (old.start - inserted.start), new.end + (inserted.end - old.end));
        let (before, after) = changed.text.get(..start).zip(changed.text.get(end..)).ok_or_else(|| self.lost())?;
        let written = [before, &self.written[removed.clone()], after].concat();
        Ok((written.into(), Some((start..start + removed.len(), start..end))))
    }
}

type Replaced = (Range<usize>, Range<usize>);
