//! The parser that pest generates.

#[derive(pest_derive::Parser)]
#[grammar = "parse/grammar.pest"]
pub(super) struct Grammar;

pub(super) type Pair<'t> = pest::iterators::Pair<'t, Rule>;

/// The first of a pair's children that is one of `rules`.
pub(super) fn child<'t>(pair: &Pair<'t>, rules: &[Rule]) -> Option<Pair<'t>> {
    children(pair, rules).next()
}

/// The same, where the grammar promises one.
pub(super) fn required<'t>(pair: &Pair<'t>, rules: &[Rule]) -> Pair<'t> {
    child(pair, rules).expect("the grammar puts a pair here")
}

pub(super) fn children<'t>(pair: &Pair<'t>, rules: &[Rule]) -> impl Iterator<Item = Pair<'t>> {
    pair.clone().into_inner().filter(|child| rules.contains(&child.as_rule()))
}
