//! Fingerprints that are the same for all the states that a SYMMETRY set relates.

use std::cmp::Ordering;

use ahash::{AHashMap, AHashSet};
use tlcrs_value::{Arena, Cell, Kind, Value, deeper, hash};

use crate::machine::{Machine, Res};

/// The largest group that is accepted.
const MOST_PERMUTATIONS: usize = 1_000_000;
/// The words that a worker spends on remembering the hashes of values' images.
const CACHE_WORDS: usize = 1 << 17;

/// A group of permutations of model values.
pub(crate) struct Symmetry {
    /// For each model value that some permutation moves, its image under each of them.
    images: AHashMap<Value, Vec<Value>>,
    order: usize,
}

impl Symmetry {
    /// The group that a set of permutations generates, unless it is trivial.
    pub fn new(machine: &mut Machine, generators: Value) -> Res<Option<Symmetry>> {
        let generators = machine.elements(generators)?;
        let mut moved = Vec::new();
        for &generator in generators {
            let domain = generator.map_domain().map_or(&[][..], Value::items);
            let onto = domain.iter().all(|value| value.kind() == Kind::Model && generator.items().contains(value));
            if !generator.is_function() || !onto || domain.len() != generator.items().len() {
                return Err(machine
                    .unexpected("each element of the SYMMETRY set to be a permutation of model values", generator));
            }
            moved.extend(domain.iter().filter(|value| !moved.contains(*value)).collect::<Vec<_>>());
        }
        let Some(group) = closure(&moved, generators) else {
            return Err(machine.fail(format!("The SYMMETRY set generates more than {MOST_PERMUTATIONS} permutations.")));
        };
        let column = |at: usize| group.iter().map(|images| images[at]).collect();
        let images = moved.iter().enumerate().map(|(at, &value)| (value, column(at))).collect();
        Ok((group.len() > 1).then_some(Symmetry { images, order: group.len() }))
    }

    /// The least image of a state, comparing its variables in order, as TLC chooses it.
    pub fn least_image(&self, machine: &mut Machine, state: &mut [Cell]) -> Res<()> {
        let original: Vec<Value> = state.iter().filter_map(|cell| cell.value()).collect();
        let mut least = original.clone();
        for permutation in 1..self.order {
            let (mut image, mut order) = (Vec::new(), Ordering::Equal);
            for (&value, &best) in original.iter().zip(&least) {
                let moved = self.image(&mut machine.arena, permutation, value);
                image.push(machine.compared(moved)?);
                if order.is_eq() {
                    order = machine.compared(image[image.len() - 1].compare(best))?;
                }
                if order.is_gt() {
                    break;
                }
            }
            if order.is_lt() {
                least = image;
            }
        }
        state.iter_mut().zip(least).for_each(|(cell, value)| *cell = value.into());
        Ok(())
    }

    fn image(&self, arena: &mut Arena, permutation: usize, value: Value) -> Result<Value, tlcrs_value::Incomparable> {
        if value.is_scalar() {
            return Ok(self.images.get(&value).map_or(value, |images| images[permutation]));
        }
        let mut image = |part| deeper(|| self.image(arena, permutation, part));
        if value.is_function() {
            let entries = value.entries().map(|(key, result)| Ok((image(key)?, image(result)?)));
            let mut entries: Vec<_> = entries.collect::<Result<_, _>>()?;
            return arena.function_of(&mut entries);
        }
        let mut elements: Vec<_> = value.items().iter().copied().map(image).collect::<Result<_, _>>()?;
        arena.set(&mut elements)
    }
}

/// All compositions of the generators, each as the images of `moved`. The identity comes first.
fn closure(moved: &[Value], generators: &[Value]) -> Option<Vec<Vec<Value>>> {
    let apply = |generator: Value, images: &[Value]| -> Vec<Value> {
        images.iter().map(|&value| generator.get(value).unwrap_or(value)).collect()
    };
    let mut group = vec![moved.to_vec()];
    let mut known: AHashSet<_> = group.iter().cloned().collect();
    let mut needed = Vec::new();
    for &generator in generators {
        if known.contains(&apply(generator, moved)) {
            continue;
        }
        needed.push(generator);
        let mut next = 0;
        while next < group.len() {
            for &step in &needed {
                let product = apply(step, &group[next]);
                if known.insert(product.clone()) {
                    group.push(product);
                }
            }
            next += 1;
            if group.len() > MOST_PERMUTATIONS {
                return None;
            }
        }
    }
    Some(group)
}

