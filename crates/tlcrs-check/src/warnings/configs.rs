//! The other configs in the folder of a model's own. They are read only if a warning is about to be given.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use tlcrs_model::{ConfigFile, FileId, Model, SourceKind, SourceText, Span};

use crate::expectation::Header;

pub(super) struct OtherConfigs<'m> {
    model: &'m Model,
    words: OnceCell<Words>,
}

/// What the other configs of the same spec say.
#[derive(Default)]
pub(super) struct Words {
    /// The names that they list, and every word of the modules that only they use.
    pub names: BTreeSet<String>,
    /// The strings in them and in those modules.
    pub strings: BTreeSet<String>,
}

impl<'m> OtherConfigs<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, words: OnceCell::new() }
    }

    pub fn words(&self) -> &Words {
        self.words.get_or_init(|| {
            let (model, mut words) = (self.model, Words::default());
            let own = own_config(model).map(|(_, config)| config).into_iter().chain(model.sources.parsed().take(1));
            let mut paths = Vec::from_iter(own.flat_map(|text| model.files.beside(&text.path, "cfg")));
            paths.sort();
            paths.dedup();
            paths.iter().for_each(|path| _ = self.read(path, &mut words));
            words
        })
    }

    /// Adds the words of a config, unless it is one of another spec.
    fn read(&self, path: &Path, words: &mut Words) -> Option<()> {
        let (model, text) = (self.model, self.model.files.read(path).ok()?);
        let named = Header::parse(&text).ok().and_then(|header| header.spec);
        let root = named.map_or_else(|| path.with_extension("tla"), |spec| path.with_file_name("").join(spec));
        let own_modules = || model.sources.parsed().filter(|source| source.kind == SourceKind::Module);
        let is_own = own_modules().any(|source| source.path.file_name() == root.file_name());
        let other_root = (!is_own).then(|| model.files.read(&root).ok()).flatten();
        if let Some(module) = &other_root {
            let stems = own_modules().filter_map(|source| source.path.file_stem()?.to_str());
            stems.into_iter().find(|stem| module.contains(stem) && imports(module).any(|name| name == *stem))?;
        }
        let config = tlcrs_syntax::parse_config(&text, FileId::default()).ok()?;
        if other_root.is_none() {
            let behaviour = config.specification.as_ref().or(config.next.as_ref())?;
            model.defs.iter().find(|def| def.name == behaviour.text)?;
        }
        words.names.extend(listed(config));
        words.names.extend(other_root.iter().flat_map(|module| identifiers(module)).map(String::from));
        for text in other_root.iter().chain([&text]) {
            words.strings.extend(text.lines().flat_map(|line| line.split('"').skip(1).step_by(2)).map(String::from));
        }
        Some(())
    }
}

/// The words of a module's EXTENDS and INSTANCE statements, and a few after them.
fn imports(module: &str) -> impl Iterator<Item = &str> {
    let after = |keyword| module.match_indices(keyword).map(|(at, _)| &module[at..]);
    let lists = after("EXTENDS").flat_map(|rest| identifiers(rest).take(20));
    lists.chain(after("INSTANCE").flat_map(|rest| identifiers(rest).take(2)))
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn listed(config: ConfigFile) -> impl Iterator<Item = String> {
    let lists = [config.invariants, config.properties, config.postconditions, config.possible];
    lists.into_iter().flatten().chain(config.init).chain(config.specification).map(|name| name.text)
}

fn own_config(model: &Model) -> Option<(FileId, &SourceText)> {
    let named = model.config.specification.as_ref().or(model.config.init.as_ref())?;
    Some((named.span.file, model.sources.get(named.span.file)))
}

/// The edit that adds a line such as `INVARIANT Name` to the config, if that is a file of its own.
pub(super) fn addition(model: &Model, keyword: &str, name: &str) -> Option<(Span, String)> {
    let (file, SourceText { text, path, .. }) = own_config(model)?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let line = format!("{}{keyword} {name}{newline}", if text.ends_with('\n') { "" } else { newline });
    path.extension().is_none_or(|extension| extension != "tla").then(|| (Span::new(file, text.len(), text.len()), line))
}
