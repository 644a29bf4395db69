//! Sorts the strings and field names of a model into those that can become a part of a value, and those that
//! are only compared with one.
//!
//! It errs towards "produced": a literal counts as that unless its place shows otherwise. It does not
//! tell one variable from another, and it takes in the definitions that the config does not use.

use std::collections::{BTreeMap, BTreeSet};

use tlcrs_model::{Binding, Body, Builtin, DefId, Expr, ExprKind, Level, LocalId, Operator, Origin, Span};
use tlcrs_value::deeper;

use super::names::says_initial;
use super::outline::{Outline, mentioned};

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// It may become a part of a state, or be what a literal is compared with.
    Value,
    /// The same, in an initial predicate, where `x = e` gives `x` a value.
    Init,
    /// It is compared with something that varies.
    Compared,
    /// It is a set of functions, records or sets, and is only asked whether it has an element.
    Type,
}

/// How nearly one side of a comparison is a literal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A declared constant, or a part of one.
    Setting,
    Other,
    Parameter,
    Literal,
}

/// A literal that is compared with something, or a field that is read.
pub(super) struct Comparison<'m> {
    pub text: &'m str,
    pub is_field: bool,
    pub span: Span,
    /// The definition that holds it.
    pub def: DefId,
    /// Whether it is one of the elements of a set.
    pub is_listed: bool,
}

#[derive(Default)]
pub(super) struct Literals<'m> {
    pub strings: BTreeMap<&'m str, Span>,
    pub fields: BTreeMap<&'m str, Span>,
    /// The strings that are joined to others with `\o`.
    pub joined: BTreeSet<&'m str>,
    pub comparisons: Vec<Comparison<'m>>,
}

struct Sorter<'o, 'm> {
    outline: &'o Outline<'m>,
    found: Literals<'m>,
    /// The arguments that each parameter is given, each with the definition that holds it.
    arguments: BTreeMap<LocalId, Vec<(&'m Expr, DefId)>>,
    entered: BTreeSet<(DefId, Use)>,
    passed: BTreeSet<(LocalId, Use)>,
    /// The definition that is being visited.
    def: DefId,
}

pub(super) fn literals<'m>(outline: &Outline<'m>) -> Literals<'m> {
    let (found, arguments, entered, passed) = Default::default();
    let mut sorter = Sorter { outline, found, arguments, entered, passed, def: DefId(0) };
    let called = sorter.gather_arguments();
    let config = &outline.model.config;
    for (id, def) in outline.defs() {
        if says_initial(&def.name) || config.init.as_ref().is_some_and(|init| init.def == id) {
            sorter.enter(id, Use::Init);
        } else if !called.contains(&id) && !def.nested && (outline.levels.of_def(id) > Level::Constant) {
            sorter.enter(id, Use::Value);
        }
    }
    outline.goals().for_each(|goal| sorter.enter(goal.def, Use::Value));
    for init in outline.specs.iter().flat_map(|spec| &spec.init) {
        sorter.visit(init, Use::Init);
    }
    sorter.found
}

