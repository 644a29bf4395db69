//! Watches the workers of a search, and puts together what they have seen.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tlcrs_engine::Handle;
use tlcrs_eval::{Context, Interpreter};
use tlcrs_library::Locked;
use tlcrs_system::{Checker, Expanded, Watch};

use crate::copy;
use crate::coverage::Coverage;
use crate::coverage::counter::{Counter, Counts, Numbers};
use crate::coverage::program::Program;
use crate::size::sample::{Sample, Sampler};
use crate::size::shapes::Shapes;
use crate::size::{self, Size};

/// Under [`Detail::Page`], so many states are covered, and after them one in so many.
const FIRST_STATES: u64 = 100_000;
const LATER_STRIDE: u64 = 100;

/// How closely a search is watched. Each level has all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Some states are kept, ever fewer as the search goes on. That costs next to nothing.
    Sample,
    /// The values of every state are counted.
    Values,
    /// Expressions are counted in every state of a small search, and in a sample of a large one.
    Page,
    /// They are counted in every state.
    Coverage,
}

/// What watches one search.
pub struct Profiler<'p> {
    shared: Arc<Shared<'p>>,
    /// What other hosts have counted, and the hashes of each one's values.
    remote_counts: Counts,
    remote_values: Vec<Vec<Vec<u64>>>,
}

/// What one host of a cluster has counted, as plain numbers.
pub type HostCounts = (Numbers, Vec<Vec<u64>>);

struct Shared<'p> {
    context: Context<'p>,
    detail: Detail,
    program: Option<Program<'p>>,
    /// How many states have been offered for coverage.
    offered: AtomicU64,
    workers: Locked<Vec<Arc<Locked<Seen>>>>,
}

/// What one worker has seen.
#[derive(Default)]
struct Seen {
    sample: Sample,
    shapes: Shapes,
    counts: Counts,
}

impl<'p> Profiler<'p> {
    /// Watches the workers that a checker makes from now on, of which there are about so many.
    pub fn attach(checker: &Checker<'p>, detail: Detail, workers: usize) -> Self {
        let context = checker.context().clone();
        // A step of `-generate` may be one of more than could ever be listed.
        let covers = detail >= Detail::Page && copy::is_repeatable(&context) && !context.run.settings.generate;
        let program = covers.then(|| Program::new(checker));
        let (offered, no_workers) = Default::default();
        let shared = Arc::new(Shared { context, detail, program, offered, workers: no_workers });
        let profiler = Self { shared: shared.clone(), remote_counts: Counts::default(), remote_values: Vec::new() };
        checker.watch(Box::new(move || Box::new(Watcher::new(shared.clone(), workers))));
        profiler
    }

    fn each(&self, mut read: impl FnMut(&Seen)) {
        self.shared.workers.lock().iter().for_each(|seen| read(&seen.lock()));
    }

    /// The coverage so far, if expressions are counted.
    pub fn coverage(&self) -> Option<Coverage> {
        self.shared.program.as_ref().map(|program| self.counts().coverage(program))
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        counts.add(&self.remote_counts);
        self.each(|seen| counts.add(&seen.counts));
        counts
    }

    /// What this host has counted, for [`Profiler::add_host`] on another.
    pub fn host_counts(&self) -> HostCounts {
        (self.counts().numbers(), self.shapes().hashes())
    }

    /// Counts another host's expressions and values as its own, and says whether they were well formed.
    pub fn add_host(&mut self, (numbers, values): HostCounts) -> bool {
        self.remote_values.push(values);
        Counts::from_numbers(numbers).map(|counts| self.remote_counts.add(&counts)).is_some()
    }

    /// The number of values that each variable has had so far, if values are counted.
    pub fn distinct_values(&self) -> Option<Vec<u64>> {
        (self.shared.detail >= Detail::Values)
            .then(|| self.shapes().distinct_values(self.shared.context.run.model, &self.remote_values))
    }

    fn shapes(&self) -> Shapes {
        let mut shapes = Shapes::default();
        self.each(|seen| shapes.add(&seen.shapes));
        shapes
    }

    /// Why the search is as large as it is. No worker may run meanwhile. If it `is_unfinished`, a few walks
    /// go on from where it stopped, to see what keeps growing.
    pub fn size(&self, checker: &Checker<'p>, is_unfinished: bool) -> Option<Size> {
        let mut sample = Sample::default();
        self.each(|seen| sample.add(&seen.sample));
        let shapes = (self.shared.detail >= Detail::Values).then(|| self.shapes());
        size::measure(checker, &sample, shapes, is_unfinished)
    }
}

struct Watcher<'p> {
    shared: Arc<Shared<'p>>,
    seen: Arc<Locked<Seen>>,
    sampler: Sampler,
    /// How many states are left before the next one of the sample.
    until_sample: u32,
    counter: Counter,
    /// Unless it only samples.
    interpreter: Option<Interpreter<'p>>,
}

impl<'p> Watcher<'p> {
    fn new(shared: Arc<Shared<'p>>, workers: usize) -> Self {
        let seen = Arc::<Locked<Seen>>::default();
        shared.workers.lock().push(seen.clone());
        let context = shared.program.as_ref().map_or(&shared.context, |program| &program.context);
        let interpreter = (shared.detail > Detail::Sample).then(|| Interpreter::new(context));
        let (sampler, counter) = (Sampler::new(workers), Counter::default());
        Self { shared, seen, sampler, until_sample: 0, counter, interpreter }
    }
}

impl Shared<'_> {
    fn covers_next(&self) -> bool {
        self.detail == Detail::Coverage || {
            let offered = self.offered.fetch_add(1, Relaxed);
            offered < FIRST_STATES || offered.is_multiple_of(LATER_STRIDE)
        }
    }
}

impl Watch for Watcher<'_> {
    fn initial(&mut self) {
        if let (Some(program), Some(interpreter)) = (&self.shared.program, &mut self.interpreter) {
            self.seen.lock().counts.initial(program, interpreter);
        }
    }

    fn expanded(&mut self, expanded: Expanded<'_>) -> u32 {
        let seen = &mut *self.seen.lock();
        let Some(interpreter) = &mut self.interpreter else {
            return self.sampler.take(&expanded, &mut seen.sample);
        };
        self.until_sample =
            self.until_sample.checked_sub(1).unwrap_or_else(|| self.sampler.take(&expanded, &mut seen.sample));
        seen.shapes.count(interpreter, expanded.state, expanded.level);
        if let Some(program) = self.shared.program.as_ref().filter(|_| self.shared.covers_next()) {
            self.counter.expand(program, interpreter, &expanded, &mut seen.counts);
        }
        0
    }

    fn admitted(&mut self, handle: Handle, state: &[u64]) {
        if let Some(step) = self.sampler.step(handle) {
            self.seen.lock().sample.found.push(step);
        }
        if let (Some(program), Some(interpreter)) = (&self.shared.program, &mut self.interpreter) {
            self.counter.admit(program, interpreter, handle, state, &mut self.seen.lock().counts);
        }
    }

    fn clear(&mut self) {
        self.sampler.clear();
        self.counter.clear();
    }
}
