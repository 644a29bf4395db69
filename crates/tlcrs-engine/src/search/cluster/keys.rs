//! Keys to their owners, and back a bit for each that says whether it is new.
//!
//! An owner takes the keys of other hosts as if more lanes of its own had made them.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{Team, append, peers};
use crate::checkpoint::check;
use crate::crew::Crew;
use crate::search::exchange::{Candidate, Outbox, Routes};
use crate::search::lane::Lane;
use crate::storage::{Key, Layout, Setback};
use crate::{Error, Fingerprint, System};

/// The keys that other hosts have sent in this round. They are numbered from host to host.
#[derive(Default)]
pub(super) struct Inbox {
    letters: Vec<Vec<u8>>,
    sections: Vec<Section>,
    /// Those that are new.
    pub won: FixedBitSet,
    /// The numbers of each host's.
    spans: Vec<Range<usize>>,
}

/// The keys of one chunk.
struct Section {
    host: usize,
    rank: u32,
    /// The number of its first key.
    first: usize,
    bytes: Range<usize>,
}

fn key_bytes(layout: Layout) -> usize {
    8 + 8 * usize::from(layout.wide)
}

impl Inbox {
    fn fill(&mut self, letters: Vec<Vec<u8>>, layout: Layout) -> Result<(), Error> {
        self.sections.clear();
        self.spans.clear();
        let mut count = 0;
        for (host, letter) in letters.iter().enumerate() {
            let start = count;
            peers::read(host, letter, |fields| {
                while !fields.is_empty() {
                    let (rank, len) = (fields.below(u32::MAX.into())? as u32, fields.bytes()?.len());
                    let end = letter.len() - fields.0.len();
                    self.sections.push(Section { host, rank, first: count, bytes: end - len..end });
                    count += len / key_bytes(layout);
                    check(len % key_bytes(layout) == 0 && u32::try_from(count).is_ok(), "a key is cut short")?;
                }
                Ok(())
            })?;
            self.spans.push(start..count);
        }
        self.letters = letters;
        self.won.clear();
        self.won.grow(count);
        Ok(())
    }

    fn keys_of(&self, section: &Section, layout: Layout) -> impl Iterator<Item = (usize, Key)> {
        let words = self.letters[section.host][section.bytes.clone()].as_chunks::<8>().0;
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
}

impl Team<'_> {
    /// Sends the lanes' keys to their owners, and routes those that come into `outboxes`.
    pub fn trade_keys<S: System>(
        &mut self,
        lanes: &mut [Lane<'_, S>],
        layout: Layout,
        routes: Routes,
        outboxes: &mut [Outbox<Candidate>],
        crew: &mut Crew,
    ) -> Result<(), Setback> {
        let mut letters = self.peers.blank();
        for (host, letter) in letters.iter_mut().enumerate() {
            let mut count = 0;
            for lane in &mut *lanes {
                let (parcel, mut start) = (&mut lane.remote_mut().parcels[host], 0);
                letter.reserve(parcel.bytes.len() + 16 * parcel.chunks.len());
                for &(rank, end) in &parcel.chunks {
                    let bytes = &parcel.bytes[start * key_bytes(layout)..end * key_bytes(layout)];
                    append(letter, [rank.into(), bytes.len() as u64]);
                    letter.extend_from_slice(bytes);
                    start = end;
                }
                parcel.first = count;
                count += start;
            }
        }
        self.inbox.fill(self.peers.exchange(letters)?, layout)?;
        let (inbox, seat, step) = (&self.inbox, self.peers.seat, outboxes.len());
        Ok(crew.try_each(outboxes.iter_mut().enumerate(), |(first, outbox)| {
            outbox.reset(routes.owners());
            for section in inbox.sections.iter().skip(first).step_by(step) {
                for (index, key) in inbox.keys_of(section, layout) {
                    if !seat.owns(key.fingerprint) {
                        return Err(Error::Garbled { host: section.host });
                    }
                    let candidate = Candidate { key, rank: section.rank, index: index as u32 };
                    outbox.0[routes.owner(key.fingerprint)].push(candidate);
                }
            }
            Ok(())
        })?)
    }

    /// Tells the other hosts which of their keys have `won`, and puts in `winners` what they say of
    /// each lane's.
    pub fn trade_verdicts<S: System>(
        &mut self,
        won: impl Iterator<Item = u32>,
        lanes: &mut [Lane<'_, S>],
        winners: &mut Outbox<u32>,
        crew: &mut Crew,
    ) -> Result<(), Setback> {
        let inbox = &mut self.inbox;
        won.for_each(|index| inbox.won.insert(index as usize));
        let mut ones = inbox.won.ones().peekable();
        let letters = inbox.spans.iter().map(|span| {
            let mut bits = vec![0_u8; span.len().div_ceil(8)];
            while let Some(index) = ones.next_if(|index| span.contains(index)) {
                bits[(index - span.start) / 8] |= 1 << ((index - span.start) % 8);
            }
            bits
        });
        let letters = self.peers.exchange(letters.collect())?;
        let last = lanes.last_mut().expect("a round has a lane").remote_mut();
        let fits = |host: &usize| {
            letters[*host].len() == (last.parcels[*host].first + last.parcels[*host].indices.len()).div_ceil(8)
        };
        if let Some(host) = (0..letters.len()).find(|host| !fits(host)) {
            return Err(Error::Garbled { host }.into());
        }
        winners.reset(lanes.len());
        crew.each(lanes.iter_mut().zip(&mut winners.0), |(lane, winners)| {
            for (parcel, bits) in lane.remote_mut().parcels.iter().zip(&letters) {
                // Writing every index and keeping some spares a mispredicted branch for each.
                let mut end = winners.len();
                winners.resize(end + parcel.indices.len(), 0);
                for (at, &index) in (parcel.first..).zip(&parcel.indices) {
                    winners[end] = index;
                    end += usize::from(bits[at / 8] >> (at % 8) & 1);
                }
                winners.truncate(end);
            }
        });
        Ok(())
    }
}
