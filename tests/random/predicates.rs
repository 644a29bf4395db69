//! Random tests, quantifiers and invariants.

use crate::scope::{LEAF, Level, Scope};
use crate::types::Type::{self, *};

impl Scope<'_> {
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
        let other = || dice.part(|| self.up_to(Level::Constant).at_depth(LEAF).literal(&of));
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

    pub fn predicate(&self) -> String {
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
            10 => format!("({} \\in {})", self.of(&of), self.safe().described(&of)),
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

    /// A formula for an invariant or a constraint, which is true in most states.
    pub fn claim(&self, levels: usize) -> String {
        let dice = self.dice;
        let inner = |scope: &Self| scope.claim(levels - 1);
        let quantified = || {
            let (bounds, body) = self.bounds();
            match dice.below(2) {
                0 => format!("(\\A {bounds} : {})", inner(&body)),
                _ => format!("(~ \\E {bounds} : ~ {})", inner(&body)),
            }
        };
        dice.part(|| match dice.below(if levels == 0 { 1 } else { 14 }) {
            0..=2 => self.seldom_false(),
            3..=7 if levels > 1 || !self.style.quantified => {
                let (definitions, body) = self.definitions();
                format!("(LET {definitions} IN {})", inner(&body))
            }
            3..=10 => quantified(),
            11 => format!("({} /\\ {})", inner(self), inner(self)),
            12 => format!("({} => {})", self.test(), inner(self)),
            _ => format!("(IF {} THEN {} ELSE {})", self.test(), inner(self), inner(self)),
        })
    }

    fn seldom_false(&self) -> String {
        let dice = self.dice;
        match dice.below(4) {
            0 => format!("({})", dice.several(2, 4, || self.test()).join(" \\/ ")),
            // Three digits in base 3. A wrong value of any of them changes where this fails.
            _ => {
                let [a, b, c] = self.derived_from_each(&Int);
                format!("(9 * {a} + 3 * {b} + {c} # {})", dice.below(27))
            }
        }
    }
}
