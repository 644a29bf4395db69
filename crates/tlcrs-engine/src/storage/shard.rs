//! One range of fingerprints: a table in memory, and sorted runs on the disk.
//!
//! A key may be in several of them. The search asks the table only, so whatever it is about to ask
//! for is first paged in from the runs into the table.

use std::sync::Arc;

use crate::options::Limits;
use crate::outcome::{Abort, Error};
use crate::storage::key::{Key, Layout, SeenEntry};
use crate::storage::scratch::ScratchFile;
use crate::storage::sorted_run::{RunCursor, RunWriter, SortedRun};
use crate::storage::table::{SLOTS, Table};

/// The limits are looked at once in this many entries.
const POLL: usize = 1 << 16;

#[repr(align(128))]
pub(crate) struct Shard {
    pub table: Table,
    /// Each is more than twice as long as the next.
    runs: Vec<SortedRun>,
    layout: Layout,
    disk: Arc<ScratchFile>,
}

impl Shard {
    pub(super) fn new(table: Table, layout: Layout, disk: &Arc<ScratchFile>) -> Self {
        Self { table, runs: Vec::new(), layout, disk: disk.clone() }
    }

    pub(super) fn index_bytes(&self) -> usize {
        self.runs.iter().map(SortedRun::bytes).sum()
    }

    pub(super) fn writer(&self) -> RunWriter {
        RunWriter::new(&self.disk, self.layout)
    }

    pub(super) fn add(&mut self, run: RunWriter) -> Result<(), Error> {
        self.runs.push(run.finish()?);
        Ok(())
    }

    /// Brings into the table those of some ascending keys that are on the disk.
    pub fn page_in(&mut self, keys: &[Key]) -> Result<(), Error> {
        let mut cursors = cursors(&self.runs);
        for &key in keys {
            if let Some(entry) = find(&mut cursors, key)? {
                self.table.restore(entry);
            }
        }
        Ok(())
    }

    /// Leaves in the table just those of its keys that are on the disk, found in one sweep.
    pub(super) fn retain_on_disk(&mut self, buckets: usize, limits: &Limits) -> Result<(), Abort> {
        let (mut cursors, mut found) = (cursors(&self.runs), self.writer());
        let swept = self.table.sorted(|window| {
            for wanted in window {
                if let Some(entry) = find(&mut cursors, wanted.key)? {
                    found.push(entry)?;
                }
            }
            limits.check()
        });
        self.table.clear(buckets);
        swept?;
        let found = found.finish()?;
        // Ascending keys would crowd into the front of a table that grows on the way.
        self.table.reserve(found.len() / (SLOTS - 1) + 1);
        let mut cursor = found.cursor();
        while let Some(entry) = cursor.peek()? {
            self.table.restore(entry);
            cursor.advance();
        }
        Ok(())
    }

    /// Moves the table to the disk, merged with the shorter runs, and leaves it this many buckets.
    /// After an abort nothing has changed.
    pub(super) fn flush(&mut self, buckets: usize, limits: &Limits) -> Result<(), Abort> {
        let (mut kept, mut len) = (self.runs.len(), self.table.len());
        if len > 0 {
            while kept > 0 && self.runs[kept - 1].len() <= 2 * len {
                kept -= 1;
                len += self.runs[kept].len();
            }
            let (mut writer, mut written) = (self.writer(), 0_usize);
            merge::<Abort>(&self.table, &self.runs[kept..], |entry| {
                written += 1;
                if written.is_multiple_of(POLL) {
                    limits.check()?;
                }
                Ok(writer.push(entry)?)
            })?;
            let run = writer.finish()?;
            self.runs.truncate(kept);
            self.runs.push(run);
        }
        self.table.clear(buckets);
        Ok(())
    }

    /// Hands on each entry once, in ascending order.
    pub fn entries(&self, take: impl FnMut(SeenEntry) -> Result<(), Error>) -> Result<(), Error> {
        merge(&self.table, &self.runs, take)
    }

    /// The number of a state, wherever it is kept.
    pub fn number(&self, key: Key) -> Result<Option<u32>, Error> {
        match self.table.number(key) {
            None => Ok(find(&mut cursors(&self.runs), key)?.map(|entry| entry.number)),
            known => Ok(known),
        }
    }
}

/// The newest run comes first, since most steps lead to recent states.
fn cursors(runs: &[SortedRun]) -> Vec<RunCursor<'_>> {
    runs.iter().rev().map(SortedRun::cursor).collect()
}

#[inline]
fn find(cursors: &mut [RunCursor<'_>], key: Key) -> Result<Option<SeenEntry>, Error> {
    for cursor in cursors {
        if let Some(entry) = cursor.find(key)? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// Hands on the merged of a table and some runs, in ascending order.
fn merge<E: From<Error>>(
    table: &Table,
    runs: &[SortedRun],
    mut take: impl FnMut(SeenEntry) -> Result<(), E>,
) -> Result<(), E> {
    let mut merged = MergedRuns::new(runs)?;
    table.sorted::<E>(|window| {
        for &entry in window {
            while let Some(stored) = merged.next_if(|stored| stored.key <= entry.key)? {
                if stored.key != entry.key {
                    take(stored)?;
                }
            }
            take(entry)?;
        }
        Ok(())
    })?;
    while let Some(stored) = merged.next_if(|_| true)? {
        take(stored)?;
    }
    Ok(())
}

/// Several runs, read as one.
struct MergedRuns<'r> {
    cursors: Vec<RunCursor<'r>>,
    least: Option<SeenEntry>,
}

impl<'r> MergedRuns<'r> {
    fn new(runs: &'r [SortedRun]) -> Result<Self, Error> {
        let (cursors, least) = (cursors(runs), None);
        let mut merged = Self { cursors, least };
        merged.step()?;
        Ok(merged)
    }

    #[inline]
    fn next_if(&mut self, wanted: impl Fn(&SeenEntry) -> bool) -> Result<Option<SeenEntry>, Error> {
        let next = self.least.filter(wanted);
        if next.is_some() {
            self.step()?;
        }
        Ok(next)
    }

    #[inline]
    fn step(&mut self) -> Result<(), Error> {
        let last = self.least.take().map(|entry| entry.key);
        for cursor in &mut self.cursors {
            let mut head = cursor.peek()?;
            if head.is_some_and(|head| Some(head.key) == last) {
                cursor.advance();
                head = cursor.peek()?;
            }
            if head.is_some_and(|head| self.least.is_none_or(|least| head.key < least.key)) {
                self.least = head;
            }
        }
        Ok(())
    }
}
