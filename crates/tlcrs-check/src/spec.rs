//! What to check.

use std::path::{Path, PathBuf};

use tlcrs_model::{Extras, Sources};

/// A root module and its config, and where to find the modules that it uses. Nothing is read until
/// it is checked. A clone is cheap.
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    #[doc(hidden)]
    pub sources: Sources,
    #[doc(hidden)]
    pub root: PathBuf,
    #[doc(hidden)]
    pub config: Option<PathBuf>,
    #[doc(hidden)]
    pub extras: Extras,
}

impl Spec {
    /// The module in a file. Its config is the `.cfg` file of the same name, unless another is given.
    pub fn from_file(path: impl Into<PathBuf>) -> Self {
        Self::new(Sources::new(), path.into())
    }

    /// The module `name`, from memory. No module or config is then read from a file.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self::new(Sources::in_memory(), format!("{name}.tla").into()).module_text(name, text)
    }

    fn new(sources: Sources, root: PathBuf) -> Self {
        Self { sources, root, config: None, extras: Extras::default() }
    }

    /// The files of the root module and of the config, with the extensions that may be left out.
    #[doc(hidden)]
    pub fn files(&self) -> [PathBuf; 2] {
        let named = |path: &Path, extension: &str| match path.extension() {
            Some(given) if given == "tla" || given.eq_ignore_ascii_case(extension) => path.to_owned(),
            _ => format!("{}.{extension}", path.display()).into(),
        };
        let root = named(&self.root, "tla");
        let config = self.config.as_ref().map_or_else(|| root.with_extension("cfg"), |config| named(config, "cfg"));
        [root, config]
    }

    /// Takes the config from this file.
    pub fn config_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.config = Some(path.into());
        self
    }

    /// Takes the config from memory.
    pub fn config_text(mut self, text: &str) -> Self {
        self.config = None;
        self.sources = self.sources.with_text(self.root.with_extension("cfg"), text);
        self
    }

    /// Supplies the module `name` from memory, as if its file stood beside the root module's.
    pub fn module_text(mut self, name: &str, text: &str) -> Self {
        let path = self.root.with_file_name(format!("{name}.tla"));
        self.sources = self.sources.with_text(path, text);
        self
    }

    /// Adds a folder in which to look for modules.
    pub fn library(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sources = self.sources.with_library(folder);
        self
    }

    /// Adds a folder, a jar or `folder/*` to the Java class path. Modules are sought there after the
    /// library folders, and a model that uses one of its Java overrides is refused.
    pub fn class_path(mut self, entry: impl Into<PathBuf>) -> Self {
        self.sources = self.sources.with_class_path(entry);
        self
    }

    /// Names a Java class that registers overrides, as `tlc2.overrides.TLCOverrides` does.
    pub fn override_registry(mut self, class: &str) -> Self {
        self.sources = self.sources.with_override_registry(class);
        self
    }

    /// Gives a constant the value of a TLA+ expression, whatever the config says.
    pub fn constant(mut self, name: &str, expression: &str) -> Self {
        self.extras.constants.push((name.into(), expression.into()));
        self
    }

    /// Adds an expression to the config's invariants. Its text is its name.
    pub fn invariant(mut self, expression: &str) -> Self {
        self.extras.invariants.push(expression.into());
        self
    }
}
