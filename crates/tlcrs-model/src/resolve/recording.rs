//! Fills in the [`Record`] as names are resolved.

use tlcrs_syntax::ast::{self, Ident, UnitKind};

use super::Resolver;
use super::record::Record;
use crate::program::ModuleId;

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
