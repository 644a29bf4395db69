//! Works out what each newly lowered function reads, and builds its callers again with that.
//!
//! Functions that call each other all read the same: whatever any of their bodies does. So they are
//! taken a strongly connected component at a time, callees first.

use ahash::AHashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use tlcrs_value::deeper;

use crate::build::Builder;
use crate::expr::{Binder, Expr, Function, Input, Op, Position, Reads, Summary};
use crate::rewrite::{self, Pass, Rewriter};
use crate::traits::Traits;

/// Gives the functions their bodies and summaries, and returns the root as it is with those.
pub(super) fn finish<'p>(build: &Builder<'p>, bodies: &[(&'p Function<'p>, Expr<'p>)], root: Expr<'p>) -> Expr<'p> {
    let mut graph = DiGraph::<_, ()>::default();
    let nodes: AHashMap<_, _> = bodies.iter().map(|&it| (it.0.name.id, graph.add_node(it))).collect();
    for (function, body) in bodies {
        for_each_callee(body, &mut |callee| {
            if let Some(&callee) = nodes.get(&callee.name.id) {
                graph.add_edge(nodes[&function.name.id], callee, ());
            }
        });
    }
    let refresh = |expr| rewrite::run(build, Refresh, expr, Position::Value);
    for component in kosaraju_scc(&graph) {
        let is_recursive = component.len() > 1 || graph.contains_edge(component[0], component[0]);
        let members: Vec<_> = component.iter().map(|&node| (graph[node].0, refresh(graph[node].1))).collect();
        let is_variable = |input: &Input| matches!(input, Input::Var(_) | Input::Next(_));
        let mut inputs: Vec<_> = members.iter().flat_map(|it| it.1.reads.values()).filter(is_variable).collect();
        inputs.sort_unstable();
        inputs.dedup();
        let mut traits = members.iter().map(|it| it.1.reads.traits).collect::<Traits>() - Traits::BINDS;
        traits |= if is_recursive { Traits::RECURSES } else { Traits::empty() };
        let reads = Reads { inputs: build.slice(&inputs), traits };
        for (function, body) in &members {
            function.summary.get_or_init(|| Summary { reads, walk: body.walk, cost: body.cost.usual, is_recursive });
        }
        for (function, body) in members {
            function.body.get_or_init(|| if is_recursive { refresh(body) } else { body });
        }
    }
    refresh(root)
}

/// Calls `visit` on each function that an expression or one of its definitions mentions.
pub fn for_each_callee<'p>(expr: Expr<'p>, visit: &mut impl FnMut(&'p Function<'p>)) {
    match expr.op {
        _ if !expr.reads.traits.contains(Traits::CALLS) => return,
        Op::Call(function, _) | Op::Closure(function, _) => visit(function),
        Op::Let(defs, _) => defs.iter().for_each(|def| deeper(|| for_each_callee(def.body, visit))),
        _ => {}
    }
    expr.op.for_each_child(|child| deeper(|| for_each_callee(child, visit)));
}

/// Builds each call again, now that more is known of its function.
struct Refresh;

impl<'p> Pass<'p> for Refresh {
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, _: Position) -> Expr<'p> {
        if !expr.reads.traits.contains(Traits::CALLS) {
            return expr;
        }
        let (build, expr) = (rewriter.build, rewriter.children(expr, Position::Value));
        match expr.op {
            Op::Call(..) | Op::Closure(..) => build.node(expr.op, expr.origin),
            // This is settled before any pass, since it decides what is an error.
            Op::Bind(binder) if binder.body.reads.traits.contains(Traits::RECURSES) => {
                build.node(Op::Bind(build.alloc(Binder { recurses: true, ..*binder })), expr.origin)
            }
            _ => expr,
        }
    }
}
