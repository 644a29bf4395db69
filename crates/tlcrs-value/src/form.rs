//! The kinds of set and function that are described and not listed. The interpreter gives them their meaning.

/// What a symbolic value describes. Each form says what its parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `Nat`
    Nat,
    /// `Int`
    Int,
    /// `Real`
    Real,
    /// `STRING`
    Strings,
    /// The set of everything.
    Any,
    /// `a..b`, not empty.
    Interval,
    /// `SUBSET a`
    PowerSet,
    /// The subsets of the listed set `a` that have `b` elements, where `b` is at most its size.
    SubsetsOfSize,
    /// `Seq(a)`
    Sequences,
    /// `[a -> b]`
    Functions,
    /// A product or a set of records: `a` maps each position or field to its set.
    Product,
    /// `{a, b, …}`, not yet sorted.
    Listed,
    /// `UNION a`
    Union,
    /// `a \cap b`
    Intersection,
    /// `a \ b`
    Difference,
    /// The elements of `b` that the closure `a` accepts.
    Filter,
    /// The function on `b` that the closure `a` computes.
    Lambda,
    /// `[a EXCEPT ![b] = c]`
    Patched,
    /// Code, given by its number, with the values that it has captured.
    Closure,
    /// The same, with room for its result. See [`Thunk`](crate::Thunk).
    Thunk,
}

pub(crate) const FORMS: [Form; 20] = {
    use Form::*;
    [
        Nat,
        Int,
        Real,
        Strings,
        Any,
        Interval,
        PowerSet,
        SubsetsOfSize,
        Sequences,
        Functions,
        Product,
        Listed,
        Union,
        Intersection,
        Difference,
        Filter,
        Lambda,
        Patched,
        Closure,
        Thunk,
    ]
};

impl Form {
    pub(crate) fn is_closure(self) -> bool {
        matches!(self, Form::Closure | Form::Thunk)
    }

    /// Whether it describes a function and not a set.
    pub fn is_function(self) -> bool {
        matches!(self, Form::Lambda | Form::Patched)
    }
}
