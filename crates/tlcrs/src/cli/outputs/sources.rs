//! The files that a model reads, as far as its text tells. A run may end before it reads a data file,
//! or even before it finds a module, and must not write over those either.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tlcrs_check::Spec;
use tlcrs_model::{Model, SourceKind};

/// Parts of the names of the operators through which a spec can read a file.
const READERS: [&str; 5] = ["Deserialize", "CSVRead", "CSVRecords", "IOExec", "IOEnvExec"];

#[derive(Default)]
pub struct Reads {
    pub files: BTreeSet<PathBuf>,
    /// Whether the spec reads files at all, and so may compute the names of others.
    pub open_ended: bool,
}

pub fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|given| ["tla", "cfg", "mutation"].iter().any(|known| given.eq_ignore_ascii_case(known)))
}

impl Reads {
    pub fn of(model: &Model) -> Self {
        let own = || model.sources.iter().map(|(_, source)| source).filter(|source| source.kind != SourceKind::BuiltIn);
        let files = own().filter(|source| source.kind != SourceKind::Expression).map(|source| source.path.clone());
        Self::new(files.collect(), &Vec::from_iter(own().map(|source| &*source.text)))
    }

    /// For a spec that does not load. Any word may name a module in the root module's folder.
    pub fn guessed(spec: &Spec) -> Self {
        let mut waiting = Vec::from(spec.files());
        let (mut files, mut texts) = (BTreeSet::new(), Vec::new());
        while let Some(path) = waiting.pop() {
            if path.is_file() && files.insert(path.clone()) {
                let text = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
                let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
                waiting.extend(words.into_iter().map(|word| spec.root.with_file_name(format!("{word}.tla"))));
                texts.push(text);
            }
        }
        Self::new(files, &Vec::from_iter(texts.iter().map(String::as_str)))
    }

    /// In a spec that reads files, a string or a variable of `IOEnv` that names one counts as a read of it.
    fn new(mut files: BTreeSet<PathBuf>, texts: &[&str]) -> Self {
        let open_ended = texts.iter().any(|text| READERS.iter().any(|reader| text.contains(reader)));
        if open_ended {
            let lines = texts.iter().flat_map(|text| text.lines()).map(|line| line.split("\\*").next().unwrap_or(line));
            let strings = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
            let is_used = |name: &str| {
                [format!("IOEnv.{name}"), format!("IOEnv[\"{name}\"]")].iter().any(|usage| {
                    let ends_there = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
                    texts.iter().any(|text| text.split(usage).skip(1).any(ends_there))
                })
            };
            let variables = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_used));
            let names = strings.map(PathBuf::from).chain(variables.map(|(_, value)| value.into()));
            files.extend(names.filter(|path| path.is_file()));
        }
        Self { files, open_ended }
    }
}
