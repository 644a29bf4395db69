//! One change that a cached step makes to a variable, and what that does to the variable's hash.

use smallvec::SmallVec;
use tlcrs_eval::Machine;
use tlcrs_value::{Arena, Delta, Edit, Kind, Value, hash};

use super::elements::NO_ELEMENT;
use super::keys::Keys;

#[derive(Clone, Copy)]
pub(super) enum Change<'p> {
    /// Gives the variable this value.
    Replace(Value<'p>),
    /// Puts one entry, or adds or removes one element.
    Edit(Edit<'p>),
    /// Changes some entries of the row at this position, as `![a][b]` does, and leaves its others.
    Within(u32, Patch<'p>),
    /// Puts these items after the end of a sequence.
    Append(Value<'p>),
    /// Gives a bag the one entry of this function, whether or not it has that key.
    Amend(Value<'p>),
}

/// New results for some entries of a row: a tuple of each position and its result in turn.
#[derive(Clone, Copy)]
pub(super) struct Patch<'p>(Value<'p>);

/// What a change does to its variable's hash, in any state that it fits.
#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub variable: u32,
    /// The element that it adds or removes, by its number in [`Keys::present`]. The key need not say whether
    /// the set has it, so the shift is made only if its presence equals `if_present`: to add an element that
    /// is there changes nothing. Any other change has [`NO_ELEMENT`], which is never present.
    element: u32,
    shift: u64,
    /// The row whose hash it shifts, or [`NO_ROW`] if it shifts the variable's.
    row: u32,
    if_present: bool,
    replaces: bool,
    /// Whether it is the last for its variable.
    pub is_last: bool,
}

const NO_ROW: u32 = u32::MAX;

impl<'p: 'v, 'v> Change<'p> {
    /// The replacement of a variable's value, unless there is no room for the new one.
    pub fn replacement(variable: u32, new: Delta<'v>, machine: &mut Machine<'p, 'v>) -> Option<(Effect, Self)> {
        let value = machine.arena.build(new);
        let value = machine.shared(value)?;
        Some((Effect { replaces: true, ..Effect::always(variable, value.hash()) }, Self::Replace(value)))
    }

    /// An edit of a variable's present value. `in_rows` says that the key holds only a part of an edited row,
    /// so that the change must leave the rest of that row as it is.
    pub fn edit(
        variable: u32,
        old: Value<'v>,
        edit: Edit<'v>,
        in_rows: bool,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<(Effect, Self)> {
        let old = Delta::from(old);
        let fixed = Effect::always(variable, old.shift(edit));
        let (element, removes) = match edit {
            Edit::Put(at, result) => {
                let before = old.result(at as usize);
                let row = in_rows.then(|| keys.row(variable, old.origin().key(at as usize))).flatten();
                return Some(match row.filter(|_| have_one_domain(before, result)) {
                    Some(row) => {
                        let effect = Effect { row, shift: result.hash().wrapping_sub(before.hash()), ..fixed };
                        (effect, Self::Within(at, Patch::between(before, result, machine)?))
                    }
                    None => (fixed, Self::Edit(Edit::Put(at, machine.shared(result)?))),
                });
            }
            Edit::Add(element) => (machine.shared(element)?, false),
            Edit::Remove(element) => (machine.shared(element)?, true),
        };
        let term = hash::element(element.hash());
        let effect = match keys.number(variable, element, machine)? {
            NO_ELEMENT => fixed,
            element if removes => Effect { element, shift: term.wrapping_neg(), if_present: true, ..fixed },
            element => Effect { element, shift: term, ..fixed },
        };
        Some((effect, Self::Edit(if removes { Edit::Remove(element) } else { Edit::Add(element) })))
    }

    /// What was put after the end of a sequence, if that is how it has changed.
    pub fn appendage(
        variable: u32,
        old: Value<'v>,
        new: Value<'v>,
        machine: &mut Machine<'p, 'v>,
    ) -> Option<(Effect, Self)> {
        let (kept, more) = new.items().split_at_checked(old.items().len()).filter(|_| new.kind() == Kind::Tuple)?;
        let more = (kept == old.items()).then(|| machine.arena.tuple(more))?;
        Some((Effect::always(variable, new.hash().wrapping_sub(old.hash())), Self::Append(machine.shared(more)?)))
    }

    /// Hands on each entry in which a bag has changed, if its new keys are known to be comparable with the others.
    pub fn amendments(
        variable: u32,
        [old, new]: [Value<'v>; 2],
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p, 'v>,
        mut add: impl FnMut((Effect, Self)),
    ) -> Option<()> {
        let mut before = old.entries().peekable();
        for (key, result) in new.is_function().then(|| new.entries())? {
            let term = |result: Value| hash::entry(key.hash(), result.hash());
            let replaced = before.next_if(|own| own.0.same(key)).map(|own| own.1);
            if !replaced.is_some_and(|own| own.same(result)) {
                let (_, key) = keys.key_of_bag(variable, key, machine)?;
                let domain = machine.arena.sorted_set(&[key]);
                let entry = machine.arena.function(domain, &[result]);
                let shift = term(result).wrapping_sub(replaced.map_or(0, term));
                add((Effect::always(variable, shift), Self::Amend(machine.shared(entry)?)));
            }
        }
        before.next().is_none().then_some(())
    }

    /// What it makes of its variable's value.
    #[inline(always)]
    pub fn apply(self, effect: &Effect, old: Delta<'v>, arena: &mut Arena<'v>) -> Delta<'v> {
        match self {
            Self::Replace(value) => value.into(),
            Self::Edit(edit @ Edit::Put(..)) => arena.defer(old, edit, effect.shift),
            Self::Edit(edit) => arena.defer(old, edit, old.shift(edit)),
            Self::Within(at, patch) => {
                let row = old.result(at as usize);
                let edit = Edit::Put(at, arena.patched(row, row.hash().wrapping_add(effect.shift), patch.entries()));
                arena.defer(old, edit, old.shift(edit))
            }
            Self::Append(items) => arena.extend(old.origin(), items.items()).into(),
            Self::Amend(entry) => amend(old, entry, effect.shift, arena),
        }
    }

    /// The position of the one entry that it changes, if that is all it does.
    pub fn position(self) -> Option<usize> {
        match self {
            Self::Edit(Edit::Put(at, _)) | Self::Within(at, _) => Some(at as usize),
            _ => None,
        }
    }

    pub fn hash(self) -> u64 {
        let (form, value) = match self {
            Self::Replace(value) => (1, value),
            Self::Edit(Edit::Add(element)) => (2, element),
            Self::Edit(Edit::Remove(element)) => (3, element),
            Self::Edit(Edit::Put(at, result)) => (4 + u64::from(at), result),
            Self::Within(at, patch) => (!u64::from(at), patch.0),
            Self::Append(items) => (1 << 34, items),
            Self::Amend(entry) => (1 << 33, entry),
        };
        hash::entry(form, value.hash())
    }
}

#[inline(never)]
fn amend<'v>(bag: Delta<'v>, entry: Value<'v>, shift: u64, arena: &mut Arena<'v>) -> Delta<'v> {
    if let Some(at) = bag.origin().slot(entry.key(0)) {
        return arena.defer(bag, Edit::Put(at as u32, entry.items()[0]), shift);
    }
    let bag = arena.build(bag);
    arena.merge(bag, entry).expect("the key is known to be comparable with the bag's").into()
}

fn have_one_domain(a: Value, b: Value) -> bool {
    let shape = |function: Value| (function.items().len(), function.map_domain().map(Value::hash));
    a.is_function() && b.is_function() && shape(a) == shape(b)
}

impl<'p: 'v, 'v> Patch<'p> {
    fn between(old: Value<'v>, new: Value<'v>, machine: &mut Machine<'p, 'v>) -> Option<Self> {
        let changed = new.items().iter().enumerate().filter(|&(at, result)| !result.same(old.items()[at]));
        let words: SmallVec<[Value; 8]> = changed.flat_map(|(at, &result)| [Value::count(at), result]).collect();
        let tuple = machine.arena.tuple(&words);
        machine.shared(tuple).map(Self)
    }

    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (usize, Value<'p>)> {
        let pairs = self.0.items().as_chunks().0.iter();
        pairs.map(|&[at, result]: &[Value<'p>; 2]| (at.as_int().expect("it is a position") as usize, result))
    }
}

impl Effect {
    fn always(variable: u32, shift: u64) -> Self {
        Self { variable, element: NO_ELEMENT, shift, row: NO_ROW, if_present: false, replaces: false, is_last: false }
    }

    /// What it adds to its variable's hash, which is `old`.
    #[inline(always)]
    pub fn shift(&self, old: u64, keys: &Keys) -> u64 {
        if let Some(row) = keys.rows.get(self.row as usize) {
            return hash::entry(row.key, row.hash.wrapping_add(self.shift))
                .wrapping_sub(hash::entry(row.key, row.hash));
        }
        let acts = keys.present[self.element as usize] == self.if_present;
        (self.shift * u64::from(acts)).wrapping_sub(old * u64::from(self.replaces))
    }
}
