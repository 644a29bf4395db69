//! The action of one step.

use tlcrs_syntax::WarningKind;

use std::collections::{BTreeMap, BTreeSet};

use tlcrs_syntax::Span;

use super::context::Context;
use super::parentheses::write_value;
use super::writer::Writer;
use crate::Statement;
use crate::ast::{Assignment, Binding, Site};
use crate::diagnostic::{Diagnostic, Findings};
use crate::expr::Expr;
use crate::steps::{Command, CommandKind};

const BULLET: &str = "/\\ ";

/// How an UNCHANGED list is laid out.
#[derive(Clone, Copy)]
enum List {
    Wrapped,
    OneLine,
}

pub(super) struct Action<'a, 'w> {
    context: &'a Context<'a>,
    subscript: Option<&'a Expr>,
    out: &'w mut Writer,
    findings: &'w mut Findings,
    line_width: usize,
    /// The variables that are assigned on the path to the current command, and where.
    assigned: BTreeMap<usize, Span>,
    statements: Vec<Statement>,
}

impl<'a, 'w> Action<'a, 'w> {
    pub fn new(
        context: &'a Context,
        subscript: Option<&'a Expr>,
        out: &'w mut Writer,
        findings: &'w mut Findings,
    ) -> Self {
        let line_width = context.options.line_width;
        Self { context, subscript, out, findings, line_width, assigned: BTreeMap::new(), statements: Vec::new() }
    }

    /// Writes the body of the definition, and returns the step's statements.
    pub fn write(mut self, commands: &[Command]) -> Vec<Statement> {
        let targets = self.targets(commands);
        let unchanged: Vec<_> =
            (0..self.context.variables.all.len()).filter(|index| !targets.contains(index)).collect();
        match commands {
            // A lone conjunct has no bullet, but its lines wrap as if it had.
            [only] if unchanged.is_empty() => {
                self.line_width -= BULLET.len();
                self.command(only);
            }
            _ => self.conjunction(commands, &unchanged, List::Wrapped),
        }
        self.statements
    }

