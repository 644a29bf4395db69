//! An edit gives the lists that its author meant, however the spec is laid out.

use tlcrs_syntax::ast::{Expr, ExprKind};

use super::{Mutation, Original, tree};
use crate::Spec;

/// The junctions in `Op`'s body after an edit, in brackets.
#[track_caller]
fn shape(definition: &str, edit: &str) -> String {
    let constants = "a == TRUE b == TRUE c == TRUE d == TRUE long == TRUE";
    let module = format!("---- MODULE M ----\n{constants}\n{definition}\n====");
    let original = Original::load(Spec::from_text("M", &module).config_text("")).unwrap();
    let mutation = Mutation::parse(&format!("property: P\n@@ Op\n{edit}")).unwrap();
    let (file, text) = original.apply(&mutation.edits).unwrap().texts.remove(0);
    let parsed = tlcrs_syntax::parse_file(&text, file).unwrap_or_else(|error| panic!("{text}\n{error:?}"));
    let edited = tree::definitions(&parsed.main.units).last().unwrap();
    bracketed(tree::bodies(edited)[0])
}

fn bracketed(expr: &Expr) -> String {
    let parts: Vec<String> = tree::children(expr).into_iter().map(bracketed).collect();
    match &expr.kind {
        ExprKind::Name(call) => call.name.text.clone(),
        ExprKind::Junction(junction) => {
            format!("({})", parts.join(&format!(" {} ", junction.kind.name())))
        }
        _ => parts.join(", "),
    }
}

#[test]
fn new_items_join_the_list_of_the_item_that_they_replace() {
    let spec = "Op == /\\ a\n      /\\ \\/ b\n         \\/ c";
    assert_eq!(shape(spec, "- \\/ b\n+ \\/ b\n+ \\/ d"), r"(a /\ (b \/ d \/ c))");
    assert_eq!(shape(spec, "- /\\ a\n+ /\\ \\/ a\n+    \\/ d"), r"((a \/ d) /\ (b \/ c))");
    assert_eq!(shape(spec, "- /\\ a"), r"((b \/ c))");
}

#[test]
fn a_longer_or_shorter_text_moves_no_list_on_its_line() {
    let spec = "Op == IF a THEN \\/ b\n                \\/ c /\\ d\n      ELSE long";
    assert_eq!(shape(spec, "- a\n+ long"), r"long, (b \/ (c /\ d)), long");
    assert_eq!(shape(spec, "- a THEN \\/ b\n+ long THEN \\/ d"), r"long, (d \/ (c /\ d)), long");
    let spec = "Op == IF long THEN \\/ b\n                   \\/ c /\\ d\n      ELSE b";
    assert_eq!(shape(spec, "- long\n+ a"), r"a, (b \/ (c /\ d)), b");
}

#[test]
fn an_edit_outlives_a_new_indentation() {
    let edit = "-    \\/ c\n- /\\ d\n+    \\/ c\n+    \\/ long\n+ /\\ d\n+ /\\ a";
    for spec in ["Op == /\\ \\/ b\n         \\/ c\n      /\\ d", "Op ==\n /\\\n\t\t\\/ b\n\t\t\\/ c\n /\\ d"] {
        assert_eq!(shape(spec, edit), r"((b \/ c \/ long) /\ d /\ a)");
    }
}

#[test]
fn an_edit_may_change_only_the_indentation() {
    let spec = "Op == /\\ \\/ a\n         \\/ b\n      /\\ c";
    assert_eq!(shape(spec, "-    \\/ b\n- /\\ c\n+    \\/ b\n+         /\\ c"), r"((a \/ (b /\ c)))");
}

#[test]
fn a_new_list_does_not_take_in_what_follows() {
    assert_eq!(shape(r"Op == a /\ b /\ c", "- b\n+ \\/ b\n+ \\/ d"), r"(a /\ (b \/ d) /\ c)");
}

#[test]
fn edits_on_one_line_do_not_disturb_each_other() {
    let edits = "- a\n+ long\n- b\n+ \\/ b\n+ \\/ d";
    assert_eq!(shape("Op == IF a THEN b ELSE c", edits), r"long, (b \/ d), c");
    assert_eq!(shape(r"Op == a/\b", "- /\\\n+ \\lor"), r"(a \/ b)");
}
