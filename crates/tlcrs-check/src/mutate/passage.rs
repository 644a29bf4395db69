//! The text that the name after `@@` stands for: a definition, or a part of a PlusCal algorithm.

use tlcrs_pluscal::{Node, NodeKind, Prepared};
use tlcrs_syntax::ast::{Definition, ExprKind};
use tlcrs_syntax::{FileId, Span};

use super::format::EditError;
use super::original::Algorithm;
use super::{Original, tree};

/// A stretch of a module in which an edit is sought.
pub(super) struct Passage {
    pub span: Span,
    pub layer: Layer,
    pub lists: Vec<List>,
}

/// Where a passage stands to its module's algorithm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    Algorithm,
    /// The translation of the algorithm. One that has been edited by hand is `Plain`.
    Translation,
    Plain,
}

/// A bulleted list.
pub(super) struct List {
    pub bullets: Vec<Span>,
    pub span: Span,
}

impl Passage {
    /// The offsets of its bullets, in order.
    pub fn bullets(&self) -> Vec<usize> {
        let bullets = self.lists.iter().flat_map(|list| &list.bullets);
        let mut offsets: Vec<usize> = bullets.map(|bullet| bullet.start as usize).collect();
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

impl Original {
    /// The module in a file, if its algorithm is what is checked.
    pub(super) fn prepared(&self, file: FileId) -> Option<&Prepared> {
        self.model.sources.get(file).pluscal.as_deref().filter(|module| module.algorithm.is_some())
    }

    /// The text of the algorithm that a span of its translation comes from.
    pub(super) fn origin(&self, span: Span) -> Option<Span> {
        self.prepared(span.file)?.origin(span)
    }

    /// Where a definition of a translation is written in the algorithm's `define` block.
    pub(super) fn in_define(&self, definition: &Definition) -> Option<Span> {
        let origin = self.origin(definition.span)?;
        let mut blocks = self.algorithms.iter().filter_map(|algorithm| algorithm.syntax.child(NodeKind::Define));
        blocks.any(|block| holds(block.span, origin)).then_some(origin)
    }

    pub(super) fn passage_of(&self, definition: &Definition) -> Passage {
        let layer = if self.origin(definition.span).is_some() { Layer::Translation } else { Layer::Plain };
        Passage { span: definition.span, layer, lists: lists(definition).collect() }
    }

    /// The part of an algorithm that `Name` or `Module!Name` stands for, if there is one. A bare
    /// name means the root module's, or else the only one that there is.
    pub(super) fn algorithm_part(&self, name: &str) -> Result<Option<Passage>, EditError> {
        let (module, bare) = name.split_once('!').map_or((None, name), |(module, bare)| (Some(module), bare));
        let algorithms = self.algorithms.iter().filter(|it| module.is_none_or(|module| module == it.module));
        let mut found: Vec<(&Algorithm, Vec<Span>)> = algorithms.map(|it| (it, self.parts_named(it, bare))).collect();
        found.retain(|(_, spans)| !spans.is_empty());
        if let Some(root) = found.iter().position(|(algorithm, _)| algorithm.module == self.model.root) {
            found = vec![found.swap_remove(root)];
        }
        match &found[..] {
            [] => Ok(None),
            [(_, spans)] if spans.len() == 1 => Ok(Some(self.passage_in_algorithm(spans[0]))),
            [_] => {
                Err(EditError::Stale(format!("several labels are called {bare}: name the process or the procedure")))
            }
            several => {
                let names: Vec<_> = several.iter().map(|(it, _)| format!("{}!{bare}:", it.module)).collect();
                Err(EditError::Stale(format!("{name} is ambiguous: write {}", names.join(" or "))))
            }
        }
    }

    /// Why no algorithm has a part of this name.
    pub(super) fn no_part(&self, name: &str) -> EditError {
        let unchecked = self.files().find(|(id, file)| file.pluscal.is_some() && self.prepared(*id).is_none());
        EditError::Stale(match unchecked {
            Some((_, file)) => format!(
                "the algorithm in {} is not what is checked, so an edit of it would have no effect; \
                 `tlcrs check` says why",
                file.path.display()
            ),
            None if self.algorithms.is_empty() => {
                format!("`@@ {name}:` names a part of an algorithm, and there is none")
            }
            None => format!("no algorithm has a label, a process, a procedure or a macro {name}"),
        })
    }

    /// The algorithm itself, or else one of its declarations, or else its labels of that name.
    pub(super) fn parts_named(&self, algorithm: &Algorithm, name: &str) -> Vec<Span> {
        let whole = &algorithm.syntax;
        let declared = whole.children.iter().filter(|node| matches!(node.kind, NodeKind::Callable | NodeKind::Process));
        let is_named = |node: &&Node| node.name().is_some_and(|span| self.model.sources.snippet(span) == name);
        if let Some(node) = [whole].into_iter().chain(declared).find(is_named) {
            return vec![node.span];
        }
        let definitions = self.definitions.iter().map(|defined| &defined.syntax);
        let definitions = definitions.filter(|it| it.name.text == name && it.span.file == whole.span.file);
        let outline = self.prepared(whole.span.file).and_then(|module| module.algorithm.as_ref());
        let labels = outline.iter().flat_map(|(outline, _)| outline.labels()).map(|(_, label)| label);
        let labels = labels.filter(|label| label.name == name && label.span.is_some()).map(|label| label.extent);
        definitions.filter_map(|definition| self.in_define(definition)).chain(labels).collect()
    }

    /// A part of an algorithm, with the `;` after it. Its lists are known from the translation.
    pub(super) fn passage_in_algorithm(&self, mut span: Span) -> Passage {
        let text = self.text(span.file);
        if let Some(rest) = text[span.end as usize..].trim_start().strip_prefix(';') {
            span.end = (text.len() - rest.len()) as u32;
        }
        let copied = |bullet: &Span| {
            let origin = self.origin(*bullet).filter(|origin| holds(span, *origin))?;
            (text[origin.range()] == text[bullet.range()]).then_some(origin)
        };
        let written = |list: List| {
            let bullets: Vec<Span> = list.bullets.iter().map(copied).collect::<Option<_>>()?;
            Some(List { span: bullets[0].to(self.origin(list.span)?), bullets })
        };
        let definitions = self.definitions.iter().filter(|defined| defined.syntax.span.file == span.file);
        let lists = definitions.flat_map(|defined| lists(&defined.syntax)).filter_map(written).collect();
        Passage { span, layer: Layer::Algorithm, lists }
    }
}

fn lists(definition: &Definition) -> impl Iterator<Item = List> {
    tree::descendants(tree::bodies(definition)).filter_map(|expr| match &expr.kind {
        ExprKind::Junction(list) if list.bulleted => Some(List { bullets: list.symbols.clone(), span: expr.span }),
        _ => None,
    })
}

pub(super) fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
