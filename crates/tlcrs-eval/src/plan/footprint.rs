//! The aspects of a state that some code depends on. Two states that agree in them give one result.
//!
//! What code reads of `x'` is decided by the same aspect of `x` and by what the assignment read, so
//! the two are not told apart.

use ahash::AHashSet;
use tlcrs_model::Binding;
use tlcrs_value::{Form, Value, deeper};

use crate::code::{Binder, Bound, Callee, Code, Node, Op, Root, Update, uncached};
use crate::facts::{Input, variable_bit};
use crate::machine::MOST_EDITS;

/// One aspect of one variable. Where a value has no such part, the whole value stands in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Aspect {
    Whole(u32),
    /// A function's result for this key.
    Entry(u32, Value),
    /// `x[a][b]`: one entry of a row, which is a function that is itself an entry.
    Inner(u32, Value, Value),
    /// Whether it equals this value.
    Equals(u32, Value),
    /// Those of a set's elements that some [`Sieve`] of the footprint lets through.
    Members(u32),
}

/// Tells the elements of a set that can matter from those that cannot.
#[derive(Clone, Copy)]
pub(crate) enum Sieve<'p> {
    Only(Value),
    /// Those that are not in this set.
    Outside(Value),
    /// Those that get past the first conjuncts of a loop's body, which read only this slot.
    Passing {
        slot: u32,
        slots: u32,
        tests: &'p [Code<'p>],
    },
    /// Those of which the body of a `\A`, which reads only this slot, is not true.
    Failing {
        slot: u32,
        test: Root<'p>,
    },
}

/// The way to an entry of a variable, or on to an entry of that.
#[derive(Clone, Copy)]
pub(crate) struct Path<Key> {
    pub variable: u32,
    pub key: Key,
    pub inner: Option<Key>,
}

/// The entries that a round of a loop reads at keys which follow from its element.
pub(crate) struct Chosen<'p> {
    /// The element's.
    pub slot: u32,
    pub paths: Vec<Path<Root<'p>>>,
}

#[derive(Default)]
pub(crate) struct Footprint<'p> {
    pub aspects: Vec<Aspect>,
    pub sieves: Vec<(u32, Sieve<'p>)>,
    /// The variables that are assigned edits of their own value, sorted.
    pub edited: Vec<u32>,
    /// Those of them that have an entry of a row changed, while the rest of that row is not read.
    pub pierced: Vec<u32>,
    /// Further entries of variables, whose keys follow from the given slot.
    pub chosen: Vec<Path<Code<'p>>>,
    /// The variables of which a finished step is asked whether it changes them, as a [`variable_bit`] each.
    pub kept: u64,
}

impl PartialEq for Sieve<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Only(a), Self::Only(b)) | (Self::Outside(a), Self::Outside(b)) => a == b,
            (Self::Passing { tests: a, .. }, Self::Passing { tests: b, .. }) => std::ptr::eq(a, b),
            (Self::Failing { test: a, .. }, Self::Failing { test: b, .. }) => std::ptr::eq(a.code, b.code),
            _ => false,
        }
    }
}

impl Aspect {
    pub fn variable(self) -> u32 {
        match self {
            Self::Whole(variable) | Self::Members(variable) => variable,
            Self::Entry(variable, _) | Self::Inner(variable, ..) | Self::Equals(variable, _) => variable,
        }
    }

    /// The key of the one entry that it lies in, if it does.
    pub fn key(self) -> Option<Value> {
        match self {
            Self::Entry(_, key) | Self::Inner(_, key, _) => Some(key),
            _ => None,
        }
    }

    /// The next larger aspect, which tells all that this one does.
    fn outer(self) -> Option<Self> {
        match self {
            Self::Whole(_) => None,
            Self::Inner(variable, key, _) => Some(Self::Entry(variable, key)),
            _ => Some(Self::Whole(self.variable())),
        }
    }
}

impl Path<Value> {
    pub fn aspect(self) -> Aspect {
        self.inner.map_or(Aspect::Entry(self.variable, self.key), |inner| Aspect::Inner(self.variable, self.key, inner))
    }
}

impl<'p> Footprint<'p> {
    /// The footprint of a root that is a function of its inputs, perhaps with one slot given.
    pub fn of(root: Root<'p>, given: Option<u32>) -> Self {
        let mut survey = Survey { given, ..Survey::default() };
        survey.read_root(root);
        survey.finish()
    }

