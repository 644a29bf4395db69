//! Decides which variables keep growing, ranks them, and says how to bound them.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use tlcrs_system::Checker;

use super::report::{Extent, Measure, Path, Trend, Variable};
use super::sample::Sample;
use super::shapes::{Node, Shapes, Step, field};
use super::uses::{Use, Uses};
use super::walk::{Walked, Walker};

/// The time for all walks. Each ends by itself much sooner, unless the spec's steps are slow.
const TIME_FOR_WALKS: Duration = Duration::from_secs(2);
/// A path is endless if a walk makes it larger than the search has so many times.
const LEAST_GAINS: usize = 10;
const MOST_DEPTHS: u32 = 40;
/// So many variables get advice.
const MOST_ADVISED: usize = 3;

/// The variables, with those most likely to blame first, and the advice on them.
pub(super) fn variables(
    checker: &Checker<'_>,
    sample: &Sample,
    shapes: &Shapes,
    uses: &Uses,
    is_unfinished: bool,
) -> (Vec<Variable>, Vec<String>) {
    let model = checker.context().run.model;
    let mut all: Vec<_> = (model.variables.iter().zip(&shapes.variables).zip(&uses.variables).enumerate())
        .map(|(index, ((variable, shape), usage))| {
            Suspect::new(index, &variable.name, &shape.nodes, usage, shapes.depth)
        })
        .collect();
    all.sort_by_key(|suspect| Reverse(suspect.rank()));
    if let Some(mut walker) = Walker::new(checker, sample, uses).filter(|_| is_unfinished) {
        let deadline = Instant::now() + TIME_FOR_WALKS;
        for suspect in all.iter_mut().filter(|suspect| suspect.can_grow()) {
            let now = Instant::now();
            suspect.judge(&walker.walk(suspect.index, now + deadline.saturating_duration_since(now) / 3));
        }
        all.sort_by_key(|suspect| Reverse(suspect.rank()));
    }
    // What merely copies a counter needs no bound of its own.
    let has_source = all.iter().any(|suspect| suspect.is_endless() && suspect.usage.is_incremented);
    let endless = all.iter().filter(|suspect| suspect.is_endless() && (suspect.usage.is_incremented || !has_source));
    let mut advice: Vec<_> = endless.take(MOST_ADVISED).map(|suspect| suspect.bound(shapes.depth)).collect();
    let has_no_view = model.config.view.is_none() && checker.liveness().is_none() && uses.is_pure;
    let relevant = uses.relevant();
    let idle = all.iter().filter(|it| has_no_view && !relevant.contains(&it.index) && it.paths[0].1.distinct > 1);
    let names: Vec<_> = idle.map(|suspect| format!("`{}`", suspect.name)).collect();
    advice.extend(names.split_last().map(|(last, others)| {
        let (names, them) = match others {
            [] => (last.clone(), "it"),
            _ => (format!("{} or {last}", others.join(", ")), "them"),
        };
        format!(
            "No guard or property depends on {names}: a VIEW without {them} merges the states that differ only there."
        )
    }));
    (all.into_iter().map(Suspect::into_variable).collect(), advice)
}

struct Suspect<'a> {
    /// Among the model's variables.
    index: usize,
    name: &'a str,
    usage: &'a Use,
    paths: Vec<(&'a Node, Path)>,
}

