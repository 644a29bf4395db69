//! Random specs, with the forms that people write.

use std::fmt::Write;

use crate::actions::{Variable, action, names, primed, stir};
use crate::dice::Dice;
use crate::expressions::LEAVES;
use crate::model::{Claim, Model};
use crate::prelude::{CONSTANTS, with_prelude};
use crate::scope::{Level, Scope, Style};
use crate::types::KEYS;
use crate::types::Type::{self, *};

/// A spec with several claims, of which some fail early, some late and some never.
pub fn spec(dice: &Dice) -> Model {
    let variables = variables(dice);
    let names = names(&variables);
    let mut writer = Writer {
        dice,
        scope: scope_of(dice, &variables, dice.one_in(6), Style::draw(dice)),
        text: format!("VARIABLES {names}\nvars == <<{names}>>\n"),
        config: format!("{CONSTANTS}INIT Init NEXT Next\n"),
        variables,
    };
    writer.init();
    let instance = dice.maybe(5, || writer.instance());
    dice.several(0, 2, || writer.definition());
    writer.next(instance.as_ref().is_some_and(|instance| instance.can_step));
    let mut claims = dice.part(|| writer.claims());
    if instance.is_some() {
        claims.push(writer.claim("PROPERTY", "Refines", "[][I!Step]_(I!vars)"));
        claims.push(writer.claim("INVARIANT", "Inherited", "I!Safe"));
    }
    dice.part(|| writer.reductions());
    // A wrong successor that is reachable anyway changes no count, but it violates this.
    claims.extend(dice.maybe(3, || writer.claim("PROPERTY", "OwnSteps", "[][Next]_vars")));
    let inner = instance.map(|instance| instance.module);
    Model { body: with_prelude(&writer.text), inner, config: writer.config, claims }
}

struct Writer<'d> {
    dice: &'d Dice,
    variables: Vec<Variable>,
    /// The variables, and what has been defined so far.
    scope: Scope<'d>,
    text: String,
    config: String,
}

/// An instance `I` of a module with two variables, an action `Step` and a claim `Safe`.
struct Instance {
    module: String,
    /// Whether the substitutes are variables, which the action can assign.
    can_step: bool,
}

impl<'d> Writer<'d> {
    fn define(&mut self, head: &str, body: &str) {
        writeln!(self.text, "{head} == {body}").unwrap();
    }

    fn init(&mut self) {
        let constants = Scope::new(self.dice, 0, false);
        let initial = |Variable { name, of }: &Variable| match self.dice.maybe(6, || constants.of(of)) {
            Some(other) => format!("{name} \\in {{{}, {other}}}", constants.of(of)),
            None => format!("{name} = {}", self.dice.part(|| constants.literal(of))),
        };
        let conjuncts = bullets("/\\", self.variables.iter().map(initial));
        self.define("Init", &conjuncts);
    }

    fn instance(&mut self) -> Instance {
        let rename = |(name, it): (&str, &Variable)| Variable { name: name.into(), of: it.of.clone() };
        let own = [("y1", &self.variables[0]), ("y2", &self.variables[1])].map(rename);
        let (limit, scope) =
            (self.scope.up_to(Level::Constant).of(&Int), scope_of(self.dice, &own, false, self.scope.style).below());
        let scope = scope.with("Limit", &[], &Int, Level::Constant);
        let (definition, scope) = scope.definition();
        let (step, safe) = (action(&scope, &own, 1), scope.claim(2));
        let module = format!(
            "CONSTANT Limit\nVARIABLES y1, y2\nvars == <<y1, y2>>\n{definition}\n\
             Step == {step}\nSafe == {safe}\nCanStep == ENABLED Step\n"
        );
        let mapped = self.dice.maybe(2, || self.scope.of(&own[1].of));
        let y2 = mapped.as_deref().unwrap_or("x2");
        self.define("I", &format!("INSTANCE Inner WITH Limit <- {limit}, y1 <- x1, y2 <- {y2}"));
        let enabled = if mapped.is_none() && self.dice.one_in(2) { "(ENABLED I!Step)" } else { "I!CanStep" };
        self.scope = self.scope.with(enabled, &[], &Bool, Level::State);
        Instance { module: with_prelude(&module), can_step: mapped.is_none() }
    }

    fn definition(&mut self) {
        let (definition, after) = self.scope.at_depth(self.dice.pick(&[0, 0, 1])).definition();
        writeln!(self.text, "{definition}").unwrap();
        self.scope = after.at_depth(1);
    }

