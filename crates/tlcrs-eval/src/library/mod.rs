//! The operators of the built-in modules that are written in Rust, in a file for each module or theme.

mod assert_error;
mod bags;
mod csv;
pub(crate) mod environment;
mod files;
mod finite_sets;
mod finite_sets_ext;
mod folds;
mod functions;
mod graph_viz;
mod graphs;
mod integers;
mod io_utils;
mod json;
mod numbers;
mod outline;
mod randomization;
mod registers;
mod scratch;
mod sequences;
mod sequences_ext;
mod statistics;
mod svg;
mod tlc;
mod tlc_ext;
mod value_stream;
mod vector_clocks;

use tlcrs_model::{Body, Def};
use tlcrs_value::Value;

use crate::code::Code;
use crate::facts::Traits;
use crate::machine::{Frame, Machine, Res, shown};

pub(crate) use assert_error::TlcText;
pub(crate) use integers::{Arithmetic, Comparison};
pub(crate) use numbers::binomial;
pub(crate) use outline::{Outline, Part};
pub(crate) use scratch::Scratch;

/// Takes its arguments as values, which may be symbolic. An operator argument is a closure, for
/// [`Machine::apply_operator`].
pub(crate) type Strict = for<'p> fn(&mut Machine<'p>, &[Value]) -> Res<Value>;
/// Evaluates its arguments itself, if at all.
pub(crate) type Lazy = for<'p> fn(&mut Machine<'p>, &[Code<'p>], Frame) -> Res<Value>;

#[derive(Clone, Copy)]
pub(crate) enum Implementation {
    Strict(Strict),
    Lazy(Lazy),
    Arithmetic(Arithmetic),
    Comparison(Comparison),
}

pub(crate) struct Native {
    name: &'static str,
    arity: usize,
    pub implementation: Implementation,
    pub traits: Traits,
}

impl Native {
    const fn new(name: &'static str, arity: usize, implementation: Implementation) -> Self {
        Self { name, arity, implementation, traits: Traits::empty() }
    }

    const fn strict(name: &'static str, arity: usize, function: Strict) -> Self {
        Self::new(name, arity, Implementation::Strict(function))
    }

    const fn lazy(name: &'static str, arity: usize, function: Lazy) -> Self {
        Self::new(name, arity, Implementation::Lazy(function))
    }

    const fn with(self, traits: Traits) -> Self {
        Self { traits, ..self }
    }

    /// Its traits, given its first argument if that is known.
    pub fn traits_given(&self, first: Option<Value>) -> Traits {
        match first {
            Some(key) if self.name == "TLCGet" => registers::traits_of_reading(key),
            _ => self.traits,
        }
    }
}

/// The native operator that stands for a definition, if there is one. The model has decided which
/// definitions are native, in the built-in modules and in users' copies of them.
pub(crate) fn find(def: &Def) -> Option<&'static Native> {
    if !matches!(def.body, Body::Native) {
        return None;
    }
    let tables: &[&[Native]] = match def.module.as_str() {
        "Naturals" | "Integers" | "Reals" => &[integers::NATIVES],
        "Sequences" => &[sequences::NATIVES],
        "FiniteSets" => &[finite_sets::NATIVES],
        "TLC" => &[tlc::NATIVES],
        "TLCExt" => &[tlc_ext::NATIVES],
        "Bags" | "BagsExt" => &[bags::NATIVES],
        "Randomization" => &[randomization::NATIVES],
        "Folds" | "Apalache" => &[folds::NATIVES],
        "Functions" => &[functions::NATIVES, folds::NATIVES],
        "FiniteSetsExt" => &[finite_sets_ext::NATIVES, folds::NATIVES],
        "SequencesExt" => &[sequences_ext::NATIVES, folds::NATIVES],
        "Bitwise" | "Combinatorics" | "DyadicRationals" => &[numbers::NATIVES],
        "Graphs" | "Relation" => &[graphs::DIRECTED],
        "UndirectedGraphs" => &[graphs::UNDIRECTED],
        "GraphViz" => &[graph_viz::NATIVES],
        "Statistics" => &[statistics::NATIVES],
        "VectorClocks" => &[vector_clocks::NATIVES],
        "Json" => &[json::NATIVES],
        "SVG" => &[svg::NATIVES],
        "CSV" => &[csv::NATIVES],
        "IOUtils" => &[io_utils::NATIVES],
        _ => return None,
    };
    tables.iter().copied().flatten().find(|native| native.name == def.name && native.arity == def.params.len())
}

impl<'p> Machine<'p> {
    /// An argument that must be a string.
    fn text(&mut self, value: Value) -> Res<&'p str> {
        value.as_str().ok_or_else(|| self.bad_argument("a string", value))
    }

    fn field(&mut self, record: Value, name: &str) -> Res<Value> {
        self.apply(record, self.heap.string(name))
    }

    /// Accounts for building a set of this size, which counts `things` of `source`, if it is allowed.
    fn allow_size(&mut self, size: Option<u64>, things: &str, source: Value) -> Res<usize> {
        let limit = self.context.settings.max_set_size;
        match size.filter(|&size| size <= limit as u64) {
            Some(size) => self.spend(size as usize).map(|()| size as usize),
            None => {
                Err(self
                    .fail(format!("{} has more than {limit} {things}; -maxSetSize raises that limit.", shown(source))))
            }
        }
    }
}
