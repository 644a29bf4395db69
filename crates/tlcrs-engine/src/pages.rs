//! Memory for large tables that are read at random, and the processor's help in reading them.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;
/// The allocator would hold on to the memory of outgrown tables, so it gets only those below this.
const LARGE: usize = 128 << 10;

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
        // Where the system refuses a map, the allocator either has room or reports that it has none.
        let map = (layout.size() >= LARGE).then(|| MmapMut::map_anon(layout.size() + HUGE_PAGE).ok()).flatten();
        let (start, owner) = if let Some(mut map) = map {
            let skip = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            // This is only advice, and the table works without it.
            #[cfg(target_os = "linux")]
            let _ = map.advise_range(memmap2::Advice::HugePage, skip, layout.size());
            (map[skip..].as_mut_ptr().cast::<T>(), Owner::Map(map))
        } else {
            let mut heap = Vec::with_capacity(len);
            (heap.as_mut_ptr(), Owner::Heap(heap))
        };
        for index in 0..len {
            // SAFETY: either owner has aligned room for `len` items at `start`.
            unsafe { start.add(index).write(T::default()) };
        }
        let start = NonNull::new(start).expect("an allocation is not null");
        Self { items: NonNull::slice_from_raw_parts(start, len), _owner: owner }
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

/// The index of the first of eight words that equals `key`, or 8 if none does. It has no branch,
/// which for a random key would be mispredicted, and which a compiler would put into plain code.
#[inline(always)]
pub(crate) fn position(words: &[u64; 8], key: u64) -> usize {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and the four loads cover exactly the array.
    unsafe {
        use std::arch::x86_64::*;
        let (key, pairs) = (_mm_set1_epi64x(key as i64), words.as_ptr().cast::<__m128i>());
        let equal = |pair| _mm_cmpeq_epi32(_mm_loadu_si128(pairs.add(pair)), key);
        let low = _mm_packs_epi32(equal(0), equal(1));
        let high = _mm_packs_epi32(equal(2), equal(3));
        // A bit for each half of each word.
        let halves = _mm_movemask_epi8(_mm_packs_epi16(low, high));
        (halves & halves >> 1 & 0x5555 | 1 << 16).trailing_zeros() as usize / 2
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let bits = (0..8).map(|index| u32::from(words[index] == key) << index);
        bits.fold(1 << 8, |all: u32, bit| all | bit).trailing_zeros() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_word_matches() {
        let word = |high: u64, low| high << 32 | low;
        let words = [word(1, 9), word(9, 2), word(2, 1), 0, 7, 0, u64::MAX, 5];
        for key in words.into_iter().chain([word(1, 2), word(2, 9), 1]) {
            let expected = words.iter().position(|&word| word == key);
            assert_eq!(position(&words, key), expected.unwrap_or(8));
        }
    }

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
