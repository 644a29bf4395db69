//! Writing a checkpoint.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::checkpoint::partition::write_partition;
use crate::checkpoint::records::{Kind, Writer};
use crate::encoding::{write_bytes, write_numbers};
use crate::liveness::graph::Graph;
use crate::liveness::links::LinkReader;
use crate::liveness::portable::write_node;
use crate::outcome::Error;
use crate::statistics::Totals;
use crate::storage::parents::ParentLinks;
use crate::storage::queue::{Block, Queue};
use crate::storage::seen::SeenSet;
use crate::storage::store::Storage;
use crate::system::{System, Worker};

/// Replaces the checkpoint of this name in a folder. The old one stays until the new one is on the disk.
pub(crate) fn write_checkpoint(
    folder: &Path,
    name: &str,
    identity: &[(String, u64)],
    system: &impl System,
    storage: &Storage,
    totals: &Totals,
) -> Result<(), Error> {
    let partial = folder.join(format!("{name}.partial"));
    let failed = |cause: io::Error| Error::io("write a checkpoint in", folder, &cause);
    let attempt = || {
        fs::create_dir_all(folder).map_err(failed)?;
        let file = File::create(&partial).map_err(failed)?;
        let out = Writer::new(&file).map_err(failed)?;
        Saver { out, failed: &failed }.all(identity, system, storage, totals)?;
        file.sync_all().map_err(failed)?;
        drop(file);
        fs::rename(&partial, folder.join(name)).map_err(failed)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&partial)))?;
    // Not every system can sync a folder. Without it, a power cut may bring the old checkpoint back.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

struct Saver<'a> {
    out: Writer<&'a File>,
    failed: &'a dyn Fn(io::Error) -> Error,
}

impl Saver<'_> {
    fn all(
        mut self,
        identity: &[(String, u64)],
        system: &impl System,
        storage: &Storage,
        totals: &Totals,
    ) -> Result<(), Error> {
        for (name, digest) in identity {
            write_bytes(&mut self.out.bytes, name.as_bytes());
            self.out.word(*digest);
        }
        self.close(Kind::Identity)?;
        for input in system.inputs().map(|inputs| inputs.after(0)).unwrap_or_default() {
            input.write(&mut self.out.bytes);
        }
        self.close(Kind::Inputs)?;
        self.totals(storage, totals)?;
        if let Some(stamp) = storage.partition.stamp {
            self.out.word(stamp);
            write_partition(&mut self.out.bytes, &storage.partition, &totals.progress);
            self.close(Kind::Partition)?;
        }
        let worker = &mut system.worker();
        self.states(Kind::Initial, worker, &storage.parents.kept, 0)?;
        self.states(Kind::Queue, worker, &storage.queue, totals.progress.expanded)?;
        self.links(&storage.parents)?;
        if let Some(graph) = &storage.graph {
            self.graph(graph)?;
        }
        self.seen(&storage.seen)?;
        self.close(Kind::End)
    }

    fn close(&mut self, kind: Kind) -> Result<(), Error> {
        self.out.close(kind).map_err(self.failed)
    }

    fn close_if_large(&mut self, kind: Kind) -> Result<(), Error> {
        if self.out.is_large() { self.close(kind) } else { Ok(()) }
    }

    fn totals(&mut self, storage: &Storage, totals: &Totals) -> Result<(), Error> {
        let (progress, layout) = (totals.progress, storage.seen.layout);
        let numbers = [
            layout.wide.into(),
            layout.numbered.into(),
            progress.counts.distinct,
            progress.counts.generated,
            progress.counts.initial,
            progress.counts.depth.into(),
            progress.expanded,
            progress.level.into(),
            progress.level_end,
            progress.next_check,
            totals.statistics.constrained.into(),
            totals.statistics.states,
        ];
        let degree = progress.out_degree;
        let summary = [degree.average, degree.minimum, degree.maximum, degree.percentile_95];
        write_numbers(&mut self.out.bytes, numbers.into_iter().chain(totals.statistics.degrees).chain(summary));
        self.close(Kind::Totals)
    }

    /// The states of a queue, from the one numbered `first`.
    fn states(&mut self, kind: Kind, worker: &mut impl Worker, queue: &Queue, first: u64) -> Result<(), Error> {
        let mut batch = Block::default();
        for block in queue.blocks_from(first) {
            let (start, block) = block?;
            for state in block.iter().skip(first.saturating_sub(start) as usize) {
                batch.push(state);
                if batch.is_full() {
                    self.batch(kind, worker, &mut batch)?;
                }
            }
        }
        self.batch(kind, worker, &mut batch)
    }

    fn batch(&mut self, kind: Kind, worker: &mut impl Worker, batch: &mut Block) -> Result<(), Error> {
        batch.export(worker, &mut self.out.bytes);
        batch.clear();
        self.close(kind)
    }

    fn links(&mut self, parents: &ParentLinks) -> Result<(), Error> {
        let mut last = 0;
        parents.links(|parent, ordinal| {
            self.out.number(parent - std::mem::replace(&mut last, parent));
            self.out.number(ordinal.into());
            self.close_if_large(Kind::Links)
        })?;
        self.close(Kind::Links)
    }

    fn graph(&mut self, graph: &Graph) -> Result<(), Error> {
        for labels in [&graph.state_labels, &graph.step_labels] {
            labels.write(0, &mut self.out.bytes);
            self.close(Kind::Labels)?;
        }
        let mut reader = LinkReader::default();
        for node in 0..graph.len() {
            let (label, links) = reader.node(graph, node)?;
            write_node(label, &links, &mut self.out.bytes);
            self.close_if_large(Kind::Nodes)?;
        }
        self.close(Kind::Nodes)
    }

    fn seen(&mut self, seen: &SeenSet) -> Result<(), Error> {
        for shard in &seen.shards {
            shard.entries(|entry| {
                self.out.word(entry.key.fingerprint.0);
                if seen.layout.wide {
                    self.out.word(entry.key.extension);
                }
                if seen.layout.numbered {
                    self.out.number(entry.number.into());
                }
                self.close_if_large(Kind::Seen)
            })?;
        }
        self.close(Kind::Seen)
    }
}
