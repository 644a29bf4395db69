//! Reads `pc`, `stack` and the local variables of a state as processes with call stacks.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use tlcrs_model::{FileId, Model};
use tlcrs_pluscal::{Outline, Prepared, Routine, RoutineKind, Variable};
use tlcrs_system::ActionLabel;

use super::Label;
use crate::Value;
use crate::reach::reach;

type Variables = [(String, Option<Value>)];

/// A state, with each variable under its owner.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The variables that belong to no process.
    pub globals: Vec<(String, Option<Value>)>,
    /// In the same order in every state of a trace. An algorithm without processes has one.
    pub processes: Vec<Process>,
}

/// One process in one state.
#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    /// `Server`, or `Worker[2]` for one of a set.
    pub name: String,
    /// Its identity. It is not known for a single process that has no `pc`.
    pub id: Option<Value>,
    /// The name of its label, or `Done`, or `Error` past the end of a procedure.
    pub at: String,
    /// The label at which it is.
    pub label: Option<Arc<Label>>,
    /// The variables that it declares.
    pub locals: Vec<(String, Value)>,
    /// The procedures that it is in, innermost first.
    pub stack: Vec<Frame>,
}

/// One call of a procedure.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The procedure's name.
    pub procedure: String,
    /// Its parameters, with the values that they have in this call.
    pub arguments: Vec<(String, Value)>,
    /// Its variables, likewise.
    pub locals: Vec<(String, Value)>,
    /// The label at which the caller goes on.
    pub returns_to: String,
}

/// A step of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The [name](Process::name) of the process that took it.
    pub process: String,
    /// The label from which it started.
    pub label: Arc<Label>,
}

/// The algorithm whose steps are those of a model, with the processes of one trace.
pub(crate) struct Algorithm<'m> {
    pub(super) model: &'m Model,
    pub(super) file: FileId,
    pub(super) module: &'m Prepared,
    pub(super) outline: &'m Outline,
    /// By the value of `pc` there.
    labels: HashMap<&'m str, (&'m Routine, Arc<Label>)>,
    /// The declaration of the process with each identity.
    declarations: HashMap<Value, &'m Routine>,
}

impl<'m> Algorithm<'m> {
    /// `initial` is the trace's first state, in which `pc` tells what each identity belongs to.
    /// An algorithm that only a property uses, as in a refinement, is not found.
    pub fn find(model: &'m Model, initial: &Variables) -> Option<Self> {
        let modules = model.sources.iter().filter_map(|(file, text)| Some((file, text.pluscal.as_deref()?)));
        let mut algorithms = modules.filter_map(|(file, module)| Some((file, module, &module.algorithm.as_ref()?.0)));
        let (file, module, outline) = algorithms.find(|(file, module, _)| {
            let roots = model.config.specification.iter().chain(&model.config.next).map(|named| named.def);
            let mut used = reach(model, roots, |_| true).into_iter().map(|id| model.defs[id.index()].span);
            used.any(|span| span.file == *file && module.label(span).is_some())
        })?;
        let label = |(routine, label): (&'m Routine, &'m tlcrs_pluscal::Label)| {
            (label.tla_name.as_str(), (routine, Arc::new(Label::new(&model.sources, routine, label))))
        };
        let labels = outline.labels().map(label).collect();
        let mut algorithm = Self { model, file, module, outline, labels, declarations: HashMap::new() };
        let stacks = entries(get(initial, "stack")).unwrap_or_default();
        for (id, pc) in entries(get(initial, "pc")).unwrap_or_default() {
            // An initial state of the user's own may have the process in a procedure.
            let outermost = match stacks.get(&id) {
                Some(Value::Tuple(frames)) => frames.last().and_then(|frame| field(frame, "pc")),
                _ => None,
            };
            let routine = text(outermost.unwrap_or(pc)).and_then(|pc| algorithm.labels.get(pc));
            if let Some(&(routine, _)) = routine.filter(|(routine, _)| routine.kind != RoutineKind::Procedure) {
                algorithm.declarations.insert(id, routine);
            }
        }
        Some(algorithm)
    }

