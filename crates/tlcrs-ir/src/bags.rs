//! Finds the uses of a *bag*, which here is any function that grows by `@@`, that touch only some of its entries.
//!
//! `[msgs EXCEPT ![m] = @ - 1] @@ (reply :> 1)` is `msgs` but for the keys `m` and `reply`. Its entries at those
//! keys, and whether it has them, follow from those of `msgs`. All its other entries are those of `msgs`.

use tlcrs_value::deeper;

use crate::expr::{Binary, Expr, Node, Op};

/// An expression that is made from a variable in more ways than this is not followed.
const MOST_WAYS: usize = 256;

/// An expression that is a variable but for some entries.
pub(crate) struct Amended<'p> {
    pub variable: u32,
    /// The keys of those entries.
    pub keys: Vec<Expr<'p>>,
    /// All else that it evaluates: conditions, further keys and results.
    pub operands: Vec<Expr<'p>>,
    /// Whether it may have a key that the variable lacks.
    grows: bool,
    ways: usize,
}

impl<'p> Amended<'p> {
    pub fn of(expr: Expr<'p>) -> Option<Self> {
        let mut amended = Self { variable: u32::MAX, keys: Vec::new(), operands: Vec::new(), grows: false, ways: 0 };
        amended.follow(expr).map(|()| amended)
    }

    fn follow(&mut self, expr: Expr<'p>) -> Option<()> {
        self.ways += 1;
        let expr = Some(expr.meaning()).filter(|_| self.ways <= MOST_WAYS)?;
        match expr.op {
            Op::Var(variable) => {
                [u32::MAX, variable].contains(&std::mem::replace(&mut self.variable, variable)).then_some(())
            }
            Op::If(condition, a, b) => {
                self.operands.push(condition);
                self.follow(a).and_then(|()| self.follow(b))
            }
            Op::Except(base, updates) => {
                for update in updates {
                    self.keys.push(update.path[0]);
                    self.operands.extend(update.path[1..].iter().chain([&update.value]));
                }
                self.follow(base)
            }
            _ => {
                let &[a, b] = expr.native("@@")? else { return None };
                let with_entry = |(base, entry): (Expr<'p>, Expr<'p>)| Some((base, entry.meaning().native(":>")?));
                let (base, &[key, result]) = [(a, b), (b, a)].into_iter().find_map(with_entry)? else { return None };
                self.keys.push(key);
                self.operands.push(result);
                self.grows = true;
                self.follow(base)
            }
        }
    }
}

/// Adds the variables to which an action assigns themselves with a further entry.
pub fn find_bags(action: Expr, bags: &mut Vec<u32>) {
    match action.op {
        _ if !action.walk.assigns => {}
        Op::Binary(Binary::Equal, &Node { op: Op::Next(variable), .. }, value) if !bags.contains(&variable) => {
            bags.extend(Amended::of(value).filter(|it| it.grows && it.variable == variable).map(|_| variable));
        }
        op => op.for_each_child(|child| deeper(|| find_bags(child, bags))),
    }
}
