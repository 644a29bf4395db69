//! Reads a crate's modules: the names that each defines, and the paths that each mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, UseTree, Visibility};

/// `a::b::c`, as its names.
pub type Segments = Vec<String>;

/// The modules of one crate, without those for tests. The root has index 0.
#[derive(Default)]
pub struct Modules {
    pub all: Vec<Module>,
}

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub parent: Option<usize>,
    pub children: BTreeMap<String, usize>,
    /// The names of its own items.
    pub defined: BTreeSet<String>,
    /// The capitalised words of its macro calls at the top level, which may be names that those define.
    pub macro_words: BTreeSet<String>,
    pub uses: Vec<Use>,
    /// The paths in its code, outside `use`.
    pub mentions: BTreeSet<Segments>,
}

/// One leaf of a `use` tree.
pub struct Use {
    /// The name that it brings into scope; a glob has none.
    pub name: Option<String>,
    pub path: Segments,
    pub is_reexport: bool,
}

type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

impl Modules {
    pub fn load(root: &Path, read: Read<'_>) -> Self {
        let mut modules = Self { all: vec![Module { file: root.into(), ..Module::default() }] };
        let text = read(root).expect("the root file exists");
        let folder = root.parent().unwrap().into();
        Reader { modules: &mut modules, read, index: 0, folder }.file(&text);
        modules
    }
}

struct Reader<'a> {
    modules: &'a mut Modules,
    read: Read<'a>,
    index: usize,
    /// Where the files of this module's children are.
    folder: PathBuf,
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        &mut self.modules.all[self.index]
    }

    fn file(&mut self, text: &str) {
        let file = syn::parse_file(text).unwrap_or_else(|error| panic!("{}: {error}", self.module().file.display()));
        self.items(&file.items);
    }

    fn items(&mut self, items: &[Item]) {
        self.module().defined.extend(items.iter().filter_map(name_of));
        for item in items {
            if let Item::Macro(call) = item
                && call.ident.is_none()
            {
                let words = call.mac.tokens.clone().into_iter().map(|token| token.to_string());
                self.module().macro_words.extend(words.filter(|word| word.starts_with(char::is_uppercase)));
            }
            self.visit_item(item);
        }
    }

    fn use_tree(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (last, rename) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.use_tree(&inner.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.use_tree(tree, path.clone(), is_reexport));
            }
            UseTree::Glob(_) => return self.module().uses.push(Use { name: None, path, is_reexport }),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        let name = rename.or_else(|| if last == "self" { path.last().cloned() } else { Some(last.to_string()) });
        path.push(last.to_string());
        self.module().uses.push(Use { name, path, is_reexport });
    }

    /// A macro's arguments have no grammar, so whatever looks like a path or a call counts.
    fn tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons, mut is_member) = (Segments::new(), 0, false);
        let mut after_dot = false;
        for token in tokens.into_iter().map(Some).chain([None]) {
            match &token {
                Some(TokenTree::Punct(punct))
                    if punct.as_char() == ':' && (punct.spacing() == Spacing::Joint || colons == 1) =>
                {
                    colons += 1
                }
                Some(TokenTree::Ident(name)) if colons == 2 => {
                    path.push(name.to_string());
                    colons = 0;
                }
                _ => {
                    let ended = std::mem::take(&mut path);
                    let is_call = matches!(token, Some(TokenTree::Group(_))) && !is_member;
                    let is_type = ended.first().is_some_and(|name| name.starts_with(char::is_uppercase));
                    if ended.len() > 1 || ended.len() == 1 && (is_call || is_type) {
                        self.module().mentions.insert(ended);
                    }
                    (colons, is_member) = (0, after_dot);
                    match &token {
                        Some(TokenTree::Ident(name)) => path.push(name.to_string()),
                        Some(TokenTree::Group(group)) => self.tokens(group.stream()),
                        _ => {}
                    }
                }
            }
            after_dot = matches!(&token, Some(TokenTree::Punct(punct)) if punct.as_char() == '.');
        }
    }
}

impl<'ast> Visit<'ast> for Reader<'_> {
    fn visit_item_mod(&mut self, item: &'ast ItemMod) {
        if item.attrs.iter().any(is_for_tests) {
            return;
        }
        let (name, index) = (item.ident.to_string(), self.modules.all.len());
        let folder = self.folder.join(&name);
        let (file, text) = match item.content {
            Some(_) => (self.module().file.clone(), String::new()),
            None => {
                let mut files = [folder.with_extension("rs"), folder.join("mod.rs")].into_iter();
                let found = files.find_map(|file| (self.read)(&file).map(|text| (file, text)));
                found.unwrap_or_else(|| panic!("the module {} is not in its usual file", folder.display()))
            }
        };
        self.module().children.insert(name, index);
        self.modules.all.push(Module { file, parent: Some(self.index), ..Module::default() });
        let mut child = Reader { modules: self.modules, read: self.read, index, folder };
        match &item.content {
            Some((_, items)) => child.items(items),
            None => child.file(&text),
        }
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.use_tree(&item.tree, Segments::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.module().mentions.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// A bare name in an expression is mostly a local variable. If it is an item of another file,
    /// either a `use` brought it, or it is called, or it has a capital.
    fn visit_expr_path(&mut self, expr: &'ast syn::ExprPath) {
        if !expr.path.get_ident().is_some_and(|name| name.to_string().starts_with(char::is_lowercase)) {
            visit::visit_expr_path(self, expr);
        }
    }

    fn visit_expr_call(&mut self, call: &'ast syn::ExprCall) {
        if let syn::Expr::Path(function) = &*call.func {
            self.visit_path(&function.path);
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.visit_path(&call.path);
        self.tokens(call.tokens.clone());
    }

    /// Attributes such as `#[arg(value_parser = flags::destination)]` hold paths too.
    fn visit_meta_list(&mut self, list: &'ast syn::MetaList) {
        self.tokens(list.tokens.clone());
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}
}

fn is_for_tests(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}
