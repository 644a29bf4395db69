//! The connection to one other host, as a stream on which timely meets no error.
//!
//! Timely's threads panic when a socket fails, and wait for ever when it is silent. Here a failure
//! or a silence is noted in the [`Health`], writes then go nowhere, and the reader sees the stream's
//! regular end.

use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::stream::Stream;

use crate::frame::{self, Cipher, Kind, malformed, printable};
use crate::handshake::Connection;
use crate::settings::OnLoss;

/// Timely begins a message with six big-endian words: the channel, the sender, the first receiver
/// and the one after the last, the length, and a serial number. All zero, they end the stream.
const HEADER: usize = 48;
const LARGEST_MESSAGE: u64 = 1 << 32;
/// A host sends this many heartbeats within the time that it may be silent.
const HEARTBEATS: u32 = 8;
/// How long a host that gives up tries to tell another why.
const ABORT_TIMEOUT: Duration = Duration::from_millis(100);

/// What all the links of a host share.
pub(crate) struct Health {
    pub own: usize,
    pub timeout: Duration,
    pub sent: AtomicU64,
    /// Why the hosts can no longer work together. The first cause stays.
    loss: OnceLock<String>,
    /// The first host to end its stream, and when.
    pub departure: OnceLock<(String, Instant)>,
    on_loss: OnLoss,
    /// The thread that waits for messages.
    waiter: Thread,
}

impl Health {
    pub fn new(own: usize, timeout: Duration, on_loss: OnLoss) -> Arc<Self> {
        Arc::new(Self {
            own,
            timeout,
            sent: AtomicU64::new(0),
            loss: OnceLock::new(),
            departure: OnceLock::new(),
            on_loss,
            waiter: thread::current(),
        })
    }

    pub fn loss(&self) -> Option<&str> {
        self.loss.get().map(String::as_str)
    }

    pub fn lose(&self, cause: String) {
        if self.loss.set(cause.clone()).is_ok() {
            (self.on_loss)(&cause);
            self.waiter.unpark();
        }
    }
}

/// What the handles of one link share.
struct LinkState {
    host: usize,
    name: String,
    socket: TcpStream,
    /// `None` once nothing more can be sent.
    outgoing: Mutex<Option<Cipher>>,
    incoming: Mutex<Incoming>,
    health: Arc<Health>,
}

struct Incoming {
    socket: BufReader<TcpStream>,
    cipher: Cipher,
    /// Checked frames. Timely has had them up to `taken`, and may have them up to `whole`.
    bytes: Vec<u8>,
    taken: usize,
    whole: usize,
    ended: bool,
}

#[derive(Clone)]
pub(crate) struct Link(Arc<LinkState>);

impl Link {
    pub fn new(host: usize, name: String, connection: Connection, health: &Arc<Health>) -> io::Result<Self> {
        let incoming = Incoming {
            socket: BufReader::new(connection.socket.try_clone()?),
            cipher: connection.incoming,
            bytes: Vec::new(),
            taken: 0,
            whole: 0,
            ended: false,
        };
        let link = Arc::new(LinkState {
            host,
            name,
            socket: connection.socket,
            outgoing: Mutex::new(Some(connection.outgoing)),
            incoming: Mutex::new(incoming),
            health: health.clone(),
        });
        let (weak, pause) = (Arc::downgrade(&link), health.timeout / HEARTBEATS);
        thread::Builder::new().spawn(move || heartbeat(&weak, pause))?;
        Ok(Self(link))
    }

    /// Tells the other host why this one gives up, if that can be done at once, and hangs up.
    pub fn abort(&self, cause: &str) {
        let (link, start) = (&self.0, Instant::now());
        let _ = link.socket.set_write_timeout(Some(ABORT_TIMEOUT));
        while start.elapsed() < ABORT_TIMEOUT {
            if let Ok(mut outgoing) = link.outgoing.try_lock() {
                let told =
                    outgoing.take().map(|mut cipher| cipher.write(&mut &link.socket, Kind::Abort, cause.as_bytes()));
                drop(told);
                break;
            }
            thread::yield_now();
        }
        let _ = link.socket.shutdown(Shutdown::Both);
    }
}

