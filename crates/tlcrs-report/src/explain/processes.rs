//! The processes of a PlusCal algorithm in a trace: their labels, variables and call stacks.

use tlcrs_check::pluscal::{Process, Snapshot};

use super::steps::{INDENT, wrapped};
use super::writer::{FAINT, HEADING, NEW, OLD, Writer};
use crate::pluscal::{self, Moved};

/// So many of the innermost calls are shown.
const MOST_FRAMES: usize = 8;

impl Writer {
    /// Every process, with its variables.
    pub(super) fn processes(&mut self, state: &Snapshot) {
        for process in &state.processes {
            self.line(INDENT, &format!("{} {}", self.paint(HEADING, &process.name), pluscal::position(process)));
            for (name, value) in &process.locals {
                self.beside(2 * INDENT, name, " = ", &wrapped(value));
            }
            self.call_stack(process);
        }
    }

    pub(super) fn moved(&mut self, Moved { before, after, locals }: &Moved<'_>) {
        let name = self.paint(HEADING, &after.name);
        let line = match before.label == after.label {
            true => format!("{name} stays at {}", after.at),
            false => format!("{name}: {} → {}", self.paint(OLD, &before.at), self.paint(NEW, &after.at)),
        };
        self.line(INDENT, &line);
        locals.iter().for_each(|change| self.change(2 * INDENT, change));
        self.call_stack(after);
    }

    fn call_stack(&mut self, process: &Process) {
        for frame in process.stack.iter().take(MOST_FRAMES) {
            self.line(2 * INDENT, &pluscal::frame(frame));
        }
        if process.stack.len() > MOST_FRAMES {
            self.line(2 * INDENT, &self.paint(FAINT, format!("... {} more calls", process.stack.len() - MOST_FRAMES)));
        }
    }
}
