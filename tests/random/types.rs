//! The types of generated expressions. All but `Number` and `Text` have few values.

use crate::dice::Dice;

#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    /// `0..2`
    Int,
    /// `1..2`, on which functions are tuples.
    Index,
    /// `"a"`, `"b"` or `"c"`, on which functions are records.
    Str,
    /// A model value.
    Proc,
    /// A record with a `kind`, a sender and a number.
    Msg,
    /// A message, or the model value `Nil`.
    Inbox,
    Number,
    /// A string that is awkward to print.
    Text,
    Set(Box<Type>),
    /// Of at most two items.
    Seq(Box<Type>),
    /// A function on all the values of a key type.
    Map(Box<Type>, Box<Type>),
    /// A function on some of them.
    Partial(Box<Type>, Box<Type>),
    /// With at most two copies of an element.
    Bag(Box<Type>),
    /// A function on `Nat`. It can be applied, but not compared or stored.
    Stream(Box<Type>),
    /// An infinite set of integers, which can only be asked about its members.
    Ints,
    /// An operator of one argument, as the parameter of another.
    Operator(Box<Type>, Box<Type>),
}

use Type::*;

pub const FIELDS: [(&str, Type); 3] = [("kind", Str), ("from", Proc), ("n", Int)];
pub const KEYS: [Type; 6] = [Proc, Int, Proc, Str, Index, Int];

impl Type {
    pub fn set(&self) -> Type {
        Set(self.clone().into())
    }

    pub fn seq(&self) -> Type {
        Seq(self.clone().into())
    }

    pub fn to(&self, result: &Type) -> Type {
        Map(self.clone().into(), result.clone().into())
    }

    pub fn partly_to(&self, result: &Type) -> Type {
        Partial(self.clone().into(), result.clone().into())
    }

    pub fn bag(&self) -> Type {
        Bag(self.clone().into())
    }

    /// Whether its values are finite, so that they can be compared and put in a set.
    pub fn is_finite(&self) -> bool {
        !matches!(self, Stream(_) | Ints | Operator(..))
    }

    /// A type with at most so many levels of collections, made of these types.
    pub fn draw(dice: &Dice, levels: usize, leaves: &[Type]) -> Type {
        let inner = || Type::draw(dice, levels - 1, leaves);
        dice.part(|| match dice.below(if levels == 0 { 1 } else { 9 }) {
            0..=2 => dice.pick(leaves),
            3 | 4 => inner().set(),
            5 | 6 => dice.pick(&KEYS).to(&inner()),
            7 => inner().seq(),
            _ => dice.pick(&KEYS).partly_to(&inner()),
        })
    }

    /// The literals of a type without parts.
    pub fn literals(&self) -> &'static [&'static str] {
        match self {
            Bool => &["TRUE", "FALSE"],
            Int => &["0", "1", "2"],
            Index => &["1", "2"],
            Str => &["\"a\"", "\"b\"", "\"c\""],
            Proc => &["p1", "p2", "p3"],
            Number => &["0", "1", "(-1)", "2", "3", "(-7)", "12"],
            Text => &[
                r#""""#,
                r#""a b""#,
                r#""q\"q""#,
                r#""\\b""#,
                r#""\n\t""#,
                r#""12""#,
                r#""1a""#,
                r#""_""#,
                r#""WF_x""#,
                r#""(*""#,
            ],
            _ => &[],
        }
    }

    /// A set that holds all its values, and need not be finite.
    pub fn universe(&self) -> String {
        match self {
            Bool => "BOOLEAN".into(),
            Int => "(0..2)".into(),
            Index => "(1..2)".into(),
            Str => "Kinds".into(),
            Proc => "Procs".into(),
            Msg => "Msgs".into(),
            Inbox => "(Msgs \\cup {Nil})".into(),
            Bag(element) => format!("(UNION {{[keys -> 1..2] : keys \\in SUBSET {}}})", element.universe()),
            Number => "Int".into(),
            Text => "STRING".into(),
            Set(element) => format!("(SUBSET {})", element.universe()),
            Seq(item) => format!("Seq({})", item.universe()),
            Map(key, result) => format!("[{} -> {}]", key.universe(), result.universe()),
            Partial(key, result) => {
                let (keys, results) = (key.universe(), result.universe());
                format!("(UNION {{[keys -> {results}] : keys \\in SUBSET {keys}}})")
            }
            Stream(_) | Ints | Operator(..) => unreachable!("no set holds these"),
        }
    }

    /// Whether its universe can be listed, and is small.
    pub fn is_small(&self) -> bool {
        match self {
            Set(element) => KEYS.contains(element),
            Map(key, result) => **key == Index && KEYS.contains(result),
            _ => KEYS.contains(self) || matches!(self, Bool | Msg),
        }
    }

    /// Whether [`Type::universe`] can be written, which binds a name for a partial function.
    pub fn has_universe(&self) -> bool {
        match self {
            Set(inner) | Seq(inner) | Map(_, inner) => inner.has_universe(),
            Partial(_, result) | Bag(result) => KEYS.contains(result),
            _ => true,
        }
    }

    /// Whether indices and fields lead from a value of this type to one of the other.
    pub fn leads_to(&self, wanted: &Type) -> bool {
        self == wanted
            || match self {
                Msg => FIELDS.iter().any(|(_, field)| field == wanted),
                Map(_, result) | Stream(result) => result.leads_to(wanted),
                _ => false,
            }
    }
}
