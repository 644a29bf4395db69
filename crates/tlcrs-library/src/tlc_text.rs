//! TLC's texts for errors, which `AssertError` compares a string with.
//!
//! Our own messages differ from TLC's. So where TLC's text for an error is known, the code that
//! raises the error attaches that text with [`tlc_says`](crate::HostExt::tlc_says).

use tlcrs_value::{Kind, Value};

/// TLC breaks a longer value over several lines.
const LINE_WIDTH: usize = 78;

/// A text that TLC may give for an error.
pub struct TlcText {
    text: String,
    /// How many bytes at the start of `text` are sure, unless all of it is.
    sure: Option<usize>,
    /// Whether the location of the error follows.
    located: bool,
}

impl TlcText {
    /// Each `{}` of the template takes a value. At its end, `{at}` stands for the location of the
    /// error, and `{...}` for anything.
    pub(crate) fn new(template: &str, values: &[Value]) -> Self {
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

    pub(crate) fn is(&self, expected: &str, location: &str) -> bool {
        expected.strip_prefix(&self.text) == Some(if self.located { location } else { "" })
    }

    pub(crate) fn may_be(&self, expected: &str) -> bool {
        self.sure.is_some_and(|sure| expected.starts_with(&self.text[..sure]))
    }
}

/// How TLC prints a set or a function depends on how it was built: `1..2` or `{1, 2}`.
fn prints_as_in_tlc(value: Value, printed: &str) -> bool {
    value.is_scalar() && printed.len() <= LINE_WIDTH
}

/// The text for a wrong argument. `place` is like `second argument of SubSeq`.
pub(crate) fn wrong_argument(place: &str, wanted: &str, found: Value) -> TlcText {
    TlcText::new(&format!("The {place} should be {wanted}, but instead it is:\n{{}}"), &[found])
}

/// The texts for a key outside a domain. TLC has one for each way to build a function.
pub(crate) fn outside_domain(function: Value, key: Value) -> Vec<TlcText> {
    let mut texts = Vec::new();
    if let Some(field) = key.as_str().filter(|field| !field.contains('{')) {
        let selected = format!("Attempted to select nonexistent field \"{field}\" from the record\n{{}}\n{{at}}");
        let applied = format!("Attempted to access nonexistent field '{field}' of record\n{{}}");
        texts.extend([selected, applied].map(|template| TlcText::new(&template, &[function])));
    }
    if function.kind() == Kind::Tuple {
        let template = "Attempted to access index {} of tuple\n{}\nwhich is out of bounds.";
        texts.push(TlcText::new(template, &[key, function]));
    }
    let template = "Attempted to apply function:\n{}\nto argument {}, which is not in the domain of the function.";
    let templates = [template, "In applying the function\n{...}", "Attempted to {...}"];
    texts.extend(templates.map(|template| TlcText::new(template, &[function, key])));
    texts
}

/// The texts for a clash of kinds, which depend on the operator and on the order.
pub(crate) fn incomparable(a: Value, b: Value) -> Vec<TlcText> {
    let mut texts = vec![TlcText::new("Attempted to {...}", &[])];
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
        texts.extend(templates.iter().map(|template| TlcText::new(template, &pair)));
    }
    texts
}
