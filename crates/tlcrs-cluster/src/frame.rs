//! One direction of a connection, as frames that are checked before they are believed.
//!
//! A frame is a kind, a length of four bytes, its inverse, the content, and a checksum of eight.
//! Each checksum seeds the next, so a frame that is lost or repeated is noticed too.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The most content in one frame.
pub(crate) const LARGEST: usize = 1 << 20;
/// The bytes of a frame besides its content.
pub(crate) const OVERHEAD: usize = HEAD + 8;
const HEAD: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The handshake, which comes first.
    Hello = b'h' as isize,
    /// The next bytes of timely's stream. With none, it shows that the sender is alive.
    Data = b'd' as isize,
    /// Why the sender gives up.
    Abort = b'a' as isize,
}

/// The frames so far.
#[derive(Default)]
pub(crate) struct Chain {
    checksum: u64,
}

impl Chain {
    pub fn write(&mut self, out: &mut impl Write, kind: Kind, content: &[u8]) -> io::Result<()> {
        self.checksum = xxh3_64_with_seed(content, self.checksum ^ kind as u64);
        let len = content.len() as u32;
        let (len, inverse, checksum) = (len.to_le_bytes(), (!len).to_le_bytes(), self.checksum.to_le_bytes());
        out.write_all(&[&[kind as u8][..], &len, &inverse, content, &checksum].concat())
    }

    /// Appends the next frame's content, unless it fails.
    pub fn read(&mut self, from: &mut impl Read, content: &mut Vec<u8>) -> io::Result<Kind> {
        let [kind] = array(from)?;
        let kinds = [Kind::Hello, Kind::Data, Kind::Abort];
        let kind = (kinds.into_iter().find(|&known| known as u8 == kind)).ok_or_else(nonsense)?;
        let len = u32::from_le_bytes(array(from)?);
        if u32::from_le_bytes(array(from)?) != !len || len as usize > LARGEST {
            return Err(nonsense());
        }
        let start = content.len();
        let mut checked = || {
            from.take(len.into()).read_to_end(content)?;
            self.checksum = xxh3_64_with_seed(&content[start..], self.checksum ^ kind as u64);
            (u64::from_le_bytes(array(from)?) == self.checksum).then_some(kind).ok_or_else(nonsense)
        };
        checked().inspect_err(|_| content.truncate(start))
    }
}

fn array<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

pub(crate) fn nonsense() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

/// Text from another host, fit to be shown.
pub(crate) fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(500).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(mut bytes: &[u8]) -> (Vec<Kind>, Vec<u8>) {
        let (mut chain, mut content) = (Chain::default(), Vec::new());
        let kinds = std::iter::from_fn(|| chain.read(&mut bytes, &mut content).ok()).collect();
        (kinds, content)
    }

    #[test]
    fn nothing_is_read_from_the_first_damaged_frame_on() {
        let (mut chain, mut good) = (Chain::default(), Vec::new());
        chain.write(&mut good, Kind::Hello, b"ab").unwrap();
        let first = good.len();
        chain.write(&mut good, Kind::Data, b"cde").unwrap();
        assert_eq!(read_all(&good), (vec![Kind::Hello, Kind::Data], b"abcde".into()));
        for at in 0..good.len() {
            let expected: &[u8] = if at < first { b"" } else { b"ab" };
            assert_eq!(read_all(&good[..at]).1, expected);
            for bit in 0..8 {
                let mut bytes = good.clone();
                bytes[at] ^= 1 << bit;
                assert_eq!(read_all(&bytes).1, expected);
            }
        }
        assert_eq!(read_all(&good[first..]).1, b"");
    }
}
