//! `chksum(pcal)`. The Toolbox warns if it is not the one that pcal.trans would write.
//!
//! It is the CRC-32 of the tree as pcal.trans prints it once it has translated. So the spacing of
//! the records below is part of the format, and so is this: the statements directly under a label
//! appear as they were written, and those nested deeper appear as the commands that they became.

use crate::ast::{AfterCall, Algorithm, Assignment, Binding, Routine, Stmt, StmtKind};
use crate::calls::CallGraph;
use crate::expr::{Expr, TokenKind};
use crate::steps::{Command, CommandKind, Lowering, Shape, Step, divide, is_always_true};
use crate::{Fairness, Options};

/// The checksum of every `--fair algorithm`.
pub(crate) fn of_fair_algorithm() -> u32 {
    crc32fast::hash(b"fair")
}

pub(crate) fn of_algorithm(algorithm: &Algorithm, options: &Options) -> u32 {
    if algorithm.is_fair {
        return of_fair_algorithm();
    }
    let mut printer = Printer { text: Vec::new(), indent: 0, is_translated: true };
    printer.algorithm(algorithm, options);
    crc32fast::hash(&printer.text)
}

struct Printer {
    text: Vec<u8>,
    indent: usize,
    /// False for what follows `while TRUE`, whose assignments are never put in order.
    is_translated: bool,
}

