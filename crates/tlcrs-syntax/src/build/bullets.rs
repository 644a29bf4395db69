//! Bulleted lists: an item runs up to the first token at or left of its bullet's column.

use super::Builder;
use super::precedence::Run;
use crate::ast::{Expr, ExprKind, Junction, JunctionKind};
use crate::grammar::{Pair, Result, Rule};
use crate::operators::canonical;
use crate::{LineIndex, Span, SyntaxError};

#[derive(Clone, Copy)]
pub(super) struct Fence {
    bullet: Span,
    column: u32,
}

pub(super) fn junction_kind(name: &str) -> Option<JunctionKind> {
    match name {
        "/\\" => Some(JunctionKind::And),
        "\\/" => Some(JunctionKind::Or),
        _ => None,
    }
}

impl<'t> Builder<'t> {
    /// The list that starts with `bullet`.
    pub(super) fn bulleted_list(&mut self, bullet: &Pair<'t>, run: &mut Run<'t>) -> Result<Expr> {
        let name = canonical(bullet.as_str());
        let kind = junction_kind(name).expect("a bullet is a junction");
        let first = self.span(bullet);
        let column = self.column(first.start);
        let outer = self.fence;
        let mut list = Junction { kind, bulleted: true, items: Vec::new(), symbols: Vec::new() };
        let mut span = first;
        let mut next_bullet = Some(first);
        while let Some(bullet) = next_bullet {
            self.fence = Some(Fence { bullet, column });
            let item = self.climb(run, None)?;
            span = span.to(item.span);
            list.symbols.push(bullet);
            list.items.push(item);
            next_bullet = run
                .next_if(|pair| is_bullet(pair, name) && self.column(self.span(pair).start) == column)
                .map(|pair| self.span(&pair));
        }
        self.fence = outer;
        Ok(Expr { kind: ExprKind::Junction(list), span })
    }

    fn column(&mut self, offset: u32) -> u32 {
        self.columns.column(self.source.text, offset)
    }

    fn is_inside(&mut self, offset: u32) -> bool {
        self.fence.is_none_or(|fence| self.column(offset) > fence.column)
    }

    /// Whether `pair` starts right of the current bullet.
    pub(super) fn continues_item(&mut self, pair: &Pair) -> bool {
        self.fence.is_none() || self.is_inside(self.span(pair).start)
    }

    /// Refuses a token that the current item needs, but whose column ends the item.
    pub(super) fn require_inside(&mut self, offset: u32) -> Result<()> {
        let Some(fence) = self.fence.filter(|_| !self.is_inside(offset)) else {
            return Ok(());
        };
        let text = self.source.text;
        let token = self.source.token_at(offset);
        let line = LineIndex::new(text).position(text, fence.bullet.start).line;
        let message = format!(
            "`{}` is not to the right of the bullet on line {line}, whose item is unfinished",
            &text[token.range()]
        );
        let tabs = if text[fence.bullet.start as usize..offset as usize].contains('\t') {
            "; a tab counts up to the next multiple of 8"
        } else {
            ""
        };
        let hint = format!("indent it beyond column {}{tabs}", fence.column);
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
