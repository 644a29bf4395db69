//! The dataflow: messages go in, are exchanged by their receiver, and are taken out once timely's
//! frontier has passed their time. Each exchange of the search has one timestamp.

use std::cell::{Cell, RefCell};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_bytes::ByteBuf;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::{CommsGuard, initialize_networking_from_sockets};
use timely::communication::{Allocator, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::Operator;
use timely::dataflow::operators::core::input::Handle;
use timely::worker::{Config, ProgressMode, Worker};
use tlcrs_engine::{Lost, Network};

use crate::hosts::Hosts;
use crate::link::{Health, Link};
use crate::mesh;
use crate::settings::{Error, Settings};

/// A host that waits looks at the clock this often.
const TICK: Duration = Duration::from_millis(200);

/// Its time, receiver and sender, whether it is the sender's last, and its content.
type Message = (u64, usize, usize, bool, ByteBuf);

/// One host's end of the network. It stays on the thread that made it.
pub struct TimelyNetwork {
    hosts: Hosts,
    health: Arc<Health>,
    links: Vec<Link>,
    finished: Cell<bool>,
    /// It must be dropped before the threads, which end only then.
    flow: RefCell<Dataflow>,
    _threads: CommsGuard,
}

struct Dataflow {
    input: Handle<u64, CapacityContainerBuilder<Vec<Message>>>,
    inbox: Rc<RefCell<Inbox>>,
    worker: Worker,
}

#[derive(Default)]
struct Inbox {
    messages: Vec<Message>,
    /// No more messages will come for the times before this.
    frontier: u64,
}

impl Dataflow {
    fn new(allocator: Allocator) -> Self {
        // A host stops stepping while it searches, and must send its progress updates before that.
        let config = Config::default().progress_mode(ProgressMode::Eager);
        // Without a clock, a worker would spin where it should sleep.
        let (mut worker, mut input) = (Worker::new(config, allocator, Some(Instant::now())), Handle::new());
        let inbox = Rc::new(RefCell::new(Inbox::default()));
        let filled = inbox.clone();
        worker.dataflow(|scope| {
            let by_receiver = Exchange::new(|message: &Message| message.1 as u64);
            input.to_stream(scope).sink(by_receiver, "Inbox", move |(messages, times)| {
                let mut inbox = filled.borrow_mut();
                messages.for_each(|_, messages| inbox.messages.append(messages));
                inbox.frontier = times.frontier().first().copied().unwrap_or(u64::MAX);
            });
        });
        Self { input, inbox, worker }
    }
}

impl TimelyNetwork {
    /// Waits for all the hosts, and makes sure that they have the same identity.
    pub fn join(settings: Settings) -> Result<Self, Error> {
        let connections = mesh::connect(&settings)?;
        let (hosts, own) = (settings.hosts, settings.index);
        let health = Health::new(own, settings.host_timeout, settings.on_loss);
        let failed = |cause: io::Error| Error::Lost(format!("host {own} cannot start its network: {cause}"));
        let link = |(host, connection): (usize, Option<_>)| {
            connection.map(|connection| Link::new(host, hosts.name(host), connection, &health)).transpose()
        };
        let links: Vec<_> = connections.into_iter().enumerate().map(link).collect::<Result<_, _>>().map_err(failed)?;
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links.clone(), own, 1, hooks).map_err(failed)?;
        Ok(Self {
            flow: Dataflow::new(Allocator::Tcp(builders.remove(0).build())).into(),
            links: links.into_iter().flatten().collect(),
            finished: Cell::new(false),
            hosts,
            health,
            _threads: threads,
        })
    }

    /// Ends the work of all hosts, and returns the exit code of host 0.
    pub fn finish(self, code: u8) -> Result<u8, Lost> {
        let messages = self.all_to_all(vec![vec![code]; self.hosts()], true)?;
        let &[code] = &messages[0][..] else {
            return Err(self.malformed());
        };
        self.finished.set(true);
        Ok(code)
    }

    fn lose(&self, cause: String) -> Lost {
        self.health.lose(cause);
        Lost(self.health.loss().unwrap_or_default().into())
    }

    fn malformed(&self) -> Lost {
        self.lose(format!("host {} has had messages that make no sense", self.host()))
    }

    /// Sends a message to each host, and returns that of each.
    fn all_to_all(&self, messages: Vec<Vec<u8>>, last: bool) -> Result<Vec<Vec<u8>>, Lost> {
        if let Some(cause) = self.health.loss() {
            return Err(Lost(cause.into()));
        }
        let flow = &mut *self.flow.borrow_mut();
        let (time, own) = (*flow.input.time(), self.host());
        for (to, content) in messages.into_iter().enumerate() {
            flow.input.send((time, to, own, last, content.into()));
        }
        flow.input.advance_to(time + 1);
        // Only a host that knows the secret can make timely panic.
        panic::catch_unwind(AssertUnwindSafe(|| self.wait(flow, time))).map_err(|_| self.malformed())??;
        let mut messages: Vec<_> =
            (flow.inbox.borrow_mut().messages).extract_if(.., |message| message.0 <= time).collect();
        messages.sort_unstable_by_key(|message| message.2);
        if !messages.iter().map(|message| message.2).eq(0..self.hosts()) {
            return Err(self.malformed());
        }
        if let Some(odd) = messages.iter().position(|message| message.3 != last) {
            let early = self.hosts.name(if last { own } else { odd });
            return Err(self.lose(format!("{early} has ended before the others")));
        }
        Ok(messages.into_iter().map(|message| message.4.into_vec()).collect())
    }

    fn wait(&self, flow: &mut Dataflow, time: u64) -> Result<(), Lost> {
        while flow.inbox.borrow().frontier <= time {
            if let Some(cause) = self.health.loss() {
                return Err(Lost(cause.into()));
            }
            // A host that has ended its stream has sent all that the last exchange needs.
            if let Some((name, since)) = self.health.departure.get()
                && since.elapsed() > self.health.timeout
            {
                return Err(self.lose(format!("{name} has ended before the others")));
            }
            flow.worker.step_or_park(Some(TICK));
        }
        Ok(())
    }
}

impl Network for TimelyNetwork {
    fn host(&self) -> usize {
        self.health.own
    }

    fn hosts(&self) -> usize {
        self.hosts.count()
    }

    /// All framing counts but that of TCP.
    fn bytes_sent(&self) -> u64 {
        self.health.sent.load(Ordering::Relaxed)
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Lost> {
        self.all_to_all(messages, false)
    }
}

impl Drop for TimelyNetwork {
    fn drop(&mut self) {
        if !self.finished.get() {
            let Lost(cause) = self.lose(format!("{} has gone away", self.hosts.name(self.host())));
            self.links.iter().for_each(|link| link.abort(&cause));
        }
    }
}
