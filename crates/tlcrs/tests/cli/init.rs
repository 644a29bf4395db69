//! `tlcrs init`

use super::{Folder, SUCCESS};

const WORKFLOW: &str = "new/.github/workflows/specs.yml";

#[test]
fn the_first_files_pass_their_own_ci_job() {
    let folder = Folder::new("");
    folder.run("init new").ends(0, "Check it with: tlcrs new/specs/Booking.tla");
    let workflow = folder.read(WORKFLOW);
    let steps: Vec<_> = workflow.lines().filter_map(|line| line.strip_prefix("      - run: tlcrs ")).collect();
    assert_eq!(steps.len(), 3);
    for step in steps {
        folder.run(&step.replace(" specs", " new/specs")).ends(0, "");
    }
    folder.run("new/specs/Booking.tla --deny-warnings").ends(0, SUCCESS);
}

#[test]
fn the_ci_job_can_use_the_action() {
    let folder = Folder::new("");
    folder.run("init new --action a:b").ends(1, "OWNER/NAME");
    folder.run("init new --action owner/name").ends(0, "Wrote");
    let workflow = folder.read(WORKFLOW);
    assert!(workflow.contains("- uses: owner/name@v") && !workflow.contains("cargo"), "{workflow}");
}

#[test]
fn nothing_is_written_over() {
    let folder = Folder::new("\\* mine");
    folder.write(WORKFLOW, "mine");
    folder.run("init new").ends(1, "specs.yml exists, so nothing is written");
    assert!(folder.read(WORKFLOW) == "mine" && !folder.path().join("new/specs").exists());
    folder.run("init Lamp").ends(1, "Lamp.cfg exists");
    assert!(folder.read("Lamp.cfg").ends_with("mine"));
}

#[test]
fn a_spec_that_does_not_load_gets_no_config() {
    let folder = Folder::new("");
    folder.write("Bad.tla", "---- MODULE Bad ----\nA == B\n====");
    folder.run("init Bad.tla").ends(150, "B");
    assert_ne!(folder.run("init Absent.tla").code, 0);
    assert!(["Bad.cfg", "Absent.cfg", "Absent.tla"].iter().all(|name| !folder.path().join(name).exists()));
}

const BASE: &str = r#"---- MODULE Base ----
EXTENDS Naturals, FiniteSets
CONSTANTS Nodes, Names, Quorums, Pairs, Leader, Limit, Start, Mode, Lossy, Nil
ASSUME /\ Leader \in Nodes
       /\ Quorums \subseteq SUBSET Nodes
       /\ \A P \in Pairs : P \subseteq Names
       /\ Limit > 4
       /\ Mode \in {"fast", "slow"}
VARIABLES up, count
None == CHOOSE v : v \notin Names
Init == up = {Leader} /\ count = Start
IsFull == up = Nodes
Join == \E n \in Nodes : up' = up \cup {n} /\ count' = IF Lossy THEN count ELSE 1
Next == Join \/ (IsFull /\ UNCHANGED <<up, count>>)
Size == Cardinality(up)
===="#;

fn configured(definitions: &str) -> (Folder, String) {
    let folder = Folder::new("");
    folder.write("Base.tla", BASE);
    folder.write("Top.tla", format!("---- MODULE Top ----\nEXTENDS Base\n{definitions}\n===="));
    folder.run("init Top.tla").ends(0, "Wrote Top.cfg");
    let config = folder.read("Top.cfg");
    (folder, config)
}

#[test]
fn a_spec_gets_a_config_that_checks_it() {
    let (folder, config) = configured(
        r"Spec == Init /\ [][Next]_<<up, count>>
FairSpec == Spec /\ WF_up(Join)
TypeOK == up \subseteq Nodes
HasLeader == Leader \in up /\ TypeOK /\ count # Nil /\ count # None
CountConstraint == count < Limit
Fills == <>IsFull
Grows == [][up \subseteq up']_up",
    );
    insta::assert_snapshot!(config);
    folder.run("Top.tla").ends(0, SUCCESS);
}

#[test]
fn a_config_says_what_it_leaves_out() {
    let (_, config) = configured("CONSTANTS Cost(_), Weight\nHeavy == Weight[Leader]\nFills == <>IsFull");
    for line in ["INIT\n    Init", "NEXT\n    Next", "Cost has no value", "Weight has no", "Fills is not checked"] {
        assert!(config.contains(line), "{line} is not in\n{config}");
    }
    assert!(config.contains("only deadlock is checked"), "{config}");
}
