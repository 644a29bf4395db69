//! Which files of a crate name the items of which others.
//!
//! It goes by paths, as there are no types to go by: a method call is not traced to its `impl`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::modules::Modules;

/// For each file, the other files that it imports from, with the names that it takes.
pub struct Imports<'m> {
    edges: BTreeMap<&'m Path, BTreeMap<&'m Path, BTreeSet<String>>>,
    /// The folder of the crate's root.
    folder: &'m Path,
}

impl<'m> Imports<'m> {
    pub fn of(modules: &'m Modules) -> Self {
        let mut imports = Self { edges: BTreeMap::new(), folder: modules.all[0].file.parent().unwrap() };
        for (index, module) in modules.all.iter().enumerate() {
            let uses = module.uses.iter().map(|import| (&import.path, import.is_reexport));
            for (path, is_reexport) in uses.chain(module.mentions.iter().map(|path| (path, false))) {
                let Some(Target::Item(owner, name)) = (Resolver { modules, open: Vec::new() }).path(index, path, false)
                else {
                    continue;
                };
                let mut ancestors = std::iter::successors(Some(owner), |&inner| modules.all[inner].parent);
                let only_passes_on = is_reexport && ancestors.any(|ancestor| ancestor == index);
                let (from, to) = (&*module.file, &*modules.all[owner].file);
                if from != to && !only_passes_on {
                    imports.edges.entry(from).or_default().entry(to).or_default().insert(name);
                }
            }
        }
        imports
    }

    /// Each group of files that all reach one another, as the imports among them.
    pub fn circles(&self) -> BTreeSet<Vec<String>> {
        let reached: BTreeMap<_, _> = self.edges.keys().map(|&file| (file, self.reached_from(file))).collect();
        let reaches = |from: &Path, to: &Path| reached.get(from).is_some_and(|files| files.contains(to));
        let short = |file: &Path| file.strip_prefix(self.folder).unwrap().display().to_string().replace('\\', "/");
        let circle = |file: &Path| -> Vec<String> {
            let is_member = |other: &Path| reaches(file, other) && reaches(other, file);
            let mut lines = Vec::new();
            for (from, targets) in self.edges.iter().filter(|(from, _)| is_member(from)) {
                for (to, names) in targets.iter().filter(|(to, _)| is_member(to)) {
                    lines.push(format!(
                        "{} -> {}: {}",
                        short(from),
                        short(to),
                        Vec::from_iter(names.clone()).join(", ")
                    ));
                }
            }
            lines
        };
        self.edges.keys().map(|file| circle(file)).filter(|lines| !lines.is_empty()).collect()
    }

    fn reached_from(&self, file: &'m Path) -> BTreeSet<&'m Path> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![file]);
        while let Some(file) = pending.pop() {
            let targets = self.edges.get(file).into_iter().flat_map(BTreeMap::keys);
            pending.extend(targets.filter(|&&target| reached.insert(target)));
        }
        reached
    }
}

/// What a path leads to, inside the crate.
enum Target {
    Module(usize),
    /// An item, with the module that defines it.
    Item(usize, String),
}

struct Resolver<'m> {
    modules: &'m Modules,
    /// The lookups under way, since globs may lead back to where they began.
    open: Vec<(usize, String)>,
}

impl Resolver<'_> {
    /// A module and a function may share a name. `is_prefix` says that the module is meant.
    fn path(&mut self, from: usize, path: &[String], is_prefix: bool) -> Option<Target> {
        let mut module = from;
        for (at, name) in path.iter().enumerate() {
            let is_prefix = is_prefix || at + 1 < path.len();
            module = match name.as_str() {
                "crate" => 0,
                "self" => module,
                "super" => self.modules.all[module].parent?,
                _ => match self.name(module, name, is_prefix) {
                    Some(Target::Module(inner)) => inner,
                    // A name that is spelt out in a module of ours, and is not found there, was derived.
                    None if at > 0 && !self.is_imported(module, name) => {
                        return Some(Target::Item(module, name.clone()));
                    }
                    item => return item,
                },
            };
        }
        Some(Target::Module(module))
    }

    fn is_imported(&self, module: usize, name: &str) -> bool {
        self.modules.all[module].uses.iter().any(|import| import.name.as_deref() == Some(name))
    }

    fn name(&mut self, index: usize, name: &str, is_prefix: bool) -> Option<Target> {
        let module = &self.modules.all[index];
        let child = module.children.get(name).map(|&child| Target::Module(child));
        // Only a type, which has a capital, is an item that a path can go through.
        let can_be_item = !is_prefix || name.starts_with(char::is_uppercase);
        if is_prefix && child.is_some() {
            return child;
        }
        if can_be_item && module.defined.contains(name) {
            return Some(Target::Item(index, name.into()));
        }
        if self.open.contains(&(index, name.into())) {
            return None;
        }
        self.open.push((index, name.into()));
        let mut named = module.uses.iter().filter(|import| import.name.as_deref() == Some(name));
        let mut found = named.find_map(|import| self.path(index, &import.path, is_prefix)).or(child);
        if found.is_none() && !self.is_imported(index, name) {
            let mut globs = module.uses.iter().filter(|import| import.name.is_none());
            found = globs.find_map(|glob| match self.path(index, &glob.path, true)? {
                Target::Module(source) => self.name(source, name, is_prefix),
                Target::Item(..) => None,
            });
        }
        self.open.pop();
        let by_macro = module.macro_words.contains(name) && !self.is_imported(index, name);
        found.or_else(|| by_macro.then(|| Target::Item(index, name.into())))
    }
}
