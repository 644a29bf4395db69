//! Gives every label, routine and local variable a name that is unique in the module, and checks
//! the names that `call` and `goto` mention.

use ahash::AHashMap;
use tlcrs_syntax::{Position, Span};

use crate::ast::{AfterCall, Algorithm, Binding, DEFAULT_VALUE, Name, Routine, Stmt, StmtKind, visit, visit_mut};
use crate::diagnostic::{Diagnostic, Findings};
use crate::expr::Expr;
use crate::macros::count_of_arguments;

/// Of two that clash, the one that is earlier here gives way, except that a global never does.
/// A new name may end in the number of its class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Global,
    Label,
    Procedure,
    Process,
    ProcessVariable,
    ProcedureVariable,
    Parameter,
}

impl Class {
    fn title(self) -> &'static str {
        match self {
            Self::Global => "Global variable",
            Self::Label => "Label",
            Self::Procedure => "Procedure",
            Self::Process => "Process",
            Self::ProcessVariable => "Process variable",
            Self::ProcedureVariable => "Procedure variable",
            Self::Parameter => "Parameter",
        }
    }
}

/// A set of names that must differ. The numbers are those of routines, procedures first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Globals,
    Procedures,
    Processes,
    Locals(usize),
    Labels(usize),
}

struct Symbol {
    class: Class,
    /// The kind and the name of the routine that it is in. Both are empty outside any.
    owner: (&'static str, String),
    name: String,
    new_name: String,
    /// The translation's own variables have no place.
    place: Option<(Span, Position)>,
}

#[derive(Default)]
struct Table {
    symbols: Vec<Symbol>,
    scopes: AHashMap<Scope, AHashMap<String, usize>>,
}

/// Returns the comments with which the translation lists what was renamed.
pub(crate) fn rename(algorithm: &mut Algorithm, findings: &mut Findings) -> Vec<String> {
    let mut table = Table::of(algorithm, findings);
    let comments = table.separate();
    let arities =
        algorithm.procedures.iter().map(|each| (each.name.text.clone(), (each.parameters.len(), each.name.span)));
    let arities = arities.collect();
    let procedures = algorithm.procedures.len();
    for (index, routine) in algorithm.procedures.iter_mut().chain(&mut algorithm.bodies).enumerate() {
        Renamer { table: &table, arities: &arities, index, in_procedure: index < procedures, findings }
            .routine(routine);
    }
    comments
}

impl Table {
    fn of(algorithm: &Algorithm, findings: &mut Findings) -> Self {
        let mut table = Self::default();
        let mut declare = |scope, class, owner: (&'static str, &str), name: &str, place| {
            let (name, new_name) = (name.to_owned(), name.to_owned());
            let symbol = Symbol { class, owner: (owner.0, owner.1.to_owned()), name, new_name, place };
            if let Some(error) = table.objection(scope, &symbol, algorithm) {
                findings.error(error);
            }
            table.scopes.entry(scope).or_default().entry(symbol.name.clone()).or_insert(table.symbols.len());
            table.symbols.push(symbol);
        };
        let place = |variable: &Binding| Some((variable.name.span, variable.at));
        declare(Scope::Globals, Class::Global, ("", ""), "pc", None);
        if !algorithm.procedures.is_empty() {
            declare(Scope::Globals, Class::Global, ("", ""), "stack", None);
        }
        for variable in &algorithm.variables {
            declare(Scope::Globals, Class::Global, ("", ""), &variable.name.text, place(variable));
        }
        for (index, routine) in algorithm.routines().enumerate() {
            let (word, scope, class, variable_class) = match routine.process {
                Some(_) => ("process", Scope::Processes, Class::Process, Class::ProcessVariable),
                None => ("procedure", Scope::Procedures, Class::Procedure, Class::ProcedureVariable),
            };
            let owner = (word, routine.name.text.as_str());
            if !owner.1.is_empty() {
                declare(scope, class, ("", ""), owner.1, Some((routine.name.span, routine.at)));
            }
            for (class, list) in [(variable_class, &routine.variables), (Class::Parameter, &routine.parameters)] {
                for variable in list {
                    declare(Scope::Locals(index), class, owner, &variable.name.text, place(variable));
                }
            }
            visit(&routine.body, &mut |stmt| {
                if let Some(Name { text, span }) = stmt.label.as_ref().map(|label| &label.name) {
                    declare(Scope::Labels(index), Class::Label, owner, text, Some((*span, stmt.site.at)));
                }
            });
        }
        table
    }

