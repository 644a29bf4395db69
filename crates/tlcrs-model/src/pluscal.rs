//! Translates the PlusCal algorithm of a module as the module is loaded.

use crate::{Class, Diagnostic, FileId, SourceText};
use std::sync::Arc;

/// Makes `source` hold the text to check, and adds the translator's warnings to `found`. If the
/// algorithm has errors, the first is returned and the others are added.
pub(crate) fn translate(
    source: &mut SourceText,
    file: FileId,
    found: &mut Vec<Diagnostic>,
) -> Result<(), Box<Diagnostic>> {
    match tlcrs_pluscal::prepare(&source.text, file) {
        Ok(None) => Ok(()),
        Ok(Some(prepared)) => {
            found.extend(prepared.warnings.iter().map(warning));
            source.text = prepared.text.clone();
            source.pluscal = Some(Arc::new(prepared));
            Ok(())
        }
        Err(errors) => {
            found.extend(errors[1..].iter().map(|error| convert(Class::Syntax, error)));
            Err(convert(Class::Syntax, &errors[0]).into())
        }
    }
}

/// A warning is shown without its hint, so the message takes it in.
fn warning(found: &tlcrs_pluscal::Diagnostic) -> Diagnostic {
    let message = found.hint.iter().fold(found.message.clone(), |message, hint| format!("{message}; {hint}"));
    Diagnostic { message, hint: None, ..convert(Class::Warning, found) }
}

fn convert(class: Class, found: &tlcrs_pluscal::Diagnostic) -> Diagnostic {
    let tlcrs_pluscal::Diagnostic { span, message, related, hint } = found.clone();
    Diagnostic { class, message, span: Some(span), related, hint }
}
