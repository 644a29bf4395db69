//! What the level checker knows of an operator, and how that changes under substitution.

use crate::program::{BinderId, OpId};
use crate::{Level, Span};
use std::collections::{BTreeMap, BTreeSet};

/// A parameter, or a constant that an instance replaces: its level is not known until then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Atom {
    Param(BinderId),
    Constant(OpId),
}

/// The level of an expression, as the maximum of a known level and the levels of some atoms. In
/// `F(p) == x + p`, with `x` a variable, the body has the level `State` and the atom `p`.
#[derive(Clone, Debug)]
pub(super) struct SymbolicLevel {
    pub level: Level,
    pub atoms: BTreeSet<Atom>,
}

/// The highest level that an operand may have in its position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub max: Level,
    /// Whether only the operand's present value matters. Under a prime or `[]`, more does.
    pub by_value: bool,
}

/// What an expression needs of its atoms in order to be well formed. In `F(p) == p'`, the limit of
/// `p` is `State`.
#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    pub limits: BTreeMap<Atom, Limit>,
    /// For an atom that is an operator, the highest level of its argument at each position.
    pub argument_levels: BTreeMap<(Atom, usize), SymbolicLevel>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    pub symbolic: SymbolicLevel,
    pub constraints: Constraints,
}

/// What replaces an atom.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub symbolic: SymbolicLevel,
    pub accepts: Accepts,
    pub span: Span,
}

/// What an operand allows of its own arguments, if it is an operator.
#[derive(Clone, Debug)]
pub(super) enum Accepts {
    Limits(Vec<Limit>),
    Like(Atom),
}

pub(super) type Bindings = BTreeMap<Atom, Operand>;

/// An operand that is above its limit.
pub(super) struct LevelError {
    pub span: Span,
    pub level: Level,
    pub max: Level,
    /// Whether the operand is an operator, and its argument is what is too high.
    pub in_argument: bool,
}

impl Default for SymbolicLevel {
    fn default() -> Self {
        Level::Constant.into()
    }
}

impl From<Level> for SymbolicLevel {
    fn from(level: Level) -> Self {
        let atoms = BTreeSet::new();
        Self { level, atoms }
    }
}

impl SymbolicLevel {
    pub fn of(atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self { level: Level::Constant, atoms: atoms.into_iter().collect() }
    }

    pub fn join(&mut self, other: &SymbolicLevel) {
        self.level = self.level.max(other.level);
        self.atoms.extend(&other.atoms);
    }

    fn substituted(&self, bindings: &Bindings) -> SymbolicLevel {
        let mut symbolic = SymbolicLevel::from(self.level);
        for atom in &self.atoms {
            match bindings.get(atom) {
                Some(operand) => symbolic.join(&operand.symbolic),
                None => _ = symbolic.atoms.insert(*atom),
            }
        }
        symbolic
    }
}

impl Limit {
    pub const NONE: Self = Self::value(Level::Temporal);

    pub const fn value(max: Level) -> Self {
        Self { max, by_value: true }
    }

    pub const fn modal(max: Level) -> Self {
        Self { max, by_value: false }
    }
}

impl Constraints {
    pub fn limit_of(&self, atom: Atom) -> Limit {
        self.limits.get(&atom).copied().unwrap_or(Limit::NONE)
    }

    fn restrict(&mut self, atom: Atom, limit: Limit) {
        let known = self.limits.entry(atom).or_insert(limit);
        known.max = known.max.min(limit.max);
        known.by_value &= limit.by_value;
    }

    /// Requires an operand to be within a limit.
    pub fn require(&mut self, symbolic: &SymbolicLevel, limit: Limit, span: Span) -> Option<LevelError> {
        symbolic.atoms.iter().for_each(|&atom| self.restrict(atom, limit));
        (symbolic.level > limit.max).then_some(LevelError {
            span,
            level: symbolic.level,
            max: limit.max,
            in_argument: false,
        })
    }

    pub fn add_argument(&mut self, operator: Atom, position: usize, symbolic: &SymbolicLevel) {
        self.argument_levels.entry((operator, position)).or_default().join(symbolic);
    }

    /// Adds the constraints of `used`, with its atoms replaced. Returns its level, and the errors.
    pub fn substitute_into(&mut self, used: &Summary, bindings: &Bindings) -> (SymbolicLevel, Vec<LevelError>) {
        let mut errors = Vec::new();
        for (atom, &limit) in &used.constraints.limits {
            match bindings.get(atom) {
                Some(operand) => errors.extend(self.require(&operand.symbolic, limit, operand.span)),
                None => self.restrict(*atom, limit),
            }
        }
        for (&(atom, position), argument) in &used.constraints.argument_levels {
            let argument = argument.substituted(bindings);
            match bindings.get(&atom).map(|operand| (&operand.accepts, operand.span)) {
                Some((Accepts::Limits(limits), span)) => {
                    let limit = limits.get(position).copied().unwrap_or(Limit::NONE);
                    let error = self.require(&argument, limit, span);
                    errors.extend(error.map(|error| LevelError { in_argument: true, ..error }));
                }
                Some((Accepts::Like(other), _)) => self.add_argument(*other, position, &argument),
                None => self.add_argument(atom, position, &argument),
            }
        }
        (used.symbolic.substituted(bindings), errors)
    }

    /// Adds the constraints of an operator that is passed as an argument, so that `params` are unbound.
    pub fn pass(&mut self, operator: &Summary, params: &[BinderId], span: Span) -> Operand {
        let atoms = params.iter().map(|&param| Atom::Param(param));
        let unknown = |atom| (atom, Operand::value(SymbolicLevel::default(), span));
        let (symbolic, _) = self.substitute_into(operator, &atoms.clone().map(unknown).collect());
        let limits = atoms.map(|atom| operator.constraints.limit_of(atom)).collect();
        Operand { symbolic, accepts: Accepts::Limits(limits), span }
    }
}

impl Operand {
    pub fn value(symbolic: SymbolicLevel, span: Span) -> Self {
        Self { symbolic, accepts: Accepts::Limits(Vec::new()), span }
    }
}
