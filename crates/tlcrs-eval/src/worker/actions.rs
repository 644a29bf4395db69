//! Runs the actions on a state: from memory where their steps are known, and else by the walker.

use tlcrs_engine::Expansion;
use tlcrs_value::{Kind, Value};

use super::Generator;
use super::expand::raise;
use super::guards::Open;
use super::repeat::Needs;
use crate::Fault;
use crate::code::{Root, Screen};
use crate::machine::{Machine, Res};
use crate::plan::{BLOCK, Body, Each, Parts, Recipe};

/// The action that is running, and where its successors go.
pub(super) struct Run<'o> {
    pub action: usize,
    /// Whether its steps get the labels of a liveness question.
    pub label: bool,
    pub out: &'o mut Expansion<Fault>,
}

impl<'p> Generator<'_, 'p> {
    /// Generates the successors by all the actions, up to the first error.
    #[inline]
    pub(super) fn run_all(&mut self, machine: &mut Machine<'p>, label: bool, out: &mut Expansion<Fault>) {
        let run = &mut Run { action: 0, label, out };
        for (first, block) in (0..).step_by(BLOCK).zip(&self.checker.plan.blocks) {
            let Open { mut actions, unsure } = self.guards.sift(block, &self.keys, machine);
            while actions != 0 {
                let bit = actions.trailing_zeros() as usize;
                run.action = first + bit;
                if !self.run_stages(machine, unsure >> bit & 1 != 0, run) {
                    return;
                }
                actions &= actions - 1;
            }
        }
    }

    /// Generates one action's successors, without labels, and says whether the expansion can go on.
    pub(super) fn run_action(&mut self, machine: &mut Machine<'p>, action: usize, out: &mut Expansion<Fault>) -> bool {
        self.run_stages(machine, true, &mut Run { action, label: false, out })
    }

    #[inline(always)]
    fn run_stages(&mut self, machine: &mut Machine<'p>, test_guards: bool, run: &mut Run) -> bool {
        let action = &self.checker.plan.actions[run.action];
        machine.scratch.action = Some(run.action);
        let started = self.keeper.meter.start();
        let ran = match if test_guards { passes(machine, &action.guards) } else { Ok(true) } {
            Ok(true) => self.run_body(machine, &action.body, run),
            Ok(false) => Ok(true),
            Err(fail) => Err(fail),
        };
        self.keeper.meter.action_ran(run.action, started);
        ran.unwrap_or_else(|fail| {
            raise(run.out, false, machine.fault(fail, &self.checker.program.actions[run.action].label.subject()));
            false
        })
    }

    #[inline(always)]
    fn run_body(&mut self, machine: &mut Machine<'p>, body: &Body<'p>, run: &mut Run) -> Res<bool> {
        match self.active(body) {
            Some(recipe) => self.recall_or_walk(machine, body, None, self.keys.key(recipe), run),
            None => self.run_parts(machine, body, run),
        }
    }

    #[inline(never)]
    fn run_parts(&mut self, machine: &mut Machine<'p>, body: &Body<'p>, run: &mut Run) -> Res<bool> {
        let Some(finer) = &body.finer else {
            return self.walk(machine, body, None, None, run);
        };
        if finer.guard.code.constant() != Some(Value::TRUE) && !machine.test_root(finer.guard)? {
            return Ok(true);
        }
        match &finer.parts {
            Parts::Disjuncts(bodies) => {
                bodies.iter().try_fold(true, |go_on, body| Ok(go_on && self.run_body(machine, body, run)?))
            }
            Parts::Arms(condition, [a, b]) => {
                let arm = if machine.test_root(*condition)? { a } else { b };
                self.run_body(machine, arm, run)
            }
            Parts::Rounds(each) => self.run_each(machine, body, each, run),
        }
    }

    /// A body's recipe, unless remembering its steps does not pay at present.
    #[inline(always)]
    fn active<'b>(&mut self, body: &'b Body) -> Option<&'b Recipe> {
        body.recipe.as_ref().filter(|recipe| !self.credit[recipe.id].rests())
    }

    fn run_each(&mut self, machine: &mut Machine<'p>, whole: &Body<'p>, each: &Each<'p>, run: &mut Run) -> Res<bool> {
        let Some(recipe) = self.active(&each.round) else {
            return self.walk(machine, whole, None, None, run);
        };
        let domain = machine.eval_root(each.domain)?;
        if domain.kind() != Kind::Set || domain.is_loose() {
            return self.walk(machine, whole, None, None, run);
        }
        let shared = self.keys.key(recipe);
        let class = each.class.filter(|&(variable, _)| self.keys.members(variable).is_some());
        for (first, elements) in (0..).step_by(BLOCK).zip(domain.items().chunks(BLOCK)) {
            let mut wanted = match class.and_then(|(variable, class)| Some((self.keys.members(variable)?, class))) {
                Some((members, class)) => {
                    let members = members[first..][..elements.len()].iter().enumerate();
                    members.fold(0, |wanted, (bit, member)| wanted | (member.classes >> class & 1) << bit)
                }
                None => match each.screen {
                    Some(screen) => unscreened(machine, screen, &domain.items()[..first + elements.len()], first)?,
                    None => u64::MAX >> (BLOCK - elements.len()),
                },
            };
            while wanted != 0 {
                let element = elements[wanted.trailing_zeros() as usize];
                let binding = Some((each.chosen.slot, element));
                let finished = match self.choices.key(recipe, &each.chosen, element, &mut self.keys, machine) {
                    Some(own) => self.recall_or_walk(machine, &each.round, binding, shared.wrapping_add(own), run)?,
                    None => self.walk(machine, &each.round, binding, None, run)?,
                };
                if !finished {
                    return Ok(false);
                }
                wanted &= wanted - 1;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn recall_or_walk(
        &mut self,
        machine: &mut Machine<'p>,
        body: &Body<'p>,
        binding: Option<(u32, Value)>,
        key: u64,
        run: &mut Run,
    ) -> Res<bool> {
        let credit = &mut self.credit[body.recipe.as_ref().expect("the body has a key").id];
        let mut steps = self.keeper.recall.steps(key);
        if steps.is_some() {
            credit.earn(body.reward);
        } else {
            credit.miss();
            if self.needs == Needs::Precedent {
                self.learn(machine, body, binding, key);
                steps = self.keeper.recall.steps(key);
            }
        }
        match steps {
            Some(steps) => Ok(self.repeat(machine, steps, run)),
            None => self.walk(machine, body, binding, Some(key), run),
        }
    }

    /// Tries to remember a body's steps without taking any, since a remembered step may have a precedent.
    #[inline(never)]
    fn learn(&mut self, machine: &mut Machine<'p>, body: &Body<'p>, binding: Option<(u32, Value)>, key: u64) {
        machine.read_in_full = false;
        self.keeper.recall.begin();
        // An error in an early step ends the search, which then never reaches the later branches.
        let finished = machine.speculate(|machine| {
            machine.walk_root(body.root, binding, &mut |machine| {
                self.keeper.recall.note(machine);
                machine.arena.keep();
                Ok(machine.step.is_complete() && !machine.read_in_full)
            })
        });
        if finished == Some(true) {
            self.remember(machine, body, key);
        }
    }

    /// Interprets a body. With a key, its steps are remembered under that.
    #[inline(never)]
    fn walk(
        &mut self,
        machine: &mut Machine<'p>,
        body: &Body<'p>,
        binding: Option<(u32, Value)>,
        key: Option<u64>,
        run: &mut Run,
    ) -> Res<bool> {
        machine.read_in_full = false;
        self.keeper.recall.begin();
        let finished = machine.walk_root(body.root, binding, &mut |machine| {
            if key.is_some() {
                self.keeper.recall.note(machine);
            }
            // What the properties read is no part of the action.
            let read_in_full = machine.read_in_full;
            let taken = self.take_step(machine, run);
            machine.read_in_full = read_in_full;
            Ok(taken)
        })?;
        if let Some(key) = key.filter(|_| finished) {
            self.remember(machine, body, key);
        }
        Ok(finished)
    }

    /// Remembers the steps that a whole walk has noted, unless it read more than their key shows.
    fn remember(&mut self, machine: &mut Machine<'p>, body: &Body<'p>, key: u64) {
        if machine.read_in_full {
            return;
        }
        self.keeper.recall.record(key, body, &mut self.keys, machine);
        if let (Needs::Precedent, Some(view)) = (self.needs, &self.checker.plan.steps) {
            self.keeper.recall.sign(view, machine.state());
        }
    }
}

/// A bit for each element from `first` on that a screen does not stop.
fn unscreened(machine: &mut Machine, screen: &Screen, elements: &[Value], first: usize) -> Res<u64> {
    let (mut bits, mut position) = (0, machine.pass_over(screen, elements, first)?);
    while position < elements.len() {
        bits |= 1 << (position - first);
        position = machine.pass_over(screen, elements, position + 1)?;
    }
    Ok(bits)
}

fn passes<'p>(machine: &mut Machine<'p>, guards: &[Root<'p>]) -> Res<bool> {
    guards.iter().try_fold(true, |open, &guard| Ok(open && machine.test_root(guard)?))
}
