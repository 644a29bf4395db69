//! One check on several processes, which listen on loopback addresses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

const ENDLESS: &str = "Ferry -c Trips=2000000000";

/// A folder with `hosts.txt` in it.
struct Hosts {
    folder: Folder,
    addresses: Vec<SocketAddr>,
}

impl Hosts {
    fn new(folder: Folder, count: usize) -> Self {
        // Where there are many loopback addresses, each test has its own, so none can take another's ports.
        static NEXT: AtomicU8 = AtomicU8::new(2);
        let [.., high, low] = std::process::id().to_be_bytes();
        let ip = match cfg!(target_os = "linux") {
            true => Ipv4Addr::new(127, high, low, NEXT.fetch_add(1, Ordering::Relaxed)),
            false => Ipv4Addr::LOCALHOST,
        };
        let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind((ip, 0)).unwrap()).collect();
        let addresses: Vec<_> = listeners.iter().map(|listener| listener.local_addr().unwrap()).collect();
        folder.write("hosts.txt", addresses.iter().map(|address| format!("{address}\n")).collect::<String>());
        Self { folder, addresses }
    }

    fn ferry(config: &str, count: usize) -> Self {
        Self::new(Folder::ferry(&format!("SPECIFICATION Spec {config}")), count)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.folder.command(PROGRAM);
        command.args(line.split_whitespace()).args(["--hosts", "hosts.txt"]).env_remove("TLCRS_CLUSTER_SECRET");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, index: usize, line: &str) -> Host {
        Host(self.command(&format!("{line} --host-index {index}")).spawn().unwrap())
    }

    fn start_all(&self, line: &str) -> Vec<Host> {
        (0..self.addresses.len())
            .map(|index| self.start(index, &format!("{line} -workers {}", 1 + index % 2)))
            .collect()
    }

    /// Runs all, and returns host 0's run. The others have its exit code, and no verdict.
    #[track_caller]
    fn run(&self, line: &str) -> CommandOutput {
        let mut runs = finish(self.start_all(line));
        for other in &runs[1..] {
            assert_eq!(other.code, runs[0].code, "{}\n{}", other.transcript(), runs[0].transcript());
            assert!(![SUCCESS, "is violated"].iter().any(|text| other.stdout.contains(text)), "{}", other.stdout);
        }
        runs.remove(0)
    }

    fn connect(&self, index: usize) -> TcpStream {
        let mut tries = (0..3000).map(|_| {
            std::thread::sleep(Duration::from_millis(10));
            TcpStream::connect(self.addresses[index])
        });
        tries.find_map(Result::ok).unwrap()
    }
}

/// A process, which does not outlive a test that fails.
struct Host(Child);

