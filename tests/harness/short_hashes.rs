//! Checks with the hashes of values cut to a few bits, so that unequal values collide all the time.
//!
//! Caches then give wrong results, which an audit must find. With wide fingerprints no result may rest
//! on such a hash, so the cases must give what they always do.
//!
//! The cut holds for a whole process, which is why this is a program of its own. Only a debug build has it.

mod case;
mod expect;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libtest_mimic::{Arguments, Failed, Trial};
use tlcrs::{Options, Outcome, Spec};

const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> std::process::ExitCode {
    #[cfg(debug_assertions)]
    tlcrs_value::hash::cut_to(3);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let of_case = |path: PathBuf| {
        let name = path.strip_prefix(&root).expect("it was found there").with_extension("");
        Trial::test(name.display().to_string().replace('\\', "/"), move || with_wide_fingerprints(&path))
    };
    let of_collision = |it: &'static Collision| Trial::test(format!("audit/{}", it.cache), || it.is_found());
    let trials = COLLISIONS.iter().map(of_collision).chain(case::files_under(&root).into_iter().map(of_case));
    let trials = trials.map(|trial| trial.with_ignored_flag(!cfg!(debug_assertions))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn with_wide_fingerprints(path: &Path) -> Result<(), Failed> {
    for check in case::read(path)? {
        for optimise in [false, true] {
            let mut options = check.options.clone();
            options.wide_fingerprints = true;
            options.optimise = optimise;
            options.workers = NonZeroUsize::new(1);
            options.max_time = Some(PATIENCE);
            expect::compare(&check.expected, &tlcrs::check(&check.source.spec(), &options))
                .map_err(|how| format!("{}:{} (optimise: {optimise})\n{how}", path.display(), check.line))?;
        }
    }
    Ok(())
}

/// A correct spec in which one cache meets far more inputs than there are hashes.
struct Collision {
    /// The switch that the audit's message must name.
    cache: &'static str,
    /// It defines `Next` and `Inv`. The counter `n` keeps the states' own fingerprints apart.
    text: &'static str,
}

const COLLISIONS: [Collision; 2] = [
    Collision {
        cache: "successors",
        text: r"Grow == n < 40 /\ n' = n + 1 /\ s' = {n + 1} /\ UNCHANGED total
                Copy == total' = (CHOOSE e \in s : TRUE) /\ UNCHANGED <<n, s>>
                Next == Grow \/ Copy
                Inv == TRUE",
    },
    Collision {
        cache: "memo",
        text: r"RECURSIVE Sum(_)
                Sum(all) == IF all = {} THEN 0 ELSE LET e == CHOOSE e \in all : TRUE IN e + Sum(all \ {e})
                Next == n < 40 /\ n' = n + 1 /\ s' = {n + 1} /\ total' = Sum(s)
                Inv == total <= n",
    },
];

impl Collision {
    fn audited(&self, wide_fingerprints: bool) -> Outcome {
        let start = r"EXTENDS Integers VARIABLES n, s, total Init == n = 0 /\ s = {0} /\ total = 0";
        let module = format!("---- MODULE Collide ----\n{start}\n{}\n====", self.text);
        let spec =
            Spec::from_text("Collide", &module).config_text("INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE");
        let mut options = Options::default();
        (options.audit, options.wide_fingerprints) = (true, wide_fingerprints);
        options.workers = NonZeroUsize::new(1);
        tlcrs::check(&spec, &options)
    }

    fn is_found(&self) -> Result<(), Failed> {
        let outcome = self.audited(false);
        let message = reference::audit_failure(&outcome).ok_or(format!("the audit passed: {:?}", outcome.verdict))?;
        assert!(message.split(['=', ',', ' ']).any(|word| word == self.cache), "{message}");
        assert_eq!(outcome.exit_code(), 255);
        assert!(outcome.trace.is_some(), "the report needs a trace");
        let wide = self.audited(true);
        assert!(wide.verdict.is_ok(), "{:?}", wide.verdict);
        Ok(())
    }
}
