//! A string or a field that is compared, but never produced.

use std::collections::{BTreeMap, BTreeSet};

use tlcrs_model::{Body, Origin, SourceKind, Span, WarningKind};

use super::configs::OtherConfigs;
use super::outline::Outline;
use super::uses::{Comparison, Literals, literals};
use crate::Diagnostic;

/// The built-in modules that bring in values from outside the spec.
const READERS: [&str; 3] = ["Json", "IOUtils", "CSV"];
/// The built-in operators that make strings or records of their own.
const MAKERS: [&str; 5] = ["ToString", "TLCGet", "Trace", "CounterExample", "ToTrace"];
/// So many are reported, since each is compared with all that is produced.
const MOST_WARNINGS: usize = 100;

pub(super) fn warnings(outline: &Outline, others: &OtherConfigs) -> Vec<Diagnostic> {
    let used = || outline.used.iter().map(|&id| outline.def(id));
    let library = || used().filter(|def| def.origin == Origin::Library);
    let is_reader = |name: &str| !name.contains("Serialize") && !name.contains("Write") && !name.starts_with("ToJson");
    if library().any(|def| READERS.contains(&def.module.as_str()) && is_reader(&def.name)) {
        return Vec::new();
    }
    // Where values can come from elsewhere, only a likely misspelling is worth a warning.
    let has_makers = library().any(|def| MAKERS.contains(&def.name.as_str()));
    let has_unknowns = used().any(|def| matches!(def.body, Body::Unassigned));
    let mut found = literals(outline);
    let is_open = has_makers
        || has_unknowns
        || found.strings.values().any(|&span| outline.model.sources.get(span.file).kind == SourceKind::Config);
    let mut comparisons = std::mem::take(&mut found.comparisons);
    comparisons.sort_by_key(|comparison| (comparison.is_listed, comparison.span));
    comparisons.retain(|it| {
        !may_be_produced(it.text, &found)
            && outline.used.contains(&it.def)
            && outline.is_users(it.span)
            && !outline.is_generated(it.span)
            && !others.words().strings.contains(it.text)
    });
    let mut seen = BTreeSet::new();
    comparisons.retain(|comparison| seen.insert(comparison.text));
    let warning = |comparison: &Comparison| {
        let produced = if comparison.is_field { &found.fields } else { &found.strings };
        let nearest = nearest(comparison.text, produced);
        let is_misspelt = nearest.is_some_and(|(text, _)| is_near(comparison.text, text));
        (is_misspelt || !is_open && !comparison.is_listed).then(|| warning(outline, comparison, nearest, is_misspelt))
    };
    comparisons.iter().take(MOST_WARNINGS).filter_map(warning).collect()
}

/// A string can be a key, and a field's name an element of a DOMAIN. `\o` and SubSeq make new strings.
fn may_be_produced(text: &str, found: &Literals) -> bool {
    found.strings.contains_key(text)
        || found.fields.contains_key(text)
        || found.joined.iter().any(|part| text.contains(part))
        || text.is_empty()
}

fn nearest<'m>(text: &str, produced: &BTreeMap<&'m str, Span>) -> Option<(&'m str, Span)> {
    let candidates = produced.iter().map(|(&candidate, &span)| (candidate, span));
    candidates.min_by_key(|(candidate, _)| (!is_near(text, candidate), distance(text, candidate)))
}

fn distance(a: &str, b: &str) -> usize {
    const LONGEST: usize = 100;
    let [a, b] = [a, b].map(|text| text.chars().take(LONGEST).collect::<String>().to_lowercase());
    strsim::osa_distance(&a, &b)
}

/// Whether one looks like a slip for the other. Names that differ in a number, as `"p1"` and `"p2"` do, do not.
fn is_near(text: &str, other: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let length = text.chars().count().max(other.chars().count());
    let is_inflected =
        |long: &str, short| long.strip_prefix(short).is_some_and(|end| ["ed", "ted", "ing", "ting"].contains(&end));
    let is_alike =
        distance(text, other) <= (length / 4).min(2) || is_inflected(text, other) || is_inflected(other, text);
    is_alike && letters(text) != letters(other)
}

fn warning(outline: &Outline, found: &Comparison, nearest: Option<(&str, Span)>, is_misspelt: bool) -> Diagnostic {
    let (sources, &Comparison { text, span, is_field, .. }) = (&outline.model.sources, found);
    let shown = |text: &str| if is_field { text.to_owned() } else { format!("{text:?}") };
    let (kind, mut message) = match is_field {
        true => (WarningKind::UnproducedField, format!("The field {text} is used, but no record is made with it.")),
        false => (WarningKind::UnproducedString, format!("The string {text:?} is compared, but never produced.")),
    };
    message.extend(nearest.map(|(nearest, _)| format!(" The nearest that is produced is {}.", shown(nearest))));
    let warning = Diagnostic::warning(kind, message, sources, span);
    let Some((nearest, place)) = nearest.filter(|_| is_misspelt) else {
        return warning.with_hint(format!("correct it, or add the step that produces {}", shown(text)));
    };
    let warning = warning
        .with_related(sources, place, format!("{} is produced here", shown(nearest)))
        .with_hint(format!("write {} here, or {} where it is produced", shown(nearest), shown(text)));
    let Some(at) = sources.snippet(span).rfind(text).map(|at| span.start as usize + at) else { return warning };
    let edit = (Span::new(span.file, at, at + text.len()), nearest.escape_debug().to_string());
    warning.with_fix(format!("Change to {}", shown(nearest)), sources, vec![edit])
}
