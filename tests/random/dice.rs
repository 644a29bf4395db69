//! The source of a generator's choices, which records them so that a failure can be shrunk.
//!
//! A generator makes zero its simplest choice, and draws each part of its result in a
//! [`Dice::part`]. A part can then be emptied or replaced without disturbing the others.

use std::cell::RefCell;

/// Parts nested deeper than this get the simplest choices, so that every generator ends.
const DEEPEST: usize = 60;

/// The choices of one part, and the parts inside it.
#[derive(Clone, Default, PartialEq)]
pub struct Script {
    rolls: Vec<usize>,
    parts: Vec<Script>,
}

pub struct Dice {
    random: Option<RefCell<fastrand::Rng>>,
    /// For each open part: the choices to repeat, and those made so far.
    open: RefCell<Vec<(Script, Script)>>,
}

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self { random: Some(fastrand::Rng::with_seed(seed).into()), open: vec![Default::default()].into() }
    }

    /// Repeats a script, and chooses zero wherever that has nothing to say.
    fn replaying(script: Script) -> Self {
        Self { random: None, open: vec![(script, Script::default())].into() }
    }

    pub fn is_replaying(&self) -> bool {
        self.random.is_none()
    }

    pub fn into_script(self) -> Script {
        self.open.into_inner().remove(0).1
    }

    pub fn below(&self, bound: usize) -> usize {
        let mut open = self.open.borrow_mut();
        let too_deep = open.len() > DEEPEST;
        let (given, made) = open.last_mut().expect("the root stays open");
        let roll = match &self.random {
            _ if too_deep => 0,
            Some(random) => random.borrow_mut().usize(..bound),
            None => given.rolls.get(made.rolls.len()).map_or(0, |r| r % bound),
        };
        made.rolls.push(roll);
        roll
    }

    pub fn one_in(&self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Clone>(&self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn part<T>(&self, draw: impl FnOnce() -> T) -> T {
        let mut open = self.open.borrow_mut();
        let (given, made) = open.last_mut().expect("the root stays open");
        let inner = given.parts.get_mut(made.parts.len()).map(std::mem::take);
        open.push((inner.unwrap_or_default(), Script::default()));
        drop(open);
        let result = draw();
        let mut open = self.open.borrow_mut();
        let (_, done) = open.pop().expect("it was pushed above");
        let (_, made) = open.last_mut().expect("the root stays open");
        made.parts.push(done);
        result
    }

    /// A part that is there once in so many times.
    pub fn maybe<T>(&self, odds: usize, draw: impl FnOnce() -> T) -> Option<T> {
        self.part(|| self.one_in(odds).then(|| self.part(draw)))
    }

    /// `least` parts, and each of the others up to `most` half of the time.
    pub fn several<T>(&self, least: usize, most: usize, mut draw: impl FnMut() -> T) -> Vec<T> {
        let item = |at| match at < least {
            true => Some(self.part(&mut draw)),
            false => self.maybe(2, &mut draw),
        };
        self.part(|| (0..most).filter_map(item).collect())
    }
}

impl Script {
    fn size(&self) -> usize {
        let own = self.rolls.iter().filter(|&&roll| roll != 0).count();
        own + self.parts.iter().map(Script::size).sum::<usize>()
    }

    /// The part with this number in preorder.
    fn nth(&mut self, number: &mut usize) -> Option<&mut Script> {
        if *number == 0 {
            return Some(self);
        }
        *number -= 1;
        self.parts.iter_mut().find_map(|part| part.nth(number))
    }

    fn simpler(&self) -> Vec<Script> {
        let zeroed = (0..self.rolls.len()).map(|at| {
            let mut script = self.clone();
            script.rolls[at] = 0;
            script
        });
        let inner = self.parts.iter().flat_map(|part| &part.parts);
        let inner = self.parts.iter().chain(inner).cloned();
        let all = [Script::default()].into_iter().chain(inner).chain(zeroed);
        all.filter(|script| script.size() < self.size()).collect()
    }
}

/// The complaint about the simplest script that still fails.
pub fn shrink(mut script: Script, mut complaint: String, test: impl Fn(&Dice) -> Result<(), String>) -> String {
    let (mut number, mut size_at_start) = (0, script.size());
    loop {
        let Some(part) = script.nth(&mut number.clone()) else {
            if script.size() == size_at_start {
                return complaint;
            }
            (number, size_at_start) = (0, script.size());
            continue;
        };
        let failing = part.simpler().into_iter().find_map(|simpler| {
            let mut candidate = script.clone();
            *candidate.nth(&mut number.clone())? = simpler;
            let dice = Dice::replaying(candidate);
            Some((test(&dice).err()?, dice.into_script()))
        });
        match failing {
            Some(found) => (complaint, script) = found,
            None => number += 1,
        }
    }
}

#[test]
fn a_generator_that_always_goes_deeper_still_ends() {
    fn nesting(dice: &Dice) -> usize {
        if dice.below(usize::MAX) == 0 { 0 } else { 1 + dice.part(|| nesting(dice)) }
    }
    assert_eq!(nesting(&Dice::seeded(0)), DEEPEST);
}
