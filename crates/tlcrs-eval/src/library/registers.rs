//! TLCGet and TLCSet. A spec that sets registers during the search runs on one worker, so there is
//! one set of them.

use tlcrs_value::{Kind, Value};

use crate::ErrorKind;
use crate::facts::Traits;
use crate::machine::{Machine, Res, shown};

/// The release of TLC whose behaviour tlcrs follows, for specs that ask for a recent enough one.
const TLC_DATE: (&str, usize) = ("2026-12-25T00:00:00.0Z", 1_798_156_800);

pub(super) fn traits_of_reading(key: Value) -> Traits {
    match key.as_str() {
        Some("generated" | "distinct" | "queue" | "diameter" | "stats") => Traits::VOLATILE | Traits::OBSERVES,
        Some("action") => Traits::VOLATILE | Traits::HISTORY,
        Some("config" | "revision" | "-Dtlc2.tool.impl.Tool.cdot") => Traits::empty(),
        _ => Traits::VOLATILE,
    }
}

fn is_register(key: Value) -> bool {
    key.as_int().is_some_and(|n| n >= 0) || key.as_str().is_some_and(|name| name.starts_with("s:"))
}

/// A register's value, if it has been set.
pub(super) fn read(machine: &mut Machine, key: Value) -> Res<Option<Value>> {
    if !is_register(key) {
        return Err(machine.bad_argument("a register's number, or its name after \"s:\"", key));
    }
    Ok(machine.context.registers.lock().get(&key.hash()).map(|&(_, value)| value))
}

pub(super) fn get(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let key = args[0];
    if is_register(key) {
        return read(machine, key)?
            .ok_or_else(|| machine.fail(format!("TLCGet({key}) reads a register that has not been set.")));
    }
    let Some(name) = key.as_str() else {
        return Err(machine.bad_argument("a register's number or a string", key));
    };
    let heap = machine.heap;
    Ok(match name {
        "stats" => {
            let names = ["generated", "distinct", "initial", "queue", "diameter", "duration", "worker", "traces"];
            let fields: Vec<_> = names.iter().filter_map(|&name| Some((name, figure(machine, name)?))).collect();
            machine.record(&fields)
        }
        "config" => config(machine),
        "revision" => machine.record(&[
            ("tag", heap.string(concat!("tlcrs ", env!("CARGO_PKG_VERSION")))),
            ("date", heap.string(TLC_DATE.0)),
            ("timestamp", Value::count(TLC_DATE.1)),
        ]),
        "spec" => machine.spec_record()?,
        "action" if machine.scratch.knows_action() => machine.action_record(machine.scratch.action)?,
        "action" => {
            let message = "tlcrs provides TLCGet(\"action\") only in an invariant, a state constraint or an ALIAS.";
            return Err(machine.raise(ErrorKind::Unsupported, message));
        }
        "all" => all_registers(machine, Kind::Int)?,
        "all:named" => all_registers(machine, Kind::Str)?,
        "-Dtlc2.tool.impl.Tool.cdot" => heap.string("true"),
        _ => figure(machine, name).ok_or_else(|| {
            machine.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCGet({}).", shown(key)))
        })?,
    })
}

fn config(machine: &mut Machine) -> Value {
    let (heap, settings) = (machine.heap, &machine.context.settings);
    let mut fields = vec![
        ("mode", heap.string(if settings.simulation { "simulate" } else { "bfs" })),
        ("deadlock", Value::bool(settings.check_deadlock)),
        // However many there are, the order of the search and the registers are those of one.
        ("worker", Value::count(1)),
        ("seed", heap.string(&settings.seed.to_string())),
    ];
    if settings.simulation {
        let traces = settings.behaviours.map_or(-1, |count| count.min(Value::MAX_INT as u64) as i64);
        fields.push(("depth", Value::count(settings.depth as usize)));
        fields.extend(Value::int(traces).map(|traces| ("traces", traces)));
    }
    machine.record(&fields)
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
        "traces" if machine.context.settings.simulation => machine.position.behaviour.map_or(0, |before| before + 1),
        _ => return None,
    } as usize))
}

/// The values of each register with a key of this kind, as a sequence with one for each worker.
fn all_registers(machine: &mut Machine, kind: Kind) -> Res<Value> {
    let registers = machine.context.registers.lock();
    let wanted = registers.values().filter(|(key, _)| key.kind() == kind);
    let mut entries: Vec<_> = wanted.map(|&(key, value)| (key, machine.arena.tuple(&[value]))).collect();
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
