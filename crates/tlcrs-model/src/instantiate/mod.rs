//! From a [`Program`] to a [`Model`]: copies each operator that is reached, once for each instance
//! that changes it, with the instance's constants and variables replaced.

mod affected;
mod by_name;
mod context;
mod copy;

use crate::program::{BinderId, ImportId, Kind, Meaning, ModuleId, OpId, Program};
use crate::term::{Callee, Form, Term};
use crate::{
    Body, Class, Def, DefId, Diagnostic, Expr, ExprKind, LocalId, MappedId, MappedVariable, Model, Operator, Span,
    VarId, Variable, deep,
};
use affected::Affected;
use ahash::AHashMap;
use context::{ContextId, Contexts, Site};

/// How many expressions copying may add to a spec.
const MAX_GROWTH: usize = 3_000_000;

pub(crate) struct Instantiator<'p> {
    program: &'p Program,
    root: ModuleId,
    pub model: Model,
    pub errors: Vec<Diagnostic>,
    affected: Affected<'p>,
    contexts: Contexts,
    copies: AHashMap<(ContextId, OpId), DefId>,
    variables: AHashMap<OpId, VarId>,
    mapped: AHashMap<(ContextId, OpId), MappedId>,
    /// The copies of the binders, LET definitions and LET instances that are in scope.
    locals: AHashMap<BinderId, LocalId>,
    nested: AHashMap<OpId, DefId>,
    nested_contexts: AHashMap<ImportId, ContextId>,
    /// How many more expressions may be made.
    budget: usize,
}

impl<'p> Instantiator<'p> {
    /// `text_length` is that of all sources, which bounds the number of expressions in them.
    pub fn new(program: &'p Program, root: ModuleId, variables: &[OpId], text_length: usize) -> Self {
        let variable = |&op: &OpId| Variable { name: program[op].name.clone(), span: program[op].span };
        Self {
            program,
            root,
            model: Model { variables: variables.iter().map(variable).collect(), ..Model::default() },
            errors: Vec::new(),
            affected: Affected::new(program),
            contexts: Contexts::new(),
            copies: AHashMap::new(),
            variables: variables.iter().copied().zip((0..).map(VarId)).collect(),
            mapped: AHashMap::new(),
            locals: AHashMap::new(),
            nested: AHashMap::new(),
            nested_contexts: AHashMap::new(),
            budget: MAX_GROWTH + text_length,
        }
    }

    /// The copy of a definition or a constant that the root module reaches through `via`. Those
    /// instances have no parameters.
    pub fn root_def(&mut self, via: &[ImportId], op: OpId) -> DefId {
        let site = self.descend(Site::root(), via, &mut Vec::new());
        self.def_at(site, op).0
    }

    /// The root module's copy of an operator, if it has been reached.
    pub fn copy_of(&self, op: OpId) -> Option<DefId> {
        self.copies.get(&(ContextId::ROOT, op)).copied()
    }

    /// An expression of the root module, or of one that it extends.
    pub fn root_expr(&mut self, term: &Term) -> Expr {
        self.expr(term, &Site::root())
    }

    /// Enters each instance, taking its arguments from the front of `args`.
    fn descend(&mut self, mut site: Site, via: &[ImportId], args: &mut Vec<Expr>) -> Site {
        let program = self.program;
        for &import in via.iter().filter(|&&import| !program[import].is_trivial()) {
            let inner = match self.program[import].nested {
                true => self.nested_contexts[&import],
                false => self.contexts.enter(self.program, site.context, import),
            };
            site = self.contexts.leave_to(site, self.contexts[inner].parent);
            site.context = inner;
            site.args.extend(args.drain(..self.program[import].params.len()));
        }
        site
    }

    fn call(&mut self, site: Site, callee: &Callee, mut args: Vec<Expr>, span: Span) -> ExprKind {
        match callee {
            Callee::Local(binder) if args.is_empty() => ExprKind::Local(self.locals[binder]),
            Callee::Local(binder) => ExprKind::Apply(Operator::Param(self.locals[binder]), args),
            Callee::Op(via, op) => {
                let site = self.descend(site, via, &mut args);
                deep(|| self.call_op(site, *op, args, span))
            }
        }
    }

