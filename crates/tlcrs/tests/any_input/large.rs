//! Specs that are large in one way each.

use std::fs;
use std::time::{Duration, Instant};

use crate::{folder, run};

struct Shape {
    name: &'static str,
    size: usize,
    exit: i32,
    /// The module's units, and after a line `---` its config, unless that is the usual one.
    text: fn(usize) -> String,
}

const USUAL_CONFIG: &str = "INIT Init NEXT Next INVARIANT Inv";
const COUNTER: &str = "VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 3\n";

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// `D0` and then so many definitions, each in terms of the one before, which is written `#`.
fn chain(count: usize, params: &str, first: &str, next: &str) -> String {
    let link = |i| format!("D{}{params} == {}", i + 1, next.replace('#', &format!("D{i}")));
    format!("D0{params} == {first}\n{}\n", joined(count, "\n", link))
}

fn many_variables(n: usize) -> String {
    let all = joined(n, ", ", |i| format!("x{i}"));
    let others = |i| joined(n - 1, ", ", |j| format!("x{}", j + usize::from(j >= i)));
    let pass = |i| format!("x{i} = 0 /\\ x{i}' = 1 /\\ UNCHANGED <<{}>>", others(i));
    let steps = joined(4, " \\/ ", |i| format!("({})", pass(i * (n - 1) / 3)));
    let each = |test: &str| joined(n, " /\\ ", |i| format!("x{i} {test}"));
    let (init, typed) = (each("= 0"), each("\\in 0..1"));
    format!("VARIABLES {all}\nInit == {init}\nNext == {steps} \\/ UNCHANGED <<{all}>>\nInv == {typed}")
}

