//! Takes a formula from the model to code that runs: lowers it, optimises it, compiles it, and does
//! the same for each function that it calls. It also evaluates what the passes ask for.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use ahash::{AHashMap, AHashSet};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{
    Builder, Evaluator, Expr, Function, Input, Library, LoopFilter, Lowering, Name, Op, Optimisations, Optimiser,
    Position, Primitive, Source, Structure, Structures, Traits, Usage, reaches,
};
use tlcrs_library::{HostExt, Printer, Res, Settings};
use tlcrs_model::{DefId, Level, Model, Origin};
use tlcrs_value::{Form, Value, Within, size_bound};

use crate::closures::{self, Linker};
use crate::machine::core::{Code, Context, Interpreter, Machine, Root};
use crate::machine::filters::Filter;
use crate::machine::next_state::NextState;
use crate::shape::{Callable, Deferred};
use crate::store::Store;

/// The work that one fold may do, and that all together may. The search may never need the result.
const FOLDING_FUEL: u64 = 200_000;
const ALL_FOLDING_FUEL: u64 = 20_000_000;
/// The work that goes into a constant which prints, before it is known that anything uses it.
const UNUSED_CONSTANT_FUEL: u64 = 1_000_000;

impl<'p> Context<'p> {
    /// Begins a run, with those of the settings' optimisations that can work together.
    pub fn new(model: &'p Model, settings: &Settings, store: &'p Store, print: Printer<'p>) -> Self {
        let mut optimisations: Optimisations = Optimisations::all().iter().filter(|&one| settings.uses(one)).collect();
        if !optimisations.contains(Optimisations::EDITS) {
            optimisations -= Optimisations::SUCCESSORS;
        }
        let ((run, levels), memory) = (store.begin(model, settings, print), store.code.get());
        let blank = memory.alloc_slice_fill_copy(model.variables.len() + model.mapped.len(), None);
        let unassigned = memory.alloc(NextState::new(model.variables.len() as u32));
        Self { run, levels, store, optimisations, sites: None, deferred: Arc::default(), blank, unassigned }
    }
}

/// Makes code, which any interpreter of the same context can run.
pub struct Compiler<'p> {
    /// What the run shares.
    pub context: Context<'p>,
    /// The model.
    pub model: &'p Model,
    /// Evaluates constants.
    pub interpreter: Interpreter<'p>,
    optimiser: Rc<Optimiser<'p>>,
    functions: Functions<'p>,
    folding_fuel: u64,
}

/// The functions that code has mentioned.
struct Functions<'p> {
    context: Context<'p>,
    optimiser: Rc<Optimiser<'p>>,
    known: AHashMap<u32, Linked<'p>>,
    /// Those that the code in hand mentions.
    mentioned: Vec<&'p Function<'p>>,
    structures: Structures<'p>,
    /// By the number of a structure, or if those are not shared by the address of a node, and by the variables
    /// in the key. An unused definition can add to those.
    memo_sites: BTreeMap<(usize, Vec<Input<'p>>), usize>,
}

struct Linked<'p> {
    function: &'p Function<'p>,
    callable: &'p Callable<'p, Code<'p>>,
    number: u32,
    progress: Progress<'p>,
}

#[derive(Clone)]
enum Progress<'p> {
    Mentioned,
    Optimising,
    /// With the functions that it mentions, unless those are known to be compiled too.
    Compiled(Vec<&'p Function<'p>>),
}

impl<'p> Linker<'p> for Functions<'p> {
    fn callable(&mut self, function: &'p Function<'p>) -> (&'p Callable<'p, Code<'p>>, u32) {
        self.mentioned.push(function);
        let linked = self.known.entry(function.name.id).or_insert_with(|| {
            let callable =
                self.optimiser.source.build.alloc(Callable { name: function.name.text, body: OnceLock::new() });
            let number = self.context.deferred.push(Deferred::Function(callable)) as u32;
            Linked { function, callable, number, progress: Progress::Mentioned }
        });
        (linked.callable, linked.number)
    }

    fn site(&mut self, memo: Expr<'p>) -> (usize, Rc<[Name<'p>]>) {
        let Structure { number, names } = self.structures.of(memo);
        let is_shared = self.context.optimisations.contains(Optimisations::COMMON_SUBEXPRESSIONS);
        let variables = memo.reads.values().filter(|input| !matches!(input, Input::Name(_))).collect();
        let site = self.memo_sites.entry((if is_shared { number } else { std::ptr::from_ref(memo).addr() }, variables));
        (*site.or_insert_with(|| self.context.store.memo_sites.fetch_add(1, Relaxed)), names)
    }
}

