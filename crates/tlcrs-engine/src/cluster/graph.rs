//! The graph for liveness. The hosts number the ends of their steps and send the nodes to host 0.
//!
//! The numbers travel in the order of the round's keys, so the keys need not be sent again.

use crate::cluster::keys::Inbox;
use crate::cluster::peers::{Peers, encode};
use crate::cluster::router::ClusterRouter;
use crate::encoding::{Decoder, write_bytes, write_numbers};
use crate::liveness::graph::{Fragment, Graph};
use crate::liveness::portable::{Numbering, write_node};
use crate::outcome::Abort;
use crate::search::chunk::Summary;
use crate::search::worker::WorkerState;
use crate::storage::seen::SeenSet;
use crate::system::System;

/// Tells the owners of the new states' keys which numbers those states have got, and then learns from
/// the owners the numbers of all other successors.
pub(super) fn exchange_numbers<S: System>(
    peers: &Peers<'_>,
    inbox: &Inbox,
    workers: &mut [WorkerState<'_, S, ClusterRouter>],
    seen: &SeenSet,
    states: u64,
) -> Result<(), Abort> {
    let mut messages = peers.empty_messages();
    for WorkerState { router, .. } in &*workers {
        for (batch, message) in router.batches.iter().zip(&mut messages) {
            // Only the winners have their numbers yet.
            let numbers = batch.indices.iter().filter_map(|&index| router.remote_number(index as usize));
            write_numbers(message, numbers.map(u64::from));
        }
    }
    peers.all_to_all(messages, |host, fields| {
        for (_, key) in inbox.keys(host, seen.layout).filter(|(index, _)| inbox.won.contains(*index)) {
            seen.table(key.fingerprint).set_number(key, fields.below(states)? as u32);
        }
        Ok(())
    })?;
    let messages = (0..peers.rank.hosts).map(|host| {
        let old = inbox.keys(host, seen.layout).filter(|(index, _)| !inbox.won.contains(*index));
        encode(old.filter_map(|(_, key)| seen.table(key.fingerprint).number(key)).map(u64::from))
    });
    peers.all_to_all(messages.collect(), |host, fields| {
        for WorkerState { router, out, .. } in &mut *workers {
            for at in 0..router.batches[host].indices.len() {
                let index = router.batches[host].indices[at] as usize;
                if router.remote_number(index).is_none() {
                    router.set_remote_number(out.key(index), index, fields.below(states)? as u32);
                }
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// Each host numbers the labels as it meets them, and sends each to host 0 once.
pub(super) struct LabelExchange {
    /// How many state labels and step labels this host has sent.
    sent: [usize; 2],
    /// On host 0, its own numbers for the labels of each host.
    numberings: Vec<Numbering>,
}

impl LabelExchange {
    pub fn new(hosts: usize) -> Self {
        Self { sent: [0; 2], numberings: vec![Numbering::default(); hosts] }
    }

    /// Sends host 0 the new labels, and the fragment of each of this host's chunks.
    pub fn gather_fragments(
        &mut self,
        peers: &Peers<'_>,
        summaries: &mut [Summary],
        graph: &Graph,
        states: u64,
    ) -> Result<(), Abort> {
        let (mut messages, kinds) = (peers.empty_messages(), [&graph.state_labels, &graph.step_labels]);
        if !peers.rank.leads() {
            for (labels, sent) in kinds.iter().zip(&mut self.sent) {
                *sent = labels.write(*sent, &mut messages[0]);
            }
            let mut bytes = Vec::new();
            for summary in summaries.iter_mut().filter(|summary| summary.own.is_some()) {
                bytes.clear();
                std::mem::take(&mut summary.fragment)
                    .nodes()
                    .for_each(|(label, links)| write_node(label, links, &mut bytes));
                write_bytes(&mut messages[0], &bytes);
            }
            return peers.exchange(messages).map(drop);
        }
        peers.all_to_all(messages, |host, fields| {
            if host == 0 {
                return Ok(());
            }
            let numbering = &mut self.numberings[host];
            kinds.iter().zip(&mut *numbering).try_for_each(|(labels, numbers)| labels.read(fields, numbers))?;
            for summary in summaries.iter_mut().filter(|summary| summary.host == host) {
                summary.fragment = Fragment::read(&mut Decoder(fields.bytes()?), summary.first, states, numbering)?;
            }
            Ok(())
        })?;
        Ok(())
    }
}
