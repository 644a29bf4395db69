//! Rewrites models in ways that keep their meaning, and requires the same result.
//! `docs/testing-the-checker.md` tells how to run it on more models.

#[path = "../harness/case.rs"]
#[expect(dead_code, reason = "a check's expectations are for the harness")]
mod case;
mod edit;
mod order;
mod subjects;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use reference::Source;
use subjects::Subject;
use tlcrs::{Limit, Options, Outcome, Verdict};
use tlcrs_model::{Body, Expr, ExprKind, Model, SourceKind};

/// A larger search is cut off here, at the same state in both versions.
const MOST_STATES: u64 = 3_000;
/// A model that takes longer is passed over.
const PATIENCE: Duration = Duration::from_secs(1);
/// How often a rewrite is drawn again because it has changed the order of strings.
const ATTEMPTS: usize = 4;
/// Of the project's own models, `cargo test` takes one in so many.
const USUAL_SHARE: usize = 3;

/// Words by which a spec can tell its own text, chance or the outside world.
const SELF_AWARE: [&str; 9] = ["TLCGet", "TLCSet", "Random", "JavaTime", "IOUtils", "Json", "CSV", "TLCExt", "::"];

#[test]
fn rewrites_that_keep_meaning_keep_the_result() {
    let number = |name| std::env::var(name).ok().map(|it| it.parse::<u64>().expect("a number"));
    let (first, rounds) = (number("TLCRS_SEED").unwrap_or(0), number("TLCRS_CASES"));
    let subjects = match std::env::var_os("TLCRS_SPECS") {
        Some(folder) => subjects::under(Path::new(&folder)),
        None => subjects::of_the_project().into_iter().step_by(rounds.map_or(USUAL_SHARE, |_| 1)).collect(),
    };
    let mut tally = BTreeMap::<&str, usize>::new();
    reference::on_large_stack(|| {
        for subject in subjects {
            let seeds = first..first + rounds.unwrap_or(1);
            compare(&subject, seeds).into_iter().for_each(|result| *tally.entry(result).or_default() += 1);
        }
    });
    println!("{tally:#?}");
    assert!(tally.contains_key("the same") && !tally.contains_key("different"));
}

/// What came of each seed. A rewrite whose result differs is kept in a folder.
fn compare(subject: &Subject, seeds: std::ops::Range<u64>) -> Vec<&'static str> {
    let source = &subject.source;
    if source.modules.iter().any(|(_, text)| SELF_AWARE.iter().any(|word| text.contains(word)) || has_selector(text)) {
        return vec!["passed over: it depends on its text or on the world"];
    }
    let Some(model) = source.model() else {
        return vec!["passed over: it does not load"];
    };
    let original = check(source, 1, PATIENCE);
    if matches!(original.verdict, Verdict::Incomplete(Limit::Time)) {
        return vec!["passed over: it is slow"];
    }
    let with_seed = |seed| {
        let mut random = Rng::with_seed(seed ^ source.modules[0].1.len() as u64);
        let Some(rewritten) = (0..ATTEMPTS).find_map(|_| rewrite(source, &model, &mut random)) else {
            return "passed over: there is no rewrite that keeps the order of strings";
        };
        let outcome = check(&rewritten, 3, 60 * PATIENCE);
        let (expected, found) = (summary(&original), summary(&outcome));
        if expected == found {
            return "the same";
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("rewrites/{}-{seed}", source.modules[0].0));
        rewritten.save(&folder).expect("cargo's folder is writable");
        println!("{}: {expected}\n{}: {found}", subject.name, folder.display());
        if let Verdict::Error(failure) = &outcome.verdict {
            println!("{failure}");
        }
        "different"
    };
    seeds.map(with_seed).collect()
}

/// Whether a text may name a subexpression by its position, as in `Inv!2`.
fn has_selector(text: &str) -> bool {
    let selects = |(before, after): (&str, &str)| {
        before.ends_with(|last: char| last.is_alphanumeric() || last == ')')
            && after.starts_with(|next: char| next.is_ascii_digit() || "(<>:@".contains(next))
    };
    text.match_indices('!').any(|(offset, _)| selects((&text[..offset], &text[offset + 1..])))
}

/// Nothing if the rewrite changes nothing, or changes what CHOOSE would pick.
fn rewrite(source: &Source, model: &Model, random: &mut Rng) -> Option<Source> {
    let (mut rewritten, mut changes) = (source.clone(), 0);
    for (file, original) in model.sources.iter().filter(|(_, it)| it.kind == SourceKind::Module) {
        let (_, text) = rewritten.modules.iter_mut().find(|(_, text)| **text == *original.text)?;
        let (edited, terms) = terms::rewrite(model, file, random);
        let (reordered, pairs) = if random.bool() { order::rewrite(&edited, random) } else { (edited, 0) };
        (*text, changes) = (reordered, changes + terms + pairs);
    }
    // A rewrite that does not load is a fault to report.
    let keeps_order = rewritten.model().is_none_or(|new| ranked_strings(&new) == ranked_strings(model));
    (changes > 0 && keeps_order).then_some(rewritten)
}

/// The strings, field names and model values that a model uses, in the order of first appearance.
fn ranked_strings(model: &Model) -> Vec<String> {
    fn collect<'m>(term: &'m Expr, used: &mut BTreeSet<&'m String>) {
        match &term.kind {
            ExprKind::Str(text) | ExprKind::ModelValue(text) => used.extend([text]),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => used.extend(fields.iter().map(|(name, _)| name)),
            _ => {}
        }
        term.for_each_child(|child| collect(child, used));
    }
    let mut used = BTreeSet::new();
    let bodies = model.defs.iter().filter_map(|def| match &def.body {
        Body::Expr(body) | Body::Function(body) => Some(body),
        _ => None,
    });
    bodies.chain(&model.assumptions).for_each(|body| collect(body, &mut used));
    model.names.iter().filter(|name| used.contains(name)).cloned().collect()
}

fn check(source: &Source, workers: usize, patience: Duration) -> Outcome {
    let mut options = Options::default();
    options.workers = NonZeroUsize::new(workers);
    options.always_parallel = workers > 1;
    options.max_states = Some(MOST_STATES);
    options.max_time = Some(patience);
    let outcome = tlcrs::check(&source.spec(), &options);
    assert!(workers == 1 || !reference::ran_serially(&outcome), "one worker did all the work");
    outcome
}

/// All that a rewrite must keep. It may change the names of actions, the words of an error, and
/// which of several lassos is shown.
fn summary(outcome: &Outcome) -> String {
    let trace = outcome.trace.as_ref().filter(|trace| trace.cycle.is_none());
    match &outcome.verdict {
        Verdict::Error(_) => "an error".into(),
        verdict => {
            let (exit, length) = (outcome.exit_code(), trace.map(|trace| trace.states.len()));
            format!("exit {exit} {:?} {:?} trace {length:?}", verdict.violated(), outcome.counts)
        }
    }
}
