//! What each form parses to.

use insta::assert_snapshot;

use crate::sexpr::{each, show, unit};
use crate::{expr, module, table};

fn trees(inputs: &[&str]) -> String {
    table(inputs, |input| show(&expr(input)))
}

#[test]
fn precedence() {
    assert_snapshot!(trees(&[
        "a - b - c + d - e",
        r"-a^2 \div b - c",
        "a * -b + c",
        r"1..n + 1 \cup S",
        r"~a = b /\ c => d <=> e",
        r"SUBSET S \ {{}}",
        r"DOMAIN f \cup UNION g[1].h",
        r"A \X B \times (C \X D)",
        r"a :> 1 @@ b :> 2 @@ f",
        r"[]<>p /\ UNCHANGED x",
        "f'[x].a^+'",
        r"a /\ \E x \in S : b \/ c",
        "1 + IF a THEN b ELSE c + 2",
        "a + lab(x) :: b * c",
    ]));
}

#[test]
fn bullets() {
    assert_snapshot!(trees(&[
        "\\/ /\\ a\n   /\\ b\n\\/ c",
        "/\\ a\n/\\ b\n    \\/ c",
        "  /\\ a\n  /\\ b\n\\/ c",
        "/\\ a\n/\\ b\n=> c",
        "/\\ a\n/\\ b\n => c",
        "~ /\\ a\n  /\\ b",
        "/\\ \\A x : a\n/\\ IF a THEN b ELSE c\n/\\ LET d == /\\ e\n            /\\ f IN g\n/\\ h",
        "/\\ a\n /\\ b\n/\\ c",
        "/\\ a\n\\land b",
        "(* é *) ∧ a\n        ∧ b",
        "\t/\\ a\n        /\\ b\n   \t/\\ c",
        "CASE a ->\n   /\\ CASE b -> c\n      [] d -> e\n [] f -> g",
        "CASE a -> CASE b -> c [] OTHER -> d [] e -> []f",
    ]));
}

#[test]
fn forms() {
    assert_snapshot!(trees(&[
        r#"<<12, \b101, \o17, \HfF, 1.5, 9223372036854775808, 2nd, IFFY, "a\"\\\n">>"#,
        r"{{}, {x \in S}, {x \in S : x \in T}, {f(x) \in S : x, y \in T, <<z>> \in U}}",
        r"{<<x, y>> \in A => B : p}",
        r"[x, y \in S, <<a, b>> \in T |-> [S -> T]]",
        "[a |-> [b : S, IF : T], c |-> r.THEN]",
        "[f EXCEPT ![1, 2].a = @ @@ g, !.b = -1]",
        r"[][x \in S]_<<x, y>> /\ <><<A>>_I(1)!vars",
        r"WF_vars(A) /\ SF_<<x>>(B) /\ WF_I!v(C(1)) /\ WF_v(1)(D)",
        r"\AA x, y : \exists z : CHOOSE <<a, b>> : p",
        r"F(+, -, -., SUBSET, /\, LAMBDA x, y : x, -1)",
        r"<<+(1, 2), -(1, 2), -(1), \o (s, t), a (+) b, I!\union(a, b), I!!!(a, b)>>",
        "Op(a)!lab(x)!1!<<!>>!:!@!(a, b)",
        r"∀ x ∈ ℕ : ⟨x⟩ ≠ y ∧ ¬(x ≤ 1) ⇒ a # b",
        r"(S \used) \intersect T",
    ]));
}

#[test]
fn units() {
    let bodies = [
        "VARIABLES x, y CONSTANT N, F(_, _), _ ++ _, -. _, _ ^+ RECURSIVE G(_)",
        "A == 1 F(x, G(_)) == 2 a (+) b == 3 -. a == 4 a^* == 5 [] a == 6",
        r"LOCAL f[x \in S, y \in T] == 1 LOCAL INSTANCE N",
        "I(p) == INSTANCE N WITH a <- p + 1, + <- -, F <- - g == INSTANCE N WITH a <- - g",
        "ASSUME a ASSUMPTION Named == b AXIOM c",
        "---- MODULE Inner ---- EXTENDS A, B x == 1 ---- ==== USE x DEF x y == 2",
        r"THEOREM T == ASSUME NEW x \in S, ACTION A(_), h :: ASSUME p PROVE q PROVE r OBVIOUS",
        "LEMMA a < 1\n<1>1. CASE a\n  <2> DEFINE d[x \\in S] == 1\n  <2> QED BY <1>1 DEF d, +\n\
         <1>2. PICK x \\in S : x\n<1> QED\n  PROOF OMITTED\nAfter == 1",
    ];
    assert_snapshot!(table(&bodies, |body| each(&module(body).units, unit)));
}
