//! The line editor of `tlcrs explore`: its history, its completions and its prompt.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use etcetera::BaseStrategy;
use reedline::{
    ColumnarMenu, Completer, CompletionResult, Emacs, FileBackedHistory, KeyCode, KeyModifiers, MenuBuilder, Prompt,
    PromptEditMode, PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu, Signal, SimpleMatchHighlighter, Span,
    Suggestion, ValidationResult, Validator,
};
use signal_hook::consts::SIGINT;
use tlcrs_report::text::Output;

use super::commands::{self, COMMANDS, Flow, Shell};

const MENU: &str = "completions";
const HISTORY_LINES: usize = 1_000;
/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Reads and runs lines until the user leaves. Ctrl-C sets `interrupt`, and a second one ends the process.
pub fn run(shell: &mut Shell, interrupt: &Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPTED, interrupt.clone())?;
    signal_hook::flag::register(SIGINT, interrupt.clone())?;
    shell.console.line("Type an expression, or :help. Tab completes.");
    let (mut editor, mut actions) = (editor(), None);
    loop {
        let actions_now = actions.get_or_insert_with(|| shell.explorer.action_names().unwrap_or_default().0);
        editor = editor.with_completer(Box::new(Names { actions: actions_now.clone(), all: shell.explorer.names() }));
        let line = match editor.read_line(&Place(shell.prompt()))? {
            Signal::Success(line) if !commands::is_blank(&line) => line,
            Signal::CtrlD => return Ok(()),
            _ => continue,
        };
        // The history is only a convenience, and a read-only home must not end the session.
        let _ = editor.sync_history();
        actions.take_if(|_| line.contains("reload"));
        match shell.run(&line) {
            Ok(Flow::GoOn) => {}
            Ok(Flow::Quit) => return Ok(()),
            Err(failure) => _ = shell.console.complain(&failure),
        }
        interrupt.store(false, Ordering::Relaxed);
    }
}

fn editor() -> Reedline {
    let mut keys = reedline::default_emacs_keybindings();
    let complete = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext]);
    keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, complete);
    let file = etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("tlcrs").join("history"));
    let history = file.and_then(|file| FileBackedHistory::with_file(HISTORY_LINES, file).ok()).unwrap_or_default();
    Reedline::create()
        .with_history(Box::new(history))
        .with_edit_mode(Box::new(Emacs::new(keys)))
        .with_menu(ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU))))
        .with_quick_completions(true)
        .with_partial_completions(true)
        .with_highlighter(Box::new(SimpleMatchHighlighter::default()))
        .with_validator(Box::new(Brackets))
}

/// Completes commands, actions, files and the spec's names.
struct Names {
    actions: Vec<String>,
    all: Vec<String>,
}

impl Completer for Names {
    fn complete(&mut self, line: &str, cursor: usize) -> CompletionResult {
        let typed = &line[..cursor];
        let (command, rest) = typed.trim_start().split_once(' ').unwrap_or_default();
        let command = command.trim_start_matches(':');
        let mut word = &typed[typed.trim_end_matches(|c: char| c.is_alphanumeric() || "_!".contains(c)).len()..];
        let names = match command {
            "" if typed.trim_start().starts_with(':') => COMMANDS.iter().map(|(name, ..)| name.to_string()).collect(),
            "open" | "save" => {
                word = rest.trim_start();
                files(word)
            }
            "take" | "why" | "actions" if !rest.contains('(') => self.actions.clone(),
            _ => self.all.clone(),
        };
        let span = Span::new(cursor - word.len(), cursor);
        let fitting = names.into_iter().filter(|name| name.starts_with(word));
        CompletionResult::fresh(Vec::from_iter(fitting.map(|value| Suggestion {
            value,
            span,
            ..Suggestion::default()
        })))
    }
}

/// What is in the folder that a path has reached.
fn files(typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind(std::path::is_separator).map_or(0, |end| end + 1)];
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
    let name = |entry: std::fs::DirEntry| {
        format!("{folder}{}{}", entry.file_name().display(), if entry.path().is_dir() { "/" } else { "" })
    };
    let mut names: Vec<_> = entries.map(name).collect();
    names.sort();
    names
}

struct Brackets;

impl Validator for Brackets {
    fn validate(&self, text: &str) -> ValidationResult {
        if commands::is_open(text) { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

/// The prompt: the module, and the place on the walk.
struct Place(String);

impl Prompt for Place {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        Cow::from(&self.0)
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "> ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "... ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!(" (history: {})> ", search.term).into()
    }
}
