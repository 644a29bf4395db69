//! Replaces each call of a macro by the macro's body.

use ahash::AHashMap;

use crate::ast::{Algorithm, Assignment, Macro, Name, Site, Stmt, StmtKind, visit_mut};
use crate::diagnostic::{Diagnostic, Findings};
use crate::expr::{Expr, TokenKind};
use crate::{MAX_EXPANSION, MAX_NESTING};

/// Fails at once if the result would pass a limit. Other errors go to `findings`.
pub(crate) fn expand(algorithm: &mut Algorithm, findings: &mut Findings) -> Result<(), Diagnostic> {
    let mut expander = Expander { macros: AHashMap::new(), size: 0, findings };
    // A macro can call only those above it, so none is recursive.
    for mut definition in std::mem::take(&mut algorithm.macros) {
        expander.block(&mut definition.body, 0)?;
        let name = definition.name.clone();
        if let Some(first) = expander.macros.insert(name.text.clone(), definition) {
            let error = Diagnostic::new(name.span, format!("the macro `{}` is defined twice", name.text));
            expander.findings.error(error.related(first.name.span, "first defined here"));
        }
    }
    let mut routines = algorithm.procedures.iter_mut().chain(&mut algorithm.bodies);
    routines.try_for_each(|routine| expander.block(&mut routine.body, 0))
}

struct Expander<'f> {
    macros: AHashMap<String, Macro>,
    /// The tokens and statements that calls have produced so far.
    size: usize,
    findings: &'f mut Findings,
}

impl Expander<'_> {
    fn block(&mut self, block: &mut Vec<Stmt>, depth: usize) -> Result<(), Diagnostic> {
        for mut stmt in std::mem::take(block) {
            let StmtKind::MacroCall(name, arguments) = &stmt.kind else {
                stmt.blocks_mut().iter_mut().try_for_each(|inner| self.block(inner, depth + 1))?;
                block.push(stmt);
                continue;
            };
            let mut body = self.call(name, arguments, stmt.site);
            if self.size > MAX_EXPANSION {
                let message = format!("the macros expand to more than the limit of {MAX_EXPANSION} tokens");
                return Err(Diagnostic::new(stmt.site.span, message));
            }
            if depth + nesting(&body) > MAX_NESTING {
                return Err(Diagnostic::too_deep(stmt.site.span));
            }
            match (body.first_mut(), stmt.label) {
                (Some(first), label) => first.label = label,
                (None, Some(label)) => self.findings.warn(
                    Diagnostic::new(label.name.span, "this label is dropped, since its macro has no statements")
                        .hint("write `skip` in the macro"),
                ),
                (None, None) => {}
            }
            block.append(&mut body);
        }
        Ok(())
    }

    /// The statements for one call. A faulty call becomes `skip`, so that later passes can go on.
    fn call(&mut self, name: &Name, arguments: &[Expr], site: Site) -> Vec<Stmt> {
        let definition = match find(&self.macros, name, arguments.len()) {
            Ok(definition) => definition,
            Err(error) => {
                self.findings.error(*error);
                return vec![Stmt { label: None, kind: StmtKind::Skip, site }];
            }
        };
        let pairs = definition.parameters.iter().map(|parameter| parameter.text.as_str()).zip(arguments);
        let values: AHashMap<_, _> = pairs.rev().collect();
        let mut body = definition.body.clone();
        visit_mut(&mut body, &mut |stmt| {
            stmt.site.macro_call = Some((site.span, site.at));
            self.size += 1;
            for expr in stmt.expressions_mut() {
                self.size += expr.tokens().len();
                *expr = expr.substitute(true, |token| {
                    let value = values.get(token.text.as_str()).filter(|_| self.size <= MAX_EXPANSION)?;
                    self.size += value.tokens().len();
                    Some((*value).clone())
                });
            }
            if let StmtKind::Assign(parts) = &mut stmt.kind {
                for part in parts {
                    if let Some(value) = values.get(part.variable.text.as_str()).filter(|_| self.size <= MAX_EXPANSION)
                    {
                        self.size += value.tokens().len();
                        retarget(part, value, site, self.findings);
                    }
                }
            }
        });
        body
    }
}

fn find<'m>(macros: &'m AHashMap<String, Macro>, name: &Name, given: usize) -> Result<&'m Macro, Box<Diagnostic>> {
    let Some(definition) = macros.get(&name.text) else {
        let error = Diagnostic::new(name.span, format!("no macro `{}` is defined above this call", name.text));
        return Err(error.hint(format!("a procedure is called with `call {}(…)`", name.text)).into());
    };
    let wanted = definition.parameters.len();
    if wanted == given {
        return Ok(definition);
    }
    let message = format!("the macro `{}` takes {}, and is given {given}", name.text, count_of_arguments(wanted));
    Err(Diagnostic::new(name.span, message).related(definition.name.span, "defined here").into())
}

/// `1 argument`, `2 arguments`.
pub(crate) fn count_of_arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

/// Turns `p[i] := e`, where `x.a` is passed for `p`, into `x.a[i] := e`.
fn retarget(assignment: &mut Assignment, argument: &Expr, call: Site, findings: &mut Findings) {
    let (first, rest) = argument.tokens().split_first().expect("an argument is not empty");
    let span = first.span.unwrap_or(call.span);
    if first.kind != TokenKind::Name {
        let error = Diagnostic::new(span, "the macro assigns to this argument, which is not a variable");
        findings.error(error.related(assignment.variable.span, "assigned here"));
    }
    assignment.variable = Name { text: first.text.clone(), span };
    if !rest.is_empty() {
        assignment.path = Expr::new(rest.to_vec()).then(0, &assignment.path);
    }
}

fn nesting(block: &[Stmt]) -> usize {
    block.iter().flat_map(Stmt::blocks).map(|inner| nesting(inner) + 1).max().unwrap_or(0)
}
