//! What a spec declares and defines, as it is written.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use tlcrs_model::{SourceKind, SourceMap};
use tlcrs_syntax::ast::{DefinitionBody, Expr, ExprKind, JunctionKind, Module, OpDecl, UnitKind};
use tlcrs_syntax::{Span, parse_file, tokens};

/// The units of the root module, and of the user's modules whose names it takes in.
#[derive(Default)]
pub struct Outline {
    pub constants: Vec<OpDecl>,
    pub has_variables: bool,
    pub definitions: IndexMap<String, Definition>,
    /// Each conjunct of each ASSUME.
    pub assumptions: Vec<Expr>,
    /// The tokens of each definition and assumption.
    pub formulas: Vec<Vec<String>>,
}

pub struct Definition {
    pub body: Expr,
    /// Whether a config can name it: it has no parameters, and is not LOCAL to another module.
    pub can_be_named: bool,
    pub words: Vec<String>,
}

impl Outline {
    pub fn of(sources: &SourceMap) -> Self {
        let texts = sources.iter().filter(|(_, source)| source.kind == SourceKind::Module);
        let files = texts.filter_map(|(file, source)| parse_file(&source.text, file).ok());
        let modules: Vec<_> = files
            .flat_map(|file| [file.main].into_iter().chain(file.others.into_iter().filter_map(|it| it.module.ok())))
            .collect();
        let mut unread: HashMap<_, _> =
            modules.iter().skip(1).map(|module| (module.name.text.as_str(), module)).collect();
        let mut outline = Self::default();
        modules.first().into_iter().for_each(|root| outline.add(root, Use::Root, &mut unread, sources));
        // A named instance gives the root no names, but shows how constants of the same names are used.
        let mut rest = Self::default();
        for module in modules.iter().filter(|module| unread.contains_key(module.name.text.as_str())) {
            rest.add(module, Use::Instantiated, &mut HashMap::new(), sources);
        }
        outline.formulas.extend(rest.formulas);
        outline.assumptions.extend(rest.assumptions);
        outline
    }

    fn add(&mut self, module: &Module, how: Use, unread: &mut HashMap<&str, &Module>, sources: &SourceMap) {
        let words = |span: Span| {
            let tokens = tokens(sources.snippet(span), span.file).unwrap_or_default();
            tokens.into_iter().map(|token| token.text).collect::<Vec<_>>()
        };
        for name in &module.extends {
            if let Some(extended) = unread.remove(name.text.as_str()) {
                self.add(extended, how.max(Use::Extended), unread, sources);
            }
        }
        for unit in &module.units {
            match &unit.kind {
                UnitKind::Constants(names) if how != Use::Instantiated => self.constants.extend_from_slice(names),
                UnitKind::Variables(_) => self.has_variables = true,
                UnitKind::Assumption { body, .. } => {
                    self.assumptions.extend(conjuncts(body).into_iter().cloned());
                    self.formulas.push(words(body.span));
                }
                UnitKind::Instance { instance, .. } => {
                    if let Some(instantiated) = unread.remove(instance.module.text.as_str()) {
                        self.add(instantiated, Use::Instantiated, unread, sources);
                    }
                }
                UnitKind::Definition(definition) => {
                    self.formulas.push(words(definition.span));
                    let (DefinitionBody::Operator(body) | DefinitionBody::Function(_, body)) = &definition.body else {
                        continue;
                    };
                    let can_be_named = matches!(definition.body, DefinitionBody::Operator(_))
                        && definition.params.is_empty()
                        && (how == Use::Root || !definition.local);
                    let entry = Definition { body: body.clone(), can_be_named, words: words(body.span) };
                    self.definitions.insert(definition.name.text.clone(), entry);
                }
                _ => {}
            }
        }
    }

    /// The definitions that those of `names` use at any depth, and those themselves.
    pub fn reached<'o>(&'o self, names: impl IntoIterator<Item = &'o str>) -> HashSet<&'o str> {
        let (mut reached, mut stack) = (HashSet::new(), Vec::from_iter(names));
        while let Some(name) = stack.pop() {
            if let Some(definition) = self.definitions.get(name).filter(|_| reached.insert(name)) {
                stack.extend(definition.words.iter().map(String::as_str));
            }
        }
        reached
    }

    /// Whether the definition of `name`, or one that it uses, has one of these tokens.
    pub fn mentions(&self, name: &str, tokens: &[&str]) -> bool {
        let words = self.reached([name]).into_iter().flat_map(|name| &self.definitions[name].words);
        words.into_iter().any(|word| tokens.contains(&word.as_str()))
    }
}

/// How a module's names come into the root.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Root,
    Extended,
    Instantiated,
}

pub fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Paren(inner) => conjuncts(inner),
        ExprKind::Junction(all) if all.kind == JunctionKind::And => all.items.iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}

/// The name that an expression is, if it is nothing more.
pub fn name_of(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(call) if call.args.is_empty() => Some(&call.name.text),
        _ => None,
    }
}
