//! Why a behaviour is none of an abstract spec: what the mapping makes of the step, and where each
//! abstract action fails to fit it.

use ahash::AHashSet;
use indexmap::IndexMap;
use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Body, Builtin, DefId, Expr, ExprKind, Level, MappedId, Model, Operator, VarId};
use tlcrs_system::operands;
use tlcrs_value::{Datum, deeper};

use crate::guards::merged;
use crate::probe::{Probe, Scene};
use crate::section::{Point, Section, Term, Topic, Witnesses};

/// So many instances of the abstract actions are looked at, and so many of each action are shown.
const MOST_ATTEMPTS: usize = 2_000;
const MOST_ALIKE: usize = 3;
/// So many false conjuncts are shown of an action whose guards hold.
const MOST_CONJUNCTS: usize = 3;

/// One instance of an abstract action, held against the step.
struct Attempt<'p> {
    /// The call that names it.
    action: String,
    witnesses: Witnesses,
    /// Its first false guard, or else the conjuncts that the step does not satisfy.
    faults: Vec<Piece<'p>>,
    fit: Fit,
    /// How many conjuncts the step does satisfy.
    satisfied: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    /// Only its guards are false.
    Forbidden,
    /// Its guards hold.
    Enabled,
    Neither,
}

/// The variables that some formulas mention.
#[derive(Default)]
struct Mentions<'p> {
    /// Each with one of its uses.
    mapped: IndexMap<MappedId, Piece<'p>>,
    concrete: IndexMap<VarId, Piece<'p>>,
    entered: AHashSet<DefId>,
}

/// Which of the names that are bound around a piece have values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Whole,
    /// The parameters of its definition, among which are those of its instance.
    Outer,
    Lost,
}

