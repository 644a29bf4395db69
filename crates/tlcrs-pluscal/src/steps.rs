//! Cuts labelled statements into atomic steps. In a step, control flow has become assignments to
//! `pc` and `stack`.

use ahash::AHashMap;

use crate::ast::{AfterCall, Algorithm, Assignment, Binding, Call, Label, Name, Routine, Site, Stmt, StmtKind};
use crate::expr::{Expr, TokenKind};
use crate::{Options, StatementKind};

/// What the translation needs beyond the algorithm's own variables.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// `pc` is left out if every process is one step in an endless loop.
    pub has_pc: bool,
    /// `Terminating` and `Termination` are left out if some process is an endless loop.
    pub can_end: bool,
}

impl Shape {
    pub fn of(algorithm: &Algorithm, options: &Options) -> Self {
        let is_endless = |routine: &Routine| matches!(&routine.body[..], [Stmt { kind: StmtKind::While(test, _), .. }] if test.is(&["TRUE"]));
        let (features, is_old) = (algorithm.features, options.predates_fair_processes());
        let are_single_steps = algorithm.bodies.iter().all(|body| is_endless(body) && !body.body[0].holds_label());
        let names_labels = features.goto || features.label_fairness || !algorithm.procedures.is_empty();
        Self {
            has_pc: is_old || names_labels || !are_single_steps,
            can_end: features.goto_done
                || !algorithm.bodies.iter().any(is_endless)
                || (is_old && !algorithm.has_processes()),
        }
    }
}

/// What happens between a label and the next.
pub(crate) struct Step<'a> {
    pub label: &'a Label,
    /// The labelled statement, and those after it in its block up to the next label.
    pub statements: &'a [Stmt],
    /// The label at which control goes on after them.
    pub next: &'a str,
}

/// One conjunct of an action.
pub(crate) struct Command {
    pub kind: CommandKind,
    /// The statement that it comes from. A mere move to the next label has none.
    pub source: Option<(StatementKind, Site)>,
}

pub(crate) enum CommandKind {
    Assign(Vec<Assignment>),
    If(Expr, [Vec<Command>; 2]),
    Either(Vec<Vec<Command>>),
    With(Box<Binding>, Vec<Command>),
    Await(Expr),
    Print(Expr),
    Assert(Expr, Site),
    Skip,
}

/// A block, divided at its first label.
pub(crate) struct Divided<'a> {
    /// The statements before the label, which belong to the step that enters the block.
    pub head: &'a [Stmt],
    /// Where control goes on after the head.
    pub next: &'a str,
    pub steps: Vec<Step<'a>>,
}

/// Divides a block, after which control goes on at `exit`.
pub(crate) fn divide<'a>(block: &'a [Stmt], exit: &'a str) -> Divided<'a> {
    let (mut head, mut next, mut steps) = (block, exit, Vec::new());
    for (index, stmt) in block.iter().enumerate().rev() {
        if let Some(label) = &stmt.label {
            steps.push(Step { label, statements: &head[index..], next });
            (head, next) = (&head[..index], &label.name.text);
        }
    }
    steps.reverse();
    Divided { head, next, steps }
}

/// Whether a loop's test is plainly true, so that what follows the loop is left out.
pub(crate) fn is_always_true(test: &Expr) -> bool {
    test.is(&["TRUE"]) || test.is(&["(", "TRUE", ")"])
}

/// Makes the steps of one routine, and their commands.
pub(crate) struct Lowering<'a> {
    pub procedures: &'a AHashMap<&'a str, &'a Routine>,
    pub routine: &'a Routine,
    pub shape: Shape,
}

