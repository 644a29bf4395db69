//! Guesses small values for a spec's constants, from its assumptions and from how it uses them.

use std::collections::HashMap;

use tlcrs_syntax::ast::{Expr, ExprKind, Quantifier};

use super::outline::{Outline, conjuncts, name_of};

/// The number, and the size of a set, where the spec asks for no other.
const SMALL: i64 = 3;

const ARITHMETIC: [&str; 11] = ["+", "-", "*", "\\div", "%", "^", "..", "<", "<=", ">", ">="];
const OF_SETS: [&str; 7] = ["\\cup", "\\cap", "\\", "\\X", "\\subseteq", "SUBSET", "UNION"];
const LOGIC: [&str; 4] = ["/\\", "\\/", "=>", "~"];

pub struct Constants {
    /// The lines under CONSTANTS.
    pub entries: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
enum Guess {
    Atom(String),
    Set(Vec<String>),
    /// A function or an operator, which a config cannot write down.
    NeedsDefinition,
}

pub fn guess(outline: &Outline) -> Constants {
    let mut guesses = HashMap::new();
    for constant in &outline.constants {
        let name = constant.name.text.as_str();
        let guess = if constant.arity > 0 { Guess::NeedsDefinition } else { from_uses(name, outline, &guesses) };
        guesses.insert(name, guess);
    }
    // An assumption may rest on a constant that a later one decides.
    for assumption in outline.assumptions.iter().chain(&outline.assumptions) {
        if let Some((name, guess)) = from_assumption(assumption, &guesses) {
            guesses.entry(name).and_modify(|old| *old = guess);
        }
    }
    let mut constants = Constants { entries: Vec::new(), notes: Vec::new() };
    for name in outline.constants.iter().map(|constant| constant.name.text.as_str()) {
        match &guesses[name] {
            Guess::Atom(value) => constants.entries.push(format!("{name} = {value}")),
            Guess::Set(elements) => constants.entries.push(format!("{name} = {{{}}}", elements.join(", "))),
            Guess::NeedsDefinition => constants.notes.push(format!(
                "{name} has no value yet. Define one in the spec, and add `CONSTANT {name} <- ItsName`."
            )),
        }
    }
    // `CHOOSE v : v \notin S` cannot be evaluated, and a model value is what it means.
    let is_fresh = |body: &Expr| matches!(&body.kind, ExprKind::Choose(bound, _) if bound.set.is_none());
    let fresh = outline.definitions.iter().filter(|(_, it)| it.can_be_named && is_fresh(&it.body));
    constants.entries.extend(fresh.map(|(name, _)| format!("{name} = {name}")));
    constants
}

/// Goes by the tokens before and after each mention of the name.
fn from_uses(name: &str, outline: &Outline, earlier: &HashMap<&str, Guess>) -> Guess {
    let any = |test: fn(&Mention) -> bool| mentions(name, outline).any(|mention| test(&mention));
    let is_number = |name| mentions(name, outline).any(|mention| mention.is_beside(&ARITHMETIC));
    // In `x' = Limit` the constant is of the same kind as the variable.
    let mut equals = mentions(name, outline).filter(|it| it.before == "=" && it.other.starts_with(char::is_alphabetic));
    if any(|it| it.before == "DOMAIN" || ["[", "."].contains(&it.after)) {
        Guess::NeedsDefinition
    } else if is_number(name) {
        Guess::Atom(SMALL.to_string())
    } else if any(|it| it.is_of_set()) {
        Guess::Set(model_values(name, outline, earlier))
    } else if any(|it| it.is_of_formula()) {
        Guess::Atom("FALSE".to_owned())
    } else if equals.any(|mention| is_number(mention.other)) {
        Guess::Atom(SMALL.to_string())
    } else {
        Guess::Atom(name.to_owned())
    }
}

/// The tokens around a name.
struct Mention<'o> {
    /// The one before `before`, not counting a prime.
    other: &'o str,
    before: &'o str,
    after: &'o str,
}

fn mentions<'o>(name: &'o str, outline: &'o Outline) -> impl Iterator<Item = Mention<'o>> {
    outline.formulas.iter().flat_map(move |words| {
        let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", String::as_str);
        let places = (0..words.len()).filter(move |&at| words[at] == name && word(at.checked_sub(1)) != ".");
        places.map(move |at| {
            let other = word(at.checked_sub(if word(at.checked_sub(2)) == "'" { 3 } else { 2 }));
            Mention { other, before: word(at.checked_sub(1)), after: word(Some(at + 1)) }
        })
    })
}

impl Mention<'_> {
    fn is_beside(&self, operators: &[&str]) -> bool {
        operators.contains(&self.before) || operators.contains(&self.after)
    }

    fn is_of_set(&self) -> bool {
        self.is_beside(&OF_SETS)
            || ["Cardinality", "Seq", "IsFiniteSet", "Permutations"].contains(&self.other)
            || matches!(
                (self.before, self.after),
                ("\\in" | "\\notin", _) | ("[", "->") | ("->", "]") | (":", "," | "]")
            )
    }

    fn is_of_formula(&self) -> bool {
        let ends = |after: &str| LOGIC.contains(&after) || ["", ")", "THEN"].contains(&after);
        let opens = ["(", "=="].contains(&self.before) && LOGIC.contains(&self.after);
        opens || (ends(self.after) && (LOGIC.contains(&self.before) || self.before == "IF"))
    }
}

