//! TLA+ expressions as the translator sees them: tokens, with the columns that give bullets their
//! meaning.

use tlcrs_syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Name,
    /// The translator's own mention of `pc` or `stack`: that of this process, before the step.
    Control,
    String,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub text: String,
    pub kind: TokenKind,
    pub line: u32,
    pub column: i32,
    /// The text of the algorithm that it stands for, if any.
    pub span: Option<Span>,
}

impl Token {
    fn end(&self) -> i32 {
        self.column + self.text.chars().count() as i32
    }
}

/// Its first line is line 0, and its leftmost column is column 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expr {
    tokens: Vec<Token>,
}

impl Expr {
    pub fn new(mut tokens: Vec<Token>) -> Self {
        let top = tokens.first().map_or(0, |token| token.line);
        let left = tokens.iter().map(|token| token.column).min().unwrap_or(0);
        for token in &mut tokens {
            token.line -= top;
            token.column -= left;
        }
        Self { tokens }
    }

    pub fn token(kind: TokenKind, text: &str) -> Self {
        Self::default().add(0, kind, text)
    }

    pub fn name(text: &str) -> Self {
        Self::token(TokenKind::Name, text)
    }

    pub fn string(content: &str) -> Self {
        Self::token(TokenKind::String, &format!("\"{content}\""))
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn is_multiline(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.line > 0)
    }

    /// Whether these are its tokens.
    pub fn is(&self, texts: &[&str]) -> bool {
        self.tokens.iter().map(|token| &token.text).eq(texts)
    }

    /// From its first token to its last. It has a meaning only before macros are expanded.
    pub fn span(&self) -> Option<Span> {
        Some(self.tokens.first()?.span?.to(self.tokens.last()?.span?))
    }

    /// The line and the column just after the last token.
    pub fn end(&self) -> (u32, i32) {
        self.tokens.last().map_or((0, 0), |token| (token.line, token.end()))
    }

    /// The same expression, with every token standing for `span`.
    pub fn standing_for(mut self, span: Option<Span>) -> Self {
        self.tokens.iter_mut().for_each(|token| token.span = span);
        self
    }

    /// Adds a token, `gap` spaces after the last.
    pub fn add(mut self, gap: i32, kind: TokenKind, text: &str) -> Self {
        let (line, end) = self.end();
        self.tokens.push(Token { text: text.to_owned(), kind, line, column: end + gap, span: None });
        self
    }

    pub fn symbol(self, gap: i32, text: &str) -> Self {
        self.add(gap, TokenKind::Other, text)
    }

    /// Adds a token at the start of a new line.
    pub fn add_below(mut self, column: i32, kind: TokenKind, text: &str) -> Self {
        let line = self.end().0 + 1;
        self.tokens.push(Token { text: text.to_owned(), kind, line, column, span: None });
        self
    }

    /// Adds an expression, `gap` spaces after the last token.
    pub fn then(mut self, gap: i32, next: &Expr) -> Self {
        let (line, end) = self.end();
        next.place(line, end + gap, &mut self.tokens);
        self
    }

    /// `[e]`, with every line moved to the right by the bracket.
    pub fn bracketed(&self) -> Self {
        let mut result = Self::token(TokenKind::Other, "[");
        result.tokens.extend(self.tokens.iter().map(|token| Token { column: token.column + 1, ..token.clone() }));
        result.symbol(0, "]")
    }

