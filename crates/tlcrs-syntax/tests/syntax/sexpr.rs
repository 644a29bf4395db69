//! Prints trees as s-expressions.

use tlcrs_syntax::ast::*;

pub fn each<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

pub fn names(idents: &[Ident]) -> String {
    each(idents, |ident| ident.text.clone())
}

fn all(exprs: &[Expr]) -> String {
    each(exprs, show)
}

fn pairs(pairs: &[(Ident, Expr)]) -> String {
    each(pairs, |(name, value)| format!("{} {}", name.text, show(value)))
}

fn call(call: &Call) -> String {
    match &call.args[..] {
        [] => call.name.text.clone(),
        args => format!("(call {} {})", call.name.text, all(args)),
    }
}

fn selector(selector: &Selector) -> String {
    match &selector.kind {
        SelectorKind::Name(name) => call(name),
        SelectorKind::Args(args) => format!("(args {})", all(args)),
        other => format!("{other:?}"),
    }
}

fn bound(bound: &Bound) -> String {
    let set = bound.set.as_ref().map_or_else(String::new, |set| format!(" in {}", show(set)));
    format!("[{}{}{set}]", if bound.tuple { "tuple " } else { "" }, names(&bound.names))
}

fn update(update: &Update) -> String {
    let path = each(&update.path, |step| match step {
        UpdateStep::Index(args) => format!("[{}]", all(args)),
        UpdateStep::Field(field) => format!(".{}", field.text),
    });
    format!("(! {path} {})", show(&update.value))
}

pub fn show(expr: &Expr) -> String {
    use ExprKind as K;
    let inside = match &expr.kind {
        K::Number(number) => return number.to_string(),
        K::String(text) => return format!("{text:?}"),
        K::Name(name) => return call(name),
        K::At => return "@".to_owned(),
        K::HugeNumber(digits) => format!("huge {digits}"),
        K::Decimal(digits) => format!("decimal {digits}"),
        K::Path(first, rest) => format!("path {} {}", call(first), each(rest, selector)),
        K::Paren(inner) => format!("paren {}", show(inner)),
        K::Prefix(name, operand) => format!("{} {}", name.text, show(operand)),
        K::Infix(first, rest) => format!("{} {}", show(first), pairs(rest)),
        K::Postfix(operand, name) => format!("{} {}", show(operand), name.text),
        K::Junction(list) => {
            format!("{:?}{} {}", list.kind, if list.bulleted { "List" } else { "" }, all(&list.items))
        }
        K::Product(factors) => format!("product {}", all(factors)),
        K::Quantified(kind, bounds, body) => {
            format!("{kind:?} {} {}", each(bounds, bound), show(body))
        }
        K::Choose(name, body) => format!("choose {} {}", bound(name), show(body)),
        K::If(a, b, c) => format!("if {} {} {}", show(a), show(b), show(c)),
        K::Case(arms, other) => {
            let arms = each(arms, |(guard, value)| format!("[{} {}]", show(guard), show(value)));
            let other = other.as_ref().map_or_else(String::new, |value| format!(" {}", show(value)));
            format!("case {arms}{other}")
        }
        K::Let(units, body) => format!("let {} {}", each(units, unit), show(body)),
        K::Lambda(params, body) => format!("lambda [{}] {}", names(params), show(body)),
        K::Label(name, params, body) => {
            format!("label {} [{}] {}", name.text, names(params), show(body))
        }
        K::Set(items) => format!("set {}", all(items)),
        K::SetFilter(name, test) => format!("filter {} {}", bound(name), show(test)),
        K::SetMap(item, bounds) => format!("map {} {}", show(item), each(bounds, bound)),
        K::Tuple(items) => format!("tuple {}", all(items)),
        K::Function(bounds, body) => format!("function {} {}", each(bounds, bound), show(body)),
        K::FunctionSet(from, to) => format!("functions {} {}", show(from), show(to)),
        K::Apply(function, args) => format!("apply {} {}", show(function), all(args)),
        K::Record(fields) => format!("record {}", pairs(fields)),
        K::RecordSet(fields) => format!("records {}", pairs(fields)),
        K::Field(record, field) => format!("field {} {}", show(record), field.text),
        K::Except(function, updates) => {
            format!("except {} {}", show(function), each(updates, update))
        }
        K::Subscripted { kind, action, subscript } => format!("{kind:?} {} {}", show(action), show(subscript)),
    };
    format!("({})", inside.trim_end())
}

fn decl(decl: &OpDecl) -> String {
    format!("{}/{}", decl.name.text, decl.arity)
}

fn instance(instance: &Instance) -> String {
    format!("instance {} [{}]", instance.module.text, pairs(&instance.substitutions))
}

fn statement(claim: &Statement) -> String {
    let claim = match claim {
        Statement::Expr(expr) => return show(expr),
        Statement::AssumeProve(claim) => claim,
    };
    let hypotheses = each(&claim.hypotheses, |hypothesis| match hypothesis {
        Hypothesis::Statement(inner) => statement(inner),
        Hypothesis::New { kind, decl: name, set } => {
            format!("(new {kind:?} {} [{}])", decl(name), all(set.as_slice()))
        }
    });
    format!("(assume [{}] {hypotheses} prove {})", names(claim.label.as_slice()), show(&claim.goal))
}

pub fn unit(item: &Unit) -> String {
    let scope = |local| if local { "local " } else { "" };
    let inside = match &item.kind {
        UnitKind::Variables(variables) => format!("variables {}", names(variables)),
        UnitKind::Constants(decls) => format!("constants {}", each(decls, decl)),
        UnitKind::Recursive(decls) => format!("recursive {}", each(decls, decl)),
        UnitKind::Definition(Definition { local, name, params, body, .. }) => {
            let body = match body {
                DefinitionBody::Operator(body) => show(body),
                DefinitionBody::Function(bounds, body) => {
                    format!("{} {}", each(bounds, bound), show(body))
                }
                DefinitionBody::Instance(body) => instance(body),
            };
            format!("{}define {} [{}] {body}", scope(*local), name.text, each(params, decl))
        }
        UnitKind::Instance { local, instance: body } => format!("{}{}", scope(*local), instance(body)),
        UnitKind::Assumption { axiom, name, body } => {
            let keyword = if *axiom { "axiom" } else { "assumption" };
            format!("{keyword} [{}] {}", names(name.as_slice()), show(body))
        }
        UnitKind::Theorem { name, body } => {
            format!("theorem [{}] {}", names(name.as_slice()), statement(body))
        }
        UnitKind::Module(inner) => {
            format!("module {} [{}] {}", inner.name.text, names(&inner.extends), each(&inner.units, unit))
        }
    };
    format!("({inside})")
}
