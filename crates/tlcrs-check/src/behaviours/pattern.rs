//! JSON as a description of a TLA+ value. JSON has fewer kinds than TLA+, so it is never converted: it is
//! held against the values that the spec computes.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Formatter};

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use tlcrs_value::{Datum, Kind, Value, deeper};

/// In a function of more entries, keys are looked up by their hashes.
const FEW_ENTRIES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Pattern {
    /// `null`, which says nothing.
    Any,
    Bool(bool),
    Int(i64),
    /// A number that is no integer of TLA+.
    Number(String),
    /// A string, or the name of a model value.
    Text(String),
    /// A set, a sequence, or a function from `0..n` or as its pairs.
    Array(Vec<Pattern>),
    /// A record or another function, with its keys as text.
    Object(Vec<(String, Pattern)>),
    /// ITF's `#set`, `#tup` and `#map`.
    Set(Vec<Pattern>),
    Tuple(Vec<Pattern>),
    Map(Vec<(Pattern, Pattern)>),
    /// A value's text in TLA+.
    Source(String),
}

/// Whether an object may leave keys out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Part,
    Whole,
}

/// A place at which a value is not as it is described.
#[derive(Clone, PartialEq)]
pub(super) struct Difference {
    pub path: String,
    pub found: String,
    pub described: String,
}

impl Pattern {
    /// What describes this value.
    pub fn of(datum: &Datum) -> Self {
        let all = |items: &[Datum]| items.iter().map(Self::of).collect();
        deeper(|| match datum {
            Datum::Bool(truth) => Self::Bool(*truth),
            Datum::Int(number) => Self::Int(*number),
            Datum::Str(text) | Datum::ModelValue(text) => Self::Text(text.clone()),
            Datum::Set(items) => Self::Set(all(items)),
            Datum::Tuple(items) => Self::Tuple(all(items)),
            Datum::Function(entries) => Self::Map(entries.iter().map(|(k, v)| (Self::of(k), Self::of(v))).collect()),
            other => Self::Source(other.to_string()),
        })
    }

    pub fn fits(&self, value: Value<'_>, extent: Extent) -> bool {
        match self {
            Self::Any => true,
            Self::Bool(truth) => value.as_bool() == Some(*truth),
            Self::Int(number) => value.as_int() == Some(*number),
            Self::Number(_) => false,
            Self::Text(text) => is_named(value, text),
            Self::Source(text) => is_written(value, text),
            _ => deeper(|| self.fits_compound(value, extent)),
        }
    }

    fn fits_compound(&self, value: Value<'_>, extent: Extent) -> bool {
        let in_order = |items: &[Self]| {
            items.len() == value.items().len() && items.iter().zip(value.items()).all(|(a, b)| a.fits(*b, extent))
        };
        match (self, value.kind()) {
            (Self::Array(items) | Self::Set(items), Kind::Set) => in_order(items) || is_set_of(items, value, extent),
            (Self::Array(items) | Self::Tuple(items), Kind::Tuple) => in_order(items),
            (Self::Array(items), Kind::Map) => {
                let pairs = items.iter().map(|item| match item {
                    Self::Array(pair) if pair.len() == 2 => Some((&pair[0], &pair[1])),
                    _ => None,
                });
                counts_from_zero(value) && in_order(items)
                    || pairs.collect::<Option<Vec<_>>>().is_some_and(|pairs| is_map_of(&pairs, value, extent))
            }
            (Self::Map(pairs), Kind::Tuple | Kind::Map) => {
                is_map_of(&Vec::from_iter(pairs.iter().map(|(key, result)| (key, result))), value, extent)
            }
            (Self::Object(fields), Kind::Set) => fields.is_empty() && value.items().is_empty(),
            (Self::Object(fields), Kind::Tuple | Kind::Map) => {
                let keys = Keys::new(value, fields.len());
                let fits = |(at, (key, field)): (usize, &(String, Self))| match keys.result(key, at) {
                    Some(result) => field.fits(result, extent),
                    None => *field == Self::Any && extent == Extent::Part,
                };
                (extent == Extent::Part || fields.len() == value.items().len()) && fields.iter().enumerate().all(fits)
                    || is_variant(fields, value, extent)
            }
            _ => false,
        }
    }

