//! [`Exchange`] for a host of a cluster. The other files of this module do the larger steps.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::cluster::balance::{STRIPES, balance};
use crate::cluster::faults::{broadcast_faults, gather_ancestry, replay_faults};
use crate::cluster::graph::{LabelExchange, exchange_numbers};
use crate::cluster::inputs::{InputExchange, compare_inputs};
use crate::cluster::keys::Inbox;
use crate::cluster::migration::migrate;
use crate::cluster::peers::{Peers, encode};
use crate::cluster::router::ClusterRouter;
use crate::cluster::saving::{file_names, latest_common_file, save_together};
use crate::cluster::summary::{LARGEST_ROUND, Status, gather_summaries};
use crate::formula::Liveness;
use crate::inputs::Input;
use crate::listener::Listener;
use crate::liveness::graph::Graph;
use crate::network::Network;
use crate::options::Options;
use crate::outcome::{Abort, Error, Outcome, Stop};
use crate::replay::Ancestry;
use crate::search::bfs::breadth_first;
use crate::search::chunk::Summary;
use crate::search::exchange::Exchange;
use crate::search::sizing::even_part;
use crate::search::state::SearchState;
use crate::search::worker::WorkerState;
use crate::search::workers::Workers;
use crate::statistics::{Progress, Statistics, Totals};
use crate::storage::key::Layout;
use crate::storage::partition::{Partition, length};
use crate::storage::seen::SeenSet;
use crate::storage::store::Storage;
use crate::system::{Counts, System};

/// Does one host's part of a search. Every host makes this call, with the same system and question,
/// and options that differ only in workers, memory, time, folders and intervals.
///
/// Host 0 gets the outcome of [`search`](crate::search()). So do the others, except that a fault, a
/// deadlock or a lasso is [`Stop::Elsewhere`]. An observer sees the initial states only.
pub fn search_together<S: System>(
    network: &dyn Network,
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    if system.observes_search() || options.periodic_interval.is_some() {
        return Outcome::new(Stop::Failed(Error::Indivisible), Counts::default());
    }
    let cluster = Cluster {
        peers: Peers::new(network),
        workers: Vec::new(),
        status: Status::default(),
        wants_checkpoint: false,
        inputs: InputExchange::default(),
        inbox: Inbox::default(),
        labels: LabelExchange::new(network.hosts()),
    };
    breadth_first(cluster, system, liveness, options, listener)
}

/// What a host knows of the others.
struct Cluster<'a> {
    peers: Peers<'a>,
    /// How many workers each host has.
    workers: Vec<u64>,
    /// That of all hosts together, at the end of the last round.
    status: Status,
    /// Whether this host will ask for a checkpoint at the end of the next round.
    wants_checkpoint: bool,
    inputs: InputExchange,
    inbox: Inbox,
    labels: LabelExchange,
}

