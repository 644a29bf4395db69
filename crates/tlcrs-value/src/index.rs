//! The hash index of an interned set, which finds a record's field or a constant's element at once.
//!
//! It follows the set's elements: a power of two of positions, with linear probing.

use smallvec::SmallVec;

use crate::value::{Value, index_len};

const VACANT: u16 = u16::MAX;
const MOST_ELEMENTS: usize = 1 << 14;

pub(crate) type Index = SmallVec<[u16; 64]>;

/// Consecutive integers get consecutive places.
#[inline]
fn home(hash: u64) -> usize {
    (hash >> 4) as usize
}

/// The index of these elements, which is empty if there are too many.
pub(crate) fn build(elements: &[Value]) -> Index {
    if elements.len() > MOST_ELEMENTS {
        return Index::new();
    }
    let mut index = Index::from_elem(VACANT, index_len(elements.len()));
    let mask = index.len() - 1;
    for (position, element) in (0..).zip(elements) {
        let mut places = (home(element.hash())..).map(|at| at & mask);
        let vacant = places.find(|&at| index[at] == VACANT).expect("the places never end");
        index[vacant] = position;
    }
    index
}

#[inline(always)]
pub(crate) fn find<'v>(index: &[u16], elements: &[Value<'v>], wanted: Value<'v>) -> Option<usize> {
    let mut at = home(wanted.hash());
    loop {
        let position = usize::from(index[at & (index.len() - 1)]);
        let element = *elements.get(position)?;
        if wanted.same(element) {
            return Some(position);
        }
        at += 1;
    }
}
