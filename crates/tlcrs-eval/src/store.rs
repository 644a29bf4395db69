//! What a run owns, and all its workers borrow.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use ahash::AHashMap;
use bumpalo_herd::Herd;
use tlcrs_library::{Locked, Printer, Run, Settings, Shared};
use tlcrs_model::{DefId, Expr, Levels, Model, Span};
use tlcrs_value::{Handle, Heap};

use crate::cache::Statistics;

/// The memory of one run: its code, its interned values and its figures.
#[derive(Default)]
pub struct Store {
    /// What the caches have done.
    pub statistics: Statistics,
    pub(crate) code: Herd,
    /// The values of constant definitions, or nothing for one that must be evaluated at each use.
    pub(crate) constants: Locked<AHashMap<DefId, Option<Handle>>>,
    /// The first difference that an audit has found. It ends the run, even if the error is caught.
    pub(crate) audit_failure: OnceLock<(String, Span)>,
    /// The number of memos that have been compiled.
    pub(crate) memo_sites: AtomicUsize,
    heap: Heap,
    exprs: boxcar::Vec<Expr>,
    model: OnceLock<(Shared, Levels)>,
}

impl Store {
    /// Begins the run of a model. A store serves one.
    pub(crate) fn begin<'p>(
        &'p self,
        model: &'p Model,
        settings: &Settings,
        print: Printer<'p>,
    ) -> (Run<'p>, &'p Levels) {
        assert!(self.model.get().is_none(), "a store serves one run");
        self.heap.set_budget(settings.heap_budget);
        self.heap.rank(model.names.iter().map(String::as_str));
        let (shared, levels) = self.model.get_or_init(|| (Shared::new(model, settings), Levels::new(model)));
        (Run { model, heap: &self.heap, print, shared }, levels)
    }

    /// Holds an expression that no module has, for as long as the model's own.
    pub fn keep(&self, expr: Expr) -> &Expr {
        &self.exprs[self.exprs.push(expr)]
    }
}
