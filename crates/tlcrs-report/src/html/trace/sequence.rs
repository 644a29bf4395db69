//! Reads a trace as processes that send each other messages. TLA+ has no such notions, so this goes by
//! the way in which specs are usually written, and finds nothing in one that is written otherwise.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};
use tlcrs_check::Value;

use super::step::Step;
use super::traffic::{Move, Traffic};
use crate::clip::abridged;

/// The names of a message's fields. One may have an `m` before it or a word after it, as in `mdest`
/// and `dest_node`.
const SENDER: [&str; 6] = ["from", "src", "source", "sender", "origin", "snd"];
const RECEIVER: [&str; 8] = ["to", "dst", "dest", "destination", "receiver", "recipient", "target", "rcv"];
const TYPE: [&str; 5] = ["type", "kind", "tag", "op", "msg"];
/// Parts of the names of variables that hold messages, whatever those look like.
const CHANNELS: [&str; 9] = ["msg", "message", "chan", "queue", "inbox", "outbox", "mailbox", "network", "packet"];
/// The lane of the steps that belong to no process.
const NOBODY: &str = "(system)";
/// So many types of message, and so many of the latest of each, are held against a step.
const MOST_CANDIDATES: usize = 100;
const MOST_LANES: usize = 40;
const LONGEST_LABEL: usize = 22;

pub struct Diagram<'t> {
    /// The names of the processes.
    pub lanes: Vec<String>,
    /// For each step, the lane of the process that takes it.
    pub actors: Vec<Option<usize>>,
    pub arrows: Vec<Arrow<'t>>,
}

/// A message, from the step that sends it to one that receives it.
#[derive(Clone)]
pub struct Arrow<'t> {
    pub message: &'t Value,
    pub sent: usize,
    pub from: usize,
    pub received: Option<usize>,
    /// A message to everyone has no lane to go to until it is received.
    pub to: Option<usize>,
}

impl Arrow<'_> {
    /// Its type, or else its beginning.
    pub fn label(&self) -> String {
        let text = abridged(field(self.message, &TYPE).unwrap_or(self.message));
        let mut text = text.trim_matches('"').to_owned();
        if let Some((end, _)) = text.char_indices().nth(LONGEST_LABEL) {
            text.replace_range(end.., "…");
        }
        text
    }
}

