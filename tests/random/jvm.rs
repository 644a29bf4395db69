//! A JVM that runs TLC on one model after another.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// The strings of generated specs. A reused TLC keeps the ranks that it first gave them.
pub const STRINGS: [&str; 6] = ["a", "b", "c", "kind", "from", "n"];

/// Whether TLC's classes are loaded anew for a run. `Tlc.java` tells what that costs and gains.
#[derive(Clone, Copy)]
pub enum Classes {
    Reused,
    Fresh,
}

pub struct Jvm {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Jvm {
    /// TLC's settings and temporary files go under `home`.
    pub fn start(jar: &str, home: &Path) -> Self {
        fs::create_dir_all(home.join(".tlaplus")).unwrap();
        fs::write(home.join(".tlaplus/esc.txt"), "NO_STATISTICS\n").unwrap();
        let mut process = Command::new("java")
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g", "-Xmn128m"])
            .args(["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"])
            .args(["-Dtlc2.tool.fp.FPSet.impl=tlc2.tool.fp.MemFPSet", "-Dtlc2.tool.queue.IStateQueue=MemStateQueue"])
            .arg(format!("-Duser.home={}", home.display()))
            .arg(format!("-Djava.io.tmpdir={}", home.display()))
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/random/Tlc.java"))
            .arg(jar)
            .args(STRINGS)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("java starts");
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        Self { process, answers }
    }

    /// What TLC prints for the module `Random` in a folder.
    pub fn check(&mut self, folder: &Path, classes: Classes) -> String {
        let mode = match classes {
            Classes::Reused => "reuse",
            Classes::Fresh => "fresh",
        };
        writeln!(self.process.stdin.as_ref().expect("it is piped"), "{mode} {}", folder.display()).unwrap();
        assert!(self.answers.read_line(&mut String::new()).unwrap() > 0, "the JVM ended on {}", folder.display());
        fs::read_to_string(folder.join("tlc.log")).unwrap()
    }
}

impl Drop for Jvm {
    /// `wait` closes the JVM's input, at which it ends.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
