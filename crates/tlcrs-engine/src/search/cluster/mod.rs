//! What a search does besides when it runs on several hosts.
//!
//! Every host runs the same rounds in step, and has the same totals after each. The states keep
//! the order and the numbers that they have on one machine, so the result is the same too.
//!
//! | Between the phases of a round | The hosts exchange | In |
//! |---|---|---|
//! | before *expand* | a few waiting states, if some hosts hold too many | `deal`, `lending` |
//! | before *insert* | the keys of successors, each to its owner | `remote`, `keys` |
//! | before *admit* | a bit for each key: whether it is new | `keys` |
//! | before *commit* | the size of each piece; what they have read; for liveness, the graph | `summary`, `inputs`, `graph` |
//! | in *commit* | incidents and the ways to them, if there are any | `incidents` |
//!
//! A successor is built, checked and queued where it was generated, so most states never travel.
//! A host that must stop says so in place of its next letter (`peers`).

mod deal;
mod graph;
mod incidents;
mod inputs;
mod keys;
mod lending;
mod peers;
mod remote;
mod saving;
mod summary;

use super::{Search, Tally};
use crate::storage::{Seat, Setback};
use crate::{Error, Network, Stop, System, varint};
use peers::Peers;
pub(super) use remote::Remote;

/// A host's appetite is at most this, which lets 32 bits number the states of a round.
const MOST_APPETITE: u64 = 1 << 21;

/// What a host knows of the others.
pub(super) struct Team<'a> {
    pub peers: Peers<'a>,
    /// How many workers each host has.
    workers: Vec<u64>,
    /// How many states all hosts together would have in a round.
    appetite: u64,
    /// Whether the seen-set of any host is on the disk.
    pub spilled: bool,
    /// Whether this host will ask for a checkpoint, and whether any host has.
    wants_checkpoint: bool,
    checkpoint_due: bool,
    /// How many of this host's inputs the others have heard of.
    inputs_told: usize,
    inbox: keys::Inbox,
    labels: graph::Dictionary,
}

impl<'a> Team<'a> {
    pub fn new(network: &'a dyn Network) -> Self {
        let seat = Seat { host: network.host(), hosts: network.hosts() };
        Self {
            peers: Peers::new(network, seat),
            workers: Vec::new(),
            appetite: 0,
            spilled: false,
            wants_checkpoint: false,
            checkpoint_due: false,
            inputs_told: 0,
            inbox: keys::Inbox::default(),
            labels: graph::Dictionary::new(seat),
        }
    }

    /// Whether all hosts save now. One whose time has come asks in the next round.
    pub fn agrees_to_save(&mut self, due: bool) -> bool {
        self.wants_checkpoint = due && !self.checkpoint_due;
        std::mem::take(&mut self.checkpoint_due)
    }

    /// The sum of the hosts' tallies, and whether a constraint has rejected a state on any.
    pub fn total(&self, own: &Tally, constrained: bool) -> Result<(Tally, bool), Setback> {
        let numbers = [constrained.into(), own.states, own.edges].into_iter().chain(own.degrees);
        let (mut sum, mut anywhere) = (Tally::default(), false);
        self.peers.gather(letter(numbers), |_, fields| {
            let mut tally = Tally::default();
            anywhere |= fields.flag()?;
            (tally.states, tally.edges) = (fields.number()?, fields.number()?);
            for count in &mut tally.degrees {
                *count = fields.below(1 << 44)?;
            }
            sum.add(&tally);
            Ok(())
        })?;
        Ok((sum, anywhere))
    }
}

fn letter(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, numbers);
    bytes
}

fn append(bytes: &mut Vec<u8>, numbers: impl IntoIterator<Item = u64>) {
    numbers.into_iter().for_each(|number| varint::write(bytes, number));
}

impl<S: System> Search<'_, '_, S> {
    /// Makes sure that all hosts start from the same place.
    pub(super) fn muster(&mut self) -> Result<(), Setback> {
        let (ledger, tally) = (&mut self.ledger, &mut self.rounds.lanes[0].tally);
        let (Some(team), Some(share)) = (&mut self.rounds.team, &mut ledger.storage.share) else {
            return Ok(());
        };
        let mut news = Vec::new();
        team.tell_inputs(ledger.system.inputs(), &mut news)?;
        team.compare_inputs(ledger.system.inputs(), team.peers.gather(news, |_, fields| inputs::read(fields))?)?;
        let (stage, recovered) = (ledger.stage, self.recovered.as_deref());
        let digest = if recovered.is_some() { share.stamp } else { tally.states };
        let place = [stage.counts.generated, stage.counts.distinct, stage.expanded, ledger.violations, digest];
        let workers = ledger.options.workers_for(ledger.system) as u64;
        let hosts = team.peers.gather(letter([workers - 1].into_iter().chain(place)), |_, fields| {
            Ok((1 + fields.below(MOST_APPETITE)?, fields.numbers()?))
        })?;
        if let Some(host) = hosts.iter().position(|(_, theirs)| *theirs != hosts[0].1) {
            return Err(Error::Diverged { host }.into());
        }
        team.workers = hosts.into_iter().map(|(workers, _)| workers).collect();
        team.appetite = team.workers.iter().sum();
        if let Some(folder) = recovered {
            return team.spot_check(ledger, folder);
        }
        share.keys = stage.counts.initial;
        if !share.seat.leads() {
            *tally = Tally::default();
        }
        Ok(())
    }

    /// Makes a host's reason to stop that of all hosts.
    pub(super) fn concur<T>(&self, result: Result<T, Stop<S::Fault>>) -> Result<T, Stop<S::Fault>> {
        match &self.rounds.team {
            Some(team) => result.map_err(|stop| team.peers.concur(stop)),
            None => result,
        }
    }
}
