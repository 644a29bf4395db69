//! The group of permutations that a SYMMETRY set generates.

use ahash::{AHashMap, AHashSet};
use smallvec::SmallVec;
use tlcrs_eval::{Interpreter, Machine};
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Arena, Content, Form, Incomparable, Kind, Value, deeper};

/// The largest group that is accepted.
const MOST_PERMUTATIONS: usize = 1_000_000;

/// A value under a permutation. Putting its parts in order again can fail.
pub(crate) type Image<'v> = Result<Value<'v>, Incomparable<'v>>;

/// A group of permutations of model values.
pub(crate) struct Symmetry<'p> {
    /// For each model value that some permutation moves, by its word, its image under each of them.
    pub images: AHashMap<u64, Vec<Value<'p>>>,
    pub order: usize,
    /// Permutations, by their numbers, of which all the others are compositions.
    generators: Vec<usize>,
}

impl<'p: 'v, 'v> Symmetry<'p> {
    /// The group that a set of permutations generates, unless it is trivial.
    pub fn new(machine: &mut Machine<'p, 'v>, generators: Value<'v>) -> Res<Option<Self>> {
        let (heap, generators) = (machine.context.run.heap, machine.elements(generators)?);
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
        let Some((group, generators)) = closure(&moved, generators) else {
            return Err(machine.fail(format!("The SYMMETRY set generates more than {MOST_PERMUTATIONS} permutations.")));
        };
        let column =
            |at: usize| group.iter().map(|images| heap.own(images[at]).expect("a model value is interned")).collect();
        let images = moved.iter().enumerate().map(|(at, &value)| (value.bits(), column(at))).collect();
        Ok((group.len() > 1).then_some(Symmetry { images, order: group.len(), generators }))
    }

    /// Leaves the subgroup of those permutations that do not change a constant.
    pub fn keep_those_that_fix(&mut self, constant: Value<'p>, interpreter: &mut Interpreter<'p>) {
        let mut fixes = |permutation: usize| {
            interpreter.enter(|machine, _| {
                // Descriptions that differ, as `A \cup B` and `B \cup A` do, may still list the same set.
                self.fixes(&mut machine.arena, permutation, constant)
                    || machine
                        .materialise(constant)
                        .is_ok_and(|listed| self.fixes(&mut machine.arena, permutation, listed))
            })
        };
        if self.generators.iter().all(|&generator| fixes(generator)) {
            return;
        }
        let kept: Vec<usize> = (0..self.order).filter(|&permutation| permutation == 0 || fixes(permutation)).collect();
        for images in self.images.values_mut() {
            *images = kept.iter().map(|&permutation| images[permutation]).collect();
        }
        (self.order, self.generators) = (kept.len(), (1..kept.len()).collect());
    }

    fn fixes(&self, arena: &mut Arena<'v>, permutation: usize, value: Value<'v>) -> bool {
        self.image(arena, permutation, value).is_ok_and(|image| image.same(value))
    }

    /// A value with its model values permuted.
    pub fn image(&self, arena: &mut Arena<'v>, permutation: usize, value: Value<'v>) -> Image<'v> {
        self.image_by_parts(arena, permutation, value, |arena, part| self.image(arena, permutation, part))
    }

    /// The image of a value, given a way to those of its parts that are no scalars.
    #[inline]
    pub fn image_by_parts(
        &self,
        arena: &mut Arena<'v>,
        permutation: usize,
        value: Value<'v>,
        mut of_part: impl FnMut(&mut Arena<'v>, Value<'v>) -> Image<'v>,
    ) -> Image<'v> {
        let of_scalar = |scalar: Value<'v>| match scalar.kind() {
            Kind::Model => self.images.get(&scalar.bits()).map_or(scalar, |images| images[permutation]),
            _ => scalar,
        };
        if value.is_scalar() {
            return Ok(of_scalar(value));
        }
        let mut image =
            |part: Value<'v>| if part.is_scalar() { Ok(of_scalar(part)) } else { deeper(|| of_part(arena, part)) };
        let mut parts = SmallVec::<[Value; 16]>::from_slice(value.items());
        parts.iter_mut().try_for_each(|part| image(*part).map(|moved| *part = moved))?;
        if let Some(domain) = value.map_domain() {
            let mut entries = SmallVec::<[(Value, Value); 16]>::new();
            domain
                .items()
                .iter()
                .zip(&parts)
                .try_for_each(|(&key, &result)| image(key).map(|key| entries.push((key, result))))?;
            if entries.iter().map(|entry| entry.0).ne(domain.items().iter().copied()) {
                return arena.function_of(&mut entries);
            }
        }
        if parts[..] == *value.items() {
            return Ok(value);
        }
        if value.is_function() {
            return Ok(match value.map_domain() {
                Some(domain) => arena.function(domain, &parts),
                None => arena.tuple(&parts),
            });
        }
        match value.form() {
            // Its parts are in no order, so if they are the same ones it is the same set.
            Some(Form::Listed) if contents(&parts) == contents(value.items()) => Ok(value),
            Some(form) => Ok(arena.symbolic(form, &parts)),
            None => arena.set(&mut parts),
        }
    }
}

fn contents<'v>(values: &[Value<'v>]) -> AHashSet<Content<'v>> {
    values.iter().copied().map(Content).collect()
}

/// All compositions of the generators, each as the images of `moved`, and the numbers of a few that
/// generate the rest. The identity comes first.
fn closure<'v>(moved: &[Value<'v>], generators: &[Value<'v>]) -> Option<(Vec<Vec<Value<'v>>>, Vec<usize>)> {
    let apply = |generator: Value<'v>, images: &[Value<'v>]| -> Vec<Value<'v>> {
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
    let needed: Vec<_> = needed.iter().map(|&generator| apply(generator, moved)).collect();
    let numbers = (0..group.len()).filter(|&number| needed.contains(&group[number])).collect();
    Some((group, numbers))
}
