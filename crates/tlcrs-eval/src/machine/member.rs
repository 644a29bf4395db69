//! Membership, which lists no described set.

use tlcrs_ir::Optimisations;
use tlcrs_library::{Host, HostExt, Res, shown};
use tlcrs_value::{Form, Kind, Value, deeper, size_bound};

use super::core::Machine;

impl<'p: 'v, 'v> Machine<'p, 'v> {
    /// `element \in set`
    #[inline]
    pub fn contains(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        if set.kind() == Kind::Set {
            let element = self.materialise(element)?;
            return self.compared(set.has(element));
        }
        self.contains_unlisted(set, element)
    }

    #[inline(never)]
    fn contains_unlisted(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        self.contains_described(set, element)
    }

    /// The same for a set that is not listed.
    #[inline(always)]
    pub(crate) fn contains_described(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        if element.is_scalar() && set.form() != Some(Form::Union) {
            return self.fits(set, element);
        }
        if self.context.optimisations.contains(Optimisations::MEMBERSHIP) && element.is_interned() && set.is_interned()
        {
            return self.cached_membership(set, element, |machine| machine.fits_deeper(set, element));
        }
        self.fits_deeper(set, element)
    }

    #[inline(never)]
    fn fits_deeper(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        deeper(|| self.fits(set, element))
    }

    fn fits(&mut self, set: Value<'v>, element: Value<'v>) -> Res<bool> {
        let Some(form) = set.form().filter(|_| set.is_set()) else {
            return Err(self.unexpected("a set", set));
        };
        let is_function = element.is_function() || element.form().is_some_and(Form::is_function);
        match (form, set.items(), element.as_int()) {
            (Form::Any, ..) | (Form::Int | Form::Real, _, Some(_)) => Ok(true),
            (Form::Nat, _, Some(n)) => Ok(n >= 0),
            (Form::Interval, [low, high], n @ Some(_)) => Ok(low.as_int() <= n && n <= high.as_int()),
            (Form::Strings, ..) if element.kind() == Kind::Str => Ok(true),
            (Form::PowerSet, &[base], _) if element.is_set() => self.is_subset(element, base),
            (Form::SubsetsOfSize, &[base, size], _) if element.is_set() => {
                Ok(self.is_subset(element, base)? && Some(self.count(element, None)? as i64) == size.as_int())
            }
            (Form::Sequences | Form::Functions | Form::Product, parts, _) if is_function => {
                self.function_fits(form, parts, element)
            }
            (Form::Listed, items, _) => self.any_part(items, |machine, item| machine.equal(element, item)),
            (Form::Union, [sets], _) => self.any_part(sets.items(), |machine, set| machine.contains(set, element)),
            (Form::Intersection, &[a, b], _) => Ok(self.contains(a, element)? && self.contains(b, element)?),
            (Form::Difference, &[a, b], _) => Ok(self.contains(a, element)? && !self.contains(b, element)?),
            (Form::Filter, &[test, base], _) => {
                let element = self.materialise(element)?;
                Ok(self.contains(base, element)? && self.accepts(test, element)?)
            }
            _ => self.stranger(element, || shown(set)),
        }
    }

    /// The answer for an element of another kind than the set's.
    fn stranger(&mut self, element: Value<'v>, set: impl FnOnce() -> String) -> Res<bool> {
        if element.kind() == Kind::Model && element.model_type().is_none() {
            return Ok(false);
        }
        let set = set();
        let fail = self.fail(format!("Attempted to check whether {} is an element of {set}.", shown(element)));
        let template = format!("Attempted to check if the value:\n{{}}\nis an element of {set}.");
        let fail = self.tlc_says(fail, &template, &[element]);
        Err(self.tlc_says(fail, "Attempted to {...}", &[]))
    }

    fn function_fits(&mut self, form: Form, parts: &[Value<'v>], function: Value<'v>) -> Res<bool> {
        let function = self.finite_function(function)?;
        let results = function.items();
        match (form, parts) {
            (Form::Sequences, &[range]) => Ok(function.kind() == Kind::Tuple && self.all_in(results, range)?),
            (Form::Functions, &[domain, range]) => {
                Ok(self.has_domain(function, domain)? && self.all_in(results, range)?)
            }
            (_, [factors]) if results.len() == factors.items().len() => {
                let same_keys = match (function.map_domain(), factors.map_domain()) {
                    (Some(ours), Some(theirs)) => ours.same(theirs),
                    (ours, theirs) => ours == theirs,
                };
                if !same_keys {
                    return Ok(false);
                }
                for (&result, &factor) in results.iter().zip(factors.items()) {
                    if !self.contains(factor, result)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn has_domain(&mut self, function: Value<'v>, domain: Value<'v>) -> Res<bool> {
        if matches!(domain.form(), Some(Form::Nat | Form::Int | Form::Real | Form::Strings)) {
            return Ok(false);
        }
        let domain = self.listed(domain)?;
        match function.map_domain() {
            Some(own) if own.has_symbolic() => self.equal(own, domain),
            Some(own) => Ok(own.same(domain)),
            None => Ok(domain.is_tuple_domain() && domain.items().len() == function.items().len()),
        }
    }

    #[inline]
    fn all_in(&mut self, elements: &[Value<'v>], set: Value<'v>) -> Res<bool> {
        for &element in elements {
            if !self.contains(set, element)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a lazy filter takes an element of its base.
    pub(crate) fn accepts(&mut self, test: Value<'v>, element: Value<'v>) -> Res<bool> {
        let verdict = self.resume(test, element)?;
        self.truth(verdict)
    }

    pub(crate) fn is_subset(&mut self, a: Value<'v>, b: Value<'v>) -> Res<bool> {
        use Form::{Int, Interval, Nat, PowerSet, Real};
        if !b.is_set() {
            return Err(self.unexpected("a set", b));
        }
        match (a.form(), b.form()) {
            (None, None) if a.kind() == Kind::Set => self.compared(a.is_subset(b)),
            (None, _) if a.kind() == Kind::Set => self.all_in(a.items(), b),
            (Some(Interval), Some(Interval | Nat | Int | Real)) => self.all_in(a.items(), b),
            (Some(PowerSet), Some(PowerSet)) => self.is_subset(a.items()[0], b.items()[0]),
            _ if a.same(b) && size_bound(a).is_finite() => Ok(true),
            _ => self.each(a, &mut |machine, element, _| machine.contains(b, element)),
        }
    }

    /// `element \in low..high`
    #[inline]
    pub(crate) fn between(&mut self, element: Value<'v>, low: Value<'v>, high: Value<'v>) -> Res<bool> {
        let (low, high) = (self.integer(low)?, self.integer(high)?);
        match element.as_int() {
            Some(n) => Ok((low..=high).contains(&n)),
            None => Ok(low <= high && self.stranger(element, || format!("{low}..{high}"))?),
        }
    }

    /// `element \in DOMAIN function`
    #[inline]
    pub(crate) fn in_domain(&mut self, element: Value<'v>, function: Value<'v>) -> Res<bool> {
        if function.kind() == Kind::Tuple && element.kind() == Kind::Int {
            return Ok(function.slot(element).is_some());
        }
        let domain = self.domain(function)?;
        self.contains(domain, element)
    }
}
