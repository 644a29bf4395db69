//! The left side of `=`, `\in` or `\subseteq` in an action, as far as it names variables to assign.

use tlcrs_value::{Kind, Value, deeper};

use super::{Frame, Machine, Res};
use crate::code::{Code, Op};

pub(super) enum Target<'p> {
    /// A variable of the next state.
    Variable(u32),
    /// A tuple, as in `<<x, y>>' = <<y, x>>`.
    Tuple(Vec<Target<'p>>),
    /// Any other expression, which is compared, and whether it is under a prime.
    Other(Code<'p>, Frame, bool),
}

impl<'p> Machine<'p> {
    pub(super) fn target_of(&mut self, code: Code<'p>, frame: Frame) -> Res<Target<'p>> {
        let (code, frame) = self.look_through(code, frame)?;
        Ok(match code.op {
            Op::Next(variable) => Target::Variable(variable),
            Op::Var(variable) if self.primed => Target::Variable(variable),
            Op::Prime(inner) => self.with_prime(true, |machine| machine.target_of(inner, frame))?,
            Op::Mapped(cell, instance, _) if self.primed && self.step.fresh == Some(instance) => Target::Variable(cell),
            Op::Mapped(cell, _, substitute) if self.visible[cell as usize].is_empty() => {
                self.target_of(substitute, frame)?
            }
            Op::Tuple(items) => {
                Target::Tuple(items.iter().map(|item| deeper(|| self.target_of(item, frame))).collect::<Res<_>>()?)
            }
            _ => Target::Other(code, frame, self.primed),
        })
    }

    pub(super) fn has_unassigned(&self, target: &Target) -> bool {
        match target {
            Target::Variable(variable) => !self.step.is_assigned(*variable),
            Target::Tuple(items) => items.iter().any(|item| deeper(|| self.has_unassigned(item))),
            Target::Other(..) => false,
        }
    }

    /// Makes a target equal to a value by assigning its variables, and says whether that can be done.
    pub(super) fn assign_target(&mut self, target: &Target<'p>, value: Value) -> Res<bool> {
        let own = match *target {
            Target::Variable(variable) if !self.step.is_assigned(variable) => {
                let value = self.storable(value)?;
                self.step.assign(variable, value.into());
                return Ok(true);
            }
            Target::Variable(variable) => self.next_value(variable)?,
            Target::Other(code, frame, primed) => self.with_prime(primed, |machine| machine.eval(code, frame))?,
            Target::Tuple(ref items) => return self.assign_items(items, value),
        };
        self.equal(own, value)
    }

    fn assign_items(&mut self, items: &[Target<'p>], value: Value) -> Res<bool> {
        let tuple = self.settle(value)?;
        if !tuple.is_function() && !tuple.is_untyped() {
            return Err(self.unexpected("a tuple", tuple));
        }
        let mut fits = tuple.kind() == Kind::Tuple && tuple.items().len() == items.len();
        for (item, &value) in items.iter().zip(tuple.items()) {
            fits = fits && deeper(|| self.assign_target(item, value))?;
        }
        Ok(fits)
    }
}
