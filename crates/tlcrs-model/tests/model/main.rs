//! Loading and binding, on specs in memory. `cargo insta review` accepts changed snapshots.

mod diagnostics;
mod invariants;
mod loading;

use std::fmt::Write;
use std::path::Path;
use tlcrs_model::{Diagnostic, Extras, Failure, Model, SourceMap, Sources, Spec};

fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

/// The module `Root` with this body, its config, and the other modules.
fn sources(body: &str, config: &str, others: &[(&str, &str)]) -> Sources {
    let modules = others.iter().copied().chain([("Root", body)]);
    modules.fold(Sources::in_memory().with_text("Root.cfg", config), |sources, (name, body)| {
        sources.with_text(format!("{name}.tla"), module(name, body))
    })
}

fn bind(sources: &Sources, root: &str) -> Result<Model, Failure> {
    let mut spec = Spec::load(sources, Path::new(root))?;
    let config = spec.read_config(None)?;
    let model = spec.bind(&config, &Extras::default())?;
    invariants::check(&model);
    Ok(model)
}

/// Every error and warning, each with the text that it points at.
fn report(sources: &Sources) -> String {
    match bind(sources, "Root") {
        Ok(model) => listed(&model.warnings, &model.sources),
        Err(failure) => listed(&[failure.errors, failure.warnings].concat(), &failure.sources),
    }
}

fn listed(diagnostics: &[Diagnostic], map: &SourceMap) -> String {
    let mut text = String::new();
    for Diagnostic { class, message, span, hint, .. } in diagnostics {
        let place = span.map_or("", |span| &map.get(span.file).text[span.start as usize..span.end as usize]);
        writeln!(text, "{class:?} at «{place}»: {message}").unwrap();
        text.extend(hint.iter().map(|hint| format!("    hint: {hint}\n")));
    }
    text
}
