//! The least image of a state under a SYMMETRY set, which a VIEW or another fingerprint function is taken of.
//!
//! States share most of their parts, so the images of interned values are cached. That is sound because an image
//! depends on the value and the permutation alone, and a hit is checked against both.

use std::cmp::Ordering;

use smallvec::SmallVec;
use tlcrs_eval::{Cache, Context, Machine, State};
use tlcrs_ir::Optimisations;
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Arena, Value, hash};

use crate::symmetry::{Image, Symmetry};

pub(crate) struct Images<'s, 'p> {
    symmetry: &'s Symmetry<'p>,
    context: &'s Context<'p>,
    /// A value and its image. For one value, each permutation has another key.
    cache: Option<Cache<'p, Option<[Value<'p>; 2]>>>,
}

impl<'s, 'p: 'v, 'v> Images<'s, 'p> {
    pub fn new(symmetry: &'s Symmetry<'p>, context: &'s Context<'p>, is_cached: bool) -> Self {
        let cache = is_cached.then(|| Cache::new(Optimisations::IMAGES, 1 << 16, &context.store.statistics));
        Self { symmetry, context, cache }
    }

    /// The least image of a state, comparing its variables in order, as TLC chooses it.
    pub fn least(&mut self, machine: &mut Machine<'p, 'v>, state: State<'v>) -> Res<State<'v>> {
        let least = machine.arena.alloc_slice(state);
        // The permutations that give the least image of the variables so far.
        let mut tied = SmallVec::<[usize; 24]>::from_iter(0..self.symmetry.order);
        for value in least.iter_mut().flatten() {
            let (original, mut kept) = (*value, 0);
            for at in 0..tied.len() {
                let image = self.of(&mut machine.arena, tied[at], original);
                let image = machine.compared(image)?;
                let order = if at == 0 { Ordering::Less } else { machine.compared(image.compare(*value))? };
                if order.is_lt() {
                    (*value, kept) = (image, 0);
                }
                if order.is_le() {
                    tied[kept] = tied[at];
                    kept += 1;
                }
            }
            tied.truncate(kept);
        }
        Ok(least)
    }

    #[inline]
    fn of(&mut self, arena: &mut Arena<'v>, permutation: usize, value: Value<'v>) -> Image<'v> {
        let key = hash::entry(permutation as u64, value.hash());
        match self.cache.as_mut().filter(|_| permutation != 0 && !value.is_scalar()).and_then(|cache| cache.get(key)) {
            _ if permutation == 0 => Ok(value),
            Some(Some([original, image])) if value.same(original) => Ok(image),
            _ => self.work_out(arena, permutation, value, key),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, arena: &mut Arena<'v>, permutation: usize, value: Value<'v>, key: u64) -> Image<'v> {
        let image =
            self.symmetry.image_by_parts(arena, permutation, value, |arena, part| self.of(arena, permutation, part))?;
        if let Some(cache) = self.cache.as_mut().filter(|_| !value.is_scalar())
            && let Some(original) = self.context.run.heap.own(value)
            && let Some(image) = self.context.shared(image)
        {
            cache.insert(key, Some([original, image]));
            return Ok(image);
        }
        Ok(image)
    }
}