impl<'m> Sorter<'_, 'm> {
    /// Also returns the definitions that others mention.
    fn gather_arguments(&mut self) -> BTreeSet<DefId> {
        let (outline, mut called) = (self.outline, BTreeSet::new());
        for (id, _) in outline.defs() {
            let mut pending = Vec::from_iter(outline.body(id));
            while let Some(expr) = pending.pop() {
                called.extend(mentioned(expr).filter(|&callee| callee != id));
                if let ExprKind::Apply(Operator::Def(callee), args) = &expr.kind {
                    for (param, arg) in outline.def(*callee).params.iter().zip(args) {
                        self.arguments.entry(*param).or_default().push((arg, id));
                    }
                }
                expr.for_each_child(|child| pending.push(child));
            }
        }
        called
    }

    fn enter(&mut self, id: DefId, usage: Use) {
        if let Some(body) = self.outline.body(id).filter(|_| self.entered.insert((id, usage))) {
            // What the config gives a constant is a value, whatever the spec does with it.
            self.visit_in(id, body, if self.outline.def(id).origin == Origin::Config { Use::Value } else { usage });
        }
    }

    fn visit_in(&mut self, def: DefId, expr: &'m Expr, usage: Use) {
        let outer = std::mem::replace(&mut self.def, def);
        self.visit(expr, usage);
        self.def = outer;
    }

    fn visit(&mut self, expr: &'m Expr, usage: Use) {
        deeper(|| self.visit_kind(expr, usage));
    }

    fn visit_kind(&mut self, expr: &'m Expr, usage: Use) {
        use Builtin::*;
        let is_tested = matches!(usage, Use::Compared | Use::Type);
        match &expr.kind {
            ExprKind::Str(text) => self.literal(text, expr.span, false, usage),
            ExprKind::Local(param) if self.passed.insert((*param, usage)) => {
                for (arg, def) in self.arguments.get(param).cloned().unwrap_or_default() {
                    self.visit_in(def, arg, usage);
                }
            }
            ExprKind::Apply(Operator::Def(id), args) => self.call(*id, args, usage),
            // What it is applied to is not known, so each `x = e` in it may be an assignment.
            ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) => self.enter(*id, Use::Init),
            ExprKind::Builtin(operator @ (Equal | NotEqual | In | NotIn | SubsetEq), args) => {
                self.compare(*operator, [&args[0], &args[1]], usage);
            }
            ExprKind::Builtin(Index, args) => {
                self.visit(&args[0], Use::Value);
                self.key(&args[1], !self.is_native_result(&args[0]));
            }
            ExprKind::Except(function, updates) => {
                self.visit(function, Use::Value);
                for update in updates {
                    update.path.iter().for_each(|key| self.key(key, true));
                    self.visit(&update.value, Use::Value);
                }
            }
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => {
                let usage = if is_tested && matches!(expr.kind, ExprKind::RecordSet(_)) { Use::Type } else { usage };
                for (name, value) in fields {
                    self.literal(name, self.name_before(expr, value, name), true, usage);
                    self.visit(value, usage);
                }
            }
            ExprKind::Builtin(FunctionSet | PowerSet | Product, args) if is_tested => {
                args.iter().for_each(|arg| self.visit(arg, Use::Type));
            }
            ExprKind::Builtin(Set, items) if usage == Use::Compared => {
                let first = self.found.comparisons.len();
                items.iter().for_each(|item| self.visit(item, usage));
                self.found.comparisons[first..].iter_mut().for_each(|it| it.is_listed |= items.len() > 1);
            }
            ExprKind::Builtin(Set | Tuple | Union | BigUnion, _) | ExprKind::Let(..) => {
                expr.for_each_child(|child| self.visit(child, usage));
            }
            ExprKind::Bind(Binding::Map | Binding::Function, bounds, body) if is_tested => {
                bounds.iter().flat_map(|bound| &bound.domain).for_each(|domain| self.visit(domain, Use::Value));
                self.visit(body, usage);
            }
            _ => expr.for_each_child(|child| self.visit(child, if is_tested { Use::Value } else { usage })),
        }
    }

    fn call(&mut self, id: DefId, args: &'m [Expr], usage: Use) {
        let def = self.outline.def(id);
        if def.name == "\\o" {
            let strings = args.iter().map(|arg| &self.outline.revealed(arg).kind);
            self.found.joined.extend(strings.filter_map(|kind| match kind {
                ExprKind::Str(text) => Some(text.as_str()),
                _ => None,
            }));
        }
        match self.outline.body(id) {
            None if def.name == "Seq" && usage != Use::Value && usage != Use::Init => self.visit(&args[0], Use::Type),
            None => args.iter().for_each(|arg| self.visit(arg, Use::Value)),
            Some(_) => {
                // Any other argument is visited where its parameter is used.
                let operators =
                    args.iter().filter(|arg| matches!(arg.kind, ExprKind::Operator(_) | ExprKind::Lambda(_)));
                operators.for_each(|operator| self.visit(operator, Use::Value));
                self.enter(id, usage);
            }
        }
    }

    /// The side that is more nearly a literal is the one that is compared, and the other has the values.
    fn compare(&mut self, operator: Builtin, [left, right]: [&'m Expr; 2], usage: Use) {
        let may_assign = !matches!(operator, Builtin::NotEqual | Builtin::NotIn) && self.is_target(left, usage);
        let uses = match [left, right].map(|side| self.form(side)) {
            _ if may_assign => [Use::Value; 2],
            // A constant that is compared with a literal is a switch, which each config sets in its own way.
            [Form::Setting, Form::Literal] => [Use::Value, Use::Type],
            [Form::Literal, Form::Setting] => [Use::Type, Use::Value],
            [Form::Setting, _] | [_, Form::Setting] => [Use::Value; 2],
            [left, right] if left < right => [Use::Value, Use::Compared],
            [left, right] if left > right => [Use::Compared, Use::Value],
            _ => [Use::Value; 2],
        };
        self.visit(left, uses[0]);
        self.visit(right, uses[1]);
    }

    fn form(&self, side: &'m Expr) -> Form {
        let mut root = side;
        loop {
            let is_declared = |id: DefId| {
                let def = self.outline.def(id);
                matches!(def.origin, Origin::Config | Origin::Substitution) || matches!(def.body, Body::Unassigned)
            };
            match &root.kind {
                ExprKind::Builtin(Builtin::Index, args) => root = &args[0],
                _ if mentioned(root).is_some_and(is_declared) && self.outline.level(root) == Level::Constant => {
                    return Form::Setting;
                }
                _ => break,
            }
        }
        match &self.outline.revealed(side).kind {
            ExprKind::Str(_) | ExprKind::Record(_) | ExprKind::RecordSet(_) => Form::Literal,
            ExprKind::Builtin(
                Builtin::Set | Builtin::Tuple | Builtin::FunctionSet | Builtin::PowerSet | Builtin::Product,
                _,
            ) => Form::Literal,
            ExprKind::Local(local) if self.arguments.contains_key(local) => Form::Parameter,
            ExprKind::Builtin(Builtin::Index, _) | ExprKind::Local(_) => Form::Other,
            _ if self.outline.levels.of(side, &|_| Level::State) == Level::Constant => Form::Literal,
            _ => Form::Other,
        }
    }

    /// Whether `expr = e` may give a variable its value.
    fn is_target(&self, expr: &'m Expr, usage: Use) -> bool {
        let (mut pending, mut seen) = (vec![expr], BTreeSet::new());
        while let Some(expr) = pending.pop() {
            match &self.outline.revealed(expr).kind {
                ExprKind::Variable(_) | ExprKind::Mapped(..) if usage == Use::Init => return true,
                ExprKind::Builtin(Builtin::Tuple, items) if seen.insert(expr.span) => pending.extend(items),
                ExprKind::Local(param) if seen.insert(expr.span) => {
                    pending.extend(self.arguments.get(param).into_iter().flatten().map(|(arg, _)| *arg));
                }
                ExprKind::Builtin(Builtin::Prime, _) => return true,
                _ => {}
            }
        }
        false
    }

    /// An index or a step of an EXCEPT's path.
    fn key(&mut self, key: &'m Expr, is_checked: bool) {
        match &key.kind {
            ExprKind::Str(name) if is_checked => self.literal(name, key.span, true, Use::Compared),
            ExprKind::Str(_) => {}
            _ => self.visit(key, Use::Value),
        }
    }

    /// Whether it is a part of what a built-in operator returns, which has fields of its own.
    fn is_native_result(&self, expr: &'m Expr) -> bool {
        let mut root = expr;
        while let ExprKind::Builtin(Builtin::Index, args) = &root.kind {
            root = &args[0];
        }
        let def = mentioned(self.outline.revealed(root)).map(|id| self.outline.def(id));
        def.is_some_and(|def| def.origin == Origin::Library && def.module != "Sequences")
    }

    /// Where the name of a field is written: the last such word in its record before its value.
    fn name_before(&self, record: &Expr, value: &Expr, name: &str) -> Span {
        let (whole, part) = (record.span, value.span);
        let is_inside = whole.file == part.file && whole.start <= part.start && part.end <= whole.end;
        let before = is_inside.then(|| self.outline.model.sources.snippet(Span { end: part.start, ..whole }));
        let start = before.and_then(|text| text.rfind(name)).map(|at| whole.start as usize + at);
        start.map_or(whole, |start| Span::new(whole.file, start, start + name.len()))
    }

    fn literal(&mut self, text: &'m str, span: Span, is_field: bool, usage: Use) {
        match usage {
            Use::Value | Use::Init if is_field => _ = self.found.fields.entry(text).or_insert(span),
            Use::Value | Use::Init => _ = self.found.strings.entry(text).or_insert(span),
            Use::Compared => {
                self.found.comparisons.push(Comparison { text, is_field, span, def: self.def, is_listed: false });
            }
            Use::Type => {}
        }
    }
}
