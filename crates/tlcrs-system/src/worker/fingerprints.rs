//! The fingerprint of a successor: of the state itself, of its VIEW, or of its orbit.
//!
//! A state's *plain* fingerprint is a sum with a term for each variable, so that of a successor follows
//! from its parent's and the variables that change.

use tlcrs_engine::{Expansion, Fingerprint};
use tlcrs_eval::{Fault, Machine, Root, State};
use tlcrs_ir::Optimisations;
use tlcrs_library::Res;
use tlcrs_value::{Delta, Digester, Value, hash};

use crate::caches::constraints::ConstraintCache;
use crate::caches::images::Images;
use crate::caches::keys::Keys;
use crate::caches::orbits::Orbits;
use crate::caches::successors::{SuccessorCache, Writes};
use crate::compiled::Compiled;
use crate::plan::search::Plan;
use crate::split::program::Program;

pub(super) struct Fingerprinter<'s, 'p> {
    program: &'s Program<'p>,
    orbits: Option<Orbits<'s, 'p>>,
    images: Option<Box<Images<'s, 'p>>>,
    /// Each variable's hash and term in the parent's fingerprint, and the sum of those terms.
    terms: Vec<(u64, u64)>,
    parent: u64,
    /// Whether a successor's fingerprint is worked out from its parent's.
    follows_parent: bool,
    /// The function that the user has asked for in place of the sum, if any.
    digester: Option<Box<Digester<'p>>>,
    /// If fingerprints are wide, the upper half of the last.
    extension: Option<u64>,
}

/// The term of a variable whose value has this hash.
#[inline]
pub(super) fn term(variable: u32, hash: u64) -> u64 {
    hash::entry(u64::from(variable) + 1, hash)
}

impl<'s, 'p: 'v, 'v> Fingerprinter<'s, 'p> {
    pub fn new(Compiled { program, context, .. }: &'s Compiled<'p>, plan: &Plan) -> Self {
        let (seed, wide) = (context.run.settings.fingerprint_function, context.run.settings.wide_fingerprints);
        let digester = (seed != 0 || wide).then(|| Box::new(Digester::new(context.run.heap, seed)));
        let cache = plan.uses(Optimisations::ORBITS).then_some(&context.store.statistics);
        Self {
            program,
            orbits: program.symmetry.as_ref().map(|symmetry| Orbits::new(symmetry, cache)),
            images: program
                .symmetry
                .as_ref()
                .map(|it| Box::new(Images::new(it, context, plan.uses(Optimisations::IMAGES)))),
            terms: vec![(0, 0); context.run.model.variables.len()],
            parent: 0,
            follows_parent: plan.uses(Optimisations::EDITS) && program.view.is_none() && digester.is_none(),
            digester,
            extension: wide.then_some(0),
        }
    }

    /// Whether a fingerprint follows from the hashes of the changes alone.
    #[inline]
    pub fn is_incremental(&self) -> bool {
        self.follows_parent && self.orbits.is_none()
    }

    /// Gives the last successor the rest of the last fingerprint, if that is wide.
    #[inline]
    pub fn widen(&self, out: &mut Expansion<Fault>) {
        if let Some(extension) = self.extension {
            out.extensions.resize(out.successors.len(), extension);
        }
    }

    /// Starts on the successors of a state, and returns its plain fingerprint.
    #[inline]
    pub fn begin(&mut self, state: State<'v>) -> u64 {
        self.parent = 0;
        for ((variable, own), value) in (0..).zip(&mut self.terms).zip(state) {
            let hash = value.map_or(0, Value::hash);
            *own = (hash, term(variable, hash));
            self.parent = self.parent.wrapping_add(own.1);
        }
        self.parent
    }

    /// The fingerprint of the machine's next state, which differs from the current one by `writes`.
    #[inline]
    pub fn of_step(&mut self, machine: &mut Machine<'p, 'v>, writes: &Writes<'v>) -> Result<Fingerprint, Fault> {
        if !self.follows_parent {
            return self.of_next_state(machine);
        }
        Ok(Fingerprint(match &mut self.orbits {
            Some(orbits) => orbits.after(machine, self.parent, writes),
            None => self.plain(writes.iter().copied()),
        }))
    }

