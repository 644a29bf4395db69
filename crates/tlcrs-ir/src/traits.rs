//! What evaluating an expression may do besides computing a value from its inputs.

bitflags::bitflags! {
    /// Each holds of an expression if it holds of any part.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// It prints, draws a random number or has another effect.
        const IMPURE = 1;
        /// It may give another value each time, even in a constant definition, as `TLCGet("level")` does.
        const VOLATILE = 1 << 1;
        /// It depends on the order of the search, which must then run on one worker.
        const OBSERVES = 1 << 2;
        /// It reads the states that led to the present one.
        const HISTORY = 1 << 3;
        /// It reads other states than its inputs show, as `ENABLED A` and the prime of `F(x)'` do.
        const CONTEXTUAL = 1 << 4;
        /// It makes the primed variables of an instance unknowns of their own.
        const FRESH = 1 << 5;
        /// It binds a name.
        const BINDS = 1 << 6;
        /// It calls a function.
        const CALLS = 1 << 7;
        /// It calls a recursive function.
        const RECURSES = 1 << 8;
        /// It takes an argument that is written `[a : x]` for the record `[a |-> x]`, even if `x` is no set.
        const RECORD_SET_AS_RECORD = 1 << 9;
    }
}
