//! What is said of broken specs and configs. Each input has several faults, and all are reported.

use crate::{report, sources};
use insta::assert_snapshot;

const COUNTER: &str = r"
EXTENDS Naturals
CONSTANTS Limit, Pick(_)
VARIABLE count
Init == count = 0
Step(n) == count' = count + n
Next == Step(1)
Small == count < Limit
Same(n) == n";

#[test]
fn names() {
    let spec = r"
        EXTENDS Naturals
        VARIABLE count
        Misspelt == cuont + 1
        Unextended == Len(<<>>) + Max({-1})
        Early == Late
        Late == 1
        Loop(n) == Loop(n)
        Late == 2
        Hiding == \E count \in {} : TRUE
        RECURSIVE Promised(_)";
    assert_snapshot!(report(&sources(spec, "", &[])));
}

#[test]
fn arities() {
    let spec = r"
        One(a) == a
        Higher(F(_)) == F(1)
        A == One
        B == One(1, 2)
        C == Higher(1)
        D == Higher(LAMBDA a, b : a)
        E == LAMBDA a : a
        G == One(LAMBDA a : a)
        f[a \in {}, b \in {}] == 0
        H == f[1, 2, 3]";
    assert_snapshot!(report(&sources(spec, "", &[])));
}

#[test]
fn levels() {
    let spec = r"
        VARIABLE x
        Prime(e) == e'
        A == x''
        B == Prime(x')
        C == [](x' = x)
        D == ENABLED []x
        I == INSTANCE Other WITH v <- x'
        ASSUME x = 0";
    assert_snapshot!(report(&sources(spec, "", &[("Other", "VARIABLE v")])));
}

#[test]
fn modules_and_instances() {
    let spec = r"
        I == INSTANCE Other WITH Sise <- 1
        A == I!Secret
        B == I!Shwon
        C == I
        J == INSTANCE Sequence
        K == INSTANCE Cycle";
    let others = [("Other", "CONSTANT Size LOCAL Secret == 1 Shown == 2"), ("Cycle", "EXTENDS Root")];
    assert_snapshot!(report(&sources(spec, "", &others)));
}

#[test]
fn configs_that_do_not_fit() {
    let configs = [
        "INIT Init NEXT Next",
        "CONSTANTS Limit = 1 Limt = 2 Pick <- Same INIT Init NEXT Step INVARIANTS Smal count PROPERTYS Small",
        "CONSTANTS Limit <- Small Pick <- Same INIT Init NEXT Next",
        "CONSTANTS Limit <- Same Pick(1, 2) = 3 Nat <- [Absent] Init SPECIFICATION Init INIT Init",
        "CONSTANTS Limit = 1 Pick <- Same INVARIANT Small",
        "INIT Init NEXT Next INVARIANTS Small, Init",
    ];
    let reports = configs.map(|config| format!("{config}\n{}", report(&sources(COUNTER, config, &[]))));
    assert_snapshot!(reports.join("\n"));
}

#[test]
fn every_error_of_an_algorithm() {
    let spec = "(* --algorithm Idle begin a: goto b; c: return end algorithm *)";
    let report = report(&sources(spec, "SPECIFICATION Spec", &[]));
    assert!(report.contains("there is no label `b`") && report.contains("not in a procedure"), "{report}");
}

#[test]
fn java_overrides() {
    for file in ["Fast.class", "tlc2/overrides/Fast.java"] {
        let sources = sources("EXTENDS Fast", "", &[("Fast", "")]).with_text(file, "");
        let report = report(&sources);
        assert!(report.contains("`Fast` has Java overrides") && report.contains("Fast."), "{report}");
    }
}
