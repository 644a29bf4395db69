//! Builds indented text, with or without colour.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();
pub const OLD: Style = AnsiColor::Red.on_default();
pub const NEW: Style = AnsiColor::Green.on_default();
pub const UNDERLINE: Style = AnsiColor::Red.on_default().bold();

#[derive(Default)]
pub struct Writer {
    pub text: String,
    pub colour: bool,
}

impl Writer {
    pub fn paint(&self, style: Style, text: impl Display) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    /// Adds `text` after `first`, and its later lines after `rest`.
    pub fn hanging(&mut self, first: &str, rest: &str, text: &str) {
        for (index, line) in text.lines().enumerate() {
            let margin = if index == 0 { first } else { rest };
            self.text.extend([margin, line, "\n"]);
        }
    }

    pub fn line(&mut self, indent: usize, text: &str) {
        let margin = " ".repeat(indent);
        self.hanging(&margin, &margin, text);
    }

    pub fn heading(&mut self, title: &str, aside: &str) {
        let line = match aside {
            "" => self.paint(HEADING, title),
            _ => format!("{}  {}", self.paint(HEADING, title), self.paint(FAINT, aside)),
        };
        self.text.extend(["\n", &line, "\n"]);
    }
}
