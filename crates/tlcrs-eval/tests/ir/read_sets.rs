//! The parts of a state that formulas are found to read.

use tlcrs_ir::Position::{self, Action, Value};
use tlcrs_ir::{
    ElementFilter, Expr, Growth, Op, Optimisations, Pattern, Projection, ReadSet, find_bags, print, variable_bit,
};
use tlcrs_model::Model;

use crate::compile;

const PASSES: Optimisations = Optimisations::PRIMES.union(Optimisations::FOLD);

/// A read set as a list: its projections, its filters, its dependent entries and its edits.
fn describe(model: &Model, set: &ReadSet<'_>) -> String {
    let name = |variable: u32| &model.variables[variable as usize].name;
    let text = |expr: Expr<'_>| print(model, &[], expr);
    let projections = set.projections.iter().map(|&projection| match projection {
        Projection::Whole(it) => name(it).clone(),
        Projection::Entry(it, key) => format!("{}[{key}]", name(it)),
        Projection::Inner(it, key, inner) => format!("{}[{key}][{inner}]", name(it)),
        Projection::Equals(it, value) => format!("{} = {value}", name(it)),
        Projection::Length(it) => format!("Len({})", name(it)),
        Projection::Probed(it) => format!("some entries of {}", name(it)),
        Projection::Elements(it) => format!("elements of {}", name(it)),
    });
    let filters = set.filters.iter().map(|&(_, filter)| match filter {
        ElementFilter::Only(element) => format!("only {element}"),
        ElementFilter::Outside(allowed) => format!("outside {allowed}"),
        ElementFilter::Passing(_, _, conjuncts) => format!("passing {conjuncts}"),
        ElementFilter::Failing(_, body) => format!("failing {}", text(body)),
    });
    let dependent = set.dependent.iter().map(|path| {
        let keys = [path.key].into_iter().chain(path.inner).map(|key| format!("[{}]", text(key)));
        format!("{}{}", name(path.variable), String::from_iter(keys))
    });
    let edited = set.edited.iter().map(|&it| format!("edits {}", name(it)));
    let in_rows = set.edited_in_rows.iter().map(|&it| format!("edits in a row of {}", name(it)));
    let probes = set.probes.iter().map(|&(_, key)| format!("at {}", text(key)));
    let appended = set.appended.iter().map(|&it| format!("appends to {}", name(it)));
    let amended = set.amended.iter().map(|&it| format!("amends {}", name(it)));
    let changes = edited.chain(in_rows).chain(appended).chain(amended);
    let variables = 0..model.variables.len() as u32;
    let asked =
        variables.filter(|&it| set.unchanged & variable_bit(it) != 0).map(|it| format!("{} unchanged", name(it)));
    Vec::from_iter(projections.chain(filters).chain(dependent).chain(probes).chain(changes).chain(asked)).join("; ")
}

