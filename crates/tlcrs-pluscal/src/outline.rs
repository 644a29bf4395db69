//! The structure of an algorithm, for tools that speak of a run in PlusCal's terms.
//!
//! Every span is in the module's text. A `name` is as the author wrote it, and a `tla_name` is
//! what the translation uses: they differ where a clash was renamed.

use tlcrs_syntax::Span;

/// An algorithm, with its macros expanded and all its labels in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// The name after `--algorithm`.
    pub name: String,
    /// From the `--` to the last `algorithm` or `}`.
    pub span: Span,
    /// Whether it is a `--fair algorithm`.
    pub is_fair: bool,
    /// Whether the translation has the variable `pc`. Without it, each process has one label.
    pub has_pc: bool,
    /// The global variables, without `pc` and `stack`.
    pub variables: Vec<Variable>,
    /// The procedures, then the processes or the main body.
    pub routines: Vec<Routine>,
}

impl Outline {
    /// Whether there are processes. If so, `pc` and `stack` are functions of their identities.
    pub fn has_processes(&self) -> bool {
        self.routines.iter().any(|routine| matches!(routine.kind, RoutineKind::Process { .. }))
    }

    /// Every label, with its routine.
    pub fn labels(&self) -> impl Iterator<Item = (&Routine, &Label)> {
        self.routines.iter().flat_map(|routine| routine.labels.iter().map(move |label| (routine, label)))
    }

    /// The label whose step is the action of this name.
    pub fn label_of_action(&self, action: &str) -> Option<(&Routine, &Label)> {
        self.labels().find(|(_, label)| label.action == action)
    }

    /// The label that this value of `pc` stands for. `"Done"` and `"Error"` have none.
    pub fn label_at(&self, pc: &str) -> Option<(&Routine, &Label)> {
        self.labels().find(|(_, label)| label.tla_name == pc)
    }
}

/// A variable or a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name in the algorithm.
    pub name: String,
    /// Its name in the translation, and in the frames of `stack`.
    pub tla_name: String,
    /// Its declaration, with the initial value.
    pub span: Span,
    /// Whether its value in TLA+ is a function from the identities of processes.
    pub is_per_process: bool,
}

/// A procedure, a process, or the main body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    /// Which of them it is.
    pub kind: RoutineKind,
    /// Its name in the algorithm. The main body has the algorithm's.
    pub name: String,
    /// The action that is any of its steps, and a procedure's name in the frames of `stack`.
    pub tla_name: String,
    /// Its whole text.
    pub span: Span,
    /// A procedure's parameters.
    pub parameters: Vec<Variable>,
    /// Its local variables.
    pub variables: Vec<Variable>,
    /// Its labels, in the order of the translation. One that follows `while TRUE` inside a
    /// statement of the same step has no action, and is not here.
    pub labels: Vec<Label>,
}

/// What a [`Routine`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    /// The body of an algorithm without processes.
    Main,
    /// A procedure. With processes, its actions take the identity of the caller, `self`.
    Procedure,
    /// A process, or a set of them.
    Process {
        /// The expression after `=` or `\in`.
        id: Span,
        /// Whether it is a set, whose actions take `self`.
        is_set: bool,
        /// How it is marked. The options can add to that.
        fairness: Fairness,
    },
}

/// How a process is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fairness {
    /// `process`
    Unfair,
    /// `fair process`
    Weak,
    /// `fair+ process`
    Strong,
}

/// How a label is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelFairness {
    /// `a:` is as fair as its process.
    Inherited,
    /// `a:+`
    Strong,
    /// `a:-`
    Unfair,
}

/// A label, and the atomic step that starts there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// Its name in the algorithm.
    pub name: String,
    /// The value of `pc` there.
    pub tla_name: String,
    /// The name of its action. Without `pc`, it is the process's, or `Next`.
    pub action: String,
    /// Its name in the text, without the colon. A label that the translator added has none.
    pub span: Option<Span>,
    /// From the label to the end of the last statement before the next label of its block. Other
    /// labels, nested in those statements, lie inside it.
    pub extent: Span,
    /// Its mark.
    pub fairness: LabelFairness,
    /// The statements that the step can run, at every depth, each before those inside it.
    pub statements: Vec<Statement>,
}

impl Label {
    /// The statements at which the step can be blocked: `await`, and `with` over an empty set.
    pub fn guards(&self) -> impl Iterator<Item = &Statement> {
        self.statements.iter().filter(|statement| matches!(statement.kind, StatementKind::Await | StatementKind::With))
    }
}

/// One statement of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    /// What it is.
    pub kind: StatementKind,
    /// Its text, without its label and its `;`. If it comes from a macro, this is in the macro.
    pub span: Span,
    /// Its condition, what it prints, or what a `with` binds.
    pub expression: Option<Span>,
    /// The call, in the routine's own text, that brought it from a macro.
    pub macro_call: Option<Span>,
}

/// What a [`Statement`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    /// One assignment, or several joined by `||`.
    Assign,
    /// `if` or `elsif`.
    If,
    /// `either`
    Either,
    /// `with`, once for each of its variables.
    With,
    /// `while`. There is none for `while TRUE`, which leaves no trace in the translation.
    While,
    /// `await` or `when`.
    Await,
    /// `print`
    Print,
    /// `assert`
    Assert,
    /// `skip`
    Skip,
    /// `call`, with the `return` or `goto` that directly follows it.
    Call,
    /// `return`
    Return,
    /// `goto`
    Goto,
}
