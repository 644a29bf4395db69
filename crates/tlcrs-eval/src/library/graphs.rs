//! Paths and reachability, for Graphs, UndirectedGraphs and Relation.

use tlcrs_value::{Kind, Value};

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const DIRECTED: &[Native] = &[
    Native::strict("SimplePath", 1, |machine, args| Graph::directed(machine, args[0])?.simple_paths(machine)),
    Native::strict("AreConnectedIn", 3, |machine, args| {
        Graph::directed(machine, args[2])?.connects(machine, args[0], args[1])
    }),
    Native::strict("ConnectionsIn", 1, |machine, args| Graph::directed(machine, args[0])?.closure(machine, true)),
    Native::strict("IsStronglyConnected", 1, |machine, args| {
        let graph = Graph::directed(machine, args[0])?;
        let spans = |graph: &Graph| graph.next.len() < 2 || graph.after(0).iter().all(|&reached| reached);
        Ok(Value::bool(spans(&graph) && spans(&graph.reversed())))
    }),
    Native::strict("Descendants", 2, |machine, args| Graph::directed(machine, args[0])?.descendants(machine, args[1])),
    Native::strict("Ancestors", 2, |machine, args| {
        Graph::directed(machine, args[0])?.reversed().descendants(machine, args[1])
    }),
    Native::strict("HasCycle", 1, |machine, args| Ok(Value::bool(Graph::directed(machine, args[0])?.has_cycle()))),
    Native::strict("TransitiveClosure", 2, |machine, args| {
        Graph::relation(machine, args[0], args[1])?.closure(machine, false)
    }),
    Native::strict("ReflexiveTransitiveClosure", 2, |machine, args| {
        Graph::relation(machine, args[0], args[1])?.closure(machine, true)
    }),
];

pub(super) const UNDIRECTED: &[Native] = &[
    Native::strict("SimplePath", 1, |machine, args| Graph::undirected(machine, args[0])?.simple_paths(machine)),
    Native::strict("AreConnectedIn", 3, |machine, args| {
        Graph::undirected(machine, args[2])?.connects(machine, args[0], args[1])
    }),
    Native::strict("ConnectedComponents", 1, |machine, args| Graph::undirected(machine, args[0])?.components(machine)),
];

/// A graph whose nodes are numbered by their order.
struct Graph {
    nodes: Value,
    next: Vec<Vec<usize>>,
}

impl Graph {
    fn without_edges(machine: &mut Machine, nodes: Value) -> Res<Self> {
        let nodes = machine.listed(nodes)?;
        Ok(Self { nodes, next: vec![Vec::new(); nodes.items().len()] })
    }

    fn directed(machine: &mut Machine, graph: Value) -> Res<Self> {
        Self::read(machine, graph, Kind::Tuple)
    }

    fn undirected(machine: &mut Machine, graph: Value) -> Res<Self> {
        Self::read(machine, graph, Kind::Set)
    }

    /// An edge that does not join two of the nodes is on no path.
    fn read(machine: &mut Machine, record: Value, edge_kind: Kind) -> Res<Self> {
        let (nodes, edges) = (machine.field(record, "node")?, machine.field(record, "edge")?);
        let (mut graph, edges) = (Self::without_edges(machine, nodes)?, machine.elements(edges)?);
        machine.spend(graph.next.len() + edges.len())?;
        for &edge in edges {
            if edge.kind() != edge_kind {
                let wanted = if edge_kind == Kind::Set { "edges that are sets" } else { "edges that are pairs" };
                return Err(machine.bad_argument(wanted, edge));
            }
            if let &[from, to] = edge.items()
                && let (Some(from), Some(to)) = (graph.number(machine, from)?, graph.number(machine, to)?)
            {
                graph.next[from].push(to);
                graph.next[to].extend((edge_kind == Kind::Set).then_some(from));
            }
        }
        Ok(graph)
    }

    fn relation(machine: &mut Machine, relation: Value, set: Value) -> Res<Self> {
        let mut graph = Self::without_edges(machine, set)?;
        let nodes = graph.nodes.items();
        machine.allow_size((nodes.len() as u64).checked_pow(2), "pairs", set)?;
        for (next, &from) in graph.next.iter_mut().zip(nodes) {
            for (number, &to) in nodes.iter().enumerate() {
                let pair = machine.arena.tuple(&[from, to]);
                let related = machine.apply(relation, pair)?;
                next.extend(machine.truth(related)?.then_some(number));
            }
        }
        Ok(graph)
    }

