//! The scratch file, and the append-only logs that share it.
//!
//! The file has no name, so the system removes it however the process ends.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use crate::outcome::Error;
use crate::thread_pool::lock;

/// The file is handed out in extents of this size.
const EXTENT: u64 = 256 << 10;

/// A scratch file, which is made when it is first written.
pub(crate) struct ScratchFile {
    folder: PathBuf,
    file: OnceLock<Result<File, Error>>,
    extents: Mutex<Extents>,
}

#[derive(Default)]
struct Extents {
    free: Vec<u64>,
    end: u64,
}

impl ScratchFile {
    pub fn new(folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { folder, file: OnceLock::new(), extents: Mutex::default() })
    }

    pub fn is_used(&self) -> bool {
        self.file.get().is_some()
    }

    fn file(&self) -> Result<&File, Error> {
        let create = || {
            fs::create_dir_all(&self.folder)
                .and_then(|()| tempfile::tempfile_in(&self.folder))
                .map_err(|cause| Error::io("make a scratch file in", &self.folder, &cause))
        };
        self.file.get_or_init(create).as_ref().map_err(Error::clone)
    }

    fn allocate(&self) -> u64 {
        let mut extents = lock(&self.extents);
        extents.free.pop().unwrap_or_else(|| {
            extents.end += EXTENT;
            extents.end - EXTENT
        })
    }
}

/// A log of bytes in the scratch file, written at the end, read anywhere and discarded from the front.
pub(crate) struct ScratchLog {
    disk: Arc<ScratchFile>,
    extents: VecDeque<u64>,
    /// How many extents have left the front.
    discarded: u64,
    len: u64,
}

impl ScratchLog {
    pub fn new(disk: &Arc<ScratchFile>) -> Self {
        Self { disk: disk.clone(), extents: VecDeque::new(), discarded: 0, len: 0 }
    }

    /// The offset of the next byte to be written.
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let end = self.len + bytes.len() as u64;
        while (self.discarded + self.extents.len() as u64) * EXTENT < end {
            self.extents.push_back(self.disk.allocate());
        }
        for (place, part) in self.places(self.len, bytes.len()) {
            write_at(self.disk.file()?, &bytes[part], place)
                .map_err(|cause| Error::io("write to the scratch file in", &self.disk.folder, &cause))?;
        }
        self.len = end;
        Ok(())
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        for (place, part) in self.places(offset, bytes.len()) {
            read_at(self.disk.file()?, &mut bytes[part], place)
                .map_err(|cause| Error::io("read the scratch file in", &self.disk.folder, &cause))?;
        }
        Ok(())
    }

    /// Where in the file each part of `len` bytes at `offset` is.
    fn places(&self, offset: u64, len: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            (done < len).then(|| {
                let (start, at) = (done, offset + done as u64);
                done = len.min(done + (EXTENT - at % EXTENT) as usize);
                let extent = self.extents[(at / EXTENT - self.discarded) as usize];
                (extent + at % EXTENT, start..done)
            })
        })
    }

    /// Lets other logs have the room of the bytes before `offset`.
    pub fn discard_before(&mut self, offset: u64) {
        let count = (offset / EXTENT).saturating_sub(self.discarded);
        if count > 0 {
            self.discarded += count;
            let extents = self.extents.drain(..count as usize);
            lock(&self.disk.extents).free.extend(extents);
        }
    }
}

impl Drop for ScratchLog {
    fn drop(&mut self) {
        // The free list is a stack, so the next log gets these in their order.
        (lock(&self.disk.extents).free).extend(self.extents.iter().rev());
    }
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], place: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, place)
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, place)
}

#[cfg(windows)]
fn write_at(file: &File, bytes: &[u8], place: u64) -> io::Result<()> {
    let written = std::os::windows::fs::FileExt::seek_write(file, bytes, place)?;
    (written == bytes.len()).then_some(()).ok_or(io::ErrorKind::WriteZero.into())
}

#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], place: u64) -> io::Result<()> {
    let read = std::os::windows::fs::FileExt::seek_read(file, bytes, place)?;
    (read == bytes.len()).then_some(()).ok_or(io::ErrorKind::UnexpectedEof.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tapes_keep_their_bytes_apart_and_reuse_discarded_room() {
        let disk = ScratchFile::new(std::env::temp_dir());
        let mut logs = [ScratchLog::new(&disk), ScratchLog::new(&disk)];
        let part = |seed: usize| -> Vec<u8> { (0..300_001).map(|at| (at % 251 + seed) as u8).collect() };
        for turn in 0..20 {
            let log = &mut logs[turn % 2];
            let offset = log.len();
            log.append(&part(turn)).unwrap();
            if let Some(earlier) = turn.checked_sub(2) {
                let mut bytes = part(0);
                log.read(offset - bytes.len() as u64, &mut bytes).unwrap();
                assert!(bytes == part(earlier));
            }
            log.discard_before(offset);
        }
        assert!(lock(&disk.extents).end <= 8 * EXTENT);
    }
}
