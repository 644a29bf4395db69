//! What all closures are made with: the slots of the names in scope, and the location of a failure.

use std::rc::Rc;

use tlcrs_ir::{Builder, Expr, Function, Name, Optimisations};
use tlcrs_library::Res;
use tlcrs_model::Span;
use tlcrs_value::{Frame, Value, Within, deeper};

use crate::machine::core::{Code, Context, Leaf, Machine, Root, Source};
use crate::shape::{Callable, Shape};

/// The stack is checked once in so many levels of nodes.
const CHECKED_DEPTH: u32 = 64;

/// What code needs of the functions that it calls, and of other code.
pub(crate) trait Linker<'p> {
    /// A function's code, which may be compiled later, and its number.
    fn callable(&mut self, function: &'p Function<'p>) -> (&'p Callable<'p, Code<'p>>, u32);
    /// The site of a memo in its cache, and its free names in the order that all the site's memos agree on.
    fn site(&mut self, memo: Expr<'p>) -> (usize, Rc<[Name<'p>]>);
}

/// Compiles an expression in which only these names are free. They are the first slots of its frame.
pub(crate) fn compile<'p>(
    context: &Context<'p>,
    build: &Builder<'p>,
    linker: &mut dyn Linker<'p>,
    expr: Expr<'p>,
    params: &[Name<'p>],
) -> Root<'p> {
    let scope = params.iter().map(|name| (name.id, None)).collect();
    let mut closures = Closures { context, build, linker, scope, slots: params.len() as u32, depth: 0, site: None };
    Root { code: closures.code(expr), slots: closures.slots }
}

pub(super) struct Closures<'a, 'p> {
    pub context: &'a Context<'p>,
    pub build: &'a Builder<'p>,
    pub linker: &'a mut dyn Linker<'p>,
    /// For each slot in use, the id of its name, and for a definition its body.
    pub scope: Vec<(u32, Option<&'p Code<'p>>)>,
    /// The most that have been in use.
    slots: u32,
    depth: u32,
    /// The innermost instrumented expression around the one in hand.
    pub site: Option<Span>,
}

impl<'p> Closures<'_, 'p> {
    /// The code that runs `run`, and gives a failure its location.
    pub fn with(
        &self,
        expr: Expr<'p>,
        shape: Shape<'p, Code<'p>>,
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        let source = self.build.alloc(Source::new(expr, expr.walk.acts, shape));
        Code {
            leaf: Leaf::No,
            source,
            run: self.build.alloc(located(move |m, f, within| run(m, f, within).inspect_err(|_| m.locate(expr)))),
        }
    }

    pub fn opaque(
        &self,
        expr: Expr<'p>,
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        self.with(expr, Shape::Opaque, run)
    }

    /// The code of an operator that evaluates both its operands first.
    pub fn strict(
        &self,
        expr: Expr<'p>,
        shape: Shape<'p, Code<'p>>,
        [a, b]: [Code<'p>; 2],
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Value<'v>, Value<'v>, Within<'v, 'p>) -> Res<Value<'v>> + Sync + 'p,
    ) -> Code<'p> {
        self.with(expr, shape, move |m, f, within| {
            let (a, b) = (m.eval(&a, f)?, m.eval(&b, f)?);
            run(m, a, b, within)
        })
    }

    /// The same for a test, in which following a path is most of the work.
    pub fn test(
        &self,
        expr: Expr<'p>,
        shape: Shape<'p, Code<'p>>,
        [a, b]: [Code<'p>; 2],
        run: impl for<'v> Fn(&mut Machine<'p, 'v>, Value<'v>, Value<'v>, Within<'v, 'p>) -> Res<bool> + Sync + 'p,
    ) -> Code<'p> {
        match a.leaf {
            Leaf::Path(path) => self.with(expr, shape, move |m, f, within| {
                let (a, b) = (m.follow(path, f).map_or_else(|| (a.run)(m, f, within), Ok)?, m.eval(&b, f)?);
                run(m, a, b, within).map(Value::bool)
            }),
            _ => self.strict(expr, shape, [a, b], move |m, a, b, within| run(m, a, b, within).map(Value::bool)),
        }
    }

    pub fn slot(&self, id: u32) -> u32 {
        self.scope.iter().rposition(|own| own.0 == id).expect("a name is bound before it is read") as u32
    }

    /// Gives slots to names, and returns the first. [`Closures::code`] takes them back.
    pub fn bind(&mut self, ids: impl IntoIterator<Item = u32>) -> u32 {
        let first = self.scope.len() as u32;
        self.scope.extend(ids.into_iter().map(|id| (id, None)));
        self.slots = self.slots.max(self.scope.len() as u32);
        first
    }

    pub fn all(&mut self, items: &[Expr<'p>]) -> &'p [Code<'p>] {
        let codes: Vec<_> = items.iter().map(|item| self.code(item)).collect();
        self.build.slice(&codes)
    }

    pub fn array<const N: usize>(&mut self, items: [Expr<'p>; N]) -> &'p [Code<'p>; N] {
        self.build.alloc(items.map(|item| self.code(item)))
    }

    pub fn boxed(&mut self, expr: Expr<'p>) -> &'p Code<'p> {
        self.build.alloc(self.code(expr))
    }

    pub fn code(&mut self, expr: Expr<'p>) -> Code<'p> {
        if let Some(code) = self.traced(expr) {
            return code;
        }
        let in_scope = self.scope.len();
        self.depth += 1;
        let specialises = self.context.optimisations.contains(Optimisations::SPECIALISE);
        let code =
            deeper(|| specialises.then(|| self.specialised(expr)).flatten().unwrap_or_else(|| self.general(expr)));
        let code =
            specialises.then(|| self.path(expr)).flatten().map_or(code, |it| Code { leaf: Leaf::Path(it), ..code });
        self.depth -= 1;
        self.scope.truncate(in_scope);
        if self.depth % CHECKED_DEPTH < CHECKED_DEPTH - 1 || expr.cost.size == 1 {
            return code;
        }
        self.with(expr, Shape::Deep(self.build.alloc(code)), move |m, f, _| deeper(|| m.eval(&code, f)))
    }
}

/// Tells the compiler that a closure works in any scope.
fn located<'p, F: for<'v> Fn(&mut Machine<'p, 'v>, Frame<'v>, Within<'v, 'p>) -> Res<Value<'v>>>(run: F) -> F {
    run
}