    /// Adds the innermost places at which the value does not fit. `path` names the value.
    pub fn differences(&self, value: Value<'_>, extent: Extent, path: &str, out: &mut Vec<Difference>) {
        if self.fits(value, extent) {
            return;
        }
        let (before, items) = (out.len(), value.items());
        let difference = |path: String, found: String, described: String| Difference { path, found, described };
        deeper(|| match (self, value.kind()) {
            (Self::Array(own) | Self::Set(own), Kind::Set) => {
                let absent = own.iter().filter(|own| !items.iter().any(|item| own.fits(*item, extent)));
                out.extend(absent.map(|own| difference(path.into(), format!("has no {own}"), "it".into())));
                let extra = items.iter().filter(|item| !own.iter().any(|own| own.fits(**item, extent)));
                out.extend(
                    extra.map(|item| difference(path.into(), format!("holds {item}"), "no such element".into())),
                );
            }
            (Self::Array(own) | Self::Tuple(own), Kind::Tuple) if own.len() == items.len() => {
                for (own, (key, item)) in own.iter().zip(value.entries()) {
                    own.differences(item, extent, &entry(path, key), out);
                }
            }
            (Self::Object(fields), Kind::Tuple | Kind::Map) => {
                for (name, field) in fields {
                    match value.entries().find(|(key, _)| is_key(*key, name)) {
                        Some((key, item)) => field.differences(item, extent, &entry(path, key), out),
                        None if *field == Self::Any => {}
                        None => out.push(difference(path.into(), format!("has no key {name:?}"), "it".into())),
                    }
                }
            }
            (Self::Map(pairs), Kind::Tuple | Kind::Map) => {
                for (own, result) in pairs {
                    match value.entries().find(|(key, _)| own.fits(*key, Extent::Whole)) {
                        Some((key, item)) => result.differences(item, extent, &entry(path, key), out),
                        None => out.push(difference(path.into(), format!("has no key {own}"), "it".into())),
                    }
                }
            }
            _ => {}
        });
        if out.len() == before {
            out.push(difference(path.into(), format!("is {value}"), self.to_string()));
        }
    }
}

fn entry(path: &str, key: Value<'_>) -> String {
    let is_field =
        |name: &&str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    key.as_str().filter(is_field).map_or_else(|| format!("{path}[{key}]"), |name| format!("{path}.{name}"))
}

fn is_named(value: Value<'_>, text: &str) -> bool {
    // Apalache writes a model value as `ModelValue_a`, and a value of an uninterpreted type as `a_OF_T`.
    let bare = || text.strip_prefix("ModelValue_").or_else(|| Some(text.split_once("_OF_")?.0));
    value.text() == Some(text) || value.kind() == Kind::Model && bare() == value.text()
}

fn is_written(value: Value<'_>, text: &str) -> bool {
    let letters = |text: &str| String::from_iter(text.split_whitespace());
    letters(&value.to_string()) == letters(text)
}

/// Whether an object's key stands for this key of a function.
fn is_key(key: Value<'_>, text: &str) -> bool {
    match key.kind() {
        Kind::Str | Kind::Model => is_named(key, text),
        Kind::Int => text.parse().ok() == key.as_int(),
        Kind::Bool => text.eq_ignore_ascii_case(if key == Value::TRUE { "true" } else { "false" }),
        _ => {
            is_written(key, text)
                || serde_json::from_str(text)
                    .is_ok_and(|json: Pattern| json != Pattern::Any && json.fits(key, Extent::Whole))
        }
    }
}

fn counts_from_zero(function: Value<'_>) -> bool {
    (0..).zip(function.entries()).all(|(index, (key, _))| key.as_int() == Some(index))
}

