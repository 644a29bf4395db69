//! The tree of an algorithm. It is the same for both syntaxes.

use tlcrs_syntax::{Position, Span};

use crate::expr::Expr;
use crate::{Fairness, LabelFairness};

/// The value of a variable that is declared without one.
pub(crate) const DEFAULT_VALUE: &str = "defaultInitValue";

/// A name. Renaming changes its text, and leaves its span.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

pub(crate) struct Algorithm {
    pub name: Name,
    pub span: Span,
    /// `--fair algorithm`
    pub is_fair: bool,
    pub variables: Vec<Binding>,
    /// The contents of `define`, which may be empty.
    pub definitions: Expr,
    pub macros: Vec<Macro>,
    pub procedures: Vec<Routine>,
    /// The processes, or the one body of an algorithm that has none.
    pub bodies: Vec<Routine>,
    pub features: Features,
}

impl Algorithm {
    pub fn has_processes(&self) -> bool {
        self.bodies[0].process.is_some()
    }

    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.procedures.iter().chain(&self.bodies)
    }
}

/// What the text uses anywhere, even in a macro that is never called.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    pub default_value: bool,
    pub goto: bool,
    pub goto_done: bool,
    pub label_fairness: bool,
    /// `fair` before the body of an algorithm without processes, as in version 1.5.
    pub fair_body: Option<Span>,
}

/// `x = e` or `x \in S`: a variable, a parameter, a process's identity, or a part of a `with`.
#[derive(Clone)]
pub(crate) struct Binding {
    pub name: Name,
    pub at: Position,
    pub span: Span,
    pub is_member: bool,
    pub value: Expr,
}

pub(crate) struct Macro {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Vec<Stmt>,
}

/// A procedure, a process, or the body of an algorithm without processes, whose name is empty.
pub(crate) struct Routine {
    pub name: Name,
    pub at: Position,
    pub span: Span,
    pub process: Option<Process>,
    pub parameters: Vec<Binding>,
    pub variables: Vec<Binding>,
    pub body: Vec<Stmt>,
    pub mentions: Mentions,
}

impl Routine {
    /// The variables, then the parameters: the order of a stack frame.
    pub fn frame(&self) -> impl Iterator<Item = &Binding> {
        self.variables.iter().chain(&self.parameters)
    }

    /// The name of the first label. The labelling rules give a body one.
    pub fn entry(&self) -> &str {
        self.body.first().and_then(|first| first.label.as_ref()).map_or("", |label| &label.name.text)
    }
}

/// What a routine's own text mentions, in order. It decides the fairness conditions.
#[derive(Default)]
pub(crate) struct Mentions {
    /// The labels marked `+`.
    pub strong: Vec<String>,
    /// The labels marked `-`.
    pub unfair: Vec<String>,
    pub calls: indexmap::IndexSet<String>,
}

pub(crate) struct Process {
    pub is_set: bool,
    pub id: Expr,
    pub fairness: Fairness,
}

#[derive(Clone)]
pub(crate) struct Label {
    /// The span of an added label is that of its statement.
    pub name: Name,
    pub fairness: LabelFairness,
    pub is_added: bool,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    /// The line and column that the translation quotes.
    pub at: Position,
    /// The span of its condition, or of its only expression.
    pub expression: Option<Span>,
    /// The outermost call that brought it here from a macro.
    pub macro_call: Option<(Span, Position)>,
}

impl Site {
    /// The place in the routine's own text.
    pub fn in_routine(&self) -> Span {
        self.macro_call.map_or(self.span, |(span, _)| span)
    }
}

#[derive(Clone)]
pub(crate) struct Stmt {
    pub label: Option<Label>,
    pub kind: StmtKind,
    pub site: Site,
}

#[derive(Clone)]
pub(crate) enum StmtKind {
    Assign(Vec<Assignment>),
    If(Expr, Box<[Vec<Stmt>; 2]>),
    Either(Vec<Vec<Stmt>>),
    With(Box<Binding>, Vec<Stmt>),
    While(Expr, Vec<Stmt>),
    Await(Expr),
    Print(Expr),
    Assert(Expr),
    Skip,
    Call(Box<Call>),
    Return,
    Goto(Name),
    MacroCall(Name, Vec<Expr>),
}

/// `x[i].a := e`
#[derive(Clone)]
pub(crate) struct Assignment {
    pub variable: Name,
    /// `[i].a`, which may be empty.
    pub path: Expr,
    pub value: Expr,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub procedure: Name,
    pub arguments: Vec<Expr>,
    pub after: AfterCall,
}

/// A `return` or a `goto` that directly follows a call is part of it.
#[derive(Clone)]
pub(crate) enum AfterCall {
    Continue,
    Return,
    Goto(Name),
}

impl Stmt {
    /// The lists of statements directly inside this one.
    pub fn blocks(&self) -> &[Vec<Stmt>] {
        match &self.kind {
            StmtKind::If(_, branches) => &**branches,
            StmtKind::Either(branches) => branches,
            StmtKind::With(_, body) | StmtKind::While(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    pub fn blocks_mut(&mut self) -> &mut [Vec<Stmt>] {
        match &mut self.kind {
            StmtKind::If(_, branches) => &mut **branches,
            StmtKind::Either(branches) => branches,
            StmtKind::With(_, body) | StmtKind::While(_, body) => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Its own expressions, without those of the statements inside it.
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            StmtKind::Assign(parts) => parts.iter_mut().flat_map(|part| [&mut part.path, &mut part.value]).collect(),
            StmtKind::If(expr, _)
            | StmtKind::While(expr, _)
            | StmtKind::Await(expr)
            | StmtKind::Print(expr)
            | StmtKind::Assert(expr) => vec![expr],
            StmtKind::With(binding, _) => vec![&mut binding.value],
            StmtKind::Call(call) => call.arguments.iter_mut().collect(),
            StmtKind::MacroCall(_, arguments) => arguments.iter_mut().collect(),
            StmtKind::Either(_) | StmtKind::Skip | StmtKind::Return | StmtKind::Goto(_) => Vec::new(),
        }
    }

    /// Whether a statement inside this one has a label.
    pub fn holds_label(&self) -> bool {
        self.blocks().iter().flatten().any(|inner| inner.label.is_some() || inner.holds_label())
    }
}

/// Visits the statements at every depth, in the order of the text.
pub(crate) fn visit<'a>(block: &'a [Stmt], action: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        action(stmt);
        stmt.blocks().iter().for_each(|inner| visit(inner, action));
    }
}

pub(crate) fn visit_mut(block: &mut [Stmt], action: &mut impl FnMut(&mut Stmt)) {
    for stmt in block {
        action(stmt);
        stmt.blocks_mut().iter_mut().for_each(|inner| visit_mut(inner, action));
    }
}
