//! The specs in `specs/`, with the configs in `configs/`. The counts are TLC's.

use std::path::Path;

use tlcrs::{Options, Outcome, Spec, Status};

/// Checks a shipped model, with some text of its module replaced.
fn check(module: &str, config: &str, edits: &[(&str, &str)]) -> Outcome {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: String| std::fs::read_to_string(root.join(path)).unwrap();
    let text = edits.iter().fold(read(format!("specs/{module}.tla")), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    });
    let spec = Spec::from_text(module, &text).config_text(&read(format!("configs/{config}.cfg")));
    tlcrs::check(&spec, &Options::default())
}

#[track_caller]
fn assert_passes(outcome: &Outcome, properties: usize, figures: (u64, u64, u32)) {
    assert!(outcome.verdict.is_ok(), "{:?}", outcome.verdict);
    let counts = outcome.counts;
    assert_eq!((counts.generated, counts.distinct, counts.depth), figures);
    let statuses: Vec<_> = outcome.properties.iter().map(|property| property.status).collect();
    assert_eq!(statuses, vec![Status::Holds; properties]);
    assert_eq!(outcome.warnings, []);
}

#[test]
fn the_saga_is_atomic() {
    assert_passes(&check("AtomicCommit", "AtomicCommit", &[]), 12, (24273, 7921, 19));
}

#[test]
fn the_early_saga_has_the_published_size() {
    assert_passes(&check("AtomicCommit", "AtomicCommitEarly", &[]), 12, (7649, 2809, 17));
}

const EARLY_BROADCAST: (&str, &str) =
    (r#"phase[t] \in {"committing", "aborting"}"#, r#"phase[t] \in {"prepared", "committing", "aborting"}"#);

#[test]
fn a_leaf_that_aborts_before_the_decision_is_not_linearized() {
    let outcome = check("AtomicCommit", "AtomicCommit", &[EARLY_BROADCAST]);
    assert_eq!(outcome.verdict.violated(), ["LinearizedTerminals"]);
}

#[test]
fn a_leaf_that_commits_before_the_decision_splits_the_view() {
    let commit_by_default = (
        r#"IF phase[t] = "committing" THEN "commit" ELSE "abort""#,
        r#"IF phase[t] = "aborting" THEN "abort" ELSE "commit""#,
    );
    let outcome = check("AtomicCommit", "AtomicCommit", &[EARLY_BROADCAST, commit_by_default]);
    assert_eq!(outcome.verdict.violated(), ["AllOrNothing"]);
}

#[test]
fn a_crash_before_the_receipt_doubles_a_deposit() {
    let outcome = check("RetryLedger", "RetryBug", &[]);
    let statuses: Vec<_> = outcome.properties.iter().map(|p| (&*p.name, p.status)).collect();
    assert_eq!(statuses[..2], [("TypeOK", Status::Unknown), ("AtMostOnce", Status::Violated)]);
    let states = outcome.trace.unwrap().states;
    let actions: Vec<_> = states.iter().flat_map(|state| &state.action).map(|a| &a.name).collect();
    assert_eq!(actions, ["Send", "Deposit", "Send", "Crash", "Deposit"]);
}

#[test]
fn the_ticket_lock_is_safe_and_fair() {
    assert_passes(&check("TicketLock", "TicketLock", &[]), 2, (5011, 1814, 49));
}

#[test]
fn a_ticket_that_is_drawn_in_two_steps_is_drawn_twice() {
    let outcome = check("TicketLock", "TicketLock", &[("next := (next", "bump: next := (next")]);
    assert_eq!(outcome.verdict.violated(), ["MutualExclusion"]);
}

#[test]
fn one_transaction_repairs_the_ledger() {
    assert_passes(&check("RetryLedger", "RetryFixed", &[]), 5, (1995, 418, 17));
}

#[test]
fn weak_fairness_lets_the_network_lose_every_reply() {
    let weaker = ("SF_vars(Receive(r))", "WF_vars(Receive(r))");
    let outcome = check("RetryLedger", "RetryFixed", &[weaker]);
    assert_eq!(outcome.verdict.violated(), ["EventuallyServed"]);
}
