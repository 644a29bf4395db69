//! The TLC module.

use std::time::{SystemTime, UNIX_EPOCH};

use tlcrs_ir::Traits;
use tlcrs_value::{Datum, Form, Value};

use super::registers;
use crate::failure::{ErrorKind, Res, shown};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Print", 2, |host, args| host.print(args).map(|()| args[1])).with(Traits::IMPURE),
    Native::strict("PrintT", 1, |host, args| host.print(args).map(|()| Value::TRUE)).with(Traits::IMPURE),
    Native::strict("Assert", 2, assert),
    Native::strict("JavaTime", 0, java_time).with(Traits::VOLATILE),
    Native::strict("TLCGet", 1, registers::get).with(Traits::VOLATILE.union(Traits::OBSERVES)),
    Native::strict("TLCSet", 2, registers::set).with(Traits::IMPURE.union(Traits::OBSERVES)),
    Native::strict(":>", 2, |host, args| {
        let (key, result) = (host.materialise(args[0])?, host.materialise(args[1])?);
        let domain = host.arena().sorted_set(&[key]);
        Ok(host.arena().function(domain, &[result]))
    }),
    Native::strict("@@", 2, |host, args| {
        let left = host.function_argument("first argument of @@", args[0])?;
        let right = host.function_argument("second argument of @@", args[1])?;
        let merged = host.arena().merge(left, right);
        host.compared(merged)
    }),
    Native::strict("Permutations", 1, |host, args| host.listed(args[0]).and_then(|set| bijections(host, set, set))),
    Native::strict("SortSeq", 2, |host, args| {
        let mut items = host.sequence(args[0])?.items().to_vec();
        sort_by_operator(host, &mut items, args[1])?;
        Ok(host.arena().tuple(&items))
    }),
    Native::strict("RandomElement", 1, |host, args| host.random_element(args[0])).with(Traits::IMPURE),
    Native::strict("Any", 0, |host, _| Ok(host.arena().symbolic(Form::Any, &[]))),
    Native::strict("ToString", 1, |host, args| {
        let text = host.printable(args[0])?.to_string();
        Ok(host.run().heap.string(&text))
    }),
    Native::strict("TLCEval", 1, |host, args| host.materialise(args[0])),
];

/// Sorts by insertion, as TLC does: it decides the result where `before` is no strict order.
fn sort_by_operator<'v>(host: &mut dyn Host<'v>, items: &mut [Value<'v>], before: Value<'v>) -> Res<()> {
    for end in 1..items.len() {
        let mut at = end;
        while at > 0 && host.test(before, &[items[at], items[at - 1]])? {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
    Ok(())
}

fn assert<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    if host.truth(args[0])? {
        return Ok(Value::TRUE);
    }
    let second = host.printable(args[1])?;
    let template = "The first argument of Assert evaluated to FALSE; the second argument was:\n{}";
    let fail = host.raise(ErrorKind::Assert(Datum::of(second)), template.replace("{}", &shown(second)));
    Err(host.tlc_says(fail, template, &[second]))
}

fn java_time<'v>(_: &mut dyn Host<'v>, _: &[Value<'v>]) -> Res<Value<'v>> {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
    Ok(Value::count(seconds as usize))
}

/// Every one-to-one function between two listed sets of one size.
pub(super) fn bijections<'v>(host: &mut dyn Host<'v>, domain: Value<'v>, set: Value<'v>) -> Res<Value<'v>> {
    let count = (1..=set.items().len() as u64).try_fold(1, u64::checked_mul);
    let count = host.allow_size(count, "permutations", set)?;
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
        all.push(host.arena().function(domain, &results));
    }
    Ok(host.arena().sorted_set(&all))
}
