//! Finds the expressions that compute the same, wherever they are written.
//!
//! `{m \in msgs : m.to = p}` and `{n \in msgs : n.to = q}` have one *structure*: they differ only in their
//! names. So they have one value wherever `p` and `q` do, and a result of one can serve for the other.

use std::rc::Rc;

use ahash::AHashMap;
use tlcrs_value::{Value, deeper};

use crate::expr::{Binary, Binder, Expr, List, Name, Node, Op, Pattern, Unary};

/// What is left of an expression without its names and its place in the text.
#[derive(Clone)]
pub struct Structure<'p> {
    /// The same for two expressions only if they are the same function of their free names and the state.
    pub number: usize,
    /// Its free names, in the order of their first use.
    pub names: Rc<[Name<'p>]>,
}

/// Numbers the structures of pure expressions.
#[derive(Default)]
pub struct Structures<'p> {
    of_nodes: AHashMap<*const Node<'p>, Structure<'p>>,
    numbers: AHashMap<Spelling, usize>,
}

/// A node's operator, and for each operand its structure and where its free names are bound.
#[derive(PartialEq, Eq, Hash)]
struct Spelling(Operator, Vec<u64>);

#[derive(PartialEq, Eq, Hash)]
enum Operator {
    Unary(Unary),
    Binary(Binary),
    Other(&'static str),
}

struct Speller<'a, 'p> {
    structures: &'a mut Structures<'p>,
    words: Vec<u64>,
    names: Vec<Name<'p>>,
}

impl<'p> Structures<'p> {
    /// The structure of an expression. A use of a definition has that of its body.
    pub fn of(&mut self, expr: Expr<'p>) -> Structure<'p> {
        if let Some(known) = self.of_nodes.get(&std::ptr::from_ref(expr)) {
            return known.clone();
        }
        let structure = deeper(|| match expr.op {
            Op::Ref(def) => self.of(def.body),
            Op::Let(_, body) | Op::Memo(body) | Op::Test(body) => self.of(body),
            _ => {
                let mut speller = Speller { structures: self, words: Vec::new(), names: Vec::new() };
                let (operator, Speller { words, names, .. }) = (speller.node(expr), speller);
                let fresh = self.numbers.len();
                Structure {
                    number: *self.numbers.entry(Spelling(operator, words)).or_insert(fresh),
                    names: names.into(),
                }
            }
        });
        self.of_nodes.insert(expr, structure.clone());
        structure
    }
}

impl<'p> Speller<'_, 'p> {
    /// No arm is a wildcard, so a new kind of node does not compile until it says what sets it apart.
    fn node(&mut self, expr: Expr<'p>) -> Operator {
        let (kind, detail) = match expr.op {
            Op::Bind(binder) => return self.binder(binder, None),
            Op::ApplyAt(binder, key) => return self.binder(binder, Some(key)),
            Op::Except(function, updates) => {
                self.operand(function, &[]);
                for update in updates {
                    // The warning about a missing key names the place.
                    let span = update.value.origin.span;
                    self.words
                        .extend([update.path.len(), span.file.0 as usize, span.range().start].map(|it| it as u64));
                    update.path.iter().for_each(|key| self.operand(key, &[]));
                    self.operand(update.value, &[update.old]);
                }
                return Operator::Other("except");
            }
            Op::Unary(operator, _) => (Operator::Unary(operator), 0),
            Op::Binary(operator, ..) => (Operator::Binary(operator), 0),
            Op::List(List::Native(native), _) if !native.lazy => (Operator::Other("native"), native.id.into()),
            Op::List(List::Set, _) => (Operator::Other("set"), 0),
            Op::List(List::Function(fields), _) => (Operator::Other("function"), fields.map_or(0, Value::bits)),
            Op::List(List::Product(fields), _) => (Operator::Other("product"), fields.map_or(0, Value::bits)),
            // A constant is interned, so its word identifies it.
            Op::Const(value) => (Operator::Other("constant"), value.bits()),
            Op::Var(variable) => (Operator::Other("variable"), variable.into()),
            Op::Next(variable) => (Operator::Other("next"), variable.into()),
            Op::Local(name) | Op::Param(name) => (Operator::Other("name"), self.name(name, &[])),
            Op::CallParam(name, _) => (Operator::Other("call of a parameter"), self.name(name, &[])),
            Op::Call(function, _) => (Operator::Other("call"), function.name.id.into()),
            Op::Closure(function, _) => (Operator::Other("closure"), function.name.id.into()),
            Op::And(_) => (Operator::Other("and"), 0),
            Op::Or(_) => (Operator::Other("or"), 0),
            Op::Implies(..) => (Operator::Other("implies"), 0),
            Op::If(..) => (Operator::Other("if"), 0),
            Op::Case(arms, _) => (Operator::Other("case"), arms.len() as u64),
            // Each of these is like no other node.
            Op::List(List::Native(_), _) | Op::Fail(..) | Op::UnchangedVars(_) | Op::Mapped(..) => unique(expr),
            Op::Prime(_) | Op::Unchanged(_) | Op::Enabled(..) | Op::Compose(..) => unique(expr),
            Op::Ref(_) | Op::Let(..) | Op::Memo(_) | Op::Test(_) => unreachable!("it has the structure of its body"),
        };
        self.words.push(detail);
        expr.op.for_each_child(|child| self.operand(child, &[]));
        kind
    }

    fn binder(&mut self, binder: &Binder<'p>, key: Option<Expr<'p>>) -> Operator {
        let flags = [binder.lazy, binder.has_several, binder.recurses, key.is_some()].map(u64::from);
        self.words.extend([binder.form as u64, binder.bounds.len() as u64].into_iter().chain(flags));
        for bound in binder.bounds {
            self.pattern(bound.pattern);
            self.operand(bound.domain, &[]);
        }
        key.into_iter().for_each(|key| self.operand(key, &[]));
        self.operand(binder.body, &Vec::from_iter(binder.bounds.iter().flat_map(|bound| bound.pattern.names())));
        Operator::Other("binder")
    }

    fn pattern(&mut self, pattern: Pattern<'p>) {
        match pattern {
            Pattern::Name(_) => self.words.push(u64::MAX),
            Pattern::Tuple(parts) => {
                self.words.push(parts.len() as u64);
                parts.iter().for_each(|&part| self.pattern(part));
            }
        }
    }

    /// `bound` are the names that the node binds in this operand.
    fn operand(&mut self, operand: Expr<'p>, bound: &[Name<'p>]) {
        let Structure { number, names } = self.structures.of(operand);
        self.words.push(number as u64);
        for name in names.iter() {
            let word = self.name(name, bound);
            self.words.push(word);
        }
    }

    /// A name's place among the bound ones, or else after those, its place among the node's free names.
    fn name(&mut self, name: Name<'p>, bound: &[Name<'p>]) -> u64 {
        if !bound.contains(&name) && !self.names.contains(&name) {
            self.names.push(name);
        }
        bound.iter().chain(&self.names).position(|own| *own == name).expect("it is in one of them") as u64
    }
}

fn unique(expr: Expr) -> (Operator, u64) {
    (Operator::Other("unique"), std::ptr::from_ref(expr) as u64)
}
