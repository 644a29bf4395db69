//! Passes each line of a log through an operator of the user's, which gives its `action`, `args` and `state`.

use serde_json::Value as Json;
use tlcrs_eval::{Compiler, Context, Fault, Machine, Role, Store};
use tlcrs_ir::scope::{Key, Meaning, locals};
use tlcrs_ir::{Op, Position};
use tlcrs_library::HostExt;
use tlcrs_model::{ExprKind, Model};
use tlcrs_value::{Datum, Value};

use super::entry::{Entry, short};
use super::fit::Fit;
use super::log::Log;
use super::pattern::Pattern;
use super::session::settings;
use crate::{Diagnostic, Options};

/// Strings are never freed. Once a log's have taken this much, the operator is compiled anew.
const HEAP_GROWTH: usize = 256 << 10;
/// The model value that stands for JSON's `null`.
const NULL: &str = "null";

/// The expression that puts the operator into a model. Its bound variable stands for the line.
pub(super) fn expression(operator: &str) -> String {
    format!("\\E line_of_log \\in {{}} : {operator}(line_of_log)")
}

/// Hands on each line as the model's first expression maps it, with its number.
pub(super) fn each_mapped(
    model: &Model,
    options: &Options,
    log: &mut Log<'_>,
    take: &mut dyn FnMut(&Entry, u64) -> Result<(), Fit>,
) -> Result<(), Fit> {
    loop {
        let store = Store::default();
        let mut compiler = Compiler::new(&Context::new(model, &settings(model, options), &store, &|_| {}));
        let (piece, subject) = compiler.named(&model.config.expressions[0], Role::Setup);
        let ExprKind::Bind(_, bounds, call) = &piece.expr.kind else { unreachable!("the expression is an `\\E`") };
        let line = compiler.build().name("line");
        let call = piece.part_with(call, vec![(Key::Local(locals(&bounds[0])[0]), Meaning::Lowered(Op::Local(line)))]);
        let root = compiler.root_taking(&[line], Position::Value, |lowering| lowering.lower(&call));
        let heap = compiler.context.run.heap;
        let most = heap.bytes() * 2 + HEAP_GROWTH;
        while heap.bytes() < most {
            let Some(json) = log.next::<Json>()? else { return Ok(()) };
            compiler.interpreter.reset();
            let mapped = compiler.interpreter.enter(|machine, _| {
                let line = value_of(machine, &json);
                let value = machine.value_of(&root, &[line]).and_then(|value| machine.materialise(value));
                value.map(Datum::of).map_err(|fail| machine.fault(fail, &subject))
            });
            let mapped = mapped.map_err(|fault| match fault {
                Fault::Error(error) => {
                    log.error(&format!("--map fails: {}", Diagnostic::from_eval(&error, &model.sources)))
                }
                Fault::Violation(_) => unreachable!("nothing is checked"),
            })?;
            if let Some(entry) =
                entry_of(&mapped).map_err(|problem| log.error(&format!("in what --map gives, {problem}")))?
            {
                take(&entry, log.number())?;
            }
        }
    }
}

/// As `JsonDeserialize` reads it, but for `null`.
fn value_of<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, json: &Json) -> Value<'v> {
    let heap = machine.context.run.heap;
    match json {
        Json::Null => heap.model_value(NULL),
        Json::Bool(truth) => Value::bool(*truth),
        Json::String(text) => heap.string(text),
        Json::Number(number) => {
            let whole = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 2f64.powi(53)).map(|n| n as i64);
            number.as_i64().or(whole).and_then(Value::int).unwrap_or_else(|| heap.model_value(&format!("n_{number}")))
        }
        Json::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| value_of(machine, item)).collect();
            machine.arena.tuple(&items)
        }
        Json::Object(fields) => {
            let mut entries: Vec<_> =
                fields.iter().map(|(name, it)| (heap.string(name), value_of(machine, it))).collect();
            machine.arena.function_of(&mut entries).expect("strings are comparable")
        }
    }
}

/// Nothing for `FALSE`, which drops the line.
fn entry_of(mapped: &Datum) -> Result<Option<Entry>, String> {
    let fields = match mapped {
        Datum::Bool(false) => return Ok(None),
        Datum::Tuple(items) if items.is_empty() => &[][..],
        Datum::Function(entries) => entries,
        other => return Err(format!("{} is neither a record nor FALSE", short(&other.to_string()))),
    };
    let field = |name: &str| {
        let found = fields.iter().find(|(key, _)| matches!(key, Datum::Str(own) if own == name));
        found
            .map(|(_, value)| value)
            .filter(|value| **value != Datum::Tuple(Vec::new()))
            .map_or(Pattern::Any, pattern_of)
    };
    Entry::new(field("action"), field("args"), field("state")).map(Some)
}

/// What came from JSON is matched as JSON is: an array has become a tuple, and may still mean a set.
fn pattern_of(datum: &Datum) -> Pattern {
    let key = |key: &Datum| match key {
        Datum::Str(text) => text.clone(),
        other => other.to_string(),
    };
    tlcrs_value::deeper(|| match datum {
        Datum::ModelValue(name) if name == NULL => Pattern::Any,
        Datum::Set(items) => Pattern::Set(items.iter().map(pattern_of).collect()),
        Datum::Tuple(items) => Pattern::Array(items.iter().map(pattern_of).collect()),
        Datum::Function(entries) => Pattern::Object(entries.iter().map(|(k, v)| (key(k), pattern_of(v))).collect()),
        other => Pattern::of(other),
    })
}
