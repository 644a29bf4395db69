//! The disjunctions: each routine's, and `Next`.

use super::context::Context;
use super::writer::Writer;
use crate::ast::Routine;

/// Where the later lines of `Next` start.
const NEXT_COLUMN: usize = "Next == ".len() + 2;

impl Context<'_> {
    /// `P(self) == a(self) \/ b(self)`
    pub fn routine_action(&self, out: &mut Writer, routine: &Routine, actions: &[&str]) {
        let parameter = self.parameter(routine);
        out.open(routine.name.span, None);
        let left = out.put(&routine.name.text).put(parameter).put(" == ").column() + 2;
        for (index, action) in actions.iter().enumerate() {
            if index > 0 {
                if out.column() + action.len() + parameter.len() + 7 > self.options.line_width {
                    out.end_line().spaces(left);
                }
                out.put(" \\/ ");
            }
            out.put(action).put(parameter);
        }
        out.close().end_paragraph();
    }

    /// `main` has the actions of the main body, if there is one.
    pub fn next(&self, out: &mut Writer, main: &[&str]) {
        let algorithm = self.algorithm;
        let stutters = self.shape.can_end && !self.options.no_done_disjunct;
        if stutters && !self.options.inline_terminating {
            self.terminating(out);
        }
        let procedures = algorithm.procedures.iter().map(|procedure| procedure.name.text.as_str());
        let processes = |is_set: bool| {
            let all =
                algorithm.bodies.iter().filter_map(|body| Some((body.name.text.as_str(), body.process.as_ref()?)));
            all.filter(move |(_, process)| process.is_set == is_set)
        };
        let plain: Vec<_> = match algorithm.has_processes() {
            true => processes(false).map(|(name, _)| name).collect(),
            false => procedures.clone().chain(main.iter().copied()).collect(),
        };
        let disjunct = |out: &mut Writer| {
            if out.column() == 0 {
                out.spaces(NEXT_COLUMN).put(" \\/ ");
            }
        };
        out.put("Next == ");
        for line in self.lines(plain, "", "Next == \\/ ".len()) {
            disjunct(out);
            out.put(&line).end_line();
        }
        if algorithm.has_processes() && !algorithm.procedures.is_empty() {
            let lines = self.lines(procedures, "(self)", "Next == \\/ (\\E self \\in ProcSet: \\/ ".len());
            disjunct(out);
            let left = out.put("(\\E self \\in ProcSet: ").column();
            for (index, line) in lines.iter().enumerate() {
                out.pad_to(left).put(if lines.len() > 1 { " \\/ " } else { "" }).put(line);
                out.put(if index + 1 == lines.len() { ")" } else { "" }).end_line();
            }
        }
        for (name, process) in processes(true) {
            disjunct(out);
            out.put("(\\E self \\in ").expr(&process.id).put(": ").put(name).put("(self))").end_line();
        }
        if stutters {
            disjunct(out);
            match (self.options.inline_terminating, algorithm.has_processes()) {
                (false, _) => out.put("Terminating"),
                (true, false) => out.put("(").put(self.all_done()).put(" /\\ UNCHANGED vars)"),
                (true, true) => out.put("((").put(self.all_done()).put(") /\\ UNCHANGED vars)"),
            };
        }
        out.end_paragraph();
    }

    /// Joins actions by `\/`, into lines that fit after a margin.
    fn lines<'n>(&self, names: impl IntoIterator<Item = &'n str>, parameter: &str, margin: usize) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for name in names {
            if margin + line.len() + " \\/ ".len() + name.len() + parameter.len() > self.options.line_width {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([if line.is_empty() { "" } else { " \\/ " }, name, parameter]);
        }
        lines.extend(Some(line).filter(|line| !line.is_empty()));
        lines
    }

    fn terminating(&self, out: &mut Writer) {
        out.put("(* Allow infinite stuttering to prevent deadlock on termination. *)").end_line();
        let left = out.put("Terminating == ").column();
        match self.algorithm.has_processes() {
            true => out.put("/\\ ").put(self.all_done()).end_line().spaces(left),
            false => out.put(self.all_done()).put(" "),
        };
        out.put("/\\ UNCHANGED vars").end_paragraph();
    }

    pub fn termination(&self, out: &mut Writer) {
        out.put("Termination == <>(").put(self.all_done()).put(")").end_paragraph();
    }

    fn all_done(&self) -> &'static str {
        if self.algorithm.has_processes() { "\\A self \\in ProcSet: pc[self] = \"Done\"" } else { "pc = \"Done\"" }
    }
}