    /// Its entries that follow from the given slot of this root.
    pub fn chosen_by(&self, slot: u32, whole: Root<'p>) -> Chosen<'p> {
        let root = |code| Root { code, ..whole };
        let rooted =
            |path: &Path<_>| Path { variable: path.variable, key: root(path.key), inner: path.inner.map(root) };
        Chosen { slot, paths: self.chosen.iter().map(rooted).collect() }
    }

    /// That of several tests together.
    pub fn union(footprints: Vec<Self>) -> Self {
        let mut survey = Survey::default();
        for footprint in footprints {
            survey.footprint.aspects.extend(footprint.aspects);
            survey.footprint.sieves.extend(footprint.sieves);
        }
        survey.finish()
    }

    /// What predicates of a finished step depend on, besides its changes and which of them took effect.
    pub fn of_step(predicates: &[Root<'p>]) -> Self {
        let mut survey = Survey { knows_step: true, ..Survey::default() };
        predicates.iter().for_each(|&root| survey.read_root(root));
        survey.finish()
    }
}

#[derive(Default)]
struct Survey<'p> {
    footprint: Footprint<'p>,
    slots: u32,
    given: Option<u32>,
    knows_step: bool,
    /// How many frames of nested functions lie between this code and the root's.
    nesting: u32,
    replaced: AHashSet<u32>,
    /// For each edit inside a row, the smallest aspect that is known to hold that row.
    rows_edited: Vec<Aspect>,
    /// Definitions share their code, so a node can be reached in many ways.
    visited: AHashSet<(*const Node<'p>, bool)>,
    /// Whether this code is only tested. `x' = e` then assigns nothing, and compares all of `x'`.
    tested: bool,
}

fn variable(code: Code) -> Option<u32> {
    match code.op {
        Op::Var(variable) | Op::Next(variable) => Some(variable),
        _ => None,
    }
}

fn listed_constant(code: Code) -> Option<Value> {
    code.constant().filter(|value| !value.is_loose())
}

impl<'p> Survey<'p> {
    fn read_root(&mut self, root: Root<'p>) {
        self.slots = root.slots;
        self.read(root.code);
    }

    fn finish(self) -> Footprint<'p> {
        let Survey { mut footprint, replaced, rows_edited, .. } = self;
        // Edits and a replacement cannot be told apart afterwards, unless the variable is known.
        let mixed = footprint.edited.iter().filter(|variable| replaced.contains(variable));
        footprint.aspects.extend(mixed.map(|&variable| Aspect::Whole(variable)));
        let mut distinct: AHashSet<_> = footprint.aspects.iter().copied().collect();
        let all = distinct.clone();
        let is_read =
            |aspect| std::iter::successors(aspect, |aspect: &Aspect| aspect.outer()).any(|own| all.contains(&own));
        footprint.aspects.retain(|&aspect| !is_read(aspect.outer()) && distinct.remove(&aspect));
        footprint.sieves.retain(|&(variable, _)| !is_read(Some(Aspect::Whole(variable))));
        footprint.chosen.retain(|path| !is_read(Some(row_of(path))));
        footprint.pierced = rows_edited.into_iter().filter(|&row| !is_read(Some(row))).map(Aspect::variable).collect();
        footprint.edited.sort_unstable();
        footprint
    }

    fn note(&mut self, aspect: Aspect) {
        self.footprint.aspects.push(aspect);
    }

    fn sift(&mut self, variable: u32, sieve: Sieve<'p>) {
        self.note(Aspect::Members(variable));
        self.footprint.sieves.push((variable, sieve));
    }

    fn read(&mut self, code: Code<'p>) {
        let outer = self.tested;
        self.tested |= code.plain;
        if self.visited.insert((code, self.tested)) {
            deeper(|| self.read_operator(code));
        }
        self.tested = outer;
    }

    fn read_operator(&mut self, code: Code<'p>) {
        let pair = |a, b| variable(a).zip(listed_constant(b));
        match code.op {
            Op::Index(function, key) if let Some(variable) = variable(function) => self.entry(variable, key, None),
            Op::Index(&Node { op: Op::Index(function, key), .. }, inner) if let Some(variable) = variable(function) => {
                self.entry(variable, key, Some(inner));
            }
            Op::SubsetEq(&Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(set), .. }) if set.is_set() => {
                self.sift(variable, Sieve::Outside(set));
            }
            Op::In(&Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(sets), .. })
                if sets.form() == Some(Form::PowerSet) =>
            {
                self.sift(variable, Sieve::Outside(sets.items()[0]));
            }
            Op::Equal(a, b)
                if let Some((variable, value)) = pair(a, b)
                    && (matches!(a.op, Op::Var(_)) || self.knows_step && value.is_scalar()) =>
            {
                self.note(Aspect::Equals(variable, value));
            }
            Op::In(element, set) if let Some((variable, element)) = pair(set, element) => {
                self.sift(variable, Sieve::Only(element));
            }
            Op::Bind(binder)
                if self.nesting == 0
                    && let Some((variable, sieve)) = sieve_of(binder, self.slots) =>
            {
                self.sift(variable, sieve);
                self.read(binder.body);
            }
            Op::Assign(variable, value) if self.knows_step || self.tested => {
                self.note(Aspect::Whole(variable));
                self.read(value);
            }
            Op::Assign(variable, value) => self.assign(variable, value),
            Op::Keep(set) if self.knows_step => {
                set.variables.iter().for_each(|&v| self.footprint.kept |= variable_bit(v))
            }
            Op::Keep(_) if !self.tested => {}
            Op::Lazy(place, body) => self.read_at(self.nesting - place.up, body),
            Op::Call(Callee::Known(function, link), args)
                if code.plain
                    && let Some(body) = function.body.get() =>
            {
                args.iter().for_each(|arg| self.read(arg));
                match link {
                    Some(up) => self.read_at(self.nesting - up + 1, body.code),
                    None => self.read_inputs(body.code),
                }
            }
            Op::Var(_) | Op::Next(_) | Op::Keep(_) | Op::Closure(..) | Op::Call(Callee::Known(..), _) => {
                self.read_inputs(code);
            }
            _ => code.op.for_each_child(|child| self.read(child)),
        }
    }

    fn read_at(&mut self, nesting: u32, code: Code<'p>) {
        let outer = std::mem::replace(&mut self.nesting, nesting);
        self.read(code);
        self.nesting = outer;
    }

    fn read_inputs(&mut self, code: Code<'p>) {
        for input in code.facts.inputs {
            if let Input::Var(variable) | Input::Next(variable) = *input {
                self.note(Aspect::Whole(variable));
            }
        }
    }

    /// Whether a key is known before the code runs.
    fn is_known(&self, key: Code) -> bool {
        listed_constant(key).is_some() || self.given.is_some_and(|slot| self.nesting == 0 && reads_only(key, slot))
    }

    fn entry(&mut self, variable: u32, key: Code<'p>, inner: Option<Code<'p>>) {
        let path = Path { variable, key, inner: inner.filter(|inner| self.is_known(inner)) };
        match (listed_constant(key), path.inner.map(listed_constant)) {
            _ if !self.is_known(key) => {
                self.note(Aspect::Whole(variable));
                self.read(key);
            }
            (Some(key), None) => self.note(Aspect::Entry(variable, key)),
            (Some(key), Some(Some(inner))) => self.note(Aspect::Inner(variable, key, inner)),
            _ => self.footprint.chosen.push(path),
        }
        inner.into_iter().for_each(|inner| self.read(inner));
    }

    /// Follows the interpreter's `amended`.
    fn assign(&mut self, variable: u32, value: Code<'p>) {
        match value.op {
            Op::If(condition, a, b) => {
                self.read(condition);
                self.assign(variable, a);
                self.assign(variable, b);
            }
            Op::Let(_, body) => self.assign(variable, body),
            _ if is_edit_of(variable, value) => self.edit(variable, value),
            _ => {
                self.replaced.insert(variable);
                self.read(value);
            }
        }
    }

    fn edit(&mut self, variable: u32, value: Code<'p>) {
        match value.op {
            Op::Except(function, updates) => {
                updates.iter().for_each(|update| self.update(variable, update));
                self.edit(variable, function);
            }
            Op::Insert(set, other) | Op::Remove(set, other) | Op::Union(set, other) | Op::Difference(set, other) => {
                self.note(Aspect::Members(variable));
                self.read(other);
                self.edit(variable, set);
            }
            Op::Let(_, body) => self.edit(variable, body),
            _ => self.footprint.edited.push(variable),
        }
    }

    fn update(&mut self, variable: u32, update: &Update<'p>) {
        let (key, rest) = update.path.split_first().expect("an update has an index");
        match updates_of_row(variable, update).filter(|_| self.nesting == 0) {
            Some(own) => own.iter().for_each(|own| self.update_at(variable, key, own.path, own.value)),
            None => self.update_at(variable, key, rest, update.value),
        }
    }

    fn update_at(&mut self, variable: u32, key: Code<'p>, rest: &[Code<'p>], value: Code<'p>) {
        let inner = rest.first().copied();
        if inner.is_some() {
            self.rows_edited.push(row_of(&Path { variable, key, inner }));
        }
        self.entry(variable, key, inner);
        rest.iter().chain([&value]).for_each(|code| self.read(code));
    }
}