/// `n1, n2, n3` for `Nodes`, with as many letters as keep them apart from all other names.
fn model_values(name: &str, outline: &Outline, earlier: &HashMap<&str, Guess>) -> Vec<String> {
    let is_taken = |value: &String| {
        let in_set = |guess: &Guess| matches!(guess, Guess::Set(elements) if elements.contains(value));
        outline.definitions.contains_key(value) || earlier.contains_key(value.as_str()) || earlier.values().any(in_set)
    };
    let with_prefix = |prefix: &str| (1..=SMALL).map(|number| format!("{prefix}{number}")).collect::<Vec<_>>();
    let lower = name.to_ascii_lowercase();
    let prefixes = lower.match_indices(|c: char| c.is_ascii_lowercase()).map(|(at, _)| &lower[..=at]);
    let free = prefixes.map(with_prefix).find(|values| !values.iter().any(is_taken));
    free.unwrap_or_else(|| with_prefix(&format!("{name}_")))
}

/// What `N \in S`, `S \subseteq T`, `N > 4` and the like ask of the constant on their left.
fn from_assumption<'e>(assumption: &'e Expr, guesses: &HashMap<&str, Guess>) -> Option<(&'e str, Guess)> {
    if let ExprKind::Quantified(Quantifier::Forall, bounds, body) = &assumption.kind {
        // `\A Q \in Quorums : Q \subseteq Nodes`
        let ExprKind::Infix(_, rest) = &conjuncts(body).first()?.kind else { return None };
        let (_, base) = rest.first().filter(|(operator, _)| operator.text == "\\subseteq")?;
        return Some((name_of(bounds[0].set.as_ref()?)?, Guess::Set(majorities(&elements(base, guesses)?))));
    }
    let ExprKind::Infix(left, rest) = &assumption.kind else { return None };
    let (name, (operator, right)) = (name_of(left)?, rest.first()?);
    let number = |guess: Option<Guess>| match guess? {
        Guess::Atom(text) => text.parse::<i64>().ok(),
        _ => None,
    };
    let (old, bound) = (number(guesses.get(name).cloned()), number(value(right, guesses)));
    let guess = match (operator.text.as_str(), &right.kind) {
        ("=", _) => value(right, guesses)?,
        (">", _) => Guess::Atom(old?.max(bound?.saturating_add(1)).to_string()),
        (">=", _) => Guess::Atom(old?.max(bound?).to_string()),
        ("<", _) => Guess::Atom(old?.min(bound?.saturating_sub(1)).to_string()),
        ("<=", _) => Guess::Atom(old?.min(bound?).to_string()),
        ("\\in", ExprKind::FunctionSet(..) | ExprKind::RecordSet(_)) => Guess::NeedsDefinition,
        ("\\in", ExprKind::Prefix(operator, set)) if operator.text == "SUBSET" => Guess::Set(elements(set, guesses)?),
        ("\\in", _) => {
            let elements = elements(right, guesses)?;
            let is_member = matches!(guesses.get(name)?, Guess::Atom(old) if elements.contains(old));
            Guess::Atom(elements.last().filter(|_| !is_member)?.clone())
        }
        ("\\subseteq", _) => Guess::Set(elements(right, guesses)?),
        _ => return None,
    };
    Some((name, guess))
}

fn value(expr: &Expr, guesses: &HashMap<&str, Guess>) -> Option<Guess> {
    match (&expr.kind, name_of(expr)) {
        (ExprKind::Number(number), _) => Some(Guess::Atom(number.to_string())),
        (ExprKind::String(text), _) if !text.contains(['\\', '"', '\n']) => Some(Guess::Atom(format!("\"{text}\""))),
        (_, Some(name @ ("TRUE" | "FALSE"))) => Some(Guess::Atom(name.to_owned())),
        (_, Some(name)) => guesses.get(name).cloned(),
        _ => None,
    }
}

/// A few elements of a set.
fn elements(set: &Expr, guesses: &HashMap<&str, Guess>) -> Option<Vec<String>> {
    let atom = |expr: &Expr| match value(expr, guesses)? {
        Guess::Atom(text) => Some(text),
        _ => None,
    };
    let numbers = |first: i64, last: i64| (first..=last).take(SMALL as usize).map(|it| it.to_string()).collect();
    match (&set.kind, name_of(set)) {
        (_, Some("Nat" | "Int")) => Some(numbers(1, SMALL)),
        (_, Some("BOOLEAN")) => Some(vec!["TRUE".to_owned(), "FALSE".to_owned()]),
        (_, Some("STRING")) => Some(["\"a\"", "\"b\"", "\"c\""].map(String::from).into()),
        (_, Some(name)) => match guesses.get(name)? {
            Guess::Set(elements) => Some(elements.clone()),
            _ => None,
        },
        (ExprKind::Paren(inner), _) => elements(inner, guesses),
        (ExprKind::Set(items), _) => items.iter().map(atom).collect(),
        (ExprKind::Prefix(operator, base), _) if operator.text == "SUBSET" => {
            Some(majorities(&elements(base, guesses)?))
        }
        (ExprKind::Infix(left, rest), _) if rest.len() == 1 => match rest[0].0.text.as_str() {
            ".." => Some(numbers(atom(left)?.parse().ok()?, atom(&rest[0].1)?.parse().ok()?)),
            "\\" => {
                let removed = elements(&rest[0].1, guesses)?;
                Some(elements(left, guesses)?.into_iter().filter(|it| !removed.contains(it)).collect())
            }
            _ => None,
        },
        _ => None,
    }
}

/// The subsets that lack one element, since a set of subsets is most often one of quorums.
fn majorities(base: &[String]) -> Vec<String> {
    let without = |left_out: &String| base.iter().filter(|it| *it != left_out).cloned().collect::<Vec<_>>();
    base.iter().rev().map(|left_out| format!("{{{}}}", without(left_out).join(", "))).collect()
}
