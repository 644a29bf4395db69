//! What the library keeps in a worker between calls.

use ahash::AHashSet;
use tlcrs_model::Span;
use tlcrs_value::{Value, hash};

use crate::machine::Machine;

pub(crate) struct Scratch {
    seed: u64,
    random: u64,
    /// Whether steps are being made again, and so print nothing.
    pub quiet: bool,
    /// Whether an `AssertError` is evaluating its expression.
    pub expects_error: bool,
    /// The places that this worker has warned of.
    pub warned: AHashSet<Span>,
    /// For a spec that reads its trace: the states up to the expanded one, as permanent records.
    pub path: Vec<Value>,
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
    /// In a postcondition: the actions between the states of `path`.
    pub counterexample: Option<Vec<Option<usize>>>,
}

impl Scratch {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            random: hash::mix(seed),
            quiet: false,
            expects_error: false,
            warned: AHashSet::new(),
            path: Vec::new(),
            at_successor: false,
            in_trace: false,
            action: None,
            taken: Vec::new(),
            random_order: false,
            counterexample: None,
        }
    }

    /// Whether `action` is that of the present state. The search keeps track only along with `path`.
    pub fn knows_action(&self) -> bool {
        self.in_trace || self.at_successor && (self.action.is_none() || !self.path.is_empty())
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
}

impl Machine<'_> {
    /// Runs `work` on a formula about a successor, which is one level down.
    #[inline]
    pub fn as_successor<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scratch.at_successor = true;
        let result = work(self);
        self.scratch.at_successor = false;
        result
    }

    /// The level of the state that the present formula is about.
    pub fn level(&self) -> u32 {
        self.position.level + u32::from(self.scratch.at_successor || self.is_primed() && self.position.level > 0)
    }

    /// The state that variables now read, as a permanent record of those that have a value.
    pub fn state_record(&mut self) -> Value {
        let (model, heap) = (self.context.model, self.heap);
        let mut entries = Vec::new();
        for (index, variable) in (0..).zip(&model.variables) {
            let value =
                if self.is_primed() { self.next_value(index).ok() } else { self.state()[index as usize].value() };
            entries.extend(value.map(|value| (heap.string(&variable.name), value)));
        }
        let record = self.arena.function_of(&mut entries).expect("strings are comparable");
        heap.intern(record).expect("a state holds no closure")
    }
}
