//! What is wrong with an algorithm, and where.

use tlcrs_pluscal::{Diagnostic, Document, MAX_NESTING, Options};
use tlcrs_syntax::{FileId, LineIndex, Span};

use crate::{document, generator, module, rewritten};

fn describe(text: &str, found: &[Diagnostic]) -> String {
    let place = |span: Span| {
        let at = LineIndex::new(text).position(text, span.start);
        format!("{}:{} `{}`", at.line, at.column, text[span.range()].lines().next().unwrap_or_default())
    };
    let one = |found: &Diagnostic| {
        let related = found.related.iter().map(|(span, label)| format!("\n    {} {label}", place(*span)));
        let hint = found.hint.iter().map(|hint| format!("\n    hint: {hint}"));
        format!("{} {}{}\n", place(found.span), found.message, related.chain(hint).collect::<String>())
    };
    found.iter().map(one).collect()
}

fn errors(algorithm: &str) -> String {
    let text = module(algorithm);
    describe(&text, &rewritten(&text, &Options::default()).expect_err(algorithm))
}

#[test]
fn each_missing_label_names_its_rule() {
    insta::assert_snapshot!(errors(
        "--algorithm M {
  variables x = 0, y = 0;
  macro Bump(v) { v := v + 1 }
  procedure Get(k) { get: k := 1; return }
  process (P = 1) {
    x := 1;
    while (x < 2) { skip };
    a: call Get(1);
    y := 1;
    b: if (x = 1) { c: skip };
    y := 2;
    d: either { goto a } or { skip };
    x := 2;
    e: x := 3;
    Bump(x);
    f: with (n \\in {1}) { y := n; y := 0 };
    g: with (n \\in {1}) { h: skip };
    i: x := 1; with (n \\in {1}) { x := n };
    j: x := 1 || x[1] := 2
  }
}"
    ));
}

#[test]
fn faulty_names_are_all_reported() {
    insta::assert_snapshot!(errors(
        "--algorithm M
  variables x, x, pc;
  macro Set(v) begin v := 1 end macro
  procedure Get(x) begin get: return end procedure
  begin
    a: Set(1, 2); Set(3); Get(1);
    b: z := 1; call Put();
    b: call Get();
    Done: goto get;
    c: return
  end algorithm"
    ));
}

#[test]
fn syntax_errors_say_what_is_missing() {
    let algorithms = [
        "--algorithm M variables x; begin a: x := 1 b: x := 2 end algorithm",
        "--algorithm M variables x; begin x = 1 end algorithm",
        "--algorithm M variables x; begin if x then skip end algorithm",
        "--algorithm M variables x; begin x := (1 + {2); end algorithm",
        "--algorithm M variables x; begin x := ; end algorithm",
        "--algorithm M variables x; begin print \"open\nend algorithm",
        "--algorithm M variables x; begin either skip end either end algorithm",
        "--algorithm M variables x; begin await \\E y \\in x; end algorithm",
        "--algorithm M variables x; begin while x do end while end algorithm",
        "--algorithm M { variables x; { if (x) { skip } x := 1 } }",
        "--algorithm M { variables x; { skip }",
        "--algorithm M { variables x; { } }",
        "--algorithm M { variables x; { a: { b: skip } } }",
        "--algorithm M { macro A() { a: skip } { skip } }",
        "--algorithm M { (* (* variables x; { skip } }",
        "--algorithm M { { while (TRUE) { skip } } }",
        "--algorithm M { variables x; { skip } } *) Inv == TRUE (*",
    ];
    insta::assert_snapshot!(algorithms.map(|algorithm| format!("{algorithm}\n{}", errors(algorithm))).join("\n"));
}

#[test]
fn what_pcal_trans_translates_surprisingly_gets_a_warning() {
    let text = module(
        "--algorithm M {
  variables x = TRUE ∧ FALSE;
  procedure Get() { next: return }
  process (P = 1) { a: x := x
                            \\/ TRUE;
                       call Get(); goto next;
                    next: x := IF x THEN x
                               ELSE x /\\ x }
  process (Q = 2) { next: skip }
} PlusCal options (wf fast)",
    );
    insta::assert_snapshot!(describe(&text, &document(&text).translate(&Options::default()).unwrap().warnings));
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |open: &str, inner: &str, close: &str, depth| {
        format!("--algorithm M {{ variable x; {{ {}{inner}{} }} }}", open.repeat(depth), close.repeat(depth))
    };
    assert!(rewritten(&module(&nested("if (x) {", "skip", "}", MAX_NESTING)), &Options::default()).is_ok());
    assert!(errors(&nested("if (x) {", "skip", "}", MAX_NESTING + 1)).contains("nested deeper"));
    assert!(errors(&nested("{", "skip", "}", 200_000)).contains("nested deeper"));
    assert!(errors(&nested("print (", "1", ")", 1).replace('(', &"(".repeat(1_000_000))).contains("nested deeper"));

    let doubling: String = (0..40).map(|n| format!("macro M{}(a) {{ M{n}(a + a) }}\n", n + 1)).collect();
    let algorithm = format!("--algorithm M {{ variable x; macro M0(a) {{ x := a }} {doubling} {{ M40(1) }} }}");
    assert!(errors(&algorithm).contains("expand to more than"));
}

#[test]
fn damaged_algorithms_get_located_errors() {
    let pieces =
        ["", ";", "{", "}", "(*", "*)", "\"", ":", ":=", "||", "end", "a:", "goto", "return;", "é", "\r", "M0("];
    let mut rejected = 0;
    for seed in 0..300 {
        let (mut text, mut random) = (generator::module(seed), fastrand::Rng::with_seed(seed));
        let starts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        let first = random.usize(..starts.len());
        let last = (first + random.usize(..12)).min(starts.len() - 1);
        text.replace_range(starts[first]..starts[last], pieces[random.usize(..pieces.len())]);
        if Document::find(&text, FileId::default()).is_some()
            && let Err(errors) = rewritten(&text, &Options::default())
        {
            assert!(errors.iter().all(|error| text.get(error.span.range()).is_some()), "seed {seed}");
            rejected += 1;
        }
    }
    assert!(rejected > 100);
}
