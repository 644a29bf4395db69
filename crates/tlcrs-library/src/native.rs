//! An entry in a module's table of operators.

use tlcrs_ir::{Arithmetic, Comparison, Traits};
use tlcrs_value::Value;

use crate::failure::Res;
use crate::host::Host;

/// The code of a native operator. Its arguments may be symbolic, and an operator argument is for
/// [`Host::call`]. Those of a lazy operator are for [`Host::evaluate`] and [`Host::describe`].
pub type Function = for<'v> fn(&mut dyn Host<'v>, &[Value<'v>]) -> Res<Value<'v>>;

#[derive(Clone, Copy)]
pub(crate) enum Implementation {
    Strict(Function),
    Lazy(Function),
    Arithmetic(Arithmetic),
    Comparison(Comparison),
}

pub(crate) struct Native {
    pub name: &'static str,
    pub arity: usize,
    pub implementation: Implementation,
    pub traits: Traits,
}

impl Native {
    const fn new(name: &'static str, arity: usize, implementation: Implementation) -> Self {
        Self { name, arity, implementation, traits: Traits::empty() }
    }

    /// An operator that takes the values of its arguments.
    pub const fn strict(name: &'static str, arity: usize, function: Function) -> Self {
        Self::new(name, arity, Implementation::Strict(function))
    }

    /// An operator that evaluates its arguments itself, if at all.
    pub const fn lazy(name: &'static str, arity: usize, function: Function) -> Self {
        Self::new(name, arity, Implementation::Lazy(function))
    }

    pub const fn arithmetic(name: &'static str, operator: Arithmetic) -> Self {
        Self::new(name, 2, Implementation::Arithmetic(operator))
    }

    pub const fn comparison(name: &'static str, operator: Comparison) -> Self {
        Self::new(name, 2, Implementation::Comparison(operator))
    }

    /// Declares what it does besides computing a value. Without that it may be folded and cached.
    pub const fn with(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }
}
