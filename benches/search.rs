//! Whole checks on one worker: the start of each scalable spec's search, and a tiny model.

use std::num::NonZeroUsize;
use std::path::Path;

use criterion::{Criterion, Throughput};
use tlcrs::{Options, Spec, Verdict};

const STATES: u64 = 50_000;

fn main() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut options = Options::default();
    (options.workers, options.max_states) = (Some(NonZeroUsize::MIN), Some(STATES));

    let mut group = criterion.benchmark_group("distinct states");
    group.throughput(Throughput::Elements(STATES));
    for name in ["FilterLock", "Gossip", "Leases", "QuorumRegister", "RingElection"] {
        let spec = Spec::from_file(here.join(format!("specs/{name}.tla")));
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(tlcrs::check(&spec, &options).counts.distinct >= STATES));
        });
    }
    group.finish();

    let ledger =
        Spec::from_file(here.join("../specs/RetryLedger.tla")).config_file(here.join("../configs/RetryFixed.cfg"));
    criterion.bench_function("load and check the retry ledger", |bencher| {
        bencher.iter(|| assert!(matches!(tlcrs::check(&ledger, &options).verdict, Verdict::Ok)));
    });
    criterion.final_summary();
}
