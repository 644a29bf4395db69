//! Every module of a spec, each resolved once and in terms of its own constants and variables.

pub(crate) use crate::ids::{BinderId, ImportId, ModuleId, OpId};
use crate::library::BuiltIn;
use crate::term::{Callee, Form, Term};
use crate::{Origin, Span};
use ahash::AHashSet;
use indexmap::IndexMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use tlcrs_syntax::ast::Vocabulary;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub ops: Vec<Op>,
    pub binders: Vec<Binder>,
    pub imports: Vec<Import>,
    pub modules: Vec<Module>,
}

/// Anything that a module or a LET defines, declares or asserts.
#[derive(Clone, Debug)]
pub(crate) struct Op {
    pub name: String,
    pub kind: Kind,
    pub module: ModuleId,
    pub span: Span,
    pub params: Vec<BinderId>,
    pub meaning: Meaning,
    pub origin: Origin,
    pub nested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Constant,
    Variable,
    Definition,
    /// A definition that RECURSIVE declares.
    Recursive,
    Assumption,
    Theorem,
}

#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    /// A declaration, or a definition that is still being read.
    None,
    Term(Term),
    Function(Term),
    Native,
}

/// A parameter or a bound variable.
#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub name: String,
    pub arity: usize,
    pub is_param: bool,
}

/// An INSTANCE statement.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    pub name: Option<String>,
    pub module: ModuleId,
    pub params: Vec<BinderId>,
    /// Each constant and variable with the definition that replaces it, whose parameters are the
    /// statement's and then the constant's.
    pub substitutes: IndexMap<OpId, OpId, ahash::RandomState>,
    pub span: Span,
    pub nested: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub name: String,
    pub span: Span,
    pub built_in: Option<&'static BuiltIn>,
    pub is_inner: bool,
    /// Whether it has been read and can mention no constant or variable, so that no instance changes it.
    pub is_closed: bool,
    /// What its names mean, at its end.
    pub symbols: Table,
    /// Its inner modules, and those of the modules that it extends.
    pub inner: Vec<ModuleId>,
    pub extends: Vec<ModuleId>,
    /// The other modules that its text names.
    pub uses: Vec<ModuleId>,
    /// Its own declarations and definitions, in order.
    pub ops: Vec<OpId>,
    /// Its own ASSUMEs. AXIOMs are not checked.
    pub assumptions: Vec<OpId>,
    pub vocabulary: Vocabulary,
    pub missing_names: MissingNames,
}

/// Why a module may lack names that its author could expect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MissingNames {
    #[default]
    None,
    /// It takes names from a stub of a proof library.
    Theorems,
    /// It takes names from a module that did not load.
    Anywhere,
}

pub(crate) type Table = IndexMap<Arc<str>, Entry, ahash::RandomState>;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub symbol: Symbol,
    /// Where it is defined.
    pub span: Span,
    pub exported: bool,
    /// Whether it came through a module whose releases differ in their names, so that another
    /// definition of the name overrides it.
    pub is_overridable: bool,
}

/// What a name means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Callee(Callee),
    /// A named instance, reached through these unnamed ones.
    Instance(Vec<ImportId>, ImportId),
    /// A named instance of a module that did not load.
    Broken,
}

macro_rules! tables {
    ($($table:ident: $id:ident => $item:ty, $add:ident;)*) => {$(
        impl Index<$id> for Program {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }

        impl Program {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$table.push(item);
                $id(self.$table.len() as u32 - 1)
            }
        }
    )*};
}

tables! {
    ops: OpId => Op, add_op;
    binders: BinderId => Binder, add_binder;
    imports: ImportId => Import, add_import;
    modules: ModuleId => Module, add_module;
}

impl Op {
    pub fn is_declared(&self) -> bool {
        matches!(self.kind, Kind::Constant | Kind::Variable)
    }

    pub fn body(&self) -> Option<&Term> {
        match &self.meaning {
            Meaning::Term(term) | Meaning::Function(term) => Some(term),
            Meaning::None | Meaning::Native => None,
        }
    }
}

impl Import {
    /// Whether its definitions are simply the module's.
    pub fn is_trivial(&self) -> bool {
        self.params.is_empty() && self.substitutes.is_empty()
    }
}

