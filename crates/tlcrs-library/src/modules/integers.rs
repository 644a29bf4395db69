//! Naturals, Integers and Reals.

use tlcrs_ir::{Arithmetic, Comparison};
use tlcrs_value::Form;

use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("Nat", 0, |host, _| Ok(host.arena().symbolic(Form::Nat, &[]))),
    Native::strict("Int", 0, |host, _| Ok(host.arena().symbolic(Form::Int, &[]))),
    Native::strict("Real", 0, |host, _| Ok(host.arena().symbolic(Form::Real, &[]))),
    Native::strict("-.", 1, |host, args| {
        let n = host.integer(args[0])?;
        host.arithmetic(Arithmetic::Subtract, 0, n)
    }),
    Native::arithmetic("+", Arithmetic::Add),
    Native::arithmetic("-", Arithmetic::Subtract),
    Native::arithmetic("*", Arithmetic::Multiply),
    Native::arithmetic("\\div", Arithmetic::Divide),
    Native::arithmetic("%", Arithmetic::Modulo),
    Native::arithmetic("^", Arithmetic::Power),
    Native::arithmetic("..", Arithmetic::Range),
    Native::comparison("<", Comparison::Less),
    Native::comparison("<=", Comparison::AtMost),
    Native::comparison(">", Comparison::Greater),
    Native::comparison(">=", Comparison::AtLeast),
];