impl<'p> Probe<'_, 'p> {
    /// Explains a false `[Next]_vars` of an instance, or one that has several actions. Other action
    /// properties have a single false part, which says all.
    pub(crate) fn refinement(&mut self, step: &Piece<'p>, scene: Scene<'p>, title: &str) -> Option<Vec<Section>> {
        let [next, subscript] = operands(step, Builtin::StepOrStutter)? else { return None };
        let (next, subscript) = (step.part(next), step.part(subscript));
        let mut attempts = Vec::new();
        self.attempts(&next, scene, &self.one_line(&next, false), Witnesses::new(), &mut attempts);
        let mapping = self.mapping(&[subscript.clone(), next], scene);
        let names: AHashSet<&str> = attempts.iter().map(|attempt| &*attempt.action).collect();
        if mapping.is_none() && names.len() < 2 {
            return None;
        }
        let text = format!(
            "{} is false: the step changes {}, so it must be a step of one of the actions",
            self.quoted(step, false),
            self.quoted(&subscript, false)
        );
        let terms =
            if mapping.is_some() { Vec::new() } else { self.changes(&subscript, scene, &mut Default::default()) };
        let mut why = Point { text, span: Some(step.expr.span), terms, ..Point::default() };
        self.add_witnesses(step, &mut why.witnesses);
        let kind = if mapping.is_some() { "abstract actions" } else { "actions" };
        let mut sections = vec![Section::new(Topic::Why, title, vec![why]), mapping];
        for (fit, what) in [
            (Fit::Forbidden, "would make this step, but are not enabled"),
            (Fit::Enabled, "are enabled, but make another step"),
            (Fit::Neither, "are not enabled"),
        ] {
            let alike = attempts.extract_if(.., |attempt| attempt.fit == fit).collect();
            sections.push(self.nearest(alike, scene, format!("The {kind} that {what}")));
        }
        Some(sections.into_iter().flatten().collect())
    }

    /// The variables of instances that some formulas mention, each above those that it is made from.
    pub(crate) fn mapping(&mut self, formulas: &[Piece<'p>], scene: Scene<'p>) -> Option<Section> {
        let mut mentions = Mentions::default();
        formulas.iter().for_each(|formula| self.mentions(formula, Scope::Whole, &mut mentions));
        let mut points: Vec<_> =
            mentions.mapped.iter().filter_map(|(&id, usage)| self.mapped(id, usage, scene)).collect();
        points.sort_by_key(|point| std::cmp::Reverse(point.terms.len()));
        Section::new(Topic::Mapping, "The abstract variables, and the concrete ones behind them", points)
    }

    fn mentions(&mut self, piece: &Piece<'p>, scope: Scope, found: &mut Mentions<'p>) {
        let model = self.compiler.model;
        let mut scope = scope;
        match piece.expr.kind {
            ExprKind::Mapped(id, _) => {
                if scope != Scope::Lost || is_closed(model, piece.expr) {
                    found.mapped.entry(id).or_insert_with(|| piece.clone());
                }
                return;
            }
            ExprKind::Variable(id) => _ = found.concrete.entry(id).or_insert_with(|| piece.clone()),
            ExprKind::Apply(Operator::Def(id), _) if found.entered.insert(id) => {
                let whole = (scope == Scope::Whole).then(|| self.unfolded(piece)).flatten();
                match (whole, &model.defs[id.index()].body) {
                    (Some(body), _) => deeper(|| self.mentions(&body, Scope::Whole, found)),
                    (None, Body::Expr(body) | Body::Function(body)) => {
                        deeper(|| self.mentions(&Piece::new(body), Scope::Lost, found));
                    }
                    _ => {}
                }
            }
            ExprKind::Let(..) | ExprKind::Bind(..) | ExprKind::Except(..) => scope = scope.max(Scope::Outer),
            _ => {}
        }
        piece.expr.for_each_child(|child| deeper(|| self.mentions(&piece.part(child), scope, found)));
    }

    /// One abstract variable: its value, and its next one if that differs.
    fn mapped(&mut self, id: MappedId, usage: &Piece<'p>, scene: Scene<'p>) -> Option<Point> {
        let name = &self.compiler.model.mapped[id.index()].name;
        let mut substitute = usage.clone();
        while let ExprKind::Mapped(_, inner) = &substitute.expr.kind {
            substitute = substitute.part(inner);
        }
        let mut sources = Mentions::default();
        self.mentions(&substitute, Scope::Whole, &mut sources);
        // The mapping of a nested instance is written in the variables of the one around it.
        while let Some((_, outer)) = sources.mapped.pop() {
            outer.expr.for_each_child(|inner| self.mentions(&outer.part(inner), Scope::Outer, &mut sources));
        }
        let model = self.compiler.model;
        let origin = self.origin_of(&substitute, name);
        let (mut before, mut after) = self.before_and_after(name, usage, scene)?;
        let changes = after.is_some();
        if origin.is_some() {
            for (variable, usage) in &sources.concrete {
                let (old, new) = self.before_and_after(&model.variables[variable.index()].name, usage, scene)?;
                before.parts.push(old);
                after.as_mut().unwrap_or(&mut before).parts.extend(new);
            }
        }
        let origin = origin.map_or("the concrete variable of that name".to_owned(), |text| format!("`{text}`"));
        let verb = match (scene.next, changes) {
            (None, _) => "",
            (_, true) => ", and changes",
            (_, false) => ", and does not change",
        };
        let terms = std::iter::once(before).chain(after).collect();
        Some(Point { text: format!("`{name}` stands for {origin}{verb}"), terms, ..Point::default() })
    }

    /// The text of what replaces an abstract variable, unless that is its namesake.
    fn origin_of(&mut self, substitute: &Piece<'p>, name: &str) -> Option<String> {
        let model = self.compiler.model;
        let text = match substitute.expr {
            Expr { kind: ExprKind::Variable(id), .. } => model.variables[id.index()].name.clone(),
            _ => self.unfolded(substitute).map_or_else(|| name.to_owned(), |body| self.one_line(&body, false)),
        };
        (text != name).then_some(text)
    }

    fn before_and_after(&mut self, name: &str, piece: &Piece<'p>, scene: Scene<'p>) -> Option<(Term, Option<Term>)> {
        let root = self.lowered(piece)?;
        let before = self.datum(root, scene)?;
        let after: Option<Datum> = scene.next.and_then(|next| self.datum(root, Scene::at(next)));
        let after = after.filter(|after| *after != before).map(|after| Term::new(format!("{name}'"), after));
        Some((Term::new(name.to_owned(), before), after))
    }

    /// Adds each way in which a false action could have been taken.
    fn attempts(
        &mut self,
        piece: &Piece<'p>,
        scene: Scene<'p>,
        action: &str,
        mut witnesses: Witnesses,
        out: &mut Vec<Attempt<'p>>,
    ) {
        if out.len() >= MOST_ATTEMPTS {
            return;
        }
        self.add_witnesses(piece, &mut witnesses);
        let mut action = action.to_owned();
        let mut choices = self.choices(piece, scene);
        if choices.is_some() && matches!(piece.expr.kind, ExprKind::Apply(..)) {
            // An action's arguments are in its name.
            (action, witnesses) = (self.one_line(piece, false), Witnesses::new());
        }
        let (mut faults, mut satisfied) = (Vec::new(), 0);
        if choices.is_none() {
            self.false_conjuncts(piece, scene, &mut faults, &mut satisfied);
        }
        let (guards, mut effects): (Vec<_>, Vec<_>) =
            faults.into_iter().partition(|fault| self.compiler.level(fault) <= Level::State);
        let has_guard = !guards.is_empty();
        // Behind a false guard, a choice may have no value.
        if let Some(at) = effects.iter().position(|effect| !has_guard && is_choice(&self.compiler.revealed(effect))) {
            let choice = self.compiler.revealed(&effects[at]);
            if choice.expr.span != piece.expr.span {
                choices = Some(vec![choice]);
                effects.remove(at);
            }
        }
        let Some(choices) = choices else {
            let is_whole =
                has_guard && self.compiler.level(piece) == Level::Action && self.has_only_false_guards(piece, scene);
            let (fit, faults) = match guards.into_iter().next() {
                Some(guard) => (if is_whole { Fit::Forbidden } else { Fit::Neither }, vec![guard]),
                None if self.has_no_choice(piece, scene) => (Fit::Neither, effects),
                None => (Fit::Enabled, effects),
            };
            return out.push(Attempt { action, witnesses, faults, fit, satisfied });
        };
        let first = out.len();
        for choice in choices {
            deeper(|| self.attempts(&choice, scene, &action, witnesses.clone(), out));
        }
        // The conjuncts beside a choice belong to each of its ways.
        for attempt in &mut out[first..] {
            attempt.satisfied += satisfied;
            match attempt.fit {
                Fit::Enabled => attempt.faults.extend(effects.iter().cloned()),
                Fit::Forbidden if !effects.is_empty() => attempt.fit = Fit::Neither,
                _ => {}
            }
        }
    }

    /// Whether every conjunct of an action that has a prime is true.
    fn has_only_false_guards(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> bool {
        let inner = self.compiler.revealed(piece);
        match &inner.expr.kind {
            _ if self.compiler.level(piece) <= Level::State => true,
            ExprKind::Builtin(Builtin::And, items) => {
                items.iter().all(|item| deeper(|| self.has_only_false_guards(&inner.part(item), scene)))
            }
            _ => self.truth(piece, scene) == Some(true),
        }
    }

    /// Whether it is a `\E` over an empty set, which is a false guard in all but its form.
    fn has_no_choice(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> bool {
        let ExprKind::Bind(Binding::Exists, bounds, body) = &piece.expr.kind else { return false };
        self.instances(piece, bounds, body, scene).is_some_and(|instances| instances.is_empty())
    }

    /// The parts of an action, any of which would make it true.
    fn choices(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<Vec<Piece<'p>>> {
        (self.compiler.level(piece) == Level::Action).then_some(())?;
        let choices = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::Or, items) => items.iter().map(|item| piece.part(item)).collect(),
            ExprKind::Bind(Binding::Exists, bounds, body) => self.instances(piece, bounds, body, scene)?,
            ExprKind::Builtin(Builtin::If, _) | ExprKind::Case(..) => vec![self.chosen_arm(piece, scene)?.1],
            _ => vec![self.unfolded(piece)?],
        };
        (!choices.is_empty()).then_some(choices)
    }

    /// A conjunct that has no value is passed over, since a false one before it may be its guard.
    fn false_conjuncts(
        &mut self,
        piece: &Piece<'p>,
        scene: Scene<'p>,
        out: &mut Vec<Piece<'p>>,
        satisfied: &mut usize,
    ) {
        let inner = self.compiler.revealed(piece);
        if let ExprKind::Builtin(Builtin::And, items) = &inner.expr.kind
            && self.compiler.level(piece) == Level::Action
        {
            return items
                .iter()
                .for_each(|item| deeper(|| self.false_conjuncts(&inner.part(item), scene, out, satisfied)));
        }
        match self.truth(piece, scene) {
            Some(false) => out.push(piece.clone()),
            Some(true) => *satisfied += 1,
            None => {}
        }
    }

    /// What is false in some attempts, those that come nearest to the step first.
    fn nearest(&mut self, mut attempts: Vec<Attempt<'p>>, scene: Scene<'p>, title: String) -> Option<Section> {
        attempts.sort_by_key(|attempt| (attempt.faults.len(), std::cmp::Reverse(attempt.satisfied)));
        let mut kinds: IndexMap<String, Vec<Attempt>> = IndexMap::new();
        for attempt in attempts {
            kinds.entry(attempt.action.split('(').next().unwrap_or_default().to_owned()).or_default().push(attempt);
        }
        let (mut blocked, mut left_out) = (Vec::new(), Vec::new());
        for (name, alike) in kinds {
            left_out.extend(crate::guards::left_out(&name, alike.len(), MOST_ALIKE));
            for Attempt { action, witnesses, faults, .. } in alike.into_iter().take(MOST_ALIKE) {
                for fault in faults.iter().take(MOST_CONJUNCTS) {
                    let mut point = self.dead_end(fault, scene, witnesses.clone());
                    point.witnesses.retain(|(_, value)| !action.contains(&value.to_string()));
                    blocked.push((action.clone(), point));
                }
            }
        }
        Section::new(Topic::Misfits, title, merged(blocked.into_iter().chain(left_out).collect()))
    }
}

fn is_choice(piece: &Piece<'_>) -> bool {
    use Builtin::{If, Or};
    matches!(piece.expr.kind, ExprKind::Builtin(Or | If, _) | ExprKind::Bind(Binding::Exists, ..) | ExprKind::Case(..))
}

/// Whether an expression has a value whatever is bound around it.
fn is_closed(model: &Model, expr: &Expr) -> bool {
    let mut is_closed_inside = true;
    expr.for_each_child(|child| is_closed_inside &= is_closed(model, child));
    match expr.kind {
        ExprKind::Local(_) | ExprKind::Apply(Operator::Param(_), _) => false,
        ExprKind::Apply(Operator::Def(id), _) => is_closed_inside && !model.defs[id.index()].nested,
        _ => is_closed_inside,
    }
}
