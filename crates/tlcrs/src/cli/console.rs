//! The one way to stdout. Every message has TLC's code, so that `-tool` is only a framing.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::outputs;
use super::progress::Progress;
use crate::run::lock;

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

/// TLC's numbers for its messages. Editors look them up in a table, so none may be invented.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    General = 1000,
    InitialStateError = 2102,
    NestedExpressions = 2103,
    AssumptionFalse = 2104,
    AssumptionError = 2105,
    InvariantViolatedInitially = 2107,
    PropertyViolatedInitially = 2108,
    IncompleteStep = 2109,
    InvariantViolated = 2110,
    InvariantError = 2111,
    ActionPropertyViolated = 2112,
    ActionPropertyError = 2113,
    Deadlock = 2114,
    LivenessViolated = 2116,
    BehaviourSoFar = 2121,
    BackToState = 2122,
    AssertFailed = 2132,
    Starting = 2185,
    Finished = 2186,
    SearchMode = 2187,
    SimulationMode = 2188,
    InitialStart = 2189,
    InitialDone = 2190,
    InitialDoneWithDuplicates = 2191,
    LivenessStart = 2192,
    Success = 2193,
    Depth = 2194,
    CheckpointStart = 2195,
    CheckpointEnd = 2196,
    RecoveryStart = 2197,
    RecoveryEnd = 2198,
    Counts = 2199,
    Progress = 2200,
    CoverageStart = 2201,
    CoverageEnd = 2202,
    SimulationProgress = 2209,
    SimulationCounts = 2210,
    LivenessBranches = 2212,
    State = 2217,
    Stuttering = 2218,
    ParsingEnd = 2219,
    ParsingStart = 2220,
    Version = 2262,
    CounterExample = 2264,
    LivenessEnd = 2267,
    OutDegree = 2268,
    InitialProgress = 2269,
    Postcondition = 2404,
    CoverageAction = 2772,
    CoverageInit = 2773,
    CoverageInvariant = 2774,
    ParsingFailed = 3002,
    ConfigSyntax = 5002,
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

    /// Whether a person reads the messages as they come.
    pub fn is_terminal(&self) -> bool {
        let watched = if self.diverted { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
        watched && !self.is_framed()
    }

    /// Whether a person reads stderr between the messages.
    pub fn shows_both_streams(&self) -> bool {
        self.is_terminal() && io::stderr().is_terminal()
    }

    /// Whether messages may have colour, by where they go, NO_COLOR and its kin.
    pub fn has_colour(&self) -> bool {
        // Making the stream is what turns escape sequences on in a Windows console.
        let choice =
            if self.diverted { anstream::stderr().current_choice() } else { anstream::stdout().current_choice() };
        choice == anstream::ColorChoice::AlwaysAnsi
    }

    /// Whether a program reads the output, by its frames.
    pub fn is_framed(&self) -> bool {
        self.style.tool
    }

    pub fn info(&self, code: Code, text: &str) {
        self.message(code, Severity::Info, "", text);
    }

    pub fn error(&self, code: Code, text: &str) {
        self.message(code, Severity::Error, "Error: ", text);
    }

    pub fn state(&self, code: Code, text: &str) {
        let prefix = if code == Code::BackToState { "" } else { "State " };
        self.message(code, Severity::State, prefix, text);
    }

    pub fn warning(&self, code: Code, text: &str) {
        if self.style.nowarning {
            return;
        }
        let advice = match self.warned.swap(true, Ordering::Relaxed) || self.is_framed() {
            true => "",
            false => "\n(Use the -nowarning option to disable this warning.)",
        };
        self.message(code, Severity::Warning, "Warning: ", &format!("{text}{advice}"));
    }

    /// A warning that TLC does not give, and so is kept off stdout.
    pub fn side_warning(&self, text: &str) {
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

    /// Writes text that has no code: the parser's, and the spec's own.
    pub fn line(&self, text: &str) {
        match &mut *lock(&self.held) {
            Some(held) => held.extend([text, "\n"]),
            None => self.write(&format!("{text}\n")),
        }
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

    pub fn stderr(&self, text: &str) {
        // There is nowhere left to report a failure to.
        let _ = self.progress.suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
    }
}
