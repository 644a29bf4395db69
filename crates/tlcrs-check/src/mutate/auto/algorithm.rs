//! The small changes that can be made to a PlusCal algorithm, in its own text.

use std::ops::Range;

use tlcrs_pluscal::{Label, Node, NodeKind, Outline};
use tlcrs_syntax::Span;

use super::defects::{Change, Finder};
use crate::mutate::Original;
use crate::pluscal::head;

/// Makes the changes to one algorithm that alter nothing which a property uses.
pub struct AlgorithmFinder<'a> {
    finder: Finder<'a>,
    /// Each label, and whether its action may be mutated.
    labels: Vec<(&'a Label, bool)>,
    /// Whether the translation's `Init`, and its `Spec`, may be.
    may_change_init: bool,
    may_change_spec: bool,
}

impl<'a> AlgorithmFinder<'a> {
    pub fn new(original: &Original, outline: &'a Outline, finder: Finder<'a>) -> Self {
        let is_mutable = |name: &str| {
            let mut names = original.definitions.iter().map(|defined| &defined.syntax.name);
            names.any(|it| {
                it.text == name && it.span.file == outline.span.file && finder.scope.mutable.contains(&it.span)
            })
        };
        Self {
            labels: outline.labels().map(|(_, label)| (label, is_mutable(&label.action))).collect(),
            may_change_init: is_mutable("Init"),
            may_change_spec: is_mutable("Spec"),
            finder,
        }
    }

    pub fn changes(mut self, algorithm: &Node) -> Vec<Change> {
        self.visit(algorithm);
        self.finder.changes
    }

    fn visit(&mut self, node: &Node) {
        match node.kind {
            // The definitions of `define` are mutated as any others are.
            NodeKind::Define | NodeKind::Observation => return,
            NodeKind::Declaration => {
                let value = node.child(NodeKind::Expression).filter(|_| self.may_change_init);
                return value.into_iter().for_each(|value| self.finder.expression(value.span, false));
            }
            NodeKind::Algorithm | NodeKind::Process => self.fairness(node),
            NodeKind::Label => self.label_fairness(node),
            NodeKind::Block => self.moves(&node.children),
            NodeKind::Either => node.children.iter().for_each(|branch| self.drop_branch(branch)),
            NodeKind::Await if node.children.iter().all(|test| self.finder.is_test(test.span)) => {
                self.skip("drop-await", node.span);
            }
            NodeKind::Assign => self.skip("drop-assignment", node.span),
            _ => {}
        }
        let mut name = node.span;
        for child in &node.children {
            match child.kind {
                NodeKind::Binding if node.kind == NodeKind::Process => {}
                NodeKind::Name => name = child.span,
                NodeKind::Path if self.is_mutable(child.span) => self.finder.expression(name.to(child.span), false),
                NodeKind::Expression if self.is_mutable(child.span) => {
                    self.finder.expression(child.span, matches!(node.kind, NodeKind::Await | NodeKind::Conditional));
                }
                _ => self.visit(child),
            }
        }
    }

    /// Whether some step runs this text, and all that do may be mutated.
    fn is_mutable(&self, span: Span) -> bool {
        let overlaps = |other: Span| other.start < span.end && span.start < other.end;
        let runs_it = |(label, _): &&(&Label, bool)| {
            let statements = label.statements.iter().flat_map(|it| [Some(head(it)), it.macro_call]);
            statements.chain([label.span]).flatten().any(overlaps)
        };
        let mut steps = self.labels.iter().filter(runs_it).peekable();
        steps.peek().is_some() && steps.all(|(_, is_mutable)| *is_mutable)
    }

    fn skip(&mut self, operator: &'static str, statement: Span) {
        if self.is_mutable(statement) {
            let description = format!("drop {}", self.finder.quote(statement));
            self.finder.add(operator, description, statement, vec![(statement.range(), "skip".into())]);
        }
    }

    /// An `either` needs two branches, so one is dropped by blocking it.
    fn drop_branch(&mut self, branch: &Node) {
        if self.is_mutable(branch.span) {
            let description = format!("drop the branch {}", self.finder.quote(branch.span));
            self.finder.add("drop-branch", description, branch.span, vec![(branch.span.range(), "await FALSE".into())]);
        }
    }

    /// Moves each label to the statement before it, and to the one after it.
    fn moves(&mut self, statements: &[Node]) {
        for (index, statement) in statements.iter().enumerate() {
            let Some((label, name)) = statement.child(NodeKind::Label).and_then(|it| Some((it.span, it.name()?)))
            else {
                continue;
            };
            let before = index.checked_sub(1).map(|before| (&statements[before], "up"));
            for (target, direction) in before.into_iter().chain(statements.get(index + 1).map(|after| (after, "down")))
            {
                if target.child(NodeKind::Label).is_some() || !self.is_mutable(label) || !self.is_mutable(target.span) {
                    continue;
                }
                let start = target.span.start as usize;
                let text = &self.finder.text[label.range()];
                let mut pieces = vec![(start..start, format!("{text} ")), (self.with_blanks(label), String::new())];
                pieces.sort_by_key(|(range, _)| range.start);
                let (name, target) = (self.finder.quote(name), self.finder.quote(target.span));
                self.finder.add("move-label", format!("move the label {name} {direction} to {target}"), label, pieces);
            }
        }
    }

    /// `fair+` becomes `fair`, and either becomes nothing.
    fn fairness(&mut self, node: &Node) {
        let Some((fair, name)) = node.child(NodeKind::Fair).zip(node.name()) else {
            return;
        };
        let (name, mark) = (self.finder.quote(name), node.child(NodeKind::Mark));
        let whole = fair.span.to(mark.unwrap_or(fair).span);
        if let Some(mark) = mark {
            let description = format!("weaken `fair+` to `fair` for {name}");
            self.weaken("weaken-fairness", description, whole, (mark.span.range(), ""));
        }
        self.weaken("drop-fairness", format!("drop the fairness of {name}"), whole, (self.with_blanks(whole), ""));
    }

    /// `a:+` becomes `a:`, and `a:` becomes `a:-`.
    fn label_fairness(&mut self, label: &Node) {
        let (name, end) = (self.finder.quote(label.name().unwrap_or(label.span)), label.span.end as usize);
        match label.child(NodeKind::Mark).map(|mark| mark.span.range()) {
            None => {
                let description = format!("drop the fairness of the step at {name}");
                self.weaken("drop-fairness", description, label.span, (end..end, "-"));
            }
            Some(mark) if &self.finder.text[mark.clone()] == "+" => {
                let description = format!("drop the strong fairness of the step at {name}");
                self.weaken("weaken-fairness", description, label.span, (mark, ""));
            }
            Some(_) => {}
        }
    }

    fn weaken(&mut self, operator: &'static str, description: String, span: Span, (range, new): (Range<usize>, &str)) {
        if self.may_change_spec {
            self.finder.add(operator, description, span, vec![(range, new.to_owned())]).in_fairness = true;
        }
    }

    /// A span with the blanks that follow it on its line.
    fn with_blanks(&self, span: Span) -> Range<usize> {
        let text = self.finder.text;
        span.start as usize..text.len() - text[span.end as usize..].trim_start_matches([' ', '\t']).len()
    }
}
