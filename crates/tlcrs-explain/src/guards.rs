//! Why an action cannot be taken: the first guard that is false on each way through it.

use indexmap::IndexMap;
use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Builtin, ExprKind, Level};
use tlcrs_system::ActionLabel;
use tlcrs_value::{Datum, deeper};

use crate::probe::{Probe, Scene, StepKind};
use crate::section::{Point, Section, Topic, Witnesses};
use crate::wording::enumeration;

/// So many ways through one action are followed.
const MOST_WAYS: usize = 100;
/// So many instances of one action or quantifier are followed.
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
#[derive(Clone, Default)]
pub(crate) struct Way<'p> {
    /// The innermost action that it has entered before any guard.
    pub action: String,
    pub state: usize,
    /// The conjuncts so far. Together they take a step.
    pub passed: Vec<Piece<'p>>,
    pub witnesses: Witnesses,
    /// The place of the conjunct that it has reached in each conjunction, outermost first.
    pub progress: Vec<usize>,
}

/// An action, and what blocks it.
pub(crate) type Blocked = (String, Point);

impl<'p> Probe<'_, 'p> {
    pub(crate) fn deadlock(&mut self) -> Vec<Section> {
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
    pub(crate) fn guards(&mut self, actions: &[(Piece<'p>, ActionLabel)], state: usize) -> Vec<Point> {
        let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
        actions.iter().for_each(|action| kinds.entry(action.1.span).or_default().push(action));
        let mut blocked = Vec::new();
        for kind in kinds.values() {
            for (piece, label) in kind.iter().take(MOST_ALIKE).copied() {
                let mut own = Vec::new();
                if self.takes(std::slice::from_ref(piece), state, StepKind::Any) == Some(false) {
                    let way = Way { action: label.to_string(), state, ..Way::default() };
                    self.blockers(piece, way, &mut own);
                }
                own.iter_mut().for_each(|(_, point)| point.witnesses.retain(|known| !label.arguments.contains(known)));
                blocked.append(&mut own);
            }
            blocked.extend(left_out(&kind[0].1.name, kind.len(), MOST_ALIKE));
        }
        merged(blocked)
    }

    /// Adds the reasons why a piece allows no step after what the way has passed.
    pub(crate) fn blockers(&mut self, piece: &Piece<'p>, mut way: Way<'p>, out: &mut Vec<Blocked>) {
        if out.len() >= MOST_WAYS {
            return;
        }
        self.add_witnesses(piece, &mut way.witnesses);
        self.furthest = way.progress.clone().max(std::mem::take(&mut self.furthest));
        let scene = Scene { after: self.action(&way.passed), ..Scene::at(way.state) };
        if self.compiler.level(piece) <= Level::State {
            return out.push((way.action, self.culprit(piece, scene, Some(false), way.witnesses)));
        }
        let Some(branches) = self.branches(piece, scene, &mut way).filter(|branches| !branches.is_empty()) else {
            return out.push((way.action, self.dead_end(piece, scene, way.witnesses)));
        };
        if way.passed.is_empty() && matches!(piece.expr.kind, ExprKind::Apply(..)) {
            way.action = self.one_line(piece, false);
        }
        let is_quantifier = matches!(piece.expr.kind, ExprKind::Bind(..));
        for branch in branches.iter().take(if is_quantifier { MOST_ALIKE } else { MOST_WAYS }) {
            deeper(|| self.blockers(branch, way.clone(), out));
        }
        out.extend(left_out(&way.action, branches.len(), MOST_ALIKE).filter(|_| is_quantifier));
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
        for (place, conjunct) in conjuncts.into_iter().enumerate() {
            way.passed.push(conjunct);
            if !self.takes(&way.passed, way.state, StepKind::Any)? {
                way.progress.push(place);
                return way.passed.pop().map(|blocked| vec![blocked]);
            }
        }
        None
    }

    /// An action with nothing inside it to blame: a choice from an empty set, or a test of the next state.
    pub(crate) fn dead_end(&mut self, piece: &Piece<'p>, scene: Scene<'p>, witnesses: Witnesses) -> Point {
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

pub(crate) fn left_out(action: &str, instances: usize, shown: usize) -> Option<Blocked> {
    let rest = instances.checked_sub(shown).filter(|&rest| rest > 0)?;
    Some((action.to_owned(), Point { text: format!("{rest} more instances are left out"), ..Point::default() }))
}

/// One point for all the actions that the same false guard blocks, with the witnesses that they share.
pub(crate) fn merged(blocked: Vec<Blocked>) -> Vec<Point> {
    let mut points: IndexMap<_, (Vec<String>, Point)> = IndexMap::new();
    for (action, point) in blocked {
        let values: Vec<Datum> = point.terms.iter().map(|term| term.value.clone()).collect();
        let witnesses = point.witnesses.clone();
        let (actions, first) = points.entry((point.span, point.text.clone(), values)).or_insert((Vec::new(), point));
        first.witnesses.retain(|witness| witnesses.contains(witness));
        if !actions.contains(&action) {
            actions.push(action);
        }
    }
    let named = |(actions, point): (Vec<String>, Point)| Point {
        text: format!("{}: {}", enumeration(actions), point.text),
        calls: Vec::new(),
        ..point
    };
    points.into_values().map(named).collect()
}
