//! TLA+ values: one stored form each, their order, their hashes and their memory.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! It knows nothing of syntax or evaluation. Its invariants:
//!
//! - A [`Value`] is one word. It is a scalar, or points to an immutable node.
//! - A finite set is sorted and has no duplicates. A function on `1..n` is a tuple, and no other
//!   function is. So equal values have the same form, and the same [`Value::hash`].
//! - A hash depends on content only. It can prove that two values differ, and never that they are equal.
//! - A value is *interned* in the run's [`Heap`], or temporary in a worker's [`Arena`]. Its lifetime
//!   says for how long, so safe code cannot read freed memory:
//!
//! ```compile_fail
//! # let heap = tlcrs_value::Heap::default();
//! let tuple = heap.with_arena(|arena, _| arena.tuple(&[]));
//! ```
//! ```
//! # let heap = tlcrs_value::Heap::default();
//! let tuple = heap.with_arena(|arena, _| heap.intern(arena.tuple(&[])));
//! ```

mod arena;
mod datum;
mod delta;
mod directory;
mod form;
mod frame;
mod function;
pub mod hash;
mod heap;
mod index;
mod order;
mod portable;
mod set;
mod size;
mod stack;
mod stored;
mod value;

pub use arena::{Arena, InScope, Kept, Mark, Outer, Scope, Within};
pub use datum::Datum;
pub use delta::{Delta, Edit};
pub use form::Form;
pub use frame::{Frame, Slots, Thunk};
pub use heap::{Handle, Heap};
pub use order::Incomparable;
pub use portable::{Exporter, Importer};
pub use size::{binomial, exact_size, size_bound};
pub use stack::deeper;
pub use stored::{Decoder, Encoder};
pub use value::{Content, Kind, Value};
