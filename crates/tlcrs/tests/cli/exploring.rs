//! `tlcrs explore`

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{CommandOutput, Folder, PROGRAM};

fn explore(folder: &Folder, script: &str) -> CommandOutput {
    folder.write("script.txt", script);
    let script = std::fs::File::open(folder.path().join("script.txt")).unwrap();
    CommandOutput::of(folder.command(PROGRAM).args(["explore", "Post"]).stdin(script))
}

#[test]
fn a_script_steps_and_asks() {
    let script = r#"
        \* Comments and blank lines are passed over.
        :take Write(ayr, "bill")
        <<stamps, stamps' - stamps>>
        :actions Deliver
        :why OnCard
        :take 1
        Sum(f) == Len(f[ayr]) + Len(f[ely])
        :until Sum(read) = 1
        :back 2
        {stamps,
         Sum(read)}
        :why Write(ayr, "letter")
        goto end
        :why
        :trace
    "#;
    explore(&Folder::post(""), script).snapshot("explore_script");
}

#[test]
fn a_line_that_fails_fails_the_script_and_the_rest_goes_on() {
    let folder = Folder::post("");
    for (line, code, text) in [
        (":take Lose", 255, "nothing to choose from"),
        (":take Write", 255, "has 4 steps here"),
        (":take 9", 255, "has 4 steps"),
        (":back", 255, "this is state 1"),
        (":until stamps = 3", 255, "no state that can be reached"),
        (":until stamps", 255, "neither TRUE nor FALSE"),
        ("stamps'", 255, "none has been taken"),
        ("stmps", 150, "did you mean `stamps`?"),
        ("Calm == 1", 150, "Calm"),
        (":nonsense", 255, "there is no command"),
        (":save Post.cfg", 255, "would overwrite"),
        (":save script.txt", 255, "which tlcrs did not write"),
    ] {
        explore(&folder, &format!("{line}\r\n40 + 2\r\n")).ends(code, text).ends(code, "\n42\n");
    }
}

#[test]
fn a_walk_is_saved_and_opened() {
    let folder = Folder::post("INVARIANT Unread");
    explore(&folder, ":init 2\n:random 2\n:save walk.itf.json\n:save walk.ndjson\n").ends(0, "Saved 3 states");
    folder.run("replay walk.itf.json Post").ends(0, "3 states is possible");
    folder.run("validate Post --log walk.ndjson").ends(0, "fits, 3 lines");
    explore(&folder, ":open walk.ndjson\n:forward 2\nmood\n").ends(0, "Post 3> mood\n\"cross\"");
    explore(&folder, ":check\n:why\n:save bug.itf.json\n").ends(0, "Why Unread is false in state 5");
    folder.run("replay bug.itf.json Post").ends(12, "Unread");
}

#[test]
fn a_reload_keeps_the_walk_as_far_as_it_is_legal() {
    let folder = Folder::post("");
    let mut child =
        folder.command(PROGRAM).args(["explore", "Post"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    input.write_all(b"Twice == 2 * stamps\n:until stamps = 2\nTwice\n").unwrap();
    output.find(|line| line.as_ref().unwrap() == "4").unwrap().unwrap();
    folder.edit_post("stamps < Most", "stamps < Most - 1");
    input.write_all(b":reload\nTwice\n").unwrap();
    drop(input);
    let rest = Vec::from_iter(output.map(Result::unwrap)).join("\n");
    assert!(child.wait().unwrap().success());
    assert!(rest.contains("2 states can be kept") && rest.contains("`stamps < Most - 1` is false"), "{rest}");
    assert!(rest.ends_with("Post 2> Twice\n2"), "{rest}");
}

/// The program on a pseudo-terminal, which `script` of util-linux provides.
struct Terminal {
    child: Child,
    output: Receiver<u8>,
}

impl Terminal {
    fn open(folder: &Folder) -> Self {
        let line = format!("stty rows 40 cols 100; exec '{PROGRAM}' explore Post");
        let mut command = folder.command("script");
        command.args(["-qfec", &line, "/dev/null"]).env("SHELL", "/bin/sh").env("TERM", "xterm");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("`script` is installed");
        let (bytes, (sender, output)) = (BufReader::new(child.stdout.take().unwrap()).bytes(), mpsc::channel());
        std::thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Self { child, output }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Reads on to a text. The line editor asks where the cursor is, and a terminal answers.
    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let byte = self.output.recv_timeout(Duration::from_secs(60));
            seen.push(byte.unwrap_or_else(|_| panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen))));
            if seen.ends_with(b"\x1b[6n") {
                self.press("\x1b[30;1R");
            }
        }
        self
    }
}

#[test]
#[ignore = "it needs `script` of util-linux"]
fn on_a_pseudo_terminal_it_completes_and_remembers() {
    let folder = Folder::post("");
    let mut terminal = Terminal::open(&folder);
    terminal.shows("Post 1").press(":ta\t").shows(":take").press(" Wr\t").shows(":take Write");
    terminal.press("(ely, \"card\")\r").shows("stamps: 0 → 1").shows("Post 2");
    terminal.press("sta\t").shows("stamps").press(" + 40\r").shows("41\r\n").shows("Post 2");
    terminal.press("\x1b[A\x1b[A").shows(":take Write").press("\r").shows("stamps: 1 → 2").shows("Post 3");
    terminal.press("nonsense\x03").shows("\r\n").shows("Post 3").press("\x04");
    assert!(terminal.child.wait().unwrap().success());

    let mut terminal = Terminal::open(&folder);
    terminal.shows("Post 1").press("\x1b[A").shows(":take Write").press("\x15:quit\r").shows(":quit\x1b");
    assert!(terminal.child.wait().unwrap().success());
}