    /// Replaces names, but not the fields of records, and keeps later lines aligned. With
    /// `parenthesise`, a replacement of several tokens that is not the whole result is bracketed.
    pub fn substitute(&self, parenthesise: bool, mut replace: impl FnMut(&Token) -> Option<Expr>) -> Self {
        let found = self.references().into_iter().filter_map(|index| Some((index, replace(&self.tokens[index])?)));
        let mut replacements = found.peekable();
        if replacements.peek().is_none() {
            return self.clone();
        }
        if self.tokens.len() == 1 {
            return replacements.next().map(|(_, replacement)| replacement).unwrap_or_default();
        }
        let anchors = self.anchors();
        let mut result = Self::default();
        let mut shifts = Vec::with_capacity(self.tokens.len());
        let (mut shift, mut added_lines) = (0, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            if self.starts_line(index) {
                shift = anchors[index].map_or(0, |anchor| shifts[anchor]);
            }
            shifts.push(shift);
            let moved = Token { line: token.line + added_lines, column: token.column + shift, ..token.clone() };
            match replacements.next_if(|(at, _)| *at == index) {
                None => result.tokens.push(moved),
                Some((_, replacement)) if parenthesise && replacement.tokens.len() > 1 => {
                    result.tokens.push(Token { text: "(".to_owned(), kind: TokenKind::Other, span: None, ..moved });
                    result = result.then(0, &replacement).symbol(0, ")");
                }
                Some((_, replacement)) => replacement.place(moved.line, moved.column, &mut result.tokens),
            }
            let (line, end) = result.end();
            (added_lines, shift) = (line - token.line, end - token.end());
        }
        Self::new(result.tokens)
    }

    /// The indices of the names, without those in `.a`, `[a |->`, `, a |->`, `[a :` and `, a :`.
    fn references(&self) -> Vec<usize> {
        let text = |index: usize| self.tokens.get(index).map_or("", |token| token.text.as_str());
        let (mut found, mut index) = (Vec::new(), 0);
        while let Some(token) = self.tokens.get(index) {
            if matches!(token.kind, TokenKind::Name | TokenKind::Control) {
                found.push(index);
            }
            index += match text(index) {
                "." => 2,
                "[" | "," if matches!(text(index + 2), ":" | "|->" | "↦") => 3,
                _ => 1,
            };
        }
        found
    }

    /// Copies the tokens so that the first line moves to `line`, and `indent` columns to the right.
    fn place(&self, line: u32, indent: i32, out: &mut Vec<Token>) {
        let anchors = self.anchors();
        let (first, mut shift) = (out.len(), indent);
        for (index, token) in self.tokens.iter().enumerate() {
            if index > 0 && self.starts_line(index) {
                shift = anchors[index].map_or(0, |anchor| out[first + anchor].column - self.tokens[anchor].column);
            }
            out.push(Token { line: token.line + line, column: token.column + shift, ..token.clone() });
        }
    }

    fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.tokens[index - 1].line != self.tokens[index].line
    }

    /// For a token that starts a line, the token that the line moves with: the last one that
    /// begins no further right, in the nearest line above that has one.
    fn anchors(&self) -> Vec<Option<usize>> {
        let mut anchors = vec![None; self.tokens.len()];
        // The lines that can still be that nearest one. Their first columns ascend.
        let mut above: Vec<(usize, &[Token])> = Vec::new();
        let mut start = 0;
        for line in self.tokens.chunk_by(|a, b| a.line == b.line) {
            let column = line[0].column;
            while above.pop_if(|(_, tokens)| tokens[0].column > column).is_some() {}
            anchors[start] =
                above.last().map(|(first, tokens)| first + tokens.partition_point(|token| token.column <= column) - 1);
            above.push((start, line));
            start += line.len();
        }
        anchors
    }

    /// The text of the first line.
    pub fn first_line(&self) -> String {
        let mut text = String::new();
        for (token, _, gap) in self.layout().take_while(|(token, ..)| token.line == 0) {
            text.extend(std::iter::repeat_n(' ', gap));
            text.push_str(&token.text);
        }
        text
    }

    /// Each token, with the number of line breaks and then of spaces that come before it.
    pub fn layout(&self) -> impl Iterator<Item = (&Token, u32, usize)> {
        self.tokens.iter().scan((0, 0), |(line, end), token| {
            let breaks = token.line - *line;
            let gap = if breaks == 0 { token.column - *end } else { token.column };
            (*line, *end) = (token.line, token.end());
            Some((token, breaks, gap.max(0) as usize))
        })
    }
}