impl<'t> Diagram<'t> {
    /// The diagram, if the trace has at least two processes, or one that exchanges messages.
    pub fn of(steps: &[Step<'t>]) -> Option<Self> {
        let mut traffic: Vec<_> = steps
            .iter()
            .map(|step| step.before.map(|before| Traffic::between(before, step.state)).unwrap_or_default())
            .collect();
        let channels: HashSet<&str> = traffic
            .iter()
            .flat_map(|step| &step.moves)
            .filter(|moved| is_message(moved))
            .map(|moved| moved.variable)
            .collect();
        traffic.iter_mut().for_each(|step| step.moves.retain(|moved| channels.contains(moved.variable)));

        let names = Names::of(steps);
        let mut actors: Vec<_> = steps.iter().zip(&traffic).map(|(step, traffic)| names.actor(step, traffic)).collect();
        let moves = traffic.iter().flat_map(|step| &step.moves);
        let ends =
            moves.flat_map(|moved| [&SENDER[..], &RECEIVER].map(|names| endpoint(moved.element, names))).flatten();
        let mut lanes: IndexSet<String> =
            actors.iter().flatten().cloned().chain(ends.map(|end| names.lane(end))).collect();
        for ((actor, step), traffic) in actors.iter_mut().zip(steps).zip(&traffic) {
            if actor.is_none() && step.action.is_some() {
                *actor = Some(names.likely_actor(step, traffic, &lanes).unwrap_or_else(|| NOBODY.to_owned()));
            }
        }
        lanes.extend(actors.iter().flatten().cloned());
        let processes = lanes.iter().filter(|&lane| lane != NOBODY).count();
        // `n2` comes before `n10`.
        lanes.sort_by_cached_key(|name| (name != NOBODY, name.replace(char::is_numeric, ""), name.len(), name.clone()));
        let actors = actors.iter().map(|actor| lanes.get_index_of(actor.as_ref()?)).collect();
        let mut diagram = Self { lanes: Vec::new(), actors, arrows: Vec::new() };
        diagram.draw_arrows(steps, &traffic, &|process| lanes.get_index_of(&names.lane(process)));
        diagram.lanes.extend(lanes);
        let has_exchange = processes >= 2 || (diagram.lanes.len() >= 2 && !diagram.arrows.is_empty());
        (has_exchange && diagram.lanes.len() <= MOST_LANES).then_some(diagram)
    }

    fn draw_arrows(&mut self, steps: &[Step<'t>], traffic: &[Traffic<'t>], lane: &dyn Fn(&Value) -> Option<usize>) {
        // The arrows of the messages in each channel, oldest first; and the latest of each message.
        let mut under_way = HashMap::<_, VecDeque<usize>>::new();
        let mut latest = HashMap::<&Value, usize>::new();
        let mut by_type = IndexMap::<&str, Vec<usize>>::new();
        for (index, (step, traffic)) in steps.iter().zip(traffic).enumerate() {
            let Some(actor) = self.actors[index] else { continue };
            let mut received = IndexSet::new();
            for moved in traffic.moves.iter().filter(|moved| !moved.enters) {
                let oldest =
                    under_way.get_mut(&(moved.variable, &moved.keys, moved.element)).and_then(VecDeque::pop_front);
                // One that no step has sent was there from the start.
                let from = endpoint(moved.element, &SENDER).and_then(lane).unwrap_or(actor);
                let first = || self.add(Arrow { message: moved.element, sent: 0, from, received: None, to: None });
                received.insert(oldest.or_else(|| latest.get(moved.element).copied()).unwrap_or_else(first));
            }
            // A message that stays in its set is received by an action that chooses it.
            let is_taken = |pick: &&Value| traffic.moves.iter().any(|moved| moved.element == *pick);
            received.extend(
                picks(step).filter(|pick| !is_atom(pick) && !is_taken(pick)).filter_map(|pick| latest.get(pick)),
            );
            if received.is_empty() {
                received.extend(self.tested_for(step, traffic, actor, &by_type));
            }
            for arrow in received {
                let arrived = Arrow { received: Some(index), to: Some(actor), ..self.arrows[arrow].clone() };
                match self.arrows[arrow].received {
                    None => self.arrows[arrow] = arrived,
                    Some(_) => self.arrows.push(arrived),
                }
            }
            for moved in traffic.moves.iter().filter(|moved| moved.enters) {
                let by_key = || moved.keys.iter().rev().filter_map(lane).find(|&other| other != actor);
                let to = endpoint(moved.element, &RECEIVER).and_then(lane).or_else(by_key);
                let arrow = self.add(Arrow { message: moved.element, sent: index, from: actor, received: None, to });
                under_way.entry((moved.variable, &moved.keys, moved.element)).or_default().push_back(arrow);
                latest.insert(moved.element, arrow);
                if let Some(Value::Str(kind)) = field(moved.element, &TYPE).filter(|_| !moved.is_queued) {
                    by_type.entry(kind).or_default().push(arrow);
                }
            }
        }
    }

    /// The messages that a step reads and leaves where they are, as in `[type |-> "Commit"] \in msgs`. Its
    /// action names their type, and of each type one alone fits its arguments and what it sends best.
    fn tested_for(
        &self,
        step: &Step<'t>,
        traffic: &Traffic<'t>,
        actor: usize,
        by_type: &IndexMap<&str, Vec<usize>>,
    ) -> Vec<usize> {
        let Some(source) = step.action.map(|action| &action.innermost.source) else { return Vec::new() };
        let text = &source.source()[source.bytes()];
        let sent = || traffic.moves.iter().map(|moved| moved.element);
        let is_sent =
            |kind: &str| sent().any(|message| matches!(field(message, &TYPE), Some(Value::Str(own)) if own == kind));
        let likeness = |message: &Value| {
            let is_shared = |entry: &&(Value, Value)| {
                picks(step).any(|pick| *pick == entry.1) || sent().any(|other| entries(other).contains(entry))
            };
            entries(message).iter().filter(is_shared).count()
        };
        let best = |arrows: &Vec<usize>| {
            let recent = arrows.iter().rev().take(MOST_CANDIDATES).map(|&index| (index, &self.arrows[index]));
            let is_for_it = |arrow: &Arrow| {
                arrow.from != actor && (arrow.to == Some(actor) || endpoint(arrow.message, &RECEIVER).is_none())
            };
            let fitting = recent.filter(|(_, arrow)| is_for_it(arrow));
            let mut ranked = Vec::from_iter(fitting.map(|(index, arrow)| (likeness(arrow.message), index)));
            ranked.sort_unstable();
            ranked
                .pop()
                .filter(|(most, _)| ranked.last().is_none_or(|(second, _)| second < most))
                .map(|(_, index)| index)
        };
        let named = by_type
            .iter()
            .take(MOST_CANDIDATES)
            .filter(|(kind, _)| text.contains(&format!("\"{kind}\"")) && !is_sent(kind));
        named.filter_map(|(_, arrows)| best(arrows)).collect()
    }

    fn add(&mut self, arrow: Arrow<'t>) -> usize {
        self.arrows.push(arrow);
        self.arrows.len() - 1
    }
}

/// The names of PlusCal's processes, by their identities.
struct Names<'t>(HashMap<&'t Value, &'t str>);

impl<'t> Names<'t> {
    fn of(steps: &[Step<'t>]) -> Self {
        let processes = steps[0].state.pluscal.iter().flat_map(|state| &state.processes);
        Self(processes.filter_map(|process| Some((process.id.as_ref()?, &*process.name))).collect())
    }

    fn lane(&self, process: &Value) -> String {
        self.0.get(process).map_or_else(|| abridged(process).trim_matches('"').to_owned(), |&name| name.to_owned())
    }

    /// The process that takes a step, where the action or its messages tell.
    fn actor(&self, step: &Step<'t>, traffic: &Traffic<'t>) -> Option<String> {
        if let Some(step) = &step.action?.innermost.step {
            return Some(step.process.clone());
        }
        let moved =
            |enters: bool| traffic.moves.iter().filter(move |moved| moved.enters == enters).map(|moved| moved.element);
        let receiver = || {
            moved(false)
                .chain(picks(step).filter(|pick| moved(true).all(|sent| sent != *pick)))
                .find_map(|message| endpoint(message, &RECEIVER))
        };
        let sender = || moved(true).find_map(|message| endpoint(message, &SENDER));
        let owner = || picks(step).find(|pick| is_atom(pick) && traffic.touched.contains(pick));
        let named =
            || picks(step).next().filter(|pick| matches!(pick, Value::ModelValue(_)) && !traffic.moves.is_empty());
        receiver().or_else(sender).or_else(owner).or_else(named).map(|process| self.lane(process))
    }

    /// For any other step: the one process whose entries it changes, or else its first argument.
    fn likely_actor(&self, step: &Step<'t>, traffic: &Traffic<'t>, known: &IndexSet<String>) -> Option<String> {
        let is_process = |value: &&Value| matches!(value, Value::ModelValue(_)) || known.contains(&self.lane(value));
        let touched: IndexSet<_> = traffic.touched.iter().filter(is_process).collect();
        let only = touched.first().copied().filter(|_| touched.len() == 1);
        // The argument of `ReceiveVote(p)`, where nothing of `p` changes, is the sender.
        let name = step.action?.innermost.name.to_lowercase();
        let receives = ["rcv", "recv", "receive", "handle"].iter().any(|word| name.contains(word));
        let first = picks(step).next().filter(|pick| !receives && known.contains(&self.lane(pick)));
        only.or(first).map(|process| self.lane(process))
    }
}

/// The arguments of a step's action, and the other values that it chose.
fn picks<'t>(step: &Step<'t>) -> impl Iterator<Item = &'t Value> + use<'t> {
    let innermost = step.action.into_iter().map(|action| &action.innermost);
    innermost.flat_map(|action| action.arguments.iter().chain(&action.choices)).map(|(_, value)| value)
}

fn is_message(moved: &Move<'_>) -> bool {
    let name = moved.variable.to_lowercase();
    let is_history = name.contains("log") || name.contains("hist");
    CHANNELS.iter().any(|part| name.contains(part))
        || endpoint(moved.element, &RECEIVER).is_some()
        || endpoint(moved.element, &SENDER).is_some()
        || moved.keys.is_empty() && !moved.is_queued && field(moved.element, &TYPE[..1]).is_some() && !is_history
}

fn is_atom(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Str(_) | Value::ModelValue(_))
}

