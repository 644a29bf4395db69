//! What a text that does not parse seems to declare.

use std::path::Path;

use super::table::{Kind, Names, Symbol};
use crate::place::Place;
use crate::text::is_word;
use crate::tokens::{Cursor, Token, cursors, nesting};

/// Adds the definitions and declarations among some tokens of a module.
pub fn definitions(names: &mut Names, tokens: &[Token]) {
    let (text, path) = (names.text.clone(), names.path.clone());
    let mut found = heads(&text, &path, tokens);
    let mut declaring = None;
    for cursor in cursors(tokens) {
        match cursor.text(0) {
            "VARIABLE" | "VARIABLES" => declaring = Some(Kind::Variable),
            "CONSTANT" | "CONSTANTS" => declaring = Some(Kind::Constant),
            "," | "(" | "_" | ")" => {}
            name if is_word(name) && !is_head(&text, cursor) => {
                found.extend(declaring.map(|kind| symbol(&path, cursor, kind)));
                declaring = declaring.filter(|_| matches!(cursor.text(1), "," | "("));
            }
            _ => declaring = None,
        }
    }
    add(names, found);
}

/// Makes symbols known, unless their names have a meaning already.
pub fn add(names: &mut Names, found: Vec<Symbol>) {
    for symbol in found {
        if names.used_at(symbol.place.start).is_some() {
            continue;
        }
        let (name, range, is_local) = (symbol.name.clone(), symbol.place.range(), symbol.scope.is_some());
        let id = names.add(symbol);
        names.add_use(range, id);
        if !is_local {
            let whole =
                Symbol { extent: 0..names.text.len(), ..Symbol::new("", Kind::Module, Place::new(&names.path, 0..0)) };
            let root = names.root.unwrap_or_else(|| names.add(whole));
            names.root = Some(root);
            names.symbols[root].members.entry(name).or_insert(id);
        }
    }
}

/// The definitions that start a line, each with its parameters and bound variables.
pub fn heads(text: &str, path: &Path, tokens: &[Token]) -> Vec<Symbol> {
    let starts: Vec<usize> = cursors(tokens).filter(|it| is_head(text, *it)).map(|it| it.at).collect();
    let mut found = Vec::new();
    for (&start, &end) in starts.iter().zip(starts.iter().skip(1).chain([&tokens.len()])) {
        let own = &tokens[start..end];
        // The cursor is often just past the last token.
        let rest = &text[own[own.len() - 1].range.end..];
        let extent = own[0].range.start..text.len() - rest.trim_start_matches([' ', '\t']).len();
        let head = Cursor { tokens: own, at: 0 };
        let params = if head.text(1) == "(" { head.next().closer().at } else { 0 };
        let is_param = |it: &Cursor| it.at < params && matches!(it.text(-1), "(" | ",");
        let locals = cursors(own).skip(1).filter(|it| is_word(it.text(0)) && (is_param(it) || is_bound(*it)));
        let locals: Vec<_> = (locals.map(|it| Symbol {
            scope: Some(extent.clone()),
            ..symbol(path, it, if is_param(&it) { Kind::Parameter } else { Kind::Bound })
        }))
        .collect();
        let arity = locals.iter().filter(|local| local.kind == Kind::Parameter).count();
        found.push(Symbol { extent, arity, ..symbol(path, head, Kind::Operator) });
        found.extend(locals);
    }
    found
}

fn is_head(text: &str, cursor: Cursor) -> bool {
    let after_name =
        || if matches!(cursor.text(1), "(" | "[") { cursor.next().closer().text(1) } else { cursor.text(1) };
    is_word(cursor.text(0))
        && (matches!(cursor.text(-1), "LOCAL" | "{") || cursor.starts_line(text))
        && after_name() == "=="
}

fn is_bound(cursor: Cursor) -> bool {
    let first = (1..).step_by(2).find(|&back| cursor.text(-back) != "," || !is_word(cursor.text(-back - 1)));
    matches!(cursor.text(-first.unwrap_or(1)), "\\A" | "\\E" | "CHOOSE" | "LAMBDA" | "LET")
        || (matches!(cursor.text(-1), "[" | "{") && cursor.text(1) == "\\in")
}

/// The variables, macros, procedures, processes and labels of an algorithm.
pub fn algorithm(text: &str, path: &Path, tokens: &[Token]) -> Vec<Symbol> {
    const BEFORE_STATEMENT: [&str; 9] = [";", "{", "}", "begin", "do", "then", "else", "either", "or"];
    const AFTER_VARIABLES: [&str; 6] = ["begin", "define", "macro", "procedure", "process", "fair"];
    let mut found = Vec::new();
    // How deep in brackets the declarations of variables have come, while they last.
    let mut depth = None;
    for cursor in cursors(tokens) {
        let (before, word) = (cursor.text(-1), cursor.text(0));
        depth = match word {
            "variable" | "variables" => Some(0),
            _ if AFTER_VARIABLES.contains(&word) || (word == "{" && before == ";") => None,
            _ => depth.map(|depth| depth + nesting(word)),
        };
        let kind = match before {
            _ if !is_word(word) || cursor.text(-2) == "end" => continue,
            "algorithm" => Kind::Algorithm,
            "macro" => Kind::Macro,
            "procedure" => Kind::Procedure,
            "process" => Kind::Process,
            "(" if cursor.text(-2) == "process" => Kind::Process,
            "variable" | "variables" | "," | ";" if depth == Some(0) => Kind::Variable,
            _ if cursor.text(1) == ":" && (BEFORE_STATEMENT.contains(&before) || cursor.starts_line(text)) => {
                Kind::Label
            }
            _ => continue,
        };
        found.push(symbol(path, cursor, kind));
    }
    found
}

fn symbol(path: &Path, cursor: Cursor, kind: Kind) -> Symbol {
    Symbol::new(cursor.text(0), kind, Place::new(path, cursor.token().range.clone()))
}
