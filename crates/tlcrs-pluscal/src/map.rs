//! The way from generated TLA+ back to the algorithm.

use std::ops::Range;

use tlcrs_syntax::Span;

use crate::Statement;

/// Says which text of the algorithm each part of the translation comes from.
///
/// The generated side is in bytes of [`Translation::text`](crate::Translation::text) or, in a
/// [`Prepared`](crate::Prepared) module, of that module's text.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// The tokens that are copied from the algorithm, in the order of the generated text.
    tokens: Vec<(Range<usize>, Span)>,
    /// Nested parts, each before those inside it. The first is the whole translation.
    regions: Vec<Region>,
    /// The regions that are the actions of labels, in the order of [`Outline::labels`](crate::Outline::labels).
    steps: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Region {
    generated: Range<usize>,
    source: Span,
    statement: Option<Statement>,
    parent: Option<usize>,
}

impl SourceMap {
    /// The text that a range comes from, or `None` if it is not in the translation.
    ///
    /// A part of an expression gives just that part. Anything else gives the innermost statement,
    /// declaration, label or process around it, or failing those the algorithm's name.
    pub fn origin(&self, generated: Range<usize>) -> Option<Span> {
        let region = self.around(&generated).next()?.source;
        let first = self.tokens.partition_point(|(token, _)| token.end <= generated.start);
        let end = self.tokens.partition_point(|(token, _)| token.start < generated.end);
        let copied = self.tokens.get(first..end).unwrap_or_default();
        let (Some((opening, from)), Some((closing, to))) = (copied.first(), copied.last()) else {
            return Some(region);
        };
        let is_all_copied = opening.start <= generated.start && generated.end <= closing.end;
        // The arguments of a macro stand elsewhere than its body.
        let is_inside = |span: &Span| region.start <= span.start && span.end <= region.end;
        let is_in_order = copied.is_sorted_by_key(|(_, span)| span.start) && is_inside(from) == is_inside(to);
        Some(if is_all_copied && is_in_order { from.to(*to) } else { region })
    }

    /// The innermost statement whose translation holds a range.
    pub fn statement(&self, generated: Range<usize>) -> Option<&Statement> {
        self.around(&generated).find_map(|region| region.statement.as_ref())
    }

    /// The number of the label whose action holds a range.
    pub(crate) fn step(&self, generated: Range<usize>) -> Option<usize> {
        let after = self.steps.partition_point(|&step| self.regions[step].generated.start <= generated.start);
        after.checked_sub(1).filter(|&last| generated.end <= self.regions[self.steps[last]].generated.end)
    }

    /// The algorithm's name, which is the origin of whatever has no other.
    pub(crate) fn default_origin(&self) -> Span {
        self.regions[0].source
    }

    /// The conjuncts that a statement became: several for a call, and for one in a macro.
    pub fn generated(&self, statement: &Statement) -> impl Iterator<Item = Range<usize>> {
        let found = self.regions.iter().filter(move |region| region.statement.as_ref() == Some(statement));
        found.map(|region| region.generated.clone())
    }

    /// The regions that hold a range, innermost first.
    fn around(&self, generated: &Range<usize>) -> impl Iterator<Item = &Region> + use<'_> {
        let end = generated.end;
        let last = self.regions.partition_point(|region| region.generated.start <= generated.start).checked_sub(1);
        let chain = std::iter::successors(last, |&index| self.regions[index].parent);
        chain.map(|index| &self.regions[index]).filter(move |region| end <= region.generated.end)
    }

    pub(crate) fn add_token(&mut self, generated: Range<usize>, source: Span) {
        self.tokens.push((generated, source));
    }

    /// Starts a region inside `parent`, and returns its number.
    pub(crate) fn open(
        &mut self,
        at: usize,
        source: Span,
        statement: Option<Statement>,
        parent: Option<usize>,
    ) -> usize {
        self.regions.push(Region { generated: at..at, source, statement, parent });
        self.regions.len() - 1
    }

    /// Makes the region that was opened last the action of the next label.
    pub(crate) fn add_step(&mut self) {
        self.steps.push(self.regions.len() - 1);
    }

    /// Ends a region, and returns the number of its parent.
    pub(crate) fn close(&mut self, region: usize, at: usize) -> Option<usize> {
        let region = &mut self.regions[region];
        region.generated.end = at.max(region.generated.start);
        region.parent
    }

    /// Moves the generated side to another text of the same tokens, which fills `whole`.
    pub(crate) fn relocate(&mut self, whole: Range<usize>, moved: impl Fn(&Range<usize>) -> Range<usize>) {
        self.tokens.iter_mut().for_each(|(token, _)| *token = moved(token));
        self.tokens.sort_by_key(|(token, _)| token.start);
        self.regions.iter_mut().for_each(|region| region.generated = moved(&region.generated));
        self.regions[0].generated = whole;
    }
}
