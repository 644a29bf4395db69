//! The fingerprint of a successor: of the state itself, of its VIEW, or of its orbit.
//!
//! A state's *plain* fingerprint is a sum with a term for each variable, so that of a successor follows
//! from its parent's and the variables that change. A VIEW that only lists variables leaves out some terms.
//!
//! Under SYMMETRY, the VIEW is that of the state's least image, as in TLC. Most often it is then the least image of
//! the listed variables too, and so has the fingerprint of their orbit, for which no image is needed.

use tlcrs_engine::{Expansion, Fingerprint};
use tlcrs_eval::{Fault, Machine, Root, State, is_same};
use tlcrs_ir::Optimisations;
use tlcrs_library::Res;
use tlcrs_value::{Delta, Value, hash};

use crate::caches::constraints::ConstraintCache;
use crate::caches::images::Images;
use crate::caches::keys::Keys;
use crate::caches::orbits::{Digest, Orbits};
use crate::caches::successors::{SuccessorCache, Writes};
use crate::compiled::Compiled;
use crate::plan::search::Plan;
use crate::split::program::Program;

pub(super) struct Fingerprinter<'s, 'p> {
    program: &'s Program<'p>,
    /// Under SYMMETRY, or if the user has asked for another function than the plain sum.
    orbits: Option<Box<Orbits<'s, 'p>>>,
    /// Under SYMMETRY with a VIEW.
    images: Option<Box<Images<'s, 'p>>>,
    parent: Parent,
    /// Whether a successor's fingerprint is worked out from its parent's.
    follows_parent: bool,
    /// If fingerprints are wide, the upper half of the last.
    extension: Option<u64>,
}

/// The state that is being expanded.
pub(super) struct Parent {
    variables: Vec<Variable>,
    /// The sums of the terms of all variables, and of those in the VIEW.
    plain: u64,
    viewed: u64,
}

#[derive(Clone, Copy)]
struct Variable {
    hash: u64,
    term: u64,
    /// All ones if it is in the VIEW, and otherwise zero.
    mask: u64,
}

/// The term of a variable whose value has this hash.
#[inline]
pub(super) fn term(variable: u32, hash: u64) -> u64 {
    hash::entry(u64::from(variable) + 1, hash)
}

impl<'s, 'p: 'v, 'v> Fingerprinter<'s, 'p> {
    pub fn new(Compiled { program, context, .. }: &'s Compiled<'p>, plan: &Plan) -> Self {
        let (settings, symmetry) = (&context.run.settings, program.symmetry.as_ref());
        let viewed = program.viewed.clone().unwrap_or_else(|| vec![true; context.run.model.variables.len()]);
        let is_seeded = settings.fingerprint_function != 0 || settings.wide_fingerprints;
        let is_computed = program.view.is_some() && program.viewed.is_none();
        let images = symmetry.filter(|_| program.view.is_some());
        Self {
            program,
            orbits: (is_seeded || symmetry.is_some() && !is_computed).then(|| {
                Box::new(Orbits::new(symmetry.filter(|_| !is_computed), &viewed, context, plan.optimisations))
            }),
            images: images.map(|it| Box::new(Images::new(it, context, plan.uses(Optimisations::IMAGES)))),
            parent: Parent::new(&viewed),
            follows_parent: plan.uses(Optimisations::EDITS)
                && !is_computed
                && (program.view.is_none() || plan.uses(Optimisations::VIEWS)),
            extension: settings.wide_fingerprints.then_some(0),
        }
    }

    /// Whether a fingerprint can follow from a step's changes, without its next state.
    #[inline]
    pub fn is_incremental(&self) -> bool {
        self.follows_parent && self.extension.is_none()
    }

    /// Whether a fingerprint is the sum that [`Parent::after`] gives.
    #[inline(always)]
    pub fn is_sum(&self) -> bool {
        self.orbits.is_none()
    }

    #[inline(always)]
    pub fn parent(&self) -> &Parent {
        &self.parent
    }

    /// Gives the last successor the rest of the last fingerprint, if that is wide.
    #[inline]
    pub fn widen(&self, out: &mut Expansion<Fault>) {
        if let Some(extension) = self.extension {
            out.extensions.resize(out.successors.len(), extension);
        }
    }

