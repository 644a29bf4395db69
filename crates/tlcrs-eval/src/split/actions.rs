//! Splits a next-state relation into its actions, and labels them as TLC does.

use std::rc::Rc;

use tlcrs_model::{Binding, Builtin, ExprKind, Span};
use tlcrs_value::{Datum, Value, deeper};

use crate::code::Root;
use crate::library::Part;
use crate::lower::Compiler;
use crate::lower::scope::{Env, Meaning, Name, Piece, Position, Scope};
use crate::{ActionLabel, Role, Subject};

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

#[derive(Clone)]
pub(crate) struct Label<'p> {
    prefix: &'p str,
    name: &'p str,
    arguments: Vec<(&'p str, Value)>,
    span: Span,
    /// The name of the definition whose only action it is.
    head: Option<Span>,
    /// Whether it stays as it is, however the action is split further.
    fixed: bool,
}

impl Label<'_> {
    pub fn owned(&self) -> ActionLabel {
        let argument = |&(name, value): &(&str, Value)| (name.to_owned(), Datum::of(value));
        let arguments = self.arguments.iter().map(argument).collect();
        let head = self.head.filter(|head| head.file == self.span.file && head.end <= self.span.start);
        let source = head.map_or(self.span, |head| head.to(self.span));
        ActionLabel { name: format!("{}{}", self.prefix, self.name), arguments, span: self.span, source }
    }

    pub fn part(&self) -> Part {
        let arguments = self.arguments.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        Part { name: format!("{}{}", self.prefix, self.name), span: self.span, arguments }
    }

    pub fn subject(&self) -> Subject {
        Subject { role: Role::Next, name: Some(self.owned().name), listed_as: None, span: self.span }
    }
}

impl<'p> Compiler<'p> {
    pub(super) fn actions(&mut self, next: &Piece<'p>, name: &'p str) -> Vec<Action<'p>> {
        let parts = self.disjuncts(next, name);
        let whole = self.name_of(next).unwrap_or_else(|| name.to_owned());
        let action = |(piece, label): (Piece<'p>, Label<'p>)| Action {
            root: self.root(&piece, Position::Action),
            identity: identity(&piece),
            nameless: label.name == whole,
            switched_off: self.context.settings.vacuity && self.is_switch_off(&piece),
            label,
        };
        parts.into_iter().map(action).collect()
    }

    pub fn disjuncts(&mut self, action: &Piece<'p>, name: &'p str) -> Vec<(Piece<'p>, Label<'p>)> {
        let label = Label { prefix: "", name, arguments: Vec::new(), span: action.expr.span, head: None, fixed: false };
        let mut parts = Vec::new();
        self.split(action, &label, &mut parts);
        parts
    }

    fn split(&mut self, piece: &Piece<'p>, label: &Label<'p>, out: &mut Vec<(Piece<'p>, Label<'p>)>) {
        let room = MOST_ACTIONS.saturating_sub(out.len());
        let mut label = label.clone();
        let parts = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::Or, items) => {
                label.head = None;
                Some(items.iter().map(|item| piece.part(item)).collect())
            }
            ExprKind::Bind(Binding::Exists, bounds, body) => self.instances(piece, bounds, body, room).ok().flatten(),
            ExprKind::Let(..) => self.unfolded(piece).map(|inner| vec![inner]),
            ExprKind::Apply(..) if room > 0 => self.unfolded(piece).and_then(|inner| {
                let caller = inner.caller?;
                let again =
                    std::iter::successors(caller.outer, |outer| outer.outer).any(|outer| outer.def == caller.def);
                if !label.fixed {
                    label = self.label_of(&inner, piece.expr.span)?;
                }
                (!again).then_some(vec![inner])
            }),
            _ => None,
        };
        match parts {
            Some(parts) => parts.iter().for_each(|part| deeper(|| self.split(part, &label, out))),
            None if label.fixed => out.push((piece.clone(), label)),
            None => out.push((piece.clone(), Label { span: piece.expr.span, ..label })),
        }
    }

    /// The label for the body of an operator that was just unfolded.
    fn label_of(&self, body: &Piece<'p>, call: Span) -> Option<Label<'p>> {
        let model = self.model;
        let def = &model.defs[body.caller?.def.index()];
        let argument = |(name, meaning): &(Name, Meaning)| match (name, meaning) {
            (Name::Local(local), Meaning::Const(value)) => Some((model.locals[local.index()].name.as_str(), *value)),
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
                // A constant is permanent, so its word identifies it.
                Meaning::Const(value) => words.extend([1, value.bits()]),
                Meaning::Argument(argument, _) => {
                    words.push(2);
                    deeper(|| spell_piece(argument, seen, words));
                }
                Meaning::Operator(def, env) => {
                    words.extend([3, u64::from(def.0)]);
                    deeper(|| spell_env(env, seen, words));
                }
                Meaning::Definition(..) | Meaning::Slot(_) | Meaning::Param(_) => {}
            }
        }
    }
    words.push(4);
}
