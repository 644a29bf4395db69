//! Subexpression names: `Op!label`, `Op!2`, `Op!(x)` and the like.
//!
//! The selected part becomes a definition of its own. Its parameters are the operator's, and then
//! the variables whose binders the selection passed. The LETs that it passed stay around it.

use super::Resolver;
use super::call::{Part, Target};
use crate::program::{BinderId, Kind, Meaning, Op, Program};
use crate::term::{Callee, Form, Term};
use crate::{Builtin, Closing, Span, deep};
use tlcrs_syntax::ast::{Call, Selector, SelectorKind};

struct Selection<'p, 't> {
    program: &'p Program,
    term: Term,
    params: Vec<BinderId>,
    lets: Vec<Form>,
    parts: Vec<Part<'t>>,
}

impl Resolver {
    pub(super) fn select<'t>(&mut self, whole: Target<'t>, selectors: &'t [Selector]) -> Option<Target<'t>> {
        let defined = match whole.form {
            Form::Call(Callee::Op(via, op)) if !self.program[op].is_declared() => Some((via, &self.program[op])),
            _ => None,
        };
        let Some((via, op, body)) = defined.and_then(|(via, op)| Some((via, op, op.body()?))) else {
            self.error(selectors[0].span, "only an instance or a finished definition can stand before `!`");
            return None;
        };
        let mut selection = Selection {
            program: &self.program,
            term: body.clone(),
            params: op.params.clone(),
            lets: Vec::new(),
            parts: whole.parts,
        };
        let mut name = op.name.clone();
        for selector in selectors {
            let text = self.loader.map.snippet(selector.span);
            if selection.step(selector).is_none() {
                self.error(selector.span, format!("`{name}` has no part `{text}`"));
                return None;
            }
            name = format!("{name}!{text}");
        }
        let Selection { term, params, lets, parts, .. } = selection;
        let span = term.span;
        let body = lets.into_iter().rfold(term, |body, form| Term::new(form, vec![body], span));
        let part = Op { name, kind: Kind::Definition, params, meaning: Meaning::Term(body), ..*op };
        let nested = part.nested;
        let part = self.program.add_op(part);
        Some(Target { form: Form::Call(Callee::Op(via, part)), parts, held: nested.then_some(part) })
    }
}

impl<'t> Selection<'_, 't> {
    fn step(&mut self, selector: &'t Selector) -> Option<()> {
        let args = match &selector.kind {
            SelectorKind::Colon => return Some(()),
            SelectorKind::Name(call) => {
                return self.label(call).or_else(|| self.let_definition(call));
            }
            SelectorKind::Index(position) => return self.operand(|_| position.checked_sub(1)),
            SelectorKind::Left => return self.operand(|_| Some(0)),
            SelectorKind::Right => return self.operand(|count| (count == 2).then_some(1)),
            SelectorKind::At => &[][..],
            SelectorKind::Args(args) => args,
        };
        self.bound_body(args, selector.span)
    }

    fn label(&mut self, call: &'t Call) -> Option<()> {
        let (params, body) = find_label(&self.term, &call.name.text, &mut self.lets)?;
        self.parts.push(Part::of(call, vec![0; params.len()]));
        self.params.extend(params);
        self.term = body.clone();
        Some(())
    }

    fn let_definition(&mut self, call: &'t Call) -> Option<()> {
        let form @ Form::Let(ops, _) = &self.term.unlabelled().form else {
            return None;
        };
        let mut ops = ops.iter().map(|&op| &self.program[op]);
        let op = ops.find(|op| op.name == call.name.text)?;
        self.lets.push(form.clone());
        self.parts.push(Part::of(call, self.program.arities(&op.params)));
        self.params.extend(&op.params);
        self.term = op.body()?.clone();
        Some(())
    }

    fn bound_body(&mut self, args: &'t [tlcrs_syntax::ast::Expr], span: Span) -> Option<()> {
        let term = self.term.unlabelled();
        let (binders, body) = match &term.form {
            Form::Bind(_, groups) => (groups.iter().flat_map(|g| g.binders.clone()).collect(), term.args.last()?),
            Form::Lambda(op) => (self.program[*op].params.clone(), self.program[*op].body()?),
            _ => return None,
        };
        let signature = vec![0; binders.len()];
        self.parts.push(Part { name: "!(...)", span, signature, args });
        self.params.extend(binders);
        self.term = body.clone();
        Some(())
    }

    /// Moves to the operand that `choose` picks, given their number.
    fn operand(&mut self, choose: impl FnOnce(usize) -> Option<usize>) -> Option<()> {
        let term = self.term.unlabelled();
        if let Form::Let(..) = term.form {
            self.lets.push(term.form.clone());
        }
        let operands = operands(term);
        let chosen = choose(operands.len())?;
        let operand = operands.into_iter().nth(chosen)?;
        (!matches!(operand.form, Form::Pass(_))).then(|| self.term = operand)
    }
}

/// The operands of a term, as TLA+ numbers them.
fn operands(term: &Term) -> Vec<Term> {
    let mut args = term.args.clone();
    match &term.form {
        Form::Bind(..) => _ = args.pop(),
        Form::Except(_) => args.truncate(1),
        Form::AssumeProve { declares: true } => args.clear(),
        Form::Closed(Closing::WeakFairness | Closing::StrongFairness) => args.reverse(),
        Form::Chain(_) if args.len() > 2 => {
            let last = args.split_off(args.len() - 1);
            let span = args[0].span.to(args[args.len() - 1].span);
            args = vec![Term::new(term.form.clone(), args, span)];
            args.extend(last);
        }
        Form::Case => {
            // An arm is a pair, and the guard of OTHER holds.
            if args.len() % 2 == 1 {
                args.insert(args.len() - 1, Term::leaf(Form::Bool(true), term.span));
            }
            let arm = |pair: &[Term]| Term::builtin(Builtin::Tuple, pair.to_vec(), term.span);
            args = args.chunks(2).map(arm).collect();
        }
        _ => {}
    }
    args
}

/// The parameters and the body of a label that no other label hides. Adds the LETs around it.
fn find_label<'a>(term: &'a Term, name: &str, lets: &mut Vec<Form>) -> Option<(&'a [BinderId], &'a Term)> {
    let searched = match &term.form {
        Form::Label(label, params) => return (label == name).then(|| (&params[..], &term.args[0])),
        Form::AssumeProve { declares: true } => return None,
        Form::Except(_) => &term.args[..1],
        _ => &term.args[..],
    };
    let outer = lets.len();
    let found = deep(|| searched.iter().find_map(|arg| find_label(arg, name, lets)))?;
    if let Form::Let(..) = term.form {
        lets.insert(outer, term.form.clone());
    }
    Some(found)
}
