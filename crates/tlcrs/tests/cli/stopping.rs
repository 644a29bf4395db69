//! A run that is cut short never reads as a pass.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};

use crate::{Folder, PROGRAM, SUCCESS};

/// More states than any test will wait for.
const ENDLESS: &str = "Lamp -c Top=2000000000";

#[test]
fn limits_make_a_run_incomplete() {
    let folder = Folder::new("SPECIFICATION Spec");
    for limit in ["--max-states 10", "--max-depth 10", "--max-time 50ms"] {
        let run = folder.run(&format!("{ENDLESS} {limit}"));
        run.ends(30, "The check is incomplete").ends(30, limit.split(' ').next().unwrap());
        assert!(!run.stdout.contains(SUCCESS) && !run.stdout.contains("complete state graph"));
    }
}

#[test]
fn the_time_limit_ends_an_endless_assumption() {
    let folder = Folder::new("");
    let slow = "ASSUME \\A a, b, c \\in 1..100000 : a + b + c > 0";
    folder.write("Slow.tla", format!("---- MODULE Slow ----\nEXTENDS Naturals\n{slow}\n===="));
    folder.write("Slow.cfg", "");
    folder.run("Slow --max-time 50ms").ends(30, "The check is incomplete");
}

/// Starts an endless run, and reads its output up to the start of the search.
fn searching(folder: &Folder) -> (Child, BufReader<ChildStdout>) {
    let mut command = folder.command(PROGRAM);
    command.args(ENDLESS.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut lines = stdout.by_ref().lines();
    assert!(lines.any(|line| { line.unwrap().starts_with("Finished computing initial states") }));
    (child, stdout)
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new("INIT Init NEXT Chat");
    let (child, stdout) = searching(&folder);
    drop(stdout);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(141), &[][..]));
}

#[test]
fn the_time_limit_ends_an_endless_step_with_the_counts_so_far() {
    let folder = Folder::new("");
    let next = "Next == x' = x /\\ \\A a, b, c \\in 1..100000 : a + b + c > x";
    folder
        .write("Slow.tla", format!("---- MODULE Slow ----\nEXTENDS Naturals\nVARIABLE x\nInit == x = 0\n{next}\n===="));
    folder.write("Slow.cfg", "INIT Init NEXT Next");
    folder.run("Slow --max-time 1s").ends(30, "1 distinct states found, 1 states left on queue");
}

#[cfg(unix)]
#[test]
fn ctrl_c_makes_a_run_incomplete() {
    let folder = Folder::new("SPECIFICATION Spec");
    let (mut child, stdout) = searching(&folder);
    let signal = format!("kill -INT {}", child.id());
    assert!(folder.command("sh").args(["-c", &signal]).status().unwrap().success());
    let rest = std::io::read_to_string(stdout).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(30));
    assert!(rest.contains("it was interrupted") && rest.contains("states left on queue"), "{rest}");
}