    /// Why a symbol cannot have its name, if it cannot.
    fn objection(&self, scope: Scope, symbol: &Symbol, algorithm: &Algorithm) -> Option<Diagnostic> {
        let (name, (span, _)) = (symbol.name.as_str(), symbol.place?);
        let global = || self.find(Scope::Globals, name).filter(|_| matches!(scope, Scope::Locals(_)));
        let is_reserved = (name == DEFAULT_VALUE && algorithm.features.default_value)
            || (symbol.class == Class::Label && matches!(name, "Done" | "Error"));
        match self.find(scope, name).or_else(global).map(|first| first.place) {
            Some(Some((first, _))) => {
                let message = format!("the {} `{name}` is declared twice", symbol.class.title().to_lowercase());
                Some(Diagnostic::new(span, message).related(first, "first declared here"))
            }
            None if !is_reserved => None,
            _ => Some(Diagnostic::new(span, format!("the translation needs the name `{name}` for itself"))),
        }
    }

    fn find(&self, scope: Scope, name: &str) -> Option<&Symbol> {
        Some(&self.symbols[*self.scopes.get(&scope)?.get(name)?])
    }

    fn rename(&self, scope: Scope, name: &mut String) {
        if let Some(symbol) = self.find(scope, name) {
            name.clone_from(&symbol.new_name);
        }
    }

    /// Lengthens each name that clashes: by `_`, then by its routine's name, a letter at a time.
    fn separate(&mut self) -> Vec<String> {
        let mut uses = AHashMap::<String, usize>::new();
        self.symbols.iter().for_each(|symbol| *uses.entry(symbol.name.clone()).or_default() += 1);
        let mut order: Vec<_> = self.symbols.iter_mut().filter(|symbol| symbol.class != Class::Global).collect();
        order.sort_by_key(|symbol| symbol.class);
        let mut comments = Vec::new();
        for Symbol { class, owner: (word, owner), name, new_name, place } in order {
            let (Some(count @ 2..), Some((_, at))) = (uses.get_mut(name), place) else { continue };
            *count -= 1;
            let digit = char::from(b'0' + *class as u8);
            for letter in "_".chars().chain(owner.chars()).chain(std::iter::repeat(digit)) {
                new_name.push(letter);
                if uses.get(new_name).is_none_or(|&count| count == 0) {
                    break;
                }
            }
            uses.insert(new_name.clone(), 1);
            let of = if owner.is_empty() { String::new() } else { format!(" of {word} {owner}") };
            let (title, Position { line, column }) = (class.title(), at);
            comments.push(format!("\\* {title} {name}{of} at line {line} col {column} changed to {new_name}"));
        }
        comments
    }
}

/// Puts the new names into one routine.
struct Renamer<'a> {
    table: &'a Table,
    /// Each procedure's number of parameters, and its place.
    arities: &'a AHashMap<String, (usize, Span)>,
    index: usize,
    in_procedure: bool,
    findings: &'a mut Findings,
}

