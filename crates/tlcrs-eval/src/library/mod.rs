//! The operators of the built-in modules that are written in Rust, one file for each module.

mod finite_sets;
mod integers;
mod registers;
mod scratch;
mod sequences;
mod tlc;

use tlcrs_model::{Body, Def, Origin};
use tlcrs_value::Value;

use crate::code::Code;
use crate::facts::Traits;
use crate::machine::{Frame, Machine, Res};

pub(crate) use integers::{Arithmetic, Comparison};
pub(crate) use scratch::Scratch;

/// Takes its arguments as values, which may be symbolic. An operator argument is a closure, for
/// [`Machine::apply_operator`].
pub(crate) type Strict = for<'p> fn(&mut Machine<'p>, &[Value]) -> Res<Value>;
/// Evaluates its arguments itself, if at all.
pub(crate) type Lazy = for<'p> fn(&mut Machine<'p>, &[Code<'p>], Frame) -> Res<Value>;

#[derive(Clone, Copy)]
pub(crate) enum Implementation {
    Strict(Strict),
    Lazy(Lazy),
    Arithmetic(Arithmetic),
    Comparison(Comparison),
}

pub(crate) struct Native {
    name: &'static str,
    arity: usize,
    pub implementation: Implementation,
    pub traits: Traits,
    /// Whether it also replaces the definition in a user's own copy of the module, as TLC's does.
    replaces_copies: bool,
}

impl Native {
    const fn new(name: &'static str, arity: usize, implementation: Implementation) -> Self {
        Self { name, arity, implementation, traits: Traits::empty(), replaces_copies: true }
    }

    const fn strict(name: &'static str, arity: usize, function: Strict) -> Self {
        Self::new(name, arity, Implementation::Strict(function))
    }

    const fn with(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }

    /// Its traits, given its first argument if that is known.
    pub fn traits_given(&self, first: Option<Value>) -> Traits {
        match first {
            Some(key) if self.name == "TLCGet" && !registers::is_running_total(key) => self.traits - Traits::OBSERVES,
            _ => self.traits,
        }
    }
}

/// The native operator that stands for a definition, if there is one.
pub(crate) fn find(def: &Def) -> Option<&'static Native> {
    if def.nested {
        return None;
    }
    let natives = match def.module.as_str() {
        "Naturals" | "Integers" | "Reals" => integers::NATIVES,
        "Sequences" => sequences::NATIVES,
        "FiniteSets" => finite_sets::NATIVES,
        "TLC" => tlc::NATIVES,
        _ => return None,
    };
    let native = natives.iter().find(|native| native.name == def.name && native.arity == def.params.len())?;
    let applies = match def.origin {
        Origin::Library => true,
        Origin::User => native.replaces_copies && !matches!(def.body, Body::Unassigned),
        Origin::Config | Origin::Substitution => false,
    };
    applies.then_some(native)
}
