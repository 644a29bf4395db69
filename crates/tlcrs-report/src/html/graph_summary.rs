//! Watches a search for what its page shows: the size of each level, and the graph while it is small.

use indexmap::IndexMap;
use tlcrs_check::run::Graph;
use tlcrs_check::{Action, State, Value};

use crate::clip::clipped;
use crate::text::variables;

/// A larger graph is not drawn.
const MOST_STATES: usize = 200;
const MOST_EDGES: usize = 2_000;

/// What a page shows of the state graph. Give it to the search as its [`Graph`].
#[derive(Default)]
pub struct GraphSummary {
    /// The number of states on each level.
    pub(super) levels: Vec<u64>,
    graph: SmallGraph,
}

#[derive(Default)]
pub struct SmallGraph {
    /// The [`node`] of each state, with its level from 0.
    pub nodes: IndexMap<u64, (String, usize)>,
    /// The actions that lead from one state to another.
    pub edges: IndexMap<(u64, u64), Vec<String>>,
}

/// A state's text in the graph.
pub fn node(state: &State) -> String {
    let clip = |(name, value): &(String, Option<Value>)| (name.clone(), value.as_ref().map(clipped));
    let mut shown = state.clone();
    shown.variables = state.variables.iter().map(clip).collect();
    variables(&shown, None)
}

impl GraphSummary {
    pub(super) fn small_graph(&self) -> Option<&SmallGraph> {
        let graph = &self.graph;
        (graph.nodes.len() <= MOST_STATES && graph.edges.len() <= MOST_EDGES).then_some(graph)
    }
}

impl Graph for GraphSummary {
    fn wants_actions(&self) -> bool {
        self.small_graph().is_some()
    }

    fn state(&mut self, id: u64, state: &dyn Fn() -> State, level: u32) {
        let level = level as usize - 1;
        self.levels.resize(self.levels.len().max(level + 1), 0);
        self.levels[level] += 1;
        if self.small_graph().is_some() {
            self.graph.nodes.insert(id, (node(&state()), level));
        }
    }

    fn edge(&mut self, from: u64, to: u64, action: Option<&Action>) {
        if self.small_graph().is_some() {
            let actions = self.graph.edges.entry((from, to)).or_default();
            let new = action.map(|action| action.innermost.call.clone()).filter(|name| !actions.contains(name));
            actions.extend(new);
        }
    }
}
