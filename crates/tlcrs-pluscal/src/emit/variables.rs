//! The variables of the translation, and how an expression refers to them.

use indexmap::IndexMap;
use tlcrs_syntax::Span;

use crate::ast::{Algorithm, Routine};
use crate::expr::{Expr, TokenKind};

pub(super) struct Declared {
    /// `pc` and `stack` have no declaration.
    pub span: Option<Span>,
    /// Whether it is a local with a value for each process.
    pub is_per_process: bool,
}

/// In the order of `vars`.
pub(super) struct Variables<'a> {
    pub all: IndexMap<&'a str, Declared, ahash::RandomState>,
    /// How many are declared before the `define` block.
    pub globals: usize,
}

impl<'a> Variables<'a> {
    pub fn of(algorithm: &'a Algorithm, has_pc: bool) -> Self {
        let own = |name| (name, Declared { span: None, is_per_process: false });
        let mut all = IndexMap::from_iter(has_pc.then(|| own("pc")));
        for variable in &algorithm.variables {
            all.insert(&variable.name.text, Declared { span: Some(variable.name.span), is_per_process: false });
        }
        all.extend((!algorithm.procedures.is_empty()).then(|| own("stack")));
        let globals = all.len();
        for routine in algorithm.routines() {
            let is_per_process = takes_self(algorithm, routine);
            for variable in routine.parameters.iter().chain(&routine.variables) {
                all.insert(&variable.name.text, Declared { span: Some(variable.name.span), is_per_process });
            }
        }
        Self { all, globals }
    }

    pub fn name(&self, index: usize) -> &'a str {
        self.all.get_index(index).expect("the index is a variable's").0
    }

    /// Primes each variable that `is_assigned`, and gives those of a process the `subscript`.
    pub fn qualify(&self, expr: &Expr, subscript: Option<&Expr>, is_assigned: impl Fn(usize) -> bool) -> Expr {
        expr.substitute(false, |token| {
            let (is_primed, is_per_process) = match token.kind {
                TokenKind::Control => (false, true),
                _ => {
                    let (index, _, variable) = self.all.get_full(token.text.as_str())?;
                    (is_assigned(index), variable.is_per_process)
                }
            };
            let subscript = subscript.filter(|_| is_per_process);
            if !is_primed && subscript.is_none() {
                return None;
            }
            let mut reference = Expr::name(&token.text);
            if is_primed {
                reference = reference.symbol(0, "'");
            }
            if let Some(subscript) = subscript {
                reference = reference.then(0, subscript);
            }
            Some(reference.standing_for(token.span))
        })
    }
}

/// Whether several processes run this routine, so that its actions have the parameter `self`.
pub(super) fn takes_self(algorithm: &Algorithm, routine: &Routine) -> bool {
    routine.process.as_ref().map_or(algorithm.has_processes(), |process| process.is_set)
}
