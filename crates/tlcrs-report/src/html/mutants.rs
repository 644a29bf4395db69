//! The page of `mutate`: the kill matrix, and the source with the survivors marked.

use maud::{Markup, html};
use tlcrs_check::mutate::Original;
use tlcrs_check::mutate::auto::baseline::Judged;
use tlcrs_check::mutate::auto::{self, Cell, Effect, MutantResult, MutantStatus};
use tlcrs_check::mutate::pairs::{self, Pair, Status};
use tlcrs_model::Span;

use super::page::{Mark, Page, Tone, badge, listing, section};
use crate::mutation::{witness, words};
use crate::text;

const STYLE: &str = include_str!("mutants.css");
const SCRIPT: &str = include_str!("mutants.js");

/// A mutant that is shown in the source.
struct Note {
    span: Span,
    tone: Tone,
    body: Markup,
}

/// The page of `--auto`.
pub fn auto(original: &Original, report: &auto::Report, judged: Option<&Judged>) -> String {
    let kill_stats = report.kill_stats();
    let has_new = judged.is_some_and(|judged| !judged.new.is_empty());
    let tone = match report.failed_controls.is_empty() && report.derived > 0 && !has_new {
        false => Tone::Bad,
        true if kill_stats.iter().any(auto::KillStats::never_fires) => Tone::Unsure,
        true => Tone::Good,
    };
    let mut figures = vec![(report.mutants.len().to_string(), "mutants")];
    figures.extend(words::totals(report).map(|(count, name)| (count.to_string(), name)));
    figures.extend(judged.map(|judged| (judged.new.len().to_string(), "not in the baseline")));
    let survivors = report.mutants.iter().filter(|tested| matches!(tested.status, MutantStatus::Survived(_)));
    let note = |tested: &MutantResult| {
        let (tone, label) = outcome(tested.status);
        let tone = if judged.is_some_and(|judged| judged.entry(tested).is_some()) { Tone::Unsure } else { tone };
        let body = html! {
            summary { (badge(tone, label)) " #" (tested.number) " " (prose(&tested.defect.description)) }
            (diff(&tested.defect.edit.diff()))
        };
        let body = html! { details id={ "survivor-" (tested.number) } open[matches!(tone, Tone::Bad)] { (body) } };
        Note { span: tested.defect.span, tone, body }
    };
    let findings = words::findings(report);
    let body = html! {
        div.columns {
            (section("properties", "Properties", properties(&kill_stats)))
            @if findings.iter().any(|(_, lines)| !lines.is_empty()) {
                (section("findings", "Findings", html! {
                    @for (title, lines) in findings.iter().rev().filter(|(_, lines)| !lines.is_empty()) {
                        h3 { (title) }
                        ul { @for line in lines { li { (line) } } }
                    }
                }))
            }
        }
        @if !report.ranked().is_empty() { (section("survivors", "Survivors", ranked(original, report, judged))) }
        (section("matrix", "Kill matrix", matrix(original, report)))
        (sources(original, survivors.map(note).collect()))
    };
    let new = judged.filter(|_| has_new).map(|judged| text::plural(judged.new.len() as u64, "new survivor") + "; ");
    page(original, &(new.unwrap_or_default() + &words::firing(report)), tone, &figures, body)
}

/// The page of some mutation files.
pub fn pairs(original: &Original, report: &pairs::Report, headline: &str, passed: bool) -> String {
    let mut columns: Vec<String> = original.properties().iter().map(|goal| goal.name().to_owned()).collect();
    for pair in &report.pairs {
        if !columns.contains(&pair.mutation.property) && !pair.mutation.property.is_empty() {
            columns.push(pair.mutation.property.clone());
        }
    }
    let table = html! {
        p.faint { "Each mutant is checked against its own property. A number is the length of the trace." }
        table.matrix {
            (head(columns.iter().map(|name| (&**name, report.unpaired.contains(name)))))
            tbody { @for pair in &report.pairs { (pair_row(pair, &columns)) } }
        }
        @if !report.unpaired.is_empty() {
            p { (badge(if passed { Tone::Unsure } else { Tone::Bad }, "unpaired")) " " (report.unpaired.join(", ")) }
        }
    };
    let notes = report.pairs.iter().flat_map(|pair| {
        let spans = pair.mutant.iter().flat_map(|(_, mutant)| &mutant.replaced);
        spans.map(move |&span| {
            let tone = pair_tone(pair);
            let body = html! {
                details open[pair.status != Status::Killed] {
                    summary { (badge(tone, pair.status.name())) " " (pair.name()) ": " (pair.mutation.why) }
                    (diff(&words::diff(pair)))
                }
            };
            Note { span, tone, body }
        })
    });
    let body = html! { (section("matrix", "Kill matrix", table)) (sources(original, notes.collect())) };
    page(original, headline, if passed { Tone::Good } else { Tone::Bad }, &[], body)
}

