//! The TLC module.

use std::time::{SystemTime, UNIX_EPOCH};

use tlcrs_value::{Datum, Form, Value};

use super::{Native, registers};
use crate::ErrorKind;
use crate::facts::Traits;
use crate::machine::{Machine, Res, exact_size, shown, size_bound};

/// A described set is printed by its elements if it has fewer than this, or for `SUBSET`, than that.
const PRINTED_SIZE: f64 = 2_000.0;
const PRINTED_POWER_SET: f64 = 128.0;

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Print", 2, |machine, args| machine.print(args).map(|()| args[1])).with(Traits::IMPURE),
    Native::strict("PrintT", 1, |machine, args| machine.print(args).map(|()| Value::TRUE)).with(Traits::IMPURE),
    Native::strict("Assert", 2, assert),
    Native::strict("JavaTime", 0, java_time).with(Traits::VOLATILE),
    Native::strict("TLCGet", 1, registers::get).with(Traits::VOLATILE.union(Traits::OBSERVES)),
    Native::strict("TLCSet", 2, registers::set).with(Traits::IMPURE.union(Traits::OBSERVES)),
    Native::strict(":>", 2, |machine, args| {
        let (key, result) = (machine.settle(args[0])?, machine.settle(args[1])?);
        let domain = machine.arena.sorted_set(&[key]);
        Ok(machine.arena.function(domain, &[result]))
    }),
    Native::strict("@@", 2, |machine, args| {
        let left = machine.function_argument("first argument of @@", args[0])?;
        let right = machine.function_argument("second argument of @@", args[1])?;
        let merged = machine.arena.merge(left, right);
        machine.compared(merged)
    }),
    Native::strict("Permutations", 1, |machine, args| {
        machine.listed(args[0]).and_then(|set| bijections(machine, set, set))
    }),
    Native::strict("SortSeq", 2, |machine, args| {
        let mut items = machine.sequence(args[0])?.items().to_vec();
        machine.sort_by_operator(&mut items, args[1])?;
        Ok(machine.arena.tuple(&items))
    }),
    Native::strict("RandomElement", 1, |machine, args| machine.random_element(args[0])).with(Traits::IMPURE),
    Native::strict("Any", 0, |machine, _| Ok(machine.arena.symbolic(Form::Any, &[]))),
    Native::strict("ToString", 1, |machine, args| {
        let text = machine.printable(args[0])?.to_string();
        Ok(machine.heap.string(&text))
    }),
    Native::strict("TLCEval", 1, |machine, args| machine.settle(args[0])),
];

impl Machine<'_> {
    /// The form in which a value is printed: a small described set is listed.
    pub fn printable(&mut self, value: Value) -> Res<Value> {
        match value.form() {
            Some(Form::Interval) => Ok(value),
            Some(Form::PowerSet) if size_bound(value) >= PRINTED_POWER_SET => Ok(value),
            Some(Form::Functions | Form::Product) if size_bound(value) >= PRINTED_SIZE => Ok(value),
            _ => self.settle(value),
        }
    }

    pub(super) fn print(&mut self, values: &[Value]) -> Res<()> {
        let texts = values.iter().map(|&value| Ok(self.printable(value)?.to_string()));
        let line = texts.collect::<Res<Vec<_>>>()?.join("  ");
        if !self.scratch.quiet {
            (self.context.print)(&line);
        }
        Ok(())
    }

    /// Sorts by insertion, as TLC does: it decides the result where `before` is no strict order.
    pub fn sort_by_operator(&mut self, items: &mut [Value], before: Value) -> Res<()> {
        for end in 1..items.len() {
            let mut at = end;
            while at > 0 && self.test_operator(before, &[items[at], items[at - 1]])? {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        Ok(())
    }

    /// A uniformly random element. Sets of subsets, functions and records are not listed for it.
    pub fn random_element(&mut self, set: Value) -> Res<Value> {
        match (set.form(), set.items(), exact_size(set)) {
            (_, _, Some(0)) => Err(self.bad_argument("a set that is not empty", set)),
            (Some(Form::Interval), &[low, _], Some(size)) => {
                let n = self.integer(low)? + self.scratch.below(size) as i64;
                Ok(Value::int(n).unwrap_or(low))
            }
            (Some(Form::PowerSet), &[base], _) => {
                let mut elements = self.elements(base)?.to_vec();
                elements.retain(|_| self.scratch.below(2) == 1);
                Ok(self.arena.sorted_set(&elements))
            }
            (Some(Form::Functions), &[from, to], _) => {
                let domain = self.listed(from)?;
                self.random_function(domain, &vec![to; domain.items().len()])
            }
            (Some(Form::Product), &[factors], _) => {
                let domain = self.arena.domain(factors);
                self.random_function(domain, factors.items())
            }
            _ => match self.elements(set)? {
                [] => Err(self.bad_argument("a set that is not empty", set)),
                elements => Ok(elements[self.scratch.below(elements.len() as u64) as usize]),
            },
        }
    }

    fn random_function(&mut self, domain: Value, ranges: &[Value]) -> Res<Value> {
        let results: Vec<_> = ranges.iter().map(|&range| self.random_element(range)).collect::<Res<_>>()?;
        Ok(self.arena.function(domain, &results))
    }
}

fn assert(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    if machine.truth(args[0])? {
        return Ok(Value::TRUE);
    }
    let second = machine.printable(args[1])?;
    let template = "The first argument of Assert evaluated to FALSE; the second argument was:\n{}";
    let fail = machine.raise(ErrorKind::Assert(Datum::of(second)), template.replace("{}", &shown(second)));
    Err(machine.tlc_says(fail, template, &[second]))
}

fn java_time(_: &mut Machine, _: &[Value]) -> Res<Value> {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
    Ok(Value::count(seconds as usize))
}

/// Every one-to-one function between two listed sets of one size.
pub(super) fn bijections(machine: &mut Machine, domain: Value, set: Value) -> Res<Value> {
    let count = (1..=set.items().len() as u64).try_fold(1, u64::checked_mul);
    let count = machine.allow_size(count, "permutations", set)?;
    let mut all = Vec::with_capacity(count);
    for mut number in 0..count {
        // The digits of `number`, in the factorial base, pick from the elements that are left.
        let (mut left, mut block) = (set.items().to_vec(), count);
        let results: Vec<_> = (1..=left.len())
            .rev()
            .map(|remaining| {
                block /= remaining;
                let pick = number / block;
                number %= block;
                left.remove(pick)
            })
            .collect();
        all.push(machine.arena.function(domain, &results));
    }
    Ok(machine.arena.sorted_set(&all))
}
