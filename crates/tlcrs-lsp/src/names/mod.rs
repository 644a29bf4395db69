//! What each name in a file means.
//!
//! The resolver's index gives the names in a module's units. Those elsewhere, in a proof, an algorithm,
//! a config, a mutation or a half-typed definition, are looked up by their spelling in what is in scope
//! there. That is sound because TLA+ lets no name hide another.

mod algorithm;
mod config;
mod guess;
mod module;
mod mutation;
mod table;

use std::path::Path;

use tlcrs_model::Sources;
use tlcrs_model::index::Index;

use crate::models;
use crate::workspace::{Language, Workspace};
pub use table::{Implied, Kind, Names, Symbol};

/// The index of a module. A built-in one is reached through a module that names it.
pub fn index(workspace: &Workspace, path: &Path) -> Index {
    let Some((name, _)) = workspace.built_in_at(path) else {
        return Index::load(&workspace.sources(), path);
    };
    let text = format!("---- MODULE Root ----\nEXTENDS {name}\n====\n");
    Index::load(&Sources::in_memory().with_text("Root.tla", text), Path::new("Root.tla"))
}

/// The names of a file of any language.
pub fn of(workspace: &Workspace, path: &Path) -> Names {
    let of_spec = |model: Option<models::ModelFiles>| match model {
        Some(model) => module::names(workspace, &model.spec, &index(workspace, &model.spec)).for_file(workspace, path),
        None => Names::new(workspace, path),
    };
    match Language::of(path).unwrap_or(Language::Module) {
        Language::Module => {
            let mut names = module::names(workspace, path, &index(workspace, path));
            config::add_embedded(&mut names);
            names
        }
        Language::Config => config::names(of_spec(models::of_config(workspace, path))),
        Language::Mutation => mutation::names(of_spec(models::of_mutation(workspace, path).into_iter().next())),
    }
}
