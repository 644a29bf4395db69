//! Expressions with the meanings of their names. An operator's arguments are passed by name.

use std::rc::Rc;

use tlcrs_model::{Body, DefId, Expr, ExprKind, Level, Levels, LocalId, Model, Operator};

use crate::value::Value;

#[derive(Clone)]
pub struct Term<'m> {
    pub expr: &'m Expr,
    pub scope: Scope<'m>,
}

/// The names that are in scope, innermost first.
#[derive(Clone, Default)]
pub struct Scope<'m>(Option<Rc<(Entry<'m>, Scope<'m>)>>);

enum Entry<'m> {
    Local(LocalId, Meaning<'m>),
    Let(&'m [DefId]),
}

#[derive(Clone)]
pub enum Meaning<'m> {
    /// A bound variable.
    Value(Value),
    /// A parameter.
    Argument(Term<'m>),
}

impl<'m> Scope<'m> {
    pub fn with(&self, local: LocalId, meaning: Meaning<'m>) -> Self {
        self.push(Entry::Local(local, meaning))
    }

    fn push(&self, entry: Entry<'m>) -> Self {
        Scope(Some(Rc::new((entry, self.clone()))))
    }

    pub fn term(&self, expr: &'m Expr) -> Term<'m> {
        Term { expr, scope: self.clone() }
    }

    pub fn meaning(&self, local: LocalId) -> Option<&Meaning<'m>> {
        match self.0.as_deref()? {
            (Entry::Local(own, meaning), _) if *own == local => Some(meaning),
            (_, outer) => outer.meaning(local),
        }
    }

    /// The scope in which a definition is written.
    fn home_of(&self, def: DefId) -> Self {
        match self.0.as_deref() {
            Some((Entry::Let(defs), _)) if defs.contains(&def) => self.clone(),
            Some((_, outer)) => outer.home_of(def),
            None => Scope::default(),
        }
    }

    pub fn callee(&self, operator: Operator) -> Callee<'m> {
        match operator {
            Operator::Def(def) => Callee { def, home: self.home_of(def) },
            Operator::Param(param) => match self.meaning(param) {
                Some(Meaning::Argument(argument)) => argument.as_callee(),
                _ => unreachable!("an operator parameter stands for an operator"),
            },
        }
    }
}

/// A definition, and the scope in which it is written.
pub struct Callee<'m> {
    pub def: DefId,
    home: Scope<'m>,
}

impl<'m> Callee<'m> {
    /// Its body with these arguments, unless it is an operator of a built-in module.
    pub fn body(&self, model: &'m Model, arguments: impl Iterator<Item = Meaning<'m>>) -> Option<Term<'m>> {
        let def = &model.defs[self.def.index()];
        let (Body::Expr(expr) | Body::Function(expr)) = &def.body else {
            return None;
        };
        let bind = |scope: Scope<'m>, (&param, argument)| scope.with(param, argument);
        Some(Term { expr, scope: def.params.iter().zip(arguments).fold(self.home.clone(), bind) })
    }
}

impl<'m> Term<'m> {
    /// A subexpression that is in the same scope.
    pub fn part(&self, expr: &'m Expr) -> Self {
        self.scope.term(expr)
    }

    /// The operator that was passed as this argument.
    pub fn as_callee(&self) -> Callee<'m> {
        match self.expr.kind {
            ExprKind::Lambda(def) => Callee { def, home: self.scope.clone() },
            ExprKind::Operator(operator) => self.scope.callee(operator),
            _ => unreachable!("arities have been checked"),
        }
    }

    /// What a parameter, a call or a LET stands for.
    pub fn unfold(&self, model: &'m Model) -> Option<Self> {
        match &self.expr.kind {
            ExprKind::Local(local) => match self.scope.meaning(*local) {
                Some(Meaning::Argument(argument)) => Some(argument.clone()),
                _ => None,
            },
            ExprKind::Apply(operator, arguments) => {
                let arguments = arguments.iter().map(|argument| Meaning::Argument(self.part(argument)));
                self.scope.callee(*operator).body(model, arguments)
            }
            ExprKind::Let(defs, body) => Some(self.scope.push(Entry::Let(defs)).term(body)),
            _ => None,
        }
    }

    pub fn level(&self, levels: &Levels) -> Level {
        levels.of(self.expr, &|local| match self.scope.meaning(local) {
            Some(Meaning::Argument(argument)) => argument.level(levels),
            _ => Level::Constant,
        })
    }
}
