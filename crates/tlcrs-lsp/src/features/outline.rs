//! The outline of a module.

use std::cmp::Reverse;
use std::iter::Peekable;

use lsp_types::{DocumentSymbol, SymbolKind};
use tlcrs_model::Level;

use crate::names::{Kind, Names, Symbol};
use crate::text::Text;

pub fn of(names: &Names, text: &Text) -> Vec<DocumentSymbol> {
    let is_listed = |symbol: &&Symbol| {
        let is_local = matches!(symbol.kind, Kind::Parameter | Kind::Bound);
        // What only a translation in memory has is at some other word.
        symbol.place.path == names.path
            && !is_local
            && !symbol.name.is_empty()
            && (!symbol.is_generated || names.text.get(symbol.place.range()) == Some(&symbol.name))
    };
    let mut symbols: Vec<&Symbol> = names.symbols.iter().filter(is_listed).collect();
    symbols.sort_by_key(|symbol| (symbol.extent.start, Reverse(symbol.extent.end)));
    symbols.dedup_by_key(|symbol| symbol.place.start);
    inside(&mut symbols.into_iter().peekable(), usize::MAX, text)
}

/// The next symbols that end by `end`, each with those that it holds.
fn inside<'s>(
    symbols: &mut Peekable<impl Iterator<Item = &'s Symbol>>,
    end: usize,
    text: &Text,
) -> Vec<DocumentSymbol> {
    let mut found = Vec::new();
    while let Some(symbol) = symbols.next_if(|symbol| symbol.extent.end <= end) {
        let children = inside(symbols, symbol.extent.end, text);
        #[expect(deprecated, reason = "the field must be given")]
        found.push(DocumentSymbol {
            name: symbol.name.clone(),
            detail: Some(symbol.description()),
            kind: kind(symbol),
            tags: None,
            deprecated: None,
            range: text.range(symbol.extent.start.min(symbol.place.start)..symbol.extent.end.max(symbol.place.end)),
            selection_range: text.range(symbol.place.range()),
            children: (!children.is_empty()).then_some(children),
        });
    }
    found
}

fn kind(symbol: &Symbol) -> SymbolKind {
    match symbol.kind {
        Kind::Module => SymbolKind::MODULE,
        Kind::Instance | Kind::Algorithm => SymbolKind::NAMESPACE,
        Kind::Constant => SymbolKind::CONSTANT,
        Kind::Variable | Kind::Parameter | Kind::Bound => SymbolKind::VARIABLE,
        Kind::Operator if symbol.level == Some(Level::Action) => SymbolKind::METHOD,
        Kind::Operator | Kind::Procedure | Kind::Macro => SymbolKind::FUNCTION,
        Kind::Assumption | Kind::Theorem => SymbolKind::BOOLEAN,
        Kind::Process => SymbolKind::CLASS,
        Kind::Label => SymbolKind::EVENT,
    }
}
