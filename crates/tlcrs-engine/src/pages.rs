//! Memory for large tables that are read at random.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;
/// The allocator would hold on to the memory of outgrown tables, so it gets only those below this.
const LARGE: usize = 128 << 10;

/// A slice of fixed length. A large one sits on huge pages where the system has them, which spares
/// a page-table walk on every access, and goes back to the system as soon as it is dropped.
pub(crate) struct Pages<T> {
    items: NonNull<[T]>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "it is held only to be dropped"))]
    allocation: Allocation<T>,
}

#[allow(dead_code, reason = "a field may be held only to be dropped")]
enum Allocation<T> {
    Heap(Vec<T>),
    Map(MmapMut),
}

// SAFETY: it owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    /// So many items that are all zeros. A large slice takes memory only as it is written.
    pub fn new(len: usize) -> Self {
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= HUGE_PAGE) };
        let layout = Layout::array::<T>(len).expect("a table fits in the address space");
        // Where the system refuses a map, the allocator either has room or reports that it has none.
        let map = (layout.size() >= LARGE).then(|| MmapMut::map_anon(layout.size() + HUGE_PAGE).ok()).flatten();
        let (start, allocation) = if let Some(mut map) = map {
            let skip = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            // This is only advice, and the table works without it.
            #[cfg(target_os = "linux")]
            let _ = map.advise_range(memmap2::Advice::HugePage, skip, layout.size());
            (map[skip..].as_mut_ptr().cast::<T>(), Allocation::Map(map))
        } else {
            let mut heap = Vec::from_iter(std::iter::repeat_with(T::zeroed).take(len));
            (heap.as_mut_ptr(), Allocation::Heap(heap))
        };
        let start = NonNull::new(start).expect("an allocation is not null");
        Self { items: NonNull::slice_from_raw_parts(start, len), allocation }
    }

    /// Gives the system back the memory of the items before `end`, as far as that is easy. They may turn to zeros.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn release(&mut self, end: usize) {
        #[cfg(target_os = "linux")]
        if let Allocation::Map(map) = &self.allocation {
            let (skip, bytes) = (self.items.addr().get() - map.as_ptr().addr(), size_of_val(&self[..end]));
            // SAFETY: no item is borrowed, and zeros are valid items.
            let _ = unsafe {
                map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, skip, bytes / HUGE_PAGE * HUGE_PAGE)
            };
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the items began as zeros, and their memory does not move with its allocation.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and nothing else points to the items.
        unsafe { self.items.as_mut() }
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
