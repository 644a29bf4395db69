//! The validator accepts a formula, and refuses a part of it that is cut loose from its names.

use tlcrs_ir::{Expr, Op, Optimisations, Position, validate};

use crate::compile;

#[track_caller]
fn assert_refused(formula: &str, name: &str, part: impl Fn(Expr<'_>) -> Expr<'_>) {
    compile("Double(n) == n + n", formula, Position::Value, Optimisations::empty(), |formula| {
        assert_eq!(validate(formula.lowered, &[]), Ok(()));
        let fault = validate(part(formula.lowered), &[]).unwrap_err();
        assert!(fault.starts_with(name) && fault.ends_with("is read outside its scope"), "{fault}");
    });
}

#[test]
fn a_bound_variable_needs_its_binder() {
    assert_refused(r"\A outer \in s : \E inner \in s : inner > outer", "outer", |expr| match expr.op {
        Op::Bind(binder) => binder.body,
        _ => panic!("it is a quantifier"),
    });
}

#[test]
fn a_definition_needs_its_let() {
    assert_refused("LET sum == x + y IN sum * sum", "sum", |expr| expr.bare());
}

#[test]
fn an_old_value_needs_its_except() {
    assert_refused("[f EXCEPT ![1] = @ + 1]", "@", |expr| match expr.op {
        Op::Except(_, updates) => updates[0].value,
        _ => panic!("it is an EXCEPT"),
    });
}

#[test]
fn a_parameter_needs_its_function() {
    assert_refused("Double(x)", "n", |expr| match expr.op {
        Op::Call(function, _) => {
            assert_eq!(validate(function.body(), function.params), Ok(()));
            function.body()
        }
        _ => panic!("it is a call"),
    });
}
