//! Content hashes that can be updated without rereading the whole value.
//!
//! A collection's hash is a seed plus one term for each element or entry. A term mixes its part's
//! hash non-linearly, so that parts cannot cancel across levels of nesting.

#[cfg(debug_assertions)]
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) const SET_SEED: u64 = 0x6a09_e667_f3bc_c908;
pub(crate) const FUNCTION_SEED: u64 = 0xbb67_ae85_84ca_a73b;
const ELEMENT_SALT: u64 = 0x3c6e_f372_fe94_f82b;
const KEY_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits of a node's hash that count. Tests clear most of them, so that unequal values collide.
#[cfg(debug_assertions)]
static MASK: AtomicU64 = AtomicU64::new(u64::MAX);

/// Cuts the hash of every string and collection that this process makes to a few bits. For tests only.
#[cfg(debug_assertions)]
#[doc(hidden)]
pub fn cut_to(bits: u32) {
    MASK.store((1 << bits) - 1, Relaxed);
}

/// The part of a sum that is the hash. Its low bits follow from those of its terms, so cutting keeps it a sum.
#[inline(always)]
pub(crate) fn cut(sum: u64) -> u64 {
    #[cfg(debug_assertions)]
    let sum = sum & MASK.load(Relaxed);
    sum
}

/// A bijection in which every bit of the input affects every bit of the output: the finaliser of
/// SplitMix64.
#[inline]
pub const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// The term of a set's element.
#[inline]
pub const fn element(hash: u64) -> u64 {
    mix(hash ^ ELEMENT_SALT)
}

/// The term of a function's entry, or of a state's variable.
#[inline]
pub const fn entry(key: u64, value: u64) -> u64 {
    mix(key.wrapping_mul(KEY_FACTOR).wrapping_add(value))
}

/// The hash of a text. `kind` keeps a string apart from the model value of the same name.
pub fn text(kind: u64, text: &str) -> u64 {
    let start = mix(kind ^ ((text.len() as u64) << 8));
    text.as_bytes().chunks(8).fold(start, |hash, chunk| {
        let mut word = [0; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        mix(hash.wrapping_add(KEY_FACTOR) ^ u64::from_le_bytes(word))
    })
}
