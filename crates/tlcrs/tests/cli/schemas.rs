//! The schemas in `docs/schemas`, and the reports that release 0.1.0 wrote, which must go on fitting them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::Folder;

/// Each file in `reports-v1`, with the config and the command that made it. Its name begins with that of its schema.
const STORED: [(&str, &str, &str); 12] = [
    ("check.ok", "SPECIFICATION Spec", "Lamp --json out.json"),
    ("check.invariant", "SPECIFICATION Spec INVARIANT Dim", "Lamp --json out.json"),
    ("check.liveness", "SPECIFICATION Spec PROPERTY Settles", "Lamp -c Top=1 --json out.json"),
    ("check.deadlock", "INIT Init NEXT Up", "Lamp -c Top=1 --json out.json"),
    ("check.incomplete", "SPECIFICATION Spec INVARIANT Dim", "Lamp --max-states 1 --json out.json"),
    ("check.error", "INIT Init NEXT Burn", "Lamp --json out.json"),
    ("check.unassigned", "INIT Init NEXT Forget", "Lamp --json out.json"),
    ("test", "SPECIFICATION Spec INVARIANT Dim", "test Lamp.cfg --shard 1/1 --json out.json"),
    ("mutate-pairs", "INIT Init NEXT Next INVARIANT Dim", "mutate Lamp stuck.mutation empty.mutation --json out.json"),
    ("mutate-auto", "INIT Init NEXT Next INVARIANT Dim", "mutate Lamp --auto --max-mutants 6 --json out.json"),
    ("itf", "SPECIFICATION Spec PROPERTY Settles", "Lamp -c Top=1 --itf out.json"),
    ("dump-trace", "SPECIFICATION Spec INVARIANT Dim", "Lamp -dumpTrace json out.json"),
];

fn schema_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/schemas/{name}.json"))
}

fn read(path: &Path) -> Json {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn stored(name: &str) -> Json {
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cli/reports-v1/{name}.json")))
}

/// Checks a document against the committed schema that `name` begins with.
fn validate(name: &str, document: &Json) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", read(&schema_file(name.split('.').next().unwrap()))).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas.validate(document, schema).map_err(|error| format!("{name}: {error:#}"))
}

/// Every object of `new` has the keys that it has in `old`, in their order. It may have more.
fn assert_keeps_fields(old: &Json, new: &Json, path: &str) {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            let kept: Vec<_> = new.keys().filter(|key| old.contains_key(*key)).collect();
            assert_eq!(kept, Vec::from_iter(old.keys()), "{path}");
            old.iter().for_each(|(key, old)| assert_keeps_fields(old, &new[key], &format!("{path}.{key}")));
        }
        (Json::Array(old), Json::Array(new)) => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps_fields(old, new, &format!("{path}[]")));
        }
        // The schema has always allowed both, and a warning that had no place or no fix may be given one.
        (Json::Null, _) if path.ends_with("warnings[].location") || path.ends_with("warnings[].hint") => {}
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "{path}: {old} is now {new}"),
    }
}

#[test]
fn the_committed_schemas_are_the_derived_ones() {
    for (name, schema) in tlcrs_report::schemas() {
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(schema_file(name), tlcrs_report::json::text(&schema)).unwrap();
        }
        let is_current = read(&schema_file(name)) == schema.to_value();
        assert!(is_current, "docs/schemas/{name}.json is out of date: run this test with UPDATE_SCHEMAS=1");
    }
}

#[test]
fn stored_reports_fit_the_schemas() {
    for (name, ..) in STORED {
        validate(name, &stored(name)).unwrap();
    }
}

#[test]
fn new_reports_fit_the_schemas_and_keep_the_fields_of_stored_ones() {
    for (name, config, line) in STORED {
        let folder = Folder::new(config);
        folder.write("stuck.mutation", "property: Deadlock\nwhy: no reset\n@@ Next\n- Up \\/ Reset\n+ Up\n");
        folder.write("empty.mutation", "");
        folder.run(line);
        let report = read(&folder.path().join("out.json"));
        validate(name, &report).unwrap();
        assert_keeps_fields(&stored(name), &report, name);
    }
}

#[test]
fn a_report_with_a_wrong_or_missing_field_does_not_fit() {
    for (name, pointer, wrong) in [
        ("check.ok", "/version", json!(2)),
        ("check.ok", "/outcome", json!("fine")),
        ("check.invariant", "/trace/states/1/action/location/start/line", json!("8")),
        ("check.invariant", "/trace/states/0/variables/level", json!(0.5)),
        ("test", "/kind", json!("pairs")),
        ("mutate-pairs", "/pairs/0/outcome", json!("control_failed")),
        ("mutate-auto", "/mutants/0/effect", json!("none")),
        ("itf", "/states/0/level", json!(0)),
        ("dump-trace", "/vars", Json::Null),
    ] {
        let mut report = stored(name);
        *report.pointer_mut(pointer).unwrap() = wrong;
        assert!(validate(name, &report).is_err(), "{name} {pointer}");
    }
    let mut report = stored("check.ok");
    report.as_object_mut().unwrap().remove("trace");
    assert!(validate("check", &report).is_err(), "a field that is null is still there");
}
