//! The aspects of a state that some code depends on. Two states that agree in them give one result.
//!
//! What code reads of `x'` is decided by the same aspect of `x` and by what the assignment read, so
//! the two are not told apart.

use ahash::AHashSet;
use tlcrs_model::Binding;
use tlcrs_value::{Form, Value, deeper};

use crate::code::{Binder, Bound, Callee, Code, Node, Op, Root};
use crate::facts::{Input, variable_bit};
use crate::machine::MOST_EDITS;

/// One aspect of one variable. Where a value has no such part, the whole value stands in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Aspect {
    Whole(u32),
    /// A function's result for this key.
    Entry(u32, Value),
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

#[derive(Default)]
pub(crate) struct Footprint<'p> {
    pub aspects: Vec<Aspect>,
    pub sieves: Vec<(u32, Sieve<'p>)>,
    /// The variables that are assigned edits of their own value, sorted.
    pub edited: Vec<u32>,
    /// Further entries of variables, whose keys follow from the given slot.
    pub chosen: Vec<(u32, Code<'p>)>,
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
        let (Self::Whole(variable) | Self::Entry(variable, _) | Self::Equals(variable, _) | Self::Members(variable)) =
            self;
        variable
    }
}

impl<'p> Footprint<'p> {
    /// The footprint of a root that is a function of its inputs, perhaps with one slot given.
    pub fn of(root: Root<'p>, given: Option<u32>) -> Self {
        let mut survey = Survey { given, ..Survey::default() };
        survey.read_root(root);
        survey.finish()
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
    /// Definitions share their code, so a node can be reached in many ways.
    visited: AHashSet<*const Node<'p>>,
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
        let Survey { mut footprint, replaced, .. } = self;
        // Edits and a replacement cannot be told apart afterwards, unless the variable is known.
        let mixed = footprint.edited.iter().filter(|variable| replaced.contains(variable));
        footprint.aspects.extend(mixed.map(|&variable| Aspect::Whole(variable)));
        let mut distinct: AHashSet<_> = footprint.aspects.iter().copied().collect();
        let whole = distinct.clone();
        let is_covered =
            |aspect: Aspect| !matches!(aspect, Aspect::Whole(_)) && whole.contains(&Aspect::Whole(aspect.variable()));
        footprint.aspects.retain(|&aspect| !is_covered(aspect) && distinct.remove(&aspect));
        footprint.sieves.retain(|&(variable, _)| !is_covered(Aspect::Members(variable)));
        footprint.chosen.retain(|&(variable, _)| !is_covered(Aspect::Members(variable)));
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
        if self.visited.insert(code) {
            deeper(|| self.read_operator(code));
        }
    }

    fn read_operator(&mut self, code: Code<'p>) {
        let pair = |a, b| variable(a).zip(listed_constant(b));
        match code.op {
            Op::Index(function, key) if let Some(variable) = variable(function) => self.entry(variable, key),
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
            Op::Assign(variable, value) if self.knows_step => {
                self.note(Aspect::Whole(variable));
                self.read(value);
            }
            Op::Assign(variable, value) => self.assign(variable, value),
            Op::Keep(set) if self.knows_step => {
                set.variables.iter().for_each(|&v| self.footprint.kept |= variable_bit(v))
            }
            Op::Keep(_) if !code.plain => {}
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

    fn entry(&mut self, variable: u32, key: Code<'p>) {
        match (listed_constant(key), self.given) {
            (Some(key), _) => self.note(Aspect::Entry(variable, key)),
            (None, Some(slot)) if self.nesting == 0 && reads_only(key, slot) => {
                self.footprint.chosen.push((variable, key))
            }
            _ => {
                self.note(Aspect::Whole(variable));
                self.read(key);
            }
        }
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
                for update in updates {
                    self.entry(variable, update.path[0]);
                    update.path.iter().for_each(|index| self.read(index));
                    self.read(update.value);
                }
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
    let condition = match (binder.form, inside(&binder.body)) {
        (Binding::ForAll, &code) if code.plain && reads_only(code, slot) => {
            return Some((variable, Sieve::Failing { slot, test: Root { code, slots } }));
        }
        (Binding::ForAll, Node { op: Op::Implies(condition, _), .. }) => inside(condition),
        (Binding::Exists | Binding::Filter | Binding::Choose, body) => body,
        _ => return None,
    };
    let conjuncts = if let Op::And(items) = condition.op { items } else { std::slice::from_ref(condition) };
    let count = conjuncts.iter().take_while(|test| reads_only(test, slot)).count();
    (count > 0).then_some((variable, Sieve::Passing { slot, slots, tests: &conjuncts[..count] }))
}

/// Whether a predicate is a conjunction of tests that each read one entry or one element, as a type
/// invariant is. A change that once left it true then always does.
pub(super) fn is_separable(root: Root) -> bool {
    let code = *inside(&root.code);
    match code.op {
        Op::And(items) => items.iter().all(|&code| deeper(|| is_separable(Root { code, ..root }))),
        Op::In(&Node { op: Op::Var(_), .. }, &Node { op: Op::Const(set), .. }) => {
            matches!(set.form(), Some(Form::Functions | Form::Product | Form::Sequences | Form::PowerSet))
        }
        Op::SubsetEq(&Node { op: Op::Var(_), .. }, &Node { op: Op::Const(_), .. }) => true,
        Op::Bind(binder) if matches!(sieve_of(binder, root.slots), Some((_, Sieve::Failing { .. }))) => true,
        _ => matches!(Footprint::of(Root { code, ..root }, None).aspects[..], [Aspect::Entry(..)]),
    }
}

/// The code behind caches and memos.
fn inside<'c, 'p>(code: &'c Code<'p>) -> &'c Code<'p> {
    match &code.op {
        Op::Let(_, body) => inside(body),
        Op::Memo(memo) => inside(&memo.body),
        _ => code,
    }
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
