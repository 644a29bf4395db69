//! Reorders the definitions of a module.

use fastrand::Rng;
use tlcrs_syntax::ast::{DefinitionBody, Unit, UnitKind};
use tlcrs_syntax::{FileId, parse_file, tokens};

use crate::edit::Edits;

/// A module's text with some neighbouring definitions exchanged, and how many pairs those are.
pub fn rewrite(text: &str, random: &mut Rng) -> (String, usize) {
    let units = parse_file(text, FileId(0)).map(|file| file.main.units).unwrap_or_default();
    let range = |unit: &Unit| unit.span.start as usize..unit.span.end as usize;
    let mentions = |unit: &Unit, name: &str| {
        let tokens = tokens(&text[range(unit)], FileId(0)).unwrap_or_default();
        tokens.iter().any(|token| token.text == name.trim_end_matches('.'))
    };
    let (mut edits, mut count) = (Edits::new(text), 0);
    for (first, second) in units.iter().zip(units.iter().skip(1)) {
        let (Some(first_name), Some(second_name)) = (defined_name(first), defined_name(second)) else {
            continue;
        };
        let are_independent = !mentions(first, second_name) && !mentions(second, first_name);
        if are_independent && edits.is_free(&range(first)) && random.bool() {
            edits.replace(range(first), edits.quote(range(second)));
            edits.replace(range(second), edits.quote(range(first)));
            count += 1;
        }
    }
    (edits.apply(), count)
}

/// An INSTANCE stays where it is, since its implied substitutions use names that it does not mention.
fn defined_name(unit: &Unit) -> Option<&str> {
    match &unit.kind {
        UnitKind::Definition(definition) if !matches!(definition.body, DefinitionBody::Instance(_)) => {
            Some(&definition.name.text)
        }
        _ => None,
    }
}
