//! The operators that have no definition in TLA+, by name only. The interpreter supplies their meaning.

use crate::traits::Traits;

/// What a definition of a built-in module stands for.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    /// An operator on two integers.
    Arithmetic(Arithmetic),
    /// An order between two integers.
    Comparison(Comparison),
    /// Any other.
    Native(Native),
}

/// An operator that is written in Rust.
#[derive(Clone, Copy, Debug)]
pub struct Native {
    /// Its number in the library.
    pub id: u32,
    /// Its name in TLA+.
    pub name: &'static str,
    /// What it may do besides computing a value.
    pub traits: Traits,
    /// Whether it evaluates its arguments itself, if at all.
    pub lazy: bool,
}

/// `+`, `-`, `*`, `\div`, `%`, `^` and `..`
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Range,
}

/// `<`, `<=`, `>` and `>=`
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// Whether `a` stands in this order to `b`.
    #[inline(always)]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}
