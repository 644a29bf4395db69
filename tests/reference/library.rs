//! The common operators of the standard modules.

use tlcrs_model::DefId;

use crate::evaluate::{Evaluator, Step};
use crate::fault::{Fault, Result, error, unsupported};
use crate::products::MOST_ELEMENTS;
use crate::term::{Meaning, Term};
use crate::value::{Function, Value};

const MODULES: [&str; 6] = ["Naturals", "Integers", "Sequences", "FiniteSets", "TLC", "Bags"];

impl<'m> Evaluator<'m> {
    /// The name of an operator that has no body.
    pub fn library_name(&self, def: DefId) -> Result<&'m str> {
        let def = &self.model.defs[def.index()];
        match MODULES.contains(&def.module.as_str()) {
            true => Ok(&def.name),
            false => unsupported(format!("the module {}", def.module)),
        }
    }

    pub fn library_call(&self, def: DefId, arguments: &[Term<'m>], step: Step) -> Result<Value> {
        match (self.library_name(def)?, arguments) {
            ("SelectSeq", [sequence, test]) => {
                let mut kept = Vec::new();
                for item in self.value(sequence, step)?.as_sequence()? {
                    kept.extend(self.call(test, &item, step)?.as_bool()?.then_some(item));
                }
                Ok(Value::tuple(kept))
            }
            (name @ ("SortSeq" | "BagOfAll"), _) => unsupported(name),
            (name, _) => {
                let values = arguments.iter().map(|argument| self.value(argument, step));
                operation(name, &values.collect::<Result<Vec<_>>>()?)
            }
        }
    }

    /// Applies an operator that was passed as an argument.
    fn call(&self, operator: &Term<'m>, argument: &Value, step: Step) -> Result<Value> {
        let callee = operator.as_callee();
        match callee.body(self.model, [Meaning::Value(argument.clone())].into_iter()) {
            Some(body) => self.value(&body, step),
            None => operation(self.library_name(callee.def)?, std::slice::from_ref(argument)),
        }
    }
}

fn operation(name: &str, arguments: &[Value]) -> Result<Value> {
    let count = |count: usize| Ok(Value::Int(count as i64));
    match (name, arguments) {
        ("Nat" | "Int" | "Seq", _) => Err(Fault::Unlistable),
        ("-.", [a]) => arithmetic("-", 0, a.as_int()?),
        ("+" | "-" | "*" | "^" | "%" | "\\div" | "<" | ">" | "<=" | ">=" | "..", [a, b]) => {
            arithmetic(name, a.as_int()?, b.as_int()?)
        }

        ("Len", [sequence]) => count(sequence.as_sequence()?.len()),
        ("\\o", [a, b]) => Ok(Value::tuple([a.as_sequence()?, b.as_sequence()?].concat())),
        ("Append", [sequence, item]) => Ok(Value::tuple(sequence.as_sequence()?.into_iter().chain([item.clone()]))),
        ("Head" | "Tail", [sequence]) => match sequence.as_sequence()?.split_first() {
            Some((head, _)) if name == "Head" => Ok(head.clone()),
            Some((_, tail)) => Ok(Value::tuple(tail.iter().cloned())),
            None => error("an empty sequence"),
        },
        ("SubSeq", [sequence, from, to]) => {
            sequence.as_sequence()?;
            let items = (from.as_int()?..=to.as_int()?).map(|position| sequence.apply(&Value::Int(position)));
            Ok(Value::tuple(items.collect::<Result<Vec<_>>>()?))
        }

        ("Cardinality", [set]) => count(set.as_set()?.len()),
        ("IsFiniteSet", [set]) => set.as_set().map(|_| Value::Bool(true)),

        (":>", [key, value]) => Ok(Value::function([(key.clone(), value.clone())])),
        ("@@", [first, second]) => {
            let mut merged = second.as_function()?.clone();
            merged.extend(first.as_function()?.clone());
            Ok(Value::function(merged))
        }
        ("Assert", [condition, _]) if !condition.as_bool()? => error("an assertion fails"),
        ("Assert" | "PrintT", _) => Ok(Value::Bool(true)),
        ("Print", [_, value]) | ("TLCEval", [value]) => Ok(value.clone()),

        ("EmptyBag", []) => Ok(Value::function([])),
        ("SetToBag", [set]) => Ok(Value::function(set.as_set()?.iter().map(|key| (key.clone(), Value::Int(1))))),
        ("BagToSet", [bag]) => Value::set(as_bag(bag)?.keys().cloned()),
        ("BagIn", [element, bag]) => Ok(Value::Bool(as_bag(bag)?.contains_key(element))),
        ("CopiesIn", [element, bag]) => copies(element, as_bag(bag)?).map(Value::Int),
        ("BagCardinality", [bag]) => as_bag(bag)?.values().map(Value::as_int).sum::<Result<_>>().map(Value::Int),
        ("\\oplus", [a, b]) => combine(as_bag(a)?, as_bag(b)?, |a, b| a + b),
        ("\\ominus", [a, b]) => combine(as_bag(a)?, as_bag(b)?, |a, b| a - b),
        ("\\sqsubseteq", [a, b]) => {
            Ok(Value::Bool(combine(as_bag(a)?, as_bag(b)?, |a, b| a - b)?.as_function()?.is_empty()))
        }
        _ => unsupported(name),
    }
}

fn arithmetic(name: &str, a: i64, b: i64) -> Result<Value> {
    let result = match name {
        "<" => return Ok(Value::Bool(a < b)),
        ">" => return Ok(Value::Bool(a > b)),
        "<=" => return Ok(Value::Bool(a <= b)),
        ">=" => return Ok(Value::Bool(a >= b)),
        ".." if b.saturating_sub(a) >= MOST_ELEMENTS as i64 => return Err(Fault::Unlistable),
        ".." => return Value::set((a..=b).map(Value::Int)),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "^" if b > 0 || (b == 0 && a != 0) => u32::try_from(b).ok().and_then(|b| a.checked_pow(b)),
        "%" if b > 0 => Some(a.rem_euclid(b)),
        "\\div" if b > 0 => Some(a.div_euclid(b)),
        "\\div" if b < 0 => Some((-a).div_euclid(-b)),
        _ => return error(format!("{a} {name} {b} is undefined")),
    };
    let fitting = result.filter(|&result| i32::try_from(result).is_ok());
    fitting.map(Value::Int).map_or_else(|| unsupported("an integer beyond 32 bits"), Ok)
}

fn as_bag(value: &Value) -> Result<&Function> {
    let bag = value.as_function()?;
    match bag.values().all(|copies| matches!(copies, Value::Int(1..))) {
        true => Ok(bag),
        false => unsupported("a function that is no bag"),
    }
}

fn copies(element: &Value, bag: &Function) -> Result<i64> {
    bag.get(element).map_or(Ok(0), Value::as_int)
}

fn combine(a: &Function, b: &Function, count: fn(i64, i64) -> i64) -> Result<Value> {
    let mut entries = Vec::new();
    for element in a.keys().chain(b.keys()) {
        let copies = count(copies(element, a)?, copies(element, b)?);
        entries.extend((copies > 0).then(|| (element.clone(), Value::Int(copies))));
    }
    Ok(Value::function(entries))
}
