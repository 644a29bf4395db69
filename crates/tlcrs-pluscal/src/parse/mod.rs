//! From the text of an algorithm to its tree.

mod declarations;
mod failure;
mod grammar;
mod reader;
mod statements;
mod tree;

use pest::Parser;
use tlcrs_syntax::FileId;

use crate::Diagnostic;
use crate::ast::Algorithm;
use grammar::{Grammar, Rule};
use reader::Reader;
pub use tree::{Node, NodeKind};

/// Parses the algorithm whose `--` is at `start`. Its lines are numbered as if `hidden_lines` of
/// those above it were not there.
pub(crate) fn parse(text: &str, file: FileId, start: usize, hidden_lines: u32) -> Result<Algorithm, Diagnostic> {
    let mut pairs =
        Grammar::parse(Rule::algorithm, &text[start..]).map_err(|error| failure::explain(text, file, start, error))?;
    let whole = pairs.next().expect("the entry rule gives a pair");
    Reader::new(text, file, start, hidden_lines).algorithm(whole)
}

/// The same algorithm as it is written, or `None` if it does not parse.
pub(crate) fn tree(text: &str, file: FileId, start: usize) -> Option<Node> {
    let whole = Grammar::parse(Rule::algorithm, &text[start..]).ok()?.next()?;
    let mut nodes = Vec::new();
    Reader::new(text, file, start, 0).nodes(whole, &mut nodes);
    nodes.pop()
}
