//! Why a search is large: how many values each part of a state has, which parts keep growing, and which
//! operators make the states.

mod growth;
mod makers;
mod report;
pub(crate) mod sample;
pub(crate) mod shapes;
mod sketch;
mod symmetry;
mod uses;
mod walk;

use tlcrs_eval::Interpreter;
use tlcrs_system::Checker;

pub use report::{Extent, Maker, Measure, Path, Size, Trend, Variable};
use sample::Sample;
use shapes::Shapes;
use uses::Uses;

/// The shapes are those of all states, or else they are taken from the sample.
pub(crate) fn measure(
    checker: &Checker<'_>,
    sample: &Sample,
    shapes: Option<Shapes>,
    is_unfinished: bool,
) -> Option<Size> {
    let shapes = shapes.unwrap_or_else(|| {
        let (mut shapes, mut interpreter) = (Shapes::default(), Interpreter::new(checker.context()));
        let mut states: Vec<_> = sample.states().collect();
        states.sort_by_key(|(state, _)| state.level);
        states.into_iter().for_each(|(state, words)| shapes.count(&mut interpreter, words, state.level));
        shapes
    });
    if shapes.states == 0 {
        return None;
    }
    let uses = Uses::new(checker);
    let (variables, mut advice) = growth::variables(checker, sample, &shapes, &uses, is_unfinished);
    advice.extend(symmetry::advice(checker, sample, &uses));
    Some(Size {
        states: shapes.states,
        depth: shapes.depth,
        variables,
        makers: makers::makers(checker, sample),
        advice,
    })
}
