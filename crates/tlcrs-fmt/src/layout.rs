//! Chooses where a document breaks.
//!
//! A block stays on its line if it fits. If not, its own breaks are taken, and each block in it
//! decides again. A block that may hang is tried in both places, and the cheaper wins. Each trial
//! is remembered by its column, so a block is tried at most [`WIDTH`] times.

use std::collections::HashMap;

use crate::doc::{Block, Break, Doc, Hang, UNBOUNDED, advance};
use crate::lines::Line;

/// The longest line of code, where it can be broken. Comments do not count.
pub const WIDTH: usize = 90;

const COST_OF_LINE: usize = 20;
/// Added where a block leaves the line of what introduces it.
const COST_OF_DROP: usize = 10;
/// For each character beyond [`WIDTH`].
const COST_OF_EXCESS: usize = 200;

pub(crate) fn lay_out<'t>(block: &Block<'t>) -> Vec<Line<'t>> {
    let mut pen = Pen { lines: Some(vec![Line::default()]), ..Pen::default() };
    Layout::default().block(block, 0, &mut pen);
    pen.lines.unwrap_or_default()
}

/// Where the text has got to.
#[derive(Default)]
struct Pen<'t> {
    column: usize,
    cost: usize,
    /// `None` in a trial.
    lines: Option<Vec<Line<'t>>>,
}

impl<'t> Pen<'t> {
    fn line(&mut self) -> Option<&mut Line<'t>> {
        self.lines.as_mut()?.last_mut()
    }

    fn text(&mut self, text: &str) {
        let end = advance(self.column, text);
        self.cost += end.saturating_sub(self.column.max(WIDTH)) * COST_OF_EXCESS;
        self.column = end;
        self.line().into_iter().for_each(|line| line.code += text);
    }

    fn new_line(&mut self, column: usize) {
        self.column = column;
        self.cost += COST_OF_LINE;
        self.lines.iter_mut().for_each(|lines| lines.push(Line { code: " ".repeat(column), ..Line::default() }));
    }

    fn flat(&mut self, block: &Block) {
        for part in &block.parts {
            match part {
                Doc::Text(text) => self.text(text),
                Doc::Block(inner) => {
                    self.text(inner.hang.map_or("", |hang| hang.gap));
                    self.flat(inner);
                }
                Doc::Padding => {}
                _ => self.text(" "),
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Trial {
    cost: usize,
    end: usize,
}

#[derive(Default)]
struct Layout {
    /// By a block's address and the column in which it starts.
    trials: HashMap<(usize, usize), Trial>,
}

impl Layout {
    /// `after` is the width of what must follow the block on its last line.
    fn block<'t>(&mut self, block: &Block<'t>, after: usize, pen: &mut Pen<'t>) {
        let start = pen.column;
        // Beyond the margin no break can help.
        if start + block.width + after <= WIDTH || (start >= WIDTH && block.width < UNBOUNDED) {
            return pen.flat(block);
        }
        let mut following = vec![after; block.parts.len()];
        for index in (1..block.parts.len()).rev() {
            following[index - 1] = block.parts[index].unbreakable(following[index]);
        }
        for (part, after) in block.parts.iter().zip(following) {
            match part {
                Doc::Text(text) => pen.text(text),
                Doc::Padding => pen.text(" "),
                Doc::Verbatim(text, column) => pen.line().into_iter().for_each(|line| line.copy(text, *column)),
                Doc::Comment(comment) => pen.line().into_iter().for_each(|line| line.comment = Some(*comment)),
                Doc::Break(Break::FillOrKeep, indent) if block.width >= UNBOUNDED => pen.new_line(start + indent),
                Doc::Break(Break::Fill | Break::FillOrKeep, _) if pen.column + 1 + after <= WIDTH => pen.text(" "),
                Doc::Break(_, indent) => pen.new_line(start + indent),
                Doc::Block(inner) => match inner.hang {
                    Some(hang) => self.hanging(inner, hang, start, after, pen),
                    None => self.block(inner, after, pen),
                },
            }
        }
    }

    fn hanging<'t>(&mut self, block: &Block<'t>, hang: Hang, outer: usize, after: usize, pen: &mut Pen<'t>) {
        let (here, below) = (pen.column + hang.gap.len(), outer + hang.indent);
        // A block of several lines is harder to read the further right it starts.
        let drift = if here + block.width + after <= WIDTH { 0 } else { here.saturating_sub(below) };
        let drops = drift > 0
            && below < WIDTH
            && (here >= WIDTH
                || self.trial(block, below, after).cost + COST_OF_LINE + COST_OF_DROP
                    < self.trial(block, here, after).cost + drift);
        if drops {
            pen.new_line(below);
            pen.cost += COST_OF_DROP;
        } else {
            pen.text(hang.gap);
            pen.cost += drift;
        }
        if pen.lines.is_some() {
            return self.block(block, after, pen);
        }
        let trial = self.trial(block, pen.column, after);
        (pen.column, pen.cost) = (trial.end, pen.cost + trial.cost);
    }

    fn trial(&mut self, block: &Block, column: usize, after: usize) -> Trial {
        let key = (std::ptr::from_ref(block).addr(), column.min(WIDTH));
        if let Some(&trial) = self.trials.get(&key) {
            return trial;
        }
        let mut pen = Pen { column, ..Pen::default() };
        self.block(block, after, &mut pen);
        // What must follow may be what does not fit.
        let excess = (pen.column + after).saturating_sub(pen.column.max(WIDTH));
        let trial = Trial { cost: pen.cost + excess * COST_OF_EXCESS, end: pen.column };
        self.trials.insert(key, trial);
        trial
    }
}
