//! The processes of a PlusCal algorithm in one state of a trace, and the source of a step.

use maud::{Markup, html};
use tlcrs_check::pluscal::{Label, Snapshot};

use super::page::{Mark, Tone, listing};
use super::values::{change, row};
use crate::pluscal::{self, Moved};

/// So many of the innermost calls are shown.
const MOST_FRAMES: usize = 50;

/// The rows of a state's table: each process, and under it its variables and its calls.
pub fn rows(state: &Snapshot, before: Option<&Snapshot>) -> Markup {
    html! {
        @for (index, process) in state.processes.iter().enumerate() {
            @let old = before.and_then(|before| before.processes.get(index)).unwrap_or(process);
            tbody.process {
                tr.changed[old != process] {
                    th colspan="2" { code { b { (process.name) } " " (pluscal::position(process)) } }
                }
                @for (at, (name, value)) in process.locals.iter().enumerate() {
                    (row(name, Some(value), old.locals.get(at).map(|(_, old)| old)))
                }
                @for frame in process.stack.iter().take(MOST_FRAMES) {
                    tr.changed[old.stack != process.stack] { td colspan="2" { code { (pluscal::frame(frame)) } } }
                }
                @if process.stack.len() > MOST_FRAMES {
                    tr { td colspan="2" { "... " (process.stack.len() - MOST_FRAMES) " more calls" } }
                }
            }
        }
    }
}

/// An item of a step's list of changes.
pub fn moved(Moved { before, after, locals }: &Moved<'_>) -> Markup {
    html! {
        li {
            code {
                b { (after.name) }
                @if before.label == after.label {
                    " stays at " (after.at)
                } @else {
                    ": " mark.bad { (before.at) } " → " mark.good { (after.at) }
                }
            }
            ul.changes { @for one in locals { li { code { (change(one)) } } } }
        }
    }
}

pub fn source(label: &Label) -> Markup {
    let marks = [Mark { bytes: label.location.bytes(), tone: Tone::Good }];
    html! { @for stretch in pluscal::stretches(label) { (listing(label.location.source(), stretch, &marks)) } }
}
