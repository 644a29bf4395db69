//! How a limit on memory is divided. This affects speed only, unless a search cannot fit at all.

use crate::outcome::Shortage;

/// What must stay in memory is never a shortage below this.
pub(super) const NEGLIGIBLE: usize = 1 << 20;

/// The memory that a search for fair cycles should have for each node. It usually needs less.
pub(crate) const CHECK_BYTES_PER_NODE: usize = 128;

/// The memory that cannot move to the disk.
#[derive(Clone, Copy)]
pub(crate) struct Resident {
    /// The system's own.
    pub values: usize,
    /// The nodes and labels of the liveness graph.
    pub graph: usize,
    /// What finds things on the disk.
    pub indices: usize,
}

impl Resident {
    pub fn total(self) -> usize {
        self.values + self.graph + self.indices
    }
}

/// What the rest may take.
pub(crate) struct Allowance {
    /// The seen-set's tables.
    pub tables: usize,
    /// The queue, the parent links and the graph's links together.
    pub spillable: usize,
}

/// Divides `limit`, given the present size of the tables. The spillable parts get all that the tables
/// will not need for their next growth.
pub(crate) fn divide_memory(limit: usize, resident: Resident, tables_now: usize) -> Result<Allowance, Shortage> {
    if resident.total() > (limit - limit / 8).max(NEGLIGIBLE) {
        return Err(match resident.values.max(resident.graph).max(resident.indices) {
            most if most == resident.graph => Shortage::Graph,
            most if most == resident.values => Shortage::Values,
            _ => Shortage::Indices,
        });
    }
    let free = limit.saturating_sub(resident.total());
    let tables = free / 8 * 5;
    let growing = tables.min(4 * tables_now);
    Ok(Allowance { tables, spillable: free - free / 16 - growing - growing / 8 })
}