    /// Starts on the successors of a state, and returns its plain fingerprint. That is most often a sibling of the
    /// last, so only the variables that differ are worked on, and `differs` is told of each.
    #[inline(always)]
    pub fn begin(&mut self, state: State<'v>, mut differs: impl FnMut(usize, Value<'v>)) -> u64 {
        let Parent { variables, plain, viewed } = &mut self.parent;
        for (variable, (own, value)) in variables.iter_mut().zip(state).enumerate() {
            let value = value.expect("the state is complete");
            if value.hash() != own.hash {
                let new = term(variable as u32, value.hash());
                let shift = new.wrapping_sub(own.term);
                (own.hash, own.term) = (value.hash(), new);
                (*plain, *viewed) = (plain.wrapping_add(shift), viewed.wrapping_add(shift & own.mask));
                differs(variable, value);
            }
        }
        self.orbits.iter_mut().for_each(|orbits| orbits.begin());
        *plain
    }

    /// The fingerprint of the machine's next state, which differs from the current one by `writes`.
    #[inline]
    pub fn of_step(&mut self, machine: &mut Machine<'p, 'v>, writes: &Writes<'v>) -> Result<Fingerprint, Fault> {
        self.follows_parent
            .then(|| self.of_writes(machine, writes))
            .flatten()
            .map_or_else(|| self.of_next_state(machine), Ok)
    }

    /// The same without that state, unless it takes its least image.
    #[inline]
    pub fn of_writes(&mut self, machine: &mut Machine<'p, 'v>, writes: &Writes<'v>) -> Option<Fingerprint> {
        let Some(orbits) = &mut self.orbits else {
            let shifts =
                writes.iter().map(|&(at, new)| self.parent.shift(at, new) & self.parent.variables[at as usize].mask);
            return Some(Fingerprint(shifts.fold(self.parent.viewed, u64::wrapping_add)));
        };
        orbits.take_successor(machine, writes);
        let digest = (self.images.is_none() || orbits.hidden_ones_have_no_say()).then(|| orbits.least())?;
        Some(self.fingerprint(digest))
    }

    /// The plain fingerprint of the state that differs by these writes from the current one.
    #[inline]
    pub fn plain(&self, writes: impl Iterator<Item = (u32, Delta<'v>)>) -> u64 {
        writes.fold(self.parent.plain, |sum, (variable, new)| sum.wrapping_add(self.parent.shift(variable, new)))
    }

    /// The fingerprint of the machine's next state, worked out from that alone.
    pub fn of_next_state(&mut self, machine: &mut Machine<'p, 'v>) -> Result<Fingerprint, Fault> {
        // Building a delta keeps all that its scope allocates, so that is done before the scope.
        let (program, state) = (self.program, machine.next_state());
        let digest = machine.scope(|machine, _| match (&program.view, &program.viewed) {
            (Some(view), None) => self.of_view(machine, state, &view.root),
            _ => self.of_variables(machine, state),
        });
        digest.map(|digest| self.fingerprint(digest)).map_err(|fail| {
            let blamed = program.view.as_ref().or(program.init.as_ref()).expect("a search has an Init");
            machine.fault(fail, &blamed.subject)
        })
    }

    fn of_variables(&mut self, machine: &mut Machine<'p, 'v>, state: State<'v>) -> Res<Digest> {
        let variables = &self.parent.variables;
        let Some(orbits) = &mut self.orbits else {
            let own = (0..).zip(variables).zip(state.iter().flatten());
            return Ok([
                own.fold(0, |sum, ((at, own), value)| (term(at, value.hash()) & own.mask).wrapping_add(sum)),
                0,
            ]);
        };
        let Some(images) = &mut self.images else {
            orbits.take(machine, state);
            return Ok(orbits.least());
        };
        let least = images.least(machine, state)?;
        let view = machine.arena.alloc_slice(least);
        view.iter_mut().zip(variables).filter(|(_, own)| own.mask == 0).for_each(|(value, _)| *value = None);
        let is_least = is_same(images.least(machine, view)?, view);
        orbits.take(machine, least);
        Ok(if is_least { orbits.least() } else { orbits.unpermuted() })
    }

    fn of_view(&mut self, machine: &mut Machine<'p, 'v>, state: State<'v>, view: &Root<'p>) -> Res<Digest> {
        let evaluate = |machine: &mut Machine<'p, 'v>| {
            machine.as_successor(|m| m.value_of(view, &[]).and_then(|it| m.storable(it)))
        };
        let value = match &mut self.images {
            None => machine.with_prime(true, evaluate)?,
            Some(images) => images.least(machine, state).and_then(|least| machine.in_state(least, evaluate))?,
        };
        Ok(self.orbits.as_mut().map_or([hash::mix(value.hash()), 0], |orbits| orbits.of_value(machine, value)))
    }

    #[inline]
    fn fingerprint(&mut self, [fingerprint, extension]: Digest) -> Fingerprint {
        self.extension = self.extension.map(|_| extension);
        Fingerprint(fingerprint)
    }
}

impl Parent {
    /// A state in which every hash is zero.
    fn new(viewed: &[bool]) -> Self {
        let variable = |(at, &is_viewed): (u32, &bool)| Variable {
            hash: 0,
            term: term(at, 0),
            mask: u64::from(is_viewed).wrapping_neg(),
        };
        let variables = Vec::from_iter((0..).zip(viewed).map(variable));
        let sum =
            |mask: fn(&Variable) -> u64| variables.iter().fold(0, |sum, own| (own.term & mask(own)).wrapping_add(sum));
        Self { plain: sum(|_| u64::MAX), viewed: sum(|own| own.mask), variables }
    }

    /// What a variable's new value adds to the sum.
    #[inline]
    fn shift(&self, variable: u32, new: Delta) -> u64 {
        term(variable, new.hash()).wrapping_sub(self.variables[variable as usize].term)
    }

    /// The sum after a cached step, and the variables that it changes, if the constraint cache allows that state.
    #[inline(always)]
    pub fn after(
        &self,
        cache: &SuccessorCache,
        step: u32,
        keys: &Keys,
        constraints: &mut ConstraintCache,
    ) -> Option<(Fingerprint, u64)> {
        let (mut sum, mut shift, mut changed) = (self.viewed, 0u64, 0);
        for effect in cache.effects(step) {
            let old = self.variables[effect.variable as usize];
            shift = shift.wrapping_add(effect.shift(old.hash, keys));
            if effect.is_last {
                let new = term(effect.variable, old.hash.wrapping_add(shift));
                if !constraints.allows(effect.variable, new) && shift != 0 {
                    return None;
                }
                changed |= u64::from(shift != 0).wrapping_shl(effect.variable);
                (sum, shift) = (sum.wrapping_add(new.wrapping_sub(old.term) & old.mask), 0);
            }
        }
        Some((Fingerprint(sum), changed))
    }
}
