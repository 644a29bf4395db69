//! All that a search holds, and the decisions on what moves to the disk.

use std::ops::Range;
use std::sync::Arc;

use crate::formula::Liveness;
use crate::liveness::graph::Graph;
use crate::options::{Limits, Options};
use crate::outcome::{Abort, Error, Limit};
use crate::storage::budget::{CHECK_BYTES_PER_NODE, NEGLIGIBLE, Resident, divide_memory};
use crate::storage::key::Layout;
use crate::storage::parents::ParentLinks;
use crate::storage::partition::Partition;
use crate::storage::queue::{Block, Queue};
use crate::storage::scratch::{ScratchFile, ScratchLog};
use crate::storage::seen::SeenSet;
use crate::system::{Fingerprint, System};
use crate::thread_pool::ThreadPool;

pub(crate) struct Storage {
    pub seen: SeenSet,
    pub queue: Queue,
    pub parents: ParentLinks,
    pub graph: Option<Graph>,
    /// Which part of the search the fields above hold. On one machine it is all of it.
    pub partition: Partition,
    /// The states that other hosts have sent, for this one to expand in the present round.
    pub migrated: Queue,
    /// The successors of the states before this number need no lookup on the disk: any that
    /// is there is in the tables too.
    pub paged_in: u64,
    disk: Arc<ScratchFile>,
    limit: usize,
}

impl Storage {
    pub fn new(system: &impl System, liveness: Option<&Liveness>, options: &Options, partition: Partition) -> Self {
        let disk = ScratchFile::new(options.scratch.clone().unwrap_or_else(std::env::temp_dir));
        let layout = Layout { wide: system.has_wide_fingerprints(), numbered: liveness.is_some() };
        Self {
            seen: SeenSet::new(options.workers_for(system), layout, &disk),
            queue: Queue::new(&disk),
            parents: ParentLinks::new(&disk),
            graph: liveness.map(|question| Graph::new(question, Some(ScratchLog::new(&disk)))),
            partition,
            migrated: Queue::new(&disk),
            paged_in: 0,
            limit: options.limits.memory.unwrap_or(usize::MAX),
            disk,
        }
    }

    /// Whether anything has gone to the disk.
    pub fn has_spilled(&self) -> bool {
        self.disk.is_used()
    }

    /// Some states of the present round. Either this host holds all of them, or all have migrated here.
    pub fn waiting(&self, numbers: Range<u64>) -> impl Iterator<Item = (Fingerprint, &[u64])> {
        let queue = if self.migrated.has_in_memory(numbers.start) { &self.migrated } else { &self.queue };
        queue.range(numbers)
    }

    /// The fingerprint of a state that this host expands in the present round.
    pub fn fingerprint(&self, number: u64) -> Fingerprint {
        self.waiting(number..number + 1).next().expect("the round's states are loaded").0
    }

    /// A state's parent and its ordinal there, unless it is initial or another host has found it.
    pub fn parent(&self, number: u64) -> Result<Option<(u64, u32)>, Error> {
        self.partition.link_index(number).map_or(Ok(None), |index| self.parents.link(index))
    }

    /// Adds initial states, and queues this host's part of them.
    pub fn add_initial(&mut self, states: Arc<Block>) {
        self.partition.distribute(self.parents.initial, &states, &mut self.queue);
        self.keep_initial(states);
    }

    /// Frees the states before `number`.
    pub fn release(&mut self, number: u64) {
        self.queue.release(number);
        self.partition.release(number);
    }

    /// Keeps initial states for replay. They come before all others.
    pub fn keep_initial(&mut self, states: Arc<Block>) {
        let first = self.parents.initial;
        self.parents.initial += states.len() as u64;
        if let Some(graph) = &mut self.graph {
            graph.initial = self.parents.initial;
        }
        self.parents.kept.push(first, states);
    }

    fn resident(&self, system: &impl System) -> Resident {
        Resident {
            values: system.memory(),
            graph: self.graph.as_ref().map_or(0, Graph::node_bytes),
            indices: self.seen.index_bytes()
                + self.queue.index_bytes()
                + self.parents.index_bytes()
                + self.partition.index_bytes(),
        }
    }

    fn spillable_bytes(&self) -> usize {
        self.queue.bytes() + self.parents.bytes() + self.graph.as_ref().map_or(0, Graph::link_bytes)
    }

    /// Spills until at most `most` spillable bytes are in memory. The links of the graph go last, because
    /// they are read at random.
    fn spill_down_to(&mut self, most: usize) -> Result<(), Error> {
        if self.spillable_bytes() <= most {
            return Ok(());
        }
        self.parents.spill()?;
        self.queue.spill()?;
        match &mut self.graph {
            Some(graph) if graph.link_bytes() > most / 4 * 3 => graph.spill(),
            _ => Ok(()),
        }
    }

    fn divide_budget(&mut self, system: &impl System, table_bytes: usize) -> Result<(), Abort> {
        let allowance = divide_memory(self.limit, self.resident(system), table_bytes);
        let allowance = allowance.map_err(|shortage| Abort::Limit(Limit::Memory(shortage)))?;
        self.seen.set_room(allowance.tables);
        Ok(self.spill_down_to(allowance.spillable)?)
    }

    /// Makes room for this many keys, which come all at once.
    pub fn expect_keys(&mut self, keys: usize, system: &impl System) -> Result<(), Abort> {
        self.divide_budget(system, 2 * keys * self.seen.layout.bytes())
    }

    /// Makes room for one more round.
    pub fn fit(&mut self, system: &impl System, pool: &mut ThreadPool, limits: &Limits) -> Result<(), Abort> {
        self.divide_budget(system, self.seen.table_bytes())?;
        if self.seen.is_oversized() || !self.seen.make_room(pool) {
            self.paged_in = 0;
            self.seen.flush(pool, limits)?;
        }
        Ok(())
    }

    /// Makes room for a search for fair cycles, and says how much there is.
    pub fn clear_for_check(
        &mut self,
        system: &impl System,
        pool: &mut ThreadPool,
        limits: &Limits,
    ) -> Result<usize, Abort> {
        let wanted = CHECK_BYTES_PER_NODE * self.graph.as_ref().map_or(0, Graph::len) as usize;
        let free = self.limit.saturating_sub(self.resident(system).total());
        if self.seen.table_bytes() + self.spillable_bytes() + wanted > free {
            self.paged_in = 0;
            self.seen.set_room(0);
            self.seen.flush(pool, limits)?;
            self.spill_down_to(free.saturating_sub(wanted))?;
        }
        let room = free.saturating_sub(self.seen.table_bytes() + self.spillable_bytes());
        Ok(room.max(NEGLIGIBLE))
    }
}
