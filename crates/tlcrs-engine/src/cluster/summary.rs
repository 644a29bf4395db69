//! The message that ends a round: a host's status, what it has read, and the size of each of its chunks.

use std::ops::Range;

use crate::cluster::peers::{Peers, encode};
use crate::encoding::write_numbers;
use crate::inputs::Input;
use crate::outcome::Abort;
use crate::search::chunk::{Increment, Summary};
use crate::storage::partition::length;

/// A host asks for at most this many states in a round, which lets 32 bits number those of all hosts.
pub(super) const LARGEST_ROUND: u64 = 1 << 21;

/// What one host, or all together, would like to do next.
#[derive(Default)]
pub(super) struct Status {
    /// How many states to have in a round.
    pub round_size: u64,
    /// Whether a seen-set is on the disk.
    pub spilled: bool,
    pub wants_checkpoint: bool,
}

/// Replaces this host's `summaries` by those of all hosts. Returns their joint status, and the
/// `inputs` of each.
pub(super) fn gather_summaries(
    peers: &Peers<'_>,
    own: Status,
    inputs: Vec<u8>,
    round: &Range<u64>,
    summaries: &mut Vec<Summary>,
) -> Result<(Status, Vec<Vec<Input>>), Abort> {
    let mut message = encode([own.round_size - 1, own.spilled.into(), own.wants_checkpoint.into()]);
    message.extend(inputs);
    for &Summary { first, increment, has_faults, .. } in &*summaries {
        let Increment { expanded, generated, found, .. } = increment;
        write_numbers(&mut message, [first - round.start, expanded, generated, found, has_faults.into()]);
    }
    let (mut all, mut own_chunks) = (Status::default(), std::mem::take(summaries).into_iter());
    let inputs = peers.gather(message, |host, fields| {
        all.round_size += 1 + fields.below(LARGEST_ROUND)?;
        all.spilled |= fields.flag()?;
        all.wants_checkpoint |= fields.flag()?;
        let inputs = Input::read_all(fields.bytes()?)?;
        while !fields.is_empty() {
            let first = round.start + fields.below(length(round))?;
            let (expanded, generated) = (fields.below(round.end - first + 1)?, fields.below(u32::MAX.into())?);
            let increment = Increment { expanded, generated, found: fields.below(generated + 1)?, withheld: false };
            let own = (host == peers.rank.host).then(|| own_chunks.next()?.own).flatten();
            summaries.push(Summary { host, own, first, increment, has_faults: fields.flag()?, ..Summary::default() });
        }
        Ok(inputs)
    })?;
    summaries.sort_by_key(|summary| summary.first);
    Ok((all, inputs))
}
