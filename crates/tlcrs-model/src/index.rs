//! What an editor needs of a spec: every name with its definition, whether or not the spec has errors.

use crate::level_check::levels_and_errors;
use crate::library::MODULES;
use crate::loader::Loader;
use crate::program::{self, BinderId, Kind, OpId, Program};
pub use crate::resolve::ImpliedSubstitution;
use crate::resolve::{Record, Resolver};
use crate::term::{Callee, Form, Term};
use crate::{Diagnostic, FileId, Level, SourceMap, Sources, Span, Spec};
use ahash::{AHashMap, AHashSet};
use std::path::Path;

/// The names of a root module and of all that it uses. Spans are of [`SourceText::text`](crate::SourceText::text).
#[derive(Debug)]
pub struct Index {
    /// The texts that were read.
    pub sources: SourceMap,
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The files of which a part does not parse. They may lack any name.
    pub partial: Vec<FileId>,
    /// All that has a name.
    pub symbols: Vec<Symbol>,
    /// Each place where a symbol's name is written, with its position in `symbols`.
    pub uses: Vec<(Span, usize)>,
    /// The units of the modules. What lies between them is proofs, comments and what did not parse.
    pub units: Vec<Span>,
    /// The substitutions that no text shows.
    pub implied: Vec<ImpliedSubstitution>,
    /// The spec, if it has no error.
    pub spec: Option<Spec>,
}

/// Something that has a name.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// Its name, in the canonical spelling.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its name in its definition.
    pub span: Span,
    /// Its whole definition.
    pub extent: Span,
    /// How many arguments it takes.
    pub arity: usize,
    /// Its level when its arguments are constants.
    pub level: Option<Level>,
    /// The text in which it is known, if it does not belong to a module.
    pub scope: Option<Span>,
    /// The symbols that are known at the end of a module, or that an instance offers.
    pub members: Vec<usize>,
}

/// The kinds of [`Symbol`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the words of TLA+")]
pub enum SymbolKind {
    Module,
    Instance,
    Constant,
    Variable,
    Operator,
    Assumption,
    Theorem,
    Parameter,
    Bound,
}

/// The name and the text of each built-in module.
pub fn built_in_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    MODULES.iter().map(|module| (module.name, module.text))
}

impl Index {
    /// Loads the module at `path`, and reads as much as it can of the modules that have errors.
    pub fn load(sources: &Sources, path: &Path) -> Self {
        let mut resolver = Resolver::new(Loader::new(sources, path));
        resolver.loader.is_lenient = true;
        resolver.record = Some(Record::default());
        let root = resolver.load_root();
        let (levels, errors) = levels_and_errors(&resolver.program);
        resolver.diagnostics.extend(errors);
        let record = resolver.record.take().unwrap_or_default();
        let (symbols, uses) = Builder::new(&resolver.program, &record, &levels).finish();
        let (sources, diagnostics) = (resolver.loader.map.clone(), resolver.diagnostics.clone());
        let partial = std::mem::take(&mut resolver.loader.partial);
        let spec = root.filter(|_| resolver.finish().is_ok()).map(|root| Spec { resolver, root });
        Self { sources, diagnostics, partial, symbols, uses, units: record.units, implied: record.implied, spec }
    }
}

struct Builder<'a> {
    program: &'a Program,
    record: &'a Record,
    levels: &'a [Level],
    op_scopes: AHashMap<OpId, Span>,
    binder_scopes: AHashMap<BinderId, Span>,
    extents: AHashMap<Span, Span>,
}

impl<'a> Builder<'a> {
    fn new(program: &'a Program, record: &'a Record, levels: &'a [Level]) -> Self {
        let extents = record.extents.iter().copied().collect();
        let mut this =
            Self { program, record, levels, op_scopes: AHashMap::new(), binder_scopes: AHashMap::new(), extents };
        for op in &program.ops {
            let Some(body) = op.body() else { continue };
            let extent = this.extents.get(&op.span).copied().unwrap_or(op.span);
            for &param in &op.params {
                // A subexpression's name makes a later operator with the same parameters.
                this.binder_scopes.entry(param).or_insert(extent);
            }
            this.find_scopes(body);
        }
        this
    }

    fn find_scopes(&mut self, body: &Term) {
        let mut waiting = vec![body];
        while let Some(term) = waiting.pop() {
            match &term.form {
                Form::Bind(_, groups) => {
                    let binders = groups.iter().flat_map(|group| &group.binders);
                    self.binder_scopes.extend(binders.map(|&binder| (binder, term.span)));
                }
                Form::Let(ops, _) => {
                    ops.iter().for_each(|&op| _ = self.op_scopes.entry(op).or_insert(term.span));
                }
                _ => {}
            }
            waiting.extend(&term.args);
        }
    }

