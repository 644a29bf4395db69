//! Random algorithms, in both syntaxes, that use the whole language. Most keep the labelling rules.

use fastrand::Rng;

const GLOBALS: [&str; 7] = ["x", "y", "flag", "queue", "counter", "pendingRequests", "acknowledgedMessages"];
/// Every routine draws on the same few names, so that they clash.
const LOCALS: [&str; 5] = ["i", "tmp", "result", "work", "previousValue"];
const LABELS: [&str; 5] = ["start", "work", "x", "P", "waitForTheReplyOfTheServer"];
const PROCESSES: [&str; 3] = ["P", "Worker", "CoordinatorOfTheCluster"];
const PROCEDURES: [&str; 4] = ["Get", "Put", "RebalanceTheWholeTree", "AcquireEveryLockInOrder"];

/// A module that holds one algorithm.
pub fn module(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut generator = Generator { braces: random.bool(), random, ..Generator::default() };
    generator.module();
    generator.text
}

#[derive(Default)]
struct Generator {
    random: Rng,
    text: String,
    braces: bool,
    /// How many statements in a hundred get a label that no rule asks for.
    spare_labels: u32,
    /// Whether the labels that the rules ask for are written.
    writes_labels: bool,
    variables: Vec<&'static str>,
    /// Names and numbers of parameters.
    procedures: Vec<(&'static str, usize)>,
    macros: usize,
    /// Those of the current routine.
    labels: Vec<String>,
    /// The variables that the current step may have assigned.
    assigned: Vec<&'static str>,
    in_procedure: bool,
}

/// Where a block stands.
#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    /// Inside a `with` or a macro, where there can be no label.
    is_atomic: bool,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    fn some(&mut self, names: &[&'static str], least: usize) -> Vec<&'static str> {
        let mut names = names.to_vec();
        self.random.shuffle(&mut names);
        names.truncate(self.random.usize(least..=names.len()));
        names
    }

    fn put(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds the first text in the syntax with `begin`, and the second in the one with braces.
    fn either(&mut self, words: &str, braces: &str) {
        self.put(if self.braces { braces } else { words });
    }

    fn line(&mut self, depth: usize) {
        let comment = self.pick(&["", "", "", "", "", "", " \\* a note; end", " (* a (* nested *) note *)"]);
        let indent = if self.chance(5) { "\t".to_owned() } else { "  ".repeat(depth) };
        self.put(&format!("{comment}\n{indent}"));
    }

    fn column(&self) -> usize {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        line.chars().fold(0, |column, character| if character == '\t' { column / 8 * 8 + 8 } else { column + 1 })
    }

    fn variable(&mut self) -> &'static str {
        self.variables[self.random.usize(..self.variables.len())]
    }

    /// Writes an expression from a pattern: `e` is an expression, `v` a variable, and a line break
    /// goes on under the last `^`.
    fn expression(&mut self, depth: usize) {
        let leaves = ["v", "v", "v", "1", "TRUE", "\"a\\\"; b\"", "{}", "<<>>", "N", "v[v]", "v.v", "v.end"];
        let inner = [
            "e + e",
            "(e = e)",
            "e \\o e",
            "e \\cup {e, e}",
            "<<e, e>>",
            "[v |-> e, if |-> e]",
            "[k \\in {1, 2} |-> e]",
            "(\\A k, m \\in e : e)",
            "\\E k \\in {1}, m \\in {2} : e",
            "IF e THEN e ELSE e",
            "[v EXCEPT ![e] = @ - 1]",
            "(e ∈ e)",
            "Len(e)",
            "(^/\\ e\n/\\ e)",
            "(v /\\ ^\\/ e\n\\/ e\n\n\\/ e)",
            "{^e,\ne}",
            "^\\/ e\n\\/ e",
        ];
        let pattern = if depth == 0 || self.chance(40) { self.pick(&leaves) } else { self.pick(&inner) };
        let (mut column, mut previous) = (0, ' ');
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            let is_alone = !previous.is_alphabetic() && !characters.peek().is_some_and(|next| next.is_alphabetic());
            match character {
                'e' if is_alone => self.expression(depth - 1),
                'v' if is_alone => {
                    let variable = self.variable();
                    self.put(variable);
                }
                '^' => column = self.column(),
                '\n' => self.put(&format!("\n{}", " ".repeat(column))),
                _ => self.text.push(character),
            }
            previous = character;
        }
    }

    fn declarations(&mut self, names: &[&'static str], allow_member: bool) {
        for (index, name) in names.iter().enumerate() {
            self.put(if index == 0 { " variables " } else { " " });
            self.put(name);
            if self.chance(85) {
                let is_member = allow_member && self.chance(30);
                self.put(if is_member { " \\in " } else { " = " });
                self.expression(2);
            }
            let separator = if index + 1 == names.len() { ";" } else { self.pick(&[",", ";"]) };
            self.put(separator);
        }
    }

    fn module(&mut self) {
        let has_processes = self.chance(65);
        self.put("---- MODULE M ----\n");
        let mut options = vec![self.pick(&["", "", "", "", "wf", "-sf", "wfNext", "nof", "termination"])];
        options.push(self.pick(&[
            "",
            "",
            "",
            "noDoneDisjunct",
            "-lineWidth 60",
            "-lineWidth 100",
            "labelRoot L",
            "version 1.4",
        ]));
        let adds_labels = self.chance(30);
        options.extend(adds_labels.then_some("label"));
        self.put(&format!("\\* PlusCal options ({})\n", options.join(" ")));
        self.writes_labels = !adds_labels && (has_processes || self.chance(70));
        self.spare_labels = if self.writes_labels || adds_labels { self.pick(&[0, 10, 30]) } else { 0 };
        let fair = if self.chance(12) { "fair " } else { "" };
        self.put(&format!("(* --{fair}algorithm M"));
        self.either("\n", " {\n");
        self.variables = self.some(&GLOBALS, 2);
        self.declarations(&self.variables.clone(), true);
        if self.chance(30) {
            self.either("\ndefine\n  Ok == ", "\ndefine {\n  Ok == ");
            self.expression(3);
            self.either("\nend define;", "\n}");
        }
        (0..self.random.usize(..3)).for_each(|_| self.macro_definition());
        if self.chance(45) {
            self.procedures =
                self.some(&PROCEDURES, 1).into_iter().map(|name| (name, self.random.usize(1..3))).collect();
        }
        self.in_procedure = true;
        self.procedures.clone().into_iter().for_each(|(name, parameters)| self.procedure(name, parameters));
        self.in_procedure = false;
        if has_processes {
            self.some(&PROCESSES, 1).into_iter().for_each(|name| self.process(name));
        } else {
            self.body("\n");
        }
        self.either("\nend algorithm; *)\n====\n", "\n} *)\n====\n");
    }

    fn macro_definition(&mut self) {
        self.put(&format!("\nmacro M{}(a, b)", self.macros));
        self.either(" begin", " {");
        self.variables.extend(["a", "b"]);
        self.line(1);
        match self.random.usize(..3) {
            0 if self.macros > 0 => self.put(&format!("M{}(a, b + 1)", self.macros - 1)),
            _ => {
                let start = self.pick(&["a := ", "a[b] := ", "await b; a.f := ", "assert b; a := "]);
                self.put(start);
                self.expression(2);
            }
        }
        self.variables.truncate(self.variables.len() - 2);
        self.either("\nend macro;", "\n}");
        self.macros += 1;
    }

    fn procedure(&mut self, name: &str, parameters: usize) {
        let locals = self.some(&LOCALS, parameters);
        let default = self.pick(&["", " = 0"]);
        self.put(&format!("\nprocedure {name}({}{default})", locals[..parameters].join(", ")));
        self.routine(&locals, parameters, "end procedure;");
    }

    fn process(&mut self, name: &str) {
        let fairness = self.pick(&["", "", "fair ", "fair ", "fair+ "]);
        // pcal.trans misplaces the later lines of an expression in which it writes `x["main"]`.
        let single = if self.procedures.is_empty() { "= \"main\"" } else { "= Main" };
        let id = self.pick(&["= 0", single, "= N + 1", "\\in 1..N", "\\in Servers", "\\in {1,\n     2}"]);
        self.either(&format!("\n{fairness}process {name} {id}"), &format!("\n{fairness}process ({name} {id})"));
        let locals = self.some(&LOCALS, 0);
        self.routine(&locals, 0, "end process");
    }

    fn routine(&mut self, locals: &[&'static str], parameters: usize, end: &str) {
        self.variables.extend(locals);
        self.declarations(&locals[parameters..], !self.in_procedure);
        self.body(&format!("\n{end}"));
        self.variables.truncate(self.variables.len() - locals.len());
    }

    fn body(&mut self, end: &str) {
        self.labels.clear();
        self.either("\nbegin", "\n{");
        let nesting = Nesting { depth: 1, is_atomic: false };
        if self.chance(20) {
            self.line(1);
            self.label(true, nesting);
            self.either("while TRUE do", "while (TRUE) {");
            let is_atomic = self.chance(60);
            self.block(Nesting { depth: 2, is_atomic }, false);
            self.either(" end while", " }");
        } else {
            self.block(nesting, true);
        }
        self.either(end, "\n}");
    }

    /// Perhaps writes a label, and says whether a step starts here.
    fn label(&mut self, is_needed: bool, nesting: Nesting) -> bool {
        // Now and then a label is left out, which must be an error for both translators or for neither.
        let is_written =
            if is_needed && self.writes_labels { self.random.u32(..300) > 0 } else { self.chance(self.spare_labels) };
        if nesting.is_atomic || !(is_needed || is_written) {
            return false;
        }
        if is_written {
            let name = self.pick(&LABELS).to_owned();
            let name = if self.labels.contains(&name) { format!("{name}{}", self.labels.len()) } else { name };
            let mark = self.pick(&["", "", "", "", "", "", "+", "-"]);
            self.put(&format!("{name}:{mark} "));
            self.labels.push(name);
        }
        self.assigned.clear();
        true
    }

    /// Returns whether a step ends in the block.
    fn block(&mut self, nesting: Nesting, mut needs_label: bool) -> bool {
        let mut has_boundary = false;
        for _ in 0..self.random.usize(1..=if nesting.depth > 2 { 2 } else { 4 }) {
            if needs_label && nesting.is_atomic {
                break;
            }
            self.line(nesting.depth);
            let kind = self.random.usize(..if nesting.depth > 3 { 11 } else { 17 });
            let is_loop = kind == 16 && !nesting.is_atomic;
            let is_call = (8..=9).contains(&kind) && self.in_procedure;
            let is_spent = self.assigned.len() + 2 > self.variables.len() || is_call && !self.assigned.is_empty();
            has_boundary |= self.label(needs_label || is_loop || is_spent, nesting);
            needs_label = match kind {
                11..=16 => self.compound(kind, is_loop, Nesting { depth: nesting.depth + 1, ..nesting }),
                _ if is_spent && nesting.is_atomic => self.simple(7),
                _ => self.simple(kind),
            };
            self.put(";");
        }
        has_boundary || needs_label
    }

    /// A variable that the step has not assigned, if there is one.
    fn target(&mut self) -> &'static str {
        let free: Vec<_> = self.variables.iter().copied().filter(|name| !self.assigned.contains(name)).collect();
        let target = if free.is_empty() { self.variable() } else { self.pick(&free) };
        self.assigned.push(target);
        target
    }

    /// Writes a statement, and says whether it jumps.
    fn simple(&mut self, kind: usize) -> bool {
        match kind {
            0..=3 => self.assignment(),
            4 if self.macros > 0 => {
                let (number, target, path) =
                    (self.random.usize(..self.macros), self.target(), self.pick(&["", "[1]", ".f"]));
                self.put(&format!("M{number}({target}{path}, "));
                self.expression(1);
                self.put(")");
            }
            4..=6 => {
                let keyword = self.pick(&["await ", "when ", "assert ", "print "]);
                self.put(keyword);
                self.expression(3);
            }
            8 if !self.procedures.is_empty() => {
                let (name, parameters) = self.pick(&self.procedures.clone());
                self.put(&format!("call {name}("));
                for index in 0..parameters {
                    self.put(if index > 0 { ", " } else { "" });
                    self.expression(1);
                }
                self.put(")");
                match self.random.usize(..5) {
                    0 | 1 if self.in_procedure => self.put("; return"),
                    2 => self.goto("; "),
                    _ => {}
                }
                return true;
            }
            9 if self.in_procedure => self.put("return"),
            10 => self.goto(""),
            _ => self.put("skip"),
        }
        kind == 10 || kind == 9 && self.in_procedure
    }

    fn goto(&mut self, before: &str) {
        let target = self.labels.get(self.random.usize(..=self.labels.len())).map_or("Done", String::as_str);
        self.put(&format!("{before}goto {target}"));
    }

    fn assignment(&mut self) {
        for part in 0..self.pick(&[1, 1, 1, 2]) {
            let target = self.target();
            for (index, path) in
                self.pick(&[&[""][..], &[""], &["[N]"], &[".f[x]"], &["[1]", "[2]"]]).iter().enumerate()
            {
                self.put(&format!("{}{target}{path} := ", if part + index > 0 { " || " } else { "" }));
                self.expression(3);
            }
        }
    }

    /// Writes a statement that holds others, and says whether the next needs a label.
    fn compound(&mut self, kind: usize, is_loop: bool, nesting: Nesting) -> bool {
        let before = self.assigned.clone();
        let (mut after, mut has_boundary) = (before.clone(), false);
        let mut branch = |this: &mut Self, nesting| {
            this.assigned.clone_from(&before);
            has_boundary |= this.block(nesting, false);
            after.extend(this.assigned.iter().filter(|name| !before.contains(name)));
            this.line(nesting.depth - 1);
        };
        let head = |this: &mut Self, [words, braces]: [&str; 2], close: &str| {
            this.either(words, braces);
            this.expression(2);
            this.either(close, ") {");
        };
        let end = match kind {
            _ if is_loop => {
                head(self, ["while ", "while ("], " do");
                branch(self, nesting);
                "while"
            }
            11 | 12 => {
                head(self, ["if ", "if ("], " then");
                branch(self, nesting);
                if self.chance(25) {
                    head(self, ["elsif ", "} else if ("], " then");
                    branch(self, nesting);
                }
                if self.chance(50) {
                    self.either("else", "} else {");
                    branch(self, nesting);
                }
                "if"
            }
            13 | 14 => {
                self.either("either", "either {");
                branch(self, nesting);
                for _ in 0..self.random.usize(1..3) {
                    self.either("or", "} or {");
                    branch(self, nesting);
                }
                "either"
            }
            _ => {
                let first = self.pick(&["k \\in ", "k = ", "m \\in {1}, k = "]);
                head(self, [&format!("with {first}"), &format!("with ({first}")], " do");
                branch(self, Nesting { is_atomic: true, ..nesting });
                "with"
            }
        };
        self.either(&format!("end {end}"), "}");
        self.assigned = if is_loop { Vec::new() } else { after };
        has_boundary && !is_loop
    }
}
