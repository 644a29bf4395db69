//! Coverage by expression, painted on the source.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use indicatif::HumanCount;
use maud::{Markup, html};
use tlcrs_check::Outcome;
use tlcrs_check::coverage::{Coverage, Gap, Part};

use super::page::{Tone, badge, section};
use crate::diagnostic::file_position;
use crate::text::gaps::{caveat, excerpt, noun, title};

/// A longer stretch of lines with nothing to paint is left out.
const MOST_PLAIN_LINES: usize = 6;

fn tone(gap: Option<Gap>) -> Tone {
    match gap {
        None => Tone::Good,
        Some(Gap::NeverFalse) => Tone::Unsure,
        Some(Gap::NeverTrue | Gap::Unreached) => Tone::Bad,
    }
}

/// The gaps, and then each module with its parts in their colours.
pub fn painted(outcome: &Outcome, coverage: &Coverage) -> Markup {
    let mut files: IndexMap<&Path, Vec<&Part>> = IndexMap::new();
    coverage.parts.iter().for_each(|part| files.entry(part.location.file()).or_default().push(part));
    let anchor = |part: &Part| {
        format!(
            "covered-{}-{}",
            files.get_index_of(part.location.file()).unwrap_or(0),
            part.location.origin().start().0
        )
    };
    let body = html! {
        p {
            (badge(Tone::Good, "exercised")) " " (badge(Tone::Unsure, "never false")) " "
            (badge(Tone::Bad, "never true, or never evaluated")) " "
            span.faint { "Point at an expression for its counts." }
        }
        @if let Some(caveat) = caveat(outcome, coverage) {
            p.faint { (caveat) " With " code { "-coverage" } " or " code { "--lcov" } ", every expanded state is counted." }
        }
        table.gaps {
            @for (part, gap) in coverage.gaps() {
                tr {
                    td { (badge(tone(Some(gap)), title(gap))) }
                    td { a href={ "#" (anchor(part)) } { (file_position(&part.location)) } }
                    td { (noun(part.kind)) }
                    td { code { (excerpt(part)) } }
                }
            }
        }
        @for (number, (path, parts)) in files.iter().enumerate() {
            details open { summary { (path.display()) } (listing(number, parts)) }
        }
    };
    section("expressions", "Coverage by expression", body)
}

fn listing(file: usize, parts: &[&Part]) -> Markup {
    let source = parts[0].location.source();
    let bytes = |part: &Part| part.location.origin().bytes();
    // The innermost part is painted last. Of those at one place in an algorithm, that is the least exercised.
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| (std::cmp::Reverse(bytes(part).len()), part.gap().is_some()));
    let mut owners = vec![None; source.len()];
    for (index, part) in parts.iter().enumerate() {
        owners[bytes(part)].fill(Some(index as u32));
    }
    let next_line = |start: &mut usize, line: &str| {
        let from = std::mem::replace(start, *start + line.len());
        Some(from..from + line.trim_end().len())
    };
    let lines: Vec<(usize, Range<usize>)> = (1..).zip(source.split_inclusive('\n').scan(0, next_line)).collect();
    let is_painted = |line: &Range<usize>| owners[line.clone()].iter().any(Option::is_some);
    let line = |(number, line): &(usize, Range<usize>)| {
        let mut at = line.end - source[line.clone()].trim_start().len();
        html! {
            div.line id={ "covered-" (file) "-" (number) } data-number=(number) {
                (source[line.start..at])
                @for run in owners[at..line.end].chunk_by(PartialEq::eq) {
                    @let text = &source[at..{ at += run.len(); at }];
                    @let is_bullet = ["", "/\\", "\\/", "∧", "∨"].contains(&text.trim());
                    @match run[0].filter(|_| !is_bullet).map(|index| parts[index as usize]) {
                        Some(part) => mark class=(tone(part.gap()).class()) title=(counts(part)) { (text) },
                        None => (text),
                    }
                }
            }
        }
    };
    html! {
        div.listing.covered {
            @for stretch in lines.chunk_by(|a, b| is_painted(&a.1) == is_painted(&b.1)) {
                @if stretch.len() <= MOST_PLAIN_LINES || is_painted(&stretch[0].1) {
                    @for each in stretch { (line(each)) }
                } @else {
                    div.line.faint { "⋮" }
                    @for each in &stretch[stretch.len() - 2..] { (line(each)) }
                }
            }
        }
    }
}

fn counts(part: &Part) -> String {
    let [held, failed, total] = [part.tally.held, part.tally.failed, part.tally.total()].map(HumanCount);
    match part.is_branch() || part.tally.failed > 0 {
        true => format!("{}: true {held} times, false {failed} times", noun(part.kind)),
        false => format!("{}: evaluated {total} times", noun(part.kind)),
    }
}
