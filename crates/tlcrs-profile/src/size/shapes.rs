//! The parts of the states' values, as a tree of paths. Each has a sketch of its values, and the depths at
//! which it got larger.

use tlcrs_eval::Interpreter;
use tlcrs_model::Model;
use tlcrs_value::{Kind, Value, hash};

use super::report::Measure;
use super::sketch::Sketch;
use crate::copy;

/// The most steps in a path, and the most paths inside one variable.
const DEEPEST: usize = 4;
const MOST_PATHS: usize = 64;
/// A function with more keys is no record, whatever they are.
const MOST_FIELDS: usize = 24;
const MOST_RECORDS: usize = 128;
/// The size of the table of values that need not be counted again.
const RECENT: usize = 1 << 15;

#[derive(Default)]
pub(crate) struct Shapes {
    /// By the model's variables.
    pub(super) variables: Vec<Shape>,
    pub(super) states: u64,
    pub(super) depth: u32,
    recent: Recent,
}

/// The paths of one variable. The first is the variable itself.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub steps: Vec<Step>,
    children: Vec<usize>,
    pub values: Sketch,
    pub growth: Growth,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Step {
    Field(String),
    /// Any entry of a function or a sequence.
    Entry,
    /// Any element of a set.
    Element,
}

/// How large the values of a path have been.
#[derive(Clone, Default)]
pub(super) struct Growth {
    pub measure: Option<Measure>,
    /// Each depth with a larger value than any before it, and that value. A long list is thinned out.
    pub records: Vec<(u32, i64)>,
    /// The smallest that it has been.
    pub least: Option<u64>,
}

impl Growth {
    fn note(&mut self, measure: Measure, depth: u32, amount: i64) {
        self.measure = self.measure.max(Some(measure));
        self.least = Some(self.least.map_or(amount.unsigned_abs(), |least| least.min(amount.unsigned_abs())));
        let later = self.records.partition_point(|&(own, _)| own <= depth);
        if later > 0 && self.records[later - 1].1.abs() >= amount.abs() {
            return;
        }
        self.records.retain(|&(own, most)| own < depth || most.abs() > amount.abs());
        self.records.insert(self.records.partition_point(|&(own, _)| own < depth), (depth, amount));
        if self.records.len() > MOST_RECORDS {
            self.records = self.records.iter().copied().step_by(2).collect();
        }
    }

    /// The most that it has been by a depth.
    pub fn most_by(&self, depth: u32) -> Option<i64> {
        self.records.iter().rfind(|&&(own, _)| own <= depth).map(|&(_, most)| most)
    }
}

/// Values that have been counted lately, with their depths.
#[derive(Default)]
struct Recent(Vec<(u64, u32)>);

impl Recent {
    /// Enters a value, and says whether it is new or has come up sooner than before.
    fn admits(&mut self, key: u64, depth: u32) -> bool {
        self.0.resize(RECENT, (0, u32::MAX));
        let slot = &mut self.0[key as usize % RECENT];
        let is_new = slot.0 != key || depth < slot.1;
        if is_new {
            *slot = (key, depth);
        }
        is_new
    }
}

impl Shapes {
    /// Counts a stored state.
    pub fn count(&mut self, interpreter: &mut Interpreter<'_>, state: &[u64], level: u32) {
        (self.states, self.depth) = (self.states + 1, self.depth.max(level));
        copy::in_state(interpreter, Some((state, level)), |machine, _| {
            let variables = machine.context.run.model.variables.len();
            for (variable, value) in machine.state()[..variables].iter().enumerate() {
                value.iter().for_each(|&value| self.count_value(variable, value, level));
            }
        });
    }

    pub(super) fn count_value(&mut self, variable: usize, value: Value<'_>, depth: u32) {
        self.variables.resize_with(self.variables.len().max(variable + 1), Shape::new);
        let mut counting = Counting { recent: &mut self.recent, seed: (variable * MOST_PATHS) as u64, depth };
        self.variables[variable].count(0, value, &mut counting);
    }

    pub fn add(&mut self, other: &Self) {
        (self.states, self.depth) = (self.states + other.states, self.depth.max(other.depth));
        self.variables.resize_with(self.variables.len().max(other.variables.len()), Shape::new);
        self.variables.iter_mut().zip(&other.variables).for_each(|(own, other)| own.add(0, other, 0));
    }

    /// For each variable, the hashes that its sketch holds.
    pub fn hashes(&self) -> Vec<Vec<u64>> {
        self.variables.iter().map(|shape| shape.nodes[0].values.hashes()).collect()
    }

