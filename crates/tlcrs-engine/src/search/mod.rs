//! Breadth-first search.
//!
//! `bfs` searches a level in rounds of a few thousand successors for each worker. A `round` has three
//! parallel phases and a short serial one:
//!
//! 1. *Expand* (`worker`). Each worker takes chunks of the round's states, generates their successors,
//!    drops those that the seen-set already holds and routes the rest by fingerprint.
//! 2. *Insert* (`dedup`). The owner of each shard inserts these candidates in the order of their
//!    parents. Of several equal ones the first is the *winner*, and becomes the new state.
//! 3. *Admit* (`admission`). Each worker builds its winners and checks their invariants.
//! 4. *Commit* (`commit`). The chunks' results join the queue in order, up to one that ends the search.
//!
//! The order is thus that of one worker, wherever the rounds and chunks happen to begin. Between
//! rounds the storage may spill (`lookahead` keeps that cheap) and be saved (`saving`). Between
//! phases the loop calls its `exchange`, which is `local` on one machine.

mod admission;
pub(crate) mod bfs;
pub(crate) mod chunk;
mod commit;
mod context;
pub(crate) mod dedup;
pub(crate) mod exchange;
pub(crate) mod local;
mod lookahead;
mod round;
pub(crate) mod router;
mod saving;
pub(crate) mod sizing;
pub(crate) mod state;
pub(crate) mod worker;
pub(crate) mod workers;
