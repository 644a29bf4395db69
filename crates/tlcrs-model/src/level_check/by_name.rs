//! The levels of a module's operators, before any config.

use super::checked;
use crate::Level;
use crate::program::{ModuleId, Program, Symbol};
use crate::term::Callee;
use std::collections::HashMap;

/// The level of each operator that a module can name, when its arguments are constants.
pub(crate) fn levels(program: &Program, module: ModuleId) -> HashMap<String, Level> {
    let mut checker = checked(program, 0, 0);
    let levels = program[module].symbols.iter().filter_map(|(name, entry)| match &entry.symbol {
        Symbol::Callee(Callee::Op(via, op)) => {
            Some((name.to_string(), checker.summary_through(via, *op).symbolic.level))
        }
        _ => None,
    });
    levels.collect()
}
