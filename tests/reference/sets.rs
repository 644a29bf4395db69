//! Building sets, and asking for a member of one that may be too large to build.

use tlcrs_model::{Binding, Builtin, Expr, ExprKind};

use crate::evaluate::{Evaluator, Reduced, Step, all};
use crate::fault::{Fault, Result, error, if_listable, unsupported};
use crate::products::{MOST_ELEMENTS, functions, product};
use crate::term::Term;
use crate::value::{Function, Value, is_sequence};

/// The elements of one set, by whether they are in another.
#[derive(Default)]
pub struct Partition {
    pub inside: Vec<Value>,
    pub outside: Vec<Value>,
}

impl<'m> Evaluator<'m> {
    pub fn set_operation(&self, builtin: Builtin, term: &Term<'m>, operands: &'m [Expr], step: Step) -> Result<Value> {
        let operand = |position: usize| term.part(&operands[position]);
        let value = |position| self.value(&operand(position), step);
        let values = || (0..operands.len()).map(value).collect::<Result<Vec<_>>>();
        match builtin {
            Builtin::Set => Value::set(values()?),
            Builtin::Booleans => Value::set([false, true].map(Value::Bool)),
            Builtin::Strings => Err(Fault::Unlistable),
            Builtin::Union => union(&values()?),
            Builtin::BigUnion => union(value(0)?.as_set()?),
            Builtin::Intersection => match if_listable(value(0))? {
                Some(left) => Value::set(self.partition(&left, &operand(1), step)?.inside),
                None => Value::set(self.partition(&value(1)?, &operand(0), step)?.inside),
            },
            Builtin::Difference => Value::set(self.partition(&value(0)?, &operand(1), step)?.outside),
            Builtin::PowerSet => subsets(&value(0)?),
            Builtin::Domain => Value::set(value(0)?.as_function()?.keys().cloned()),
            Builtin::Product => Value::set(product(&values()?)?.into_iter().map(Value::tuple)),
            Builtin::FunctionSet => {
                let (keys, results) = (value(0)?, value(1)?);
                functions(keys.as_set()?.iter().map(|key| (key.clone(), results.clone())).collect())
            }
            _ => unsupported("a temporal formula"),
        }
    }

    pub fn partition(&self, elements: &Value, set: &Term<'m>, step: Step) -> Result<Partition> {
        let listed = if_listable(self.value(set, step))?;
        let listed = listed.as_ref().map(Value::as_set).transpose()?;
        let mut partition = Partition::default();
        for element in elements.as_set()? {
            let is_inside = listed.map_or_else(|| self.is_member(element, set, step), |set| element.is_in(set))?;
            if is_inside { &mut partition.inside } else { &mut partition.outside }.push(element.clone());
        }
        Ok(partition)
    }

    /// `element \in set`
    pub fn is_member(&self, element: &Value, set: &Term<'m>, step: Step) -> Result<bool> {
        self.nested(|| {
            let (set, step) = match self.reduce(set, step)? {
                Reduced::Value(set) => return element.is_in(set.as_set()?),
                Reduced::Term(set, step) => (set, step),
            };
            if let Some(fits) = self.has_shape(element, &set, step)? {
                return Ok(fits);
            }
            match if_listable(self.compute(&set, step))? {
                Some(set) => element.is_in(set.as_set()?),
                None => self.is_in_combination(element, &set, step),
            }
        })
    }

