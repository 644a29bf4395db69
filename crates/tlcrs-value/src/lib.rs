//! Internal to tlcrs: TLA+ values, their order and their fingerprints.

mod datum;

pub use datum::Datum;
