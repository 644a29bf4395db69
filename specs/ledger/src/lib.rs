//! A service that makes each deposit once, however often a client asks: an implementation of
//! `specs/RetryLedger.tla`. With [`Recovery::Acknowledged`] it has a bug that takes a crash and a retry to show.

#![forbid(unsafe_code)]

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

/// Which receipts the service recovers from its journal when it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// Those of all deposits.
    All,
    /// The planted bug: only those that it had sent. It seems harmless, since no client holds any other.
    Acknowledged,
}

/// The answer to a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reply {
    /// The request's id.
    pub id: String,
    /// The number of its deposit's line in the ledger, from 1.
    pub receipt: usize,
}

/// The running service. To drop it is to crash: only its journal is left.
pub struct Service<L> {
    journal: File,
    /// Takes a line of JSON for each thing that it does.
    log: L,
    ledger: Vec<String>,
    receipts: HashMap<String, usize>,
    serving: Option<Reply>,
}

impl<L: Write> Service<L> {
    /// Starts from the journal in this file, or with an empty one.
    pub fn start(path: &Path, recovery: Recovery, log: L) -> io::Result<Self> {
        let journal = File::options().create(true).append(true).open(path)?;
        let mut service = Self { journal, log, ledger: Vec::new(), receipts: HashMap::new(), serving: None };
        let mut was_serving = false;
        for line in fs::read_to_string(path)?.lines() {
            let (kind, id) = line.split_once(' ').unwrap_or((line, ""));
            was_serving = kind == "deposit";
            service.ledger.extend(was_serving.then(|| id.to_owned()));
            if kind == "acknowledged" || was_serving && recovery == Recovery::All {
                service.receipts.insert(id.to_owned(), service.ledger.len());
            }
        }
        if was_serving {
            writeln!(service.journal, "recovered")?;
            service.report("Crash", &[])?;
        }
        Ok(service)
    }

    /// The id behind each deposit made, in order.
    pub fn ledger(&self) -> &[String] {
        &self.ledger
    }

    /// Takes a request. A repeat is answered at once; a new one is deposited, and waits for [`Service::acknowledge`].
    pub fn take(&mut self, id: &str) -> io::Result<Option<Reply>> {
        if let Some(&receipt) = self.receipts.get(id) {
            self.report("Replay", &[id])?;
            return Ok(Some(Reply { id: id.to_owned(), receipt }));
        }
        writeln!(self.journal, "deposit {id}")?;
        self.ledger.push(id.to_owned());
        self.receipts.insert(id.to_owned(), self.ledger.len());
        self.serving = Some(Reply { id: id.to_owned(), receipt: self.ledger.len() });
        self.report("Deposit", &[id]).map(|()| None)
    }

    /// The answer to the request that it is in the middle of.
    pub fn acknowledge(&mut self) -> io::Result<Option<Reply>> {
        let Some(reply) = self.serving.take() else { return Ok(None) };
        writeln!(self.journal, "acknowledged {}", reply.id)?;
        self.report("Acknowledge", &[]).map(|()| Some(reply))
    }

    fn report(&mut self, action: &str, args: &[&str]) -> io::Result<()> {
        writeln!(self.log, "{}", json!({ "action": action, "args": args, "state": { "ledger": self.ledger } }))
    }
}

/// A day in the service's life: it crashes in the middle of the second request, whose client asks again.
pub fn run_with_a_crash(journal: &Path, recovery: Recovery, log: &mut impl Write) -> io::Result<()> {
    let mut service = Service::start(journal, recovery, &mut *log)?;
    service.take("r1")?;
    service.acknowledge()?;
    service.take("r2")?;
    drop(service);
    let mut service = Service::start(journal, recovery, log)?;
    service.take("r2")?;
    service.acknowledge().map(drop)
}