/// The smallest aspect that is known to hold the entry at a path's first key.
fn row_of(path: &Path<Code>) -> Aspect {
    listed_constant(path.key).map_or(Aspect::Whole(path.variable), |key| Aspect::Entry(path.variable, key))
}

/// The inner updates of `![a] = [@ EXCEPT …]` or `![a] = [x[a] EXCEPT …]`, if they are all that it does.
fn updates_of_row<'p>(variable: u32, update: &Update<'p>) -> Option<&'p [Update<'p>]> {
    let (&[key], Op::Except(row, updates)) = (update.path, update.value.op) else {
        return None;
    };
    let is_own_row = match row.op {
        Op::Local(slot) => slot == update.old,
        Op::Index(&Node { op: Op::Var(own), .. }, index) => own == variable && is_same_key(key, index),
        _ => false,
    };
    let reads_row = |code: &Code| code.facts.inputs.contains(&Input::Slot { depth: 0, slot: update.old });
    (is_own_row && !updates.iter().any(|own| own.path.iter().chain([&own.value]).any(reads_row))).then_some(updates)
}

fn is_same_key<'p>(a: Code<'p>, b: Code<'p>) -> bool {
    match (a.op, b.op) {
        (Op::Const(a), Op::Const(b)) => a == b,
        (Op::Local(a), Op::Local(b)) => a == b,
        (Op::Index(a, field), Op::Index(b, other)) => is_same_key(a, b) && is_same_key(field, other),
        _ => false,
    }
}

