//! The version of the format.

use schemars::JsonSchema;
use serde::Serialize;

const CURRENT: u32 = 1;

/// The version of the format. Within one, fields may be added, and none is removed or changes its meaning.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Version(#[schemars(extend("const" = CURRENT))] u32);

impl Version {
    pub const CURRENT: Self = Self(CURRENT);
}
