//! The declarations, `vars`, `ProcSet` and `Init`.

use super::context::Context;
use super::parentheses::{exposed_operator, write_value};
use super::writer::Writer;
use crate::ast::{Binding, DEFAULT_VALUE, Routine};
use crate::diagnostic::Findings;
use crate::expr::{Expr, TokenKind};

/// Where the conjuncts of `Init` start.
const INIT_COLUMN: usize = "Init == ".len();

impl Context<'_> {
    pub fn declarations(&self, out: &mut Writer) {
        let (globals, all) = (self.variables.globals, self.variables.all.len());
        if self.algorithm.features.default_value {
            out.put("CONSTANT ").put(DEFAULT_VALUE).end_line();
        }
        if self.algorithm.definitions.is_empty() {
            self.declare(out, 0..all);
        } else {
            self.declare(out, 0..globals);
            out.put("(* define statement *)").end_line().expr(&self.algorithm.definitions).end_paragraph();
            self.declare(out, globals..all);
        }
        self.list_variables(out.put("vars == << "), 0..all);
        if out.column() + " >>".len() >= self.options.line_width {
            out.end_line().spaces("vars ==".len());
        }
        out.put(" >>").end_paragraph();
    }

    fn declare(&self, out: &mut Writer, variables: std::ops::Range<usize>) {
        if !variables.is_empty() {
            self.list_variables(out.put(if variables.len() == 1 { "VARIABLE " } else { "VARIABLES " }), variables);
        }
        out.end_paragraph();
    }

    fn list_variables(&self, out: &mut Writer, variables: std::ops::Range<usize>) {
        let left = out.column();
        for (index, (name, variable)) in self.variables.all[variables].iter().enumerate() {
            out.put(if index > 0 { ", " } else { "" });
            if out.column() + name.len() >= self.options.line_width {
                out.end_line().spaces(left);
            }
            match variable.span {
                Some(span) => out.copy(name, span),
                None => out.put(name),
            };
        }
    }

    pub fn process_set(&self, out: &mut Writer) {
        out.put("ProcSet == ");
        for (index, process) in self.algorithm.bodies.iter().flat_map(|body| &body.process).enumerate() {
            let (open, close) = if process.is_set { ("(", ")") } else { ("{", "}") };
            out.put(if index > 0 { " \\cup " } else { "" }).put(open).expr(&process.id).put(close);
        }
        out.end_paragraph();
    }

    pub fn init(&self, out: &mut Writer, findings: &mut Findings) {
        let algorithm = self.algorithm;
        out.put("Init == ");
        if !algorithm.variables.is_empty() {
            out.put("(* Global variables *)").end_line();
        }
        for variable in &algorithm.variables {
            self.initial_value(out, variable, None, findings);
        }
        for routine in algorithm.routines().filter(|routine| routine.frame().next().is_some()) {
            let word = if routine.process.is_some() { "Process" } else { "Procedure" };
            out.pad_to(INIT_COLUMN).put(&format!("(* {word} {} *)", routine.name.text)).end_line();
            for variable in routine.parameters.iter().chain(&routine.variables) {
                self.initial_value(out, variable, Some(routine).filter(|_| algorithm.has_processes()), findings);
            }
        }
        if !algorithm.procedures.is_empty() {
            let empty = if algorithm.has_processes() { "[self \\in ProcSet |-> << >>]" } else { "<< >>" };
            out.pad_to(INIT_COLUMN).put("/\\ stack = ").put(empty).end_line();
        }
        if self.shape.has_pc {
            self.initial_pc(out.pad_to(INIT_COLUMN).put("/\\ pc = "));
        }
        out.end_paragraph();
    }

    /// `owner` is the variable's routine, if the algorithm has processes.
    fn initial_value(&self, out: &mut Writer, variable: &Binding, owner: Option<&Routine>, findings: &mut Findings) {
        out.pad_to(INIT_COLUMN).put("/\\ ").open(variable.span, None).copy(&variable.name.text, variable.name.span);
        out.put(if variable.is_member { " \\in " } else { " = " });
        let value_for = |subscript: Expr| self.variables.qualify(&variable.value, Some(&subscript), |_| false);
        match owner.map(|routine| &routine.process) {
            None => write_value(out, &variable.value, findings),
            Some(None) => {
                _ = out.put("[ self \\in ProcSet |-> ").expr(&value_for(Expr::name("self").bracketed())).put("]")
            }
            Some(Some(process)) if !process.is_set => {
                findings.warnings.extend(exposed_operator(&variable.value));
                out.expr(&variable.value);
            }
            Some(Some(process)) if variable.is_member => {
                let choose = Expr::token(TokenKind::Other, "[").symbol(0, "CHOOSE").symbol(1, "self").symbol(1, "\\in");
                let any = choose.then(2, &process.id).symbol(1, ":").symbol(1, "TRUE").symbol(0, "]");
                out.put("[").expr(&process.id).put(" -> ").expr(&value_for(any)).put("]");
            }
            Some(Some(process)) => {
                out.put("[self \\in ")
                    .expr(&process.id)
                    .put(" |-> ")
                    .expr(&value_for(Expr::name("self").bracketed()))
                    .put("]");
            }
        }
        out.close().end_line();
    }

    fn initial_pc(&self, out: &mut Writer) {
        let entry = |routine: &Routine| format!("\"{}\"", routine.entry());
        match &self.algorithm.bodies[..] {
            [main] if main.process.is_none() => _ = out.put(&entry(main)),
            [only] => _ = out.put("[self \\in ProcSet |-> ").put(&entry(only)).put("]"),
            bodies => {
                let left = out.put("[self \\in ProcSet |-> CASE ").column() - "[] ".len();
                for (index, (body, process)) in
                    bodies.iter().flat_map(|it| Some((it, it.process.as_ref()?))).enumerate()
                {
                    if index > 0 {
                        out.end_line().spaces(left).put("[] ");
                    }
                    out.put(if process.is_set { "self \\in " } else { "self = " }).expr(&process.id);
                    out.put(" -> ").put(&entry(body));
                }
                out.put("]");
            }
        }
    }
}
