//! Explains an endless behaviour: the instance of the property that it violates, how it meets each
//! fairness condition, and the actions that it neglects.

use std::ops::Range;

use tlcrs_eval::Root;
use tlcrs_eval::Subject;
use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Builtin, Closing, ExprKind, Level};
use tlcrs_system::Shape;
use tlcrs_value::{Datum, deeper};

use crate::probe::{Probe, Scene, StepKind};
use crate::section::{Point, Section, Topic, Witnesses};
use crate::wording::enumeration;

/// So many of the disjuncts of a property are explained, each of which must be false.
const MOST_ALTERNATIVES: usize = 4;
/// The guards of so many disabled fair actions are shown.
const MOST_EXCUSES: usize = 4;

/// The indices of the states that repeat for ever. They end the trace.
#[derive(Clone)]
struct Cycle(Range<usize>);

/// Where the action of a fairness condition is enabled, and where it is taken, in the cycle.
struct Fairness {
    strong: bool,
    enabled: Vec<usize>,
    disabled: Vec<usize>,
    taken: Option<usize>,
}

impl Cycle {
    fn scene<'p>(&self, state: usize) -> Scene<'p> {
        Scene::step(state, if state + 1 < self.0.end { state + 1 } else { self.0.start })
    }

    /// The states that come at or after one.
    fn from(&self, state: usize) -> impl Iterator<Item = usize> + use<> {
        (state..self.0.end).chain(self.0.start..state)
    }

    /// For each state, whether one at or after it has this truth.
    fn ever(&self, truths: &[bool], wanted: bool) -> Vec<bool> {
        let last = truths.iter().rposition(|&truth| truth == wanted);
        (0..truths.len()).map(|state| last.is_some_and(|last| last >= state.min(self.0.start))).collect()
    }
}

impl Fairness {
    fn holds(&self) -> bool {
        self.taken.is_some() || if self.strong { self.enabled.is_empty() } else { !self.disabled.is_empty() }
    }
}

