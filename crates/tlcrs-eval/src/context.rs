//! What all the workers of a run share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use ahash::{AHashMap, AHashSet};
use bumpalo_herd::Herd;
use tlcrs_engine::Inputs;
use tlcrs_model::{DefId, Levels, Model, Span};
use tlcrs_value::{Heap, Value};

use crate::library::Outline;
use crate::{Notice, Settings};

/// Owns the memory of one run: its code and its permanent values.
#[derive(Default)]
pub struct Store {
    pub(crate) heap: Heap,
    pub(crate) code: Herd,
    /// Expressions that no module has.
    pub(crate) exprs: boxcar::Vec<tlcrs_model::Expr>,
}

/// Receives each line that a spec prints.
pub type Printer<'p> = &'p (dyn Fn(&str) + Sync);

pub(crate) struct Context<'p> {
    pub model: &'p Model,
    pub levels: Levels,
    pub settings: Settings,
    pub store: &'p Store,
    pub print: Printer<'p>,
    pub started: Instant,
    /// The values of constant definitions, or nothing for one that must be evaluated at each use.
    pub constants: Locked<AHashMap<DefId, Option<Value>>>,
    /// The registers of TLCSet, by the word of their key, with that key.
    pub registers: Locked<BTreeMap<u64, (Value, Value)>>,
    /// The values of TLCCache, by its place and its key, which is permanent.
    pub cached: Locked<AHashMap<(Span, Value), Value>>,
    /// For each `_POSSIBLE` predicate, how many generated states or steps have satisfied it.
    pub witnesses: Vec<AtomicU64>,
    pub outline: OnceLock<Outline>,
    pub memos: AtomicU32,
    /// The one way to files and to the environment, so that checkpoints and hosts can compare them.
    pub inputs: Inputs,
    /// Whether the spec has run `TLCSet("exit", TRUE)`.
    pub exit_requested: AtomicBool,
    notices: Locked<Notices>,
}

#[derive(Default)]
struct Notices {
    given: AHashSet<Span>,
    waiting: Vec<Notice>,
}

impl<'p> Context<'p> {
    pub fn new(model: &'p Model, settings: &Settings, store: &'p Store, print: Printer<'p>) -> Self {
        store.heap.set_budget(settings.heap_budget);
        store.heap.rank(model.names.iter().map(String::as_str));
        Self {
            model,
            levels: Levels::new(model),
            settings: settings.clone(),
            store,
            print,
            started: Instant::now(),
            constants: Locked::default(),
            registers: Locked::default(),
            cached: Locked::default(),
            witnesses: model.config.possible.iter().map(|_| AtomicU64::new(0)).collect(),
            outline: OnceLock::new(),
            memos: AtomicU32::new(0),
            inputs: Inputs::default(),
            exit_requested: AtomicBool::new(false),
            notices: Locked::default(),
        }
    }

    /// Records a notice, unless that place has had one.
    pub fn notify(&self, span: Span, message: impl FnOnce() -> String) {
        let mut notices = self.notices.lock();
        if notices.given.insert(span) {
            notices.waiting.push(Notice { message: message(), span });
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
pub(crate) struct Locked<T>(Mutex<T>);

impl<T> Locked<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