impl Host {
    /// Reads the output up to the `count`th line that starts with `text`.
    fn wait_for(&mut self, text: &str, count: usize) {
        let lines = BufReader::with_capacity(1, self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        assert!(lines.filter(|line| line.starts_with(text)).nth(count - 1).is_some(), "no line {text:?}");
    }

    fn finish(mut self) -> CommandOutput {
        CommandOutput {
            stdout: std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap(),
            stderr: std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap(),
            code: self.0.wait().unwrap().code().expect("no signal ended it"),
        }
    }

    #[cfg(unix)]
    fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn finish(hosts: Vec<Host>) -> Vec<CommandOutput> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = hosts.into_iter().map(|host| scope.spawn(|| host.finish())).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn the_verdict_the_counts_and_the_trace_are_those_of_one_machine() {
    let cases = [
        ("PROPERTY Arrives", "-c Trips=40", 0),
        ("PROPERTY EndsEmpty", "--fingerprint-bits 128", 13),
        ("INVARIANT NeverFullAtTheEnd", "-c Trips=9", 12),
        ("INVARIANT NeverFullAtTheEnd", "-continue", 12),
        ("INVARIANT NeverFullAtTheEnd", "--expect violated:NeverFullAtTheEnd", 0),
        ("SYMMETRY AnyCrate", "--no-opt", 0),
        ("VIEW WithoutLog INVARIANT NeverFullAtTheEnd", "-fp 5", 12),
        ("", "-inv 10\\div(3-trips)>0", 75),
        ("", "--max-states 500", 30),
        ("", "-c Trips=200 --memory 8M", 0),
    ];
    for (turn, (config, flags, code)) in cases.into_iter().enumerate() {
        let (hosts, line) = (Hosts::ferry(config, 2 + turn % 3), format!("Ferry {flags}"));
        let (run, alone) = (hosts.run(&line), hosts.folder.run(&line));
        assert_eq!(run.result(), alone.result(), "{config} {flags}");
        assert!(run.code == code || code == 75 && run.code == 76, "{}", run.transcript());
        run.ends(run.code, "bytes for each distinct state");
    }
}

#[test]
fn the_shipped_mutants_have_the_traces_of_one_machine() {
    let hosts = Hosts::new(Folder::new(""), 2);
    let mutants = hosts.folder.path().join("mutants");
    let export = "mutate specs/AtomicCommit.tla -config configs/AtomicCommit.cfg mutations/AtomicCommit --export";
    let mut command = hosts.folder.command(PROGRAM);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    CommandOutput::of(command.args(export.split(' ')).arg(&mutants)).ends(0, "12 of 12 killed");
    let mut compared = 0;
    for entry in std::fs::read_dir(mutants).unwrap() {
        let line = format!("mutants/{}/AtomicCommit", entry.unwrap().file_name().display());
        let run = hosts.run(&line);
        assert_eq!(run.result(), hosts.folder.run(&line).result(), "{line}");
        compared += usize::from(matches!(run.code, 12 | 13));
    }
    assert_eq!(compared, 12);
}

#[test]
fn what_is_possible_on_any_host_is_possible() {
    let hosts = Hosts::new(Folder::new(""), 3);
    hosts.folder.write("Grid.tla", GRID);
    hosts.folder.write("Grid.cfg", "INIT Init NEXT Next CHECK_DEADLOCK FALSE _POSSIBLE Left Down");
    hosts.run("Grid -postCondition _Possible!_PrintCounts").ends(0, "Left |-> 1").ends(0, "Down |-> 1");
    hosts.folder.write("Grid.cfg", "INIT Init NEXT Next CHECK_DEADLOCK FALSE _POSSIBLE Left Never");
    hosts.run("Grid").ends(10, "Postcondition Never");
}

const GRID: &str = r#"---- MODULE Grid ----
EXTENDS Integers, TLC
VARIABLES x, y
Init == x = 0 /\ y = 0
Right == x < 30 /\ x' = x + 1 /\ UNCHANGED y
Up == y < 30 /\ y' = y + 1 /\ UNCHANGED x
Left == x = 25 /\ y = 3 /\ x' = 24 /\ UNCHANGED y
Down == x = 3 /\ y = 25 /\ y' = 24 /\ UNCHANGED x
Never == x = 99 /\ UNCHANGED <<x, y>>
Next == Right \/ Up \/ Left \/ Down \/ Never
Grows == [][x' >= x]_<<x, y>>
Near == x + y < 40
Rare == /\ x = 30 /\ y = 0 => x > y
        /\ x = 0 /\ y = 30 => x < y
Counted == TLCSet(1, x) /\ Next
===="#;

fn grid(config: &str) -> Hosts {
    let folder = Folder::new("");
    folder.write("Grid.tla", GRID);
    folder.write("Grid.cfg", format!("INIT Init {config}"));
    Hosts::new(folder, 3)
}

#[test]
fn deadlock_action_properties_constraints_coverage_and_warnings_are_the_same_too() {
    let cases = [("", 11), ("PROPERTY Grows", 13), ("CONSTRAINT Near INVARIANT Rare CHECK_DEADLOCK FALSE", 0)];
    for (config, code) in cases {
        let hosts = grid(&format!("NEXT Next {config}"));
        let (run, alone) = (hosts.run("Grid -coverage 1"), hosts.folder.run("Grid -coverage 1"));
        assert_eq!((run.result(), run.code), (alone.result(), code));
        // The counts of a search that stops early include the work that was under way.
        if code == 0 {
            assert_eq!(run.stderr, alone.stderr);
            let actions = |run: &CommandOutput| {
                run.stdout
                    .lines()
                    .filter(|line| line.starts_with(['<', ' ']) && line.contains("of module"))
                    .map(String::from)
                    .collect::<Vec<_>>()
            };
            assert!(actions(&run).len() > 5 && actions(&run) == actions(&alone), "{}", run.stdout);
            run.ends(0, "Never is never enabled");
        }
    }
}

#[test]
fn only_host_0_writes_the_reports() {
    let hosts = Hosts::ferry("INVARIANT NeverFullAtTheEnd", 2);
    let start = |index| {
        hosts.start(index, &format!("Ferry --json {index}.json -dumpTrace json {index}.trace --html {index}.html"))
    };
    finish(vec![start(0), start(1)])[1].ends(12, "Host 0 has ended with exit code 12");
    for kind in ["json", "trace", "html"] {
        assert!(hosts.folder.read(&format!("0.{kind}")).contains("aboard"));
        assert!(!hosts.folder.path().join(format!("1.{kind}")).exists());
    }
}

#[test]
fn what_cannot_work_across_hosts_is_refused_by_name() {
    let hosts = grid("NEXT Counted");
    hosts.run("Grid").ends(255, "TLCSet");
    for flag in ["-simulate", "-dump all"] {
        hosts.start(0, &format!("Grid {flag}")).finish().ends(1, "cannot be used with");
    }
}

#[test]
fn hosts_that_differ_refuse_each_other() {
    let hosts = Hosts::ferry("", 3);
    hosts.folder.write("Other.cfg", hosts.folder.read("Ferry.cfg") + " SYMMETRY AnyCrate");
    let cases = [
        ("-config Other.cfg", "the config"),
        ("-fp 1", "the flag -fp"),
        ("--fingerprint-bits 128", "the flag --fingerprint-bits"),
        ("--max-depth 3", "the flag --max-depth"),
        ("-metadir saved", "the flag -metadir"),
    ];
    for (flags, name) in cases {
        let all =
            ["", flags, ""].into_iter().enumerate().map(|(index, flags)| hosts.start(index, &format!("Ferry {flags}")));
        for run in finish(all.collect()) {
            run.ends(255, &format!("{name} is not the same on hosts"));
        }
    }
}

#[test]
fn hosts_that_read_different_data_refuse_each_other() {
    let cases = [
        (r#"Bad == JsonDeserialize("bad.json") Inv == x # Bad"#, "the file bad.json"),
        (r#"Inv == x = 9 => x # JsonDeserialize(IF x = 9 THEN "bad.json" ELSE "")"#, "the file bad.json"),
        (r#"Inv == x = 9 => IOEnv[IF x = 9 THEN "BAD" ELSE "JOB"] # "x""#, "the environment variable BAD"),
    ];
    for (definitions, name) in cases {
        let hosts = Hosts::new(crate::inputs::reader(definitions), 2);
        let elsewhere = crate::inputs::reader(definitions);
        elsewhere.write("hosts.txt", hosts.folder.read("hosts.txt"));
        let run = |data: &str| {
            elsewhere.write("bad.json", data);
            let start = |index: usize, folder: &Folder, bad| {
                let mut command = hosts.command(&format!("Reader --host-index {index}"));
                Host(command.current_dir(folder.path()).env("BAD", bad).env("JOB", index.to_string()).spawn().unwrap())
            };
            finish(vec![start(0, &hosts.folder, "99"), start(1, &elsewhere, data)])
        };
        run("99")[0].ends(0, SUCCESS);
        let refused = run("98");
        refused[0].ends(255, &format!("{name} is not the same on hosts 0 and 1"));
        assert_eq!(refused[1].code, 255);
    }
    let hosts = Hosts::new(crate::inputs::reader(r#"Inv == CSVWrite("%s", <<x>>, "log") /\ CSVRecords("log") > 0"#), 2);
    hosts.run("Reader --allow-write").ends(255, "cannot make sure that they check the same model");
}

#[test]
fn the_index_comes_from_a_launcher_and_must_be_in_the_list() {
    let names = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID", "JOB_COMPLETION_INDEX"];
    let hosts = Hosts::ferry("", names.len());
    let start = |variable: Option<(&str, usize)>| {
        let mut command = hosts.command("Ferry");
        names.iter().for_each(|name| _ = command.env_remove(name));
        Host(command.envs(variable.map(|(name, index)| (name, index.to_string()))).spawn().unwrap())
    };
    finish(names.into_iter().zip(0..).map(Some).map(start).collect())[0].ends(0, SUCCESS);
    start(None).finish().ends(1, "--hosts needs --host-index");
    start(Some(("SLURM_PROCID", 5))).finish().ends(1, "SLURM_PROCID is `5`");
    let _taken = TcpListener::bind(hosts.addresses[0]).unwrap();
    hosts.start(0, "Ferry").finish().ends(255, "cannot listen as host 0");
    hosts.folder.write("hosts.txt", "\nnowhere\n");
    hosts.start(0, "Ferry").finish().ends(1, "line 2: `nowhere` is not host:port");
}

#[test]
fn a_host_that_never_starts_leaves_the_others_incomplete() {
    let hosts = Hosts::ferry("", 3);
    let start = |index| hosts.start(index, &format!("Ferry --connect-timeout 1s --json {index}.json"));
    for run in finish(vec![start(0), start(2)]) {
        run.ends(30, "The check is incomplete: host ");
    }
    start(0).finish().ends(30, &format!("host 1 ({}) and 1 more did not call within 1s", hosts.addresses[1]));
    assert!(hosts.folder.read("0.json").contains("\"cluster\""));
    start(1).finish().ends(30, &format!("host 0 ({}) could not be reached within 1s", hosts.addresses[0]));
}

#[test]
fn strangers_are_dropped_and_the_run_goes_on() {
    let hosts = Hosts::ferry("", 2);
    let first = hosts.start(0, "Ferry --host-timeout 5s");
    for bytes in [&b""[..], &[b'x'; 100]] {
        let mut stranger = hosts.connect(0);
        stranger.write_all(bytes).unwrap();
        assert_eq!(stranger.read(&mut [0]).unwrap_or(0), 0);
    }
    finish(vec![first, hosts.start(1, "Ferry")])[0].ends(0, SUCCESS);
}

#[test]
fn only_a_host_with_the_secret_is_let_in() {
    const SECRET: &str = "known to the hosts alone";
    let hosts = Hosts::ferry("", 2);
    hosts.folder.write("right", format!("{SECRET}\r\n"));
    hosts.folder.write("wrong", "not what the hosts know");
    let first = hosts.start(0, "Ferry --secret-file right");
    drop(hosts.connect(0));
    for flags in ["--secret-file wrong", ""] {
        hosts.start(1, &format!("Ferry --connect-timeout 2s {flags}")).finish().ends(30, "it may have another secret");
    }
    let second = Host(hosts.command("Ferry --host-index 1").env("TLCRS_CLUSTER_SECRET", SECRET).spawn().unwrap());
    finish(vec![first, second])[0].ends(0, SUCCESS);

    hosts.folder.write("short", "hunter2");
    hosts.start(0, "Ferry --secret-file short").finish().ends(1, "a secret needs at least 16 bytes");
    // Host 0 calls nobody, and this address is reserved for examples.
    hosts.folder.write("hosts.txt", format!("{}\n192.0.2.1:7070", hosts.addresses[0]));
    hosts.start(0, "Ferry").finish().ends(255, "host 1 (192.0.2.1:7070) is not on a loopback address");
}

#[test]
fn a_host_that_is_killed_ends_the_others_and_the_search_is_recovered() {
    let (hosts, model) = (Hosts::ferry("PROPERTY Arrives", 3), "Ferry -c Trips=400");
    hosts.run(&format!("{model} -metadir saved --max-depth 1")).ends(30, "Checkpointing completed");
    for victim in [2, 0, 1] {
        let mut all = hosts.start_all(&format!("{model} -recover saved -checkpoint 0.00005"));
        all[victim].wait_for("Checkpointing of run", 2 + victim);
        drop(all.remove(victim));
        for run in finish(all) {
            run.ends(30, &format!("host {victim} ({}) has gone away", hosts.addresses[victim]));
        }
    }
    let recovered = hosts.run(&format!("{model} -recover saved"));
    recovered.ends(0, "Recovery completed");
    assert_eq!(recovered.result(), hosts.folder.run(model).result());
}

#[cfg(unix)]
#[test]
fn hosts_without_a_metadir_go_on_from_one_folder_in_the_cache() {
    let hosts = Hosts::ferry("", 2);
    hosts.run("Ferry -checkpoint 0.000001 --max-depth 6").ends(30, "To go on from this checkpoint");
    let kept = || std::fs::read_dir(hosts.folder.path().join(crate::CACHE).join("tlcrs/checkpoints")).unwrap();
    let name = kept().next().unwrap().unwrap().file_name();
    let line = format!("Ferry -recover {}/tlcrs/checkpoints/{}", crate::CACHE, name.display());
    hosts.run(&line).ends(0, "Recovery completed");
    assert_eq!(kept().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_host_that_falls_silent_ends_the_others() {
    let hosts = Hosts::ferry("", 3);
    let mut all = hosts.start_all(&format!("{ENDLESS} --host-timeout 3s"));
    let mut silent = all.remove(1);
    silent.wait_for("Finished computing", 1);
    silent.signal("STOP");
    for run in finish(all) {
        run.ends(30, &format!("has heard nothing from host 1 ({}) for 3s", hosts.addresses[1]));
    }
}

#[cfg(unix)]
#[test]
fn sigterm_to_one_host_saves_the_search_on_all() {
    let hosts = Hosts::ferry("", 2);
    let mut all = hosts.start_all(&format!("{ENDLESS} -metadir saved -checkpoint 0.001"));
    all[1].wait_for("Checkpointing completed", 1);
    all[1].signal("TERM");
    for run in finish(all) {
        run.ends(30, "it was interrupted").ends(30, "Checkpointing completed");
    }
    hosts.run(&format!("{ENDLESS} -recover saved --max-time 1s")).ends(30, "Recovery completed");
}
