//! What the hosts of a search tell each other once it has ended.

use tlcrs_engine::{Error, Network, Stop};
use tlcrs_eval::Fault;
use tlcrs_model::{FileId, Span, WarningKind};
use tlcrs_profile::{HostCounts, Profiler};
use tlcrs_system::Checker;

use super::Findings;
use crate::Diagnostic;

/// The bytes that a host has sent, the work that it has done, its warnings, the parts of the source that
/// took a step there, and its coverage, in JSON.
type HostTotals = (u64, Vec<u64>, Vec<Warning>, Vec<[u32; 3]>, Option<HostCounts>);

/// A warning's name and its message.
type Warning = (String, String);

pub(super) const INDIVISIBLE: &str = "This spec cannot be checked with --hosts, because it depends on \
    the course of the search: it uses _PERIODIC, TLCSet, TLCExt's Trace, or TLCGet of \"generated\", \"distinct\", \
    \"queue\", \"diameter\", \"stats\" or \"action\".";

/// Gives host 0 what the others have seen, for coverage and warnings. Returns the bytes that all have
/// sent.
pub(super) fn pool(
    network: &dyn Network,
    checker: &Checker<'_>,
    mut profiler: Option<&mut Profiler<'_>>,
    findings: &mut Findings<'_>,
) -> Result<u64, Stop<Fault>> {
    findings.warn(checker.notices());
    let sent = |warning: &Diagnostic| (warning.name().unwrap_or_default().to_owned(), warning.message.clone());
    let (warnings, fired) = (findings.warnings().iter().map(sent).collect(), &checker.context().run.fired);
    let spans = fired.lock().iter().map(|span| [span.file.0, span.start, span.end]).collect();
    let own: HostTotals =
        (network.bytes_sent(), checker.work(), warnings, spans, profiler.as_ref().map(|it| it.host_counts()));
    let mut messages = vec![Vec::new(); network.hosts()];
    messages[0] = serde_json::to_vec(&own).expect("numbers and strings are JSON");
    let (messages, mut sent) = (network.exchange(messages).map_err(Stop::Lost)?, own.0);
    for (host, totals) in messages.iter().enumerate().skip(1).filter(|_| network.host() == 0) {
        let totals = serde_json::from_slice(totals).ok().filter(|(_, work, ..): &HostTotals| checker.add_work(work));
        let (bytes, _, warnings, spans, counts) = totals.ok_or(Stop::Failed(Error::Garbled { host }))?;
        if profiler.as_mut().zip(counts).is_some_and(|(profiler, counts)| !profiler.add_host(counts)) {
            return Err(Stop::Failed(Error::Garbled { host }));
        }
        sent = sent.saturating_add(bytes);
        fired.lock().extend(spans.into_iter().map(|[file, start, end]| Span { file: FileId(file), start, end }));
        for (name, message) in warnings {
            if findings.warnings().iter().all(|known| known.message != message) {
                findings.add_warning(Diagnostic { kind: WarningKind::named(&name), ..Diagnostic::new(message, None) });
            }
        }
    }
    Ok(sent)
}