/// Asserts what `analyse` finds of each formula.
#[track_caller]
fn assert_analysis(position: Position, cases: &[(&str, &str)], analyse: impl Fn(Expr<'_>) -> ReadSet<'_>) {
    let definitions = "RECURSIVE Down(_)\nDown(n) == IF n = 0 THEN f[1] ELSE Down(n - 1)";
    let read =
        |formula| compile(definitions, formula, position, PASSES, |it| describe(it.model, &analyse(it.optimised)));
    let found = cases.iter().map(|&(formula, expected)| (formula, read(formula), expected));
    let wrong = Vec::from_iter(found.filter(|(_, found, expected)| found != expected));
    assert!(wrong.is_empty(), "formula, found, expected: {wrong:#?}");
}

#[track_caller]
fn assert_reads(position: Position, cases: &[(&str, &str)]) {
    assert_analysis(position, cases, |expr| ReadSet::of(expr, position, None));
}

#[test]
fn whole_variables() {
    let cases = [
        ("1 < 2", ""),
        ("x + y > x", "x; y"),
        ("f[x] > 0", "f; x"),
        ("LET sum == x + y + x IN sum * sum > 0", "x; y"),
        ("Down(x) > 0", "f; x"),
    ];
    assert_reads(Value, &cases);
}

#[test]
fn entries() {
    let cases = [
        ("f[1] < f[2] + f[1]", "f[1]; f[2]"),
        ("f.count > 0", r#"f["count"]"#),
        (r"f[1] > 0 /\ x \in DOMAIN f", "x; f"),
    ];
    assert_reads(Value, &cases);
}

#[test]
fn entries_of_rows() {
    let cases = [
        ("f[1][2] > f[1][3]", "f[1][2]; f[1][3]"),
        ("f[1][2][3] > 0", "f[1][2]"),
        ("f[1][x] > 0", "f[1]; x"),
        ("f[x][2] > 0", "f; x"),
        (r"f[1][2] \in DOMAIN f[1]", "f[1]"),
    ];
    assert_reads(Value, &cases);
}

#[test]
fn comparisons_with_a_constant() {
    assert_reads(Value, &[(r"x = 1 \/ x = 2", "x = 1; x = 2"), (r"x = 1 \/ x > 2", "x"), ("x = y", "x; y")]);
}

#[test]
fn elements() {
    let cases = [
        (r"3 \in s", "elements of s; only 3"),
        (r"s \subseteq {1, 2}", "elements of s; outside {1, 2}"),
        (r"s \in SUBSET {1, 2}", "elements of s; outside {1, 2}"),
        (r"\A e \in s : e > 0", "elements of s; failing (Greater e 0)"),
        (r"\E e \in s : e > 0 /\ e < 9 /\ e > x", "elements of s; x; passing 2"),
        (r"\A e \in s : e > 0 => e > x", "elements of s; x; passing 1"),
        (r"\E e \in s : e > x /\ e > 0", "s; x"),
        (r"x \in s", "x; s"),
        (r"3 \in s /\ Cardinality(s) > 1", "s"),
    ];
    assert_reads(Value, &cases);
}

#[test]
fn an_assignment_reads_its_right_side_and_a_test_reads_both() {
    assert_reads(Action, &[(r"x' = y + 1 /\ UNCHANGED <<f, s>>", "y"), (r"~(x' = y)", "x; y"), ("~UNCHANGED f", "f")]);
    assert_reads(Value, &[("x' = y + 1", "x; y")]);
}

#[test]
fn edits() {
    let cases = [
        ("f' = [f EXCEPT ![1] = @ + x]", "f[1]; x; edits f"),
        ("f' = [f EXCEPT ![x] = 0]", "f; x; edits f"),
        ("f' = [f EXCEPT ![1][2] = 0]", "f[1][2]; edits f; edits in a row of f"),
        ("f' = [f EXCEPT ![1] = [@ EXCEPT ![2] = 0]]", "f[1][2]; edits f; edits in a row of f"),
        (r"s' = s \cup {x}", "elements of s; x; edits s"),
        (r"f' = [f EXCEPT ![1] = 0] \/ f' = <<>>", "f; edits f"),
        ("x' = [f EXCEPT ![1] = 0]", "f"),
    ];
    assert_reads(Action, &cases);
}

#[test]
fn sequences_and_bags_that_grow() {
    let cases = [
        ("s' = Append(s, x)", "Len(s); x; appends to s"),
        (r"Len(s) < 3 /\ s' = s \o <<1, 2>>", "Len(s); appends to s"),
        ("s' = Append(s, Head(s))", "s"),
        ("s' = Append(Tail(s), x)", "s; x"),
        ("f' = f @@ (x :> 1)", "some entries of f; x; at x; amends f"),
        (r"y \notin DOMAIN f /\ f' = (x :> 1) @@ f", "some entries of f; y; x; at y; at x; amends f"),
        ("f' = f @@ (x :> Cardinality(DOMAIN f))", "x; f"),
    ];
    assert_analysis(Action, &cases, |action| {
        let mut bags = Vec::new();
        find_bags(action, &mut bags);
        ReadSet::of_action(action, None, Growth { appends: true, bags: &bags })
    });
}

#[test]
fn entries_that_follow_from_a_given_name() {
    let cases = [
        (r"\A p \in s : f[p] > f[1]", "f[1]; f[p]"),
        (r"\A p \in s : f[p.from][p.to] > 0", r#"f[(Index p "from")][(Index p "to")]"#),
        (r"\A p \in s : f[p + x] > 0", "f; x"),
        (r"\A p \in s : \E q \in {p} : f[q] > f[p]", "f"),
    ];
    assert_analysis(Value, &cases, |expr| {
        let Op::Bind(binder) = expr.op else { panic!("it is a quantifier") };
        let Pattern::Name(name) = binder.bounds[0].pattern else { panic!("it binds one name") };
        ReadSet::of(binder.body, Value, Some(name))
    });
}

#[test]
fn predicates_of_a_finished_step() {
    let cases = [(r"f'[1] > f[1] \/ UNCHANGED <<x, y>>", "f[1]; x unchanged; y unchanged"), ("x' = 1", "x = 1")];
    assert_analysis(Value, &cases, |expr| ReadSet::of_step([expr]));
}

#[test]
fn a_union_keeps_only_the_larger_of_two_projections() {
    let cases = [(r"f[1][2] > 0 /\ f[1] # <<>> /\ 3 \in s /\ x = 1 /\ x > 0", "f[1]; elements of s; x; only 3")];
    assert_analysis(Value, &cases, |expr| {
        let Op::And(conjuncts) = expr.op else { panic!("it is a conjunction") };
        ReadSet::union(conjuncts.iter().map(|conjunct| ReadSet::of(conjunct, Value, None)))
    });
}
