//! The graph for liveness. The hosts number the ends of their steps and send the nodes to host 0.

use super::summary::Entry;
use super::{Team, append, peers};
use crate::liveness::{Fragment, Graph, MOST_NODES, Numbering, write_node};
use crate::search::commit::Ledger;
use crate::search::lane::Lane;
use crate::search::round::Rounds;
use crate::storage::{Seat, Seen, Setback};
use crate::{Error, System};

/// Each host numbers the labels as it meets them, and sends each to host 0 once.
pub(super) struct Dictionary {
    /// How many labels of each kind this host has sent.
    sent: [usize; 2],
    /// On host 0, the labels of each host.
    numberings: Vec<Numbering>,
}

impl Dictionary {
    pub fn new(seat: Seat) -> Self {
        Self { sent: [0; 2], numberings: vec![Numbering::default(); seat.hosts] }
    }
}

impl Team<'_> {
    /// Numbers the round's new states, and gives host 0 the fragment of every entry.
    pub(super) fn record<S: System>(
        &mut self,
        rounds: &mut Rounds<'_, S>,
        ledger: &Ledger<'_, '_, S>,
        lanes: usize,
        entries: &mut [Entry],
    ) -> Result<(), Setback> {
        let (seen, graph) = (&ledger.storage.seen, ledger.storage.graph.as_ref().expect("there is a graph"));
        let (mut firsts, mut states) = (vec![0; rounds.chunks.len()], ledger.stage.counts.distinct);
        let lanes = &mut rounds.lanes[..lanes];
        for entry in &*entries {
            if let Some((lane, piece)) = entry.own {
                firsts[lanes[lane].pieces[piece].chunk] = states;
            }
            states += entry.gain.found;
        }
        if states > MOST_NODES {
            return Err(Error::GraphTooLarge.into());
        }
        rounds.crew.each(&mut *lanes, |lane| lane.number(&firsts, seen));
        self.tell_numbers(lanes, seen, states)?;
        self.ask_numbers(lanes, seen, states)?;
        rounds.crew.each(&mut *lanes, |lane| lane.record(graph, seen));
        for entry in &mut *entries {
            if let Some((lane, piece)) = entry.own {
                entry.fragment = std::mem::take(&mut lanes[lane].pieces[piece].fragment);
            }
        }
        self.gather_fragments(graph, entries, states)
    }

    /// Tells the owners the numbers of the new states.
    fn tell_numbers<S: System>(&self, lanes: &[Lane<'_, S>], seen: &Seen, states: u64) -> Result<(), Setback> {
        let mut letters = self.peers.blank();
        for remote in lanes.iter().filter_map(|lane| lane.remote.as_ref()) {
            for (parcel, letter) in remote.parcels.iter().zip(&mut letters) {
                // Only the winners have their numbers yet.
                append(letter, parcel.indices.iter().filter_map(|&index| remote.number(index as usize)).map(u64::from));
            }
        }
        for (host, letter) in self.peers.exchange(letters)?.iter().enumerate() {
            let mut new = self.inbox.keys(host, seen.layout).filter(|(index, _)| self.inbox.won.contains(*index));
            peers::read(host, letter, |fields| {
                new.try_for_each(|(_, key)| {
                    fields.below(states).map(|number| seen.table(key.fingerprint).set_number(key, number as u32))
                })
            })?;
        }
        Ok(())
    }

    /// Learns from the owners the numbers of the other states.
    fn ask_numbers<S: System>(&self, lanes: &mut [Lane<'_, S>], seen: &Seen, states: u64) -> Result<(), Setback> {
        let mut letters = self.peers.blank();
        for (host, letter) in letters.iter_mut().enumerate() {
            let old = self.inbox.keys(host, seen.layout).filter(|(index, _)| !self.inbox.won.contains(*index));
            append(letter, old.filter_map(|(_, key)| seen.table(key.fingerprint).number(key)).map(u64::from));
        }
        for (host, letter) in self.peers.exchange(letters)?.iter().enumerate() {
            peers::read(host, letter, |fields| {
                for Lane { remote, out, .. } in &mut *lanes {
                    let Some(remote) = remote else { continue };
                    for at in 0..remote.parcels[host].indices.len() {
                        let index = remote.parcels[host].indices[at] as usize;
                        if remote.number(index).is_none() {
                            remote.set_number(out.key(index), index, fields.below(states)? as u32);
                        }
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn gather_fragments(&mut self, graph: &Graph, entries: &mut [Entry], states: u64) -> Result<(), Setback> {
        let (mut letters, leads) = (self.peers.blank(), self.peers.seat.leads());
        let kinds = [&graph.state_labels, &graph.step_labels];
        if !leads {
            for (labels, sent) in kinds.iter().zip(&mut self.labels.sent) {
                *sent = labels.write(*sent, &mut letters[0]);
            }
            let mut bytes = Vec::new();
            for entry in entries.iter().filter(|entry| entry.own.is_some()) {
                entry.fragment.nodes().for_each(|(label, links)| write_node(label, links, &mut bytes));
                append(&mut letters[0], [bytes.len() as u64]);
                letters[0].append(&mut bytes);
            }
        }
        let letters = self.peers.exchange(letters)?;
        for (host, letter) in letters.iter().enumerate().skip(1).filter(|_| leads) {
            let numbering = &mut self.labels.numberings[host];
            peers::read(host, letter, |fields| {
                kinds.iter().zip(&mut *numbering).try_for_each(|(labels, numbers)| labels.read(fields, numbers))?;
                for entry in entries.iter_mut().filter(|entry| entry.host == host) {
                    let nodes = &mut crate::checkpoint::Fields(fields.bytes()?);
                    entry.fragment = Fragment::read(nodes, entry.first, states, numbering)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
