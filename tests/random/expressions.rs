//! Random well-typed expressions, as text that needs no parentheses around it.

use crate::scope::{Level, Scope};
use crate::types::Type::{self, *};
use crate::types::{FIELDS, KEYS};

/// What every generated module starts with.
pub const PRELUDE: &str = r#"EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANTS p1, p2, p3, Nil
Procs == {p1, p2, p3}
Kinds == {"a", "b", "c"}
Msgs == [kind : Kinds, from : Procs, n : 0..2]
Cap(list) == SubSeq(list, 1, IF Len(list) > 2 THEN 2 ELSE Len(list))
Without(map, gone) == [kept \in DOMAIN map \ {gone} |-> map[kept]]
Twice(F(_), start) == F(F(start))
Fold(F(_, _), start, all) ==
  LET Over[rest \in SUBSET all] ==
        IF rest = {} THEN start ELSE LET one == CHOOSE one \in rest : TRUE IN F(Over[rest \ {one}], one)
  IN Over[all]
"#;
pub const CONSTANTS: &str = "CONSTANTS p1 = p1 p2 = p2 p3 = p3 Nil = Nil\n";
pub const LEAVES: [Type; 7] = [Int, Proc, Str, Int, Bool, Msg, Inbox];

impl Scope<'_> {
    pub fn of(&self, wanted: &Type) -> String {
        let (dice, inner) = (self.dice, self.below());
        dice.part(|| match dice.below(if self.depth == 0 { 4 } else { 14 }) {
            0 => self.literal(wanted),
            1..=3 if *wanted == Bool && dice.below(4) > 0 => inner.comparison(),
            1..=3 => self.path(wanted).unwrap_or_else(|| self.literal(wanted)),
            4..=10 => inner.operation(wanted),
            _ => inner.general(wanted),
        })
    }

    pub fn test(&self) -> String {
        self.of(&Bool)
    }

    /// Most often the type of something that is in scope, or of a part of it.
    pub fn some_type(&self) -> Type {
        self.dice.part(|| {
            let known = self.name(|_| true).filter(|_| self.dice.below(6) > 0);
            let drawn = || Type::draw(self.dice, 1, &LEAVES);
            match known.map_or_else(drawn, |name| name.of.clone()) {
                Set(part) | Seq(part) | Map(_, part) if self.dice.below(4) > 0 => *part,
                Msg if self.dice.below(4) > 0 => self.dice.pick(&FIELDS).1,
                whole => whole,
            }
        })
    }

    /// The type of the elements of some set in scope, or else a key type.
    pub fn element_type(&self) -> Type {
        self.dice.part(|| {
            let set = self.name(|name| matches!(name.of, Set(_)));
            match set.map(|name| &name.of) {
                Some(Set(element)) if self.dice.below(3) > 0 => (**element).clone(),
                _ => self.dice.pick(&KEYS),
            }
        })
    }

    /// A set for a bound variable to go through.
    pub fn domain(&self, element: &Type) -> String {
        self.dice.part(|| match self.dice.below(4) {
            0 | 1 if KEYS.contains(element) => element.universe(),
            0..=2 => self.named(&element.set()),
            _ => self.of(&element.set()),
        })
    }

    /// A name or a part of one, where there is any.
    pub fn named(&self, wanted: &Type) -> String {
        let draw = || self.path(wanted).unwrap_or_else(|| self.literal(wanted));
        self.dice.part(draw)
    }

    /// Mostly a literal or a bound variable, which the optimiser takes for a constant.
    pub fn key(&self, key: &Type) -> String {
        self.dice.part(|| match self.dice.below(5) {
            0..=2 => self.up_to(Level::Constant).at_depth(0).of(key),
            _ => self.below().of(key),
        })
    }

    fn list(&self, most: usize, item: &Type) -> String {
        self.dice.several(0, most, || self.of(item)).join(", ")
    }

    /// A constructor, whose parts are any expressions.
    pub fn literal(&self, wanted: &Type) -> String {
        let (dice, inner) = (self.dice, self.below());
        match wanted {
            Msg => {
                let mut fields = FIELDS.map(|(name, of)| format!("{name} |-> {}", inner.of(&of)));
                fields.rotate_left(dice.below(3));
                format!("[{}]", fields.join(", "))
            }
            Inbox if dice.below(2) == 0 => "Nil".into(),
            Inbox => self.literal(&Msg),
            Set(element) => format!("{{{}}}", inner.list(3, element)),
            Seq(item) => format!("<<{}>>", inner.list(2, item)),
            Map(key, result) => match (dice.below(2), &**key) {
                (1, Index) => format!("<<{}, {}>>", inner.of(result), inner.of(result)),
                (1, Str) => {
                    let fields = ["a", "c", "b"].map(|f| format!("{f} |-> {}", inner.of(result)));
                    format!("[{}]", fields.join(", "))
                }
                _ => {
                    let (name, body) = inner.bind(key);
                    format!("[{name} \\in {} |-> {}]", key.universe(), body.of(result))
                }
            },
            Partial(key, result) => {
                let (name, body) = inner.bind(key);
                let keys = inner.of(&key.set());
                format!("[{name} \\in {keys} |-> {}]", body.of(result))
            }
            scalar => dice.pick(scalar.literals()).into(),
        }
    }

    fn path(&self, wanted: &Type) -> Option<String> {
        let affordable = |params: &[Type]| params.is_empty() || self.depth > 0;
        let name = self.name(|name| name.of.leads_to(wanted) && affordable(&name.params))?;
        let (mut text, mut reached) = (name.text.clone(), name.of.clone());
        if !name.params.is_empty() {
            let args: Vec<_> = name.params.iter().map(|of| self.below().of(of)).collect();
            text += &format!("({})", args.join(", "));
        }
        while reached != *wanted {
            reached = match reached {
                Map(key, result) => {
                    text += &self.selector(&key);
                    *result
                }
                _ => {
                    let (field, of) = FIELDS.into_iter().find(|(_, of)| of == wanted)?;
                    text += &format!(".{field}");
                    of
                }
            };
        }
        Some(text)
    }

    fn selector(&self, key: &Type) -> String {
        match key {
            Str if self.dice.below(2) == 0 => self.dice.pick(&[".a", ".b", ".c"]).into(),
            Int | Index if self.dares() => format!("[{} + 1]", self.key(key)),
            _ => format!("[{}]", self.key(key)),
        }
    }

    /// The forms that give a value of any type.
    fn general(&self, wanted: &Type) -> String {
        let (dice, value) = (self.dice, || self.of(wanted));
        let unless = |condition: String, partial: String| match self.dares() {
            true => partial,
            false => format!("(IF {condition} THEN {partial} ELSE {})", value()),
        };
        match dice.below(17) {
            0..=2 => format!("(IF {} THEN {} ELSE {})", self.test(), value(), value()),
            3 => {
                let arms = dice.several(1, 3, || format!("{} -> {}", self.test(), value()));
                let other = (!self.dares()).then(|| format!(" [] OTHER -> {}", value()));
                format!("(CASE {}{})", arms.join(" [] "), other.unwrap_or_default())
            }
            4 | 5 => {
                let (definition, body) = self.definition();
                format!("(LET {definition} IN {})", body.of(wanted))
            }
            6 => {
                let ((name, body), set) = (self.bind(wanted), self.of(&wanted.set()));
                let choice = format!("{name} \\in {set} : {}", body.test());
                unless(format!("(\\E {choice})"), format!("(CHOOSE {choice})"))
            }
            7 => {
                let list = self.of(&wanted.seq());
                let item = dice.pick(&[format!("Head({list})"), format!("{list}[Len({list})]")]);
                unless(format!("{list} # <<>>"), item)
            }
            8 => {
                let key = dice.pick(&KEYS);
                let (function, at) = (self.of(&key.partly_to(wanted)), self.key(&key));
                let defined = format!("{at} \\in DOMAIN {function}");
                unless(defined, format!("{function}[{at}]"))
            }
            9 => {
                let key = dice.pick(&KEYS);
                self.of(&key.to(wanted)) + &self.selector(&key)
            }
            10 => {
                let (name, body) = self.define(&[], wanted);
                format!("Twice(LAMBDA {name} : {}, {})", body.of(wanted), value())
            }
            11 => {
                let element = dice.pick(&KEYS);
                let (so_far, body) = self.define(&[], wanted);
                let (next, body) = body.define(&[], &element);
                let (step, set) = (body.of(wanted), self.domain(&element));
                format!("Fold(LAMBDA {so_far}, {next} : {step}, {}, {set})", value())
            }
            12 => self.recursion(wanted),
            13 | 14 if self.may_prime => format!("(({})')", self.up_to(Level::State).of(wanted)),
            15 if self.dares() => {
                let failures = ["(1 \\div 0)", "Assert(FALSE, \"no\")", "<<>>[1]", "(1 = {})"];
                let (condition, failure) = (self.test(), dice.pick(&failures));
                format!("(IF {condition} THEN {} ELSE {failure})", value())
            }
            _ => self.named(wanted),
        }
    }

    /// The text of a definition, and the scope that has it.
    pub fn definition(&self) -> (String, Self) {
        let of = self.some_type();
        let param = self.dice.maybe(3, || self.some_type());
        let (name, after) = self.define(param.as_slice(), &of);
        let (_, inside) = self.reserve();
        let text = match param {
            Some(param) => {
                let (param, inside) = inside.define(&[], &param);
                format!("{name}({param}) == {}", inside.of(&of))
            }
            None => format!("{name} == {}", inside.of(&of)),
        };
        (text, after)
    }

    fn recursion(&self, wanted: &Type) -> String {
        let (name, outer) = self.reserve();
        let (n, base) = outer.define(&[], &Int);
        let as_function = self.dice.one_in(2);
        let call = |argument: &str| match as_function {
            true => format!("{name}[{argument}]"),
            false => format!("{name}({argument})"),
        };
        let step = base.with(&call(&format!("{n} - 1")), &[], wanted, Level::Action);
        let head = match as_function {
            true => call(&format!("{n} \\in {}", self.dice.pick(&["0..2", "Nat"]))),
            false => format!("RECURSIVE {} {}", call("_"), call(&n)),
        };
        let (base, step, start) = (base.of(wanted), step.of(wanted), outer.of(&Int));
        let start = call(&start);
        format!("(LET {head} == IF {n} = 0 THEN {base} ELSE {step} IN {start})")
    }

    /// The operators that are particular to a type.
    fn operation(&self, wanted: &Type) -> String {
        let (dice, same) = (self.dice, || self.of(wanted));
        match (wanted, dice.below(8)) {
            (Bool, _) => self.predicate(),
            (Int, 0..=2) => format!("(({} + {}) % 3)", same(), same()),
            (Int, 3..=5) => format!("({} % 3)", self.operation(&Number)),
            (Number, 0 | 1) => format!("({} {} {})", same(), dice.pick(&["+", "-"]), same()),
            (Number, 2) => format!("({} * {})", same(), self.of(&Int)),
            (Number, 3) => {
                let least = usize::from(!self.dares());
                let operator = dice.pick(&["\\div", "%"]);
                format!("({} {operator} ({} + {least}))", same(), self.of(&Int))
            }
            (Number, 4 | 5) => format!("Cardinality({})", self.of(&self.element_type().set())),
            (Number, 6) => format!("Len({})", self.of(&self.some_type().seq())),
            (Number, _) => format!("(- {})", self.of(&Int)),
            (Text, _) => format!("({} \\o {})", same(), same()),
            (Set(element), _) => self.set_operation(element),
            (Seq(item), 0..=3) => format!("Cap(Append({}, {}))", same(), self.of(item)),
            (Seq(_), 4) => format!("Cap({} \\o {})", same(), same()),
            (Seq(item), 5) => {
                let (name, body) = self.define(&[], item);
                format!("SelectSeq({}, LAMBDA {name} : {})", same(), body.test())
            }
            (Partial(key, result), 0..=2) => {
                let mut sides = [format!("({} :> {})", self.key(key), self.of(result)), same()];
                sides.rotate_left(dice.below(2));
                format!("({})", sides.join(" @@ "))
            }
            (Map(..) | Partial(..) | Seq(_) | Msg, _) => self.edit(same(), wanted),
            _ => self.general(wanted),
        }
    }

    /// A small change to a value, of the forms that the optimiser defers.
    pub fn edit(&self, base: String, of: &Type) -> String {
        let dice = self.dice;
        match (of, dice.below(8)) {
            (Set(element), 0..=2) => format!("({base} \\cup {{{}}})", self.key(element)),
            (Set(element), 3 | 4) => format!("({base} \\ {{{}}})", self.key(element)),
            (Set(_), 5 | 6) => format!("({base} \\cup {})", self.of(of)),
            (Set(_), _) => format!("({base} \\ {})", self.of(of)),
            (Seq(item), 0..=3) => format!("Cap(Append({base}, {}))", self.of(item)),
            (Seq(_), 4 | 5) if self.dares() => format!("Tail({base})"),
            (Seq(_), 4 | 5) => format!("(IF {base} = <<>> THEN <<>> ELSE Tail({base}))"),
            (Partial(key, result), 0..=2) => {
                format!("(({} :> {}) @@ {base})", self.key(key), self.of(result))
            }
            (Partial(key, _), 3) => {
                format!("Without({base}, {})", self.key(key))
            }
            (Map(..) | Partial(..) | Seq(_) | Msg, _) => {
                let updates = dice.several(1, 2, || self.update(of));
                format!("[{base} EXCEPT !{}]", updates.join(", !"))
            }
            (Int, 0..=5) => format!("(({base} + 1) % 3)"),
            (Bool, 0..=5) => format!("(~ {base})"),
            _ => self.of(of),
        }
    }

    /// What follows the `!` of an EXCEPT.
    fn update(&self, of: &Type) -> String {
        let (selector, part) = match of {
            Map(key, result) | Partial(key, result) => (self.selector(key), (**result).clone()),
            Seq(item) => (self.selector(&Index), (**item).clone()),
            _ => {
                let (field, of) = self.dice.pick(&FIELDS);
                (format!(".{field}"), of)
            }
        };
        let has_parts = matches!(part, Map(..) | Partial(..) | Seq(_) | Msg);
        match self.dice.below(4) {
            0 | 1 if has_parts => selector + &self.update(&part),
            0 | 2 => format!("{selector} = {}", self.of(&part)),
            _ => format!("{selector} = {}", self.edit("@".into(), &part)),
        }
    }

    fn set_operation(&self, element: &Type) -> String {
        let (dice, wanted) = (self.dice, element.set());
        let same = || self.of(&wanted);
        match (dice.below(12), element) {
            (0..=2, _) => self.edit(same(), &wanted),
            (3, _) => format!("({} \\cap {})", same(), same()),
            (4 | 5, _) => {
                let (name, body) = self.bind(element);
                let domain = self.domain(element);
                format!("{{{name} \\in {domain} : {}}}", body.filter(&name, element))
            }
            (6 | 7, _) => {
                let (bounds, body) = self.bounds();
                format!("{{({}) : {bounds}}}", body.of(element))
            }
            (8, _) => format!("(UNION {})", self.of(&wanted.set())),
            (9, Int) => format!("({}..{})", self.of(&Int), self.of(&Int)),
            (9, Msg) => {
                let fields = FIELDS.map(|(name, of)| format!("{name} : {}", self.of(&of.set())));
                format!("[{}]", fields.join(", "))
            }
            (9 | 10, Set(inner)) if KEYS.contains(inner) => {
                format!("(SUBSET {})", self.of(element))
            }
            (9, Map(key, result)) if KEYS.contains(result) => {
                format!("[{} -> {}]", key.universe(), self.of(&result.set()))
            }
            (9 | 10, Seq(item)) if KEYS.contains(item) => {
                format!("({} \\X {})", self.of(&item.set()), self.of(&item.set()))
            }
            (10, _) if KEYS.contains(element) => {
                format!("(DOMAIN {})", self.of(&element.partly_to(&Int)))
            }
            (_, _) if element.is_small() => element.universe(),
            _ => self.named(&wanted),
        }
    }

    /// What stands between a quantifier and its colon, and the scope after the colon.
    pub fn bounds(&self) -> (String, Self) {
        let (first, second) = (self.element_type(), self.element_type());
        let (x, one) = self.bind(&first);
        let (y, both) = one.bind(&second);
        let outer = self.reserve().1.reserve().1;
        let (xs, ys) = (outer.domain(&first), outer.domain(&second));
        match self.dice.below(8) {
            0..=5 => (format!("{x} \\in {xs}"), one),
            6 => (format!("{x} \\in {xs}, {y} \\in {ys}"), both),
            _ => (format!("<<{x}, {y}>> \\in {xs} \\X {ys}"), both),
        }
    }

    /// A test that often starts by looking at a bound variable alone.
    pub fn filter(&self, name: &str, of: &Type) -> String {
        let mut alone = self.up_to(Level::Constant);
        alone.names.retain(|known| known.text == name);
        let own = self.dice.part(|| match (of, self.dice.below(3)) {
            (Msg, 0 | 1) => format!("{name}.kind = {}", self.literal(&Str)),
            (Inbox, 0 | 1) => format!("{name} # Nil /\\ {name}.n > 0"),
            (_, 0) => format!("{name} # {}", alone.literal(of)),
            _ => alone.test(),
        });
        match self.dice.below(4) {
            0 => format!("({own})"),
            1 | 2 => format!("({own} /\\ {})", self.test()),
            _ => self.test(),
        }
    }

    /// A test of one part of the state, as guards are.
    pub fn comparison(&self) -> String {
        let (dice, of) = (self.dice, self.some_type());
        let subject = self.named(&of);
        let other = || dice.part(|| self.up_to(Level::Constant).at_depth(0).literal(&of));
        match (&of, dice.below(7)) {
            (Bool, 0..=3) => subject,
            (Int, 0) => {
                let operator = dice.pick(&["<", "<=", ">", ">="]);
                format!("({subject} {operator} {})", self.of(&Int))
            }
            (Set(element), 0..=3) => {
                let operator = dice.pick(&["\\in", "\\notin"]);
                format!("({} {operator} {subject})", self.key(element))
            }
            (_, 0 | 1) => format!("({subject} = {})", other()),
            (_, 2 | 3) => format!("({subject} # {})", other()),
            (_, 4) => format!("({subject} {} {})", dice.pick(&["=", "#"]), self.of(&of)),
            _ => {
                let operator = dice.pick(&["\\notin", "\\in"]);
                format!("({} {operator} {})", self.key(&of), self.named(&of.set()))
            }
        }
    }

    fn predicate(&self) -> String {
        let (dice, of) = (self.dice, self.some_type());
        match dice.below(13) {
            0 => self.comparison(),
            1..=3 => {
                let junction = dice.pick(&[" \\/ ", " /\\ "]);
                format!("({})", dice.several(2, 3, || self.test()).join(junction))
            }
            4 => {
                let operator = dice.pick(&["=>", "<=>", "=>"]);
                format!("({} {operator} {})", self.test(), self.test())
            }
            5 => format!("(~ {})", self.test()),
            6 => {
                let (bounds, body) = self.bounds();
                format!("({} {bounds} : {})", dice.pick(&["\\A", "\\E"]), body.test())
            }
            7 | 8 => {
                let element = self.element_type();
                let ((name, body), domain) = (self.bind(&element), self.domain(&element));
                let (quantifier, link) = dice.pick(&[("\\E", "/\\"), ("\\A", "=>")]);
                let (filter, test) = (body.filter(&name, &element), body.test());
                format!("({quantifier} {name} \\in {domain} : {filter} {link} {test})")
            }
            9 => format!("({} \\subseteq {})", self.of(&of.set()), self.of(&of.set())),
            10 => format!("({} \\in {})", self.of(&of), self.described(&of)),
            11 => format!("({} < {})", self.of(&Number), self.of(&Number)),
            _ => format!("({} = {})", self.of(&of), self.of(&of)),
        }
    }

    /// A set that is only asked about its members, as in a type invariant.
    pub fn described(&self, of: &Type) -> String {
        self.dice.part(|| match (of, self.dice.below(4)) {
            (_, 0) if of.has_universe() => of.universe(),
            (Set(element), 1 | 2) => format!("(SUBSET {})", self.described(element)),
            (Seq(item), 1 | 2) => format!("Seq({})", self.described(item)),
            (Map(key, result), 1 | 2) => {
                format!("[{} -> {}]", key.universe(), self.described(result))
            }
            (Int | Number, 1) => format!("(Nat \\ {})", self.of(&of.set())),
            (Int | Number, 2) => {
                let (name, body) = self.bind(&Number);
                format!("{{{name} \\in Int : {}}}", body.test())
            }
            _ => self.of(&of.set()),
        })
    }
}
