//! `tlcrs check`

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tlcrs_check::failure::Cause;
use tlcrs_check::run::{self, Detail, Event, Graph, Hooks, Inspection};
use tlcrs_check::{Failure, Limit, Options, Outcome, Simulation, Spec, Verdict};
use tlcrs_eval::Store;
use tlcrs_model::Model;
use tlcrs_report::html::GraphSummary;
use tlcrs_report::text::{Form, Output};

use super::cluster::{self, Membership};
use super::console::{self, Console};
use super::dump::{self, Files};
use super::pass_criteria::PassCriteria;
use super::reports::{self, Reports};
use super::text::tables::{self, Tables};
use super::text::{Contents, Reporter};
use super::{cache, flags, outputs, stop, storage, watch};

/// Check a spec against a config (the default command)
#[derive(clap::Args)]
#[command(after_help = "\
A flag takes one dash or two. Those that only tune TLC's storage or the JVM, such as -cleanup, \
-fpmem and -Xss, are accepted and ignored.

Exit codes: 0 no error, 10 assumption, 11 deadlock, 12 invariant, 13 property, 14 Assert, \
20 --expect, --deny-warnings or --reach, 30 incomplete, 75 and 76 evaluation error, 150 bad module, 151 bad config, 255 other error.")]
pub struct Args {
    /// The root module, with or without .tla
    spec: PathBuf,
    #[command(flatten)]
    model: flags::Model,
    /// Check this expression as one more invariant
    #[arg(long, value_name = "EXPR")]
    inv: Vec<String>,
    /// Show a shortest way to a state or a step that satisfies this, and check nothing else; exit 20 if there is none
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["inv", "post_condition", "expect", "recover", "keep_going", "depth_first"])]
    reach: Vec<String>,
    /// Check this definition as one more postcondition
    #[arg(long = "postCondition", value_name = "MODULE!NAME")]
    post_condition: Vec<String>,
    #[command(flatten)]
    search: flags::Search,
    /// Report every violation and search on; the exit code is the first one's
    #[arg(long = "continue")]
    keep_going: bool,
    /// Expand the newest state first, on one worker and in memory; traces may be long
    #[arg(long, conflicts_with = "recover")]
    depth_first: bool,
    /// Stop after this long, and exit 0 if nothing was found. Users write -Dtlc2.TLC.stopAfter.
    #[arg(long, hide = true, value_parser = humantime::parse_duration)]
    stop_after: Option<Duration>,
    /// Users write -Dtlc2.output.MP.warning2error=true.
    #[arg(long, hide = true)]
    warnings_are_errors: bool,
    /// Check random behaviours: N of them, each written to a file F_0_<n>
    #[arg(long, value_name = "num=N,file=F", value_parser = sample, conflicts_with = "dump")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    simulate: Option<Sample>,
    /// Like -simulate, with its options, but choose at random inside an action too
    #[arg(long, requires = "simulate")]
    generate: bool,
    /// The most steps in a simulated behaviour, or -1 for no limit
    #[arg(long, value_name = "N", value_parser = depth, default_value_t = Simulation::default().depth)]
    depth: u32,
    /// Run again whenever a module or the config is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    storage: storage::Args,
    #[command(flatten)]
    pub cluster: cluster::Args,
    #[command(flatten)]
    evaluation: flags::Evaluation,
    #[command(flatten)]
    style: console::Style,
    /// Show what each step changes, and why the check fails [default: on a terminal]
    #[arg(long, conflicts_with = "tool", overrides_with = "no_explain")]
    explain: bool,
    /// Print traces in TLC's form, on a terminal too
    #[arg(long)]
    no_explain: bool,
    #[command(flatten)]
    tables: tables::Args,
    /// Leave unchanged variables out of a trace
    #[arg(long)]
    difftrace: bool,
    /// Show the config's VIEW in place of each state
    #[arg(long)]
    view: bool,
    #[command(flatten)]
    pub dumps: dump::Args,
    #[command(flatten)]
    reports: reports::Args,
    #[command(flatten)]
    pass_criteria: PassCriteria,
    /// It follows from the flags, some of which a host other than host 0 then drops.
    #[arg(skip)]
    inspection: Inspection,
}

/// The options of `-simulate`.
#[derive(Clone, Default)]
struct Sample {
    count: Option<u64>,
    file: Option<PathBuf>,
}