    fn call_op(&mut self, mut site: Site, op: OpId, args: Vec<Expr>, span: Span) -> ExprKind {
        let program = self.program;
        if program[op].nested {
            return ExprKind::Apply(Operator::Def(self.nested[&op]), args);
        }
        if let [name] = &args[..]
            && self.evaluates_by_name(op)
        {
            return self.definition_by_name(name, span);
        }
        if program[op].is_declared() {
            let replacing = self
                .contexts
                .ancestors(site.context)
                .find_map(|(context, import)| Some((context, *program[import].substitutes.get(&op)?)));
            if let Some((context, substitute)) = replacing {
                let site = self.contexts.leave_to(site, context);
                let value = self.substitute(site, substitute, args, span);
                return self.map_variable(context, op, value, span);
            }
            // A second declaration of a name has the first as its meaning.
            let first = program[op].body().filter(|_| program[op].origin != crate::Origin::Config);
            if let Some(Form::Call(first)) = first.map(|body| &body.form) {
                return self.call(site, first, args, span);
            }
            if program[op].kind == Kind::Variable {
                let foreign = || ExprKind::Unsupported("a variable of a module that the spec does not extend".into());
                return self.variables.get(&op).map_or_else(foreign, |&id| ExprKind::Variable(id));
            }
            site = Site::root();
        }
        let (def, mut all_args) = self.def_at(site, op);
        all_args.extend(args);
        ExprKind::Apply(Operator::Def(def), all_args)
    }

    /// A use of what replaces a constant or a variable of the instance that `site` is in.
    fn substitute(&mut self, mut site: Site, substitute: OpId, args: Vec<Expr>, span: Span) -> ExprKind {
        let outer = self.contexts[site.context].parent;
        let mut all_args = site.args.split_off(self.contexts[outer].params.len());
        site.context = outer;
        if let Some(Term { form: Form::Call(name @ Callee::Op(..)), args: none, .. }) = self.program[substitute].body()
            && none.is_empty()
            && args.is_empty()
        {
            return self.call(site, name, args, span);
        }
        all_args.extend(args);
        self.call_op(site, substitute, all_args, span)
    }

    fn map_variable(&mut self, context: ContextId, op: OpId, kind: ExprKind, span: Span) -> ExprKind {
        if self.program[op].kind != Kind::Variable {
            return kind;
        }
        let id = *self.mapped.entry((context, op)).or_insert_with(|| {
            self.model
                .mapped
                .push(MappedVariable { name: self.program[op].name.clone(), instance: context.instance() });
            MappedId(self.model.mapped.len() as u32 - 1)
        });
        ExprKind::Mapped(id, Box::new(Expr { kind, span }))
    }

    /// The copy of a top-level operator for a site, and the instances' arguments that it takes.
    fn def_at(&mut self, site: Site, op: OpId) -> (DefId, Vec<Expr>) {
        let changing = self.contexts.ancestors(site.context).find(|&(_, import)| self.affected.contains(import, op));
        let context = changing.map_or(ContextId::ROOT, |(context, _)| context);
        let def = match self.copies.get(&(context, op)) {
            Some(&def) => def,
            None => self.copy_top_level(context, op),
        };
        (def, self.contexts.leave_to(site, context).args)
    }

    fn copy_top_level(&mut self, context: ContextId, op: OpId) -> DefId {
        let def = self.reserve(context, op);
        self.copies.insert((context, op), def);
        self.model.defs[def.index()].instance = self.contexts[context].statement;
        if let Some(host) = self.contexts[context].host {
            self.model.defs[def.index()].nested = true;
            self.contexts[host].hosted.push(def);
        }
        let params: Vec<_> = self.contexts[context].params.clone().into_iter().map(|p| self.fresh(p)).collect();
        let args = params.iter().map(|&param| self.forward(param, self.program[op].span)).collect();
        self.model.defs[def.index()].params = params;
        self.fill(def, op, &Site { context, args });
        def
    }

    /// A definition with no parameters or body yet, so that its own body can call it.
    fn reserve(&mut self, context: ContextId, op: OpId) -> DefId {
        let op = &self.program[op];
        self.model.defs.push(Def {
            name: op.name.clone(),
            prefix: self.contexts[context].prefix.clone(),
            module: self.program[op.module].name.clone(),
            span: op.span,
            params: Vec::new(),
            body: Body::Unassigned,
            origin: op.origin,
            nested: op.nested,
            instance: None,
        });
        DefId(self.model.defs.len() as u32 - 1)
    }

    fn fill(&mut self, def: DefId, op: OpId, site: &Site) {
        let op = &self.program[op];
        let (params, body) = self.binding(&op.params, |this| match &op.meaning {
            Meaning::None => Body::Unassigned,
            Meaning::Term(term) => Body::Expr(this.expr(term, site)),
            Meaning::Function(term) => Body::Function(this.expr(term, site)),
            Meaning::Native => Body::Native,
        });
        let def = &mut self.model.defs[def.index()];
        def.params.extend(params);
        def.body = body;
    }

    /// Counts one more expression, and says whether it is within the limit.
    fn count_expression(&mut self, span: Span) -> bool {
        if self.budget == 1 {
            let message = format!(
                "the spec grows by more than {MAX_GROWTH} expressions when its instances and bounds are expanded"
            );
            self.errors.push(Diagnostic::new(Class::Unsupported, span, message));
        }
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }
}
