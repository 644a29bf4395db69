//! The two caches inside the interpreter: of costly expressions, and of membership in symbolic sets.
//!
//! Both cache a pure function of some values by the hashes of those values. So two lookups with one key
//! would compute the same, unless hashes collide. Errors are never cached.

use tlcrs_ir::Optimisations;
use tlcrs_library::{Res, shown};
use tlcrs_value::{Frame, Value, hash};

use super::calls::CALL_DEPTH_LIMIT;
use super::core::{Code, Machine};

/// A compiled [`Op::Memo`](tlcrs_ir::Op::Memo).
pub(crate) struct Memo<'p> {
    /// Its site in the cache, and what a hit earns.
    pub site: usize,
    pub reward: u32,
    pub inputs: &'p [Input],
    pub body: Code<'p>,
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Var(u32),
    Next(u32),
    Slot(u32),
}

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// A hash of the memo and all its inputs, unless one has no value yet or is not told by its hash.
    #[inline(always)]
    fn key(&mut self, memo: &Memo<'p>, frame: Frame<'v>) -> Option<u64> {
        let mut salt = (memo.site as u64 + 1) << 16;
        let mut key = hash::entry(salt, 0);
        for input in memo.inputs {
            let hash = match *input {
                Input::Var(variable) if !self.primed => self.view.unprimed[variable as usize]?.hash(),
                Input::Var(variable) | Input::Next(variable) => self.next_delta(variable)?.hash(),
                Input::Slot(slot) => self.known(frame.get(&self.arena, slot))?.hash(),
            };
            salt += 1;
            key = key.wrapping_add(hash::entry(salt, hash));
        }
        // What is computed leniently must not be found by a strict evaluation.
        (!self.lazy_functions).then_some(key)
    }

    #[inline(always)]
    fn known(&self, argument: Value<'v>) -> Option<Value<'v>> {
        if !argument.has_symbolic() {
            return Some(argument);
        }
        let value = match argument.as_thunk() {
            Some(thunk) => thunk.get(&self.arena).filter(|&(_, stamp)| stamp == self.stamps.steady)?.0,
            None => argument,
        };
        (!value.has_symbolic() || value.is_interned()).then_some(value)
    }

    pub(crate) fn memoised_truth(&mut self, memo: &Memo<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let Some((tiers, key)) = self.memo_truths.in_use(memo.site).and_then(|it| Some((it, self.key(memo, frame)?)))
        else {
            return self.eval(&memo.body, frame);
        };
        match self.memo_truths.look_up(tiers, memo.site, memo.reward, key) {
            Some((truth, calls)) if self.has_room_for(calls) => self.audited(Value::bool(truth), memo, frame),
            _ => {
                let (value, calls) = self.measured(memo, frame)?;
                self.memo_truths.insert(tiers, key, (value == Value::TRUE, calls));
                Ok(value)
            }
        }
    }

    pub(crate) fn memoised_value(&mut self, memo: &Memo<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        let Some((tiers, key)) = self.memo_values.in_use(memo.site).and_then(|it| Some((it, self.key(memo, frame)?)))
        else {
            return self.eval(&memo.body, frame);
        };
        let entry = self.memo_values.look_up(tiers, memo.site, memo.reward, key);
        if let Some((Some(held), calls)) = entry
            && let Some(value) = held.map_or_else(|kept| self.arena.get(kept), Some)
            && self.has_room_for(calls)
        {
            return self.audited(value, memo, frame);
        }
        let (value, calls) = self.measured(memo, frame)?;
        if value.has_symbolic() {
            return Ok(value);
        }
        // A result that is wanted again after its arena was reset is worth interning.
        let interned = (entry.is_some() || value.is_interned()).then(|| self.shared(value)).flatten();
        let held = interned.ok_or_else(|| self.arena.keep(value));
        self.memo_values.insert(tiers, key, (Some(held), calls));
        Ok(interned.map_or(value, |interned| interned))
    }

    /// A hit stands for the calls that it spares, so that it never gets a recursion under the limit.
    #[inline(always)]
    fn has_room_for(&mut self, calls: u32) -> bool {
        self.deepest = self.deepest.max(self.depth + calls);
        self.depth + calls <= CALL_DEPTH_LIMIT
    }

    /// A memo's value, and how deep its calls nest.
    fn measured(&mut self, memo: &Memo<'p>, frame: Frame<'v>) -> Res<(Value<'v>, u32)> {
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let result = self.eval(&memo.body, frame);
        let calls = self.deepest - self.depth;
        self.deepest = self.deepest.max(outer);
        Ok((result?, calls))
    }

    #[inline(always)]
    fn audited(&mut self, cached: Value<'v>, memo: &Memo<'p>, frame: Frame<'v>) -> Res<Value<'v>> {
        if self.audits {
            self.audit(Optimisations::MEMO, cached, Some(&memo.body), |m| m.eval(&memo.body, frame))
        } else {
            Ok(cached)
        }
    }

    /// Computes a hit again. The hits within that are not audited, which would take exponential time.
    #[cold]
    fn audit(
        &mut self,
        cache: Optimisations,
        cached: Value<'v>,
        code: Option<&Code<'p>>,
        compute: impl FnOnce(&mut Self) -> Res<Value<'v>>,
    ) -> Res<Value<'v>> {
        self.audits = false;
        let computed = compute(self);
        self.audits = true;
        let plain = match computed {
            Ok(value) if value.same(cached) => return Ok(cached),
            Ok(value) => shown(value),
            Err(fail) if self.scratch.has_given_up() => return Err(fail),
            Err(_) => "an error".into(),
        };
        let span = code.map_or_else(|| self.context.run.model.defs[0].span, |code| code.source.expr.origin.span);
        Err(self.audit_failed(cache, span, &format!("a cache holds {} where evaluation gives {plain}", shown(cached))))
    }

    /// Membership of an interned value in an interned set. A value that many states share is asked
    /// about again and again.
    #[inline(always)]
    pub(super) fn cached_membership(
        &mut self,
        set: Value<'v>,
        element: Value<'v>,
        decide: impl FnOnce(&mut Self) -> Res<bool>,
    ) -> Res<bool> {
        let key = hash::entry(set.hash(), element.hash());
        match self.memberships.get(key) {
            Some(truth) if self.audits => self
                .audit(Optimisations::MEMBERSHIP, Value::bool(truth), None, |m| decide(m).map(Value::bool))
                .map(|_| truth),
            Some(truth) => Ok(truth),
            None => decide(self).inspect(|&truth| self.memberships.insert(key, truth)),
        }
    }
}
