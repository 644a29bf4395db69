//! The names of a PlusCal algorithm.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use tlcrs_model::{FileId, SourceText};
use tlcrs_pluscal::{Document, Node, NodeKind};

use super::guess;
use super::table::{Kind, Names, Symbol};
use crate::place::{Place, touches};
use crate::tokens::{Cursor, cursors, tokens};

pub struct Algorithm {
    pub extent: Range<usize>,
    /// The translation that the file has.
    pub translation: Option<Range<usize>>,
    /// What it declares, each with the text in which that is meant by its name.
    declared: Vec<(Symbol, Range<usize>)>,
    /// The start of each declaration by its name in the translation, which differs where names clash.
    translated: HashMap<String, usize>,
    parses: bool,
    /// Whether what is checked is its translation.
    is_translated: bool,
}

impl Algorithm {
    pub fn find(path: &Path, source: &SourceText) -> Option<Self> {
        let text = &**source.written();
        let document = Document::find(text, FileId::default()).filter(Document::has_algorithm)?;
        let (tree, start) = (document.syntax(), document.algorithm_start());
        let extent = tree.as_ref().map_or_else(|| start..end_of_comment(text, start), |tree| tree.span.range());
        let mut declared = Vec::new();
        match &tree {
            Some(tree) => declare(text, path, tree, &extent, &mut declared),
            None => {
                let guessed = guess::algorithm(text, path, &tokens(text, extent.clone()));
                declared.extend(guessed.into_iter().map(|symbol| (symbol, extent.clone())));
            }
        }
        let mut translated = HashMap::new();
        let outline = source.pluscal.as_ref().and_then(|module| module.algorithm.as_ref());
        if let Some((outline, _)) = outline {
            let routines = outline.routines.iter();
            let variables = routines.clone().flat_map(|routine| routine.parameters.iter().chain(&routine.variables));
            let variables = variables.chain(&outline.variables).map(|it| (&it.tla_name, it.span));
            let labels = outline.labels().filter_map(|(_, label)| Some((&label.tla_name, label.span?)));
            let routines = routines.filter(|it| it.kind != tlcrs_pluscal::RoutineKind::Main);
            let all = variables.chain(labels).chain(routines.map(|it| (&it.tla_name, it.span)));
            translated.extend(all.map(|(name, span)| (name.clone(), source.in_written(span).range().start)));
        } else {
            let named = declared.iter().rev().filter(|(it, _)| has_translated_name(it.kind));
            translated.extend(named.map(|(symbol, _)| (symbol.name.clone(), symbol.place.start)));
        }
        Some(Self {
            extent,
            translation: document.translation_span().map(|span| span.range()),
            declared,
            translated,
            parses: tree.is_some(),
            is_translated: outline.is_some(),
        })
    }

    /// The declaration that has this name in the translation.
    pub fn translated_as(&self, name: &str) -> Option<&Symbol> {
        let start = *self.translated.get(name)?;
        let later = self.declared.partition_point(|(symbol, _)| symbol.place.start < start);
        self.declared.get(later).map(|(symbol, _)| symbol)
    }

