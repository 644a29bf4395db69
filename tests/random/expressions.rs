//! Random well-typed expressions, as text that needs no parentheses around it.

use crate::scope::{LEAF, Level, Scope};
use crate::types::Type::{self, *};
use crate::types::{FIELDS, KEYS};

pub const LEAVES: [Type; 7] = [Int, Proc, Str, Int, Bool, Msg, Inbox];

impl Scope<'_> {
    pub fn of(&self, wanted: &Type) -> String {
        let (dice, inner) = (self.dice, self.below());
        let choices = match self.depth {
            LEAF => 4,
            0 => 5,
            _ => 16,
        };
        dice.part(|| match dice.below(choices) {
            _ if matches!(wanted, Operator(..)) => self.literal(wanted),
            0 => self.literal(wanted),
            _ if self.depth == LEAF => self.path(wanted).unwrap_or_else(|| self.literal(wanted)),
            1 | 2 if *wanted == Bool && dice.below(4) > 0 => inner.comparison(),
            1..=3 => self.path(wanted).unwrap_or_else(|| self.derived(wanted)),
            4 | 5 => self.derived(wanted),
            6..=11 => inner.operation(wanted),
            _ => inner.general(wanted),
        })
    }

    pub fn test(&self) -> String {
        self.of(&Bool)
    }

    /// Most often the type of something that is in scope, or of a part of it.
    pub fn some_type(&self) -> Type {
        self.dice.part(|| {
            let known = self.name(|name| name.of.is_finite()).filter(|_| self.dice.below(6) > 0);
            let drawn = || Type::draw(self.dice, 1, &LEAVES);
            match known.map_or_else(drawn, |name| name.of.clone()) {
                Set(part) | Seq(part) | Bag(part) | Map(_, part) if self.dice.below(4) > 0 => *part,
                Msg if self.dice.below(4) > 0 => self.dice.pick(&FIELDS).1,
                whole => whole,
            }
        })
    }

    /// The type of the elements of some set in scope, or else a key type.
    pub fn element_type(&self) -> Type {
        self.dice.part(|| {
            let set = self.name(|name| matches!(name.of, Set(_) | Bag(_)));
            match set.map(|name| &name.of) {
                Some(Set(element) | Bag(element)) if self.dice.below(3) > 0 => (**element).clone(),
                _ => self.dice.pick(&KEYS),
            }
        })
    }

    /// A set for a bound variable to go through.
    pub fn domain(&self, element: &Type) -> String {
        self.dice.part(|| match self.dice.below(4) {
            _ if KEYS.contains(element) && self.leans(self.style.quantified) => {
                format!("{{{}}}", self.at_depth(LEAF).derived_from_each::<2>(element).join(", "))
            }
            0 | 1 if KEYS.contains(element) => element.universe(),
            0 => self.path(&element.bag()).map_or_else(|| self.named(&element.set()), |bag| format!("(DOMAIN {bag})")),
            1 | 2 => self.named(&element.set()),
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
            0..=2 => self.up_to(Level::Constant).at_depth(LEAF).of(key),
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
                    let (name, body) = inner.safe().bind(key);
                    format!("[{name} \\in {} |-> {}]", key.universe(), body.of(result))
                }
            },
            Partial(key, result) => {
                let (name, body) = inner.safe().bind(key);
                let keys = inner.of(&key.set());
                format!("[{name} \\in {keys} |-> {}]", body.of(result))
            }
            Bag(_) if dice.below(2) == 0 => "EmptyBag".into(),
            Bag(element) => format!("SetToBag({})", inner.of(&element.set())),
            Stream(result) => {
                let (name, body) = inner.safe().bind(&Int);
                format!("[{name} \\in Nat |-> {}]", body.mixture(result))
            }
            Ints if dice.one_in(4) => format!("(Nat \\ {})", inner.of(&Int.set())),
            Ints => {
                let (name, body) = inner.safe().bind(&Int);
                format!("{{{name} \\in {} : {}}}", dice.pick(&["Nat", "Int"]), body.mixture(&Bool))
            }
            Operator(param, result) => self.operator(param, result),
            scalar => dice.pick(scalar.literals()).into(),
        }
    }

    fn path(&self, wanted: &Type) -> Option<String> {
        let affordable = |params: &[Type]| params.is_empty() || self.depth > 0;
        let name = self.name(|name| name.of.leads_to(wanted) && affordable(&name.params))?;
        let (mut text, mut reached) = (self.mention(name), name.of.clone());
        while reached != *wanted {
            reached = match reached {
                Map(key, result) => {
                    text += &self.selector(&key);
                    *result
                }
                Stream(result) => {
                    text += &self.selector(&Int);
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

    pub fn selector(&self, key: &Type) -> String {
        match key {
            Str if self.dice.below(2) == 0 => self.dice.pick(&[".a", ".b", ".c"]).into(),
            Int | Index if self.dares() => format!("[{} + 1]", self.key(key)),
            _ => format!("[{}]", self.key(key)),
        }
    }

    /// The forms that give a value of any type.
    pub fn general(&self, wanted: &Type) -> String {
        let (dice, value) = (self.dice, || self.of(wanted));
        let unless = |condition: String, partial: String| match self.dares() {
            true => partial,
            false => format!("(IF {condition} THEN {partial} ELSE {})", value()),
        };
        match dice.below(20) {
            0..=2 => format!("(IF {} THEN {} ELSE {})", self.test(), value(), value()),
            3 => {
                let arms = dice.several(1, 3, || format!("{} -> {}", self.test(), value()));
                let other = (!self.dares()).then(|| format!(" [] OTHER -> {}", value()));
                format!("(CASE {}{})", arms.join(" [] "), other.unwrap_or_default())
            }
            4 | 5 | 16 | 17 => {
                let (definitions, body) = self.definitions();
                format!("(LET {definitions} IN {})", body.mixture(wanted))
            }
            6..=9 if !wanted.is_finite() => match dice.below(2) {
                0 => format!("[a |-> {}, b |-> {}].a", value(), self.of(&Int)),
                _ => format!("<<{}, {}>>[{}]", value(), value(), self.key(&Index)),
            },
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
                unless(defined, application(format!("{function}[{at}]"), wanted))
            }
            9 => {
                let key = dice.pick(&KEYS);
                application(self.of(&key.to(wanted)) + &self.selector(&key), wanted)
            }
            10 => {
                let (name, body) = self.parameter(wanted);
                format!("Twice(LAMBDA {name} : {}, {})", body.of(wanted), value())
            }
            11 => {
                let element = dice.pick(&KEYS);
                let (so_far, body) = self.parameter(wanted);
                let (next, body) = body.parameter(&element);
                let (step, set) = (body.of(wanted), self.domain(&element));
                format!("Fold(LAMBDA {so_far}, {next} : {step}, {}, {set})", value())
            }
            12 | 18 | 19 => self.call_of_new_operator(wanted),
            13 | 14 if self.may_prime => format!("(({})')", self.up_to(Level::State).of(wanted)),
            15 if self.dares() => {
                let failures = ["(1 \\div 0)", "Assert(FALSE, \"no\")", "<<>>[1]", "(1 = {})"];
                let (condition, failure) = (self.test(), dice.pick(&failures));
                format!("(IF {condition} THEN {} ELSE {failure})", value())
            }
            _ => self.named(wanted),
        }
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
                let (name, body) = self.parameter(item);
                format!("SelectSeq({}, LAMBDA {name} : {})", same(), body.test())
            }
            (Partial(key, result), 0..=2) => {
                let mut sides = [format!("({} :> {})", self.key(key), self.of(result)), same()];
                sides.rotate_left(dice.below(2));
                format!("({})", sides.join(" @@ "))
            }
            (Ints, 0 | 1) => format!("({} \\cup {})", same(), self.of(&Int.set())),
            (Ints, 2) => format!("({} \\ {})", same(), self.of(&Int.set())),
            (Map(..) | Partial(..) | Seq(_) | Bag(_) | Msg, _) => self.edit(same(), wanted),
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
            (Bag(element), 0..=4) => format!("Put({base}, {})", self.key(element)),
            (Bag(element), _) => format!("({base} (-) SetToBag({{{}}}))", self.key(element)),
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
            (11, Int) => format!("({} \\cap {})", same(), self.of(&Ints)),
            (_, _) if element.is_small() => element.universe(),
            _ => self.named(&wanted),
        }
    }
}

/// Keeps the application of an EXCEPT from being a whole guard, where TLC would ignore the EXCEPT.
fn application(text: String, of: &Type) -> String {
    if *of == Bool && text.contains("EXCEPT") { format!("({text} = TRUE)") } else { text }
}
