//! The engine against simple references, on graphs that are given explicitly.

mod liveness;
mod safety;
mod simulation;
mod toy;
