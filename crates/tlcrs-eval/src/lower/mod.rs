//! Lowers the model's expressions to code, and does at load time what does not depend on a state.
//!
//! Without optimisation, each operator is a function and each construct a node. With it, operators
//! are inlined, primes pushed down to variables, constants folded, small quantifiers unrolled and
//! costly nodes given a memo. None of that changes a value, an error or a count of successors.

mod binders;
mod build;
mod builtins;
mod calls;
mod constants;
mod environment;
mod functions;
pub(crate) mod scope;
mod screen;
mod simplify;

use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashSet;
use bumpalo_herd::Member;
use tlcrs_model::{Closing, DefId, Expr, ExprKind, Model, Span};
use tlcrs_value::{Form, Value, deeper};

use crate::ErrorKind;
use crate::code::{Code, Op, Root, Update};
use crate::context::Context;
use crate::facts::Traits;
use crate::machine::Machine;
pub(crate) use binders::instances;
pub(crate) use calls::Target;
use functions::Functions;
use scope::{Layout, Meaning, Name, Piece, Position, Site};

pub(crate) struct Compiler<'p> {
    pub context: Arc<Context<'p>>,
    pub model: &'p Model,
    /// Evaluates constants.
    pub machine: Machine<'p>,
    memory: Member<'p>,
    optimise: bool,
    root: RootState,
    functions: Functions<'p>,
    constants_in_progress: AHashSet<DefId>,
    serials: u32,
    nodes: usize,
    folding_fuel: u64,
    /// The quantifiers around this point whose first instance is on trial.
    unrolling: usize,
}

/// What holds for the formula that is being lowered.
#[derive(Clone)]
struct RootState {
    layout: Rc<Layout>,
    first_node: usize,
    /// Whether the variables of instances are kept apart from their substitutes.
    keeps_mapped: bool,
    /// Whether its conjunctions are expected to hold, and so to run to their ends.
    mostly_true: bool,
}

impl<'p> Compiler<'p> {
    pub fn new(context: &Arc<Context<'p>>) -> Self {
        let layout = Layout::new(0, None);
        Self {
            context: Arc::clone(context),
            model: context.model,
            machine: Machine::new(context),
            memory: context.store.code.get(),
            optimise: context.settings.optimise,
            root: RootState { layout, first_node: 0, keeps_mapped: true, mostly_true: false },
            functions: Functions::default(),
            constants_in_progress: AHashSet::new(),
            serials: 0,
            nodes: 0,
            folding_fuel: constants::ALL_FOLDING_FUEL,
            unrolling: 0,
        }
    }

    /// Lowers a formula or an expression for a frame of its own.
    pub fn root(&mut self, piece: &Piece<'p>, position: Position) -> Root<'p> {
        self.root_with(position, |compiler, site| compiler.piece(piece, site))
    }

    /// Lowers a formula that is expected to hold.
    pub fn assertion(&mut self, piece: &Piece<'p>) -> Root<'p> {
        self.root_with(Position::Value, |compiler, site| {
            compiler.root.mostly_true = true;
            compiler.piece(piece, site)
        })
    }

    /// Makes a root of what `lower` builds, which it may be asked to do twice.
    pub fn root_with(&mut self, position: Position, lower: impl Fn(&mut Self, &Site<'p>) -> Code<'p>) -> Root<'p> {
        let root = self.root_keeping(!self.optimise, position, &lower);
        let needs_mapped = root.code.facts.traits.contains(Traits::FRESH);
        if self.optimise && needs_mapped { self.root_keeping(true, position, &lower) } else { root }
    }

    fn root_keeping(
        &mut self,
        keeps_mapped: bool,
        position: Position,
        lower: &dyn Fn(&mut Self, &Site<'p>) -> Code<'p>,
    ) -> Root<'p> {
        let layout = self.layout(None);
        let state = RootState { layout: layout.clone(), first_node: self.nodes, keeps_mapped, mostly_true: false };
        let outer = std::mem::replace(&mut self.root, state);
        let site = Site { env: None, layout, position, primed: false, caller: None };
        let code = lower(self, &site);
        let code = self.with_caches(&site.layout.caches.take(), code, &site);
        self.root = outer;
        Root { code, slots: site.layout.slots.get() }
    }

    /// A root of some conjuncts of another, under LETs with these caches.
    pub fn conjunction_within(&mut self, whole: Root<'p>, caches: &[u32], items: &[Code<'p>]) -> Root<'p> {
        let site = self.site_within(whole);
        let body = self.junction(true, items.to_vec(), whole.code.facts.span, &site);
        self.part_of(whole, caches, body)
    }