fn sample(text: &str) -> Result<Sample, String> {
    let mut sample = Sample::default();
    for option in text.split(',').filter(|option| !option.is_empty()) {
        match option.split_once('=') {
            Some(("num", count)) => {
                sample.count = Some(count.parse().map_err(|error| format!("num: {error}"))?);
            }
            Some(("file", file)) => sample.file = Some(file.into()),
            _ => {
                return Err(format!("`{option}` is not supported; the options are num and file"));
            }
        }
    }
    if sample.file.is_some() && sample.count.is_none() {
        return Err("file needs num, or the files would fill the disk".into());
    }
    Ok(sample)
}

fn depth(text: &str) -> Result<u32, &'static str> {
    if text == "-1" { Ok(u32::MAX) } else { text.parse().map_err(|_| "expected a number of steps, or -1 for no limit") }
}

impl Args {
    /// Refuses the flags that exclude each other in ways that clap does not know.
    pub fn validate(&self) -> Result<(), String> {
        if self.watch && self.cluster.rank().is_some() {
            return Err("--watch sees the files of one machine, so it cannot be used with --hosts".into());
        }
        if !self.reach.is_empty() && self.cluster.rank().is_some() {
            return Err("--reach runs on one machine, so it cannot be used with --hosts".into());
        }
        match self.depth_first && self.cluster.rank().is_some() {
            true => Err("--depth-first, or StateDeque, runs on one worker, so it cannot be used with --hosts".into()),
            false => Ok(()),
        }
    }

    fn spec(&self) -> Spec {
        let mut spec = self.model.spec(&self.spec);
        spec.extras.invariants = self.inv.clone();
        spec.extras.reach = self.reach.clone();
        spec.extras.postconditions = self.post_condition.clone();
        spec
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.keep_going = self.keep_going;
        options.file_guard = outputs::guard();
        options.simulation = self.simulate.as_ref().map(|sample| {
            let mut simulation = Simulation::default();
            (simulation.behaviours, simulation.depth, simulation.generate) = (sample.count, self.depth, self.generate);
            simulation
        });
        options.depth_first = self.depth_first;
        options.warnings_are_errors = self.warnings_are_errors;
        self.search.apply(&mut options);
        if let Some(time) = self.stop_after.filter(|&time| options.max_time.is_none_or(|most| time < most)) {
            (options.max_time, options.time_box) = (Some(time), true);
        }
        if self.depth_first && self.simulate.is_none() {
            options.workers = Some(std::num::NonZeroUsize::MIN);
        }
        self.storage.apply(&mut options);
        self.evaluation.apply(&mut options);
        options
    }

    fn inspection(&self) -> Inspection {
        let (has_page, has_stats) = (self.reports.has_page(), self.tables.stats);
        let wanted = [
            (self.tables.coverage.is_some() || self.reports.has_lcov(), Detail::Coverage),
            (has_page, Detail::Page),
            (has_stats, Detail::Values),
            (self.simulate.is_none(), Detail::Sample),
        ];
        let detail = wanted.into_iter().find_map(|(is_wanted, detail)| is_wanted.then_some(detail));
        Inspection { detail, size: has_page || has_stats, witnesses: true }
    }

    fn claim_outputs(&self) -> Result<(), Failure> {
        let checkpoints = self.storage.files(self.cluster.rank().map(|(host, _)| host));
        let inputs = self.spec().files().into_iter().chain(self.cluster.inputs().cloned()).chain(checkpoints);
        let inputs = inputs.chain(self.model.library.class_path().iter().cloned());
        outputs::claim(self.reports.claims().chain(self.dumps.claims()).collect(), inputs)
    }

    fn report(&self, options: &Options) -> Reporter {
        let console = Console::new(&self.style).diverted(self.reports.takes_stdout());
        let explains = self.explain || (console.is_terminal() && !self.no_explain);
        let contents = Contents {
            form: match (explains, self.difftrace) {
                (true, _) => Form::Explained,
                (false, true) => Form::Differences,
                (false, false) => Form::Whole,
            },
            tables: Tables::new(&self.tables, explains),
            pass_criteria: self.pass_criteria.clone(),
            reports: Reports::new(&self.reports, &self.spec()),
        };
        Reporter::new(console, options, contents)
    }
}