impl<'a> Lowering<'a> {
    /// Where control goes after the routine's last statement.
    pub fn exit(&self) -> &'static str {
        let is_procedure = self.routine.process.is_none() && !self.routine.name.text.is_empty();
        if is_procedure { "Error" } else { "Done" }
    }

    /// The steps, in the order in which the translation defines them.
    pub fn steps(&self) -> Vec<Step<'a>> {
        let mut all = Vec::new();
        list(divide(&self.routine.body, self.exit()).steps, &mut all);
        all
    }

    pub fn commands(&self, step: &Step) -> Vec<Command> {
        let label = &step.label.name.text;
        let test = Expr::token(TokenKind::Control, "pc").symbol(1, "=").then(1, &Expr::string(label));
        let mut commands =
            Vec::from_iter(self.shape.has_pc.then_some(Command { kind: CommandKind::Await(test), source: None }));
        match step.statements {
            [Stmt { kind: StmtKind::While(test, body), site, .. }, rest @ ..] => {
                let pass = self.entering(body, label);
                if is_always_true(test) {
                    commands.extend(pass);
                } else {
                    let kind = CommandKind::If(test.clone(), [pass, self.closed(rest, step.next)]);
                    commands.push(Command { kind, source: Some((StatementKind::While, *site)) });
                }
            }
            statements => commands.extend(self.closed(statements, step.next)),
        }
        commands
    }

    /// The commands that enter a block, and stop at its first label or else at `exit`.
    fn entering(&self, block: &[Stmt], exit: &str) -> Vec<Command> {
        let Divided { head, next, .. } = divide(block, exit);
        self.closed(head, next)
    }

    /// The commands for unlabelled statements, which set `pc` on every path.
    pub fn closed(&self, statements: &[Stmt], next: &str) -> Vec<Command> {
        let (mut commands, jumps) = self.open(statements, next);
        if !jumps {
            commands.extend(self.jump(next, None));
        }
        commands
    }

    /// The commands, and whether they set `pc`: they do so on every path or on none.
    pub fn open(&self, statements: &[Stmt], next: &str) -> (Vec<Command>, bool) {
        let (mut commands, mut jumps) = (Vec::new(), false);
        // Only the last can jump. Where the labelling rules are broken, the result is not used.
        for stmt in statements {
            jumps = self.statement(stmt, next, &mut commands);
        }
        (commands, jumps)
    }

    fn statement(&self, stmt: &Stmt, next: &str, out: &mut Vec<Command>) -> bool {
        let mut jumps = false;
        let (statement, kind) = match &stmt.kind {
            StmtKind::Assign(parts) => (StatementKind::Assign, CommandKind::Assign(parts.clone())),
            StmtKind::Await(test) => (StatementKind::Await, CommandKind::Await(test.clone())),
            StmtKind::Print(value) => (StatementKind::Print, CommandKind::Print(value.clone())),
            StmtKind::Assert(test) => (StatementKind::Assert, CommandKind::Assert(test.clone(), stmt.site)),
            StmtKind::Skip | StmtKind::While(..) | StmtKind::MacroCall(..) => (StatementKind::Skip, CommandKind::Skip),
            StmtKind::If(test, _) => {
                let branches = self.branches(stmt, next, &mut jumps).try_into().ok();
                (StatementKind::If, CommandKind::If(test.clone(), branches.expect("an `if` has two branches")))
            }
            StmtKind::Either(_) => (StatementKind::Either, CommandKind::Either(self.branches(stmt, next, &mut jumps))),
            StmtKind::With(binding, body) => {
                let commands;
                (commands, jumps) = self.open(body, next);
                (StatementKind::With, CommandKind::With(binding.clone(), commands))
            }
            StmtKind::Goto(target) => {
                out.extend(self.jump(&target.text, Some((StatementKind::Goto, stmt.site))));
                return true;
            }
            StmtKind::Return => {
                out.extend(assignments(self.returning(stmt.site), StatementKind::Return, stmt.site));
                return true;
            }
            StmtKind::Call(call) => {
                out.extend(assignments(self.calling(call, next, stmt.site), StatementKind::Call, stmt.site));
                return true;
            }
        };
        out.push(Command { kind, source: Some((statement, stmt.site)) });
        jumps
    }

    /// If one branch sets `pc`, all do.
    fn branches(&self, stmt: &Stmt, exit: &str, jumps: &mut bool) -> Vec<Vec<Command>> {
        let lower = |block| {
            let Divided { head, next, steps } = divide(block, exit);
            if steps.is_empty() { self.open(head, next) } else { (self.closed(head, next), true) }
        };
        let lowered: Vec<_> = stmt.blocks().iter().map(|block| lower(block)).collect();
        *jumps = lowered.iter().any(|(_, jumps)| *jumps);
        let close = |(mut commands, has_jumped): (Vec<Command>, bool)| {
            if *jumps && !has_jumped {
                commands.extend(self.jump(exit, None));
            }
            commands
        };
        lowered.into_iter().map(close).collect()
    }

    fn jump(&self, label: &str, source: Option<(StatementKind, Site)>) -> Option<Command> {
        let variable = Name { text: "pc".to_owned(), span: self.routine.name.span };
        let assignment = Assignment { variable, path: Expr::default(), value: Expr::string(label) };
        self.shape.has_pc.then(|| Command { kind: CommandKind::Assign(vec![assignment]), source })
    }

    /// The assignments of a `return`, each a command of its own.
    fn returning(&self, site: Site) -> Vec<Vec<Assignment>> {
        let saved = ["pc"].into_iter().chain(self.routine.frame().map(|variable| variable.name.text.as_str()));
        let restored = saved.map(|name| vec![set(name, saved_value(name), site)]);
        restored.chain([vec![set("stack", of_stack("Tail"), site)]]).collect()
    }

    /// The assignments of a call. The stack and the parameters are set at once, so that the
    /// arguments see the old values; the variables follow, and see the new parameters.
    fn calling(&self, call: &Call, next: &str, site: Site) -> Vec<Vec<Assignment>> {
        let Some(&callee) = self.procedures.get(call.procedure.text.as_str()) else {
            return Vec::new();
        };
        let push = |resume: &str| set("stack", push(callee, &Expr::string(resume), &stack()), site);
        let mut first = match &call.after {
            AfterCall::Continue => vec![push(next)],
            AfterCall::Goto(target) => vec![push(&target.text)],
            // A procedure that ends by calling itself keeps its frame.
            AfterCall::Return if std::ptr::eq(callee, self.routine) => Vec::new(),
            AfterCall::Return => {
                let own = self.routine.variables.iter().map(|variable| &variable.name.text);
                let replaced = set("stack", self::push(callee, &saved_value("pc"), &of_stack("Tail")), site);
                own.map(|name| set(name, saved_value(name), site)).chain([replaced]).collect()
            }
        };
        let arguments = callee.parameters.iter().zip(&call.arguments);
        first.extend(arguments.map(|(parameter, argument)| set(&parameter.name.text, argument.clone(), site)));
        let initial =
            callee.variables.iter().map(|variable| vec![set(&variable.name.text, variable.value.clone(), site)]);
        [first].into_iter().chain(initial).chain([vec![set("pc", Expr::string(callee.entry()), site)]]).collect()
    }
}

