//! Finds the tests by which a loop over messages ignores most of them.

use tlcrs_model::Binding;
use tlcrs_value::Value;

use crate::code::{Bound, Code, Node, Op, Screen, uncached};
use crate::library::Comparison;

/// How many operators are looked through for the first tests.
const MOST_LEVELS: usize = 8;

/// The screen of a loop with one variable, if a false first test makes it do nothing for an element.
pub(super) fn of<'p>(form: Binding, bound: &Bound<'p>, body: Code<'p>) -> Option<Screen> {
    let condition = match (form, uncached(&body).op) {
        _ if bound.tuple.is_some() => return None,
        (Binding::Exists | Binding::Filter | Binding::Choose, _) => body,
        (Binding::ForAll, Op::Implies(condition, _)) => condition,
        _ => return None,
    };
    let mut tests = Vec::new();
    first_tests(condition, MOST_LEVELS, &mut tests);
    let count = count_test(tests.first()?, bound);
    let field = tests.get(usize::from(count.is_some())).and_then(|test| field_test(test, bound));
    (count.is_some() || field.is_some()).then_some(Screen { count, field })
}

/// Gathers the first two conjuncts.
fn first_tests<'p>(code: Code<'p>, levels: usize, tests: &mut Vec<Code<'p>>) {
    match uncached(&code).op {
        _ if tests.len() == 2 => {}
        Op::And(items) if levels > 0 => items.iter().take(2).for_each(|item| first_tests(item, levels - 1, tests)),
        _ => tests.push(uncached(&code)),
    }
}

fn is_element(code: Code, bound: &Bound) -> bool {
    matches!(code.op, Op::Local(slot) if slot == bound.slot)
}

/// The parts of a test like `m.type = "x"`.
fn field_test(test: Code, bound: &Bound) -> Option<(Value, Value)> {
    let Op::Equal(&Node { op: Op::Index(element, field), .. }, wanted) = test.op else {
        return None;
    };
    let scalar = |code: Code| code.constant().filter(|value| value.is_scalar());
    scalar(field).zip(scalar(wanted)).filter(|_| is_element(element, bound))
}

/// The parts of a test like `bag[m] > 0` in a loop over `DOMAIN bag`.
fn count_test(test: Code, bound: &Bound) -> Option<(u32, Comparison, i64)> {
    let (Op::Domain(bag), Op::Compare(comparison, count, limit)) = (bound.domain.op, test.op) else {
        return None;
    };
    let (Op::Var(variable), Op::Index(&Node { op: Op::Var(own), .. }, element)) = (bag.op, count.op) else {
        return None;
    };
    (own == variable && is_element(element, bound)).then_some((variable, comparison, limit.constant()?.as_int()?))
}
