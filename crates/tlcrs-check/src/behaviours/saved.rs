//! Reads a saved trace: ITF, the JSON report of a check, TLC's `-dumpTrace json` or `tlc`, or a log.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;
use tlcrs_model::Model;

use super::binary;
use super::entry::{Entry, Given};
use super::log::Log;
use super::pattern::Pattern;
use crate::{Failure, State};

/// A behaviour as a file describes it.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(super) name: String,
    /// One for each state, from an initial one on. A log may leave that one out.
    pub(super) entries: Vec<Entry>,
    /// The index of the state that follows the last, and what the file says of that step.
    pub(super) cycle: Option<(usize, Entry)>,
    /// Whether it is a log, which may leave anything out, and whose actions have to be the spec's.
    pub(super) is_log: bool,
}

type Read<T> = Result<T, String>;

impl Saved {
    /// The trace in a file, whichever of the forms it has. TLC's binary form numbers the model values of `model`.
    pub fn open(path: &Path, model: &Model) -> Result<Self, Failure> {
        if let Some(json) = binary::read(path, model)? {
            return Self::of_json(&path.display().to_string(), &json);
        }
        let mut log = Log::open(path)?;
        if let Some(text) = log.document()? {
            return Self::parse(log.name(), &text);
        }
        let entries: Vec<_> = std::iter::from_fn(|| log.entry().transpose()).collect::<Result<_, _>>()?;
        if entries.iter().all(|entry| !entry.names_step() && entry.state.is_empty()) {
            return Err(log.error("there is no trace here; it must be ITF, a JSON report, `-dumpTrace json` or a log"));
        }
        Ok(Self { name: log.name().to_owned(), entries, cycle: None, is_log: true })
    }

    pub(super) fn parse(name: &str, text: &[u8]) -> Result<Self, Failure> {
        let json: Json = serde_json::from_slice(text).map_err(|error| {
            Failure::other(format!(
                "{name}:{}: damaged JSON: {error}; a trace is one object, and a log has one on each line",
                error.line()
            ))
        })?;
        Self::of_json(name, &json)
    }

    fn of_json(name: &str, json: &Json) -> Result<Self, Failure> {
        let read = match json {
            _ if json["tlcrs"].is_string() => report(json),
            _ if json["counterexample"].is_object() => dumped(&json["counterexample"], &json["variables"]),
            _ if json["state"].is_array() => dumped(json, &Json::Null),
            _ if json["states"].is_array() => itf(json),
            _ => Err("there is no trace here; it must be ITF, a JSON report, `-dumpTrace json`, \
                      or a log with one object on each line"
                .into()),
        };
        let (mut entries, cycle) = read.map_err(|problem| Failure::other(format!("{name}: {problem}")))?;
        if entries.is_empty() {
            return Err(Failure::other(format!("{name}: the trace has no states")));
        }
        if cycle.as_ref().is_some_and(|(to, _)| *to >= entries.len()) {
            return Err(Failure::other(format!("{name}: the trace loops back to a state that it does not have")));
        }
        // A step that left a variable without a value ends in no state. Its error is met from the one before.
        let is_unassigned = |(_, value): &(String, Pattern)| *value == Pattern::Any;
        if entries.len() > 1 {
            entries.pop_if(|last| last.state.iter().any(is_unassigned));
        }
        Ok(Self { name: name.to_owned(), entries, cycle, is_log: false })
    }

    /// What describes these states.
    pub(super) fn of(name: &str, states: &[State]) -> Self {
        let entry = |state: &State| Entry {
            action: state.action.as_ref().map(|action| action.innermost.name.clone()),
            arguments: state
                .action
                .as_ref()
                .map(|it| Given::InOrder(it.innermost.arguments.iter().map(|it| Pattern::of(&it.1)).collect())),
            state: state
                .real_variables()
                .iter()
                .filter_map(|(name, it)| Some((name.clone(), Pattern::of(it.as_ref()?))))
                .collect(),
            is_initial: false,
        };
        Self { name: name.to_owned(), entries: states.iter().map(entry).collect(), cycle: None, is_log: false }
    }
}

type Behaviour = (Vec<Entry>, Option<(usize, Entry)>);

fn items<'j>(json: &'j Json, what: &str) -> Read<&'j [Json]> {
    json.as_array().map(Vec::as_slice).ok_or(format!("{what} must be an array"))
}

fn index(json: &Json, what: &str) -> Read<usize> {
    json.as_u64().map(|number| number as usize).ok_or(format!("{what} must be a number"))
}

fn variables(json: &Json, number: usize) -> Read<Vec<(String, Pattern)>> {
    let fields = json.as_object().ok_or(format!("state {number} must be an object"))?;
    let own = fields.iter().filter(|(name, _)| !name.starts_with('#') && !name.starts_with("mbt::"));
    own.map(|(name, value)| match Pattern::deserialize(value) {
        Ok(Pattern::Source(text)) if text == "no value" => Ok((name.clone(), Pattern::Any)),
        Ok(pattern) => Ok((name.clone(), pattern)),
        Err(error) => Err(format!("in `{name}` of state {number}, {error}")),
    })
    .collect()
}

