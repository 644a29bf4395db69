//! The group of permutations that a SYMMETRY set generates.

use std::cmp::Ordering;

use ahash::{AHashMap, AHashSet};
use smallvec::SmallVec;
use tlcrs_eval::{Interpreter, Machine, State};
use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Arena, Content, Form, Incomparable, Kind, Value, deeper};

/// The largest group that is accepted.
const MOST_PERMUTATIONS: usize = 1_000_000;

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

    /// The least image of a state, comparing its variables in order, as TLC chooses it.
    pub fn least_image(&self, machine: &mut Machine<'p, 'v>, state: State<'v>) -> Res<State<'v>> {
        let original: Vec<Value> = state.iter().copied().flatten().collect();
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
        let state = machine.arena.alloc_slice(state);
        state.iter_mut().zip(least).for_each(|(own, value)| *own = Some(value));
        Ok(state)
    }

    fn image(
        &self,
        arena: &mut Arena<'v>,
        permutation: usize,
        value: Value<'v>,
    ) -> Result<Value<'v>, Incomparable<'v>> {
        if value.is_scalar() {
            return Ok(self.images.get(&value.bits()).map_or(value, |images| images[permutation]));
        }
        let (mut parts, mut has_moved) = (SmallVec::<[Value; 16]>::new(), false);
        for &part in value.items().iter().chain(value.map_domain().map_or(&[][..], Value::items)) {
            let image = if part.is_scalar() {
                self.image(arena, permutation, part)
            } else {
                deeper(|| self.image(arena, permutation, part))
            }?;
            has_moved |= image != part;
            parts.push(image);
        }
        if !has_moved {
            return Ok(value);
        }
        if value.is_function() {
            let (results, keys) = parts.split_at(value.items().len());
            let entry =
                |(at, &result): (usize, &Value<'v>)| (keys.get(at).copied().unwrap_or(Value::count(at + 1)), result);
            return arena.function_of(&mut Vec::from_iter(results.iter().enumerate().map(entry)));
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
