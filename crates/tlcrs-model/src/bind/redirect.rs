//! Overrides that apply to only some uses of a definition.
//!
//! In TLC an instance has definitions of its own, which stand for those of its module. So
//! `Op <- New` changes `Op` and leaves `I!Op` alone, and the other way round, while
//! `Op <- [Module] New` changes that module's `Op` and all that stands for it.

use super::Reference;
use crate::program::{ImportId, Meaning, OpId, Program};
use crate::term::{Callee, Form};
use ahash::AHashMap;

/// Which uses of a definition are meant, by the instances that they go through.
#[derive(Clone, Debug)]
pub(super) enum Uses {
    Through(Vec<ImportId>),
    EndingWith(Vec<ImportId>),
    ThroughAnyInstance,
}

/// For each definition, the others that some of its uses go to.
#[derive(Default)]
pub(super) struct Redirects(AHashMap<OpId, Vec<(Uses, OpId)>>);

impl Redirects {
    pub fn add(&mut self, from: OpId, uses: Uses, to: OpId) {
        let redirects = self.0.entry(from).or_default();
        // The narrowest comes first.
        let at = match uses {
            Uses::Through(_) => 0,
            _ => redirects.partition_point(|(uses, _)| !matches!(uses, Uses::ThroughAnyInstance)),
        };
        redirects.insert(at, (uses, to));
    }

    pub fn follow(&self, Reference { via, op }: &mut Reference) {
        self.redirect(via, op);
    }

    fn redirect(&self, via: &mut Vec<ImportId>, op: &mut OpId) {
        for (uses, to) in self.0.get(op).into_iter().flatten() {
            let kept = match uses {
                Uses::Through(path) if via == path => 0,
                Uses::EndingWith(path) if via.ends_with(path) => via.len() - path.len(),
                Uses::ThroughAnyInstance if !via.is_empty() => via.len(),
                _ => continue,
            };
            via.truncate(kept);
            *op = *to;
            return;
        }
    }

    /// Redirects every use in the program.
    pub fn apply(&self, program: &mut Program) {
        if self.0.is_empty() {
            return;
        }
        let bodies = program.ops.iter_mut().filter_map(|op| match &mut op.meaning {
            Meaning::Term(body) | Meaning::Function(body) => Some(body),
            Meaning::None | Meaning::Native => None,
        });
        let mut pending: Vec<_> = bodies.collect();
        while let Some(term) = pending.pop() {
            if let Form::Call(Callee::Op(via, op)) | Form::Pass(Callee::Op(via, op)) = &mut term.form {
                self.redirect(via, op);
            }
            pending.extend(&mut term.args);
        }
    }
}
