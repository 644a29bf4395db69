//! Looking for a fair behaviour of the graph that violates a property.
//!
//! The negated property and the assumptions are split into cases (`case`). In each, fairness and
//! whatever looks like it become acceptance conditions, and the rest a tableau (`tableau`). The
//! product with the graph (`product`) is searched for fair components (`components`), one of which
//! gives a short behaviour (`lasso`) that is then checked independently (`verify`).

mod case;
pub(crate) mod checker;
mod components;
pub(crate) mod graph;
mod lasso;
pub(crate) mod links;
mod marks;
mod normal;
pub(crate) mod portable;
mod product;
mod tableau;
pub(crate) mod verify;
