//! The level rules of the language's own forms.

use super::summary::Limit;
use crate::program::{Op, Program};
use crate::term::{Form, Quantifier, Term};
use crate::{Binding, Builtin, Closing, Level};

/// What the operand at `position` may be.
pub(super) fn limit(term: &Term, position: usize) -> Limit {
    use Builtin::*;
    let is_body = position + 1 == term.args.len();
    match &term.form {
        Form::Builtin(Prime | Unchanged) => Limit::modal(Level::State),
        Form::Builtin(StepOrStutter | ChangingStep) | Form::Closed(Closing::WeakFairness | Closing::StrongFairness) => {
            Limit::modal(if position == 0 { Level::Action } else { Level::State })
        }
        Form::Closed(_) => Limit::modal(Level::Action),
        Form::Builtin(Always | Eventually | LeadsTo | WhilePlus) | Form::Bind(Quantifier::Temporal, _) => {
            Limit::modal(Level::Temporal)
        }
        Form::Bind(Quantifier::Plain(Binding::ForAll | Binding::Exists), _) if is_body => Limit::NONE,
        Form::Builtin(And | Or | Not | Implies | Equivalent | If)
        | Form::Chain(_)
        | Form::Case
        | Form::Let(..)
        | Form::Label(..)
        | Form::AssumeProve { .. } => Limit::NONE,
        _ => Limit::value(Level::Action),
    }
}

/// The level of a form whose operands do not affect it.
pub(super) fn fixed_level(form: &Form) -> Option<Level> {
    match form {
        Form::Builtin(builtin) => builtin.fixed_level(),
        Form::Closed(closing) => Some(closing.level()),
        Form::Bind(Quantifier::Temporal, _) => Some(Level::Temporal),
        _ => None,
    }
}

/// Why a term with operands of these levels could tell stuttering apart, if it could.
pub(super) fn stuttering_fault(term: &Term, levels: &[Level]) -> Option<&'static str> {
    use Builtin::*;
    if !levels.contains(&Level::Action) {
        return None;
    }
    let has_temporal = levels.contains(&Level::Temporal);
    let lacks = |subscripted: Builtin| match term.args[0].form {
        Form::Builtin(builtin) => builtin != subscripted,
        Form::Let(..) | Form::Label(..) => false,
        _ => true,
    };
    match term.form {
        Form::Builtin(Always) if lacks(StepOrStutter) => Some("`[]` applies to an action only in the form `[][A]_v`"),
        Form::Builtin(Eventually) if lacks(ChangingStep) => {
            Some("`<>` applies to an action only in the form `<><<A>>_v`")
        }
        Form::Builtin(LeadsTo | WhilePlus) => Some("an action cannot be an operand of `~>` or `-+->`"),
        Form::Builtin(And | Or | Implies | Equivalent) | Form::Chain(_) if has_temporal => {
            Some("an action and a temporal formula cannot be combined")
        }
        Form::Bind(Quantifier::Plain(Binding::ForAll | Binding::Exists), _) if has_temporal => {
            Some("a quantifier over a temporal formula cannot have primes in its set")
        }
        _ => None,
    }
}

/// Whether a native operator's level follows its arguments'. Those that print or use registers are
/// constants in TLC's definitions, so specs may put them anywhere.
pub(super) fn is_mathematical(program: &Program, op: &Op) -> bool {
    let module = program[op.module].name.as_str();
    matches!(module, "Naturals" | "Integers" | "Reals" | "Sequences" | "FiniteSets")
        || matches!(op.name.as_str(), ":>" | "@@")
}

pub(super) fn describe(level: Level) -> &'static str {
    match level {
        Level::Constant => "a constant",
        Level::State => "an expression of one state",
        Level::Action => "an action",
        Level::Temporal => "a temporal formula",
    }
}
