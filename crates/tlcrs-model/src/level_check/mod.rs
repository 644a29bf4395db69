//! Checks that each module is level-correct, by the rules of section 17.2 of *Specifying Systems*.
//!
//! Each operator is summarised once, in terms of its parameters and its module's constants.

pub(crate) mod by_name;
mod rules;
mod summary;

use crate::program::{BinderId, Import, ImportId, Kind, Meaning, ModuleId, Op, OpId, Program};
use crate::term::{Callee, Form, Term};
use crate::{Class, Diagnostic, Level, Span, deep};
use ahash::{AHashMap, AHashSet};
use rules::describe;
use std::rc::Rc;
use summary::{Accepts, Atom, Bindings, Constraints, LevelError, Limit, Operand, Summary, SymbolicLevel};

/// The level errors of the operators from `first_op` on, and of the instances from `first_import` on.
pub(crate) fn check_levels(program: &Program, first_op: usize, first_import: usize) -> Vec<Diagnostic> {
    checked(program, first_op, first_import).errors
}

/// The level of every operator when its arguments are constants, and the errors of the whole program.
pub(crate) fn levels_and_errors(program: &Program) -> (Vec<Level>, Vec<Diagnostic>) {
    let Checker { summaries, errors, .. } = checked(program, 0, 0);
    (summaries.into_iter().flatten().map(|summary| summary.symbolic.level).collect(), errors)
}

fn checked(program: &Program, first_op: usize, first_import: usize) -> Checker<'_> {
    let substituted = program.imports.iter().flat_map(|import| import.substitutes.keys());
    let mut checker = Checker {
        program,
        replaceable: substituted.copied().collect(),
        summaries: vec![None; program.ops.len()],
        instanced: AHashMap::new(),
        modules: AHashMap::new(),
        errors: Vec::new(),
    };
    (first_op..program.ops.len()).for_each(|op| _ = checker.summary(OpId(op as u32)));
    program.imports[first_import..].iter().for_each(|import| checker.check_import(import));
    checker
}

struct Checker<'p> {
    program: &'p Program,
    /// The constants that some instance replaces. The others are simply constant.
    replaceable: AHashSet<OpId>,
    summaries: Vec<Option<Rc<Summary>>>,
    instanced: AHashMap<(&'p [ImportId], OpId), Rc<Summary>>,
    modules: AHashMap<ModuleId, Rc<Summary>>,
    errors: Vec<Diagnostic>,
}

