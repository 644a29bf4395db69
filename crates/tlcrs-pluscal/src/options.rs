//! The translator's options, and the `PlusCal options (…)` statement that sets them in a file.

use tlcrs_syntax::{FileId, Span, WarningKind};

use crate::{Diagnostic, Fairness};

/// The fairness that the options ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FairnessOption {
    /// `-wf`: a process that is not marked `fair` is weakly fair.
    Weak,
    /// `-sf`: a process that is not marked `fair` is strongly fair.
    Strong,
    /// `-wfNext`: `Next` is weakly fair.
    WeakNext,
    /// `-nof`: no process is fair, however it is marked.
    None,
}

impl FairnessOption {
    /// Its name as a flag, without the dash.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Weak => "wf",
            Self::Strong => "sf",
            Self::WeakNext => "wfNext",
            Self::None => "nof",
        }
    }
}

/// The options of `pcal.trans`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// `-wf`, `-sf`, `-wfNext` or `-nof`.
    pub fairness: Option<FairnessOption>,
    /// `-termination`: the config checks `Termination`, and fairness is weak unless it is given.
    pub termination: bool,
    /// `-label`: missing labels are added, and are no error.
    pub add_labels: bool,
    /// `-labelRoot`: how the names of added labels begin.
    pub label_root: String,
    /// `-noDoneDisjunct`: `Next` does not stutter once the algorithm has ended.
    pub no_done_disjunct: bool,
    /// `-lineWidth`: the column at which lists wrap.
    pub line_width: usize,
    /// `-version`: the version of PlusCal, in thousandths. Before 1.5, `pc` is never left out.
    pub version: Option<u32>,
    /// No flag: the stuttering is written out in `Next`, as older translators had it.
    pub inline_terminating: bool,
    /// `-nocfg`: the .cfg file is left alone.
    pub no_config: bool,
    /// `-noold`: the old text is not kept in a .old file.
    pub no_backup: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            fairness: None,
            termination: false,
            add_labels: false,
            label_root: "Lbl_".to_owned(),
            no_done_disjunct: false,
            line_width: 78,
            version: None,
            inline_terminating: false,
            no_config: false,
            no_backup: false,
        }
    }
}

impl Options {
    /// Reads the value of `-labelRoot`.
    pub fn parse_label_root(text: &str) -> Result<String, String> {
        let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_word_char);
        let rule = "the root of labels must be a letter, then letters, digits or `_`";
        if is_name { Ok(text.to_owned()) } else { Err(rule.to_owned()) }
    }

    /// Reads the value of `-lineWidth`.
    pub fn parse_line_width(text: &str) -> Result<usize, String> {
        let width = text.parse().ok().filter(|&width| width >= 60);
        width.ok_or_else(|| "the line width must be a number, 60 or more".to_owned())
    }

    /// Reads the value of `-version`.
    pub fn parse_version(text: &str) -> Result<u32, String> {
        let version = text.parse::<f64>().ok().filter(|version| (0.0..2.0).contains(version));
        let thousandths = version.map(|version| (version * 1000.0).round() as u32);
        thousandths.ok_or_else(|| "the version must be a number such as 1.5".to_owned())
    }

    /// The fairness option, or the one that `-termination` implies.
    pub(crate) fn implied_fairness(&self) -> Option<FairnessOption> {
        self.fairness.or(self.termination.then_some(FairnessOption::Weak))
    }

    /// The fairness of a process that is marked so.
    pub(crate) fn process_fairness(&self, marked: Fairness) -> Fairness {
        match (marked, self.implied_fairness()) {
            (Fairness::Unfair, Some(FairnessOption::Weak)) => Fairness::Weak,
            (Fairness::Unfair, Some(FairnessOption::Strong)) => Fairness::Strong,
            _ => marked,
        }
    }

    pub(crate) fn predates_fair_processes(&self) -> bool {
        self.version.is_some_and(|version| version < 1500)
    }

    /// These options, overridden by the file's statement. As in `pcal.trans`, a word that is no
    /// option ends the statement, with a warning: the phrase may be part of a sentence.
    pub(crate) fn with_statement(&self, text: &str, file: FileId) -> (Self, Option<Diagnostic>) {
        let mut options = Self { fairness: None, ..self.clone() };
        let mut warning = None;
        if let Some((start, list)) = statement(text) {
            let mut words = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
            while let Some(word) = words.next() {
                if let Err(reason) = options.set(word, &mut words) {
                    let span = Span::new(file, start, start + list.len());
                    let message = format!("{reason}, so the options from there on are ignored");
                    warning = Some(Diagnostic::warning(WarningKind::UnknownPluscalOption, span, message));
                    break;
                }
            }
        }
        (Self { fairness: options.fairness.or(self.fairness), ..options }, warning)
    }

    fn set<'t>(&mut self, word: &str, rest: &mut impl Iterator<Item = &'t str>) -> Result<(), String> {
        let name = word.strip_prefix('-').unwrap_or(word);
        let all = [FairnessOption::Weak, FairnessOption::Strong, FairnessOption::WeakNext, FairnessOption::None];
        if let Some(fairness) = all.into_iter().find(|fairness| fairness.flag() == name) {
            if self.fairness.is_some() {
                return Err(format!("`{word}` is a second fairness option"));
            }
            self.fairness = Some(fairness);
            return Ok(());
        }
        let mut value = || rest.next().unwrap_or_default();
        match name {
            "termination" => self.termination = true,
            "label" => self.add_labels = true,
            "noDoneDisjunct" => self.no_done_disjunct = true,
            "nocfg" => self.no_config = true,
            "noold" => self.no_backup = true,
            "labelRoot" => self.label_root = Self::parse_label_root(value())?,
            "lineWidth" => self.line_width = Self::parse_line_width(value())?,
            "version" => self.version = Some(Self::parse_version(value())?),
            _ => return Err(format!("`{word}` is not a PlusCal option")),
        }
        Ok(())
    }
}

pub(crate) fn is_word_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The text between the parentheses of the first `PlusCal options (…)`, and its offset.
fn statement(text: &str) -> Option<(usize, &str)> {
    let rest = text.match_indices("PlusCal").find_map(|(at, word)| {
        let starts_word = text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '\u{FEFF}');
        let after = text[at + word.len()..].strip_prefix(char::is_whitespace).filter(|_| starts_word)?;
        after.trim_start().strip_prefix("options")?.trim_start().strip_prefix('(')
    })?;
    Some((text.len() - rest.len(), rest.split_once(')')?.0))
}
