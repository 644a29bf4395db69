//! The checkpoints of a run without a `-metadir`. A short `-checkpoint` brings the first one forward.
#![cfg(unix)]

use std::fs;
use std::time::{Duration, SystemTime};

use crate::{CACHE, CommandOutput, Folder, PROGRAM, SUCCESS};

fn kept(folder: &Folder) -> usize {
    fs::read_dir(folder.path().join(CACHE).join("tlcrs/checkpoints")).map_or(0, Iterator::count)
}

#[test]
fn the_printed_command_goes_on_and_the_end_cleans_up() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    let line = ["-checkpoint", "0.000001", "-inv", "\"it's $HOME\" # \"*\"", "--max-depth", "3", "--", "Ferry"];
    let first = CommandOutput::of(folder.command(PROGRAM).args(line));
    let printed =
        first.ends(30, "To go on").stdout.lines().find_map(|line| line.strip_prefix("To go on from this checkpoint: "));
    let go_on = |command: &str| CommandOutput::of(folder.command("sh").args(["-c", command]).current_dir("/"));
    // Neither a run that is cut short again nor one that fails to start gives the checkpoint up.
    go_on(printed.unwrap()).ends(30, "Recovery completed").ends(30, printed.unwrap());
    go_on(&printed.unwrap().replace("--max-depth 3", "-deadlock")).ends(255, "has changed");
    assert_eq!(kept(&folder), 1);
    let last = go_on(&printed.unwrap().replace("--max-depth 3", ""));
    assert_eq!(last.ends(0, "Recovery completed").result(), folder.run("Ferry").result());
    assert_eq!(kept(&folder), 0);
}

#[test]
fn a_run_that_is_short_or_comes_to_a_verdict_leaves_nothing() {
    let folder = Folder::ferry("SPECIFICATION Spec INVARIANT NeverFullAtTheEnd");
    folder.run("Ferry --max-depth 2").ends(30, "incomplete");
    assert!(!folder.path().join(CACHE).exists());
    folder.run("Ferry -checkpoint 0.000001").ends(12, "Checkpointing completed");
    assert_eq!(kept(&folder), 0);
}

#[test]
fn a_checkpoint_that_nobody_asked_for_cannot_fail_the_run() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    folder.write(CACHE, "a file, where a folder is needed");
    folder.run("Ferry -checkpoint 0.000001").ends(0, "No checkpoint is made this time").ends(0, SUCCESS);
    folder.run("Ferry -checkpoint 0.000001 -inv TLCSet(1,trips) --deny-warnings").ends(0, "No checkpoint is made");
}

#[test]
fn a_checkpoint_that_was_forgotten_for_a_month_is_deleted() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    for days in [29, 31] {
        let run = format!("{CACHE}/tlcrs/checkpoints/{days}");
        folder.write(&format!("{run}/tlcrs.checkpoint"), "");
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        fs::File::open(folder.path().join(run)).unwrap().set_modified(then).unwrap();
    }
    folder.run("Ferry -checkpoint 0.000001").ends(0, SUCCESS);
    assert!(kept(&folder) == 1 && folder.path().join(CACHE).join("tlcrs/checkpoints/29").exists());
}
