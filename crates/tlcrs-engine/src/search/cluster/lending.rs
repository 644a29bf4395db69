//! Beginning a round: each host gets the states that it is to expand.

use std::ops::Range;

use super::deal::{Part, deal};
use super::{Team, append, peers};
use crate::crew::Crew;
use crate::search::lane::Lane;
use crate::storage::{Block, Setback, Storage, length};
use crate::{Error, System};

/// A host's due of a round has about this many stripes.
const STRIPES: u64 = 32;
/// This many stripes are exported together, and so write once the values that they share.
const BATCH: usize = 8;

/// Stripes that travel together, to or from a host.
struct Batch<'p> {
    host: usize,
    parts: &'p [&'p Part],
    bytes: Vec<u8>,
    states: Option<Block>,
}

/// The parts to which `other` gives a host, by host.
fn sorted(parts: &[Part], hosts: usize, other: impl Fn(&Part) -> Option<usize>) -> Vec<Vec<&Part>> {
    let mut by_host = vec![Vec::new(); hosts];
    for part in parts.iter().filter(|part| part.holder != part.expander) {
        if let Some(host) = other(part) {
            by_host[host].push(part);
        }
    }
    by_host
}

fn batches<'p>(by_host: &'p [Vec<&'p Part>]) -> Vec<Batch<'p>> {
    let of_host = |(host, parts): (usize, &'p Vec<_>)| {
        parts.chunks(BATCH).map(move |parts| Batch { host, parts, bytes: Vec::new(), states: None })
    };
    by_host.iter().enumerate().flat_map(of_host).collect()
}

/// Spreads the batches over the lanes.
fn each<'s, S: System>(
    batches: &mut [Batch<'_>],
    lanes: &mut [Lane<'s, S>],
    crew: &mut Crew,
    work: impl Fn(&mut S::Worker<'s>, &mut Batch<'_>) + Sync,
) {
    let shares = batches.chunks_mut(batches.len().div_ceil(lanes.len()).max(1));
    crew.each(lanes.iter_mut().zip(shares), |(lane, batches)| {
        batches.iter_mut().for_each(|batch| work(lane.worker(), batch));
    });
}

impl Team<'_> {
    /// Takes a round from the front of `level`. Returns it, and the states that this host expands,
    /// which are then at hand.
    pub fn begin_round<S: System>(
        &self,
        level: Range<u64>,
        storage: &mut Storage,
        lanes: &mut [Lane<'_, S>],
        crew: &mut Crew,
    ) -> Result<(Range<u64>, Vec<Range<u64>>), Setback> {
        // Equal rounds, so that the last of a level is no stub.
        let round = level.start..level.start + length(&level).div_ceil(length(&level).div_ceil(self.appetite));
        storage.queue.load(round.clone())?;
        let (queue, seat) = (&storage.queue, self.peers.seat);
        let share = storage.share.as_mut().expect("a host has a share");
        share.guests.release(u64::MAX);
        let lots: Vec<_> = share.lots(round.clone()).collect();
        let parts = deal(&lots, &self.workers, (self.appetite / seat.hosts as u64).div_ceil(STRIPES));
        let own = parts.iter().filter(|part| part.expander == seat.host).map(|part| part.numbers.clone()).collect();
        if parts.iter().all(|part| part.holder == part.expander) {
            return Ok((round, own));
        }

        let lent = sorted(&parts, seat.hosts, |part| (part.holder == seat.host).then_some(part.expander));
        let (mut lent, mut letters) = (batches(&lent), self.peers.blank());
        each(&mut lent, lanes, crew, |worker, batch| {
            let states = batch.parts.iter().flat_map(|part| queue.range(part.numbers.clone()));
            states.collect::<Block>().export(worker, &mut batch.bytes);
        });
        for batch in lent {
            append(&mut letters[batch.host], [batch.bytes.len() as u64]);
            letters[batch.host].extend(batch.bytes);
        }

        let borrowed = sorted(&parts, seat.hosts, |part| (part.expander == seat.host).then_some(part.holder));
        let mut borrowed = batches(&borrowed);
        for (host, letter) in self.peers.exchange(letters)?.iter().enumerate() {
            let mut expected = borrowed.iter_mut().filter(|batch| batch.host == host);
            peers::read(host, letter, |fields| {
                expected.try_for_each(|batch| fields.bytes().map(|bytes| batch.bytes = bytes.into()))
            })?;
        }
        each(&mut borrowed, lanes, crew, |worker, batch| batch.states = Block::import(worker, &batch.bytes).ok());
        let mut guests = Vec::new();
        for Batch { host, parts, states, .. } in borrowed {
            let count: u64 = parts.iter().map(|part| length(&part.numbers)).sum();
            let states = states.filter(|states| states.len() as u64 == count).ok_or(Error::Garbled { host })?;
            let mut done = 0;
            for Part { numbers, .. } in parts {
                guests.push((numbers.start, states.part(done..done + length(numbers))));
                done += length(numbers);
            }
        }
        guests.sort_unstable_by_key(|(first, _)| *first);
        guests.into_iter().for_each(|(first, states)| share.guests.push(first, states.into()));
        Ok((round, own))
    }
}
