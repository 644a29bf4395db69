//! Markers, checksums, and whether a file's translation is its algorithm's.

use std::sync::Arc;

use tlcrs_pluscal::{Checksums, FairnessOption, Options, Status, prepare};
use tlcrs_syntax::FileId;

use crate::{document, generator, module, rewritten};

const TWO: &str = "--algorithm M {
  variables x = 0, y = 0;
  process (P = 1) { a: await /\\ x = 0
                             /\\ y = 0
                             \\/ x = 5;
                       x := 1 }
  process (Q = 2) { b: y := 1 }
}";

fn translated(algorithm: &str, options: &Options) -> String {
    rewritten(&module(algorithm), options).unwrap()
}

fn with_fairness(fairness: FairnessOption) -> Options {
    Options { fairness: Some(fairness), ..Options::default() }
}

#[track_caller]
fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} in\n{text}");
    text.replacen(old, new, 1)
}

fn status(text: &str) -> Status {
    document(text).review(&Options::default()).unwrap().status
}

/// The text that is checked, and the warnings.
fn checked(text: &str) -> (Arc<str>, Vec<String>) {
    let prepared = prepare(&text.into(), FileId::default()).unwrap().unwrap();
    (prepared.text, prepared.warnings.into_iter().map(|warning| warning.message).collect())
}

