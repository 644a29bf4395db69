//! Sorted entries on the disk.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::outcome::Error;
use crate::storage::key::{Key, Layout, SeenEntry};
use crate::storage::scratch::{ScratchFile, ScratchLog};

/// The entries in a page, which is the least that is read.
const PAGE: usize = 512;
/// The most pages that are read or written at once.
const MOST_PAGES: usize = 16;
/// Reading this many pages that are not wanted costs less than a second read.
const NEAR: usize = 2;

pub(crate) struct SortedRun {
    layout: Layout,
    log: ScratchLog,
    len: usize,
    /// Fence pointers: the first fingerprint of each page.
    fences: Vec<u64>,
}

impl SortedRun {
    pub fn len(&self) -> usize {
        self.len
    }

    /// What it holds in memory.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.fences[..])
    }

    pub fn cursor(&self) -> RunCursor<'_> {
        RunCursor { run: self, words: Vec::new(), at: 0, next_page: 0, pages: 0 }
    }
}

pub(crate) struct RunWriter {
    run: SortedRun,
    words: Vec<u64>,
}

impl RunWriter {
    pub fn new(disk: &Arc<ScratchFile>, layout: Layout) -> Self {
        let run = SortedRun { layout, log: ScratchLog::new(disk), len: 0, fences: Vec::new() };
        let words = Vec::new();
        Self { run, words }
    }

    /// Adds an entry that is greater than the last.
    #[inline]
    pub fn push(&mut self, entry: SeenEntry) -> Result<(), Error> {
        if self.run.len.is_multiple_of(PAGE) {
            if self.run.fences.len().is_multiple_of(MOST_PAGES) {
                self.write()?;
            }
            self.run.fences.push(entry.key.fingerprint.0);
        }
        self.run.layout.write(entry, &mut self.words);
        self.run.len += 1;
        Ok(())
    }

    fn write(&mut self) -> Result<(), Error> {
        self.run.log.append(cast_slice(&self.words))?;
        self.words.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<SortedRun, Error> {
        self.write()?;
        self.run.fences.shrink_to_fit();
        Ok(self.run)
    }
}

/// Goes through a run once, forwards. It reads long stretches where much is wanted, and skips the
/// pages where nothing is.
pub(crate) struct RunCursor<'r> {
    run: &'r SortedRun,
    words: Vec<u64>,
    at: usize,
    next_page: usize,
    /// How many pages the last read took.
    pages: usize,
}

impl RunCursor<'_> {
    fn load(&mut self, page: usize) -> Result<(), Error> {
        self.pages = match page - self.next_page <= NEAR {
            true => (2 * self.pages).clamp(1, MOST_PAGES),
            false => 1,
        };
        (self.at, self.next_page) = (0, page + self.pages);
        let words_before = |page: usize| (page * PAGE).min(self.run.len) * self.run.layout.words();
        let start = words_before(page);
        self.words.resize(words_before(self.next_page) - start, 0);
        (self.run.log).read(8 * start as u64, cast_slice_mut(&mut self.words))
    }

    #[inline]
    pub fn peek(&mut self) -> Result<Option<SeenEntry>, Error> {
        if self.at == self.words.len() {
            if self.next_page >= self.run.fences.len() {
                return Ok(None);
            }
            self.load(self.next_page)?;
        }
        Ok(Some(self.run.layout.read(&self.words[self.at..])))
    }

    /// Steps over the entry that `peek` has shown.
    #[inline]
    pub fn advance(&mut self) {
        self.at += self.run.layout.words();
    }

    /// The entry with a key, which is no less than the last that was sought.
    #[inline]
    pub fn find(&mut self, key: Key) -> Result<Option<SeenEntry>, Error> {
        let (wanted, width) = (key.fingerprint.0, self.run.layout.words());
        let later = self.run.fences.get(self.next_page..).unwrap_or_default();
        if later.first().is_some_and(|&fence| fence < wanted) {
            self.load(self.next_page + later.partition_point(|&fence| fence < wanted) - 1)?;
        }
        let leap = 8 * width;
        while (self.words.get(self.at + leap)).is_some_and(|&word| word < wanted) {
            self.at += leap;
        }
        while let Some(entry) = self.peek()? {
            if entry.key >= key {
                return Ok((entry.key == key).then_some(entry));
            }
            self.advance();
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::Fingerprint;

    #[test]
    fn keys_are_found_at_any_density_when_fingerprints_straddle_pages() {
        let key = |n: u64| Key { fingerprint: Fingerprint(n / 14), extension: n % 14 };
        let entry = |n: u64| SeenEntry { key: key(n), number: n as u32 };
        let layout = Layout { wide: true, numbered: true };
        let mut writer = RunWriter::new(&ScratchFile::new(std::env::temp_dir()), layout);
        let held = 20..80_000;
        held.clone().step_by(2).for_each(|n| writer.push(entry(n)).unwrap());
        let run = writer.finish().unwrap();
        for step in [1, 3, 1025, 7001, 90_000] {
            let mut cursor = run.cursor();
            for n in (0..100_000).step_by(step) {
                let expected = (held.contains(&n) && n % 2 == 0).then(|| entry(n));
                assert_eq!(cursor.find(key(n)).unwrap(), expected);
            }
        }
    }
}