    /// The plain fingerprint of the state that differs by these writes from the current one.
    #[inline]
    pub fn plain(&self, writes: impl Iterator<Item = (u32, Delta<'v>)>) -> u64 {
        writes.fold(self.parent, |sum, (variable, new)| {
            sum.wrapping_sub(self.terms[variable as usize].1).wrapping_add(term(variable, new.hash()))
        })
    }

    /// The plain fingerprint of the state after a cached step, and the variables that it changes, if the
    /// constraint cache allows that state.
    #[inline(always)]
    pub fn of_cached_step(
        &self,
        cache: &SuccessorCache,
        step: u32,
        keys: &Keys,
        constraints: &mut ConstraintCache,
    ) -> Option<(Fingerprint, u64)> {
        let (mut sum, mut shift, mut changed) = (self.parent, 0u64, 0);
        for effect in cache.effects(step) {
            let (hash, old) = self.terms[effect.variable as usize];
            shift = shift.wrapping_add(effect.shift(hash, keys));
            if effect.is_last {
                let new = term(effect.variable, hash.wrapping_add(shift));
                if !constraints.allows(effect.variable, new) && shift != 0 {
                    return None;
                }
                changed |= u64::from(shift != 0).wrapping_shl(effect.variable);
                (sum, shift) = (sum.wrapping_sub(old).wrapping_add(new), 0);
            }
        }
        Some((Fingerprint(sum), changed))
    }

    /// The fingerprint of the machine's next state, worked out from that alone.
    pub fn of_next_state(&mut self, machine: &mut Machine<'p, 'v>) -> Result<Fingerprint, Fault> {
        // Building a delta keeps all that its scope allocates, so that is done before the scope.
        let (program, _) = (self.program, machine.next_state());
        let fingerprint = machine.scope(|machine, _| match &program.view {
            Some(view) => self.of_view(machine, &view.root),
            None => self.of_variables(machine),
        });
        fingerprint.map(Fingerprint).map_err(|fail| {
            let blamed = program.view.as_ref().or(program.init.as_ref()).expect("a search has an Init");
            machine.fault(fail, &blamed.subject)
        })
    }

    fn of_variables(&mut self, machine: &mut Machine<'p, 'v>) -> Res<u64> {
        let state = &machine.next_state()[..self.terms.len()];
        if self.digester.is_some() {
            let least = self.images.as_mut().map_or(Ok(state), |images| images.least(machine, state))?;
            return Ok(self.digest(least).unwrap_or_default());
        }
        Ok(match &mut self.orbits {
            Some(orbits) => orbits.fingerprint(state),
            None => (0..)
                .zip(state.iter().flatten())
                .fold(0, |sum, (variable, value)| term(variable, value.hash()).wrapping_add(sum)),
        })
    }

    fn of_view(&mut self, machine: &mut Machine<'p, 'v>, view: &Root<'p>) -> Res<u64> {
        let evaluate = |machine: &mut Machine<'p, 'v>| {
            machine.as_successor(|m| m.value_of(view, &[]).and_then(|it| m.storable(it)))
        };
        let value = match &mut self.images {
            None => machine.with_prime(true, evaluate)?,
            Some(images) => {
                let state = machine.next_state();
                images.least(machine, state).and_then(|least| machine.in_state(least, evaluate))?
            }
        };
        Ok(self.digest(&[Some(value)]).unwrap_or(hash::mix(value.hash())))
    }

    fn digest(&mut self, values: &[Option<Value<'v>>]) -> Option<u64> {
        let digest = self.digester.as_mut()?.of(values.iter().copied().flatten());
        self.extension = self.extension.map(|_| (digest >> u64::BITS) as u64);
        Some(digest as u64)
    }
}
