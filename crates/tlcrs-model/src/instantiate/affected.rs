//! Which definitions an instance changes. It shares the others with the module around it.

use crate::deep;
use crate::program::{ImportId, Kind, OpId, Program};
use crate::term::{Callee, Form, Term};
use ahash::{AHashMap, AHashSet};

pub(super) struct Affected<'p> {
    program: &'p Program,
    /// For each top-level operator, those that mention it.
    users: Vec<Vec<OpId>>,
    /// Operators that may put an argument under ENABLED, and so must know their instance.
    enabling_ops: Vec<OpId>,
    by_import: AHashMap<ImportId, AHashSet<OpId>>,
}

impl<'p> Affected<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut affected = Self {
            program,
            users: vec![Vec::new(); program.ops.len()],
            enabling_ops: Vec::new(),
            by_import: AHashMap::new(),
        };
        if program.imports.iter().all(|import| import.is_trivial()) {
            return affected;
        }
        let ops = (0..program.ops.len() as u32).map(OpId);
        ops.filter(|&op| !program[op].nested).for_each(|op| affected.scan_body(op, op));
        affected
    }

    fn scan_body(&mut self, user: OpId, op: OpId) {
        if let Some(body) = self.program[op].body() {
            self.scan(user, body);
        }
    }

    fn scan(&mut self, user: OpId, term: &Term) {
        deep(|| {
            match &term.form {
                Form::Call(Callee::Op(via, op)) | Form::Pass(Callee::Op(via, op)) => {
                    let substitutes = via.iter().flat_map(|&import| self.program[import].substitutes.values());
                    for used in substitutes.chain([op]) {
                        let users = &mut self.users[used.index()];
                        users.extend((users.last() != Some(&user)).then_some(user));
                    }
                }
                Form::Lambda(op) => self.scan_body(user, *op),
                Form::Let(ops, _) => ops.iter().for_each(|&op| self.scan_body(user, op)),
                Form::Closed(_) if !self.program[user].params.is_empty() => self.enabling_ops.push(user),
                _ => {}
            }
            term.args.iter().for_each(|arg| self.scan(user, arg));
        });
    }

    pub fn contains(&mut self, import: ImportId, op: OpId) -> bool {
        if !self.by_import.contains_key(&import) {
            self.by_import.insert(import, self.search(import));
        }
        self.by_import[&import].contains(&op)
    }

    fn search(&self, import: ImportId) -> AHashSet<OpId> {
        let mut pending: Vec<_> = self.program[import].substitutes.keys().copied().collect();
        if pending.iter().any(|&op| self.program[op].kind == Kind::Variable) {
            pending.extend(&self.enabling_ops);
        }
        let mut found = AHashSet::new();
        while let Some(op) = pending.pop() {
            if found.insert(op) {
                pending.extend(&self.users[op.index()]);
            }
        }
        found
    }
}