impl<'p> Compiler<'p> {
    /// A compiler that has made nothing yet.
    pub fn new(context: &Context<'p>) -> Self {
        let (model, environment) = (context.run.model, tlcrs_library::environment_natives());
        let library = Library { find: tlcrs_library::find, traits_given: tlcrs_library::traits_given, environment };
        let source = Source::new(model, context.levels, context.run.heap, &context.store.code, library);
        let optimiser = Rc::new(Optimiser::new(source, context.optimisations));
        let (known, mentioned, structures, memo_sites) = Default::default();
        let functions = Functions {
            context: context.clone(),
            optimiser: optimiser.clone(),
            known,
            mentioned,
            structures,
            memo_sites,
        };
        let interpreter = Interpreter::new(context);
        Self { context: context.clone(), model, interpreter, optimiser, functions, folding_fuel: ALL_FOLDING_FUEL }
    }

    /// What makes expressions.
    pub fn build(&self) -> &Builder<'p> {
        &self.optimiser.source.build
    }

    /// Whether an optimisation is in use.
    pub fn uses(&self, optimisation: Optimisations) -> bool {
        self.context.optimisations.contains(optimisation)
    }

    /// The level of a piece.
    pub fn level(&self, piece: &Piece<'p>) -> Level {
        piece.level(self.model, self.context.levels)
    }

    /// Whether a definition's body leads back to it.
    pub fn is_recursive(&self, def: DefId) -> bool {
        self.optimiser.source.is_recursive(def)
    }

    /// The code of a formula or an expression.
    pub fn root(&mut self, piece: &Piece<'p>, position: Position) -> Root<'p> {
        self.root_with(position, |lowering| lowering.lower(piece))
    }

    /// The code of a formula that is expected to hold.
    pub fn assertion(&mut self, piece: &Piece<'p>) -> Root<'p> {
        self.root_for(Usage { position: Position::Value, holds: true, params: &[] }, |lowering| lowering.lower(piece))
    }

    /// The code of what `make` puts together from pieces.
    pub fn root_with(&mut self, position: Position, make: impl Fn(&mut Lowering<'_, 'p>) -> Expr<'p>) -> Root<'p> {
        self.root_for(Usage { position, holds: false, params: &[] }, make)
    }

    /// The same, for pieces in whose scope these names stand for the values that a caller passes.
    pub fn root_taking(
        &mut self,
        params: &[Name<'p>],
        position: Position,
        make: impl Fn(&mut Lowering<'_, 'p>) -> Expr<'p>,
    ) -> Root<'p> {
        self.root_for(Usage { position, holds: false, params: self.build().slice(params) }, make)
    }

    fn root_for(&mut self, usage: Usage<'p>, make: impl Fn(&mut Lowering<'_, 'p>) -> Expr<'p>) -> Root<'p> {
        let optimiser = self.optimiser.clone();
        let expr = optimiser.optimise(optimiser.source.lower(make), usage, self);
        self.part(expr, usage.params)
    }

    /// The code of a part of an optimised formula, to run by itself. It brings along the definitions that
    /// it needs, and no name may be free in it but its parameters.
    pub fn part(&mut self, part: Expr<'p>, params: &[Name<'p>]) -> Root<'p> {
        let (root, mentioned) = self.compile(self.build().lifted(part), params);
        self.link(mentioned);
        root
    }

    /// The code of the filter of a loop around which no name is bound.
    pub fn loop_filter(&mut self, filter: &LoopFilter<'p>) -> Filter<'p> {
        Filter::new(filter, |wanted| self.part(wanted, &[]).code)
    }

    fn compile(&mut self, expr: Expr<'p>, params: &[Name<'p>]) -> (Root<'p>, Vec<&'p Function<'p>>) {
        debug_assert_eq!(tlcrs_ir::validate(expr, params), Ok(()));
        let root = closures::compile(&self.context, &self.optimiser.source.build, &mut self.functions, expr, params);
        (root, std::mem::take(&mut self.functions.mentioned))
    }

    /// Compiles these functions and all that they call, but for any that a pass is working on.
    fn link(&mut self, mut waiting: Vec<&'p Function<'p>>) {
        let (mut seen, mut is_whole) = (AHashSet::new(), true);
        while let Some(function) = waiting.pop() {
            let Linked { callable, progress, .. } = &self.functions.known[&function.name.id];
            match (*callable, progress) {
                _ if !seen.insert(function.name.id) => {}
                (_, Progress::Optimising) => is_whole = false,
                (_, Progress::Compiled(callees)) => waiting.extend(callees),
                (callable, Progress::Mentioned) => {
                    self.set_progress(function.name.id, Progress::Optimising);
                    let usage = Usage { position: Position::Any, holds: false, params: function.params };
                    let body = self.optimiser.clone().optimise(function.body(), usage, self);
                    let (root, callees) = self.compile(body, function.params);
                    callable.body.get_or_init(|| (root.code, root.slots));
                    waiting.extend(&callees);
                    self.set_progress(function.name.id, Progress::Compiled(callees));
                }
            }
        }
        if is_whole {
            seen.into_iter().for_each(|id| self.set_progress(id, Progress::Compiled(Vec::new())));
        }
    }

    fn set_progress(&mut self, function: u32, progress: Progress<'p>) {
        self.functions.known.get_mut(&function).expect("it has been mentioned").progress = progress;
    }

    /// The functions that have been compiled, each with its optimised body.
    pub fn functions(&self) -> Vec<(&'p Function<'p>, Expr<'p>)> {
        let compiled = |linked: &Linked<'p>| Some((linked.function, linked.callable.body.get()?.0.source.expr));
        let mut all: Vec<_> = self.functions.known.values().filter_map(compiled).collect();
        all.sort_by_key(|(function, _)| function.name.id);
        all
    }

    /// The interned value of a piece that is the same in every state and has no effect, or else nothing.
    /// It takes no more than about so much fuel.
    pub fn constant_within(&mut self, piece: &Piece<'p>, fuel: u64) -> Res<Option<Value<'p>>> {
        if self.level(piece) != Level::Constant {
            return Ok(None);
        }
        let root = self.root(piece, Position::Value);
        if root.expr().reads.is_pure() { self.evaluate_once(root, fuel) } else { Ok(None) }
    }

    /// The same with no limit.
    pub fn constant_of(&mut self, piece: &Piece<'p>) -> Res<Option<Value<'p>>> {
        self.constant_within(piece, u64::MAX)
    }

    fn evaluate_once(&mut self, root: Root<'p>, fuel: u64) -> Res<Option<Value<'p>>> {
        let (heap, limit) = (self.context.run.heap, self.context.run.settings.max_set_size as f64);
        self.alone(fuel, |machine, _| {
            let value = machine.value_of(&root, &[])?;
            Ok(match heap.intern(value) {
                // It holds a closure, which only this machine could run.
                None if value.form() != Some(Form::Lambda) && size_bound(value) <= limit => {
                    heap.intern(machine.materialise(value)?)
                }
                interned => interned,
            })
        })
    }

    /// Runs work that leaves nothing in the arena.
    fn alone<T>(&mut self, fuel: u64, work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T) -> T {
        let result = self.interpreter.enter(|machine, within| machine.with_fuel(fuel, |machine| work(machine, within)));
        self.interpreter.reset();
        result
    }

    fn ahead_of_time(
        &mut self,
        work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> Res<Value<'v>>,
    ) -> Option<Value<'p>> {
        let (heap, fuel) = (self.context.run.heap, FOLDING_FUEL.min(self.folding_fuel));
        let (value, left) = self.alone(fuel, |machine, within| {
            (work(machine, within).ok().and_then(|it| heap.intern(it)), machine.scratch.fuel)
        });
        self.folding_fuel -= fuel - left;
        value
    }

    /// Evaluates the constant definitions that print or set a register, used or not, as TLC does. One that only
    /// prints, and takes long, waits until it is used.
    pub fn run_constant_effects(&mut self) {
        let model = self.model;
        let effect = |id: DefId| match tlcrs_library::find(&model.defs[id.index()]) {
            Some(Primitive::Native(native)) if native.traits.contains(Traits::IMPURE) => Some(native.name),
            _ => None,
        };
        let reaches =
            |id, wanted: &dyn Fn(DefId) -> bool, cleared: &mut _| reaches(model, id, wanted, |_| true, cleared);
        let [mut harmless, mut only_printing, mut waiting]: [AHashSet<DefId>; 3] = Default::default();
        for (id, def) in (0..).map(DefId).zip(&model.defs) {
            let is_constant = !def.nested && def.params.is_empty() && self.context.levels.of_def(id) == Level::Constant;
            if !is_constant || def.origin == Origin::Library || !reaches(id, &|it| effect(it).is_some(), &mut harmless)
            {
                continue;
            }
            let Op::Call(function, _) = self.optimiser.source.lower(|lowering| lowering.reference(id)).op else {
                continue;
            };
            let does_more = |it| effect(it).is_some_and(|name| !name.starts_with("Print"));
            let waits = |it| waiting.contains(&it);
            if !reaches(id, &does_more, &mut only_printing)
                && (!waiting.is_empty() && reaches(id, &waits, &mut AHashSet::new()) || self.takes_long(function))
            {
                waiting.insert(id);
            } else {
                self.constant(function);
            }
        }
    }

    /// Tries a constant definition without printing.
    fn takes_long(&mut self, function: &'p Function<'p>) -> bool {
        let Some(root) = self.linked(function) else { return false };
        let quiet = std::mem::replace(&mut self.interpreter.scratch().quiet, true);
        let has_failed = self.alone(UNUSED_CONSTANT_FUEL, |machine, _| machine.value_of(&root, &[]).is_err());
        self.interpreter.scratch().quiet = quiet;
        has_failed && self.interpreter.scratch().has_given_up()
    }

    /// The code of a function, unless a pass is working on it.
    fn linked(&mut self, function: &'p Function<'p>) -> Option<Root<'p>> {
        let callable = self.functions.callable(function).0;
        let mentioned = std::mem::take(&mut self.functions.mentioned);
        self.link(mentioned);
        callable.body.get().map(|&(code, slots)| Root { code, slots })
    }
}

impl<'p> Evaluator<'p> for Compiler<'p> {
    fn constant(&mut self, function: &'p Function<'p>) -> Option<Value<'p>> {
        let (store, heap) = (self.context.store, self.context.run.heap);
        if let Some(known) = store.constants.lock().get(&function.def) {
            return known.map(|handle| heap.load(handle));
        }
        let root = self.linked(function)?;
        let varies = root.expr().reads.traits.intersects(Traits::VOLATILE | Traits::CONTEXTUAL);
        let value = match if varies { Ok(None) } else { self.evaluate_once(root, u64::MAX) } {
            Ok(value) => value,
            // It calls a function that a pass is working on, and may have a value later.
            Err(_) if self.interpreter.scratch().has_given_up() => return None,
            Err(_) => None,
        };
        store.constants.lock().insert(function.def, value.and_then(|value| heap.store(value)));
        value
    }

    fn evaluate(&mut self, expr: Expr<'p>) -> Option<Value<'p>> {
        let root = self.part(expr, &[]);
        self.ahead_of_time(|machine, _| machine.value_of(&root, &[]))
    }

    fn list(&mut self, set: Value<'p>) -> Option<Value<'p>> {
        self.ahead_of_time(|machine, _| machine.listed(set))
    }
}
