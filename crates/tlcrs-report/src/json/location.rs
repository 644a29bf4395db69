//! Places in the source, and the errors and warnings that point at them.

use schemars::JsonSchema;
use serde::Serialize;

/// A stretch of source text, from its first character to its last.
#[derive(Serialize, JsonSchema)]
pub struct Location {
    file: String,
    /// Null in a config, and in an expression from the command line.
    module: Option<String>,
    start: Position,
    end: Position,
}

/// Both numbers count from 1. Columns count characters.
#[derive(Serialize, JsonSchema)]
struct Position {
    line: u32,
    column: u32,
}

/// An error or a warning.
#[derive(Serialize, JsonSchema)]
pub struct Diagnostic {
    /// The stable name of a warning, such as `dead-handler`.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    message: String,
    location: Option<Location>,
    /// What would probably mend it.
    hint: Option<String>,
    related: Option<Related>,
    /// The operator calls that led there, outermost first.
    calls: Vec<Call>,
}

/// Another place that bears on a diagnostic.
#[derive(Serialize, JsonSchema)]
struct Related {
    label: String,
    location: Location,
}

/// An operator's name, and where it is called.
#[derive(Serialize, JsonSchema)]
struct Call {
    name: String,
    location: Location,
}

/// A label of a PlusCal algorithm.
#[derive(Serialize, JsonSchema)]
pub struct Label {
    name: String,
    /// The process or procedure that it is in.
    of: String,
    location: Location,
}

impl Label {
    pub fn new(label: &tlcrs_check::pluscal::Label) -> Self {
        Self { name: label.name.clone(), of: label.owner.clone(), location: Location::new(&label.location) }
    }
}

impl Location {
    pub fn new(location: &tlcrs_check::Location) -> Self {
        let position = |(line, column)| Position { line, column };
        Self {
            file: location.file().display().to_string(),
            module: location.module().map(String::from),
            start: position(location.start()),
            end: position(location.end()),
        }
    }
}

impl Diagnostic {
    pub fn new(found: &tlcrs_check::Diagnostic) -> Self {
        let call = |call: &tlcrs_check::Call| Call { name: call.name.clone(), location: Location::new(&call.location) };
        Self {
            name: found.name().map(String::from),
            message: found.message.clone(),
            location: found.location.as_ref().map(Location::new),
            hint: found.hint.clone(),
            related: found
                .related
                .clone()
                .map(|(location, label)| Related { label, location: Location::new(&location) }),
            calls: found.calls.iter().map(call).collect(),
        }
    }
}
