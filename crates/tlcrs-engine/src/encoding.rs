//! The encoding of checkpoints and of messages between hosts. A number is unsigned LEB128.

use crate::checkpoint::format::Refusal;

#[inline]
pub(crate) fn write_number(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect("a vector takes every byte");
}

pub(crate) fn write_numbers(bytes: &mut Vec<u8>, numbers: impl IntoIterator<Item = u64>) {
    numbers.into_iter().for_each(|number| write_number(bytes, number));
}

/// Appends a length and that many bytes, for [`Decoder::bytes`].
pub(crate) fn write_bytes(bytes: &mut Vec<u8>, content: &[u8]) {
    write_number(bytes, content.len() as u64);
    bytes.extend_from_slice(content);
}

/// Takes a number from the front, unless it is cut short or too long.
#[inline]
pub(crate) fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}

/// Refuses the input with this `flaw` unless it is `sound`.
pub(crate) fn check(sound: bool, flaw: &'static str) -> Result<(), Refusal> {
    sound.then_some(()).ok_or(Refusal::Damaged(flaw))
}

/// What is left of a record, or of a message from another host.
pub(crate) struct Decoder<'a>(pub &'a [u8]);

const SHORT: Refusal = Refusal::Damaged("a record is too short");

impl<'a> Decoder<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn number(&mut self) -> Result<u64, Refusal> {
        read_number(&mut self.0).ok_or(SHORT)
    }

    /// A number that must be less than `bound`.
    pub fn below(&mut self, bound: u64) -> Result<u64, Refusal> {
        let number = self.number()?;
        check(number < bound, "a number is out of range")?;
        Ok(number)
    }

    pub fn flag(&mut self) -> Result<bool, Refusal> {
        Ok(self.below(2)? == 1)
    }

    /// All the rest, as numbers.
    pub fn numbers(&mut self) -> Result<Vec<u64>, Refusal> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| self.number())).collect()
    }

    pub fn word(&mut self) -> Result<u64, Refusal> {
        let (word, rest) = self.0.split_first_chunk().ok_or(SHORT)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*word))
    }

    /// A length, and that many bytes.
    pub fn bytes(&mut self) -> Result<&'a [u8], Refusal> {
        let len = self.number()? as usize;
        self.0.split_off(..len).ok_or(SHORT)
    }

    pub fn text(&mut self) -> Result<&'a str, Refusal> {
        str::from_utf8(self.bytes()?).map_err(|_| Refusal::Damaged("a name is not text"))
    }
}
