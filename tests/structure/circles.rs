//! The search for circles finds each way of making one, on small crates in memory.

use std::path::Path;

use crate::imports::Imports;
use crate::modules::Modules;

/// The imports that form circles in a crate whose root is `lib`, and whose modules are `a` and `b`.
fn circles(lib: &str, a: &str, b: &str) -> Vec<String> {
    let lib = format!("mod a; mod b; {lib}");
    let files = [
        ("src/lib.rs", &*lib),
        ("src/a.rs", a),
        ("src/b/mod.rs", b),
        ("src/b/c.rs", "pub use crate::a::A; pub fn c(_: A) {}"),
    ];
    let read = |path: &Path| files.iter().find(|(name, _)| path == Path::new(name)).map(|(_, text)| text.to_string());
    Imports::of(&Modules::load(Path::new("src/lib.rs"), &read)).circles().into_iter().flatten().collect()
}

const B: &str = "use crate::a::A; pub struct B(A);";

#[test]
fn every_way_of_naming_an_item_is_an_import() {
    for (lib, a) in [
        ("", "use crate::b::B;"),
        ("", "use super::{b::{B as Other}};"),
        ("", "pub use crate::b::B;"),
        ("", "fn f(_: Vec<super::b::B>) {}"),
        ("", "use crate::b::{self as other}; fn f() { other::B::new(); }"),
        ("", "fn f() { use crate::b::B; }"),
        ("", "use crate::b::*; fn f(_: B) {}"),
        ("", "fn f() { vec![(1, crate::b::B)]; }"),
        ("", "struct S { #[arg(value_parser = crate::b::B::parse)] field: u8 }"),
        ("", "mod inner { use super::super::b::B; }"),
        ("pub use b::B;", "use crate::B;"),
        ("use b::B as Other;", "use crate::Other;"),
        ("pub use b::*; pub use a::*;", "use crate::*; fn f(_: B) {}"),
    ] {
        let found = circles(lib, &format!("pub struct A; {a}"), B);
        assert_eq!(found, ["a.rs -> b/mod.rs: B", "b/mod.rs -> a.rs: A"], "{lib} {a}");
    }
}

#[test]
fn a_circle_may_be_long_and_pass_through_a_function_named_as_its_module() {
    let found = circles("fn root() { b::c(); }", "pub struct A; use super::root;", "mod c; pub use c::c;");
    assert_eq!(found, ["a.rs -> lib.rs: root", "b/c.rs -> a.rs: A", "lib.rs -> b/c.rs: c"]);
}

#[test]
fn a_parent_imports_what_it_uses_and_not_what_it_passes_on() {
    let a = "pub struct A(crate::Root);";
    assert_eq!(circles("pub struct Root; pub use a::A;", a, ""), [""; 0]);
    assert_eq!(circles("pub struct Root(A); pub use a::A;", a, ""), ["a.rs -> lib.rs: Root", "lib.rs -> a.rs: A"]);
}

#[test]
fn an_item_that_a_macro_defines_is_imported_from_there() {
    assert_eq!(circles("pub use b::*;", "pub struct A(crate::B);", "use crate::a::A; define!(B);").len(), 2);
    assert_eq!(circles("", "pub struct A(crate::b::Rule);", "#[derive(Parser)] struct B(crate::a::A);").len(), 2);
}

#[test]
fn tests_and_names_from_elsewhere_make_no_circle() {
    for a in ["#[cfg(test)] mod tests { use crate::b::B; }", "use std::b::B;", "/// [`crate::b::B`]\nfn f(b: u8) {}"] {
        assert_eq!(circles("", &format!("pub struct A; {a}"), B), [""; 0], "{a}");
    }
}
