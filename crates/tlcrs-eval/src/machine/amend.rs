//! Evaluates the right side of `x' = e` to edits, where it changes a little of a set or a function.

use tlcrs_value::{Cell, Edit, Kind, Value};

use super::{Frame, Machine, Res};
use crate::code::{Code, Op, Update};

/// One operator makes at most so many edits. Each later edit reads all the earlier ones.
pub(crate) const MOST_EDITS: usize = 12;

impl<'p> Machine<'p> {
    /// The cell for a variable that is assigned `code`.
    #[inline]
    pub(super) fn assigned(&mut self, code: Code<'p>, frame: Frame) -> Res<Cell> {
        let cell = if self.optimise { self.amended(code, frame)? } else { self.eval(code, frame)?.into() };
        match cell.value() {
            Some(value) if value.is_loose() => self.storable(value).map(Cell::from).inspect_err(|_| self.locate(code)),
            _ => Ok(cell),
        }
    }

    #[inline(always)]
    fn amended(&mut self, code: Code<'p>, frame: Frame) -> Res<Cell> {
        match code.op {
            Op::Const(_) | Op::Var(_) => self.eval(code, frame).map(Cell::from),
            _ => self.amended_by_operator(code, frame).inspect_err(|_| self.locate(code)),
        }
    }

    fn amended_by_operator(&mut self, code: Code<'p>, frame: Frame) -> Res<Cell> {
        match code.op {
            Op::Except(function, updates) if updates.len() <= MOST_EDITS => {
                let mut cell = self.amended(function, frame)?;
                for update in updates {
                    cell = self.put(cell, update, frame)?;
                }
                Ok(cell)
            }
            Op::Insert(set, element) | Op::Remove(set, element) => {
                let (set, element) = (self.amended(set, frame)?, self.eval(element, frame)?);
                match code.op {
                    Op::Insert(..) => self.edit_set(set, &[element], Edit::Add, |m, set| m.insert(set, element)),
                    _ => self.edit_set(set, &[element], Edit::Remove, |m, set| m.remove(set, element)),
                }
            }
            Op::Union(set, other) | Op::Difference(set, other) => {
                let (set, other) = (self.amended(set, frame)?, self.eval(other, frame)?);
                let few = other.kind() == Kind::Set && other.items().len() <= MOST_EDITS;
                match code.op {
                    Op::Union(..) if few => self.edit_set(set, other.items(), Edit::Add, |m, set| m.union(set, other)),
                    Op::Union(..) => self.in_full(set, |m, set| m.union(set, other)),
                    _ if few => self.edit_set(set, other.items(), Edit::Remove, |m, set| m.difference(set, other)),
                    _ => self.in_full(set, |m, set| m.difference(set, other)),
                }
            }
            Op::If(condition, a, b) => {
                let arm = if self.test(condition, frame)? { a } else { b };
                self.amended(arm, frame)
            }
            Op::Let(caches, body) => {
                self.empty_caches(caches, frame);
                self.amended(body, frame)
            }
            _ => self.eval(code, frame).map(Cell::from),
        }
    }

    #[inline(always)]
    fn put(&mut self, function: Cell, update: &Update<'p>, frame: Frame) -> Res<Cell> {
        let (first, rest) = update.path.split_first().expect("an update has an index");
        let (origin, key) = (function.origin(), self.eval_settled(first, frame)?);
        let Some(at) = self.slot(origin, key).filter(|_| !origin.is_loose()) else {
            return self.in_full(function, |m, function| m.update_slowly(function, key, rest, update, frame));
        };
        let result = self.update(function.result(at), rest, update, frame)?;
        if result.is_loose() {
            return self.in_full(function, |m, function| Ok(m.arena.update(function, at, result)));
        }
        let edit = Edit::Put(at as u32, result);
        Ok(self.arena.defer(function, edit, function.shift(edit)))
    }

    /// Adds or removes elements. Where that may be an error, `operation` does it and tells.
    #[inline(always)]
    fn edit_set(
        &mut self,
        mut set: Cell,
        elements: &[Value],
        edit: impl Fn(Value) -> Edit,
        operation: impl FnOnce(&mut Self, Value) -> Res<Value>,
    ) -> Res<Cell> {
        let origin = set.origin();
        let fits = |&element: &Value| {
            let like_added = |earlier| !matches!(earlier, Edit::Add(added) if added.compare(element).is_err());
            !element.is_loose()
                && (origin.position(element).is_some() || origin.search(element).is_ok())
                && set.edits().all(like_added)
        };
        if origin.kind() != Kind::Set || origin.is_loose() || !elements.iter().all(fits) {
            return self.in_full(set, operation);
        }
        for &element in elements {
            set = self.arena.defer(set, edit(element), set.shift(edit(element)));
        }
        Ok(set)
    }

    #[inline(never)]
    fn in_full(&mut self, cell: Cell, operation: impl FnOnce(&mut Self, Value) -> Res<Value>) -> Res<Cell> {
        self.read_in_full = true;
        let value = self.arena.build(cell).expect("the cell is not empty");
        operation(self, value).map(Cell::from)
    }
}
