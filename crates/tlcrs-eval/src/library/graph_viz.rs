//! GraphViz.

use tlcrs_value::{Kind, Value};

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[Native::strict("DotDiGraph", 3, digraph)];

/// Nodes are numbered by their order.
fn digraph(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (nodes, edges) = (machine.field(args[0], "node")?, machine.field(args[0], "edge")?);
    let nodes = machine.listed(nodes)?;
    let mut dot = String::from("digraph MyGraph {");
    for (number, &node) in nodes.items().iter().enumerate() {
        dot += &format!("{number}[label={}];", label(machine, args[1], node)?);
    }
    for &edge in machine.elements(edges)? {
        let ends = machine.sequence(edge)?.items().iter().take(2).map(|&end| machine.compared(nodes.search(end)));
        let &[Ok(from), Ok(to)] = &ends.collect::<Res<Vec<_>>>()?[..] else {
            return Err(machine.bad_argument("edges that start with two of its nodes", edge));
        };
        dot += &format!("{from}->{to}[label={}];", label(machine, args[2], edge)?);
    }
    Ok(machine.heap.string(&(dot + "}")))
}

/// A number or a quoted string, so that no label is read as DOT.
fn label(machine: &mut Machine, operator: Value, part: Value) -> Res<String> {
    let label = machine.apply_operator(operator, &[part])?;
    let text = machine.printable(label)?.to_string();
    Ok(if matches!(label.kind(), Kind::Int | Kind::Str) { text } else { machine.heap.string(&text).to_string() })
}
