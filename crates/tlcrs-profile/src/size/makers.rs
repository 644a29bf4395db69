//! Shares out an action's new states among the operators inside it, by the steps of the sample.

use std::time::{Duration, Instant};

use indexmap::IndexMap;
use tlcrs_system::Checker;

use super::report::Maker;
use super::sample::Sample;
use crate::copy;
use crate::steps::Namer;

const TIME: Duration = Duration::from_millis(500);

pub(super) fn makers(checker: &Checker<'_>, sample: &Sample) -> Vec<Maker> {
    let (mut namer, deadline) = (Namer::new(checker), Instant::now() + TIME);
    if !namer.has_handlers() || !copy::is_repeatable(checker.context()) {
        return Vec::new();
    }
    let mut found = sample.found.clone();
    found.sort_unstable();
    let mut by_state: Vec<_> = found.chunk_by(|a, b| a.0 == b.0).collect();
    // If the time runs out, those that are done are still a fair sample.
    fastrand::Rng::with_seed(0).shuffle(&mut by_state);
    let mut actions: IndexMap<_, IndexMap<Option<String>, f64>> = IndexMap::new();
    for steps in by_state.into_iter().take_while(|_| Instant::now() < deadline) {
        let (state, words) = sample.get(steps[0].0 as usize);
        let named = namer.successors(checker, words, state.level);
        for step in steps.iter().filter_map(|&(_, ordinal)| named.get(ordinal as usize)) {
            let calls = actions.entry((step.label.name.clone(), step.label.span)).or_default();
            *calls.entry(step.handler.clone()).or_default() += f64::from(state.weight);
        }
    }
    let shares = actions.into_iter().flat_map(|(action, calls)| {
        let total: f64 = calls.values().sum();
        calls.into_iter().map(move |(call, weight)| Maker { action: action.clone(), call, share: weight / total })
    });
    shares.collect()
}
