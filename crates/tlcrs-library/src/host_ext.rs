//! The operations on values and errors that the interpreter and the native operators have in common.

use tlcrs_ir::Arithmetic;
use tlcrs_value::{Form, Handle, Incomparable, Kind, Value, exact_size, size_bound};

use crate::arithmetic;
use crate::failure::{ErrorKind, Fail, Res, near_field, shown};
use crate::host::Host;
use crate::scratch::Scratch;
use crate::tlc_text::{self, TlcText};

/// TLC lists a power set whatever `-maxSetSize` says.
const LARGEST_POWER_SET: usize = 1 << 22;

/// A symbolic set is printed by its elements if it has fewer than this, or for `SUBSET`, than that.
const PRINTED_SIZE: f64 = 2_000.0;
const PRINTED_POWER_SET: f64 = 128.0;

impl<'v, H: Host<'v> + ?Sized> HostExt<'v> for H {}

/// What every [`Host`] can do, by way of its own few methods.
pub trait HostExt<'v>: Host<'v> {
    /// Fails with an error of this class.
    #[cold]
    fn raise(&mut self, kind: ErrorKind, message: impl Into<String>) -> Fail {
        self.scratch().raise(Some(kind), message.into())
    }

    /// Fails with an ordinary error.
    #[cold]
    fn fail(&mut self, message: impl Into<String>) -> Fail {
        self.raise(ErrorKind::Ordinary, message)
    }

    /// Fails because of a value of the wrong kind.
    #[cold]
    fn unexpected(&mut self, wanted: &str, found: Value<'v>) -> Fail {
        self.fail(format!("Expected {wanted}, but the value is {}.", shown(found)))
    }

    /// The failure of a standard operator that is given the wrong thing.
    #[cold]
    fn bad_argument(&mut self, wanted: &str, found: Value<'v>) -> Fail {
        let message = format!("This operator needs {wanted}, but it is given {}.", shown(found));
        self.raise(ErrorKind::Argument, message)
    }

    /// Fails because a value is not a set that can be listed.
    #[cold]
    fn unlistable(&mut self, set: Value<'v>) -> Fail {
        if !set.is_set() {
            return self.unexpected("a set", set);
        }
        let limit = self.run().settings.max_set_size;
        self.fail(match size_bound(set).is_finite() {
            true => format!("{} has more than {limit} elements; -maxSetSize raises that limit.", shown(set)),
            false => format!("Attempted to enumerate {}, which is not known to be finite.", shown(set)),
        })
    }

    /// Fails if a value operation has met two values that cannot be compared.
    #[inline(always)]
    fn compared<T>(&mut self, result: Result<T, Incomparable<'v>>) -> Res<T> {
        result.map_err(|pair| incomparable(self, pair))
    }

    /// Accounts for work whose amount depends on values, and fails if the fuel runs out.
    #[inline(always)]
    fn spend(&mut self, amount: usize) -> Res<()> {
        let scratch = self.scratch();
        scratch.fuel = scratch.fuel.checked_sub(amount as u64).ok_or_else(|| out_of_fuel(scratch))?;
        Ok(())
    }

    /// Whether the failure is one that evaluating less might avoid.
    fn failure_is_local(&mut self) -> bool {
        let kind = self.scratch().failure.as_ref().and_then(|failure| failure.kind.as_ref());
        matches!(kind, Some(ErrorKind::Ordinary | ErrorKind::Argument | ErrorKind::Assert(_)))
    }

    /// Attaches a text that TLC may give for the error just raised. Each `{}` of the template takes a
    /// value. At its end, `{at}` stands for the location of the error, and `{...}` for anything.
    #[cold]
    fn tlc_says(&mut self, fail: Fail, template: &str, values: &[Value<'v>]) -> Fail {
        self.scratch().attach(fail, || [TlcText::new(template, values)])
    }

    /// Attaches TLC's texts for a clash of kinds.
    #[cold]
    fn tlc_says_incomparable(&mut self, fail: Fail, a: Value<'v>, b: Value<'v>) -> Fail {
        self.scratch().attach(fail, || tlc_text::incomparable(a, b))
    }

    /// A value that must be an integer.
    #[inline(always)]
    fn integer(&mut self, value: Value<'v>) -> Res<i64> {
        value.as_int().ok_or_else(|| self.bad_argument("an integer", value))
    }

    /// A value that must be `TRUE` or `FALSE`.
    #[inline(always)]
    fn truth(&mut self, value: Value<'v>) -> Res<bool> {
        value.as_bool().ok_or_else(|| self.unexpected("TRUE or FALSE", value))
    }

    /// `a + b` and the like.
    #[inline(always)]
    fn arithmetic(&mut self, operator: Arithmetic, a: i64, b: i64) -> Res<Value<'v>> {
        match operator {
            Arithmetic::Range => Ok(self.interval(a, b)),
            _ => arithmetic::compute(operator, a, b).ok_or_else(|| arithmetic::refuse(self.scratch(), operator, a, b)),
        }
    }

    /// The listed form of a value if it has one within the size limit, or else the value.
    #[inline(always)]
    fn materialise(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        if value.kind() == Kind::Symbolic { self.list(value) } else { Ok(value) }
    }

    /// Whether a value is listed, or may be within the size limit.
    fn is_listable(&self, value: Value<'v>) -> bool {
        if value.kind() != Kind::Symbolic {
            return true;
        }
        let bound = size_bound(value);
        let may_be_smaller = exact_size(value).is_none() && bound.is_finite();
        bound <= self.size_limit(value) as f64 || may_be_smaller
    }

