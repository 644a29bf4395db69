//! Finds and parses the files of one spec.

use crate::diagnostic::did_you_mean;
use crate::library::{Library, MODULES, Role, STANDARD};
use crate::published;
use crate::{Class, ConfigFile, Diagnostic, FileId, SourceKind, SourceMap, SourceText, Sources, Span};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tlcrs_syntax::ast::{self, Ident};
use tlcrs_syntax::{SyntaxError, config_errors, embedded_config_errors, trailing_module_errors};
use tlcrs_syntax::{parse_config, parse_embedded_config, parse_expression, parse_file_recovering};

/// A diagnostic is large, and these results pass through deep recursions.
pub(crate) type Loaded<T> = Result<T, Box<Diagnostic>>;

/// Where a module is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Address {
    File(PathBuf),
    /// After the root module, in its file.
    Trailing(usize),
    /// A row of the library.
    BuiltIn(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Loader {
    pub sources: Sources,
    pub map: SourceMap,
    pub root: PathBuf,
    /// What loading a module has found beside its result. The caller takes them.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether to go on with what can be read of a module that has errors.
    pub is_lenient: bool,
    /// The files of which it has left out a part for that.
    pub partial: Vec<FileId>,
    directories: Vec<PathBuf>,
    trailing: Vec<ast::TrailingModule>,
}

impl Loader {
    pub fn new(sources: &Sources, spec: &Path) -> Self {
        let root = with_suffix(spec, "tla");
        let own = root.parent().unwrap_or(Path::new("")).to_owned();
        // As in TLC, the working directory comes first unless the spec's path is absolute.
        let mut directories = Vec::from_iter(root.is_relative().then(PathBuf::new));
        directories.push(own);
        directories.dedup();
        directories.extend(sources.library.iter().cloned());
        Self {
            sources: sources.clone(),
            map: SourceMap::default(),
            root,
            directories,
            trailing: Vec::new(),
            diagnostics: Vec::new(),
            is_lenient: false,
            partial: Vec::new(),
        }
    }

    /// Every copy of a file, in the directories and then on the class path.
    pub fn copies(&self, file: &Path) -> impl Iterator<Item = PathBuf> {
        let roots = self.directories.iter().map(PathBuf::as_path).chain(self.sources.class_path.roots());
        roots.map(move |root| root.join(file)).filter(|path| self.sources.holds(path))
    }

    fn search(&self, file: &Path) -> Option<PathBuf> {
        self.copies(file).next()
    }

    /// Whether a module's file is on the class path, and the built-in module means the same.
    fn yields_to_built_in(&self, name: &str, path: &Path) -> bool {
        let is_users = self.directories.iter().any(|directory| directory.join(format!("{name}.tla")) == path);
        Library::find(name).filter(|_| !is_users).is_some_and(|row| {
            STANDARD.contains(&name)
                || MODULES[row].role == Role::Stub
                || self.sources.read(path).is_ok_and(|text| published::is_current_module(name, &text))
        })
    }

    /// Where the module with this name is. The user's modules shadow the built-in ones.
    pub fn find(&self, name: &Ident) -> Loaded<Address> {
        let file = PathBuf::from(format!("{}.tla", name.text));
        if self.root.file_name() == Some(file.as_os_str()) {
            return Ok(Address::File(self.root.clone()));
        }
        let trailing = || self.trailing.iter().position(|module| module.name.text == name.text);
        let found = (self.search(&file).filter(|path| !self.yields_to_built_in(&name.text, path)).map(Address::File))
            .or_else(|| trailing().map(Address::Trailing))
            .or_else(|| Library::find(&name.text).map(Address::BuiltIn));
        found.ok_or_else(|| {
            let message = format!("cannot find the module `{}`", name.text);
            let hint = did_you_mean(&name.text, MODULES.iter().map(|module| module.name))
                .unwrap_or_else(|| format!("put {} beside the spec, or in a library directory", file.display()));
            Diagnostic::new(Class::Syntax, name.span, message).hint(hint).into()
        })
    }

    /// Parses a module. `wanted` is where its name was asked for.
    pub fn module(&mut self, address: &Address, wanted: Option<Span>) -> Loaded<Arc<ast::Module>> {
        let parsed = match *address {
            Address::File(ref path) => return self.module_file(path, wanted),
            Address::Trailing(index) => return self.trailing_module(index),
            Address::BuiltIn(row) => {
                let path = PathBuf::from(format!("{}.tla", MODULES[row].name));
                let text = SourceText::new(path, MODULES[row].text.into(), SourceKind::BuiltIn);
                self.map.insert(Library::file(row), text);
                self.sources.built_in.parse(row)
            }
        };
        parsed.map_err(|error| Diagnostic::from_syntax(Class::Syntax, error).into())
    }

    fn trailing_module(&mut self, index: usize) -> Loaded<Arc<ast::Module>> {
        let ast::TrailingModule { name, module } = self.trailing[index].clone();
        module.map(Arc::new).map_err(|_| {
            let errors = trailing_module_errors(&self.map.get(name.span.file).text, name.span);
            self.refuse(Class::Syntax, errors)
        })
    }

    fn module_file(&mut self, path: &Path, wanted: Option<Span>) -> Loaded<Arc<ast::Module>> {
        let text = self.read(path, Class::Syntax, wanted)?;
        let file = self.map.next_id();
        let mut source = SourceText::new(path.to_owned(), text, SourceKind::Module);
        let translated =
            crate::pluscal::translate(&mut source, file, self.sources.prepared(path), &mut self.diagnostics);
        let is_translated = translated.is_ok();
        if let Err(error) = translated.or_else(|error| self.tolerate(error)) {
            self.map.insert(file, source);
            return Err(error);
        }
        let recovered = parse_file_recovering(&source.text, file);
        let others = recovered.file.iter().flat_map(|parsed| &parsed.others);
        source.trailing.extend(others.map(|other| (other.name.span.start, other.name.text.clone())));
        self.map.insert(file, source);
        let Some(parsed) = recovered.file.filter(|_| recovered.errors.is_empty() || self.is_lenient) else {
            return Err(self.refuse(Class::Syntax, recovered.errors));
        };
        self.partial.extend((!is_translated || !recovered.errors.is_empty()).then_some(file));
        self.diagnostics.extend(recovered.errors.into_iter().map(|it| Diagnostic::from_syntax(Class::Syntax, it)));
        let name = &parsed.main.name;
        if path.file_stem().is_none_or(|stem| stem != name.text.as_str()) {
            let message = format!("the file {} holds the module `{}`", path.display(), name.text);
            let hint = "a module and its file must have the same name".to_owned();
            self.tolerate(Diagnostic::new(Class::Syntax, name.span, message).hint(hint).into())?;
        }
        if path == self.root {
            self.trailing = parsed.others;
        }
        Ok(Arc::new(parsed.main))
    }

    /// Keeps an error among the diagnostics if loading is to go on after it.
    fn tolerate(&mut self, error: Box<Diagnostic>) -> Loaded<()> {
        if !self.is_lenient {
            return Err(error);
        }
        self.diagnostics.push(*error);
        Ok(())
    }

    /// The first of a text's errors. The others join the diagnostics.
    fn refuse(&mut self, class: Class, errors: Vec<SyntaxError>) -> Box<Diagnostic> {
        let mut errors = errors.into_iter().map(|error| Diagnostic::from_syntax(class, error));
        let first = errors.next().expect("a text that is refused has an error");
        self.diagnostics.extend(errors);
        first.into()
    }

    fn read(&self, path: &Path, class: Class, wanted: Option<Span>) -> Loaded<Arc<str>> {
        self.sources.read(path).map_err(|error| {
            let path = path.display();
            let message = match error.kind() {
                ErrorKind::NotFound => format!("cannot find the file {path}"),
                ErrorKind::InvalidData => format!("the file {path} is not saved as UTF-8"),
                _ => format!("cannot read {path}: {error}"),
            };
            Diagnostic::new(class, wanted, message).into()
        })
    }

    fn add(&mut self, path: PathBuf, text: &Arc<str>, kind: SourceKind) -> FileId {
        let file = self.map.next_id();
        self.map.insert(file, SourceText::new(path, text.clone(), kind));
        file
    }

    /// Reads the named config, or else the spec's own: its .cfg file, or failing that its block.
    pub fn config(&mut self, named: Option<&Path>) -> Loaded<ConfigFile> {
        let Some(named) = named else {
            let path = self.root.with_extension("cfg");
            if !self.sources.holds(&path)
                && let Some(config) = self.embedded_config(self.root.clone())?
            {
                return Ok(config);
            }
            return self.config_file(path);
        };
        if named.extension().is_none_or(|extension| extension != "tla") {
            let named = with_suffix(named, "cfg");
            return self.config_file(self.search(&named).unwrap_or(named));
        }
        let path = self.search(named).unwrap_or(named.to_owned());
        self.embedded_config(path)?.ok_or_else(|| {
            let (path, name) = (named.display(), named.file_stem().unwrap_or_default().display());
            let message = format!("{path} has no block `---- CONFIG {name} ----`");
            Diagnostic::new(Class::ConfigSyntax, None, message).into()
        })
    }

    fn config_file(&mut self, path: PathBuf) -> Loaded<ConfigFile> {
        let text = self.read(&path, Class::ConfigSyntax, None)?;
        let file = self.add(path, &text, SourceKind::Config);
        parse_config(&text, file).map_err(|_| self.refuse(Class::ConfigSyntax, config_errors(&text, file)))
    }

    fn embedded_config(&mut self, path: PathBuf) -> Loaded<Option<ConfigFile>> {
        let text = self.read(&path, Class::ConfigSyntax, None)?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let file = self.add(path, &text, SourceKind::Config);
        parse_embedded_config(&text, file, &name)
            .map_err(|_| self.refuse(Class::ConfigSyntax, embedded_config_errors(&text, file, &name)))
    }

    /// Parses an expression from the caller. `label` stands for its file in diagnostics.
    pub fn expression(&mut self, label: &str, text: &str) -> Loaded<ast::ParsedExpr> {
        let file = self.add(label.into(), &text.into(), SourceKind::Expression);
        parse_expression(text, file).map_err(|error| Diagnostic::from_syntax(Class::Syntax, error).into())
    }

    /// The Java source of overrides for this module, if there is one and its class is not to be found.
    pub fn uncompiled_java_beside(&self, module: &Path) -> Option<PathBuf> {
        let name = module.file_name()?;
        [PathBuf::from(name), Path::new("tlc2/overrides").join(name)].into_iter().find_map(|file| {
            let source = module.with_file_name(file.with_extension("java"));
            (self.sources.holds(&source) && self.search(&file.with_extension("class")).is_none()).then_some(source)
        })
    }
}

fn with_suffix(path: &Path, extension: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    if path.extension().is_none_or(|found| !found.eq_ignore_ascii_case(extension)) {
        name.push(format!(".{extension}"));
    }
    name.into()
}
