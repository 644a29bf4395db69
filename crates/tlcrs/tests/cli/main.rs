//! The program, run as its users run it. `cargo insta review` accepts changed snapshots.

mod batch_reports;
mod binary_values;
mod browser;
mod cache;
mod checkpoints;
mod class_path;
#[cfg(feature = "cluster")]
mod cluster;
mod coverage;
mod drop_in;
mod expected;
mod explanations;
mod exploring;
mod extension;
mod files;
mod formatting;
mod generated_traces;
mod init;
mod inputs;
mod memory;
mod messages;
mod mutation;
mod optimisations;
mod output;
mod outside;
mod overwriting;
mod pluscal;
mod pluscal_mutants;
mod pluscal_reports;
mod post;
mod properties;
mod reach;
mod replaying;
mod reports;
mod schemas;
mod size;
mod step_names;
mod stopping;
mod survivors;
mod trace_page;
mod tutorial;
mod ulimit;
mod validation;
mod warnings;
mod watch;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tlcrs");
/// The cache folder of the runs in a [`Folder`].
const CACHE: &str = "cache";
const SUCCESS: &str = "Model checking completed. No error has been found.";

/// A working folder that holds `Lamp.tla` and a config for it.
struct Folder(TempDir);

impl Folder {
    fn new(config: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("Lamp.tla", include_str!("specs/Lamp.tla"));
        folder.write("Lamp.cfg", format!("CONSTANT Top = 2\n{config}"));
        folder
    }

    /// One that holds `Ferry.tla` too, and this config for it.
    fn ferry(config: &str) -> Self {
        let folder = Self::new("");
        folder.write("Ferry.tla", include_str!("specs/Ferry.tla"));
        folder.write("Ferry.cfg", format!("CONSTANTS Crates = {{a, b, c, d}} Trips = 3\n{config}"));
        folder
    }

    /// One that holds `Ballot.tla` too, and this config for it.
    fn ballot(config: &str) -> Self {
        let folder = Self::new("");
        folder.write("Ballot.tla", include_str!("specs/Ballot.tla"));
        folder.write(
            "Ballot.cfg",
            format!("SPECIFICATION Spec CONSTANT Nodes = {{a, b, c}} CHECK_DEADLOCK FALSE\n{config}"),
        );
        folder
    }

    /// One that holds a module `M` with these definitions, and a config that has Init, Next and this.
    fn module(definitions: &str, config: &str) -> Self {
        let folder = Self::new("");
        let library = "Integers, Sequences, FiniteSets, TLC";
        folder.write("M.tla", format!("---- MODULE M ----\nEXTENDS {library}\n{definitions}\n====\n"));
        folder.write("M.cfg", format!("INIT Init NEXT Next CHECK_DEADLOCK FALSE\n{config}"));
        folder
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.path()).env_remove("TLA_LIBRARY").env_remove("GITHUB_ACTIONS").env("NO_COLOR", "1");
        command.env("XDG_CACHE_HOME", self.path().join(CACHE));
        command
    }

    /// Runs the program on the words of `line`.
    fn run(&self, line: &str) -> CommandOutput {
        CommandOutput::of(self.command(PROGRAM).args(line.split_whitespace()))
    }
}

#[derive(Debug)]
struct CommandOutput {
    code: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("no signal ended it"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts the exit code, and that stdout or stderr holds `text`.
    #[track_caller]
    fn ends(&self, code: i32, text: &str) -> &Self {
        let says = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(self.code == code && says, "expected exit {code} and {text:?}\n{}", self.transcript());
        self
    }

    /// The exit code, the trace and the totals.
    fn result(&self) -> (i32, Vec<&str>) {
        let starts = ["Error", "State ", "/\\", "Back to", "The depth", "The average"];
        let tells =
            |line: &&str| starts.iter().any(|start| line.starts_with(start)) || line.starts_with(char::is_numeric);
        (self.code, self.stdout.lines().filter(tells).collect())
    }

    fn transcript(&self) -> String {
        format!("exit {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }

    /// Compares with a snapshot, less what depends on the clock, the machine and the release.
    fn snapshot(&self, name: &str) {
        let filters = vec![
            (r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "DATE"),
            (r"in \d+m?s at", "in TIME at"),
            (r"\([\d,]+ (d?s)/min\)", "(RATE $1/min)"),
            (r"with \d+ workers?", "with N workers"),
            (r"Version \S+", "Version X"),
            // The caches' share of it depends on how the workers divide the states.
            (r"val = \d\.\dE-1\d", "val = TINY"),
            (r"(?m)^(Parsing file|Semantic processing) .*\n", ""),
        ];
        insta::with_settings!({filters => filters, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, self.transcript());
        });
    }
}
