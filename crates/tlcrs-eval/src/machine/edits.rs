//! Evaluates the right side of `x' = e` to edits, where it changes a little of a set or a function.

use tlcrs_ir::{Binary, MOST_EDITS, Optimisations};
use tlcrs_library::Res;
use tlcrs_value::{Delta, Edit, Frame, Kind, Value, deeper};

use super::core::{Code, Machine};
use super::functions::Update;
use crate::shape::Shape;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// What a variable that is assigned `code` gets.
    #[inline]
    pub(super) fn assigned(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Delta<'v>> {
        let makes_edits = self.context.optimisations.contains(Optimisations::EDITS);
        let delta = if makes_edits { self.edited(code, frame)? } else { self.eval(code, frame)?.into() };
        match delta.value() {
            Some(value) if value.has_symbolic() => {
                self.storable(value).map(Delta::from).inspect_err(|_| self.locate(code.source.expr))
            }
            _ => Ok(delta),
        }
    }

    #[inline(always)]
    fn edited(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Delta<'v>> {
        match code.source.shape {
            Shape::Opaque | Shape::Var(_) | Shape::Join(..) => self.eval(code, frame).map(Delta::from),
            _ => self.edited_by_operator(code, frame).inspect_err(|_| self.locate(code.source.expr)),
        }
    }

    /// These are the forms that a read set takes for edits too.
    fn edited_by_operator(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Delta<'v>> {
        match code.source.shape {
            Shape::Except(function, updates) if updates.len() <= MOST_EDITS => {
                let function = self.edited(function, frame)?;
                updates.iter().try_fold(function, |function, update| self.put(function, update, frame))
            }
            Shape::SetEdit(operator, [set, other]) => {
                let (set, other) = (self.edited(set, frame)?, self.eval(other, frame)?);
                self.edit_set(operator, set, other)
            }
            Shape::If([condition, a, b]) => {
                let arm = if self.holds(condition, frame)? { a } else { b };
                self.edited(arm, frame)
            }
            Shape::Let(first, count, body) => self.with_definitions(first, count, frame, |m| m.edited(body, frame)),
            Shape::Deep(body) => deeper(|| self.edited(body, frame)),
            _ => self.eval(code, frame).map(Delta::from),
        }
    }

    #[inline(always)]
    fn put(&mut self, function: Delta<'v>, update: &Update<'p>, frame: Frame<'v>) -> Res<Delta<'v>> {
        let (first, rest) = update.path.split_first().expect("an update has a key");
        let (origin, key) = (function.origin(), self.eval_listed(first, frame)?);
        let Some(at) = self.slot(origin, key).filter(|_| !origin.has_symbolic()) else {
            return self.in_full(function, |m, function| m.update_slowly(function, key, rest, update, frame));
        };
        let result = self.update(function.result(at), rest, update, frame)?;
        if result.has_symbolic() {
            return self.in_full(function, |m, function| Ok(m.arena.update(function, at, result)));
        }
        let edit = Edit::Put(at as u32, result);
        Ok(self.arena.defer(function, edit, function.shift(edit)))
    }

    /// Adds or removes a few elements. Where that may be an error, it is done in full.
    #[inline(always)]
    fn edit_set(&mut self, operator: Binary, mut set: Delta<'v>, other: Value<'v>) -> Res<Delta<'v>> {
        let (origin, is_single) = (set.origin(), matches!(operator, Binary::Insert | Binary::Remove));
        let elements = if is_single { &[other] } else { other.items() };
        let fits = |&element: &Value<'v>| {
            let like_added = |earlier| !matches!(earlier, Edit::Add(added) if added.compare(element).is_err());
            !element.has_symbolic()
                && (origin.position(element).is_some() || origin.search(element).is_ok())
                && set.edits().all(like_added)
        };
        let are_few = is_single || other.kind() == Kind::Set && elements.len() <= MOST_EDITS;
        if !are_few || origin.kind() != Kind::Set || origin.has_symbolic() || !elements.iter().all(fits) {
            return self.in_full(set, |machine, set| match operator {
                Binary::Insert => machine.insert(set, other),
                Binary::Remove => machine.remove(set, other),
                Binary::Union => machine.union(set, other),
                _ => machine.difference(set, other),
            });
        }
        for &element in elements {
            let edit = if matches!(operator, Binary::Insert | Binary::Union) {
                Edit::Add(element)
            } else {
                Edit::Remove(element)
            };
            set = self.arena.defer(set, edit, set.shift(edit));
        }
        Ok(set)
    }

    #[inline(never)]
    fn in_full(
        &mut self,
        delta: Delta<'v>,
        operation: impl FnOnce(&mut Self, Value<'v>) -> Res<Value<'v>>,
    ) -> Res<Delta<'v>> {
        self.read_in_full = true;
        let value = self.arena.build(delta);
        operation(self, value).map(Delta::from)
    }
}
