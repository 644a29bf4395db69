//! Puts together at the end a collection that a deep recursion or a long fold grows.
//!
//! `F(n) == Append(F(n - 1), n)` would copy its sequence at each level. In place of that, this goes down the *chain* of
//! such operators, through calls, IFs and unused arguments, and gathers the operands that are beside it.
//!
//! Sound because the same operands are evaluated in the same order, and `\o`, `@@` and `\cup` are associative. At an
//! error, an effect, or a second use of a link of the chain, it gives up, and all is evaluated the plain way.

use std::collections::VecDeque;
use std::marker::PhantomData;

use tlcrs_ir::{Binary, Op, Traits};
use tlcrs_library::{Fold, HostExt, Res};
use tlcrs_value::{Frame, Kind, Thunk, Value, deeper};

use super::calls::{GATHERED, Values};
use super::core::{Code, Gathering, Machine};
use crate::shape::{Join, Shape};

/// A recursion or a fold with fewer steps than this is quicker the plain way.
pub(super) const LONG: usize = 200;

/// A gathered fold frees nothing. It is left to the plain way, which does, if its steps take more bytes each than this.
const STEP_ALLOWANCE: usize = 1 << 10;

/// The operator of a chain.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Concatenation,
    Merge,
    Union,
}

/// The sign that a chain goes on in an operand, from the weakest to the strongest.
#[derive(PartialEq, PartialOrd)]
enum Lead {
    None,
    Parameter,
    Recursion,
    /// It is what a fold has made so far.
    Folded,
}

