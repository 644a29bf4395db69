//! Room on the stack for recursions that follow the shape of their input.

/// Runs a step of a recursion that is as deep as its input, on a larger stack if need be.
#[inline]
pub fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
