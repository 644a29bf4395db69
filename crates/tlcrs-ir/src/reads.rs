//! What an expression reads. This is the only place that says so: folding, memos, the validator and
//! every cache's key go by it.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::expr::{Binary, Def, Expr, Input, List, Op, Reads, Unary};
use crate::traits::Traits;

pub(crate) type Inputs<'p> = SmallVec<[Input<'p>; 16]>;

/// What a node reads by itself, apart from what its operands and definitions do.
///
/// No arm is a wildcard, so a new kind of node does not compile until it has its line here.
pub(crate) fn direct<'p>(op: &Op<'p>, inputs: &mut Inputs<'p>) -> Traits {
    use Binary::*;
    let mut traits = Traits::empty();
    match *op {
        Op::Var(variable) => inputs.push(Input::Var(variable)),
        Op::Next(variable) => inputs.push(Input::Next(variable)),
        Op::UnchangedVars(variables) => {
            inputs.extend([Input::Var, Input::Next].into_iter().flat_map(|read| variables.iter().copied().map(read)))
        }
        Op::Local(name) | Op::Param(name) => inputs.push(Input::Name(name)),
        Op::Ref(def) => inputs.push(Input::Def(def)),
        Op::CallParam(name, _) => {
            inputs.push(Input::Name(name));
            traits = Traits::CALLS;
        }
        Op::Call(function, _) | Op::Closure(function, _) => {
            // A function has no summary only while it is lowered, and its callers are then built again.
            let reads = function.summary.get().map(|summary| summary.reads).unwrap_or_default();
            inputs.extend_from_slice(reads.inputs);
            traits = reads.traits | Traits::CALLS;
        }
        Op::List(List::Native(native), _) => traits = native.traits,
        Op::Enabled(Some(_), _) | Op::Compose(Some(_), ..) => traits = Traits::CONTEXTUAL | Traits::FRESH,
        Op::Enabled(None, _) | Op::Compose(None, ..) | Op::Mapped(..) | Op::Prime(_) | Op::Unchanged(_) => {
            traits = Traits::CONTEXTUAL;
        }
        Op::Let(..) | Op::Bind(_) | Op::ApplyAt(..) | Op::Except(..) => traits = Traits::BINDS,
        Op::Const(_) | Op::Fail(..) | Op::Test(_) | Op::Memo(_) => {}
        Op::And(_) | Op::Or(_) | Op::Implies(..) | Op::If(..) | Op::Case(..) => {}
        Op::Unary(Unary::Not | Unary::BigUnion | Unary::Domain | Unary::PowerSet, _) => {}
        Op::Binary(Equivalent | Equal | Same | Arithmetic(_) | Compare(_) | In | SubsetEq, ..) => {}
        Op::Binary(Union | Intersection | Difference | Insert | Remove | Functions | Index, ..) => {}
        Op::List(List::Set | List::Function(_) | List::Product(_), _) => {}
    }
    traits
}

/// All that a node reads: what it does itself, and what its operands do, less the names that it binds.
pub(crate) fn all<'p>(op: &Op<'p>) -> (Inputs<'p>, Traits) {
    let mut inputs = Inputs::new();
    let mut traits = direct(op, &mut inputs);
    inputs.sort_unstable();
    inputs.dedup();
    let mut add = |part: Expr<'p>, is_hidden: &dyn Fn(&Input<'p>) -> bool| {
        // Both are sorted, and the operands of one node mostly read the same.
        let mut at = 0;
        for input in part.reads.inputs.iter().filter(|input| !is_hidden(input)) {
            if inputs.get(at).is_some_and(|own| own < input) {
                at += inputs[at..].partition_point(|own| own < input);
            }
            if inputs.get(at) != Some(input) {
                inputs.insert(at, *input);
            }
            at += 1;
        }
        traits |= part.reads.traits;
    };
    match *op {
        Op::Ref(def) => add(def.body, &|input| matches!(input, Input::Def(_))),
        Op::Let(defs, body) => {
            let is_own = |def: &Def| defs.binary_search_by_key(&def.name.id, |own| own.name.id).is_ok();
            let parts = defs.iter().map(|def| def.body).chain([body]);
            parts.for_each(|part| add(part, &|input| matches!(input, Input::Def(def) if is_own(def))));
        }
        Op::Bind(binder) | Op::ApplyAt(binder, _) => {
            let names: Vec<_> = binder.bounds.iter().flat_map(|bound| bound.pattern.names()).collect();
            add(binder.body, &|input| matches!(input, Input::Name(name) if names.contains(name)));
            binder.bounds.iter().for_each(|bound| add(bound.domain, &|_| false));
            if let Op::ApplyAt(_, key) = *op {
                add(key, &|_| false);
            }
        }
        Op::Except(function, updates) => {
            add(function, &|_| false);
            for update in updates {
                update.path.iter().for_each(|key| add(key, &|_| false));
                add(update.value, &|input| *input == Input::Name(update.old));
            }
        }
        _ => op.for_each_child(|child| add(child, &|_| false)),
    }
    (inputs, traits)
}

impl<'p> Reads<'p> {
    /// Whether evaluating it does nothing but compute a value from its inputs.
    pub fn is_pure(&self) -> bool {
        !self.traits.intersects(Traits::IMPURE | Traits::VOLATILE | Traits::CONTEXTUAL)
    }

    /// Whether evaluating it twice can give two results, or do something twice.
    pub fn has_effects(&self) -> bool {
        self.traits.intersects(Traits::IMPURE | Traits::VOLATILE)
    }

    /// Whether it may read a variable, other than through a parameter.
    pub fn reads_state(&self) -> bool {
        self.traits.intersects(Traits::CONTEXTUAL | Traits::HISTORY) || self.variables().next().is_some()
    }

    /// Whether it has the same value wherever and whenever it is evaluated.
    pub fn is_constant(&self) -> bool {
        self.is_pure() && self.values().next().is_none()
    }

    /// The inputs that its value depends on, which are all but the definitions.
    pub fn values(&self) -> impl Iterator<Item = Input<'p>> + use<'p> {
        self.inputs.iter().copied().filter(|input| !matches!(input, Input::Def(_)))
    }

    /// The variables that it reads, primed or not.
    pub fn variables(&self) -> impl Iterator<Item = u32> + use<'p> {
        self.inputs.iter().filter_map(|input| match *input {
            Input::Var(variable) | Input::Next(variable) => Some(variable),
            Input::Name(_) | Input::Def(_) => None,
        })
    }

    /// Those as a [`variable_bit`] each, if nothing else can change its value.
    pub fn variable_bits(&self) -> Option<u64> {
        self.is_pure().then(|| self.variables().map(variable_bit).fold(0, |a, b| a | b))
    }
}

/// A variable's bit in a one-word summary of a set of variables. Later variables share the last.
#[inline]
pub fn variable_bit(variable: u32) -> u64 {
    1 << variable.min(63)
}

impl Input<'_> {
    fn rank(self) -> (u8, u32) {
        match self {
            Self::Var(variable) => (0, variable),
            Self::Next(variable) => (1, variable),
            Self::Name(name) => (2, name.id),
            Self::Def(def) => (3, def.name.id),
        }
    }
}

impl PartialEq for Input<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Input<'_> {}

impl PartialOrd for Input<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Input<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}
