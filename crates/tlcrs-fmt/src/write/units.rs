//! Declarations and definitions.

use tlcrs_syntax::ast::{Definition, DefinitionBody, Expr, Ident, Instance, OpDecl, Statement, Unit, UnitKind};

use super::writer::{INDENT, Writer};
use crate::cursor::Place;
use crate::doc::{Break, Doc};
use crate::layout::WIDTH;

impl Writer<'_, '_> {
    pub(super) fn extends(&mut self, modules: &[Ident]) {
        self.block(|writer| writer.declaration(modules, |writer, name| writer.token(name.span)));
    }

    pub(super) fn unit(&mut self, unit: &Unit) {
        self.block(|writer| match &unit.kind {
            UnitKind::Variables(names) => writer.declaration(names, |writer, name| writer.token(name.span)),
            UnitKind::Constants(names) | UnitKind::Recursive(names) => writer.declaration(names, Self::op_decl),
            UnitKind::Definition(definition) => writer.definition(definition),
            UnitKind::Instance { local, instance } => {
                writer.local(*local);
                writer.instance(instance);
            }
            UnitKind::Assumption { name, body, .. } | UnitKind::Theorem { name, body: Statement::Expr(body) } => {
                writer.claim(name.as_ref(), body);
            }
            UnitKind::Theorem { .. } | UnitKind::Module(_) => unreachable!("the top level writes these"),
        });
    }

    fn declaration<T>(&mut self, names: &[T], write: impl FnMut(&mut Self, &T)) {
        self.keyword();
        self.line(Break::Space, INDENT);
        self.block(|writer| writer.separated(names, Break::Fill, write));
    }

    fn op_decl(&mut self, decl: &OpDecl) {
        if decl.name.span.start == decl.span.start && is_word(&decl.name) {
            self.token(decl.name.span);
            if decl.arity > 0 {
                self.block(|writer| {
                    writer.symbol("(");
                    writer.separated(&vec![(); decl.arity], Break::Fill, |writer, ()| writer.symbol("_"));
                    writer.symbol(")");
                });
            }
            return;
        }
        if decl.name.span.start > decl.span.start {
            self.symbol("_");
            self.space();
        }
        self.token(decl.name.span);
        if decl.name.span.end < decl.span.end {
            self.spaced("_");
        }
    }

    fn local(&mut self, is_local: bool) {
        if is_local {
            self.keyword();
            self.space();
            self.comments_in_place();
        }
    }

    fn definition(&mut self, definition: &Definition) {
        self.local(definition.local);
        let Definition { name, params, body, .. } = definition;
        if is_word(name) {
            self.token(name.span);
            if !params.is_empty() {
                self.symbol("(");
                self.hanging("", |writer| writer.separated(params, Break::Fill, Self::op_decl));
                // `F(_ ^*)` would end a comment.
                self.text(if self.ends_in_star(params[params.len() - 1].span) { " " } else { "" });
                self.close(")");
            }
        } else {
            let mut spans: Vec<_> = params.iter().map(|param| param.span).chain([name.span]).collect();
            spans.sort();
            for (index, span) in spans.into_iter().enumerate() {
                self.text(if index > 0 { " " } else { "" });
                self.token(span);
            }
        }
        if let DefinitionBody::Function(bounds, _) = body {
            self.symbol("[");
            self.bounds(bounds);
            self.close("]");
        }
        self.spaced("==");
        match body {
            DefinitionBody::Operator(body) | DefinitionBody::Function(_, body) => {
                let gap = self.parts.len();
                self.indented(body);
                self.make_room_for_comment(gap);
            }
            DefinitionBody::Instance(instance) => {
                self.line(Break::Space, INDENT);
                self.block(|writer| writer.instance(instance));
            }
        }
    }

    /// Breaks at the part `gap` if a long definition and the comment after it would not fit a line.
    fn make_room_for_comment(&mut self, gap: usize) {
        let Some(comment) = self.cursor.pending.front().filter(|comment| comment.place == Place::Trailing) else {
            return;
        };
        let width = self.parts.iter().map(Doc::width).fold(0, usize::saturating_add);
        let comment_width = self.cursor.text[comment.range.clone()].chars().count();
        if let Doc::Break(kind, _) = &mut self.parts[gap]
            && width > WIDTH / 2
            && width.saturating_add(comment_width) >= WIDTH
        {
            *kind = Break::Hard;
        }
    }

    fn instance(&mut self, instance: &Instance) {
        self.keyword();
        self.space();
        self.token(instance.module.span);
        if instance.substitutions.is_empty() {
            return;
        }
        self.spaced("WITH");
        self.hanging(" ", |writer| {
            writer.parts_of_record(&instance.substitutions, |writer, (name, value)| {
                writer.token(name.span);
                writer.spaced("<-");
                writer.hanging(" ", |writer| writer.expr(value));
            });
        });
    }

    /// An assumption or a theorem.
    fn claim(&mut self, name: Option<&Ident>, body: &Expr) {
        self.keyword();
        if let Some(name) = name {
            self.space();
            self.token(name.span);
            self.spaced("==");
            return self.indented(body);
        }
        self.hanging(" ", |writer| writer.expr(body));
    }
}

/// Whether this is an identifier, and not an operator's symbol.
pub(super) fn is_word(name: &Ident) -> bool {
    const PREFIXES: [&str; 5] = ["DOMAIN", "ENABLED", "SUBSET", "UNCHANGED", "UNION"];
    name.text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        && !PREFIXES.contains(&name.text.as_str())
}
