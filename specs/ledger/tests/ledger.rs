//! The service is held to its spec in both ways: it plays the spec's behaviours, and the spec explains its log.

use std::collections::BTreeSet;
use std::io;

use ledger::{Recovery, Reply, Service, run_with_a_crash};
use tlcrs::{Cover, Fit, Log, Options, Reading, Spec, Trace, Value};

fn spec() -> Spec {
    let specs = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    Spec::from_file(format!("{specs}/RetryLedger.tla")).config_file(format!("{specs}/../configs/RetryFixed.cfg"))
}

fn reply(record: &Value) -> Reply {
    let field = |name| record.fields().unwrap().into_iter().find(|(own, _)| *own == name).unwrap().1.to_string();
    Reply { id: field("id"), receipt: field("receipt").parse().unwrap() }
}

/// Plays the clients and the network, and compares the ledger and the replies with the spec's after each step.
fn play(trace: &Trace, recovery: Recovery) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let start = || Service::start(&folder.path().join("journal"), recovery, io::sink()).unwrap();
    let (mut service, mut replies, mut steps) = (start(), BTreeSet::new(), Vec::new());
    for state in &trace.states[1..] {
        let action = state.action.as_ref().unwrap();
        match action.name.as_str() {
            // Which of the two a request leads to is for the service to get right.
            "Deposit" | "Replay" => replies.extend(service.take(&action.pick("r").unwrap().to_string()).unwrap()),
            "Acknowledge" => replies.extend(service.acknowledge().unwrap()),
            "Crash" => service = start(),
            "Receive" | "LoseReply" => _ = replies.remove(&reply(action.pick("reply").unwrap())),
            "Send" | "LoseRequest" | "AllServed" => {}
            other => panic!("the spec has a new action, {other}"),
        }
        steps.push(action.name.as_str());
        let (Some(Value::Tuple(ledger)), Some(Value::Set(sent))) = (state.get("ledger"), state.get("replies")) else {
            panic!("the spec has a ledger and replies");
        };
        let ledger = Vec::from_iter(ledger.iter().map(Value::to_string));
        if service.ledger() != ledger || replies != sent.iter().map(reply).collect() {
            return Err(format!("after {}, the ledger is {:?} and not {ledger:?}", steps.join(", "), service.ledger()));
        }
    }
    Ok(())
}

fn play_all(recovery: Recovery) -> Result<(), String> {
    tlcrs::traces(&spec(), Cover::Transitions, 100, &Options::default())
        .try_for_each(|trace| play(&trace.unwrap(), recovery))
}

fn validate_log(recovery: Recovery) -> Fit {
    let (folder, mut log) = (tempfile::tempdir().unwrap(), Vec::new());
    run_with_a_crash(&folder.path().join("journal"), recovery, &mut log).unwrap();
    // The service does not see what the clients and the network do.
    let mut reading = Reading::default();
    reading.silent = ["Send", "Receive", "LoseRequest", "LoseReply"].map(String::from).into();
    tlcrs::validate(&spec(), Log::new("the log", &log[..]), &reading, &Options::default()).fit
}

#[test]
fn the_service_passes_the_generated_tests() {
    assert_eq!(play_all(Recovery::All), Ok(()));
}

#[test]
fn the_generated_tests_catch_the_retry_bug() {
    let failure = play_all(Recovery::Acknowledged).unwrap_err();
    assert!(failure.contains("Crash") && failure.contains("Replay, the ledger is"), "{failure}");
}

#[test]
fn the_log_of_the_service_fits() {
    assert!(validate_log(Recovery::All).is_ok());
}

#[test]
fn its_log_shows_the_retry_bug() {
    let Fit::Misfit(misfit) = validate_log(Recovery::Acknowledged) else { panic!("the log is not rejected") };
    assert_eq!(misfit.position, 5);
    assert!(misfit.reason.contains("`recorded[r2] = NoReceipt` is false"), "{}", misfit.reason);
}
