//! The answers of `--reach`, and the witnesses of `_POSSIBLE`.

use tlcrs_check::witness::Witness;

use super::findings::Form;
use super::output::{Code, Output};
use super::states;
use crate::explain;
use crate::witness::answer;

/// Each answer, with its witness. TLC shows none for `_POSSIBLE`, so those stay out of its lines.
pub fn witnesses(console: &dyn Output, witnesses: &[Witness], form: Form) {
    for witness in witnesses {
        let Some(trace) = witness.trace() else {
            console.error(Code::General, &format!("{}.", answer(witness)));
            continue;
        };
        let heading = format!("{}. The witness is:", answer(witness));
        if form == Form::Explained {
            console.info(Code::General, &heading);
            console.line(&explain::text(Some(trace), &Default::default(), console.has_colour()));
        } else if witness.is_asked {
            console.info(Code::BehaviourSoFar, &heading);
            states::each(trace, form == Form::Differences).for_each(|state| console.state(Code::State, &state));
        } else if !console.is_framed() {
            let each: String =
                states::each(trace, form == Form::Differences).map(|it| format!("\nState {it}")).collect();
            console.stderr(&(heading + &each));
        }
    }
}
