//! Decides whether a file's translation is that of its algorithm.

use tlcrs_syntax::WarningKind;

use super::compare::{Difference, Matching, compare, tokens};
use super::document::Document;
use super::old_options::OldTranslation;
use crate::{Diagnostic, FairnessOption, Options, Translation};

/// How a file's translation stands to its algorithm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// There are no markers, or nothing but comments between them.
    Missing,
    /// It is the algorithm's, apart from layout and the order of variables.
    Current,
    /// It differs, and its checksum shows that nobody has edited it: the algorithm has changed.
    Stale(Difference),
    /// It differs, and has been edited.
    Edited(Difference),
    /// It differs, and has no checksum to show which of the two has changed.
    Unverified(Difference),
}

/// What [`Document::review`] finds.
#[derive(Clone, Debug)]
pub struct Review {
    /// How the file's translation stands. The ranges in it are of the file's text.
    pub status: Status,
    /// The algorithm's translation, with the options that the file's shows.
    pub translation: Translation,
    /// The fairness option among those, if one was needed.
    pub inherited_fairness: Option<FairnessOption>,
}

impl Review {
    /// A warning if a process is fair only by the old translation. `-wf` leaves the same
    /// translation and checksums as a `fair` that has since been deleted.
    pub fn fairness_warning(&self, document: &Document) -> Option<Diagnostic> {
        let fairness = self.inherited_fairness.filter(|&fairness| fairness != FairnessOption::None)?;
        if fairness == FairnessOption::WeakNext && document.old_algorithm_checksum().is_some() {
            return None;
        }
        let flag = fairness.flag();
        let message = format!("the translation has the fairness of -{flag}, which the algorithm does not ask for");
        let hint =
            format!("to keep it, write `PlusCal options ({flag})` in a comment; to drop it, run `tlcrs translate`");
        Some(Diagnostic::warning(WarningKind::InheritedFairness, document.span(&document.header), message).hint(hint))
    }
}

impl Document<'_> {
    /// Translates the algorithm, with `options` and those that the file's translation shows, and
    /// compares the two.
    pub fn review(&self, options: &Options) -> Result<Review, Vec<Diagnostic>> {
        Ok(self.review_and_match(options)?.0)
    }

    pub(super) fn has_translation(&self) -> bool {
        let old = self.old_translation();
        old.starts_with(char::is_alphabetic) || tokens(old).is_none_or(|tokens| !tokens.is_empty())
    }

    /// Whether the translation fails its checksum or, lacking one, has a definition added at its end.
    pub fn is_edited(&self) -> bool {
        match self.checksum_holds() {
            Some(holds) => !holds,
            None => OldTranslation::new(&tokens(self.old_translation()).unwrap_or_default(), None).has_additions(),
        }
    }

    /// Whether the algorithm, and whether the translation, fails the checksum that is recorded for it.
    pub fn changes_since_checksums(&self) -> (bool, bool) {
        let algorithm = self.old_algorithm_checksum().is_some_and(|recorded| {
            let is_unchanged =
                |review: Review| review.status == Status::Current || review.translation.algorithm_checksum == recorded;
            !self.review(&Options::default()).is_ok_and(is_unchanged)
        });
        (algorithm, self.checksum_holds() == Some(false))
    }

    /// Also gives the places of the tokens, if the translation is current but not the same text.
    pub(super) fn review_and_match(&self, options: &Options) -> Result<(Review, Option<Matching>), Vec<Diagnostic>> {
        let old = self.old_translation();
        let review = |status, translation, inherited_fairness| Review { status, translation, inherited_fairness };
        let plain = match self.translate(options) {
            Ok(translation) if translation.text == old => {
                return Ok((review(Status::Current, translation, None), None));
            }
            plain if !self.has_translation() => return Ok((review(Status::Missing, plain?, None), None)),
            plain => plain,
        };
        let (mut translation, fairness) = self.translate_like_old(options, plain)?;
        let mut difference = match compare(old, &translation.text) {
            Ok(matching) => return Ok((review(Status::Current, translation, fairness), Some(matching))),
            Err(difference) => difference,
        };
        if translation.options.inline_terminating {
            translation = self.translate(&Options { inline_terminating: false, ..translation.options })?;
        }
        let start = self.block.as_ref().map_or(0, |block| block.start);
        difference.found = start + difference.found.start..start + difference.found.end;
        let status = match self.checksum_holds() {
            Some(true) => Status::Stale(difference),
            _ if self.is_edited() => Status::Edited(difference),
            _ => Status::Unverified(difference),
        };
        Ok((review(status, translation, fairness), None))
    }

    /// `plain` is the result with `given` alone.
    fn translate_like_old(
        &self,
        given: &Options,
        plain: Result<Translation, Vec<Diagnostic>>,
    ) -> Result<(Translation, Option<FairnessOption>), Vec<Diagnostic>> {
        let old_tokens = tokens(self.old_translation()).unwrap_or_default();
        let old = OldTranslation::new(&old_tokens, self.old_algorithm_checksum());
        let block = self.block.clone().unwrap_or_default();
        let outside = [&self.text[..block.start], &self.text[block.end..]];
        let algorithm = outside[usize::from(block.end <= self.header.start)];

        let mut options = given.clone();
        old.add_plain_options(&mut options, algorithm);
        let mut translation = if options == *given { plain } else { self.translate(&options) };
        if let Some(label_root) = old.label_root(algorithm).filter(|root| *root != options.label_root) {
            // The action may as well be a label that has since been deleted, so only the very
            // algorithm that the checksum was made for, or one without labels, is believed.
            let rooted = Options { label_root, add_labels: true, ..options.clone() };
            let is_believed = |other: &Translation| {
                other.outline.labels().all(|(_, label)| label.span.is_none()) && !other.outline.has_processes()
                    || !other.outline.is_fair && Some(other.algorithm_checksum) == self.old_algorithm_checksum()
            };
            if let Some(other) = self.translate(&rooted).ok().filter(is_believed) {
                (options, translation) = (rooted, Ok(other));
            }
        }
        let translation = translation?;
        if translation.options.implied_fairness().is_some() {
            return Ok((translation, None));
        }
        // Without the checksum, `-nof` could not be told from a `fair` that has since been added.
        let was_nof = old.has_no_fairness()
            && translation.text.contains("F_vars(")
            && Some(translation.algorithm_checksum) == self.old_algorithm_checksum()
            && !translation.outline.is_fair
            && translation.outline.has_processes();
        match old.fairness(&translation.outline).or(was_nof.then_some(FairnessOption::None)) {
            None => Ok((translation, None)),
            fairness => Ok((self.translate(&Options { fairness, ..options })?, fairness)),
        }
    }
}