    fn next(&mut self, with_instance: bool) {
        let (dice, mut count) = (self.dice, 0);
        let mut steps = dice.several(1, 3, || {
            count += 1;
            self.action(&format!("A{count}"))
        });
        if with_instance {
            steps.push(format!("I!Step /\\ UNCHANGED <<{}>>", names(&self.variables[2..])));
        }
        let stirs = self.variables.iter().map(|it| dice.maybe(2, || stir(&self.scope, it, &self.variables)));
        steps.extend(stirs.flatten());
        self.define("Next", &bullets("\\/", steps));
    }

    /// Defines an action, and returns its disjunct of Next.
    fn action(&mut self, name: &str) -> String {
        let dice = self.dice;
        let scope = self.scope.at_depth(dice.pick(&[0, 0, 0, 0, 0, 1, 1, 1, 1, 2]));
        let Some(key) = dice.maybe(3, || dice.pick(&KEYS)) else {
            self.define(name, &action(&scope, &self.variables, 2));
            if dice.one_in(8) {
                let enabled = dice.pick(&[format!("(ENABLED {name})"), format!("(ENABLED <<{name}>>_vars)")]);
                self.scope = self.scope.with(&enabled, &[], &Bool, Level::State);
            }
            return name.into();
        };
        let (param, scope) = scope.bind(&key);
        self.define(&format!("{name}({param})"), &action(&scope, &self.variables, 2));
        format!("\\E it \\in {} : {name}(it)", key.universe())
    }

    /// The scope of a formula about a whole step.
    fn on_steps(&self) -> Scope<'d> {
        let mut scope =
            self.variables.iter().fold(self.scope.at_depth(self.dice.pick(&[0, 1])), |scope, it| primed(&scope, it));
        scope.may_prime = true;
        scope
    }

    fn claim(&mut self, keyword: &str, name: &str, body: &str) -> Claim {
        self.define(name, body);
        Claim { keyword: keyword.into(), name: name.into() }
    }

    fn claims(&mut self) -> Vec<Claim> {
        let (dice, mut count) = (self.dice, 0);
        let mut claims = dice.several(1, 3, || {
            count += 1;
            self.claim(
                "INVARIANT",
                &format!("Safe{count}"),
                &self.scope.at_depth(dice.pick(&[0, 0, 1])).claim(2 + dice.below(2)),
            )
        });
        claims.extend(dice.maybe(8, || {
            let typed = self.variables.iter().filter(|it| it.of.has_universe());
            let typed = typed.map(|it| format!("{} \\in {}", it.name, it.of.universe()));
            self.claim("INVARIANT", "Typed", &bullets("/\\", typed.chain(["vars = vars".into()])))
        }));
        claims.extend(dice.maybe(3, || {
            let subscript = if dice.one_in(2) { dice.pick(&self.variables).name } else { "vars".into() };
            self.claim("PROPERTY", "Steps", &format!("[][{}]_{subscript}", self.on_steps().claim(2)))
        }));
        claims
    }

    /// The parts of a config that change what is searched.
    fn reductions(&mut self) {
        let dice = self.dice;
        let constraint = dice.maybe(6, || ("CONSTRAINT", "Inside", self.scope.claim(1)));
        let action_constraint = dice.maybe(10, || ("ACTION_CONSTRAINT", "Allowed", self.on_steps().claim(1)));
        let symmetry = dice.maybe(24, || ("SYMMETRY", "Alike", "Permutations(Procs)".into()));
        let view = || ("VIEW", "Seen", format!("<<{}, {}>>", names(&self.variables[1..]), self.scope.test()));
        let view = dice.maybe(12, view);
        for (keyword, name, body) in [constraint, action_constraint, symmetry, view].into_iter().flatten() {
            self.define(name, &body);
            writeln!(self.config, "{keyword} {name}").unwrap();
        }
        if !dice.one_in(5) {
            self.config += "CHECK_DEADLOCK FALSE\n";
        }
    }
}

fn scope_of<'d>(dice: &'d Dice, variables: &[Variable], risky: bool, style: Style) -> Scope<'d> {
    let mut scope = Scope::new(dice, 1, risky);
    scope.style = style;
    variables.iter().fold(scope, |scope, it| scope.with(&it.name, &[], &it.of, Level::State))
}

fn variables(dice: &Dice) -> Vec<Variable> {
    let usual = [
        Int,
        Int,
        Bool,
        Proc.to(&Str),
        Msg.set(),
        Msg.bag(),
        Index.to(&Int),
        Int.set(),
        Proc.set(),
        Inbox,
        Proc.to(&Int.set()),
        Index.to(&Msg),
        Int.seq(),
        Int.partly_to(&Int),
    ];
    let mut types = dice.several(2, 4, || match dice.one_in(5) {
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

pub fn bullets(bullet: &str, items: impl IntoIterator<Item = String>) -> String {
    let line = |item| format!("\n  {bullet} {item}");
    items.into_iter().map(line).collect()
}
