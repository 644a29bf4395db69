//! Draws a small state graph, with a column for each level and the counterexample marked.

use maud::{Markup, html};
use tlcrs_check::{Cycle, Trace};

use super::graph_summary::{SmallGraph, node};

/// Columns spread over this width, within these bounds.
const WIDTH: f64 = 760.0;
const COLUMN: (f64, f64) = (70.0, 160.0);
const ROW: f64 = 34.0;
const RADIUS: f64 = 12.0;
const MARGIN: f64 = 44.0;

type Spot = (f64, f64);

pub fn drawing(graph: &SmallGraph, trace: Option<&Trace>) -> Markup {
    let (spots, (width, height)) = layout(graph);
    let path = trace.map(|trace| path(graph, trace)).unwrap_or_default();
    let index = |id| graph.nodes.get_index_of(id);
    let edges = graph.edges.iter().filter_map(|((from, to), actions)| Some((index(from)?, index(to)?, actions)));
    html! {
        p.faint { "Each column is one step deeper, and the states of the trace have their numbers. Choose a state to see it, or point at an arrow for its action." }
        div.graph { div.drawing {
            svg width=(width) height=(height) role="group" aria-label="The state graph" {
                marker #arrow viewBox="0 0 8 8" refX="8" refY="4" markerUnits="userSpaceOnUse"
                    markerWidth="8" markerHeight="8" orient="auto" { path d="M0 0L8 4L0 8z" {} }
                @for (from, to, actions) in edges {
                    @let is_taken = path.windows(2).any(|step| step == [Some(from), Some(to)]);
                    path.edge.taken[is_taken] d=(curve(spots[from], spots[to])) { title { (actions.join(", ")) } }
                }
                @for (node, (state, level)) in graph.nodes.values().enumerate() {
                    g.node.initial[*level == 0].taken[path.contains(&Some(node))] tabindex="0"
                        transform=(format!("translate({} {})", spots[node].0, spots[node].1)) {
                        title { (state) }
                        circle r=(RADIUS) {}
                        @if let Some(at) = path.iter().position(|step| *step == Some(node)) { text { (at + 1) } }
                    }
                }
            }
        }
        pre #chosen {} }
    }
}

/// The centre of each node, and the size of the drawing.
fn layout(graph: &SmallGraph) -> (Vec<Spot>, Spot) {
    let levels: Vec<usize> = graph.nodes.values().map(|(_, level)| *level).collect();
    let columns: Vec<&[usize]> = levels.chunk_by(|a, b| a == b).collect();
    let tallest = columns.iter().map(|column| column.len()).max().unwrap_or(1);
    let gap = (WIDTH / columns.len() as f64).round().clamp(COLUMN.0, COLUMN.1);
    let spots = columns.iter().enumerate().flat_map(|(level, column)| {
        let top = (tallest - column.len()) as f64 / 2.0;
        (0..column.len()).map(move |row| (MARGIN + level as f64 * gap, MARGIN + (top + row as f64) * ROW))
    });
    let extent = |count: usize, step| 2.0 * MARGIN + count.saturating_sub(1) as f64 * step;
    (spots.collect(), (extent(columns.len(), gap), extent(tallest, ROW)))
}

/// The nodes of a trace. A state that a constraint rejects, or that an ALIAS replaces, has none.
fn path(graph: &SmallGraph, trace: &Trace) -> Vec<Option<usize>> {
    let find = |text: String| graph.nodes.values().position(|(own, _)| *own == text);
    let mut path: Vec<_> = trace.states.iter().map(node).map(find).collect();
    if let Some(Cycle::Back { to, .. }) = trace.cycle {
        path.push(path[to]);
    }
    path
}

/// An edge to the next level is straight. Others bend, to stay clear of the nodes between.
fn curve(from: Spot, to: Spot) -> String {
    if from == to {
        let (x, y) = (from.0, from.1 - RADIUS);
        return format!("M{} {y}c-9 -16 17 -16 8 0", x - 4.0);
    }
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let bend = if dx > 0.0 { 0.0 } else { 2.0 * (MARGIN - RADIUS) / dx.hypot(dy) };
    let middle = (from.0 + dx / 2.0 - dy * bend, from.1 + dy / 2.0 + dx * bend);
    let rim = |(x, y): Spot| {
        let share = RADIUS / (middle.0 - x).hypot(middle.1 - y);
        format!("{:.1} {:.1}", x + (middle.0 - x) * share, y + (middle.1 - y) * share)
    };
    format!("M{}Q{:.1} {:.1} {}", rim(from), middle.0, middle.1, rim(to))
}
