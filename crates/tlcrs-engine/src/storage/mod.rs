//! All that a search holds, in memory as far as its limit allows and else on the disk.
//!
//! | Part | Holds | Stays in memory when it spills |
//! |---|---|---|
//! | `seen` | the key of every state | a table of recent keys, a fingerprint for each page |
//! | `queue` | the states that wait to be expanded | those of the present round |
//! | `trail` | each state's way from its parent | an entry for each stretch |
//! | `graph` | the liveness graph | its nodes |
//! | `share` | which of several hosts holds each state | all |

mod budget;
mod disk;
mod key;
mod queue;
mod run;
mod seen;
mod shard;
mod share;
mod table;
mod trail;

use std::ops::Range;
use std::sync::Arc;

use crate::crew::Crew;
use crate::liveness::Graph;
use crate::{Error, Fingerprint, Limit, Limits, Liveness, Options, Shortage, Stop, System};
use budget::Resident;
use disk::Disk;
pub(crate) use disk::Tape;
pub(crate) use key::{Entry, Key, Layout};
pub(crate) use queue::{Block, Queue};
pub(crate) use seen::{Seen, shard_of};
pub(crate) use shard::Shard;
pub(crate) use share::{Lot, Seat, Share, length};
pub(crate) use trail::{Links, Trail};

/// What a search for fair cycles should have for each node. It usually needs less.
pub(crate) const CHECK_BYTES_PER_NODE: usize = 128;

/// Why a step that raises no fault was not completed.
pub(crate) enum Setback {
    /// The user or the clock ended the run.
    GaveUp,
    Short(Shortage),
    Failed(Error),
    /// Another host has stopped, or is lost. The hosts have yet to agree on why.
    Halted,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Setback {
    pub fn poll(limits: &Limits) -> Result<(), Self> {
        limits.expired::<()>().map_or(Ok(()), |_| Err(Self::GaveUp))
    }

    pub fn into_stop<F>(self, limits: &Limits) -> Stop<F> {
        match self {
            Self::GaveUp => limits.expired().unwrap_or(Stop::Interrupted),
            Self::Short(shortage) => Stop::Limit(Limit::Memory(shortage)),
            Self::Failed(error) => Stop::Failed(error),
            Self::Halted => Stop::Elsewhere,
        }
    }
}

pub(crate) struct Storage {
    pub seen: Seen,
    pub queue: Queue,
    pub trail: Trail,
    pub graph: Option<Graph>,
    /// If the search is on several hosts, all the rest is this one's part.
    pub share: Option<Share>,
    /// The successors of the states before this number need no recall: those that are on the disk
    /// are in the tables too.
    pub recalled: u64,
    disk: Arc<Disk>,
    limit: usize,
}

impl Storage {
    pub fn new(system: &impl System, liveness: Option<&Liveness>, options: &Options, seat: Option<Seat>) -> Self {
        let disk = Disk::new(options.scratch.clone().unwrap_or_else(std::env::temp_dir));
        let layout = Layout { wide: system.has_wide_fingerprints(), numbered: liveness.is_some() };
        Self {
            seen: Seen::new(options.workers_for(system), layout, &disk),
            queue: Queue::new(&disk),
            trail: Trail::new(&disk),
            graph: liveness.map(|question| Graph::new(question, Some(Tape::new(&disk)))),
            share: seat.map(|seat| Share::new(seat, Queue::new(&disk))),
            recalled: 0,
            limit: options.limits.memory.unwrap_or(usize::MAX),
            disk,
        }
    }

    /// Whether anything has gone to the disk.
    pub fn has_spilled(&self) -> bool {
        self.disk.is_used()
    }

    /// Some states of the present round, which are all this host's own or all its guests.
    pub fn waiting(&self, numbers: Range<u64>) -> impl Iterator<Item = (Fingerprint, &[u64])> {
        let guests = self.share.as_ref().map(|share| &share.guests);
        guests.filter(|guests| guests.has_in_memory(numbers.start)).unwrap_or(&self.queue).range(numbers)
    }

    /// Adds initial states, and queues them.
    pub fn add_initial(&mut self, states: Arc<Block>) {
        match &mut self.share {
            Some(share) => share.deal(self.trail.initial, &states, &mut self.queue),
            None => self.queue.push(self.trail.initial, states.clone()),
        }
        self.keep_initial(states);
    }

    /// Frees the states before `number`.
    pub fn release(&mut self, number: u64) {
        self.queue.release(number);
        if let Some(share) = &mut self.share {
            share.release(number);
        }
    }

    /// Adds initial states, which come before all others.
    pub fn keep_initial(&mut self, states: Arc<Block>) {
        let first = self.trail.initial;
        self.trail.initial += states.len() as u64;
        if let Some(graph) = &mut self.graph {
            graph.initial = self.trail.initial;
        }
        self.trail.kept.push(first, states);
    }

    fn resident(&self, system: &impl System) -> Resident {
        Resident {
            values: system.memory(),
            graph: self.graph.as_ref().map_or(0, Graph::node_bytes),
            indices: self.seen.index_bytes()
                + self.queue.index_bytes()
                + self.trail.index_bytes()
                + self.share.as_ref().map_or(0, Share::index_bytes),
        }
    }

    fn pooled(&self) -> usize {
        self.queue.bytes() + self.trail.bytes() + self.graph.as_ref().map_or(0, Graph::link_bytes)
    }

    /// Spills until the pool is no larger than `most`. The links of the graph go last, because
    /// they are read at random.
    fn drain_pool(&mut self, most: usize) -> Result<(), Error> {
        if self.pooled() <= most {
            return Ok(());
        }
        self.trail.spill()?;
        self.queue.spill()?;
        match &mut self.graph {
            Some(graph) if graph.link_bytes() > most / 4 * 3 => graph.spill(),
            _ => Ok(()),
        }
    }

    fn apportion(&mut self, system: &impl System, table_bytes: usize) -> Result<(), Setback> {
        let shares = budget::divide(self.limit, self.resident(system), table_bytes).map_err(Setback::Short)?;
        self.seen.set_room(shares.tables);
        Ok(self.drain_pool(shares.pool)?)
    }

    /// Makes room for this many keys, which come all at once.
    pub fn expect_keys(&mut self, keys: usize, system: &impl System) -> Result<(), Setback> {
        self.apportion(system, 2 * keys * self.seen.layout.bytes())
    }

    /// Makes room for one more round.
    pub fn fit(&mut self, system: &impl System, crew: &mut Crew, limits: &Limits) -> Result<(), Setback> {
        self.apportion(system, self.seen.table_bytes())?;
        if self.seen.is_oversized() || !self.seen.make_room(crew) {
            self.recalled = 0;
            self.seen.flush(crew, limits)?;
        }
        Ok(())
    }

    /// Makes room for a search for fair cycles, and says how much there is.
    pub fn clear_for_check(
        &mut self,
        system: &impl System,
        crew: &mut Crew,
        limits: &Limits,
    ) -> Result<usize, Setback> {
        let wanted = CHECK_BYTES_PER_NODE * self.graph.as_ref().map_or(0, Graph::len) as usize;
        let free = self.limit.saturating_sub(self.resident(system).total());
        if self.seen.table_bytes() + self.pooled() + wanted > free {
            self.recalled = 0;
            self.seen.set_room(0);
            self.seen.flush(crew, limits)?;
            self.drain_pool(free.saturating_sub(wanted))?;
        }
        let room = free.saturating_sub(self.seen.table_bytes() + self.pooled());
        Ok(room.max(budget::NEGLIGIBLE))
    }
}
