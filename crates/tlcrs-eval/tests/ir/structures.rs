//! Which expressions count as one.

use tlcrs_ir::{Op, Optimisations, Position, Structures};

use crate::compile;

/// Whether the two have one structure, and the free names of each. They may use `p` and `q`.
fn compare(a: &str, b: &str) -> (bool, [String; 2]) {
    let formula = format!(r"\E p, q \in s : <<{a}, {b}>> = x");
    compile("", &formula, Position::Value, Optimisations::PRIMES, |formula| {
        let Op::Bind(binder) = formula.optimised.op else { panic!("it is a quantifier") };
        let Op::Binary(_, pair, _) = binder.body.op else { panic!("its body is an equation") };
        let Op::List(_, &[a, b]) = pair.op else { panic!("that starts with a pair") };
        let mut structures = Structures::default();
        let both = [a, b].map(|expr| structures.of(expr));
        (both[0].number == both[1].number, both.map(|it| it.names.iter().map(|name| name.text).collect()))
    })
}

#[test]
fn names_and_definitions_do_not_count() {
    let same = |a, b, names: [&str; 2]| assert_eq!(compare(a, b), (true, names.map(String::from)), "{a} and {b}");
    same(r"{m \in s : m.to = p}", r"{n \in s : n.to = q}", ["p", "q"]);
    same("p - q", "q - p", ["pq", "qp"]);
    same("(LET d == f[p] IN d + d)", "f[q] + f[q]", ["p", "q"]);
}

#[test]
fn all_else_does() {
    for (a, b) in [
        ("p - q", "p - p"),
        ("p - q", "p + q"),
        ("f[p]", "s[p]"),
        ("f[p]", "f'[p]"),
        ("f[1]", "f[2]"),
        ("[a |-> p]", "[b |-> p]"),
        ("<<p>>", "{p}"),
        (r"{m \in s : m = p}", r"{m \in s : p = m}"),
        (r"(\A a, b \in s : a < b)", r"(\A a, b \in s : b < a)"),
        (r"(\A a \in s : a < p)", r"(\E a \in s : a < p)"),
        (r"{a : <<a, b>> \in s}", r"{a : a, b \in s}"),
        ("(CASE p -> 1 [] q -> 2)", "(CASE p -> 1 [] OTHER -> q)"),
    ] {
        assert!(!compare(a, b).0, "{a} and {b}");
    }
}
