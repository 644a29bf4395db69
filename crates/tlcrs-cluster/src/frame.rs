//! One direction of a connection, as encrypted frames that are authenticated before they are read.
//!
//! A frame is a length of two bytes, its inverse, and that many bytes of Noise message, which holds
//! the content and then the kind. The nonce counts the frames, so one that is lost, repeated or moved
//! is noticed too.

use std::io::{self, Read, Write};
use std::sync::Arc;

use snow::{HandshakeState, StatelessTransportState};

/// The most content in one frame.
pub(crate) const LARGEST: usize = u16::MAX as usize - TRAILER;
/// The bytes of a frame besides its content.
pub(crate) const OVERHEAD: usize = HEAD + TRAILER;
const HEAD: usize = 4;
/// The kind, and the cipher's tag.
const TRAILER: usize = 1 + 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Who the sender is, and what it checks. It follows the handshake.
    Hello = b'h' as isize,
    /// The next bytes of timely's stream. With none, it shows that the sender is alive.
    Data = b'd' as isize,
    /// Why the sender gives up.
    Abort = b'a' as isize,
}

/// The keys of a connection, and the number of frames so far in one direction.
#[cfg_attr(test, derive(Clone))]
pub(crate) struct Cipher {
    keys: Arc<StatelessTransportState>,
    frames: u64,
}

impl Cipher {
    /// One for each direction, from a handshake that is complete.
    pub fn pair(handshake: HandshakeState) -> io::Result<[Self; 2]> {
        let keys = Arc::new(handshake.into_stateless_transport_mode().map_err(io::Error::other)?);
        Ok([keys.clone(), keys].map(|keys| Self { keys, frames: 0 }))
    }

    /// Writes as many frames as the content needs, and at least one.
    pub fn write(&mut self, out: &mut impl Write, kind: Kind, content: &[u8]) -> io::Result<()> {
        let mut frames = Vec::new();
        for part in content.chunks(LARGEST).chain(content.is_empty().then_some(content)) {
            let (len, start) = ((part.len() + TRAILER) as u16, frames.len() + HEAD);
            frames.extend([len, !len].map(u16::to_le_bytes).as_flattened());
            frames.resize(start + usize::from(len), 0);
            let plain = [part, &[kind as u8]].concat();
            self.keys.write_message(self.frames, &plain, &mut frames[start..]).map_err(io::Error::other)?;
            self.frames += 1;
        }
        out.write_all(&frames)
    }

    /// Appends the next frame's content, unless it fails.
    pub fn read(&mut self, from: &mut impl Read, content: &mut Vec<u8>) -> io::Result<Kind> {
        let len = u16::from_le_bytes(array(from)?);
        if u16::from_le_bytes(array(from)?) != !len {
            return Err(malformed());
        }
        let (mut message, mut plain) = (vec![0; len.into()], vec![0; len.into()]);
        from.read_exact(&mut message)?;
        let size = self.keys.read_message(self.frames, &message, &mut plain).map_err(|_| malformed())?;
        self.frames += 1;
        let (&kind, part) = plain[..size].split_last().ok_or_else(malformed)?;
        let kinds = [Kind::Hello, Kind::Data, Kind::Abort];
        let kind = (kinds.into_iter().find(|&known| known as u8 == kind)).ok_or_else(malformed)?;
        content.extend(part);
        Ok(kind)
    }
}

fn array<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

pub(crate) fn malformed() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

/// Text from another host, fit to be shown.
pub(crate) fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(500).collect()
}
