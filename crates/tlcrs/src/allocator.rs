//! The program's allocator: mimalloc, with a message in place of an abort when memory runs out.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

pub struct Allocator;

#[inline(always)]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { crate::cli::out_of_memory() } else { memory }
}

// SAFETY: every call goes on to mimalloc unchanged, and nothing here unwinds or allocates.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        or_exit(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: likewise.
        or_exit(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: likewise.
        or_exit(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: likewise.
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}

/// Has outgrown tables go back to the system in 10 ms, and not after the second in which a search may double.
/// Under a limit on addresses, it also keeps the allocators from reserving those that stacks will need:
/// mimalloc takes 1 GiB at a time, and glibc 64 MiB for each thread.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod options {
    use std::ffi::{c_int, c_long};

    /// `mi_option_purge_delay`, in ms, and `mi_option_arena_reserve`, in KiB. The crate has no names for them.
    const PURGE_DELAY: c_int = 15;
    const ARENA_RESERVE: c_int = 23;
    /// glibc's `M_ARENA_MAX`.
    const ARENA_MAX: c_int = -8;

    unsafe extern "C" {
        fn mi_option_set(option: c_int, value: c_long);
        fn mallopt(option: c_int, value: c_int) -> c_int;
    }

    /// The first reservation comes before `main`, so this runs as the first of the program's constructors.
    #[used]
    #[unsafe(link_section = ".init_array.00099")]
    static AT_START: extern "C" fn() = set_options;

    extern "C" fn set_options() {
        // SAFETY: each call only stores a number, and no other thread has started.
        unsafe {
            mi_option_set(PURGE_DELAY, 10);
            if crate::cli::has_limited_addresses() {
                mi_option_set(ARENA_RESERVE, 32 << 10);
                mallopt(ARENA_MAX, 1);
            }
        }
    }
}
