//! Memory for large tables that are read at random.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A slice of fixed length. A large one sits on huge pages where the system has them, which spares
/// a page-table walk on every access, and goes back to the system as soon as it is dropped.
pub(crate) struct Pages<T> {
    items: NonNull<[T]>,
    _owner: Owner<T>,
}

#[expect(dead_code, reason = "the fields are held to be dropped")]
enum Owner<T> {
    Heap(Vec<T>),
    Map(MmapMut),
}

// SAFETY: it owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Default> Pages<T> {
    pub fn new(len: usize) -> Self {
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= HUGE_PAGE) };
        let layout = Layout::array::<T>(len).expect("a table fits in the address space");
        let (start, owner) = if layout.size() < HUGE_PAGE {
            let mut heap = Vec::with_capacity(len);
            (heap.as_mut_ptr(), Owner::Heap(heap))
        } else {
            let mut map = MmapMut::map_anon(layout.size() + HUGE_PAGE)
                .unwrap_or_else(|_| handle_alloc_error(layout));
            let skip = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            // This is only advice, and the table works without it.
            #[cfg(target_os = "linux")]
            let _ = map.advise_range(memmap2::Advice::HugePage, skip, layout.size());
            (map[skip..].as_mut_ptr().cast::<T>(), Owner::Map(map))
        };
        for index in 0..len {
            // SAFETY: either owner has aligned room for `len` items at `start`.
            unsafe { start.add(index).write(T::default()) };
        }
        let start = NonNull::new(start).expect("an allocation is not null");
        Self {
            items: NonNull::slice_from_raw_parts(start, len),
            _owner: owner,
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the items were initialised, and their memory does not move with its owner.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and nothing else points to the items.
        unsafe { self.items.as_mut() }
    }
}

/// Starts to load `items[index]` into the cache. The index need not be in bounds.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: a prefetch never faults, and every x86-64 processor has the instruction.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: a prefetch never faults and changes no register.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) _address,
            options(nostack, readonly, preserves_flags),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_and_large_tables_start_blank_and_keep_what_is_written() {
        for len in [0, 3, HUGE_PAGE / 8 + 5] {
            let mut pages = Pages::<u64>::new(len);
            assert!(pages.iter().all(|&word| word == 0));
            pages.fill(2);
            let moved = Box::new(pages);
            assert_eq!(moved.iter().sum::<u64>(), 2 * len as u64);
        }
    }
}
