//! TLCGet and TLCSet. A spec that sets registers during the search runs on one worker, so there is
//! one set of them.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_ir::Traits;
use tlcrs_value::{Kind, Value};

use super::spec_parts::{action_counts, action_record, actions_taken, spec_record};
use crate::failure::{ErrorKind, Res, shown};
use crate::host::Host;
use crate::host_ext::HostExt;

/// The release of TLC whose behaviour tlcrs follows, for specs that ask for a recent enough one.
const TLC_DATE: (&str, usize) = ("2026-12-25T00:00:00.0Z", 1_798_156_800);

const TLC_VERSION: &str = "2026.12.25.000000";

/// The property by which TLC allows `\cdot`, as a key. Here it is always allowed.
const COMPOSITION: &str = "-Dtlc2.tool.impl.Tool.cdot";
/// The register in which TLC counts the witnesses of `_POSSIBLE`.
const WITNESSES: &str = "s:_possible";

pub(crate) fn traits_of_reading(key: Value) -> Traits {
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
pub(super) fn read<'v>(host: &mut dyn Host<'v>, key: Value<'v>) -> Res<Option<Value<'v>>> {
    if !is_register(key) {
        return Err(host.bad_argument("a register's number, or its name after \"s:\"", key));
    }
    if key.as_str() == Some(WITNESSES) {
        return Ok(witnesses(host));
    }
    let run = host.run();
    Ok(run.heap.store(key).and_then(|key| Some(run.heap.load(*run.registers.lock().get(&key)?))))
}

pub(super) fn get<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let key = args[0];
    if is_register(key) {
        return read(host, key)?
            .ok_or_else(|| host.fail(format!("TLCGet({key}) reads a register that has not been set.")));
    }
    let Some(name) = key.as_str() else {
        return Err(host.bad_argument("a register's number or a string", key));
    };
    let heap = host.run().heap;
    Ok(match name {
        "stats" => statistics(host),
        "config" => config(host),
        "revision" => host.record(&[
            ("tag", heap.string(concat!("tlcrs ", env!("CARGO_PKG_VERSION")))),
            ("date", heap.string(TLC_DATE.0)),
            ("calver", heap.string(TLC_VERSION)),
            ("count", Value::count(0)),
            ("timestamp", Value::count(TLC_DATE.1)),
        ]),
        "spec" => spec_record(host)?,
        "action" if host.scratch().knows_action() => {
            let action = host.scratch().action;
            action_record(host, action)?
        }
        "action" if host.run().settings.simulation && host.scratch().position.level > 0 => {
            let action = actions_taken(host).pop();
            action_record(host, action)?
        }
        "action" => {
            let message =
                "tlcrs provides TLCGet(\"action\") only in a simulation, an invariant, a state constraint or an ALIAS.";
            return Err(host.raise(ErrorKind::Unsupported, message));
        }
        "all" => all_registers(host, Kind::Int)?,
        "all:named" => all_registers(host, Kind::Str)?,
        _ if name.starts_with("-D") => {
            // As in TLC, a property that is not set reads as its own key.
            let unset = if name == COMPOSITION { "true" } else { name };
            heap.string(host.run().settings.properties.get(&name[2..]).map_or(unset, String::as_str))
        }
        _ => figure(host, name).ok_or_else(|| {
            host.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCGet({}).", shown(key)))
        })?,
    })
}

fn statistics<'v>(host: &mut dyn Host<'v>) -> Value<'v> {
    let simulation = host.run().settings.simulation;
    let names: &[_] = if simulation { &["traces"] } else { &["distinct", "diameter"] };
    let names = names.iter().chain(&["generated", "initial", "queue", "duration", "worker"]);
    let mut fields: Vec<_> = names.filter_map(|&name| Some((name, figure(host, name)?))).collect();
    if simulation {
        let (mean, variance) = host.scratch().position.lengths;
        let number = host.scratch().position.behaviour.map_or(0, |before| before + 1);
        let behaviour = [("actions", action_counts(host)), ("id", Value::count(number as usize))];
        fields.extend([
            ("behavior", host.record(&behaviour)),
            ("diameter", Value::count(host.scratch().position.counts.depth as usize)),
            ("levelmean", Value::count(mean as usize)),
            ("levelvariance", Value::count(variance as usize)),
            // TLC fills in the rest only with its extended statistics.
            ("actions", host.record(&[])),
        ]);
        fields.extend(["distinct", "distinctvalues", "retries"].map(|name| (name, count_or_minus_one(None))));
    }
    host.record(&fields)
}

