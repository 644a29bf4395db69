//! What a name in a config refers to.

use crate::program::{ImportId, OpId};

/// A top-level operator, and the instances that it is reached through.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reference {
    pub via: Vec<ImportId>,
    pub op: OpId,
}

impl Reference {
    pub fn direct(op: OpId) -> Self {
        Self { via: Vec::new(), op }
    }
}
