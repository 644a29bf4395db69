//! Faults, deadlocks and their traces.
//!
//! A fault cannot be sent, since only the system can read it. Its host says where it was raised, and
//! every host then raises it again by replay. So host 0 has it to report, and no system goes on in the
//! belief that every state so far was sound.

use crate::cluster::peers::{Peers, encode};
use crate::encoding::{check, write_numbers};
use crate::options::Options;
use crate::outcome::{Abort, Error, Step, Stop};
use crate::replay::{Ancestry, Replay};
use crate::search::chunk::{Increment, Origin, PendingFault, Point, Summary};
use crate::search::state::SearchState;
use crate::search::worker::WorkerState;
use crate::storage::store::Storage;
use crate::system::{Fingerprint, System, Worker};

/// Where a fault was raised.
pub(super) struct FaultLocation {
    parent: u64,
    fingerprint: Fingerprint,
    /// How many successors the parent had by then.
    after: usize,
    on_successor: bool,
    origin: Origin,
}

impl FaultLocation {
    /// Raises the fault again. Returns nothing if the parent, which has been rebuilt, behaves otherwise here.
    fn raise<S: System>(
        &self,
        replay: &mut Replay<'_, S>,
        system: &S,
        options: &Options,
    ) -> Option<PendingFault<S::Fault>> {
        let (worker, out) = replay.expand(self.parent);
        let last = match self.on_successor {
            true => Some((self.after.checked_sub(1)?, out.successors.get(self.after - 1)?.handle)),
            false => None,
        };
        let fault = match self.origin {
            Origin::Deadlock if out.successors.is_empty() => None,
            Origin::Deadlock => return None,
            Origin::Admission => Some(worker.admit(last?.1, &mut Vec::new()).err()?),
            Origin::Expansion(nth) => Some(out.faults.into_iter().nth(nth)?.fault),
        };
        let last = last.map(|(ordinal, handle)| {
            let mut state = Vec::new();
            worker.store(handle, &mut state);
            (Step::nth(ordinal as u32), state)
        });
        let fatal = fault.as_ref().is_none_or(|fault| options.is_fatal(system, fault));
        Some(PendingFault { at: Point { parent: 0, after: self.after }, origin: self.origin, fault, fatal, last })
    }
}

/// Has a chunk's host tell all hosts whether the search ends within it, and where its faults are.
pub(super) fn broadcast_faults<S: System, R>(
    peers: &Peers<'_>,
    summary: &mut Summary,
    workers: &[WorkerState<'_, S, R>],
    storage: &Storage,
) -> Result<Vec<FaultLocation>, Abort> {
    let (mut message, bound) = (Vec::new(), summary.increment);
    if let Some((worker, chunk)) = summary.own {
        let (worker, chunk) = (&workers[worker], &workers[worker].chunks[chunk]);
        message = encode([summary.is_cut.into(), bound.expanded, bound.generated, bound.found, bound.withheld.into()]);
        for PendingFault { at, origin, last, .. } in &chunk.faults {
            let (parent, after) = (chunk.parent_at(*at), (at.after - worker.starts[at.parent]) as u64);
            let origin = match *origin {
                Origin::Deadlock => 0,
                Origin::Admission => 1,
                Origin::Expansion(nth) => 2 + nth as u64,
            };
            let fingerprint = storage.fingerprint(parent).0;
            write_numbers(&mut message, [parent - chunk.first, fingerprint, after, last.is_some().into(), origin]);
        }
    }
    peers.broadcast(summary.host, message, |fields| {
        let is_cut = fields.flag()?;
        let (expanded, generated) = (fields.below(bound.expanded + 1)?, fields.below(bound.generated + 1)?);
        let (found, withheld) = (fields.below(bound.found + 1)?, fields.flag()?);
        check(found > 0 || !withheld, "no state is there to withhold")?;
        if is_cut {
            (summary.increment, summary.is_cut) = (Increment { expanded, generated, found, withheld }, true);
        }
        let mut locations = Vec::new();
        while !fields.is_empty() {
            locations.push(FaultLocation {
                parent: summary.first + fields.below(bound.expanded)?,
                fingerprint: Fingerprint(fields.number()?),
                after: fields.below(bound.generated + 1)? as usize,
                on_successor: fields.flag()?,
                origin: match fields.below(u32::MAX.into())? {
                    0 => Origin::Deadlock,
                    1 => Origin::Admission,
                    code => Origin::Expansion(code as usize - 2),
                },
            });
        }
        Ok(locations)
    })
}

/// Raises and reports the faults that `host` has found.
pub(super) fn replay_faults<S: System>(
    peers: &Peers<'_>,
    locations: &[FaultLocation],
    host: usize,
    state: &mut SearchState<'_, '_, S>,
) -> Result<(), Stop<S::Fault>> {
    let parents = locations.iter().map(|location| location.parent).collect();
    let mut replay = Replay::new(state.system, &state.storage, gather_ancestry(peers, &state.storage, parents)?);
    // If a fault is not raised again, the finder differs from this host, so one of them differs from host 0.
    let host = if peers.rank.leads() { host } else { peers.rank.host };
    for location in locations {
        let trace = replay.trace_to(location.parent, location.fingerprint).map_err(Stop::Failed)?;
        let fault = location.raise(&mut replay, state.system, state.options);
        fault.ok_or(Stop::Failed(Error::Diverged { host }))?.report(trace, &mut state.listener)?;
        state.violations += 1;
    }
    Ok(())
}

/// Gathers the parent links from some states back to initial ones. In each exchange, each host follows
/// them as far as it has them, which is usually far.
pub(super) fn gather_ancestry(peers: &Peers<'_>, storage: &Storage, mut wanted: Vec<u64>) -> Result<Ancestry, Abort> {
    let mut links = Ancestry::new();
    loop {
        wanted.retain(|number| *number >= storage.parents.initial && !links.contains_key(number));
        if wanted.is_empty() {
            return Ok(links);
        }
        let mut message = Vec::new();
        for mut number in wanted.iter().copied() {
            while !links.contains_key(&number)
                && let Some((parent, ordinal)) = storage.parent(number)?
            {
                if parent >= number {
                    return Err(Error::Unrepeatable.into());
                }
                write_numbers(&mut message, [number, parent, ordinal.into()]);
                links.insert(number, (parent, ordinal));
                number = parent;
            }
        }
        let mut parents = Vec::new();
        peers.gather(message, |_, fields| {
            while !fields.is_empty() {
                let number = fields.number()?;
                let link = (fields.below(number)?, fields.below(u32::MAX.into())? as u32);
                links.insert(number, link);
                parents.push(link.0);
            }
            Ok(())
        })?;
        if !wanted.iter().all(|number| links.contains_key(number)) {
            return Err(Error::Unrepeatable.into());
        }
        wanted = parents;
    }
}
