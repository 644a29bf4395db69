//! Random specs, in the shapes that the optimiser treats apart.

use std::fmt::Write;

use crate::dice::Dice;
use crate::expressions::{CONSTANTS, LEAVES, PRELUDE};
use crate::model::Model;
use crate::scope::{Level, Scope};
use crate::types::KEYS;
use crate::types::Type::{self, *};

const HELPERS: &str = "Becomes(target, source) == target' = source
Is(target, source) == target = source
Do(act) == act
";

#[derive(Clone)]
struct Variable {
    name: String,
    of: Type,
}

/// A spec, and the configs to check it with.
pub fn spec(dice: &Dice) -> Vec<Model> {
    let constants = Scope::new(dice, 1, false);
    let variables = variables(dice);
    let names = names(&variables);
    let mut scope = Scope::new(dice, 1, dice.one_in(4));
    for Variable { name, of } in &variables {
        scope = scope.with(name, &[], of, Level::State);
    }
    let mut text = format!("{PRELUDE}{HELPERS}VARIABLES {names}\nvars == <<{names}>>\n");
    let mut define = |name: &str, body: &str| writeln!(text, "{name} == {body}").unwrap();

    let initial = |Variable { name, of }: &Variable| match dice.maybe(6, || constants.of(of)) {
        Some(other) => format!("{name} \\in {{{}, {other}}}", constants.of(of)),
        None => format!("{name} = {}", constants.of(of)),
    };
    define("Init", &bullets("/\\", variables.iter().map(initial)));

    let inner = dice.maybe(4, || Instance::draw(&scope, &variables));
    if let Some(inner) = &inner {
        define("I", &format!("INSTANCE Inner WITH {}", inner.substitutions));
        scope = scope.with("(ENABLED I!Step)", &[], &Bool, Level::State);
    }
    dice.several(0, 3, || {
        let (definition, after) = scope.at_depth(2).definition();
        let (head, body) = definition.split_once(" == ").expect("it is a definition");
        define(head, body);
        scope = after;
    });

    let mut count = 0;
    let mut steps = dice.several(1, 9, || {
        count += 1;
        let key = dice.maybe(2, || dice.pick(&KEYS));
        let inside = scope.at_depth(dice.pick(&[0, 1, 1, 1, 2]));
        let Some(key) = key else {
            define(&format!("A{count}"), &action(&inside, &variables, 2));
            if dice.one_in(8) {
                scope = scope.with(&format!("(ENABLED A{count})"), &[], &Bool, Level::State);
            }
            return format!("A{count}");
        };
        let (param, inside) = inside.bind(&key);
        define(&format!("A{count}({param})"), &action(&inside, &variables, 2));
        format!("\\E it \\in {} : A{count}(it)", key.universe())
    });
    steps.extend(inner.iter().filter_map(|inner| inner.step.clone()));
    let stirs = variables.iter().map(|it| dice.maybe(2, || stir(&scope, it, &variables)));
    steps.extend(stirs.flatten());
    define("Next", &bullets("\\/", steps));

    let mut configs = vec![String::new()];
    let mut check = |keyword: &str, name: &str, body: &str| {
        define(name, body);
        configs.push(format!("{keyword} {name}"));
    };
    let mut on_steps = scope.clone();
    on_steps.may_prime = true;
    for Variable { name, of } in &variables {
        on_steps = on_steps.with(&format!("({name}')"), &[], of, Level::Action);
    }
    let claim = |scope: &Scope| {
        let options = || dice.several(2, 4, || scope.test()).join(" \\/ ");
        bullets("/\\", dice.several(1, 3, options))
    };
    // Of these two, one holds at first.
    dice.maybe(2, || {
        check("INVARIANT", "Often", &scope.at_depth(2).test());
        check("INVARIANT", "Seldom", "~ Often");
    });
    dice.maybe(2, || check("INVARIANT", "Safe", &claim(&scope)));
    dice.maybe(4, || {
        let typed = variables.iter().filter(|it| it.of.has_universe());
        let typed = typed.map(|it| format!("{} \\in {}", it.name, it.of.universe()));
        check("INVARIANT", "Typed", &bullets("/\\", typed.chain(["vars = vars".into()])));
    });
    dice.maybe(3, || {
        let subscript = dice.pick(&variables).name;
        check("PROPERTY", "Steps", &format!("[][{}\n  ]_{subscript}", claim(&on_steps)));
    });
    if inner.is_some() {
        check("PROPERTY", "Refines", "[][I!Step]_(I!vars)");
    }

    let mut common = format!("{CONSTANTS}INIT Init NEXT Next\n");
    let mut always = |keyword: &str, name: &str, body: &str| {
        define(name, body);
        writeln!(common, "{keyword} {name}").unwrap();
    };
    dice.maybe(5, || always("CONSTRAINT", "Inside", &claim(&scope)));
    dice.maybe(8, || always("ACTION_CONSTRAINT", "Allowed", &claim(&on_steps)));
    dice.maybe(6, || always("SYMMETRY", "Alike", "Permutations(Procs)"));
    dice.maybe(8, || {
        let seen = format!("<<{}, {}>>", self::names(&variables[1..]), scope.test());
        always("VIEW", "Seen", &seen);
    });
    if !dice.one_in(4) {
        common += "CHECK_DEADLOCK FALSE\n";
    }
    let inner = inner.map(|inner| inner.module);
    let model = |own: &String| Model { body: text.clone(), inner: inner.clone(), config: format!("{common}{own}\n") };
    configs.iter().map(model).collect()
}

