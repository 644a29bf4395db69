//! The names that a generated expression may use.

use std::rc::Rc;

use crate::dice::Dice;
use crate::types::Type;

pub const LEAF: i32 = -1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Constant,
    State,
    Action,
}

#[derive(Clone)]
pub struct Name {
    /// If it has parameters, all that comes before their arguments: `Op(`.
    pub text: String,
    pub params: Vec<Type>,
    /// Whether it may prime its parameters, whose arguments must then have no primes.
    pub primes: bool,
    pub of: Type,
    pub level: Level,
}

/// What one spec has unusually much of. A fault often needs several rare forms in one place, which
/// specs that are all alike would seldom give.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Infinite functions and sets.
    pub lazy: bool,
    /// Recursive operators, and names for their results.
    pub recursive: bool,
    /// Reads of the next state.
    pub primed: bool,
    /// Quantifiers, over sets that depend on the state.
    pub quantified: bool,
}

impl Style {
    pub fn draw(dice: &Dice) -> Self {
        let [lazy, recursive, primed, quantified] = dice.part(|| [(); 4].map(|()| dice.one_in(2)));
        Self { lazy, recursive, primed, quantified }
    }
}

#[derive(Clone)]
pub struct Scope<'d> {
    pub dice: &'d Dice,
    pub names: Vec<Rc<Name>>,
    /// How many more operators may be nested. At zero there may still be a comparison or a call, and
    /// at [`LEAF`] only a literal or a name.
    pub depth: i32,
    /// Whether expressions may be errors.
    pub risky: bool,
    /// Whether every variable has its next value, so that any state expression may be primed.
    pub may_prime: bool,
    pub style: Style,
    fresh: usize,
}

impl<'d> Scope<'d> {
    pub fn new(dice: &'d Dice, depth: i32, risky: bool) -> Self {
        Self { dice, names: Vec::new(), depth, risky, may_prime: false, style: Style::default(), fresh: 0 }
    }

    pub fn at_depth(&self, depth: i32) -> Self {
        Self { depth, ..self.clone() }
    }

    pub fn below(&self) -> Self {
        self.at_depth(LEAF.max(self.depth - 1))
    }

    pub fn with(&self, text: &str, params: &[Type], of: &Type, level: Level) -> Self {
        let mut scope = self.clone();
        scope
            .names
            .push(Name { text: text.into(), params: params.into(), primes: false, of: of.clone(), level }.into());
        scope
    }

    /// An unused name, and the scope in which it is taken but never used.
    pub fn reserve(&self) -> (String, Self) {
        let mut scope = self.clone();
        scope.fresh += 1;
        (format!("v{}", self.fresh), scope)
    }

    /// The same scope, whose new names differ from those that this one would bind.
    pub fn skip_names(&self) -> Self {
        Self { fresh: self.fresh + 100, ..self.clone() }
    }

    /// A new bound variable, and the scope that has it.
    pub fn bind(&self, of: &Type) -> (String, Self) {
        let (name, scope) = self.reserve();
        let scope = scope.with(&name, &[], of, Level::Constant);
        (name, scope)
    }

    /// A new parameter, which may stand for anything in this scope.
    pub fn parameter(&self, of: &Type) -> (String, Self) {
        let (name, scope) = self.reserve();
        let scope = match of {
            Type::Operator(param, result) => {
                scope.with(&format!("{name}("), &[(**param).clone()], result, self.level())
            }
            _ => scope.with(&name, &[], of, self.level()),
        };
        (name, scope)
    }

    /// The same, but where no expression is an error.
    pub fn safe(&self) -> Self {
        Self { risky: false, ..self.clone() }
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
        let names: Vec<_> = self.names.iter().rev().map(Rc::as_ref).filter(|name| fits(name)).collect();
        let last = names.len().checked_sub(1)?;
        let among = if self.dice.one_in(2) { last } else { last.min(2) };
        Some(names[self.dice.below(among + 2).saturating_sub(1)])
    }

    /// True seldom, or in a spec of some style, most of the time.
    pub fn leans(&self, style: bool) -> bool {
        self.dice.below(12) >= if style { 3 } else { 10 }
    }

    /// Whether to leave out the test that keeps an operator from being an error.
    pub fn dares(&self) -> bool {
        self.risky && self.dice.one_in(6)
    }
}
