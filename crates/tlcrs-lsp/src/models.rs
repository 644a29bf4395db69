//! Which config belongs to which spec, and which of them a mutation is for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tlcrs_check::expectation::{Expectation, Header};
use tlcrs_model::{FileId, Sources};

use crate::text::{find_word, lines};
use crate::workspace::{Language, Workspace, normal, stem};

/// The most models that one mutation is tried with, at each keystroke.
const MOST_TRIED: usize = 8;

/// A root module and a config. The config may be a block in the module's own file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelFiles {
    pub spec: PathBuf,
    pub config: PathBuf,
}

impl ModelFiles {
    pub fn spec(&self, sources: Sources) -> tlcrs_check::Spec {
        let mut spec = tlcrs_check::Spec::from_file(&self.spec).config_file(&self.config);
        spec.sources = sources;
        spec
    }
}

/// The spec that a config names in a comment, or its namesake, or the only module in its folder.
pub fn of_config(workspace: &Workspace, config: &Path) -> Option<ModelFiles> {
    let folder = config.parent()?;
    let named = header(workspace, config).spec.map(|spec| normal(&folder.join(spec)).with_extension("tla"));
    let namesake = || Some(config.with_extension("tla")).filter(|spec| workspace.has(spec));
    let only = || {
        let mut beside = workspace.files(Language::Module).filter(|module| module.parent() == Some(folder));
        beside.next().filter(|_| beside.next().is_none() && has_keyword(&workspace.source(config))).map(Path::to_owned)
    };
    Some(ModelFiles { spec: named.or_else(namesake).or_else(only)?, config: config.to_owned() })
}

/// Whether a text seems to be a config of TLC's. Other programs have .cfg files too.
pub fn has_keyword(text: &str) -> bool {
    tlcrs_syntax::config::KEYWORDS.iter().any(|keyword| find_word(text, keyword).next().is_some())
}

/// The best model whose root is this module.
pub fn rooted_at(workspace: &Workspace, module: &Path) -> Option<ModelFiles> {
    let own = of_config(workspace, &module.with_extension("cfg")).filter(|own| workspace.has(&own.config));
    // The usual cases need no search, which matters at every keystroke.
    let usual = favourite(workspace).into_iter().chain(own).find(|model| model.spec == module);
    usual
        .or_else(|| embedded(workspace, module))
        .or_else(|| ranked(workspace, |spec| spec == module).into_iter().next())
}

/// The model to check when this module is saved: its own, or that of a module which uses it.
pub fn of_module(workspace: &Workspace, module: &Path) -> Option<ModelFiles> {
    let reaches = |model: &ModelFiles| {
        let uses = |sources: &tlcrs_model::SourceMap| sources.parsed().any(|text| text.path == module);
        match tlcrs_model::Spec::load(&workspace.sources(), &model.spec) {
            Ok(spec) => uses(spec.sources()),
            Err(failure) => uses(&failure.sources),
        }
    };
    let favourite = favourite(workspace).filter(|model| model.spec == module || reaches(model));
    favourite.or_else(|| rooted_at(workspace, module)).or_else(|| {
        let users = workspace.possible_users(module);
        ranked(workspace, |spec| users.iter().any(|user| user == spec)).into_iter().find(reaches)
    })
}

/// The models that a mutation may be for, likeliest first. Its text names none, so this goes by its
/// property, by a folder that has the spec's name, and by how near the files are.
pub fn of_mutation(workspace: &Workspace, mutation: &Path) -> Vec<ModelFiles> {
    let text = workspace.source(mutation);
    let property = lines(&text).find_map(|(_, line)| line.trim().strip_prefix("property:")).unwrap_or_default().trim();
    let likeness = |model: &ModelFiles| {
        let is_named = mutation.ancestors().take(3).any(|folder| stem(folder) == stem(&model.spec));
        let checks_it = !property.is_empty() && find_word(&workspace.source(&model.config), property).next().is_some();
        let shared = mutation.components().zip(model.spec.components()).take_while(|(a, b)| a == b).count();
        (is_named, checks_it, shared)
    };
    let models: Vec<_> = ranked(workspace, |_| true).into_iter().map(|model| (likeness(&model), model)).collect();
    let best = models.iter().map(|(likeness, _)| *likeness).max();
    models
        .into_iter()
        .filter(|(likeness, _)| Some(*likeness) == best)
        .map(|(_, model)| model)
        .take(MOST_TRIED)
        .collect()
}

fn favourite(workspace: &Workspace) -> Option<ModelFiles> {
    of_config(workspace, workspace.favourite.as_ref().filter(|config| workspace.has(config))?)
}

/// The models of some specs. Those that should pass come first.
fn ranked(workspace: &Workspace, is_wanted: impl Fn(&Path) -> bool) -> Vec<ModelFiles> {
    let models = workspace.files(Language::Config).filter_map(|config| of_config(workspace, config));
    let mut models: Vec<_> = models.filter(|model| is_wanted(&model.spec)).collect();
    models.sort_by_cached_key(|model| {
        let should_fail = header(workspace, &model.config).expected.is_some_and(|expected| expected != Expectation::Ok);
        (should_fail, stem(&model.config) != stem(&model.spec))
    });
    models
}

fn embedded(workspace: &Workspace, module: &Path) -> Option<ModelFiles> {
    let block = tlcrs_syntax::parse_embedded_config(&workspace.source(module), FileId::default(), &stem(module));
    (!matches!(block, Ok(None))).then(|| ModelFiles { spec: module.to_owned(), config: module.to_owned() })
}

fn header(workspace: &Workspace, config: &Path) -> Header {
    Header::parse(&workspace.source(config)).unwrap_or_default()
}
