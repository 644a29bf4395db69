//! The entry points: load a spec, read its config, and bind the two.

use crate::bind::ConfigBinder;
use crate::level_check::check_levels;
use crate::library::{MODULES, Role};
use crate::loader::Loader;
use crate::program::ModuleId;
use crate::resolve::Resolver;
use crate::{ConfigFile, DefId, Diagnostic, Extras, Failure, Model, SourceMap, Sources, order};
use std::path::Path;

/// A root module and all that it uses, with every semantic check passed.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) resolver: Resolver,
    pub(crate) root: ModuleId,
}

impl Spec {
    /// Loads and checks the module at `path`, to which `.tla` is added if it is absent.
    pub fn load(sources: &Sources, path: &Path) -> Result<Self, Failure> {
        let mut resolver = Resolver::new(Loader::new(sources, path));
        let root = resolver.load_root();
        resolver.diagnostics.extend(check_levels(&resolver.program, 0, 0));
        if let Some(root) = root {
            let (program, map) = (&resolver.program, &mut resolver.loader.map);
            let (parsed, processed) = (order::parsing(program, root), order::processing(program, root));
            map.reorder(parsed.iter().map(|&module| program[module].span.file));
            map.processed.extend(processed.iter().map(|&module| program[module].name.clone()));
        }
        resolver.finish()?;
        let root = root.expect("a root that does not load is an error");
        Ok(Self { resolver, root })
    }

    /// A spec that only extends the built-in modules, as a scope for lone expressions.
    pub fn prelude(sources: &Sources) -> Result<Self, Failure> {
        let modules = MODULES.iter().filter(|module| matches!(module.role, Role::Prelude | Role::Versioned));
        let names: Vec<_> = modules.map(|module| module.name).collect();
        let text = format!("---- MODULE Prelude ----\nEXTENDS {}\n====\n", names.join(", "));
        // Files in the working directory must not change what an expression means.
        let mut own = Sources::in_memory().with_text("Prelude.tla", text);
        own.built_in = sources.built_in.clone();
        let mut spec = Self::load(&own, Path::new("Prelude.tla"))?;
        // Where two modules define a name, the one that comes first in the library wins.
        spec.resolver.diagnostics.clear();
        spec.resolver.loader.sources = sources.clone();
        Ok(spec)
    }

    /// The texts read so far.
    pub fn sources(&self) -> &SourceMap {
        &self.resolver.loader.map
    }

    /// The level of each operator that the root module can name.
    pub fn levels(&self) -> std::collections::HashMap<String, crate::Level> {
        crate::level_check::by_name::levels(&self.resolver.program, self.root)
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.resolver.diagnostics
    }

    /// Reads the config that `-config` names, or the spec's own. A `.tla` path names a config that
    /// is embedded in that file.
    pub fn read_config(&mut self, path: Option<&Path>) -> Result<ConfigFile, Failure> {
        self.resolver.loader.config(path).map_err(|error| Failure {
            errors: std::iter::once(*error).chain(std::mem::take(&mut self.resolver.loader.diagnostics)).collect(),
            warnings: self.warnings().to_vec(),
            sources: Box::new(self.sources().clone()),
        })
    }

    /// Binds the spec to a config that [`Spec::read_config`] gave, edited or not, or an empty one.
    pub fn bind(self, config: &ConfigFile, extras: &Extras) -> Result<Model, Failure> {
        ConfigBinder::new(self.resolver, self.root).model(config, extras)
    }

    /// The spec as a model that can be read but not run: it has no config, and its constants have no values.
    pub fn bind_open(self) -> Result<Model, Failure> {
        ConfigBinder::new(self.resolver, self.root).open_model()
    }

    /// Resolves an expression in the root module's scope, as a definition without parameters. Only
    /// the config's constants count, and only those that the expression reaches need a value.
    pub fn bind_expression(
        self,
        config: &ConfigFile,
        extras: &Extras,
        expression: &str,
    ) -> Result<(Model, DefId), Failure> {
        ConfigBinder::new(self.resolver, self.root).lone_model(config, extras, expression)
    }
}
