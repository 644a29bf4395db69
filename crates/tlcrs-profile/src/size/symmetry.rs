//! Finds the constants that could be symmetry sets.
//!
//! A set of model values qualifies if swapping any two of them changes no constant that the steps or the
//! checked formulas read. That is the test which a config's own SYMMETRY must pass.

use tlcrs_eval::Role;
use tlcrs_ir::scope::Piece;
use tlcrs_model::Origin;
use tlcrs_system::Checker;
use tlcrs_value::{Kind, Value, deeper, hash};

use super::sample::Sample;
use super::uses::Uses;
use crate::copy;
use crate::syntax::users_body;

/// A larger set has more permutations than SYMMETRY takes.
const MOST_ELEMENTS: usize = 9;
const FUEL: u64 = 100_000;
/// So many states are searched for one that a swap would change.
const MOST_STATES: usize = 100;

pub(super) fn advice(checker: &Checker<'_>, sample: &Sample, uses: &Uses) -> Vec<String> {
    let mut compiler = copy::quiet_compiler(checker.context());
    let (model, config) = (compiler.model, &compiler.model.config);
    if checker.liveness().is_some() || !uses.is_pure {
        return Vec::new();
    }
    let mut sets: Vec<(&str, Value)> = Vec::new();
    for def in model.defs.iter().filter(|def| def.origin == Origin::Config && def.params.is_empty()) {
        let value = users_body(def).and_then(|body| compiler.constant_within(&Piece::new(body), FUEL).ok().flatten());
        let is_candidate = |set: &Value| {
            set.kind() == Kind::Set
                && (2..=MOST_ELEMENTS).contains(&set.items().len())
                && set.items().iter().all(|element| element.kind() == Kind::Model)
                && sets.iter().all(|(_, known)| known != set)
        };
        if let Some(set) = value.filter(is_candidate) {
            sets.push((&def.name, set));
        }
    }
    if sets.is_empty() {
        return Vec::new();
    }
    let lists =
        [&config.invariants, &config.properties, &config.constraints, &config.action_constraints, &config.possible];
    let checked = lists.into_iter().flatten().chain(&config.view).chain(&config.goal);
    let mut formulas: Vec<_> = checked.map(|named| compiler.named(named, Role::Setup).0).collect();
    formulas.extend(tlcrs_system::relation(&mut compiler).map(|(next, _)| next));
    let constants = tlcrs_system::constants_read(&mut compiler, &formulas);
    let used = config.symmetry.as_ref().map(|named| compiler.named(named, Role::Setup).0);
    let used = used.and_then(|piece| compiler.constant_of(&piece).ok().flatten());
    sets.retain(|(_, set)| {
        let changes = |value: Value| {
            set.items()
                .windows(2)
                .any(|pair| digest(value, Some([pair[0].bits(), pair[1].bits()])) != digest(value, None))
        };
        let mut changes_a_state = |(_, words)| {
            copy::in_state(&mut compiler.interpreter, Some((words, 1)), |machine, _| {
                machine.state().iter().flatten().any(|&value| changes(value))
            })
        };
        !used.is_some_and(|permutations| holds(permutations, set.items()[0]))
            && !constants.iter().any(|&(constant, _)| changes(constant))
            && sample.states().rev().take(MOST_STATES).any(&mut changes_a_state)
    });
    let condition = uses.pick.map_or(String::new(), |span| {
        let place = model.locate(span);
        let at = format!("line {} of {}", place.start.line, place.module);
        format!(" That is sound only if no choice by order, as in {at}, picks among its elements.")
    });
    let advice = |(name, set): (&str, Value)| {
        let factor: usize = (1..=set.items().len()).product();
        let how = format!("Add `Permutations({name})` to the config's SYMMETRY.");
        format!("`{name}` could be a symmetry set: up to {factor} times fewer states. {how}{condition}")
    };
    sets.into_iter().map(advice).collect()
}

fn holds(value: Value<'_>, wanted: Value<'_>) -> bool {
    value.bits() == wanted.bits() || value.items().iter().any(|&item| deeper(|| holds(item, wanted)))
}

/// A hash of a value in which two model values, given by their words, have changed places.
fn digest(value: Value<'_>, swap: Option<[u64; 2]>) -> u64 {
    let part = |part| deeper(|| digest(part, swap));
    let sum = |terms: &mut dyn Iterator<Item = u64>| terms.fold(value.kind() as u64, u64::wrapping_add);
    match (value.kind(), swap) {
        (Kind::Model, Some([a, b] | [b, a])) if value.bits() == a => b,
        _ if value.is_scalar() => value.bits(),
        (Kind::Set, _) => sum(&mut value.items().iter().map(|&item| hash::element(part(item)))),
        (Kind::Map, _) => sum(&mut value.entries().map(|(key, item)| hash::entry(part(key), part(item)))),
        _ => sum(&mut (0..).zip(value.items()).map(|(place, &item)| hash::entry(place, part(item)))),
    }
}
