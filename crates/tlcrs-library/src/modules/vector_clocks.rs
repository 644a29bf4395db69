//! VectorClocks.

use tlcrs_value::Value;

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[Native::strict("CausalOrder", 4, causal_order)];

/// An event has seen more events than any of its causes has, so sorting by that number puts causes first.
fn causal_order<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let mut entries = Vec::new();
    for &entry in host.sequence(args[0])?.items() {
        let clock = host.call(args[1], &[entry])?;
        let own = host.call(args[2], &[entry])?;
        let nodes = host.call(args[3], &[clock])?;
        let mut counts = vec![host.apply(clock, own)?];
        for &node in host.elements(nodes)? {
            if !host.equal(node, own)? {
                counts.push(host.apply(clock, node)?);
            }
        }
        entries.push((host.sum(&counts)?.as_int(), entry));
    }
    entries.sort_by_key(|&(seen, _)| seen);
    let sorted: Vec<_> = entries.into_iter().map(|(_, entry)| entry).collect();
    Ok(host.arena().tuple(&sorted))
}
