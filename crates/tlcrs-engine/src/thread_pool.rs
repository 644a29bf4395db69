//! Threads that run one task each and then wait for the next.
//!
//! The search forks and joins several times a millisecond and wants each task on the thread whose
//! cache holds its data. A work-stealing pool gives neither: its caller sleeps at every join.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

/// A waiting thread spins this often, then yields for `YIELD_TIME`, then sleeps.
const SPINS: u32 = 200;
const YIELD_TIME: Duration = Duration::from_micros(500);

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Threads, each started when it is first needed. It stays on the thread that made it.
pub(crate) struct ThreadPool {
    stack_size: usize,
    shared: Arc<Shared>,
    helpers: Vec<Helper>,
    /// Whether the caller does the tasks that their helpers have not begun when it has done its own.
    takes_over: bool,
    _not_send: std::marker::PhantomData<*const ()>,
}

struct Helper {
    mailbox: Arc<Mailbox>,
    /// `None` if the system refused a thread. The caller then does this helper's tasks.
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    caller: Thread,
    unfinished: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    task: Mutex<Option<Task<'static>>>,
    full: AtomicBool,
    closed: AtomicBool,
}

impl ThreadPool {
    pub fn new(stack_size: usize) -> Self {
        Self {
            stack_size,
            shared: Arc::new(Shared {
                caller: thread::current(),
                unfinished: AtomicUsize::new(0),
                panic: Mutex::new(None),
            }),
            helpers: Vec::new(),
            takes_over: true,
            _not_send: std::marker::PhantomData,
        }
    }

    /// Sets whether every task runs on its own thread, however long that thread takes to wake.
    pub fn always_parallel(mut self, always: bool) -> Self {
        self.takes_over = !always;
        self
    }

    /// Calls `work` on all the items at once: the first on this thread, and each other one on its
    /// own. A panic is passed on when all have finished.
    pub fn each<T: Send>(&mut self, items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return };
        let work = &work;
        let others: Vec<Task<'_>> = items.map(|item| Box::new(move || work(item)) as _).collect();
        if others.is_empty() {
            return work(first);
        }
        while self.helpers.len() < others.len() {
            self.spawn();
        }
        let helpers = &self.helpers[..others.len()];
        let shared = &*self.shared;
        shared.unfinished.store(others.len() + 1, Ordering::Relaxed);
        for (helper, task) in helpers.iter().zip(others) {
            // SAFETY: only the lifetime changes. Nothing from here to the `wait` below unwinds, and
            // that returns only when every task has been called and so consumed.
            helper.post(unsafe { std::mem::transmute::<Task<'_>, Task<'static>>(task) });
        }
        shared.run_and_count(|| work(first));
        // A helper that has no core to run on must not hold up the rest.
        for helper in helpers.iter().filter(|helper| self.takes_over || helper.thread.is_none()) {
            helper.mailbox.run_task(shared);
        }
        wait(|| shared.unfinished.load(Ordering::Acquire) == 0);
        let panic = lock(&shared.panic).take();
        if let Some(payload) = panic {
            panic::resume_unwind(payload);
        }
    }

    /// Like [`ThreadPool::each`]. All the items are worked on, and one of the errors is returned.
    pub fn try_each<T: Send, E: Send>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let result = Mutex::new(Ok(()));
        self.each(items, |item| {
            if let Err(error) = work(item) {
                *lock(&result) = Err(error);
            }
        });
        result.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn(&mut self) {
        let mailbox = Arc::new(Mailbox::default());
        let (own, shared) = (mailbox.clone(), self.shared.clone());
        let builder = thread::Builder::new().stack_size(self.stack_size);
        let thread = builder.spawn(move || {
            let closed = || own.closed.load(Ordering::Acquire);
            while !closed() {
                own.run_task(&shared);
                wait(|| own.full.load(Ordering::Relaxed) || closed());
            }
        });
        let thread = thread.ok();
        self.helpers.push(Helper { mailbox, thread });
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        for helper in &self.helpers {
            helper.mailbox.closed.store(true, Ordering::Release);
            helper.wake();
        }
        for thread in self.helpers.drain(..).filter_map(|helper| helper.thread) {
            // A task's panic was caught and passed on already.
            let _ = thread.join();
        }
    }
}

impl Helper {
    fn post(&self, task: Task<'static>) {
        *lock(&self.mailbox.task) = Some(task);
        self.mailbox.full.store(true, Ordering::Release);
        self.wake();
    }

    fn wake(&self) {
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }
}

impl Mailbox {
    /// Runs the task, unless there is none or another thread has taken it.
    fn run_task(&self, shared: &Shared) {
        if self.full.load(Ordering::Relaxed) && self.full.swap(false, Ordering::Acquire) {
            let task = lock(&self.task).take();
            if let Some(task) = task {
                shared.run_and_count(task);
            }
        }
    }
}

impl Shared {
    fn run_and_count(&self, task: impl FnOnce()) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(task)) {
            // Dropping a second payload could unwind.
            std::mem::forget(lock(&self.panic).replace(payload));
        }
        if self.unfinished.fetch_sub(1, Ordering::AcqRel) == 1 {
            self.caller.unpark();
        }
    }
}

/// Locks a mutex whose contents stay valid through a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits until `ready`. Whoever makes it true must unpark this thread.
fn wait(ready: impl Fn() -> bool) {
    for _ in 0..SPINS {
        if ready() {
            return;
        }
        std::hint::spin_loop();
    }
    let start = Instant::now();
    while !ready() {
        if start.elapsed() < YIELD_TIME {
            thread::yield_now();
        } else {
            thread::park();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_worked_once_in_every_round() {
        let mut pool = ThreadPool::new(1 << 20);
        let mut totals = [0; 20];
        for active in (0..=20).cycle().take(21 * 10) {
            pool.each(&mut totals[..active], |total| *total += 1);
        }
        assert_eq!(totals, std::array::from_fn(|index| 10 * (20 - index)));
    }

    #[test]
    fn each_task_has_its_own_thread_when_that_is_asked_for() {
        let threads = Mutex::new(std::collections::HashSet::new());
        ThreadPool::new(1 << 20).always_parallel(true).each(0..4, |_| {
            lock(&threads).insert(thread::current().id());
        });
        assert_eq!(lock(&threads).len(), 4);
    }

    #[test]
    fn a_panic_arrives_after_the_other_tasks_have_finished() {
        for culprit in [0, 3] {
            let finished = AtomicUsize::new(0);
            let result = panic::catch_unwind(|| {
                ThreadPool::new(1 << 20).each(0..5, |index| {
                    assert_ne!(index, culprit);
                    finished.fetch_add(1, Ordering::Relaxed);
                });
            });
            assert!(result.is_err());
            assert_eq!(finished.into_inner(), 4);
        }
    }
}