impl Symbol {
    pub fn op(op: OpId) -> Self {
        Self::Callee(Callee::Op(Vec::new(), op))
    }

    /// The same symbol, seen from outside these instances.
    pub fn through(&self, outer: &[ImportId]) -> Self {
        match self {
            Self::Callee(Callee::Op(via, op)) => Self::Callee(Callee::Op([outer, via].concat(), *op)),
            Self::Instance(via, import) => Self::Instance([outer, via].concat(), *import),
            other => other.clone(),
        }
    }
}

impl Program {
    /// The constant or variable that a symbol names, if it names one.
    pub fn declaration(&self, symbol: &Symbol) -> Option<OpId> {
        match symbol {
            Symbol::Callee(Callee::Op(_, op)) if self[*op].is_declared() => Some(*op),
            _ => None,
        }
    }

    /// The constants and variables of a module and of those that it extends.
    pub fn declarations(&self, module: ModuleId) -> impl Iterator<Item = OpId> {
        let entries = self[module].symbols.values();
        entries.filter_map(|entry| self.declaration(&entry.symbol))
    }

    /// Whether an instance of the entry's module offers it.
    pub fn offers(&self, entry: &Entry) -> bool {
        entry.exported && self.declaration(&entry.symbol).is_none()
    }

    /// What `I!name` means, where `I` is `import` reached through `via`.
    pub fn member(&self, via: &[ImportId], import: ImportId, name: &str) -> Option<Symbol> {
        let entry = self[self[import].module].symbols.get(name)?;
        let mut via = via.to_vec();
        let is_shared = match &entry.symbol {
            Symbol::Callee(Callee::Op(inner, op)) if inner.is_empty() => self[self[*op].module].is_closed,
            _ => false,
        };
        // Even where a named instance changes nothing, a config can tell `I!Op` from `Op`.
        let is_distinct = self[import].name.is_some() || !(is_shared || self[import].is_trivial());
        via.extend(is_distinct.then_some(import));
        self.offers(entry).then(|| entry.symbol.through(&via))
    }

    pub fn arities(&self, binders: &[BinderId]) -> Vec<usize> {
        binders.iter().map(|&binder| self[binder].arity).collect()
    }

    /// The number of arguments that each of a callee's own parameters takes.
    pub fn signature(&self, callee: &Callee) -> Vec<usize> {
        match callee {
            Callee::Local(binder) => vec![0; self[*binder].arity],
            Callee::Op(_, op) => self.arities(&self[*op].params),
        }
    }

    /// Parameters that no text names.
    pub fn anonymous_params(&mut self, arities: &[usize]) -> Vec<BinderId> {
        let param = |(position, &arity): (usize, &usize)| {
            self.add_binder(Binder { name: format!("_{}", position + 1), arity, is_param: true })
        };
        arities.iter().enumerate().map(param).collect()
    }

    /// The parameters, as arguments to hand on.
    pub fn forward(&self, params: &[BinderId], span: Span) -> Vec<Term> {
        let form = |&param: &BinderId| match self[param].arity {
            0 => Form::Call(Callee::Local(param)),
            _ => Form::Pass(Callee::Local(param)),
        };
        params.iter().map(|param| Term::leaf(form(param), span)).collect()
    }

    /// A module and those that it extends, dependencies first.
    pub fn extension(&self, module: ModuleId) -> Vec<ModuleId> {
        self.post_order(module, |module| module.extends.clone())
    }

    /// The modules that `next` leads to from `root`, each after those that it leads to.
    pub fn post_order(&self, root: ModuleId, next: fn(&Module) -> Vec<ModuleId>) -> Vec<ModuleId> {
        let (mut order, mut seen) = (Vec::new(), AHashSet::from_iter([root]));
        let mut stack = vec![(root, next(&self[root]).into_iter())];
        while let Some((module, rest)) = stack.last_mut() {
            match rest.find(|&module| seen.insert(module)) {
                Some(child) => stack.push((child, next(&self[child]).into_iter())),
                None => {
                    order.push(*module);
                    stack.pop();
                }
            }
        }
        order
    }
}

impl Module {
    /// The modules that its text names: those that it extends come first.
    pub fn dependencies(&self) -> Vec<ModuleId> {
        [&self.extends[..], &self.uses].concat()
    }
}
