//! Why an action that is asked for by name cannot be taken. It may stand anywhere below the
//! next-state relation, and what blocks it may stand outside it.

use tlcrs_ir::scope::Piece;
use tlcrs_model::{Binding, Body, Builtin, DefId, Expr, ExprKind, Level, Operator};
use tlcrs_value::{Value, deeper};

use crate::guards::{Blocked, Way, merged};
use crate::probe::{Probe, Scene, StepKind};
use crate::section::Point;
use crate::wording::enumeration;

/// So many calls of the action are looked into.
const MOST_CALLS: usize = 6;

/// Takes the names of an action's parameters, and their values as far as they have any.
type Test<'a> = dyn Fn(&[String], &[Option<Value<'_>>]) -> bool + 'a;

/// An action by name, and a test of its arguments.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    /// With or without the names of the instances that it is reached through.
    pub name: &'a str,
    /// Whether a call's arguments are the ones in question.
    pub fits: &'a Test<'a>,
}

#[derive(Default)]
struct Findings {
    /// What blocks the calls that are sought.
    inside: Vec<Blocked>,
    calls: usize,
    /// What blocks the ways to a call.
    before: Vec<Blocked>,
    /// The calls with other arguments.
    others: Vec<String>,
}

struct Search<'a, 'q, 't, 'p> {
    probe: &'a mut Probe<'t, 'p>,
    sought: Sought<'q>,
    /// The definitions that are the action, or lead to it.
    leading: Vec<bool>,
    findings: Findings,
}

impl<'p> Probe<'_, 'p> {
    /// What keeps an action from being taken in the trace's last state.
    pub(crate) fn disabled(&mut self, sought: Sought<'_>) -> Vec<Point> {
        let Some((relation, _)) = self.relation() else { return Vec::new() };
        let way = Way { action: sought.name.into(), state: self.trace.len() - 1, ..Way::default() };
        let mut search = Search { probe: self, sought, leading: Vec::new(), findings: Findings::default() };
        search.mark_leading();
        search.descend(&relation, &way, &[]);
        let Findings { inside, calls, mut before, others } = search.findings;
        self.furthest.insert(0, usize::from(calls > 0));
        if calls > 0 || !inside.is_empty() {
            return merged(inside);
        }
        before.truncate(MOST_CALLS);
        let text = format!("In this state the spec has only {}", enumeration(&others));
        let others = (!others.is_empty()).then(|| Point { text, ..Point::default() });
        others.into_iter().chain(merged(before)).collect()
    }
}

