//! What all the workers of a run share.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use ahash::{AHashMap, AHashSet};
use tlcrs_engine::Inputs;
use tlcrs_model::{Model, Span, WarningKind};
use tlcrs_value::{Handle, Heap};

use crate::outline::Outline;
use crate::settings::Settings;

/// Receives each line that a spec prints.
pub type Printer<'p> = &'p (dyn Fn(&str) + Sync);

/// One run of one model.
#[derive(Clone, Copy)]
pub struct Run<'p> {
    /// The spec with its config.
    pub model: &'p Model,
    /// The interned values.
    pub heap: &'p Heap,
    /// Where the spec's own output goes.
    pub print: Printer<'p>,
    /// The rest, to which a run dereferences.
    pub shared: &'p Shared,
}

impl Deref for Run<'_> {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        self.shared
    }
}

/// The part of a run that borrows nothing.
pub struct Shared {
    /// The options.
    pub settings: Settings,
    /// When the run began.
    pub started: Instant,
    /// The registers of TLCSet, by their key.
    pub registers: Locked<AHashMap<Handle, Handle>>,
    /// The values of TLCCache, by its place and its key.
    pub cached: Locked<AHashMap<(Span, Handle), Handle>>,
    /// What the operators that parse a file have given, by their name and their arguments.
    pub parsed_files: Locked<AHashMap<(&'static str, Handle), Handle>>,
    /// For each `_POSSIBLE` predicate, how many generated states or steps have satisfied it.
    pub witnesses: Vec<AtomicU64>,
    /// The parts of the source that have been on the path of a step.
    pub fired: Locked<AHashSet<Span>>,
    /// The parts of the spec, once it has been taken apart.
    pub outline: OnceLock<Outline>,
    /// The one way to files and to the environment, so that checkpoints and hosts can compare them.
    pub inputs: Inputs,
    /// Whether the spec has run `TLCSet("exit", TRUE)`.
    pub exit_requested: AtomicBool,
    notices: Locked<Notices>,
}

/// Something that the user should know, and that changes no verdict.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// Which warning it is.
    pub kind: WarningKind,
    /// The text.
    pub message: String,
    /// What it is about.
    pub span: Span,
}

#[derive(Default)]
struct Notices {
    given: AHashSet<Span>,
    waiting: Vec<Notice>,
}

impl Shared {
    /// The start of a run.
    pub fn new(model: &Model, settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            started: Instant::now(),
            registers: Locked::default(),
            cached: Locked::default(),
            parsed_files: Locked::default(),
            witnesses: model.config.possible.iter().map(|_| AtomicU64::new(0)).collect(),
            fired: Locked::default(),
            outline: OnceLock::new(),
            inputs: Inputs::default(),
            exit_requested: AtomicBool::new(false),
            notices: Locked::default(),
        }
    }

    /// Records a notice, unless that place has had one.
    pub fn notify(&self, kind: WarningKind, span: Span, message: impl FnOnce() -> String) {
        let mut notices = self.notices.lock();
        if notices.given.insert(span) {
            notices.waiting.push(Notice { kind, message: message(), span });
        }
    }

    /// The notices that nobody has taken yet, in the order of the text.
    pub fn take_notices(&self) -> Vec<Notice> {
        let mut notices = std::mem::take(&mut self.notices.lock().waiting);
        notices.sort_by_key(|notice| notice.span);
        notices
    }
}

/// A mutex whose data stays usable after a panic, which ends the run anyway.
#[derive(Default)]
pub struct Locked<T>(Mutex<T>);

impl<T> Locked<T> {
    /// Waits for the data.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
