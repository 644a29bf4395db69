//! Tokens, breaks, blocks and comments: what every construct is written with.

use tlcrs_syntax::Span;

use crate::cursor::{Cursor, Passed, Place};
use crate::doc::{Block, Break, Comment, Doc, Hang, UNBOUNDED};
use crate::kept::Kept;

/// One level of indentation.
pub(super) const INDENT: usize = 4;

pub(super) struct Writer<'t, 'k> {
    pub cursor: Cursor<'t>,
    pub kept: &'k Kept,
    /// The block that is being written.
    pub parts: Vec<Doc<'t>>,
    /// Whether a comment has ended the line.
    line_is_over: bool,
}

impl<'t, 'k> Writer<'t, 'k> {
    pub fn new(cursor: Cursor<'t>, kept: &'k Kept) -> Self {
        Self { cursor, kept, parts: Vec::new(), line_is_over: false }
    }

    pub fn text(&mut self, text: &'t str) {
        if self.line_is_over {
            self.new_line(0);
        }
        self.parts.push(Doc::Text(text));
    }

    pub fn space(&mut self) {
        if !self.line_is_over {
            self.text(" ");
        }
    }

    /// Writes the next `length` bytes, which are one token.
    pub fn take(&mut self, length: usize) {
        // Comments keep their order.
        if !self.cursor.pending.is_empty() {
            self.cursor.detach_inline();
        }
        if let Some(comment) = self.cursor.inline.take() {
            let closes = self.cursor.rest().starts_with([',', ')', ']', '}']) || self.cursor.rest().starts_with(">>");
            self.text(if closes { " " } else { "" });
            self.text(&self.cursor.text[comment.range]);
            self.text(if closes { "" } else { " " });
        }
        let token = self.cursor.take(length);
        self.text(token);
    }

    /// Writes the next token, which the tree has at `span`.
    pub fn token(&mut self, span: Span) {
        debug_assert_eq!(span.range().start, self.cursor.offset);
        self.take(span.range().len());
    }

    /// Writes the next token, which is `ascii` or the one character that stands for it.
    pub fn symbol(&mut self, ascii: &str) {
        let rest = self.cursor.rest();
        debug_assert!(rest.starts_with(ascii) || !rest.starts_with(|first: char| first.is_ascii()), "{ascii}");
        self.take(if rest.starts_with(ascii) { ascii.len() } else { rest.chars().next().map_or(0, char::len_utf8) });
    }

    /// A space, and then [`Self::symbol`].
    pub fn spaced(&mut self, ascii: &str) {
        self.space();
        self.symbol(ascii);
    }

    pub fn keyword(&mut self) {
        let rest = self.cursor.rest();
        self.take(rest.find(|character: char| !character.is_ascii_uppercase()).unwrap_or(rest.len()));
    }

    /// Writes a closing bracket. A comment on a line of its own stays inside the brackets.
    pub fn close(&mut self, ascii: &str) {
        if self.cursor.pending.iter().any(|comment| comment.place == Place::Alone) {
            self.comments(ascii.len());
        }
        self.symbol(ascii);
    }

