//! Walks an action once more, to see through which of its handlers each step comes.

use tlcrs_eval::{Compiler, Root, Sites, Visit};
use tlcrs_ir::Position;
use tlcrs_model::{Model, Span};
use tlcrs_system::{ActionLabel, Checker};
use tlcrs_value::Datum;

use super::dispatch::{Actions, Dispatch, Handler};
use crate::copy;

/// The work of one walk. A simulation can take a step of an action that has too many to list.
const FUEL: u64 = 200_000_000;

/// A step, with the operator that makes it.
#[derive(Clone, Debug)]
pub struct NamedStep {
    /// What TLC calls it.
    pub label: ActionLabel,
    /// The innermost operator that makes it, with the values of its arguments.
    pub innermost: ActionLabel,
    /// The values that it chose on the way there, besides those arguments.
    pub choices: Vec<(String, Datum)>,
    /// The call of that operator as it is written, unless it is the one that TLC names.
    pub handler: Option<String>,
}

impl From<ActionLabel> for NamedStep {
    fn from(label: ActionLabel) -> Self {
        Self { innermost: label.clone(), label, choices: Vec::new(), handler: None }
    }
}

/// Names steps. Making one takes the spec apart again, so keep it for as long as there are steps to name.
/// No worker may run while it does. A step that it cannot make a second time keeps the search's name.
pub struct Namer<'p> {
    compiler: Compiler<'p>,
    actions: Actions<'p>,
    /// Each action's instrumented code, once it is needed.
    roots: Vec<Option<Root<'p>>>,
}

impl<'p> Namer<'p> {
    /// The namer of a checker's steps.
    pub fn new(checker: &Checker<'p>) -> Self {
        let mut sites = Sites::default();
        let actions = Actions::new(&mut copy::quiet_compiler(checker.context()), &mut sites);
        let mut compiler = copy::instrumenting(checker.context(), sites);
        compiler.interpreter.visit_log().shows_values = true;
        Self { compiler, roots: vec![None; actions.all.len()], actions }
    }

    /// The operators that can make the steps of an action, by its index among the relation's disjuncts.
    pub fn handlers(&self, action: usize) -> &[Handler] {
        &self.actions.dispatches[self.actions.all[action].text].handlers
    }

    /// Whether any action hands a step on.
    pub fn has_handlers(&self) -> bool {
        self.actions.dispatches.iter().any(|dispatch| !dispatch.handlers.is_empty())
    }

    /// The calls of all handlers.
    pub fn calls(&self) -> Vec<Span> {
        self.actions.dispatches.iter().flat_map(|dispatch| &dispatch.handlers).map(|handler| handler.call).collect()
    }

    /// Names the step between two stored states, which the search gave this label. The first is at `level`.
    pub fn step(&mut self, label: ActionLabel, [parent, child]: [&[u64]; 2], level: u32) -> NamedStep {
        let alike: Vec<_> = (0..self.roots.len()).filter(|&action| self.actions.all[action].label == label).collect();
        let named = alike.into_iter().find_map(|action| self.steps(action, parent, level, Some(child)).pop());
        named.unwrap_or_else(|| label.into())
    }

    /// Names the step to each successor of a stored state, in the search's order, duplicates included.
    pub fn successors(&mut self, checker: &Checker<'p>, state: &[u64], level: u32) -> Vec<NamedStep> {
        let mut all = Vec::new();
        let makers = copy::without_effects(checker.context(), || checker.successor_disjuncts(state, level));
        for run in makers.chunk_by(PartialEq::eq) {
            let mut steps = self.steps(run[0], state, level, None);
            if steps.len() != run.len() {
                steps = vec![self.actions.all[run[0]].label.clone().into(); run.len()];
            }
            all.append(&mut steps);
        }
        all
    }

    /// The steps of an action, or its first one to `child`. It gives none if the label says all there is.
    fn steps(&mut self, index: usize, state: &[u64], level: u32, child: Option<&[u64]>) -> Vec<NamedStep> {
        let (action, compiler, mut steps) = (&self.actions.all[index], &mut self.compiler, Vec::new());
        let (dispatch, context) = (&self.actions.dispatches[action.text], compiler.context.clone());
        if dispatch.handlers.is_empty() && dispatch.choices.is_empty() || !copy::is_repeatable(&context) {
            return steps;
        }
        let (model, variables) = (compiler.model, compiler.model.variables.len());
        let root = *self.roots[index].get_or_insert_with(|| compiler.root(&action.piece, Position::Action));
        copy::without_effects(&context, || {
            copy::in_state(&mut compiler.interpreter, Some((state, level)), |machine, _| {
                // After an error, the steps before it are all that the search has made.
                let _ = machine.with_fuel(FUEL, |machine| {
                    machine.walk_root(&root, &[], &mut |machine, _| {
                        let is_wanted = child.is_none_or(|child| {
                            let (made, wanted) = (machine.next_state(), machine.decode(child));
                            (made[..variables].iter().zip(wanted))
                                .all(|(a, b)| a.zip(*b).map_or(a == b, |(a, b)| a.same(b)))
                        });
                        steps.extend(is_wanted.then(|| named(model, &action.label, dispatch, &machine.visit_log.path)));
                        Ok(child.is_none() || !is_wanted)
                    })
                });
            })
        });
        steps
    }
}

fn named(model: &Model, label: &ActionLabel, dispatch: &Dispatch, path: &[Visit]) -> NamedStep {
    let innermost = dispatch.innermost(path).map_or_else(
        || label.clone(),
        |(index, visit)| {
            let (handler, mut values) = (&dispatch.handlers[index], visit.arguments.iter().cloned());
            let argument = |((name, text), &is_value): (&(String, String), &bool)| {
                let value = values.next().flatten().filter(|_| is_value);
                (name.clone(), value.unwrap_or_else(|| Datum::Symbolic(text.clone())))
            };
            let (head, span) = (model.defs[handler.def.index()].span, handler.body);
            ActionLabel {
                name: handler.name.clone(),
                arguments: handler.parameters.iter().zip(&handler.is_value).map(argument).collect(),
                span,
                source: if head.file == span.file && head.end <= span.start { head.to(span) } else { span },
            }
        },
    );
    let chosen = path.iter().filter(|visit| dispatch.choices.contains(&visit.site)).flat_map(|visit| &visit.names);
    let is_argument = |value: &Datum| innermost.arguments.iter().any(|(_, argument)| argument == value);
    let choices = chosen.filter(|(_, value)| !is_argument(value)).cloned().collect();
    let handler = dispatch.innermost(path).map(|(index, _)| dispatch.handlers[index].to_string());
    NamedStep { label: label.clone(), innermost, choices, handler }
}
