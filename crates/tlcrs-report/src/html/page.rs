//! The frame, the style and the parts that all pages share.

use std::ops::Range;

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A page loads nothing, wherever it is opened.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Whether a result is welcome. It is a class in `page.css`, for any element.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Bad,
    Unsure,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
        }
    }
}

pub struct Page<'a> {
    /// What was checked.
    pub subject: &'a str,
    /// The result in a few words.
    pub headline: &'a str,
    pub tone: Tone,
    /// Figures for the header, each with what it counts.
    pub figures: &'a [(String, &'a str)],
    /// The page's own rules, which follow those of `page.css`.
    pub style: &'static str,
    pub script: &'static str,
}

impl Page<'_> {
    /// The whole document, around some [`section`]s.
    pub fn around(&self, body: Markup) -> String {
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.subject) ": " (self.headline) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(self.style)) }
                }
                body {
                    header {
                        p.subject { (self.subject) }
                        h1 class=(self.tone.class()) { (self.headline) }
                        p.figures {
                            @for (figure, noun) in self.figures { span { b { (figure) } " " (noun) } }
                        }
                    }
                    main { (body) }
                    footer { "tlcrs " (env!("CARGO_PKG_VERSION")) }
                    script { (PreEscaped(self.script)) }
                }
            }
        };
        document.into_string() + "\n"
    }
}

pub fn section(id: &str, title: &str, body: Markup) -> Markup {
    html! { section id=(id) { h2 { (title) } (body) } }
}

pub fn badge(tone: Tone, text: &str) -> Markup {
    html! { span.badge.(tone.class()) { (text) } }
}

/// A stretch of a listing that stands out.
pub struct Mark {
    pub bytes: Range<usize>,
    pub tone: Tone,
}

/// The numbered lines of `source` that `shown` touches. Marks may overlap; the first one wins.
pub fn listing(source: &str, shown: Range<usize>, marks: &[Mark]) -> Markup {
    let lines = source.split_inclusive('\n').scan(0, |start, line| {
        let from = std::mem::replace(start, *start + line.len());
        Some((from, line))
    });
    let wanted = (1..)
        .zip(lines)
        .skip_while(|(_, (from, line))| from + line.len() <= shown.start)
        .take_while(|(_, (from, _))| *from < shown.end);
    html! {
        div.listing {
            @for (number, (from, line)) in wanted {
                div.line data-number=(number) { (marked(source, from..from + line.trim_end().len(), marks)) }
            }
        }
    }
}

fn marked(source: &str, line: Range<usize>, marks: &[Mark]) -> Markup {
    let indented = line.end - source[line.clone()].trim_start().len();
    let ends = marks.iter().flat_map(|mark| [mark.bytes.start, mark.bytes.end]);
    let mut cuts: Vec<usize> = ends.filter(|cut| line.contains(cut)).collect();
    cuts.extend([line.start, indented, line.end]);
    cuts.sort_unstable();
    cuts.dedup();
    html! {
        @for cut in cuts.windows(2) {
            @let text = &source[cut[0]..cut[1]];
            @match marks.iter().find(|mark| cut[0] >= indented && mark.bytes.contains(&cut[0])) {
                Some(mark) => mark class=(mark.tone.class()) { (text) },
                None => (text),
            }
        }
    }
}

/// A bar whose length is a count's share of the largest.
pub fn bar(count: u64, most: Option<u64>) -> Markup {
    let share = 100.0 * count as f64 / most.unwrap_or(count).max(1) as f64;
    html! { div.bar style=(format!("width: {share:.1}%")) {} }
}
