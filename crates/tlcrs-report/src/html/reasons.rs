//! The explanation, and errors and warnings with their source.

use maud::{Markup, html};
use tlcrs_check::explanation::Explanation;
use tlcrs_check::explanation::{Point, Term, Topic};
use tlcrs_check::{Diagnostic, Location, Trace};

use super::page::{Mark, Tone, listing, section};
use crate::clip::{abridged, bindings};
use crate::diagnostic::file_position;
use crate::explain::{origin, with_header};

/// Its sections, whose ids start with `prefix`.
pub fn explanation(prefix: &str, explanation: &Explanation, trace: Option<&Trace>) -> Markup {
    html! {
        @for (index, part) in explanation.sections.iter().enumerate() {
            @let tone = if matches!(part.topic, Topic::Fairness | Topic::Mapping) { Tone::Unsure } else { Tone::Bad };
            (section(&format!("{prefix}explanation-{}", index + 1), &part.title.replace('`', ""), html! {
                @for (location, points) in explanation.by_place(part) {
                    @if let Some(location) = location.filter(|_| part.topic != Topic::Neglected) {
                        (excerpt(&location, tone))
                    }
                    @for one in points { (point(one, explanation, trace)) }
                }
            }))
        }
    }
}

pub fn diagnostics(id: &str, title: &str, tone: Tone, diagnostics: &[Diagnostic]) -> Markup {
    let body = html! {
        @for found in diagnostics {
            pre class=(tone.class()) { (found.message) }
            @if let Some(location) = &found.location { (excerpt(location.origin(), tone)) }
            @if let Some((related, label)) = &found.related {
                p { (label) }
                @if found.location.as_ref().map(Location::origin) != Some(related.origin()) {
                    (excerpt(related.origin(), Tone::Unsure))
                }
            }
            @if let Some(hint) = &found.hint { p { "Hint: " (prose(hint)) } }
            @if let Some(name) = found.name() { p.faint { "See " code { "tlcrs explain " (name) } } }
            @for call in found.calls.iter().rev().filter(|call| !call.is_generated) {
                p.faint { "in " code { (call.name) } ", called at " (file_position(&call.location)) }
            }
        }
    };
    html! { @if !diagnostics.is_empty() { (section(id, title, body)) } }
}

fn excerpt(location: &Location, tone: Tone) -> Markup {
    let mark = Mark { bytes: location.bytes(), tone };
    html! { p.faint.place { (file_position(location)) } (listing(location.source(), with_header(location), &[mark])) }
}

fn point(point: &Point, explanation: &Explanation, trace: Option<&Trace>) -> Markup {
    html! {
        p {
            (prose(&point.text))
            @if !point.witnesses.is_empty() { ", with " b { code { (bindings(&point.witnesses)) } } }
        }
        (terms(&point.terms, trace))
        @if !point.conditions.is_empty() { p { "It applies because" } (terms(&point.conditions, trace)) }
        @for call in point.calls.iter().rev() {
            p.faint { "inside " code { (call.name) } ", at " (file_position(&explanation.locate(call.span))) }
        }
    }
}

fn terms(list: &[Term], trace: Option<&Trace>) -> Markup {
    html! {
        @if !list.is_empty() {
            ul.terms {
                @for term in list {
                    li {
                        code.term { (term.text) } " is " b { code { (abridged(&term.value)) } }
                        @if !term.witnesses.is_empty() { ", with " code { (bindings(&term.witnesses)) } }
                        @if let Some(since) = term.since {
                            " " a.faint href={ "#state-" (since + 1) } { (origin(since, trace)) }
                        }
                        @if let Some((body, _)) = &term.definition { pre.faint { "== " (body.replace('\n', "\n   ")) } }
                        (terms(&term.parts, trace))
                    }
                }
            }
        }
    }
}

/// A sentence in which backticks enclose TLA+.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, stretch) in text.split('`').enumerate() {
            @if index % 2 == 1 { code.term { (stretch) } } @else { (stretch) }
        }
    }
}