impl<'p> Probe<'_, 'p> {
    pub(crate) fn lasso(&mut self, subjects: &[&Subject], back: Option<usize>) -> Vec<Section> {
        let cycle = Cycle(back.unwrap_or(self.trace.len() - 1)..self.trace.len());
        let mut sections = Vec::new();
        let mut explained = Vec::new();
        for subject in subjects {
            if !explained.contains(&&subject.listed_as) {
                explained.push(&subject.listed_as);
                sections.extend(self.property(subject, &cycle));
            }
        }
        let conditions = self.specification().into_iter().filter(|(shape, _)| matches!(shape, Shape::Other));
        let conditions: Vec<_> = conditions.map(|(_, piece)| piece).collect();
        let points = sections.iter().flat_map(|section| &section.points);
        let involved: Vec<Datum> = points.flat_map(|point| &point.witnesses).map(|(_, value)| value.clone()).collect();
        sections.extend(self.fairness_sections(&conditions, &involved, &cycle));
        sections.extend(self.neglected(&cycle, back.is_none(), conditions.is_empty()));
        sections
    }

    fn property(&mut self, subject: &Subject, cycle: &Cycle) -> Option<Section> {
        let mut candidates = self.candidates(subject).into_iter();
        let piece = candidates.find(|piece| self.truths(piece, cycle).is_some_and(|truths| !truths[0]))?;
        let mut points = Vec::new();
        self.unmet(&piece, 0, cycle, Vec::new(), &mut points);
        let name = subject.listed_as.as_deref().unwrap_or("the property");
        Section::new(Topic::Why, format!("Why {name} is false of this behaviour"), points)
    }

    /// Explains a formula that is false of the behaviour from a state on.
    fn unmet(
        &mut self,
        piece: &Piece<'p>,
        state: usize,
        cycle: &Cycle,
        mut witnesses: Witnesses,
        out: &mut Vec<Point>,
    ) -> Option<()> {
        use Builtin::*;
        self.add_witnesses(piece, &mut witnesses);
        if self.compiler.level(piece) < Level::Temporal {
            let point = self.culprit(piece, cycle.scene(state), Some(false), witnesses);
            out.push(Point { text: format!("In state {}, {}", state + 1, point.text), ..point });
            return Some(());
        }
        let mut say = |text| {
            out.push(Point { text, span: Some(piece.expr.span), witnesses: witnesses.clone(), ..Point::default() });
        };
        let (number, last) = (state + 1, cycle.0.end - 1);
        let causes: Vec<(Piece<'p>, usize)> = match &piece.expr.kind {
            ExprKind::Builtin(Always, args) => {
                let operand = piece.part(&args[0]);
                let truths = self.truths(&operand, cycle)?;
                vec![(operand, cycle.from(state).find(|&state| !truths[state])?)]
            }
            ExprKind::Builtin(Eventually, args) => {
                let goal = piece.part(&args[0]);
                let how = if self.compiler.level(&goal) == Level::Temporal { "of the behaviour " } else { "" };
                say(format!("{} is never true {how}from state {number} on", self.quoted(&goal, false)));
                vec![(goal, last)]
            }
            ExprKind::Builtin(LeadsTo, args) => {
                let (trigger, goal) = (piece.part(&args[0]), piece.part(&args[1]));
                let (triggered, reached) = (self.truths(&trigger, cycle)?, self.truths(&goal, cycle)?);
                let answered = cycle.ever(&reached, true);
                let number = cycle.from(state).find(|&state| triggered[state] && !answered[state])? + 1;
                let (trigger, wanted) = (self.quoted(&trigger, false), self.quoted(&goal, false));
                say(format!("{trigger} is true in state {number}, and {wanted} is never true from there on"));
                vec![(goal, last)]
            }
            ExprKind::Builtin(Implies, args) => {
                say(format!("{} is true at state {number}", self.quoted(&piece.part(&args[0]), false)));
                vec![(piece.part(&args[1]), state)]
            }
            ExprKind::Closed(Closing::WeakFairness | Closing::StrongFairness, ..) => {
                let enabled = states(&self.fairness(piece, cycle)?.enabled);
                say(format!("Its action is enabled in {enabled}, and the cycle never takes it"));
                Vec::new()
            }
            _ => match self.junction(piece, cycle.scene(state)) {
                Some((true, parts)) => {
                    let is_false = |part: &Piece<'p>| self.truths(part, cycle).is_some_and(|truths| !truths[state]);
                    vec![(parts.into_iter().find(is_false)?, state)]
                }
                Some((false, parts)) => parts.into_iter().take(MOST_ALTERNATIVES).map(|part| (part, state)).collect(),
                None => {
                    say(format!("{} is false from state {number} on", self.quoted(piece, false)));
                    Vec::new()
                }
            },
        };
        causes.iter().try_for_each(|(part, state)| deeper(|| self.unmet(part, *state, cycle, witnesses.clone(), out)))
    }

    /// The parts of a temporal formula, and whether all of them must hold or only one.
    fn junction(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<(bool, Vec<Piece<'p>>)> {
        match &piece.expr.kind {
            ExprKind::Builtin(junction @ (Builtin::And | Builtin::Or), items) => {
                Some((*junction == Builtin::And, items.iter().map(|item| piece.part(item)).collect()))
            }
            ExprKind::Bind(form, bounds, body) => {
                Some((*form == Binding::ForAll, self.instances(piece, bounds, body, scene)?))
            }
            ExprKind::Builtin(Builtin::If, _) | ExprKind::Case(..) => {
                Some((true, vec![self.chosen_arm(piece, scene)?.1]))
            }
            _ => Some((true, vec![self.compiler.unfolded(piece)?])),
        }
    }

    /// The truth of a formula of the behaviour from each of its states on.
    fn truths(&mut self, piece: &Piece<'p>, cycle: &Cycle) -> Option<Vec<bool>> {
        use Builtin::*;
        let all = 0..cycle.0.end;
        if self.compiler.level(piece) < Level::Temporal {
            let root = self.lowered(piece)?;
            return self.truths_of(root, all, cycle);
        }
        let not = |truths: Vec<bool>| truths.into_iter().map(|truth| !truth).collect::<Vec<_>>();
        let both = |a: &[bool], b: &[bool], join: fn(bool, bool) -> bool| -> Vec<bool> {
            a.iter().zip(b).map(|(&a, &b)| join(a, b)).collect()
        };
        let mut of = |expr| deeper(|| self.truths(&piece.part(expr), cycle));
        Some(match &piece.expr.kind {
            ExprKind::Builtin(Not, args) => not(of(&args[0])?),
            ExprKind::Builtin(Always, args) => not(cycle.ever(&of(&args[0])?, false)),
            ExprKind::Builtin(Eventually, args) => cycle.ever(&of(&args[0])?, true),
            ExprKind::Builtin(Implies, args) => both(&of(&args[0])?, &of(&args[1])?, |a, b| !a || b),
            ExprKind::Builtin(Equivalent, args) => both(&of(&args[0])?, &of(&args[1])?, |a, b| a == b),
            ExprKind::Builtin(LeadsTo, args) => {
                let answered = both(&of(&args[0])?, &cycle.ever(&of(&args[1])?, true), |a, b| !a || b);
                not(cycle.ever(&answered, false))
            }
            ExprKind::Builtin(If, _) | ExprKind::Case(..) => {
                let at = |state| {
                    let (_, arm) = self.chosen_arm(piece, cycle.scene(state))?;
                    Some(deeper(|| self.truths(&arm, cycle))?[state])
                };
                all.map(at).collect::<Option<_>>()?
            }
            ExprKind::Closed(..) => vec![self.fairness(piece, cycle)?.holds(); all.len()],
            _ => {
                let (conjunctive, parts) = self.junction(piece, Scene::default())?;
                let join: fn(bool, bool) -> bool = if conjunctive { |a, b| a && b } else { |a, b| a || b };
                let add = |sum: Vec<bool>, part| Some(both(&sum, &deeper(|| self.truths(part, cycle))?, join));
                parts.iter().try_fold(vec![conjunctive; all.len()], add)?
            }
        })
    }

    fn truths_of(&mut self, root: Root<'p>, states: Range<usize>, cycle: &Cycle) -> Option<Vec<bool>> {
        states.map(|state| self.test(root, cycle.scene(state))).collect()
    }

    fn fairness(&mut self, piece: &Piece<'p>, cycle: &Cycle) -> Option<Fairness> {
        let ExprKind::Closed(closing @ (Closing::WeakFairness | Closing::StrongFairness), instance, args) =
            &piece.expr.kind
        else {
            return None;
        };
        let enabled = tlcrs_system::enabled(&mut self.compiler, piece, *instance, &args[0], &args[1]);
        let taken = tlcrs_system::changing(&mut self.compiler, piece, &args[0], &args[1]);
        let truths = self.truths_of(enabled, cycle.0.clone(), cycle)?;
        let (enabled, disabled) = cycle.0.clone().partition(|state| truths[state - cycle.0.start]);
        let taken = cycle.0.clone().find(|&state| self.test(taken, cycle.scene(state)) == Some(true));
        Some(Fairness { strong: *closing == Closing::StrongFairness, enabled, disabled, taken })
    }

    /// Says of each fairness condition why the cycle satisfies it, then why those that it finds disabled are so.
    /// If some conditions are about the values that the failure involves, only those get their guards shown.
    fn fairness_sections(&mut self, conditions: &[Piece<'p>], involved: &[Datum], cycle: &Cycle) -> Vec<Section> {
        let is_foreign = |piece: &Piece<'p>| {
            let mut witnesses = Vec::new();
            self.add_witnesses(piece, &mut witnesses);
            witnesses.first().map(|_| witnesses.iter().all(|(_, value)| !involved.contains(value)))
        };
        let foreign: Vec<Option<bool>> = conditions.iter().map(is_foreign).collect();
        let has_focus = foreign.contains(&Some(false));
        let (mut points, mut excuses) = (Vec::new(), Vec::new());
        for (piece, foreign) in conditions.iter().zip(foreign) {
            let fairness = self.fairness(piece, cycle);
            let how = fairness.as_ref().map_or("it holds".to_owned(), |fairness| satisfied(fairness, cycle));
            let text = format!("{}: {how}", self.quoted(piece, false));
            points.push(Point { text, span: Some(piece.expr.span), ..Point::default() });
            if let (Some(Fairness { taken: None, disabled, .. }), ExprKind::Closed(_, _, args)) =
                (fairness, &piece.expr.kind)
                && let Some(&state) = disabled.first()
                && excuses.len() < MOST_EXCUSES
                && !(has_focus && foreign == Some(true))
            {
                let action = piece.part(&args[0]);
                let title = format!("Why {} is disabled in state {}", self.quoted(&action, false), state + 1);
                let parts = self.disjuncts(&action, "Action");
                let mut guards = self.guards(&parts, state);
                for (part, label) in &parts {
                    if self.takes(std::slice::from_ref(part), state, StepKind::Any) == Some(true) {
                        let subscript = self.quoted(&piece.part(&args[1]), false);
                        let text = format!("{label}: its steps leave {subscript} unchanged, so they do not count");
                        guards.push(Point { text, span: Some(label.span), ..Point::default() });
                    }
                }
                excuses.extend(Section::new(Topic::Guards, title, guards));
            }
        }
        Section::new(Topic::Fairness, "Why this behaviour is fair", points).into_iter().chain(excuses).collect()
    }

    /// The actions that could change the state somewhere in the cycle, and that it never takes.
    fn neglected(&mut self, cycle: &Cycle, stutters: bool, is_unfair: bool) -> Vec<Section> {
        let mut points = Vec::new();
        for (piece, label) in self.actions() {
            let Some(action) = self.action(std::slice::from_ref(&piece)) else { break };
            let enabled: Vec<_> = cycle
                .0
                .clone()
                .filter(|&state| self.has_step(action, state, StepKind::Changing) == Some(true))
                .collect();
            let Some(step) = (!enabled.is_empty()).then(|| self.lowered(&piece)).flatten() else { continue };
            if stutters || enabled.iter().all(|&state| self.test(step, cycle.scene(state)) != Some(true)) {
                let text = format!("{label} is enabled in {}", states(&enabled));
                points.push(Point { text, span: Some(label.source), ..Point::default() });
            }
        }
        let has_points = !points.is_empty();
        let title =
            if stutters { "Enabled actions that have no fairness" } else { "Actions that the cycle never takes" };
        let advice = match (is_unfair, has_points, stutters) {
            (_, false, false) => None,
            (_, false, true) => Some("No action can change the last state, so no fairness condition would help."),
            (true, ..) if self.compiler.model.config.specification.is_none() => Some(
                "INIT and NEXT allow a behaviour to stop at any state. Check a SPECIFICATION with fairness, \
                 such as `Init /\\ [][Next]_vars /\\ WF_vars(Next)`.",
            ),
            (false, _, true) => Some(
                "The behaviour may stop here because no fair action is enabled. Either a step has left one of \
                 their guards false by mistake, or one of the enabled actions needs `WF_vars` too.",
            ),
            (.., true) => Some("If one of these actions must happen in the end, conjoin `WF_vars` of it to the spec."),
            _ => Some(
                "If one of these actions must happen in the end, conjoin `WF_vars` of it to the spec, \
                 or `SF_vars` if it is enabled only now and then.",
            ),
        };
        let hint = advice.map(|advice| Section::hint(advice.to_owned(), None));
        Section::new(Topic::Neglected, title, points).into_iter().chain(hint).collect()
    }
}

fn satisfied(fairness: &Fairness, cycle: &Cycle) -> String {
    match fairness.taken {
        Some(state) => format!("the cycle takes it, on the step from state {}", state + 1),
        None if !fairness.holds() => "it holds only up to the VIEW, under which the cycle closes".to_owned(),
        None if fairness.enabled.is_empty() && cycle.0.len() > 1 => "it is disabled throughout the cycle".to_owned(),
        None if fairness.enabled.is_empty() => format!("it is disabled in {}", states(&fairness.disabled)),
        None => format!(
            "it is disabled in {}, which is enough for WF. SF would force it, as it is enabled in {}",
            states(&fairness.disabled),
            states(&fairness.enabled)
        ),
    }
}

/// `state 3`, `states 3 and 4`
fn states(indices: &[usize]) -> String {
    let noun = if indices.len() == 1 { "state" } else { "states" };
    format!("{noun} {}", enumeration(indices.iter().map(|index| index + 1)))
}
