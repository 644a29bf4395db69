//! The instrumented code of a model's formulas, which all workers share.

use indexmap::IndexMap;
use tlcrs_engine::System;
use tlcrs_eval::{Compiler, Context, Role, Root, Sites};
use tlcrs_ir::Position;
use tlcrs_ir::scope::Piece;
use tlcrs_model::{Expr, Named, Span};
use tlcrs_system::{Checker, Shape};

use super::parts::parts;
use super::report::{Formula, Purpose};
use crate::copy;
use crate::steps::dispatch::{Actions, Dispatch};

pub(crate) struct Program<'p> {
    /// The context of the instrumented code.
    pub context: Context<'p>,
    /// Whether the spec may use TLCSet, and so runs on one worker.
    pub(super) sets_registers: bool,
    /// With nothing counted, and the site of each part.
    pub(super) formulas: Vec<(Formula, Vec<u32>)>,
    pub(super) init: Option<Counted<'p>>,
    /// In the search's order, each with the index of its dispatch.
    pub(super) actions: Vec<(Counted<'p>, usize)>,
    /// Each with the index of its formula, and the number of handlers in those before it.
    pub(super) dispatches: Vec<(Dispatch, usize, usize)>,
    pub(super) checks: Vec<(Purpose, Counted<'p>)>,
}

/// Some code, and the index of the formula that it counts for.
#[derive(Clone, Copy)]
pub(super) struct Counted<'p> {
    pub root: Root<'p>,
    pub formula: usize,
}

/// The texts of the formulas, by what the search calls them.
#[derive(Default)]
struct Texts<'p>(IndexMap<(Purpose, String, Span), Vec<&'p Expr>>);

impl<'p> Texts<'p> {
    /// Adds a text to a formula, and returns the index of that.
    fn add(&mut self, purpose: Purpose, name: &str, span: Span, text: &'p Expr) -> usize {
        let entry = self.0.entry((purpose, name.to_owned(), span));
        let (index, texts) = (entry.index(), entry.or_default());
        if texts.iter().all(|known| known.span != text.span) {
            texts.push(text);
        }
        index
    }
}

impl<'p> Program<'p> {
    pub fn new(checker: &Checker<'p>) -> Self {
        let (context, sets_registers) = (checker.context(), checker.observes_search());
        let (mut plain, mut sites, mut texts) = (copy::quiet_compiler(context), Sites::default(), Texts::default());
        let (init, actions, checks) = (init(&mut plain), Actions::new(&mut plain, &mut sites), checks(&mut plain));
        let init_formula = init.iter().map(|piece| texts.add(Purpose::Init, "", init[0].expr.span, piece.expr)).last();
        let (mut formula_of_text, mut action_formulas) = (vec![0; actions.dispatches.len()], Vec::new());
        for action in &actions.all {
            let formula = texts.add(Purpose::Action, &action.label.name, action.label.span, action.piece.expr);
            formula_of_text[action.text] = formula;
            action_formulas.push(formula);
        }
        let add = |(purpose, name, piece): &Check<'p>| texts.add(*purpose, name, piece.expr.span, piece.expr);
        let check_formulas: Vec<_> = checks.iter().map(add).collect();
        let formula = |((purpose, name, span), roots): ((Purpose, String, Span), Vec<&Expr>)| {
            let parts = parts(context, purpose, &roots);
            let numbers = parts.iter().map(|part| sites.add(part.span).0).collect();
            (Formula { purpose, name, span, parts, handlers: Vec::new() }, numbers)
        };
        let formulas = texts.0.into_iter().map(formula).collect();

        let mut compiler = copy::instrumenting(context, sites);
        let init = init_formula.map(|formula| {
            let root = compiler.root_with(Position::Any, |lowering| match &init[..] {
                [only] => lowering.lower(only),
                all => {
                    let items = Vec::from_iter(all.iter().map(|piece| lowering.lower(piece)));
                    // The conjunction has no text of its own, so it must not count as its first conjunct.
                    lowering.junction(true, &items, tlcrs_ir::Origin { span: Span::default(), caller: None })
                }
            });
            Counted { root, formula }
        });
        let mut counted = |piece, position, formula| Counted { root: compiler.root(piece, position), formula };
        let each = actions.all.iter().zip(action_formulas);
        let all =
            each.map(|(action, formula)| (counted(&action.piece, Position::Action, formula), action.text)).collect();
        let each = checks.iter().zip(check_formulas);
        let checks =
            each.map(|((purpose, _, piece), formula)| (*purpose, counted(piece, Position::Value, formula))).collect();
        let mut handlers = 0;
        let numbered = |(dispatch, formula): (Dispatch, usize)| {
            let first = handlers;
            handlers += dispatch.handlers.len();
            (dispatch, formula, first)
        };
        let dispatches = actions.dispatches.into_iter().zip(formula_of_text).map(numbered).collect();
        Self { context: compiler.context, sets_registers, formulas, init, actions: all, dispatches, checks }
    }
}

/// The conjuncts of the initial predicate.
fn init<'p>(compiler: &mut Compiler<'p>) -> Vec<Piece<'p>> {
    let named = compiler.model.config.init.as_ref().map(|named| compiler.named(named, Role::Init).0);
    let conjuncts = tlcrs_system::specification(compiler).into_iter();
    conjuncts.filter(|it| matches!(it.shape, Shape::State)).map(|it| it.piece).chain(named).collect()
}

type Check<'p> = (Purpose, String, Piece<'p>);

/// The formulas that are asked of states and of steps, in the order in which they are.
fn checks<'p>(compiler: &mut Compiler<'p>) -> Vec<Check<'p>> {
    let config = &compiler.model.config;
    let lists: [(Purpose, &[Named]); 3] = [
        (Purpose::Invariant, &config.invariants),
        (Purpose::Constraint, &config.constraints),
        (Purpose::ActionConstraint, &config.action_constraints),
    ];
    let mut checks = Vec::new();
    for (purpose, names) in lists {
        checks.extend(names.iter().map(|named| (purpose, named.name.clone(), compiler.named(named, Role::Setup).0)));
    }
    for named in &config.properties {
        let (property, mut conjuncts) = (compiler.named(named, Role::Setup).0, Vec::new());
        // The checker has taken the same formula apart already, so this does not fail.
        let _ = tlcrs_system::conjuncts(compiler, &property, None, &mut conjuncts);
        checks.extend(conjuncts.into_iter().filter_map(|conjunct| match conjunct.shape {
            Shape::Always(predicate) => Some((Purpose::Invariant, named.name.clone(), predicate)),
            Shape::Steps(step) => Some((Purpose::ActionProperty, named.name.clone(), step)),
            _ => None,
        }));
    }
    checks
}
