//! TLCGet and TLCSet. A spec that sets registers during the search runs on one worker, so there is
//! one set of them.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_value::{Kind, Value};

use crate::ErrorKind;
use crate::facts::Traits;
use crate::machine::{Machine, Res, shown};

/// The release of TLC whose behaviour tlcrs follows, for specs that ask for a recent enough one.
const TLC_DATE: (&str, usize) = ("2026-12-25T00:00:00.0Z", 1_798_156_800);

const TLC_VERSION: &str = "2026.12.25.000000";

/// The property by which TLC allows `\cdot`, as a key. Here it is always allowed.
const COMPOSITION: &str = "-Dtlc2.tool.impl.Tool.cdot";
/// The register in which TLC counts the witnesses of `_POSSIBLE`.
const WITNESSES: &str = "s:_possible";

pub(super) fn traits_of_reading(key: Value) -> Traits {
    match key.as_str() {
        Some("generated" | "distinct" | "queue" | "diameter" | "stats") => Traits::VOLATILE | Traits::OBSERVES,
        Some("action") => Traits::VOLATILE | Traits::HISTORY,
        Some("config" | "revision") => Traits::empty(),
        Some(name) if name.starts_with("-D") => Traits::empty(),
        Some(WITNESSES | "all:named") => Traits::VOLATILE | Traits::OBSERVES,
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
    if key.as_str() == Some(WITNESSES) {
        return Ok(witnesses(machine));
    }
    Ok(machine.context.registers.lock().get(&key.bits()).map(|&(_, value)| value))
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
        "stats" => statistics(machine),
        "config" => config(machine),
        "revision" => machine.record(&[
            ("tag", heap.string(concat!("tlcrs ", env!("CARGO_PKG_VERSION")))),
            ("date", heap.string(TLC_DATE.0)),
            ("calver", heap.string(TLC_VERSION)),
            ("count", Value::count(0)),
            ("timestamp", Value::count(TLC_DATE.1)),
        ]),
        "spec" => machine.spec_record()?,
        "action" if machine.scratch.knows_action() => machine.action_record(machine.scratch.action)?,
        "action" if machine.context.settings.simulation && machine.position.level > 0 => {
            machine.action_record(machine.actions_taken().pop())?
        }
        "action" => {
            let message =
                "tlcrs provides TLCGet(\"action\") only in a simulation, an invariant, a state constraint or an ALIAS.";
            return Err(machine.raise(ErrorKind::Unsupported, message));
        }
        "all" => all_registers(machine, Kind::Int)?,
        "all:named" => all_registers(machine, Kind::Str)?,
        _ if name.starts_with("-D") => {
            // As in TLC, a property that is not set reads as its own key.
            let unset = if name == COMPOSITION { "true" } else { name };
            heap.string(machine.context.settings.properties.get(&name[2..]).map_or(unset, String::as_str))
        }
        _ => figure(machine, name).ok_or_else(|| {
            machine.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCGet({}).", shown(key)))
        })?,
    })
}

fn statistics(machine: &mut Machine) -> Value {
    let simulation = machine.context.settings.simulation;
    let names: &[_] = if simulation { &["traces"] } else { &["distinct", "diameter"] };
    let names = names.iter().chain(&["generated", "initial", "queue", "duration", "worker"]);
    let mut fields: Vec<_> = names.filter_map(|&name| Some((name, figure(machine, name)?))).collect();
    if simulation {
        let (mean, variance) = machine.position.lengths;
        let number = machine.position.behaviour.map_or(0, |before| before + 1);
        let behaviour = [("actions", machine.action_counts()), ("id", Value::count(number as usize))];
        fields.extend([
            ("behavior", machine.record(&behaviour)),
            ("diameter", Value::count(machine.position.counts.depth as usize)),
            ("levelmean", Value::count(mean as usize)),
            ("levelvariance", Value::count(variance as usize)),
            // TLC fills in the rest only with its extended statistics.
            ("actions", machine.record(&[])),
        ]);
        fields.extend(["distinct", "distinctvalues", "retries"].map(|name| (name, count_or_minus_one(None))));
    }
    machine.record(&fields)
}

fn config(machine: &mut Machine) -> Value {
    let (heap, settings) = (machine.heap, &machine.context.settings);
    let mode = match (settings.simulation, settings.generate) {
        (false, _) => "bfs",
        (true, false) => "simulate",
        (true, true) => "generate",
    };
    let mut fields = vec![
        ("mode", heap.string(mode)),
        ("deadlock", Value::bool(settings.check_deadlock)),
        // However many there are, the order of the search and the registers are those of one.
        ("worker", Value::count(1)),
        ("seed", heap.string(&settings.seed.cast_signed().to_string())),
        // TLC has the path of its jar here. A path would make the result depend on the machine.
        ("install", heap.string("tlcrs")),
    ];
    if settings.simulation {
        fields.extend([
            ("depth", count_or_minus_one((settings.depth < u32::MAX).then_some(settings.depth.into()))),
            ("traces", count_or_minus_one(settings.behaviours)),
            ("aril", heap.string("0")),
            ("sched", heap.string("random")),
        ]);
    } else {
        fields.push(("fingerprint", heap.string(&settings.fingerprint_function.to_string())));
    }
    machine.record(&fields)
}

fn count_or_minus_one(count: Option<u64>) -> Value {
    Value::int(count.map_or(-1, |count| count.min(Value::MAX_INT as u64) as i64)).expect("it is in range")
}

/// How often each `_POSSIBLE` predicate has held, by name, if the config has any.
fn witnesses(machine: &mut Machine) -> Option<Value> {
    let context = machine.context.clone();
    let counts = context.witnesses.iter().map(|count| Value::count(count.load(Relaxed) as usize));
    let mut fields: Vec<_> =
        context.model.config.possible.iter().map(|named| named.name.as_str()).zip(counts).collect();
    fields.sort_by_key(|(name, _)| *name);
    fields.dedup_by_key(|(name, _)| *name);
    (!fields.is_empty()).then(|| machine.record(&fields))
}

fn figure(machine: &Machine, name: &str) -> Option<Value> {
    let counts = machine.position.counts;
    Some(Value::count(match name {
        "level" => machine.level().into(),
        "generated" => counts.generated,
        "distinct" => counts.distinct,
        "initial" => counts.initial,
        "queue" => counts.queued,
        "diameter" if machine.context.settings.simulation => figure(machine, "traces")?.as_int()? as u64,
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
    if let Some(counts) = witnesses(machine).filter(|_| kind == Kind::Str) {
        entries.push((machine.heap.string(WITNESSES), machine.arena.tuple(&[counts])));
    }
    let function = machine.arena.function_of(&mut entries);
    machine.compared(function)
}

pub(super) fn set(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let (key, value) = (args[0], machine.settle(args[1])?);
    match key.as_str() {
        Some("exit") if value == Value::TRUE => machine.context.exit_requested.store(true, Relaxed),
        Some("exit" | "pause") if value == Value::FALSE => {}
        Some(COMPOSITION) => {}
        _ if is_register(key) && key.as_str() != Some(WITNESSES) => {
            let value = machine.heap.intern(value).ok_or_else(|| machine.bad_argument("a finite value", value))?;
            machine.context.registers.lock().insert(key.bits(), (key, value));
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
