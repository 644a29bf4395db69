//! The fingerprint of a successor: of the state itself, of its VIEW, or of its orbit.

use tlcrs_engine::{Expansion, Fingerprint};
use tlcrs_value::{Cell, Digester, Value, hash};

use super::change::Effect;
use super::fence::Fence;
use super::keys::Keys;
use super::orbits::Orbits;
use crate::machine::{Machine, Res};
use crate::split::{Check, Program};
use crate::symmetry::Symmetry;
use crate::{Checker, Fault, Settings};

pub(super) struct Identifier<'s, 'p> {
    program: &'s Program<'p>,
    orbits: Option<Orbits<'s>>,
    /// Each variable's hash and term in the parent's fingerprint, and the sum of those terms.
    terms: Vec<(u64, u64)>,
    parent: u64,
    independent: Option<Box<Independent>>,
}

/// A fingerprint function that the user has asked for, in place of the incremental one.
struct Independent {
    digester: Digester,
    wide: bool,
    /// The upper half of the last digest.
    extension: u64,
    cells: Vec<Cell>,
}

impl Independent {
    fn new(settings: &Settings) -> Option<Box<Self>> {
        let (seed, wide) = (settings.fingerprint_function, settings.wide_fingerprints);
        (seed != 0 || wide)
            .then(|| Box::new(Self { digester: Digester::new(seed), wide, extension: 0, cells: Vec::new() }))
    }

    fn of(&mut self, values: impl Iterator<Item = Value>) -> u64 {
        let digest = self.digester.of(values);
        self.extension = (digest >> u64::BITS) as u64;
        digest as u64
    }

    fn of_next_state(&mut self, machine: &mut Machine, symmetry: Option<&Symmetry>) -> Res<u64> {
        let (mut cells, mut fingerprint) = (std::mem::take(&mut self.cells), 0);
        machine.transient(|machine| {
            machine.next_state(&mut cells)?;
            if let Some(symmetry) = symmetry {
                symmetry.least_image(machine, &mut cells)?;
            }
            fingerprint = self.of(cells.iter().filter_map(|cell| cell.value()));
            Ok(true)
        })?;
        self.cells = cells;
        Ok(fingerprint)
    }
}

#[inline]
pub(super) fn term(variable: usize, cell: Cell) -> u64 {
    hash::entry(variable as u64 + 1, cell.hash())
}

impl<'s, 'p> Identifier<'s, 'p> {
    pub fn new(checker: &'s Checker<'p>) -> Self {
        let (program, context) = (&checker.program, &checker.context);
        let orbits = program.symmetry.as_ref().map(|symmetry| Orbits::new(symmetry, context.settings.optimise));
        Self {
            program,
            orbits,
            terms: vec![(0, 0); context.model.variables.len()],
            parent: 0,
            independent: Independent::new(&context.settings),
        }
    }

    /// Whether a fingerprint follows from the hashes of the changes alone.
    #[inline]
    pub fn is_incremental(&self) -> bool {
        self.program.view.is_none() && self.orbits.is_none() && self.independent.is_none()
    }

    /// Gives the last successor the rest of the last fingerprint, if that is wide.
    #[inline]
    pub fn widen(&self, out: &mut Expansion<Fault>) {
        if let Some(independent) = self.independent.as_ref().filter(|independent| independent.wide) {
            out.extensions.resize(out.successors.len(), independent.extension);
        }
    }

    /// Starts on the successors of the machine's current state, and returns its plain fingerprint.
    #[inline]
    pub fn begin(&mut self, machine: &Machine<'p>) -> u64 {
        self.parent = 0;
        for (variable, (own, &cell)) in self.terms.iter_mut().zip(machine.state()).enumerate() {
            *own = (cell.hash(), term(variable, cell));
            self.parent = self.parent.wrapping_add(own.1);
        }
        self.parent
    }

    /// The fingerprint of the machine's next state, which differs from the current one by `writes`.
    #[inline]
    pub fn of_step(&mut self, machine: &mut Machine<'p>, writes: &[(u32, Cell)]) -> Result<Fingerprint, Fault> {
        if !machine.optimise || self.program.view.is_some() || self.independent.is_some() {
            return self.of_next_state(machine);
        }
        if let Some(orbits) = &mut self.orbits {
            return Ok(Fingerprint(orbits.after(machine, self.parent, writes)));
        }
        Ok(Fingerprint(writes.iter().fold(self.parent, |sum, &(variable, cell)| {
            let variable = variable as usize;
            sum.wrapping_sub(self.terms[variable].1).wrapping_add(term(variable, cell))
        })))
    }

    /// The plain fingerprint of the state after a remembered step, and the variables that it changes,
    /// if the fence allows that state.
    #[inline(always)]
    pub fn of_effects(&self, effects: &[Effect], keys: &Keys, fence: &Fence) -> Option<(Fingerprint, u64)> {
        let (mut sum, mut shift, mut changed) = (self.parent, 0u64, 0);
        for effect in effects {
            let (hash, old) = self.terms[effect.variable as usize];
            shift = shift.wrapping_add(effect.shift(hash, keys));
            if effect.closes {
                let new = hash::entry(u64::from(effect.variable) + 1, hash.wrapping_add(shift));
                if !fence.allows(effect.variable, new) && shift != 0 {
                    return None;
                }
                changed |= u64::from(shift != 0).wrapping_shl(effect.variable);
                (sum, shift) = (sum.wrapping_sub(old).wrapping_add(new), 0);
            }
        }
        Some((Fingerprint(sum), changed))
    }

    pub fn of_next_state(&mut self, machine: &mut Machine<'p>) -> Result<Fingerprint, Fault> {
        let program = self.program;
        let variables = self.terms.len() as u32;
        let fingerprint = match (&program.view, &mut self.independent, &mut self.orbits) {
            (Some(view), ..) => self.of_view(machine, view),
            (None, Some(independent), _) => independent.of_next_state(machine, program.symmetry.as_ref()),
            (None, None, Some(orbits)) => orbits.fingerprint(machine, variables),
            (None, None, None) => {
                let terms = (0..variables).map(|variable| term(variable as usize, machine.next_cell(variable)));
                Ok(terms.fold(0, u64::wrapping_add))
            }
        };
        fingerprint.map(Fingerprint).map_err(|fail| {
            let blamed = program.view.as_ref().or(program.init.as_ref()).expect("a search has an Init");
            machine.fault(fail, &blamed.subject)
        })
    }

    fn of_view(&mut self, machine: &mut Machine<'p>, view: &Check<'p>) -> Res<u64> {
        let mut hash = 0;
        let mut evaluate = |machine: &mut Machine<'p>| {
            let value = machine.eval_root(view.root)?;
            let value = machine.storable(value)?;
            hash = self
                .independent
                .as_mut()
                .map_or(hash::mix(value.hash()), |independent| independent.of([value].into_iter()));
            Ok(true)
        };
        machine.transient(|machine| match &self.program.symmetry {
            None => machine.as_successor(|machine| machine.with_prime(true, evaluate)),
            Some(symmetry) => {
                let mut state = Vec::new();
                machine.next_state(&mut state)?;
                symmetry.least_image(machine, &mut state)?;
                machine.in_state(&mut state, |machine| machine.as_successor(&mut evaluate))
            }
        })?;
        Ok(hash)
    }
}
