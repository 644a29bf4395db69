//! Boolean operators and equality.

use tlcrs_library::{HostExt, Res};
use tlcrs_value::{Frame, Kind, Value, exact_size};

use super::core::{Code, Machine};

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// A conjunction if `ALL`, else a disjunction.
    #[inline]
    pub(crate) fn junction<const ALL: bool>(&mut self, items: &[Code<'p>], frame: Frame<'v>) -> Res<Value<'v>> {
        for item in items {
            if self.holds(item, frame)? != ALL {
                return Ok(Value::bool(!ALL));
            }
        }
        Ok(Value::bool(ALL))
    }

    /// The first arm whose guard holds.
    #[inline]
    pub(crate) fn case_arm(
        &mut self,
        arms: &'p [[Code<'p>; 2]],
        other: Option<&'p Code<'p>>,
        frame: Frame<'v>,
    ) -> Res<&'p Code<'p>> {
        for [guard, result] in arms {
            if self.holds(guard, frame)? {
                return Ok(result);
            }
        }
        other.ok_or_else(|| {
            let fail = self.fail("No guard of this CASE is true, and it has no OTHER.");
            self.tlc_says(fail, "Attempted to evaluate a CASE with no conditions true.\n{at}", &[])
        })
    }

    /// `found = wanted` if `EQUAL`, or else `found # wanted`, where `wanted` is a constant.
    #[inline(always)]
    pub(crate) fn is<const EQUAL: bool>(&mut self, found: Value<'v>, wanted: Value<'v>) -> Res<Value<'v>> {
        // Taking no branch on the answer leaves the processor one guess less.
        if found.is_plainly_like(wanted) {
            return Ok(Value::bool((found == wanted) == EQUAL));
        }
        Ok(Value::bool(self.equal(found, wanted)? == EQUAL))
    }

    /// `a = b`
    #[inline(always)]
    pub fn equal(&mut self, a: Value<'v>, b: Value<'v>) -> Res<bool> {
        a.plainly_equals(b).map_or_else(|| self.equal_in_content(a, b), Ok)
    }

    #[inline(never)]
    fn equal_in_content(&mut self, mut a: Value<'v>, mut b: Value<'v>) -> Res<bool> {
        if (a.has_symbolic() || b.has_symbolic()) && a.kind() != Kind::Model && b.kind() != Kind::Model {
            if let (Some(ours), Some(theirs)) = (exact_size(a), exact_size(b))
                && ours != theirs
            {
                return Ok(false);
            }
            (a, b) = (self.materialise(a)?, self.materialise(b)?);
            if let Some(equal) = self.equal_descriptions(a, b)? {
                return Ok(equal);
            }
        }
        self.compared(a.equals(b))
    }
}
