//! Lists the values that a formula's value follows from: the parts of variables that it reads, the
//! operands that it compares, and the definitions that it calls.

use ahash::AHashSet;
use tlcrs_eval::Root;
use tlcrs_ir::scope::{Meaning, Piece};
use tlcrs_model::{Binding, Builtin, Expr, ExprKind, Level, Operator, Origin};
use tlcrs_value::{Datum, deeper};

use crate::probe::{Probe, Scene};
use crate::section::Term;

const MOST_TERMS: usize = 40;
const MOST_DEPTH: usize = 5;
/// So many states are searched for the step that set a value.
const LONGEST_LOOK_BACK: usize = 5_000;
/// Where no one binding decides the value, the terms of so many are shown.
const MOST_INSTANCES: usize = 3;

/// The terms of one point so far. Each is listed once.
#[derive(Default)]
pub(crate) struct Listing {
    listed: AHashSet<String>,
    depth: usize,
}

impl<'p> Probe<'_, 'p> {
    /// The terms of a formula. Logic and comparisons are not terms themselves.
    pub(crate) fn terms(&mut self, piece: &Piece<'p>, scene: Scene<'p>, listing: &mut Listing) -> Vec<Term> {
        use Builtin::*;
        if listing.listed.len() >= MOST_TERMS || self.is_literal(piece) {
            return Vec::new();
        }
        let parts = |items: &'p [Expr]| items.iter().map(|item| piece.part(item)).collect::<Vec<_>>();
        let decisive = match &piece.expr.kind {
            _ if self.is_path(piece) => return Vec::from_iter(self.term(piece, scene, listing)),
            ExprKind::Builtin(Prime, args) => return self.terms(&piece.part(&args[0]), scene.primed(), listing),
            ExprKind::Builtin(Unchanged, args) => return self.changes(&piece.part(&args[0]), scene, listing),
            ExprKind::Builtin(junction @ (And | Or), items) => self.deciding(parts(items), *junction == Or, scene),
            ExprKind::Builtin(Implies, args) if self.truth(&piece.part(&args[0]), scene) == Some(false) => {
                parts(&args[..1])
            }
            ExprKind::Builtin(If, _) | ExprKind::Case(..) => {
                let (guards, arm) = self.chosen_arm(piece, scene).unzip();
                guards.into_iter().flatten().chain(arm).collect()
            }
            ExprKind::Builtin(Equal | NotEqual | In | NotIn | SubsetEq, args) => {
                return self.operands(parts(args), scene, listing);
            }
            ExprKind::Apply(operator, args) if self.is_comparison(*operator) => {
                return self.operands(parts(args), scene, listing);
            }
            ExprKind::Bind(..) | ExprKind::Closed(..) => return Vec::from_iter(self.term(piece, scene, listing)),
            ExprKind::Apply(..) if self.unfolded(piece).is_some() => {
                return Vec::from_iter(self.term(piece, scene, listing));
            }
            ExprKind::Let(..) | ExprKind::Local(_) => Vec::from_iter(self.unfolded(piece)),
            // Its new values may mention `@`, which has no meaning outside it.
            ExprKind::Except(function, _) => vec![piece.part(function)],
            _ => {
                let mut children = Vec::new();
                piece.expr.for_each_child(|child| children.push(piece.part(child)));
                children.retain(|child| !matches!(child.expr.kind, ExprKind::Operator(_) | ExprKind::Lambda(_)));
                children
            }
        };
        decisive.iter().flat_map(|part| deeper(|| self.terms(part, scene, listing))).collect()
    }

    /// The first of some formulas that has the deciding truth, or else all of them.
    fn deciding(&mut self, parts: Vec<Piece<'p>>, truth: bool, scene: Scene<'p>) -> Vec<Piece<'p>> {
        match parts.iter().find(|part| self.truth(part, scene) != Some(!truth)) {
            Some(part) => vec![part.clone()],
            None => parts,
        }
    }

    fn operands(&mut self, operands: Vec<Piece<'p>>, scene: Scene<'p>, listing: &mut Listing) -> Vec<Term> {
        let mut terms = Vec::new();
        for operand in operands {
            match &operand.expr.kind {
                _ if self.is_literal(&operand) => {}
                ExprKind::Builtin(Builtin::Prime, _) | ExprKind::Local(_) => {
                    terms.extend(self.terms(&operand, scene, listing));
                }
                _ => terms.extend(self.term(&operand, scene, listing)),
            }
        }
        terms
    }

    /// The parts of the subject of an UNCHANGED that do change, before and after.
    pub(crate) fn changes(&mut self, subject: &Piece<'p>, scene: Scene<'p>, listing: &mut Listing) -> Vec<Term> {
        let inner = self.compiler.revealed(subject);
        if let ExprKind::Builtin(Builtin::Tuple, items) = &inner.expr.kind {
            return items.iter().flat_map(|item| deeper(|| self.changes(&inner.part(item), scene, listing))).collect();
        }
        if self.value(subject, scene) == self.value(subject, scene.primed()) {
            return Vec::new();
        }
        [scene, scene.primed()].into_iter().filter_map(|scene| self.term(subject, scene, listing)).collect()
    }

    pub(crate) fn term(&mut self, piece: &Piece<'p>, scene: Scene<'p>, listing: &mut Listing) -> Option<Term> {
        let text = self.one_line(piece, scene.primed);
        let root = self.lowered(piece)?;
        let Some(value) = self.datum(root, scene) else {
            // What is indexed shows why the index does not fit.
            let ExprKind::Builtin(Builtin::Index, args) = &piece.expr.kind else { return None };
            return deeper(|| self.term(&piece.part(&args[0]), scene, listing));
        };
        let is_evident = value.to_string().replace(' ', "") == text.replace(' ', "");
        if is_evident || listing.listed.len() >= MOST_TERMS || !listing.listed.insert(text.clone()) {
            return None;
        }
        let mut term = Term::new(text, value);
        if self.is_path(piece) {
            term.since = self.since(piece, root, scene);
        }
        let is_constant = self.compiler.level(piece) == Level::Constant;
        let is_formula = matches!(term.value, Datum::Bool(_));
        if listing.depth < MOST_DEPTH && (!is_constant || is_formula) {
            listing.depth += 1;
            self.fill(&mut term, piece, scene, listing);
            listing.depth -= 1;
        }
        Some(term)
    }

    /// Adds what is inside a term.
    fn fill(&mut self, term: &mut Term, piece: &Piece<'p>, scene: Scene<'p>, listing: &mut Listing) {
        let inside = match &piece.expr.kind {
            _ if self.is_path(piece) => indices(piece.expr).map(|index| piece.part(index)).collect(),
            ExprKind::Bind(form, bounds, body) => {
                let domains = bounds.iter().flat_map(|bound| &bound.domain).map(|domain| piece.part(domain));
                let mut inside: Vec<_> = domains.collect();
                let instances = self.instances(piece, bounds, body, scene).unwrap_or_default();
                let decisive = match (form, &term.value) {
                    (Binding::Exists, Datum::Bool(true)) => Some(true),
                    (Binding::ForAll, Datum::Bool(false)) => Some(false),
                    _ => None,
                };
                if let Some(truth) = decisive
                    && let [witness] = &self.deciding(instances.clone(), truth, scene)[..]
                {
                    term.witnesses = self.own_witnesses(witness);
                    inside = vec![witness.clone()];
                } else if matches!(form, Binding::Filter | Binding::Choose) && term.value != Datum::Set(Vec::new()) {
                    let chosen = instances.into_iter().filter(|instance| self.truth(instance, scene) == Some(true));
                    inside.extend(chosen.take(if *form == Binding::Choose { 1 } else { MOST_INSTANCES }));
                } else {
                    inside.extend(instances.into_iter().take(MOST_INSTANCES));
                }
                inside
            }
            ExprKind::Closed(..) => Vec::new(),
            ExprKind::Apply(..) => {
                let body = self.unfolded(piece);
                term.definition = body.as_ref().and_then(|body| self.definition(body));
                match body {
                    // The body has the call's value, so it is no term of its own.
                    Some(body) if matches!(body.expr.kind, ExprKind::Bind(..)) => {
                        return self.fill(term, &body, scene, listing);
                    }
                    body => vec![body.unwrap_or_else(|| piece.clone())],
                }
            }
            _ => vec![piece.clone()],
        };
        term.parts = inside.iter().flat_map(|part| self.terms(part, scene, listing)).collect();
    }

    /// The first state of those at the end of the trace so far in which a path has one value.
    fn since(&mut self, path: &Piece<'p>, root: Root<'p>, scene: Scene<'p>) -> Option<usize> {
        let has_prime = self.compiler.level(path) == Level::Action;
        let last = if scene.primed || has_prime { scene.next } else { scene.state }?;
        let mut at = |state| self.datum(root, Scene::step(state, state));
        let value = at(last)?;
        let first = last.saturating_sub(LONGEST_LOOK_BACK);
        let before = (first..last).rfind(|&state| at(state).as_ref() != Some(&value));
        before.map(|before| before + 1).or((first == 0).then_some(0))
    }

    /// Whether it is a variable, or a part of one such as `x'[i].a`.
    fn is_path(&self, piece: &Piece<'p>) -> bool {
        let mut expr = piece.expr;
        while let ExprKind::Builtin(Builtin::Index | Builtin::Prime, args) = &expr.kind {
            expr = &args[0];
        }
        match &expr.kind {
            ExprKind::Variable(_) | ExprKind::Mapped(..) => true,
            ExprKind::Local(local) => match piece.meaning(*local) {
                Some(Meaning::Argument(argument)) => deeper(|| self.is_path(argument)),
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether its text shows its value already.
    fn is_literal(&self, piece: &Piece<'p>) -> bool {
        match &piece.expr.kind {
            ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_) | ExprKind::ModelValue(_) => true,
            ExprKind::Local(local) => matches!(piece.meaning(*local), Some(Meaning::Const(_))),
            ExprKind::Builtin(Builtin::Set | Builtin::Tuple | Builtin::Booleans | Builtin::Strings, items) => {
                items.iter().all(|item| deeper(|| self.is_literal(&piece.part(item))))
            }
            ExprKind::Record(fields) => fields.iter().all(|(_, item)| deeper(|| self.is_literal(&piece.part(item)))),
            _ => false,
        }
    }

    fn is_comparison(&self, operator: Operator) -> bool {
        let Operator::Def(id) = operator else {
            return false;
        };
        let def = &self.compiler.model.defs[id.index()];
        def.origin == Origin::Library && ["<", ">", "<=", ">=", "=<", "\\leq", "\\geq"].contains(&def.name.as_str())
    }
}

/// The indices of a path.
fn indices(path: &Expr) -> impl Iterator<Item = &Expr> {
    fn operands(expr: &Expr) -> Option<&[Expr]> {
        match &expr.kind {
            ExprKind::Builtin(Builtin::Index | Builtin::Prime, args) => Some(args),
            _ => None,
        }
    }
    std::iter::successors(operands(path), |args| operands(&args[0])).filter_map(|args| args.get(1))
}
