//! The functions of a model, each made once, and what lowering needs to know of its definitions.

use std::cell::RefCell;
use std::sync::OnceLock;

use ahash::{AHashMap, AHashSet};
use bumpalo_herd::Herd;
use tlcrs_model::{Body, Def, DefId, Level, Levels, Model};
use tlcrs_value::{Heap, Value};

use super::captures::{captures, reaches};
use crate::build::Builder;
use crate::expr::Function;
use crate::native::{Native, Primitive};
use crate::scope::Key;
use crate::traits::Traits;

/// What the IR has to know of the built-in modules.
#[derive(Clone, Copy)]
pub struct Library {
    /// What stands for a definition, if it is one of theirs.
    pub find: fn(&Def) -> Option<Primitive>,
    /// The traits of an operator whose first argument is known.
    pub traits_given: fn(Native, Value) -> Traits,
    /// `IOEnv`, `IOEnv[name]` and `name \in DOMAIN IOEnv`.
    pub environment: [Native; 3],
}

/// A model, and all that has been lowered of it.
pub struct Source<'p> {
    /// The model.
    pub model: &'p Model,
    /// The levels of its definitions.
    pub levels: &'p Levels,
    /// Holds the constants.
    pub heap: &'p Heap,
    /// Makes the nodes.
    pub build: Builder<'p>,
    pub(crate) library: Library,
    functions: RefCell<AHashMap<Signature, (&'p Function<'p>, &'p [Key])>>,
    /// The functions that have no body yet.
    pub(super) waiting: RefCell<Vec<(Signature, &'p Function<'p>, &'p [Key])>>,
    recursive: RefCell<AHashMap<DefId, bool>>,
}

/// Which function of a definition is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub def: DefId,
    /// Whether it computes one point of `f[x \in S] == e`. The key is then its last parameter.
    pub is_point: bool,
    pub keeps_mapped: bool,
}

impl<'p> Source<'p> {
    /// Nothing is lowered yet. What will be lives in `memory`.
    pub fn new(model: &'p Model, levels: &'p Levels, heap: &'p Heap, memory: &'p Herd, library: Library) -> Self {
        let (functions, waiting, recursive) = Default::default();
        Self { model, levels, heap, build: Builder::new(memory.get()), library, functions, waiting, recursive }
    }

    /// Whether a definition's body leads back to it.
    pub fn is_recursive(&self, id: DefId) -> bool {
        let is_nested = |def: DefId| self.model.defs[def.index()].nested;
        // A nested definition that is reached through a top-level one is another copy, with other captures.
        let through = |def| is_nested(def) || !is_nested(id);
        let find = || reaches(self.model, id, |def| def == id, through, &mut AHashSet::new());
        *self.recursive.borrow_mut().entry(id).or_insert_with(find)
    }

    pub(super) fn is_constant(&self, id: DefId) -> bool {
        let def = &self.model.defs[id.index()];
        !def.nested && def.params.is_empty() && self.levels.of_def(id) == Level::Constant
    }

    /// A function, and the names that it captures. Its body may be lowered later.
    pub(super) fn function(&self, signature: Signature) -> (&'p Function<'p>, &'p [Key]) {
        if let Some(&known) = self.functions.borrow().get(&signature) {
            return known;
        }
        let (model, id) = (self.model, signature.def);
        let def = &model.defs[id.index()];
        let is_value = |id: DefId| {
            let def = &model.defs[id.index()];
            def.params.is_empty() && matches!(def.body, Body::Expr(_)) && !self.is_recursive(id)
        };
        let captured = self.build.slice(&if def.nested { captures(model, id, is_value) } else { Vec::new() });
        let text = |key| match key {
            Key::Local(local) => model.locals[local.index()].name.as_str(),
            Key::Def(def) => model.defs[def.index()].name.as_str(),
        };
        let texts = captured.iter().copied().chain(def.params.iter().copied().map(Key::Local)).map(text);
        let params: Vec<_> = texts.chain(signature.is_point.then_some("key")).map(|it| self.build.name(it)).collect();
        let has_whole = signature.is_point && self.is_constant(id) && !self.is_recursive(id);
        let function = self.build.alloc(Function {
            name: self.build.label(&def.name),
            def: id,
            params: self.build.slice(&params),
            is_constant: !signature.is_point && self.is_constant(id),
            whole: has_whole.then(|| self.function(Signature { is_point: false, ..signature }).0),
            body: OnceLock::new(),
            summary: OnceLock::new(),
        });
        self.functions.borrow_mut().insert(signature, (function, captured));
        self.waiting.borrow_mut().push((signature, function, captured));
        (function, captured)
    }
}
