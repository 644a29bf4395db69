//! `--watch`
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{Folder, PROGRAM};

/// A run under `--watch`, with the lines of both its streams.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(folder: &Folder, line: &str) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        let mut command = folder.command(PROGRAM);
        let child =
            command.args(line.split_whitespace()).stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    /// The lines up to the first that holds `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            let line = self.1.recv_timeout(Duration::from_secs(120));
            seen += &(line.unwrap_or_else(|_| panic!("no {text:?} after\n{seen}")) + "\n");
        }
        seen
    }

    fn end(&mut self) -> Option<i32> {
        if self.0.try_wait().unwrap().is_none() {
            Command::new("kill").arg(self.0.id().to_string()).status().unwrap();
        }
        self.0.wait().unwrap().code()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.end();
    }
}

fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

#[test]
fn a_save_cancels_the_run_and_starts_another() {
    let folder = Folder::new("");
    let steps = |top: &str| module("Steps", &format!("EXTENDS Naturals\nStep(x) == (x + 1) % {top}"));
    folder.write(
        "Count.tla",
        module("Count", "EXTENDS Steps\nVARIABLE x\nInit == x = 0\nNext == x' = Step(x)\nLow == x < 2"),
    );
    folder.write("Count.cfg", "INIT Init NEXT Next");
    let mut watching = Watching::start(&folder, "Count --watch -workers 1 --library lib -dumpTrace tla Trace.tla");
    watching.until("Exit code 150");
    folder.write("lib/Steps.tla", steps("1000000000000"));
    watching.until("Finished computing initial states");
    // As editors save: a new file takes the old one's name.
    folder.write("lib/.Steps.new", steps("3"));
    std::fs::rename(folder.path().join("lib/.Steps.new"), folder.path().join("lib/Steps.tla")).unwrap();
    watching.until("Steps.tla has changed. The run is cancelled");
    assert!(watching.until("Exit code 0").contains("3 distinct states found"));
    folder.write("Count.cfg", "INIT Init NEXT Next INVARIANT Low");
    watching.until("Exit code 12");
    // Neither the run's own Trace.tla nor a module that it does not use is a change.
    folder.write("Lamp.tla", "");
    std::thread::sleep(Duration::from_millis(500));
    folder.write("Count.cfg", "INIT Init NEXT Next");
    assert!(watching.until("has changed").contains("Count.cfg"));
    watching.until("Exit code 0");
    assert_eq!(watching.end(), Some(0));
}

#[test]
fn test_sees_new_configs_and_the_specs_that_they_name() {
    let folder = Folder::new("");
    let config = "\\* spec: ../../Lamp.tla\nCONSTANT Top = 2 SPECIFICATION Spec";
    folder.write("configs/a/one.cfg", config);
    let mut watching = Watching::start(&folder, "test configs --watch");
    assert!(watching.until("Exit code 0").contains("1 passed"));
    folder.write("configs/b/two.cfg", config);
    watching.until("2 passed, 0 failed");
    watching.until("Exit code 0");
    folder.write("Lamp.tla", "");
    watching.until("0 passed, 2 failed");
    watching.until("Exit code 20");
    assert_eq!(watching.end(), Some(20));
}
