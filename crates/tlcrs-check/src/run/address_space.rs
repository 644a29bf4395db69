//! Threads and memory under a limit on the address space, as `ulimit -v` and `ulimit -d` set one.
//!
//! Such a limit counts what is only reserved, and so each thread's whole stack. Threads get a quarter
//! of it, and the search three eighths. A recursion that outgrows a small stack gets more as it goes.

use std::sync::OnceLock;

/// The stack of each thread that evaluates, where there is room. Only what is touched takes memory.
const LARGEST_STACK: usize = 256 << 20;
const SMALLEST_STACK: usize = 8 << 20;
/// What the allocator reserves for each thread.
const THREAD_HEAP: usize = 16 << 20;

/// The limit in bytes, if there is one.
pub fn limit() -> Option<usize> {
    static LIMIT: OnceLock<Option<usize>> = OnceLock::new();
    *LIMIT.get_or_init(system_limit)
}

#[cfg(target_os = "linux")]
fn system_limit() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current?.try_into().ok()).min()
}

#[cfg(not(target_os = "linux"))]
fn system_limit() -> Option<usize> {
    None
}

/// The stack of the thread that loads a model and reports on it.
pub fn main_stack() -> usize {
    limit().map_or(LARGEST_STACK, |limit| (limit / 8).clamp(SMALLEST_STACK, LARGEST_STACK))
}

/// The stack of any other thread that evaluates.
pub fn worker_stack() -> usize {
    limit().map_or(LARGEST_STACK, |limit| (limit / 128).clamp(SMALLEST_STACK, LARGEST_STACK))
}

/// How many workers there is room for.
pub fn most_workers() -> usize {
    limit().map_or(usize::MAX, |limit| (limit / 4 / (worker_stack() + THREAD_HEAP)).max(1))
}

/// How much a search may hold before it uses the disk.
pub fn most_memory() -> usize {
    limit().map_or(usize::MAX, |limit| limit / 8 * 3)
}
