//! Temporal properties of random graphs, written in TLA+ and judged by trying every short lasso.
//!
//! A node is a state of the two bits `hi` and `lo`. A reported counterexample must be one, and
//! where none is reported there must be no short one.

use tlcrs::{Cycle, Outcome, Value, Verdict};

use crate::dice::Dice;
use crate::model::{MOST_STATES, Model, summary};

const NODES: usize = 4;
const ACTIONS: usize = 3;
const LONGEST_LASSO: usize = 6;

/// A bit for each node.
type Nodes = u8;

#[derive(Clone)]
struct Action {
    text: String,
    successors: [Nodes; NODES],
}

/// The text of a subscript, and the bits of a node that it holds.
type Subscript = (&'static str, usize);
const SUBSCRIPTS: [Subscript; 5] = [("vars", 3), ("<<lo, hi>>", 3), ("hi", 2), ("lo", 1), ("(Node)", 3)];

#[derive(Clone)]
enum Meaning {
    At(Nodes),
    Step([Nodes; NODES]),
    Not(Box<Meaning>),
    Or(Box<Meaning>, Box<Meaning>),
    Eventually(Box<Meaning>),
}

struct Formula {
    text: String,
    meaning: Meaning,
}

impl Meaning {
    fn not(self) -> Self {
        Self::Not(self.into())
    }

    fn or(self, other: Self) -> Self {
        Self::Or(self.into(), other.into())
    }

    fn and(self, other: Self) -> Self {
        self.not().or(other.not()).not()
    }

    fn eventually(self) -> Self {
        Self::Eventually(self.into())
    }

    fn always(self) -> Self {
        self.not().eventually().not()
    }

    /// The positions of a lasso from which it holds, a bit for each.
    fn positions(&self, path: &[usize], back: usize) -> u128 {
        let such_that = |holds: &dyn Fn(usize) -> bool| (0..path.len()).filter(|&at| holds(at)).map(|at| 1 << at).sum();
        let next = |at: usize| *path.get(at + 1).unwrap_or(&path[back]);
        match self {
            Self::At(nodes) => such_that(&|at| has(*nodes, path[at])),
            Self::Step(successors) => such_that(&|at| has(successors[path[at]], next(at))),
            Self::Not(inner) => inner.positions(path, back) ^ ((1 << path.len()) - 1),
            Self::Or(a, b) => a.positions(path, back) | b.positions(path, back),
            Self::Eventually(inner) => {
                let inner = inner.positions(path, back);
                such_that(&|at| inner >> at.min(back) != 0)
            }
        }
    }

    fn holds(&self, path: &[usize], back: usize) -> bool {
        self.positions(path, back) & 1 == 1
    }
}

fn has(nodes: Nodes, node: usize) -> bool {
    nodes >> node & 1 == 1
}

fn those(fits: impl Fn(usize) -> bool) -> Nodes {
    (0..NODES).filter(|&node| fits(node)).map(|node| 1 << node).sum()
}

fn listed(nodes: Nodes) -> String {
    let members = (0..NODES).filter(|&node| has(nodes, node));
    let members: Vec<_> = members.map(|node| node.to_string()).collect();
    format!("{{{}}}", members.join(", "))
}

impl Action {
    fn draw(dice: &Dice) -> Self {
        let edges = dice.several(1, 5, || (dice.below(NODES), dice.below(NODES)));
        let successors = std::array::from_fn(|from| those(|to| edges.contains(&(from, to))));
        let written = |spell: &dyn Fn(usize, usize) -> String, separator| {
            let edges: Vec<_> = edges.iter().map(|&(from, to)| spell(from, to)).collect();
            edges.join(separator)
        };
        let bit = |name: &str, from: usize, to: usize| match from == to {
            true => format!("UNCHANGED {name}"),
            false => format!("{name}' = 1 - {name}"),
        };
        let by_bits = |from: usize, to: usize| {
            let (hi, lo) = (bit("hi", from / 2, to / 2), bit("lo", from % 2, to % 2));
            format!("(hi = {} /\\ lo = {} /\\ {hi} /\\ {lo})", from / 2, from % 2)
        };
        let pairs = written(&|from, to| format!("<<{from}, {to}>>"), ", ");
        let text = match dice.below(3) {
            0 => written(&by_bits, " \\/ "),
            1 => format!("\\E edge \\in {{{pairs}}} : Node = edge[1] /\\ Go(edge[2])"),
            _ => format!("hi' \\in 0..1 /\\ lo' \\in 0..1 /\\ <<Node, Node'>> \\in {{{pairs}}}"),
        };
        Self { text, successors }
    }

    fn or(&self, other: &Self) -> Self {
        Self {
            text: format!("({} \\/ {})", self.text, other.text),
            successors: std::array::from_fn(|at| self.successors[at] | other.successors[at]),
        }
    }

    /// The steps of `<<A>>_v`.
    fn changing(&self, bits: usize) -> [Nodes; NODES] {
        std::array::from_fn(|from| self.successors[from] & those(|to| (from ^ to) & bits != 0))
    }

    /// The steps of `[A]_v`.
    fn or_staying(&self, bits: usize) -> [Nodes; NODES] {
        std::array::from_fn(|from| self.successors[from] | those(|to| (from ^ to) & bits == 0))
    }

    fn fair(&self, strongly: bool, (subscript, bits): Subscript) -> Formula {
        let steps = self.changing(bits);
        let disabled = Meaning::At(those(|node| steps[node] == 0));
        let (keyword, excused) = match strongly {
            true => ("SF", disabled.always().eventually()),
            false => ("WF", disabled.eventually().always()),
        };
        Formula {
            text: format!("{keyword}_{subscript}({})", self.text),
            meaning: excused.or(Meaning::Step(steps).eventually().always()),
        }
    }
}

struct Graph<'d> {
    dice: &'d Dice,
    /// `A1`, `A2` and so on. Not all are part of Next.
    actions: Vec<Action>,
    next: Action,
    /// Whether to keep to the formulas that TLC can check.
    for_tlc: bool,
}