/// Adds each step, and after it the steps inside it.
fn list<'a>(steps: Vec<Step<'a>>, all: &mut Vec<Step<'a>>) {
    for step in steps {
        let Step { label, statements, next } = step;
        all.push(step);
        if let [Stmt { kind: StmtKind::While(test, body), .. }, rest @ ..] = statements {
            let body = divide(body, &label.name.text);
            list(body.steps, all);
            list_inside(body.head, body.next, all);
            if !is_always_true(test) {
                list_inside(rest, next, all);
            }
        } else {
            list_inside(statements, next, all);
        }
    }
}

/// Adds the steps inside unlabelled statements, of which only the last can hold any.
fn list_inside<'a>(statements: &'a [Stmt], next: &'a str, all: &mut Vec<Step<'a>>) {
    match statements.last().map(|last| &last.kind) {
        Some(StmtKind::If(_, branches)) => {
            let [then, otherwise] = branches.each_ref().map(|branch| divide(branch, next));
            list(then.steps, all);
            list(otherwise.steps, all);
            list_inside(then.head, then.next, all);
            list_inside(otherwise.head, otherwise.next, all);
        }
        Some(StmtKind::Either(branches)) => {
            for branch in branches.iter().map(|branch| divide(branch, next)) {
                list_inside(branch.head, branch.next, all);
                list(branch.steps, all);
            }
        }
        _ => {}
    }
}

fn assignments(groups: Vec<Vec<Assignment>>, kind: StatementKind, site: Site) -> impl Iterator<Item = Command> {
    groups.into_iter().map(move |group| Command { kind: CommandKind::Assign(group), source: Some((kind, site)) })
}

fn set(variable: &str, value: Expr, site: Site) -> Assignment {
    Assignment { variable: Name { text: variable.to_owned(), span: site.span }, path: Expr::default(), value }
}

fn stack() -> Expr {
    Expr::token(TokenKind::Control, "stack")
}

/// `Head(stack)` or `Tail(stack)`.
fn of_stack(operator: &str) -> Expr {
    Expr::token(TokenKind::Other, operator).symbol(0, "(").then(0, &stack()).symbol(0, ")")
}

/// `Head(stack).field`
fn saved_value(field: &str) -> Expr {
    of_stack("Head").symbol(0, ".").symbol(0, field)
}

/// `<< [ procedure |-> …, pc |-> …, … ] >> \o rest`, with a line for each field.
fn push(callee: &Routine, resume: &Expr, rest: &Expr) -> Expr {
    const FIELD_COLUMN: i32 = 5;
    const ARROW_COLUMN: i32 = 15;
    let finish = |record: Expr, value: &Expr| {
        let gap = (ARROW_COLUMN - record.end().1).max(1);
        record.symbol(gap, "|->").then(2, value)
    };
    let field = |record: Expr, name: &str, value: &Expr| {
        finish(record.symbol(0, ",").add_below(FIELD_COLUMN, TokenKind::Other, name), value)
    };
    let start = Expr::token(TokenKind::Other, "<<").symbol(1, "[").symbol(1, "procedure");
    let mut record = field(finish(start, &Expr::string(&callee.name.text)), "pc", resume);
    for variable in callee.frame() {
        record = field(record, &variable.name.text, &Expr::name(&variable.name.text));
    }
    record.symbol(1, "]").symbol(1, ">>").add_below(1, TokenKind::Other, "\\o").then(1, rest)
}
