//! Builds statements and their labels.

use tlcrs_syntax::Span;

use super::grammar::{Pair, Rule, child, children, required};
use super::reader::Reader;
use crate::ast::{AfterCall, Assignment, Call, Label, Name, Site, Stmt, StmtKind};
use crate::expr::Expr;
use crate::{Diagnostic, LabelFairness, MAX_NESTING};

type Result<T> = std::result::Result<T, Diagnostic>;

/// What can be the body of a statement.
const BODIES: &[Rule] = &[Rule::p_block, Rule::c_statement];

impl Reader<'_> {
    /// Reads a block, or the single statement that stands for one in the syntax with braces.
    pub fn block(&mut self, pair: Pair, depth: usize) -> Result<Vec<Stmt>> {
        if depth > MAX_NESTING {
            return Err(Diagnostic::too_deep(self.span(&pair)));
        }
        if pair.as_rule() == Rule::c_statement {
            return self.statement(&pair, depth);
        }
        let mut block = Vec::new();
        for statement in children(&pair, &[Rule::p_statement, Rule::c_statement]) {
            let is_block = child(&statement, &[Rule::c_block]).is_some();
            block.extend(self.statement(&statement, depth + usize::from(is_block))?);
        }
        Ok(block)
    }

    /// Reads one statement, or several in braces.
    fn statement(&mut self, pair: &Pair, depth: usize) -> Result<Vec<Stmt>> {
        let label = child(pair, &[Rule::label]).map(|label| self.label(&label)).transpose()?;
        let inner = pair.clone().into_inner().find(|inner| inner.as_rule() != Rule::label);
        let inner = inner.expect("a statement is more than its label");
        let mut block = match inner.as_rule() {
            Rule::c_block => self.block(inner, depth)?,
            Rule::p_if | Rule::c_if => self.conditional(&inner, depth)?,
            Rule::p_with | Rule::c_with => self.with(&inner, depth)?,
            _ => vec![self.other_statement(inner, depth)?],
        };
        if let Some(label) = label {
            if let Some(second) = &block[0].label {
                let error = Diagnostic::new(second.name.span, "this statement has two labels");
                return Err(error.related(label.name.span, "the other one"));
            }
            block[0].label = Some(label);
        }
        Ok(block)
    }

    fn label(&mut self, pair: &Pair) -> Result<Label> {
        let name = self.name(&required(pair, &[Rule::name]));
        if self.in_macro {
            let error = Diagnostic::new(name.span, "a macro cannot hold a label");
            return Err(error.hint("label the call, or make the macro a procedure"));
        }
        let fairness = match child(pair, &[Rule::plus, Rule::minus]).map(|mark| mark.as_rule()) {
            None => LabelFairness::Inherited,
            Some(Rule::plus) => {
                self.mentions.strong.push(name.text.clone());
                LabelFairness::Strong
            }
            Some(_) => {
                self.mentions.unfair.push(name.text.clone());
                LabelFairness::Unfair
            }
        };
        self.features.label_fairness |= fairness != LabelFairness::Inherited;
        Ok(Label { name, fairness, is_added: false })
    }

    fn site(&mut self, pair: &Pair) -> Site {
        let expression = child(pair, &[Rule::expression]).map(|expression| self.span(&expression));
        Site { span: self.span(pair), at: self.position(pair), expression, macro_call: None }
    }

    /// An `elsif` becomes an `if` in the `else` of the one before.
    fn conditional(&mut self, pair: &Pair, depth: usize) -> Result<Vec<Stmt>> {
        let mut arms = Vec::new();
        for arm in [pair.clone()].into_iter().chain(children(pair, &[Rule::p_elsif])) {
            let site = self.site(&arm);
            let test = self.expression(required(&arm, &[Rule::expression]));
            arms.push((site, test, self.block(required(&arm, BODIES), depth + arms.len() + 1)?));
        }
        let otherwise = children(pair, BODIES).nth(1).map(|body| self.block(body, depth + arms.len()));
        let mut rest = otherwise.transpose()?.unwrap_or_default();
        let whole = self.span(pair);
        for (site, test, then) in arms.into_iter().rev() {
            if then.is_empty() && rest.is_empty() {
                return Err(empty_body(site.span));
            }
            let site = Site { span: site.span.to(whole), ..site };
            rest = vec![Stmt { label: None, kind: StmtKind::If(test, Box::new([then, rest])), site }];
        }
        Ok(rest)
    }

    /// A `with` of several variables becomes one `with` inside another.
    fn with(&mut self, pair: &Pair, depth: usize) -> Result<Vec<Stmt>> {
        let mut site = self.site(pair);
        if let Some(parenthesis) = child(pair, &[Rule::open_paren]) {
            site.at = self.position(&parenthesis);
        }
        let bindings: Vec<_> = children(pair, &[Rule::binding]).map(|binding| self.binding(&binding)).collect();
        let mut body = self.body(required(pair, BODIES), site.span, depth + bindings.len())?;
        for binding in bindings.into_iter().rev() {
            let site = Site { expression: binding.value.span(), ..site };
            body = vec![Stmt { label: None, kind: StmtKind::With(Box::new(binding), body), site }];
        }
        Ok(body)
    }

    fn body(&mut self, pair: Pair, statement: Span, depth: usize) -> Result<Vec<Stmt>> {
        let body = self.block(pair, depth)?;
        if body.is_empty() { Err(empty_body(statement)) } else { Ok(body) }
    }

    fn other_statement(&mut self, pair: Pair, depth: usize) -> Result<Stmt> {
        let site = self.site(&pair);
        let mut expression = || self.expression(required(&pair, &[Rule::expression]));
        let kind = match pair.as_rule() {
            Rule::await_until => StmtKind::Await(expression()),
            Rule::print => StmtKind::Print(expression()),
            Rule::assert => StmtKind::Assert(expression()),
            Rule::p_while | Rule::c_while => {
                StmtKind::While(expression(), self.body(required(&pair, BODIES), site.span, depth + 1)?)
            }
            Rule::p_either | Rule::c_either => {
                let branches = children(&pair, BODIES).map(|branch| self.body(branch, site.span, depth + 1));
                StmtKind::Either(branches.collect::<Result<_>>()?)
            }
            Rule::kw_skip => StmtKind::Skip,
            Rule::kw_return => StmtKind::Return,
            Rule::goto => {
                let target = self.target(&pair);
                self.features.goto_done |= target.text == "Done";
                StmtKind::Goto(target)
            }
            Rule::call => StmtKind::Call(Box::new(self.call(&pair))),
            Rule::macro_call => StmtKind::MacroCall(self.name(&required(&pair, &[Rule::name])), self.arguments(&pair)),
            Rule::assign => {
                StmtKind::Assign(children(&pair, &[Rule::assignment]).map(|part| self.assignment(&part)).collect())
            }
            other => unreachable!("{other:?} is no statement"),
        };
        Ok(Stmt { label: None, kind, site })
    }

    fn target(&mut self, goto: &Pair) -> Name {
        self.features.goto = true;
        self.name(&required(goto, &[Rule::name, Rule::string]))
    }

    fn call(&mut self, pair: &Pair) -> Call {
        let procedure = self.name(&required(pair, &[Rule::name]));
        self.mentions.calls.insert(procedure.text.clone());
        let after = match child(pair, &[Rule::kw_return, Rule::goto]) {
            None => AfterCall::Continue,
            Some(goto) if goto.as_rule() == Rule::goto => AfterCall::Goto(self.target(&goto)),
            Some(_) => AfterCall::Return,
        };
        Call { procedure, arguments: self.arguments(pair), after }
    }

    fn arguments(&mut self, pair: &Pair) -> Vec<Expr> {
        children(pair, &[Rule::expression]).map(|argument| self.expression(argument)).collect()
    }

    fn assignment(&mut self, pair: &Pair) -> Assignment {
        Assignment {
            variable: self.name(&required(pair, &[Rule::name])),
            path: child(pair, &[Rule::path]).map(|path| self.expression(path)).unwrap_or_default(),
            value: self.expression(required(pair, &[Rule::expression])),
        }
    }
}

fn empty_body(statement: Span) -> Diagnostic {
    Diagnostic::new(statement, "this statement has a part with nothing in it").hint("write `skip` there")
}