impl Graph<'_> {
    fn action(&self) -> Action {
        let dice = self.dice;
        let at = dice.below(ACTIONS);
        let (named, nodes) = (self.actions[at].clone(), dice.below(1 << NODES) as Nodes);
        match dice.below(9) {
            0..=2 => named,
            3 | 4 => self.next.clone(),
            5 => named.or(&dice.pick(&self.actions)),
            6 => Action { text: format!("Act({})", at + 1), ..named },
            7 => Action {
                text: format!("({} /\\ Node' \\in {})", named.text, listed(nodes)),
                successors: named.successors.map(|all| all & nodes),
            },
            _ => Action {
                text: format!("(Node \\in {} /\\ {})", listed(nodes), named.text),
                successors: std::array::from_fn(|n| named.successors[n] * u8::from(has(nodes, n))),
            },
        }
    }

    fn fairness(&self) -> Formula {
        let (strongly, subscript) = (self.dice.one_in(2), self.dice.pick(&SUBSCRIPTS));
        if !self.dice.one_in(6) {
            return self.action().fair(strongly, subscript);
        }
        let each = self.actions.iter().map(|it| it.fair(strongly, subscript));
        let keyword = if strongly { "SF" } else { "WF" };
        Formula {
            text: format!("(\\A k \\in 1..2 : {keyword}_{}(Act(k)))", subscript.0),
            meaning: each.take(2).map(|it| it.meaning).reduce(Meaning::and).unwrap(),
        }
    }

    fn predicate(&self) -> Formula {
        let (action, (subscript, bits)) = (self.action(), self.dice.pick(&SUBSCRIPTS));
        let nodes = self.dice.below(1 << NODES) as Nodes;
        let (text, nodes) = match self.dice.below(8) {
            0..=5 => (format!("(Node \\in {})", listed(nodes)), nodes),
            6 => (format!("(ENABLED {})", action.text), those(|node| action.successors[node] != 0)),
            _ => (format!("(ENABLED <<{}>>_{subscript})", action.text), those(|node| action.changing(bits)[node] != 0)),
        };
        let meaning = Meaning::At(nodes);
        Formula { text, meaning }
    }

    fn about_steps(&self) -> Formula {
        let (action, (subscript, bits)) = (self.action(), self.dice.pick(&SUBSCRIPTS));
        let taken = Meaning::Step(action.changing(bits)).eventually();
        let kept = Meaning::Step(action.or_staying(bits)).always();
        let action = action.text;
        let (text, meaning) = match self.dice.below(if self.for_tlc { 2 } else { 4 }) {
            0 => (format!("([]<><<{action}>>_{subscript})"), taken.always()),
            1 => (format!("(<>[][{action}]_{subscript})"), kept.eventually()),
            2 => (format!("(<><<{action}>>_{subscript})"), taken),
            _ => (format!("([][{action}]_{subscript})"), kept),
        };
        Formula { text, meaning }
    }

    /// With `steps`, it may speak of actions.
    fn formula(&self, depth: usize, steps: bool) -> Formula {
        self.dice.part(|| {
            let form = self.dice.below(if depth == 0 { 1 } else { 16 });
            let boolean = matches!(form, 8..=12);
            let inner = || self.formula(depth - 1, steps && (boolean || !self.for_tlc));
            let (a, b) = match form {
                1 if steps => return self.fairness(),
                2 if steps => return self.about_steps(),
                0..=2 => return self.predicate(),
                _ => (inner(), inner()),
            };
            let (x, y, a, b) = (a.text, b.text, a.meaning, b.meaning);
            let (text, meaning) = match form {
                3 => (format!("([]{x})"), a.always()),
                4 => (format!("(<>{x})"), a.eventually()),
                5 => (format!("([]<>{x})"), a.eventually().always()),
                6 => (format!("(<>[]{x})"), a.always().eventually()),
                7 => (format!("({x} ~> {y})"), a.not().or(b.eventually()).always()),
                8 => (format!("(~{x})"), a.not()),
                9 => (format!("({x} /\\ {y})"), a.and(b)),
                10 => (format!("({x} \\/ {y})"), a.or(b)),
                11 => (format!("({x} => {y})"), a.not().or(b)),
                12 if !self.for_tlc => {
                    let both = a.clone().and(b.clone());
                    (format!("({x} <=> {y})"), both.or(a.or(b).not()))
                }
                13 => {
                    let Formula { text, meaning } = self.predicate();
                    let meaning = meaning.clone().and(a).or(meaning.not().and(b));
                    (format!("(IF {text} THEN {x} ELSE {y})"), meaning)
                }
                14 => {
                    let reached = |node: usize| Meaning::At(1 << node).eventually();
                    let text = format!("(\\E n{depth} \\in 1..2 : {x} /\\ <>(Node = n{depth}))");
                    (text, a.and(reached(1).or(reached(2))))
                }
                _ => (format!("Often({x})"), a.eventually().always()),
            };
            Formula { text, meaning }
        })
    }
}

