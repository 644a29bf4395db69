//! TLA+ values: one stored form each, their order, their hashes and their memory.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! It knows nothing of syntax or evaluation. Its invariants:
//!
//! - A [`Value`] is one word. It is a scalar, or points to an immutable node.
//! - A finite set is sorted and has no duplicates. A function on `1..n` is a tuple, and no other
//!   function is. So equal values have the same form, and the same [`Value::hash`].
//! - A hash depends on content only. It can prove that two values differ, and never that they are equal.
//! - A node lives in a worker's [`Arena`] until that is released, or in the run's [`Heap`] until
//!   that is dropped. A value carries no lifetime: no value may be used after its memory is gone.
//!   The operations that free an arena's memory are `unsafe` for that reason.

mod arena;
mod cell;
mod codec;
mod datum;
mod digest;
mod directory;
mod function;
pub mod hash;
mod heap;
mod index;
mod order;
mod portable;
mod set;
mod symbolic;
mod value;

pub use arena::{Arena, Mark};
pub use cell::{Cell, Edit};
pub use codec::{Encoder, decode};
pub use datum::Datum;
pub use digest::Digester;
pub use heap::Heap;
pub use order::Incomparable;
pub use portable::{Exporter, Importer};
pub use symbolic::Form;
pub use value::{Content, Kind, Value};

/// Runs a step of a recursion that is as deep as its input, on a larger stack if need be.
#[inline]
pub fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, step)
}
