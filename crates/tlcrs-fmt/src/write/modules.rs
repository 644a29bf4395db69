//! The top level of a module: its rules, its comments, and which units are copied.

use std::ops::Range;

use tlcrs_syntax::ast::{Module, Statement, Unit, UnitKind};
use tlcrs_syntax::{FileId, SyntaxError, tokens};

use super::writer::{INDENT, Writer};
use crate::cursor::{Cursor, Place};
use crate::doc::{Block, Break, Doc, UNBOUNDED};
use crate::kept::Kept;

/// The rules are as long as the Toolbox makes them, and its boxed comments.
const DASHES: &str = "-----------------------------------------------------------------------------";
const EQUALS: &str = "=============================================================================";

pub(crate) fn module<'t>(text: &'t str, module: &Module, kept: &Kept) -> Result<Block<'t>, SyntaxError> {
    let range = module.span.range();
    let tokens = tokens(&text[range.clone()], FileId::default())?;
    let tokens = tokens.iter().map(|token| token.span.range()).map(|at| range.start + at.start..range.start + at.end);
    let mut writer = Writer::new(Cursor::new(&text[..range.end], range.start), kept);
    TopLevel { module, tokens: &tokens.collect::<Vec<_>>() }.write(&mut writer);
    Ok(Block::new(writer.parts, None, UNBOUNDED))
}

#[derive(Clone, Copy)]
struct TopLevel<'m> {
    module: &'m Module,
    /// The tokens of the outermost module. The tree has no proofs, so only these tell where one ends.
    tokens: &'m [Range<usize>],
}

impl<'m> TopLevel<'m> {
    fn write(self, writer: &mut Writer) {
        let header = self.module.span.range().start..self.after_name(0).end;
        match writer.kept.end_of(&header) {
            Some(end) => self.copy(writer, header.start..end.max(header.end), 0),
            None => self.header(writer),
        }
        let end = self.closing_rule();
        loop {
            self.comments(writer);
            let start = writer.cursor.offset;
            writer.line(Break::Hard, 0);
            if start >= end {
                return rule(writer, '=', EQUALS);
            }
            let unit = self.unit_from(start).filter(|unit| unit.span.range().start == start);
            let extent = start..self.end_of_part(writer.cursor.text, start);
            match (unit, writer.kept.end_of(&extent)) {
                (_, Some(end)) => self.copy(writer, start..end.max(extent.end), writer.cursor.column),
                (Some(Unit { kind: UnitKind::Module(module), .. }), _) => Self { module, ..self }.write(writer),
                (Some(unit), _) if !is_proof(unit, &extent) => writer.unit(unit),
                (None, _) if writer.cursor.rest().starts_with("----") => rule(writer, '-', DASHES),
                (None, _) if writer.cursor.rest().starts_with("EXTENDS") => writer.extends(&self.module.extends),
                _ => self.copy(writer, extent, writer.cursor.column),
            }
        }
    }

    fn header(self, writer: &mut Writer) {
        let name = &self.module.name;
        let dashes = DASHES.len().saturating_sub(" MODULE  ".len() + name.text.len()).max(8);
        rule(writer, '-', &DASHES[..dashes / 2]);
        writer.cursor.detach_inline();
        writer.spaced("MODULE");
        writer.cursor.detach_inline();
        writer.space();
        writer.token(name.span);
        writer.cursor.detach_inline();
        writer.space();
        rule(writer, '-', &DASHES[..dashes.div_ceil(2)]);
    }

    /// Writes the comments between two units. Those that are indented, directly under the first,
    /// are about it and stay indented.
    fn comments(self, writer: &mut Writer) {
        let mut is_attached = writer.cursor.offset > self.after_name(1).start;
        loop {
            writer.cursor.detach_inline();
            let Some(comment) = writer.cursor.pending.pop_front() else { return };
            if let Some(end) = writer.kept.end_of(&comment.range) {
                writer.blank_line_if(comment.follows_blank_line);
                writer.new_line(0);
                self.copy(writer, comment.range.start..end.max(comment.range.end), comment.column);
                is_attached = false;
                continue;
            }
            is_attached &= comment.column > writer.cursor.column && !comment.follows_blank_line;
            writer.comment(&comment, if is_attached { INDENT } else { 0 });
        }
    }

    /// Copies `range` and all that it cuts through, with the comments that trail it.
    fn copy(self, writer: &mut Writer, range: Range<usize>, column: usize) {
        let text = writer.cursor.text;
        let limit = range.end.min(self.closing_rule());
        let last = &self.tokens[self.tokens.partition_point(|token| token.start < limit) - 1];
        let mut end = if last.start < range.start { range.start } else { self.end_of_part(text, last.start) };
        writer.cursor.seek(end);
        while let Some(comment) = writer.cursor.pending.front() {
            let is_indented = comment.column > column.max(writer.cursor.column) && !comment.follows_blank_line;
            if comment.range.start >= range.end && comment.place == Place::Alone && !is_indented {
                break;
            }
            if writer.kept.end_of(&comment.range).is_some_and(|kept| kept > range.end.max(comment.range.end)) {
                break;
            }
            end = comment.range.end;
            writer.cursor.pending.pop_front();
        }
        // Tabs before the first line are kept too.
        let line = text[..range.start].trim_end_matches([' ', '\t']);
        writer.parts.push(match line.ends_with(['\n', '\r']) {
            true => Doc::Verbatim(&text[line.len()..end], 0),
            false => Doc::Verbatim(&text[range.start..end], column),
        });
    }

    /// The first unit that ends after `offset`.
    fn unit_from(self, offset: usize) -> Option<&'m Unit> {
        let units = &self.module.units;
        units.get(units.partition_point(|unit| unit.span.range().end <= offset))
    }

    /// The end of the unit, proof or rule that has a token at `offset`.
    fn end_of_part(self, text: &str, offset: usize) -> usize {
        let end = match self.unit_from(offset).filter(|unit| unit.span.range().start <= offset) {
            Some(unit) if !matches!(unit.kind, UnitKind::Theorem { .. }) => return unit.span.range().end,
            Some(theorem) => theorem.span.range().end,
            None if text[offset..].starts_with("----") => return offset + run_length(&text[offset..], '-'),
            None => offset,
        };
        let next = self.unit_from(end).map_or(self.closing_rule(), |unit| unit.span.range().start);
        let following = &self.tokens[self.tokens.partition_point(|token| token.start < end)..];
        let rest = following.iter().take_while(|token| token.start < next && !text[token.start..].starts_with("----"));
        rest.last().map_or(end, |token| token.end)
    }

    /// One of the tokens after the module's name, of which the first is the end of the header.
    fn after_name(self, index: usize) -> &'m Range<usize> {
        &self.tokens[self.tokens.partition_point(|token| token.start < self.module.name.span.range().end) + index]
    }

    fn closing_rule(self) -> usize {
        self.tokens[self.tokens.partition_point(|token| token.end < self.module.span.range().end)].start
    }
}

/// Whether `unit` is a theorem with a proof, or one that is stated for the prover.
fn is_proof(unit: &Unit, extent: &Range<usize>) -> bool {
    extent.end > unit.span.range().end || matches!(unit.kind, UnitKind::Theorem { body: Statement::AssumeProve(_), .. })
}

/// Writes `rule` in place of the run of `character` that comes next.
fn rule(writer: &mut Writer, character: char, rule: &'static str) {
    writer.cursor.take(run_length(writer.cursor.rest(), character));
    writer.text(rule);
}

fn run_length(text: &str, character: char) -> usize {
    text.len() - text.trim_start_matches(character).len()
}
