//! Reading a checkpoint. Every number is checked, so that no file can crash the search.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use super::records::{Fields, Kind, Reader, check, unreadable};
use super::{CHECKPOINT_FILE, Refusal, Stage, Totals};
use crate::crew::Crew;
use crate::liveness::{Fragment, Labels, Link, MOST_NODES};
use crate::replay::Replay;
use crate::search::Tally;
use crate::storage::{Block, Entry, Key, Links, Setback, Storage};
use crate::{Counts, Error, Fingerprint, Options, OutDegree, System, Worker};

/// No total of a real search comes near this, and sums of such totals do not overflow.
const LARGEST_TOTAL: u64 = 1 << 54;

/// Fills an empty storage from the checkpoint in a folder.
pub(crate) fn read(
    folder: &Path,
    system: &impl System,
    options: &Options,
    storage: &mut Storage,
    crew: &mut Crew,
) -> Result<Totals, Setback> {
    let path = folder.join(CHECKPOINT_FILE);
    let mut attempt = || {
        let file = File::open(&path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let records = Reader::new(BufReader::new(file))?;
        Restorer {
            records,
            system,
            options,
            storage,
            crew,
        }
        .all(size)
    };
    attempt().map_err(|trouble| match trouble {
        Trouble::Refused(cause) => Error::Recovery {
            path: path.into(),
            cause: cause.into(),
        }
        .into(),
        Trouble::Other(setback) => setback,
    })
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
        self.identity()?;
        let totals = self.totals(size)?;
        let (stage, counts) = (totals.stage, totals.stage.counts);
        self.states(Kind::Initial, counts.initial, |storage, _, block| {
            storage.keep_initial(block)
        })?;
        self.states(Kind::Queue, counts.queued, |storage, before, block| {
            storage.queue.push(stage.expanded + before, block);
        })?;
        self.links(&stage)?;
        self.graph(&stage)?;
        self.seen(counts.distinct)?;
        self.records.finish()?;
        self.spot_check(&stage)?;
        Ok(totals)
    }

    /// Shows that steps, fingerprints and labels mean what they meant when it was written.
    fn spot_check(&self, stage: &Stage) -> Result<(), Error> {
        const NODES: u32 = 64;
        let mut replay = Replay::new(self.system, self.storage);
        if stage.counts.queued > 0 {
            replay.trace(stage.expanded)?;
            replay.trace(stage.counts.distinct - 1)?;
        }
        let Some(graph) = &self.storage.graph else {
            return Ok(());
        };
        let mut nodes = (0..graph.len()).step_by((graph.len() / NODES + 1) as usize);
        nodes.try_for_each(|node| replay.check_labels(graph, node))
    }

    fn fit(&mut self) -> Result<(), Trouble> {
        let limits = &self.options.limits;
        let fitted =
            Setback::poll(limits).and_then(|()| self.storage.fit(self.system, self.crew, limits));
        fitted.map_err(Trouble::Other)
    }

    fn identity(&mut self) -> Result<(), Refusal> {
        let record = self.records.one(Kind::Identity)?;
        let (mut fields, mut saved) = (Fields(&record), Vec::new());
        while !fields.is_empty() {
            saved.push((fields.text()?.to_owned(), fields.word()?));
        }
        let present = &self.options.checkpoints.identity;
        let changed = present.iter().find(|part| !saved.contains(part));
        match changed.or_else(|| saved.iter().find(|part| !present.contains(part))) {
            Some((name, _)) => Err(Refusal::Changed(name.clone())),
            None => Ok(()),
        }
    }

    fn totals(&mut self, size: u64) -> Result<Totals, Refusal> {
        let record = self.records.one(Kind::Totals)?;
        let (fields, layout) = (&mut Fields(&record), self.storage.seen.layout);
        if [fields.number()?, fields.number()?] != [layout.wide, layout.numbered].map(u64::from) {
            return Err(Refusal::Changed("the kind of search".into()));
        }
        let distinct = fields.below(if layout.numbered {
            MOST_NODES + 1
        } else {
            LARGEST_TOTAL
        })?;
        // Each state has a fingerprint in the file, which thus bounds the memory that it can ask for.
        if distinct > size / 8 {
            return Err(Refusal::Truncated);
        }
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
        let in_level =
            stage.expanded <= stage.level_end && (stage.level == 0) == (stage.level_end == 0);
        check(in_level, "its totals disagree")?;
        stage.counts.queued = distinct - stage.expanded;
        let (constrained, mut tally) = (fields.below(2)? == 1, Tally::default());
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
        Ok(Totals {
            stage,
            constrained,
            tally,
        })
    }

    /// Reads `count` states. `keep` gets each block, and how many states came before it.
    fn states(
        &mut self,
        kind: Kind,
        count: u64,
        keep: impl Fn(&mut Storage, u64, Arc<Block>),
    ) -> Result<(), Trouble> {
        let (mut worker, mut block, mut done) = (self.system.worker(), Block::default(), 0);
        while let Some(record) = self.records.next(kind)? {
            let mut fields = Fields(&record);
            let len = fields.below(count - done + 1)?;
            let fingerprints: Vec<_> = (0..len).map(|_| fields.word()).collect::<Result<_, _>>()?;
            let (mut fingerprints, mut surplus) = (fingerprints.into_iter(), false);
            let sound = worker.import(fields.0, &mut |state| match fingerprints.next() {
                Some(fingerprint) => block.push((Fingerprint(fingerprint), state)),
                None => surplus = true,
            });
            check(
                sound && !surplus && fingerprints.len() == 0,
                "a state is malformed",
            )?;
            keep(self.storage, done, block.take().into());
            done += len;
            self.fit()?;
        }
        Ok(check(done == count, "states are missing")?)
    }

    fn links(&mut self, stage: &Stage) -> Result<(), Trouble> {
        let (mut number, mut parent) = (stage.counts.initial, 0);
        while let Some(record) = self.records.next(Kind::Links)? {
            let (mut fields, mut links) = (Fields(&record), Links::default());
            while !fields.is_empty() {
                parent += fields.below(number.min(stage.expanded) - parent)?;
                links.push(parent, fields.below(u32::MAX.into())? as u32);
                number += 1;
            }
            self.storage.trail.append(links);
            self.fit()?;
        }
        Ok(check(number == stage.counts.distinct, "links are missing")?)
    }

    fn graph(&mut self, stage: &Stage) -> Result<(), Trouble> {
        let Some(graph) = &self.storage.graph else {
            return Ok(());
        };
        let state_labels = labels(&self.records.one(Kind::Labels)?, &graph.state_labels)?;
        let step_labels = labels(&self.records.one(Kind::Labels)?, &graph.step_labels)?;
        let mut node = 0;
        while let Some(record) = self.records.next(Kind::Nodes)? {
            let (mut fields, mut fragment, first) = (Fields(&record), Fragment::default(), node);
            while !fields.is_empty() {
                let label = fields.below(state_labels)? as u32;
                let links = (0..fields.number()?).map(|_| {
                    let target = (fields.below(stage.counts.distinct + 1)? as u32).wrapping_sub(1);
                    let label = fields.below(step_labels)? as u32;
                    Ok(Link { target, label })
                });
                let links: Vec<_> = links.collect::<Result<_, Refusal>>()?;
                let stutters = links
                    .first()
                    .is_some_and(|link| u64::from(link.target) == node);
                check(stutters, "a node cannot stutter")?;
                fragment.push(label, &links);
                node += 1;
            }
            if let Some(graph) = &mut self.storage.graph {
                graph.append(fragment, (node - first) as usize);
            }
            self.fit()?;
        }
        Ok(check(node == stage.expanded, "nodes are missing")?)
    }

    fn seen(&mut self, distinct: u64) -> Result<(), Trouble> {
        self.storage
            .expect_keys(distinct as usize, self.system)
            .map_err(Trouble::Other)?;
        let layout = self.storage.seen.layout;
        let mut loader = self.storage.seen.loader(distinct as usize, self.crew);
        let (mut last, mut count) = (None, 0);
        while let Some(record) = self.records.next(Kind::Seen)? {
            let mut fields = Fields(&record);
            while !fields.is_empty() {
                let key = Key {
                    fingerprint: Fingerprint(fields.word()?),
                    extension: if layout.wide { fields.word()? } else { 0 },
                };
                let number = if layout.numbered {
                    fields.below(distinct)? as u32
                } else {
                    0
                };
                check(
                    last.replace(key) < Some(key),
                    "the fingerprints are out of order",
                )?;
                loader.push(Entry { key, number })?;
                count += 1;
            }
            Setback::poll(&self.options.limits).map_err(Trouble::Other)?;
        }
        loader.close()?;
        Ok(check(count == distinct, "fingerprints are missing")?)
    }
}

/// Numbers the labels of a record as they were numbered, and says how many there are.
fn labels(record: &[u8], labels: &Labels) -> Result<u64, Refusal> {
    let mut fields = Fields(record);
    if fields.number()? != labels.predicates.into() {
        return Err(Refusal::Changed(
            "the way in which the properties are checked".into(),
        ));
    }
    let count = fields.number()?;
    for number in 0..count {
        let label: Vec<_> = (0..labels.words())
            .map(|_| fields.word())
            .collect::<Result<_, _>>()?;
        check(
            u64::from(labels.number(&label)) == number,
            "a label comes twice",
        )?;
    }
    Ok(count)
}
