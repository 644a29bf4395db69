//! Checks of arguments and builders of results, which many native operators need.

use tlcrs_value::{Kind, Value};

use crate::failure::{ErrorKind, Fail, Res, shown};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::tlc_text;

impl<'v> dyn Host<'v> + '_ {
    /// An argument that must be a string.
    pub(crate) fn text(&mut self, value: Value<'v>) -> Res<&'v str> {
        value.as_str().ok_or_else(|| self.bad_argument("a string", value))
    }

    /// An argument that must not be negative.
    pub(crate) fn natural(&mut self, value: Value<'v>) -> Res<usize> {
        let natural = value.as_int().and_then(|n| usize::try_from(n).ok());
        natural.ok_or_else(|| self.bad_argument("a natural number", value))
    }

    /// A sequence, as a tuple.
    #[inline]
    pub(crate) fn sequence(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        match self.materialise(value)? {
            tuple if tuple.kind() == Kind::Tuple => Ok(tuple),
            other => Err(self.bad_argument("a sequence", other)),
        }
    }

    /// An argument that must be a sequence, as a tuple.
    #[inline]
    pub(crate) fn sequence_argument(&mut self, place: &str, value: Value<'v>) -> Res<Value<'v>> {
        self.sequence(value).map_err(|fail| self.tlc_wants(fail, place, "a sequence", value))
    }

    /// An argument that must be a function, in listed form.
    #[inline]
    pub(crate) fn function_argument(&mut self, place: &str, value: Value<'v>) -> Res<Value<'v>> {
        self.finite_function(value).map_err(|fail| self.tlc_wants(fail, place, "a function", value))
    }

    /// Refuses an argument, and attaches TLC's text for that.
    #[cold]
    pub(crate) fn wrong_argument(&mut self, place: &str, wanted: &str, found: Value<'v>) -> Fail {
        let fail = self.bad_argument(wanted, found);
        self.tlc_wants(fail, place, wanted, found)
    }

    /// Attaches TLC's text for a wrong argument. `place` is like `second argument of SubSeq`.
    #[cold]
    pub(crate) fn tlc_wants(&mut self, fail: Fail, place: &str, wanted: &str, found: Value<'v>) -> Fail {
        self.scratch().attach(fail, || [tlc_text::wrong_argument(place, wanted, found)])
    }

    /// `record.name`
    pub(crate) fn field(&mut self, record: Value<'v>, name: &str) -> Res<Value<'v>> {
        self.apply(record, self.run().heap.string(name))
    }

    /// Accounts for building a set of this size, which counts `things` of `source`, if it is allowed.
    pub(crate) fn allow_size(&mut self, size: Option<u64>, things: &str, source: Value<'v>) -> Res<usize> {
        let limit = self.run().settings.max_set_size;
        match size.filter(|&size| size <= limit as u64) {
            Some(size) => self.spend(size as usize).map(|()| size as usize),
            None => {
                Err(self
                    .fail(format!("{} has more than {limit} {things}; -maxSetSize raises that limit.", shown(source))))
            }
        }
    }

    /// A result that must fit an integer.
    pub(crate) fn whole(&mut self, n: i128) -> Res<Value<'v>> {
        let value = i64::try_from(n).ok().and_then(Value::int);
        value.ok_or_else(|| self.raise(ErrorKind::Argument, "Overflow: the result needs more than 60 bits."))
    }

    pub(crate) fn sum(&mut self, terms: &[Value<'v>]) -> Res<Value<'v>> {
        let sum = terms.iter().map(|&term| self.integer(term).map(i128::from)).sum::<Res<_>>()?;
        self.whole(sum)
    }

    /// The record with these fields, whose values are materialised.
    pub(crate) fn record(&mut self, fields: &[(&str, Value<'v>)]) -> Value<'v> {
        let mut entries: Vec<_> = fields.iter().map(|&(name, value)| (self.run().heap.string(name), value)).collect();
        self.arena().function_of(&mut entries).expect("strings are comparable")
    }

    /// Prints values on one line, unless the step is being made again.
    pub(crate) fn print(&mut self, values: &[Value<'v>]) -> Res<()> {
        let texts = values.iter().map(|&value| Ok(self.printable(value)?.to_string()));
        let line = texts.collect::<Res<Vec<_>>>()?.join("  ");
        if !self.scratch().quiet {
            (self.run().print)(&line);
        }
        Ok(())
    }
}
