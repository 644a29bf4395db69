//! VectorClocks.

use tlcrs_value::Value;

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[Native::strict("CausalOrder", 4, causal_order)];

/// An event has seen more events than any of its causes has, so sorting by that number puts causes first.
fn causal_order(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let mut entries = Vec::new();
    for &entry in machine.sequence(args[0])?.items() {
        let clock = machine.apply_operator(args[1], &[entry])?;
        let own = machine.apply_operator(args[2], &[entry])?;
        let nodes = machine.apply_operator(args[3], &[clock])?;
        let mut counts = vec![machine.apply(clock, own)?];
        for &node in machine.elements(nodes)? {
            if !machine.equal(node, own)? {
                counts.push(machine.apply(clock, node)?);
            }
        }
        entries.push((machine.sum(&counts)?.as_int(), entry));
    }
    entries.sort_by_key(|&(seen, _)| seen);
    let sorted: Vec<_> = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(machine.arena.tuple(&sorted))
}
