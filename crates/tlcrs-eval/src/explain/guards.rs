//! Why an action cannot be taken: the first guard that is false on each way through it.

use tlcrs_model::{Binding, Builtin, ExprKind, Level};
use tlcrs_value::{Datum, deeper};

use super::culprit::Witnesses;
use super::probe::{Probe, Scene, StepKind};
use super::{Point, Section, Topic};
use crate::ActionLabel;
use crate::lower::scope::Piece;

/// So many ways through one action are followed.
const MOST_WAYS: usize = 8;
/// So many actions that differ only in their arguments are explained.
const MOST_ALIKE: usize = 6;
/// Values and names that specs use for "there is nothing left to do".
const FINAL_WORDS: [&str; 14] = [
    "done",
    "finished",
    "terminated",
    "complete",
    "completed",
    "end",
    "ended",
    "halt",
    "halted",
    "stopped",
    "final",
    "committed",
    "aborted",
    "decided",
];

/// One way into an action.
#[derive(Clone)]
struct Way<'p> {
    state: usize,
    /// The conjuncts so far. Together they take a step.
    passed: Vec<Piece<'p>>,
    witnesses: Witnesses,
}

impl<'p> Probe<'_, 'p> {
    pub(super) fn deadlock(&mut self) -> Vec<Section> {
        let last = self.trace.len() - 1;
        let actions = self.actions();
        let points = self.guards(&actions, last);
        let hint = self.sign_of_termination(last, &points).map(|sign| {
            let text = format!(
                "This looks like normal termination: {sign}. If the system may stop here, add a disjunct such as \
                 `Finished /\\ UNCHANGED vars` to the next-state action, where `Finished` says that all is done. \
                 `CHECK_DEADLOCK FALSE` in the config, or -deadlock, turns the whole check off."
            );
            Section::hint(text, None)
        });
        let title = format!("Why no action is enabled in state {}", last + 1);
        Section::new(Topic::Guards, title, points).into_iter().chain(hint).collect()
    }

    /// The false guards of those actions that are disabled in a state.
    pub(super) fn guards(&mut self, actions: &[(Piece<'p>, ActionLabel)], state: usize) -> Vec<Point> {
        // Alike actions go together, in the order in which each kind first comes.
        let mut kinds: Vec<Vec<&(Piece<'p>, ActionLabel)>> = Vec::new();
        for action in actions {
            match kinds.iter_mut().find(|kind| kind[0].1.span == action.1.span) {
                Some(kind) => kind.push(action),
                None => kinds.push(vec![action]),
            }
        }
        let mut points = Vec::new();
        for kind in kinds {
            for (piece, label) in kind.iter().take(MOST_ALIKE).copied() {
                let mut own = Vec::new();
                if self.takes(std::slice::from_ref(piece), state, StepKind::Any) == Some(false) {
                    self.blockers(piece, Way { state, passed: Vec::new(), witnesses: Vec::new() }, &mut own);
                }
                for mut point in own {
                    point.witnesses.retain(|witness| !label.arguments.contains(witness));
                    points.push(Point { text: format!("{label}: {}", point.text), ..point });
                }
            }
            if let Some(rest @ 1..) = kind.len().checked_sub(MOST_ALIKE) {
                let text = format!("{}: {rest} more instances are left out", kind[0].1.name);
                points.push(Point { text, ..Point::default() });
            }
        }
        points
    }

    /// Adds the reasons why a piece allows no step after what the way has passed.
    fn blockers(&mut self, piece: &Piece<'p>, mut way: Way<'p>, out: &mut Vec<Point>) {
        if out.len() >= MOST_WAYS {
            return;
        }
        self.add_witnesses(piece, &mut way.witnesses);
        let scene = Scene { after: self.action(&way.passed), ..Scene::at(way.state) };
        let is_guard = self.compiler.level(piece) <= Level::State;
        let branches = if is_guard { None } else { self.branches(piece, scene, &mut way) };
        match branches {
            Some(branches) if !branches.is_empty() => {
                branches.iter().for_each(|branch| deeper(|| self.blockers(branch, way.clone(), out)));
            }
            _ if is_guard => out.push(self.culprit(piece, scene, Some(false), way.witnesses)),
            _ => out.push(self.dead_end(piece, scene, way.witnesses)),
        }
    }

    /// The parts of a blocked action that are each blocked too.
    fn branches(&mut self, piece: &Piece<'p>, scene: Scene<'p>, way: &mut Way<'p>) -> Option<Vec<Piece<'p>>> {
        let conjuncts = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::And, items) => items.iter().map(|item| piece.part(item)).collect(),
            ExprKind::Bind(Binding::ForAll, bounds, body) => self.instances(piece, bounds, body, scene)?,
            ExprKind::Builtin(Builtin::Or, items) => return Some(items.iter().map(|item| piece.part(item)).collect()),
            ExprKind::Bind(Binding::Exists, bounds, body) => return self.instances(piece, bounds, body, scene),
            ExprKind::Builtin(Builtin::Implies, args) => return Some(vec![piece.part(&args[1])]),
            ExprKind::Builtin(Builtin::If, _) | ExprKind::Case(..) => {
                return Some(vec![self.chosen_arm(piece, scene)?.1]);
            }
            _ => return Some(vec![self.unfolded(piece)?]),
        };
        for conjunct in conjuncts {
            way.passed.push(conjunct);
            if !self.takes(&way.passed, way.state, StepKind::Any)? {
                return way.passed.pop().map(|blocked| vec![blocked]);
            }
        }
        None
    }

    /// An action with nothing inside it to blame: a choice from an empty set, or a test of the next state.
    fn dead_end(&mut self, piece: &Piece<'p>, scene: Scene<'p>, witnesses: Witnesses) -> Point {
        let sets: Vec<_> = match &piece.expr.kind {
            ExprKind::Bind(Binding::Exists, bounds, _) => bounds.iter().flat_map(|bound| &bound.domain).collect(),
            ExprKind::Builtin(Builtin::In, args) => vec![&args[1]],
            _ => Vec::new(),
        };
        let mut sets = sets.into_iter().map(|set| piece.part(set));
        let is_empty =
            |set: &Piece<'p>| self.value(set, scene).is_some_and(|value| Datum::of(value) == Datum::Set(Vec::new()));
        let Some(set) = sets.find(is_empty) else {
            return self.culprit(piece, scene, Some(false), witnesses);
        };
        let text = format!("there is nothing to choose from {}", self.quoted(&set, false));
        Point {
            text,
            span: Some(set.expr.span),
            witnesses,
            terms: self.terms(&set, scene, &mut Default::default()),
            ..Point::default()
        }
    }

    /// What suggests that the system has finished, and is not stuck.
    fn sign_of_termination(&mut self, state: usize, guards: &[Point]) -> Option<String> {
        let variables = self.variables(state);
        let is_final_word = |word: &str| FINAL_WORDS.contains(&word.to_lowercase().as_str());
        for (name, value) in &variables {
            let is_final = |leaf: &Datum| match leaf {
                Datum::Str(word) | Datum::ModelValue(word) => is_final_word(word),
                other => *other == Datum::Bool(true) && is_final_word(name),
            };
            let leaves: Vec<_> = match value {
                Datum::Function(entries) => entries.iter().map(|(_, leaf)| leaf).collect(),
                Datum::Tuple(items) => items.iter().collect(),
                leaf => vec![leaf],
            };
            if !leaves.is_empty() && leaves.into_iter().all(is_final) {
                return Some(format!("`{name}` is `{value}`"));
            }
        }
        let sources = &self.compiler.model.sources;
        let is_bound = |guard: &Point| {
            let text = guard.span.map_or("", |span| sources.snippet(span));
            text.split_whitespace().any(|word| ["<", "<=", "=<", "\\leq", "≤"].contains(&word))
        };
        (state > 0 && !guards.is_empty() && guards.iter().all(is_bound))
            .then(|| "every action has reached a bound".into())
    }
}
