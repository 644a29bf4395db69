//! `--export`

use std::collections::HashSet;
use std::path::Path;

use tlcrs_check::Failure;
use tlcrs_check::expectation::Expectation;
use tlcrs_check::mutate::{Goal, Mutant, Original};

use crate::cli::outputs;

/// Writes mutants for `--export`, each to a folder of its own.
pub struct Exporter<'a> {
    original: &'a Original,
    root: &'a Path,
    /// In lower case, since some file systems see no difference.
    taken: HashSet<String>,
}

impl<'a> Exporter<'a> {
    pub fn new(original: &'a Original, root: &'a Path) -> Self {
        Self { original, root, taken: HashSet::new() }
    }

    pub fn export(
        &mut self,
        name: &str,
        mutant: &Mutant,
        goals: &[Goal],
        expected: &Expectation,
    ) -> Result<(), Failure> {
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
        let free = names.find(|name| self.taken.insert(name.to_lowercase()));
        let folder = self.root.join(free.expect("the numbers do not end"));
        let files = self.original.export(mutant, goals, expected).map_err(Failure::other)?;
        files.iter().try_for_each(|(name, _)| outputs::check_free("--export", &folder.join(name)))?;
        files.iter().try_for_each(|(name, text)| outputs::save(&folder.join(name), text))
    }
}
