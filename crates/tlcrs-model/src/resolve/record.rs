//! Where each name is defined and used. Only an editor's load keeps this.

use crate::Span;
use crate::program::Symbol;
use tlcrs_syntax::ast::Ident;

/// A definition is known by the span of its name, as in an [`Entry`](crate::program::Entry).
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub definitions: Vec<(Ident, Symbol)>,
    /// Each name that is used, with its definition.
    pub uses: Vec<(Span, Span)>,
    /// The whole text of each definition, by its name.
    pub extents: Vec<(Span, Span)>,
    /// The units of modules. What lies between them is proofs, comments and what did not parse.
    pub units: Vec<Span>,
    pub implied: Vec<ImpliedSubstitution>,
}

/// A constant or variable that an INSTANCE replaces by its namesake, since WITH leaves it out.
#[derive(Clone, Copy, Debug)]
pub struct ImpliedSubstitution {
    /// Its declaration in the instantiated module.
    pub declared: Span,
    /// The definition of the namesake.
    pub namesake: Span,
    /// From INSTANCE to the last substitution.
    pub statement: Span,
    /// The first name after its WITH.
    pub first_substitution: Option<Span>,
}
