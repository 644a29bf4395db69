//! What a step or a cycle does for the acceptance conditions, as one bit for each.

use std::ops::BitOr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub const NONE: Self = Self([0; N]);

    pub fn set(&mut self, bit: usize, on: bool) {
        self.0[bit / 64] |= u64::from(on) << (bit % 64);
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (0..N).any(|word| self.0[word] & other.0[word] != 0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.meets(self)
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Marks<const N: usize> {
    /// The conditions whose trigger occurs.
    pub triggered: Bits<N>,
    /// The conditions whose response occurs.
    pub met: Bits<N>,
}

impl<const N: usize> Marks<N> {
    pub const NONE: Self = Self { triggered: Bits::NONE, met: Bits::NONE };

    /// The conditions that a cycle with these marks breaks, given those that need no trigger.
    #[inline]
    pub fn unmet(self, required: Bits<N>) -> Bits<N> {
        (self.triggered | required).without(self.met)
    }
}

impl<const N: usize> BitOr for Marks<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { triggered: self.triggered | other.triggered, met: self.met | other.met }
    }
}
