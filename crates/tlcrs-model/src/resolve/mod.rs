//! From syntax trees to a [`Program`]: loads modules as they are named, and checks names and arities.
//!
//! An error does not stop it. What is in error becomes [`Form::Invalid`], which causes no further errors.

mod bullets;
mod call;
mod definition;
mod expr;
mod habits;
mod instance;
mod language;
mod module;
mod names;
mod native;
mod record;
mod recording;
mod scope;
mod select;

use crate::loader::{Address, Loader};
use crate::program::{Kind, Meaning, ModuleId, Op, OpId, Program};
use crate::term::{Form, Term};
use crate::{Class, Diagnostic, Failure, Origin, Span};
use ahash::{AHashMap, AHashSet};
pub use record::ImpliedSubstitution;
pub(crate) use record::Record;
use scope::Scope;
pub(crate) use scope::Unknown;
use tlcrs_syntax::ast;

#[derive(Clone, Debug)]
pub(crate) struct Resolver {
    pub program: Program,
    pub loader: Loader,
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that count only once a config is bound: the spec is valid, but tlcrs cannot check it.
    pub unsupported: Vec<Diagnostic>,
    /// In users' copies of library modules, the names of the definitions that only stand in for Java.
    pub placeholders: AHashSet<Span>,
    /// In such copies, the names of the definitions that mean the same as the library's.
    published: AHashSet<Span>,
    /// Where names are defined and used, if that is wanted.
    pub record: Option<Record>,
    loaded: AHashMap<Address, LoadState>,
    scope: Scope,
}

#[derive(Clone, Copy, Debug)]
enum LoadState {
    Started,
    Failed,
    Done(ModuleId),
}

impl Resolver {
    pub fn new(loader: Loader) -> Self {
        Self {
            program: Program::default(),
            loader,
            diagnostics: Vec::new(),
            unsupported: Vec::new(),
            placeholders: AHashSet::new(),
            published: AHashSet::new(),
            record: None,
            loaded: AHashMap::new(),
            scope: Scope::new(ModuleId(0)),
        }
    }

    /// Resolves an expression at the end of `module`, as a definition without parameters.
    pub fn lone_expression(&mut self, module: ModuleId, name: &str, expr: &ast::Expr, unknown: Unknown) -> OpId {
        self.scope = Scope::new(module);
        self.scope.unknown = unknown;
        let body = self.expr(expr);
        let op = self.new_op(name, expr.span, Kind::Definition, Meaning::Term(body));
        self.program[op].origin = Origin::Config;
        op
    }

    /// Fails if there has been an error.
    pub fn finish(&self) -> Result<(), Failure> {
        let mut seen = AHashSet::new();
        let distinct = self.diagnostics.iter().filter(|d| seen.insert((d.span, &d.message)));
        let (warnings, mut errors): (Vec<_>, Vec<_>) = distinct.cloned().partition(|d| d.class == Class::Warning);
        if errors.is_empty() {
            return Ok(());
        }
        errors.sort_by_key(|error| (error.class != Class::Syntax, error.span));
        Err(Failure { errors, warnings, sources: Box::new(self.loader.map.clone()) })
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(semantic(span, message));
    }

    /// An operator of the current module or LET, as yet without parameters.
    fn new_op(&mut self, name: &str, span: Span, kind: Kind, meaning: Meaning) -> OpId {
        let module = self.scope.module;
        let built_in = self.program[module].built_in.is_some();
        self.program.add_op(Op {
            name: name.to_owned(),
            kind,
            module,
            span,
            params: Vec::new(),
            meaning,
            origin: if built_in { Origin::Library } else { Origin::User },
            nested: self.scope.in_let(),
        })
    }
}

fn semantic(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::Semantic, span, message)
}

fn invalid(span: Span) -> Term {
    Term::leaf(Form::Invalid, span)
}
