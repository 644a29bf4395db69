//! The resolved model: flat tables of definitions and variables, and what the config asks for.

use crate::{DefId, Diagnostic, Expr, InstanceId, LocalId, Location, SourceMap, Sources, Span};

/// A root module with all that it uses, bound to a config.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every definition: those of modules, one copy for each instance, and those of LET and LAMBDA.
    pub defs: Vec<Def>,
    /// Every parameter and bound variable.
    pub locals: Vec<Local>,
    /// The variables of a state, in the order in which TLC prints and compares them.
    pub variables: Vec<Variable>,
    /// The variables of instantiated modules.
    pub mapped: Vec<MappedVariable>,
    /// Every name and string, once, in the order that ranks strings and model values.
    pub names: Vec<String>,
    /// The model values of the config, in the order written. TLC's binary files number them so.
    pub model_values: Vec<String>,
    /// The ASSUMEs to check, in order.
    pub assumptions: Vec<Expr>,
    /// What the config asks for.
    pub config: Config,
    /// The name of the root module.
    pub root: String,
    /// The texts that its spans point into.
    pub sources: SourceMap,
    /// Where those were found, and where the files beside them are.
    pub files: Sources,
    /// What loading and binding warned of.
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// The module, lines and columns of a span.
    pub fn locate(&self, span: Span) -> Location {
        self.sources.locate(span)
    }
}

/// What a config names. Each definition is top-level and has no parameters.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// SPECIFICATION. It excludes `init` and `next`.
    pub specification: Option<Named>,
    /// INIT
    pub init: Option<Named>,
    /// NEXT
    pub next: Option<Named>,
    /// INVARIANTS
    pub invariants: Vec<Named>,
    /// PROPERTIES
    pub properties: Vec<Named>,
    /// CONSTRAINTS
    pub constraints: Vec<Named>,
    /// ACTION_CONSTRAINTS
    pub action_constraints: Vec<Named>,
    /// VIEW
    pub view: Option<Named>,
    /// SYMMETRY
    pub symmetry: Option<Named>,
    /// ALIAS
    pub alias: Option<Named>,
    /// POSTCONDITIONS
    pub postconditions: Vec<Named>,
    /// `_PERIODIC`
    pub periodic: Option<Named>,
    /// `_POSSIBLE`
    pub possible: Vec<Named>,
    /// The caller's questions: can a state or a step satisfy this?
    pub reach: Vec<Named>,
    /// The one such question that a search is to answer, by failing with a witness.
    pub goal: Option<Named>,
    /// The caller's [`Extras::expressions`](crate::Extras::expressions), each named by its text.
    pub expressions: Vec<Named>,
    /// CHECK_DEADLOCK, if it is given.
    pub check_deadlock: Option<bool>,
}

/// A definition, as a config names it.
#[derive(Clone, Debug)]
pub struct Named {
    /// The name that the config uses.
    pub name: String,
    /// The definition.
    pub def: DefId,
    /// Where the config names it.
    pub span: Span,
}

/// An operator, a function definition, a declared constant or a LAMBDA.
#[derive(Clone, Debug)]
pub struct Def {
    /// The name in its own module. An operator symbol has its usual ASCII spelling; unary minus is `-.`.
    pub name: String,
    /// What a user puts before the name to reach it from the root module: empty, or like `I!J!`.
    pub prefix: String,
    /// The module that holds its text.
    pub module: String,
    /// Where its name is written.
    pub span: Span,
    /// Its parameters, after those of the instances that it is reached through.
    pub params: Vec<LocalId>,
    /// Its meaning.
    pub body: Body,
    /// Where its meaning comes from.
    pub origin: Origin,
    /// Whether a LET or a LAMBDA holds it. Only then may it mention locals that it does not bind.
    pub nested: bool,
    /// The INSTANCE statement that made this copy, if that statement substitutes anything.
    pub instance: Option<Span>,
}

/// The meaning of a definition. Any body may reach its own definition again.
#[derive(Clone, Debug)]
pub enum Body {
    /// `Name(params) == expr`
    Expr(Expr),
    /// `name[x \in S] == e`, as the expression `[x \in S |-> e]`.
    Function(Expr),
    /// An operator of a built-in module that the interpreter knows by module and name.
    Native,
    /// A declared constant with no value. A model that is bound to a config has none.
    Unassigned,
}

/// Where the meaning of a definition comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A module of the user's.
    User,
    /// A module built into tlcrs.
    Library,
    /// The config, by `=` or `<-`.
    Config,
    /// The `WITH` of an INSTANCE, written or implied.
    Substitution,
}

/// A parameter or a bound variable.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name.
    pub name: String,
    /// How many arguments it takes.
    pub arity: usize,
}

/// A variable of the root module.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub span: Span,
}

/// A variable of an instantiated module.
#[derive(Clone, Debug)]
pub struct MappedVariable {
    /// Its name in that module.
    pub name: String,
    /// The instantiation that it belongs to.
    pub instance: InstanceId,
}

/// How much of a behaviour an expression depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// No state.
    Constant,
    /// One state.
    State,
    /// A pair of states.
    Action,
    /// The whole behaviour.
    Temporal,
}