    /// Gives a meaning to the names that the translation has not shown one for.
    pub fn add_to(self, names: &mut Names) {
        let own = tokens(&names.text, self.extent.clone());
        let known = names.symbols.iter().zip(0..).filter(|(it, _)| it.place.path == names.path && !it.is_generated);
        let known: HashMap<usize, usize> = known.map(|(symbol, id)| (symbol.place.start, id)).collect();
        let mut by_name: HashMap<String, Vec<(usize, Range<usize>)>> = HashMap::new();
        for (mut symbol, within) in self.declared {
            let (name, range, kind) = (symbol.name.clone(), symbol.place.range(), symbol.kind);
            // The rest of the module would know it, if only there were a translation.
            let is_member = !self.is_translated && has_translated_name(kind);
            symbol.scope = (!is_member).then(|| within.clone());
            let id = known.get(&range.start).copied().unwrap_or_else(|| names.add(symbol));
            if let Some(root) = names.root.filter(|_| is_member) {
                names.symbols[root].members.entry(name.clone()).or_insert(id);
            }
            names.add_use(range, id);
            by_name.entry(name).or_default().extend((kind != Kind::Algorithm).then_some((id, within)));
        }
        if !self.parses {
            names.has_guesses = true;
            let defined = own.split(|token| token.text == "define").nth(1).unwrap_or_default();
            let defined = defined.split(|it| matches!(&*it.text, "macro" | "procedure" | "process" | "end")).next();
            guess::add(names, guess::heads(&names.text, &names.path, defined.unwrap_or_default()));
        }
        for cursor in cursors(&own) {
            names.resolve(cursor, |names, token| {
                let at = token.range.start;
                let declared = by_name.get(&token.text).into_iter().flatten();
                // A macro may use the variables of whichever process calls it.
                let declared =
                    declared.filter(|(id, within)| names.symbols[*id].kind != Kind::Parameter || touches(within, at));
                let best = declared.min_by_key(|(id, within)| {
                    (!fits(names.symbols[*id].kind, cursor), !touches(within, at), within.len())
                });
                best.map(|(id, _)| *id).or_else(|| names.lookup(&token.text, at))
            });
        }
        names.tokens.extend(own);
        names.tokens.sort_by_key(|token| token.range.start);
        (names.algorithm, names.translation) = (Some(self.extent), self.translation);
    }
}

fn has_translated_name(kind: Kind) -> bool {
    matches!(kind, Kind::Variable | Kind::Label | Kind::Process | Kind::Procedure)
}

/// Whether a name in this position can be of this kind. A label may share its name with a variable.
fn fits(kind: Kind, cursor: Cursor) -> bool {
    match cursor.text(-1) {
        "goto" => kind == Kind::Label,
        "call" => kind == Kind::Procedure,
        _ if cursor.text(1) == "(" => kind == Kind::Macro,
        _ => matches!(kind, Kind::Variable | Kind::Parameter),
    }
}

/// Adds what a node declares, in the order of the text. `within` is the routine around it.
fn declare(text: &str, path: &Path, node: &Node, within: &Range<usize>, out: &mut Vec<(Symbol, Range<usize>)>) {
    let whole = node.span.range();
    let is_macro = node.kind == NodeKind::Callable && text[whole.clone()].starts_with("macro");
    let kind = match node.kind {
        NodeKind::Algorithm => Some(Kind::Algorithm),
        NodeKind::Callable => Some(if is_macro { Kind::Macro } else { Kind::Procedure }),
        NodeKind::Process => Some(Kind::Process),
        NodeKind::Declaration => Some(Kind::Variable),
        NodeKind::Label => Some(Kind::Label),
        _ => None,
    };
    let symbol = |name: Range<usize>, kind| Symbol::new(&text[name.clone()], kind, Place::new(path, name));
    if let Some((kind, name)) = kind.zip(node.name()) {
        let extent = whole.start..whole.start + text[whole.clone()].trim_end().len();
        out.push((Symbol { extent, ..symbol(name.range(), kind) }, within.clone()));
    }
    let params = node.children.iter().filter(|child| is_macro && child.kind == NodeKind::Name).skip(1);
    out.extend(params.map(|param| (symbol(param.span.range(), Kind::Parameter), whole.clone())));
    let within = if matches!(node.kind, NodeKind::Callable | NodeKind::Process) { &whole } else { within };
    node.children.iter().for_each(|child| declare(text, path, child, within, out));
}

/// Where the comment that is open at `start` closes, or else the end of the text.
fn end_of_comment(text: &str, start: usize) -> usize {
    let mut depth = 1;
    let closes = |pair: &[u8]| {
        depth += isize::from(pair == b"(*") - isize::from(pair == b"*)");
        depth == 0
    };
    text.as_bytes()[start..].windows(2).position(closes).map_or(text.len(), |at| start + at)
}
