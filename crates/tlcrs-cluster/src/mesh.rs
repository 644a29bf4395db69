//! Connecting every pair of hosts. A host calls those before it, and then answers those after it.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::frame::{Kind, malformed, printable};
use crate::handshake::{self, Acceptor, Connection};
use crate::secret::Secret;
use crate::settings::{Error, Settings};

/// The time between two tries.
const RETRY: Duration = Duration::from_millis(10);
const LARGEST_HELLO: usize = 1 << 20;

/// A host's release, index and identity, in JSON. Every release must be able to read it.
type Hello = (String, usize, Vec<(String, u64)>);

struct Mesh<'a> {
    settings: &'a Settings,
    secret: &'a Secret,
    hello: Hello,
    started: Instant,
    connections: Vec<Option<Connection>>,
    /// The first difference from another host. The rest are still sent a hello, so that they see it too.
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
        secret: settings.secret.as_ref().unwrap_or(&Secret::NONE),
        hello: (env!("CARGO_PKG_VERSION").into(), index, identity.collect()),
        started: Instant::now(),
        connections: (0..hosts.count()).map(|_| None).collect(),
        mismatch: None,
    };
    mesh.check_secret()?;
    let mut acceptor = mesh.listen()?;
    let joined = (0..index).try_for_each(|host| mesh.call(host)).and_then(|()| mesh.answer(&mut acceptor));
    match mesh.mismatch {
        Some(mismatch) => Err(Error::Refused(mismatch)),
        None => joined.map(|()| mesh.connections).map_err(Error::Lost),
    }
}

impl<'a> Mesh<'a> {
    fn time_left(&self) -> Duration {
        (self.settings.connect_timeout).saturating_sub(self.started.elapsed())
    }

    fn retry<T>(&self, mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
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

    /// Refuses to do without a secret unless every host is known to be on this machine.
    fn check_secret(&self) -> Result<(), Error> {
        let hosts = &self.settings.hosts;
        let is_loopback = |host| {
            let addresses = hosts.address(host).to_socket_addrs();
            addresses.is_ok_and(|mut addresses| addresses.all(|address| address.ip().to_canonical().is_loopback()))
        };
        match (0..hosts.count()).find(|&host| self.settings.secret.is_none() && !is_loopback(host)) {
            Some(host) => Err(Error::NeedsSecret(hosts.name(host))),
            None => Ok(()),
        }
    }

    fn resolve(&self, host: usize) -> io::Result<Vec<SocketAddr>> {
        let addresses = self.settings.hosts.address(host).to_socket_addrs()?;
        // A name may resolve differently each time.
        let is_safe =
            |address: &SocketAddr| self.settings.secret.is_some() || address.ip().to_canonical().is_loopback();
        Ok(addresses.filter(|address| !address.ip().is_unspecified() && is_safe(address)).collect())
    }

    fn listen(&self) -> Result<Acceptor<'a>, Error> {
        let (hosts, index) = (&self.settings.hosts, self.settings.index);
        let listen = || {
            // A new machine's name may take a while to appear.
            let listener = TcpListener::bind(&self.retry(|| self.resolve(index))?[..])?;
            Acceptor::new(listener, self.secret, self.settings.host_timeout)
        };
        listen().map_err(|cause: io::Error| Error::Refused(format!("cannot listen as {}: {cause}", hosts.name(index))))
    }

    fn dial(&self, host: usize) -> io::Result<TcpStream> {
        let mut result = Err(ErrorKind::AddrNotAvailable.into());
        for address in self.resolve(host)? {
            let timeout = self.time_left().min(self.settings.host_timeout).max(RETRY);
            result = result.or_else(|_| TcpStream::connect_timeout(&address, timeout));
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
        let unanswered = format!("{name} has not answered; it may be waiting for another host");
        // A failed handshake explains more than a later refusal to connect, so it is kept.
        let mut failure = None;
        // A host with many unauthenticated callers may drop one, so every failure is tried again.
        let called = self.retry(|| {
            handshake::call(self.dial(host)?, self.secret, self.time_left()).inspect_err(|cause| match cause.kind() {
                ErrorKind::WouldBlock | ErrorKind::TimedOut => _ = failure.get_or_insert(unanswered.clone()),
                ErrorKind::InvalidData => failure = Some(format!("what answers for {name} does not know the secret")),
                _ => failure = Some(format!("{name} has hung up; it may have another secret, or have given up")),
            })
        });
        let unreached = |cause| format!("{name} could not be reached within {timeout:?}: {cause}");
        let mut connection = called.map_err(|cause| failure.unwrap_or_else(|| unreached(cause)))?;
        match self.exchange_hellos(&mut connection).map_err(|_| unanswered)? {
            index if index == host => self.connections[host] = Some(connection),
            index => return Err(format!("{name} answers as host {index}")),
        }
        Ok(())
    }

    fn answer(&mut self, acceptor: &mut Acceptor<'_>) -> Result<(), String> {
        let (hosts, own) = (&self.settings.hosts, self.settings.index);
        let mut missing: Vec<_> = (own + 1..hosts.count()).collect();
        while !missing.is_empty() {
            let Some(mut connection) = acceptor.poll() else {
                if self.time_left().is_zero() {
                    return Err(self.describe_missing(&missing, acceptor.dropped));
                }
                std::thread::sleep(RETRY);
                continue;
            };
            match self.exchange_hellos(&mut connection) {
                Ok(index) if missing.contains(&index) => {
                    missing.retain(|&host| host != index);
                    self.connections[index] = Some(connection);
                }
                Ok(index) => return Err(format!("a caller with the secret is host {index}, which is not expected")),
                // If it was a host, that one is still missing.
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn describe_missing(&self, missing: &[usize], dropped: u64) -> String {
        let mut text = self.settings.hosts.name(missing[0]);
        if missing.len() > 1 {
            text += &format!(" and {} more", missing.len() - 1);
        }
        text += &format!(" did not call within {:?}", self.settings.connect_timeout);
        if dropped > 0 {
            text += &format!(" (calls that were dropped for not proving the secret: {dropped})");
        }
        text
    }

    /// Exchanges hellos, and returns the other's index. An empty frame ends each.
    fn exchange_hellos(&mut self, connection: &mut Connection) -> io::Result<usize> {
        let Connection { socket, incoming, outgoing } = connection;
        socket.set_read_timeout(Some(self.settings.host_timeout))?;
        outgoing.write(socket, Kind::Hello, &serde_json::to_vec(&self.hello)?)?;
        outgoing.write(socket, Kind::Data, &[])?;
        let mut content = Vec::new();
        while incoming.read(socket, &mut content)? == Kind::Hello && content.len() < LARGEST_HELLO {}
        let theirs: Hello = serde_json::from_slice(&content).map_err(|_| malformed())?;
        self.mismatch = self.mismatch.take().or_else(|| difference(&self.hello, &theirs));
        Ok(theirs.1)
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
