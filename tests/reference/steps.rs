//! The states that satisfy an initial predicate or an action.
//!
//! As in TLC, a formula is read depth first and from left to right. `x' = e` assigns if `x'` has no
//! value yet, and every path that comes to the end gives one state, even if another gave it too.

use tlcrs_model::{Binding, Builtin, ExprKind, InstanceId, Level};

use crate::evaluate::{Assignment, Evaluator, Reduced, Step, all, any};
use crate::fault::{Result, error};
use crate::sets::subsets;
use crate::term::Term;
use crate::value::{Value, is_sequence};

/// What is still to be made true on a path.
#[derive(Clone)]
enum Goal<'m> {
    Holds(Term<'m>),
    /// The term, primed or not, has this value.
    Equals(Term<'m>, bool, Value),
    Unchanged(Term<'m>),
    Changed(Term<'m>),
}

/// Takes the assignment at the end of a path, and says whether to look for more.
type Visit<'v> = &'v mut dyn FnMut(&Assignment) -> Result<bool>;

impl<'m> Evaluator<'m> {
    /// Adds the successors of a state to `found`, or without one, the initial states. Those that
    /// come before an error are added too.
    pub fn states(
        &self,
        formulas: &[Term<'m>],
        from: Option<&Assignment>,
        found: &mut Vec<Vec<Option<Value>>>,
    ) -> Result<()> {
        let variables = self.model.variables.len();
        // An initial predicate is read as if it were primed.
        let step = Step {
            current: from.unwrap_or_default(),
            next: &vec![None; variables],
            primed: from.is_none(),
            instance: None,
        };
        let goals = formulas.iter().rev().cloned().map(Goal::Holds).collect();
        let mut keep = |state: &Assignment| {
            if state.contains(&None) {
                return error("a variable is not assigned");
            }
            found.push(state.to_vec());
            Ok(true)
        };
        self.pursue(goals, step, &mut keep).map(drop)
    }

    pub fn is_enabled(&self, action: &Term<'m>, instance: Option<InstanceId>, step: Step) -> Result<bool> {
        // One place stays empty, so that the assignment never counts as complete.
        let next = &vec![None; self.model.variables.len() + self.model.mapped.len() + 1];
        let step = Step { current: if step.primed { step.next } else { step.current }, next, primed: false, instance };
        Ok(!self.pursue(vec![Goal::Holds(action.clone())], step, &mut |_| Ok(false))?)
    }

    /// Follows every path through the goals, the last goal first. False if `visit` stopped it.
    fn pursue(&self, mut goals: Vec<Goal<'m>>, step: Step, visit: Visit) -> Result<bool> {
        self.nested(|| match goals.pop() {
            None => visit(step.next),
            Some(Goal::Holds(term)) if step.next.contains(&None) => self.satisfy(term, goals, step, visit),
            // Once every variable has a value, a formula is a test, and makes no further paths.
            Some(Goal::Holds(term)) => self.pursue_if(self.holds(&term, step)?, goals, step, visit),
            Some(Goal::Equals(term, primed, value)) => self.equate(term, primed, value, goals, step, visit),
            Some(Goal::Unchanged(term)) => {
                let old = self.value(&term, step)?;
                self.equate(term, true, old, goals, step, visit)
            }
            Some(Goal::Changed(term)) => self.pursue_if(!self.is_unchanged(&term, step)?, goals, step, visit),
        })
    }

    fn pursue_if(&self, passes: bool, goals: Vec<Goal<'m>>, step: Step, visit: Visit) -> Result<bool> {
        if passes { self.pursue(goals, step, visit) } else { Ok(true) }
    }

    fn satisfy(&self, term: Term<'m>, rest: Vec<Goal<'m>>, step: Step, visit: Visit) -> Result<bool> {
        // Makes some goals true, in their order, and then the rest.
        let mut first = |goals: Vec<Goal<'m>>| {
            self.pursue(rest.iter().cloned().chain(goals.into_iter().rev()).collect(), step, visit)
        };
        let goal = |expr| Goal::Holds(term.part(expr));
        if let Some(inner) = term.unfold(self.model).map_or_else(|| self.chosen_arm(&term, step), |it| Ok(Some(it)))? {
            return first(vec![Goal::Holds(inner)]);
        }
        match &term.expr.kind {
            ExprKind::Builtin(Builtin::And, conjuncts) => first(conjuncts.iter().map(goal).collect()),
            ExprKind::Builtin(Builtin::Or, disjuncts) => all(disjuncts, |disjunct| first(vec![goal(disjunct)])),
            ExprKind::Builtin(Builtin::Implies, sides) => match self.holds(&term.part(&sides[0]), step)? {
                true => first(vec![goal(&sides[1])]),
                false => first(Vec::new()),
            },
            ExprKind::Bind(Binding::Exists, bounds, body) => {
                all(self.bindings(&term, bounds, step)?, |(_, scope)| first(vec![Goal::Holds(scope.term(body))]))
            }
            ExprKind::Bind(Binding::ForAll, bounds, body) => {
                let instances = self.bindings(&term, bounds, step)?.into_iter();
                first(instances.map(|(_, scope)| Goal::Holds(scope.term(body))).collect())
            }
            ExprKind::Builtin(Builtin::Unchanged, operands) => first(vec![Goal::Unchanged(term.part(&operands[0]))]),
            ExprKind::Builtin(Builtin::StepOrStutter, operands) => {
                Ok(first(vec![goal(&operands[0])])? && first(vec![Goal::Unchanged(term.part(&operands[1]))])?)
            }
            ExprKind::Builtin(Builtin::ChangingStep, operands) => {
                first(vec![goal(&operands[0]), Goal::Changed(term.part(&operands[1]))])
            }
            // The body of a function can be an action.
            ExprKind::Builtin(Builtin::Index, _) if term.level(&self.levels) == Level::Action => {
                match self.reduce(&term, step)? {
                    Reduced::Term(body, inner) if inner.primed == step.primed => first(vec![Goal::Holds(body)]),
                    _ => self.pursue_if(self.holds(&term, step)?, rest, step, visit),
                }
            }
            ExprKind::Builtin(relation @ (Builtin::Equal | Builtin::In | Builtin::SubsetEq), sides)
                if self.can_assign(&term.part(&sides[0]), step)? =>
            {
                let right = self.value(&term.part(&sides[1]), step)?;
                let choices = match relation {
                    Builtin::Equal => Value::set([right])?,
                    Builtin::In => right,
                    _ => subsets(&right)?,
                };
                all(choices.as_set()?, |choice| {
                    first(vec![Goal::Equals(term.part(&sides[0]), step.primed, choice.clone())])
                })
            }
            _ => self.pursue_if(self.holds(&term, step)?, rest, step, visit),
        }
    }

    /// Makes a term equal a value, by assigning those variables in it that can be assigned.
    fn equate(
        &self,
        term: Term<'m>,
        primed: bool,
        value: Value,
        mut rest: Vec<Goal<'m>>,
        step: Step,
        visit: Visit,
    ) -> Result<bool> {
        let inside = Step { primed, ..step };
        if !self.can_assign(&term, inside)? {
            return self.pursue_if(self.value(&term, inside)?.equals(&value)?, rest, step, visit);
        }
        match (self.look_through(&term, inside), &term.expr.kind) {
            (Some(inner), _) => rest.push(Goal::Equals(inner, primed, value)),
            (_, ExprKind::Builtin(Builtin::Prime, operands)) => {
                rest.push(Goal::Equals(term.part(&operands[0]), true, value))
            }
            (_, ExprKind::Builtin(Builtin::Tuple, items)) => {
                let parts = value.as_function()?;
                if !is_sequence(parts) || parts.len() != items.len() {
                    return Ok(true);
                }
                let pairs = items.iter().zip(parts.values()).rev();
                rest.extend(pairs.map(|(item, part)| Goal::Equals(term.part(item), primed, part.clone())));
            }
            _ => {
                let mut next = step.next.to_vec();
                next[self.place(&term, inside).expect("nothing else can be assigned")] = Some(value);
                return self.pursue(rest, Step { next: &next, ..step }, visit);
            }
        }
        self.pursue(rest, step, visit)
    }

    /// Whether a term stands for a primed variable that has no value yet, or for a tuple with one.
    fn can_assign(&self, term: &Term<'m>, step: Step) -> Result<bool> {
        self.nested(|| match (self.look_through(term, step), &term.expr.kind) {
            (Some(inner), _) => self.can_assign(&inner, step),
            (_, ExprKind::Builtin(Builtin::Prime, operands)) => self.can_assign(&term.part(&operands[0]), step.prime()),
            (_, ExprKind::Builtin(Builtin::Tuple, items)) => any(items, |item| self.can_assign(&term.part(item), step)),
            _ => Ok(self.place(term, step).is_some_and(|place| step.next[place].is_none())),
        })
    }

    /// What a name, or a variable of an instance, stands for.
    fn look_through(&self, term: &Term<'m>, step: Step) -> Option<Term<'m>> {
        match &term.expr.kind {
            ExprKind::Mapped(variable, substitute) if self.unknown(*variable, step).is_none() => {
                Some(term.part(substitute))
            }
            _ => term.unfold(self.model),
        }
    }

    /// Where a primed variable is in the next assignment.
    fn place(&self, term: &Term<'m>, step: Step) -> Option<usize> {
        match &term.expr.kind {
            ExprKind::Variable(variable) if step.primed => Some(variable.index()),
            ExprKind::Mapped(variable, _) => self.unknown(*variable, step),
            _ => None,
        }
    }
}
