//! Faults, deadlocks and their traces.
//!
//! A fault cannot be sent, since only the system can read it. Its host says where it met it, and
//! every host then meets it again by replay. So host 0 has it to report, and no system goes on in the
//! belief that every state so far was sound.

use ahash::AHashMap;

use super::summary::Entry;
use super::{Team, append, letter};
use crate::checkpoint::{Fields, check};
use crate::liveness::Violation;
use crate::replay::{Ancestry, Replay};
use crate::search::admission::{Incident, Moment, Origin, is_fatal};
use crate::search::commit::{Gain, Ledger};
use crate::search::lane::Lane;
use crate::storage::{Setback, Storage};
use crate::{Error, Fingerprint, Options, Refusal, Step, Stop, System, Worker};

/// What happened within a piece.
#[derive(Default)]
pub(super) struct Account {
    /// What the piece adds, if the search ends there.
    pub cut: Option<Gain>,
    sightings: Vec<Sighting>,
}

/// How to meet an incident again.
struct Sighting {
    parent: u64,
    fingerprint: Fingerprint,
    /// How many successors the parent had by then.
    after: usize,
    on_successor: bool,
    origin: Origin,
}

impl Account {
    fn read(fields: &mut Fields<'_>, entry: &Entry) -> Result<Self, Refusal> {
        let (whole, mut account) = (entry.gain, Self::default());
        if fields.flag()? {
            let (expanded, generated) = (fields.below(whole.expanded + 1)?, fields.below(whole.generated + 1)?);
            let (found, withheld) = (fields.below(whole.found + 1)?, fields.flag()?);
            check(found > 0 || !withheld, "no state is there to withhold")?;
            account.cut = Some(Gain { expanded, generated, found, withheld });
        }
        while !fields.is_empty() {
            account.sightings.push(Sighting {
                parent: entry.first + fields.below(whole.expanded)?,
                fingerprint: Fingerprint(fields.number()?),
                after: fields.below(whole.generated + 1)? as usize,
                on_successor: fields.flag()?,
                origin: match fields.below(u32::MAX.into())? {
                    0 => Origin::Deadlock,
                    1 => Origin::Admission,
                    code => Origin::Expansion(code as usize - 2),
                },
            });
        }
        Ok(account)
    }
}

impl Sighting {
    /// Returns nothing if the parent, which has been rebuilt, behaves otherwise here.
    fn meet<S: System>(&self, replay: &mut Replay<'_, S>, system: &S, options: &Options) -> Option<Incident<S::Fault>> {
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
        let fatal = fault.as_ref().is_none_or(|fault| is_fatal(system, options, fault));
        Some(Incident { at: Moment { parent: 0, after: self.after }, origin: self.origin, fault, fatal, last })
    }
}

impl Team<'_> {
    /// Hears from a piece's host what happened within it.
    pub(super) fn hear_account<S: System>(
        &self,
        entry: &Entry,
        lanes: &mut [Lane<'_, S>],
        ledger: &Ledger<'_, '_, S>,
    ) -> Result<Account, Setback> {
        let mut bytes = Vec::new();
        if let Some((lane, piece)) = entry.own {
            let (incidents, cut) = ledger.settle(&mut lanes[lane], piece);
            let (lane, piece) = (&lanes[lane], &lanes[lane].pieces[piece]);
            let Gain { expanded, generated, found, withheld } = Gain::of(lane, piece, cut);
            bytes = cut.map_or(letter([0]), |_| letter([1, expanded, generated, found, withheld.into()]));
            for Incident { at, origin, last, .. } in incidents {
                let offset = (at.parent - piece.parents.start) as u64;
                let number = piece.first + offset;
                let parent = ledger.storage.waiting(number..number + 1).next().expect("the round's states are at hand");
                let origin = match origin {
                    Origin::Deadlock => 0,
                    Origin::Admission => 1,
                    Origin::Expansion(nth) => 2 + nth as u64,
                };
                let after = (at.after - lane.starts[at.parent]) as u64;
                append(&mut bytes, [offset, parent.0.0, after, last.is_some().into(), origin]);
            }
        }
        self.peers.hear(entry.host, bytes, |fields| Account::read(fields, entry))
    }

    /// Reports the incidents that a host has met.
    pub(super) fn report<S: System>(
        &self,
        account: &Account,
        host: usize,
        ledger: &mut Ledger<'_, '_, S>,
    ) -> Result<(), Stop<S::Fault>> {
        if account.sightings.is_empty() {
            return Ok(());
        }
        let parents = account.sightings.iter().map(|sighting| sighting.parent).collect();
        let ancestry =
            self.ancestry(&ledger.storage, parents).map_err(|setback| setback.into_stop(&ledger.options.limits))?;
        let mut replay = Replay::new(ledger.system, &ledger.storage).with(ancestry);
        for sighting in &account.sightings {
            let trace = replay.trace_to(sighting.parent, sighting.fingerprint).map_err(Stop::Failed)?;
            let incident = sighting.meet(&mut replay, ledger.system, ledger.options);
            // The host that has met it differs from this one, so one of the two differs from host 0.
            let host = if self.peers.seat.leads() { host } else { self.peers.seat.host };
            incident.ok_or(Stop::Failed(Error::Diverged { host }))?.report(trace, &mut ledger.listener)?;
            ledger.violations += 1;
        }
        Ok(())
    }

    /// Gathers the links from some states back to initial ones. Each host follows them as far as it
    /// has them, which is usually far.
    pub(super) fn ancestry(&self, storage: &Storage, mut wanted: Vec<u64>) -> Result<Ancestry, Setback> {
        let (share, initial) = (storage.share.as_ref().expect("a host has a share"), storage.trail.initial);
        let mut links = AHashMap::new();
        loop {
            wanted.retain(|number| *number >= initial && !links.contains_key(number));
            if wanted.is_empty() {
                return Ok(links);
            }
            let mut bytes = Vec::new();
            for mut number in wanted.iter().copied() {
                while let Some(index) = share.link_index(number).filter(|_| !links.contains_key(&number)) {
                    let link = storage
                        .trail
                        .link(initial + index)?
                        .filter(|link| link.0 < number)
                        .ok_or(Error::Unrepeatable)?;
                    append(&mut bytes, [number, link.0, link.1.into()]);
                    links.insert(number, link);
                    number = link.0;
                }
            }
            let mut parents = Vec::new();
            self.peers.gather(bytes, |_, fields| {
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

    /// Ends the search if host 0 has found a violation of liveness.
    pub fn lasso<S: System>(
        &self,
        violation: Option<Violation>,
        ledger: &Ledger<'_, '_, S>,
    ) -> Result<(), Stop<S::Fault>> {
        let stopped = |setback: Setback| setback.into_stop(&ledger.options.limits);
        let nodes = letter(violation.iter().flat_map(Violation::nodes).map(u64::from));
        let nodes = self.peers.hear(0, nodes, |fields| fields.numbers()).map_err(stopped)?;
        if nodes.is_empty() {
            return Ok(());
        }
        let ancestry = self.ancestry(&ledger.storage, nodes.clone()).map_err(stopped)?;
        let mut replay = Replay::new(ledger.system, &ledger.storage).with(ancestry);
        if let Some(violation) = violation {
            return Err(violation.into_stop(|node| replay.node(node)));
        }
        // Each host checks the states whose keys it owns.
        nodes.into_iter().try_for_each(|node| replay.node(node as u32).map(drop)).map_err(Stop::Failed)?;
        Err(Stop::Elsewhere)
    }
}
