//! A checkpoint with a file for each host.
//!
//! A host keeps its last file until every host has written the next. Whenever they are killed, there
//! is thus a checkpoint of which all have their part, and its stamp shows which.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Team, letter};
use crate::checkpoint::{self, Totals};
use crate::replay::Replay;
use crate::search::commit::Ledger;
use crate::storage::Setback;
use crate::{CHECKPOINT_FILE, Error, Fingerprint, Refusal, System};

fn refused(path: &Path, cause: Refusal) -> Setback {
    Error::Recovery { path: path.into(), cause: cause.into() }.into()
}

impl Team<'_> {
    /// The names of this host's last file and of its next.
    pub fn files(&self) -> [String; 2] {
        ["", ".next"].map(|suffix| format!("{CHECKPOINT_FILE}.{}{suffix}", self.peers.seat.host))
    }

    /// The inner error is that of a host that could not write, which leaves the hosts in step.
    pub fn save<S: System>(
        &self,
        folder: &Path,
        ledger: &mut Ledger<'_, '_, S>,
        totals: &Totals,
    ) -> Result<Result<(), Error>, Setback> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        let share = ledger.storage.share.as_mut().expect("a host has a share");
        share.stamp = self.peers.hear(0, letter([now.max(share.stamp.saturating_add(1))]), |fields| fields.number())?;
        let [last, next] = self.files();
        let identity = &ledger.options.checkpoints.identity;
        let written = checkpoint::write(folder, &next, identity, ledger.system, &ledger.storage, totals);
        let complaint = written.as_ref().err().map(Error::to_string).unwrap_or_default();
        let complaints = self.peers.exchange(vec![complaint.into(); self.peers.seat.hosts])?;
        if let Some(host) = complaints.iter().position(|complaint| !complaint.is_empty()) {
            let _ = fs::remove_file(folder.join(next));
            let message = String::from_utf8_lossy(&complaints[host]).replace(char::is_control, " ").into();
            return Ok(written.and(Err(Error::Remote { host, message })));
        }
        // If this fails, the next checkpoint would write over the only one that all hosts have.
        let renamed = fs::rename(folder.join(next), folder.join(last));
        renamed.map_err(|cause| Error::io("write a checkpoint in", folder, &cause))?;
        Ok(Ok(()))
    }

    /// This host's file of the latest checkpoint that all have.
    pub fn choose_file(&self, folder: &Path) -> Result<PathBuf, Setback> {
        let [last, next] = self.files().map(|name| folder.join(name));
        let stamps = match [&last, &next].map(|path| checkpoint::stamp(path)) {
            [Err(cause), Err(_)] => return Err(refused(&last, cause)),
            stamps => stamps.map(Result::ok),
        };
        let all = self.peers.gather(letter(stamps.into_iter().flatten()), |_, fields| fields.numbers())?;
        let common = all[0].iter().filter(|stamp| all.iter().all(|theirs| theirs.contains(stamp))).max();
        let chosen = *common.ok_or_else(|| refused(&last, Refusal::Unmatched))?;
        // The next checkpoint must not write over this one. In a folder that cannot be changed, it will not.
        let stays_next = stamps[0] != Some(chosen) && fs::rename(&next, &last).is_err();
        Ok(if stays_next { next } else { last })
    }

    /// Shows that steps, fingerprints and labels mean what they meant when a checkpoint was written.
    pub(super) fn spot_check<S: System>(&self, ledger: &Ledger<'_, '_, S>, folder: &Path) -> Result<(), Setback> {
        let (storage, stage) = (&ledger.storage, ledger.stage);
        let share = storage.share.as_ref().expect("a host has a share");
        let first = share.held(stage.expanded..u64::MAX).next().map(|numbers| numbers.start);
        let state = first.map(|number| storage.queue.get(number)).transpose()?.flatten();
        let own = first.zip(state).into_iter().flat_map(|(number, (fingerprint, _))| [number, fingerprint.0]);
        let waiting = self.peers.gather(letter(own), |_, fields| match fields.is_empty() {
            true => Ok(None),
            false => Ok(Some((fields.number()?, Fingerprint(fields.number()?)))),
        })?;
        let nodes = checkpoint::sample(if storage.graph.is_some() { stage.expanded as u32 } else { 0 });
        let wanted = waiting.iter().flatten().map(|state| state.0).chain(nodes.clone().map(u64::from));
        let checked = self.ancestry(storage, wanted.collect()).and_then(|ancestry| {
            let mut replay = Replay::new(ledger.system, storage).with(ancestry);
            for (number, fingerprint) in waiting.into_iter().flatten() {
                replay.trace_to(number, fingerprint)?;
            }
            if let Some(graph) = storage.graph.as_ref().filter(|_| share.seat.leads()) {
                nodes.into_iter().try_for_each(|node| replay.check_labels(graph, node))?;
            }
            Ok(())
        });
        checked.map_err(|setback| match setback {
            Setback::Failed(Error::Unrepeatable) => refused(folder, Refusal::Unrepeatable),
            other => other,
        })
    }
}
