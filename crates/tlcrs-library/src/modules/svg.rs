//! SVG.

use std::f64::consts::TAU;

use tlcrs_value::{Value, deeper};

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("SVGElemToString", 1, |host, args| {
        let mut text = String::new();
        write(host, args[0], &mut text)?;
        Ok(host.run().heap.string(&text))
    }),
    Native::strict("NodeOfRingNetwork", 5, |host, args| {
        let [x, y, radius, n, count] = reals(host, args)?;
        let angle = TAU / count * n;
        point(host, x + radius * angle.cos(), y + radius * angle.sin())
    }),
    Native::strict("PointOnLine", 3, |host, args| {
        let mut along = |axis| {
            let numbers = [host.field(args[0], axis)?, host.field(args[1], axis)?, args[2]];
            reals(host, &numbers).map(|[from, to, parts]| from + (to - from) / parts)
        };
        let (x, y) = (along("x")?, along("y")?);
        point(host, x, y)
    }),
];

fn reals<'v, const N: usize>(host: &mut dyn Host<'v>, integers: &[Value<'v>]) -> Res<[f64; N]> {
    let mut reals = [0.0; N];
    for (real, &integer) in reals.iter_mut().zip(integers) {
        *real = host.integer(integer)? as f64;
    }
    Ok(reals)
}

/// It rounds towards zero.
fn point<'v>(host: &mut dyn Host<'v>, x: f64, y: f64) -> Res<Value<'v>> {
    let fields = [("x", host.whole(x as i128)?), ("y", host.whole(y as i128)?)];
    Ok(host.record(&fields))
}

/// The strings are the spec's own markup, as in TLC. Only a printed tuple's brackets are escaped.
fn write<'v>(host: &mut dyn Host<'v>, element: Value<'v>, out: &mut String) -> Res<()> {
    let [name, attributes, children, text] =
        ["name", "attrs", "children", "innerText"].map(|field| host.field(element, field));
    let name = host.text(name?)?;
    out.extend(["<", name]);
    for (key, value) in host.finite_function(attributes?)?.entries() {
        out.extend([" ", &host.text(key)?.replace('_', "-"), "='", host.text(value)?, "'"]);
    }
    out.extend([">", &host.text(text?)?.replace("<<", "&lt;&lt;").replace(">>", "&gt;&gt;")]);
    for &child in host.finite_function(children?)?.items() {
        deeper(|| write(host, child, out))?;
    }
    out.extend(["</", name, ">"]);
    Ok(())
}
