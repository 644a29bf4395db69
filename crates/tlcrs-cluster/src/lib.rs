//! Internal to tlcrs: the network between the hosts of one search.
//!
//! ```text
//! Hosts ─mesh→ sockets ─link→ streams ─flow→ TimelyNetwork, which is the engine's Network
//! ```
//!
//! Timely dataflow moves the messages and knows when all have come. It expects sound peers, so it
//! gets its sockets from `mesh`, which has deadlines and lets in only those that pass the
//! `handshake`, and reads them through `link`, which encrypts and checks every byte and turns a failure
//! into an orderly end.
#![forbid(unsafe_code)]

mod flow;
mod frame;
mod handshake;
mod hosts;
mod link;
mod mesh;
mod secret;
mod settings;
#[cfg(test)]
mod tests;

pub use flow::TimelyNetwork;
pub use hosts::Hosts;
pub use secret::Secret;
pub use settings::{Error, OnLoss, Settings};
