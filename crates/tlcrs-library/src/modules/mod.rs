//! The native operators, in a file for each module or theme. To add one, add it to its file's table, and
//! declare it with the body `NATIVE` in its module's text under `tlcrs-model/library/`.

mod assert_error;
pub(crate) mod bags;
pub(crate) mod csv;
pub(crate) mod environment;
mod files;
pub(crate) mod finite_sets;
pub(crate) mod finite_sets_ext;
pub(crate) mod folds;
pub(crate) mod functions;
pub(crate) mod graph_viz;
pub(crate) mod graphs;
pub(crate) mod integers;
pub(crate) mod io_utils;
pub(crate) mod json;
pub(crate) mod numbers;
pub(crate) mod randomization;
pub(crate) mod registers;
pub(crate) mod sequences;
pub(crate) mod sequences_ext;
mod spec_parts;
pub(crate) mod statistics;
pub(crate) mod svg;
pub(crate) mod tlc;
pub(crate) mod tlc_ext;
pub(crate) mod trace_stream;
pub(crate) mod value_stream;
pub(crate) mod vector_clocks;
