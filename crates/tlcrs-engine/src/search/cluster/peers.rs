//! Letters between hosts, and how they stop together.
//!
//! A host that cannot go on sends *halt* in place of whatever letter is next, so every host hears it
//! in the same exchange. In one more exchange each gives its reason, and all pick the same one.

use std::cell::Cell;

use crate::checkpoint::{Fields, check};
use crate::storage::{Seat, Setback};
use crate::{Error, Limit, Lost, Network, Refusal, Shortage, Stop};

// The last byte of a letter.
const GO: u8 = 0;
const HALT: u8 = 1;
const NO_REASON: u8 = 2;
const VERDICT: u8 = 3;
const FAILED: u8 = 4;
const INTERRUPTED: u8 = 5;
const FIRST_LIMIT: u8 = 6;

const LIMITS: [Limit; 7] = [
    Limit::States,
    Limit::Depth,
    Limit::Time,
    Limit::Memory(Shortage::Values),
    Limit::Memory(Shortage::Graph),
    Limit::Memory(Shortage::Cycles),
    Limit::Memory(Shortage::Indices),
];

/// One for each host.
type Letters = Vec<Vec<u8>>;

pub(crate) struct Peers<'a> {
    network: &'a dyn Network,
    pub seat: Seat,
    /// Whether the last exchange held a halt.
    halted: Cell<bool>,
}

/// Reads the whole of a host's letter.
pub(super) fn read<'b, T>(
    host: usize,
    letter: &'b [u8],
    reader: impl FnOnce(&mut Fields<'b>) -> Result<T, Refusal>,
) -> Result<T, Error> {
    let mut fields = Fields(letter);
    let whole = reader(&mut fields).and_then(|read| check(fields.is_empty(), "it is too long").map(|()| read));
    whole.map_err(|_| Error::Garbled { host })
}

impl<'a> Peers<'a> {
    pub fn new(network: &'a dyn Network, seat: Seat) -> Self {
        Self { network, seat, halted: Cell::new(false) }
    }

    /// An empty letter for each host.
    pub fn blank(&self) -> Letters {
        vec![Vec::new(); self.seat.hosts]
    }

    /// Returns the letters that come, and the last byte of each.
    fn trade(&self, mut letters: Letters, last: u8) -> Result<(Letters, Vec<Option<u8>>), Lost> {
        letters.iter_mut().for_each(|letter| letter.push(last));
        let mut letters = self.network.exchange(letters)?;
        let lasts = letters.iter_mut().map(Vec::pop).collect();
        Ok((letters, lasts))
    }

    pub fn exchange(&self, letters: Letters) -> Result<Letters, Setback> {
        let (letters, lasts) = self.trade(letters, GO).map_err(|_| Setback::Halted)?;
        if lasts.contains(&Some(HALT)) {
            self.halted.set(true);
            return Err(Setback::Halted);
        }
        match lasts.iter().position(|&last| last != Some(GO)) {
            Some(host) => Err(Error::Garbled { host }.into()),
            None => Ok(letters),
        }
    }

    /// Sends one letter to all, and reads that of each host, its own included.
    pub fn gather<T>(
        &self,
        letter: Vec<u8>,
        mut reader: impl FnMut(usize, &mut Fields<'_>) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Setback> {
        let letters = self.exchange(vec![letter; self.seat.hosts])?;
        let all = letters.iter().enumerate().map(|(host, letter)| read(host, letter, |fields| reader(host, fields)));
        Ok(all.collect::<Result<_, _>>()?)
    }

    /// Reads the letter of one host. The others send an empty one.
    pub fn hear<T>(
        &self,
        speaker: usize,
        letter: Vec<u8>,
        reader: impl FnOnce(&mut Fields<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Setback> {
        Ok(read(speaker, &self.exchange(vec![letter; self.seat.hosts])?[speaker], reader)?)
    }

    /// Whether any host says so.
    pub fn any(&self, says: bool) -> Result<bool, Setback> {
        Ok(self.gather(vec![says.into()], |_, fields| fields.flag())?.contains(&true))
    }

    /// Halts the others, and returns why all stop: a failure, or else the verdict of host 0, or else
    /// the first host's limit.
    pub fn concur<F>(&self, own: Stop<F>) -> Stop<F> {
        if !self.halted.replace(false)
            && let Err(lost) = self.trade(self.blank(), HALT)
        {
            return Stop::Lost(lost);
        }
        let text = match &own {
            Stop::Failed(error) => error.to_string(),
            _ => String::new(),
        };
        let (texts, reasons) = match self.trade(vec![text.into(); self.seat.hosts], reason(&own)) {
            Ok(answers) => answers,
            Err(lost) => return Stop::Lost(lost),
        };
        let first = |wanted| reasons.iter().position(|&reason| reason == Some(wanted));
        match (own, first(FAILED), first(VERDICT)) {
            (own @ Stop::Failed(_), ..) => own,
            (_, Some(host), _) => {
                let message = String::from_utf8_lossy(&texts[host]).replace(char::is_control, " ").into();
                Stop::Failed(Error::Remote { host, message })
            }
            (own, _, Some(0)) if self.seat.leads() => own,
            (_, _, Some(0)) => Stop::Elsewhere,
            (_, _, finder) => reasons.iter().find_map(|&reason| ending(reason?)).unwrap_or_else(|| {
                let odd = reasons.iter().position(|&reason| reason != Some(NO_REASON));
                Stop::Failed(finder.map_or(Error::Garbled { host: odd.unwrap_or(0) }, |host| Error::Diverged { host }))
            }),
        }
    }
}

fn reason<F>(stop: &Stop<F>) -> u8 {
    match stop {
        Stop::Fault { .. } | Stop::Deadlock(_) | Stop::Liveness { .. } | Stop::Requested => VERDICT,
        Stop::Failed(_) => FAILED,
        Stop::Interrupted => INTERRUPTED,
        Stop::Limit(limit) => {
            (FIRST_LIMIT..).zip(LIMITS).find(|(_, known)| known == limit).map_or(INTERRUPTED, |found| found.0)
        }
        Stop::Exhausted | Stop::Elsewhere | Stop::Lost(_) => NO_REASON,
    }
}

fn ending<F>(reason: u8) -> Option<Stop<F>> {
    match reason {
        INTERRUPTED => Some(Stop::Interrupted),
        _ => LIMITS.get(usize::from(reason.checked_sub(FIRST_LIMIT)?)).copied().map(Stop::Limit),
    }
}
