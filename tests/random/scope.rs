//! The names that a generated expression may use.

use crate::dice::Dice;
use crate::types::Type;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Constant,
    State,
    Action,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub params: Vec<Type>,
    pub of: Type,
    pub level: Level,
}

#[derive(Clone)]
pub struct Scope<'d> {
    pub dice: &'d Dice,
    pub names: Vec<Name>,
    /// How many more operators may be nested.
    pub depth: usize,
    /// Whether expressions may be errors.
    pub risky: bool,
    /// Whether every variable has its next value, so that any state expression may be primed.
    pub may_prime: bool,
    fresh: usize,
}

impl<'d> Scope<'d> {
    pub fn new(dice: &'d Dice, depth: usize, risky: bool) -> Self {
        Self { dice, names: Vec::new(), depth, risky, may_prime: false, fresh: 0 }
    }

    pub fn at_depth(&self, depth: usize) -> Self {
        Self { depth, ..self.clone() }
    }

    pub fn below(&self) -> Self {
        self.at_depth(self.depth.saturating_sub(1))
    }

    pub fn with(&self, text: &str, params: &[Type], of: &Type, level: Level) -> Self {
        let mut scope = self.clone();
        scope.names.push(Name { text: text.into(), params: params.into(), of: of.clone(), level });
        scope
    }

    /// An unused name, and the scope in which it is taken but never used.
    pub fn reserve(&self) -> (String, Self) {
        let mut scope = self.clone();
        scope.fresh += 1;
        (format!("v{}", self.fresh), scope)
    }

    /// A new bound variable, and the scope that has it.
    pub fn bind(&self, of: &Type) -> (String, Self) {
        let (name, scope) = self.reserve();
        let scope = scope.with(&name, &[], of, Level::Constant);
        (name, scope)
    }

    /// A new definition or parameter, which may stand for anything in this scope.
    pub fn define(&self, params: &[Type], of: &Type) -> (String, Self) {
        let (name, scope) = self.reserve();
        let scope = scope.with(&name, params, of, self.level());
        (name, scope)
    }

    pub fn level(&self) -> Level {
        let levels = self.names.iter().map(|name| name.level);
        match self.may_prime {
            true => Level::Action,
            false => levels.max().unwrap_or(Level::Constant),
        }
    }

    pub fn up_to(&self, level: Level) -> Self {
        let mut scope = self.clone();
        scope.names.retain(|name| name.level <= level);
        scope.may_prime &= level == Level::Action;
        scope
    }

    /// One of the names that fit, more often a late one.
    pub fn name(&self, fits: impl Fn(&Name) -> bool) -> Option<&Name> {
        let names: Vec<_> = self.names.iter().rev().filter(|name| fits(name)).collect();
        let last = names.len().checked_sub(1)?;
        Some(names[self.dice.below(last + 2).saturating_sub(1)])
    }

    /// Whether to leave out the test that keeps an operator from being an error.
    pub fn dares(&self) -> bool {
        self.risky && self.dice.one_in(6)
    }
}
