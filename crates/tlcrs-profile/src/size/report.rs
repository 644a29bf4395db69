//! What is said of the size of a search.

use tlcrs_model::Span;

/// Why a search is as large as it is.
#[derive(Clone, Debug)]
pub struct Size {
    /// The number of states whose values it counts.
    pub states: u64,
    /// The depth of the deepest of those.
    pub depth: u32,
    /// Those that are most likely to blame come first.
    pub variables: Vec<Variable>,
    /// The shares of the operators inside those actions that hand their steps on.
    pub makers: Vec<Maker>,
    /// What would make the search smaller.
    pub advice: Vec<String>,
}

/// One variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// The whole of it, and then its parts.
    pub paths: Vec<Path>,
}

impl Variable {
    /// The trend of the part that grows most.
    pub fn trend(&self) -> Trend {
        self.paths.iter().map(|path| path.trend).max().unwrap_or(Trend::Settled(0))
    }
}

/// A variable, or a part of one.
#[derive(Clone, Debug)]
pub struct Path {
    /// As in `log[_][_].term` or `msgs{_}.to`: `[_]` is any entry, and `{_}` any element.
    pub text: String,
    /// How many values it has had.
    pub distinct: u64,
    /// Whether that is a count, and not an estimate.
    pub is_exact: bool,
    /// How many it had by each of up to 40 evenly spaced depths.
    pub by_depth: Vec<u64>,
    /// How large it has been, if it is a number or its size varies.
    pub extent: Option<Extent>,
    /// Whether it still grows.
    pub trend: Trend,
}

/// The largest that a number or a collection has been.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// What is measured.
    pub measure: Measure,
    /// The most. A number is as far from zero as it has been.
    pub most: i64,
}

/// What can grow about a value. A path that has had several has the last: `<<>>` is also the empty function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// The length of a sequence.
    Length,
    /// The number of a function's keys.
    Keys,
    /// The number of a set's elements.
    Elements,
    /// An integer.
    Number,
}

/// How a path changes with depth, from the least worrying to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    /// It has had no new value after this depth.
    Settled(u32),
    /// It has had new values in the last third of the depths, and has not got larger there.
    Varying,
    /// It has got larger there, and stopped at this on a walk beyond the search.
    Stalled(i64),
    /// It has got larger there.
    Growing,
    /// A walk beyond the search made it this large, and it was still growing when the walk ended.
    Endless(i64),
    /// The steps that make it larger can be repeated for ever.
    Unbounded,
}

/// An operator that makes some of an action's new states.
#[derive(Clone, Debug)]
pub struct Maker {
    /// The name and the place of the action, as the search has them.
    pub action: (String, Span),
    /// The operator with its arguments as they are written, unless it is the action itself.
    pub call: Option<String>,
    /// Its part of the action's new states in the sample.
    pub share: f64,
}