    /// A root of a part of another, under LETs with these caches.
    pub fn part_of(&mut self, whole: Root<'p>, caches: &[u32], part: Code<'p>) -> Root<'p> {
        let site = self.site_within(whole);
        Root { code: self.with_caches(caches, part, &site), ..whole }
    }

    fn site_within(&mut self, root: Root<'p>) -> Site<'p> {
        let layout = self.layout(None);
        layout.reserve(root.slots);
        Site { env: None, layout, position: Position::Action, primed: false, caller: root.code.facts.caller }
    }

    fn layout(&mut self, parent: Option<Rc<Layout>>) -> Rc<Layout> {
        self.serials += 1;
        Layout::new(self.serials, parent)
    }

    /// Lowers a part of the root.
    pub fn piece(&mut self, piece: &Piece<'p>, site: &Site<'p>) -> Code<'p> {
        self.lower(piece.expr, &Site { env: piece.env.clone(), caller: piece.caller, ..site.clone() })
    }

    pub fn lower(&mut self, expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        deeper(|| self.lower_kind(expr, site))
    }

    fn lower_kind(&mut self, expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let (span, heap) = (expr.span, self.machine.heap);
        let op = match &expr.kind {
            ExprKind::Bool(truth) => Op::Const(Value::bool(*truth)),
            ExprKind::Int(n) => match Value::int(*n) {
                Some(value) => Op::Const(value),
                None => self.failure(ErrorKind::Unsupported, "This number needs more than 60 bits."),
            },
            ExprKind::Str(text) => Op::Const(heap.string(text)),
            ExprKind::ModelValue(name) => Op::Const(heap.model_value(name)),
            ExprKind::Variable(variable) if site.primed => Op::Next(variable.0),
            ExprKind::Variable(variable) => Op::Var(variable.0),
            ExprKind::Mapped(_, substitute) if !self.root.keeps_mapped => {
                return self.lower(substitute, &site.operand());
            }
            ExprKind::Mapped(..) | ExprKind::Closed(..) if site.primed => return self.under_prime(expr, site),
            ExprKind::Mapped(variable, substitute) => {
                let cell = self.model.variables.len() as u32 + variable.0;
                let instance = self.model.mapped[variable.index()].instance;
                Op::Mapped(cell, instance, self.lower(substitute, &site.operand()))
            }
            ExprKind::Local(local) => return self.local(*local, expr, site),
            ExprKind::Apply(operator, args) => return self.apply(*operator, args, expr, site),
            ExprKind::Operator(_) | ExprKind::Lambda(_) => return self.operator_argument(expr, site),
            ExprKind::Builtin(builtin, args) => return self.builtin(*builtin, args, expr, site),
            ExprKind::Let(defs, body) => {
                let inner = site.extend(scope::definitions(defs, site.caller));
                return self.scoped(&inner, |compiler| compiler.lower(body, &inner));
            }
            ExprKind::Case(arms, other) => return self.case(arms, other.as_deref(), span, site),
            ExprKind::Bind(form, bounds, body) => return self.bind(*form, bounds, body, false, span, site),
            ExprKind::Record(fields) => {
                let (names, values) = self.fields(fields, site);
                Op::Record(names, values)
            }
            ExprKind::RecordSet(fields) => {
                let (names, sets) = self.fields(fields, site);
                Op::Product(Some(names), sets)
            }
            ExprKind::Except(function, updates) => self.except(function, updates, &site.operand()),
            ExprKind::Closed(Closing::Enabled, instance, args) => {
                Op::Enabled(*instance, self.lower(&args[0], &site.at(Position::Action)))
            }
            ExprKind::Closed(Closing::Compose, instance, args) => {
                let site = site.at(Position::Action);
                Op::Compose(*instance, self.lower(&args[0], &site), self.lower(&args[1], &site))
            }
            ExprKind::Closed(..) => self.temporal(),
            ExprKind::Unsupported(what) => {
                self.failure(ErrorKind::Unsupported, &format!("A model checker cannot evaluate {what}."))
            }
        };
        self.node(op, span, site)
    }

    fn lower_all(&mut self, exprs: &'p [Expr], site: &Site<'p>) -> &'p [Code<'p>] {
        let codes: Vec<_> = exprs.iter().map(|expr| self.lower(expr, site)).collect();
        self.memory.alloc_slice_copy(&codes)
    }

    /// Lowers what a prime cannot be pushed into.
    fn under_prime(&mut self, expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let site = site.operand().with_primed(false);
        let inner = self.lower(expr, &site);
        if inner.constant().is_some() { inner } else { self.node(Op::Prime(inner), expr.span, &site) }
    }

    /// Lowers the body of a scope, and has it empty the caches that the scope came to need.
    fn scoped(&mut self, inner: &Site<'p>, body: impl FnOnce(&mut Self) -> Code<'p>) -> Code<'p> {
        let code = body(self);
        let caches = inner.env.as_ref().map(|scope| scope.caches.take()).unwrap_or_default();
        self.with_caches(&caches, code, inner)
    }

    fn with_caches(&mut self, caches: &[u32], body: Code<'p>, site: &Site<'p>) -> Code<'p> {
        if caches.is_empty() || body.constant().is_some() {
            return body;
        }
        let op = match body.op {
            Op::Let(more, inner) => Op::Let(self.memory.alloc_slice_copy(&[caches, more].concat()), inner),
            _ => Op::Let(self.memory.alloc_slice_copy(caches), body),
        };
        self.node(op, body.facts.span, &Site { caller: body.facts.caller, ..site.clone() })
    }

    /// The set of a record's fields, and their expressions in its order.
    fn fields(&mut self, fields: &'p [(String, Expr)], site: &Site<'p>) -> (Value, &'p [Code<'p>]) {
        let heap = self.machine.heap;
        let mut entries: Vec<_> =
            (0..).zip(fields).map(|(at, (name, _))| (heap.string(name), Value::count(at))).collect();
        let positions = self.machine.arena.function_of(&mut entries).expect("strings are comparable");
        // Lowering the fields may fold constants, which resets the arena.
        let positions = self.permanent(positions);
        let names = self.machine.arena.domain(positions);
        let written_at = positions.items().iter().filter_map(|at| at.as_int());
        let codes: Vec<_> = written_at.map(|at| self.lower(&fields[at as usize].1, &site.operand())).collect();
        (self.permanent(names), self.memory.alloc_slice_copy(&codes))
    }

    fn except(&mut self, function: &'p Expr, updates: &'p [tlcrs_model::Update], site: &Site<'p>) -> Op<'p> {
        let function = self.lower(function, site);
        let lower = |update: &'p tlcrs_model::Update| {
            let old = site.layout.reserve(1);
            let inner = site.extend(vec![(Name::Local(update.old), Meaning::Slot(old))]);
            Update { path: self.lower_all(&update.path, site), old, value: self.lower(&update.value, &inner) }
        };
        let updates: Vec<_> = updates.iter().map(lower).collect();
        Op::Except(function, self.memory.alloc_slice_copy(&updates))
    }

    /// The permanent copy of a value that holds no closure.
    pub fn permanent(&self, value: Value) -> Value {
        self.machine.heap.intern(value).expect("the value holds no closure")
    }

    /// An expression that names a definition without parameters.
    pub fn reference(&self, def: DefId) -> &'p Expr {
        let kind = ExprKind::Apply(tlcrs_model::Operator::Def(def), Vec::new());
        self.memory.alloc(Expr { kind, span: self.model.defs[def.index()].span })
    }

    fn atom(&mut self, form: Form) -> Op<'p> {
        let set = self.machine.arena.symbolic(form, &[]);
        Op::Const(self.permanent(set))
    }

    fn failure(&mut self, kind: ErrorKind, message: &str) -> Op<'p> {
        Op::Fail(self.memory.alloc(kind), self.memory.alloc_str(message))
    }

    fn temporal(&mut self) -> Op<'p> {
        self.failure(ErrorKind::Ordinary, "A temporal formula has no value in a state or on a step.")
    }

    fn truth(&mut self, truth: bool, span: Span, site: &Site<'p>) -> Code<'p> {
        self.node(Op::Const(Value::bool(truth)), span, site)
    }
}
