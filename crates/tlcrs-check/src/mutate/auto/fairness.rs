//! The witness of a survivor with other fairness: an endless behaviour that only it calls fair.

use std::collections::HashMap;

use tlcrs_syntax::ast::DefinitionBody;
use tlcrs_syntax::{FileId, Span};

use crate::mutate::goals::restricted;
use crate::mutate::{Mutant, Original};
use crate::run::{self, Hooks};
use crate::{Options, Trace};

/// Checks the mutant with the unchanged SPECIFICATION as its property.
pub fn witness(original: &Original, mutant: &Mutant, options: &Options) -> Option<Trace> {
    let mut copies = Copies { original, names: HashMap::new(), text: String::new() };
    let specification = copies.of(&original.model.config.specification.as_ref()?.name)?;
    // The caller's expressions are bound as invariants, whatever their level.
    let spec = original.spec_of(mutant).invariant(&format!("LET\n{}IN {specification}", copies.text));
    let loaded = run::load(&spec).ok()?;
    let mut model = restricted(&loaded, &[]);
    model.config.properties.extend(loaded.config.invariants.last().cloned());
    model.config.alias = None;
    let options = options.clone();
    let outcome = run::within(options.max_time, move || {
        run::check(&model, &options, &Default::default(), Hooks { explain: true, ..Hooks::silent() })
    });
    outcome?.trace.filter(|trace| trace.cycle.is_some())
}

/// The definitions that hold fairness, written again under new names, since the mutant has the old ones.
struct Copies<'a> {
    original: &'a Original,
    /// For each name that has been looked at, that of its copy if it has one.
    names: HashMap<String, Option<String>>,
    text: String,
}

impl Copies<'_> {
    /// The name of a definition's copy, unless no fairness is in it or in what it uses.
    fn of(&mut self, name: &str) -> Option<String> {
        if let Some(known) = self.names.get(name) {
            return known.clone();
        }
        self.names.insert(name.to_owned(), None);
        let original = self.original;
        let definition = &original.definition(name).ok()?.syntax;
        let DefinitionBody::Operator(body) = &definition.body else { return None };
        let Span { file, start, .. } = body.span;
        let source = &original.text(file)[body.span.range()];
        let (mut renamed, mut done, mut is_fair) = (String::new(), 0, false);
        for token in tlcrs_syntax::tokens(source, FileId::default()).ok()? {
            is_fair |= matches!(&*token.text, "WF_" | "SF_");
            let is_member = source[..token.span.range().start].ends_with(['!', '.']);
            if let Some(copy) = (!is_member).then(|| self.of(&token.text)).flatten() {
                renamed.extend([&source[done..token.span.range().start], &copy]);
                (done, is_fair) = (token.span.range().end, true);
            }
        }
        is_fair.then_some(())?;
        let copy = format!("{name}_unchanged");
        let parameters = &original.text(file)[definition.name.span.range().end..start as usize];
        // The body keeps its column, for the sake of its bullets.
        let indent = original.position(file, start).column as usize - 1;
        self.text += &format!("{copy}{parameters}\n{:indent$}{renamed}{}\n", "", &source[done..]);
        self.names.insert(name.to_owned(), Some(copy.clone()));
        Some(copy)
    }
}
