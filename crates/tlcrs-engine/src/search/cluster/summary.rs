//! Ending a round: every host commits every host's pieces, in order. Of another's piece it knows
//! only the size.

use super::incidents::Account;
use super::{MOST_APPETITE, Team, append, inputs, letter};
use crate::liveness::Fragment;
use crate::search::commit::{Gain, Ledger};
use crate::search::round::Rounds;
use crate::storage::Setback;
use crate::{Error, Inputs, Limit, Stop, System};

/// What all hosts know of a piece.
pub(super) struct Entry {
    pub host: usize,
    /// The number of its first parent.
    pub first: u64,
    /// What it adds, unless the search ends within it.
    pub gain: Gain,
    has_incidents: bool,
    /// Its lane and its place there, if it is this host's.
    pub own: Option<(usize, usize)>,
    /// Its part of the graph, on host 0.
    pub fragment: Fragment,
}

impl Team<'_> {
    /// Tells all hosts of this one's pieces, and returns those of all in order.
    fn trade_summaries<S: System>(
        &mut self,
        rounds: &Rounds<'_, S>,
        spilled: bool,
        read: Option<&Inputs>,
    ) -> Result<Vec<Entry>, Setback> {
        let appetite = rounds.pace.appetite().min(MOST_APPETITE);
        let mut summary = letter([appetite - 1, spilled.into(), self.wants_checkpoint.into()]);
        self.tell_inputs(read, &mut summary)?;
        let round = rounds.states.clone();
        for &(_, lane, piece) in &rounds.order {
            let (lane, piece) = (&rounds.lanes[lane], &rounds.lanes[lane].pieces[piece]);
            let Gain { expanded, generated, found, .. } = Gain::of(lane, piece, None);
            let has_incidents = !piece.incidents.is_empty();
            append(&mut summary, [piece.first - round.start, expanded, generated, found, has_incidents.into()]);
        }
        let (mut entries, seat) = (Vec::new(), self.peers.seat);
        let mut places = rounds.order.iter().map(|&(_, lane, piece)| (lane, piece));
        let mut their_inputs = Vec::new();
        let hosts = self.peers.gather(summary, |host, fields| {
            let news = (1 + fields.below(MOST_APPETITE)?, fields.flag()?, fields.flag()?);
            their_inputs.push(inputs::read(fields)?);
            while !fields.is_empty() {
                let first = round.start + fields.below(round.end - round.start)?;
                let (expanded, generated) = (fields.below(round.end - first + 1)?, fields.below(u32::MAX.into())?);
                let gain = Gain { expanded, generated, found: fields.below(generated + 1)?, withheld: false };
                let own = (host == seat.host).then(|| places.next()).flatten();
                entries.push(Entry {
                    host,
                    first,
                    gain,
                    has_incidents: fields.flag()?,
                    own,
                    fragment: Fragment::default(),
                });
            }
            Ok(news)
        })?;
        self.compare_inputs(read, their_inputs)?;
        self.appetite = hosts.iter().map(|news| news.0).sum();
        self.spilled = hosts.iter().any(|news| news.1);
        self.checkpoint_due = hosts.iter().any(|news| news.2);
        entries.sort_by_key(|entry| entry.first);
        Ok(entries)
    }

    pub fn commit<'s, S: System>(
        &mut self,
        rounds: &mut Rounds<'s, S>,
        ledger: &mut Ledger<'s, '_, S>,
        lanes: usize,
    ) -> Result<(), Stop<S::Fault>> {
        let limits = &ledger.options.limits;
        let stopped = |setback: Setback| setback.into_stop(limits);
        let spilled = ledger.storage.seen.is_spilled();
        let mut entries = self.trade_summaries(rounds, spilled, ledger.system.inputs()).map_err(stopped)?;
        if ledger.storage.graph.is_some() {
            self.record(rounds, ledger, lanes, &mut entries).map_err(stopped)?;
        }
        let mut host = self.peers.seat.host;
        for mut entry in entries {
            host = entry.host;
            if entry.first != ledger.stage.expanded {
                return Err(Stop::Failed(Error::Garbled { host }));
            }
            let (first, found) = (ledger.stage.counts.distinct, entry.gain.found);
            let account = match entry.has_incidents || limits.max_states.is_some_and(|most| first + found > most) {
                true => self.hear_account(&entry, &mut rounds.lanes, ledger).map_err(stopped)?,
                false => Account::default(),
            };
            let (gain, is_cut) = (account.cut.unwrap_or(entry.gain), account.cut.is_some());
            let reported = self.report(&account, host, ledger);
            if let Some(graph) = ledger.storage.graph.as_mut().filter(|_| self.peers.seat.leads()) {
                let whole = (gain.expanded as usize).saturating_sub(is_cut.into());
                if entry.fragment.len() < whole {
                    return Err(Stop::Failed(Error::Garbled { host }));
                }
                graph.append(std::mem::take(&mut entry.fragment), whole);
            }
            let share = ledger.storage.share.as_mut().expect("a host has a share");
            share.wait(host, first..first + gain.found);
            if let Some((lane, piece)) = entry.own {
                share.link(first..first + gain.found);
                ledger.keep(&mut rounds.lanes[lane].pieces[piece]);
            }
            ledger.advance(gain);
            reported?;
            if is_cut {
                return Err(Stop::Limit(Limit::States));
            }
        }
        match ledger.stage.expanded == rounds.states.end {
            true => Ok(()),
            false => Err(Stop::Failed(Error::Garbled { host })),
        }
    }
}
