//! What a native operator may ask of the interpreter that runs it.

use tlcrs_model::Span;
use tlcrs_value::{Arena, Value};

use crate::failure::Res;
use crate::run::Run;
use crate::scratch::Scratch;

/// The interpreter, as a native operator sees it. All values last for `'v`.
pub trait Host<'v> {
    /// Where temporary values are made.
    fn arena(&mut self) -> &mut Arena<'v>;
    /// What all the workers of the run share.
    fn run(&self) -> Run<'v>;
    /// What this worker keeps between calls.
    fn scratch(&mut self) -> &mut Scratch;

    /// The listed form of a symbolic value if it has one within the size limit, or else the value.
    fn list(&mut self, symbolic: Value<'v>) -> Res<Value<'v>>;
    /// `a = b`
    fn equal(&mut self, a: Value<'v>, b: Value<'v>) -> Res<bool>;
    /// `element \in set`
    fn contains(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool>;
    /// `{elements}`, which it reorders.
    fn set_of(&mut self, elements: &mut [Value<'v>]) -> Res<Value<'v>>;
    /// `low..high`
    fn interval(&mut self, low: i64, high: i64) -> Value<'v>;
    /// `DOMAIN function`
    fn domain(&mut self, function: Value<'v>) -> Res<Value<'v>>;
    /// `function[key]`, or nothing if the key is outside its domain.
    fn lookup(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Option<Value<'v>>>;
    /// The number of a set's elements that an operator argument accepts, or of all. It saturates.
    fn count(&mut self, set: Value<'v>, predicate: Option<Value<'v>>) -> Res<u64>;

    /// Applies an operator that was passed as an argument.
    fn call(&mut self, operator: Value<'v>, args: &[Value<'v>]) -> Res<Value<'v>>;
    /// The same for a predicate, whose temporary values are freed at once.
    fn test(&mut self, predicate: Value<'v>, args: &[Value<'v>]) -> Res<bool>;
    /// Folds with an operator argument, and frees the results on the way as it goes.
    fn fold(&mut self, fold: Fold<'_, 'v>) -> Res<Value<'v>>;
    /// Evaluates an argument of a lazy operator.
    fn evaluate(&mut self, argument: Value<'v>) -> Res<Value<'v>>;
    /// What is known of an argument of a lazy operator before it is evaluated.
    fn describe(&self, argument: Value<'v>) -> Argument;

    /// Whether variables now read the next state.
    fn is_primed(&self) -> bool;
    /// What each variable now reads, in the model's order. One that has no value yet gives nothing.
    fn variables(&mut self) -> Vec<Option<Value<'v>>>;
}

/// One fold: `operator(… operator(base, first item) …, last item)`.
#[derive(Clone, Copy)]
pub struct Fold<'a, 'v> {
    /// An operator argument that takes two values.
    pub operator: Value<'v>,
    /// Whether it takes the item first, and what has been folded so far second.
    pub item_first: bool,
    /// The result if there are no items.
    pub base: Value<'v>,
    /// What is folded.
    pub items: Items<'a, 'v>,
}

/// The items of a fold, in order.
#[derive(Clone, Copy)]
pub enum Items<'a, 'v> {
    /// These.
    Listed(&'a [Value<'v>]),
    /// The elements of a set, which need not be listed for it, or the results of a function at those.
    Elements(Value<'v>, Option<Value<'v>>),
}

/// An argument that has not been evaluated.
#[derive(Clone, Copy)]
pub struct Argument {
    /// Where it is written.
    pub span: Span,
    /// Whether evaluating it twice can give two results, or do something twice.
    pub has_effects: bool,
    /// Whether it may read a variable.
    pub reads_state: bool,
}
