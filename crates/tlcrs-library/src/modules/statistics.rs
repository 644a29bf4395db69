//! Statistics.

use tlcrs_value::Value;

use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[Native::strict("ChiSquare", 3, chi_square)];

fn chi_square<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (expected, actual) = (counts(host, args[0])?, counts(host, args[1])?);
    if expected.len() < 2 || expected.contains(&0.0) {
        return Err(host.bad_argument("two or more expected counts, each above 0", args[0]));
    }
    let (expected_total, total) = (expected.iter().sum::<f64>(), actual.iter().sum::<f64>());
    if actual.len() != expected.len() || total == 0.0 {
        return Err(host.bad_argument("an actual count for each expected one, and not all 0", args[1]));
    }
    let Some(alpha) = host.text(args[2])?.parse().ok().filter(|&alpha: &f64| alpha > 0.0 && alpha <= 0.5) else {
        return Err(host.bad_argument("a fraction above 0 and at most 0.5, in a string", args[2]));
    };
    let scaled = expected.iter().map(|count| count * total / expected_total);
    let statistic = scaled.zip(&actual).map(|(expected, actual)| (actual - expected).powi(2) / expected).sum();
    Ok(Value::bool(upper_tail(statistic, expected.len() - 1) >= alpha))
}

fn counts<'v>(host: &mut dyn Host<'v>, function: Value<'v>) -> Res<Vec<f64>> {
    host.finite_function(function)?.items().iter().map(|&count| Ok(host.natural(count)? as f64)).collect()
}

/// The chance that a chi-squared variable exceeds `statistic`. Each two degrees of freedom add a term.
fn upper_tail(statistic: f64, degrees: usize) -> f64 {
    let half = (statistic / 2.0).max(f64::MIN_POSITIVE);
    let first = if degrees % 2 == 1 { libm::erfc(half.sqrt()) } else { 0.0 };
    let powers = (degrees % 2..degrees).step_by(2).map(|fewer| fewer as f64 / 2.0);
    first + powers.map(|power| (power * half.ln() - half - libm::lgamma(power + 1.0)).exp()).sum::<f64>()
}
