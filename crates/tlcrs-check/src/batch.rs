//! Many independent checks, in parallel and split across CI jobs.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::Options;
use crate::run::{self, address_space};

/// The `index`th of `count` parts, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which part, from 1.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, as in 2/4"),
        }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// How a list of independent jobs is run.
pub struct Batch<'a> {
    /// The part of the jobs to do, if not all.
    pub shard: Option<Shard>,
    /// Hears how many jobs are done, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Batch<'_> {
    /// The jobs of this shard. They are dealt out in turn, since neighbours tend to cost the same.
    pub fn share<T>(&self, jobs: Vec<T>) -> Vec<T> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        jobs.into_iter().skip(index - 1).step_by(count).collect()
    }

    /// Does the jobs, which share the workers of `options`, and keeps their order.
    pub fn map<T: Send, R: Send>(
        &self,
        jobs: Vec<T>,
        options: &Options,
        work: impl Fn(T, &Options) -> R + Sync,
    ) -> Vec<R> {
        let total = jobs.len();
        let threads = options.worker_count().min(total).min(address_space::most_workers()).max(1);
        let options = Options {
            workers: NonZeroUsize::new(options.worker_count().min(address_space::most_workers()) / threads),
            memory: Some((run::Budget::of(options).total / threads) as u64),
            ..options.clone()
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(address_space::worker_stack());
        let done = AtomicUsize::new(0);
        (self.progress)(0, total);
        let work = |(index, job)| {
            let result = work(job, &options);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            (index, result)
        };
        let pool = pool.build().expect("threads can be started");
        let mut results: Vec<(usize, R)> =
            pool.install(|| jobs.into_iter().enumerate().par_bridge().map(work).collect());
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
