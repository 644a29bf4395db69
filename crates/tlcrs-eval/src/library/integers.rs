//! Naturals, Integers and Reals. Integers have 60 bits, and overflow is an error.

use tlcrs_value::{Form, Value};

use super::{Implementation, Native};
use crate::ErrorKind;
use crate::machine::{Fail, Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("Nat", 0, |machine, _| Ok(machine.arena.symbolic(Form::Nat, &[]))),
    Native::strict("Int", 0, |machine, _| Ok(machine.arena.symbolic(Form::Int, &[]))),
    Native::strict("Real", 0, |machine, _| Ok(machine.arena.symbolic(Form::Real, &[]))),
    Native::strict("-.", 1, |machine, args| {
        let n = machine.integer(args[0])?;
        Arithmetic::Subtract.apply(machine, 0, n)
    }),
    arithmetic("+", Arithmetic::Add),
    arithmetic("-", Arithmetic::Subtract),
    arithmetic("*", Arithmetic::Multiply),
    arithmetic("\\div", Arithmetic::Divide),
    arithmetic("%", Arithmetic::Modulo),
    arithmetic("^", Arithmetic::Power),
    arithmetic("..", Arithmetic::Range),
    comparison("<", Comparison::Less),
    comparison("<=", Comparison::AtMost),
    comparison(">", Comparison::Greater),
    comparison(">=", Comparison::AtLeast),
];

const fn arithmetic(name: &'static str, operator: Arithmetic) -> Native {
    Native::new(name, 2, Implementation::Arithmetic(operator))
}

const fn comparison(name: &'static str, operator: Comparison) -> Native {
    Native::new(name, 2, Implementation::Comparison(operator))
}

#[derive(Clone, Copy)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Range,
}

#[derive(Clone, Copy)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, machine: &mut Machine, a: i64, b: i64) -> Res<Value> {
        let result = match self {
            Self::Add => Some(a + b),
            Self::Subtract => Some(a - b),
            Self::Multiply => a.checked_mul(b),
            // It rounds down, whatever the signs.
            Self::Divide if b < 0 => Some((-a).div_euclid(-b)),
            Self::Divide => a.checked_div_euclid(b),
            Self::Modulo => (b > 0).then(|| a.rem_euclid(b)),
            Self::Power if b < 0 || (a, b) == (0, 0) => None,
            // Past 63, only the exponent's parity matters for a base that does not overflow.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
            Self::Range => return Ok(machine.interval(a, b)),
        };
        result.and_then(Value::int).ok_or_else(|| self.refuse(machine, a, b))
    }

    #[cold]
    fn refuse(self, machine: &mut Machine, a: i64, b: i64) -> Fail {
        let message = match self {
            Self::Divide if b == 0 => format!("The second argument of \\div is 0, in {a} \\div 0."),
            Self::Modulo => format!("The second argument of % must be positive, but it is {b}."),
            Self::Power if b <= 0 => format!("{a}^{b} is undefined."),
            Self::Add => format!("Overflow when computing {a}+{b}"),
            Self::Subtract => format!("Overflow when computing {a}-{b}"),
            Self::Multiply => format!("Overflow when computing {a}*{b}"),
            Self::Power => format!("Overflow when computing {a}^{b}"),
            Self::Divide | Self::Range => format!("Overflow when computing {a} \\div {b}"),
        };
        let fail = machine.raise(ErrorKind::Argument, message);
        let second = Value::int(b).expect("an operand fits");
        match self {
            Self::Divide if b == 0 => machine.tlc_says(fail, "The second argument of \\div is 0.", &[]),
            Self::Modulo => machine.tlc_wants(fail, "second argument of %", "a positive number", second),
            Self::Power if b < 0 => machine.tlc_wants(fail, "second argument of ^", "a natural number", second),
            Self::Power if b == 0 => machine.tlc_says(fail, "0^0 is undefined.", &[]),
            // TLC's integers have 32 bits, so it would have failed at an earlier step.
            _ => fail,
        }
    }
}

impl Comparison {
    #[inline(always)]
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}
