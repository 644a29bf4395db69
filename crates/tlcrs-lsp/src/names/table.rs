//! The symbols that a file can see, and where it uses them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_model::Level;

use crate::place::{Place, touches};
use crate::tokens::{Cursor, Token};
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Module,
    Instance,
    Constant,
    Variable,
    Operator,
    Assumption,
    Theorem,
    Parameter,
    Bound,
    Algorithm,
    Process,
    Procedure,
    Macro,
    Label,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// Its name in its definition. It identifies the symbol among those of other files' tables.
    pub place: Place,
    /// Its whole definition.
    pub extent: Range<usize>,
    pub arity: usize,
    pub level: Option<Level>,
    /// The text in which it is known, if it does not belong to a module.
    pub scope: Option<Range<usize>>,
    /// The symbols of a module or an instance, by name.
    pub members: BTreeMap<String, usize>,
    /// Whether a PlusCal translation made it up, as it does `pc` and `Next`.
    pub is_generated: bool,
}

impl Symbol {
    pub fn new(name: &str, kind: Kind, place: Place) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            extent: place.range(),
            place,
            arity: 0,
            level: None,
            scope: None,
            members: BTreeMap::new(),
            is_generated: false,
        }
    }

    /// What it is, in a few words.
    pub fn description(&self) -> String {
        let kind = match self.kind {
            Kind::Bound => "bound variable".to_owned(),
            kind => format!("{kind:?}").to_lowercase(),
        };
        match self.level.filter(|_| !matches!(self.kind, Kind::Label | Kind::Process | Kind::Procedure)) {
            Some(level) => format!("{kind}, {} level", format!("{level:?}").to_lowercase()),
            None => kind,
        }
    }
}

/// A constant or variable that an INSTANCE of this file replaces by its namesake.
pub struct Implied {
    pub declared: usize,
    pub namesake: usize,
    /// The end of the INSTANCE statement.
    pub end: usize,
    pub first_substitution: Option<usize>,
}

pub struct Names {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// In order, with those of the algorithm.
    pub tokens: Vec<Token>,
    /// Those of other files too.
    pub symbols: Vec<Symbol>,
    /// The end and the symbol of each name in this file, by its start.
    uses: BTreeMap<usize, (usize, usize)>,
    /// The symbols that have a scope, by name.
    locals: HashMap<String, Vec<usize>>,
    /// The symbols that are modules.
    modules: Vec<usize>,
    /// The file's module, or the root module of its model.
    pub root: Option<usize>,
    pub implied: Vec<Implied>,
    /// The text of the PlusCal algorithm.
    pub algorithm: Option<Range<usize>>,
    /// The text of its translation.
    pub translation: Option<Range<usize>>,
    /// Whether some names could only be guessed, since the text does not parse or a module is missing.
    pub has_guesses: bool,
}

impl Names {
    pub fn new(workspace: &Workspace, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            text: workspace.source(path),
            tokens: Vec::new(),
            symbols: Vec::new(),
            uses: BTreeMap::new(),
            locals: HashMap::new(),
            modules: Vec::new(),
            root: None,
            implied: Vec::new(),
            algorithm: None,
            translation: None,
            has_guesses: false,
        }
    }

    /// The same symbols, for a file that has no uses yet.
    pub(super) fn for_file(self, workspace: &Workspace, path: &Path) -> Self {
        let Self { symbols, locals, modules, root, .. } = self;
        Self { symbols, locals, modules, root, ..Self::new(workspace, path) }
    }

    pub(super) fn add(&mut self, symbol: Symbol) -> usize {
        let id = self.symbols.len();
        if symbol.scope.is_some() {
            self.locals.entry(symbol.name.clone()).or_default().push(id);
        }
        self.modules.extend((symbol.kind == Kind::Module).then_some(id));
        self.symbols.push(symbol);
        id
    }

    /// The first meaning that a name is given stays.
    pub(super) fn add_use(&mut self, range: Range<usize>, symbol: usize) {
        self.uses.entry(range.start).or_insert((range.end, symbol));
    }

    pub(super) fn used_at(&self, start: usize) -> Option<usize> {
        self.uses.get(&start).map(|&(_, symbol)| symbol)
    }

    /// The name at a cursor, with its symbol.
    pub fn at(&self, offset: usize) -> Option<(Range<usize>, &Symbol)> {
        let mut near = self.uses.range(..=offset).rev().take(2).filter(|(_, (end, _))| offset <= *end);
        let first = near.next()?;
        // At the end of `x` in `x+1`, the word is meant.
        let is_word = |start: usize| self.text[start..].starts_with(crate::text::is_word_char);
        let (&start, &(end, symbol)) = near.next().filter(|_| !is_word(*first.0)).unwrap_or(first);
        Some((start..end, &self.symbols[symbol]))
    }

    /// Where this file names the symbol that is defined at `place`, its definition included.
    pub fn uses_of<'s>(&'s self, place: &'s Place) -> impl Iterator<Item = Range<usize>> + 's {
        let found = self.uses.iter().filter(move |(_, (_, symbol))| self.symbols[*symbol].place == *place);
        found.map(|(&start, &(end, _))| start..end)
    }

    /// The modules around a place, innermost first.
    pub fn modules_at(&self, path: &Path, offset: usize) -> Vec<&Symbol> {
        let modules = self.modules.iter().map(|&id| &self.symbols[id]);
        let mut around: Vec<_> = modules.filter(|it| it.place.path == path && touches(&it.extent, offset)).collect();
        around.sort_by_key(|module| module.extent.len());
        if around.is_empty() {
            around.extend(self.root.map(|root| &self.symbols[root]));
        }
        around
    }

    pub fn module_named(&self, name: &str) -> Option<usize> {
        self.modules.iter().copied().find(|&id| self.symbols[id].name == name)
    }

    pub fn member(&self, owner: Option<usize>, name: &str) -> Option<usize> {
        self.symbols[owner?].members.get(name).copied()
    }

    /// The innermost local of this name whose scope, in `path`, passes a test.
    pub(super) fn local(&self, name: &str, path: &Path, test: impl Fn(&Range<usize>) -> bool) -> Option<usize> {
        let scope = |id: usize| self.symbols[id].scope.as_ref().filter(|_| self.symbols[id].place.path == path);
        let found = self.locals.get(name)?.iter().copied().filter(|&id| scope(id).is_some_and(&test));
        found.min_by_key(|&id| scope(id).map(ExactSizeIterator::len))
    }

    /// What a name means at an offset of this file.
    pub fn lookup(&self, name: &str, offset: usize) -> Option<usize> {
        let in_module = || self.modules_at(&self.path, offset).into_iter().find_map(|it| it.members.get(name).copied());
        self.local(name, &self.path, |scope| touches(scope, offset)).or_else(in_module)
    }

    /// Gives a token that has no meaning yet that of the instance before it, or else what `find` says.
    pub(super) fn resolve(&mut self, cursor: Cursor, find: impl FnOnce(&Self, &Token) -> Option<usize>) {
        let token = cursor.token();
        if self.used_at(token.range.start).is_some() || cursor.is_field() {
            return;
        }
        let found = match cursor.qualifier() {
            Some(instance) => self.member(self.used_at(instance.range.start), &token.text),
            None => find(self, token),
        };
        found.into_iter().for_each(|symbol| self.add_use(token.range.clone(), symbol));
    }
}
