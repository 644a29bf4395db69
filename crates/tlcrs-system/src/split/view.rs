//! Finds the variables of a VIEW that only lists them.

use std::cell::Cell;

use tlcrs_eval::{Compiler, Role};
use tlcrs_ir::{List, Op, Position};
use tlcrs_model::Named;

/// A VIEW with more parts than this is evaluated, like any that computes something.
const MOST_PARTS: usize = 10_000;

/// Whether each variable is in a VIEW such as `<<msgs, serverVars>>`. That is read off the text before any pass, so
/// that no switch changes a fingerprint.
pub(super) fn listed_variables<'p>(compiler: &mut Compiler<'p>, view: &'p Named) -> Option<Vec<bool>> {
    let (piece, lowered) = (compiler.named(view, Role::View).0, Cell::new(None));
    compiler.root_with(Position::Value, |lowering| {
        lowered.set(Some(lowering.lower(&piece)));
        lowered.get().expect("it has just been set")
    });
    let (mut viewed, mut waiting) = (vec![false; compiler.model.variables.len()], vec![lowered.get()?]);
    for _ in 0..MOST_PARTS {
        let Some(part) = waiting.pop() else { return Some(viewed) };
        match part.meaning().op {
            Op::Var(variable) => viewed[variable as usize] = true,
            Op::List(List::Function(_), parts) => waiting.extend(parts),
            Op::Call(function, []) => waiting.push(function.body()),
            _ => return None,
        }
    }
    None
}
