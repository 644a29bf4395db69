//! Reading a checkpoint. Every number is checked, so that no file can crash the search.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

use crate::checkpoint::format::{LARGEST_TOTAL, Refusal};
use crate::checkpoint::header::Header;
use crate::checkpoint::partition::read_partition;
use crate::checkpoint::records::{Kind, Reader, unreadable};
use crate::encoding::{Decoder, check};
use crate::liveness::graph::{Fragment, MOST_NODES};
use crate::liveness::portable::Numbering;
use crate::options::Options;
use crate::outcome::{Abort, Error, OutDegree};
use crate::statistics::{Progress, Statistics, Totals};
use crate::storage::key::{Key, SeenEntry};
use crate::storage::parents::LinkBatch;
use crate::storage::partition::length;
use crate::storage::queue::{Block, Queue};
use crate::storage::store::Storage;
use crate::system::{Counts, Fingerprint, System};
use crate::thread_pool::ThreadPool;

/// Fills an empty storage from a checkpoint.
pub(crate) fn read_checkpoint(
    path: &Path,
    system: &impl System,
    options: &Options,
    storage: &mut Storage,
    pool: &mut ThreadPool,
) -> Result<Totals, Abort> {
    let mut attempt = || {
        let (header, records) = Header::open(path)?;
        header.check_identity(&options.checkpoints.identity)?;
        check(!header.outdated, "it was replaced while it was read")?;
        if let Some(inputs) = system.inputs() {
            inputs.adopt(header.inputs).map_err(Refusal::Changed)?;
        }
        let size = path.metadata().map_err(unreadable)?.len();
        Restorer { records, system, options, storage, pool }.all(size)
    };
    attempt().map_err(|error| match error {
        RestoreError::Refused(cause) => Error::recovery(path, cause).into(),
        RestoreError::Other(abort) => abort,
    })
}

enum RestoreError {
    Refused(Refusal),
    Other(Abort),
}

impl From<Refusal> for RestoreError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for RestoreError {
    fn from(error: Error) -> Self {
        Self::Other(error.into())
    }
}

struct Restorer<'a, S> {
    records: Reader<BufReader<File>>,
    system: &'a S,
    options: &'a Options,
    storage: &'a mut Storage,
    pool: &'a mut ThreadPool,
}