/// The real variables, where a file has them beside the fields of an ALIAS.
fn real_or<'j>(real: &'j Json, shown: &'j Json) -> &'j Json {
    if real.is_object() { real } else { shown }
}

fn itf(json: &Json) -> Read<Behaviour> {
    let entry = |(state, number): (&Json, usize)| {
        let picks =
            state["mbt::nondetPicks"].as_object().into_iter().flatten().filter(|(_, pick)| pick["tag"] == "Some");
        let picks = picks.filter_map(|(name, pick)| Some((name.clone(), Pattern::deserialize(&pick["value"]).ok()?)));
        let step = match (state["mbt::actionTaken"].as_str(), state["#meta"]["action"].as_str()) {
            (Some(name), _) => {
                Entry { action: Some(name.into()), arguments: Some(Given::ByName(picks.collect())), ..Entry::default() }
            }
            (None, call) => call.map(written_call).unwrap_or_default(),
        };
        Ok(Entry { state: variables(real_or(&state["#meta"]["variables"], state), number)?, ..step })
    };
    let entries = items(&json["states"], "`states`")?.iter().zip(1..).map(entry).collect::<Read<_>>()?;
    let cycle = (!json["loop"].is_null()).then(|| index(&json["loop"], "`loop`")).transpose()?;
    Ok((entries, cycle.map(|to| (to, Entry::default()))))
}

/// `Send(p1, [to |-> p2])`
fn written_call(call: &str) -> Entry {
    let (name, rest) = call.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((call, ""));
    let (mut depth, mut words) = (0, vec![String::new()]);
    for part in rest.split_inclusive(',') {
        let count = |marks: [&str; 4]| marks.iter().map(|mark| part.matches(mark).count() as i64).sum::<i64>();
        depth += count(["(", "[", "{", "<<"]) - count([")", "]", "}", ">>"]);
        let word = words.last_mut().expect("there is one");
        match part.strip_suffix(',').filter(|_| depth == 0) {
            Some(end) => {
                word.push_str(end);
                words.push(String::new());
            }
            None => word.push_str(part),
        }
    }
    let arguments = Given::InOrder(words.iter().map(|word| Pattern::Source(word.trim().to_owned())).collect());
    Entry { action: Some(name.to_owned()), arguments: (!rest.is_empty()).then_some(arguments), ..Entry::default() }
}

fn report(json: &Json) -> Read<Behaviour> {
    if json["version"] != 1 {
        return Err(format!("this report has version {}, and tlcrs reads version 1", json["version"]));
    }
    let trace = &json["trace"];
    let step = |action: &Json| {
        let action = if action["innermost"].is_object() { &action["innermost"] } else { action };
        let argument =
            |it: &Json| Some((it["name"].as_str()?.to_owned(), Pattern::Source(it["value"].as_str()?.to_owned())));
        let arguments =
            action["arguments"].as_array().map(|all| Given::ByName(all.iter().filter_map(argument).collect()));
        Entry { action: action["name"].as_str().map(str::to_owned), arguments, ..Entry::default() }
    };
    let entry = |(state, number): (&Json, usize)| {
        let state_variables = variables(real_or(&state["real_variables"], &state["variables"]), number)?;
        Ok(Entry { state: state_variables, ..step(&state["action"]) })
    };
    let states = items(&trace["states"], "").map_err(|_| "this report has no trace")?;
    let back_to = trace["cycle"].is_object().then(|| index(&trace["cycle"]["back_to"], "`back_to`")).transpose()?;
    let cycle = back_to.map(|number| (number.wrapping_sub(1), step(&trace["cycle"]["action"])));
    Ok((states.iter().zip(1..).map(entry).collect::<Read<_>>()?, cycle))
}

/// A graph, whose nodes are `[number, state]` and whose edges are `[node, action, node]`.
fn dumped(graph: &Json, real: &Json) -> Read<Behaviour> {
    let node = |node: &Json| Ok((index(&node[0], "a state's number")?, node[1].clone()));
    let mut nodes: Vec<_> = items(&graph["state"], "`state`")?.iter().map(node).collect::<Read<_>>()?;
    nodes.sort_by_key(|(number, _)| *number);
    let entry = |(at, (number, state)): (usize, &(usize, Json))| {
        Ok(Entry { state: variables(real_or(&real[at], state), *number)?, ..Entry::default() })
    };
    let mut entries: Vec<_> = nodes.iter().enumerate().map(entry).collect::<Read<_>>()?;
    let place = |node: &Json| {
        let number = index(&node[0], "a state's number")?;
        nodes.binary_search_by_key(&number, |(own, _)| *own).map_err(|_| format!("there is no state {number}"))
    };
    let mut cycle = None;
    for edge in graph["action"].as_array().into_iter().flatten() {
        let (from, to) = (place(&edge[0])?, place(&edge[2])?);
        let action = edge[1]["name"].as_str().map(str::to_owned);
        let arguments = variables(&edge[1]["context"], to + 1).ok().map(Given::ByName);
        match to > from {
            true => (entries[to].action, entries[to].arguments) = (action, arguments),
            false => cycle = Some((to, Entry { action, arguments, ..Entry::default() })),
        }
    }
    Ok((entries, cycle))
}
