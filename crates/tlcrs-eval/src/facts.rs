//! What is known of a node before it runs: where it is from, what it reads and what it costs.

use tlcrs_model::{DefId, Span};

#[derive(Clone, Copy)]
pub(crate) struct Facts<'p> {
    pub span: Span,
    /// The calls that were inlined on the way to it, innermost first.
    pub caller: Option<&'p Caller<'p>>,
    /// What it reads, sorted. Complete only if it is [`Facts::is_function_of_inputs`].
    pub inputs: &'p [Input],
    pub traits: Traits,
    /// The outermost function that it calls while that function is still being lowered.
    pub unfinished: Option<u32>,
    /// A rough count of the nodes that one evaluation runs.
    pub cost: u32,
    /// The nodes on the longest path down to a leaf or to a check of the stack.
    pub height: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Caller<'p> {
    pub def: DefId,
    pub span: Span,
    pub outer: Option<&'p Caller<'p>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Var(u32),
    Next(u32),
    /// A slot of the frame that has `depth` frames above it.
    Slot {
        depth: u32,
        slot: u32,
    },
}

bitflags::bitflags! {
    /// Each holds of a node if it holds of any part.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        /// It prints, draws a random number or has another effect.
        const IMPURE = 1;
        /// It may give another value each time, even in a constant definition.
        const VOLATILE = 1 << 1;
        /// It depends on the course of the search.
        const OBSERVES = 1 << 2;
        /// It reads states in ways that its inputs do not show.
        const CONTEXTUAL = 1 << 3;
        /// It calls a function whose inputs are not known yet.
        const PARTIAL = 1 << 4;
        /// It makes the variables of an instance fresh.
        const FRESH = 1 << 5;
        /// It is constant, yet could not be evaluated ahead of time.
        const UNFOLDABLE = 1 << 6;
        /// It writes slots of its frame.
        const BINDS = 1 << 7;
        /// It reads the states that led to the present one.
        const HISTORY = 1 << 8;
        /// It calls a recursive operator.
        const RECURSES = 1 << 9;
        /// It calls an operator that is not inlined.
        const CALLS = 1 << 10;
    }
}

impl<'p> Facts<'p> {
    /// Whether evaluating it does nothing but compute a value from its inputs.
    pub fn is_function_of_inputs(&self) -> bool {
        let spoilers = Traits::IMPURE | Traits::VOLATILE | Traits::CONTEXTUAL | Traits::PARTIAL;
        !self.traits.intersects(spoilers)
    }

    pub fn has_effects(&self) -> bool {
        self.traits.intersects(Traits::IMPURE | Traits::VOLATILE)
    }

    pub fn may_read_state(&self) -> bool {
        self.traits.intersects(Traits::CONTEXTUAL | Traits::PARTIAL | Traits::HISTORY)
            || self.inputs.iter().any(|input| !matches!(input, Input::Slot { .. }))
    }

    /// The variables whose change can change its value, as a [`variable_bit`] each.
    pub fn watched_variables(&self) -> Option<u64> {
        let bit = |input: &Input| match *input {
            Input::Var(variable) | Input::Next(variable) => variable_bit(variable),
            Input::Slot { .. } => 0,
        };
        self.is_function_of_inputs().then(|| self.inputs.iter().map(bit).fold(0, |a, b| a | b))
    }

    pub fn callers(&self) -> impl Iterator<Item = &'p Caller<'p>> + use<'p> {
        std::iter::successors(self.caller, |caller| caller.outer)
    }
}

/// A variable's bit in a one-word summary of a set of variables. Later variables share the last.
#[inline]
pub(crate) fn variable_bit(variable: u32) -> u64 {
    1 << variable.min(63)
}