impl Printer {
    /// Adds text, in which a line break is followed by the indentation.
    fn put(&mut self, text: &str) -> &mut Self {
        for (index, line) in text.as_bytes().split(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                self.text.push(b'\n');
                self.text.resize(self.text.len() + self.indent, b' ');
            }
            self.text.extend_from_slice(line);
        }
        self
    }

    /// Adds a heading, and then a value that is indented by the heading's width.
    fn under(&mut self, heading: &str, value: impl FnOnce(&mut Self)) -> &mut Self {
        self.put(heading).indent += heading.len();
        value(self);
        self.indent -= heading.len();
        self
    }

    fn items<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        for (index, value) in items.into_iter().enumerate() {
            item(self.put(if index > 0 { ", \n" } else { "" }), value);
        }
    }

    /// Adds a heading and a sequence.
    fn list<T>(
        &mut self,
        heading: &str,
        items: impl IntoIterator<Item = T>,
        item: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.under(heading, |this| _ = this.under("<<", |this| this.items(items, item)).put(">>"))
    }

    fn strings<'s>(&mut self, heading: &str, names: impl IntoIterator<Item = &'s String>) -> &mut Self {
        let quoted: Vec<_> = names.into_iter().map(|name| format!("\"{name}\"")).collect();
        self.put(heading).put("<<").put(&quoted.join(", ")).put(">>")
    }

    fn expr(&mut self, heading: &str, expr: &Expr) -> &mut Self {
        self.put(heading).put("<< ");
        for (index, (token, breaks, _)) in expr.layout().enumerate() {
            // These lines are not indented.
            self.text.extend(std::iter::repeat_n(b'\n', breaks as usize));
            self.put(if index > 0 { ", " } else { "" });
            match token.text.as_str() {
                string if token.kind == TokenKind::String => self.put(r#""\"", "#).put(string).put(r#", "\"""#),
                "\\/" => self.put(&format!(r#""(col{}) \\/""#, token.column)),
                "/\\" => self.put(&format!(r#""(col{}) /\\""#, token.column)),
                other => self.put(if other.starts_with('\\') { "\"\\" } else { "\"" }).put(other).put("\""),
            };
        }
        self.put(" >>")
    }

    fn relation(&mut self, is_member: bool) -> &mut Self {
        self.put(if is_member { r#""\\in""# } else { r#""=""# })
    }

    fn variables(&mut self, heading: &str, variables: &[Binding]) -> &mut Self {
        self.list(heading, variables, |this, variable| {
            this.put("[var |-> \"").put(&variable.name.text).put("\", eqOrIn |-> ").relation(variable.is_member);
            this.expr(", val |-> ", &variable.value).put("]");
        })
    }

    fn algorithm(&mut self, algorithm: &Algorithm, options: &Options) {
        let (kind, gap) = if algorithm.has_processes() { ("multi", "") } else { ("uni", " ") };
        self.put(&format!("[type    {gap}|-> \"{kind}process\", \n name  |-> \"{}\", \n", algorithm.name.text));
        self.variables(&format!(" decls {gap}|-> "), &algorithm.variables).put(",\n");
        self.expr(&format!(" defs  {gap}|-> "), &algorithm.definitions).put(",\n");

        let procedures =
            algorithm.procedures.iter().map(|procedure| (procedure.name.text.as_str(), procedure)).collect();
        let shape = Shape::of(algorithm, options);
        let body = |this: &mut Self, heading: &str, routine| {
            let lowering = Lowering { procedures: &procedures, routine, shape };
            this.steps(heading, &divide(&routine.body, lowering.exit()).steps, &lowering).put("]");
        };
        let calls = CallGraph::new(&algorithm.procedures);
        self.list(&format!(" prcds {gap}|-> "), &algorithm.procedures, |this, procedure| {
            this.put(&format!("[name   |-> \"{}\", \n", procedure.name.text));
            if !options.predates_fair_processes() {
                this.procedure_mentions(algorithm, procedure, &calls);
            }
            this.variables(" params |-> ", &procedure.parameters).put(",\n");
            body(this.variables(" decls  |-> ", &procedure.variables).put(",\n"), " body   |-> ", procedure);
        });
        self.put(",\n");
        if !algorithm.has_processes() {
            return body(self, " body  |-> ", &algorithm.bodies[0]);
        }
        let processes = algorithm.bodies.iter().filter_map(|routine| Some((routine, routine.process.as_ref()?)));
        self.list(" procs |-> ", processes, |this, (routine, process)| {
            this.put(&format!("[name   |-> \"{}\",", routine.name.text));
            if options.predates_fair_processes() {
                this.put(" \n");
            } else {
                let fairness = match options.process_fairness(process.fairness) {
                    Fairness::Unfair => "unfair",
                    Fairness::Weak => "wf",
                    Fairness::Strong => "sf",
                };
                this.put(&format!("\n fairness |-> \"{fairness}\", "));
                this.mentions(&[routine], names(&calls.of_process(routine)));
            }
            this.put(" eqOrIn |-> ").relation(process.is_set).expr(",\n id     |-> ", &process.id).put(",\n");
            body(this.variables(" decls  |-> ", &routine.variables).put(",\n"), " body   |-> ", routine);
        });
        self.put("]");
    }

    /// Without processes, the calls are the direct ones, and the last procedure is given what the
    /// main body mentions as well.
    fn procedure_mentions(&mut self, algorithm: &Algorithm, procedure: &Routine, calls: &CallGraph) {
        if algorithm.has_processes() {
            return self.mentions(&[procedure], names(&calls.of_procedure(procedure)));
        }
        let is_last = algorithm.procedures.last().is_some_and(|last| std::ptr::eq(last, procedure));
        let routines: Vec<_> = [procedure].into_iter().chain(algorithm.bodies.iter().filter(|_| is_last)).collect();
        let called: indexmap::IndexSet<_> = routines.iter().flat_map(|routine| &routine.mentions.calls).collect();
        self.mentions(&routines, called.into_iter().collect());
    }

    fn mentions(&mut self, routines: &[&Routine], called: Vec<&String>) {
        self.strings("minusLabels |-> ", routines.iter().flat_map(|routine| &routine.mentions.unfair));
        self.strings(", plusLabels |->", routines.iter().flat_map(|routine| &routine.mentions.strong));
        self.strings(", proceduresCalled |->", called).put(",\n");
    }

    fn steps(&mut self, heading: &str, steps: &[Step], lowering: &Lowering) -> &mut Self {
        self.list(heading, steps, |this, step| {
            let was_translated = this.is_translated;
            this.put("[label |-> \"").put(&step.label.name.text).put("\",\n");
            this.list(" stmts |-> ", step.statements, |this, stmt| match &stmt.kind {
                StmtKind::While(test, body) => {
                    let body = divide(body, &step.label.name.text);
                    this.expr("[type    |-> \"while\", \n test    |-> ", test).put(",\n");
                    this.steps(" labDo   |-> ", &body.steps, lowering).put(",\n");
                    this.list(" unlabDo |-> ", body.head, |this, stmt| this.statement(stmt, body.next, lowering))
                        .put("]");
                    this.is_translated &= !is_always_true(test);
                }
                _ => this.statement(stmt, step.next, lowering),
            });
            this.put("]").is_translated = was_translated;
        })
    }

    fn statement(&mut self, stmt: &Stmt, next: &str, lowering: &Lowering) {
        let from = &lowering.routine.name.text;
        let branch = |this: &mut Self, block, [unlabelled, labelled]: [&str; 2]| {
            let block = divide(block, next);
            let head = if block.head.is_empty() { Vec::new() } else { lowering.closed(block.head, block.next) };
            this.commands(unlabelled, &head).put(",\n");
            this.steps(labelled, &block.steps, lowering);
        };
        match &stmt.kind {
            StmtKind::Goto(target) => _ = self.put(&format!("[type |-> \"goto\",  to |-> \"{}\"]", target.text)),
            StmtKind::Return => _ = self.put(&format!("[type |-> \"return\", from |-> \"{from}\"]")),
            StmtKind::Call(call) => {
                let (kind, field, value) = match &call.after {
                    AfterCall::Continue => ("call", "returnTo", ""),
                    AfterCall::Return => ("callReturn", "from    ", from.as_str()),
                    AfterCall::Goto(target) => ("callGoto", "after   ", target.text.as_str()),
                };
                let to = &call.procedure.text;
                self.put(&format!("[type     |-> \"{kind}\",\n {field} |-> \"{value}\",\n to       |-> \"{to}\",\n"));
                let (heading, end) = if kind == "call" { (" args     |-> ", "]") } else { ("args     |-> ", "]\n") };
                self.under(heading, |this| {
                    _ = this.list("", &call.arguments, |this, it| _ = this.expr("", it)).put(end)
                });
            }
            StmtKind::If(test, branches) if stmt.holds_label() => {
                self.expr("[type      |-> \"labelIf\",\n test      |-> ", test).put(",\n");
                branch(self, &branches[0], [" unlabThen |-> ", " labThen   |-> "]);
                branch(self.put(",\n"), &branches[1], [" unlabElse |-> ", " labElse   |-> "]);
                self.put("]\n");
            }
            StmtKind::Either(branches) if stmt.holds_label() => {
                self.put("[type    |-> \"labelEither\",\n").list(" clauses |-> ", branches, |this, block| {
                    branch(this, block, ["[unlabOr |-> ", " labOr   |-> "]);
                    this.put("]\n");
                });
                self.put("]\n");
            }
            _ => lowering.open(std::slice::from_ref(stmt), next).0.iter().for_each(|command| self.command(command)),
        }
    }

    fn commands(&mut self, heading: &str, commands: &[Command]) -> &mut Self {
        self.list(heading, commands, Self::command)
    }

    fn command(&mut self, command: &Command) {
        match &command.kind {
            CommandKind::Assign(parts) => self.assignments(parts),
            CommandKind::If(test, [then, otherwise]) => {
                self.expr("[type    |-> \"if\", \n test    |-> ", test).put(",\n");
                self.commands(" then |-> ", then).put(",\n").commands(" else |-> ", otherwise)
            }
            CommandKind::Either(branches) => self.put("[type |-> \"either\", \n").under(" ors  |-> << ", |this| {
                this.items(branches, |this, branch| _ = this.commands("", branch));
                this.put(" >>");
            }),
            CommandKind::With(binding, body) => {
                self.put("[type   |-> \"with\", \n var    |-> \"").put(&binding.name.text).put("\",\n eqOrIn |-> ");
                self.relation(binding.is_member).expr(",\n exp    |-> ", &binding.value).put(",\n");
                self.commands(" do     |-> ", body)
            }
            CommandKind::Await(test) => self.expr("[type |-> \"when\", \n exp |-> ", test),
            CommandKind::Print(value) => self.expr("[type |-> \"print\", \n exp |-> ", value),
            CommandKind::Assert(test, _) => self.expr("[type |-> \"assert\", \n exp |-> ", test),
            CommandKind::Skip => self.put("[type |-> \"skip\""),
        }
        .put("]");
    }

    fn assignments(&mut self, parts: &[Assignment]) -> &mut Self {
        let mut parts: Vec<_> = parts.iter().collect();
        if self.is_translated {
            parts.sort_by_key(|part| &part.variable.text);
        }
        self.put("[type |-> \"assignment\",\n").list(" ass  |-> ", parts, |this, part| {
            this.put("[lhs |-> [var |-> \"").put(&part.variable.text).expr("\", sub |-> ", &part.path);
            this.expr("],\n rhs |-> ", &part.value).put("]");
        })
    }
}

fn names<'a>(routines: &[&'a Routine]) -> Vec<&'a String> {
    routines.iter().map(|routine| &routine.name.text).collect()
}
