//! Operators that are called and not inlined, each lowered once, and function definitions.

use std::rc::Rc;
use std::sync::OnceLock;

use ahash::{AHashMap, AHashSet};
use tlcrs_model::{Binding, Body, DefId, Expr, ExprKind, Level, Span};

use super::Compiler;
use super::calls::Target;
use super::scope::{Env, Meaning, Name, Position, Site};
use crate::code::{Callee, Code, Function, Op, Place, Root};
use crate::facts::{Facts, Input, Traits};

/// The guess at what a recursive call costs.
const RECURSION_COST: u32 = 64;

/// Which function of a definition is meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Body,
    /// One point of `f[x \in S] == e`. The key is the last argument.
    Point,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    def: DefId,
    entry: Entry,
    position: Position,
    keeps_mapped: bool,
    /// For a nested definition, the address of its scope and the serial of that scope's frame.
    home: Option<(usize, u32)>,
}

#[derive(Clone)]
struct Lowered<'p> {
    function: &'p Function<'p>,
    /// What a call adds to the facts of its arguments.
    facts: Facts<'p>,
    /// Keeps the address in the key from being used again.
    _env: Env<'p>,
}

#[derive(Default)]
pub(super) struct Functions<'p> {
    lowered: AHashMap<Key, Lowered<'p>>,
    open: Vec<DefId>,
    recursive: AHashMap<DefId, bool>,
}

impl Functions<'_> {
    pub fn is_open(&self, def: DefId) -> bool {
        self.open.contains(&def)
    }
}

impl<'p> Compiler<'p> {
    pub fn is_recursive(&mut self, id: DefId) -> bool {
        let known = self.functions.recursive.get(&id).copied();
        let recursive = known.unwrap_or_else(|| self.reaches(id, &|other| other == id, &mut AHashSet::new()));
        self.functions.recursive.insert(id, recursive);
        recursive
    }

