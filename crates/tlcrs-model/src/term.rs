//! Expressions with names resolved, before instances are substituted.
//!
//! Unlike an [`crate::Expr`], a term keeps labels and the operands as written, since subexpression
//! names select by them. Every form holds its operands in one list, so most passes need no cases.

use crate::ids::{BinderId, ImportId, OpId};
use crate::{Binding, Builtin, Closing, Span, deep};

/// What [`crate::ExprKind::Unsupported`] calls `\EE` and `\AA`.
pub(crate) const TEMPORAL_QUANTIFIER: &str = "a temporal quantifier (\\EE or \\AA)";

#[derive(Debug)]
pub(crate) struct Term {
    pub form: Form,
    pub args: Vec<Term>,
    pub span: Span,
    /// The length of the longest path to a leaf.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Bool(bool),
    Int(i64),
    Str(String),
    ModelValue(String),
    /// A number beyond `i64`.
    HugeInt,
    /// The operands are the arguments of each instance on the way, and then the operator's own.
    Call(Callee),
    /// An operator as an argument. No instance on the way to it has parameters.
    Pass(Callee),
    Lambda(OpId),
    Builtin(Builtin),
    /// An infix chain of `/\` or `\/`, which groups to the left.
    Chain(Builtin),
    Closed(Closing),
    /// The operand is the body. The definitions include the substitutes of the instances.
    Let(Vec<OpId>, Vec<ImportId>),
    /// Each guard is followed by its result. An odd operand at the end is that of OTHER.
    Case,
    /// The operands are the domains and then the body.
    Bind(Quantifier, Vec<Group>),
    Record(Vec<String>),
    RecordSet(Vec<String>),
    /// For each update, the length of its path and its `@`. The operands are the function, and then
    /// each update's path and value.
    Except(Vec<(usize, BinderId)>),
    Label(String, Vec<BinderId>),
    /// The hypotheses and the goal, and whether there are NEW names, which hide them from outside.
    AssumeProve {
        declares: bool,
    },
    Decimal,
    /// Stands for what an error has been reported for.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Local(BinderId),
    /// An operator, reached through these instances, outermost first.
    Op(Vec<ImportId>, OpId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantifier {
    Plain(Binding),
    Temporal,
}

/// `x, y \in S` or `<<x, y>> \in S`.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub binders: Vec<BinderId>,
    pub tuple: bool,
}

impl Term {
    pub fn new(form: Form, args: Vec<Term>, span: Span) -> Self {
        let height = args.iter().map(|arg| arg.height + 1).max().unwrap_or(0);
        Self { form, args, span, height }
    }

    pub fn leaf(form: Form, span: Span) -> Self {
        Self::new(form, Vec::new(), span)
    }

    pub fn builtin(builtin: Builtin, args: Vec<Term>, span: Span) -> Self {
        Self::new(Form::Builtin(builtin), args, span)
    }

    /// This term, without the labels around it.
    pub fn unlabelled(&self) -> &Term {
        let mut term = self;
        while let Form::Label(..) = term.form {
            term = &term.args[0];
        }
        term
    }
}

impl Clone for Term {
    fn clone(&self) -> Self {
        deep(|| Self::new(self.form.clone(), self.args.clone(), self.span))
    }
}
