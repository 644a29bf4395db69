//! The record that makes a file one host's part of a checkpoint.

use std::io::Write;
use std::path::Path;

use super::header::Header;
use super::records::{Fields, Kind, Writer, check};
use super::{LARGEST_TOTAL, Stage};
use crate::Refusal;
use crate::storage::{Share, length};

pub(super) fn write(out: &mut Writer<impl Write>, share: &Share, stage: &Stage) {
    out.word(share.stamp);
    let (seat, found) = (share.seat, share.found());
    for number in [seat.hosts as u64, seat.host as u64, share.keys, found.len() as u64] {
        out.number(number);
    }
    let mut end = stage.counts.initial;
    for numbers in found {
        out.number(numbers.start - std::mem::replace(&mut end, numbers.end));
        out.number(length(numbers));
    }
    for lot in share.lots(stage.expanded..u64::MAX) {
        out.number(length(&lot.numbers));
        out.number(lot.holder as u64);
    }
}

pub(super) fn read(record: &[u8], share: &mut Share, stage: &Stage) -> Result<(), Refusal> {
    let (mut fields, seat, beyond) = (Fields(record), share.seat, stage.counts.distinct + 1);
    share.stamp = fields.word()?;
    if [fields.number()?, fields.number()?] != [seat.hosts as u64, seat.host as u64] {
        return Err(Refusal::Changed("the number of hosts".into()));
    }
    share.keys = fields.below(LARGEST_TOTAL)?;
    let mut end = stage.counts.initial;
    for _ in 0..fields.number()? {
        let start = end + fields.below(beyond - end)?;
        end = start + fields.below(beyond - start)?;
        share.link(start..end);
    }
    end = stage.expanded;
    while !fields.is_empty() {
        let start = end;
        end += fields.below(beyond - start)?;
        share.wait(fields.below(seat.hosts as u64)? as usize, start..end);
    }
    check(end == stage.counts.distinct, "states are missing")
}

/// The stamp of a host's file.
pub(crate) fn stamp(path: &Path) -> Result<u64, Refusal> {
    let (_, mut records) = Header::open(path)?;
    records.one(Kind::Totals)?;
    Fields(&records.one(Kind::Share)?).word()
}