fn page(original: &Original, headline: &str, tone: Tone, figures: &[(String, &str)], body: Markup) -> String {
    let subject = &format!("Mutants of {}", original.model.root);
    Page { subject, headline, tone, figures, style: STYLE, script: SCRIPT }.around(body)
}

fn outcome(status: MutantStatus) -> (Tone, &'static str) {
    match status {
        MutantStatus::Killed => (Tone::Good, "killed"),
        MutantStatus::Survived(Effect::Adds) => (Tone::Bad, "survived: new behaviour"),
        MutantStatus::Survived(Effect::Fairness) => (Tone::Bad, "survived: other fairness"),
        MutantStatus::Survived(Effect::Removes) => (Tone::Unsure, "survived: less behaviour"),
        MutantStatus::Survived(Effect::Nothing) => (Tone::Unsure, "survived: same graph"),
        MutantStatus::Broken | MutantStatus::Undecided => (Tone::Unsure, status.name()),
    }
}

/// The survivors by effect and definition, each with its witness.
fn ranked(original: &Original, report: &auto::Report, judged: Option<&Judged>) -> Markup {
    let survivor = |tested: &MutantResult| {
        let entry = judged.and_then(|judged| judged.entry(tested));
        let is_new = judged.is_some_and(|judged| judged.is_new(tested));
        html! {
            details open[is_new] {
                summary {
                    @if is_new { (badge(Tone::Bad, "new")) " " }
                    @if entry.is_some() { (badge(Tone::Good, "accepted")) " " }
                    span.faint { "#" (tested.number) } " " (prose(&tested.defect.description))
                    @if let Some(entry) = entry { " " span.faint { (entry.reason()) } }
                }
                a href={ "#survivor-" (tested.number) } { (words::place(original, tested)) }
                (diff(&tested.defect.edit.diff()))
                pre.witness { (witness::text(tested, false)) }
            }
        }
    };
    html! {
        @for (effect, title) in words::EFFECTS {
            @let groups = report.survivors(effect);
            @if !groups.is_empty() { h3 { (title) } }
            div.groups {
                @for (definition, group) in &groups {
                    code { b { (definition) } }
                    div { @for tested in group { (survivor(tested)) } }
                }
            }
        }
    }
}

fn pair_tone(pair: &Pair) -> Tone {
    if pair.status == Status::Killed { Tone::Good } else { Tone::Bad }
}

