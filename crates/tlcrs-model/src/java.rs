//! Finds the operators that TLC would replace by Java, by reading class files.
//!
//! TLC has two ways. The public static methods of a class that is named like a module replace that
//! module's operators. And a registry class lists classes whose methods have annotations.

use crate::loader::Loader;
use crate::published;
use ahash::AHashSet;
use cafebabe::attributes::{Annotation, AnnotationElementValue, AttributeData};
use cafebabe::constant_pool::{ConstantPoolItem, LiteralConstant};
use cafebabe::{ClassFile, MethodAccessFlags, MethodInfo, ParseOptions};
use std::path::{Path, PathBuf};

const USUAL_REGISTRY: &str = "tlc2.overrides.TLCOverrides";

const ANNOTATIONS: [&str; 3] =
    ["Ltlc2/overrides/TLAPlusOperator;", "Ltlc2/overrides/Evaluation;", "Ltlc2/overrides/TLAPlusCallable;"];

/// The packages of Java and of TLC, which hold no user's overrides. `tlc2/overrides` is not among them.
const PLATFORM: [&str; 9] = [
    "java/",
    "javax/",
    "tla2sany/",
    "util/",
    "tlc2/module/",
    "tlc2/output/",
    "tlc2/tool/",
    "tlc2/util/",
    "tlc2/value/",
];

/// The methods that stand for operator symbols.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 18] = [
    ("Plus", "+"), ("Minus", "-"), ("Times", "*"), ("Divide", "\\div"), ("Mod", "%"), ("Expt", "^"), ("Neg", "-."),
    ("LT", "<"), ("LE", "<="), ("GT", ">"), ("GEQ", ">="), ("DotDot", ".."), ("Concat", "\\o"), ("MakeFcn", ":>"),
    ("CombineFcn", "@@"), ("BagCup", "\\oplus"), ("BagDiff", "\\ominus"), ("SqSubseteq", "\\sqsubseteq"),
];

/// A Java method that replaces an operator.
pub(crate) struct Override {
    pub module: String,
    pub operator: String,
    /// The number of parameters that the operator must have, if that is asked for.
    pub arity: Option<usize>,
    pub class: PathBuf,
}

/// A class file that may hold overrides, and why it cannot be read.
pub(crate) struct Unreadable {
    pub class: PathBuf,
    pub reason: String,
}

/// The overrides in the classes that are named like this module.
pub(crate) fn of_module(loader: &Loader, module: &str) -> Result<Vec<Override>, Unreadable> {
    let mut found = Vec::new();
    for (package, by_name) in [("", true), ("tlc2/module/", true), ("tlc2/overrides/", false)] {
        for path in loader.copies(Path::new(&format!("{package}{module}.class"))) {
            read_class(loader, &path, |class| {
                for method in &class.methods {
                    let plain = || named_override(method, module, &path).filter(|_| by_name);
                    found.extend(annotated_override(method, &path).or_else(plain));
                }
            })?;
        }
    }
    Ok(found)
}

/// The overrides that the registries list. A registry is code, which we cannot run, so every class
/// that it mentions counts, and so on through those that have no overrides themselves.
pub(crate) fn registered(loader: &Loader) -> Result<Vec<Override>, Unreadable> {
    let named = loader.sources.override_registries.iter().map(String::as_str);
    let registries: Vec<_> = named.chain([USUAL_REGISTRY]).map(|name| name.replace('.', "/")).collect();
    // A jar may be absent here and present where TLC runs.
    for name in registries.iter().filter(|name| name.replace('/', ".") != USUAL_REGISTRY) {
        let class = PathBuf::from(format!("{name}.class"));
        if loader.copies(&class).next().is_none() {
            return Err(Unreadable { class, reason: "it is not on the class path".to_owned() });
        }
    }
    let (mut pending, mut seen, mut found) = (registries.clone(), AHashSet::new(), Vec::new());
    while let Some(name) = pending.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        for path in loader.copies(Path::new(&format!("{name}.class"))) {
            read_class(loader, &path, |class| {
                let before = found.len();
                found.extend(class.methods.iter().filter_map(|method| annotated_override(method, &path)));
                if found.len() == before || registries.contains(&name) {
                    pending.extend(mentioned_classes(class));
                }
            })?;
        }
    }
    Ok(found)
}

fn read_class(loader: &Loader, path: &Path, visit: impl for<'a> FnOnce(&'a ClassFile<'a>)) -> Result<(), Unreadable> {
    let unreadable = |reason: String| Unreadable { class: path.to_owned(), reason };
    let bytes = loader.sources.read_bytes(path).map_err(|error| unreadable(error.to_string()))?;
    let class = cafebabe::parse_class_with_options(&bytes, ParseOptions::default().parse_bytecode(false));
    visit(&class.map_err(|error| unreadable(error.to_string()))?);
    Ok(())
}

/// A string counts too, since `Class.forName` may take it.
fn mentioned_classes<'a>(class: &'a ClassFile<'a>) -> Vec<String> {
    let names = class.constantpool_iter().filter_map(|item| match item {
        ConstantPoolItem::ClassInfo(name) => Some(name.into_owned()),
        ConstantPoolItem::LiteralConstant(LiteralConstant::String(text)) => Some(text.replace('.', "/")),
        _ => None,
    });
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
    names.filter(|name| name.split('/').all(is_word) && !PLATFORM.iter().any(|start| name.starts_with(start))).collect()
}

fn named_override(method: &MethodInfo, module: &str, class: &Path) -> Option<Override> {
    let symbol = SYMBOLS.iter().find(|(name, _)| *name == method.name).map(|(_, symbol)| *symbol);
    method.access_flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC).then(|| Override {
        module: module.to_owned(),
        operator: symbol.unwrap_or(&method.name).to_owned(),
        arity: Some(method.descriptor.parameters.len()),
        class: class.to_owned(),
    })
}

fn annotated_override(method: &MethodInfo, class: &Path) -> Option<Override> {
    let mut annotations = method.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(annotations) => &annotations[..],
        _ => &[],
    });
    let annotation = annotations.find(|annotation| ANNOTATIONS.contains(&&*annotation.type_descriptor.to_string()))?;
    let written = string_element(annotation, "identifier").or_else(|| string_element(annotation, "definition"))?;
    Some(Override {
        module: string_element(annotation, "module")?.to_owned(),
        // A symbol may have several spellings.
        operator: published::tokens(written).concat(),
        arity: None,
        class: class.to_owned(),
    })
}

fn string_element<'a>(annotation: &'a Annotation, name: &str) -> Option<&'a str> {
    match &annotation.elements.iter().find(|element| element.name == name)?.value {
        AnnotationElementValue::StringConstant(text) => Some(text),
        _ => None,
    }
}
