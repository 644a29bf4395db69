//! Random actions.

use crate::scope::{LEAF, Level, Scope};
use crate::types::Type::{self, *};

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub of: Type,
}

pub fn names(variables: &[Variable]) -> String {
    let names: Vec<_> = variables.iter().map(|it| it.name.as_str()).collect();
    names.join(", ")
}

/// An action without a guard, which takes one variable through a few values whatever the others
/// are. Caches then meet the same key in many states.
pub fn stir(scope: &Scope, Variable { name, of }: &Variable, all: &[Variable]) -> String {
    let (dice, constants) = (scope.dice, scope.up_to(Level::Constant).at_depth(LEAF));
    let few = |of: &Type| dice.several(2, 3, || constants.literal(of)).join(", ");
    let change = match of {
        Set(element) => {
            let toggled = format!("{{{name} \\cup {{it}}, {name} \\ {{it}}}}");
            format!("\\E it \\in {{{}}} : {name}' \\in {toggled}", few(element))
        }
        Bag(element) => {
            let moved = format!("{{Put({name}, it), {name} (-) SetToBag({{it}})}}");
            format!("\\E it \\in {{{}}} : {name}' \\in {moved}", few(element))
        }
        Map(key, result) => {
            let bounds = format!("at \\in {}, it \\in {{{}}}", key.universe(), few(result));
            format!("\\E {bounds} : {name}' = [{name} EXCEPT ![at] = it]")
        }
        _ => format!("{name}' \\in {{{}, {}}}", few(of), few(of)),
    };
    let others: Vec<_> = all.iter().filter(|it| it.name != *name).cloned().collect();
    format!("({change}) /\\ UNCHANGED <<{}>>", names(&others))
}

/// An action that assigns these variables, with at most so many levels of branches.
pub fn action(scope: &Scope, variables: &[Variable], levels: usize) -> String {
    let dice = scope.dice;
    let inner = |scope: &Scope| action(scope, variables, levels - 1);
    dice.part(|| match dice.below(if levels == 0 { 1 } else { 21 }) {
        0..=9 => conjunction(scope, variables),
        10..=12 => {
            let element = scope.element_type();
            let ((name, body), domain) = (scope.bind(&element), scope.domain(&element));
            let filter = body.filter(&name, &element);
            format!("(\\E {name} \\in {domain} : {filter} /\\ {})", inner(&body))
        }
        13 => {
            let (bounds, body) = scope.bounds();
            format!("({} /\\ \\E {bounds} : {})", guard(scope), inner(&body))
        }
        14 => format!("({} \\/ {})", inner(scope), inner(scope)),
        15 => {
            let (condition, a, b) = (guard(scope), inner(scope), inner(scope));
            match dice.below(3) {
                0 => format!("(IF {condition} THEN {a} ELSE {b})"),
                1 => format!("(CASE {condition} -> {a} [] OTHER -> {b})"),
                _ => format!("(({condition} => {a}) /\\ (~ {condition} => {b}))"),
            }
        }
        16 | 17 => {
            let (definition, body) = scope.definitions();
            format!("(LET {definition} IN {})", inner(&body))
        }
        18 => {
            let (first, rest) = variables.split_at(dice.below(variables.len() + 1));
            let after = first.iter().fold(scope.clone(), |scope, it| primed(&scope, it));
            let first = action(scope, first, levels - 1);
            format!("({first} /\\ {})", action(&after, rest, levels - 1))
        }
        19 => {
            let (definition, body) = scope.definitions();
            let (bounds, body) = body.bounds();
            format!("(LET {definition} IN \\E {bounds} : {})", inner(&body))
        }
        _ => format!("Do({})", inner(scope)),
    })
}

pub fn primed<'d>(scope: &Scope<'d>, Variable { name, of }: &Variable) -> Scope<'d> {
    scope.with(&format!("({name}')"), &[], of, Level::Action)
}

