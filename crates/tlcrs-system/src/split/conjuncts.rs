//! Flattens a temporal formula into its conjuncts, and sorts those by shape.

use tlcrs_eval::{Compiler, Role};
use tlcrs_ir::scope::Piece;
use tlcrs_library::Res;
use tlcrs_model::{Binding, Builtin, Expr, ExprKind, Level};
use tlcrs_value::{Value, deeper};

/// One conjunct of a spec or a property.
pub struct Conjunct<'p> {
    /// Its form.
    pub shape: Shape<'p>,
    /// All of it.
    pub piece: Piece<'p>,
    /// The definition whose whole body it is, if there is one.
    pub name: Option<String>,
}

/// The forms that are checked in different ways.
pub enum Shape<'p> {
    /// A predicate of the first state.
    State,
    /// A bare action.
    Action,
    /// `[]P`, with P.
    Always(Piece<'p>),
    /// `[][A]_v`, with `[A]_v`.
    Steps(Piece<'p>),
    /// Any other temporal formula.
    Other,
}

/// Appends the conjuncts of a formula, which is the body of the definition with this name.
pub fn conjuncts<'p>(
    compiler: &mut Compiler<'p>,
    piece: &Piece<'p>,
    name: Option<String>,
    out: &mut Vec<Conjunct<'p>>,
) -> Res<()> {
    let shape = match compiler.level(piece) {
        Level::Constant | Level::State => Shape::State,
        Level::Action => Shape::Action,
        Level::Temporal => {
            if let Some(inner) = compiler.unfolded(piece) {
                let name = compiler.name_of(piece).or(name);
                return deeper(|| conjuncts(compiler, &inner, name, out));
            }
            if let Some(parts) = conjunction(compiler, piece)? {
                return parts.iter().try_for_each(|part| deeper(|| conjuncts(compiler, part, None, out)));
            }
            temporal_shape(compiler, piece)
        }
    };
    out.push(Conjunct { shape, piece: piece.clone(), name });
    Ok(())
}

/// The conjuncts of the SPECIFICATION of a model that a [`Checker`](crate::Checker) has accepted.
pub fn specification<'p>(compiler: &mut Compiler<'p>) -> Vec<Conjunct<'p>> {
    let mut all = Vec::new();
    if let Some(named) = &compiler.model.config.specification {
        let (piece, _) = compiler.named(named, Role::Setup);
        // The checker has taken the same formula apart already, so this does not fail.
        let _ = conjuncts(compiler, &piece, None, &mut all);
    }
    all
}

/// The next-state relation of such a model, and what its steps are called unless a definition names them.
pub fn relation<'p>(compiler: &mut Compiler<'p>) -> Option<(Piece<'p>, &'p str)> {
    if let Some(named) = &compiler.model.config.next {
        return Some((compiler.named(named, Role::Next).0, &named.name));
    }
    specification(compiler).into_iter().find_map(|conjunct| match conjunct.shape {
        Shape::Steps(step) => Some((step.part(&operands(&step, Builtin::StepOrStutter)?[0]), "Action")),
        _ => None,
    })
}

fn conjunction<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>) -> Res<Option<Vec<Piece<'p>>>> {
    Ok(match &piece.expr.kind {
        ExprKind::Builtin(Builtin::And, items) => Some(items.iter().map(|item| piece.part(item)).collect()),
        ExprKind::Builtin(Builtin::If, args) => {
            let known = compiler.constant_of(&piece.part(&args[0]))?.and_then(|condition| condition.as_bool());
            known.map(|holds| vec![piece.part(&args[if holds { 1 } else { 2 }])])
        }
        ExprKind::Bind(Binding::ForAll, bounds, body) => {
            compiler.instances(piece, bounds, body, compiler.context.run.settings.max_set_size)?
        }
        _ => None,
    })
}

fn temporal_shape<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>) -> Shape<'p> {
    let Some([operand]) = operands(piece, Builtin::Always) else {
        return Shape::Other;
    };
    let operand = piece.part(operand);
    if compiler.level(&operand) <= Level::State && operands(&operand, Builtin::StepOrStutter).is_none() {
        return Shape::Always(operand);
    }
    let step = compiler.revealed(&operand);
    if operands(&step, Builtin::StepOrStutter).is_some() { Shape::Steps(step) } else { Shape::Other }
}

/// The operands, if the piece applies this operator.
pub fn operands<'p>(piece: &Piece<'p>, wanted: Builtin) -> Option<&'p [Expr]> {
    match &piece.expr.kind {
        ExprKind::Builtin(builtin, args) if *builtin == wanted => Some(args),
        _ => None,
    }
}

/// Whether a formula has a conjunct such as `Flag`, `~Flag` or `Mode = "fast"` that the
/// constants make false. That is how a config turns a part of a spec off on purpose.
pub(super) fn is_switched_off<'p>(compiler: &mut Compiler<'p>, piece: &Piece<'p>) -> bool {
    let is_name = |expr: &Expr| matches!(&expr.kind, ExprKind::Apply(_, args) if args.is_empty());
    let is_switch = match &piece.expr.kind {
        ExprKind::Builtin(Builtin::And, items) => {
            return items.iter().any(|item| deeper(|| is_switched_off(compiler, &piece.part(item))));
        }
        ExprKind::Builtin(Builtin::Not | Builtin::Equal | Builtin::NotEqual, args) => args.iter().any(is_name),
        _ => is_name(piece.expr),
    };
    is_switch && matches!(compiler.constant_of(piece), Ok(Some(Value::FALSE)))
}