    /// The variables that some path through the commands assigns.
    fn targets(&self, commands: &[Command]) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![commands];
        while let Some(commands) = waiting.pop() {
            for command in commands {
                match &command.kind {
                    CommandKind::Assign(parts) => found.extend(parts.iter().filter_map(|part| self.index_of(part))),
                    CommandKind::If(_, branches) => waiting.extend(branches.iter().map(Vec::as_slice)),
                    CommandKind::Either(branches) => waiting.extend(branches.iter().map(Vec::as_slice)),
                    CommandKind::With(_, body) => waiting.push(body),
                    _ => {}
                }
            }
        }
        found
    }

    fn index_of(&self, assignment: &Assignment) -> Option<usize> {
        self.context.variables.all.get_index_of(assignment.variable.text.as_str())
    }

    fn qualified(&self, expr: &Expr) -> Expr {
        self.context.variables.qualify(expr, self.subscript, |index| self.assigned.contains_key(&index))
    }

    fn expr(&mut self, expr: &Expr) -> &mut Writer {
        let qualified = self.qualified(expr);
        self.out.expr(&qualified)
    }

    /// A bulleted list at the current column. Like a command, it ends its last line.
    fn conjunction(&mut self, commands: &[Command], unchanged: &[usize], list: List) {
        let left = self.out.column();
        for command in commands {
            self.out.pad_to(left).put(BULLET);
            self.command(command);
        }
        if !unchanged.is_empty() {
            self.out.pad_to(left).put(BULLET);
            self.unchanged(unchanged, list);
        } else if commands.is_empty() {
            self.out.put(BULLET).put("TRUE").end_line();
        }
    }

    fn unchanged(&mut self, variables: &[usize], list: List) {
        let names: Vec<_> = variables.iter().map(|&index| self.context.variables.name(index)).collect();
        match (&names[..], list) {
            ([name], _) if name.len() > 5 => self.out.put("UNCHANGED ").put(name),
            ([name], _) => self.out.put(name).put("' = ").put(name),
            (_, List::OneLine) => self.out.put("UNCHANGED <<").put(&names.join(", ")).put(">>"),
            (_, List::Wrapped) => {
                let left = self.out.put("UNCHANGED << ").column();
                self.out.put(names[0]);
                for name in &names[1..] {
                    if self.out.put(", ").column() + name.len() > self.line_width {
                        self.out.end_line().spaces(left);
                    }
                    self.out.put(name);
                }
                self.out.put(" >>")
            }
        }
        .end_line();
    }

    fn command(&mut self, command: &Command) {
        if let Some((kind, site)) = command.source {
            let macro_call = site.macro_call.map(|(span, _)| span);
            let statement = Statement { kind, span: site.span, expression: site.expression, macro_call };
            self.out.open(site.span, Some(statement));
            // A call or a return is several commands.
            if self.statements.last() != Some(&statement) {
                self.statements.push(statement);
            }
        }
        match &command.kind {
            CommandKind::Assign(parts) => self.assign(parts, command.source.map(|(_, site)| site)),
            CommandKind::If(test, branches) => self.conditional(test, branches),
            CommandKind::Either(branches) => self.either(branches),
            CommandKind::With(binding, body) => self.with(binding, body),
            CommandKind::Await(test) => _ = self.expr(test).end_line(),
            CommandKind::Assert(test, site) => self.assert(test, site),
            CommandKind::Skip => _ = self.out.put("TRUE").end_line(),
            CommandKind::Print(value) => {
                self.out.put("PrintT(");
                self.expr(value).put(")").end_line();
            }
        }
        if command.source.is_some() {
            self.out.close();
        }
    }

    /// Has `write` write each branch, given its number and what only other branches assign.
    fn branches(&mut self, branches: &[Vec<Command>], write: impl Fn(&mut Self, usize, &[usize])) {
        let targets: Vec<_> = branches.iter().map(|branch| self.targets(branch)).collect();
        let mut new: BTreeSet<usize> = targets.iter().flatten().copied().collect();
        new.retain(|index| !self.assigned.contains_key(index));
        let mut in_any = Vec::new();
        for (number, own) in targets.iter().enumerate() {
            write(self, number, &new.difference(own).copied().collect::<Vec<_>>());
            in_any.extend(own.intersection(&new).filter_map(|index| self.assigned.remove_entry(index)));
        }
        self.assigned.extend(in_any);
    }

    fn conditional(&mut self, test: &Expr, branches: &[Vec<Command>; 2]) {
        let left = self.out.put("IF ").column();
        self.expr(test).end_line();
        self.branches(branches, |this, number, unchanged| {
            let inner = this.out.spaces(left).put(["THEN ", "ELSE "][number]).column();
            if number == 1 && branches[1].is_empty() && !unchanged.is_empty() {
                this.out.put(BULLET).put("TRUE").end_line().spaces(inner);
            }
            this.conjunction(&branches[number], unchanged, List::Wrapped);
        });
    }

    fn either(&mut self, branches: &[Vec<Command>]) {
        let left = self.out.column();
        self.branches(branches, |this, number, unchanged| {
            this.out.pad_to(left).put("\\/ ");
            this.conjunction(&branches[number], unchanged, List::OneLine);
        });
    }

    fn with(&mut self, binding: &Binding, body: &[Command]) {
        let left = self.out.column();
        let [start, middle, end] = if binding.is_member { ["\\E ", " \\in ", ":"] } else { ["LET ", " == ", " IN"] };
        self.out.put(start).copy(&binding.name.text, binding.name.span).put(middle);
        self.expr(&binding.value).put(end).end_line().spaces(left + 2);
        match body {
            [only] => self.command(only),
            _ => self.conjunction(body, &[], List::Wrapped),
        }
    }

    fn assert(&mut self, test: &Expr, site: &Site) {
        let mut place = format!("line {}, column {}", site.at.line, site.at.column);
        if let Some((_, call)) = site.macro_call {
            place += &format!(" of macro called at line {}, column {}", call.line, call.column);
        }
        let message = format!("\"Failure of assertion at {place}.\")");
        let left = self.out.put("Assert(").column();
        if self.expr(test).put(", ").column() + message.len() >= self.line_width {
            self.out.end_line().spaces(left);
        }
        self.out.put(&message).end_line();
    }

    /// One conjunct for each variable, by name. No part sees what another assigns.
    fn assign(&mut self, parts: &[Assignment], site: Option<Site>) {
        let mut sorted: Vec<_> = parts.iter().collect();
        sorted.sort_by_key(|part| &part.variable.text);
        let groups: Vec<_> = sorted.chunk_by(|a, b| a.variable.text == b.variable.text).collect();
        let left = self.out.column();
        for group in &groups {
            self.out.pad_to(left).put(if groups.len() > 1 { BULLET } else { "" });
            self.new_value(group);
        }
        if groups.is_empty() {
            // A procedure without parameters ends by calling itself.
            self.out.put("TRUE").end_line();
        }
        groups.iter().for_each(|group| self.record(group, site));
    }

    fn new_value(&mut self, parts: &[&Assignment]) {
        let (first, name) = (parts[0], parts[0].variable.text.as_str());
        let declared = self.context.variables.all.get(name);
        let is_control = matches!(name, "pc" | "stack") && parts.len() == 1;
        let subscript = self.subscript.filter(|_| is_control || declared.is_some_and(|it| it.is_per_process));
        if name == "stack" && subscript.is_some() && self.context.algorithm.procedures.is_empty() {
            let message = "in the translation, this assigns to `stack[self]`";
            let warning = Diagnostic::warning(WarningKind::SurprisingTranslation, first.variable.span, message);
            self.findings.warn(warning.hint("pcal.trans translates it so; give the variable another name"));
        }
        self.out.put(name).put("' = ");
        if subscript.is_none() && first.path.is_empty() {
            let value = self.qualified(&first.value);
            write_value(self.out, &value, self.findings);
        } else {
            let left = self.out.put("[").put(name).put(" EXCEPT ").column();
            for (index, part) in parts.iter().enumerate() {
                if index > 0 {
                    self.out.put(",").end_line().spaces(left);
                }
                self.out.put("!");
                if let Some(subscript) = subscript {
                    self.out.expr(subscript);
                }
                self.expr(&part.path).put(" = ");
                self.expr(&part.value);
            }
            self.out.put("]");
        }
        self.out.end_line();
    }

    /// Notes that a variable is assigned, and reports it if it cannot be.
    fn record(&mut self, parts: &[&Assignment], site: Option<Site>) {
        let name = &parts[0].variable;
        let Some(index) = self.index_of(parts[0]) else {
            let error = Diagnostic::new(name.span, format!("`{}` is not a variable of the algorithm", name.text));
            return self.findings.error(error.hint("declare it after `variables`"));
        };
        let here = site.and_then(|site| site.macro_call).map_or(name.span, |(call, _)| call);
        let (first, second, hint) = match (self.assigned.insert(index, here), parts) {
            (Some(first), _) if site.is_none() => (here, first, "the translation sets `pc` in every step: use `goto`"),
            (Some(first), _) => (first, here, "put a label between the two, outside any `with`"),
            (None, [first, second, ..]) if parts.iter().any(|part| part.path.is_empty()) => {
                (first.variable.span, second.variable.span, "`||` can join only assignments to parts of one variable")
            }
            (None, _) => return,
        };
        let error = Diagnostic::new(second, format!("`{}` is assigned twice in one step", name.text));
        self.findings.error(error.related(first, "first assigned here").hint(hint));
    }
}
