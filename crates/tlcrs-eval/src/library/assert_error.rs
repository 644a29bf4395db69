//! `AssertError`, which compares a string with TLC's text for an error.
//!
//! Our own messages differ from TLC's. So where TLC's text for an error is known, the code that
//! raises the error attaches that text with [`Machine::tlc_says`].

use tlcrs_value::{Kind, Value};

use crate::ErrorKind;
use crate::code::Code;
use crate::machine::{Fail, Frame, Machine, Res};

/// TLC breaks a longer value over several lines.
const LINE_WIDTH: usize = 78;

/// TLC puts this before many errors that pass through one of its Java operators.
const JAVA_WRAPPER: &str = "Attempted to apply the operator overridden by the Java method";

/// A text that TLC may give for an error.
pub(crate) struct TlcText {
    text: String,
    /// How many bytes at the start of `text` are sure, unless all of it is.
    sure: Option<usize>,
    /// Whether the location of the error follows.
    located: bool,
}

impl TlcText {
    /// Each `{}` of the template takes a value. At its end, `{at}` stands for the location of the
    /// error, and `{...}` for anything.
    fn new(template: &str, values: &[Value]) -> Self {
        let located = template.strip_suffix("{at}");
        let open_ended = located.or(template.strip_suffix("{...}"));
        let (mut text, mut sure, mut values) = (String::new(), None, values.iter());
        for (at, words) in open_ended.unwrap_or(template).split("{}").enumerate() {
            if at > 0
                && let Some(value) = values.next()
            {
                let printed = value.to_string();
                if !prints_as_in_tlc(*value, &printed) {
                    sure.get_or_insert(text.len());
                }
                text += &printed;
            }
            text += words;
        }
        Self { sure: sure.or(open_ended.map(|_| text.len())), text, located: located.is_some() }
    }

    fn is(&self, expected: &str, location: &str) -> bool {
        expected.strip_prefix(&self.text) == Some(if self.located { location } else { "" })
    }

    fn may_be(&self, expected: &str) -> bool {
        self.sure.is_some_and(|sure| expected.starts_with(&self.text[..sure]))
    }
}

/// How TLC prints a set or a function depends on how it was built: `1..2` or `{1, 2}`.
fn prints_as_in_tlc(value: Value, printed: &str) -> bool {
    value.is_scalar() && printed.len() <= LINE_WIDTH
}

pub(super) fn assert_error<'p>(machine: &mut Machine<'p>, args: &[Code<'p>], frame: Frame) -> Res<Value> {
    let expected = machine.eval(args[0], frame).and_then(|expected| machine.text(expected))?;
    let outer = std::mem::replace(&mut machine.scratch.expects_error, true);
    let result = machine.eval_settled(args[1], frame);
    machine.scratch.expects_error = outer;
    let (message, span, texts) = match result {
        Ok(_) => return Ok(Value::FALSE),
        Err(fail) if machine.failure_is_local() => machine.take_failure(fail),
        Err(fail) => return Err(fail),
    };
    let location = machine.context.model.locate(span.unwrap_or(args[1].facts.span)).to_string();
    if texts.iter().any(|text| text.is(expected, &location)) {
        return Ok(Value::TRUE);
    }
    if texts.is_empty() || expected.starts_with(JAVA_WRAPPER) || texts.iter().any(|text| text.may_be(expected)) {
        let message = format!("AssertError needs TLC's exact text for an error, which is not known for: {message}");
        return Err(machine.raise(ErrorKind::UnknownTlcText, message));
    }
    Ok(Value::FALSE)
}

impl Machine<'_> {
    /// Attaches a text that TLC may give for the error just raised. See [`TlcText::new`].
    #[cold]
    pub fn tlc_says(&mut self, fail: Fail, template: &str, values: &[Value]) -> Fail {
        if self.scratch.expects_error {
            self.add_tlc_text(TlcText::new(template, values));
        }
        fail
    }

    /// Attaches TLC's text for a wrong argument. `place` is like `second argument of SubSeq`.
    #[cold]
    pub(super) fn tlc_wants(&mut self, fail: Fail, place: &str, wanted: &str, found: Value) -> Fail {
        self.tlc_says(fail, &format!("The {place} should be {wanted}, but instead it is:\n{{}}"), &[found])
    }

    /// Refuses an argument, and attaches TLC's text for that.
    #[cold]
    pub(super) fn wrong_argument(&mut self, place: &str, wanted: &str, found: Value) -> Fail {
        let fail = self.bad_argument(wanted, found);
        self.tlc_wants(fail, place, wanted, found)
    }

    /// An argument that must be a sequence, as a tuple.
    #[inline]
    pub(super) fn sequence_argument(&mut self, place: &str, value: Value) -> Res<Value> {
        self.sequence(value).map_err(|fail| self.tlc_wants(fail, place, "a sequence", value))
    }

    /// An argument that must be a function, in listed form.
    #[inline]
    pub(super) fn function_argument(&mut self, place: &str, value: Value) -> Res<Value> {
        self.finite_function(value).map_err(|fail| self.tlc_wants(fail, place, "a function", value))
    }

    /// Attaches TLC's texts for a key outside a domain. It has one for each way to build a function.
    #[cold]
    pub fn tlc_says_outside_domain(&mut self, mut fail: Fail, function: Value, key: Value) -> Fail {
        if let Some(field) = key.as_str().filter(|field| !field.contains('{')) {
            let selected = format!("Attempted to select nonexistent field \"{field}\" from the record\n{{}}\n{{at}}");
            let applied = format!("Attempted to access nonexistent field '{field}' of record\n{{}}");
            fail = self.tlc_says(fail, &selected, &[function]);
            fail = self.tlc_says(fail, &applied, &[function]);
        }
        if function.kind() == Kind::Tuple {
            let template = "Attempted to access index {} of tuple\n{}\nwhich is out of bounds.";
            fail = self.tlc_says(fail, template, &[key, function]);
        }
        let template = "Attempted to apply function:\n{}\nto argument {}, which is not in the domain of the function.";
        fail = self.tlc_says(fail, template, &[function, key]);
        fail = self.tlc_says(fail, "In applying the function\n{...}", &[]);
        self.tlc_says(fail, "Attempted to {...}", &[])
    }

    /// Attaches TLC's texts for a clash of kinds, which depend on the operator and on the order.
    #[cold]
    pub fn tlc_says_incomparable(&mut self, mut fail: Fail, a: Value, b: Value) -> Fail {
        for pair in [[a, b], [b, a]] {
            let templates: &[&str] = match pair.map(Value::kind) {
                [Kind::Model, Kind::Model] => &[
                    "Attempted to check equality of the differently-typed model values {} and {}",
                    "Attempted to compare the differently-typed model values {} and {}",
                ],
                [Kind::Int, _] => &[
                    "Attempted to check equality of integer {} with non-integer:\n{}",
                    "Attempted to compare integer {} with non-integer:\n{}",
                ],
                [Kind::Str, _] => &[
                    "Attempted to check equality of string {} with non-string:\n{}",
                    "Attempted to compare string {} with non-string:\n{}",
                ],
                [Kind::Bool, _] => &[
                    "Attempted to compare equality of boolean {} with non-boolean:\n{}",
                    "Attempted to compare boolean {} with non-boolean:\n{}",
                ],
                _ => &[],
            };
            fail = templates.iter().fold(fail, |fail, template| self.tlc_says(fail, template, &pair));
        }
        self.tlc_says(fail, "Attempted to {...}", &[])
    }
}
