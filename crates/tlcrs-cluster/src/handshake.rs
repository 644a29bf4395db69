//! How two hosts prove that they know the secret, and agree on keys for one connection.
//!
//! This is the Noise protocol's `NNpsk0`, and then an empty frame from the caller. The first message
//! cannot be made without the secret, so a stranger gets no answer. It can be recorded and sent
//! again, though, so the caller is accepted only after the frame, which needs the fresh keys.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use snow::{Builder, HandshakeState};

use crate::frame::{self, Cipher, Kind, malformed};
use crate::secret::Secret;

const PROTOCOL: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
const PROLOGUE: &[u8] = b"tlcrs cluster 1";
/// The size of either message: a public key and a tag.
const MESSAGE: usize = 48;
/// Beyond this many callers that have not proved the secret, the oldest is dropped.
const MOST_UNAUTHENTICATED: usize = 64;

/// A socket after its handshake.
pub(crate) struct Connection {
    pub socket: TcpStream,
    pub incoming: Cipher,
    pub outgoing: Cipher,
}

fn builder(secret: &Secret) -> Builder<'_> {
    let builder = Builder::new(PROTOCOL.parse().expect("the protocol is known"));
    builder.prologue(PROLOGUE).and_then(|builder| builder.psk(0, secret.key())).expect("each is set once")
}

fn send(state: &mut HandshakeState, mut socket: &TcpStream) -> io::Result<()> {
    let mut message = [0; MESSAGE];
    state.write_message(&[], &mut message).map_err(io::Error::other)?;
    socket.write_all(&message)
}

fn receive(state: &mut HandshakeState, message: &[u8]) -> io::Result<()> {
    state.read_message(message, &mut []).map(drop).map_err(|_| malformed())
}

/// The caller's side. It gives up after `timeout`, however slowly the answer comes.
pub(crate) fn call(socket: TcpStream, secret: &Secret, timeout: Duration) -> io::Result<Connection> {
    let (mut state, started) = (builder(secret).build_initiator().map_err(io::Error::other)?, Instant::now());
    socket.set_nodelay(true)?;
    send(&mut state, &socket)?;
    let mut answer = [0; MESSAGE];
    for byte in answer.chunks_mut(1) {
        let left = timeout.checked_sub(started.elapsed()).filter(|left| !left.is_zero());
        socket.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        (&socket).read_exact(byte)?;
    }
    receive(&mut state, &answer)?;
    let [incoming, mut outgoing] = Cipher::pair(state)?;
    outgoing.write(&mut &socket, Kind::Data, &[])?;
    Ok(Connection { socket, incoming, outgoing })
}

/// The listener's side. It never waits for a caller, so a slow or silent one holds up no other.
pub(crate) struct Acceptor<'a> {
    listener: TcpListener,
    secret: &'a Secret,
    /// How long a caller has to prove the secret.
    timeout: Duration,
    callers: VecDeque<Caller>,
    /// How many callers have been dropped.
    pub dropped: u64,
}

struct Caller {
    socket: TcpStream,
    arrived: Instant,
    /// What has come of the message that is due.
    received: Vec<u8>,
    /// The two directions, once its first message has been answered.
    ciphers: Option<[Cipher; 2]>,
}

impl<'a> Acceptor<'a> {
    pub fn new(listener: TcpListener, secret: &'a Secret, timeout: Duration) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { listener, secret, timeout, callers: VecDeque::new(), dropped: 0 })
    }

    /// Does what can be done at once, and returns a caller that has proved the secret if there is one.
    pub fn poll(&mut self) -> Option<Connection> {
        // Only so many at a time, so that each is heard before later ones can push it out.
        for _ in 0..MOST_UNAUTHENTICATED / 2 {
            match self.listener.accept() {
                Ok((socket, _)) if socket.set_nonblocking(true).and_then(|()| socket.set_nodelay(true)).is_ok() => {
                    self.callers.push_back(Caller {
                        socket,
                        arrived: Instant::now(),
                        received: Vec::new(),
                        ciphers: None,
                    });
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => break,
                // Perhaps the callers have taken all file descriptors.
                _ => self.drop_oldest(),
            }
            if self.callers.len() > MOST_UNAUTHENTICATED {
                self.drop_oldest();
            }
        }
        let mut at = 0;
        while let Some(caller) = self.callers.get_mut(at) {
            match caller.advance(self.secret) {
                Ok(()) => {
                    let Caller { socket, ciphers, .. } = self.callers.remove(at)?;
                    let [incoming, outgoing] = ciphers?;
                    return socket.set_nonblocking(false).ok().map(|()| Connection { socket, incoming, outgoing });
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock && caller.arrived.elapsed() < self.timeout => {
                    at += 1
                }
                Err(_) => self.drop_caller(at),
            }
        }
        None
    }

    /// One that has been answered is more likely to be a host, and goes last.
    fn drop_oldest(&mut self) {
        self.drop_caller(self.callers.iter().position(|caller| caller.ciphers.is_none()).unwrap_or(0));
    }

    fn drop_caller(&mut self, at: usize) {
        self.dropped += u64::from(self.callers.remove(at).is_some());
    }
}

impl Caller {
    /// Succeeds once it has proved the secret. Until then the error is `WouldBlock`.
    fn advance(&mut self, secret: &Secret) -> io::Result<()> {
        if self.ciphers.is_none() {
            let message = self.take(MESSAGE)?;
            let mut state = builder(secret).build_responder().map_err(io::Error::other)?;
            receive(&mut state, &message)?;
            send(&mut state, &self.socket)?;
            self.ciphers = Some(Cipher::pair(state)?);
        }
        let frame = self.take(frame::OVERHEAD)?;
        let [incoming, _] = self.ciphers.as_mut().expect("it has been answered");
        incoming.read(&mut &frame[..], &mut Vec::new()).map(drop)
    }

    /// The next `size` bytes, once all have come.
    fn take(&mut self, size: usize) -> io::Result<Vec<u8>> {
        (&self.socket).take((size - self.received.len()) as u64).read_to_end(&mut self.received)?;
        match self.received.len() == size {
            true => Ok(std::mem::take(&mut self.received)),
            false => Err(ErrorKind::UnexpectedEof.into()),
        }
    }
}

#[cfg(test)]
pub(crate) fn connected_ciphers() -> [[Cipher; 2]; 2] {
    let builders = [Builder::build_initiator, Builder::build_responder];
    let (mut states, mut message) = (builders.map(|build| build(builder(&Secret::NONE)).unwrap()), [0; MESSAGE]);
    for from in [0, 1] {
        states[from].write_message(&[], &mut message).unwrap();
        receive(&mut states[1 - from], &message).unwrap();
    }
    states.map(|state| Cipher::pair(state).unwrap())
}