#[derive(Default)]
struct Parts<'v> {
    operator: Option<Operator>,
    parts: VecDeque<Value<'v>>,
    /// In a step of a fold, the thunk that stands for the parts so far.
    earlier: Option<Value<'v>>,
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// Runs an operator that may be the first link of a long chain.
    #[inline(always)]
    pub(crate) fn chain(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        match self.depth as usize >= LONG && self.gathering == Gathering::Allowed {
            true => self.gathered_or_plain(code, frame),
            false => (code.run)(self, frame, PhantomData),
        }
    }

    #[cold]
    fn gathered_or_plain(&mut self, code: &Code<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let gathered = self.attempt(Parts::default(), |machine, parts| machine.gather(code, frame, parts));
        gathered.map_or_else(|| self.without_gathering(|machine| machine.eval(code, frame)), Ok)
    }

    /// Evaluates the plain way what has been gathered, or could not be. A new attempt at each of its levels would take
    /// quadratic time.
    #[cold]
    pub(super) fn without_gathering(&mut self, work: impl FnOnce(&mut Self) -> Res<Value<'v>>) -> Res<Value<'v>> {
        if self.gathering == Gathering::Running {
            return Err(self.give_up());
        }
        let outer = std::mem::replace(&mut self.gathering, Gathering::Off);
        let value = deeper(|| work(self));
        self.gathering = outer;
        value
    }

    /// The result of a fold over these items, if its operator does nothing with what has been folded but add to it.
    /// It may take `allowance` bytes besides those of its steps.
    pub(super) fn gathered_fold(
        &mut self,
        fold: Fold<'_, 'v>,
        allowance: usize,
        mut items: impl FnMut(&mut Self) -> Res<Option<Value<'v>>>,
    ) -> Option<Value<'v>> {
        let earlier = self.arena.thunk(0, None);
        earlier.as_thunk()?.fill(&mut self.arena, Value::FALSE, GATHERED);
        let parts = Parts { operator: None, parts: [fold.base].into(), earlier: Some(earlier) };
        self.attempt(parts, |machine, parts| {
            let mut limit = machine.arena.used() + allowance;
            while let Some(item) = items(machine)? {
                limit += STEP_ALLOWANCE;
                if machine.arena.used() > limit {
                    return Err(machine.give_up());
                }
                let mut args = Values::new();
                let callee = machine.operator(fold.operator, &mut args);
                args.extend(if fold.item_first { [item, earlier] } else { [earlier, item] });
                machine.enter(callee, &args, |machine, body, frame| machine.gather(body, frame, parts))?;
            }
            Ok(())
        })
    }

    /// An operator with an effect asks this first, since what is given up is evaluated again.
    pub(crate) fn before_effect(&mut self) -> Res<()> {
        if self.gathering == Gathering::Running { Err(self.give_up()) } else { Ok(()) }
    }

    fn attempt(
        &mut self,
        mut parts: Parts<'v>,
        gather: impl FnOnce(&mut Self, &mut Parts<'v>) -> Res<()>,
    ) -> Option<Value<'v>> {
        (self.gathering == Gathering::Allowed).then_some(())?;
        self.gathering = Gathering::Running;
        let gathered = gather(self, &mut parts);
        self.gathering = Gathering::Allowed;
        let (operator, parts) = (gathered.ok().and(parts.operator)?, parts.parts.make_contiguous());
        let fits = |part: &Value| match operator {
            _ if part.has_symbolic() => false,
            Operator::Concatenation => part.kind() == Kind::Tuple,
            Operator::Merge => part.is_function(),
            Operator::Union => part.kind() == Kind::Set,
        };
        parts.iter().all(fits).then(|| self.joined(operator, parts))?
    }

    fn joined(&mut self, operator: Operator, parts: &[Value<'v>]) -> Option<Value<'v>> {
        if let &[only] = parts {
            return Some(only);
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (self.joined(operator, left)?, self.joined(operator, right)?);
        self.spend(left.items().len() + right.items().len()).ok()?;
        match operator {
            Operator::Concatenation => Some(self.arena.extend(left, right.items())),
            Operator::Merge => self.arena.merge(left, right).ok(),
            Operator::Union => self.arena.union(left, right).ok(),
        }
    }

    fn gather(&mut self, code: &Code<'p>, frame: Frame<'v>, parts: &mut Parts<'v>) -> Res<()> {
        deeper(|| match code.source.shape {
            Shape::Join(Join::Concatenation, both) => self.link(Operator::Concatenation, both, false, frame, parts),
            Shape::Join(Join::Append, both) => self.link(Operator::Concatenation, both, true, frame, parts),
            Shape::Join(Join::Merge, both) => self.link(Operator::Merge, both, false, frame, parts),
            Shape::SetEdit(operator @ (Binary::Union | Binary::Insert), both) => {
                self.link(Operator::Union, both, operator == Binary::Insert, frame, parts)
            }
            Shape::If([condition, a, b]) => {
                let arm = if self.holds(condition, frame)? { a } else { b };
                self.gather(arm, frame, parts)
            }
            Shape::Case(arms, other) => {
                self.case_arm(arms, other, frame).and_then(|arm| self.gather(arm, frame, parts))
            }
            Shape::Let(first, count, body) => {
                self.with_definitions(first, count, frame, |m| m.gather(body, frame, parts))
            }
            Shape::Memo(body) | Shape::Deep(body) => self.gather(body, frame, parts),
            Shape::Call(call) => self.called(call, frame, |machine, body, inner| machine.gather(body, inner, parts)),
            Shape::ApplyAt(binder, key) => self.at_point(binder, key, frame, |m| m.gather(&binder.body, frame, parts)),
            Shape::Param(slot) if Some(frame.get(&self.arena, slot)) == parts.earlier => Ok(()),
            Shape::Param(slot) if self.claim(frame.get(&self.arena, slot).as_thunk()) => {
                let (body, home) = self.opened(frame.get(&self.arena, slot));
                self.gather(&body, home, parts)
            }
            Shape::Ref(slot, body) if self.claim(frame.get(&self.arena, slot).as_thunk()) => {
                self.gather(body, frame, parts)
            }
            // A step that does not end in the parts so far has dropped them.
            _ if parts.earlier.is_some() => Err(self.give_up()),
            _ => self.eval(code, frame).map(|last| parts.parts.push_back(last)),
        })
    }

    /// Whether a thunk has not been used. It is then marked, so that a use from now on is noticed.
    fn claim(&mut self, thunk: Option<Thunk<'v>>) -> bool {
        let unused = thunk.filter(|thunk| thunk.get(&self.arena).is_none());
        unused.inspect(|thunk| thunk.fill(&mut self.arena, Value::FALSE, GATHERED)).is_some()
    }

    /// One operator of the chain, whose right operand may be a single item.
    fn link(
        &mut self,
        operator: Operator,
        [a, b]: &[Code<'p>; 2],
        is_item: bool,
        frame: Frame<'v>,
        parts: &mut Parts<'v>,
    ) -> Res<()> {
        if *parts.operator.get_or_insert(operator) != operator {
            return Err(self.give_up());
        }
        if !is_item && self.lead(b, frame, parts) > self.lead(a, frame, parts) {
            let left = self.part(a, operator == Operator::Union, frame)?;
            return self.gather(b, frame, parts).map(|()| parts.parts.push_front(left));
        }
        self.gather(a, frame, parts)?;
        let right = self.part(b, operator == Operator::Union && !is_item, frame)?;
        parts.parts.push_back(match operator {
            _ if !is_item => right,
            Operator::Union => self.arena.sorted_set(&[right]),
            _ => self.arena.tuple(&[right]),
        });
        Ok(())
    }

    /// The value of an operand beside the chain. One that the operator would leave symbolic is not listed here either.
    fn part(&mut self, operand: &Code<'p>, is_set: bool, frame: Frame<'v>) -> Res<Value<'v>> {
        let value = self.eval(operand, frame)?;
        let value = if is_set { self.operand(value)? } else { value };
        if value.has_symbolic() { Err(self.give_up()) } else { Ok(value) }
    }

    fn lead(&self, operand: &Code<'p>, frame: Frame<'v>, parts: &Parts<'v>) -> Lead {
        let expr = operand.source.expr;
        match operand.source.shape {
            Shape::Param(slot) if Some(frame.get(&self.arena, slot)) == parts.earlier => Lead::Folded,
            _ if expr.reads.traits.contains(Traits::RECURSES) => Lead::Recursion,
            _ if matches!(expr.op, Op::Param(_)) => Lead::Parameter,
            _ => Lead::None,
        }
    }
}
