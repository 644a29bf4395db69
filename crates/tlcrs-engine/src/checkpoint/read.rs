//! Reading a checkpoint. Every number is checked, so that no file can crash the search.

use std::collections::VecDeque;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

use super::header::Header;
use super::records::{Fields, Kind, Reader, check, unreadable};
use super::{LARGEST_TOTAL, Refusal, Stage, Totals, share};
use crate::crew::Crew;
use crate::liveness::{Fragment, MOST_NODES, Numbering};
use crate::replay::Replay;
use crate::search::Tally;
use crate::storage::{Block, Entry, Key, Links, Queue, Setback, Storage, length};
use crate::{Counts, Error, Fingerprint, Options, OutDegree, System};

/// Fills an empty storage from a checkpoint.
pub(crate) fn read(
    path: &Path,
    system: &impl System,
    options: &Options,
    storage: &mut Storage,
    crew: &mut Crew,
) -> Result<Totals, Setback> {
    let mut attempt = || {
        let (header, records) = Header::open(path)?;
        header.check_identity(&options.checkpoints.identity)?;
        check(!header.outdated, "it was replaced while it was read")?;
        if let Some(inputs) = system.inputs() {
            inputs.adopt(header.inputs).map_err(Refusal::Changed)?;
        }
        let size = path.metadata().map_err(unreadable)?.len();
        Restorer { records, system, options, storage, crew }.all(size)
    };
    attempt().map_err(|trouble| match trouble {
        Trouble::Refused(cause) => Error::Recovery { path: path.into(), cause: cause.into() }.into(),
        Trouble::Other(setback) => setback,
    })
}

/// The nodes, of so many, whose labels are checked.
pub(crate) fn sample(nodes: u32) -> impl Iterator<Item = u32> + Clone {
    const SIZE: u32 = 64;
    (0..nodes).step_by((nodes / SIZE + 1) as usize)
}

enum Trouble {
    Refused(Refusal),
    Other(Setback),
}

impl From<Refusal> for Trouble {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        match error {
            Error::Unrepeatable => Refusal::Unrepeatable.into(),
            error => Self::Other(error.into()),
        }
    }
}

struct Restorer<'a, S> {
    records: Reader<BufReader<File>>,
    system: &'a S,
    options: &'a Options,
    storage: &'a mut Storage,
    crew: &'a mut Crew,
}

