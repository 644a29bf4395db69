//! The optimised program as text, for `--emit ir`.

use tlcrs_eval::{Compiler, Root, Subject};
use tlcrs_ir::print;

use crate::split::program::Program;

/// Each formula of the search, and then each function that is not inlined.
pub(crate) fn ir<'p>(program: &Program<'p>, compiler: &Compiler<'p>) -> String {
    let model = compiler.model;
    let formula = |root: Root<'p>, Subject { role, name, span, .. }: &Subject| {
        format!(
            "{role:?} {}, {}\n{}\n",
            name.as_deref().unwrap_or("_"),
            model.locate(*span),
            print(model, &[], root.expr())
        )
    };
    let actions = program.actions.iter().map(|action| formula(action.root, &action.label.subject()));
    let checks = program.checks().map(|check| formula(check.root, &check.subject));
    let functions =
        compiler.functions().into_iter().filter(|(function, _)| !function.is_constant).map(|(function, body)| {
            let params = Vec::from_iter(function.params.iter().map(|param| param.text));
            format!("Function {}({})\n{}\n", function.name.text, params.join(", "), print(model, function.params, body))
        });
    Vec::from_iter(actions.chain(checks).chain(functions)).join("\n")
}
