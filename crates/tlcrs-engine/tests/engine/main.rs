//! The engine against simple references, on graphs that are given explicitly.

mod checkpoints;
mod cluster;
mod liveness;
mod memory;
mod safety;
mod simulation;
mod toy;
