//! The words for whether a state or a step is possible.

use tlcrs_check::witness::{Answer, Witness};

/// The answer in one line.
pub fn answer(witness: &Witness) -> String {
    let (name, within) = (&witness.name, if witness.is_constrained { " within the constraints" } else { "" });
    match &witness.answer {
        Answer::Reached(trace) if trace.states.len() == 1 => {
            format!("`{name}` is reachable: it holds in an initial state")
        }
        Answer::Reached(trace) => {
            let steps = trace.states.len() - 1;
            format!("`{name}` is reachable in {steps} step{}", if steps == 1 { "" } else { "s" })
        }
        Answer::Unreachable => format!("`{name}` is not reachable{within}"),
        Answer::Unknown => format!("`{name}` has not been reached, and the search did not finish"),
    }
}