/// Quint and Apalache write a variant as its tag and its value. In TLA+ it is a record of one field.
/// Quint's unit is empty.
fn is_variant(fields: &[(String, Pattern)], value: Value<'_>, extent: Extent) -> bool {
    let is_empty =
        |own: &Pattern| matches!(own, Pattern::Tuple(none) if none.is_empty()) || *own == Pattern::Object(Vec::new());
    let holds =
        |own: &Pattern, only: Value<'_>| own.fits(only, extent) || is_empty(own) && only.text() == Some("U_OF_UNIT");
    matches!((fields, value.items()), ([(first, Pattern::Text(tag)), (second, inner)], &[only])
        if first == "tag" && second == "value" && is_named(value.key(0), tag) && holds(inner, only))
}

/// Finds a function's results by the text of their keys.
struct Keys<'v> {
    function: Value<'v>,
    by_text: Option<HashMap<String, Value<'v>>>,
}

impl<'v> Keys<'v> {
    fn new(function: Value<'v>, lookups: usize) -> Self {
        let text = |key: Value<'_>| key.text().map_or_else(|| key.to_string(), str::to_owned);
        let by_text = (lookups > FEW_ENTRIES).then(|| function.entries().map(|(key, it)| (text(key), it)).collect());
        Self { function, by_text }
    }

    /// `likely` is where to begin to look.
    fn result(&self, text: &str, likely: usize) -> Option<Value<'v>> {
        let results = self.function.items();
        self.by_text.as_ref().and_then(|by_text| by_text.get(text).copied()).or_else(|| {
            let mut places = (likely..results.len()).chain(0..likely.min(results.len()));
            places.find(|&at| is_key(self.function.key(at), text)).map(|at| results[at])
        })
    }
}

fn is_map_of(pairs: &[(&Pattern, &Pattern)], function: Value<'_>, extent: Extent) -> bool {
    let fits = |own: usize, at: usize| {
        pairs[own].0.fits(function.key(at), Extent::Whole) && pairs[own].1.fits(function.items()[at], extent)
    };
    pairs.len() == function.items().len() && covers(pairs.len(), pairs.len(), fits)
}

/// Whether each item describes an element, and each element has an item of its own. An item may be repeated.
fn is_set_of(items: &[Pattern], set: Value<'_>, extent: Extent) -> bool {
    let elements = set.items();
    if items.len() < elements.len() {
        return false;
    }
    if elements.len() > FEW_ENTRIES {
        let own: Option<HashSet<_>> = items
            .iter()
            .map(|item| match item {
                Pattern::Int(number) => Some(Ok(*number)),
                Pattern::Text(text) => Some(Err(text.as_str())),
                _ => None,
            })
            .collect();
        let has = |own: &HashSet<_>, it: &Value<'_>| {
            it.as_int().map(Ok).or(it.text().map(Err)).is_some_and(|it| own.contains(&it))
        };
        if own.is_some_and(|own| own.len() == elements.len() && elements.iter().all(|it| has(&own, it))) {
            return true;
        }
    }
    let fits = |own: usize, at: usize| items[own].fits(elements[at], extent);
    covers(items.len(), elements.len(), fits)
        && (items.len() == elements.len() || (0..items.len()).all(|own| (0..elements.len()).any(|at| fits(own, at))))
}

/// Whether each of the values can be given a pattern of its own that fits it: a bipartite matching, since
/// a pattern that gives only a part may fit several.
fn covers(patterns: usize, values: usize, fits: impl Fn(usize, usize) -> bool) -> bool {
    fn place(
        value: usize,
        owners: &mut [Option<usize>],
        tried: &mut [bool],
        fits: &dyn Fn(usize, usize) -> bool,
    ) -> bool {
        let order = || (value..tried.len()).chain(0..value);
        let free = order().find(|&own| owners[own].is_none() && fits(own, value));
        let found = free.or_else(|| {
            (0..owners.len()).find(|&own| {
                let Some(other) = owners[own].filter(|_| !tried[own] && fits(own, value)) else { return false };
                tried[own] = true;
                deeper(|| place(other, owners, tried, fits))
            })
        });
        found.map(|own| owners[own] = Some(value)).is_some()
    }
    let mut owners = vec![None; patterns];
    (0..values).all(|value| place(value, &mut owners, &mut vec![false; patterns], &fits))
}

