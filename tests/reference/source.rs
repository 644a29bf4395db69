//! The texts of a model, which tlcrs and the reference each load for themselves.

use std::path::Path;
use std::sync::LazyLock;

use tlcrs_model::{Extras, Model, Sources};

/// Their clones share the built-in modules, which are thus parsed only once.
static NO_SOURCES: LazyLock<Sources> = LazyLock::new(Sources::in_memory);
static NO_SPEC: LazyLock<tlcrs::Spec> = LazyLock::new(|| tlcrs::Spec::from_text(Source::USUAL_ROOT, ""));

/// Modules and a config, in memory.
#[derive(Clone, Default)]
pub struct Source {
    /// The name and the text of each module, the root first.
    pub modules: Vec<(String, String)>,
    /// The text of the config.
    pub config: String,
    /// Constants, with the expressions that replace them.
    pub constants: Vec<(String, String)>,
}

impl Source {
    /// The name of the root of generated models, which are many and load sooner for it.
    pub const USUAL_ROOT: &str = "Random";

    /// Writes the modules and the config to a folder, which it makes.
    pub fn save(&self, folder: &Path) -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        std::fs::write(folder.join(&self.modules[0].0).with_extension("cfg"), &self.config)?;
        self.modules.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name).with_extension("tla"), text))
    }

    /// The model as tlcrs takes it.
    pub fn spec(&self) -> tlcrs::Spec {
        let root = &self.modules[0].0;
        let spec = if root == Self::USUAL_ROOT { NO_SPEC.clone() } else { tlcrs::Spec::from_text(root, "") };
        let spec = self.modules.iter().fold(spec, |spec, (name, text)| spec.module_text(name, text));
        let spec = self.constants.iter().fold(spec, |spec, (name, value)| spec.constant(name, value));
        spec.config_text(&self.config)
    }

    /// The model as the reference takes it, unless it is ill formed.
    pub fn model(&self) -> Option<Model> {
        let root = &self.modules[0].0;
        let mut sources = NO_SOURCES.clone().with_text(format!("{root}.cfg"), &*self.config);
        for (name, text) in &self.modules {
            sources = sources.with_text(format!("{name}.tla"), &**text);
        }
        let mut spec = tlcrs_model::Spec::load(&sources, Path::new(&format!("{root}.tla"))).ok()?;
        let config = spec.read_config(None).ok()?;
        spec.bind(&config, &Extras { constants: self.constants.clone(), ..Extras::default() }).ok()
    }
}
