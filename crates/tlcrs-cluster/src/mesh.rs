//! Connecting every pair of hosts. A host calls those before it, and then answers those after it.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::frame::{Chain, Kind, nonsense, printable};
use crate::{Error, Settings};

/// The time between two tries.
const RETRY: Duration = Duration::from_millis(10);

/// A socket after its handshake.
pub(crate) struct Connection {
    pub socket: TcpStream,
    pub incoming: Chain,
    pub outgoing: Chain,
}

/// A host's release, index and identity, in JSON. Every release must be able to read it.
type Hello = (String, usize, Vec<(String, u64)>);

struct Mesh<'a> {
    settings: &'a Settings,
    hello: Hello,
    started: Instant,
    connections: Vec<Option<Connection>>,
    /// The first difference from another host. The rest are still greeted, so that they see it too.
    mismatch: Option<String>,
}

/// Returns a connection to each host but this one. Nothing listens afterwards.
pub(crate) fn connect(settings: &Settings) -> Result<Vec<Option<Connection>>, Error> {
    let (hosts, index) = (&settings.hosts, settings.index);
    let addresses = (0..hosts.count()).map(|host| hosts.address(host).as_bytes());
    let digest = addresses.fold(0, |digest, address| xxh3_64_with_seed(address, digest));
    let identity = [("the list of hosts".into(), digest)].into_iter().chain(settings.identity.clone());
    let mut mesh = Mesh {
        settings,
        hello: (env!("CARGO_PKG_VERSION").into(), index, identity.collect()),
        started: Instant::now(),
        connections: (0..hosts.count()).map(|_| None).collect(),
        mismatch: None,
    };
    let listener = mesh.listen()?;
    let joined = (0..index).try_for_each(|host| mesh.call(host)).and_then(|()| mesh.answer(&listener));
    match mesh.mismatch {
        Some(mismatch) => Err(Error::Refused(mismatch)),
        None => joined.map(|()| mesh.connections).map_err(Error::Lost),
    }
}

