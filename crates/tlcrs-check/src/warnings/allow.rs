//! The comment `\* allow: NAME`, which silences a warning.

use std::ops::Range;

use tlcrs_model::{SourceKind, SourceMap, Span, WarningKind};

use crate::{Diagnostic, Location};

const KEYWORD: &str = "allow:";

/// The comment that silences a kind of warning on the line below it.
pub fn comment_that_allows(kind: WarningKind) -> String {
    format!("\\* {KEYWORD} {}", kind.name())
}

/// Whether a comment allows it: at either of its places, or anywhere in the config unless it is about a line of that.
pub(super) fn is_allowed(warning: &Diagnostic, sources: &SourceMap) -> bool {
    let Some(name) = warning.name() else { return false };
    let places = warning.location.iter().chain(warning.related.iter().map(|(related, _)| related));
    let is_in_config = warning.location.as_ref().is_some_and(|location| location.module().is_none());
    let mut configs = sources.iter().filter(|(_, text)| text.kind == SourceKind::Config && !is_in_config);
    // A config that is embedded in a module has the module's whole file as its text.
    let is_own_file = |path: &std::path::Path| path.extension().is_none_or(|extension| extension != "tla");
    places.flat_map(|place| [place, place.origin()]).any(|place| is_allowed_at(place, name))
        || configs.any(|(_, config)| is_own_file(&config.path) && lines(&config.text).any(|line| allows(line, name)))
}

/// The comment may end the line itself, or be any of the comment lines directly above it.
fn is_allowed_at(place: &Location, name: &str) -> bool {
    let text = place.source();
    let start = text[..place.bytes().start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let is_comment = |line: &&str| {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        line.starts_with("\\*") || line.starts_with("(*") && line.ends_with("*)")
    };
    let above = lines(&text[..start]).rev().take_while(is_comment);
    lines(&text[start..]).take(1).chain(above).any(|line| allows(line, name))
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().flat_map(|line| line.split_terminator('\r').chain(line.is_empty().then_some(line)))
}

fn allows(line: &str, name: &str) -> bool {
    let Some((at, _)) = line.match_indices(KEYWORD).find(|&(at, _)| opens_comment(line, at)) else { return false };
    names(line, at).into_iter().any(|range| &line[range] == name)
}

fn opens_comment(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.ends_with("\\*") || before.ends_with("(*")
}

/// The names after the keyword at `at`. Commas join them, and whatever follows the last is a reason.
fn names(text: &str, at: usize) -> Vec<Range<usize>> {
    let skip = |from: usize, fits: fn(char) -> bool| text[from..].find(|c| !fits(c)).map_or(text.len(), |n| from + n);
    let is_blank = |c| c == ' ' || c == '\t';
    let (mut names, mut from) = (Vec::new(), at + KEYWORD.len());
    loop {
        let start = skip(from, is_blank);
        let end = skip(start, |c| c.is_alphanumeric() || c == '-' || c == '_');
        names.extend((start < end).then_some(start..end));
        from = skip(end, is_blank) + 1;
        if start == end || !text[from - 1..].starts_with(',') {
            return names;
        }
    }
}

/// The names in `allow` comments that are misspelt. A word far from every name is prose, and is left alone.
pub(super) fn unknown_names(sources: &SourceMap) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (file, source) in sources.iter().filter(|(_, source)| source.kind != SourceKind::BuiltIn) {
        let text = &*source.text;
        let comments = text.match_indices(KEYWORD).filter(|&(at, _)| opens_comment(text, at));
        for range in comments.flat_map(|(at, _)| names(text, at)) {
            let word = &text[range.clone()];
            let distances = WarningKind::ALL.iter().map(|kind| (strsim::osa_distance(word, kind.name()), kind.name()));
            let Some((1..=4, nearest)) = distances.min() else { continue };
            let (span, message) = (Span::new(file, range.start, range.end), format!("No warning is named {word}."));
            let warning = Diagnostic::warning(WarningKind::UnknownWarning, message, sources, span)
                .with_hint(format!("did you mean `{nearest}`? `tlcrs explain` lists the names"))
                .with_fix(format!("Change to {nearest}"), sources, vec![(span, nearest.to_owned())]);
            warnings.push(warning);
        }
    }
    warnings
}
