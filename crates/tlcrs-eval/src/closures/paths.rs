//! Finds the expressions that only look a value up.

use tlcrs_ir::{Binary, Expr, Op};
use tlcrs_value::Kind;

use super::scope::Closures;
use crate::shape::{Field, Path, Start, Step};

const MOST_STEPS: usize = 8;

impl<'p> Closures<'_, 'p> {
    /// The path of an expression that has one. In instrumented code each step has to be counted.
    pub(super) fn path(&self, mut expr: Expr<'p>) -> Option<&'p Path<'p>> {
        let mut steps = Vec::new();
        let start = loop {
            let (step, from) = match expr.op {
                _ if steps.len() > MOST_STEPS || self.context.sites.is_some() => return None,
                Op::Var(variable) => break Start::Var(variable),
                Op::Binary(Binary::Index, function, key) => (self.step(key)?, function),
                _ if let Some(&[sequence]) = expr.native("Len") => (Step::Size(Kind::Tuple), sequence),
                _ if let Some(&[set]) = expr.native("Cardinality") => (Step::Size(Kind::Set), set),
                _ => break Start::Slot(self.slot_of(expr)?),
            };
            steps.push(step);
            expr = from;
        };
        steps.reverse();
        (!steps.is_empty()).then(|| self.build.alloc(Path { start, steps: self.build.slice(&steps) }))
    }

    fn step(&self, key: Expr<'p>) -> Option<Step<'p>> {
        let field = |key: Expr<'p>| Some(self.build.alloc(Field::new(key.constant()?)));
        match key.op {
            Op::Const(_) => field(key).map(Step::Field),
            Op::Binary(Binary::Index, record, key) => Some(Step::FieldOfSlot(self.slot_of(record)?, field(key)?)),
            _ => self.slot_of(key).map(Step::Slot),
        }
    }

    fn slot_of(&self, expr: Expr<'p>) -> Option<u32> {
        match expr.op {
            Op::Local(name) | Op::Param(name) => Some(self.slot(name.id)),
            Op::Ref(def) => Some(self.slot(def.name.id)),
            _ => None,
        }
    }
}