impl<'a> Suspect<'a> {
    fn new(index: usize, name: &'a str, nodes: &'a [Node], usage: &'a Use, depth: u32) -> Self {
        let late = depth - depth.div_ceil(3);
        let path = |node: &'a Node| {
            let (growth, points) = (&node.growth, depth.min(MOST_DEPTHS));
            let most = growth.most_by(depth);
            let varies = growth.measure == Some(Measure::Number) || growth.least != most.map(i64::unsigned_abs);
            let trend = match node.values.latest() {
                _ if growth.records.len() > 1 && growth.most_by(late) != most => Trend::Growing,
                latest if latest > late.max(1) => Trend::Varying,
                latest => Trend::Settled(latest),
            };
            let depth_at = |point| (u64::from(depth) * u64::from(point) / u64::from(points)) as u32;
            let path = Path {
                text: node.text(name),
                distinct: node.values.count_by(depth),
                is_exact: node.values.is_exact(),
                by_depth: (1..=points).map(|point| node.values.count_by(depth_at(point))).collect(),
                extent: growth.measure.zip(most).filter(|_| varies).map(|(measure, most)| Extent { measure, most }),
                trend,
            };
            (node, path)
        };
        Self { index, name, usage, paths: nodes.iter().map(path).collect() }
    }

    /// A variable that the VIEW hides makes no state new.
    fn can_grow(&self) -> bool {
        !self.usage.is_hidden
            && (self.usage.is_incremented || self.paths.iter().any(|(node, _)| node.growth.records.len() > 1))
    }

    fn judge(&mut self, walked: &Walked) {
        let nodes = walked.shapes.variables.get(self.index).map_or(&[][..], |shape| &shape.nodes);
        for (own, path) in &mut self.paths {
            let Some(growth) = nodes.iter().find(|node| node.steps == own.steps).map(|node| &node.growth) else {
                continue;
            };
            let known = own.growth.most_by(u32::MAX).map_or(0, i64::abs);
            let first = growth.records.first().map_or(0, |(_, most)| most.abs());
            let gains = growth.records.iter().filter(|(_, most)| most.abs() > known).count();
            // The sample may have missed the largest, and a long search may be far ahead of the walk's start.
            let has_gone_far = gains >= LEAST_GAINS || first * 2 > known && growth.records.len() > 4 * LEAST_GAINS;
            let Some(&(step, most)) = growth.records.last() else { continue };
            path.trend = match step > walked.steps - walked.steps / 4 {
                true if has_gone_far && walked.is_unbounded => Trend::Unbounded,
                true if has_gone_far => Trend::Endless(most),
                _ if path.trend == Trend::Growing && walked.has_stalled && most.abs() >= known => Trend::Stalled(most),
                _ => path.trend,
            };
        }
    }

    /// The path that grows most. Of two that do, a number is the likelier cause.
    fn worst(&self) -> &(&'a Node, Path) {
        let key = |(node, path): &&(&Node, Path)| (tier(path.trend), node.growth.measure, Reverse(node.steps.len()));
        self.paths.iter().rev().max_by_key(key).expect("a variable has a path")
    }

    fn is_endless(&self) -> bool {
        matches!(self.worst().1.trend, Trend::Endless(_) | Trend::Unbounded)
    }

    /// Among those that grow alike, a counter comes before what copies it. One that no guard reads is the
    /// likeliest to have lost its bound.
    fn rank(&self) -> impl Ord + use<> {
        let (node, path) = self.worst();
        let tier =
            if self.is_endless() { 2 } else { u8::from(path.trend == Trend::Growing && self.usage.is_incremented) };
        let cause = (tier > 0).then(|| {
            let most = path.extent.map_or(0, |extent| extent.most.abs());
            let Use { is_incremented, is_constrained, steers, .. } = *self.usage;
            (is_incremented, !is_constrained, node.growth.measure == Some(Measure::Number), !steers, most)
        });
        (!self.usage.is_hidden, tier, cause, self.paths[0].1.distinct)
    }

    fn bound(&self, depth: u32) -> String {
        let ((node, path), name) = (self.worst(), self.name);
        let (mut quantifiers, mut term) = (String::new(), name.to_owned());
        for (step, bound) in node.steps.iter().zip(["i", "j", "k", "l"]) {
            term = match step {
                Step::Field(name) => term + &field(name),
                Step::Entry => {
                    quantifiers += &format!("\\A {bound} \\in DOMAIN {term} : ");
                    format!("{term}[{bound}]")
                }
                Step::Element => {
                    quantifiers += &format!("\\A {bound} \\in {term} : ");
                    bound.to_owned()
                }
            };
        }
        let most = node.growth.most_by(depth).unwrap_or(0);
        let start = node.growth.records.first().map_or(0, |&(_, first)| first.abs());
        let limit = start + (most.abs() - start).clamp(2, 3);
        let test = match node.growth.measure {
            Some(Measure::Length) => format!("Len({term}) <= {limit}"),
            Some(Measure::Elements) => format!("Cardinality({term}) <= {limit}"),
            Some(Measure::Keys) => format!("Cardinality(DOMAIN {term}) <= {limit}"),
            _ if most < 0 => format!("{term} >= -{limit}"),
            _ => format!("{term} <= {limit}"),
        };
        match path.trend {
            Trend::Unbounded => format!("`{name}` is unbounded: add a constraint, such as `{quantifiers}{test}`."),
            _ if self.usage.is_constrained => {
                format!(
                    "`{name}` looks unbounded, though a constraint reads it: tighten that, as with `{quantifiers}{test}`."
                )
            }
            _ => format!("`{name}` looks unbounded: add a constraint, such as `{quantifiers}{test}`."),
        }
    }

    /// Parts that never change say nothing, so they are left out.
    fn into_variable(self) -> Variable {
        let mut paths: Vec<_> = self.paths.into_iter().map(|(_, path)| path).collect();
        paths[1..].sort_by(|a, b| (tier(b.trend), b.distinct, &a.text).cmp(&(tier(a.trend), a.distinct, &b.text)));
        let parts = paths.split_off(1).into_iter().filter(|path| path.distinct > 1);
        Variable { name: self.name.to_owned(), paths: paths.into_iter().chain(parts).collect() }
    }
}

fn tier(trend: Trend) -> u8 {
    match trend {
        Trend::Settled(_) | Trend::Varying | Trend::Stalled(_) => 0,
        Trend::Growing => 1,
        Trend::Endless(_) | Trend::Unbounded => 2,
    }
}
