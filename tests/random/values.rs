//! Properties of constant expressions and their values.

use tlcrs::Value;

use crate::dice::Dice;
use crate::expressions::LEAVES;
use crate::model::{MOST_STATES, Model, summary};
use crate::prelude::{CONSTANTS, with_prelude};
use crate::scope::Scope;
use crate::types::Type;

fn any_type(dice: &Dice) -> Type {
    let leaves = [&LEAVES[..], &[Type::Number, Type::Text]].concat();
    match dice.one_in(5) {
        true => Type::draw(dice, 1, &leaves).partly_to(&Type::draw(dice, 1, &leaves)),
        false => Type::draw(dice, 2, &leaves),
    }
}

/// A constant expression of any type.
pub fn expression(dice: &Dice, risky: bool) -> String {
    let of = any_type(dice);
    Scope::new(dice, 3, risky).of(&of)
}

pub fn module(definitions: &str, config: &str) -> Model {
    Model {
        body: with_prelude(&format!("VARIABLE x\n{definitions}\n")),
        inner: None,
        config: format!("{CONSTANTS}INIT Init NEXT Next {config}\n"),
        claims: Vec::new(),
    }
}

/// The value of an expression, unless it is an error, if it is the same in all modes.
pub fn evaluate(expression: &str) -> Result<Option<Value>, String> {
    let definitions = format!("Init == x = {expression}\nNext == x # x /\\ x' = x");
    let outcome = module(&definitions, "").check_in_all_modes(MOST_STATES)?;
    let trace = outcome.trace.as_ref().filter(|_| outcome.exit_code() == 11);
    Ok(trace.and_then(|trace| trace.states[0].get("x").cloned()))
}

fn expect_one_state(model: &Model) -> Result<(), String> {
    let outcome = model.check_in_all_modes(MOST_STATES)?;
    match outcome.verdict.is_ok() && outcome.counts.distinct == 1 {
        true => Ok(()),
        false => Err(model.blame(&format!("expected one state: {}", summary(&outcome)))),
    }
}

pub fn reads_back_as_printed(dice: &Dice) -> Result<(), String> {
    let expression = expression(dice, dice.one_in(3));
    let Some(value) = evaluate(&expression)? else {
        return Ok(());
    };
    let definitions = format!("Init == x = {expression}\nNext == x' = {value}\nSame == x = {value}");
    expect_one_state(&module(&definitions, "INVARIANT Same"))
}

pub fn is_one_state_however_spelt(dice: &Dice) -> Result<(), String> {
    let Some(value) = evaluate(&expression(dice, false))? else {
        return Ok(());
    };
    let mut steps = dice.several(2, 6, || spell(dice, &value, 0));
    steps.extend(dice.several(1, 3, || round_trip(dice, "x", &value, 0)));
    let equal: String = steps.iter().map(|it| format!("\n  /\\ x = {it}")).collect();
    let steps: String = steps.iter().map(|it| format!("\n  \\/ x' = {it}")).collect();
    let definitions = format!("Init == x = {value}\nNext == {steps}\nSame == {equal}");
    expect_one_state(&module(&definitions, "INVARIANT Same"))
}

/// Another way to write a value. Its bound variables are numbered from `level`.
fn spell(dice: &Dice, value: &Value, level: usize) -> String {
    let inner = |value: &Value| spell(dice, value, level + 1);
    let name = format!("s{level}");
    let shuffled = |mut texts: Vec<String>| {
        for at in 1..texts.len() {
            texts.swap(at, at - dice.below(at + 1));
        }
        texts
    };
    let entries = entries(value);
    dice.part(|| match (value, dice.below(6)) {
        (Value::Int(n), 1 | 2) => format!("(({}) - 1)", n + 1),
        (Value::Bool(truth), 1 | 2) => format!("(1 < {})", 2 * u8::from(*truth)),
        (Value::Str(text), 1 | 2) if !text.is_empty() => {
            let [head, tail] = [&text[..1], &text[1..]].map(|part| Value::Str(part.into()));
            format!("({head} \\o {tail})")
        }
        (Value::Set(items), 1 | 2) if interval(items).is_some() => interval(items).unwrap(),
        (Value::Set(items), 1 | 3) if !items.is_empty() => {
            let singles = items.iter().map(|item| format!("{{{}}}", inner(item)));
            format!("({})", shuffled(singles.collect()).join(" \\cup "))
        }
        (Value::Set(items), 4) => {
            let list: Vec<_> = items.iter().chain(items.first()).map(inner).collect();
            let (count, list) = (list.len(), shuffled(list).join(", "));
            format!("{{<<{list}>>[{name}] : {name} \\in 1..{count}}}")
        }
        (Value::Set(items), 2) => {
            format!("{{{}}}", shuffled(items.iter().map(inner).collect()).join(", "))
        }
        (Value::Tuple(items), 1) => {
            let append = |list, item| format!("Append({list}, {})", inner(item));
            items.iter().fold("Tail(<<0>>)".into(), append)
        }
        (Value::Tuple(_) | Value::Function(_), 2 | 3) if !entries.is_empty() => {
            let pairs = entries.iter().map(|(k, v)| format!("{} :> {}", inner(k), inner(v)));
            format!("({})", shuffled(pairs.collect()).join(" @@ "))
        }
        (Value::Tuple(_) | Value::Function(_), 1..=4) => {
            let keys = inner(&Value::Set(entries.iter().map(|it| it.0.clone()).collect()));
            format!("[{name} \\in {keys} |-> ({value})[{name}]]")
        }
        (_, 5) => round_trip(dice, &format!("({value})"), value, level + 1),
        _ => format!("({value})"),
    })
}

/// Edits of `base` that end where they began.
fn round_trip(dice: &Dice, base: &str, value: &Value, level: usize) -> String {
    let entries = entries(value);
    match value {
        Value::Set(items) if !items.is_empty() => {
            let item = dice.pick(items);
            let [gone, back] = [(); 2].map(|()| spell(dice, &item, level));
            format!("(({base} \\ {{{gone}}}) \\cup {{{back}}})")
        }
        _ if !entries.is_empty() => {
            let (key, result) = dice.pick(&entries);
            let (at, result) = (spell(dice, &key, level), spell(dice, &result, level));
            format!("[{base} EXCEPT ![{key}] = Nil, ![{at}] = {result}]")
        }
        _ => base.into(),
    }
}

fn entries(value: &Value) -> Vec<(Value, Value)> {
    match value {
        Value::Function(entries) => entries.clone(),
        Value::Tuple(items) => (1..).map(Value::Int).zip(items.iter().cloned()).collect(),
        _ => Vec::new(),
    }
}

fn interval(items: &[Value]) -> Option<String> {
    match (items.first(), items.last()) {
        (None, _) => Some("(3..1)".into()),
        (Some(&Value::Int(low)), Some(&Value::Int(high))) => {
            (high - low + 1 == items.len() as i64).then(|| format!("(({low})..({high}))"))
        }
        _ => None,
    }
}
