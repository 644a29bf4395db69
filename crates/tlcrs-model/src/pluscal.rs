//! Translates the PlusCal algorithm of a module as the module is loaded.

use crate::{Class, Diagnostic, FileId, SourceText};
use std::sync::Arc;
use tlcrs_pluscal::Prepared;

/// Makes `source` hold the text to check, and adds the translator's warnings to `found`. If the
/// algorithm has errors, the first is returned and the others are added. A `known` module has that
/// text already.
pub(crate) fn translate(
    source: &mut SourceText,
    file: FileId,
    known: Option<&Arc<Prepared>>,
    found: &mut Vec<Diagnostic>,
) -> Result<(), Box<Diagnostic>> {
    // Its spans name the file by the number that it had in an earlier load.
    let known = known.filter(|known| known.algorithm.as_ref().is_some_and(|(outline, _)| outline.span.file == file));
    let prepare = || Ok(tlcrs_pluscal::prepare(&source.text, file)?.map(Arc::new));
    let prepared: Result<_, Vec<tlcrs_pluscal::Diagnostic>> =
        known.map_or_else(prepare, |known| Ok(Some(known.clone())));
    match prepared {
        Ok(None) => Ok(()),
        Ok(Some(prepared)) => {
            found.extend(prepared.warnings.iter().map(warning));
            source.text = prepared.text.clone();
            source.pluscal = Some(prepared);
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
    let tlcrs_pluscal::Diagnostic { span, message, related, hint, kind } = found.clone();
    Diagnostic { class, message, span: Some(span), related, hint, kind }
}