impl<'p> Search<'_, '_, '_, 'p> {
    fn is_sought(&self, id: DefId) -> bool {
        let def = &self.probe.compiler.model.defs[id.index()];
        self.sought.name.strip_suffix(&def.name).is_some_and(|prefix| prefix.is_empty() || prefix == def.prefix)
    }

    fn mark_leading(&mut self) {
        let defs = &self.probe.compiler.model.defs;
        self.leading = (0..defs.len() as u32).map(|id| self.is_sought(DefId(id))).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (index, def) in defs.iter().enumerate() {
                if !self.leading[index] && matches!(&def.body, Body::Expr(body) if self.leads(body)) {
                    (self.leading[index], has_grown) = (true, true);
                }
            }
        }
    }

    fn leads(&self, expr: &Expr) -> bool {
        let mut leads = match expr.kind {
            ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => {
                self.leading[id.index()]
            }
            // An ENABLED takes no step.
            ExprKind::Closed(..) => return false,
            _ => false,
        };
        expr.for_each_child(|child| leads = leads || deeper(|| self.leads(child)));
        leads
    }

    /// `after` are the conjuncts that follow the piece.
    fn descend(&mut self, piece: &Piece<'p>, way: &Way<'p>, after: &[Piece<'p>]) {
        let is_parameter = matches!(piece.expr.kind, ExprKind::Local(_) | ExprKind::Apply(Operator::Param(_), _));
        if self.findings.calls >= MOST_CALLS || self.probe.is_spent() || !(is_parameter || self.leads(piece.expr)) {
            return;
        }
        let scene = Scene { after: self.probe.action(&way.passed), ..Scene::at(way.state) };
        let parts = match &piece.expr.kind {
            ExprKind::Apply(operator, args)
                if let Some((id, _)) = piece.definition(*operator)
                    && self.is_sought(id) =>
            {
                return self.call(piece, id, args, way, after);
            }
            ExprKind::Builtin(Builtin::And, items) => {
                return self.conjuncts(&Vec::from_iter(items.iter().map(|item| piece.part(item))), way, after);
            }
            ExprKind::Builtin(Builtin::Or, items) => items.iter().map(|item| piece.part(item)).collect(),
            ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, args) => vec![piece.part(&args[0])],
            ExprKind::Builtin(Builtin::Implies, args) => vec![piece.part(&args[1])],
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                let instances = self.probe.instances(piece, bounds, body, scene);
                if instances.as_ref().is_some_and(Vec::is_empty) {
                    self.probe.blockers(piece, way.clone(), &mut self.findings.before);
                }
                instances.unwrap_or_default()
            }
            ExprKind::Builtin(Builtin::If, _) | ExprKind::Case(..) => {
                let Some((guards, arm)) = self.probe.chosen_arm(piece, scene) else { return };
                if let Some(guard) = guards.last().filter(|_| !self.leads(arm.expr)) {
                    let truth = self.probe.truth(guard, scene);
                    let point = self.probe.culprit(guard, scene, truth, Vec::new());
                    self.findings.before.push((way.action.clone(), point));
                }
                vec![arm]
            }
            _ => Vec::from_iter(self.probe.unfolded(piece)),
        };
        parts.iter().for_each(|part| deeper(|| self.descend(part, way, after)));
    }

    fn conjuncts(&mut self, items: &[Piece<'p>], way: &Way<'p>, after: &[Piece<'p>]) {
        let mut way = way.clone();
        let last = items.iter().rposition(|item| self.leads(item.expr)).unwrap_or(0);
        for (index, item) in items.iter().enumerate().take(last + 1) {
            let leads = self.leads(item.expr) && self.probe.compiler.level(item) >= Level::Action;
            if leads {
                deeper(|| self.descend(item, &way, &[&items[index + 1..], after].concat()));
            }
            if index == last {
                return;
            }
            if !self.passes(item, &mut way) {
                return self.probe.blockers(item, way, &mut self.findings.before);
            }
        }
    }

    /// Adds a conjunct to a way, if a step is still possible then.
    fn passes(&mut self, conjunct: &Piece<'p>, way: &mut Way<'p>) -> bool {
        way.passed.push(conjunct.clone());
        let passes = self.probe.takes(&way.passed, way.state, StepKind::Any) != Some(false);
        way.passed.truncate(way.passed.len() - usize::from(!passes));
        passes
    }

    fn call(&mut self, piece: &Piece<'p>, id: DefId, args: &'p [Expr], way: &Way<'p>, after: &[Piece<'p>]) {
        let (model, scene) = (self.probe.compiler.model, Scene::at(way.state));
        let locals = model.defs[id.index()].params.iter().map(|param| &model.locals[param.index()]);
        let names: Vec<_> = locals.clone().map(|local| local.name.clone()).collect();
        let value = |(local, arg): (&tlcrs_model::Local, _)| {
            (local.arity == 0).then(|| self.probe.value(&piece.part(arg), scene))?
        };
        let values: Vec<_> = locals.zip(args).map(value).collect();
        let action = self.probe.one_line(piece, false);
        if !(self.sought.fits)(&names, &values) {
            let words = Vec::from_iter(values.iter().map(|value| value.map_or("_".into(), |value| value.to_string())));
            let name = self.sought.name;
            let call = if words.is_empty() { name.to_owned() } else { format!("{name}({})", words.join(", ")) };
            self.findings.others.extend((!self.findings.others.contains(&call)).then_some(call));
            return;
        }
        self.findings.calls += 1;
        let mut way = Way { action, ..way.clone() };
        if let Some(blocked) = [piece].into_iter().chain(after).find(|conjunct| !self.passes(conjunct, &mut way)) {
            self.probe.blockers(blocked, way, &mut self.findings.inside);
        }
    }
}
