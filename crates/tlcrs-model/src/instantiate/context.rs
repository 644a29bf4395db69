//! The chains of instances in which operators are copied.

use crate::program::{BinderId, ImportId, Kind, Program};
use crate::{DefId, Expr, InstanceId, Span};
use ahash::AHashMap;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ContextId(u32);

impl ContextId {
    pub const ROOT: Self = Self(0);

    pub fn instance(self) -> InstanceId {
        InstanceId(self.0 - 1)
    }
}

/// The root module, or one instantiation inside another context.
#[derive(Debug, Default)]
pub(super) struct Context {
    pub parent: ContextId,
    import: Option<ImportId>,
    /// The parameters of every instance of the chain, outermost first.
    pub params: Vec<BinderId>,
    pub prefix: String,
    /// The outermost INSTANCE of the chain that substitutes anything.
    pub statement: Option<Span>,
    /// The innermost instance that has variables for ENABLED to quantify over.
    pub closes: Option<InstanceId>,
    /// The innermost instance that a LET holds.
    pub host: Option<ContextId>,
    /// The definitions copied for this instance, if it is in a LET, which must list them as its own.
    pub hosted: Vec<DefId>,
}

/// A context, with the arguments for its parameters at one place in the model.
#[derive(Clone)]
pub(super) struct Site {
    pub context: ContextId,
    pub args: Vec<Expr>,
}

impl Site {
    pub fn root() -> Self {
        Self { context: ContextId::ROOT, args: Vec::new() }
    }
}

pub(super) struct Contexts {
    all: Vec<Context>,
    children: AHashMap<(ContextId, ImportId), ContextId>,
}

impl Contexts {
    pub fn new() -> Self {
        Self { all: vec![Context::default()], children: AHashMap::new() }
    }

    /// A context and those around it, short of the root, each with its statement.
    pub fn ancestors(&self, context: ContextId) -> impl Iterator<Item = (ContextId, ImportId)> {
        let chain = std::iter::successors(Some(context), |&context| Some(self[context].parent));
        chain.map_while(|context| Some((context, self[context].import?)))
    }

    /// The context of a top-level instance inside `outer`.
    pub fn enter(&mut self, program: &Program, outer: ContextId, import: ImportId) -> ContextId {
        if let Some(&known) = self.children.get(&(outer, import)) {
            return known;
        }
        // A config can make an instance's definition use that instance. The chain must stay finite.
        let repeated = self.ancestors(outer).find(|&(_, known)| known == import);
        let context = repeated.map_or_else(|| self.add(program, outer, import), |(context, _)| context);
        self.children.insert((outer, import), context);
        context
    }

    pub fn add(&mut self, program: &Program, parent: ContextId, id: ImportId) -> ContextId {
        let (context, outer, import) = (ContextId(self.all.len() as u32), &self[parent], &program[id]);
        let has_variables = import.substitutes.keys().any(|&op| program[op].kind == Kind::Variable);
        let own_prefix = import.name.as_ref().map_or(String::new(), |name| format!("{name}!"));
        self.all.push(Context {
            parent,
            import: Some(id),
            params: [&outer.params[..], &import.params].concat(),
            prefix: outer.prefix.clone() + &own_prefix,
            statement: outer.statement.or((!import.substitutes.is_empty()).then_some(import.span)),
            closes: has_variables.then(|| context.instance()).or(outer.closes),
            host: import.nested.then_some(context).or(outer.host),
            hosted: Vec::new(),
        });
        context
    }

    /// The site in a context around its own.
    pub fn leave_to(&self, mut site: Site, context: ContextId) -> Site {
        site.args.truncate(self[context].params.len());
        site.context = context;
        site
    }
}

impl Index<ContextId> for Contexts {
    type Output = Context;
    fn index(&self, id: ContextId) -> &Context {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<ContextId> for Contexts {
    fn index_mut(&mut self, id: ContextId) -> &mut Context {
        &mut self.all[id.0 as usize]
    }
}