pub fn run(mut args: Args) -> u8 {
    if args.watch {
        return watch::run(&|| watch::Subject { specs: vec![args.spec()], paths: Vec::new() });
    }
    let rank = args.cluster.rank();
    let follows = rank.is_some_and(|(index, _)| index > 0);
    args.inspection = args.inspection();
    if follows {
        // The hosts may share a disk, and the files are host 0's to write.
        (args.reports, args.dumps) = Default::default();
    }
    let (args, membership) = (&args, Membership::default());
    let claimed = args.claim_outputs();
    let mut options = args.options();
    let report = Arc::new(args.report(&options));
    options.interrupt = Some(stop::watch(&report, &options));
    report.banner();
    if let Some((index, hosts)) = rank {
        report.host_banner(index, hosts);
    }
    let failed = |failure| {
        report.failure(&failure);
        Outcome::failed(failure)
    };
    if follows {
        let outcome = check(args, &options, &report, &membership, None).unwrap_or_else(failed);
        // Only host 0 has the verdict. For the others, a normal end is `Limit::Cluster` with no host lost.
        let has_ended = matches!(outcome.verdict, Verdict::Incomplete(Limit::Cluster)) && report.loss().is_none();
        clean_cache(&options, &report, has_ended && outcome.statistics.searched);
        return report.follow(outcome, || membership.part(0));
    }
    // No host sees the whole graph.
    let mut graph_summary = args.reports.graph_summary().filter(|_| rank.is_none());
    let outcome = claimed.map_or_else(failed, |()| {
        report
            .apply_criteria(check(args, &options, &report, &membership, graph_summary.as_mut()).unwrap_or_else(failed))
    });
    let outcome = report.write_files(outcome, graph_summary.as_ref());
    clean_cache(&options, &report, has_ended(&outcome));
    report.summary(&outcome);
    membership.part(outcome.exit_code());
    outcome.exit_code()
}

/// Whether a search has come to an end that going on from a checkpoint would only repeat.
fn has_ended(outcome: &Outcome) -> bool {
    outcome.statistics.searched
        && !matches!(outcome.verdict, Verdict::Incomplete(_) | Verdict::Error(Failure { cause: Cause::Other, .. }))
}

fn clean_cache(options: &Options, report: &Reporter, has_ended: bool) {
    options.recover.iter().chain(&report.checkpoint_folder()).for_each(|folder| cache::clean(folder, has_ended));
}

/// What the run finds is reported as it comes. An error is one that kept it from starting, or from
/// writing its files.
fn check(
    args: &Args,
    options: &Options,
    report: &Arc<Reporter>,
    membership: &Membership,
    graph_summary: Option<&mut GraphSummary>,
) -> Result<Outcome, Failure> {
    let spec = args.spec();
    let loaded = report.parsing(|| run::parse(&spec)).and_then(|modules| run::configure(modules, &spec));
    let cleared = outputs::clear(outputs::protect_sources(&spec, loaded.as_ref().ok()), loaded.is_ok());
    // The process is about to end, which frees memory faster than dropping does.
    let model: ManuallyDrop<Model> = ManuallyDrop::new(loaded?);
    cleared?;
    let store = ManuallyDrop::new(Store::default());
    let network = match membership.join(&args.cluster, &model, options, report) {
        Ok(network) => network,
        Err(outcome) => return Ok(*outcome),
    };

    let behaviours = args.simulate.as_ref().and_then(|sample| sample.file.as_deref());
    let files = Files::create(&args.dumps, behaviours)?;
    let mut graph = args.dumps.graph()?;
    let write_behaviour = |number, trace: &_| files.behaviour(number, trace);
    let dumped = graph.as_mut().map(|graph| graph as &mut dyn Graph);
    let mut watchers = Vec::from_iter(dumped.into_iter().chain(graph_summary.map(|graph_summary| graph_summary as _)));
    let cache = cache::folder(&model.root, network);
    let hooks = Hooks {
        print: &|line| files.print(line).unwrap_or_else(|| report.print(line)),
        event: &|event: Event<'_>| report.event(event),
        progress_interval: report.progress_interval(),
        show_view: args.view,
        explain: report.wants_explanation(),
        profile: args.tables.stats,
        inspection: args.inspection,
        graph: (!watchers.is_empty()).then_some(&mut watchers as _),
        behaviour: behaviours.map(|_| &write_behaviour as _),
        network,
        cache: (!args.dumps.has_graph() && !args.depth_first).then_some(&cache),
    };
    let outcome = run::check(&model, options, &store, hooks);

    // The spec may have caught the error of reading one of the run's outputs. The run fails all the same.
    if !matches!(outcome.verdict, Verdict::Error(_)) {
        outputs::conflict()?;
    }
    graph.map_or(Ok(()), dump::GraphFile::finish)?;
    files.finish()?;
    if let Some(trace) = outcome.trace.as_ref().filter(|_| outputs::conflict().is_ok()) {
        args.dumps
            .write_trace(trace, &model, |said| said.map_or_else(|it| report.warning(&it), |it| report.print(&it)))?;
    }
    Ok(outcome)
}
