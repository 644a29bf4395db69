//! TLCGet and TLCSet. A spec that sets registers during the search runs on one worker, so there is
//! one set of them.

use tlcrs_value::Value;

use crate::ErrorKind;
use crate::machine::{Machine, Res, shown};

/// Whether a key of TLCGet names a figure that depends on how far the search has come.
pub(super) fn is_running_total(key: Value) -> bool {
    matches!(key.as_str(), Some("generated" | "distinct" | "queue" | "diameter" | "stats"))
}

fn is_register(key: Value) -> bool {
    key.as_int().is_some_and(|n| n >= 0) || key.as_str().is_some_and(|name| name.starts_with("s:"))
}

pub(super) fn get(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let key = args[0];
    if is_register(key) {
        let value = machine.context.registers.lock().get(&key.hash()).map(|&(_, value)| value);
        return value.ok_or_else(|| machine.fail(format!("TLCGet({key}) reads a register that has not been set.")));
    }
    let Some(name) = key.as_str() else {
        return Err(machine.bad_argument("a register's number or a string", key));
    };
    let (heap, settings) = (machine.heap, &machine.context.settings);
    Ok(match name {
        "stats" => {
            let names = ["generated", "distinct", "initial", "queue", "diameter", "duration", "worker"];
            let fields: Vec<_> = names.iter().filter_map(|&name| Some((name, figure(machine, name)?))).collect();
            machine.record(&fields)
        }
        "config" => {
            let fields = [
                ("mode", heap.string(if settings.simulation { "simulate" } else { "bfs" })),
                ("deadlock", Value::bool(settings.check_deadlock)),
                ("worker", Value::count(settings.workers)),
                ("seed", heap.string(&settings.seed.to_string())),
            ];
            machine.record(&fields)
        }
        "all" => all_registers(machine)?,
        "-Dtlc2.tool.impl.Tool.cdot" => heap.string("true"),
        _ => figure(machine, name).ok_or_else(|| {
            machine.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCGet({}).", shown(key)))
        })?,
    })
}

fn figure(machine: &Machine, name: &str) -> Option<Value> {
    let counts = machine.position.counts;
    Some(Value::count(match name {
        "level" => machine.level().into(),
        "generated" => counts.generated,
        "distinct" => counts.distinct,
        "initial" => counts.initial,
        "queue" => counts.queued,
        "diameter" => counts.depth.into(),
        "duration" => machine.context.started.elapsed().as_secs(),
        "worker" => 0,
        _ => return None,
    } as usize))
}

/// Each numbered register's values, as a sequence with one for each worker.
fn all_registers(machine: &mut Machine) -> Res<Value> {
    let registers = machine.context.registers.lock();
    let numbered = registers.values().filter(|(key, _)| key.as_int().is_some());
    let mut entries: Vec<_> = numbered.map(|&(key, value)| (key, machine.arena.tuple(&[value]))).collect();
    drop(registers);
    let function = machine.arena.function_of(&mut entries);
    machine.compared(function)
}

pub(super) fn set(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (key, value) = (args[0], machine.settle(args[1])?);
    match key.as_str() {
        Some("exit") if value == Value::TRUE => return Err(machine.exit()),
        Some("exit" | "pause") if value == Value::FALSE => {}
        _ if is_register(key) => {
            let value = machine.heap.intern(value).ok_or_else(|| machine.bad_argument("a finite value", value))?;
            machine.context.registers.lock().insert(key.hash(), (key, value));
        }
        _ => return Err(machine.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCSet({key}, …)."))),
    }
    Ok(Value::TRUE)
}

impl Machine<'_> {
    /// The record with these fields, whose values are settled.
    pub fn record(&mut self, fields: &[(&str, Value)]) -> Value {
        let mut entries: Vec<_> = fields.iter().map(|&(name, value)| (self.heap.string(name), value)).collect();
        self.arena.function_of(&mut entries).expect("strings are comparable")
    }
}