impl<S: System> Restorer<'_, S> {
    fn all(mut self, size: u64) -> Result<Totals, RestoreError> {
        let totals = self.totals()?;
        let (progress, counts) = (totals.progress, totals.progress.counts);
        let partition = &mut self.storage.partition;
        if partition.stamp.is_some() {
            read_partition(&self.records.one(Kind::Partition)?, partition, &progress)?;
        } else {
            partition.keys = counts.distinct;
            partition.add_found(counts.initial..counts.distinct);
            partition.add_waiting(0, progress.expanded..counts.distinct);
        }
        let (keys, links) = (partition.keys, partition.links());
        let mut waiting: VecDeque<_> = partition.held(progress.expanded..counts.distinct).collect();
        // Each key is in the file, which thus bounds the memory that it can ask for.
        if keys > size / 8 {
            return Err(Refusal::Truncated.into());
        }
        self.states(Kind::Initial, counts.initial, |storage, mut block| storage.keep_initial(block.take().into()))?;
        self.states(Kind::Queue, waiting.iter().map(length).sum(), |storage, block| {
            enqueue(&mut storage.queue, &mut waiting, &block);
        })?;
        self.links(&progress, links)?;
        self.graph(&progress)?;
        self.seen(keys, counts.distinct)?;
        self.records.finish()?;
        Ok(totals)
    }

    fn fit(&mut self) -> Result<(), RestoreError> {
        let limits = &self.options.limits;
        limits.check().and_then(|()| self.storage.fit(self.system, self.pool, limits)).map_err(RestoreError::Other)
    }

    fn totals(&mut self) -> Result<Totals, Refusal> {
        let record = self.records.one(Kind::Totals)?;
        let (fields, layout) = (&mut Decoder(&record), self.storage.seen.layout);
        if [fields.number()?, fields.number()?] != [layout.wide, layout.numbered].map(u64::from) {
            return Err(Refusal::Changed("the kind of search".into()));
        }
        let distinct = fields.below(if layout.numbered { MOST_NODES + 1 } else { LARGEST_TOTAL })?;
        let (states, levels) = (distinct + 1, (distinct + 1).min(u32::MAX.into()));
        let mut progress = Progress {
            counts: Counts {
                distinct,
                generated: fields.below(LARGEST_TOTAL)?,
                initial: fields.below(states)?,
                depth: fields.below(levels)? as u32,
                queued: 0,
            },
            expanded: fields.below(states)?,
            level: fields.below(levels)? as u32,
            level_end: fields.below(states)?,
            next_check: fields.number()?,
            out_degree: OutDegree::default(),
        };
        let in_level = progress.expanded <= progress.level_end && (progress.level == 0) == (progress.level_end == 0);
        check(in_level, "its totals disagree")?;
        progress.counts.queued = distinct - progress.expanded;
        let mut statistics = Statistics::default();
        (statistics.constrained, statistics.states) = (fields.flag()?, fields.number()?);
        for count in &mut statistics.degrees {
            *count = fields.below(states)?;
        }
        if !fields.is_empty() {
            progress.out_degree = OutDegree {
                average: fields.number()?,
                minimum: fields.number()?,
                maximum: fields.number()?,
                percentile_95: fields.number()?,
            };
        }
        Ok(Totals { progress, statistics })
    }

    /// Reads `count` states. `keep` gets each block.
    fn states(
        &mut self,
        kind: Kind,
        count: u64,
        mut keep: impl FnMut(&mut Storage, Block),
    ) -> Result<(), RestoreError> {
        let (mut worker, mut done) = (self.system.worker(), 0);
        while let Some(record) = self.records.next(kind)? {
            let block = Block::import(&mut worker, &record)?;
            done += block.len() as u64;
            check(done <= count, "a number is out of range")?;
            keep(self.storage, block);
            self.fit()?;
        }
        Ok(check(done == count, "states are missing")?)
    }

    fn links(&mut self, progress: &Progress, count: u64) -> Result<(), RestoreError> {
        let (mut number, mut parent) = (progress.counts.initial, 0);
        // A parent comes before its child. On one of several hosts, `number` is less than the child's.
        let least_bound = if self.storage.partition.rank.hosts > 1 { progress.expanded } else { 0 };
        while let Some(record) = self.records.next(Kind::Links)? {
            let (mut fields, mut links) = (Decoder(&record), LinkBatch::default());
            while !fields.is_empty() {
                parent += fields.below(number.clamp(least_bound, progress.expanded) - parent)?;
                links.push(parent, fields.below(u32::MAX.into())? as u32);
                number += 1;
            }
            self.storage.parents.append(links);
            self.fit()?;
        }
        Ok(check(number == progress.counts.initial + count, "links are missing")?)
    }

    fn graph(&mut self, progress: &Progress) -> Result<(), RestoreError> {
        let Some(graph) = &self.storage.graph else {
            return Ok(());
        };
        let mut numbering = Numbering::default();
        for (labels, numbers) in [&graph.state_labels, &graph.step_labels].into_iter().zip(&mut numbering) {
            labels.read(&mut Decoder(&self.records.one(Kind::Labels)?), numbers)?;
        }
        let mut node = 0;
        while let Some(record) = self.records.next(Kind::Nodes)? {
            let fragment = Fragment::read(&mut Decoder(&record), node, progress.counts.distinct, &numbering)?;
            let len = fragment.len();
            node += len as u64;
            if let Some(graph) = &mut self.storage.graph {
                graph.append(fragment, len);
            }
            self.fit()?;
        }
        let leads = self.storage.partition.rank.leads();
        Ok(check(node == if leads { progress.expanded } else { 0 }, "nodes are missing")?)
    }

    fn seen(&mut self, keys: u64, distinct: u64) -> Result<(), RestoreError> {
        self.storage.expect_keys(keys as usize, self.system).map_err(RestoreError::Other)?;
        let layout = self.storage.seen.layout;
        let mut loader = self.storage.seen.loader(keys as usize, self.pool);
        let (mut last, mut count) = (None, 0);
        while let Some(record) = self.records.next(Kind::Seen)? {
            let mut fields = Decoder(&record);
            while !fields.is_empty() {
                let key = Key {
                    fingerprint: Fingerprint(fields.word()?),
                    extension: if layout.wide { fields.word()? } else { 0 },
                };
                let number = if layout.numbered { fields.below(distinct)? as u32 } else { 0 };
                check(last.replace(key) < Some(key), "the fingerprints are out of order")?;
                loader.push(SeenEntry { key, number })?;
                count += 1;
            }
            self.options.limits.check().map_err(RestoreError::Other)?;
        }
        loader.close()?;
        Ok(check(count == keys, "fingerprints are missing")?)
    }
}

/// Gives a block's states the first of the `waiting` numbers, of which there are enough.
fn enqueue(queue: &mut Queue, waiting: &mut VecDeque<Range<u64>>, block: &Block) {
    let (mut done, all) = (0, block.len() as u64);
    while let Some(numbers) = waiting.front_mut().filter(|_| done < all) {
        let len = length(numbers).min(all - done);
        queue.push(numbers.start, block.part(done..done + len).into());
        (numbers.start, done) = (numbers.start + len, done + len);
        if numbers.is_empty() {
            waiting.pop_front();
        }
    }
}
