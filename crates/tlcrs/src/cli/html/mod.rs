//! Self-contained pages. All markup goes through `maud`, which escapes the users' text, and a
//! page's script is fixed and reads only the document, so nothing of a spec's ever becomes code.

pub mod page;
