//! Predicates that test each part of a variable by itself, as a type invariant does.
//!
//! A change of such a part that once left the predicate true always does.

use tlcrs_ir::{Binary, ElementFilter, Expr, Node, Op, Position, Projection, ReadSet};
use tlcrs_value::{Form, Kind, Value, deeper};

/// The smallest parts that a predicate tests one by one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grain {
    Whole,
    /// A function's entries, or a set's elements.
    Entries,
    /// The entries of rows too.
    InnerEntries,
}

pub(super) fn grain(predicate: Expr) -> Grain {
    let expr = predicate.bare();
    match expr.op {
        Op::And(items) => items.iter().map(|item| deeper(|| grain(item))).min().unwrap_or(Grain::InnerEntries),
        Op::Binary(Binary::In, &Node { op: Op::Var(_), .. }, &Node { op: Op::Const(set), .. }) => {
            match (set.form(), set.items()) {
                (Some(Form::PowerSet), _) => Grain::InnerEntries,
                (Some(Form::Functions), &[_, range]) | (Some(Form::Sequences), &[range]) => grain_of_rows(&[range]),
                (Some(Form::Product), &[sets]) => grain_of_rows(sets.items()),
                _ => Grain::Whole,
            }
        }
        Op::Binary(Binary::SubsetEq, &Node { op: Op::Var(_), .. }, &Node { op: Op::Const(_), .. }) => {
            Grain::InnerEntries
        }
        Op::Bind(binder) if matches!(ElementFilter::of_loop(binder, true), Some((_, ElementFilter::Failing(..)))) => {
            Grain::InnerEntries
        }
        _ => match (&ReadSet::of(expr, Position::Value, None).projections[..], expr.op) {
            ([Projection::Inner(..)], _) => Grain::InnerEntries,
            (
                [Projection::Entry(..)],
                Op::Binary(Binary::In, &Node { op: Op::Binary(Binary::Index, function, key), .. }, set),
            ) if let (Op::Var(_), Op::Const(_), Op::Const(set)) = (function.op, key.op, set.op) => {
                grain_of_rows(&[set])
            }
            ([Projection::Entry(..)], _) => Grain::Entries,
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
