//! The spec as its author wrote it, and copies with some text changed.

use std::path::Path;
use std::sync::Arc;

use tlcrs_model::{ConfigFile, FileId, Model, SourceKind, SourceText};
use tlcrs_pluscal::{Node, Prepared};
use tlcrs_syntax::ast::{Definition, Module, UnitKind};
use tlcrs_syntax::{LineIndex, Position, Span};

use crate::expectation::Expectation;
use crate::{Failure, Spec, run};

/// What a check can find: a violation of a name in the config, or a deadlock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// An invariant or a property, by its name in the config.
    Property(String),
    /// A state without successors.
    Deadlock,
}

impl Goal {
    /// Its name in a mutation file, and in reports.
    pub fn name(&self) -> &str {
        match self {
            Self::Property(name) => name,
            Self::Deadlock => "Deadlock",
        }
    }

    /// The result of a check that finds it.
    pub fn reached(&self) -> Expectation {
        match self {
            Self::Property(name) => Expectation::Violated(name.clone()),
            Self::Deadlock => Expectation::Deadlock,
        }
    }
}

/// The unchanged spec, with what is needed to edit its text.
pub struct Original {
    pub(super) spec: Spec,
    pub(super) config: ConfigFile,
    /// The spec, bound to its config.
    pub model: Model,
    /// The top-level definitions of the user's modules, root first.
    pub(super) definitions: Vec<Defined>,
    /// The PlusCal algorithms of those modules, where it is they that are checked.
    pub(super) algorithms: Vec<Algorithm>,
    lines: Vec<(FileId, LineIndex)>,
}

/// A definition, with the name of its module.
pub struct Defined {
    pub module: String,
    pub syntax: Definition,
}

/// An algorithm that is checked, as it is written.
pub(super) struct Algorithm {
    pub module: String,
    pub syntax: Node,
}

/// What a mutation makes of the spec.
#[derive(Clone, Default)]
pub struct Mutant {
    /// The new text of each file that changes.
    pub(super) texts: Vec<(FileId, Arc<str>)>,
    /// Those of the files that have an algorithm, with the way back to it from the new text.
    pub(super) prepared: Vec<(FileId, Arc<Prepared>)>,
    /// The parts of the original that are replaced.
    pub replaced: Vec<Span>,
}

impl Original {
    /// Reads the spec and its config, and keeps the text of each module.
    pub fn load(mut spec: Spec) -> Result<Self, Failure> {
        let mut modules = run::parse(&spec)?;
        let failed = |failure| Failure::from_load(&failure);
        let config = modules.read_config(spec.config.as_deref()).map_err(failed)?;
        let model = modules.bind(&config, &spec.extras).map_err(failed)?;
        let (mut definitions, mut algorithms, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for (id, file) in user_files(&model) {
            // A file that is saved during a long run must not change the later mutants.
            spec.sources = match &file.pluscal {
                Some(module) => spec.sources.with_prepared(&file.path, module.clone()),
                None => spec.sources.with_text(&file.path, file.text.clone()),
            };
            if let Some(syntax) = file.pluscal.as_ref().and_then(|module| module.syntax()) {
                algorithms.push(Algorithm { module: model.sources.locate(syntax.span).module, syntax });
            }
            let parsed = tlcrs_syntax::parse_file(&file.text, id).expect("it has been parsed once");
            let others = parsed.others.into_iter().flat_map(|other| other.module);
            for module in [parsed.main].into_iter().chain(others) {
                gather(module, &mut definitions);
            }
            lines.push((id, LineIndex::new(&file.text)));
        }
        Ok(Self { spec, config, model, definitions, algorithms, lines })
    }

    /// The files that hold the user's modules, root first.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceText)> {
        user_files(&self.model)
    }

    /// The path of one of its files.
    pub fn path(&self, file: FileId) -> &Path {
        &self.model.sources.get(file).path
    }

    pub(super) fn text(&self, file: FileId) -> &str {
        &self.model.sources.get(file).text
    }

    pub(super) fn position(&self, file: FileId, offset: u32) -> Position {
        let found = self.lines.iter().find(|(id, _)| *id == file);
        let (_, lines) = found.expect("the file is the user's");
        lines.position(self.text(file), offset)
    }

    /// The config's invariants, then its properties.
    pub fn properties(&self) -> Vec<Goal> {
        let config = &self.model.config;
        let mut goals = Vec::new();
        for named in config.invariants.iter().chain(&config.properties) {
            let goal = Goal::Property(named.name.clone());
            if !goals.contains(&goal) {
                goals.push(goal);
            }
        }
        goals
    }

    pub(super) fn load_mutant(&self, mutant: &Mutant) -> Result<Model, Failure> {
        run::load(&self.spec_of(mutant))
    }

    pub(super) fn spec_of(&self, mutant: &Mutant) -> Spec {
        let mut spec = self.spec.clone();
        for (file, text) in &mutant.texts {
            spec.sources = spec.sources.with_text(self.path(*file), text.clone());
        }
        for (file, module) in &mutant.prepared {
            spec.sources = spec.sources.with_prepared(self.path(*file), module.clone());
        }
        spec
    }
}

fn user_files(model: &Model) -> impl Iterator<Item = (FileId, &SourceText)> {
    (model.sources.iter()).filter(|(_, file)| file.kind == SourceKind::Module)
}

fn gather(module: Module, out: &mut Vec<Defined>) {
    for unit in module.units {
        match unit.kind {
            UnitKind::Definition(syntax) => out.push(Defined { module: module.name.text.clone(), syntax }),
            UnitKind::Module(inner) => gather(*inner, out),
            _ => {}
        }
    }
}
