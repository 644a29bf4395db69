//! What the reports of `tlcrs test` and `tlcrs mutate` have in common.

use schemars::JsonSchema;
use serde::Serialize;

use super::location::Diagnostic;
use super::version::Version;

/// The part of a [`BatchReport`] that belongs to its command.
pub trait Results: Serialize + JsonSchema + Default {
    /// The report's `kind`.
    const KIND: &'static str;
}

/// The report of a command that runs many checks.
#[derive(Serialize, JsonSchema)]
#[schemars(bound = "R: Results", rename = "BatchReport of {R}")]
pub struct BatchReport<R> {
    version: Version,
    #[schemars(extend("const" = R::KIND))]
    kind: &'static str,
    exit_code: u8,
    /// The part of the checks that `--shard` chose.
    shard: Option<Shard>,
    /// What kept the command from doing its work, such as a spec that does not load. The results are then empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Diagnostic>,
    #[serde(flatten)]
    results: R,
}

/// Part number `index` of `count`, from 1.
#[derive(Serialize, JsonSchema)]
struct Shard {
    index: usize,
    count: usize,
}

impl<R: Results> BatchReport<R> {
    /// The results, after the fields that every such report has.
    pub fn new(exit_code: u8, shard: Option<tlcrs_check::batch::Shard>, results: R) -> Self {
        let shard = shard.map(|shard| Shard { index: shard.index, count: shard.count });
        Self { version: Version::CURRENT, kind: R::KIND, exit_code, shard, errors: Vec::new(), results }
    }

    /// The report of a command that could not do its work.
    pub fn failed(exit_code: u8, shard: Option<tlcrs_check::batch::Shard>, errors: &[tlcrs_check::Diagnostic]) -> Self {
        Self { errors: errors.iter().map(Diagnostic::new).collect(), ..Self::new(exit_code, shard, R::default()) }
    }
}
