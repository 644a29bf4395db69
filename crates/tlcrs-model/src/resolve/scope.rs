//! What is in scope at one point of a module.

use crate::Span;
use crate::program::{BinderId, Entry, ImportId, ModuleId, OpId};
use ahash::{AHashMap, AHashSet};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub module: ModuleId,
    /// The modules around an inner one, outermost first.
    pub outer: Vec<ModuleId>,
    pub locals: AHashMap<Arc<str>, Entry>,
    /// The local names in order, each with the entry that it shadows. Shadowing is an error in TLA+.
    pub undo_log: Vec<(Arc<str>, Option<Entry>)>,
    /// The module, and then each LET whose definitions are being read.
    pub blocks: Vec<Block>,
    /// The extent of each definition of those blocks, for hints about names that are not in scope yet.
    pub written: AHashMap<String, Span>,
    pub labels: Labels,
    /// What `@` means.
    pub old: Option<BinderId>,
    pub unknown: Unknown,
}

/// A sequence of definitions.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub ops: Vec<OpId>,
    pub imports: Vec<ImportId>,
    /// Declared by RECURSIVE, and not yet defined.
    pub awaited: AHashSet<OpId>,
}

/// What has been met since the nearest label or definition.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    pub bound: Vec<BinderId>,
    pub names: AHashSet<String>,
}

/// What happens when a new symbol's name is taken by one of the same kind and arity.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clash {
    Error,
    /// The first meaning stays, as in TLC.
    Warning,
}

impl Scope {
    pub fn new(module: ModuleId) -> Self {
        Self {
            module,
            outer: Vec::new(),
            locals: AHashMap::new(),
            undo_log: Vec::new(),
            blocks: vec![Block::default()],
            written: AHashMap::new(),
            labels: Labels::default(),
            old: None,
            unknown: Unknown::Error,
        }
    }

    pub fn in_let(&self) -> bool {
        self.blocks.len() > 1
    }

    pub fn block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("the module's block stays")
    }

    /// The current module and those around it, innermost first.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        std::iter::once(self.module).chain(self.outer.iter().rev().copied())
    }

    pub fn add_local(&mut self, name: Arc<str>, entry: Entry) {
        let hidden = self.locals.insert(name.clone(), entry);
        self.undo_log.push((name, hidden));
    }
}

/// What an identifier that has no definition means.
#[derive(Clone, Debug, Default)]
pub(crate) enum Unknown {
    #[default]
    Error,
    /// An error, unless the module extends a proof library, of whose names we know only some.
    InTheorem,
    /// A model value. The expression is the value of the constant named here, which is a model value
    /// in it too, as in `-c None=None`.
    ModelValue(String),
    /// A model value if it has one of these names, and otherwise an error.
    OneOf(Vec<String>),
}
