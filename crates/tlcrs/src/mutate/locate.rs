//! Finds the text of an edit in the spec, token for token.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffOp};
use tlcrs_syntax::ast::{Definition, ExprKind, Junction};
use tlcrs_syntax::{FileId, LineIndex, Span, Token};

use super::original::Defined;
use super::splice::{Piece, Word, splice};
use super::{Edit, Mutant, Original, tree};

/// The most tokens on one side of an edit.
const MOST_TOKENS: usize = 10_000;
/// The most places that are compared in detail in a search for the nearest match.
const NEAR_CANDIDATES: usize = 16;

/// Why an edit cannot be made.
#[derive(Debug)]
pub enum Misfit {
    /// The spec does not have the text, or has it twice.
    Stale(String),
    /// The edit would fit no spec.
    Malformed(String),
}

impl Original {
    /// Makes all the edits. Each is sought in the unchanged text.
    pub(super) fn apply(&self, edits: &[Edit]) -> Result<Mutant, Misfit> {
        let mut files: BTreeMap<FileId, (Vec<Piece>, Vec<usize>)> = BTreeMap::new();
        for edit in edits {
            let definition = &self.definition(&edit.definition)?.syntax;
            let (pieces, bullets) = files.entry(definition.span.file).or_default();
            pieces.push(self.piece(definition, edit)?);
            bullets.extend(self::bullets(definition));
        }
        let mut mutant = Mutant::default();
        for (file, (mut pieces, mut bullets)) in files {
            pieces.sort_by_key(|piece| piece.range.start);
            bullets.sort_unstable();
            if let Some(pair) =
                (pieces.windows(2)).find(|pair| pair[0].range.end > pair[1].range.start)
            {
                let place = self.place(file, pair[1].range.start as u32);
                return Err(Misfit::Malformed(format!("two edits overlap at {place}")));
            }
            let span = |piece: &Piece| Span::new(file, piece.range.start, piece.range.end);
            mutant.replaced.extend(pieces.iter().map(span));
            mutant
                .texts
                .push((file, splice(self.text(file), &pieces, &bullets).into()));
        }
        Ok(mutant)
    }

    /// A bare name means the root module's definition, or else the only one that there is.
    pub(super) fn definition(&self, name: &str) -> Result<&Defined, Misfit> {
        let (module, bare) = match name.split_once('!') {
            Some((module, bare)) if !module.is_empty() => (Some(module), bare),
            _ => (None, name),
        };
        let found: Vec<&Defined> = (self.definitions.iter())
            .filter(|defined| defined.syntax.name.text == bare)
            .filter(|defined| module.is_none_or(|module| module == defined.module))
            .collect();
        let in_root = found
            .iter()
            .find(|defined| defined.module == self.model.root);
        match (in_root, &found[..]) {
            (Some(defined), _) | (None, [defined]) => Ok(defined),
            (None, []) => {
                let distance =
                    |defined: &&Defined| strsim::osa_distance(&defined.syntax.name.text, bare);
                let nearest = self.definitions.iter().min_by_key(distance);
                let nearest =
                    nearest.map(|defined| format!("; the nearest is {}", self.name_of(defined)));
                Err(Misfit::Stale(format!(
                    "the spec has no definition {name}{}",
                    nearest.unwrap_or_default()
                )))
            }
            (None, several) => {
                let names: Vec<_> = several
                    .iter()
                    .map(|defined| self.name_of(defined))
                    .collect();
                Err(Misfit::Stale(format!(
                    "{name} is ambiguous: write {}",
                    names.join(" or ")
                )))
            }
        }
    }

    /// What a mutation calls a definition.
    pub(super) fn name_of(&self, defined: &Defined) -> String {
        match defined.module == self.model.root {
            true => defined.syntax.name.text.clone(),
            false => format!("{}!{}", defined.module, defined.syntax.name.text),
        }
    }

    /// The tokens of a definition, with their spans in its file.
    pub(super) fn tokens(&self, definition: &Definition) -> Vec<Token> {
        let Span { file, start, .. } = definition.span;
        let text = &self.text(file)[definition.span.range()];
        let mut tokens = tlcrs_syntax::tokens(text, file).expect("the definition has been parsed");
        for token in &mut tokens {
            token.span.start += start;
            token.span.end += start;
        }
        tokens
    }