impl<S: System> Restorer<'_, S> {
    fn all(mut self, size: u64) -> Result<Totals, Trouble> {
        let totals = self.totals()?;
        let (stage, counts) = (totals.stage, totals.stage.counts);
        let (mut keys, mut links) = (counts.distinct, counts.distinct - counts.initial);
        let mut waiting = VecDeque::from_iter(Some(stage.expanded..counts.distinct));
        if let Some(own) = &mut self.storage.share {
            share::read(&self.records.one(Kind::Share)?, own, &stage)?;
            (keys, links) = (own.keys, own.links());
            waiting = own.held(stage.expanded..counts.distinct).collect();
        }
        // Each key is in the file, which thus bounds the memory that it can ask for.
        if keys > size / 8 {
            return Err(Refusal::Truncated.into());
        }
        self.states(Kind::Initial, counts.initial, |storage, mut block| storage.keep_initial(block.take().into()))?;
        self.states(Kind::Queue, waiting.iter().map(length).sum(), |storage, block| {
            enqueue(&mut storage.queue, &mut waiting, &block);
        })?;
        self.links(&stage, links)?;
        self.graph(&stage)?;
        self.seen(keys, counts.distinct)?;
        self.records.finish()?;
        // Several hosts can do this only together.
        if self.storage.share.is_none() {
            self.spot_check(&stage)?;
        }
        Ok(totals)
    }

    /// Shows that steps, fingerprints and labels mean what they meant when it was written.
    fn spot_check(&self, stage: &Stage) -> Result<(), Error> {
        let mut replay = Replay::new(self.system, self.storage);
        if stage.counts.queued > 0 {
            replay.trace(stage.expanded)?;
            replay.trace(stage.counts.distinct - 1)?;
        }
        let Some(graph) = &self.storage.graph else {
            return Ok(());
        };
        sample(graph.len()).try_for_each(|node| replay.check_labels(graph, node))
    }

    fn fit(&mut self) -> Result<(), Trouble> {
        let limits = &self.options.limits;
        let fitted = Setback::poll(limits).and_then(|()| self.storage.fit(self.system, self.crew, limits));
        fitted.map_err(Trouble::Other)
    }

    fn totals(&mut self) -> Result<Totals, Refusal> {
        let record = self.records.one(Kind::Totals)?;
        let (fields, layout) = (&mut Fields(&record), self.storage.seen.layout);
        if [fields.number()?, fields.number()?] != [layout.wide, layout.numbered].map(u64::from) {
            return Err(Refusal::Changed("the kind of search".into()));
        }
        let distinct = fields.below(if layout.numbered { MOST_NODES + 1 } else { LARGEST_TOTAL })?;
        let (states, levels) = (distinct + 1, (distinct + 1).min(u32::MAX.into()));
        let mut stage = Stage {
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
        let in_level = stage.expanded <= stage.level_end && (stage.level == 0) == (stage.level_end == 0);
        check(in_level, "its totals disagree")?;
        stage.counts.queued = distinct - stage.expanded;
        let (constrained, mut tally) = (fields.flag()?, Tally::default());
        tally.states = fields.number()?;
        for count in &mut tally.degrees {
            *count = fields.below(states)?;
        }
        if !fields.is_empty() {
            stage.out_degree = OutDegree {
                average: fields.number()?,
                minimum: fields.number()?,
                maximum: fields.number()?,
                percentile_95: fields.number()?,
            };
        }
        Ok(Totals { stage, constrained, tally })
    }

    /// Reads `count` states. `keep` gets each block.
    fn states(&mut self, kind: Kind, count: u64, mut keep: impl FnMut(&mut Storage, Block)) -> Result<(), Trouble> {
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

    fn links(&mut self, stage: &Stage, count: u64) -> Result<(), Trouble> {
        let (mut number, mut parent) = (stage.counts.initial, 0);
        // One host's links are those of later states than their places suggest.
        let least_bound = self.storage.share.as_ref().map_or(0, |_| stage.expanded);
        while let Some(record) = self.records.next(Kind::Links)? {
            let (mut fields, mut links) = (Fields(&record), Links::default());
            while !fields.is_empty() {
                parent += fields.below(number.clamp(least_bound, stage.expanded) - parent)?;
                links.push(parent, fields.below(u32::MAX.into())? as u32);
                number += 1;
            }
            self.storage.trail.append(links);
            self.fit()?;
        }
        Ok(check(number == stage.counts.initial + count, "links are missing")?)
    }

    fn graph(&mut self, stage: &Stage) -> Result<(), Trouble> {
        let Some(graph) = &self.storage.graph else {
            return Ok(());
        };
        let mut numbering = Numbering::default();
        for (labels, numbers) in [&graph.state_labels, &graph.step_labels].into_iter().zip(&mut numbering) {
            labels.read(&mut Fields(&self.records.one(Kind::Labels)?), numbers)?;
        }
        let mut node = 0;
        while let Some(record) = self.records.next(Kind::Nodes)? {
            let fragment = Fragment::read(&mut Fields(&record), node, stage.counts.distinct, &numbering)?;
            let len = fragment.len();
            node += len as u64;
            if let Some(graph) = &mut self.storage.graph {
                graph.append(fragment, len);
            }
            self.fit()?;
        }
        let leads = self.storage.share.as_ref().is_none_or(|share| share.seat.leads());
        Ok(check(node == if leads { stage.expanded } else { 0 }, "nodes are missing")?)
    }

    fn seen(&mut self, keys: u64, distinct: u64) -> Result<(), Trouble> {
        self.storage.expect_keys(keys as usize, self.system).map_err(Trouble::Other)?;
        let layout = self.storage.seen.layout;
        let mut loader = self.storage.seen.loader(keys as usize, self.crew);
        let (mut last, mut count) = (None, 0);
        while let Some(record) = self.records.next(Kind::Seen)? {
            let mut fields = Fields(&record);
            while !fields.is_empty() {
                let key = Key {
                    fingerprint: Fingerprint(fields.word()?),
                    extension: if layout.wide { fields.word()? } else { 0 },
                };
                let number = if layout.numbered { fields.below(distinct)? as u32 } else { 0 };
                check(last.replace(key) < Some(key), "the fingerprints are out of order")?;
                loader.push(Entry { key, number })?;
                count += 1;
            }
            Setback::poll(&self.options.limits).map_err(Trouble::Other)?;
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
