//! What every part of the translation is written from.

use super::variables::{Variables, takes_self};
use crate::Options;
use crate::ast::{Algorithm, Routine};
use crate::expr::Expr;
use crate::steps::Shape;

pub(super) struct Context<'a> {
    pub algorithm: &'a Algorithm,
    pub options: &'a Options,
    pub shape: Shape,
    pub variables: Variables<'a>,
}

impl Context<'_> {
    /// `[self]`, or else the identity of the process that runs a routine, if there are processes.
    pub fn subscript(&self, routine: &Routine) -> Option<Expr> {
        match takes_self(self.algorithm, routine) {
            true => Some(Expr::name("self").bracketed()),
            false => routine.process.as_ref().map(|process| process.id.bracketed().standing_for(None)),
        }
    }

    /// The parameter list of a routine's actions.
    pub fn parameter(&self, routine: &Routine) -> &'static str {
        if takes_self(self.algorithm, routine) { "(self)" } else { "" }
    }
}