fn config<'v>(host: &mut dyn Host<'v>) -> Value<'v> {
    let (heap, settings) = (host.run().heap, &host.run().shared.settings);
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
    host.record(&fields)
}

fn count_or_minus_one(count: Option<u64>) -> Value<'static> {
    Value::int(count.map_or(-1, |count| count.min(Value::MAX_INT as u64) as i64)).expect("it is in range")
}

/// How often each `_POSSIBLE` predicate has held, by name, if the config has any.
fn witnesses<'v>(host: &mut dyn Host<'v>) -> Option<Value<'v>> {
    let run = host.run();
    let counts = run.witnesses.iter().map(|count| Value::count(count.load(Relaxed) as usize));
    let mut fields: Vec<_> = run.model.config.possible.iter().map(|named| named.name.as_str()).zip(counts).collect();
    fields.sort_by_key(|(name, _)| *name);
    fields.dedup_by_key(|(name, _)| *name);
    (!fields.is_empty()).then(|| host.record(&fields))
}

fn figure<'v>(host: &mut dyn Host<'v>, name: &str) -> Option<Value<'v>> {
    let counts = host.scratch().position.counts;
    Some(Value::count(match name {
        "level" => host.level().into(),
        "generated" => counts.generated,
        "distinct" => counts.distinct,
        "initial" => counts.initial,
        "queue" => counts.queued,
        "diameter" if host.run().settings.simulation => figure(host, "traces")?.as_int()? as u64,
        "diameter" => counts.depth.into(),
        "duration" => host.run().started.elapsed().as_secs(),
        "worker" => 0,
        "traces" if host.run().settings.simulation => host.scratch().position.behaviour.map_or(0, |before| before + 1),
        _ => return None,
    } as usize))
}

/// The values of each register with a key of this kind, as a sequence with one for each worker.
fn all_registers<'v>(host: &mut dyn Host<'v>, kind: Kind) -> Res<Value<'v>> {
    let (run, heap) = (host.run(), host.run().heap);
    let registers = run.registers.lock();
    let wanted =
        registers.iter().map(|(&key, &value)| (heap.load(key), heap.load(value))).filter(|(key, _)| key.kind() == kind);
    let mut entries: Vec<_> = wanted.map(|(key, value)| (key, host.arena().tuple(&[value]))).collect();
    drop(registers);
    if let Some(counts) = witnesses(host).filter(|_| kind == Kind::Str) {
        entries.push((host.run().heap.string(WITNESSES), host.arena().tuple(&[counts])));
    }
    let function = host.arena().function_of(&mut entries);
    host.compared(function)
}

pub(super) fn set<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (key, value) = (args[0], host.materialise(args[1])?);
    match key.as_str() {
        Some("exit") if value == Value::TRUE => host.run().exit_requested.store(true, Relaxed),
        Some("exit" | "pause") if value == Value::FALSE => {}
        Some(COMPOSITION) => {}
        _ if is_register(key) && key.as_str() != Some(WITNESSES) => {
            let run = host.run();
            let stored = run.heap.store(key).zip(run.heap.store(value));
            run.registers.lock().extend([stored.ok_or_else(|| host.bad_argument("a finite value", value))?]);
        }
        _ => return Err(host.raise(ErrorKind::Unsupported, format!("tlcrs does not provide TLCSet({key}, …)."))),
    }
    Ok(Value::TRUE)
}