impl Mesh<'_> {
    fn time_left(&self) -> Duration {
        (self.settings.connect_timeout).saturating_sub(self.started.elapsed())
    }

    fn retry<T>(&self, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
        loop {
            match attempt() {
                // A long wait need not be a busy one.
                Err(_) if self.time_left() > RETRY => {
                    std::thread::sleep((self.started.elapsed() / 20).clamp(RETRY, 25 * RETRY));
                }
                result => return result,
            }
        }
    }

    fn resolve(&self, host: usize) -> io::Result<Vec<SocketAddr>> {
        let addresses = self.settings.hosts.address(host).to_socket_addrs()?;
        Ok(addresses.filter(|address| !address.ip().is_unspecified()).collect())
    }

    fn listen(&self) -> Result<TcpListener, Error> {
        let (hosts, index) = (&self.settings.hosts, self.settings.index);
        let listen = || {
            // A new machine's name may take a while to appear.
            let listener = TcpListener::bind(&self.retry(|| self.resolve(index))?[..])?;
            listener.set_nonblocking(true).map(|()| listener)
        };
        listen().map_err(|cause: io::Error| Error::Refused(format!("cannot listen as {}: {cause}", hosts.name(index))))
    }

    fn dial(&self, host: usize) -> io::Result<TcpStream> {
        let mut result = Err(ErrorKind::AddrNotAvailable.into());
        for address in self.resolve(host)? {
            let patience = self.time_left().min(self.settings.host_timeout).max(RETRY);
            result = result.or_else(|_| TcpStream::connect_timeout(&address, patience));
        }
        let socket: TcpStream = result?;
        // On one machine, a call to a port that is still free can be answered by the caller itself.
        match socket.local_addr()? == socket.peer_addr()? {
            true => Err(ErrorKind::ConnectionRefused.into()),
            false => Ok(socket),
        }
    }

    fn call(&mut self, host: usize) -> Result<(), String> {
        let (name, timeout) = (self.settings.hosts.name(host), self.settings.connect_timeout);
        let socket = (self.retry(|| self.dial(host)))
            .map_err(|cause| format!("{name} could not be reached within {timeout:?}: {cause}"))?;
        match self.greet(socket, self.time_left()) {
            Ok((index, connection)) if index == host => self.connections[host] = Some(connection),
            Ok((index, _)) => return Err(format!("{name} answers as host {index}")),
            Err(cause) if cause.kind() == ErrorKind::InvalidData => {
                return Err(format!("what answers for {name} is not tlcrs"));
            }
            Err(_) => {
                return Err(format!("{name} has not answered; it may be waiting for another host"));
            }
        }
        Ok(())
    }

    fn answer(&mut self, listener: &TcpListener) -> Result<(), String> {
        let (hosts, own) = (&self.settings.hosts, self.settings.index);
        loop {
            let missing: Vec<_> = (own + 1..hosts.count()).filter(|&host| self.connections[host].is_none()).collect();
            let Some(&first) = missing.first() else {
                return Ok(());
            };
            let (socket, caller) = self.retry(|| listener.accept()).map_err(|cause| {
                let others = match missing.len() - 1 {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                match cause.kind() {
                    ErrorKind::WouldBlock => {
                        format!("{}{others} did not call within {:?}", hosts.name(first), self.settings.connect_timeout)
                    }
                    _ => format!("the call of {}{others} could not be taken: {cause}", hosts.name(first)),
                }
            })?;
            match self.greet(socket, self.settings.host_timeout) {
                Ok((index, connection)) if missing.contains(&index) => self.connections[index] = Some(connection),
                Ok((index, _)) => {
                    return Err(format!("{caller} calls as host {index}, which is not expected"));
                }
                Err(_) => return Err(format!("a stray connection came from {caller}")),
            }
        }
    }

    /// Trades hellos, and returns the other's index.
    fn greet(&mut self, socket: TcpStream, patience: Duration) -> io::Result<(usize, Connection)> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(patience.max(RETRY)))?;
        let (mut incoming, mut outgoing, mut content) = (Chain::default(), Chain::default(), Vec::new());
        outgoing.write(&mut &socket, Kind::Hello, &serde_json::to_vec(&self.hello)?)?;
        if incoming.read(&mut &socket, &mut content)? != Kind::Hello {
            return Err(nonsense());
        }
        let theirs: Hello = serde_json::from_slice(&content).map_err(|_| nonsense())?;
        self.mismatch = self.mismatch.take().or_else(|| difference(&self.hello, &theirs));
        socket.set_read_timeout(Some(self.settings.host_timeout))?;
        Ok((theirs.1, Connection { socket, incoming, outgoing }))
    }
}

fn difference((release, own, ours): &Hello, (other_release, other, theirs): &Hello) -> Option<String> {
    if release != other_release {
        let other_release = printable(other_release);
        return Some(format!("host {other} runs tlcrs {other_release}, and host {own} runs {release}"));
    }
    let differing = ours.iter().find(|part| !theirs.contains(part));
    let (name, _) = differing.or_else(|| theirs.iter().find(|part| !ours.contains(part)))?;
    Some(format!("{} is not the same on hosts {} and {}", printable(name), own.min(other), own.max(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_release_and_a_part_that_one_side_lacks_are_differences() {
        let ours: Hello = ("1.0".into(), 2, vec![("A.tla".into(), 1)]);
        let between =
            |release: &str, more: &[(String, u64)]| difference(&ours, &(release.into(), 0, [&ours.2, more].concat()));
        assert_eq!(between("1.0", &[]), None);
        assert_eq!(between("1.1\x1b", &[]).unwrap(), "host 0 runs tlcrs 1.1, and host 2 runs 1.0");
        assert_eq!(between("1.0", &[("B.tla".into(), 1)]).unwrap(), "B.tla is not the same on hosts 0 and 2");
    }
}
