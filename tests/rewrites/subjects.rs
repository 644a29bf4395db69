//! The models to rewrite.

use std::path::{Path, PathBuf};

use reference::Source;
use tlcrs_model::{SourceKind, Sources, Spec};

use crate::case;

/// A model, and where it is from.
pub struct Subject {
    pub name: String,
    pub source: Source,
}

/// The shipped specs, and the checks of `tests/cases/` that search in the usual way.
pub fn of_the_project() -> Vec<Subject> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shipped = [("AtomicCommit", "AtomicCommitEarly"), ("RetryLedger", "RetryBug"), ("RetryLedger", "RetryFixed")];
    let shipped = shipped.map(|(spec, config)| {
        read(&tests.join(format!("../specs/{spec}.tla")), &tests.join(format!("../configs/{config}.cfg")))
            .expect("a shipped model loads")
    });
    let mut subjects = Vec::from(shipped);
    for path in case::files_under(&tests.join("cases")) {
        for check in case::read(&path).expect("a case is well formed") {
            if check.options.simulation.is_none() {
                subjects.push(Subject { name: format!("{}:{}", path.display(), check.line), source: check.source });
            }
        }
    }
    subjects
}

/// The modules under a folder that have a config of their name.
pub fn under(folder: &Path) -> Vec<Subject> {
    let with_config = |path: PathBuf| {
        let config = path.with_extension("cfg");
        config.is_file().then(|| read(&path, &config))?
    };
    case::files_under(folder).into_iter().filter_map(with_config).collect()
}

/// Takes a model into memory, unless it does not load.
fn read(root: &Path, config: &Path) -> Option<Subject> {
    let spec = Spec::load(&Sources::new(), root).ok()?;
    let own = spec.sources().iter().map(|(_, source)| source).filter(|source| source.kind == SourceKind::Module);
    let module = |source: &tlcrs_model::SourceText| {
        Some((source.path.file_stem()?.to_str()?.to_owned(), source.text.to_string()))
    };
    let mut modules: Vec<_> = own.filter_map(module).collect();
    modules.sort_by_key(|(name, _)| root.file_stem().is_none_or(|stem| stem != &**name));
    let source = Source { modules, config: std::fs::read_to_string(config).ok()?, constants: Vec::new() };
    Some(Subject { name: config.display().to_string(), source })
}
