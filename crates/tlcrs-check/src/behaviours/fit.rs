//! Whether a log or a trace is a behaviour of the spec.

use crate::expectation::UNEXPECTED;
use crate::explanation::Explanation;
use crate::{Failure, Limit, Outcome, Verdict};

/// Whether a log or a trace is a behaviour of the spec.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fit {
    /// It is, and it violates nothing.
    Fits,
    /// It is not.
    Misfit(Box<Misfit>),
    /// It is, but it violates something; or an error or a limit leaves the question open.
    Fails(Box<Outcome>),
}

/// The first step that no behaviour explains.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Misfit {
    /// The number of its line in a log, or of its state in a trace, from 1.
    pub position: u64,
    /// Why, in a sentence.
    pub reason: String,
    /// The nearest steps, and the guards that are false.
    #[doc(hidden)]
    pub explanation: Explanation,
}

impl Fit {
    /// Whether this is [`Fit::Fits`].
    pub fn is_ok(&self) -> bool {
        matches!(self, Self::Fits)
    }

    /// The code with which the `tlcrs` program would exit.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Fits => 0,
            Self::Misfit(_) => UNEXPECTED,
            Self::Fails(outcome) => outcome.exit_code(),
        }
    }
}

impl From<Failure> for Fit {
    fn from(failure: Failure) -> Self {
        Self::Fails(Box::new(Outcome::failed(failure)))
    }
}

impl From<Limit> for Fit {
    fn from(limit: Limit) -> Self {
        Self::Fails(Box::new(Outcome::new(Verdict::Incomplete(limit))))
    }
}
