//! `x[key]` and `x'[key]` for a constant key. A variable's domain seldom changes, so each such node
//! first tries the position at which it found its key the first time.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_value::Value;

use super::{Frame, Machine, Res};
use crate::code::{Code, NO_HINT, Op};

/// The position of a key in a tuple, or in a map if the hint is right.
#[inline(always)]
fn guess(function: Value, key: Value, code: Code) -> Option<usize> {
    match function.map_domain() {
        Some(domain) => {
            let hint = code.hint.load(Relaxed) as usize;
            (domain.items().get(hint) == Some(&key)).then_some(hint)
        }
        None => function.slot(key),
    }
}

impl<'p> Machine<'p> {
    #[inline(always)]
    pub(super) fn entry_of_variable(&mut self, code: Code<'p>, variable: u32, key: Value, frame: Frame) -> Res<Value> {
        let function = self.visible[variable as usize].value();
        match function.and_then(|function| function.items().get(guess(function, key, code)?)) {
            Some(&entry) => Ok(entry),
            None => self.find_entry(code, frame),
        }
    }

    /// The variable's edits are read, and not carried out.
    #[inline(always)]
    pub(super) fn entry_of_next(&mut self, code: Code<'p>, variable: u32, key: Value, frame: Frame) -> Res<Value> {
        let cell = self.next_cell(variable);
        match (!cell.is_empty()).then(|| guess(cell.origin(), key, code)).flatten() {
            Some(at) => Ok(cell.result(at)),
            None => self.find_entry(code, frame),
        }
    }

    #[inline(never)]
    fn find_entry(&mut self, code: Code<'p>, frame: Frame) -> Res<Value> {
        let Op::Index(variable, key) = code.op else { unreachable!("only an entry has a hint") };
        let (function, key) = (self.eval(variable, frame)?, self.eval(key, frame)?);
        // The workers share the node, so it is written no more than once.
        if code.hint.load(Relaxed) == NO_HINT
            && let Some(at) = function.slot(key)
        {
            code.hint.store(at as u32, Relaxed);
        }
        self.apply(function, key)
    }
}