    fn piece(&self, definition: &Definition, edit: &Edit) -> Result<Piece, Misfit> {
        let (find, mut replace) = (Side::new(&edit.find, '-')?, Side::new(&edit.replace, '+')?);
        if find.names.is_empty() {
            let message = format!(
                "the `-` lines under `@@ {}` hold no text to find",
                edit.definition
            );
            return Err(Misfit::Malformed(message));
        }
        let tokens = self.tokens(definition);
        let found = match occurrences(&tokens, &find.names)[..] {
            [start] => &tokens[start..start + find.names.len()],
            [] => return Err(self.gone(edit, &tokens, &find.names)),
            ref starts => return Err(self.ambiguous(edit, &tokens, starts)),
        };
        let range = span_of(found).range();
        for (list, span) in lists(definition) {
            if span.range().start < range.start || span.range().end > range.end {
                let inside =
                    |symbol: &Span| found.binary_search_by_key(symbol, |token| token.span).ok();
                let shared: Vec<usize> = list.symbols.iter().filter_map(inside).collect();
                let column = || self.position(span.file, span.start).column;
                if !shared.is_empty() {
                    replace.anchor(&find, &shared, column());
                }
            }
        }
        if replace.starts_with_bullet() && !find.starts_with_bullet() {
            replace.enclose();
        }
        Ok(Piece {
            range,
            words: replace.words,
        })
    }

    fn gone(&self, edit: &Edit, tokens: &[Token], wanted: &[String]) -> Misfit {
        let near = span_of(&tokens[nearest(tokens, wanted)]);
        let found: String = dedented(self.lines_of(near))
            .iter()
            .map(|line| format!("\n {line}"))
            .collect();
        let sought: String = edit.find.iter().map(|line| format!("\n-{line}")).collect();
        Misfit::Stale(format!(
            "{} does not have the text{sought}\nThe nearest match is at {}:{found}",
            edit.definition,
            self.place(near.file, near.start)
        ))
    }

    fn ambiguous(&self, edit: &Edit, tokens: &[Token], starts: &[usize]) -> Misfit {
        const SHOWN: usize = 5;
        let mut message = format!(
            "{} has the text {} times; add some of the text around it",
            edit.definition,
            starts.len()
        );
        for &start in starts.iter().take(SHOWN) {
            let span = tokens[start].span;
            message += &format!(
                "\n{}: {}",
                self.place(span.file, span.start),
                self.lines_of(span).trim()
            );
        }
        Misfit::Stale(message)
    }

    /// The whole lines that a span touches.
    fn lines_of(&self, span: Span) -> &str {
        let (text, Range { start, end }) = (self.text(span.file), span.range());
        let start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        &text[start
            ..text[end..]
                .find(['\n', '\r'])
                .map_or(text.len(), |rest| end + rest)]
    }

    fn place(&self, file: FileId, offset: u32) -> String {
        let position = self.position(file, offset);
        format!(
            "{}:{}:{}",
            self.path(file).display(),
            position.line,
            position.column
        )
    }
}

/// The `-` lines or the `+` lines of an edit, as tokens.
struct Side {
    text: String,
    /// Each token's canonical spelling.
    names: Vec<String>,
    words: Vec<Word>,
}

impl Side {
    fn new(lines: &[String], mark: char) -> Result<Self, Misfit> {
        let malformed =
            |problem: String| Misfit::Malformed(format!("in the `{mark}` lines, {problem}"));
        // A blank stands for the mark, so that tabs stop where the author saw them stop.
        let text: String = lines.iter().map(|line| format!(" {line}\n")).collect();
        let tokens = tlcrs_syntax::tokens(&text, FileId::default())
            .map_err(|error| malformed(error.message))?;
        if tokens.len() > MOST_TOKENS {
            return Err(malformed(format!(
                "there are more than the limit of {MOST_TOKENS} tokens"
            )));
        }
        let index = LineIndex::new(&text);
        let word = |token: &Token| {
            let position = index.position(&text, token.span.start);
            let text = text[token.span.range()].to_owned();
            Word {
                text,
                line: position.line,
                column: position.column,
                anchor: None,
            }
        };
        let words = tokens.iter().map(word).collect();
        let names = tokens.into_iter().map(|token| token.text).collect();
        Ok(Self { text, names, words })
    }

    fn starts_with_bullet(&self) -> bool {
        (self.names.first()).is_some_and(|name| name == "/\\" || name == "\\/")
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.words[at - 1].line != self.words[at].line
    }

