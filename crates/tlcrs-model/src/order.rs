//! The orders in which TLC meets modules, names and variables. Results depend on them.

use crate::program::Kind;
use crate::program::{Module, ModuleId, OpId, Program, Symbol};
use crate::{Body, ExprKind, Model};
use ahash::AHashSet;
use indexmap::IndexSet;
use tlcrs_syntax::ast::Vocabulary;

pub(crate) type Names = IndexSet<String, ahash::RandomState>;

/// The operators that TLC's table of symbols holds before it reads a module.
const LANGUAGE_SYMBOLS: usize = 72;

/// The order of the strings that spell an operator or a built-in constant, as TLC 2.15 prints them.
const SPELLINGS: &str = r"[ . ' ^ / * - -. + = \lnot ~ \neg \land /\ \lor \/ ~> => [] <> ENABLED UNCHANGED SUBSET UNION
    DOMAIN ^+ ^* ^# \cdot \equiv <=> -+-> /= # \subseteq \in \notin < \leq <= =< > \geq >= \times \X \ \intersect \cap
    \union \cup ... .. | || && & $$ $ ?? %% % ## ++ -- ** // ^^ @@ !! |- |= -| =| <: :> := ::= \oplus (+) (-) (.) (/)
    (\X) \uplus \div \wr \star \o \circ \bullet \prec \succ \sim \ll \gg \subset \supset \supseteq \approx
    STRING FALSE TRUE BOOLEAN @";

/// The order of parsing: all that a module names, and then what each of those names in turn.
pub(crate) fn parsing(program: &Program, root: ModuleId) -> Vec<ModuleId> {
    let mut parsed = IndexSet::<_, ahash::RandomState>::from_iter([root]);
    let (mut pending, mut visited) = (vec![root], AHashSet::new());
    while let Some(module) = pending.pop() {
        if visited.insert(module) {
            let dependencies = program[module].dependencies();
            parsed.extend(&dependencies);
            pending.extend(dependencies.iter().rev());
        }
    }
    parsed.into_iter().filter(|&module| !program[module].is_inner).collect()
}

/// The order of semantic processing: dependencies first.
pub(crate) fn processing(program: &Program, root: ModuleId) -> Vec<ModuleId> {
    let mut modules = program.post_order(root, Module::dependencies);
    modules.retain(|&module| !program[module].is_inner);
    modules
}

/// Puts every name in the order in which TLC compares strings: the config's values, the language's own spellings, identifiers as parsed, and
/// then strings as processed.
pub(crate) fn names(
    program: &Program,
    root: ModuleId,
    mut names: Names,
    extra: &[Vocabulary],
    model: &Model,
) -> Vec<String> {
    let modules = processing(program, root).into_iter().map(|module| &program[module].vocabulary);
    let strings: Names = modules.chain(extra).flat_map(|words| &words.strings).cloned().collect();
    names.extend(SPELLINGS.split_whitespace().filter_map(|spelling| strings.get(spelling)).cloned());
    for module in parsing(program, root) {
        let module = &program[module];
        match module.built_in.map_or("", |built_in| built_in.identifiers) {
            "" => names.extend(module.vocabulary.identifiers.iter().cloned()),
            listed => names.extend(listed.split(' ').map(str::to_owned)),
        }
    }
    names.extend(extra.iter().flat_map(|words| &words.identifiers).cloned());
    names.extend(strings);
    add_remaining(model, &mut names);
    names.into_iter().collect()
}

/// Adds what no vocabulary has, such as a field whose name is a keyword.
fn add_remaining(model: &Model, names: &mut Names) {
    let bodies = model.defs.iter().filter_map(|def| match &def.body {
        Body::Expr(body) | Body::Function(body) => Some(body),
        Body::Native | Body::Unassigned => None,
    });
    let mut pending: Vec<_> = bodies.chain(&model.assumptions).collect();
    let mut add = |name: &String| _ = names.contains(name) || names.insert(name.clone());
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Str(name) | ExprKind::ModelValue(name) => add(name),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => fields.iter().for_each(|(name, _)| add(name)),
            _ => {}
        }
        expr.for_each_child(|child| pending.push(child));
    }
}

/// The root's variables, by their buckets in the Java hash table that holds its symbols in TLC.
pub(crate) fn variables(program: &Program, root: ModuleId) -> Vec<OpId> {
    let symbols = LANGUAGE_SYMBOLS + symbol_count(program, root);
    let mut capacity = 11;
    while symbols > capacity * 3 / 4 {
        capacity = 2 * capacity + 1;
    }
    let mut variables: Vec<_> = program.declarations(root).filter(|&op| program[op].kind == Kind::Variable).collect();
    variables.sort_by_key(|&op| (java_hash(&program[op].name) & 0x7fff_ffff) as usize % capacity);
    variables
}

fn java_hash(name: &str) -> u32 {
    name.encode_utf16().fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

/// TLC has a symbol for each `I!Name`, as well as for `I`.
fn symbol_count(program: &Program, root: ModuleId) -> usize {
    // TLC could not hold more, and the count is exponential in the nesting of instances.
    const MOST: usize = 1 << 24;
    let mut offered = vec![0; program.modules.len()];
    let weight = |symbol: &Symbol, offered: &[usize]| match symbol {
        Symbol::Instance(_, import) => 1 + offered[program[*import].module.index()],
        _ => 1,
    };
    let total = |weights: &mut dyn Iterator<Item = usize>| weights.fold(0, |sum, weight| MOST.min(sum + weight));
    for module in program.post_order(root, Module::dependencies) {
        let entries = program[module].symbols.values().filter(|entry| program.offers(entry));
        offered[module.index()] = total(&mut entries.map(|entry| weight(&entry.symbol, &offered)));
    }
    let own = total(&mut program[root].symbols.values().map(|entry| weight(&entry.symbol, &offered)));
    own + program[root].inner.len()
}
