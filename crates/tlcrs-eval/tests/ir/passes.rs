//! What each pass makes of some formulas, and what it leaves alone.

use tlcrs_ir::Position::{self, Action, Value};
use tlcrs_ir::{Optimisations, print};

use crate::compile;

const NONE: Optimisations = Optimisations::empty();

/// Compares with a snapshot of each formula under the `earlier` passes, and under those and `pass`.
/// A pass without a switch always runs, so it is shown against the formula as it was lowered.
fn assert_pass(
    name: &str,
    earlier: Optimisations,
    pass: Option<Optimisations>,
    definitions: &str,
    formulas: &[(Position, &str)],
) {
    let definitions = Vec::from_iter(definitions.lines().map(str::trim)).join("\n");
    let mut parts = vec![definitions.clone()];
    for &(position, formula) in formulas {
        let before = compile(&definitions, formula, position, earlier, |it| {
            print(it.model, &[], if pass.is_some() { it.optimised } else { it.lowered })
        });
        let all = earlier | pass.unwrap_or(NONE);
        let after = compile(&definitions, formula, position, all, |it| print(it.model, &[], it.optimised));
        let after = if after == before { "the same" } else { &after };
        let [before, after] = [&before, after].map(|text| text.replace('\n', "\n          "));
        parts.push(format!("{position:?}: {formula}\n  before: {before}\n  after:  {after}"));
    }
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, parts.join("\n\n").trim());
    });
}

#[test]
fn inline() {
    let definitions = r"Double(n) == n + n
        Twice(Op(_), n) == Op(Op(n))
        Has(n) == \E e \in s : e = n
        RECURSIVE Down(_)
        Down(n) == IF n = 0 THEN x ELSE Down(n - 1)";
    let formulas = [
        (Value, "Double(x)"),
        (Value, "Double(x + 1)"),
        (Value, "Twice(LAMBDA n : n * y, x)"),
        (Value, r"\E e \in s : Has(e + 1)"),
        (Value, "Down(y)"),
    ];
    assert_pass("inline", NONE, Some(Optimisations::INLINE), definitions, &formulas);
}

#[test]
fn constants() {
    let definitions = r"Size == 2 + 3
        Squares[n \in 1..3] == n * n
        Broken == 1 \div 0
        Above == x + 1";
    let formulas = [(Value, "x < Size"), (Value, "Squares[x]"), (Value, "x < Broken"), (Value, "y < Above")];
    assert_pass("constants", NONE, None, definitions, &formulas);
}

#[test]
fn primes() {
    let formulas = [
        (Action, "(x + f[y])' = 3"),
        (Action, "UNCHANGED <<y, <<x, f>>, x>>"),
        (Action, "UNCHANGED <<x, 1>>"),
        (Action, "UNCHANGED (x + y)"),
        (Action, r"LET sum == x + y IN sum' > sum"),
        (Action, "(x + Above(y))' > 0"),
        (Action, r#"(x + TLCGet("level"))' > 0"#),
    ];
    assert_pass("primes", NONE, Some(Optimisations::PRIMES), "Above(n) == n + x", &formulas);
}

#[test]
fn fold() {
    let formulas = [
        (Value, "x + (2 * 3)"),
        (Value, "IF 1 < 2 THEN x + 1 ELSE y"),
        (Value, "IF 1 < 2 THEN x ELSE y"),
        (Value, "CASE 1 > 2 -> x [] x > 0 -> y [] 1 < 2 -> 0 [] OTHER -> 1"),
        (Value, r"x > 0 /\ 1 > 2 /\ y > 0"),
        (Value, r"1 < 2 \/ x > 0"),
        (Action, r"1 < 2 \/ x' = 0"),
        (Value, r"x + (1 \div 0)"),
        (Value, r#"PrintT("once a state") /\ x > 0"#),
    ];
    assert_pass("fold", NONE, Some(Optimisations::FOLD), "", &formulas);
}

#[test]
fn unroll() {
    let formulas = [
        (Value, r"\A i \in 1..3 : f[i] > i + 1"),
        (Action, r"\E m \in s, i \in 1..2 : x' = f[i] + m"),
        (Action, r"\E i \in 1..2, m \in s : x' = f[i] + m"),
        (Value, r"\E m \in s, i \in {} : f[i] = m"),
        (Value, r"\A i, j \in 1..2 : i < j => f[i] < f[j]"),
        (Action, r"\E <<a, b>> \in {<<1, 2>>, <<3, 4>>} : x' = a /\ y' = b"),
        (Value, r"\E i \in {} : f[i] > 0"),
        (Value, r"\A i \in s : f[i] > 0"),
        (Value, r"\A i, j \in 1..9 : f[i] > j"),
    ];
    assert_pass("unroll", Optimisations::FOLD, Some(Optimisations::UNROLL), "", &formulas);
}

#[test]
fn specialise() {
    let definitions = r"Holding(e) == {part \in SUBSET s : e \in part}
        Printed == {part \in SUBSET s : PrintT(part)}";
    let formulas = [
        (Value, r"s \cup {x}"),
        (Value, r"s \ {x}"),
        (Value, r"s \cup {x, y}"),
        (Value, r"x \in Holding(y)"),
        (Value, r"x \in Printed"),
    ];
    assert_pass("specialise", Optimisations::INLINE, Some(Optimisations::SPECIALISE), definitions, &formulas);
}

#[test]
fn loop_filter() {
    let formulas = [
        (Action, r#"\E m \in s : m.type = "vote" /\ x' = m.round"#),
        (Value, r#"\A m \in s : m.type = "vote" => m.round <= x"#),
        (Value, r#"\E m \in s, n \in y : m.type = "vote" /\ m.round <= n"#),
        (Value, r#"{m \in DOMAIN f : f[m] > 0 /\ m.type = "vote"}"#),
        (Value, r#"\A m \in s : m.type = "vote" /\ m.round <= x"#),
        (Value, r#"\E m \in s : m.round <= x /\ m.type = "vote""#),
        (Value, r"\A a \in s : \A b \in s : b.round = a.round => b.value = a.value"),
        (Value, r"\A b \in s : b.round = b.last => b.value = x"),
    ];
    assert_pass("loop_filter", NONE, Some(Optimisations::LOOP_FILTER), "", &formulas);
}

#[test]
fn hoist() {
    let formulas = [
        (Value, r"\A m \in s : m <= Cardinality(s \cup f[x])"),
        (Value, r"\A a \in s : \E b \in s : b \in (f[a] \cup f[y]) \/ b \in (f[x] \cup f[y])"),
        (Value, r"{LET own == f[m] IN own \cup (own \cap s) : m \in s}"),
        (Value, r"\A m \in s : PrintT(s \cup f[x]) /\ m > x + 1"),
        (Action, r"\E m \in s : x' = m /\ y' = Cardinality(s \cup f[x])"),
    ];
    assert_pass("hoist", Optimisations::PRIMES, Some(Optimisations::HOIST), "", &formulas);
}

#[test]
fn memo() {
    let formulas = [
        (Value, r"x > 0 => \A a, b \in s : f[a] + f[b] > a * b"),
        (Action, r"x' = Cardinality({a + b : a, b \in s})"),
        (Value, r"x > 0 /\ y > 0"),
        (Value, r"\A a, b \in s : PrintT(f[a] + f[b] > a * b)"),
        (Action, r"\E a, b \in s : x' = f[a] + f[b]"),
    ];
    assert_pass("memo", Optimisations::PRIMES, Some(Optimisations::MEMO), "", &formulas);
}
