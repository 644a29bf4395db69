//! The values of single variables that the state constraints are known to accept.

use crate::facts::variable_bit;
use crate::split::Invariant;
use crate::table::Table;

pub(super) struct Fence {
    /// The variables that some conjunct reads.
    watched: u64,
    /// Those that some conjunct reads together with another.
    joint: u64,
    /// Terms of fingerprints, each of which stands for a variable with a value.
    accepted: Table<u64, { 1 << 14 }>,
}

impl Fence {
    /// Nothing if some constraint depends on more than the state.
    pub fn new(constraints: &[Invariant]) -> Option<Self> {
        let mut fence = Self { watched: 0, joint: 0, accepted: Table::default() };
        for &(_, watched) in constraints.iter().flat_map(|constraint| &constraint.conjuncts) {
            let watched = watched?;
            fence.watched |= watched;
            if !watched.is_power_of_two() || watched == variable_bit(u32::MAX) {
                fence.joint |= watched;
            }
        }
        Some(fence)
    }

    /// The fence that lets nothing through.
    pub fn closed() -> Self {
        Self { watched: u64::MAX, joint: u64::MAX, accepted: Table::default() }
    }

    /// Whether the constraints read none of these variables, nor anything but the state.
    #[inline]
    pub fn ignores(&self, variables: u64) -> bool {
        self.watched & variables == 0 && !self.is_closed()
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.joint == u64::MAX
    }

    /// Whether a variable can change to the value with this term, and break no constraint.
    #[inline(always)]
    pub fn allows(&self, variable: u32, term: u64) -> bool {
        self.watched & variable_bit(variable) == 0 || self.accepted.get(term) == term
    }

    /// Notes that a variable has this term in a state that satisfies the constraints.
    #[inline]
    pub fn accept(&mut self, variable: u32, term: u64) {
        if self.watched & !self.joint & variable_bit(variable) != 0 && !self.allows(variable, term) {
            self.accepted.set(term, term);
        }
    }
}
