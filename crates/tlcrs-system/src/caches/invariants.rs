//! Checks the invariants in a new state, as far as its step can have changed their truth.
//!
//! Sound because the step starts in a state in which they held. A conjunct whose read set the step does
//! not touch still holds, and so does one that has held in any state with the same key. Only truths are
//! entered: a violation or an error is always found by evaluating the conjunct as it is written.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_eval::{Cache, Fault, MISS, Machine};
use tlcrs_ir::Optimisations;
use tlcrs_library::Res;
use tlcrs_value::{Delta, Edit, Kind, Value};

use super::keys::Keys;
use super::loop_keys::LoopKeys;
use crate::compiled::Compiled;
use crate::plan::conjuncts::ConjunctSet;
use crate::plan::groups::ConjunctGroup;
use crate::plan::invariants::{ForAll, InvariantPlan, KeyedConjunct};
use crate::usage::Meter;

/// A group's miss evaluates all its witnesses, and its hit only spares lookups.
const GROUP_REWARD: u32 = MISS / 16;

pub(crate) struct InvariantChecker<'s, 'p> {
    compiled: &'s Compiled<'p>,
    plan: &'s InvariantPlan<'p>,
    keys: Keys<'p>,
    loop_keys: LoopKeys<'p>,
    /// The keys under which a conjunct, or its body for one element, has held.
    held: Cache<'p, ()>,
    /// For the keys of groups, the conjuncts that they show to hold.
    shown: Cache<'p, ConjunctSet>,
}

impl<'s, 'p: 'v, 'v> InvariantChecker<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>, plan: &'s InvariantPlan<'p>) -> Self {
        let statistics = &compiled.context.store.statistics;
        Self {
            compiled,
            plan,
            keys: Keys::new(&plan.layout, &compiled.context),
            loop_keys: LoopKeys::new(Optimisations::INVARIANT_ELEMENTS, statistics),
            held: Cache::new(Optimisations::INVARIANTS, 1 << 17, statistics),
            shown: Cache::new(Optimisations::INVARIANT_GROUPS, 1 << 14, statistics),
        }
    }

    /// The conjuncts that a step can break by changing a variable. It may be known to risk only some.
    #[inline(always)]
    pub fn affected(
        &self,
        variable: u32,
        old: Option<Value<'v>>,
        new: Delta<'v>,
        risk: Option<ConjunctSet>,
    ) -> ConjunctSet {
        let (plan, readers) = (self.plan, self.plan.after_change(variable));
        let after = |edit| match edit {
            Edit::Put(at, _) => plan.after_put(variable, new.origin().key(at as usize), |_| true),
            Edit::Add(_) | Edit::Remove(_) => readers,
        };
        match risk {
            Some(risk) => risk & readers,
            None if plan.tells_entries_apart(variable) && old == Some(new.origin()) => {
                new.edits().fold(0, |due, edit| due | after(edit))
            }
            None => readers,
        }
    }

    /// The conjuncts to check, given those that a step affects.
    #[inline]
    pub fn due(&self, affected: ConjunctSet) -> ConjunctSet {
        // Once the search has gone on past a violation, a parent is no longer known to be good.
        if self.compiled.violated.load(Relaxed) { self.plan.all } else { affected & self.plan.all | self.plan.always }
    }

    /// Checks the conjuncts that are due in the current state, given those that its step affects.
    #[inline]
    pub fn check(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        affected: ConjunctSet,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        match self.due(affected) {
            0 => Ok(()),
            due => machine.as_successor(|machine| self.check_each(machine, due, meter)),
        }
    }

    fn check_each(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        mut due: ConjunctSet,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        self.keys.refresh(machine);
        for group in &self.plan.groups {
            if group.conjuncts & due != 0 && !self.shown.rests(group.key.site) {
                let key = self.keys.key(&group.key);
                due &= !self
                    .shown
                    .look_up(group.key.site, GROUP_REWARD, key)
                    .unwrap_or_else(|| self.show(group, key, machine));
            }
        }
        while due != 0 {
            for conjunct in &self.plan.conjuncts[self.plan.run(due.trailing_zeros())] {
                let spec = conjunct.key.as_ref().filter(|spec| !self.held.rests(spec.site));
                let key = spec.map(|spec| (spec.site, self.keys.key(spec)));
                if key.is_none_or(|(site, key)| self.held.look_up(site, MISS, key).is_none()) {
                    self.evaluate(machine, conjunct, meter)?;
                    key.into_iter().for_each(|(_, key)| self.held.insert(key, ()));
                }
            }
            due &= due - 1;
        }
        Ok(())
    }

    /// An earlier conjunct may guard a witness, so one that fails or takes long just shows nothing.
    #[inline(never)]
    fn show(&mut self, group: &ConjunctGroup<'p>, key: u64, machine: &mut Machine<'p, 'v>) -> ConjunctSet {
        let witnesses =
            group.witnesses.iter().filter(|it| machine.speculate(|m| m.truth_of(&it.root, &[])) == Some(it.truth));
        let shown = witnesses.fold(0, |shown, witness| shown | witness.conjunct);
        self.shown.insert(key, shown);
        shown
    }

    #[inline(never)]
    fn evaluate(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        keyed: &KeyedConjunct<'p>,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let KeyedConjunct { conjunct, for_all, .. } = keyed;
        let (subject, started) = (&self.compiled.program.invariants[conjunct.formula].subject, meter.start());
        let holds = for_all.as_ref().is_some_and(|for_all| self.holds_of_each(for_all, machine).unwrap_or(false))
            || machine.truth_of(&conjunct.root, &[]).map_err(|fail| machine.fault(fail, subject))?;
        meter.invariant_ran(conjunct.formula, started);
        if !holds {
            self.compiled.violated.store(true, Relaxed);
            return Err(Fault::Violation(subject.clone()));
        }
        Ok(())
    }

    /// Whether the body is shown to hold of each element. Of most it has before, under the same key.
    fn holds_of_each(
        &mut self,
        ForAll { domain, filter, body, key }: &ForAll<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> Res<bool> {
        if self.held.rests(key.shared.site) {
            return Ok(false);
        }
        let domain = machine.value_of(domain, &[])?;
        if domain.kind() != Kind::Set || domain.has_symbolic() {
            return Ok(false);
        }
        let (shared, mut position) = (self.keys.key(&key.shared), 0);
        loop {
            position = filter.as_ref().map_or(Ok(position), |filter| machine.skip(filter, domain.items(), position))?;
            let Some(&element) = domain.items().get(position) else {
                return Ok(true);
            };
            let own = self.loop_keys.of(key, element, &mut self.keys, machine).map(|own| shared.wrapping_add(own));
            if own.is_none_or(|own| self.held.look_up(key.shared.site, MISS, own).is_none()) {
                if !machine.truth_of(body, &[element])? {
                    return Ok(false);
                }
                own.into_iter().for_each(|own| self.held.insert(own, ()));
            }
            position += 1;
        }
    }
}