fn endpoint<'v>(message: &'v Value, names: &[&str]) -> Option<&'v Value> {
    field(message, names).filter(|process| is_atom(process))
}

fn entries(record: &Value) -> &[(Value, Value)] {
    if let Value::Function(entries) = record { entries } else { &[] }
}

fn field<'v>(record: &'v Value, names: &[&str]) -> Option<&'v Value> {
    let is_named = |key: &Value, name: &str| {
        let Value::Str(key) = key else { return false };
        [key.as_str(), key.strip_prefix('m').unwrap_or(key).trim_start_matches('_')].iter().any(|key| {
            let rest = key.split_at_checked(name.len()).filter(|(start, _)| start.eq_ignore_ascii_case(name));
            rest.is_some_and(|(_, rest)| rest.is_empty() || is_word_for_process(rest))
        })
    };
    names.iter().find_map(|name| entries(record).iter().find(|(key, _)| is_named(key, name))).map(|(_, value)| value)
}

/// Whether the end of a field's name leaves it that of a process, unlike the end of `fromIndex`.
fn is_word_for_process(end: &str) -> bool {
    const WORDS: [&str; 9] = ["id", "node", "server", "replica", "proc", "process", "peer", "host", "addr"];
    WORDS.iter().any(|word| end.trim_start_matches('_').eq_ignore_ascii_case(word))
}
