//! One change that a remembered step makes to a variable, and what that does to the variable's hash.

use smallvec::SmallVec;
use tlcrs_value::{Arena, Cell, Edit, Value, hash};

use super::keys::Keys;
use super::universe::NO_ELEMENT;
use crate::machine::Machine;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Replace(Value),
    Edit(Edit),
    /// Patches the row at this position.
    Within(u32, Patch),
}

/// New results for some entries of a row: a permanent tuple of each position and its result in turn.
#[derive(Clone, Copy)]
pub(super) struct Patch(Value);

#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub variable: u32,
    /// The element whose presence makes it do the opposite: nothing in place of a shift, or a shift
    /// in place of nothing.
    element: u32,
    shift: u64,
    /// The row whose hash it shifts, or [`NO_ROW`] if it shifts the variable's.
    row: u32,
    if_present: bool,
    replaces: bool,
    /// Whether it is the last for its variable.
    pub closes: bool,
}

const NO_ROW: u32 = u32::MAX;

impl Change {
    /// The replacement of a variable's value, unless there is no room for the new one.
    pub fn replacement(variable: u32, cell: Cell, machine: &mut Machine) -> Option<(Effect, Self)> {
        let value = machine.arena.build(cell).and_then(|value| machine.shared(value))?;
        Some((Effect { replaces: true, ..Effect::always(variable, value.hash()) }, Self::Replace(value)))
    }

    /// An edit of a variable's present value. If the variable is `pierced`, it must fit other rows too.
    pub fn edit<'p>(
        variable: u32,
        edit: Edit,
        pierced: bool,
        keys: &mut Keys<'p>,
        machine: &mut Machine<'p>,
    ) -> Option<(Effect, Self)> {
        let old = machine.state()[variable as usize];
        let fixed = Effect::always(variable, old.shift(edit));
        let (element, removes) = match edit {
            Edit::Put(at, result) => {
                let before = old.result(at as usize);
                let row = pierced.then(|| keys.row(variable, old.origin().key(at as usize))).flatten();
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

    /// The cell that it makes of its variable's.
    #[inline(always)]
    pub fn apply(self, effect: &Effect, old: Cell, arena: &mut Arena) -> Cell {
        match self {
            Self::Replace(value) => value.into(),
            Self::Edit(edit @ Edit::Put(..)) => arena.defer(old, edit, effect.shift),
            Self::Edit(edit) => arena.defer(old, edit, old.shift(edit)),
            Self::Within(at, patch) => {
                let row = old.result(at as usize);
                let edit = Edit::Put(at, arena.patched(row, row.hash().wrapping_add(effect.shift), patch.entries()));
                arena.defer(old, edit, old.shift(edit))
            }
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
        };
        hash::entry(form, value.hash())
    }
}

fn have_one_domain(a: Value, b: Value) -> bool {
    let shape = |function: Value| (function.items().len(), function.map_domain().map(Value::hash));
    a.is_function() && b.is_function() && shape(a) == shape(b)
}

impl Patch {
    fn between(old: Value, new: Value, machine: &mut Machine) -> Option<Self> {
        let changed = new.items().iter().enumerate().filter(|&(at, result)| !result.same(old.items()[at]));
        let words: SmallVec<[Value; 8]> = changed.flat_map(|(at, &result)| [Value::count(at), result]).collect();
        let tuple = machine.arena.tuple(&words);
        machine.shared(tuple).map(Self)
    }

    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (usize, Value)> {
        let pairs = self.0.items().as_chunks().0.iter();
        pairs.map(|&[at, result]: &[Value; 2]| (at.as_int().expect("it is a position") as usize, result))
    }
}

impl Effect {
    fn always(variable: u32, shift: u64) -> Self {
        Self { variable, element: NO_ELEMENT, shift, row: NO_ROW, if_present: false, replaces: false, closes: false }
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
