//! The labelling rules. A label that is missing is added, and is also an error unless the options
//! or the algorithm ask for automatic labels.

use ahash::AHashSet;
use indexmap::IndexMap;
use tlcrs_syntax::Span;

use crate::ast::{AfterCall, Algorithm, Label, Name, Routine, Stmt, StmtKind, visit};
use crate::diagnostic::{Diagnostic, Findings};
use crate::{LabelFairness, Options};

pub(crate) fn apply(algorithm: &mut Algorithm, options: &Options, findings: &mut Findings) {
    let mut written = AHashSet::new();
    for routine in algorithm.routines() {
        visit(&routine.body, &mut |stmt| written.extend(stmt.label.iter().map(|label| label.name.text.clone())));
    }
    let frames = algorithm.procedures.iter().flat_map(Routine::frame);
    let has_processes = algorithm.has_processes();
    let mut labeller = Labeller {
        is_automatic: options.add_labels || (written.is_empty() && !has_processes),
        root: &options.label_root,
        written,
        numbers: 1..,
        frame_variables: frames.map(|variable| variable.name.text.clone()).collect(),
        procedure: None,
        findings,
    };
    // The order decides the numbers of added labels.
    if has_processes {
        algorithm.bodies.iter_mut().for_each(|process| labeller.routine(process, "a process"));
    }
    for procedure in &mut algorithm.procedures {
        labeller.procedure = Some(procedure.name.text.clone());
        labeller.routine(procedure, "a procedure");
    }
    if !has_processes {
        labeller.routine(&mut algorithm.bodies[0], "the algorithm");
    }
}

