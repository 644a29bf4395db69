//! What the library keeps in a worker between calls.

use ahash::AHashSet;
use tlcrs_engine::{Position, Share};
use tlcrs_model::Span;
use tlcrs_value::{Handle, hash};

use crate::failure::{ErrorKind, Fail, Failure};
use crate::tlc_text::TlcText;

/// The part of a worker that both the interpreter and the library use.
pub struct Scratch {
    /// The run's seed.
    pub seed: u64,
    /// The state of the random numbers.
    pub random: u64,
    /// Where the search stands, for TLCGet.
    pub position: Position,
    /// How much more work may be done. It is unlimited except ahead of time.
    pub fuel: u64,
    /// The error that a [`Fail`] stands for.
    pub failure: Option<Box<Failure>>,
    /// Whether steps are being made again, and so print nothing.
    pub quiet: bool,
    /// Whether an `AssertError` is evaluating its expression.
    pub expects_error: bool,
    /// The places that this worker has warned of.
    pub warned: AHashSet<Span>,
    /// For a spec that reads its trace: the states up to the expanded one, as records.
    pub path: Vec<Handle>,
    /// Whether the formula that is being evaluated is about a successor of the expanded state.
    pub at_successor: bool,
    /// Whether that formula is about a state of a finished trace.
    pub in_trace: bool,
    /// In either case, the action that made the state; nothing for an initial one.
    pub action: Option<usize>,
    /// In a simulation: the actions of the behaviour's steps so far.
    pub taken: Vec<usize>,
    /// Whether the walker tries an action's choices in a random order.
    pub random_order: bool,
    /// While Init is walked, which of its choices are this worker's.
    pub share: Option<Box<Share>>,
    /// In a postcondition: the actions between the states of `path`.
    pub counterexample: Option<Vec<Option<usize>>>,
}

impl Scratch {
    /// The start of a worker, in a run with this seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            random: hash::mix(seed),
            position: Position::default(),
            fuel: u64::MAX,
            failure: None,
            quiet: false,
            expects_error: false,
            warned: AHashSet::new(),
            path: Vec::new(),
            at_successor: false,
            in_trace: false,
            action: None,
            taken: Vec::new(),
            random_order: false,
            share: None,
            counterexample: None,
        }
    }

    /// Whether `action` is that of the present state. The search keeps track only along with `path`.
    pub fn knows_action(&self) -> bool {
        self.in_trace || self.at_successor && (self.action.is_none() || !self.path.is_empty())
    }

    /// Whether the failure is no error of the spec, but the end of work that was only being tried.
    pub fn has_given_up(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.kind.is_none())
    }

    /// Starts the random numbers anew, from the run's seed and this one.
    #[inline]
    pub fn reseed(&mut self, seed: u64) {
        self.random = self.seed.rotate_left(32) ^ seed;
    }

    /// A random number below `bound`, which is not zero.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash::mix(self.random)) * u128::from(bound)) >> 64) as u64
    }

    /// Holds a new failure.
    pub(crate) fn raise(&mut self, kind: Option<ErrorKind>, message: String) -> Fail {
        let failure =
            Failure { kind, message, span: None, calls: Vec::new(), at_one_point: false, tlc_texts: Vec::new() };
        Box::new(failure).rethrow(self)
    }

    /// Adds TLC's texts to the failure, if an `AssertError` wants them and no inner expression has claimed it.
    pub(crate) fn attach<T: IntoIterator<Item = TlcText>>(&mut self, fail: Fail, texts: impl FnOnce() -> T) -> Fail {
        if let Some(failure) = self.failure.as_mut().filter(|failure| self.expects_error && failure.span.is_none()) {
            failure.tlc_texts.extend(texts());
        }
        fail
    }
}

impl Failure {
    /// Puts a failure that was taken from a worker back.
    pub fn rethrow(self: Box<Self>, scratch: &mut Scratch) -> Fail {
        scratch.failure = Some(self);
        Fail(())
    }
}
