//! A checkpoint with a file for each host.
//!
//! A host keeps its last file until every host has written the next. Whenever they are killed, there
//! is thus a checkpoint of which all have their part, and its stamp shows which.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::checkpoint::format::{CHECKPOINT_FILE, Refusal};
use crate::checkpoint::partition::read_stamp;
use crate::checkpoint::write::write_checkpoint;
use crate::cluster::peers::{Peers, encode, remote_error};
use crate::outcome::{Abort, Error};
use crate::search::state::SearchState;
use crate::statistics::Totals;
use crate::storage::partition::Rank;
use crate::system::System;

/// The names of a host's last file and of its next.
pub(super) fn file_names(rank: Rank) -> [String; 2] {
    ["", ".next"].map(|suffix| format!("{CHECKPOINT_FILE}.{}{suffix}", rank.host))
}

/// The inner error is that of a host that could not write, which leaves the hosts in step.
pub(super) fn save_together<S: System>(
    peers: &Peers<'_>,
    folder: &Path,
    state: &mut SearchState<'_, '_, S>,
    totals: &Totals,
) -> Result<Result<(), Error>, Abort> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
    let stamp = state.storage.partition.stamp.get_or_insert(0);
    *stamp = peers.broadcast(0, encode([now.max(stamp.saturating_add(1))]), |fields| fields.number())?;
    let [last, next] = file_names(peers.rank);
    let identity = &state.options.checkpoints.identity;
    let written = write_checkpoint(folder, &next, identity, state.system, &state.storage, totals);
    let error = written.as_ref().err().map(Error::to_string).unwrap_or_default();
    let errors = peers.exchange(vec![error.into(); peers.rank.hosts])?;
    if let Some(host) = errors.iter().position(|error| !error.is_empty()) {
        let _ = fs::remove_file(folder.join(next));
        return Ok(written.and(Err(remote_error(host, &errors[host]))));
    }
    // If this fails, the next checkpoint would write over the only one that all hosts have.
    let renamed = fs::rename(folder.join(next), folder.join(last));
    renamed.map_err(|cause| Error::io("write a checkpoint in", folder, &cause))?;
    Ok(Ok(()))
}

/// This host's file of the latest checkpoint that all have.
pub(super) fn latest_common_file(peers: &Peers<'_>, folder: &Path) -> Result<PathBuf, Abort> {
    let [last, next] = file_names(peers.rank).map(|name| folder.join(name));
    let stamps = match [read_stamp(&last), read_stamp(&next)] {
        [Err(cause), Err(_)] => return Err(Error::recovery(&last, cause).into()),
        stamps => stamps.map(Result::ok),
    };
    let all = peers.gather(encode(stamps.into_iter().flatten()), |_, fields| fields.numbers())?;
    let common = all[0].iter().filter(|stamp| all.iter().all(|theirs| theirs.contains(stamp))).max();
    let chosen = *common.ok_or_else(|| Error::recovery(&last, Refusal::Unmatched))?;
    // The next checkpoint must not write over this one. In a folder that cannot be changed, it will not.
    let stays_next = stamps[0] != Some(chosen) && fs::rename(&next, &last).is_err();
    Ok(if stays_next { next } else { last })
}
