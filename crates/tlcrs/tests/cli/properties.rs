//! Java's `-D` properties, and the flags and config keywords that they go with.

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

const SPEC: &str = r#"---- MODULE Seats ----
EXTENDS Integers, TLC
CONSTANT Guests
VARIABLES seated, clock
Init == seated = {} /\ clock = 0
Sit == \E guest \in Guests : seated' = seated \cup {guest} /\ UNCHANGED clock
Tick == clock' = clock + 1 /\ UNCHANGED seated
Stray == UNCHANGED <<seated, clock>> /\ [[a |-> clock] EXCEPT !.b = 1].a = 0
Symmetry == Permutations(Guests)
Empty == seated = {}
Early == TLCGet("generated") < 100
Never == TLCGet("generated") < 0
Told == PrintT(<<TLCGet("-Dmenu"), TLCGet("-Dunset")>>)
===="#;

fn seats(config: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("Seats.tla", SPEC);
    folder.write("Seats.cfg", format!("CONSTANT Guests = {{a, b, c}} INIT Init {config}"));
    folder
}

#[test]
fn nosymmetry_works_from_the_line_and_from_the_environment() {
    const OFF: &str = "-Dtlc2.tool.impl.ModelConfig.nosymmetry";
    let folder = seats("NEXT Sit SYMMETRY Symmetry");
    folder.run(&format!("{OFF}=TRUE Seats")).ends(0, " 8 distinct");
    folder.run(&format!("{OFF}=true {OFF}=false Seats")).ends(0, " 4 distinct");
    let run = |variable, line: &str| {
        CommandOutput::of(folder.command(PROGRAM).args(line.split(' ')).env(variable, format!("-Xss4m '{OFF}=true'")))
    };
    for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        run(variable, "tlc2.TLC Seats").ends(0, " 8 distinct");
    }
    run("JAVA_TOOL_OPTIONS", "Seats").ends(0, " 4 distinct");
    run("JAVA_TOOL_OPTIONS", &format!("{OFF}=false tlc2.TLC Seats")).ends(0, " 4 distinct");
    run("_JAVA_OPTIONS", &format!("{OFF}=false tlc2.TLC Seats")).ends(0, " 8 distinct");
}

