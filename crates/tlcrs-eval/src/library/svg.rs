//! SVG.

use std::f64::consts::TAU;

use tlcrs_value::{Value, deeper};

use super::Native;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("SVGElemToString", 1, |machine, args| {
        let mut text = String::new();
        write(machine, args[0], &mut text)?;
        Ok(machine.heap.string(&text))
    }),
    Native::strict("NodeOfRingNetwork", 5, |machine, args| {
        let [x, y, radius, n, count] = reals(machine, args)?;
        let angle = TAU / count * n;
        point(machine, x + radius * angle.cos(), y + radius * angle.sin())
    }),
    Native::strict("PointOnLine", 3, |machine, args| {
        let mut along = |axis| {
            let numbers = [machine.field(args[0], axis)?, machine.field(args[1], axis)?, args[2]];
            reals(machine, &numbers).map(|[from, to, parts]| from + (to - from) / parts)
        };
        let (x, y) = (along("x")?, along("y")?);
        point(machine, x, y)
    }),
];

fn reals<const N: usize>(machine: &mut Machine, integers: &[Value]) -> Res<[f64; N]> {
    let mut reals = [0.0; N];
    for (real, &integer) in reals.iter_mut().zip(integers) {
        *real = machine.integer(integer)? as f64;
    }
    Ok(reals)
}

/// It rounds towards zero.
fn point(machine: &mut Machine, x: f64, y: f64) -> Res<Value> {
    let fields = [("x", machine.whole(x as i128)?), ("y", machine.whole(y as i128)?)];
    Ok(machine.record(&fields))
}

/// The strings are the spec's own markup, as in TLC. Only a printed tuple's brackets are escaped.
fn write(machine: &mut Machine, element: Value, out: &mut String) -> Res<()> {
    let [name, attributes, children, text] =
        ["name", "attrs", "children", "innerText"].map(|field| machine.field(element, field));
    let name = machine.text(name?)?;
    out.extend(["<", name]);
    for (key, value) in machine.finite_function(attributes?)?.entries() {
        out.extend([" ", &machine.text(key)?.replace('_', "-"), "='", machine.text(value)?, "'"]);
    }
    out.extend([">", &machine.text(text?)?.replace("<<", "&lt;&lt;").replace(">>", "&gt;&gt;")]);
    for &child in machine.finite_function(children?)?.items() {
        deeper(|| write(machine, child, out))?;
    }
    out.extend(["</", name, ">"]);
    Ok(())
}
