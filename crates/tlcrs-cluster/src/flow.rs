//! The dataflow: letters go in, are exchanged by their addressee, and are taken out once timely's
//! frontier has passed their time. Each exchange of the search is one time.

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

use crate::link::{Health, Link};
use crate::{Error, Hosts, Settings, mesh};

/// A host that waits looks at the clock this often.
const TICK: Duration = Duration::from_millis(200);

/// Its time, addressee and sender, whether it is the sender's last, and its content.
type Letter = (u64, usize, usize, bool, ByteBuf);

/// One host's end of the network. It stays on the thread that made it.
pub struct Cluster {
    hosts: Hosts,
    health: Arc<Health>,
    links: Vec<Link>,
    parted: Cell<bool>,
    /// It goes before the threads, which end when it has gone.
    flow: RefCell<Flow>,
    _threads: CommsGuard,
}

struct Flow {
    input: Handle<u64, CapacityContainerBuilder<Vec<Letter>>>,
    inbox: Rc<RefCell<Inbox>>,
    worker: Worker,
}

#[derive(Default)]
struct Inbox {
    letters: Vec<Letter>,
    /// No more letters will come for the times before this.
    frontier: u64,
}

impl Flow {
    fn new(allocator: Allocator) -> Self {
        // A host stops stepping while it searches, and must not keep news to itself until then.
        let config = Config::default().progress_mode(ProgressMode::Eager);
        // Without a clock, a worker would spin where it should sleep.
        let (mut worker, mut input) = (Worker::new(config, allocator, Some(Instant::now())), Handle::new());
        let inbox = Rc::new(RefCell::new(Inbox::default()));
        let filled = inbox.clone();
        worker.dataflow(|scope| {
            let by_addressee = Exchange::new(|letter: &Letter| letter.1 as u64);
            input.to_stream(scope).sink(by_addressee, "Inbox", move |(letters, times)| {
                let mut inbox = filled.borrow_mut();
                letters.for_each(|_, letters| inbox.letters.append(letters));
                inbox.frontier = times.frontier().first().copied().unwrap_or(u64::MAX);
            });
        });
        Self { input, inbox, worker }
    }
}

impl Cluster {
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
            flow: Flow::new(Allocator::Tcp(builders.remove(0).build())).into(),
            links: links.into_iter().flatten().collect(),
            parted: Cell::new(false),
            hosts,
            health,
            _threads: threads,
        })
    }

    /// Ends the work of all hosts, and returns the exit code of host 0.
    pub fn part(self, code: u8) -> Result<u8, Lost> {
        let letters = self.trade(vec![vec![code]; self.hosts()], true)?;
        let &[code] = &letters[0][..] else {
            return Err(self.nonsense());
        };
        self.parted.set(true);
        Ok(code)
    }

    fn lose(&self, cause: String) -> Lost {
        self.health.lose(cause);
        Lost(self.health.loss().unwrap_or_default().into())
    }

    fn nonsense(&self) -> Lost {
        self.lose(format!("host {} has had messages that make no sense", self.host()))
    }

    /// Sends a letter to each host, and returns that of each.
    fn trade(&self, letters: Vec<Vec<u8>>, last: bool) -> Result<Vec<Vec<u8>>, Lost> {
        if let Some(cause) = self.health.loss() {
            return Err(Lost(cause.into()));
        }
        let flow = &mut *self.flow.borrow_mut();
        let (time, own) = (*flow.input.time(), self.host());
        for (to, content) in letters.into_iter().enumerate() {
            flow.input.send((time, to, own, last, content.into()));
        }
        flow.input.advance_to(time + 1);
        // Only a host that knows the secret can make timely panic.
        panic::catch_unwind(AssertUnwindSafe(|| self.wait(flow, time))).map_err(|_| self.nonsense())??;
        let mut letters: Vec<_> = (flow.inbox.borrow_mut().letters).extract_if(.., |letter| letter.0 <= time).collect();
        letters.sort_unstable_by_key(|letter| letter.2);
        if !letters.iter().map(|letter| letter.2).eq(0..self.hosts()) {
            return Err(self.nonsense());
        }
        if let Some(odd) = letters.iter().position(|letter| letter.3 != last) {
            let early = self.hosts.name(if last { own } else { odd });
            return Err(self.lose(format!("{early} has ended before the others")));
        }
        Ok(letters.into_iter().map(|letter| letter.4.into_vec()).collect())
    }

    fn wait(&self, flow: &mut Flow, time: u64) -> Result<(), Lost> {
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

impl Network for Cluster {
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

    fn exchange(&self, letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Lost> {
        self.trade(letters, false)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if !self.parted.get() {
            let Lost(cause) = self.lose(format!("{} has gone away", self.hosts.name(self.host())));
            self.links.iter().for_each(|link| link.abort(&cause));
        }
    }
}
