//! Finds what the properties take for granted: the P of `P => Q` and of `P ~> Q`, and that the set
//! of `\A x \in S` has an element. A premise that never holds leaves nothing to check.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use tlcrs_eval::{Compiler, Machine, Role, Root};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{Position, Traits};
use tlcrs_model::{Binding, Builtin, Expr, ExprKind, Level, Span};
use tlcrs_value::deeper;

use super::conjuncts::{is_switched_off, operands};

/// A quantifier over a larger set is left whole, and calls inside it are not followed.
const MOST_INSTANCES: usize = 16;
/// A property that takes more steps than this to go through gives no premises.
const MOST_STEPS: usize = 2_000;

pub(crate) struct Premise<'p> {
    pub kind: PremiseKind,
    pub property: &'p str,
    pub span: Span,
    /// The quantifier that it is directly under.
    pub under: Option<Span>,
    /// Whether some instance of it holds in the current state.
    pub root: Root<'p>,
    /// Whether it has held, or could not be evaluated.
    pub settled: AtomicBool,
}

impl<'p: 'v, 'v> Premise<'p> {
    /// Tries it in the machine's state. An error there is none of the check's: it only leaves the question open.
    pub fn stays_unmet(&self, machine: &mut Machine<'p, 'v>) -> bool {
        let is_unmet = !self.settled.load(Relaxed) && matches!(machine.truth_of(&self.root, &[]), Ok(false));
        if !is_unmet {
            self.settled.store(true, Relaxed);
        }
        is_unmet
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PremiseKind {
    Implies,
    LeadsTo,
    NonEmpty,
}

/// The instances of one piece of text.
struct Found<'p> {
    property: &'p str,
    under: Option<Span>,
    instances: Vec<Piece<'p>>,
}

/// Where a part of a property stands.
#[derive(Clone)]
struct Surroundings<'p> {
    property: &'p str,
    /// Whether it is asked of every state, and not only of the first.
    always: bool,
    under: Option<Span>,
    /// The quantifiers and LETs around it that were left whole, outermost first.
    binders: Vec<&'p Expr>,
}

struct Finder<'c, 'p> {
    compiler: &'c mut Compiler<'p>,
    found: IndexMap<(Span, PremiseKind), Found<'p>>,
    steps: usize,
}

pub(crate) fn premises<'p>(compiler: &mut Compiler<'p>) -> Vec<Premise<'p>> {
    let config = &compiler.model.config;
    let invariants = config.invariants.iter().map(|named| (named, true));
    let mut finder = Finder { compiler, found: IndexMap::new(), steps: 0 };
    for (named, always) in invariants.chain(config.properties.iter().map(|named| (named, false))) {
        let (piece, _) = finder.compiler.named(named, Role::Invariant);
        finder.steps = 0;
        finder.visit(&piece, &Surroundings { property: &named.name, always, under: None, binders: Vec::new() });
        if finder.steps > MOST_STEPS {
            finder.found.retain(|_, found| found.property != named.name);
        }
    }
    let found = finder.found;
    found.into_iter().filter_map(|((span, kind), found)| premise(compiler, span, kind, found)).collect()
}

fn premise<'p>(compiler: &mut Compiler<'p>, span: Span, kind: PremiseKind, found: Found<'p>) -> Option<Premise<'p>> {
    let Found { property, under, instances } = found;
    if instances.iter().any(|instance| compiler.level(instance) > Level::State || is_switched_off(compiler, instance)) {
        return None;
    }
    let root = compiler.root_with(Position::Value, |lowering| {
        let items = Vec::from_iter(instances.iter().map(|instance| lowering.lower(instance)));
        lowering.junction(false, &items, instances[0].origin())
    });
    let reads = root.expr().reads;
    let harmless = !reads.has_effects() && !reads.traits.intersects(Traits::OBSERVES | Traits::HISTORY);
    harmless.then(|| Premise { kind, property, span, under, root, settled: AtomicBool::new(false) })
}

impl<'p> Finder<'_, 'p> {
    fn visit(&mut self, piece: &Piece<'p>, outside: &Surroundings<'p>) {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return;
        }
        let is_open = outside.binders.is_empty();
        let mut inner = outside.clone();
        let parts = match &piece.expr.kind {
            ExprKind::Builtin(Builtin::And, items) => items.iter().map(|item| piece.part(item)).collect(),
            ExprKind::Builtin(Builtin::Always | Builtin::StepOrStutter, args) => {
                inner.always = operands(piece, Builtin::Always).is_some();
                vec![piece.part(&args[0])]
            }
            ExprKind::Builtin(Builtin::Implies, args) if outside.always => {
                return self.add(PremiseKind::Implies, args[0].span, piece.part(&args[0]), outside);
            }
            ExprKind::Builtin(Builtin::LeadsTo, args) => {
                return self.add(PremiseKind::LeadsTo, args[0].span, piece.part(&args[0]), outside);
            }
            ExprKind::Bind(Binding::ForAll, bounds, body) => {
                let anything = Expr { kind: ExprKind::Bool(true), span: body.span };
                let non_empty = self.compiler.context.store.keep(around(piece.expr, anything));
                self.add(PremiseKind::NonEmpty, piece.expr.span, piece.part(non_empty), outside);
                inner.under = Some(piece.expr.span);
                let instances = is_open.then(|| self.compiler.instances(piece, bounds, body, MOST_INSTANCES));
                instances.and_then(|instances| instances.ok().flatten()).unwrap_or_else(|| {
                    inner.binders.push(piece.expr);
                    vec![piece.part(body)]
                })
            }
            ExprKind::Let(_, body) if !is_open => {
                inner.binders.push(piece.expr);
                vec![piece.part(body)]
            }
            _ => Vec::from_iter(is_open.then(|| self.compiler.unfolded(piece)).flatten()),
        };
        parts.iter().for_each(|part| deeper(|| self.visit(part, &inner)));
    }

    fn add(&mut self, kind: PremiseKind, span: Span, mut instance: Piece<'p>, outside: &Surroundings<'p>) {
        if !outside.binders.is_empty() {
            let closed = outside.binders.iter().rfold(instance.expr.clone(), |body, binder| around(binder, body));
            instance.expr = self.compiler.context.store.keep(closed);
        }
        let Surroundings { property, under, .. } = *outside;
        let found = self.found.entry((span, kind)).or_insert(Found { property, under, instances: Vec::new() });
        found.instances.push(instance);
    }
}

/// A LET with another body, or a quantifier as `\E` with another body.
fn around(binder: &Expr, body: Expr) -> Expr {
    let kind = match &binder.kind {
        ExprKind::Bind(_, bounds, _) => ExprKind::Bind(Binding::Exists, bounds.clone(), Box::new(body)),
        ExprKind::Let(defs, _) => ExprKind::Let(defs.clone(), Box::new(body)),
        _ => unreachable!("only these bind names"),
    };
    Expr { kind, span: binder.span }
}
