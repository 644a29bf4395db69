//! Checks that each module is level-correct, by the rules of section 17.2 of *Specifying Systems*.
//!
//! Each operator is summarised once, in terms of its parameters and its module's constants.

mod rules;
mod summary;

use crate::program::{BinderId, Import, ImportId, Kind, Meaning, ModuleId, Op, OpId, Program};
use crate::term::{Callee, Form, Term};
use crate::{Class, Diagnostic, Level, Span, deep};
use ahash::{AHashMap, AHashSet};
use rules::describe;
use std::rc::Rc;
use summary::{Accepts, Atom, Bindings, Demands, Excess, Flow, Limit, Operand, Summary};

/// The level errors of the operators from `first_op` on, and of the instances from `first_import` on.
pub(crate) fn check_levels(program: &Program, first_op: usize, first_import: usize) -> Vec<Diagnostic> {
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
    checker.errors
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

    fn report(&mut self, excesses: impl IntoIterator<Item = Excess>) {
        for Excess { span, level, max, fed } in excesses {
            let (level, max) = (describe(level), describe(max));
            match fed {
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
        // A recursive call sees this much.
        self.summaries[id.index()] = Some(Rc::new(self.opaque_summary(id, op)));
        if let Some(body) = op.body().filter(|_| !op.is_declared()) {
            let mut demands = Demands::default();
            let flow = self.term(body, &mut demands);
            let summary = Summary { flow, demands };
            self.check_op(op, body, &summary);
            self.summaries[id.index()] = Some(Rc::new(summary));
        }
        self.summary(id)
    }

    /// The summary of an operator without regard to its body.
    fn opaque_summary(&self, id: OpId, op: &Op) -> Summary {
        let params = op.params.iter().map(|&param| Atom::Param(param));
        let mut summary = Summary { flow: Flow::of(params.clone()), demands: Demands::default() };
        match (op.kind, &op.meaning) {
            (Kind::Variable, _) => summary.flow.level = Level::State,
            (Kind::Constant, _) if self.replaceable.contains(&id) => {
                summary.flow.atoms.insert(Atom::Constant(id));
                for (position, param) in params.enumerate() {
                    summary.demands.feed(Atom::Constant(id), position, &Flow::of([param]));
                }
            }
            (_, Meaning::Native) if rules::is_mathematical(self.program, op) => {
                summary.demands.require(&summary.flow, Limit::value(Level::Action), op.span);
            }
            (_, Meaning::Native) => summary.flow = Flow::default(),
            _ => {}
        }
        summary
    }

    fn check_op(&mut self, op: &Op, body: &Term, summary: &Summary) {
        let level = summary.flow.level;
        let is_primed = |&param: &BinderId| summary.demands.limit_of(Atom::Param(param)).max < Level::Action;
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
        let mut demands = Demands::default();
        let bindings = self.substitutes(&self.program[outermost], &mut demands);
        // What is broken here is reported once, at the INSTANCE.
        let (flow, _) = demands.absorb(&inside, &bindings);
        let summary = Rc::new(Summary { flow, demands });
        self.instanced.insert((via, op), summary.clone());
        summary
    }

    fn substitutes(&mut self, import: &Import, demands: &mut Demands) -> Bindings {
        let binding = |(&declared, &substitute): (&OpId, &OpId)| {
            let op = &self.program[substitute];
            let own_params = &op.params[import.params.len()..];
            (Atom::Constant(declared), demands.pass(&self.summary(substitute), own_params, op.span))
        };
        import.substitutes.iter().map(binding).collect()
    }

    fn check_import(&mut self, import: &Import) {
        if import.substitutes.is_empty() {
            return;
        }
        let module = self.module_summary(import.module);
        let mut demands = Demands::default();
        let bindings = self.substitutes(import, &mut demands);
        let before = self.errors.len();
        for &declared in import.substitutes.keys() {
            let operand = &bindings[&Atom::Constant(declared)];
            self.check_substitute(&self.program[declared], operand, module.flow.level);
        }
        if self.errors.len() == before {
            self.report(demands.absorb(&module, &bindings).1);
        }
    }

    /// Only in a module that is constant throughout can anything replace a constant.
    fn check_substitute(&mut self, declared: &Op, operand: &Operand, module: Level) {
        let (name, level) = (&declared.name, operand.flow.level);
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

    /// The highest level in a module, and the demands of all its definitions on its constants.
    fn module_summary(&mut self, module: ModuleId) -> Rc<Summary> {
        if let Some(known) = self.modules.get(&module) {
            return known.clone();
        }
        let mut whole = Summary::default();
        for part in self.program.extension(module) {
            for &id in &self.program[part].ops {
                let op = &self.program[id];
                let operand = whole.demands.pass(&self.summary(id), &op.params, op.span);
                whole.flow.level = whole.flow.level.max(operand.flow.level);
            }
        }
        self.modules.entry(module).or_insert(Rc::new(whole)).clone()
    }

    fn term(&mut self, term: &'p Term, demands: &mut Demands) -> Flow {
        deep(|| match &term.form {
            Form::Call(Callee::Op(via, op)) => self.call(via, *op, &term.args, demands),
            Form::Call(Callee::Local(binder)) => self.local(*binder, &term.args, demands),
            _ => self.language_form(term, demands),
        })
    }

    fn call(&mut self, via: &'p [ImportId], op: OpId, args: &'p [Term], demands: &mut Demands) -> Flow {
        let program = self.program;
        let params = via.iter().flat_map(|&import| &program[import].params).chain(&program[op].params);
        let binding = |(&param, arg)| (Atom::Param(param), self.operand(arg, demands));
        let bindings = params.zip(args).map(binding).collect();
        let (flow, excesses) = demands.absorb(&self.summary_through(via, op), &bindings);
        self.report(excesses);
        flow
    }

    fn local(&mut self, binder: BinderId, args: &'p [Term], demands: &mut Demands) -> Flow {
        let atom = self.program[binder].is_param.then_some(Atom::Param(binder));
        let mut flow = Flow::of(atom);
        for (position, arg) in args.iter().enumerate() {
            let arg = self.term(arg, demands);
            atom.into_iter().for_each(|atom| demands.feed(atom, position, &arg));
            flow.join(&arg);
        }
        flow
    }

    fn operand(&mut self, arg: &'p Term, demands: &mut Demands) -> Operand {
        let (via, op) = match &arg.form {
            Form::Pass(Callee::Op(via, op)) => (&via[..], *op),
            Form::Lambda(op) => (&[][..], *op),
            &Form::Pass(Callee::Local(binder)) => {
                return Operand {
                    flow: self.local(binder, &[], demands),
                    accepts: Accepts::Like(Atom::Param(binder)),
                    span: arg.span,
                };
            }
            _ => return Operand::value(self.term(arg, demands), arg.span),
        };
        demands.pass(&self.summary_through(via, op), &self.program[op].params, arg.span)
    }

    fn language_form(&mut self, term: &'p Term, demands: &mut Demands) -> Flow {
        let mut flow = Flow::default();
        let mut levels = Vec::with_capacity(term.args.len());
        for (position, arg) in term.args.iter().enumerate() {
            let mut operand = self.term(arg, demands);
            if let Some(excess) = demands.require(&operand, rules::limit(term, position), arg.span) {
                self.report([excess]);
                // One fault gives one error.
                operand.level = Level::Constant;
            }
            levels.push(operand.level);
            flow.join(&operand);
        }
        if let Some(fault) = rules::stuttering_fault(term, &levels) {
            self.error(term.span, fault);
        }
        rules::fixed_level(&term.form).map_or(flow, Flow::from)
    }
}
