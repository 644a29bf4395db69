//! GraphViz.

use tlcrs_value::{Kind, Value};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[Native::strict("DotDiGraph", 3, digraph)];

/// Nodes are numbered by their order.
fn digraph<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (nodes, edges) = (host.field(args[0], "node")?, host.field(args[0], "edge")?);
    let nodes = host.listed(nodes)?;
    let mut dot = String::from("digraph MyGraph {");
    for (number, &node) in nodes.items().iter().enumerate() {
        dot += &format!("{number}[label={}];", label(host, args[1], node)?);
    }
    for &edge in host.elements(edges)? {
        let ends = host.sequence(edge)?.items().iter().take(2).map(|&end| host.compared(nodes.search(end)));
        let &[Ok(from), Ok(to)] = &ends.collect::<Res<Vec<_>>>()?[..] else {
            return Err(host.bad_argument("edges that start with two of its nodes", edge));
        };
        dot += &format!("{from}->{to}[label={}];", label(host, args[2], edge)?);
    }
    Ok(host.run().heap.string(&(dot + "}")))
}

/// A number or a quoted string, so that no label is read as DOT.
fn label<'v>(host: &mut dyn Host<'v>, operator: Value<'v>, part: Value<'v>) -> Res<String> {
    let label = host.call(operator, &[part])?;
    let text = host.printable(label)?.to_string();
    Ok(if matches!(label.kind(), Kind::Int | Kind::Str) { text } else { host.run().heap.string(&text).to_string() })
}
