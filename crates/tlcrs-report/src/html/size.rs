//! Why the search is as large as it is.

use indicatif::HumanCount;
use maud::{Markup, html};
use tlcrs_check::Counts;
use tlcrs_check::size::{Path, Size, Trend};

use super::page::{Tone, badge, bar, section};
use crate::text::size::{basis, distinct, extent, trend, whole_trend};

/// So many parts of a variable are shown.
const MOST_PARTS: usize = 8;

pub fn size(size: &Size, counts: Counts) -> Markup {
    let most = size.makers.first().map(|(_, states)| *states);
    let body = html! {
        @for advice in &size.advice {
            p { @for (index, text) in advice.split('`').enumerate() { @if index % 2 == 1 { code { (text) } } @else { (text) } } }
        }
        p.faint { (basis(size, counts)) }
        div.columns.sizes {
            table {
                thead { tr { th { "Variable" } th.number { "Values" } th { "By depth" } th { "Largest" } th {} } }
                @for variable in &size.variables {
                    (row(&variable.paths[0], whole_trend(variable), false))
                    @for part in variable.paths[1..].iter().take(MOST_PARTS) { (row(part, part.trend, true)) }
                }
            }
            table.chart {
                thead { tr { th { "Action" } th.number { "New states" } th {} } }
                @for (name, states) in &size.makers {
                    tr { td { code { (name) } } td.number { (HumanCount(*states)) } td { (bar(*states, most)) } }
                }
            }
        }
    };
    section("size", "Why is it so big?", body)
}

fn row(path: &Path, shown: Trend, is_part: bool) -> Markup {
    html! {
        tr.part[is_part] {
            td { code { (path.text) } }
            td.number { (distinct(path)) }
            td { (curve(&path.by_depth)) }
            td { (path.extent.map(extent).unwrap_or_default()) }
            td {
                @match shown {
                    Trend::Settled(_) | Trend::Varying | Trend::Stalled(_) => span.faint { (trend(shown)) },
                    Trend::Growing => (badge(Tone::Unsure, &trend(shown))),
                    Trend::Endless(_) | Trend::Unbounded => (badge(Tone::Bad, &trend(shown))),
                }
            }
        }
    }
}

/// The number of values against depth, 80 by 16 pixels.
fn curve(by_depth: &[u64]) -> Markup {
    let (last, most) = (by_depth.len().max(2) - 1, by_depth.last().map_or(1, |&most| most.max(1)));
    let point = |(index, &count): (usize, &u64)| {
        format!("{:.1},{:.1} ", 80.0 * index as f64 / last as f64, 15.0 - 14.0 * count as f64 / most as f64)
    };
    html! { svg.curve width="80" height="16" { polyline points=(by_depth.iter().enumerate().map(point).collect::<String>()) {} } }
}
