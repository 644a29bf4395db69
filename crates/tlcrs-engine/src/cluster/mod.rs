//! The exchange of a search on several hosts, over any `Network`.
//!
//! Every host runs the same rounds in step, and has the same totals after each. The states keep
//! the order and the numbers that they have on one machine, so the result is the same too.
//!
//! | Between the phases of a round | The hosts exchange | In |
//! |---|---|---|
//! | before *expand* | a few waiting states, if some hosts hold too many | `balance`, `migration` |
//! | before *insert* | the keys of successors, each to its owner | `router`, `keys` |
//! | before *admit* | a bit for each key: whether it is new | `keys` |
//! | before *commit* | the size of each chunk; what they have read; for liveness, the graph | `summary`, `inputs`, `graph` |
//! | in *commit* | faults and the paths to them, if there are any | `faults` |
//!
//! A successor is built, checked and queued where it was generated, so most states never travel.
//! A host that must stop says so in place of its next message (`peers`).

mod balance;
pub(crate) mod exchange;
mod faults;
mod graph;
mod inputs;
mod keys;
mod migration;
mod peers;
mod router;
mod saving;
mod summary;
