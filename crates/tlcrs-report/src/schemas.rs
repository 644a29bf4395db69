//! The JSON Schema of each document that tlcrs writes. A test keeps `docs/schemas` equal to them.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use crate::counterexample::DumpedTrace;
use crate::itf::ItfTrace;
use crate::json::{AutoResults, BatchReport, CheckReport, PairResults, TestResults};

/// Each schema, with the name of its file less `.json`.
pub fn schemas() -> [(&'static str, Schema); 6] {
    [
        ("check", schema::<CheckReport>()),
        ("test", schema::<BatchReport<TestResults>>()),
        ("mutate-pairs", schema::<BatchReport<PairResults>>()),
        ("mutate-auto", schema::<BatchReport<AutoResults>>()),
        ("itf", schema::<ItfTrace>()),
        ("dump-trace", schema::<DumpedTrace>()),
    ]
}

/// It describes what is written, where a field that may be null is still always present.
fn schema<T: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>()
}