    /// Writes `items` with their commas, and a break of this kind after each comma.
    pub fn separated<T>(&mut self, items: &[T], kind: Break, mut write: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                let comma_starts_line = self.cursor.starts_line;
                self.moving_separator(|writer| writer.symbol(","));
                let is_line_end = comma_starts_line || self.cursor.starts_line;
                self.line(if kind == Break::Fill && is_line_end { Break::FillOrKeep } else { kind }, 0);
            }
            write(self, item);
        }
    }

    /// Takes a separator that may move to another line. If it starts its line, a comment after it
    /// is about what follows.
    pub fn moving_separator<T>(&mut self, take: impl FnOnce(&mut Self) -> T) -> T {
        let (starts_line, earlier) = (self.cursor.starts_line, self.cursor.pending.len());
        let taken = take(self);
        if starts_line {
            self.cursor.pending.iter_mut().skip(earlier).for_each(|comment| comment.place = Place::Alone);
        }
        taken
    }

    pub fn has_comments(&self) -> bool {
        self.line_is_over || !self.cursor.pending.is_empty()
    }

    /// A place where the line may break. It does if comments are pending, and then, as at a hard
    /// break, a blank line of the source stays.
    pub fn line(&mut self, kind: Break, indent: usize) {
        if kind != Break::Hard && !self.has_comments() {
            return self.parts.push(Doc::Break(kind, indent));
        }
        self.comments(indent);
        self.blank_line_if(self.cursor.follows_blank_line);
        self.new_line(indent);
    }

    pub fn new_line(&mut self, indent: usize) {
        self.parts.push(Doc::Break(Break::Hard, indent));
        self.line_is_over = false;
    }

    pub fn blank_line_if(&mut self, is_wanted: bool) {
        if is_wanted {
            self.new_line(0);
        }
    }

    fn comments(&mut self, indent: usize) {
        while let Some(comment) = self.cursor.pending.pop_front() {
            self.comment(&comment, indent);
        }
    }

    /// Writes a comment at the end of the line, or on a line of its own with this indentation.
    pub fn comment(&mut self, comment: &Passed, indent: usize) {
        if comment.place != Place::Trailing || self.line_is_over {
            self.blank_line_if(comment.follows_blank_line);
            self.new_line(indent);
        }
        self.push_comment(comment, comment.place != Place::Alone);
    }

    fn push_comment(&mut self, comment: &Passed, is_aside: bool) {
        let text = &self.cursor.text[comment.range.clone()];
        self.parts.push(Doc::Comment(Comment { text, column: comment.column, is_aside }));
        self.line_is_over = true;
    }

    /// Writes the pending comments where no line may break. They take the place of the next token,
    /// which moves down in its column.
    pub fn comments_in_place(&mut self) {
        if self.cursor.pending.is_empty() {
            return;
        }
        self.block(|writer| {
            while let Some(comment) = writer.cursor.pending.pop_front() {
                writer.push_comment(&comment, false);
                writer.new_line(0);
            }
        });
    }

    /// Writes the comments that are directly under the last item of a list, and no further left
    /// than its bullets were, as a conjunct that is commented out is.
    pub fn comments_of_list(&mut self, column: usize) {
        let cursor = &self.cursor;
        let belongs = |comment: &&Passed| {
            let is_under = comment.column >= column.max(cursor.column + 1) && !comment.follows_blank_line;
            (comment.place != Place::Alone || is_under) && self.kept.end_of(&comment.range).is_none()
        };
        let count = cursor.pending.iter().take_while(belongs).count();
        if count > 0 && cursor.pending[count - 1].place == Place::Alone && !cursor.rest().starts_with(',') {
            for comment in self.cursor.pending.drain(..count).collect::<Vec<_>>() {
                self.comment(&comment, 0);
            }
        }
    }

    /// A block that stays on one line if it fits.
    pub fn block(&mut self, write: impl FnOnce(&mut Self)) {
        self.nested(None, UNBOUNDED, write);
    }

    /// A block that stays on one line only if it is no wider than `limit`.
    pub fn short_block(&mut self, limit: usize, write: impl FnOnce(&mut Self)) {
        self.nested(None, limit, write);
    }

    /// A block that follows after `gap`, or else starts the next line, indented.
    pub fn hanging(&mut self, gap: &'static str, write: impl FnOnce(&mut Self)) {
        self.hanging_by(Hang { gap, indent: INDENT }, write);
    }

    /// The same after a space, but one that is no wider than `limit` stays on the line.
    pub fn hanging_unless_within(&mut self, limit: usize, write: impl FnOnce(&mut Self)) {
        self.hanging(" ", write);
        if let Some(Doc::Block(block)) = self.parts.last_mut()
            && block.width <= limit
            && block.hang.take().is_some()
        {
            self.parts.insert(self.parts.len() - 1, Doc::Text(" "));
        }
    }

    pub fn hanging_by(&mut self, hang: Hang, write: impl FnOnce(&mut Self)) {
        if self.has_comments() {
            self.line(Break::Hard, hang.indent);
            return self.block(write);
        }
        self.nested(Some(hang), UNBOUNDED, write);
    }

    fn nested(&mut self, hang: Option<Hang>, limit: usize, write: impl FnOnce(&mut Self)) {
        if self.line_is_over {
            self.new_line(0);
        }
        let outer = std::mem::take(&mut self.parts);
        write(self);
        let parts = std::mem::replace(&mut self.parts, outer);
        self.parts.push(Doc::Block(Box::new(Block::new(parts, hang, limit))));
    }
}
