//! Random protocols of three processes, with thousands of states. Their steps read and write little,
//! so the caches fill and answer, and their invariants fail late if at all.

use std::fmt::Write;

use crate::dice::Dice;
use crate::model::Model;
use crate::parts::{MAILBOX, PARTS, Part, RULES};
use crate::prelude::{CONSTANTS, with_prelude};
use crate::specs::bullets;

/// What an action or a property may speak of.
#[derive(Clone)]
struct Terms<'d> {
    dice: &'d Dice,
    parts: &'d [&'static Part],
    /// The bound names.
    processes: Vec<&'static str>,
    message: Option<&'static str>,
    /// Whether a test may be an error.
    risky: bool,
}

impl Terms<'_> {
    fn has(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.name == name)
    }

    /// `$P`, `$N` and `$K` are a literal process, number and kind. In lower case they are any such
    /// term, and `$m` is a message. `$!` marks a test that may be an error.
    fn fill(&self, template: &str, variable: &str) -> String {
        let mut pieces = template.split('$');
        let head = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(head, |text, piece| {
            let (word, rest) = piece.split_at(1);
            text + &self.dice.part(|| self.term(word, variable)) + rest
        })
    }

    fn term(&self, word: &str, variable: &str) -> String {
        let dice = self.dice;
        let fill = |template| self.fill(template, variable);
        let field = |name| self.message.filter(|_| dice.below(3) > 0).map(|it| format!("{it}.{name}"));
        let read = |name, template| (self.has(name) && dice.one_in(6)).then(|| fill(template));
        match word {
            "x" => variable.into(),
            "!" => format!("{} /\\ ", self.late()),
            "P" => dice.pick(&["p1", "p2", "p3"]).into(),
            "N" => dice.below(3).to_string(),
            "K" => dice.pick(&["\"a\"", "\"b\"", "\"a\"", "\"b\"", "\"c\""]).into(),
            "p" => {
                let bound =
                    || (!self.processes.is_empty() && !dice.one_in(8)).then(|| dice.pick(&self.processes).into());
                let any = field("from").or_else(bound).or_else(|| read("row", "row[$P].from"));
                any.unwrap_or_else(|| fill("$P"))
            }
            "n" => {
                let any = read("clock", "clock[$p]").or_else(|| field("n")).or_else(|| read("turn", "turn"));
                any.unwrap_or_else(|| fill("$N"))
            }
            "k" => read("pc", "pc[$p]").unwrap_or_else(|| fill("$K")),
            _ => match self.message.filter(|_| dice.one_in(2)) {
                Some(message) => message.into(),
                None => fill("[kind |-> $K, from |-> $p, n |-> $n]"),
            },
        }
    }

    fn test_of(&self, part: &Part, variable: &str) -> String {
        let allowed = |test: &&str| self.risky || !test.starts_with("$!");
        let tests: Vec<_> = part.tests.iter().copied().filter(allowed).collect();
        format!("({})", self.fill(self.dice.pick(&tests), variable))
    }

    fn test(&self) -> String {
        self.dice.part(|| {
            let part = self.dice.pick(self.parts);
            let test = self.test_of(part, part.name);
            match self.dice.below(12) {
                0..=10 => test,
                _ => format!("(LET RECURSIVE Down(_) Down(d) == IF d = 0 THEN {test} ELSE Down(d - 1) IN Down(1))"),
            }
        })
    }

    fn late(&self) -> String {
        let part = self.dice.pick(self.parts);
        format!("({})", self.fill(part.late, part.name))
    }

    /// A test that holds at first, and in most states.
    fn claim(&self) -> String {
        let dice = self.dice;
        let mut tests = [dice.several(1, 3, || self.late()), dice.several(0, 3, || self.test())].concat();
        let turn = dice.below(tests.len());
        tests.rotate_left(turn);
        format!("~ ({})", tests.join(" /\\ "))
    }

    fn assignment(&self, part: &Part) -> String {
        let (dice, x) = (self.dice, part.name);
        let value = || dice.part(|| format!("({})", self.fill(dice.pick(part.values), x)));
        dice.part(|| match dice.below(24) {
            0..=14 => format!("{x}' = {}", value()),
            15 => format!("{x}' = (IF {} THEN {} ELSE {x})", self.test(), value()),
            16 => format!("({x}' = {} \\/ {x}' = {})", value(), value()),
            17 => format!("(IF {} THEN {x}' = {} ELSE UNCHANGED {x})", self.test(), value()),
            18 => format!("{x}' = {} /\\ {}", value(), self.test_of(part, &format!("{x}'"))),
            19 => format!("{x}' = {} /\\ {}", value(), dice.pick(&[format!("{x}' # {x}"), format!("UNCHANGED {x}")])),
            20 => format!("(LET new == {} IN Becomes({x}, new) /\\ {})", value(), self.test_of(part, "new")),
            21 => format!("{x}' = (LET old == {} IN {})", value(), self.fill(dice.pick(part.values), "old")),
            22 if part.tests == MAILBOX.tests && self.has("acks") => {
                format!("{x}' = {}", self.fill(dice.pick(part.values), dice.pick(&["msgs", "acks"])))
            }
            _ => format!("{x}' \\in {{{}, {}}}", value(), value()),
        })
    }

    /// Conjuncts that change a few of these variables, and keep the others.
    fn effect(&self, mut left: Vec<&Part>) -> Vec<String> {
        let dice = self.dice;
        let change = || (!left.is_empty()).then(|| self.assignment(left.remove(dice.below(left.len()))));
        let mut items: Vec<_> = dice.several(1, 2, change).into_iter().flatten().collect();
        let kept: Vec<_> = left.iter().map(|part| part.name).chain(["spare"]).collect();
        items.push(format!("UNCHANGED <<{}>>", kept.join(", ")));
        items
    }

    /// One effect, or a choice of two.
    fn effects(&self, left: Vec<&Part>) -> Vec<String> {
        let arm = || format!("({})", self.dice.part(|| self.effect(left.clone())).join(" /\\ "));
        match self.dice.below(8) {
            0..=4 => self.effect(left.clone()),
            5 => vec![format!("(IF {} THEN {} ELSE {})", self.test(), arm(), arm())],
            _ => vec![format!("(({} /\\ {}) \\/ {})", self.test(), arm(), arm())],
        }
    }

    /// A step of the process `self`.
    fn action(&self) -> String {
        let dice = self.dice;
        let mut items = Vec::new();
        let mut left = self.parts.to_vec();
        let moves = dice.one_in(2).then(|| left.remove(0));
        items.extend(moves.map(|_| self.fill("pc[self] = $K", "")));
        items.extend(dice.several(0, 2, || self.test()).into_iter().take(1 + dice.below(2)));
        let moves = moves.map(|_| self.fill("pc' = [pc EXCEPT ![self] = $K]", ""));
        let mut inner = self.clone();
        let head = match dice.below(5) {
            0 | 1 => None,
            2 => {
                inner.processes.push("peer");
                let peers = if self.has("ready") && dice.one_in(2) { "ready" } else { "Procs \\ {self}" };
                Some(format!("\\E peer \\in {peers} : TRUE"))
            }
            _ => {
                inner.message = Some("m");
                let mut sources = vec!["msgs"];
                sources.extend(["acks", "past"].into_iter().filter(|name| self.has(name)));
                sources.extend(
                    self.has("bag").then_some(["DOMAIN bag", "{v \\in DOMAIN bag : bag[v] > 0}"]).into_iter().flatten(),
                );
                let from = dice.pick(&sources);
                let filter = dice.pick(&["m.kind = $K", "m.kind # $K /\\ m.from = self", "m.n < 2", "TRUE"]);
                Some(format!("\\E m \\in {from} : {}", self.fill(filter, "")))
            }
        };
        let tests = dice.maybe(2, || inner.test()).filter(|_| head.is_some());
        let mut body: Vec<_> = head.into_iter().chain(tests).chain(inner.effects(left)).collect();
        // What follows a loop is run in each of its rounds.
        let after = body.pop_if(|last| last.starts_with("UNCHANGED") && dice.one_in(2));
        items.push(format!("({})", body.join(" /\\ ")));
        bullets("/\\", items.into_iter().chain(after).chain(moves))
    }
}

