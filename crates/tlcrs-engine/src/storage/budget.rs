//! How a limit on memory is divided. This affects speed only, unless a search cannot fit at all.

use crate::Shortage;

/// What must stay in memory is never a shortage below this.
pub(super) const NEGLIGIBLE: usize = 1 << 20;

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
pub(crate) struct Shares {
    /// The seen-set's tables.
    pub tables: usize,
    /// The queue, the trail and the graph's links together.
    pub pool: usize,
}

/// Divides `limit`, given the present size of the tables. The pool has all that they will not need
/// for their next growth.
pub(crate) fn divide(limit: usize, resident: Resident, tables_now: usize) -> Result<Shares, Shortage> {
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
    Ok(Shares { tables, pool: free - free / 16 - growing - growing / 8 })
}
