//! Finds a native operator by its definition or by its number.

use tlcrs_ir::{Primitive, Traits};
use tlcrs_model::{Body, Def};
use tlcrs_value::Value;

use crate::modules;
use crate::native::{Function, Implementation, Native};

/// Each table of operators, with the modules that it serves. Operators are numbered in this order.
const TABLES: &[(&[&str], &[Native])] = &[
    (&["IOUtils"], modules::environment::NATIVES),
    (&[], modules::environment::LOOKUPS),
    (&["Naturals", "Integers", "Reals"], modules::integers::NATIVES),
    (&["Sequences"], modules::sequences::NATIVES),
    (&["FiniteSets"], modules::finite_sets::NATIVES),
    (&["TLC"], modules::tlc::NATIVES),
    (&["TLCExt"], modules::tlc_ext::NATIVES),
    (&["Bags", "BagsExt"], modules::bags::NATIVES),
    (&["Randomization"], modules::randomization::NATIVES),
    (&["Folds", "Apalache", "Functions", "FiniteSetsExt", "SequencesExt"], modules::folds::NATIVES),
    (&["Functions"], modules::functions::NATIVES),
    (&["FiniteSetsExt"], modules::finite_sets_ext::NATIVES),
    (&["SequencesExt"], modules::sequences_ext::NATIVES),
    (&["Bitwise", "Combinatorics", "DyadicRationals"], modules::numbers::NATIVES),
    (&["Graphs", "Relation"], modules::graphs::DIRECTED),
    (&["UndirectedGraphs"], modules::graphs::UNDIRECTED),
    (&["GraphViz"], modules::graph_viz::NATIVES),
    (&["Statistics"], modules::statistics::NATIVES),
    (&["VectorClocks"], modules::vector_clocks::NATIVES),
    (&["Json"], modules::json::NATIVES),
    (&["SVG"], modules::svg::NATIVES),
    (&["CSV"], modules::csv::NATIVES),
    (&["IOUtils"], modules::io_utils::NATIVES),
];

/// Every operator, with its number and its modules.
fn all() -> impl Iterator<Item = (u32, (&'static [&'static str], &'static Native))> {
    (0..).zip(TABLES.iter().flat_map(|&(modules, table)| table.iter().map(move |native| (modules, native))))
}

fn numbered(id: u32) -> &'static Native {
    let (_, (_, native)) = all().nth(id as usize).expect("the library has given out the number");
    native
}

/// What the IR holds of an operator.
fn reference(id: u32) -> tlcrs_ir::Native {
    let &Native { name, traits, implementation, .. } = numbered(id);
    tlcrs_ir::Native { id, name, traits, lazy: matches!(implementation, Implementation::Lazy(_)) }
}

/// The operator that stands for a definition, if there is one. The model has decided which
/// definitions are native, in the built-in modules and in users' copies of them.
pub fn find(def: &Def) -> Option<Primitive> {
    if !matches!(def.body, Body::Native) {
        return None;
    }
    let (id, (_, native)) = all().find(|(_, (modules, native))| {
        native.name == def.name && native.arity == def.params.len() && modules.contains(&def.module.as_str())
    })?;
    Some(match native.implementation {
        Implementation::Arithmetic(operator) => Primitive::Arithmetic(operator),
        Implementation::Comparison(operator) => Primitive::Comparison(operator),
        Implementation::Strict(_) | Implementation::Lazy(_) => Primitive::Native(reference(id)),
    })
}

/// The code of an operator that [`find`] or [`environment_natives`] has given.
pub fn implementation(native: tlcrs_ir::Native) -> Function {
    match numbered(native.id).implementation {
        Implementation::Strict(function) | Implementation::Lazy(function) => function,
        Implementation::Arithmetic(_) | Implementation::Comparison(_) => unreachable!("its number is not given out"),
    }
}

/// An operator's traits, once its first argument is known. Those of `TLCGet` depend on it.
pub fn traits_given(native: tlcrs_ir::Native, first_argument: Value) -> Traits {
    if native.name == "TLCGet" { modules::registers::traits_of_reading(first_argument) } else { native.traits }
}

/// The operators for `IOEnv`, `IOEnv[name]` and `name \in DOMAIN IOEnv`, which open the tables.
pub fn environment_natives() -> [tlcrs_ir::Native; 3] {
    [0, 1, 2].map(reference)
}