fn ring(n: usize, fairness: &str, property: &str) -> String {
    format!(
        "VARIABLE x\nA(i) == x = i /\\ x' = (i + 1) % {n}\nNext == \\E i \\in 0..{n} - 1 : A(i)\n\
         Fair == \\A i \\in 0..{n} - 1 : {fairness}\nSpec == x = 0 /\\ [][Next]_x /\\ Fair\n\
         Live == {property}\n---\nSPECIFICATION Spec PROPERTY Live"
    )
}

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape { name: "lines", size: 50_000, exit: 0, text: |n| {
        let definitions = joined(n, "\n", |i| format!("D{i}(a) == a + {i} > x"));
        format!("{COUNTER}{definitions}\nInv == D1(5)")
    } },
    Shape { name: "constants", size: 50_000, exit: 0, text: |n| {
        format!("{COUNTER}{}Inv == x < D{n}", chain(n, "", "3", "# + 1"))
    } },
    Shape { name: "state_functions", size: 10_000, exit: 0, text: |n| {
        format!("{COUNTER}{}Inv == x < D{n}", chain(n, "", "x", "# + 1"))
    } },
    Shape { name: "operators", size: 10_000, exit: 0, text: |n| {
        format!("{COUNTER}{}Inv == x < D{n}(x)", chain(n, "(a)", "a", "#(a + 1)"))
    } },
    Shape { name: "doubling", size: 400, exit: 0, text: |n| {
        format!("{COUNTER}{}Inv == D{n}(x)", chain(n, "(a)", "a >= 0", "IF a = 1 THEN #(a + 1) ELSE #(a + 2)"))
    } },
    Shape { name: "doubling_lets", size: 400, exit: 0, text: |n| {
        format!("{COUNTER}Inv == LET {} IN D{n} >= 0", chain(n, "", "x", "(# + #) % 7"))
    } },
    Shape { name: "doubling_actions", size: 400, exit: 0, text: |n| {
        let actions = chain(n, "", "x' = 1 - x", "IF x = 0 THEN # ELSE #");
        format!("VARIABLE x\n{actions}Init == x = 0\nNext == D{n}\nInv == x < 2")
    } },
    Shape { name: "lets", size: 5_000, exit: 0, text: |n| {
        format!("{COUNTER}Inv == LET {} IN D{n} > x", chain(n, "", "x", "# + 1"))
    } },
    Shape { name: "disjuncts", size: 5_000, exit: 0, text: |n| {
        let steps = joined(n, "\n", |i| format!("  \\/ x = {} /\\ x' = {}", i % 50, (i * 7 + 1) % 50));
        format!("VARIABLE x\nInit == x = 0\nNext ==\n{steps}\nInv == x < 50")
    } },
    Shape { name: "set_guards", size: 5_000, exit: 0, text: |n| {
        let steps = joined(n, "\n", |i| format!("  \\/ {i} \\in x /\\ x' = (x \\ {{{i}}}) \\cup {{{}}}", (i + 1) % 50));
        format!("VARIABLE x\nInit == x = {{0}}\nNext ==\n{steps}\nInv == x # {{}}")
    } },
    Shape { name: "guards", size: 5_000, exit: 0, text: |n| {
        let guards = joined(n, " /\\ ", |i| format!("x[{i}] = 0"));
        format!("VARIABLE x\nInit == x = [i \\in 0..{n} |-> 0]\nA(v) == {guards} /\\ x' = [x EXCEPT ![{n}] = v]\n\
                 Next == A(1) \\/ A(2)\nInv == {guards}")
    } },
    Shape { name: "branching_conjuncts", size: 5_000, exit: 0, text: |n| {
        let guards = joined(n, " /\\ ", |i| format!("(x >= 0 \\/ x = {})", i + 5));
        format!("VARIABLE x\nInit == x = 0\nNext == {guards} /\\ x' = 1 - x\nInv == x < 2")
    } },
    Shape { name: "case_arms", size: 5_000, exit: 0, text: |n| {
        format!("{COUNTER}Inv == CASE {}", joined(n, " [] ", |i| format!("x = {} -> TRUE", n - 1 - i)))
    } },
    Shape { name: "sum", size: 5_000, exit: 0, text: |n| {
        format!("{COUNTER}Inv == {} >= 0", joined(n, " + ", |_| "x".into()))
    } },
    Shape { name: "edits", size: 5_000, exit: 0, text: |n| {
        let edits = joined(n, " \\cup ", |i| format!("{{{i}}}"));
        format!("VARIABLE x\nInit == x = {{}}\nNext == x' = x \\cup {edits}\nInv == {n} \\notin x")
    } },
    Shape { name: "function_literal", size: 5_000, exit: 0, text: |n| {
        format!("{COUNTER}F == {}\nInv == F[x] = x", joined(n, " @@ ", |i| format!("{i} :> {i}")))
    } },
    Shape { name: "nested_conditions", size: 1_900, exit: 0, text: |n| {
        let arms = joined(n, "", |i| format!("IF x = {i} THEN {} ELSE ", (i + 1) % 50));
        format!("VARIABLE x\nInit == x = 0\nNext == x' = {arms} 0\nInv == x < 50")
    } },
    Shape { name: "nested_quantifiers", size: 1_900, exit: 0, text: |n| {
        let bounds = joined(n, "", |i| format!("\\E v{i} \\in {{0, 1}} : "));
        format!("{COUNTER}Inv == {bounds} x + v0 >= 0")
    } },
    Shape { name: "set_literal", size: 100_000, exit: 0, text: |n| {
        format!("{COUNTER}S == {{{}}}\nInv == x \\in S", joined(n, ", ", |i| (n - 1 - i).to_string()))
    } },
    Shape { name: "strings", size: 100_000, exit: 0, text: |n| {
        format!("{COUNTER}S == {{{}}}\nInv == ToString(x) \\in S", joined(n, ", ", |i| format!("\"{i}\"")))
    } },
    Shape { name: "model_values", size: 100_000, exit: 0, text: |n| {
        let values = joined(n, ", ", |i| format!("m{i}"));
        format!("CONSTANT S\n{COUNTER}Inv == x \\notin S\n---\n{USUAL_CONFIG} CONSTANT S = {{{values}}}")
    } },
    Shape { name: "record", size: 20_000, exit: 0, text: |n| {
        format!("{COUNTER}Inv == [{}].f1 = x", joined(n, ", ", |i| format!("f{i} |-> x")))
    } },
    Shape { name: "variables", size: 500, exit: 0, text: many_variables },
    Shape { name: "invariants", size: 5_000, exit: 0, text: |n| {
        let (all, names) = (joined(n, "\n", |i| format!("I{i} == x < {i} + 3")), joined(n, " ", |i| format!("I{i}")));
        format!("{COUNTER}{all}\n---\nINIT Init NEXT Next INVARIANTS {names}")
    } },
    Shape { name: "trace", size: 100_000, exit: 12, text: |n| {
        format!("VARIABLE x\nInit == x = 0\nNext == x' = x + 1\nInv == x < {n}")
    } },
    Shape { name: "lasso", size: 100_000, exit: 13, text: |n| {
        format!("VARIABLE x\nNext == x' = (x + 1) % {n}\nSpec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)\n\
                 Live == <>[](x > 0)\n---\nSPECIFICATION Spec PROPERTY Live")
    } },
    Shape { name: "initial_states", size: 1_000_000, exit: 0, text: |n| {
        format!("VARIABLE x\nInit == x \\in 1..{n}\nNext == UNCHANGED x\nInv == x > 0")
    } },
    Shape { name: "successors", size: 1_000_000, exit: 0, text: |n| {
        format!("VARIABLE x\nInit == x = 0\nNext == IF x = 0 THEN x' \\in 1..{n} ELSE x' = x\nInv == x >= 0")
    } },
    Shape { name: "recursion", size: 10_000, exit: 0, text: |n| {
        format!("{COUNTER}RECURSIVE Sum(_, _)\nSum(k, total) == IF k = 0 THEN total ELSE Sum(k - 1, total + 1)\n\
                 f[k \\in Nat] == IF k = 0 THEN x ELSE f[k - 1] + 1\nInv == Sum({n}, x) = f[{n}]")
    } },
    Shape { name: "fold", size: 20_000, exit: 0, text: |n| {
        format!("{COUNTER}INSTANCE SequencesExt\nINSTANCE Sequences\nAdd(all, i) == [all EXCEPT !.rows = Append(@, <<i, x>>)]\n\
                 Inv == FoldLeft(Add, [rows |-> <<>>], [i \\in 1..{n} |-> i]).rows = [i \\in 1..{n} |-> <<i, x>>]")
    } },
    Shape { name: "deep_value", size: 10_000, exit: 12, text: |n| {
        format!("VARIABLE x\nRECURSIVE Nest(_)\nNest(k) == IF k = 0 THEN <<>> ELSE <<Nest(k - 1)>>\n\
                 Init == x = <<>>\nNext == x' = Nest({n})\nInv == x = <<>>")
    } },
    Shape { name: "weak_fairness", size: 50, exit: 0, text: |n| ring(n, "WF_x(A(i))", "[]<>(x = 0)") },
    Shape { name: "strong_fairness", size: 50, exit: 0, text: |n| ring(n, "SF_x(A(i))", "Fair") },
    Shape { name: "assumed_fairness", size: 50, exit: 0, text: |n| ring(n, "WF_x(Next)", &format!(
        "(\\A i \\in 0..{n} - 1 : SF_x(A(i))) => []<>(x = 0)"
    )) },
    Shape { name: "responses", size: 50, exit: 0, text: |n| ring(n, "WF_x(A(i))", &format!(
        "\\A i, j \\in 0..{n} - 1 : x = i ~> x = j"
    )) },
    Shape { name: "exploding_tableau", size: 200, exit: 255, text: |n| ring(n, "WF_x(A(i))", &format!(
        "\\E i \\in 1..{n} - 1 : <>([](x # i) /\\ <>[](x < i))"
    )) },
    Shape { name: "exploding_cases", size: 200, exit: 255, text: |n| ring(n, "WF_x(A(i))", &format!(
        "\\E i \\in 1..{n} \\div 5 : <>(x = i + {n} \\div 4) /\\ <>(x = i + {n} \\div 2)"
    )) },
    Shape { name: "endless_recursion", size: 1, exit: 255, text: |_| {
        format!("{COUNTER}RECURSIVE F(_)\nF(k) == F(k + 1)\nInv == F(x)")
    } },
    Shape { name: "huge_set", size: 1_000_000_000, exit: 75, text: |n| {
        format!("{COUNTER}Inv == {{i + x : i \\in 1..{n}}} # {{}}")
    } },
    Shape { name: "error_in_a_long_line", size: 100_000, exit: 76, text: |n| {
        format!("{COUNTER}Inv == x = 0 \\/ {} x + TRUE = 1", " ".repeat(n))
    } },
    Shape { name: "too_deep", size: 2_000_000, exit: 150, text: |n| format!("Inv == {}", "(".repeat(n)) },
];

fn check(shape: &Shape, size: usize) -> (Result<i32, String>, Duration) {
    let (folder, text) = (folder(&format!("{}-{size}", shape.name)), (shape.text)(size));
    let (units, config) = text.split_once("\n---\n").unwrap_or((&text, USUAL_CONFIG));
    let module = format!("---- MODULE Large ----\nEXTENDS Naturals, TLC\n{units}\n====\n");
    fs::write(folder.join("Large.tla"), module).unwrap();
    fs::write(folder.join("Large.cfg"), config).unwrap();
    let start = Instant::now();
    (run(&folder, &["check", "Large.tla"]), start.elapsed())
}

#[test]
fn large_specs_get_their_verdicts() {
    for shape in SHAPES {
        assert_eq!(check(shape, shape.size).0, Ok(shape.exit), "{}", shape.name);
    }
}

#[test]
#[ignore = "prints times"]
fn growth() {
    for shape in SHAPES {
        let (_, quarter) = check(shape, shape.size.div_ceil(4));
        let (exit, whole) = check(shape, shape.size);
        let Shape { name, size, .. } = shape;
        println!("{name:20} {size:>10} {whole:>8.2?}, at a quarter {quarter:>8.2?}, exit {exit:?}");
    }
}
