//! Whole files. Each snapshot is byte for byte what pcal.trans 1.12 writes.

use tlcrs_pluscal::Options;

use crate::rewritten;

#[test]
fn the_syntax_with_braces() {
    insta::assert_snapshot!(rewritten(include_str!("specs/Pool.tla"), &Options::default()).unwrap());
}

#[test]
fn the_syntax_with_begin_and_automatic_labels() {
    insta::assert_snapshot!(rewritten(include_str!("specs/Digits.tla"), &Options::default()).unwrap());
}

#[test]
fn endless_single_steps_need_no_pc() {
    insta::assert_snapshot!(rewritten(include_str!("specs/Clock.tla"), &Options::default()).unwrap());
}