    fn number(&self, machine: &mut Machine, node: Value) -> Res<Option<usize>> {
        let node = machine.settle(node)?;
        Ok(machine.compared(self.nodes.search(node))?.ok())
    }

    fn reversed(&self) -> Self {
        let mut next = vec![Vec::new(); self.next.len()];
        for (from, targets) in self.next.iter().enumerate() {
            targets.iter().for_each(|&to| next[to].push(from));
        }
        Self { nodes: self.nodes, next }
    }

    /// Marks and returns the unmarked nodes that are one or more edges after `start`.
    fn explore(&self, start: usize, marked: &mut [bool]) -> Vec<usize> {
        let (mut found, mut waiting) = (Vec::new(), vec![start]);
        while let Some(from) = waiting.pop() {
            for &to in &self.next[from] {
                if !std::mem::replace(&mut marked[to], true) {
                    found.push(to);
                    waiting.push(to);
                }
            }
        }
        found
    }

    /// For each node, whether it is one or more edges after `start`.
    fn after(&self, start: usize) -> Vec<bool> {
        let mut marked = vec![false; self.next.len()];
        self.explore(start, &mut marked);
        marked
    }

    fn set_of(&self, machine: &mut Machine, mut numbers: Vec<usize>) -> Value {
        numbers.sort_unstable();
        machine.arena.sorted_set(&self.named(&numbers))
    }

    fn named(&self, numbers: &[usize]) -> Vec<Value> {
        numbers.iter().map(|&number| self.nodes.items()[number]).collect()
    }

    fn connects(&self, machine: &mut Machine, from: Value, to: Value) -> Res<Value> {
        let ends = self.number(machine, from)?.zip(self.number(machine, to)?);
        Ok(Value::bool(ends.is_some_and(|(from, to)| from == to || self.after(from)[to])))
    }

    fn descendants(&self, machine: &mut Machine, node: Value) -> Res<Value> {
        match self.number(machine, node)? {
            Some(start) => Ok(self.set_of(machine, self.explore(start, &mut vec![false; self.next.len()]))),
            None if self.next.is_empty() => Ok(self.nodes),
            None => Err(machine.bad_argument("a node of the graph", node)),
        }
    }

    /// The function that tells of each pair whether edges lead from its first node to its second.
    fn closure(&self, machine: &mut Machine, reflexive: bool) -> Res<Value> {
        machine.allow_size((self.next.len() as u64).checked_pow(2), "pairs", self.nodes)?;
        let pairs = machine.product_of(None, &[self.nodes, self.nodes]);
        let pairs = machine.listed(pairs)?;
        let mut results = Vec::with_capacity(pairs.items().len());
        for from in 0..self.next.len() {
            let mut reached = self.after(from);
            reached[from] |= reflexive;
            results.extend(reached.into_iter().map(Value::bool));
        }
        Ok(machine.arena.function(pairs, &results))
    }

    /// Takes away nodes that no edge enters. Only a cycle can stop that before all are gone.
    fn has_cycle(&self) -> bool {
        let mut entering = vec![0; self.next.len()];
        self.next.iter().flatten().for_each(|&to| entering[to] += 1);
        let mut free: Vec<_> = (0..entering.len()).filter(|&node| entering[node] == 0).collect();
        while let Some(from) = free.pop() {
            for &to in &self.next[from] {
                entering[to] -= 1;
                free.extend((entering[to] == 0).then_some(to));
            }
        }
        entering.iter().any(|&edges| edges > 0)
    }

    fn components(&self, machine: &mut Machine) -> Res<Value> {
        let (mut components, mut marked) = (Vec::new(), vec![false; self.next.len()]);
        for start in 0..self.next.len() {
            if !std::mem::replace(&mut marked[start], true) {
                let mut members = self.explore(start, &mut marked);
                members.push(start);
                components.push(self.set_of(machine, members));
            }
        }
        machine.set_of(&mut components)
    }

    fn simple_paths(&self, machine: &mut Machine) -> Res<Value> {
        let mut waiting: Vec<_> = (0..self.next.len()).map(|start| vec![start]).collect();
        let mut paths = Vec::new();
        while let Some(path) = waiting.pop() {
            if paths.len() == machine.context.settings.max_set_size {
                machine.allow_size(None, "simple paths", self.nodes)?;
            }
            machine.spend(path.len())?;
            let onward = self.next[path[path.len() - 1]].iter().filter(|to| !path.contains(to));
            waiting.extend(onward.map(|&to| [&path[..], &[to]].concat()));
            paths.push(machine.arena.tuple(&self.named(&path)));
        }
        machine.set_of(&mut paths)
    }
}
