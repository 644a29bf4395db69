//! Modules and Java overrides on the class path.

use std::io::{Cursor, Write};

use super::{CommandOutput, Folder, PROGRAM, SUCCESS};

const FAST: &str =
    "---- MODULE Fast ----\nIsSafe(n) == TRUE\nSpare(n) == TRUE\nSlow(n) == n = 1\nUnused == Spare(1)\n====";
const REFUSAL: &str = "`IsSafe` of the module `Fast` has a Java override";

/// A class file, with just what tlcrs reads of one.
#[derive(Default)]
struct Class {
    pool: Vec<Vec<u8>>,
    methods: Vec<Vec<u8>>,
}

fn shorts(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_be_bytes()).collect()
}

impl Class {
    fn text(&mut self, text: &str) -> usize {
        self.pool.push([&[1], &shorts(&[text.len()])[..], text.as_bytes()].concat());
        self.pool.len()
    }

    fn mentioning(mut self, class: &str) -> Self {
        let name = self.text(class);
        self.pool.push([vec![7], shorts(&[name])].concat());
        self
    }

    /// Adds a public static method with one parameter.
    fn method(mut self, name: &str) -> Self {
        let method = shorts(&[0x109, self.text(name), self.text("(I)I"), 0]);
        self.methods.push(method);
        self
    }

    fn annotated(mut self, annotation: &str, module: &str, operator: &str) -> Self {
        let key = if annotation == "TLAPlusOperator" { "identifier" } else { "definition" };
        let mut body = shorts(&[1, self.text(&format!("Ltlc2/overrides/{annotation};")), 2]);
        for (key, value) in [(key, operator), ("module", module)] {
            body.extend([shorts(&[self.text(key)]), vec![b's'], shorts(&[self.text(value)])].concat());
        }
        let (name, descriptor) = (self.text("run"), self.text("(I)I"));
        let head = shorts(&[0x109, name, descriptor, 1, self.text("RuntimeVisibleAnnotations"), 0, body.len()]);
        self.methods.push([head, body].concat());
        self
    }

    fn bytes(self) -> Vec<u8> {
        let Self { pool, methods } = self.mentioning("Example").mentioning("java/lang/Object");
        let start = shorts(&[0xcafe, 0xbabe, 0, 52, pool.len() + 1]);
        let head = shorts(&[0x21, pool.len() - 2, pool.len(), 0, 0, methods.len()]);
        [start, pool.concat(), head, methods.concat(), shorts(&[0])].concat()
    }
}

fn jar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        jar.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

fn user_of(module: &str, assumption: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("User.tla", format!("---- MODULE User ----\nEXTENDS {module}\nASSUME {assumption}\n===="));
    folder.write("User.cfg", "");
    folder
}

#[test]
fn modules_are_found_in_jars() {
    let folder = user_of("Fast", "Slow(1)");
    folder.write("lib/fast.jar", jar(&[("Fast.tla", FAST.as_bytes())]));
    folder.write("tla2tools.jar", jar(&[("META-INF/MANIFEST.MF", b"Class-Path: tla2tools.jar lib/fa\r\n st.jar\r\n")]));
    for start in ["-cp lib/fast.jar tlc2.TLC", "--class-path=lib/* tlc2.TLC", "-jar tla2tools.jar"] {
        folder.run(&format!("{start} User")).ends(0, SUCCESS);
    }
    CommandOutput::of(folder.command(PROGRAM).env("CLASSPATH", "lib/fast.jar").args(["tlc2.TLC", "User"]))
        .ends(0, SUCCESS);
    folder.run("-cp Lamp.tla tlc2.TLC User").ends(150, "cannot find the module `Fast`");
}

#[test]
fn a_jar_can_replace_a_community_module_but_not_a_standard_one() {
    let folder = user_of("Functions, FiniteSets", "IsInjective(<<1>>) = Cardinality({})");
    let functions = b"---- MODULE Functions ----\nIsInjective(f) == 0\n====";
    folder.write("own.jar", jar(&[("Functions.tla", functions), ("FiniteSets.tla", b"")]));
    folder.run("-cp own.jar tlc2.TLC User").ends(0, SUCCESS);
}

#[test]
fn a_class_named_like_a_module_is_refused_if_the_model_uses_it() {
    for place in ["Fast.class", "classes/Fast.class", "classes/tlc2/module/Fast.class"] {
        let folder = user_of("Fast", "IsSafe(1)");
        folder.write("Fast.tla", FAST);
        folder.write(place, Class::default().method("Spare").bytes());
        folder.run("-cp classes tlc2.TLC User").ends(0, SUCCESS);
        folder.write(place, Class::default().method("IsSafe").bytes());
        folder.run("-cp classes tlc2.TLC User").ends(255, REFUSAL);
        folder.write("User.cfg", "CONSTANT IsSafe <- Slow");
        folder.run("-cp classes tlc2.TLC User").ends(0, SUCCESS);
    }
}

#[test]
fn registered_overrides_are_refused() {
    let folder = user_of("Fast", "IsSafe(1)");
    folder.write("Fast.tla", FAST);
    let registry = Class::default().mentioning("my/Operators").bytes();
    for annotation in ["TLAPlusOperator", "Evaluation", "TLAPlusCallable"] {
        let operators = Class::default().annotated(annotation, "Fast", "IsSafe").bytes();
        folder.write(
            "usual.jar",
            jar(&[("tlc2/overrides/TLCOverrides.class", &registry), ("my/Operators.class", &operators)]),
        );
        folder.write("named.jar", jar(&[("my/Registry.class", &registry), ("my/Operators.class", &operators)]));
        folder.run("-cp usual.jar tlc2.TLC User").ends(255, REFUSAL);
        folder.run("-cp named.jar tlc2.TLC User").ends(0, SUCCESS);
        folder.run("-Dtlc2.overrides.TLCOverrides=my.Registry -cp named.jar tlc2.TLC User").ends(255, REFUSAL);
    }
    folder.run("-Dtlc2.overrides.TLCOverrides=my.Registry User").ends(255, "not on the class path");
}

#[test]
fn only_the_librarys_own_overrides_of_built_in_operators_are_exempt() {
    let folder = user_of("Functions", "IsInjective(<<1>>)");
    for (class, code, text) in [("Functions", 0, SUCCESS), ("Mine", 255, "`IsInjective` of the module `Functions`")] {
        let class = format!("tlc2/overrides/{class}");
        folder.write("tlc2/overrides/TLCOverrides.class", Class::default().mentioning(&class).bytes());
        let operators = Class::default().annotated("TLAPlusOperator", "Functions", "IsInjective");
        folder.write(&format!("{class}.class"), operators.bytes());
        folder.run("User").ends(code, text);
    }
}