    /// Ties to `column` the bullets that continue the list of the tokens `shared` in `find`: those
    /// that the author wrote right under them, or else those that new text has pushed along their line.
    fn anchor(&mut self, find: &Side, shared: &[usize], column: u32) {
        let symbol = &find.names[shared[0]];
        let in_columns = |columns: Vec<u32>| -> Vec<usize> {
            let fits =
                |&at: &usize| self.names[at] == *symbol && columns.contains(&self.words[at].column);
            (0..self.words.len()).filter(fits).collect()
        };
        let mut bullets = in_columns(shared.iter().map(|&at| find.words[at].column).collect());
        if bullets.is_empty() {
            let is_shifted = |&(old, new): &(usize, usize)| {
                shared.contains(&old) && !find.starts_line(old) && !self.starts_line(new)
            };
            let paired = common(&find.names, &self.names).filter(is_shifted);
            bullets = in_columns(paired.map(|(_, new)| self.words[new].column).collect());
        }
        for at in bullets {
            self.words[at].anchor = Some(column);
        }
    }

    /// Puts a whole new list in parentheses, or its last item would take in the text after it.
    fn enclose(&mut self) {
        if tlcrs_syntax::parse_expression(&self.text, FileId::default()).is_err() {
            return;
        }
        self.words.iter_mut().for_each(|word| word.column += 1);
        let first = &mut self.words[0];
        first.text.insert(0, '(');
        first.column -= 1;
        self.words
            .last_mut()
            .expect("there is a bullet")
            .text
            .push(')');
    }
}

/// The bulleted lists of a definition, with their spans.
fn lists(definition: &Definition) -> impl Iterator<Item = (&Junction, Span)> {
    tree::descendants(tree::bodies(definition)).filter_map(|expr| match &expr.kind {
        ExprKind::Junction(list) if list.bulleted => Some((list, expr.span)),
        _ => None,
    })
}

/// The offsets of a definition's bullets, in order.
pub(super) fn bullets(definition: &Definition) -> Vec<usize> {
    let symbols = lists(definition).flat_map(|(list, _)| &list.symbols);
    let mut offsets: Vec<usize> = symbols.map(|symbol| symbol.start as usize).collect();
    offsets.sort_unstable();
    offsets
}

/// Where the names occur in a row.
pub(super) fn occurrences(tokens: &[Token], names: &[String]) -> Vec<usize> {
    let windows = tokens.windows(names.len()).enumerate();
    let equal = windows.filter(|(_, window)| window.iter().map(|token| &token.text).eq(names));
    equal.map(|(start, _)| start).collect()
}

pub(super) fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// The lines of a text, moved left together until one starts after a single blank.
pub(super) fn dedented(text: &str) -> Vec<String> {
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty());
    let lines: Vec<String> = lines.map(without_tabs).collect();
    let indent = lines
        .iter()
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min();
    let line = |line: &String| format!(" {}", line[indent.unwrap_or(0)..].trim_end());
    lines.iter().map(line).collect()
}

fn without_tabs(line: &str) -> String {
    let index = LineIndex::new(line);
    let column = |offset: usize| index.position(line, offset as u32).column as usize;
    let widen = |(at, character)| match character {
        '\t' => " ".repeat(column(at + 1) - column(at)),
        other => String::from(other),
    };
    line.char_indices().map(widen).collect()
}

/// The pairs of indices that a diff finds equal.
fn common(old: &[String], new: &[String]) -> impl Iterator<Item = (usize, usize)> + use<> {
    let equal = |op| match op {
        DiffOp::Equal {
            old_index,
            new_index,
            len,
        } => Some((old_index..old_index + len).zip(new_index..)),
        _ => None,
    };
    let ops = similar::capture_diff_slices(Algorithm::Myers, old, new);
    ops.into_iter().filter_map(equal).flatten()
}

/// The run of tokens that is most like `wanted`.
fn nearest(tokens: &[Token], wanted: &[String]) -> Range<usize> {
    let names: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
    let length = wanted.len().min(names.len());
    let in_place = |start: usize| {
        names[start..]
            .iter()
            .zip(wanted)
            .filter(|(a, b)| a == b)
            .count()
    };
    let mut starts: Vec<usize> = (0..=names.len() - length).collect();
    starts.sort_by_cached_key(|&start| std::cmp::Reverse(in_place(start)));
    // Tokens may have been added or removed, so each end of a candidate may move.
    let slack = length.div_ceil(2).min(8);
    let stretch = |start: usize| {
        let window = start.saturating_sub(slack)..(start + length + slack).min(names.len());
        let pairs: Vec<_> = common(&names[window.clone()], wanted).collect();
        let (&(first, skipped), &(last, reached)) = pairs.first().zip(pairs.last())?;
        let start = (window.start + first).saturating_sub(skipped);
        let end = (window.start + last + wanted.len() - reached).min(names.len());
        Some((std::cmp::Reverse(pairs.len()), end - start, start))
    };
    let best = starts
        .into_iter()
        .take(NEAR_CANDIDATES)
        .filter_map(stretch)
        .min();
    best.map_or(0..length, |(_, length, start)| start..start + length)
}
