//! Numbers in unsigned LEB128.

#[inline]
pub(crate) fn write(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect("a vector takes every byte");
}

/// Takes a number from the front, unless it is cut short or too long.
#[inline]
pub(crate) fn read(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}
