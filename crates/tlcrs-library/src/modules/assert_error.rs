//! `AssertError`, which compares a string with TLC's text for an error.

use tlcrs_value::Value;

use crate::failure::{ErrorKind, Failure, Res};
use crate::host::Host;
use crate::host_ext::HostExt;

/// TLC puts this before many errors that pass through one of its Java operators.
const JAVA_WRAPPER: &str = "Attempted to apply the operator overridden by the Java method";

pub(super) fn assert_error<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let expected = host.evaluate(args[0]).and_then(|expected| host.text(expected))?;
    let outer = std::mem::replace(&mut host.scratch().expects_error, true);
    let result = host.evaluate(args[1]).and_then(|value| host.materialise(value));
    host.scratch().expects_error = outer;
    let Failure { message, span, tlc_texts: texts, .. } = match result {
        Ok(_) => return Ok(Value::FALSE),
        Err(_) if host.failure_is_local() => *host.scratch().failure.take().expect("a `Fail` comes with a failure"),
        Err(fail) => return Err(fail),
    };
    let location = host.run().model.locate(span.unwrap_or(host.describe(args[1]).span)).to_string();
    if texts.iter().any(|text| text.is(expected, &location)) {
        return Ok(Value::TRUE);
    }
    if texts.is_empty() || expected.starts_with(JAVA_WRAPPER) || texts.iter().any(|text| text.may_be(expected)) {
        let message = format!("AssertError needs TLC's exact text for an error, which is not known for: {message}");
        return Err(host.raise(ErrorKind::UnknownTlcText, message));
    }
    Ok(Value::FALSE)
}