/// As JSON, and with ITF's forms as in TLA+.
impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let list = |open, items: &mut dyn Iterator<Item = String>, glue, close| {
            format!("{open}{}{close}", Vec::from_iter(items).join(glue))
        };
        f.write_str(&deeper(|| match self {
            Self::Array(items) => list("[", &mut items.iter().map(Self::to_string), ", ", "]"),
            Self::Set(items) => list("{", &mut items.iter().map(Self::to_string), ", ", "}"),
            Self::Tuple(items) => list("<<", &mut items.iter().map(Self::to_string), ", ", ">>"),
            Self::Map(pairs) => list("(", &mut pairs.iter().map(|(k, v)| format!("{k} :> {v}")), " @@ ", ")"),
            Self::Object(fields) => list("{", &mut fields.iter().map(|(k, v)| format!("{k:?}: {v}")), ", ", "}"),
            Self::Any => "null".into(),
            Self::Bool(truth) => truth.to_string(),
            Self::Int(number) => number.to_string(),
            Self::Text(text) => format!("{text:?}"),
            Self::Number(text) | Self::Source(text) => text.clone(),
        }))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Pattern;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Pattern, E> {
        Ok(Pattern::Any)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Pattern, E> {
        Ok(Pattern::Bool(truth))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Pattern, E> {
        Ok(Pattern::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Pattern, E> {
        Ok(number.try_into().map_or_else(|_| Pattern::Number(number.to_string()), Pattern::Int))
    }

    /// Many loggers write 3 as `3.0`. Below 2^53 a float is exact.
    fn visit_f64<E>(self, number: f64) -> Result<Pattern, E> {
        let is_whole = number.fract() == 0.0 && number.abs() < 2f64.powi(53);
        Ok(if is_whole { Pattern::Int(number as i64) } else { Pattern::Number(number.to_string()) })
    }

    fn visit_str<E>(self, text: &str) -> Result<Pattern, E> {
        Ok(Pattern::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Pattern, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose()).collect::<Result<_, _>>().map(Pattern::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Pattern, A::Error> {
        let mut fields: Vec<(String, Pattern)> =
            std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>()?;
        if !matches!(&fields[..], [(key, _)] if TAGS.contains(&key.as_str())) {
            return Ok(Pattern::Object(fields));
        }
        let (tag, content) = fields.remove(0);
        tagged(&tag, content)
            .ok_or_else(|| A::Error::custom(format!("this {tag} does not have the form that ITF gives it")))
    }
}

const TAGS: [&str; 5] = ["#bigint", "#set", "#tup", "#map", "#unserializable"];

fn tagged(tag: &str, content: Pattern) -> Option<Pattern> {
    let pair = |item| match item {
        Pattern::Array(pair) => <[Pattern; 2]>::try_from(pair).ok().map(|[key, result]| (key, result)),
        _ => None,
    };
    Some(match (tag, content) {
        ("#bigint", Pattern::Text(digits)) => {
            digits.trim_start_matches('-').bytes().all(|digit| digit.is_ascii_digit()).then_some(())?;
            digits.parse().map_or(Pattern::Number(digits), Pattern::Int)
        }
        ("#set", Pattern::Array(items)) => Pattern::Set(items),
        ("#tup", Pattern::Array(items)) => Pattern::Tuple(items),
        ("#map", Pattern::Array(items)) => Pattern::Map(items.into_iter().map(pair).collect::<Option<_>>()?),
        ("#unserializable", Pattern::Text(text)) => Pattern::Source(text),
        _ => return None,
    })
}
