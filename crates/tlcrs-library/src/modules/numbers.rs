//! Bitwise, Combinatorics and DyadicRationals.

use tlcrs_value::{Value, binomial};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("And", 4, |host, args| bitwise(host, args, |a, b| a & b)),
    Native::strict("Or", 4, |host, args| bitwise(host, args, |a, b| a | b)),
    Native::strict("Xor", 4, |host, args| bitwise(host, args, |a, b| a ^ b)),
    Native::strict("Not", 1, |host, args| {
        let n = host.natural(args[0])?;
        Ok(Value::count(n ^ ((n + 1).next_power_of_two() - 1)))
    }),
    Native::strict("shiftR", 2, |host, args| {
        let (n, places) = (host.natural(args[0])?, host.natural(args[1])?);
        Ok(Value::count(n >> places.min(63)))
    }),
    Native::strict("choose", 2, |host, args| {
        let (n, k) = (host.natural(args[0])?, host.natural(args[1])?);
        host.whole(binomial(n, k).map_or(i128::MAX, i128::from))
    }),
    Native::strict("Reduce", 1, reduce),
];

fn bitwise<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>], combine: impl Fn(i64, i64) -> i64) -> Res<Value<'v>> {
    let bits = combine(host.integer(args[0])?, host.integer(args[1])?);
    host.whole(bits.into())
}

fn reduce<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (numerator, denominator) = (host.field(args[0], "num")?, host.field(args[0], "den")?);
    let (numerator, denominator) = (host.integer(numerator)?, host.integer(denominator)?);
    let (mut divisor, mut rest) = (numerator.abs(), denominator.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let mut divided = |n: i64| host.whole((n / divisor.max(1)).into());
    let fields = [("num", divided(numerator)?), ("den", divided(denominator)?)];
    Ok(host.record(&fields))
}
