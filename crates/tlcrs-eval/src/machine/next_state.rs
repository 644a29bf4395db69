//! The next state while it is being assigned, as its difference from the current one.

use tlcrs_value::{Arena, Delta};

use tlcrs_ir::variable_bit;

/// A partial assignment. It is immutable: assigning makes a new one, and going back to an earlier one
/// takes the assignment back.
#[derive(Clone, Copy)]
pub struct NextState<'v> {
    /// The assigned variables as bits: the first 64, and the rest.
    assigned: u64,
    more_assigned: &'v [u64],
    /// Those that were given a value other than by UNCHANGED, as a [`variable_bit`] each.
    written: u64,
    /// The last of those, with its value and the assignment before it.
    last: Option<(u32, Delta<'v>, &'v NextState<'v>)>,
    /// How many variables are left. Once there are none, the walker only tests.
    missing: u32,
}

impl<'v> NextState<'v> {
    /// Nothing is assigned, and this many variables are to be.
    pub const fn new(missing: u32) -> Self {
        Self { assigned: 0, more_assigned: &[], written: 0, last: None, missing }
    }

    /// Whether a variable has a value, or is UNCHANGED.
    #[inline]
    pub fn is_assigned(&self, variable: u32) -> bool {
        let word =
            (variable as usize / 64).checked_sub(1).map_or(Some(&self.assigned), |at| self.more_assigned.get(at));
        word.is_some_and(|word| word >> (variable % 64) & 1 != 0)
    }

    /// Whether all variables are assigned.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.missing == 0
    }

    /// The variables that were given a value other than by UNCHANGED, the latest first.
    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = (u32, Delta<'v>)> + use<'v> {
        std::iter::successors(self.last, |(.., before)| before.last).map(|(variable, delta, _)| (variable, delta))
    }

    /// The value that a variable was given, unless it has none or is UNCHANGED.
    #[inline]
    pub(super) fn written(&self, variable: u32) -> Option<Delta<'v>> {
        (self.written & variable_bit(variable) != 0)
            .then(|| self.writes().find(|write| write.0 == variable))?
            .map(|it| it.1)
    }

    /// The same with one more variable, which is UNCHANGED if it is given no value.
    #[inline]
    pub(super) fn with(&'v self, variable: u32, delta: Option<Delta<'v>>, arena: &mut Arena<'v>) -> &'v Self {
        let mut next = Self { missing: self.missing - 1, ..*self };
        match variable {
            ..64 => next.assigned |= 1 << variable,
            _ => next.more_assigned = self.more_with(variable - 64, arena),
        }
        if let Some(delta) = delta {
            (next.written, next.last) = (self.written | variable_bit(variable), Some((variable, delta, self)));
        }
        arena.alloc(next)
    }

    #[cold]
    fn more_with(&self, bit: u32, arena: &mut Arena<'v>) -> &'v [u64] {
        let mut words = self.more_assigned.to_vec();
        words.resize(words.len().max(bit as usize / 64 + 1), 0);
        words[bit as usize / 64] |= 1 << (bit % 64);
        arena.alloc_slice(&words)
    }

    /// The same with these of the first 64 variables UNCHANGED, unless some are assigned already.
    #[inline]
    pub(super) fn with_unchanged(&self, bits: u64, count: u32, arena: &mut Arena<'v>) -> Option<&'v Self> {
        let next = || Self { assigned: self.assigned | bits, missing: self.missing - count, ..*self };
        (self.assigned & bits == 0).then(|| arena.alloc(next()))
    }

    /// The same with all those of the first `variables` UNCHANGED that are not assigned.
    #[inline]
    pub(super) fn completed(&self, variables: u32, arena: &mut Arena<'v>) -> &'v Self {
        let word = |at: u32| u64::MAX.unbounded_shr((64 * at + 64).saturating_sub(variables));
        let more_assigned = match variables {
            ..=64 => self.more_assigned,
            _ => arena.alloc_slice(&Vec::from_iter((1..variables.div_ceil(64)).map(word))),
        };
        arena.alloc(Self { assigned: self.assigned | word(0), more_assigned, missing: 0, ..*self })
    }
}
