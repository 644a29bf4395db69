//! What can be typed at the cursor. The editor narrows the list by what has been typed of the word.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use lsp_types::{CompletionItem, CompletionItemKind};
use tlcrs_model::index::built_in_modules;

use super::hover::head;
use crate::names::{Kind, Names, Symbol};
use crate::place::touches;
use crate::text::{is_word, is_word_char, line_at};
use crate::tokens::{Cursor, Token, cursors, tokens};
use crate::workspace::{Language, Workspace, stem};

const TLA_WORDS: [&str; 31] = [
    "ASSUME",
    "BOOLEAN",
    "CASE",
    "CHOOSE",
    "CONSTANT",
    "CONSTANTS",
    "DOMAIN",
    "ELSE",
    "ENABLED",
    "EXCEPT",
    "EXTENDS",
    "FALSE",
    "IF",
    "IN",
    "INSTANCE",
    "LAMBDA",
    "LET",
    "LOCAL",
    "OTHER",
    "RECURSIVE",
    "SF_",
    "STRING",
    "SUBSET",
    "THEN",
    "THEOREM",
    "TRUE",
    "UNCHANGED",
    "UNION",
    "VARIABLES",
    "WF_",
    "WITH",
];
const PLUSCAL_WORDS: [&str; 25] = [
    "assert",
    "await",
    "begin",
    "call",
    "define",
    "do",
    "either",
    "else",
    "elsif",
    "end",
    "fair",
    "goto",
    "if",
    "macro",
    "or",
    "print",
    "procedure",
    "process",
    "return",
    "self",
    "skip",
    "then",
    "variables",
    "while",
    "with",
];

pub fn items(workspace: &Workspace, names: &Names, offset: usize) -> Vec<CompletionItem> {
    let text = &*names.text;
    let start = text[..offset].trim_end_matches(is_word_char).len();
    let line = line_at(text, start).start;
    // The word that is being typed stands in the list, even if it is empty.
    let mut before = match Language::of(&names.path) {
        Some(Language::Mutation) => tokens(text, line..start),
        _ => names.tokens[..names.tokens.partition_point(|token| token.range.end <= start)].to_vec(),
    };
    before.push(Token { text: String::new(), range: start..offset });
    let cursor = Cursor { tokens: &before, at: before.len() - 1 };
    let mut list = List { workspace, names, texts: BTreeMap::new(), items: Vec::new() };
    let instance =
        cursor.qualifier().and_then(|name| names.at(name.range.start)).filter(|(_, it)| !it.members.is_empty());
    match Language::of(&names.path).unwrap_or(Language::Module) {
        _ if is_in_prose(&text[line..start], cursor, line) => {}
        _ if instance.is_some() => list.symbols(instance.iter().flat_map(|(_, it)| it.members.values().copied())),
        _ if cursor.text(-1) == "." => list.fields(start),
        Language::Config => list.for_config(cursor),
        Language::Mutation if cursor.at == 0 => list.keywords(&["property:", "why:", "version:"]),
        Language::Mutation => {
            list.symbols(names.root.iter().flat_map(|&root| names.symbols[root].members.values().copied()));
            list.keywords(if cursor.text(-2) == "property" { &["Deadlock"] } else { &[] });
        }
        Language::Module if wants_module(cursor) => list.modules(),
        Language::Module if cursor.text(-1) == "!" => {}
        Language::Module => list.for_module(cursor, start),
    }
    let mut seen = BTreeSet::new();
    list.items.retain(|item| seen.insert((item.label.clone(), item.kind == Some(CompletionItemKind::FIELD))));
    list.items
}

/// Whether the cursor is in a `\*` comment or in a string. `typed` is its line up to there.
fn is_in_prose(typed: &str, cursor: Cursor, line: usize) -> bool {
    let after_token = cursor.at.checked_sub(1).map_or(0, |at| cursor.tokens[at].range.end.saturating_sub(line));
    typed[after_token..].contains("\\*") || typed[after_token..].contains('"')
}

/// After INSTANCE, or in the list of EXTENDS.
fn wants_module(cursor: Cursor) -> bool {
    let first = (1..).step_by(2).find(|&back| cursor.text(-back) != ",").unwrap_or(1);
    cursor.text(-1) == "INSTANCE" || cursor.text(-first) == "EXTENDS"
}

struct List<'a> {
    workspace: &'a Workspace,
    names: &'a Names,
    texts: BTreeMap<&'a Path, Arc<str>>,
    items: Vec<CompletionItem>,
}

