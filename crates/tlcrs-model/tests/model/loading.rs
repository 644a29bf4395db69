//! Where modules and configs are found.

use crate::{bind, module, sources};
use std::path::Path;
use tlcrs_model::{Model, Sources};

fn defines(model: &Model, name: &str) -> bool {
    model.defs.iter().any(|def| def.name == name)
}

#[test]
fn every_built_in_module_loads_without_a_warning() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("library");
    for file in library.read_dir().unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().display();
        let spec = format!("now == 0\nINSTANCE {name}");
        let model = bind(&sources(&spec, "", &[]), "Root").unwrap_or_else(|failure| panic!("{name}: {failure}"));
        assert_eq!(model.warnings, [], "{name}");
    }
}

#[test]
fn the_nearest_module_wins() {
    let places = [("Bags.tla", "InWorking"), ("sub/Bags.tla", "Beside"), ("lib/Bags.tla", "InLibrary")];
    for nearest in 0..places.len() {
        let root = Sources::in_memory().with_library("lib").with_text("sub/Root.tla", module("Root", "EXTENDS Bags"));
        let sources = places[nearest..].iter().fold(root.with_text("sub/Root.cfg", ""), |sources, (path, name)| {
            sources.with_text(path, module("Bags", &format!("{name} == 1")))
        });
        assert!(defines(&bind(&sources, "sub/Root").unwrap(), places[nearest].1));
    }
}

#[test]
fn one_file_holds_its_modules_and_its_config() {
    let config = "---- CONFIG Root ----\nCONSTANT N = -1..2\nINIT Init NEXT Init\n====\n".to_owned();
    let text = [module("Root", "EXTENDS After"), module("After", "CONSTANT N Init == TRUE"), config].concat();
    let model = bind(&Sources::in_memory().with_text("Root.tla", text), "Root").unwrap();
    assert_eq!(model.config.init.unwrap().name, "Init");
}

#[test]
fn instances_are_copied_only_where_they_differ() {
    let spec = r"
        VARIABLES x, y
        A == INSTANCE Cell WITH v <- x
        B(n) == INSTANCE Cell WITH v <- y[n]
        Init == A!Is(A!Zero) /\ \A n \in {1} : B(n)!Is(B(n)!Zero) /\ LET C == INSTANCE Cell WITH v <- n IN C!Is(1)";
    let cell = ("Cell", "VARIABLE v Zero == 0 Is(e) == v = e");
    let model = bind(&sources(spec, "INIT Init NEXT Init", &[cell]), "Root").unwrap();
    let copies = |name| model.defs.iter().filter(|def| def.name == name).count();
    assert_eq!((copies("Zero"), copies("Is")), (1, 3));
}

#[test]
fn names_rank_by_config_then_identifiers_then_strings() {
    let spec = r#"CONSTANT S Words == {"plum", "fig"} Later == [fig |-> 1]"#;
    let model = bind(&sources(spec, "CONSTANT S = {m2, m1}", &[]), "Root").unwrap();
    let ranked = model.names.iter().filter(|name| ["m1", "m2", "fig", "plum"].contains(&name.as_str()));
    assert_eq!(Vec::from_iter(ranked), ["m2", "m1", "fig", "plum"]);
}
