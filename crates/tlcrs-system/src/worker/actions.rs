//! Runs the actions on a state: from the successor cache where it has their steps, and else by the walker.

use tlcrs_engine::Expansion;
use tlcrs_eval::{Fault, MISS, Machine, Root};
use tlcrs_library::{Fail, Res};
use tlcrs_value::{Kind, Value};

use super::generator::{Generator, Replay, Running, raise};
use crate::caches::guards::Open;
use crate::plan::guards::BLOCK;
use crate::plan::stages::{Body, Exists, Parts, Walked};

/// A lookup in the successor cache: its site, what a hit earns, and its key.
type Lookup = (usize, u32, u64);

impl<'p: 'v, 'v> Generator<'_, 'p> {
    /// Generates all the successors of the machine's current state with their labels, up to the first error.
    #[inline]
    pub fn expand(&mut self, machine: &mut Machine<'p, 'v>, out: &mut Expansion<Fault>) {
        self.begin(machine, None);
        let Some(labelling) = &self.compiled.program.liveness else {
            return self.run_all(machine, false, out);
        };
        let (first, cache) =
            (out.successors.len(), (self.replay == Replay::IfPassedBefore).then_some(&mut self.transitions));
        match self.labeller.begin(labelling, machine, cache, out) {
            Ok(()) => self.run_all(machine, true, out),
            Err(fault) => raise(out, false, fault),
        }
        self.labeller.finish(labelling, first, out);
    }

    #[inline]
    fn run_all(&mut self, machine: &mut Machine<'p, 'v>, labels: bool, out: &mut Expansion<Fault>) {
        let running = &mut Running { action: 0, labels, out };
        for (first, block) in (0..).step_by(BLOCK).zip(&self.plan.blocks) {
            let Open { mut actions, unsure } = self.guards.open_actions(block, &self.keys, machine);
            while actions != 0 {
                let bit = actions.trailing_zeros() as usize;
                running.action = first + bit;
                if !self.run_stages(machine, unsure >> bit & 1 != 0, running) {
                    return;
                }
                actions &= actions - 1;
            }
        }
        self.catch_up(machine, running);
    }

    /// Generates one action's successors, without labels, and says whether the expansion can go on.
    pub fn run_action(&mut self, machine: &mut Machine<'p, 'v>, action: usize, out: &mut Expansion<Fault>) -> bool {
        let running = &mut Running { action, labels: false, out };
        self.run_stages(machine, true, running) && self.catch_up(machine, running)
    }

    #[inline(always)]
    fn run_stages(&mut self, machine: &mut Machine<'p, 'v>, test_guards: bool, running: &mut Running) -> bool {
        let action = &self.plan.actions[running.action];
        let started = self.pending.meter.start();
        let ran = match if test_guards { all_hold(machine, &action.guards) } else { Ok(true) } {
            Ok(true) => self.run_body(machine, &action.body, running),
            Ok(false) => Ok(true),
            Err(fail) => Err(fail),
        };
        let go_on = ran.unwrap_or_else(|fail| self.report_error(machine, fail, running));
        if started.is_none() {
            return go_on;
        }
        let go_on = go_on && self.catch_up(machine, running);
        self.pending.meter.action_ran(running.action, started);
        go_on
    }

    /// An error in an action ends the expansion, after the steps that come before it.
    #[cold]
    fn report_error(&mut self, machine: &mut Machine<'p, 'v>, fail: Fail, running: &mut Running) -> bool {
        let fault = machine.fault(fail, &self.compiled.program.actions[running.action].label.subject());
        if self.catch_up(machine, running) {
            raise(running.out, false, fault);
        }
        false
    }

    #[inline(always)]
    fn run_body(&mut self, machine: &mut Machine<'p, 'v>, body: &Body<'p>, running: &mut Running) -> Res<bool> {
        match body.key.as_ref().filter(|key| !self.pending.cache.steps.rests(key.site)) {
            Some(key) => {
                self.replay_or_walk(machine, &body.walked, &[], (key.site, body.reward, self.keys.key(key)), running)
            }
            None => self.run_parts(machine, body, running),
        }
    }

    #[inline(never)]
    fn run_parts(&mut self, machine: &mut Machine<'p, 'v>, body: &Body<'p>, running: &mut Running) -> Res<bool> {
        let Some((guard, parts)) = body.parts.as_deref() else {
            return self.walk(machine, &body.walked, &[], None, running);
        };
        if guard.expr().constant() != Some(Value::TRUE) && !machine.truth_of(guard, &[])? {
            return Ok(true);
        }
        match parts {
            Parts::Disjuncts(bodies) => {
                bodies.iter().try_fold(true, |go_on, body| Ok(go_on && self.run_body(machine, body, running)?))
            }
            Parts::Arms(condition, [a, b]) => {
                let arm = if machine.truth_of(condition, &[])? { a } else { b };
                self.run_body(machine, arm, running)
            }
            Parts::Witnesses(exists) => self.run_witnesses(machine, &body.walked, exists, running),
        }
    }

    fn run_witnesses(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        whole: &Walked<'p>,
        exists: &Exists<'p>,
        running: &mut Running,
    ) -> Res<bool> {
        let site = exists.key.shared.site;
        let domain =
            (!self.pending.cache.steps.rests(site)).then(|| machine.value_of(&exists.domain, &[])).transpose()?;
        let Some(domain) = domain.filter(|domain| domain.kind() == Kind::Set && !domain.has_symbolic()) else {
            return self.walk(machine, whole, &[], None, running);
        };
        let shared = self.keys.key(&exists.key.shared);
        for (first, elements) in (0..).step_by(BLOCK).zip(domain.items().chunks(BLOCK)) {
            let range = first..first + elements.len();
            let mut wanted =
                match (exists.class.and_then(|class| self.keys.in_class(class, range.clone())), &exists.filter) {
                    (Some(bits), _) => bits,
                    (None, Some(filter)) => machine.passing(filter, domain, first)?,
                    (None, None) => u64::MAX >> (BLOCK - elements.len()),
                };
            while wanted != 0 {
                let element = elements[wanted.trailing_zeros() as usize];
                let finished = match self.loop_keys.of(&exists.key, element, &mut self.keys, machine) {
                    Some(own) => self.replay_or_walk(
                        machine,
                        &exists.body,
                        &[element],
                        (site, MISS, shared.wrapping_add(own)),
                        running,
                    )?,
                    None => self.walk(machine, &exists.body, &[element], None, running)?,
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
    fn replay_or_walk(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        body: &Walked<'p>,
        args: &[Value<'v>],
        (site, reward, key): Lookup,
        running: &mut Running,
    ) -> Res<bool> {
        let key = if body.probes.is_empty() { key } else { self.with_probes(machine, body, args, key) };
        let mut steps = self.pending.cache.steps.look_up(site, reward, key);
        if steps.is_none() && self.replay == Replay::IfPassedBefore {
            steps = self.learn(machine, body, args, key);
        }
        match steps {
            Some((first, end)) => Ok(self.replay(machine, first..end, running)),
            None => self.walk(machine, body, args, Some(key), running),
        }
    }

    #[inline(never)]
    fn with_probes(&mut self, machine: &mut Machine<'p, 'v>, body: &Walked<'p>, args: &[Value<'v>], key: u64) -> u64 {
        self.pending.cache.probes.key(key, &body.probes, args, &mut self.keys, machine)
    }

    /// After a miss, walks a body only to cache its steps, which the caller then replays. The transition
    /// check cache is keyed by cached steps, so this lets it answer for these in this very state.
    #[inline(never)]
    fn learn(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        body: &Walked<'p>,
        args: &[Value<'v>],
        key: u64,
    ) -> Option<(u32, u32)> {
        machine.read_in_full = false;
        self.pending.cache.begin();
        // An error in an early step ends the search, which then never reaches the later branches.
        let finished = machine.speculate(|machine| {
            machine.walk_root(&body.root, args, &mut |machine, _| {
                self.pending.cache.note(machine);
                Ok(machine.next().is_complete() && !machine.read_in_full)
            })
        })?;
        finished.then(|| self.cache_noted(machine, body, key))?
    }

    /// Interprets a body. With a key, its steps are cached under that.
    #[inline(never)]
    fn walk(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        body: &Walked<'p>,
        args: &[Value<'v>],
        key: Option<u64>,
        running: &mut Running,
    ) -> Res<bool> {
        if !self.catch_up(machine, running) {
            return Ok(false);
        }
        machine.scratch.action = Some(running.action);
        machine.read_in_full = false;
        self.pending.cache.begin();
        let finished = machine.walk_root(&body.root, args, &mut |machine, _| {
            if key.is_some() {
                self.pending.cache.note(machine);
            }
            // What the properties read is no part of the action.
            let read_in_full = machine.read_in_full;
            let taken = self.take_step(machine, None, running);
            machine.read_in_full = read_in_full;
            Ok(taken)
        })?;
        if let Some(key) = key.filter(|_| finished) {
            self.cache_noted(machine, body, key);
        }
        Ok(finished)
    }

    fn cache_noted(&mut self, machine: &mut Machine<'p, 'v>, body: &Walked<'p>, key: u64) -> Option<(u32, u32)> {
        let steps = self.pending.cache.insert(key, body, &mut self.keys, machine);
        if let (Replay::IfPassedBefore, Some(formulas)) = (self.replay, &self.plan.transitions) {
            self.pending.cache.sign(formulas, machine.state());
        }
        steps
    }
}

fn all_hold<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, guards: &[Root<'p>]) -> Res<bool> {
    guards.iter().try_fold(true, |all, guard| Ok(all && machine.truth_of(guard, &[])?))
}