fn variables(dice: &Dice) -> Vec<Variable> {
    let usual = [
        Int,
        Proc.to(&Str),
        Msg.set(),
        Int.to(&Int),
        Int.set(),
        Proc.set(),
        Inbox,
        Proc.to(&Int.set()),
        Proc.to(&Msg),
        Int.seq(),
        Int.partly_to(&Int),
    ];
    let mut types = dice.several(2, 6, || match dice.one_in(4) {
        true => Type::draw(dice, 2, &LEAVES),
        false => dice.pick(&usual),
    });
    // Variables of one type can be mistaken for each other.
    if dice.one_in(2) {
        types.push(dice.pick(&types));
    }
    let variable = |(of, number)| Variable { name: format!("x{number}"), of };
    types.into_iter().zip(1..).map(variable).collect()
}

fn names(variables: &[Variable]) -> String {
    let names: Vec<_> = variables.iter().map(|it| it.name.as_str()).collect();
    names.join(", ")
}

pub fn bullets(bullet: &str, items: impl IntoIterator<Item = String>) -> String {
    let line = |item| format!("\n  {bullet} {item}");
    items.into_iter().map(line).collect()
}

/// An instance of a module with two variables and one action.
struct Instance {
    module: String,
    substitutions: String,
    /// A disjunct of Next, if the substitutes are variables that the action can assign.
    step: Option<String>,
}

impl Instance {
    fn draw(outer: &Scope, variables: &[Variable]) -> Self {
        let own = [("y1", &variables[0]), ("y2", &variables[1])]
            .map(|(name, it)| Variable { name: name.into(), of: it.of.clone() });
        let mut scope = Scope::new(outer.dice, 1, false);
        for Variable { name, of } in &own {
            scope = scope.with(name, &[], of, Level::State);
        }
        let step = action(&scope, &own, 1);
        let mapped = outer.dice.maybe(2, || outer.of(&own[1].of));
        let rest = format!("I!Step /\\ UNCHANGED <<{}>>", names(&variables[2..]));
        Self {
            module: format!("{PRELUDE}{HELPERS}VARIABLES y1, y2\nvars == <<y1, y2>>\nStep == {step}\n"),
            step: mapped.is_none().then_some(rest),
            substitutions: format!("y1 <- x1, y2 <- {}", mapped.as_deref().unwrap_or("x2")),
        }
    }
}

