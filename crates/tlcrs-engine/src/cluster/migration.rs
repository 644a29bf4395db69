//! Beginning a round: states move from the hosts that hold them to those that are to expand them.

use crate::cluster::balance::Assignment;
use crate::cluster::peers::Peers;
use crate::encoding::write_bytes;
use crate::outcome::{Abort, Error};
use crate::search::router::Router;
use crate::search::workers::Workers;
use crate::storage::partition::length;
use crate::storage::queue::Block;
use crate::storage::store::Storage;
use crate::system::System;

/// This many stripes are exported together, and so write once the values that they share.
const BATCH: usize = 8;

/// Stripes that travel together, to or from a host.
struct Batch<'p> {
    host: usize,
    parts: Vec<&'p Assignment>,
    bytes: Vec<u8>,
    states: Option<Block>,
}

/// Groups the parts that move by the `other` host that they have to do with this one, if any.
fn batches(parts: &[Assignment], other: impl Fn(&Assignment) -> Option<usize>) -> Vec<Batch<'_>> {
    let moving = parts.iter().filter(|part| part.holder != part.expander);
    let mut moving: Vec<_> = moving.filter_map(|part| Some((other(part)?, part))).collect();
    moving.sort_by_key(|&(host, _)| host);
    let groups = moving.chunk_by(|a, b| a.0 == b.0).flat_map(|of_host| of_host.chunks(BATCH));
    let batches = groups.map(|group| (group[0].0, group.iter().map(|&(_, part)| part).collect()));
    batches.map(|(host, parts)| Batch { host, parts, bytes: Vec::new(), states: None }).collect()
}

/// Spreads the batches over the workers.
fn each<'s, S: System, R: Router>(
    batches: &mut [Batch<'_>],
    workers: &mut Workers<'s, S, R>,
    work: impl Fn(&mut S::Worker<'s>, &mut Batch<'_>) + Sync,
) {
    let shares = batches.chunks_mut(batches.len().div_ceil(workers.all.len()).max(1));
    workers.pool.each(workers.all.iter_mut().zip(shares), |(worker, batches)| {
        batches.iter_mut().for_each(|batch| work(worker.generator(), batch));
    });
}

/// Sends the states that other hosts are to expand, and puts those that come in [`Storage::migrated`].
pub(super) fn migrate<S: System, R: Router>(
    peers: &Peers<'_>,
    parts: &[Assignment],
    storage: &mut Storage,
    workers: &mut Workers<'_, S, R>,
) -> Result<(), Abort> {
    storage.migrated.release(u64::MAX);
    if parts.iter().all(|part| part.holder == part.expander) {
        return Ok(());
    }
    let (queue, own, mut messages) = (&storage.queue, peers.rank.host, peers.empty_messages());
    let mut outgoing = batches(parts, |part| (part.holder == own).then_some(part.expander));
    each(&mut outgoing, workers, |generator, batch| {
        let states = batch.parts.iter().flat_map(|part| queue.range(part.numbers.clone()));
        states.collect::<Block>().export(generator, &mut batch.bytes);
    });
    outgoing.into_iter().for_each(|batch| write_bytes(&mut messages[batch.host], &batch.bytes));

    let mut incoming = batches(parts, |part| (part.expander == own).then_some(part.holder));
    peers.all_to_all(messages, |host, fields| {
        let mut expected = incoming.iter_mut().filter(|batch| batch.host == host);
        expected.try_for_each(|batch| fields.bytes().map(|bytes| batch.bytes = bytes.into()))
    })?;
    each(&mut incoming, workers, |generator, batch| batch.states = Block::import(generator, &batch.bytes).ok());
    let mut migrated = Vec::new();
    for Batch { host, parts, states, .. } in incoming {
        let count: u64 = parts.iter().map(|part| length(&part.numbers)).sum();
        let states = states.filter(|states| states.len() as u64 == count).ok_or(Error::Garbled { host })?;
        let mut done = 0;
        for Assignment { numbers, .. } in parts {
            migrated.push((numbers.start, states.part(done..done + length(numbers))));
            done += length(numbers);
        }
    }
    migrated.sort_unstable_by_key(|(first, _)| *first);
    migrated.into_iter().for_each(|(first, states)| storage.migrated.push(first, states.into()));
    Ok(())
}