    /// The most elements that the listed form of this set may have.
    fn size_limit(&self, set: Value<'v>) -> usize {
        let exempt = if set.form() == Some(Form::PowerSet) { LARGEST_POWER_SET } else { 0 };
        self.run().settings.max_set_size.max(exempt)
    }

    /// A set, in listed form.
    #[inline(always)]
    fn listed(&mut self, set: Value<'v>) -> Res<Value<'v>> {
        let set = self.materialise(set)?;
        if set.kind() == Kind::Set { Ok(set) } else { Err(self.unlistable(set)) }
    }

    /// A set's elements, in order.
    #[inline(always)]
    fn elements(&mut self, set: Value<'v>) -> Res<&'v [Value<'v>]> {
        Ok(self.listed(set)?.items())
    }

    /// A function, in listed form.
    #[inline]
    fn finite_function(&mut self, function: Value<'v>) -> Res<Value<'v>> {
        match self.materialise(function)? {
            listed if listed.is_function() => Ok(listed),
            other => Err(self.unexpected("a function with a finite domain", other)),
        }
    }

    /// `function[key]`
    #[inline(always)]
    fn apply(&mut self, function: Value<'v>, key: Value<'v>) -> Res<Value<'v>> {
        function.get(key).map_or_else(|| apply_slowly(self, function, key), Ok)
    }

    /// The product of these sets, or the set of records with these fields.
    fn product_of(&mut self, fields: Option<Value<'v>>, factors: &[Value<'v>]) -> Value<'v> {
        let arena = self.arena();
        let factors = match fields {
            Some(fields) => arena.function(fields, factors),
            None => arena.tuple(factors),
        };
        arena.symbolic(Form::Product, &[factors])
    }

    /// The form in which a value is printed: a small symbolic set is listed.
    fn printable(&mut self, value: Value<'v>) -> Res<Value<'v>> {
        match value.form() {
            Some(Form::Interval) => Ok(value),
            Some(Form::PowerSet) if size_bound(value) >= PRINTED_POWER_SET => Ok(value),
            Some(Form::Functions | Form::Product) if size_bound(value) >= PRINTED_SIZE => Ok(value),
            _ => self.materialise(value),
        }
    }

    /// A uniformly random element. Sets of subsets, functions and records are not listed for it.
    fn random_element(&mut self, set: Value<'v>) -> Res<Value<'v>> {
        match (set.form(), set.items(), exact_size(set)) {
            (_, _, Some(0)) => Err(self.bad_argument("a set that is not empty", set)),
            (Some(Form::Interval), &[low, _], Some(size)) => {
                let n = self.integer(low)? + self.scratch().below(size) as i64;
                Ok(Value::int(n).unwrap_or(low))
            }
            (Some(Form::PowerSet), &[base], _) => {
                let mut elements = self.elements(base)?.to_vec();
                elements.retain(|_| self.scratch().below(2) == 1);
                Ok(self.arena().sorted_set(&elements))
            }
            (Some(Form::Functions), &[from, to], _) => {
                let domain = self.listed(from)?;
                random_function(self, domain, &vec![to; domain.items().len()])
            }
            (Some(Form::Product), &[factors], _) => {
                let domain = self.arena().domain(factors);
                random_function(self, domain, factors.items())
            }
            _ => match self.elements(set)? {
                [] => Err(self.bad_argument("a set that is not empty", set)),
                elements => Ok(elements[self.scratch().below(elements.len() as u64) as usize]),
            },
        }
    }

    /// The level of the state that the present formula is about.
    fn level(&mut self) -> u32 {
        let (is_primed, scratch) = (self.is_primed(), self.scratch());
        scratch.position.level + u32::from(scratch.at_successor || is_primed && scratch.position.level > 0)
    }

    /// The state that variables now read, as a record of those that have a value.
    fn state_record(&mut self) -> Handle {
        let run = self.run();
        let variables = run.model.variables.iter().zip(self.variables());
        let mut entries: Vec<_> =
            variables.filter_map(|(variable, value)| Some((run.heap.string(&variable.name), value?))).collect();
        let record = self.arena().function_of(&mut entries).expect("strings are comparable");
        run.heap.store(record).expect("a state holds no closure")
    }
}

#[cold]
fn out_of_fuel(scratch: &mut Scratch) -> Fail {
    scratch.raise(None, "This is too much work to do ahead of time.".into())
}

#[cold]
fn incomparable<'v>(host: &mut (impl Host<'v> + ?Sized), Incomparable(a, b): Incomparable<'v>) -> Fail {
    let fail = host.fail(format!("Attempted to compare {} with {}.", shown(a), shown(b)));
    host.tlc_says_incomparable(fail, a, b)
}

#[inline(never)]
fn apply_slowly<'v>(host: &mut (impl Host<'v> + ?Sized), function: Value<'v>, key: Value<'v>) -> Res<Value<'v>> {
    host.lookup(function, key)?.ok_or_else(|| {
        let fail = host.fail(match (key.as_str(), function.map_domain()) {
            (Some(field), Some(_)) => {
                format!("{} has no field \"{field}\".{}", shown(function), near_field(function, key))
            }
            _ => format!("{} is not in the domain of {}.", shown(key), shown(function)),
        });
        host.scratch().attach(fail, || tlc_text::outside_domain(function, key))
    })
}

fn random_function<'v>(host: &mut (impl Host<'v> + ?Sized), domain: Value<'v>, ranges: &[Value<'v>]) -> Res<Value<'v>> {
    let results: Vec<_> = ranges.iter().map(|&range| host.random_element(range)).collect::<Res<_>>()?;
    Ok(host.arena().function(domain, &results))
}
