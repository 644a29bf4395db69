//! Boolean operators, equality and integers.

use tlcrs_value::{Kind, Value};

use super::enumerate::exact_size;
use super::{Frame, Machine, Res};
use crate::code::{Code, Node, Op};
use crate::library::{Arithmetic, Comparison};

impl<'p> Machine<'p> {
    /// A conjunction if `ALL`, else a disjunction.
    #[inline]
    pub(super) fn junction<const ALL: bool>(&mut self, items: &[Code<'p>], frame: Frame) -> Res<Value> {
        for item in items {
            if self.test(item, frame)? != ALL {
                return Ok(Value::bool(!ALL));
            }
        }
        Ok(Value::bool(ALL))
    }

    #[inline]
    pub(super) fn implies(&mut self, a: Code<'p>, b: Code<'p>, frame: Frame) -> Res<Value> {
        Ok(Value::bool(!self.test(a, frame)? || self.test(b, frame)?))
    }

    #[inline]
    pub(super) fn equivalent(&mut self, a: Code<'p>, b: Code<'p>, frame: Frame) -> Res<Value> {
        Ok(Value::bool(self.test(a, frame)? == self.test(b, frame)?))
    }

    /// The first arm whose guard holds.
    #[inline]
    pub(super) fn case_arm(
        &mut self,
        arms: &[(Code<'p>, Code<'p>)],
        other: Option<Code<'p>>,
        frame: Frame,
    ) -> Res<Code<'p>> {
        for &(guard, result) in arms {
            if self.test(guard, frame)? {
                return Ok(result);
            }
        }
        other.ok_or_else(|| {
            let fail = self.fail("No guard of this CASE is true, and it has no OTHER.");
            self.tlc_says(fail, "Attempted to evaluate a CASE with no conditions true.\n{at}", &[])
        })
    }

    #[inline]
    pub(super) fn equality(&mut self, a: Code<'p>, b: Code<'p>, frame: Frame) -> Res<Value> {
        self.binary(a, b, frame, |machine, a, b| machine.equal(a, b).map(Value::bool))
    }

    /// `a = wanted` if `EQUAL`, else `a # wanted`.
    #[inline(always)]
    pub(super) fn is<const EQUAL: bool>(&mut self, a: Code<'p>, wanted: Value, frame: Frame) -> Res<Value> {
        let found = match a.op {
            Op::Index(&Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(key), .. }) => {
                self.entry_of_variable(a, variable, key, frame).inspect_err(|_| self.locate(a))?
            }
            Op::Index(function, key @ &Node { op: Op::Const(constant), .. }) => {
                self.index_by(function, key, constant, frame).inspect_err(|_| self.locate(a))?
            }
            _ => self.eval(a, frame)?,
        };
        // Taking no branch on the answer leaves the processor one guess less.
        if found.is_plainly_like(wanted) {
            return Ok(Value::bool((found == wanted) == EQUAL));
        }
        Ok(Value::bool(self.equal(found, wanted)? == EQUAL))
    }

    #[inline(always)]
    pub fn equal(&mut self, a: Value, b: Value) -> Res<bool> {
        match a.plainly_equals(b) {
            Some(equal) => Ok(equal),
            None => self.equal_in_content(a, b),
        }
    }

    #[inline(never)]
    fn equal_in_content(&mut self, mut a: Value, mut b: Value) -> Res<bool> {
        if (a.is_loose() || b.is_loose()) && a.kind() != Kind::Model && b.kind() != Kind::Model {
            if let (Some(ours), Some(theirs)) = (exact_size(a), exact_size(b))
                && ours != theirs
            {
                return Ok(false);
            }
            (a, b) = (self.settle(a)?, self.settle(b)?);
            if let Some(equal) = self.equal_descriptions(a, b)? {
                return Ok(equal);
            }
        }
        self.compared(a.equals(b))
    }

    #[inline(always)]
    pub fn integer(&mut self, value: Value) -> Res<i64> {
        value.as_int().ok_or_else(|| self.bad_argument("an integer", value))
    }

    #[inline(always)]
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, a: Code<'p>, b: Code<'p>, frame: Frame) -> Res<Value> {
        self.binary(a, b, frame, |machine, a, b| {
            let (a, b) = (machine.integer(a)?, machine.integer(b)?);
            operator.apply(machine, a, b)
        })
    }

    #[inline(always)]
    pub(super) fn comparison(&mut self, operator: Comparison, a: Code<'p>, b: Code<'p>, frame: Frame) -> Res<Value> {
        self.binary(a, b, frame, |machine, a, b| {
            Ok(Value::bool(operator.holds(machine.integer(a)?, machine.integer(b)?)))
        })
    }
}