    /// The number of each variable's values, with those that other hosts' [hashes](Self::hashes) stand for.
    pub fn distinct_values(&self, model: &Model, others: &[Vec<Vec<u64>>]) -> Vec<u64> {
        let count = |variable: usize| {
            let mut values = self.variables.get(variable).map(|it| it.nodes[0].values.clone()).unwrap_or_default();
            others.iter().filter_map(|host| host.get(variable)).flatten().for_each(|&hash| values.insert(hash, 0));
            values.count_by(u32::MAX)
        };
        (0..model.variables.len()).map(count).collect()
    }
}

struct Counting<'a> {
    recent: &'a mut Recent,
    /// Tells the nodes of one variable from those of the others.
    seed: u64,
    depth: u32,
}

impl Shape {
    fn new() -> Self {
        Self { nodes: vec![Node::default()] }
    }

    fn count(&mut self, at: usize, value: Value<'_>, counting: &mut Counting<'_>) {
        let (hash, depth) = (hash::mix(value.hash()), counting.depth);
        if !counting.recent.admits(hash::entry(counting.seed + at as u64, hash), depth) {
            return;
        }
        let (node, items) = (&mut self.nodes[at], value.items());
        node.values.insert(hash, depth);
        let is_record = value.kind() == Kind::Map
            && items.len() <= MOST_FIELDS
            && value.entries().all(|(key, _)| key.kind() == Kind::Str);
        let (measure, step) = match value.kind() {
            Kind::Int => return node.growth.note(Measure::Number, depth, value.as_int().unwrap_or_default()),
            Kind::Set => (Measure::Elements, Step::Element),
            Kind::Tuple => (Measure::Length, Step::Entry),
            Kind::Map if is_record => {
                for (key, item) in value.entries() {
                    let name = key.as_str().unwrap_or_default();
                    let is_it = |step: &Step| matches!(step, Step::Field(own) if own == name);
                    let child = self.child(at, is_it, || Step::Field(name.to_owned()));
                    child.into_iter().for_each(|child| self.count(child, item, counting));
                }
                return;
            }
            Kind::Map => (Measure::Keys, Step::Entry),
            _ => return,
        };
        node.growth.note(measure, depth, items.len() as i64);
        if let Some(child) = items.first().and_then(|_| self.child(at, |own| *own == step, || step.clone())) {
            items.iter().for_each(|&item| self.count(child, item, counting));
        }
    }

    /// The node after a step, which is added if there is room.
    fn child(&mut self, at: usize, is_it: impl Fn(&Step) -> bool, step: impl FnOnce() -> Step) -> Option<usize> {
        let known =
            self.nodes[at].children.iter().copied().find(|&child| self.nodes[child].steps.last().is_some_and(&is_it));
        let has_room = self.nodes.len() < MOST_PATHS && self.nodes[at].steps.len() < DEEPEST;
        known.or_else(|| {
            let (child, steps) =
                (has_room.then_some(self.nodes.len())?, [&self.nodes[at].steps[..], &[step()]].concat());
            self.nodes[at].children.push(child);
            self.nodes.push(Node { steps, ..Node::default() });
            Some(child)
        })
    }

    fn add(&mut self, at: usize, other: &Self, theirs: usize) {
        let (own, node) = (&mut self.nodes[at], &other.nodes[theirs]);
        own.values.add(&node.values);
        if let Some(measure) = node.growth.measure {
            node.growth.records.iter().for_each(|&(depth, most)| own.growth.note(measure, depth, most));
            own.growth.least = own.growth.least.into_iter().chain(node.growth.least).min();
        }
        for &child in &node.children {
            let step = other.nodes[child].steps.last().expect("a child has a step");
            let own = self.child(at, |own| own == step, || step.clone());
            own.into_iter().for_each(|own| self.add(own, other, child));
        }
    }
}

impl Node {
    /// Its path from a variable.
    pub fn text(&self, variable: &str) -> String {
        self.steps.iter().fold(variable.to_owned(), |text, step| match step {
            Step::Entry => text + "[_]",
            Step::Element => text + "{_}",
            Step::Field(name) => text + &field(name),
        })
    }
}

/// `.name`, or `["a key"]`.
pub(super) fn field(name: &str) -> String {
    let key = tlcrs_value::Datum::Str(name.to_owned());
    let record = tlcrs_value::Datum::Function(vec![(key.clone(), key.clone())]);
    if record.fields().is_some() { format!(".{name}") } else { format!("[{key}]") }
}
