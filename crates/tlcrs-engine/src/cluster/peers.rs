//! Messages between hosts, and how they stop together.
//!
//! A host that cannot go on sends *halt* in place of whatever message is next, so every host hears it
//! in the same exchange. In one more exchange each gives its reason, and all pick the same one.

use std::cell::Cell;

use crate::checkpoint::format::Refusal;
use crate::encoding::{Decoder, check, write_numbers};
use crate::network::{Lost, Network};
use crate::outcome::{Abort, Error, Limit, Shortage, Stop};
use crate::storage::partition::Rank;

// The tag of a message, which is its last byte.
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
type Messages = Vec<Vec<u8>>;

pub(crate) struct Peers<'a> {
    network: &'a dyn Network,
    pub rank: Rank,
    /// Whether the last exchange held a halt.
    halted: Cell<bool>,
}

/// A message of these numbers.
pub(super) fn encode(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_numbers(&mut bytes, numbers);
    bytes
}

/// The error that another host has sent as text.
pub(super) fn remote_error(host: usize, text: &[u8]) -> Error {
    Error::Remote { host, message: String::from_utf8_lossy(text).replace(char::is_control, " ").into() }
}

/// Reads the whole of a host's message.
pub(crate) fn decode<'b, T>(
    host: usize,
    message: &'b [u8],
    reader: impl FnOnce(&mut Decoder<'b>) -> Result<T, Refusal>,
) -> Result<T, Error> {
    let mut fields = Decoder(message);
    let whole = reader(&mut fields).and_then(|read| check(fields.is_empty(), "it is too long").map(|()| read));
    whole.map_err(|_| Error::Garbled { host })
}

impl<'a> Peers<'a> {
    pub fn new(network: &'a dyn Network) -> Self {
        let rank = Rank { host: network.host(), hosts: network.hosts() };
        Self { network, rank, halted: Cell::new(false) }
    }

    /// An empty message for each host.
    pub fn empty_messages(&self) -> Messages {
        vec![Vec::new(); self.rank.hosts]
    }

    /// Returns the messages that come, and the tag of each.
    fn exchange_tagged(&self, mut messages: Messages, tag: u8) -> Result<(Messages, Vec<Option<u8>>), Lost> {
        messages.iter_mut().for_each(|message| message.push(tag));
        let mut messages = self.network.exchange(messages)?;
        let tags = messages.iter_mut().map(Vec::pop).collect();
        Ok((messages, tags))
    }

    pub fn exchange(&self, messages: Messages) -> Result<Messages, Abort> {
        let (messages, tags) = self.exchange_tagged(messages, GO).map_err(|_| Abort::Halted)?;
        if tags.contains(&Some(HALT)) {
            self.halted.set(true);
            return Err(Abort::Halted);
        }
        match tags.iter().position(|&tag| tag != Some(GO)) {
            Some(host) => Err(Error::Garbled { host }.into()),
            None => Ok(messages),
        }
    }

    /// Sends each host its message, and reads that of each, this one's included.
    pub fn all_to_all<T>(
        &self,
        messages: Messages,
        mut reader: impl FnMut(usize, &mut Decoder<'_>) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Abort> {
        let messages = self.exchange(messages)?.into_iter().enumerate();
        let all = messages.map(|(host, message)| decode(host, &message, |fields| reader(host, fields)));
        Ok(all.collect::<Result<_, _>>()?)
    }

    /// The same, with one message for all.
    pub fn gather<T>(
        &self,
        message: Vec<u8>,
        reader: impl FnMut(usize, &mut Decoder<'_>) -> Result<T, Refusal>,
    ) -> Result<Vec<T>, Abort> {
        self.all_to_all(vec![message; self.rank.hosts], reader)
    }

    /// Reads the message of one host. The others send an empty one.
    pub fn broadcast<T>(
        &self,
        sender: usize,
        message: Vec<u8>,
        reader: impl FnOnce(&mut Decoder<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Abort> {
        Ok(decode(sender, &self.exchange(vec![message; self.rank.hosts])?[sender], reader)?)
    }

    /// Halts the others, and returns why all stop: a failure, or else the verdict of host 0, or else
    /// the first host's limit.
    pub fn agree<F>(&self, own: Stop<F>) -> Stop<F> {
        if !self.halted.replace(false)
            && let Err(lost) = self.exchange_tagged(self.empty_messages(), HALT)
        {
            return Stop::Lost(lost);
        }
        let text = match &own {
            Stop::Failed(error) => error.to_string(),
            _ => String::new(),
        };
        let (texts, reasons) = match self.exchange_tagged(vec![text.into(); self.rank.hosts], reason(&own)) {
            Ok(answers) => answers,
            Err(lost) => return Stop::Lost(lost),
        };
        let first = |wanted| reasons.iter().position(|&reason| reason == Some(wanted));
        match (own, first(FAILED), first(VERDICT)) {
            (own @ Stop::Failed(_), ..) => own,
            (_, Some(host), _) => Stop::Failed(remote_error(host, &texts[host])),
            (own, _, Some(0)) if self.rank.leads() => own,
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
