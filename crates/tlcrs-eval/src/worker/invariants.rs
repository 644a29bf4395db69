//! Checks the invariants in a new state, as far as its step can have changed their truth.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_value::{Cell, Edit, Kind, Value};

use super::choices::Choices;
use super::keys::Keys;
use super::meter::Meter;
use crate::machine::{Machine, Res};
use crate::plan::{Conjuncts, Instances, Shortcut};
use crate::table::{Credit, Table};
use crate::{Checker, Fault};

/// A shortcut's miss evaluates all its witnesses, and its hit only spares lookups.
const SHORTCUT_REWARD: u32 = Credit::MISS / 16;

pub(super) struct Auditor<'s, 'p> {
    checker: &'s Checker<'p>,
    keys: Keys<'p>,
    choices: Choices,
    /// The keys under which a conjunct, or an instance of one, has been found to hold.
    held: Table<u64, { 1 << 17 }>,
    /// For the keys of shortcuts, the conjuncts that they show to hold.
    settled: Table<(u64, Conjuncts), { 1 << 14 }>,
    credit: Vec<Credit>,
}

impl<'s, 'p> Auditor<'s, 'p> {
    pub fn new(checker: &'s Checker<'p>) -> Self {
        let lens = &checker.plan.invariants.lens;
        let credit = vec![Credit::default(); lens.recipes];
        Self {
            checker,
            keys: Keys::new(lens),
            choices: Choices::default(),
            held: Table::default(),
            settled: Table::default(),
            credit,
        }
    }

    /// The conjuncts that a step can break by changing a variable. It may be known to risk only some.
    #[inline(always)]
    pub fn affected(&self, variable: u32, old: Cell, new: Cell, risk: Option<Conjuncts>) -> Conjuncts {
        match risk {
            Some(risk) => risk & self.checker.plan.invariants.after_change(variable),
            None => self.readers(variable, old, new),
        }
    }

    /// The conjuncts that read what differs between a variable's two cells.
    fn readers(&self, variable: u32, old: Cell, new: Cell) -> Conjuncts {
        let watch = &self.checker.plan.invariants;
        let is_edited = |&old: &_| watch.tells_entries_apart(variable) && !new.is_empty() && new.origin() == old;
        let Some(function) = old.value().filter(is_edited) else {
            return watch.after_change(variable);
        };
        let after = |edit| match edit {
            Edit::Put(at, _) => watch.after_put(variable, function.key(at as usize), |_| true),
            Edit::Add(_) | Edit::Remove(_) => watch.after_change(variable),
        };
        new.edits().map(after).fold(0, |due, more| due | more)
    }

    /// The conjuncts to check, given those that a step affects.
    #[inline]
    pub fn widened(&self, due: Conjuncts) -> Conjuncts {
        let watch = &self.checker.plan.invariants;
        // Once the search has gone on past a violation, a parent is no longer known to be good.
        if self.checker.violated.load(Relaxed) { watch.all } else { due & watch.all | watch.always }
    }

    /// Checks the conjuncts that are due, in the current state. The others held in its parent.
    #[inline]
    pub fn check(&mut self, machine: &mut Machine<'p>, due: Conjuncts, meter: &mut Meter) -> Result<(), Fault> {
        match self.widened(due) {
            0 => Ok(()),
            due => self.check_each(machine, due, meter),
        }
    }

    fn check_each(&mut self, machine: &mut Machine<'p>, mut due: Conjuncts, meter: &mut Meter) -> Result<(), Fault> {
        let watch = &self.checker.plan.invariants;
        self.keys.refresh(machine);
        for shortcut in &watch.shortcuts {
            if shortcut.conjuncts & due != 0 && !self.credit[shortcut.recipe.id].rests() {
                due &= !self.settled_by(shortcut, machine);
            }
        }
        while due != 0 {
            for index in watch.run(due.trailing_zeros()) {
                let recipe = watch.conjuncts[index].recipe.as_ref().filter(|recipe| !self.credit[recipe.id].rests());
                match recipe.map(|recipe| (recipe.id, self.keys.key(recipe))) {
                    Some((id, key)) if self.held.get(key) == key => self.credit[id].hit(),
                    Some((id, key)) => {
                        self.evaluate(machine, index, meter)?;
                        self.credit[id].miss();
                        self.held.set(key, key);
                    }
                    None => self.evaluate(machine, index, meter)?,
                }
            }
            due &= due - 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn settled_by(&mut self, shortcut: &Shortcut<'p>, machine: &mut Machine<'p>) -> Conjuncts {
        let key = self.keys.key(&shortcut.recipe);
        let (known, settled) = self.settled.get(key);
        if known != key {
            return self.settle(shortcut, key, machine);
        }
        self.credit[shortcut.recipe.id].earn(SHORTCUT_REWARD);
        settled
    }

    /// An earlier conjunct may guard a witness, so one that fails or takes long just shows nothing.
    #[inline(never)]
    fn settle(&mut self, shortcut: &Shortcut<'p>, key: u64, machine: &mut Machine<'p>) -> Conjuncts {
        let witnesses = shortcut.witnesses.iter();
        let shown = witnesses.filter(|witness| machine.speculate(|m| m.test_root(witness.root)) == Some(witness.truth));
        let settled = shown.fold(0, |settled, witness| settled | witness.conjunct);
        self.credit[shortcut.recipe.id].miss();
        self.settled.set(key, (key, settled));
        settled
    }

    #[inline(never)]
    fn evaluate(&mut self, machine: &mut Machine<'p>, index: usize, meter: &mut Meter) -> Result<(), Fault> {
        let conjunct = &self.checker.plan.invariants.conjuncts[index];
        let (subject, started) = (&self.checker.program.invariants[conjunct.invariant].subject, meter.start());
        // An error, like a violation, is left for the conjunct as it is written to find again.
        let mut is_shown = |instances| machine.transient(|machine| self.hold(instances, machine)).unwrap_or(false);
        let holds = conjunct.instances.as_ref().is_some_and(&mut is_shown)
            || machine.test_root(conjunct.root).map_err(|fail| machine.fault(fail, subject))?;
        meter.invariant_ran(conjunct.invariant, started);
        if !holds {
            self.checker.violated.store(true, Relaxed);
            return Err(Fault::Violation(subject.clone()));
        }
        Ok(())
    }

    /// Whether each instance is shown to hold. Most have before, under the same key.
    fn hold(&mut self, instances: &Instances<'p>, machine: &mut Machine<'p>) -> Res<bool> {
        let Instances { domain, screen, body, recipe, chosen } = instances;
        if self.credit[recipe.id].rests() {
            return Ok(false);
        }
        let domain = machine.eval_root(*domain)?;
        if domain.kind() != Kind::Set || domain.is_loose() {
            return Ok(false);
        }
        let (shared, mut position) = (self.keys.key(recipe), 0);
        loop {
            position = screen.map_or(Ok(position), |screen| machine.pass_over(screen, domain.items(), position))?;
            let Some(&element) = domain.items().get(position) else {
                return Ok(true);
            };
            let key = self.choices.key(recipe, chosen, element, &mut self.keys, machine);
            let key = key.map(|own| shared.wrapping_add(own));
            if key.is_some_and(|key| self.held.get(key) == key) {
                self.credit[recipe.id].hit();
            } else if machine.transient(|machine| Ok(machine.eval_with(*body, chosen.slot, element)? == Value::TRUE))? {
                self.credit[recipe.id].miss();
                key.into_iter().for_each(|key| self.held.set(key, key));
            } else {
                return Ok(false);
            }
            position += 1;
        }
    }
}
