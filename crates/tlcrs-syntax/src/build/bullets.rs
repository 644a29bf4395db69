//! Bulleted lists: an item runs up to the first token at or left of its bullet's column.

use super::{Builder, FlatExpr, OpenItem};
use crate::ast::{Expr, ExprKind, Junction, JunctionKind};
use crate::grammar::{Pair, Result, Rule};
use crate::operators::canonical;
use crate::{LineIndex, Span, SyntaxError};

pub(super) fn junction_kind(name: &str) -> Option<JunctionKind> {
    match name {
        "/\\" => Some(JunctionKind::And),
        "\\/" => Some(JunctionKind::Or),
        _ => None,
    }
}

impl<'t> Builder<'t> {
    /// The list that starts with `bullet`.
    pub(super) fn bulleted_list(&mut self, bullet: &Pair<'t>, flat: &mut FlatExpr<'t>) -> Result<Expr> {
        let name = canonical(bullet.as_str());
        let kind = junction_kind(name).expect("a bullet is a junction");
        let first = self.span(bullet);
        let column = self.column(first.start);
        let outer = self.open_item;
        let mut list = Junction { kind, bulleted: true, items: Vec::new(), symbols: Vec::new() };
        let mut span = first;
        let mut next_bullet = Some(first);
        while let Some(bullet) = next_bullet {
            self.open_item = Some(OpenItem { bullet, column });
            let item = self.climb(flat, None)?;
            span = span.to(item.span);
            list.symbols.push(bullet);
            list.items.push(item);
            next_bullet = flat
                .next_if(|pair| is_bullet(pair, name) && self.column(self.span(pair).start) == column)
                .map(|pair| self.span(&pair));
        }
        self.open_item = outer;
        Ok(Expr { kind: ExprKind::Junction(list), span })
    }

    fn column(&mut self, offset: u32) -> u32 {
        self.columns.column(self.source.text, offset)
    }

    fn is_inside(&mut self, offset: u32) -> bool {
        self.open_item.is_none_or(|open_item| self.column(offset) > open_item.column)
    }

    /// Whether `pair` starts right of the current bullet.
    pub(super) fn continues_item(&mut self, pair: &Pair) -> bool {
        self.open_item.is_none() || self.is_inside(self.span(pair).start)
    }

    /// Refuses a token that the current item needs, but whose column ends the item.
    pub(super) fn require_inside(&mut self, offset: u32) -> Result<()> {
        let Some(open_item) = self.open_item.filter(|_| !self.is_inside(offset)) else {
            return Ok(());
        };
        let text = self.source.text;
        let token = self.source.token_at(offset);
        let line = LineIndex::new(text).position(text, open_item.bullet.start).line;
        let message = format!(
            "`{}` is not to the right of the bullet on line {line}, whose item is unfinished",
            &text[token.range()]
        );
        let tabs = if text[open_item.bullet.start as usize..offset as usize].contains('\t') {
            "; a tab counts up to the next multiple of 8"
        } else {
            ""
        };
        let hint = format!("indent it beyond column {}{tabs}", open_item.column);
        Err(SyntaxError::new(token, message).with_hint(hint))
    }

    /// Checks the column of the bracket that ends `span`.
    pub(super) fn require_closed_inside(&mut self, span: Span) -> Result<()> {
        let text = &self.source.text[span.range()];
        let last = text.chars().next_back().map_or(0, char::len_utf8);
        let width = if text.ends_with(">>") { 2 } else { last };
        self.require_inside(span.end - width as u32)
    }
}

/// `\land` and `\lor` are never bullets.
fn is_bullet(pair: &Pair, name: &str) -> bool {
    let spelling = pair.as_str();
    pair.as_rule() == Rule::infix && canonical(spelling) == name && !spelling.starts_with("\\l")
}
