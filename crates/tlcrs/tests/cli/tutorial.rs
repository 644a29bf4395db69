//! Follows docs/tutorial.md as a reader does, block by block.

use super::{CommandOutput, Folder, PROGRAM};

const TUTORIAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tutorial.md");
const SPEC: &str = "specs/Booking.tla";

#[test]
fn the_tutorial_works_as_it_is_written() {
    let folder = Folder(tempfile::TempDir::new().unwrap());
    let tutorial = std::fs::read_to_string(TUTORIAL).unwrap().replace("\r\n", "\n");
    let parts: Vec<_> = tutorial.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let (prose, (kind, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        match kind {
            "console" => block.split("$ tlcrs ").skip(1).for_each(|command| run(&folder, command)),
            "diff" => patch(&folder, block),
            "tla" => assert!(folder.read(SPEC).contains(block), "the spec does not have\n{block}"),
            "mutation" => folder.write(prose.rsplit('`').nth(1).unwrap(), block),
            _ => panic!("no step for a block of {kind:?}"),
        }
    }
    assert!(folder.read(SPEC).contains("Choose"));
}

/// Runs a command line. The lines after it must be in its output, in order; `…` is any text.
fn run(folder: &Folder, command: &str) {
    let (line, shown) = command.split_once('\n').unwrap();
    let code = line.split_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
    let output = CommandOutput::of(folder.command(PROGRAM).args(shlex::split(line).unwrap()));
    assert_eq!(output.code, code, "tlcrs {line}\n{}", output.transcript());
    let mut rest = output.stdout.as_str();
    for part in shown.split(['\n', '…']) {
        let after = rest.split_once(part).map(|(_, after)| after);
        rest = after.unwrap_or_else(|| panic!("tlcrs {line} does not print {part:?}\n{}", output.transcript()));
    }
}

fn patch(folder: &Folder, diff: &str) {
    let without = |sign: char| -> String {
        diff.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
    };
    let (spec, old) = (folder.read(SPEC), without('+'));
    assert_eq!(spec.matches(&old).count(), 1, "the spec must have this once:\n{old}");
    folder.write(SPEC, spec.replace(&old, &without('-')));
}
