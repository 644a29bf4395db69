//! Splits a next-state relation into its actions, and labels them as TLC does.

use std::rc::Rc;

use tlcrs_eval::{Compiler, Role, Root, Subject};
use tlcrs_ir::Position;
use tlcrs_ir::scope::{Env, Key, Meaning, Piece, Scope};
use tlcrs_library::Part;
use tlcrs_model::{Binding, Builtin, ExprKind, Span};
use tlcrs_value::{Datum, Heap, Value, deeper};

use super::conjuncts::is_switched_off;
use crate::step::ActionLabel;

/// Past this many actions, quantifiers are left whole and walked at run time.
const MOST_ACTIONS: usize = 4_096;

pub(crate) struct Action<'p> {
    pub root: Root<'p>,
    pub label: Label<'p>,
    /// The same for two actions that are the same text with the same values.
    pub identity: Vec<u64>,
    /// Whether it is a part of the next-state relation with no definition of its own.
    pub nameless: bool,
    /// Whether the config turns it off on purpose.
    pub switched_off: bool,
}

/// What a trace calls an action.
#[derive(Clone)]
pub struct Label<'p> {
    prefix: &'p str,
    name: &'p str,
    arguments: Vec<(&'p str, Value<'p>)>,
    span: Span,
    /// The name of the definition whose only action it is.
    head: Option<Span>,
    /// Whether it stays as it is, however the action is split further.
    fixed: bool,
}

impl Label<'_> {
    /// The same, free of the run's memory.
    pub fn owned(&self) -> ActionLabel {
        let argument = |&(name, value): &(&str, Value)| (name.to_owned(), Datum::of(value));
        let arguments = self.arguments.iter().map(argument).collect();
        let head = self.head.filter(|head| head.file == self.span.file && head.end <= self.span.start);
        let source = head.map_or(self.span, |head| head.to(self.span));
        ActionLabel { name: format!("{}{}", self.prefix, self.name), arguments, span: self.span, source }
    }

    pub(crate) fn part(&self, heap: &Heap) -> Part {
        let arguments =
            self.arguments.iter().filter_map(|&(name, value)| Some((name.to_owned(), heap.store(value)?))).collect();
        Part { name: format!("{}{}", self.prefix, self.name), span: self.span, arguments }
    }

    pub(crate) fn subject(&self) -> Subject {
        Subject { role: Role::Next, name: Some(self.owned().name), listed_as: None, span: self.span }
    }
}

pub(super) fn actions<'p>(compiler: &mut Compiler<'p>, next: &Piece<'p>, name: &'p str) -> Vec<Action<'p>> {
    let parts = disjuncts(compiler, next, name);
    let whole = compiler.name_of(next).unwrap_or_else(|| name.to_owned());
    let action = |(piece, label): (Piece<'p>, Label<'p>)| Action {
        root: compiler.root(&piece, Position::Action),
        identity: identity(&piece),
        nameless: label.name == whole,
        switched_off: compiler.context.run.settings.vacuity && is_switched_off(compiler, &piece),
        label,
    };
    parts.into_iter().map(action).collect()
}

/// The actions that together are this one, each with its label.
pub fn disjuncts<'p>(compiler: &mut Compiler<'p>, action: &Piece<'p>, name: &'p str) -> Vec<(Piece<'p>, Label<'p>)> {
    let label = Label { prefix: "", name, arguments: Vec::new(), span: action.expr.span, head: None, fixed: false };
    let mut parts = Vec::new();
    split(compiler, action, &label, &mut parts);
    parts
}

fn split<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>, label: &Label<'p>, out: &mut Vec<(Piece<'p>, Label<'p>)>) {
    let room = MOST_ACTIONS.saturating_sub(out.len());
    let mut label = label.clone();
    let parts = match &piece.expr.kind {
        ExprKind::Builtin(Builtin::Or, items) => {
            label.head = None;
            Some(items.iter().map(|item| piece.part(item)).collect())
        }
        ExprKind::Bind(Binding::Exists, bounds, body) => compiler.instances(piece, bounds, body, room).ok().flatten(),
        ExprKind::Let(..) => compiler.unfolded(piece).map(|inner| vec![inner]),
        ExprKind::Apply(..) if room > 0 => compiler.unfolded(piece).and_then(|inner| {
            let caller = inner.caller?;
            let again = caller.origin.callers().any(|outer| outer.def == caller.def);
            if !label.fixed {
                label = label_of(compiler, &inner, piece.expr.span)?;
            }
            (!again).then_some(vec![inner])
        }),
        _ => None,
    };
    match parts {
        Some(parts) => parts.iter().for_each(|part| deeper(|| split(compiler, part, &label, out))),
        None if label.fixed => out.push((piece.clone(), label)),
        None => out.push((piece.clone(), Label { span: piece.expr.span, ..label })),
    }
}

/// The label for the body of an operator that was just unfolded.
fn label_of<'p>(compiler: &Compiler<'p>, body: &Piece<'p>, call: Span) -> Option<Label<'p>> {
    let model = compiler.model;
    let def = &model.defs[body.caller?.def.index()];
    let argument = |(name, meaning): &(Key, Meaning<'p>)| match (name, meaning) {
        (Key::Local(local), Meaning::Const(value)) => Some((model.locals[local.index()].name.as_str(), *value)),
        _ => None,
    };
    let arguments: Option<Vec<_>> = body.env.as_ref()?.entries.iter().map(argument).collect();
    let stop = if arguments.is_some() { def.instance } else { Some(call) };
    Some(Label {
        prefix: &def.prefix,
        name: &def.name,
        arguments: arguments.unwrap_or_default(),
        span: stop.unwrap_or(call),
        head: stop.is_none().then_some(def.span),
        fixed: stop.is_some(),
    })
}

/// Spells out a piece: the address of its text, then what each name in its scope stands for.
pub(super) fn identity(piece: &Piece) -> Vec<u64> {
    let mut words = Vec::new();
    spell_piece(piece, &mut Vec::new(), &mut words);
    words
}

fn spell_piece<'p>(piece: &Piece<'p>, seen: &mut Vec<*const Scope<'p>>, words: &mut Vec<u64>) {
    words.push(std::ptr::from_ref(piece.expr) as u64);
    spell_env(&piece.env, seen, words);
}

/// Arguments share their scopes, so a scope that was spelt before is given by its number.
fn spell_env<'p>(env: &Env<'p>, seen: &mut Vec<*const Scope<'p>>, words: &mut Vec<u64>) {
    let scopes = std::iter::successors(env.as_ref(), |scope| scope.parent.as_ref());
    for scope in scopes.filter(|scope| !scope.entries.is_empty()) {
        if let Some(number) = seen.iter().position(|&known| known == Rc::as_ptr(scope)) {
            return words.extend([0, number as u64]);
        }
        seen.push(Rc::as_ptr(scope));
        for (_, meaning) in &scope.entries {
            match meaning {
                // A constant is interned, so its word identifies it.
                Meaning::Const(value) => words.extend([1, value.bits()]),
                Meaning::Argument(argument) => {
                    words.push(2);
                    deeper(|| spell_piece(argument, seen, words));
                }
                Meaning::Operator(def, env) => {
                    words.extend([3, u64::from(def.0)]);
                    deeper(|| spell_env(env, seen, words));
                }
                Meaning::Definition(..) | Meaning::Lowered(_) | Meaning::Unknown => {}
            }
        }
    }
    words.push(4);
}
