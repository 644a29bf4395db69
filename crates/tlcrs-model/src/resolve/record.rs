//! Where each name is defined and used. Only an editor's load keeps this.

use super::Resolver;
use crate::Span;
use crate::program::{ModuleId, Symbol};
use tlcrs_syntax::ast::{self, Ident, UnitKind};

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

impl Resolver {
    /// Runs `note` if there is a record.
    pub(super) fn note(&mut self, note: impl FnOnce(&mut Record)) {
        if let Some(record) = &mut self.record {
            note(record);
        }
    }

    /// Notes the use of a name that is in scope.
    pub(super) fn note_use(&mut self, name: &Ident) {
        if self.record.is_some()
            && let Some(defined) = self.lookup(&name.text).map(|entry| entry.span)
        {
            self.note(|record| record.uses.push((name.span, defined)));
        }
    }

    /// Notes the use of a name of another module.
    pub(super) fn note_member(&mut self, module: ModuleId, name: &Ident) {
        if let Some(record) = &mut self.record
            && let Some(entry) = self.program[module].symbols.get(name.text.as_str())
        {
            record.uses.push((name.span, entry.span));
        }
    }

    /// Notes the use of a module's name.
    pub(super) fn note_module(&mut self, name: &Ident, module: ModuleId) {
        let defined = self.program[module].span;
        self.note(|record| record.uses.push((name.span, defined)));
    }

    pub(super) fn note_unit(&mut self, unit: &ast::Unit) {
        let is_top_level = !self.scope.in_let();
        self.note(|record| {
            let name = match &unit.kind {
                UnitKind::Definition(definition) => Some(&definition.name),
                UnitKind::Assumption { name, .. } | UnitKind::Theorem { name, .. } => name.as_ref(),
                UnitKind::Module(_) => return,
                _ => None,
            };
            record.extents.extend(name.map(|name| (name.span, unit.span)));
            record.units.extend(is_top_level.then_some(unit.span));
        });
    }
}