impl Renamer<'_> {
    fn routine(&mut self, routine: &mut Routine) {
        let table = self.table;
        table.rename(if self.in_procedure { Scope::Procedures } else { Scope::Processes }, &mut routine.name.text);
        for variable in routine.parameters.iter_mut().chain(&mut routine.variables) {
            table.rename(Scope::Locals(self.index), &mut variable.name.text);
            self.expression(&mut variable.value);
        }
        // The main body's marks bear only on the checksum, which lists them with the last procedure's.
        let owner = if routine.name.text.is_empty() { self.index.saturating_sub(1) } else { self.index };
        let mentions = &mut routine.mentions;
        for label in mentions.strong.iter_mut().chain(&mut mentions.unfair) {
            table.rename(Scope::Labels(owner), label);
        }
        let called = mentions.calls.iter().filter_map(|name| table.find(Scope::Procedures, name));
        mentions.calls = called.map(|symbol| symbol.new_name.clone()).collect();
        visit_mut(&mut routine.body, &mut |stmt| self.statement(stmt));
    }

    fn expression(&self, expr: &mut Expr) {
        let renamed = |name: &str| self.table.find(Scope::Locals(self.index), name).filter(|it| it.new_name != name);
        if expr.tokens().iter().any(|token| renamed(&token.text).is_some()) {
            *expr = expr
                .substitute(false, |token| Some(Expr::name(&renamed(&token.text)?.new_name).standing_for(token.span)));
        }
    }

    fn statement(&mut self, stmt: &mut Stmt) {
        let labels = Scope::Labels(self.index);
        if let Some(label) = &mut stmt.label {
            self.table.rename(labels, &mut label.name.text);
        }
        stmt.expressions_mut().into_iter().for_each(|expr| self.expression(expr));
        match &mut stmt.kind {
            StmtKind::Assign(parts) => {
                parts.iter_mut().for_each(|part| self.table.rename(Scope::Locals(self.index), &mut part.variable.text));
            }
            StmtKind::Goto(target) => {
                if target.text != "Done" && self.table.find(labels, &target.text).is_none() {
                    self.findings.error(no_such_label(target));
                }
                self.table.rename(labels, &mut target.text);
            }
            StmtKind::Return => self.check_return(stmt.site.span),
            StmtKind::Call(call) => {
                self.check_call(&call.procedure, call.arguments.len());
                self.table.rename(Scope::Procedures, &mut call.procedure.text);
                match &call.after {
                    AfterCall::Continue => {}
                    AfterCall::Return => self.check_return(stmt.site.span),
                    AfterCall::Goto(target) => self.check_goto_after_call(target),
                }
            }
            _ => {}
        }
    }

    fn check_return(&mut self, span: Span) {
        if !self.in_procedure {
            self.findings
                .error(Diagnostic::new(span, "this `return` is not in a procedure").hint("`goto Done` ends a process"));
        }
    }

    fn check_call(&mut self, Name { text, span }: &Name, given: usize) {
        match self.arities.get(text) {
            None => self.findings.error(Diagnostic::new(*span, format!("there is no procedure `{text}`"))),
            Some(&(wanted, _)) if wanted == given => {}
            Some(&(wanted, declared)) => {
                let message =
                    format!("the procedure `{text}` takes {}, and is given {given}", count_of_arguments(wanted));
                self.findings.error(Diagnostic::new(*span, message).related(declared, "declared here"));
            }
        }
    }

    /// pcal.trans neither checks nor renames the target of a `goto` that follows a call.
    fn check_goto_after_call(&mut self, target: &Name) {
        match self.table.find(Scope::Labels(self.index), &target.text) {
            None if target.text != "Done" => self.findings.warn(no_such_label(target)),
            Some(Symbol { name, new_name, .. }) if name != new_name => {
                let message = format!("the call returns to `{name}`, but the label here is renamed to `{new_name}`");
                let hint = "pcal.trans translates it so; give the label a name that nothing else has";
                self.findings.warn(Diagnostic::new(target.span, message).hint(hint));
            }
            _ => {}
        }
    }
}

fn no_such_label(target: &Name) -> Diagnostic {
    Diagnostic::new(target.span, format!("there is no label `{}` here", target.text))
        .hint("a `goto` cannot leave its process or procedure")
}