/// Shows that this host is alive, for as long as the link is.
fn heartbeat(link: &Weak<LinkState>, pause: Duration) {
    while link.upgrade().inspect(|link| link.send(&[])).is_some() {
        thread::sleep(pause);
    }
}

impl LinkState {
    /// A failure is left for the reader to find, since the other host may have said why.
    fn send(&self, content: &[u8]) {
        let mut outgoing = self.outgoing.lock().unwrap_or_else(PoisonError::into_inner);
        match outgoing.as_mut().map(|cipher| cipher.write(&mut &self.socket, Kind::Data, content)) {
            Some(Ok(())) => {
                _ = (self.health.sent).fetch_add((content.len() + frame::OVERHEAD) as u64, Ordering::Relaxed)
            }
            _ => *outgoing = None,
        }
    }

    /// Reads until a whole message is at the front, and returns its size.
    fn receive(&self, incoming: &mut Incoming) -> Result<usize, String> {
        loop {
            let waiting = &incoming.bytes[incoming.taken..];
            if let Some(size) = self.message_size(waiting).map_err(|cause| self.describe(&cause))?
                && size <= waiting.len()
            {
                return Ok(size);
            }
            incoming.bytes.drain(..std::mem::take(&mut incoming.taken));
            let start = incoming.bytes.len();
            match incoming.cipher.read(&mut incoming.socket, &mut incoming.bytes) {
                Ok(Kind::Data) => {}
                Ok(Kind::Abort) => {
                    return Err(printable(&String::from_utf8_lossy(&incoming.bytes[start..])));
                }
                Ok(Kind::Hello) => return Err(self.describe(&malformed())),
                Err(cause) => return Err(self.describe(&cause)),
            }
        }
    }

    /// The size of the message that begins here, if its header is complete.
    fn message_size(&self, bytes: &[u8]) -> io::Result<Option<usize>> {
        let Some(header) = bytes.first_chunk::<HEADER>() else {
            return Ok(None);
        };
        let words = header.as_chunks().0;
        let [_, sender, first, beyond, len, _] = std::array::from_fn(|at| u64::from_be_bytes(words[at]));
        let (from, to) = (self.host as u64, self.health.own as u64);
        let sound = [sender, first, beyond] == [from, to, to + 1] && (1..LARGEST_MESSAGE).contains(&len);
        match sound || *header == [0; HEADER] {
            true => Ok(Some(HEADER + len as usize)),
            false => Err(malformed()),
        }
    }

    fn describe(&self, cause: &io::Error) -> String {
        let (name, own) = (&self.name, self.health.own);
        match cause.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("host {own} has heard nothing from {name} for {:?}", self.health.timeout)
            }
            ErrorKind::InvalidData => format!("bytes that make no sense came from {name}"),
            ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted => {
                format!("{name} has gone away")
            }
            _ => format!("the connection to {name} has failed: {cause}"),
        }
    }
}

impl Read for Link {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let link = &*self.0;
        let incoming = &mut *link.incoming.lock().unwrap_or_else(PoisonError::into_inner);
        if incoming.taken == incoming.whole && !incoming.ended {
            let size = link.receive(incoming).unwrap_or_else(|cause| {
                link.health.lose(cause);
                (incoming.bytes, incoming.taken) = (vec![0; HEADER], 0);
                HEADER
            });
            (incoming.whole, incoming.ended) = (incoming.taken + size, size == HEADER);
            if incoming.ended {
                link.health.departure.get_or_init(|| (link.name.clone(), Instant::now()));
            }
        }
        let count = (&incoming.bytes[incoming.taken..incoming.whole]).read(out)?;
        incoming.taken += count;
        Ok(count)
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.chunks(frame::LARGEST).for_each(|content| self.0.send(content));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, _: bool) -> io::Result<()> {
        Ok(())
    }

    /// The end of timely's stream says all, and the socket closes with the last handle.
    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