fn properties(kill_stats: &[auto::KillStats]) -> Markup {
    html! {
        table {
            thead { tr { th { "property" } th.number { "kills" } th.number { "alone" } th { "most specific" } } }
            tbody {
                @for stats in kill_stats {
                    tr.bad[stats.never_fires()] {
                        td { (stats.goal.name()) }
                        td.number { (stats.kills) }
                        td.number { (stats.alone) }
                        td {
                            @if let Some(best) = stats.most_specific {
                                a href={ "#mutant-" (best.number) } { "#" (best.number) } " " (best.defect.edit.name())
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The heading of a matrix: each property, and whether it is in trouble.
fn head<'a>(columns: impl Iterator<Item = (&'a str, bool)>) -> Markup {
    html! {
        thead { tr {
            th { "mutant" }
            th { "outcome" }
            @for (name, idle) in columns { th.turned { span.bad[idle] { (name) } } }
        } }
    }
}

fn matrix(original: &Original, report: &auto::Report) -> Markup {
    let mut labels: Vec<&str> = report.mutants.iter().map(|tested| outcome(tested.status).1).collect();
    labels.sort_unstable();
    labels.dedup();
    html! {
        p.faint { "A number is the length of the trace that kills the mutant, ! an evaluation error, and ? a search that gave up." }
        p.filters {
            @for label in labels { label { input type="checkbox" value=(label) checked; " " (label) } }
        }
        table.matrix {
            (head(report.kill_stats().iter().map(|stats| (stats.goal.name(), stats.never_fires()))))
            tbody { @for tested in &report.mutants { (row(original, report, tested)) } }
        }
    }
}

fn row(original: &Original, report: &auto::Report, tested: &MutantResult) -> Markup {
    let ((tone, label), defect) = (outcome(tested.status), &tested.defect);
    html! {
        tr id={ "mutant-" (tested.number) } data-outcome=(label) {
            td { details {
                summary { span.faint { "#" (tested.number) } " " b { (defect.edit.name()) } " " (prose(&defect.description)) }
                p.faint { (words::place(original, tested)) }
                (diff(&defect.edit.diff()))
                pre { (tested.detail) }
            } }
            td {
                @if let MutantStatus::Survived(_) = tested.status {
                    a href={ "#survivor-" (tested.number) } { (badge(tone, label)) }
                } @else {
                    (badge(tone, label))
                }
            }
            @for (goal, cell) in report.goals.iter().zip(&tested.cells) {
                @match cell {
                    Cell::Holds => td.cell {},
                    Cell::Killed(length) => td.cell.good title=(goal.name()) { (length) },
                    Cell::Error => td.cell.faint { "!" },
                    Cell::Undecided => td.cell.faint { "?" },
                }
            }
        }
    }
}

fn pair_row(pair: &Pair, columns: &[String]) -> Markup {
    let tone = pair_tone(pair);
    html! {
        tr {
            td { details open[pair.status != Status::Killed] {
                summary { b { (pair.name()) } " " (pair.mutation.why) }
                pre { (pair.detail) }
                (diff(&words::diff(pair)))
                @if let Some(trace) = &pair.trace { pre { (text::changes(trace)) } }
            } }
            td { (badge(tone, pair.status.name())) }
            @for name in columns {
                @match (*name == pair.mutation.property, pair.status, &pair.trace) {
                    (false, ..) => td.cell {},
                    (true, Status::Killed, Some(trace)) => td.cell.good title=(name) { (trace.states.len()) },
                    (true, ..) => td.cell.(tone.class()) title=(name) { "×" },
                }
            }
        }
    }
}

/// Each file that has notes, and the root module in any case. A note follows the line that its text ends on.
fn sources(original: &Original, mut notes: Vec<Note>) -> Markup {
    for note in &mut notes {
        note.span = original.model.sources.get(note.span.file).in_written(note.span);
    }
    // Where marks overlap the first wins, so the pressing ones come first.
    notes.sort_by_key(|note| !matches!(note.tone, Tone::Bad));
    html! {
        @for (index, (id, file)) in original.files().enumerate() {
            @let notes: Vec<&Note> = notes.iter().filter(|note| note.span.file == id).collect();
            @if index == 0 || !notes.is_empty() {
                (section(&format!("source-{index}"), &file.path.display().to_string(), annotated(file.written(), &notes)))
            }
        }
    }
}

fn annotated(source: &str, notes: &[&Note]) -> Markup {
    let marks: Vec<Mark> = notes.iter().map(|note| Mark { bytes: note.span.range(), tone: note.tone }).collect();
    let line_end = |note: &&Note| {
        let end = note.span.end as usize;
        source[end..].find('\n').map_or(source.len(), |rest| end + rest + 1)
    };
    let mut cuts: Vec<usize> = notes.iter().map(line_end).chain([0, source.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    html! {
        div.annotated {
            @for cut in cuts.windows(2) {
                (listing(source, cut[0]..cut[1], &marks))
                @for note in notes.iter().filter(|note| line_end(note) == cut[1]) { (note.body) }
            }
        }
    }
}

fn diff(text: &str) -> Markup {
    html! {
        div.diff {
            @for line in text.lines() { pre.bad[line.starts_with('-')].good[line.starts_with('+')] { (line) } }
        }
    }
}

/// A description, with what it quotes set as code.
fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