    /// The process and the label of an action of the translation.
    pub fn step(&self, action: &ActionLabel) -> Option<Step> {
        let (routine, label) = self.module.label(action.span).filter(|_| action.span.file == self.file)?;
        let id = action.arguments.last().filter(|(name, _)| name == "self").map(|(_, id)| id);
        let process = match routine.kind {
            RoutineKind::Procedure if !self.outline.has_processes() => self.outline.name.clone(),
            RoutineKind::Procedure => name(self.declarations.get(id?).copied(), id),
            _ => name(Some(routine), id),
        };
        Some(Step { process, label: self.labels.get(label.tla_name.as_str())?.1.clone() })
    }

    /// `None` if the variables do not have the form that the translation gives them.
    pub fn snapshot(&self, state: &Variables) -> Option<Snapshot> {
        let mut reading = Reading::new(self.outline, state)?;
        let processes = self.identities(&reading)?.into_iter();
        let processes = processes.map(|(routine, id)| self.process(routine, id, &mut reading));
        let processes = processes.collect::<Option<_>>()?;
        let globals = state.iter().filter(|(name, _)| !reading.is_accounted_for(name));
        Some(Snapshot { globals: globals.cloned().collect(), processes })
    }

    /// The processes of a state, in the order of their declarations.
    fn identities(&self, reading: &Reading<'_>) -> Option<Vec<(Option<&'m Routine>, Option<Value>)>> {
        if self.outline.has_pc && self.outline.has_processes() {
            let ids = reading.per_process.get("pc")?.keys();
            let mut all: Vec<_> = ids.map(|id| (self.declarations.get(id).copied(), Some(id.clone()))).collect();
            all.sort_by_key(|(routine, _)| routine.map(|routine| routine.span));
            return Some(all);
        }
        let mut all = Vec::new();
        for routine in self.outline.routines.iter().filter(|routine| routine.kind != RoutineKind::Procedure) {
            match routine.variables.first().and_then(|local| reading.per_process.get(local.tla_name.as_str())) {
                Some(values) => all.extend(values.keys().map(|id| (Some(routine), Some(id.clone())))),
                None => all.push((Some(routine), None)),
            }
        }
        Some(all)
    }

    fn process(&self, routine: Option<&Routine>, id: Option<Value>, reading: &mut Reading<'_>) -> Option<Process> {
        let pc = match self.outline.has_pc {
            true => text(reading.take("pc", id.as_ref())?)?,
            false => &routine?.labels.first()?.tla_name,
        };
        let local = |local: &Variable| Some((local.name.clone(), reading.take(&local.tla_name, id.as_ref())?.clone()));
        Some(Process {
            locals: routine.iter().flat_map(|routine| &routine.variables).map(local).collect::<Option<_>>()?,
            stack: self.stack(id.as_ref(), reading)?,
            name: name(routine, id.as_ref()),
            at: self.label_name(pc),
            label: self.labels.get(pc).map(|(_, label)| label.clone()),
            id,
        })
    }

