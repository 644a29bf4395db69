//! Safe wrappers for the two processor instructions that the tables need.
#![allow(unsafe_code)]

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
pub(crate) fn find_word(words: &[u64; 8], key: u64) -> usize {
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
            assert_eq!(find_word(&words, key), expected.unwrap_or(8));
        }
    }
}