    pub(super) fn call(
        &mut self,
        id: DefId,
        env: &Env<'p>,
        entry: Entry,
        args: &'p [Code<'p>],
        span: Span,
        site: &Site<'p>,
    ) -> Code<'p> {
        let (function, link, facts) = self.function(id, env, entry, site);
        self.node_with(Op::Call(Callee::Known(function, link), args), Some(facts), Traits::empty(), span, site)
    }

    /// A definition's function, the distance to the frame that holds it, and its facts.
    pub(super) fn function(
        &mut self,
        def: DefId,
        env: &Env<'p>,
        entry: Entry,
        site: &Site<'p>,
    ) -> (&'p Function<'p>, Option<u32>, Facts<'p>) {
        let layout = env.as_ref().map(|scope| self.layout_of(scope));
        let home = env.as_ref().zip(layout.as_ref()).map(|(scope, layout)| (Rc::as_ptr(scope) as usize, layout.serial));
        let key = Key { def, entry, position: site.position, keeps_mapped: self.root.keeps_mapped, home };
        if !self.functions.lowered.contains_key(&key) {
            self.functions.open.push(def);
            self.lower_function(key, env);
            self.functions.open.pop();
        }
        let Lowered { function, mut facts, .. } = self.functions.lowered[&key];
        if self.is_recursive(def) {
            facts.traits |= Traits::RECURSES;
        }
        (function, layout.map(|layout| site.layout.depth - layout.depth), facts)
    }

    /// Lowers the body. A recursive one is lowered again once it is known what it reads, so that
    /// its recursive calls can have memos.
    fn lower_function(&mut self, key: Key, env: &Env<'p>) {
        let def = &self.model.defs[key.def.index()];
        let function = &*self.memory.alloc(Function { name: &def.name, body: OnceLock::new() });
        let unknown = Facts {
            span: def.span,
            caller: None,
            inputs: &[],
            traits: Traits::PARTIAL,
            unfinished: None,
            cost: RECURSION_COST,
            height: 0,
        };
        let (mut body, mut facts, closed_a_cycle) = self.attempt(key, env, function, unknown);
        if closed_a_cycle && self.has_room() {
            (body, facts, _) = self.attempt(key, env, function, facts);
        }
        function.body.get_or_init(|| body);
        self.functions.lowered.insert(key, Lowered { function, facts, _env: env.clone() });
    }

    /// Lowers the body, taking its recursive calls to have the assumed facts.
    fn attempt(
        &mut self,
        key: Key,
        env: &Env<'p>,
        function: &'p Function<'p>,
        assumed: Facts<'p>,
    ) -> (Root<'p>, Facts<'p>, bool) {
        let layout = self.layout(env.as_ref().map(|scope| self.layout_of(scope)));
        let (serial, depth) = (layout.serial, layout.depth);
        let facts = Facts { unfinished: Some(serial), ..assumed };
        self.functions.lowered.insert(key, Lowered { function, facts, _env: env.clone() });

        let params = self.model.defs[key.def.index()].params.iter();
        let entries = params.map(|&param| (Name::Local(param), Meaning::Param(layout.reserve(1)))).collect();
        let site =
            Site { env: env.clone(), layout, position: key.position, primed: false, caller: None }.extend(entries);
        let code = match key.entry {
            Entry::Body => self.body(key.def, &site),
            Entry::Point => {
                let slot = site.layout.reserve(1);
                let point = self.node(Op::Param(Place { up: 0, slot }), assumed.span, &site);
                self.point(self.constructor(key.def).expect("it defines a function"), point, &site)
            }
        };

        let is_outer = |input: &&Input| !matches!(input, Input::Slot { depth: own, .. } if *own >= depth);
        let inputs: Vec<_> = code.facts.inputs.iter().filter(is_outer).copied().collect();
        let mut facts = Facts { inputs: self.memory.alloc_slice_copy(&inputs), height: 0, ..*code.facts };
        facts.traits -= Traits::BINDS | Traits::UNFOLDABLE;
        let closed_a_cycle = facts.unfinished == Some(serial);
        if closed_a_cycle {
            (facts.unfinished, facts.traits) = (None, facts.traits - Traits::PARTIAL);
            // The other functions of the cycle have facts that waited for this one.
            self.functions.lowered.retain(|_, other| other.facts.unfinished.is_none_or(|open| open < serial));
        }
        (Root { code, slots: site.layout.slots.get() }, facts, closed_a_cycle)
    }

    /// The `[x \in S |-> e]` that is a definition's whole body.
    fn constructor(&self, id: DefId) -> Option<&'p Expr> {
        let def = &self.model.defs[id.index()];
        match &def.body {
            Body::Function(body) | Body::Expr(body) if crate::library::find(def).is_none() => {
                matches!(body.kind, ExprKind::Bind(Binding::Function, ..)).then_some(body)
            }
            _ => None,
        }
    }

    fn point(&mut self, constructor: &'p Expr, key: Code<'p>, site: &Site<'p>) -> Code<'p> {
        let ExprKind::Bind(form, bounds, body) = &constructor.kind else {
            unreachable!("the expression constructs a function");
        };
        match self.binder(*form, bounds, body, false, site) {
            Ok(binder) => self.node(Op::ApplyAt(binder, key), constructor.span, site),
            Err(failure) => self.node(failure, constructor.span, site),
        }
    }

    /// `function[key]`. A function that is written or defined right there is computed at that point only.
    pub(super) fn index(&mut self, function: &'p Expr, key: &'p Expr, expr: &'p Expr, site: &Site<'p>) -> Code<'p> {
        let operand = &site.operand();
        // A function whose results are actions can assign.
        let is_walked = site.position != Position::Value && self.level(&site.piece(function)) == Level::Action;
        let site = if is_walked { site } else { operand };
        if let ExprKind::Bind(Binding::Function, ..) = function.kind {
            let key = self.lower(key, operand);
            return self.point(function, key, site);
        }
        if let ExprKind::Apply(operator, args) = &function.kind
            && let Target::Known(id, env) = self.target(*operator, &site.env)
            && let Some(constructor) = self.constructor(id)
            && self.is_applied_pointwise(id)
        {
            let recursive = self.is_recursive(id);
            if let Some(inner) = (!recursive).then(|| self.inlined(id, &env, args, function.span, site)).flatten() {
                let key = self.lower(key, operand);
                return self.scoped(&inner, |compiler| compiler.point(constructor, key, &inner));
            }
            if site.primed {
                return self.under_prime(expr, site);
            }
            let mut args = self.lower_all(args, &site.at(Position::Any)).to_vec();
            args.push(self.lower(key, operand));
            return self.call(id, &env, Entry::Point, self.memory.alloc_slice_copy(&args), expr.span, site);
        }
        let op = Op::Index(self.lower(function, operand), self.lower(key, operand));
        self.node(op, expr.span, operand)
    }

    /// Whether a defined function is better computed at one point than built, or looked up, whole.
    fn is_applied_pointwise(&mut self, id: DefId) -> bool {
        let def = &self.model.defs[id.index()];
        let built_once = def.nested && def.params.is_empty() && matches!(def.body, Body::Expr(_));
        !built_once && (self.is_recursive(id) || self.constant_definition(id).is_none())
    }
}