/// An action without a guard, which takes one variable through a few values whatever the others
/// are. Caches then meet the same key in many states.
fn stir(scope: &Scope, Variable { name, of }: &Variable, all: &[Variable]) -> String {
    let (dice, constants) = (scope.dice, scope.up_to(Level::Constant).at_depth(0));
    let few = |of: &Type| dice.several(2, 3, || constants.literal(of)).join(", ");
    let change = match of {
        Set(element) => {
            let toggled = format!("{{{name} \\cup {{it}}, {name} \\ {{it}}}}");
            format!("\\E it \\in {{{}}} : {name}' \\in {toggled}", few(element))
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
fn action(scope: &Scope, variables: &[Variable], levels: usize) -> String {
    let dice = scope.dice;
    let inner = |scope: &Scope| action(scope, variables, levels - 1);
    dice.part(|| match dice.below(if levels == 0 { 1 } else { 20 }) {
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
            let (definition, body) = scope.definition();
            format!("(LET {definition} IN {})", inner(&body))
        }
        18 => {
            let (first, rest) = variables.split_at(dice.below(variables.len() + 1));
            let after = first.iter().fold(scope.clone(), |scope, it| primed(&scope, it));
            let first = action(scope, first, levels - 1);
            format!("({first} /\\ {})", action(&after, rest, levels - 1))
        }
        _ => format!("Do({})", inner(scope)),
    })
}

fn primed<'d>(scope: &Scope<'d>, Variable { name, of }: &Variable) -> Scope<'d> {
    scope.with(&format!("({name}')"), &[], of, Level::Action)
}

fn conjunction(scope: &Scope, variables: &[Variable]) -> String {
    let dice = scope.dice;
    let mut items = dice.several(0, 2, || guard(scope));
    let (mut scope, mut left) = (scope.clone(), variables.to_vec());
    dice.several(1, 3, || {
        if left.is_empty() {
            return;
        }
        let variable = left.remove(dice.below(left.len()));
        items.push(assignment(&scope, &variable));
        // A second assignment is a test.
        items.extend(dice.maybe(16, || match dice.below(3) {
            0 => format!("UNCHANGED {}", variable.name),
            1 => format!("{0}' # {0}", variable.name),
            _ => assignment(&scope, &variable),
        }));
        if dice.one_in(3) {
            scope = primed(&scope, &variable);
            items.extend(dice.maybe(3, || guard(&scope)));
        }
    });
    if scope.risky && dice.one_in(60) {
        left.pop();
    }
    let at = dice.below(items.len() + 1);
    items.insert(items.len() - at, format!("UNCHANGED <<{}>>", names(&left)));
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
        14 => format!("{name}' \\in {{{}, {}}}", value(), value()),
        15 => format!("({name}' = {} \\/ {name}' = {})", value(), value()),
        16 => format!("(IF {} THEN {name}' = {} ELSE UNCHANGED {name})", scope.test(), value()),
        17 => format!("Becomes({name}, {})", value()),
        18 => format!("Is({name}', {})", value()),
        _ if scope.dares() => format!("{name}' = {}", scope.of(&scope.some_type())),
        _ => format!("{name}' \\in {}", scope.domain(of)),
    })
}

/// Mostly a chain of edits of the variable's own value.
fn next_value(scope: &Scope, name: &str, of: &Type, levels: usize) -> String {
    let dice = scope.dice;
    let inner = |scope: &Scope| next_value(scope, name, of, levels - 1);
    dice.part(|| match dice.below(if levels == 0 { 9 } else { 14 }) {
        0..=5 => scope.edit(name.into(), of),
        6 => scope.edit(scope.named(of), of),
        7 => scope.of(of),
        8 => scope.named(of),
        9 | 10 => scope.edit(inner(scope), of),
        11 | 12 => format!("(IF {} THEN {} ELSE {})", scope.test(), inner(scope), inner(scope)),
        _ => {
            let (definition, body) = scope.definition();
            format!("(LET {definition} IN {})", inner(&body))
        }
    })
}