impl<S: System> Exchange<S> for Cluster<'_> {
    type Router = ClusterRouter;

    const ROUND_FACTOR: u64 = 10;

    fn partition(&self) -> Partition {
        Partition::new(self.peers.rank, Some(0))
    }

    fn handshake(&mut self, state: &mut SearchState<'_, '_, S>, digest: u64) -> Result<(), Abort> {
        // No host has all the steps to show.
        state.listener.observer = None;
        let inputs = state.system.inputs();
        let theirs = self.peers.gather(self.inputs.message(inputs)?, |_, fields| Input::read_all(fields.bytes()?))?;
        compare_inputs(self.peers.rank, inputs, theirs)?;
        let (Progress { counts, expanded, .. }, workers) = (state.progress, state.options.workers_for(state.system));
        let own = encode([workers as u64 - 1, counts.generated, counts.distinct, expanded, state.violations, digest]);
        let hosts = self.peers.gather(own, |_, fields| Ok((1 + fields.below(LARGEST_ROUND)?, fields.numbers()?)))?;
        if let Some(host) = hosts.iter().position(|(_, theirs)| *theirs != hosts[0].1) {
            return Err(Error::Diverged { host }.into());
        }
        self.workers = hosts.into_iter().map(|(workers, _)| workers).collect();
        self.status.round_size = self.workers.iter().sum();
        Ok(())
    }

    fn agree(&self, own: Stop<S::Fault>) -> Stop<S::Fault> {
        self.peers.agree(own)
    }

    fn all_gather(&self, own: Vec<u64>) -> Result<Vec<Vec<u64>>, Abort> {
        self.peers.gather(encode(own), |_, fields| fields.numbers())
    }

    fn sum(&self, own: Statistics) -> Result<Statistics, Abort> {
        let numbers = [own.constrained.into(), own.states, own.edges].into_iter().chain(own.degrees);
        let mut sum = Statistics::default();
        self.peers.gather(encode(numbers), |_, fields| {
            let mut theirs = Statistics::default();
            (theirs.constrained, theirs.states, theirs.edges) = (fields.flag()?, fields.number()?, fields.number()?);
            for count in &mut theirs.degrees {
                *count = fields.below(1 << 44)?;
            }
            sum.add(&theirs);
            Ok(())
        })?;
        Ok(sum)
    }

    fn has_spilled(&self, _: bool) -> bool {
        self.status.spilled
    }

    fn checkpoint_is_due(&mut self, here: bool) -> bool {
        self.wants_checkpoint = here && !self.status.wants_checkpoint;
        std::mem::take(&mut self.status.wants_checkpoint)
    }

    fn begin_round(
        &self,
        waiting: Range<u64>,
        workers: &mut Workers<'_, S, ClusterRouter>,
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Abort> {
        // The workers check the limits too, but this host may have nothing to expand.
        state.options.limits.check()?;
        let (size, storage) = (self.status.round_size, &mut state.storage);
        let round = waiting.start..waiting.start + even_part(length(&waiting), size);
        storage.queue.load(round.clone())?;
        let held: Vec<_> = storage.partition.held_ranges(round.clone()).collect();
        let parts = balance(&held, &self.workers, (size / self.peers.rank.hosts as u64).div_ceil(STRIPES));
        migrate(&self.peers, &parts, storage, workers)?;
        let own = parts.into_iter().filter(|part| part.expander == self.peers.rank.host).map(|part| part.numbers);
        workers.plan(round, &own.collect::<Vec<_>>());
        Ok(())
    }

    fn exchange_keys(&mut self, workers: &mut Workers<'_, S, ClusterRouter>, layout: Layout) -> Result<(), Abort> {
        self.inbox.exchange_keys(&self.peers, workers, layout)
    }

    fn exchange_winners(
        &mut self,
        workers: &mut Workers<'_, S, ClusterRouter>,
        storage: &mut Storage,
    ) -> Result<(), Abort> {
        let inserted = workers.winners[..workers.deciders].iter().flat_map(|outbox| &outbox.0[..workers.senders]);
        storage.partition.keys += inserted.map(|winners| winners.len() as u64).sum::<u64>();
        self.inbox.exchange_winners(&self.peers, workers)
    }

    fn exchange_summaries(
        &mut self,
        workers: &mut Workers<'_, S, ClusterRouter>,
        state: &SearchState<'_, '_, S>,
    ) -> Result<(), Abort> {
        let (inputs, round_size) = (state.system.inputs(), workers.sizer.preferred_size().min(LARGEST_ROUND));
        let own =
            Status { round_size, spilled: state.storage.seen.is_spilled(), wants_checkpoint: self.wants_checkpoint };
        let read = self.inputs.message(inputs)?;
        let (status, theirs) = gather_summaries(&self.peers, own, read, &workers.states, &mut workers.summaries)?;
        self.status = status;
        Ok(compare_inputs(self.peers.rank, inputs, theirs)?)
    }

    fn record_graph(
        &mut self,
        workers: &mut Workers<'_, S, ClusterRouter>,
        graph: &Graph,
        seen: &SeenSet,
        states: u64,
    ) -> Result<(), Abort> {
        exchange_numbers(&self.peers, &self.inbox, &mut workers.all[..workers.active], seen, states)?;
        workers.record(graph, seen);
        self.labels.gather_fragments(&self.peers, &mut workers.summaries, graph, states)
    }

    fn report_faults(
        &self,
        summary: &mut Summary,
        workers: &mut [WorkerState<'_, S, ClusterRouter>],
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Stop<S::Fault>> {
        let locations = broadcast_faults(&self.peers, summary, workers, &state.storage)?;
        replay_faults(&self.peers, &locations, summary.host, state)
    }

    fn ancestry(&self, storage: &Storage, states: Vec<u64>) -> Result<Ancestry, Abort> {
        gather_ancestry(&self.peers, storage, states)
    }

    fn checkpoint_files(&self) -> Vec<String> {
        file_names(self.peers.rank).into()
    }

    /// The hosts may share the folder, and write at the same time.
    fn lock_folder(&self, _: &Path) -> Option<File> {
        None
    }

    fn save(
        &self,
        folder: &Path,
        state: &mut SearchState<'_, '_, S>,
        totals: &Totals,
    ) -> Result<Result<(), Error>, Abort> {
        save_together(&self.peers, folder, state, totals)
    }

    fn file_to_recover(&self, folder: &Path) -> Result<PathBuf, Abort> {
        latest_common_file(&self.peers, folder)
    }
}
