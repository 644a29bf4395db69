//! Predicates that test each part of a variable by itself, as a type invariant does.
//!
//! A change of such a part that once left the predicate true always does.

use tlcrs_value::{Form, Kind, Value, deeper};

use super::footprint::{Footprint, sieve_of};
use super::{Aspect, Sieve};
use crate::code::{Node, Op, Root, uncached};

/// The smallest parts that a predicate tests one by one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grain {
    Whole,
    /// A function's entries, or a set's elements.
    Entries,
    /// The entries of rows too.
    InnerEntries,
}

pub(super) fn grain(root: Root) -> Grain {
    let code = *uncached(&root.code);
    match code.op {
        Op::And(items) => {
            items.iter().map(|&code| deeper(|| grain(Root { code, ..root }))).min().unwrap_or(Grain::InnerEntries)
        }
        Op::In(&Node { op: Op::Var(_), .. }, &Node { op: Op::Const(set), .. }) => match (set.form(), set.items()) {
            (Some(Form::PowerSet), _) => Grain::InnerEntries,
            (Some(Form::Functions), &[_, range]) | (Some(Form::Sequences), &[range]) => grain_of_rows(&[range]),
            (Some(Form::Product), &[sets]) => grain_of_rows(sets.items()),
            _ => Grain::Whole,
        },
        Op::SubsetEq(&Node { op: Op::Var(_), .. }, &Node { op: Op::Const(_), .. }) => Grain::InnerEntries,
        Op::Bind(binder) if matches!(sieve_of(binder, root.slots), Some((_, Sieve::Failing { .. }))) => {
            Grain::InnerEntries
        }
        _ => match (&Footprint::of(Root { code, ..root }, None).aspects[..], code.op) {
            ([Aspect::Inner(..)], _) => Grain::InnerEntries,
            ([Aspect::Entry(..)], Op::In(&Node { op: Op::Index(function, key), .. }, set))
                if let (Op::Var(_), Op::Const(_), Op::Const(set)) = (function.op, key.op, set.op) =>
            {
                grain_of_rows(&[set])
            }
            ([Aspect::Entry(..)], _) => Grain::Entries,
            _ => Grain::Whole,
        },
    }
}

/// That of a test that puts each entry in one of these sets.
fn grain_of_rows(sets: &[Value]) -> Grain {
    let is_tested_by_entry = |set: &Value| match set.form() {
        Some(Form::Functions | Form::Product | Form::Sequences) => true,
        // These hold no function, so nothing in them is a row.
        Some(Form::Nat | Form::Int | Form::Strings | Form::Interval | Form::PowerSet) => true,
        _ => set.kind() == Kind::Set && set.items().iter().all(|item| item.is_scalar() || item.kind() == Kind::Set),
    };
    if sets.iter().all(is_tested_by_entry) { Grain::InnerEntries } else { Grain::Entries }
}