    fn finish(self) -> (Vec<Symbol>, Vec<(Span, usize)>) {
        let Self { program, record, .. } = self;
        let modules = program.modules.iter().map(|module| (module.span, self.named(&module.name, module.span)));
        let others = record.definitions.iter().map(|(name, symbol)| (name.span, self.symbol(name, symbol)));
        let (keys, mut symbols): (Vec<Span>, Vec<Symbol>) = modules.chain(others).unzip();
        let ids: AHashMap<Span, usize> = keys.iter().copied().zip(0..).collect();
        let id = |entry: &program::Entry| ids.get(&entry.span).copied();
        for (symbol, module) in symbols.iter_mut().zip(&program.modules) {
            symbol.members = module.symbols.values().filter_map(id).collect();
        }
        for (symbol, (_, meaning)) in symbols[program.modules.len()..].iter_mut().zip(&record.definitions) {
            if let program::Symbol::Instance(_, import) = meaning {
                let entries = program[program[*import].module].symbols.values();
                symbol.members = entries.filter(|entry| program.offers(entry)).filter_map(id).collect();
            }
        }
        // What RECURSIVE declares has its key there, and its span at its definition.
        let heads = keys.into_iter().zip(0..).chain(symbols.iter().map(|symbol| symbol.span).zip(0..));
        let used = record.uses.iter().filter_map(|(name, defined)| Some((*name, *ids.get(defined)?)));
        let mut uses: Vec<_> = heads.chain(used).collect();
        // An implied substitute is read as if its name stood where the module's does.
        let module_names: AHashSet<Span> =
            uses.iter().filter(|(_, id)| *id < program.modules.len()).map(|(name, _)| *name).collect();
        uses.retain(|(name, id)| *id < program.modules.len() || !module_names.contains(name));
        uses.sort_unstable();
        uses.dedup();
        (symbols, uses)
    }

    /// A module, or the start of any other symbol.
    fn named(&self, name: &str, span: Span) -> Symbol {
        Symbol {
            name: name.to_owned(),
            kind: SymbolKind::Module,
            span,
            extent: self.extents.get(&span).copied().unwrap_or(span),
            arity: 0,
            level: None,
            scope: None,
            members: Vec::new(),
        }
    }

    fn symbol(&self, name: &tlcrs_syntax::ast::Ident, meaning: &program::Symbol) -> Symbol {
        let plain = |span| self.named(&name.text, span);
        match *meaning {
            program::Symbol::Callee(Callee::Op(_, id)) => {
                let op = &self.program[id];
                let kind = match op.kind {
                    Kind::Constant => SymbolKind::Constant,
                    Kind::Variable => SymbolKind::Variable,
                    Kind::Definition | Kind::Recursive => SymbolKind::Operator,
                    Kind::Assumption => SymbolKind::Assumption,
                    Kind::Theorem => SymbolKind::Theorem,
                };
                let scope = op.nested.then(|| self.op_scopes.get(&id).copied().unwrap_or_else(|| self.rest(op.span)));
                Symbol { kind, arity: op.params.len(), level: Some(self.levels[id.index()]), scope, ..plain(op.span) }
            }
            program::Symbol::Callee(Callee::Local(id)) => {
                let binder = &self.program[id];
                let kind = if binder.is_param { SymbolKind::Parameter } else { SymbolKind::Bound };
                let scope = self.binder_scopes.get(&id).copied().unwrap_or_else(|| self.rest(name.span));
                Symbol { kind, arity: binder.arity, scope: Some(scope), ..plain(name.span) }
            }
            program::Symbol::Instance(_, import) => {
                let import = &self.program[import];
                let scope = import.nested.then(|| self.rest(name.span));
                Symbol { kind: SymbolKind::Instance, arity: import.params.len(), scope, ..plain(name.span) }
            }
            program::Symbol::Broken => Symbol { kind: SymbolKind::Instance, ..plain(name.span) },
        }
    }

    /// From a name to the next unit. That is the scope of a theorem's NEW, which its proof can use.
    fn rest(&self, name: Span) -> Span {
        let later = self.record.units.iter().filter(|unit| unit.file == name.file && unit.start > name.start);
        let end = later.map(|unit| unit.start).min();
        let modules = self.program.modules.iter().filter_map(|module| self.extents.get(&module.span));
        let last = || modules.filter(|module| module.file == name.file).map(|module| module.end).max();
        Span { end: end.or_else(last).unwrap_or(name.end), ..name }
    }
}
