//! An algorithm as it is written, for tools that edit its text.

use tlcrs_syntax::Span;

use super::grammar::{Pair, Rule};
use super::reader::Reader;

/// A piece of an algorithm's text. Macros are not expanded, and no label is added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What it is.
    pub kind: NodeKind,
    /// Its text, without the `;` after it.
    pub span: Span,
    /// The nodes inside it, in the order of the text.
    pub children: Vec<Node>,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The whole algorithm.
    Algorithm,
    /// The `define` block.
    Define,
    /// A macro or a procedure. Its first child is its name.
    Callable,
    /// A process. Its first binding is its name and its identity.
    Process,
    /// The declaration of a variable or a parameter.
    Declaration,
    /// `x = e` or `x \in S`, in a `with` or at the head of a process.
    Binding,
    /// The word `fair`.
    Fair,
    /// The `+` after `fair`, or the `+` or `-` after a label.
    Mark,
    /// A sequence of statements.
    Block,
    /// A statement with its label, if it has one.
    Statement,
    /// A label, with its colon and its mark.
    Label,
    /// `if`, `elsif` or `while`. Its first child is its condition.
    Conditional,
    /// `either`. Its children are its branches.
    Either,
    /// `await` or `when`.
    Await,
    /// One assignment, or several joined by `||`.
    Assign,
    /// `assert` or `print`, which only observe.
    Observation,
    /// Any other statement.
    Other,
    /// A name that is declared, assigned or called.
    Name,
    /// The `[i].a` of `x[i].a := e`.
    Path,
    /// An expression of TLA+.
    Expression,
}

impl Node {
    /// The first child of a kind.
    pub fn child(&self, kind: NodeKind) -> Option<&Node> {
        self.children.iter().find(|child| child.kind == kind)
    }

    /// The name of an algorithm, a macro, a procedure, a process or a label.
    pub fn name(&self) -> Option<Span> {
        let holder = if self.kind == NodeKind::Process { self.child(NodeKind::Binding)? } else { self };
        Some(holder.child(NodeKind::Name)?.span)
    }
}

impl Reader<'_> {
    /// Adds the node of a pair or, if it has none, those of its children.
    pub fn nodes(&self, pair: Pair, out: &mut Vec<Node>) {
        let Some(kind) = kind_of(pair.as_rule()) else {
            return pair.into_inner().for_each(|inner| self.nodes(inner, out));
        };
        let mut node = Node { kind, span: self.span(&pair), children: Vec::new() };
        if !matches!(kind, NodeKind::Expression | NodeKind::Path) {
            pair.into_inner().for_each(|inner| self.nodes(inner, &mut node.children));
        }
        out.push(node);
    }
}

fn kind_of(rule: Rule) -> Option<NodeKind> {
    Some(match rule {
        Rule::algorithm => NodeKind::Algorithm,
        Rule::p_define | Rule::c_define => NodeKind::Define,
        Rule::p_macro | Rule::c_macro | Rule::p_procedure | Rule::c_procedure => NodeKind::Callable,
        Rule::p_process | Rule::c_process => NodeKind::Process,
        Rule::variable | Rule::frame_variable => NodeKind::Declaration,
        Rule::binding => NodeKind::Binding,
        Rule::kw_fair => NodeKind::Fair,
        Rule::plus | Rule::minus => NodeKind::Mark,
        Rule::p_block | Rule::c_block => NodeKind::Block,
        Rule::p_statement | Rule::c_statement => NodeKind::Statement,
        Rule::label => NodeKind::Label,
        Rule::p_if | Rule::p_elsif | Rule::c_if | Rule::p_while | Rule::c_while => NodeKind::Conditional,
        Rule::p_either | Rule::c_either => NodeKind::Either,
        Rule::await_until => NodeKind::Await,
        Rule::assign => NodeKind::Assign,
        Rule::assert | Rule::print => NodeKind::Observation,
        Rule::p_with | Rule::c_with | Rule::call | Rule::macro_call => NodeKind::Other,
        Rule::goto | Rule::kw_return | Rule::kw_skip => NodeKind::Other,
        Rule::name => NodeKind::Name,
        Rule::path => NodeKind::Path,
        Rule::expression => NodeKind::Expression,
        _ => return None,
    })
}