#[test]
fn a_spec_reads_properties() {
    let folder = seats("NEXT Sit POSTCONDITION Told");
    folder.run("-Dmenu=a=b -DTLA-Library= Seats").ends(0, r#"<<"a=b", "-Dunset">>"#);
    folder.run(r#"eval -Dmenu=soup TLCGet("-Dmenu")"#).ends(0, "soup");
}

#[test]
fn warning2error_fails_on_a_warning_but_not_on_vacuity() {
    const LINE: &str = "-Dtlc2.output.MP.warning2error=true Seats";
    seats("NEXT Sit").run(LINE).ends(0, SUCCESS);
    let folder = seats("NEXT Stray");
    folder.run("Seats").ends(0, SUCCESS);
    assert!(!folder.run(LINE).ends(255, "warning2error").stdout.contains(SUCCESS));
}

#[test]
fn stop_after_exits_0_and_is_no_pass() {
    let folder = seats("NEXT Tick");
    let run = folder.run("-Dtlc2.TLC.stopAfter=1 Seats --json out.json");
    assert!(!run.ends(0, "incomplete").stdout.contains(SUCCESS) && !run.stdout.contains("Error"));
    let report: serde_json::Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    assert_eq!(report["outcome"], "incomplete");
    folder.run("-Dtlc2.TLC.stopAfter=1 Seats --expect ok").ends(20, "incomplete");
    folder.run("-Dtlc2.TLC.stopAfter=1 Seats -postCondition Never").ends(10, "Postcondition Never");
    folder.run("-Dtlc2.TLC.stopAfter=100 Seats --max-time 100ms").ends(30, "incomplete");
    folder.run("-Dtlc2.TLC.stopAfter=100 Seats --max-states 5").ends(30, "incomplete");
    seats("NEXT Sit").run("-Dtlc2.TLC.stopAfter=0 Seats").ends(0, SUCCESS);
}

#[test]
fn state_deque_searches_depth_first() {
    let run = seats("NEXT Sit").run("-Dtlc2.tool.queue.IStateQueue=StateDeque Seats");
    run.ends(0, "depth-first").ends(0, " 8 distinct");
}

#[test]
fn other_properties_that_change_the_result_are_refused_by_name() {
    let folder = seats("NEXT Sit");
    folder.run("-Dtlc2.tool.Simulator.rl=false -Dtlc2.tool.fp.FPSet.impl=x Seats").ends(0, SUCCESS);
    for (name, value) in [("tlc2.tool.Simulator.rl", "true"), ("user.dir", "elsewhere"), ("tlc2.TLC.stopAfter", "soon")]
    {
        folder.run(&format!("-D{name}={value} Seats")).ends(1, name);
    }
}

#[test]
fn a_false_periodic_ends_the_run() {
    let folder = seats("NEXT Tick _PERIODIC Early");
    for mode in ["", "--depth-first", "-simulate"] {
        folder.run(&format!("Seats --periodic-interval 1ms {mode}")).ends(10, "Assumption line 11");
    }
}

#[test]
fn a_recovered_search_does_not_guess_what_was_possible() {
    let folder = seats("NEXT Sit _POSSIBLE Start");
    folder.write("Seats.tla", SPEC.replace("====", "Start == seated = {}\n===="));
    folder.run("Seats -metadir saved --max-depth 2").ends(30, "incomplete");
    folder.run("Seats -recover saved").ends(255, "without -recover");
}

#[test]
fn a_checkpoint_belongs_to_the_properties_that_matter() {
    let folder = seats("NEXT Sit SYMMETRY Symmetry");
    folder.run("Seats -Dmenu=soup -metadir saved --max-depth 2").ends(30, "incomplete");
    folder.run("Seats -Dmenu=soup --no-symmetry -recover saved").ends(255, "symmetry");
    folder.run("Seats -Dmenu=fish -recover saved").ends(255, "menu");
    folder.run("Seats -Dmenu=soup -Dtlc2.TLC.stopAfter=100 -recover saved").ends(0, SUCCESS);
}

#[test]
fn generate_takes_the_options_of_simulate() {
    let folder = seats(r#"NEXT Sit"#);
    for line in
        ["-generate num=2", "-simulate num=2 -generate", "-Dtlc2.tool.impl.Tool.probabilistic=true -simulate num=2"]
    {
        folder.run(&format!("Seats {line} -depth 5")).ends(0, "The number of states generated: 11");
    }
    seats("NEXT Tick").run("Seats -simulate -depth -1 -inv clock<500").ends(12, "State 501");
}

#[test]
fn a_postcondition_brings_its_module() {
    let folder = seats("NEXT Sit");
    folder.write("After.tla", "---- MODULE After ----\nEXTENDS Seats\nMany == Guests # {}\nNone == Guests = {}\n====");
    folder.write("Own.tla", "---- MODULE Own ----\nVARIABLE extra\nFine == TRUE\n====");
    folder.run("Seats -postCondition After!Many").ends(0, SUCCESS);
    folder.run("Seats -postCondition After!None").ends(10, "Postcondition None");
    folder.run("Seats -postCondition After!Absent").ends(151, "does not define `Absent`");
    folder.run("Seats -postCondition Absent!Many").ends(150, "cannot find the module `Absent`");
    folder.run("Seats -postCondition Own!Fine").ends(151, "extra");
}

#[test]
fn the_counts_of_possible_can_be_printed() {
    let folder = seats("NEXT Sit _POSSIBLE Empty Sit");
    let run = folder.run("Seats -postCondition _Possible!_PrintCounts");
    run.ends(0, "Empty |-> 1").ends(0, "Sit |-> 24");
}

#[test]
fn a_dumped_trace_is_a_module() {
    let folder = seats("NEXT Sit INVARIANT Empty");
    folder.write("Seats.tla", SPEC.replace("clock = 0", r#"clock = ("IF" :> -1)"#));
    folder.run("Seats -dumpTrace tla out/Found.tla").ends(12, "written");
    folder.write("Found.cfg", "CONSTANT a = a");
    folder.run("eval CounterExample.state out/Found.tla -config Found.cfg").ends(0, "seated |-> {a}");
    assert!(folder.read("out/Found.tla").contains(r#"("IF" :> -1)"#));
}

#[test]
fn bytes_of_another_encoding_may_stand_in_comments_only() {
    let folder = seats("NEXT Sit");
    let module =
        |body: &[u8]| [b"caf\xe9\n---- MODULE Old ----\n(* \x93a\x94 *) ", body, b" \\* \xe9\n====\n\xff"].concat();
    folder.write("Old.cfg", b"\\* caf\xe9\n");
    folder.write("Old.tla", module(b"ASSUME TRUE"));
    folder.run("Old").ends(0, SUCCESS);
    for body in [&b"ASSUME \"\xe9\" = \"\xe8\""[..], b"caf\xe9 == 1", b"ASSUME 1 \xd7 1"] {
        folder.write("Old.tla", module(body));
        folder.run("Old").ends(150, "not saved as UTF-8").ends(150, "Old.tla:3:");
    }
    folder.write("Seats.cfg", b"CONSTANT Guests = {\"\xe9\"} INIT Init NEXT Sit");
    folder.run("Seats").ends(255, "not saved as UTF-8");
}
