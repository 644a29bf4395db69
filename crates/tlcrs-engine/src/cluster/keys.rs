//! Keys to their owners, and back a bit for each that says whether it is new.
//!
//! An owner takes the keys of other hosts as if more workers of its own had made them.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::cluster::peers::{Peers, decode};
use crate::cluster::router::ClusterRouter;
use crate::encoding::{check, write_bytes, write_number};
use crate::outcome::{Abort, Error};
use crate::search::dedup::Candidate;
use crate::search::workers::Workers;
use crate::storage::key::{Key, Layout};
use crate::system::{Fingerprint, System};

/// The keys that other hosts have sent in this round. They are numbered from 0, host 0's first.
#[derive(Default)]
pub(crate) struct Inbox {
    messages: Vec<Vec<u8>>,
    sections: Vec<Section>,
    /// The numbers of those that are new.
    pub won: FixedBitSet,
    /// The numbers of each host's keys.
    spans: Vec<Range<usize>>,
}

/// The keys of one chunk.
struct Section {
    host: usize,
    offset: u32,
    /// The number of its first key.
    first: usize,
    bytes: Range<usize>,
}

fn key_bytes(layout: Layout) -> usize {
    8 + 8 * usize::from(layout.wide)
}

impl Inbox {
    fn fill(&mut self, messages: Vec<Vec<u8>>, layout: Layout) -> Result<(), Error> {
        self.sections.clear();
        self.spans.clear();
        let mut count = 0;
        for (host, message) in messages.iter().enumerate() {
            let start = count;
            decode(host, message, |fields| {
                while !fields.is_empty() {
                    let (offset, len) = (fields.below(u32::MAX.into())? as u32, fields.bytes()?.len());
                    let end = message.len() - fields.0.len();
                    self.sections.push(Section { host, offset, first: count, bytes: end - len..end });
                    count += len / key_bytes(layout);
                    check(len % key_bytes(layout) == 0 && u32::try_from(count).is_ok(), "a key is cut short")?;
                }
                Ok(())
            })?;
            self.spans.push(start..count);
        }
        self.messages = messages;
        self.won.clear();
        self.won.grow(count);
        Ok(())
    }

    fn keys_of(&self, section: &Section, layout: Layout) -> impl Iterator<Item = (usize, Key)> {
        let words = self.messages[section.host][section.bytes.clone()].as_chunks::<8>().0;
        let keys = words.chunks_exact(key_bytes(layout) / 8).map(|words| Key {
            fingerprint: Fingerprint(u64::from_le_bytes(words[0])),
            extension: words.get(1).map_or(0, |&word| u64::from_le_bytes(word)),
        });
        (section.first..).zip(keys)
    }

    /// A host's keys, in its order, with their numbers.
    pub fn keys(&self, host: usize, layout: Layout) -> impl Iterator<Item = (usize, Key)> {
        let earlier = self.sections.partition_point(|section| section.host < host);
        let sections = self.sections[earlier..].iter().take_while(move |section| section.host == host);
        sections.flat_map(move |section| self.keys_of(section, layout))
    }

    /// Sends the workers' keys to their owners, and makes candidates of those that come.
    pub fn exchange_keys<S: System>(
        &mut self,
        peers: &Peers<'_>,
        workers: &mut Workers<'_, S, ClusterRouter>,
        layout: Layout,
    ) -> Result<(), Abort> {
        let mut messages = peers.empty_messages();
        for (host, message) in messages.iter_mut().enumerate() {
            let mut count = 0;
            for worker in &mut workers.all[..workers.active] {
                let (batch, mut start) = (&mut worker.router.batches[host], 0);
                message.reserve(batch.bytes.len() + 16 * batch.chunks.len());
                for &(offset, end) in &batch.chunks {
                    write_number(message, offset.into());
                    write_bytes(message, &batch.bytes[start * key_bytes(layout)..end * key_bytes(layout)]);
                    start = end;
                }
                batch.first = count;
                count += start;
            }
        }
        self.fill(peers.exchange(messages)?, layout)?;
        workers.senders = 2 * workers.active;
        let (inbox, rank, routes, step) = (&*self, peers.rank, workers.routes, workers.active);
        let outboxes = &mut workers.candidates[workers.active..workers.senders];
        Ok(workers.pool.try_each(outboxes.iter_mut().enumerate(), |(first, outbox)| {
            outbox.reset(routes.owners());
            for section in inbox.sections.iter().skip(first).step_by(step) {
                for (index, key) in inbox.keys_of(section, layout) {
                    if !rank.owns(key.fingerprint) {
                        return Err(Error::Garbled { host: section.host });
                    }
                    let candidate = Candidate { key, offset: section.offset, index: index as u32 };
                    outbox.0[routes.owner(key.fingerprint)].push(candidate);
                }
            }
            Ok(())
        })?)
    }

    /// Tells the other hosts which of their keys have won, and adds what they say of this host's.
    pub fn exchange_winners<S: System>(
        &mut self,
        peers: &Peers<'_>,
        workers: &mut Workers<'_, S, ClusterRouter>,
    ) -> Result<(), Abort> {
        let (owners, [winners, ..]) = workers.winners.split_at_mut(workers.deciders) else {
            unreachable!("there is an outbox for the exchange");
        };
        workers.deciders += 1;
        let won = owners.iter().flat_map(|outbox| &outbox.0[workers.active..workers.senders]).flatten();
        won.for_each(|&index| self.won.insert(index as usize));
        let (pool, workers) = (&mut workers.pool, &mut workers.all[..workers.active]);
        let mut ones = self.won.ones().peekable();
        let messages = self.spans.iter().map(|span| {
            let mut bits = vec![0_u8; span.len().div_ceil(8)];
            while let Some(index) = ones.next_if(|index| span.contains(index)) {
                bits[(index - span.start) / 8] |= 1 << ((index - span.start) % 8);
            }
            bits
        });
        let messages = peers.exchange(messages.collect())?;
        let last = &workers[workers.len() - 1].router;
        let fits = |host: &usize| {
            messages[*host].len() == (last.batches[*host].first + last.batches[*host].indices.len()).div_ceil(8)
        };
        if let Some(host) = (0..messages.len()).find(|host| !fits(host)) {
            return Err(Error::Garbled { host }.into());
        }
        winners.reset(workers.len());
        pool.each(workers.iter_mut().zip(&mut winners.0), |(worker, winners)| {
            for (batch, bits) in worker.router.batches.iter().zip(&messages) {
                // Writing every index and keeping some spares a mispredicted branch for each.
                let mut end = winners.len();
                winners.resize(end + batch.indices.len(), 0);
                for (at, &index) in (batch.first..).zip(&batch.indices) {
                    winners[end] = index;
                    end += usize::from(bits[at / 8] >> (at % 8) & 1);
                }
                winners.truncate(end);
            }
        });
        Ok(())
    }
}