/// Why a statement needs a label.
#[derive(Clone)]
enum Rule {
    First(&'static str),
    While,
    /// It follows the statement that has this keyword.
    AfterJump(&'static str, Span),
    /// It follows an `if`, an `either` or a `with` in which a step ends at this place.
    AfterBranch(&'static str, Span),
    Twice {
        variable: String,
        first: Span,
        second: Span,
    },
}

impl Rule {
    /// The error for a statement that lacks its label.
    fn error(&self, stmt: &Stmt) -> Diagnostic {
        let here = stmt.site.in_routine();
        let missing = |rule: String| Diagnostic::new(here, format!("missing label: {rule}"));
        let error = match self {
            Self::First(routine) => missing(format!("the first statement of {routine} must have one")),
            Self::While => missing("a `while` statement must have one".to_owned()),
            Self::AfterJump(keyword, jump) => missing(format!("a statement that follows a `{keyword}` must have one"))
                .related(*jump, "the step ends here"),
            Self::AfterBranch(statement, end) => missing(format!(
                "a statement must have one if it follows {statement} that holds a label, `call`, `return` or `goto`"
            ))
            .related(*end, "a step ends here"),
            Self::Twice { variable, first, second } => {
                let message = format!("missing label: `{variable}` is assigned twice in one step");
                let hint = "put a label before the second assignment, or join the two with `||`";
                return Diagnostic::new(*second, message).related(*first, "first assigned here").hint(hint);
            }
        };
        error.hint("put a label, such as `Name:`, before this statement")
    }

    /// Where the step that makes the label necessary ends.
    fn cause(&self) -> Option<Span> {
        match *self {
            Self::AfterJump(_, span) | Self::AfterBranch(_, span) => Some(span),
            _ => None,
        }
    }
}

/// What a step has assigned so far, on some path, and where.
#[derive(Clone, Default)]
struct Assigned {
    variables: IndexMap<String, Span, ahash::RandomState>,
    /// A return or a recursive call, which counts as assigning every procedure's variables.
    frames: Option<Span>,
}

impl Assigned {
    fn merge(&mut self, other: Assigned) {
        self.variables.extend(other.variables);
        self.frames = self.frames.or(other.frames);
    }
}

struct Labeller<'a> {
    is_automatic: bool,
    root: &'a str,
    written: AHashSet<String>,
    numbers: std::ops::RangeFrom<u32>,
    frame_variables: AHashSet<String>,
    /// The procedure that was entered last.
    procedure: Option<String>,
    findings: &'a mut Findings,
}

impl Labeller<'_> {
    fn routine(&mut self, routine: &mut Routine, what: &'static str) {
        if routine.body.is_empty() {
            let error = Diagnostic::new(routine.name.span, format!("{what} must have a statement"));
            self.findings.error(error.hint("write `skip` in it"));
        }
        self.block(&mut routine.body, Some(Rule::First(what)), None, &Assigned::default());
    }

    /// Labels a block, which may be inside a `with`. Returns what is assigned at its end, and a
    /// place inside it at which a step ends, if there is one.
    fn block(
        &mut self,
        block: &mut [Stmt],
        mut pending: Option<Rule>,
        with: Option<Span>,
        on_entry: &Assigned,
    ) -> (Assigned, Option<Span>) {
        let mut assigned = on_entry.clone();
        let mut boundary = None;
        for stmt in block {
            if let (Some(label), Some(with)) = (&stmt.label, with) {
                let error = Diagnostic::new(label.name.span, "a `with` statement cannot hold a label");
                self.findings.error(error.related(with, "this is one step"));
            }
            if let Some(rule) = pending.take() {
                self.require(stmt, &rule, with);
                assigned = Assigned::default();
            } else if stmt.label.is_some() {
                assigned = Assigned::default();
            }
            pending = self.statement(stmt, with, on_entry, &mut assigned);
            boundary = boundary.or(stmt.label.as_ref().map(|label| label.name.span));
        }
        (assigned, boundary.or(pending.and_then(|rule| rule.cause())))
    }

    /// Returns the rule by which the next statement needs a label, if there is one.
    fn statement(
        &mut self,
        stmt: &mut Stmt,
        with: Option<Span>,
        on_entry: &Assigned,
        assigned: &mut Assigned,
    ) -> Option<Rule> {
        let here = stmt.site.in_routine();
        match &mut stmt.kind {
            StmtKind::If(_, branches) => {
                self.branches(&mut **branches, with, assigned).map(|end| Rule::AfterBranch("an `if`", end))
            }
            StmtKind::Either(branches) => {
                self.branches(branches, with, assigned).map(|end| Rule::AfterBranch("an `either`", end))
            }
            StmtKind::While(..) => {
                self.require(stmt, &Rule::While, with);
                *assigned = Assigned::default();
                self.block(&mut stmt.blocks_mut()[0], None, None, assigned);
                None
            }
            // As in pcal.trans, a `with` is compared only with what was assigned before the block
            // around it. Other double assignments get no label, and are errors of a later pass.
            StmtKind::With(_, body) => {
                let outer = if with.is_some() { on_entry } else { &Assigned::default() };
                let end;
                (*assigned, end) = self.block(body, None, with.or(Some(here)), outer);
                if let Some(rule) = self.clash(on_entry, assigned).filter(|_| with.is_none()) {
                    self.require(stmt, &rule, None);
                    *assigned = Assigned::default();
                }
                end.map(|end| Rule::AfterBranch("a `with`", end))
            }
            _ => {
                let (targets, next) = self.effects(stmt);
                if let Some(rule) = self.clash(assigned, &targets) {
                    self.require(stmt, &rule, with);
                    *assigned = Assigned::default();
                }
                assigned.merge(targets);
                next
            }
        }
    }

    fn branches(&mut self, branches: &mut [Vec<Stmt>], with: Option<Span>, assigned: &mut Assigned) -> Option<Span> {
        let before = std::mem::take(assigned);
        let mut boundary = None;
        for branch in branches {
            let (after, end) = self.block(branch, None, with, &before);
            assigned.merge(after);
            boundary = boundary.or(end);
        }
        boundary
    }

    /// What a simple statement assigns, and the rule by which the next one needs a label.
    fn effects(&self, stmt: &Stmt) -> (Assigned, Option<Rule>) {
        let here = stmt.site.in_routine();
        let (keyword, sets_frame) = match &stmt.kind {
            StmtKind::Assign(parts) => {
                let place = |name: &Name| stmt.site.macro_call.map_or(name.span, |(call, _)| call);
                let variables = parts.iter().map(|part| (part.variable.text.clone(), place(&part.variable)));
                return (Assigned { variables: variables.collect(), frames: None }, None);
            }
            StmtKind::Goto(_) => return (Assigned::default(), Some(Rule::AfterJump("goto", here))),
            StmtKind::Return => ("return", true),
            StmtKind::Call(call) => {
                let is_recursive = self.procedure.as_ref() == Some(&call.procedure.text);
                match call.after {
                    AfterCall::Continue => ("call", is_recursive),
                    AfterCall::Goto(_) => ("goto", is_recursive),
                    AfterCall::Return => ("return", true),
                }
            }
            _ => return (Assigned::default(), None),
        };
        let variables = [("stack".to_owned(), here)].into_iter().collect();
        (Assigned { variables, frames: sets_frame.then_some(here) }, Some(Rule::AfterJump(keyword, here)))
    }

    fn clash(&self, earlier: &Assigned, later: &Assigned) -> Option<Rule> {
        let twice = |variable: &String, first, second| Rule::Twice { variable: variable.clone(), first, second };
        let mut named = later.variables.iter();
        named.find_map(|(name, &second)| Some(twice(name, *earlier.variables.get(name)?, second))).or_else(|| {
            let second = later.frames?;
            let (name, &first) = earlier.variables.iter().find(|(name, _)| self.frame_variables.contains(*name))?;
            Some(twice(name, first, second))
        })
    }

    /// Gives a statement a label, if it has none.
    fn require(&mut self, stmt: &mut Stmt, rule: &Rule, with: Option<Span>) {
        if stmt.label.is_some() {
            return;
        }
        if with.is_some() {
            let hint = "a `with` statement cannot hold a label, so move this out of it";
            return self.findings.error(rule.error(stmt).hint(hint));
        }
        if !self.is_automatic {
            let mut error = rule.error(stmt);
            match (rule, &stmt.kind) {
                (Rule::Twice { .. }, StmtKind::With(..)) => error = error.hint("put a label before the `with`"),
                (Rule::Twice { .. }, StmtKind::Call(_) | StmtKind::Return) => {
                    error = error.hint("a `call` or a `return` sets the procedures' variables: put a label before it");
                }
                _ => {}
            }
            self.findings.error(error);
        }
        let mut names = self.numbers.by_ref().map(|number| format!("{}{number}", self.root));
        let text = names.find(|name| !self.written.contains(name)).expect("the numbers do not end");
        let name = Name { text, span: stmt.site.in_routine() };
        stmt.label = Some(Label { name, fairness: LabelFairness::Inherited, is_added: true });
    }
}