impl<'a> List<'a> {
    fn add(&mut self, label: &str, kind: CompletionItemKind, detail: Option<String>) {
        self.items.push(CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            detail,
            ..CompletionItem::default()
        });
    }

    fn keywords(&mut self, words: &[&str]) {
        words.iter().for_each(|word| self.add(word, CompletionItemKind::KEYWORD, None));
    }

    fn symbols(&mut self, ids: impl IntoIterator<Item = usize>) {
        let names = self.names;
        for symbol in ids.into_iter().map(|id| &names.symbols[id]).filter(|symbol| is_word(&symbol.name)) {
            let text =
                self.texts.entry(&symbol.place.path).or_insert_with(|| self.workspace.source(&symbol.place.path));
            let detail = format!("{}: {}", head(text, symbol), symbol.description());
            self.add(&symbol.name, kind(symbol), Some(detail));
        }
    }

    fn for_module(&mut self, cursor: Cursor, start: usize) {
        let names = self.names;
        let in_algorithm = names.algorithm.as_ref().is_some_and(|algorithm| touches(algorithm, start));
        let is_here = |symbol: &Symbol| symbol.place.path == names.path;
        let is_local = |id: &usize| {
            let symbol = &names.symbols[*id];
            is_here(symbol) && symbol.place.start != start && symbol.scope.as_ref().is_some_and(|it| touches(it, start))
        };
        self.symbols((0..names.symbols.len()).filter(is_local));
        let is_known = |id: &usize| {
            let symbol = &names.symbols[*id];
            let is_later = is_here(symbol) && symbol.place.start >= start;
            match in_algorithm {
                // A macro may use a variable that is declared after it.
                true if symbol.is_generated && is_here(symbol) => symbol.name == "pc",
                true => !is_later || names.algorithm.as_ref().is_some_and(|it| it.contains(&symbol.place.start)),
                false => !is_later,
            }
        };
        self.symbols(
            names.modules_at(&names.path, start).iter().flat_map(|it| it.members.values().copied()).filter(is_known),
        );
        if matches!(cursor.text(-1), "[" | ",") && cursor.opener().is_some_and(|opener| opener.text(0) == "[") {
            self.fields(start);
        }
        self.keywords(&TLA_WORDS);
        self.keywords(if in_algorithm { &PLUSCAL_WORDS } else { &[] });
    }

    fn for_config(&mut self, cursor: Cursor) {
        let keywords = &tlcrs_syntax::config::KEYWORDS;
        let section = cursor.tokens.iter().rev().map(|token| &*token.text).find(|word| keywords.contains(word));
        if cursor.text(-1) == "CHECK_DEADLOCK" {
            return self.keywords(&["TRUE", "FALSE"]);
        }
        let names = self.names;
        let wants_constant = section.is_some_and(|word| word.starts_with("CONSTANT"));
        let fits = |id: &usize| {
            let symbol = &names.symbols[*id];
            let is_users = self.workspace.built_in_at(&symbol.place.path).is_none();
            match symbol.kind {
                Kind::Constant => wants_constant,
                Kind::Variable | Kind::Theorem | Kind::Assumption => false,
                _ => is_users && (wants_constant || symbol.arity == 0),
            }
        };
        let members = names.root.iter().flat_map(|&root| names.symbols[root].members.values().copied());
        self.symbols(Vec::from_iter(members.filter(|id| section.is_some() && fits(id))));
        self.keywords(keywords);
    }

    /// Values have no types, so these are the fields that any of the user's modules in use has.
    fn fields(&mut self, start: usize) {
        let names = self.names;
        let modules = names.symbols.iter().filter(|symbol| symbol.kind == Kind::Module).map(|it| &*it.place.path);
        let others = modules.filter(|path| *path != names.path && self.workspace.built_in_at(path).is_none());
        let mut all =
            Vec::from_iter(others.map(|path| self.workspace.source(path)).map(|text| tokens(&text, 0..text.len())));
        // What follows the dot on a later line is no field.
        let typed = names.tokens.partition_point(|token| token.range.start < start);
        all.extend([names.tokens[..typed].to_vec(), names.tokens[typed..].to_vec()]);
        let fields = all.iter().flat_map(|tokens| cursors(tokens).filter(|it| it.is_field()).map(|it| it.text(0)));
        BTreeSet::from_iter(fields).into_iter().for_each(|field| self.add(field, CompletionItemKind::FIELD, None));
    }

    fn modules(&mut self) {
        let own = &self.names.path;
        let beside = self.workspace.files(Language::Module).filter(|path| path.parent() == own.parent() && path != own);
        let library =
            self.workspace.library.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
        let library = library.map(|entry| entry.path()).filter(|path| Language::of(path) == Some(Language::Module));
        for name in Vec::from_iter(beside.map(stem).chain(library.map(|path| stem(&path)))) {
            self.add(&name, CompletionItemKind::MODULE, None);
        }
        built_in_modules()
            .for_each(|(name, _)| self.add(name, CompletionItemKind::MODULE, Some("built in".to_owned())));
    }
}

fn kind(symbol: &Symbol) -> CompletionItemKind {
    match symbol.kind {
        Kind::Module | Kind::Instance | Kind::Algorithm => CompletionItemKind::MODULE,
        Kind::Constant => CompletionItemKind::CONSTANT,
        Kind::Variable | Kind::Parameter | Kind::Bound => CompletionItemKind::VARIABLE,
        Kind::Label | Kind::Process => CompletionItemKind::EVENT,
        _ => CompletionItemKind::FUNCTION,
    }
}
