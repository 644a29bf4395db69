//! What is left to check of an invariant after a step that changes only `s`.

use tlcrs_ir::{Increment, Optimisations, Position, print};

use crate::compile;

#[test]
fn increments() {
    let invariants = [
        r"\A a \in s : a > x",
        r"\A a, b \in s : a + b > x",
        r"\A a \in s : a > 0 => \A b \in s : a # -b",
        r"~ \E a \in s, b \in y : a = b",
        r"\A i \in 1..Len(s) : s[i] > 0",
        r"\A i \in 2..Len(s) : s[i - 1] < s[i]",
        r"\A i \in 1..Len(s) : s[i] <= s[Len(s)]",
        r"\A a \in s : \E b \in s : b < a",
        r"\E a \in s : a > x",
    ];
    let parts = invariants.map(|invariant| {
        let left = compile("", invariant, Position::Value, Optimisations::empty(), |it| {
            let variable = it.model.variables.iter().position(|variable| variable.name == "s").unwrap();
            Increment::of(it.build, it.optimised, variable as u32).map_or("all of it".into(), |increment| {
                let condition = if increment.needs_old_entries { "if no old entry has changed: " } else { "" };
                format!("{condition}{}", print(it.model, &[increment.new], increment.expr))
            })
        });
        format!("{invariant}\n  {}", left.replace('\n', "\n  "))
    });
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(parts.join("\n\n"));
    });
}