fn conjunction(scope: &Scope, variables: &[Variable]) -> String {
    let dice = scope.dice;
    let mut items = dice.several(0, 2, || guard(scope));
    let (mut scope, mut kept) = (scope.clone(), variables.to_vec());
    let changed = dice.several(1, 2, || (!kept.is_empty()).then(|| kept.remove(dice.below(kept.len()))));
    let is_careless = scope.risky && dice.one_in(60);
    let mut unchanged = Some(format!("UNCHANGED <<{}>>", names(&kept[usize::from(is_careless).min(kept.len())..])));
    if scope.leans(scope.style.primed) {
        items.extend(unchanged.take());
        scope = kept.iter().filter(|_| dice.one_in(2)).fold(scope, |scope, it| primed(&scope, it));
    }
    for variable in changed.iter().flatten() {
        items.push(assignment(&scope, variable));
        // A second assignment is a test.
        items.extend(dice.maybe(16, || match dice.below(3) {
            0 => format!("UNCHANGED {}", variable.name),
            1 => format!("{0}' # {0}", variable.name),
            _ => assignment(&scope, variable),
        }));
        if dice.one_in(2) {
            scope = primed(&scope, variable);
            items.extend(dice.maybe(4, || guard(&scope)));
        }
    }
    if let Some(unchanged) = unchanged {
        items.insert(items.len() - dice.below(items.len() + 1), unchanged);
    }
    format!("({})", items.join(" /\\ "))
}

/// One conjunct, or two of which the second is an error unless the first holds.
fn guard(scope: &Scope) -> String {
    let dice = scope.dice;
    let partial = scope.name(|name| name.params.is_empty() && matches!(name.of, Seq(_) | Partial(..) | Inbox | Int));
    let Some(subject) = partial.filter(|_| dice.one_in(3)) else {
        return dice.part(|| match dice.one_in(3) {
            true => scope.test(),
            false => scope.comparison(),
        });
    };
    let name = &subject.text;
    let (defined, part, of) = match &subject.of {
        Seq(item) => (format!("{name} # <<>>"), format!("Head({name})"), &**item),
        Partial(key, result) => {
            let key = scope.key(key);
            let defined = format!("{key} \\in DOMAIN {name}");
            (defined, format!("{name}[{key}]"), &**result)
        }
        Inbox => (format!("{name} # Nil"), format!("{name}.kind"), &Str),
        _ => {
            let other = scope.named(&Int);
            let defined = format!("{name} < {other}");
            (defined, format!("(2 \\div ({other} - {name}))"), &Int)
        }
    };
    let test = format!("{part} {} {}", dice.pick(&["#", "="]), scope.of(of));
    match scope.dares() {
        true => format!("({} /\\ {test})", scope.comparison()),
        false => format!("({defined} /\\ {test})"),
    }
}

fn assignment(scope: &Scope, Variable { name, of }: &Variable) -> String {
    let dice = scope.dice;
    let value = || next_value(scope, name, of, 2);
    dice.part(|| match dice.below(20) {
        0..=13 => format!("{name}' = {}", value()),
        19 if dice.one_in(4) => format!("<<{name}, 0>>' = <<{}, 0>>", value()),
        14 => format!("{name}' \\in {{{}, {}}}", value(), value()),
        15 => format!("({name}' = {} \\/ {name}' = {})", value(), value()),
        16 => format!("(IF {} THEN {name}' = {} ELSE UNCHANGED {name})", scope.test(), value()),
        17 => format!("Becomes({name}, {})", value()),
        18 => format!("Is({name}', {})", value()),
        _ => format!("{name}' \\in {}", scope.domain(of)),
    })
}

/// Mostly a chain of edits of the variable's own value.
fn next_value(scope: &Scope, name: &str, of: &Type, levels: usize) -> String {
    let dice = scope.dice;
    let inner = |scope: &Scope| next_value(scope, name, of, levels - 1);
    dice.part(|| match dice.below(if levels == 0 { 9 } else { 14 }) {
        1..=4 if scope.style.recursive => scope.call_of_new_operator(of),
        0..=3 => scope.edit(name.into(), of),
        4 => scope.edit(scope.named(of), of),
        5 => scope.of(of),
        6 => scope.mixture(of),
        7 | 8 => scope.call_of_new_operator(of),
        9 | 10 => scope.edit(inner(scope), of),
        11 | 12 => format!("(IF {} THEN {} ELSE {})", scope.test(), inner(scope), inner(scope)),
        _ => {
            let (definition, body) = scope.definitions();
            format!("(LET {definition} IN {})", inner(&body))
        }
    })
}
