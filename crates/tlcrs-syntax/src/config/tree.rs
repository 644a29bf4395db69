//! The tree of a config.

use crate::Span;
use crate::ast::Ident;

/// A config. Repeated sections are joined in text order, and a second use of a keyword that takes
/// one name is a syntax error.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    /// SPECIFICATION
    pub specification: Option<Ident>,
    /// INIT
    pub init: Option<Ident>,
    /// NEXT
    pub next: Option<Ident>,
    /// VIEW
    pub view: Option<Ident>,
    /// SYMMETRY
    pub symmetry: Option<Ident>,
    /// ALIAS
    pub alias: Option<Ident>,
    /// `_PERIODIC`
    pub periodic: Option<Ident>,
    /// `_RL_REWARD`
    pub rl_reward: Option<Ident>,
    /// `CHECK_DEADLOCK`
    pub check_deadlock: Option<bool>,
    /// INVARIANTS
    pub invariants: Vec<Ident>,
    /// PROPERTIES
    pub properties: Vec<Ident>,
    /// CONSTRAINTS
    pub constraints: Vec<Ident>,
    /// `ACTION_CONSTRAINTS`
    pub action_constraints: Vec<Ident>,
    /// POSTCONDITIONS
    pub postconditions: Vec<Ident>,
    /// `_POSSIBLE`
    pub possible: Vec<Ident>,
    /// CONSTANTS
    pub constants: Vec<Entry>,
    /// All of the config's text.
    pub span: Span,
}

/// One entry under CONSTANTS.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The left side. `I!Name` is one name with that text, and an operator has its canonical name.
    pub name: Ident,
    /// The arguments in `Name(1, 2) = value`.
    pub args: Vec<Value>,
    /// The module in `Name = [Module] value` or `Name <- [Module] Definition`.
    pub module: Option<Ident>,
    /// The right side.
    pub binding: Binding,
    /// All of the entry.
    pub span: Span,
}

/// The right side of an [`Entry`].
#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    /// `= value`
    Value(Value),
    /// `<- Definition`
    Definition(Ident),
}

/// A constant value.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// What it is.
    pub kind: ValueKind,
    /// Where it stands.
    pub span: Span,
}

/// The kinds of [`Value`].
#[derive(Clone, Debug, PartialEq)]
pub enum ValueKind {
    /// TRUE or FALSE.
    Boolean(bool),
    /// `3`, `-3`
    Integer(i64),
    /// The text that it stands for, with escapes decoded as in a module.
    String(String),
    /// Any other word.
    ModelValue(String),
    /// `1..3`
    Range(i64, i64),
    /// `{a, b}`
    Set(Vec<Value>),
    /// `<<a, b>>`
    Tuple(Vec<Value>),
    /// `[a |-> 1]`, with distinct fields.
    Record(Vec<(Ident, Value)>),
}
