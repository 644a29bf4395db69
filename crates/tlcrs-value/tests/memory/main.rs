//! Seeded tests of all that handles raw memory, against values as plain owned trees. They are small
//! enough to run under a sanitizer or Valgrind.

mod deltas;
mod frames;
mod maker;
mod scopes;
mod stored;
mod values;
