//! A trace to step through. The page holds its states as data, and its script draws the one that is chosen.

mod data;
mod picture;
mod sequence;
mod step;
mod table;
mod traffic;

use indexmap::IndexSet;
use maud::{Markup, html};
use tlcrs_check::trace::InnermostAction;
use tlcrs_check::{State, Trace};

use super::page::{Mark, Tone, listing, section};
use crate::clip::abridged;
use crate::diagnostic::file_position;
use crate::explain::with_header;
use crate::pluscal;
use sequence::Diagram;
use step::{Step, steps};

/// The rules and the script of a page that shows traces.
pub const STYLE: &str = concat!(include_str!("../check.css"), include_str!("trace.css"));
pub const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("values.js"),
    include_str!("picture.js"),
    include_str!("sequence.js"),
    include_str!("stepper.js"),
    include_str!("../check.js"),
);

/// The stepper, and the sequence diagram if the spec has processes. Their ids start with `prefix`.
pub fn sections(prefix: &str, trace: &Trace) -> Markup {
    let steps = steps(trace);
    let diagram = Diagram::of(&steps);
    html! {
        div.viewer {
            (section(&format!("{prefix}trace"), "Trace", stepper(&steps, diagram.as_ref())))
            @if diagram.is_some() {
                (section(&format!("{prefix}sequence"), "Sequence diagram", html! {
                    p.faint {
                        "Each step is on the line of the process that takes it. A dashed arrow is a message that \
                         is not seen to arrive. Point at an arrow for the whole message."
                    }
                    div.sequence {}
                }))
            }
        }
    }
}

fn stepper(steps: &[Step<'_>], diagram: Option<&Diagram<'_>>) -> Markup {
    // Each action's source is in the page once, however often it is taken.
    let (mut places, mut sources) = (IndexSet::new(), Vec::new());
    let source_of = |step: &Step<'_>| {
        let innermost = &step.action?.innermost;
        let (index, is_new) = places.insert_full((innermost.source.file().to_owned(), innermost.source.bytes()));
        sources.extend(is_new.then(|| source(innermost)));
        Some(index)
    };
    let indices: Vec<_> = steps.iter().map(source_of).collect();
    html! {
        p.faint.keys { kbd { "←" } " " kbd { "→" } " or " kbd { "k" } " " kbd { "j" } " step, "
            kbd { "Home" } " and " kbd { "End" } " jump, " kbd { "/" } " searches" }
        div.tools {
            button.play type="button" { "Play" }
            input.position type="range" min="0" max=(steps.len() - 1) aria-label="Step";
            input.search type="search" placeholder="Search steps and values" aria-label="Search steps and values";
            output.hits.faint {}
            input.filter type="search" placeholder="Filter variables: pc msgs -log" aria-label="Filter variables";
            label { input.only-changed type="checkbox"; " changed only" }
        }
        div.stepper {
            nav {
                @for (step, source) in steps.iter().zip(indices) {
                    button.cycle[step.in_cycle] type="button" data-source=[source] { span.faint { (step.sign) } (step.title) }
                }
            }
            div {
                div.pictures {}
                article.state { noscript { (without_script(steps[steps.len() - 1].state)) } }
            }
            aside { @for source in sources { div.source { (source) } } }
        }
        // A text area's content is never markup, and its quotes need no escapes.
        textarea.data hidden { (maud::PreEscaped(data::text(steps, diagram))) }
    }
}

fn without_script(last: &State) -> Markup {
    html! {
        h3 { "The last state" }
        p.faint { "The others need the page's script, which is blocked here." }
        @for (name, value) in &last.variables {
            pre { (name) " = " (value.as_ref().map(abridged).unwrap_or_default()) }
        }
    }
}

fn source(innermost: &InnermostAction) -> Markup {
    let source = &innermost.source;
    let Some(step) = &innermost.step else {
        return html! { h3.faint { (file_position(source)) } (listing(source.source(), with_header(source), &[])) };
    };
    let label = &step.label.location;
    let marks = [Mark { bytes: label.bytes(), tone: Tone::Good }];
    html! {
        h3.faint { (file_position(label)) }
        @for stretch in pluscal::stretches(&step.label) { (listing(label.source(), stretch, &marks)) }
    }
}
