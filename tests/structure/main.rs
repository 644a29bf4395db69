//! Rules for the layout of the workspace's own source.

mod circles;
mod imports;
mod modules;

use std::fs;
use std::path::{Path, PathBuf};

use imports::Imports;
use modules::Modules;

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The root file of every library and program.
fn crate_roots() -> Vec<PathBuf> {
    let packages = workspace().join("crates").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let roots = packages.flat_map(|package| ["src/lib.rs", "src/main.rs"].map(|root| package.join(root)));
    let mut roots: Vec<_> = roots.filter(|root| root.exists()).collect();
    roots.push(workspace().join("tests/reference/lib.rs"));
    roots.sort();
    roots
}

fn load(root: &Path) -> Modules {
    Modules::load(root, &|path| fs::read_to_string(path).ok())
}

#[test]
fn no_files_of_a_crate_import_each_other_in_a_circle() {
    let mut message = String::new();
    for root in crate_roots() {
        for circle in Imports::of(&load(&root)).circles() {
            message += &format!("\nIn {}:\n", root.strip_prefix(workspace()).unwrap().display());
            message.extend(circle.iter().map(|import| format!("  {import}\n")));
        }
    }
    assert!(message.is_empty(), "Move what these files share to a file that needs none of them.\n{message}");
}

#[test]
fn a_crate_without_unsafe_code_forbids_it() {
    let mut roots = crate_roots();
    roots.retain(|root| {
        let modules = load(root);
        let mut texts = modules.all.iter().map(|module| fs::read_to_string(&module.file).unwrap());
        // The workspace denies `unsafe`, so a file that has any allows it by name.
        !texts.any(|text| text.contains("(unsafe_code"))
    });
    assert!(roots.is_empty(), "these need #![forbid(unsafe_code)]: {roots:#?}");
}
