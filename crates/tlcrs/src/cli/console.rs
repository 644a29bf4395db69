//! The one way to stdout. Every message has TLC's code, so that `-tool` is only a framing.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use tlcrs_check::Failure;
use tlcrs_check::run::lock;
use tlcrs_report::diagnostic;
use tlcrs_report::text::{Code, Output};

use super::outputs;
use super::progress::Progress;

/// How messages are written.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct Style {
    /// Frame each message with its code, for editors
    #[arg(long)]
    tool: bool,
    /// Hide warnings
    #[arg(long)]
    nowarning: bool,
    /// Hide the messages that have these codes
    #[arg(long = "suppressMessages", value_name = "CODES", value_delimiter = ',')]
    suppress: Vec<u16>,
}

/// The digit that follows a code in a frame.
#[derive(Clone, Copy)]
enum Severity {
    Info = 0,
    Error = 1,
    Warning = 3,
    State = 4,
}

/// What a shell reports for a process that a closed pipe ended.
const CLOSED_PIPE: i32 = 141;

/// Stdout and stderr, and the progress line that must make way for both.
#[derive(Default)]
pub struct Console {
    style: Style,
    /// Whether a document has stdout to itself, so that messages go to stderr.
    diverted: bool,
    warned: AtomicBool,
    /// The lines that wait for the end of [`Console::together`].
    held: Mutex<Option<String>>,
    pub progress: Progress,
}

impl Console {
    pub fn new(style: &Style) -> Self {
        Self { style: style.clone(), ..Self::default() }
    }

    /// Keeps stdout for [`Console::document`].
    pub fn diverted(self, diverted: bool) -> Self {
        Self { diverted, ..self }
    }

    /// Draws a failure's errors on stderr, and gives its exit code.
    pub fn complain(&self, failure: &Failure) -> u8 {
        failure.errors().iter().for_each(|error| self.stderr(&diagnostic::render(error)));
        failure.exit_code()
    }

    /// A warning about a log or a trace, which is kept off stdout.
    pub fn caution(&self, text: &str) {
        if !self.style.nowarning {
            self.stderr(&format!("Warning: {text}"));
        }
    }

    fn message(&self, code: Code, severity: Severity, prefix: &str, text: &str) {
        let (code, severity) = (code as u16, severity as u8);
        if self.style.suppress.contains(&code) {
            return;
        }
        self.line(&match self.is_framed() {
            true => {
                format!("@!@!@STARTMSG {code}:{severity} @!@!@\n{text}\n@!@!@ENDMSG {code} @!@!@")
            }
            false => format!("{prefix}{text}"),
        });
    }

    /// Sends all that `say` says to stdout in one write.
    pub fn together(&self, say: impl FnOnce()) {
        *lock(&self.held) = Some(String::new());
        say();
        let held = lock(&self.held).take();
        self.write(&held.unwrap_or_default());
    }

    fn write(&self, text: &str) {
        match text.strip_suffix('\n').filter(|_| self.diverted) {
            Some(lines) => self.stderr(lines),
            None => self.document(text),
        }
    }

    /// Writes to stdout. If nobody can read the text, the process ends, and not with success.
    pub fn document(&self, text: &str) {
        let write = || io::stdout().lock().write_all(text.as_bytes());
        match self.progress.suspend(write) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                outputs::abort("The run ended when its stdout was closed.");
                std::process::exit(CLOSED_PIPE);
            }
            Err(error) => {
                self.stderr(&format!("error: cannot write to stdout: {error}"));
                outputs::abort(&format!("cannot write to stdout: {error}"));
                std::process::exit(255);
            }
        }
    }
}

impl Output for Console {
    fn info(&self, code: Code, text: &str) {
        self.message(code, Severity::Info, "", text);
    }

    fn error(&self, code: Code, text: &str) {
        self.message(code, Severity::Error, "Error: ", text);
    }

    fn warning(&self, code: Code, text: &str) {
        if self.style.nowarning {
            return;
        }
        let advice = match self.warned.swap(true, Ordering::Relaxed) || self.is_framed() {
            true => "",
            false => "\n(Use the -nowarning option to disable this warning.)",
        };
        self.message(code, Severity::Warning, "Warning: ", &format!("{text}{advice}"));
    }

    fn aside(&self, text: &str) {
        if !self.style.nowarning {
            self.stderr(text);
        }
    }

    fn state(&self, code: Code, text: &str) {
        let prefix = if code == Code::BackToState { "" } else { "State " };
        self.message(code, Severity::State, prefix, text);
    }

    fn line(&self, text: &str) {
        match &mut *lock(&self.held) {
            Some(held) => held.extend([text, "\n"]),
            None => self.write(&format!("{text}\n")),
        }
    }

    fn stderr(&self, text: &str) {
        // There is nowhere left to report a failure to.
        let _ = self.progress.suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
    }

    fn is_framed(&self) -> bool {
        self.style.tool
    }

    fn has_colour(&self) -> bool {
        // Making the stream is what turns escape sequences on in a Windows console.
        let choice =
            if self.diverted { anstream::stderr().current_choice() } else { anstream::stdout().current_choice() };
        choice == anstream::ColorChoice::AlwaysAnsi
    }

    fn is_terminal(&self) -> bool {
        let watched = if self.diverted { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        watched && !self.is_framed()
    }

    fn shows_both_streams(&self) -> bool {
        self.is_terminal() && io::stderr().is_terminal()
    }
}