pub struct Question {
    pub model: Model,
    initial: Nodes,
    /// The steps of a behaviour, stuttering included.
    steps: [Nodes; NODES],
    fairness: Vec<Meaning>,
    property: Meaning,
}

impl Question {
    pub fn draw(dice: &Dice, for_tlc: bool) -> Self {
        let mut body = String::from(
            "EXTENDS Naturals\nVARIABLES hi, lo\nvars == <<hi, lo>>\nNode == 2 * hi + lo\n\
             Go(node) == hi' = node \\div 2 /\\ lo' = node % 2\nOften(F) == []<>F\n",
        );
        let mut actions = dice.several(ACTIONS, ACTIONS, || Action::draw(dice));
        for (action, number) in actions.iter_mut().zip(1..) {
            body += &format!("A{number} == {}\n", action.text);
            action.text = format!("A{number}");
        }
        body += "Act(which) == CASE which = 1 -> A1 [] which = 2 -> A2 [] OTHER -> A3\n";
        let both = actions[0].or(&actions[1]);
        let all = both.or(&actions[2]);
        let quantified = Action { text: "\\E which \\in 1..2 : Act(which)".into(), ..both.clone() };
        let mut next = dice.pick(&[both, quantified, all.clone(), all]);
        body += &format!("Next == {}\n", std::mem::replace(&mut next.text, "Next".into()));
        let steps = next.or_staying(3);
        let graph = Graph { dice, actions, next, for_tlc };

        let initial = 1 | dice.below(1 << NODES) as Nodes & dice.below(1 << NODES) as Nodes;
        let mut fairness = dice.several(0, 4, || graph.fairness());
        fairness.extend(dice.maybe(8, || {
            let Formula { text, meaning } = graph.formula(1, false);
            let (text, meaning) = (format!("[]<>{text}"), meaning.eventually().always());
            Formula { text, meaning }
        }));
        let conjuncts: String = fairness.iter().map(|it| format!(" /\\ {}", it.text)).collect();
        let property = graph.formula(dice.pick(&[1, 2, 2, 3]), true);
        let start = listed(initial);
        body += &format!("Init == hi \\in 0..1 /\\ lo \\in 0..1 /\\ Node \\in {start}\n");
        body += &format!("Spec == Init /\\ [][Next]_vars{conjuncts}\n");
        body += &format!("Claim == {}\n", property.text);

        let config = "SPECIFICATION Spec PROPERTY Claim CHECK_DEADLOCK FALSE\n".into();
        let outer = "VARIABLES hi, lo\nI == INSTANCE Inner\nSpec == I!Spec\nClaim == I!Claim\n";
        let (body, inner) = match dice.one_in(4) {
            true => (outer.into(), Some(body)),
            false => (body, None),
        };
        Self {
            model: Model { body, inner, config, claims: Vec::new() },
            initial,
            steps,
            fairness: fairness.into_iter().map(|it| it.meaning).collect(),
            property: property.meaning,
        }
    }

