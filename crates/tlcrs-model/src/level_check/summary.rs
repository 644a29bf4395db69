//! What the level checker knows of an operator, and how that changes under substitution.

use crate::program::{BinderId, OpId};
use crate::{Level, Span};
use std::collections::{BTreeMap, BTreeSet};

/// Something whose level is not known until it is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Atom {
    Param(BinderId),
    Constant(OpId),
}

/// The level of an expression: this one, or that of an atom if one is higher.
#[derive(Clone, Debug)]
pub(super) struct Flow {
    pub level: Level,
    pub atoms: BTreeSet<Atom>,
}

/// What an operand's place allows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    pub max: Level,
    /// Whether only the operand's present value matters. Under a prime or `[]`, more does.
    pub by_value: bool,
}

/// What an expression needs of its atoms in order to be well formed.
#[derive(Clone, Debug, Default)]
pub(super) struct Demands {
    pub limits: BTreeMap<Atom, Limit>,
    /// What an atom that is an operator is given, at each position.
    pub feeds: BTreeMap<(Atom, usize), Flow>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    pub flow: Flow,
    pub demands: Demands,
}

/// What replaces an atom.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub flow: Flow,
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
pub(super) struct Excess {
    pub span: Span,
    pub level: Level,
    pub max: Level,
    /// Whether the operand is an operator, and its argument is what is too high.
    pub fed: bool,
}

impl Default for Flow {
    fn default() -> Self {
        Level::Constant.into()
    }
}

impl From<Level> for Flow {
    fn from(level: Level) -> Self {
        let atoms = BTreeSet::new();
        Self { level, atoms }
    }
}

impl Flow {
    pub fn of(atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self { level: Level::Constant, atoms: atoms.into_iter().collect() }
    }

    pub fn join(&mut self, other: &Flow) {
        self.level = self.level.max(other.level);
        self.atoms.extend(&other.atoms);
    }

    fn substituted(&self, bindings: &Bindings) -> Flow {
        let mut flow = Flow::from(self.level);
        for atom in &self.atoms {
            match bindings.get(atom) {
                Some(operand) => flow.join(&operand.flow),
                None => _ = flow.atoms.insert(*atom),
            }
        }
        flow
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

impl Demands {
    pub fn limit_of(&self, atom: Atom) -> Limit {
        self.limits.get(&atom).copied().unwrap_or(Limit::NONE)
    }

    fn restrict(&mut self, atom: Atom, limit: Limit) {
        let known = self.limits.entry(atom).or_insert(limit);
        known.max = known.max.min(limit.max);
        known.by_value &= limit.by_value;
    }

    /// Puts an operand in a place with this limit.
    pub fn require(&mut self, flow: &Flow, limit: Limit, span: Span) -> Option<Excess> {
        flow.atoms.iter().for_each(|&atom| self.restrict(atom, limit));
        (flow.level > limit.max).then_some(Excess { span, level: flow.level, max: limit.max, fed: false })
    }

    pub fn feed(&mut self, operator: Atom, position: usize, flow: &Flow) {
        self.feeds.entry((operator, position)).or_default().join(flow);
    }

    /// Takes on the demands of `used` with its atoms replaced. Gives its level, and what is broken.
    pub fn absorb(&mut self, used: &Summary, bindings: &Bindings) -> (Flow, Vec<Excess>) {
        let mut excesses = Vec::new();
        for (atom, &limit) in &used.demands.limits {
            match bindings.get(atom) {
                Some(operand) => excesses.extend(self.require(&operand.flow, limit, operand.span)),
                None => self.restrict(*atom, limit),
            }
        }
        for (&(atom, position), fed) in &used.demands.feeds {
            let fed = fed.substituted(bindings);
            match bindings.get(&atom).map(|operand| (&operand.accepts, operand.span)) {
                Some((Accepts::Limits(limits), span)) => {
                    let limit = limits.get(position).copied().unwrap_or(Limit::NONE);
                    let excess = self.require(&fed, limit, span);
                    excesses.extend(excess.map(|excess| Excess { fed: true, ..excess }));
                }
                Some((Accepts::Like(other), _)) => self.feed(*other, position, &fed),
                None => self.feed(atom, position, &fed),
            }
        }
        (used.flow.substituted(bindings), excesses)
    }

    /// Takes on the demands of an operator that is passed with these parameters still open.
    pub fn pass(&mut self, operator: &Summary, params: &[BinderId], span: Span) -> Operand {
        let atoms = params.iter().map(|&param| Atom::Param(param));
        let unknown = |atom| (atom, Operand::value(Flow::default(), span));
        let (flow, _) = self.absorb(operator, &atoms.clone().map(unknown).collect());
        let limits = atoms.map(|atom| operator.demands.limit_of(atom)).collect();
        Operand { flow, accepts: Accepts::Limits(limits), span }
    }
}

impl Operand {
    pub fn value(flow: Flow, span: Span) -> Self {
        Self { flow, accepts: Accepts::Limits(Vec::new()), span }
    }
}
