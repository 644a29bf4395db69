//! Turns "can this hold?" into a check whose shortest counterexample is a shortest witness.

use tlcrs_eval::{Compiler, Fault, Role, Subject};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{Op, Position, Unary};
use tlcrs_library::ErrorKind;
use tlcrs_model::{Level, Named};

use super::check::{Check, refusal};

/// The invariant, or for an action the property of steps, that the goal never holds within the constraints.
pub(super) fn never<'p>(compiler: &mut Compiler<'p>, goal: &Named) -> Result<Check<'p>, Fault> {
    let (piece, subject) = compiler.named(goal, Role::Invariant);
    let level = compiler.level(&piece);
    if level == Level::Temporal {
        let message = format!("--reach takes a state predicate or an action, but {} is a temporal formula.", goal.name);
        return Err(refusal(ErrorKind::Misfit, message, subject.span, &subject));
    }
    let (config, is_action) = (&compiler.model.config, level == Level::Action);
    let pieces = |names: &[Named]| -> Vec<Piece<'p>> {
        names.iter().map(|named| compiler.named(named, Role::Constraint).0).collect()
    };
    let (of_states, of_steps) = (pieces(&config.constraints), pieces(&config.action_constraints));
    let root = compiler.root_with(Position::Value, |lowering| {
        let mut conjuncts = Vec::from_iter(of_states.iter().map(|constraint| lowering.lower(constraint)));
        if is_action {
            conjuncts.iter_mut().for_each(|it| *it = lowering.node(Op::Prime(it), it.origin));
            conjuncts.extend(of_steps.iter().map(|constraint| lowering.lower(constraint)));
        }
        conjuncts.push(lowering.lower(&piece));
        lowering.node(Op::Unary(Unary::Not, lowering.junction(true, &conjuncts, piece.origin())), piece.origin())
    });
    let role = if is_action { Role::ActionProperty } else { Role::Invariant };
    Ok(Check { root, subject: Subject { role, ..subject } })
}