    fn is_refuted_by(&self, path: &[usize], back: usize) -> bool {
        has(self.steps[path[path.len() - 1]], path[back])
            && !self.property.holds(path, back)
            && self.fairness.iter().all(|fair| fair.holds(path, back))
    }

    /// A counterexample that starts with this path.
    fn refute(&self, path: &[usize]) -> Option<(Vec<usize>, usize)> {
        if let Some(back) = (0..path.len()).find(|&back| self.is_refuted_by(path, back)) {
            return Some((path.to_vec(), back));
        }
        let nexts = path.last().map_or(self.initial, |&last| self.steps[last]);
        let mut nexts = (0..NODES).filter(|&next| has(nexts, next) && path.len() < LONGEST_LASSO);
        nexts.find_map(|next| self.refute(&[path, &[next]].concat()))
    }

    fn judge(&self, outcome: &Outcome) -> Result<(), String> {
        let trace = match (&outcome.verdict, &outcome.trace) {
            (Verdict::Violated(_), Some(trace)) => trace,
            (Verdict::Ok, _) => {
                let missed = |lasso| Err(format!("missed the lasso {lasso:?}"));
                return self.refute(&[]).map_or(Ok(()), missed);
            }
            _ => return Err("gave no verdict".into()),
        };
        let node = |state: &tlcrs::State| {
            let bit = |name| usize::from(state.get(name) == Some(&Value::Int(1)));
            2 * bit("hi") + bit("lo")
        };
        let path: Vec<_> = trace.states.iter().map(node).collect();
        let is_behaviour = has(self.initial, path[0]) && path.windows(2).all(|step| has(self.steps[step[0]], step[1]));
        let refutes = match trace.cycle {
            Some(Cycle::Back { to, .. }) => self.is_refuted_by(&path, to),
            Some(_) => self.is_refuted_by(&path, path.len() - 1),
            // The safety part of a property is checked without regard to fairness.
            None => !self.property.holds(&path, path.len() - 1),
        };
        match is_behaviour && refutes {
            true => Ok(()),
            false => Err("gave a trace that is no counterexample".into()),
        }
    }
}

pub fn agrees_with_the_oracle(dice: &Dice) -> Result<(), String> {
    let question = Question::draw(dice, false);
    let outcome = question.model.check_in_all_modes(MOST_STATES)?;
    let blame = |fault| question.model.blame(&format!("{fault}: {}", summary(&outcome)));
    question.judge(&outcome).map_err(blame)
}