impl<'p> Checker<'p> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::new(Class::Semantic, span, message));
    }

    fn report(&mut self, errors: impl IntoIterator<Item = LevelError>) {
        for LevelError { span, level, max, in_argument } in errors {
            let (level, max) = (describe(level), describe(max));
            match in_argument {
                true => self.error(span, format!("this operator would be given {level}, but takes at most {max}")),
                false => self.error(span, format!("this is {level}, but at most {max} is allowed here")),
            }
        }
    }

    fn summary(&mut self, id: OpId) -> Rc<Summary> {
        if let Some(known) = &self.summaries[id.index()] {
            return known.clone();
        }
        let op = &self.program[id];
        // A recursive call in the body must find a summary, so one that ignores the body comes first.
        self.summaries[id.index()] = Some(Rc::new(self.opaque_summary(id, op)));
        if let Some(body) = op.body().filter(|_| !op.is_declared()) {
            let mut constraints = Constraints::default();
            let symbolic = self.term(body, &mut constraints);
            let summary = Summary { symbolic, constraints };
            self.check_op(op, body, &summary);
            self.summaries[id.index()] = Some(Rc::new(summary));
        }
        self.summary(id)
    }

    /// The summary of an operator without regard to its body.
    fn opaque_summary(&self, id: OpId, op: &Op) -> Summary {
        let params = op.params.iter().map(|&param| Atom::Param(param));
        let mut summary = Summary { symbolic: SymbolicLevel::of(params.clone()), constraints: Constraints::default() };
        match (op.kind, &op.meaning) {
            (Kind::Variable, _) => summary.symbolic.level = Level::State,
            (Kind::Constant, _) if self.replaceable.contains(&id) => {
                summary.symbolic.atoms.insert(Atom::Constant(id));
                for (position, param) in params.enumerate() {
                    summary.constraints.add_argument(Atom::Constant(id), position, &SymbolicLevel::of([param]));
                }
            }
            (_, Meaning::Native) if rules::is_mathematical(self.program, op) => {
                summary.constraints.require(&summary.symbolic, Limit::value(Level::Action), op.span);
            }
            (_, Meaning::Native) => summary.symbolic = SymbolicLevel::default(),
            _ => {}
        }
        summary
    }

    fn check_op(&mut self, op: &Op, body: &Term, summary: &Summary) {
        let level = summary.symbolic.level;
        let is_primed = |&param: &BinderId| summary.constraints.limit_of(Atom::Param(param)).max < Level::Action;
        if op.kind == Kind::Assumption && level > Level::Constant {
            self.error(body.span, format!("an assumption must be a constant, but this is {}", describe(level)));
        }
        if op.kind == Kind::Recursive && op.params.iter().any(is_primed) {
            self.error(op.span, format!("`{}` is recursive, so it cannot prime a parameter", op.name));
        }
    }

    /// The summary of an operator as it is seen from outside some instances.
    fn summary_through(&mut self, via: &'p [ImportId], op: OpId) -> Rc<Summary> {
        let Some((&outermost, inner)) = via.split_first() else {
            return self.summary(op);
        };
        if let Some(known) = self.instanced.get(&(via, op)) {
            return known.clone();
        }
        let inside = deep(|| self.summary_through(inner, op));
        let mut constraints = Constraints::default();
        let bindings = self.substitutes(&self.program[outermost], &mut constraints);
        // Errors in the substitution are reported once, at the INSTANCE.
        let (symbolic, _) = constraints.substitute_into(&inside, &bindings);
        let summary = Rc::new(Summary { symbolic, constraints });
        self.instanced.insert((via, op), summary.clone());
        summary
    }

    fn substitutes(&mut self, import: &Import, constraints: &mut Constraints) -> Bindings {
        let binding = |(&declared, &substitute): (&OpId, &OpId)| {
            let op = &self.program[substitute];
            let own_params = &op.params[import.params.len()..];
            (Atom::Constant(declared), constraints.pass(&self.summary(substitute), own_params, op.span))
        };
        import.substitutes.iter().map(binding).collect()
    }

    fn check_import(&mut self, import: &Import) {
        if import.substitutes.is_empty() {
            return;
        }
        let module = self.module_summary(import.module);
        let mut constraints = Constraints::default();
        let bindings = self.substitutes(import, &mut constraints);
        let before = self.errors.len();
        for &declared in import.substitutes.keys() {
            let operand = &bindings[&Atom::Constant(declared)];
            self.check_substitute(&self.program[declared], operand, module.symbolic.level);
        }
        if self.errors.len() == before {
            self.report(constraints.substitute_into(&module, &bindings).1);
        }
    }

    /// Only in a module that is constant throughout can anything replace a constant.
    fn check_substitute(&mut self, declared: &Op, operand: &Operand, module: Level) {
        let (name, level) = (&declared.name, operand.symbolic.level);
        let (what, max) = match declared.kind {
            Kind::Variable => ("variable", Level::State),
            _ if module == Level::Constant => ("constant", Level::Temporal),
            _ => ("constant", Level::Constant),
        };
        if level > max {
            self.error(operand.span, format!("{} cannot replace the {what} `{name}`", describe(level)));
        } else if matches!(&operand.accepts, Accepts::Limits(limits) if limits.iter().any(|l| !l.by_value)) {
            let message =
                format!("an operator that primes an argument, or uses it temporally, cannot replace `{name}`");
            self.error(operand.span, message);
        }
    }

    /// The highest level in a module, and the constraints of all its definitions on its constants.
    fn module_summary(&mut self, module: ModuleId) -> Rc<Summary> {
        if let Some(known) = self.modules.get(&module) {
            return known.clone();
        }
        let mut whole = Summary::default();
        for part in self.program.extension(module) {
            for &id in &self.program[part].ops {
                let op = &self.program[id];
                let operand = whole.constraints.pass(&self.summary(id), &op.params, op.span);
                whole.symbolic.level = whole.symbolic.level.max(operand.symbolic.level);
            }
        }
        self.modules.entry(module).or_insert(Rc::new(whole)).clone()
    }

    fn term(&mut self, term: &'p Term, constraints: &mut Constraints) -> SymbolicLevel {
        deep(|| match &term.form {
            Form::Call(Callee::Op(via, op)) => self.call(via, *op, &term.args, constraints),
            Form::Call(Callee::Local(binder)) => self.local(*binder, &term.args, constraints),
            _ => self.language_form(term, constraints),
        })
    }

    fn call(
        &mut self,
        via: &'p [ImportId],
        op: OpId,
        args: &'p [Term],
        constraints: &mut Constraints,
    ) -> SymbolicLevel {
        let program = self.program;
        let params = via.iter().flat_map(|&import| &program[import].params).chain(&program[op].params);
        let binding = |(&param, arg)| (Atom::Param(param), self.operand(arg, constraints));
        let bindings = params.zip(args).map(binding).collect();
        let (symbolic, errors) = constraints.substitute_into(&self.summary_through(via, op), &bindings);
        self.report(errors);
        symbolic
    }

    fn local(&mut self, binder: BinderId, args: &'p [Term], constraints: &mut Constraints) -> SymbolicLevel {
        let atom = self.program[binder].is_param.then_some(Atom::Param(binder));
        let mut symbolic = SymbolicLevel::of(atom);
        for (position, arg) in args.iter().enumerate() {
            let arg = self.term(arg, constraints);
            atom.into_iter().for_each(|atom| constraints.add_argument(atom, position, &arg));
            symbolic.join(&arg);
        }
        symbolic
    }

    fn operand(&mut self, arg: &'p Term, constraints: &mut Constraints) -> Operand {
        let (via, op) = match &arg.form {
            Form::Pass(Callee::Op(via, op)) => (&via[..], *op),
            Form::Lambda(op) => (&[][..], *op),
            &Form::Pass(Callee::Local(binder)) => {
                return Operand {
                    symbolic: self.local(binder, &[], constraints),
                    accepts: Accepts::Like(Atom::Param(binder)),
                    span: arg.span,
                };
            }
            _ => return Operand::value(self.term(arg, constraints), arg.span),
        };
        constraints.pass(&self.summary_through(via, op), &self.program[op].params, arg.span)
    }

    fn language_form(&mut self, term: &'p Term, constraints: &mut Constraints) -> SymbolicLevel {
        let mut symbolic = SymbolicLevel::default();
        let mut levels = Vec::with_capacity(term.args.len());
        for (position, arg) in term.args.iter().enumerate() {
            let mut operand = self.term(arg, constraints);
            if let Some(error) = constraints.require(&operand, rules::limit(term, position), arg.span) {
                self.report([error]);
                // Otherwise each enclosing expression would report the same error.
                operand.level = Level::Constant;
            }
            levels.push(operand.level);
            symbolic.join(&operand);
        }
        if let Some(fault) = rules::stuttering_fault(term, &levels) {
            self.error(term.span, fault);
        }
        rules::fixed_level(&term.form).map_or(symbolic, SymbolicLevel::from)
    }
}
