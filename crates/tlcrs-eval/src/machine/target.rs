//! The left side of `=`, `\in` or `\subseteq` in an action, as far as it names variables to assign.

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Frame, Kind, Value, deeper};

use super::core::{Code, Machine};
use crate::shape::Shape;

pub(super) enum Target<'p, 'v> {
    /// A variable of the next state.
    Variable(u32),
    /// A tuple, as in `<<x, y>>' = <<y, x>>`.
    Tuple(Vec<Target<'p, 'v>>),
    /// Any other expression, which is compared, and whether it is under a prime.
    Other(Code<'p>, Frame<'v>, bool),
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    pub(super) fn target_of(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Target<'p, 'v>> {
        let (code, frame) = self.look_through(code, frame)?;
        Ok(match code.source.shape {
            Shape::Next(variable) => Target::Variable(variable),
            Shape::Var(variable) if self.primed => Target::Variable(variable),
            Shape::Prime(inner) => self.with_prime(true, |machine| machine.target_of(inner, frame))?,
            Shape::Mapped(variable, instance, _) if self.primed && self.fresh == Some(instance) => {
                Target::Variable(variable)
            }
            Shape::Mapped(variable, _, substitute) if self.view.unprimed[variable as usize].is_none() => {
                self.target_of(substitute, frame)?
            }
            Shape::Tuple(items) => {
                Target::Tuple(items.iter().map(|item| deeper(|| self.target_of(item, frame))).collect::<Res<_>>()?)
            }
            _ => Target::Other(code, frame, self.primed),
        })
    }

    pub(super) fn has_unassigned(&self, target: &Target) -> bool {
        match target {
            Target::Variable(variable) => !self.view.next.is_assigned(*variable),
            Target::Tuple(items) => items.iter().any(|item| deeper(|| self.has_unassigned(item))),
            Target::Other(..) => false,
        }
    }

    /// Makes a target equal to a value by assigning its variables, and says whether that can be done.
    pub(super) fn assign_target(&mut self, target: &Target<'p, 'v>, value: Value<'v>) -> Res<bool> {
        let own = match *target {
            Target::Variable(variable) if !self.view.next.is_assigned(variable) => {
                let value = self.storable(value)?;
                self.assign(variable, value.into());
                return Ok(true);
            }
            Target::Variable(variable) => self.next_value(variable)?,
            Target::Other(ref code, frame, primed) => self.with_prime(primed, |machine| machine.eval(code, frame))?,
            Target::Tuple(ref items) => return self.assign_items(items, value),
        };
        self.equal(own, value)
    }

    fn assign_items(&mut self, items: &[Target<'p, 'v>], value: Value<'v>) -> Res<bool> {
        let tuple = self.materialise(value)?;
        if !tuple.is_function() && !tuple.is_untyped() {
            return Err(self.unexpected("a tuple", tuple));
        }
        let mut fits = tuple.kind() == Kind::Tuple && tuple.items().len() == items.len();
        for (item, &value) in items.iter().zip(tuple.items()) {
            fits = fits && deeper(|| self.assign_target(item, value))?;
        }
        Ok(fits)
    }

    /// `UNCHANGED subject`, which assigns the variables that it names.
    pub(super) fn keep_each(&mut self, subject: &Code<'p>, frame: Frame<'v>) -> Res<bool> {
        let (subject, frame) = self.look_through(subject, frame)?;
        match subject.source.shape {
            Shape::Var(variable) => self.keep_or_test(variable),
            Shape::Tuple(items) => {
                items.iter().try_fold(true, |all, item| Ok(all && deeper(|| self.keep_each(item, frame))?))
            }
            Shape::Mapped(variable, instance, _) if self.fresh == Some(instance) => {
                if self.view.next.is_assigned(variable) {
                    return self.is_unchanged(&subject, frame);
                }
                let value = self.eval(&subject, frame)?;
                self.assign_target(&Target::Variable(variable), value)
            }
            Shape::Mapped(variable, _, substitute) if self.view.unprimed[variable as usize].is_none() => {
                self.keep_each(substitute, frame)
            }
            _ => self.is_unchanged(&subject, frame),
        }
    }
}