    /// A frame of `stack` holds the values from before its call, so they are those of the next
    /// call of the same procedure further out.
    fn stack(&self, id: Option<&Value>, reading: &mut Reading<'_>) -> Option<Vec<Frame>> {
        let procedures = || self.outline.routines.iter().filter(|routine| routine.kind == RoutineKind::Procedure);
        if procedures().next().is_none() {
            return Some(Vec::new());
        }
        let mut values = HashMap::new();
        for variable in procedures().flat_map(|procedure| procedure.parameters.iter().chain(&procedure.variables)) {
            values.insert(variable.tla_name.as_str(), reading.take(&variable.tla_name, id)?);
        }
        let Value::Tuple(records) = reading.take("stack", id)? else {
            return None;
        };
        let mut frames = Vec::new();
        for record in records {
            let callee = text(field(record, "procedure")?)?;
            let procedure = procedures().find(|procedure| procedure.tla_name == callee)?;
            let mut unwind = |variable: &'m Variable| {
                let current = values.insert(&variable.tla_name, field(record, &variable.tla_name)?)?;
                Some((variable.name.clone(), current.clone()))
            };
            frames.push(Frame {
                procedure: procedure.name.clone(),
                arguments: procedure.parameters.iter().map(&mut unwind).collect::<Option<_>>()?,
                locals: procedure.variables.iter().map(&mut unwind).collect::<Option<_>>()?,
                returns_to: self.label_name(text(field(record, "pc")?)?),
            });
        }
        Some(frames)
    }

    fn label_name(&self, pc: &str) -> String {
        self.labels.get(pc).map_or(pc, |(_, label)| &label.name).to_owned()
    }
}

/// A state's variables, and how many of their values have been given to a process.
struct Reading<'s> {
    state: &'s Variables,
    /// The variables that are functions of the identities.
    per_process: HashMap<&'s str, IndexMap<Value, &'s Value>>,
    taken: HashMap<&'s str, usize>,
}

impl<'s> Reading<'s> {
    fn new(outline: &'s Outline, state: &'s Variables) -> Option<Self> {
        let has_stack = outline.routines.iter().any(|routine| routine.kind == RoutineKind::Procedure);
        let control = [("pc", outline.has_pc), ("stack", has_stack)].into_iter();
        let control = control.filter(|(_, exists)| *exists && outline.has_processes()).map(|(name, _)| name);
        let locals = outline.routines.iter().flat_map(|routine| routine.parameters.iter().chain(&routine.variables));
        let locals = locals.filter(|local| local.is_per_process).map(|local| local.tla_name.as_str());
        let per_process = control.chain(locals).map(|name| Some((name, entries(get(state, name))?)));
        Some(Self { state, per_process: per_process.collect::<Option<_>>()?, taken: HashMap::new() })
    }

    /// The value that a variable has for one process.
    fn take(&mut self, variable: &str, id: Option<&Value>) -> Option<&'s Value> {
        let (name, whole) = self.state.iter().find(|(name, _)| name == variable)?;
        *self.taken.entry(name).or_default() += 1;
        match self.per_process.get(variable) {
            Some(values) => values.get(id?).copied(),
            None => whole.as_ref(),
        }
    }

    /// Whether the processes have all of a variable. If not, it is shown whole.
    fn is_accounted_for(&self, variable: &str) -> bool {
        let parts = self.per_process.get(variable).map_or(1, IndexMap::len);
        self.taken.get(variable).copied().unwrap_or(0) >= parts
    }
}

fn name(routine: Option<&Routine>, id: Option<&Value>) -> String {
    let is_set = routine.is_none_or(|routine| matches!(routine.kind, RoutineKind::Process { is_set: true, .. }));
    let name = routine.map_or("process", |routine| &routine.name);
    match id {
        Some(id) if is_set => format!("{name}[{id}]"),
        _ => name.to_owned(),
    }
}

fn get<'s>(state: &'s Variables, variable: &str) -> Option<&'s Value> {
    state.iter().find(|(name, _)| name == variable)?.1.as_ref()
}

fn entries(function: Option<&Value>) -> Option<IndexMap<Value, &Value>> {
    match function? {
        Value::Tuple(items) => Some((1..).map(Value::Int).zip(items).collect()),
        Value::Function(entries) => Some(entries.iter().map(|(key, value)| (key.clone(), value)).collect()),
        _ => None,
    }
}

fn field<'v>(record: &'v Value, name: &str) -> Option<&'v Value> {
    let Value::Function(entries) = record else {
        return None;
    };
    entries.iter().find(|(key, _)| text(key) == Some(name)).map(|(_, value)| value)
}

fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Str(text) => Some(text),
        _ => None,
    }
}