fn reads_only(code: Code, slot: u32) -> bool {
    code.facts.inputs.iter().all(|&input| input == Input::Slot { depth: 0, slot })
}

/// The variable that a loop in a root's frame goes through, and which of its elements can matter.
pub(super) fn sieve_of<'p>(binder: &'p Binder<'p>, slots: u32) -> Option<(u32, Sieve<'p>)> {
    let &[Bound { slot, tuple: None, domain, .. }] = binder.bounds else {
        return None;
    };
    let variable = variable(domain)?;
    let condition = match (binder.form, uncached(&binder.body)) {
        (Binding::ForAll, &code) if code.plain && reads_only(code, slot) => {
            return Some((variable, Sieve::Failing { slot, test: Root { code, slots } }));
        }
        (Binding::ForAll, Node { op: Op::Implies(condition, _), .. }) => uncached(condition),
        (Binding::Exists | Binding::Filter | Binding::Choose, body) => body,
        _ => return None,
    };
    let conjuncts = if let Op::And(items) = condition.op { items } else { std::slice::from_ref(condition) };
    let count = conjuncts.iter().take_while(|test| reads_only(test, slot)).count();
    (count > 0).then_some((variable, Sieve::Passing { slot, slots, tests: &conjuncts[..count] }))
}

fn is_edit_of(variable: u32, value: Code) -> bool {
    match value.op {
        Op::Var(own) => own == variable,
        Op::Except(base, updates) => updates.len() <= MOST_EDITS && is_edit_of(variable, base),
        Op::Insert(base, _) | Op::Remove(base, _) | Op::Union(base, _) | Op::Difference(base, _) | Op::Let(_, base) => {
            is_edit_of(variable, base)
        }
        _ => false,
    }
}
