//! Fingerprints that are the same for all the states that a SYMMETRY set relates, and those of `-fp`.
//!
//! A state's [vector](super::vectors) is a sum with a term for each variable, so a successor's follows from its
//! parent's. The least hash in it stands for the state's *orbit*, which is all its images.

use tlcrs_eval::{Context, Machine, State};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Delta, Value, hash};

use super::vectors::{Slot, Vectors, add};
use crate::symmetry::Symmetry;

/// A fingerprint, and if it is wide, the rest of it.
pub(crate) type Digest = [u64; 2];

pub(crate) struct Orbits<'s, 'p> {
    vectors: Vectors<'s, 'p>,
    /// Whether each variable counts, up to the last that does.
    viewed: Vec<bool>,
    /// Whether the next two are about the state that is being expanded.
    has_parent: bool,
    /// The name and the slot of each variable's value in the last state that was loaded, and the sum of their terms.
    parent: Vec<(Option<u64>, Slot)>,
    parent_sums: Vec<u64>,
    /// The state in hand: the variables in which it differs from that one, and its vector.
    written: Vec<(usize, Slot)>,
    sums: Vec<u64>,
}

impl<'s, 'p: 'v, 'v> Orbits<'s, 'p> {
    pub fn new(
        symmetry: Option<&'s Symmetry<'p>>,
        viewed: &[bool],
        context: &Context<'p>,
        uses: Optimisations,
    ) -> Self {
        let viewed = viewed[..viewed.iter().rposition(|&is_viewed| is_viewed).map_or(0, |last| last + 1)].to_vec();
        let (parent, vectors) = (vec![Default::default(); viewed.len()], Vectors::new(symmetry, context, uses));
        let sums = vec![0; vectors.width];
        Self { vectors, viewed, has_parent: false, parent, parent_sums: sums.clone(), written: Vec::new(), sums }
    }

    /// Turns to the successors of another state.
    #[inline]
    pub fn begin(&mut self) {
        self.has_parent = false;
    }

    /// Takes a state in hand.
    pub fn take(&mut self, machine: &mut Machine<'p, 'v>, state: State<'v>) {
        self.make_room();
        self.load(machine, state);
        self.has_parent = false;
        self.sums.copy_from_slice(&self.parent_sums);
        self.written.clear();
    }

    /// Takes in hand the state that differs by `writes` from the current one.
    #[inline]
    pub fn take_successor(&mut self, machine: &mut Machine<'p, 'v>, writes: &[(u32, Delta<'v>)]) {
        let state = machine.state();
        self.make_room();
        if !std::mem::replace(&mut self.has_parent, true) {
            self.load(machine, state);
        }
        self.sums.copy_from_slice(&self.parent_sums);
        self.written.clear();
        for &(variable, value) in writes {
            let variable = variable as usize;
            let Some(&(_, old)) = self.parent.get(variable) else { continue };
            let new = self.vectors.of_variable(machine, variable, value, state[variable].zip(Some(old)));
            self.written.push((variable, new));
            if self.viewed[variable] {
                let terms = self.vectors.terms(old).iter().zip(self.vectors.terms(new));
                self.sums
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(sum, (old, new))| *sum = sum.wrapping_sub(*old).wrapping_add(*new));
            }
        }
    }

    #[inline]
    fn make_room(&mut self) {
        if self.vectors.clear_if_full() {
            self.parent.fill(Default::default());
            self.has_parent = false;
        }
    }

    fn load(&mut self, machine: &mut Machine<'p, 'v>, state: State<'v>) {
        self.parent_sums.fill(0);
        for (variable, (own, value)) in self.parent.iter_mut().zip(state).enumerate() {
            let value = value.expect("the state is complete").into();
            let name = self.vectors.name(value);
            if name.is_none() || name != own.0 {
                *own = (name, self.vectors.of_variable(machine, variable, value, None));
            }
            if self.viewed[variable] {
                add(&mut self.parent_sums, self.vectors.terms(own.1), 1);
            }
        }
    }

    /// The digest of the orbit of the viewed variables of the state in hand. It is mixed, since a minimum is not
    /// spread evenly.
    #[inline]
    pub fn least(&self) -> Digest {
        let least = match self.vectors.lanes() {
            1 => self.sums.iter().min().map(|&least| [least, 0]),
            _ => self.sums.as_chunks().0.iter().min().copied(),
        };
        least.expect("there is the identity").map(hash::mix)
    }

    /// The digest of those variables as they are. It is unlike that of any orbit.
    pub fn unpermuted(&self) -> Digest {
        [0, self.vectors.lanes() - 1].map(|lane| hash::element(self.sums[lane]))
    }

    /// The digest of one value as it is.
    pub fn of_value(&mut self, machine: &mut Machine<'p, 'v>, value: Value<'v>) -> Digest {
        self.make_room();
        let slot = self.vectors.of_variable(machine, 0, value.into(), None);
        [0, self.vectors.lanes() - 1].map(|lane| self.vectors.terms(slot)[lane])
    }

    /// Whether the hidden variables surely have no say in which image of the state in hand is the least.
    ///
    /// Images are compared variable by variable. A hidden one can only choose among the images that agree in all the
    /// variables before it, so it has no say if every permutation that fixes those fixes it too.
    #[inline]
    pub fn hidden_ones_have_no_say(&self) -> bool {
        let lanes = self.vectors.lanes();
        let is_moved = |variable: usize, at: usize| {
            let slot = self.written.iter().find(|own| own.0 == variable).map_or(self.parent[variable].1, |own| own.1);
            let terms = self.vectors.terms(slot);
            (0..lanes).any(|lane| terms[at + lane] != terms[lane])
        };
        (0..self.viewed.len()).filter(|&variable| !self.viewed[variable]).all(|hidden| {
            let has_say = |at| is_moved(hidden, at) && !(0..hidden).any(|earlier| is_moved(earlier, at));
            !(lanes..self.vectors.width).step_by(lanes).any(has_say)
        })
    }
}
