//! Expressions that depend on the names in scope, whatever the types of those are. Without them
//! most definitions and parameters would go unused, and a wrong value for one would not be seen.

use crate::scope::{LEAF, Level, Name, Scope};
use crate::types::Type::{self, *};

impl Scope<'_> {
    /// A name, with arguments if it has parameters.
    pub fn mention(&self, name: &Name) -> String {
        if name.params.is_empty() {
            return name.text.clone();
        }
        let scope = if name.primes { self.below().up_to(Level::State) } else { self.below() };
        let arguments: Vec<_> = name.params.iter().map(|of| scope.argument(of)).collect();
        format!("{}{})", name.text, arguments.join(", "))
    }

    /// Often a constant, a collection that is built on the spot, or something about the next state.
    fn argument(&self, of: &Type) -> String {
        let dice = self.dice;
        dice.part(|| {
            let is_primed = |name: &Name| name.level == Level::Action && name.params.is_empty() && name.of.is_finite();
            // A comparison of large values is nearly always false.
            let primed = self.name(|name| is_primed(name) && name.of.is_small()).or_else(|| self.name(is_primed));
            match (primed.filter(|_| self.leans(self.style.primed)), dice.below(4)) {
                (Some(name), 0..=2) if *of == Bool => format!("{} = {}", name.text, self.key(&name.of)),
                (Some(name), 3) if of.is_finite() => self.convert(name.text.clone(), &name.of, of),
                (_, 0 | 1) => self.literal(of),
                _ => self.of(of),
            }
        })
    }

    /// A value that depends on some name, most often on a recent one.
    pub fn derived(&self, wanted: &Type) -> String {
        let [only] = self.derived_from_each(wanted);
        only
    }

    /// Values that depend on different names, as far as there are enough.
    pub fn derived_from_each<const N: usize>(&self, wanted: &Type) -> [String; N] {
        let mut used = Vec::new();
        let mut draw = || {
            let fits = |name: &Name| (name.params.is_empty() || self.depth > LEAF) && !used.contains(&&name.text);
            let Some(name) = self.name(fits) else {
                return self.literal(wanted);
            };
            used.push(&name.text);
            self.convert(self.mention(name), &name.of, wanted)
        };
        std::array::from_fn(|_| self.dice.part(&mut draw))
    }

    /// A value that depends on two names, such as a function's variable and the operator's parameter.
    pub fn mixture(&self, wanted: &Type) -> String {
        self.dice.part(|| match self.dice.below(4) {
            0 => self.of(wanted),
            1 => self.derived(wanted),
            _ => {
                let [a, b] = self.derived_from_each(&Int);
                self.convert(format!("(({a} + {b}) % 3)"), &Int, wanted)
            }
        })
    }

    /// A value of the wanted type that depends on a given one.
    pub fn convert(&self, given: String, of: &Type, wanted: &Type) -> String {
        let leaves = self.at_depth(LEAF);
        match wanted {
            _ if of == wanted => given,
            Int | Number => leaves.measure(given, of),
            Set(element) if **element == *of => format!("{{{given}, {}}}", leaves.literal(of)),
            Bool if of.is_finite() && self.dice.one_in(2) => format!("({given} = {})", leaves.literal(of)),
            Bool => format!("({} {} {})", leaves.measure(given, of), self.dice.pick(&["=", "#"]), leaves.literal(&Int)),
            _ => {
                let draw = || self.dice.part(|| leaves.literal(wanted));
                let a = draw();
                let b = (0..3).map(|_| draw()).find(|b| *b != a).unwrap_or_else(|| a.clone());
                format!("(IF {} THEN {a} ELSE {b})", self.convert(given, of, &Bool))
            }
        }
    }

    /// A number in `0..2` that tells something about a value.
    fn measure(&self, given: String, of: &Type) -> String {
        let bit = |test: String| format!("(IF {test} THEN 1 ELSE 0)");
        match (of, self.dice.below(2)) {
            (Int | Index, _) => given,
            (Number, _) => format!("({given} % 3)"),
            (Bool, _) => bit(given),
            (Msg, 0) => format!("{given}.n"),
            (Set(_), 0) => format!("(Cardinality({given}) % 3)"),
            (Set(element), _) => bit(format!("{} \\in {given}", self.key(element))),
            (Ints, _) => bit(format!("{} \\in {given}", self.key(&Int))),
            (Seq(_), 0) => format!("Len({given})"),
            (Map(key, result), _) => self.measure(given + &self.selector(key), result),
            (Stream(result), _) => self.measure(given + &self.selector(&Int), result),
            (Partial(..), 0) => format!("(Cardinality(DOMAIN {given}) % 3)"),
            (Bag(_), 0) => format!("(BagCardinality({given}) % 3)"),
            (Bag(element), _) => format!("CopiesIn({}, {given})", self.key(element)),
            _ => bit(format!("{given} = {}", self.up_to(Level::Constant).literal(of))),
        }
    }
}