    /// Membership in the sets that describe a shape, as in a type invariant. Nothing for other sets.
    fn has_shape(&self, element: &Value, set: &Term<'m>, step: Step) -> Result<Option<bool>> {
        let is_in = |element: &Value, expr| self.is_member(element, &set.part(expr), step);
        let values_are_in = |function: &Function, expr| all(function.values(), |value| is_in(value, expr));
        let (name, operands) = match &set.expr.kind {
            ExprKind::Builtin(Builtin::Strings, operands) => ("STRING", &operands[..]),
            ExprKind::Builtin(Builtin::PowerSet, operands) => ("SUBSET", &operands[..]),
            ExprKind::Builtin(Builtin::FunctionSet, operands) => ("->", &operands[..]),
            ExprKind::Builtin(Builtin::Product, operands) => ("\\X", &operands[..]),
            ExprKind::Apply(operator, operands) => (self.library_name(set.scope.callee(*operator).def)?, &operands[..]),
            ExprKind::RecordSet(fields) => {
                let Value::Function(record) = element else {
                    return of_another_kind(element);
                };
                let has_field = |(name, expr): &'m (String, Expr)| match record.get(&Value::Str(self.name(name)?)) {
                    Some(value) => is_in(value, expr),
                    None => Ok(false),
                };
                return Ok(Some(record.len() == fields.len() && all(fields, has_field)?));
            }
            _ => return Ok(None),
        };
        Ok(Some(match (name, element) {
            ("STRING", Value::Str(_)) | ("Int", Value::Int(_)) => true,
            ("Nat", Value::Int(number)) => *number >= 0,
            ("SUBSET", Value::Set(subset)) => all(subset.iter(), |element| is_in(element, &operands[0]))?,
            ("Seq", Value::Function(items)) => is_sequence(items) && values_are_in(items, &operands[0])?,
            ("->", Value::Function(function)) => {
                let keys = self.value(&set.part(&operands[0]), step)?;
                function.keys().eq(keys.as_set()?) && values_are_in(function, &operands[1])?
            }
            ("\\X", Value::Function(items)) => {
                let has_length = is_sequence(items) && items.len() == operands.len();
                has_length && all(items.values().zip(operands), |(item, factor)| is_in(item, factor))?
            }
            ("STRING" | "Int" | "Nat" | "SUBSET" | "Seq" | "->" | "\\X", _) => return of_another_kind(element),
            _ => return Ok(None),
        }))
    }

    /// Membership in a set that is made from sets that cannot be listed.
    fn is_in_combination(&self, element: &Value, set: &Term<'m>, step: Step) -> Result<bool> {
        let is_in = |expr| self.is_member(element, &set.part(expr), step);
        match &set.expr.kind {
            // An error in one part stands only if no other part has the element.
            ExprKind::Builtin(Builtin::Union, parts) => match (is_in(&parts[0]), is_in(&parts[1])) {
                (Ok(true), _) | (_, Ok(true)) => Ok(true),
                (left, right) => Ok(left? || right?),
            },
            ExprKind::Builtin(Builtin::Intersection, parts) => all(parts, is_in),
            ExprKind::Builtin(Builtin::Difference, parts) => Ok(is_in(&parts[0])? && !is_in(&parts[1])?),
            ExprKind::Bind(Binding::Filter, bounds, test) => match self.point(set, bounds, element, step)? {
                Some(scope) => self.holds(&scope.term(test), step),
                None => Ok(false),
            },
            _ => Err(Fault::Unlistable),
        }
    }
}

/// A model value is simply not in a set of another kind. To ask that of any other value is an error.
fn of_another_kind(element: &Value) -> Result<Option<bool>> {
    match element {
        Value::Model(_) => Ok(Some(false)),
        _ => error("an element of the wrong kind"),
    }
}

fn union<'v>(sets: impl IntoIterator<Item = &'v Value>) -> Result<Value> {
    let sets: Vec<_> = sets.into_iter().map(Value::as_set).collect::<Result<_>>()?;
    Value::set(sets.into_iter().flatten().cloned())
}

pub fn subsets(set: &Value) -> Result<Value> {
    let set = set.as_set()?;
    if set.len() > MOST_ELEMENTS.ilog2() as usize {
        return Err(Fault::Unlistable);
    }
    let subset = |bits: usize| {
        let chosen = set.iter().enumerate().filter(|(position, _)| bits >> position & 1 == 1);
        Value::set(chosen.map(|(_, element)| element.clone()))
    };
    Value::set((0..1 << set.len()).map(subset).collect::<Result<Vec<_>>>()?)
}
