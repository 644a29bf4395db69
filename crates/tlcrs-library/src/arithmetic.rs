//! The operators on two integers. Integers have 60 bits, and overflow is an error.

use tlcrs_ir::Arithmetic;
use tlcrs_value::Value;

use crate::failure::{ErrorKind, Fail};
use crate::scratch::Scratch;
use crate::tlc_text::{self, TlcText};

/// The result, if it is an integer that fits.
#[inline(always)]
pub(crate) fn compute(operator: Arithmetic, a: i64, b: i64) -> Option<Value<'static>> {
    let result = match operator {
        Arithmetic::Add => Some(a + b),
        Arithmetic::Subtract => Some(a - b),
        Arithmetic::Multiply => a.checked_mul(b),
        // It rounds down, whatever the signs.
        Arithmetic::Divide if b < 0 => Some((-a).div_euclid(-b)),
        Arithmetic::Divide => a.checked_div_euclid(b),
        Arithmetic::Modulo => (b > 0).then(|| a.rem_euclid(b)),
        Arithmetic::Power if b < 0 || (a, b) == (0, 0) => None,
        // Past 63, only the exponent's parity matters for a base that does not overflow.
        Arithmetic::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        Arithmetic::Range => None,
    };
    result.and_then(Value::int)
}

/// Raises the error for operands that have no result.
#[cold]
pub(crate) fn refuse(scratch: &mut Scratch, operator: Arithmetic, a: i64, b: i64) -> Fail {
    let message = match operator {
        Arithmetic::Divide if b == 0 => format!("The second argument of \\div is 0, in {a} \\div 0."),
        Arithmetic::Modulo => format!("The second argument of % must be positive, but it is {b}."),
        Arithmetic::Power if b <= 0 => format!("{a}^{b} is undefined."),
        Arithmetic::Add => format!("Overflow when computing {a}+{b}"),
        Arithmetic::Subtract => format!("Overflow when computing {a}-{b}"),
        Arithmetic::Multiply => format!("Overflow when computing {a}*{b}"),
        Arithmetic::Power => format!("Overflow when computing {a}^{b}"),
        Arithmetic::Divide | Arithmetic::Range => format!("Overflow when computing {a} \\div {b}"),
    };
    let fail = scratch.raise(Some(ErrorKind::Argument), message);
    let second = Value::int(b).expect("an operand fits");
    scratch.attach(fail, || match operator {
        Arithmetic::Divide if b == 0 => Some(TlcText::new("The second argument of \\div is 0.", &[])),
        Arithmetic::Modulo => Some(tlc_text::wrong_argument("second argument of %", "a positive number", second)),
        Arithmetic::Power if b < 0 => {
            Some(tlc_text::wrong_argument("second argument of ^", "a natural number", second))
        }
        Arithmetic::Power if b == 0 => Some(TlcText::new("0^0 is undefined.", &[])),
        // TLC's integers have 32 bits, so it would have failed at an earlier step.
        _ => None,
    })
}
