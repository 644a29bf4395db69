//! What a spec can learn of its own parts, by `TLCGet("spec")` and `TLCGet("action")`.

use indexmap::IndexMap;
use tlcrs_value::Value;

use crate::failure::{Fail, Res};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::outline::Part;

pub(super) fn spec_record<'v>(host: &mut dyn Host<'v>) -> Res<Value<'v>> {
    let run = host.run();
    let outline = run.outline.get().ok_or_else(|| too_early(host))?;
    let variables = run.model.variables.iter();
    let variables: Vec<_> =
        variables.map(|v| Part { name: v.name.clone(), span: v.span, arguments: Vec::new() }).collect();
    let own = [("inits", outline.init.as_slice()), ("actions", &outline.actions), ("variables", &variables)];
    let mut fields = Vec::new();
    for (name, parts) in own.into_iter().chain(outline.checks.iter().map(|(name, parts)| (*name, &parts[..]))) {
        let mut records: Vec<_> = parts.iter().map(|part| part_record(host, part)).collect();
        fields.push((name, host.set_of(&mut records)?));
    }
    Ok(host.record(&fields))
}

/// The action with this index, or without one the initial predicate.
pub(super) fn action_record<'v>(host: &mut dyn Host<'v>, action: Option<usize>) -> Res<Value<'v>> {
    let run = host.run();
    let part = run.outline.get().and_then(|outline| action.map_or(outline.init.as_ref(), |at| outline.actions.get(at)));
    part.map(|part| part_record(host, part)).ok_or_else(|| too_early(host))
}

/// In a simulation: the actions that have led to the present state.
pub(super) fn actions_taken(host: &mut dyn Host<'_>) -> Vec<usize> {
    let (level, scratch) = (host.level(), host.scratch());
    let before = scratch.taken.iter().copied().take((scratch.position.level as usize).saturating_sub(1));
    before.chain(scratch.action.filter(|_| level > scratch.position.level)).collect()
}

/// A record of how often each of those occurs, by name.
pub(super) fn action_counts<'v>(host: &mut dyn Host<'v>) -> Value<'v> {
    let (run, mut counts) = (host.run(), IndexMap::<&str, usize>::new());
    if let Some(outline) = run.outline.get() {
        actions_taken(host).into_iter().for_each(|at| *counts.entry(&outline.actions[at].name).or_default() += 1);
    }
    host.record(&Vec::from_iter(counts.into_iter().map(|(name, count)| (name, Value::count(count)))))
}

fn too_early(host: &mut dyn Host<'_>) -> Fail {
    host.fail("The parts of the spec are not known at this point.")
}

fn part_record<'v>(host: &mut dyn Host<'v>, part: &Part) -> Value<'v> {
    let (heap, place) = (host.run().heap, host.run().model.locate(part.span));
    let location = host.record(&[
        ("module", heap.string(&place.module)),
        ("beginLine", Value::count(place.start.line as usize)),
        ("beginColumn", Value::count(place.start.column as usize)),
        ("endLine", Value::count(place.end.line as usize)),
        ("endColumn", Value::count(place.end.column as usize)),
    ]);
    let mut fields = vec![("name", heap.string(&part.name)), ("location", location)];
    if !part.arguments.is_empty() {
        let arguments: Vec<_> = part.arguments.iter().map(|(name, value)| (name.as_str(), heap.load(*value))).collect();
        let names: Vec<_> = arguments.iter().map(|(name, _)| heap.string(name)).collect();
        fields.extend([("context", host.record(&arguments)), ("parameters", host.arena().tuple(&names))]);
    }
    host.record(&fields)
}
