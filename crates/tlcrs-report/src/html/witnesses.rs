//! The answers of `--reach`, and the witnesses of `_POSSIBLE`.

use maud::{Markup, html};
use tlcrs_check::witness::Witness;

use super::page::{Tone, badge, section};
use crate::explain;
use crate::witness::answer;

pub fn witnesses(witnesses: &[Witness]) -> Markup {
    let body = html! {
        @for witness in witnesses {
            @let said = answer(witness).replace('`', "");
            @match witness.trace() {
                Some(trace) => details {
                    summary { (badge(Tone::Good, "possible")) " " (said) }
                    pre { (explain::text(Some(trace), &Default::default(), false).trim()) }
                },
                None => p { (badge(Tone::Bad, "no witness")) " " (said) },
            }
        }
    };
    section("witnesses", "Witnesses", body)
}
