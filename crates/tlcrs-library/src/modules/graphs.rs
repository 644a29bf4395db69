//! Paths and reachability, for Graphs, UndirectedGraphs and Relation.

use tlcrs_value::{Kind, Value};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const DIRECTED: &[Native] = &[
    Native::strict("SimplePath", 1, |host, args| Graph::directed(host, args[0])?.simple_paths(host)),
    Native::strict("AreConnectedIn", 3, |host, args| Graph::directed(host, args[2])?.connects(host, args[0], args[1])),
    Native::strict("ConnectionsIn", 1, |host, args| Graph::directed(host, args[0])?.closure(host, true)),
    Native::strict("IsStronglyConnected", 1, |host, args| {
        let graph = Graph::directed(host, args[0])?;
        let spans = |graph: &Graph| graph.next.len() < 2 || graph.after(0).iter().all(|&reached| reached);
        Ok(Value::bool(spans(&graph) && spans(&graph.reversed())))
    }),
    Native::strict("Descendants", 2, |host, args| Graph::directed(host, args[0])?.descendants(host, args[1])),
    Native::strict("Ancestors", 2, |host, args| Graph::directed(host, args[0])?.reversed().descendants(host, args[1])),
    Native::strict("HasCycle", 1, |host, args| Ok(Value::bool(Graph::directed(host, args[0])?.has_cycle()))),
    Native::strict("TransitiveClosure", 2, |host, args| Graph::relation(host, args[0], args[1])?.closure(host, false)),
    Native::strict("ReflexiveTransitiveClosure", 2, |host, args| {
        Graph::relation(host, args[0], args[1])?.closure(host, true)
    }),
];

pub(crate) const UNDIRECTED: &[Native] = &[
    Native::strict("SimplePath", 1, |host, args| Graph::undirected(host, args[0])?.simple_paths(host)),
    Native::strict("AreConnectedIn", 3, |host, args| {
        Graph::undirected(host, args[2])?.connects(host, args[0], args[1])
    }),
    Native::strict("ConnectedComponents", 1, |host, args| Graph::undirected(host, args[0])?.components(host)),
];

/// A graph whose nodes are numbered by their order.
struct Graph<'v> {
    nodes: Value<'v>,
    next: Vec<Vec<usize>>,
}

impl<'v> Graph<'v> {
    fn without_edges(host: &mut dyn Host<'v>, nodes: Value<'v>) -> Res<Self> {
        let nodes = host.listed(nodes)?;
        Ok(Self { nodes, next: vec![Vec::new(); nodes.items().len()] })
    }

    fn directed(host: &mut dyn Host<'v>, graph: Value<'v>) -> Res<Self> {
        Self::read(host, graph, Kind::Tuple)
    }

    fn undirected(host: &mut dyn Host<'v>, graph: Value<'v>) -> Res<Self> {
        Self::read(host, graph, Kind::Set)
    }

    /// An edge that does not join two of the nodes is on no path.
    fn read(host: &mut dyn Host<'v>, record: Value<'v>, edge_kind: Kind) -> Res<Self> {
        let (nodes, edges) = (host.field(record, "node")?, host.field(record, "edge")?);
        let (mut graph, edges) = (Self::without_edges(host, nodes)?, host.elements(edges)?);
        host.spend(graph.next.len() + edges.len())?;
        for &edge in edges {
            if edge.kind() != edge_kind {
                let wanted = if edge_kind == Kind::Set { "edges that are sets" } else { "edges that are pairs" };
                return Err(host.bad_argument(wanted, edge));
            }
            if let &[from, to] = edge.items()
                && let (Some(from), Some(to)) = (graph.number(host, from)?, graph.number(host, to)?)
            {
                graph.next[from].push(to);
                graph.next[to].extend((edge_kind == Kind::Set).then_some(from));
            }
        }
        Ok(graph)
    }

    fn relation(host: &mut dyn Host<'v>, relation: Value<'v>, set: Value<'v>) -> Res<Self> {
        let mut graph = Self::without_edges(host, set)?;
        let nodes = graph.nodes.items();
        host.allow_size((nodes.len() as u64).checked_pow(2), "pairs", set)?;
        for (next, &from) in graph.next.iter_mut().zip(nodes) {
            for (number, &to) in nodes.iter().enumerate() {
                let pair = host.arena().tuple(&[from, to]);
                let related = host.apply(relation, pair)?;
                next.extend(host.truth(related)?.then_some(number));
            }
        }
        Ok(graph)
    }

    fn number(&self, host: &mut dyn Host<'v>, node: Value<'v>) -> Res<Option<usize>> {
        let node = host.materialise(node)?;
        Ok(host.compared(self.nodes.search(node))?.ok())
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

    fn set_of(&self, host: &mut dyn Host<'v>, mut numbers: Vec<usize>) -> Value<'v> {
        numbers.sort_unstable();
        host.arena().sorted_set(&self.named(&numbers))
    }

    fn named(&self, numbers: &[usize]) -> Vec<Value<'v>> {
        numbers.iter().map(|&number| self.nodes.items()[number]).collect()
    }

    fn connects(&self, host: &mut dyn Host<'v>, from: Value<'v>, to: Value<'v>) -> Res<Value<'v>> {
        let ends = self.number(host, from)?.zip(self.number(host, to)?);
        Ok(Value::bool(ends.is_some_and(|(from, to)| from == to || self.after(from)[to])))
    }

    fn descendants(&self, host: &mut dyn Host<'v>, node: Value<'v>) -> Res<Value<'v>> {
        match self.number(host, node)? {
            Some(start) => Ok(self.set_of(host, self.explore(start, &mut vec![false; self.next.len()]))),
            None if self.next.is_empty() => Ok(self.nodes),
            None => Err(host.bad_argument("a node of the graph", node)),
        }
    }

    /// The function that tells of each pair whether edges lead from its first node to its second.
    fn closure(&self, host: &mut dyn Host<'v>, reflexive: bool) -> Res<Value<'v>> {
        host.allow_size((self.next.len() as u64).checked_pow(2), "pairs", self.nodes)?;
        let pairs = host.product_of(None, &[self.nodes, self.nodes]);
        let pairs = host.listed(pairs)?;
        let mut results = Vec::with_capacity(pairs.items().len());
        for from in 0..self.next.len() {
            let mut reached = self.after(from);
            reached[from] |= reflexive;
            results.extend(reached.into_iter().map(Value::bool));
        }
        Ok(host.arena().function(pairs, &results))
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

    fn components(&self, host: &mut dyn Host<'v>) -> Res<Value<'v>> {
        let (mut components, mut marked) = (Vec::new(), vec![false; self.next.len()]);
        for start in 0..self.next.len() {
            if !std::mem::replace(&mut marked[start], true) {
                let mut members = self.explore(start, &mut marked);
                members.push(start);
                components.push(self.set_of(host, members));
            }
        }
        host.set_of(&mut components)
    }

    fn simple_paths(&self, host: &mut dyn Host<'v>) -> Res<Value<'v>> {
        let mut waiting: Vec<_> = (0..self.next.len()).map(|start| vec![start]).collect();
        let mut paths = Vec::new();
        while let Some(path) = waiting.pop() {
            if paths.len() == host.run().settings.max_set_size {
                host.allow_size(None, "simple paths", self.nodes)?;
            }
            host.spend(path.len())?;
            let onward = self.next[path[path.len() - 1]].iter().filter(|to| !path.contains(to));
            waiting.extend(onward.map(|&to| [&path[..], &[to]].concat()));
            paths.push(host.arena().tuple(&self.named(&path)));
        }
        host.set_of(&mut paths)
    }
}
