//! From the grammar's pairs to the tree of a module. The grammar has found no error by now, so the
//! errors here are those that a PEG cannot see: bullets, precedence, bounds and proof levels.

mod atoms;
mod bounds;
mod bullets;
mod literals;
mod open_forms;
mod precedence;
mod proofs;
mod units;

pub(crate) use literals::{unescape, vocabulary};

use crate::ast::Ident;
use crate::grammar::{Pair, Pairs, Result, Source, too_deep};
use crate::lines::ColumnCursor;
use crate::{MAX_NESTING, Span};

/// The operands and operators of an expression that are yet to be read, as the grammar lists them.
type FlatExpr<'t> = std::iter::Peekable<Pairs<'t>>;

/// An item of a bulleted list that is being read. A token at or left of its bullet's column ends it.
#[derive(Clone, Copy)]
struct OpenItem {
    bullet: Span,
    column: u32,
}

pub(crate) struct Builder<'t> {
    source: Source<'t>,
    columns: ColumnCursor,
    /// The innermost list item that is being read.
    open_item: Option<OpenItem>,
    /// How many nodes lie above the one being built.
    depth: usize,
    /// The depth of the lowest node so far under the one being built.
    deepest: usize,
}

impl<'t> Builder<'t> {
    pub fn new(source: Source<'t>) -> Self {
        Self { source, columns: ColumnCursor::default(), open_item: None, depth: 0, deepest: 0 }
    }

    fn span(&self, pair: &Pair) -> Span {
        self.source.span(pair)
    }

    fn ident(&self, pair: &Pair) -> Ident {
        self.source.ident(pair)
    }

    /// Builds a node one level further down. All recursion passes through here.
    fn nested<T>(&mut self, at: Span, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let deepest_outside = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        self.deepen(at)?;
        let node = build(self)?;
        self.depth -= 1;
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    /// Notes that all that was built at this level moves one level down, as `f` does in `f[x]`.
    fn deepen(&mut self, at: Span) -> Result<()> {
        self.deepest += 1;
        if self.deepest > MAX_NESTING {
            return Err(too_deep(self.source.token_at(at.start)));
        }
        Ok(())
    }
}
