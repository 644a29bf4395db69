//! The record that makes a file one host's part of a checkpoint.

use std::path::Path;

use crate::checkpoint::format::{LARGEST_TOTAL, Refusal};
use crate::checkpoint::header::Header;
use crate::checkpoint::records::Kind;
use crate::encoding::{Decoder, check, write_numbers};
use crate::statistics::Progress;
use crate::storage::partition::{Partition, length};

/// Appends the part of the record that follows the stamp.
pub(super) fn write_partition(bytes: &mut Vec<u8>, partition: &Partition, progress: &Progress) {
    let (rank, found) = (partition.rank, partition.found());
    write_numbers(bytes, [rank.hosts as u64, rank.host as u64, partition.keys, found.len() as u64]);
    let mut end = progress.counts.initial;
    for numbers in found {
        write_numbers(bytes, [numbers.start - std::mem::replace(&mut end, numbers.end), length(numbers)]);
    }
    for range in partition.held_ranges(progress.expanded..u64::MAX) {
        write_numbers(bytes, [length(&range.numbers), range.holder as u64]);
    }
}

pub(super) fn read_partition(record: &[u8], partition: &mut Partition, progress: &Progress) -> Result<(), Refusal> {
    let (mut fields, rank, beyond) = (Decoder(record), partition.rank, progress.counts.distinct + 1);
    partition.stamp = Some(fields.word()?);
    if [fields.number()?, fields.number()?] != [rank.hosts as u64, rank.host as u64] {
        return Err(Refusal::Changed("the number of hosts".into()));
    }
    partition.keys = fields.below(LARGEST_TOTAL)?;
    let mut end = progress.counts.initial;
    for _ in 0..fields.number()? {
        let start = end + fields.below(beyond - end)?;
        end = start + fields.below(beyond - start)?;
        partition.add_found(start..end);
    }
    end = progress.expanded;
    while !fields.is_empty() {
        let start = end;
        end += fields.below(beyond - start)?;
        partition.add_waiting(fields.below(rank.hosts as u64)? as usize, start..end);
    }
    check(end == progress.counts.distinct, "states are missing")
}

/// The stamp of a host's file.
pub(crate) fn read_stamp(path: &Path) -> Result<u64, Refusal> {
    let (_, mut records) = Header::open(path)?;
    records.one(Kind::Totals)?;
    Decoder(&records.one(Kind::Partition)?).word()
}
