//! A run that is stopped and recovered ends as one that is left alone.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use crate::{Folder, PROGRAM, SUCCESS};

const LIVELY: &str = "SPECIFICATION Spec PROPERTY Arrives";
const FILE: &str = "saved/tlcrs.checkpoint";

/// Starts a run, and reads its output up to the `count`th line that starts with `text`, if it comes.
fn start(folder: &Folder, line: &str, text: &str, count: usize) -> (Child, BufReader<ChildStdout>) {
    let mut command = folder.command(PROGRAM);
    let mut child = command.args(line.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let lines = stdout.by_ref().lines().map(Result::unwrap);
    lines.filter(|line| line.starts_with(text)).nth(count - 1);
    (child, stdout)
}

#[test]
fn a_run_goes_on_from_where_a_limit_stopped_it() {
    for config in ["INVARIANT NeverFullAtTheEnd", "PROPERTY EndsEmpty -lncheck final", "SYMMETRY AnyCrate"] {
        let (config, flags) = config.split_at(config.find('-').unwrap_or(config.len()));
        let folder = Folder::ferry(&format!("SPECIFICATION Spec {config}"));
        let run = |more: &str| folder.run(&format!("Ferry {flags} {more}"));
        run("-metadir saved --max-depth 2").ends(30, "Checkpointing completed");
        run("-recover saved --max-depth 5 -workers 3").ends(30, "Recovery completed");
        assert_eq!(run("-recover saved -workers 1").result(), run("").result());
    }
}

#[test]
fn kills_at_any_moment_lose_nothing() {
    let folder = Folder::ferry(LIVELY);
    let model = "Ferry -c Trips=400";
    folder.run(&format!("{model} -metadir saved --max-depth 1")).ends(30, "Checkpointing completed");
    for turn in 0..8 {
        let memory = ["12M", "1G"][turn % 2];
        let line = format!("{model} -recover saved -checkpoint 0.00005 -workers {} --memory {memory}", 1 + turn % 3);
        let (mut child, _stdout) = start(&folder, &line, "Checkpointing of run", 2 + turn % 3);
        std::thread::sleep(Duration::from_micros(100 << turn));
        child.kill().unwrap();
        let status = child.wait().unwrap();
        assert!(cfg!(windows) || status.code().is_none_or(|code| code == 0), "{status}");
    }
    let recovered = folder.run(&format!("{model} -recover saved"));
    recovered.ends(0, "102416 distinct states found, 0 states left");
    assert_eq!(recovered.result(), folder.run(model).result());
}

#[cfg(unix)]
#[test]
fn sigterm_gives_the_counts_and_then_a_checkpoint() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    let endless = "Ferry -c Trips=2000000000";
    let (mut child, stdout) = start(&folder, &format!("{endless} -metadir saved"), "Finished computing", 1);
    let signal = format!("kill -TERM {}", child.id());
    assert!(folder.command("sh").args(["-c", &signal]).status().unwrap().success());
    let rest = std::io::read_to_string(stdout).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(30));
    let places = ["it was interrupted", "states left on queue", "Checkpointing completed"].map(|text| rest.rfind(text));
    assert!(places[0].is_some() && places.is_sorted(), "{rest}");
    let next = folder.run(&format!("{endless} -recover saved --max-time 1s"));
    next.ends(30, "Recovery completed").ends(30, "Checkpointing completed");
}

#[test]
fn a_changed_model_or_a_damaged_file_is_refused_with_the_cause() {
    let folder = Folder::ferry(LIVELY);
    let recover = |flags: &str| folder.run(&format!("Ferry -recover saved {flags}"));
    recover("").ends(255, "there is no such file");
    folder.run("Ferry -metadir saved --max-depth 3").ends(30, "Checkpointing completed");
    recover("-c Trips=4").ends(255, "the expression for <Trips> has changed");
    recover("-deadlock").ends(255, "the flag -deadlock has changed");
    recover("-fp 3").ends(255, "the flag -fp has changed");
    for (name, cause) in [("Ferry.tla", "Ferry.tla has changed"), ("Ferry.cfg", "the config has changed")] {
        let text = folder.read(name);
        folder.write(name, text.replace("Trips =", "Trips  =").replace("trips + 1", "trips + 2"));
        recover("").ends(255, cause);
        folder.write(name, text.replace('\n', "\r\n"));
        recover("").ends(0, SUCCESS);
    }
    let mut bytes = fs::read(folder.path().join(FILE)).unwrap();
    folder.write(FILE, &bytes[..bytes.len() - 1]);
    recover("").ends(255, "it is truncated");
    bytes[400] ^= 1;
    folder.write(FILE, &bytes);
    recover("").ends(255, "it is damaged");
}

/// If this fails, checkpoints that users hold no longer open. Keep them readable: never make these
/// files anew. A new format adds new ones.
#[test]
fn checkpoints_of_the_first_format_open() {
    let stored: [(&[u8], _); 2] = [
        (include_bytes!("checkpoints/format-1.checkpoint"), ""),
        (include_bytes!("checkpoints/format-1-wide.checkpoint"), "--fingerprint-bits 128"),
    ];
    for (bytes, flags) in stored {
        let folder = Folder::ferry(LIVELY);
        folder.write(FILE, bytes);
        let recovered = folder.run(&format!("Ferry -recover saved {flags}"));
        recovered.ends(0, "784 distinct states found, 0 states left").ends(0, "checked again, from the initial states");
        assert!(!recovered.stdout.contains("Recovery completed"));
        assert_eq!(recovered.result(), folder.run("Ferry").result());
        folder.run(&format!("Ferry -recover saved {flags} -c Trips=4")).ends(255, "has changed");
    }
}

/// The release that made this file would go on from it to a pass, although the data has changed.
#[test]
fn the_states_of_the_first_format_are_not_believed() {
    let folder = crate::inputs::reader(r#"Bad == JsonDeserialize("bad.json") Inv == x # Bad"#);
    folder.write(FILE, include_bytes!("checkpoints/format-1-reader.checkpoint"));
    folder.write("bad.json", "2");
    folder.run("Reader -recover saved").ends(12, "Invariant Inv is violated");
}

#[test]
fn a_metadir_that_cannot_be_written_is_an_error_at_the_start() {
    let run = Folder::ferry("SPECIFICATION Spec").run("Ferry -metadir Ferry.cfg/saved");
    assert!(!run.ends(255, "cannot write in the -metadir").stdout.contains("Computing initial states"));
}

#[test]
fn a_run_that_cannot_be_saved_says_so() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    let run = folder.run("Ferry -inv TLCSet(1,trips) -metadir saved --max-depth 2");
    run.ends(30, "No checkpoint is made");
    assert!(!folder.path().join(FILE).exists());
}
