//! Warnings of the mistakes that make a pass empty, and what every warning has: a name, a fix, a page,
//! and a comment that silences it.
//!
//! [`of_modules`] and [`of_model`] only read the text. They evaluate nothing, so an editor can call them
//! at each keystroke. No warning changes a verdict.

mod allow;
mod configs;
mod fairness;
mod fixes;
mod handlers;
mod initial_only;
mod names;
mod outline;
mod reductions;
mod strings;
mod subscripts;
mod unchecked;
mod uses;

use tlcrs_engine::Counts;
use tlcrs_library::Notice;
pub use tlcrs_model::WarningKind;
use tlcrs_model::{Levels, Model, SourceMap, Spec as Modules};
use tlcrs_system::Checker;

use crate::{Diagnostic, Spec};
pub use allow::comment_that_allows;
use configs::OtherConfigs;
use outline::Outline;

/// The warnings that need no search, those of loading included, and none that a comment allows. They take
/// the spec's config into account if it has one that fits, and else leave out those that need a config.
pub fn of_modules(modules: &Modules, spec: &Spec) -> Vec<Diagnostic> {
    let mut bound = modules.clone();
    let config = bound.read_config(spec.config.as_deref());
    match config.and_then(|config| bound.bind(&config, &spec.extras)).or_else(|_| modules.clone().bind_open()) {
        Ok(model) => of_model(&model),
        Err(_) => reportable(modules.sources(), of_loading(modules.warnings(), modules.sources())),
    }
}

/// The same for a model that is bound already. Some may be located in its config.
pub fn of_model(model: &Model) -> Vec<Diagnostic> {
    reportable(&model.sources, [of_loading(&model.warnings, &model.sources), in_text(model).concat()].concat())
}

fn of_loading(warnings: &[tlcrs_model::Diagnostic], sources: &SourceMap) -> Vec<Diagnostic> {
    warnings.iter().map(|warning| Diagnostic::from_load(warning, sources)).collect()
}

/// What the text of a model shows, before the comments that allow warnings are applied: the mistakes, and
/// the properties that are not checked. The latter are of no interest after a run that fails anyway.
pub(crate) fn in_text(model: &Model) -> [Vec<Diagnostic>; 2] {
    let levels = Levels::new(model);
    let (outline, others) = (Outline::new(model, &levels), OtherConfigs::new(model));
    let mistakes = [
        allow::unknown_names(&model.sources),
        initial_only::warnings(&outline),
        fairness::warnings(&outline),
        subscripts::warnings(&outline),
        strings::warnings(&outline, &others),
    ];
    [mistakes.concat(), unchecked::warnings(&outline, &others)]
}

/// What a search that found nothing shows, besides the parts that `unexercised` lists. That is absent if the
/// search has not seen every state itself, and so cannot say what never runs.
pub(crate) fn after_search(checker: &Checker, searched: &Counts, unexercised: Option<&[Notice]>) -> Vec<Diagnostic> {
    let outline = Outline::new(checker.context().run.model, checker.context().levels);
    // The sample walks actions too, so it comes last.
    let mut warnings = unexercised.map_or_else(Vec::new, |known| handlers::warnings(&outline, checker, known));
    warnings.extend(reductions::warnings(&outline, checker, searched));
    warnings
}

/// The warnings that no comment allows, each with a fix.
pub fn reportable(sources: &SourceMap, mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    warnings.retain(|warning| !allow::is_allowed(warning, sources));
    for warning in &mut warnings {
        warning.hint = warning.hint.take().or_else(|| Some(fixes::usual(warning.kind?)?.to_owned()));
    }
    warnings
}
