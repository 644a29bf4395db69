//! Finite values, in TLC's order. Tuples and records are functions.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::rc::Rc;

use crate::fault::{Result, error, unsupported};

pub type Set = BTreeSet<Value>;
pub type Function = BTreeMap<Value, Value>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Model(Rc<Name>),
    Bool(bool),
    Int(i64),
    Str(Rc<Name>),
    Set(Rc<Set>),
    Function(Rc<Function>),
}

/// A string or the name of a model value. Names are ordered by where they first appear in the spec.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub rank: usize,
    pub text: String,
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        use Value::*;
        match (self, other) {
            (Model(a), Model(b)) | (Str(a), Str(b)) => a.cmp(b),
            (Bool(a), Bool(b)) => a.cmp(b),
            (Int(a), Int(b)) => a.cmp(b),
            (Set(a), Set(b)) => a.len().cmp(&b.len()).then_with(|| a.cmp(b)),
            (Function(a), Function(b)) => {
                a.len().cmp(&b.len()).then_with(|| a.keys().cmp(b.keys())).then_with(|| a.values().cmp(b.values()))
            }
            _ => self.kind().cmp(&other.kind()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Value {
    pub fn set(elements: impl IntoIterator<Item = Value>) -> Result<Value> {
        let set: Set = elements.into_iter().collect();
        set.iter().zip(set.iter().skip(1)).try_for_each(|(a, b)| a.expect_alike(b))?;
        Ok(Value::Set(set.into()))
    }

    pub fn function(entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
        Value::Function(Rc::new(entries.into_iter().collect()))
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::function((1..).map(Value::Int).zip(items))
    }

    pub fn as_bool(&self) -> Result<bool> {
        match self {
            Value::Bool(truth) => Ok(*truth),
            _ => error("expected a Boolean"),
        }
    }

    pub fn as_int(&self) -> Result<i64> {
        match self {
            Value::Int(number) => Ok(*number),
            _ => error("expected an integer"),
        }
    }

    pub fn as_set(&self) -> Result<&Set> {
        match self {
            Value::Set(set) => Ok(set),
            _ => error("expected a set"),
        }
    }

    pub fn as_function(&self) -> Result<&Function> {
        match self {
            Value::Function(function) => Ok(function),
            _ => error("expected a function"),
        }
    }

    pub fn as_sequence(&self) -> Result<Vec<Value>> {
        match self {
            Value::Function(function) if is_sequence(function) => Ok(function.values().cloned().collect()),
            Value::Str(_) => unsupported("a string as a sequence"),
            _ => error("expected a sequence"),
        }
    }

    /// `self[key]`
    pub fn apply(&self, key: &Value) -> Result<Value> {
        self.as_function()?.get(key).cloned().map_or_else(|| error("a key outside the domain"), Ok)
    }

    /// `self = other`, which is an error between kinds.
    pub fn equals(&self, other: &Value) -> Result<bool> {
        if self.clashes_with(other) {
            return error("values of different kinds are compared");
        }
        self.expect_alike(other)?;
        Ok(self == other)
    }

    /// `self \in set`
    pub fn is_in(&self, set: &Set) -> Result<bool> {
        if set.contains(self) {
            return Ok(true);
        }
        set.iter().try_for_each(|element| self.expect_alike(element))?;
        Ok(false)
    }

    fn clashes_with(&self, other: &Value) -> bool {
        let is_model = |value: &Value| matches!(value, Value::Model(_));
        discriminant(self) != discriminant(other) && !is_model(self) && !is_model(other)
    }

    /// Gives up where two values first differ in parts of different kinds. Whether TLC calls that an
    /// error depends on the order in which it happens to look.
    fn expect_alike(&self, other: &Value) -> Result<()> {
        let first_difference = match (self, other) {
            _ if self.clashes_with(other) => return unsupported("values of mixed kinds"),
            (Value::Set(a), Value::Set(b)) if a.len() == b.len() => a.iter().zip(&**b).find(|(a, b)| a != b),
            (Value::Function(a), Value::Function(b)) if a.len() == b.len() => {
                a.keys().zip(b.keys()).chain(a.values().zip(b.values())).find(|(a, b)| a != b)
            }
            _ => None,
        };
        first_difference.map_or(Ok(()), |(a, b)| a.expect_alike(b))
    }

    fn kind(&self) -> u8 {
        match self {
            Value::Model(_) => 0,
            Value::Bool(_) => 1,
            Value::Int(_) => 2,
            Value::Str(_) => 3,
            Value::Set(_) => 4,
            Value::Function(_) => 5,
        }
    }
}

pub fn is_sequence(function: &Function) -> bool {
    function.keys().zip(1..).all(|(key, position)| *key == Value::Int(position))
}