/// A spec, and the configs to check it with.
pub fn protocol(dice: &Dice) -> Vec<Model> {
    let mut parts = vec![&PARTS[0], &PARTS[1]];
    parts.extend(PARTS[2..].iter().filter_map(|part| dice.maybe(4, || part)));
    let terms = Terms { dice, parts: &parts, processes: Vec::new(), message: None, risky: dice.one_in(5) };
    let of_self = Terms { processes: vec!["self"], ..terms.clone() };
    // Sets of variables, actions and conjuncts are kept as bits of a word, and past that otherwise.
    let padding = if dice.one_in(6) { 62 + dice.below(3) } else { 1 };
    let spares: Vec<_> = (0..padding).map(|at| format!("z{at}")).collect();
    let (spare, names) = (spares.join(", "), parts.iter().map(|part| part.name).collect::<Vec<_>>().join(", "));
    let mut text = format!("VARIABLES {spare}, {names}\n");
    let mut define = |name: &str, body: &str| writeln!(text, "{name} == {body}").unwrap();
    define("spare", &format!("<<{spare}>>"));
    define("vars", &format!("<<{names}, spare>>"));
    // Several workers share the initial states only where there are many choices.
    let many = "\\E v \\in 1..150 : pc = [q \\in Procs |-> IF v % 71 = 0 /\\ q = p1 THEN \"b\" ELSE \"a\"]";
    let first = if dice.one_in(6) { many.into() } else { format!("pc = {}", parts[0].initial) };
    let initial = [first].into_iter().chain(parts[1..].iter().map(|part| format!("{} = {}", part.name, part.initial)));
    define("Init", &bullets("/\\", initial.chain(spares.iter().map(|name| format!("{name} = 0")))));

    let all_but = |name| {
        let others = parts.iter().map(|part| part.name).filter(|&other| other != name);
        others.chain(["spare"]).collect::<Vec<_>>().join(", ")
    };
    // Actions without a guard, so that the others meet each of their keys in many states.
    let stir = |&&Part { name, values, .. }: &&Part| {
        let value = if name == "pc" { "[pc EXCEPT ![self] = IF @ = \"a\" THEN \"b\" ELSE \"c\"]" } else { values[0] };
        format!("{name}' = ({}) /\\ UNCHANGED <<{}>>", of_self.fill(value, name), all_but(name))
    };
    let mut actions: Vec<_> = parts[..2].iter().map(stir).collect();
    actions.extend(parts[2..].iter().filter_map(|part| dice.maybe(2, || stir(part))));
    actions.extend(dice.several(3, 9, || of_self.action()));
    for (number, action) in actions.iter().enumerate() {
        define(&format!("A{number}(self)"), action);
    }
    let call = |number| format!("A{number}(self)");
    define("Step(self)", &bullets("\\/", (0..actions.len()).map(call)));
    let idle = "\\E k \\in 1..22 : pc[self] = ToString(k) /\\ UNCHANGED vars";
    let idle = if padding > 1 { format!("({idle}) \\/ ") } else { String::new() };
    define("Next", &format!("\\E self \\in Procs : {idle}Step(self)"));
    let some_action = || call(dice.below(actions.len()));

    let mut common = format!("{CONSTANTS}CHECK_DEADLOCK FALSE\n");
    let mut always = |keyword: &str, name: &str, body: &str| {
        define(name, body);
        writeln!(common, "{keyword} {name}").unwrap();
    };
    if !dice.one_in(4) {
        let sizes = ["msgs", "acks"].into_iter().filter(|name| terms.has(name));
        let sizes = sizes.map(|name| format!("Cardinality({name}) <= {}", 1 + dice.below(4)));
        let limits: Vec<_> = sizes.collect();
        always("CONSTRAINT", "Inside", &bullets("/\\", limits.into_iter().chain(dice.maybe(3, || terms.claim()))));
    }
    let on_steps = || {
        let part = dice.pick(&parts);
        format!("~ ({} /\\ {}) \\/ {}", terms.test(), terms.test_of(part, &format!("{}'", part.name)), terms.claim())
    };
    dice.maybe(10, || always("ACTION_CONSTRAINT", "Allowed", &on_steps()));
    let is_reduced = dice.maybe(5, || match dice.below(4) {
        3 => {
            always("VIEW", "Seen", &format!("<<{}>>", all_but(dice.pick(&parts).name)));
            dice.maybe(2, || always("SYMMETRY", "Alike", "Permutations(Procs)"));
        }
        0 => always("VIEW", "Seen", &format!("<<{}, {{v.from : v \\in msgs}}>>", all_but("msgs"))),
        _ => always("SYMMETRY", "Alike", dice.pick(&["Permutations(Procs)", "Permutations({p1, p2})"])),
    });

    let typed = parts.iter().map(|part| format!("{} \\in {}", part.name, part.universe));
    let filler = (0..2 * padding).map(|at| format!("pc[p{}] # \"{at}\"", at % 3 + 1));
    define("Typed", &bullets("/\\", typed.chain(filler)));
    let mut configs = vec!["INIT Init NEXT Next INVARIANT Typed".to_owned()];
    for number in 0..4 {
        let rules = Vec::from_iter(RULES.iter().filter(|rule| terms.has(rule.0)).map(|rule| rule.1));
        let claim = || match dice.below(if rules.is_empty() { 9 } else { 15 }) {
            9.. => terms.fill(dice.pick(&rules), ""),
            0..=2 => terms.claim(),
            3 => format!("\\A self \\in {{v.from : v \\in msgs}} : {}", of_self.claim()),
            8 => format!("\\A m \\in msgs : {}", Terms { message: Some("m"), ..terms.clone() }.claim()),
            4 | 5 => format!("\\A self \\in Procs : {}", of_self.claim()),
            6 => {
                format!("\\A m \\in msgs : m.kind = \"a\" => {}", Terms { message: Some("m"), ..terms.clone() }.claim())
            }
            _ => format!("\\A self \\in Procs : (ENABLED {}) => {}", some_action(), of_self.claim()),
        };
        define(&format!("Safe{number}"), &bullets("/\\", dice.several(1, 2, claim)));
        configs.push(format!("INIT Init NEXT Next INVARIANTS Typed Safe{number}"));
    }
    dice.maybe(2, || {
        define("Steps", &format!("[][{}]_vars", on_steps()));
        configs.push("INIT Init NEXT Next PROPERTY Steps".into());
    });
    dice.maybe(2, || {
        let fair = || {
            let action = if dice.one_in(3) { "Step(self)".into() } else { some_action() };
            format!("{}_{}({action})", dice.pick(&["WF", "SF"]), dice.pick(&["vars", "vars", "pc", "msgs"]))
        };
        let fairness = dice.several(1, 4, fair).join(" /\\ ");
        define("Spec", &format!("Init /\\ [][Next]_vars /\\ \\A self \\in Procs : {fairness}"));
        define("Live", &format!("{} ~> ({} \\/ {})", terms.test(), terms.test(), terms.test()));
        configs.extend(is_reduced.is_none().then(|| "SPECIFICATION Spec PROPERTY Live".into()));
    });
    let body = with_prelude(&text);
    let model = |own| Model { body: body.clone(), inner: None, config: format!("{common}{own}\n"), claims: Vec::new() };
    configs.iter().map(model).collect()
}
