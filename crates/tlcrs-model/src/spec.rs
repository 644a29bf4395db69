//! The entry points: load a spec, read its config, and bind the two.

use crate::{Class, ConfigFile, DefId, Diagnostic, Failure, Model, SourceMap, Sources};
use std::path::Path;

/// What a caller adds to a config.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Names with the constant expressions that replace them, over what the config says. An
    /// undefined identifier in such an expression is a model value.
    pub constants: Vec<(String, String)>,
    /// Expressions to check as invariants. Each is named by its text.
    pub invariants: Vec<String>,
    /// Postconditions: expressions, or `Module!Name` for a definition of any module.
    pub postconditions: Vec<String>,
}

/// A root module and all that it uses, with every semantic check passed.
#[derive(Clone, Debug)]
pub struct Spec {
    map: SourceMap,
    warnings: Vec<Diagnostic>,
}

fn unbuilt<T>() -> Result<T, Failure> {
    Err(Failure {
        errors: vec![Diagnostic::new(
            Class::Unsupported,
            None,
            "the loader is not built yet",
        )],
        warnings: Vec::new(),
        sources: SourceMap::default(),
    })
}

impl Spec {
    /// Loads and checks the module at `path`, to which `.tla` is added if it is absent.
    pub fn load(_sources: &Sources, _path: &Path) -> Result<Self, Failure> {
        unbuilt()
    }

    /// A spec that only extends the built-in modules, as a scope for lone expressions.
    pub fn prelude(_sources: &Sources) -> Result<Self, Failure> {
        unbuilt()
    }

    /// The texts read so far.
    pub fn sources(&self) -> &SourceMap {
        &self.map
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Reads the config that `-config` names, or the spec's own. A `.tla` path names a config that
    /// is embedded in that file.
    pub fn read_config(&mut self, _path: Option<&Path>) -> Result<ConfigFile, Failure> {
        unbuilt()
    }

    /// Binds the spec to a config that [`Spec::read_config`] gave, edited or not, or an empty one.
    pub fn bind(self, _config: &ConfigFile, _extras: &Extras) -> Result<Model, Failure> {
        unbuilt()
    }

    /// Resolves an expression in the root module's scope, as a definition without parameters. Only
    /// the config's constants count, and only those that the expression reaches need a value.
    pub fn bind_expression(
        self,
        _config: &ConfigFile,
        _extras: &Extras,
        _expression: &str,
    ) -> Result<(Model, DefId), Failure> {
        unbuilt()
    }
}
