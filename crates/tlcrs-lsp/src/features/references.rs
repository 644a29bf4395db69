//! Finds the uses of a symbol in the whole workspace.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::models;
use crate::names::{self, Names, Symbol};
use crate::place::Place;
use crate::text::{find_word, is_word};
use crate::workspace::{Language, Workspace};

/// Every place that names the symbol. `origin` is the file in which it was met.
pub fn places(workspace: &Workspace, origin: &Names, symbol: &Symbol) -> Vec<Place> {
    let mut places = Vec::new();
    // An operator such as `\cup` has several spellings.
    let mentions = |text: &str| !is_word(&symbol.name) || text.contains(&symbol.name);
    for path in files_that_may_see(workspace, origin, symbol).iter().filter(|path| mentions(&workspace.source(path))) {
        let names = names::of(workspace, path);
        places.extend(names.uses_of(&symbol.place).map(|range| Place::new(path, range)));
    }
    places
}

pub fn files_that_may_see(workspace: &Workspace, origin: &Names, symbol: &Symbol) -> BTreeSet<PathBuf> {
    let home = &symbol.place.path;
    let modules = if symbol.scope.is_some() { vec![home.clone()] } else { workspace.possible_users(home) };
    let is_for_them = |config: &&std::path::Path| {
        symbol.scope.is_none()
            && models::of_config(workspace, config).is_some_and(|model| modules.contains(&model.spec))
    };
    let configs = workspace.files(Language::Config).filter(is_for_them);
    let mutations = workspace.files(Language::Mutation);
    let mutations = mutations.filter(|path| find_word(&workspace.source(path), &symbol.name).next().is_some());
    let all = configs.chain(mutations).map(PathBuf::from).chain(modules.iter().cloned()).chain([origin.path.clone()]);
    all.filter(|path| *path == origin.path || workspace.built_in_at(path).is_none()).collect()
}