#[test]
fn a_second_translation_changes_nothing() {
    for text in (0..40).filter_map(|seed| rewritten(&generator::module(seed), &Options::default()).ok()) {
        assert_eq!(rewritten(&text, &Options::default()).unwrap(), text);
        assert_eq!(status(&text), Status::Current);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    for newline in ["\r\n", "\r"] {
        let saved = |text: &str| format!("\u{FEFF}{}", text.replace('\n', newline));
        let text = rewritten(&saved(&module(TWO)), &Options::default()).unwrap();
        assert_eq!(text, saved(&translated(TWO, &Options::default())));
        assert_eq!(status(&text), Status::Current);
        assert!(matches!(status(&edit(&text, "x := 1", "x := 2")), Status::Stale(_)));
    }
}

#[test]
fn only_checksums_that_are_wanted_are_written() {
    let begin_line = |line: &str, checksums| {
        let text = edit(&module(TWO), "====", &format!("{line}\n\\* END TRANSLATION\n===="));
        let document = document(&text);
        let new = document.rewrite(&document.translate(&Options::default()).unwrap(), checksums).unwrap();
        new.lines().find(|line| line.contains("BEGIN")).unwrap().to_owned()
    };
    let (bare, off) =
        ("\\* BEGIN TRANSLATION", "\\* BEGIN TRANSLATION (chksum(pcal) \\in STRING /\\ chksum(tla) \\in STRING)");
    assert_eq!(begin_line(bare, Checksums::OnlyUpdate), bare);
    assert!(translated(TWO, &Options::default()).contains(&format!("{}\n", begin_line(bare, Checksums::Add))));
    assert_eq!(begin_line(off, Checksums::Add), off);
}

#[test]
fn the_checksum_says_which_side_has_changed() {
    let text = translated(TWO, &Options::default());
    let stale = edit(&text, "x := 1", "x := 2");
    assert!(matches!(status(&stale), Status::Stale(difference) if difference.expected == "/\\ x' = 2"));
    assert!(checked(&stale).0.contains("x' = 2"));

    let by_hand = edit(&text, "x' = 1", "x' = 3");
    assert!(matches!(status(&by_hand), Status::Edited(difference) if &by_hand[difference.found.clone()] == "3"));
    assert_eq!(*checked(&by_hand).0, by_hand);

    let unverified = edit(&stale, "(chksum", "(no");
    assert!(matches!(status(&unverified), Status::Unverified(_)));
    assert_eq!(*checked(&unverified).0, unverified);
    assert!(checked(&unverified).1[0].ends_with("it has `1` where the algorithm gives `/\\ x' = 2`"));
}

#[test]
fn a_fair_algorithm_is_stale_although_its_checksum_is_the_same() {
    let text = translated(&edit(TWO, "--", "--fair "), &Options::default());
    assert!(matches!(status(&edit(&text, "y := 1", "y := 2")), Status::Stale(_)));
}

#[test]
fn layout_and_the_order_of_variables_are_no_difference() {
    let mut text = translated(&edit(TWO, "y = 0;", "y = 0, z = 0;"), &Options::default());
    for (old, new) in
        [("pc, x, y, z\n", "x, y,\n z, pc \\* old\n"), ("<< pc, x, y, z >>", "<<x, y, z, pc>>"), ("y, z >>", "z, y>>")]
    {
        text = edit(&text, old, new);
    }
    assert_eq!(status(&text), Status::Current);
    assert_eq!(checked(&text), (text.into(), Vec::new()));
}

#[test]
fn a_bullet_that_has_moved_is_a_difference() {
    let text = edit(&translated(TWO, &Options::default()), "\\/ x = 5;", "    \\/ x = 5;");
    assert!(matches!(status(&text), Status::Stale(difference) if difference.is_in_bullets));
}

#[test]
fn a_stale_translation_passes_on_its_options() {
    let cases = [
        (with_fairness(FairnessOption::Weak), "WF_vars(Q)", true),
        (with_fairness(FairnessOption::Strong), "SF_vars(Q)", true),
        (with_fairness(FairnessOption::WeakNext), "WF_vars(Next)", true),
        (Options { no_done_disjunct: true, ..Options::default() }, "Terminating", false),
        (Options::default(), "F_vars", false),
    ];
    for (options, part, is_there) in cases {
        let text = translated(TWO, &options);
        assert_eq!(status(&text), Status::Current);
        let (new, _) = checked(&edit(&text, "x := 1", "x := 2"));
        assert!(new.contains("x' = 2") && new.contains(part) == is_there, "{new}");
    }
    for label_root in ["Lbl_", "Step"] {
        let options = Options { add_labels: true, label_root: label_root.to_owned(), ..Options::default() };
        assert_eq!(status(&translated(&edit(TWO, "b:", ""), &options)), Status::Current);
    }
}

#[test]
fn fairness_that_was_edited_is_not_taken_for_an_option() {
    let is_fair =
        |old: &str, options, from, to| checked(&edit(&translated(old, &options), from, to)).0.contains("F_vars");
    let (one_fair, next_fair) = (edit(TWO, "process (P", "fair process (P"), edit(TWO, "--", "--fair "));
    assert!(is_fair(TWO, Options::default(), "process (P", "fair process (P"));
    assert!(is_fair(TWO, Options::default(), "--algorithm", "--fair algorithm"));
    assert!(!is_fair(&one_fair, Options::default(), "fair process", "process"));
    assert!(!is_fair(&next_fair, Options::default(), "--fair ", "--"));
    assert!(!is_fair(&one_fair, with_fairness(FairnessOption::None), "====", "\n===="));

    // Deleting every `fair` leaves exactly the file that `-wf` makes.
    let (_, warnings) = checked(&translated(TWO, &with_fairness(FairnessOption::Weak)));
    assert!(warnings[0].contains("the fairness of -wf, which the algorithm does not ask for"));
}

#[test]
fn a_broken_algorithm_is_an_error_unless_the_translation_may_be_meant() {
    let broken = edit(&translated(TWO, &Options::default()), "x := 1", "x := ");
    assert!(prepare(&broken.as_str().into(), FileId::default()).is_err());
    let (_, warnings) = checked(&edit(&broken, "x' = 1", "x' = 3"));
    assert!(warnings[0].contains("not the algorithm, which has an error"));
}

#[test]
fn an_algorithm_that_is_only_a_comment_is_left_alone() {
    let after_the_end = format!("---- MODULE M ----\n====\n(* {TWO} *)");
    for text in [module("see --algorithm in the manual"), module("\\* --algorithm Old begin"), after_the_end] {
        assert!(prepare(&text.into(), FileId::default()).unwrap().is_none());
    }
    let by_hand = edit(&module(TWO), "====", "VARIABLE z\nNext == z' = z\n====");
    assert_eq!(
        checked(&by_hand),
        (by_hand.into(), vec!["this algorithm is not checked, since the module defines `Next` itself".into()])
    );
}

#[test]
fn stuttering_that_an_older_translator_wrote_out_is_no_difference() {
    let text = translated(TWO, &Options::default());
    let (start, end) = (text.find("(* Allow").unwrap(), text.find("Next ==").unwrap());
    let written_out = "\\/ (* at the end *) ((\\A self \\in ProcSet: pc[self] = \"Done\") /\\ UNCHANGED vars)";
    let old = edit(&edit(&text, &text[start..end], ""), "\\/ Terminating", written_out);
    assert_eq!(status(&old), Status::Current);
    let review = document(&edit(&old, "x := 1", "x := 2")).review(&Options::default()).unwrap();
    assert!(review.status != Status::Current && review.translation.text.contains("Terminating =="));
}

#[test]
fn an_added_definition_shows_an_edit_without_a_checksum() {
    let unverified = edit(&translated(TWO, &Options::default()), "(chksum", "(no");
    assert!(!document(&unverified).is_edited());
    assert!(document(&edit(&unverified, "\\* END", "Small == x < 2\n\\* END")).is_edited());
}

#[test]
fn a_sentence_about_markers_is_no_marker() {
    let text = edit(
        &module(TWO),
        "(* --",
        "\\* All from BEGIN TRANSLATION on,\n\\* up to END TRANSLATION, is generated.\n(* --",
    );
    assert_eq!(status(&text), Status::Missing);
    let stale = edit(&rewritten(&text, &Options::default()).unwrap(), "x := 1", "x := 2");
    assert!(matches!(status(&stale), Status::Stale(_)) && stale.starts_with(&text[..text.find("(* --").unwrap()]));
}

#[test]
fn stripping_the_spaces_at_the_ends_of_lines_is_no_edit() {
    let many: String = (0..30).map(|number| format!("unused{number} = 0, ")).collect();
    let algorithm = edit(
        &edit(TWO, "variables ", &format!("variables {many}")),
        "y := 1",
        "assert unused1 + unused2 + unused3 = 0",
    );
    let text = translated(&algorithm, &Options::default());
    let stripped: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    assert!(text.matches(", \n").count() > 10);
    assert!(matches!(status(&edit(&stripped, "x := 1", "x := 2")), Status::Stale(_)));
}
