//! Runs the service and prints its log, for `tlcrs validate`. With the argument `bug`, it has the planted bug.

use ledger::{Recovery, run_with_a_crash};

fn main() -> std::io::Result<()> {
    let recovery = if std::env::args().any(|word| word == "bug") { Recovery::Acknowledged } else { Recovery::All };
    run_with_a_crash(&tempfile::tempdir()?.path().join("journal"), recovery, &mut std::io::stdout())
}