/// Hashes a state under every permutation at once, without building any image. A hash is a sum over
/// unordered parts, so a value's hashes follow from those of its parts, and are remembered.
pub(crate) struct Orbits<'s> {
    symmetry: &'s Symmetry,
    /// Rows of a value's own hash followed by its hash under each permutation.
    cache: Vec<u64>,
    rows: usize,
    /// Rows of hashes under each permutation, for the values that are being worked on.
    stack: Vec<u64>,
}

impl<'s> Orbits<'s> {
    pub fn new(symmetry: &'s Symmetry, remember: bool) -> Self {
        let rows = if remember { (CACHE_WORDS / (symmetry.order + 1)).max(64).next_power_of_two() } else { 0 };
        Self { symmetry, cache: vec![0; rows * (symmetry.order + 1)], rows, stack: Vec::new() }
    }

    /// The fingerprint of the next state's orbit.
    pub fn fingerprint(&mut self, machine: &mut Machine, variables: u32) -> Res<u64> {
        let order = self.symmetry.order;
        self.stack.clear();
        self.stack.resize(order, 0);
        for variable in 0..variables {
            if !self.push_known(machine.next_cell(variable).hash()) {
                self.push(machine.next_value(variable)?);
            }
            self.add_top(|image| hash::entry(u64::from(variable), image));
        }
        Ok(hash::mix(self.stack.iter().copied().min().unwrap_or_default()))
    }

    fn row(&self, hash: u64) -> Option<usize> {
        (self.rows > 0).then(|| ((hash >> 20) as usize & (self.rows - 1)) * (self.symmetry.order + 1))
    }

    #[inline]
    fn push_known(&mut self, hash: u64) -> bool {
        let row = self.row(hash).filter(|&row| self.cache[row] == hash);
        row.inspect(|row| self.stack.extend_from_slice(&self.cache[row + 1..][..self.symmetry.order])).is_some()
    }

    /// Pushes a row with the value's hash under each permutation.
    fn push(&mut self, value: Value) {
        let (order, start) = (self.symmetry.order, self.stack.len());
        if value.is_scalar() {
            match (value.kind() == Kind::Model).then(|| self.symmetry.images.get(&value)).flatten() {
                Some(images) => self.stack.extend(images.iter().map(|image| image.hash())),
                None => self.stack.resize(start + order, value.hash()),
            }
            return;
        }
        if self.push_known(value.hash()) {
            return;
        }
        self.stack.resize(start + order, hash::mix(value.is_function().into()) ^ 1);
        for (at, &item) in value.items().iter().enumerate() {
            deeper(|| self.push(item));
            if value.is_function() {
                deeper(|| self.push(value.key(at)));
                let (results, keys) = self.stack[start + order..].split_at_mut(order);
                results.iter_mut().zip(keys).for_each(|(result, key)| *result = hash::entry(*key, *result));
                self.stack.truncate(start + 2 * order);
                self.add_top(|term| term);
            } else {
                self.add_top(hash::element);
            }
        }
        if let Some(row) = self.row(value.hash()) {
            self.cache[row] = value.hash();
            self.cache[row + 1..][..order].copy_from_slice(&self.stack[start..]);
        }
    }

    /// Pops a row, and adds a term for each of its hashes to the row below.
    #[inline]
    fn add_top(&mut self, term: impl Fn(u64) -> u64) {
        let top = self.stack.len() - self.symmetry.order;
        let (below, hashes) = self.stack[top - self.symmetry.order..].split_at_mut(self.symmetry.order);
        below.iter_mut().zip(hashes).for_each(|(sum, hash)| *sum = sum.wrapping_add(term(*hash)));
        self.stack.truncate(top);
    }
}
