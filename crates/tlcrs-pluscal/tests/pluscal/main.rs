//! The translator, through its public interface.

mod against_pcal;
mod errors;
mod files;
mod generator;
mod source_map;
mod translations;

use tlcrs_pluscal::{Checksums, Diagnostic, Document, Options};
use tlcrs_syntax::FileId;

/// A module whose second line starts the comment that holds `algorithm`.
fn module(algorithm: &str) -> String {
    format!("---- MODULE M ----\n(* {algorithm} *)\n====\n")
}

fn document(text: &str) -> Document<'_> {
    Document::find(text, FileId::default()).expect("there is an algorithm")
}

/// The text that `tlcrs translate` would write.
fn rewritten(text: &str, options: &Options) -> Result<String, Vec<Diagnostic>> {
    let document = document(text);
    document.rewrite(&document.translate(options)?, Checksums::Add).map_err(|error| vec![error])
}
