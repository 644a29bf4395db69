//! The file as a sequence of records, each with a checksum that is verified before the record is read.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::checkpoint::format::{Refusal, VERSION};
use crate::encoding::{check, write_number};

const MAGIC: &[u8; 16] = b"tlcrs checkpoint";
/// A record is closed once it has this many bytes.
const LARGE: usize = 256 << 10;

/// The kinds of record, in the order in which they come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Identity = 1,
    Inputs = 11,
    Totals = 2,
    Partition = 10,
    Initial = 3,
    Queue = 4,
    Links = 5,
    Labels = 6,
    Nodes = 7,
    Seen = 8,
    End = 9,
}

pub(super) struct Writer<W> {
    file: W,
    checksum: u64,
    /// The open record.
    pub bytes: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(mut file: W) -> io::Result<Self> {
        file.write_all(MAGIC)?;
        file.write_all(&VERSION.to_le_bytes())?;
        Ok(Self { file, checksum: 0, bytes: Vec::new() })
    }

    pub fn number(&mut self, number: u64) {
        write_number(&mut self.bytes, number);
    }

    pub fn word(&mut self, word: u64) {
        self.bytes.extend(word.to_le_bytes());
    }

    pub fn is_large(&self) -> bool {
        self.bytes.len() >= LARGE
    }

    /// Writes the open record.
    pub fn close(&mut self, kind: Kind) -> io::Result<()> {
        let len = u32::try_from(self.bytes.len()).map_err(io::Error::other)?;
        self.checksum = xxh3_64_with_seed(&self.bytes, self.checksum ^ kind as u64);
        let (len, inverse) = (len.to_le_bytes(), (!len).to_le_bytes());
        for part in [&[kind as u8][..], &len, &inverse, &self.bytes, &self.checksum.to_le_bytes()] {
            self.file.write_all(part)?;
        }
        self.bytes.clear();
        Ok(())
    }
}

/// Reads one record ahead.
pub(super) struct Reader<R> {
    file: R,
    pub version: u32,
    checksum: u64,
    next: (u8, Vec<u8>),
}

impl<R: Read> Reader<R> {
    pub fn new(file: R) -> Result<Self, Refusal> {
        let mut reader = Self { file, version: 0, checksum: 0, next: (0, Vec::new()) };
        if reader.array()? != *MAGIC {
            return Err(Refusal::Foreign);
        }
        reader.version = u32::from_le_bytes(reader.array()?);
        match reader.version {
            1..=VERSION => reader.advance()?,
            version => return Err(Refusal::Version(version)),
        };
        Ok(reader)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Refusal> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// Reads another record, and returns the one before.
    fn advance(&mut self) -> Result<Vec<u8>, Refusal> {
        let [kind] = self.array()?;
        let len = u32::from_le_bytes(self.array()?);
        check(u32::from_le_bytes(self.array()?) == !len, "a record has a wrong length")?;
        let mut bytes = Vec::new();
        let mut content = self.file.by_ref().take(len.into());
        content.read_to_end(&mut bytes).map_err(unreadable)?;
        self.checksum = xxh3_64_with_seed(&bytes, self.checksum ^ u64::from(kind));
        check(u64::from_le_bytes(self.array()?) == self.checksum, "a checksum is wrong")?;
        Ok(std::mem::replace(&mut self.next, (kind, bytes)).1)
    }

    /// The next record, if it is of this kind.
    pub fn next(&mut self, kind: Kind) -> Result<Option<Vec<u8>>, Refusal> {
        (self.next.0 == kind as u8).then(|| self.advance()).transpose()
    }

    /// The next record, which must be of this kind.
    pub fn one(&mut self, kind: Kind) -> Result<Vec<u8>, Refusal> {
        self.next(kind)?.ok_or(Refusal::Damaged("a record is missing"))
    }

    pub fn finish(&mut self) -> Result<(), Refusal> {
        check(self.next.0 == Kind::End as u8, "a record is out of place")?;
        check(self.array::<1>().is_err(), "it goes on after its end")
    }
}

pub(super) fn unreadable(cause: io::Error) -> Refusal {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Refusal::Truncated,
        io::ErrorKind::NotFound => Refusal::Absent,
        _ => Refusal::Unreadable(cause.to_string()),
    }
}
