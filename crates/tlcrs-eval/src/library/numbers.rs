//! Bitwise, Combinatorics and DyadicRationals.

use tlcrs_value::Value;

use super::Native;
use crate::ErrorKind;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("And", 4, |machine, args| bitwise(machine, args, |a, b| a & b)),
    Native::strict("Or", 4, |machine, args| bitwise(machine, args, |a, b| a | b)),
    Native::strict("Xor", 4, |machine, args| bitwise(machine, args, |a, b| a ^ b)),
    Native::strict("Not", 1, |machine, args| {
        let n = machine.natural(args[0])?;
        Ok(Value::count(n ^ ((n + 1).next_power_of_two() - 1)))
    }),
    Native::strict("shiftR", 2, |machine, args| {
        let (n, places) = (machine.natural(args[0])?, machine.natural(args[1])?);
        Ok(Value::count(n >> places.min(63)))
    }),
    Native::strict("choose", 2, |machine, args| {
        let (n, k) = (machine.natural(args[0])?, machine.natural(args[1])?);
        machine.whole(binomial(n, k).map_or(i128::MAX, i128::from))
    }),
    Native::strict("Reduce", 1, reduce),
];

impl Machine<'_> {
    /// An argument that must not be negative.
    pub(super) fn natural(&mut self, value: Value) -> Res<usize> {
        let natural = value.as_int().and_then(|n| usize::try_from(n).ok());
        natural.ok_or_else(|| self.bad_argument("a natural number", value))
    }

    /// A result that must fit an integer.
    pub(super) fn whole(&mut self, n: i128) -> Res<Value> {
        let value = i64::try_from(n).ok().and_then(Value::int);
        value.ok_or_else(|| self.raise(ErrorKind::Argument, "Overflow: the result needs more than 60 bits."))
    }

    pub(super) fn sum(&mut self, terms: &[Value]) -> Res<Value> {
        let sum = terms.iter().map(|&term| self.integer(term).map(i128::from)).sum::<Res<_>>()?;
        self.whole(sum)
    }
}

/// The number of ways to pick `k` of `n`, unless it needs more than 64 bits.
pub(crate) fn binomial(n: usize, k: usize) -> Option<u64> {
    let Some(others) = n.checked_sub(k) else {
        return Some(0);
    };
    (0..k.min(others)).try_fold(1, |ways: u64, picked| {
        u64::try_from(u128::from(ways) * (n - picked) as u128 / (picked + 1) as u128).ok()
    })
}

fn bitwise(machine: &mut Machine, args: &[Value], combine: impl Fn(i64, i64) -> i64) -> Res<Value> {
    let bits = combine(machine.integer(args[0])?, machine.integer(args[1])?);
    machine.whole(bits.into())
}

fn reduce(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (numerator, denominator) = (machine.field(args[0], "num")?, machine.field(args[0], "den")?);
    let (numerator, denominator) = (machine.integer(numerator)?, machine.integer(denominator)?);
    let (mut divisor, mut rest) = (numerator.abs(), denominator.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let mut divided = |n: i64| machine.whole((n / divisor.max(1)).into());
    let fields = [("num", divided(numerator)?), ("den", divided(denominator)?)];
    Ok(machine.record(&fields))
}
