//! Checks a spec from Rust. `cargo test --example in_a_test` runs the tests below, which would be
//! the same in a project that has `tlcrs` among its dev-dependencies.

use tlcrs::{Options, Outcome, Spec};

const LOCK: &str = r#"
---- MODULE Lock ----
CONSTANTS Threads, Atomic
VARIABLES at, held
Init == at = [t \in Threads |-> "idle"] /\ held = FALSE
Go(t, from, to) == at[t] = from /\ at' = [at EXCEPT ![t] = to]
Test(t) == ~held /\ Go(t, "idle", "tested") /\ held' = Atomic
Set(t) == Go(t, "tested", "inside") /\ held' = TRUE
Leave(t) == Go(t, "inside", "idle") /\ held' = FALSE
Next == \E t \in Threads : Test(t) \/ Set(t) \/ Leave(t)
Exclusion == \A a, b \in Threads : at[a] = "inside" /\ at[b] = "inside" => a = b
===="#;

fn check_lock(atomic: bool) -> Outcome {
    let spec = Spec::from_text("Lock", LOCK)
        .config_text("INIT Init NEXT Next INVARIANT Exclusion CONSTANT Threads = {t1, t2}")
        .constant("Atomic", if atomic { "TRUE" } else { "FALSE" });
    tlcrs::check(&spec, &Options::default())
}

fn main() {
    let outcome = check_lock(false);
    println!("violated: {:?}", outcome.verdict.violated());
    for state in outcome.trace.iter().flat_map(|trace| &trace.states) {
        let action = state.action.as_ref().map_or("Init", |action| &action.name);
        println!("{action:>5}: {}", state.get("at").expect("every state has it"));
    }
}

#[test]
fn test_and_set_in_one_step_excludes() {
    let outcome = check_lock(true);
    assert!(outcome.verdict.is_ok(), "{outcome:#?}");
    assert_eq!(outcome.counts.distinct, 5);
}

#[test]
fn test_and_set_in_two_steps_does_not() {
    let outcome = check_lock(false);
    assert_eq!(outcome.verdict.violated(), ["Exclusion"]);
    assert_eq!(outcome.trace.unwrap().states.len(), 5);
}
