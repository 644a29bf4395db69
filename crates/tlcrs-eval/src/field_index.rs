//! Up to 64 records of a set, grouped by one of their fields, so that a loop finds those with `m.type = "vote"` at once.

use tlcrs_value::{Kind, Value};

const GROUP_BITS: u32 = 4;

/// Each word has a bit for each record.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldIndex {
    /// The kind of scalar that the field has in the grouped records.
    kind: Option<Kind>,
    /// Those in which it is missing or of another kind, so that comparing it may be an error.
    unsure: u64,
    groups: [u64; 1 << GROUP_BITS],
}

#[inline(always)]
fn group(scalar: Value) -> usize {
    (scalar.hash().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - GROUP_BITS)) as usize
}

impl FieldIndex {
    /// That of records with these values of the field.
    pub fn new<'v>(fields: impl Iterator<Item = Option<Value<'v>>>) -> Self {
        let mut index = Self::default();
        for (bit, field) in fields.enumerate() {
            match field.filter(|field| field.is_scalar() && *index.kind.get_or_insert(field.kind()) == field.kind()) {
                Some(field) => index.groups[group(field)] |= 1 << bit,
                None => index.unsure |= 1 << bit,
            }
        }
        index
    }

    /// The records other than those in which the field plainly differs from a scalar, and perhaps some more.
    #[inline(always)]
    pub fn may_have(&self, wanted: Value) -> u64 {
        let is_alike = wanted.is_untyped() || self.kind == Some(wanted.kind()) && wanted.kind() != Kind::Model;
        if is_alike { self.groups[group(wanted)] | self.unsure } else { u64::MAX }
    }
}
