//! A VIEW or a SYMMETRY that merges states with different futures.

use tlcrs_engine::Counts;
use tlcrs_ir::{Primitive, Traits};
use tlcrs_model::{Binding, Body, Builtin, DefId, Expr, ExprKind, Level, Operator, Origin, Pattern, WarningKind};
use tlcrs_system::{Checker, Difference, Divergence, Reduction, Variables};

use super::outline::{Outline, contains, enumeration, mentioned};
use crate::Diagnostic;

/// The built-in operators whose result depends on the order of a set's elements, as that of a CHOOSE does.
const CHOOSERS: [&str; 9] = [
    "SetToSeq",
    "SetToSortSeq",
    "FoldSet",
    "ReduceSet",
    "MapThenFoldSet",
    "FoldFunction",
    "FoldFunctionOnSet",
    "ApaFoldSet",
    "Inverse",
];
/// A longer value is cut short in a message.
const LONGEST_VALUE: usize = 400;

pub(super) fn warnings(outline: &Outline, checker: &Checker, searched: &Counts) -> Vec<Diagnostic> {
    let config = &outline.model.config;
    if config.view.is_none() && config.symmetry.is_none() {
        return Vec::new();
    }
    let checked = [&config.invariants, &config.properties, &config.constraints, &config.action_constraints];
    let checked = checked.into_iter().flatten().chain(&config.view).filter_map(|named| outline.body(named.def));
    let formulas = Vec::from_iter(outline.next().into_iter().chain(checked));
    let init = config.init.iter().chain(&config.specification).filter_map(|named| outline.body(named.def));
    if !formulas.iter().copied().chain(init).all(|formula| is_repeatable(outline, formula)) {
        return Vec::new();
    }
    let has_choices = config.symmetry.is_some() && formulas.iter().any(|formula| !choices(outline, formula).is_empty());
    let of_symmetry = has_choices.then(|| checker.divergence(Reduction::Symmetry, searched)).flatten();
    let of_symmetry = of_symmetry.and_then(|found| asymmetric_choose(outline, &formulas, &found));
    let of_view = checker.divergence(Reduction::View, searched).and_then(|found| lossy_view(outline, &found));
    of_symmetry.into_iter().chain(of_view).collect()
}

/// Whether a formula gives the same result if it is evaluated again, and does no harm by that.
fn is_repeatable<'m>(outline: &Outline<'m>, formula: &'m Expr) -> bool {
    let unsafe_traits = Traits::IMPURE | Traits::VOLATILE | Traits::OBSERVES | Traits::HISTORY;
    outline.walk(formula, |_| true).into_iter().map(|id| outline.def(id)).all(|def| match tlcrs_library::find(def) {
        _ if def.name == "TLCGet" => false,
        Some(Primitive::Native(native)) => !native.traits.intersects(unsafe_traits) || def.name.starts_with("Print"),
        _ => true,
    })
}

/// The places in the user's text at which a formula picks from a set, the likeliest to matter first.
fn choices<'m>(outline: &Outline<'m>, formula: &'m Expr) -> Vec<&'m Expr> {
    let mut found = Vec::new();
    let reached = outline.walk(formula, |expr| {
        let varies = || outline.levels.of(expr, &|_| Level::State) > Level::Constant;
        let is_choice = match &expr.kind {
            ExprKind::Bind(Binding::Choose, bounds, body) => !picks_number(outline, &bounds[0].pattern, body),
            _ => mentioned(expr)
                .map(|id| outline.def(id))
                .is_some_and(|def| def.origin == Origin::Library && CHOOSERS.contains(&def.name.as_str())),
        };
        found.extend((is_choice && outline.is_users(expr.span) && varies()).then_some(expr));
        true
    });
    if found.len() > 1 {
        // A recursion or a fold mostly takes every element in turn, in an order that does not matter.
        let is_recursive =
            |&id: &DefId| outline.body(id).is_some_and(|body| outline.walk(body, |_| true).contains(&id));
        let holders = reached.into_iter().filter_map(|id| Some((id, outline.body(id)?.span)));
        let holders = holders.filter(|&(_, body)| found.iter().any(|choice| contains(body, choice.span)));
        let loops = Vec::from_iter(holders.filter(|(id, _)| is_recursive(id)).map(|(_, body)| body));
        let is_fold = |choice: &Expr| mentioned(choice).is_some_and(|id| !outline.def(id).name.starts_with("SetTo"));
        found.sort_by_key(|choice| is_fold(choice) || loops.iter().any(|&body| contains(body, choice.span)));
    }
    found
}

/// Whether the variable of a CHOOSE is an operand of arithmetic, as in `CHOOSE x \in S : \A y \in S : x >= y`.
fn picks_number(outline: &Outline, pattern: &Pattern, body: &Expr) -> bool {
    let Pattern::Name(variable) = pattern else { return false };
    let mut pending = vec![body];
    while let Some(expr) = pending.pop() {
        if let ExprKind::Apply(Operator::Def(id), args) = &expr.kind
            && matches!(
                (&outline.def(*id).body, outline.def(*id).module.as_str()),
                (Body::Native, "Naturals" | "Integers")
            )
            && args.iter().any(|arg| matches!(arg.kind, ExprKind::Local(local) if local == *variable))
        {
            return true;
        }
        expr.for_each_child(|child| pending.push(child));
    }
    false
}

fn asymmetric_choose<'m>(outline: &Outline<'m>, formulas: &[&'m Expr], found: &Divergence) -> Option<Diagnostic> {
    let (sources, symmetry) = (&outline.model.sources, outline.model.config.symmetry.as_ref()?);
    let culprit = match &found.difference {
        Difference::Step(action) => Some(action.span),
        Difference::Violation(invariant) => Some(invariant.span),
        Difference::Deadlock => None,
    };
    let mut parts = Vec::new();
    for formula in formulas {
        outline.walk(formula, |expr| {
            parts.extend((Some(expr.span) == culprit).then_some(expr));
            !matches!(expr.kind, ExprKind::Builtin(Builtin::Unchanged, _))
        });
    }
    let choices = parts.iter().chain(formulas).map(|part| choices(outline, part)).find(|found| !found.is_empty())?;
    let what = mentioned(choices[0]).map_or("CHOOSE", |id| &outline.def(id).name);
    let moves = Vec::from_iter(found.permutation.iter().map(|(value, image)| format!("{value} to {image}")));
    let mut message = format!(
        "This {what} picks among values that SYMMETRY {} swaps, and the pick changes what follows, so a violation \
         can be missed. The search takes a reachable state for the same as its image, which renames {}. But {}.",
        symmetry.name,
        enumeration(&moves),
        difference(found, ["the state", "the image"]),
    );
    message += &pair(found, ["state", "image"]);
    let others = Vec::from_iter(choices[1..].iter().take(4).map(|choice| {
        let place = sources.locate(choice.span);
        format!("line {} of {}", place.start.line, place.module)
    }));
    let mut hint = "let the step take any of the values, with `\\E x \\in S :`, or drop SYMMETRY".to_owned();
    hint.extend(
        (!others.is_empty()).then(|| format!("; the cause may also be the choice at {}", others.join(", or "))),
    );
    let warning = Diagnostic::warning(WarningKind::AsymmetricChoose, message, sources, choices[0].span);
    Some(warning.with_related(sources, symmetry.span, "the symmetry").with_hint(hint))
}

fn lossy_view(outline: &Outline, found: &Divergence) -> Option<Diagnostic> {
    let (sources, view) = (&outline.model.sources, outline.model.config.view.as_ref()?);
    let message = format!(
        "The VIEW {} merges states with different futures, so a violation can be missed. \
         Of two reachable states with the same view, {}.{}",
        view.name,
        difference(found, ["the first", "the second"]),
        pair(found, ["first", "second"]),
    );
    let [first, second] = &found.states;
    let hidden = Vec::from_iter(first.iter().zip(second).filter(|(a, b)| a != b).map(|((name, _), _)| name));
    let warning = Diagnostic::warning(WarningKind::LossyView, message, sources, outline.def(view.def).span)
        .with_related(sources, view.span, "listed here")
        .with_hint(format!("add to the view what the spec reads of {}", enumeration(&hidden)));
    Some(warning)
}

fn difference(found: &Divergence, sides: [&str; 2]) -> String {
    let (one, other) = (sides[found.side], sides[1 - found.side]);
    match &found.difference {
        Difference::Step(action) => format!("{one} has a step of {action} to a state that {other} has no step to"),
        Difference::Violation(invariant) => {
            format!("{one} violates {}, and {other} does not", invariant.name.as_deref().unwrap_or("an invariant"))
        }
        Difference::Deadlock => format!("{one} is a deadlock, and {other} is not"),
    }
}

/// The two states, on lines of their own, with what they share said once.
fn pair(found: &Divergence, names: [&str; 2]) -> String {
    let [first, second] = &found.states;
    let line = |name: &str, state: &Variables, is_shared: bool| {
        let wanted = state.iter().zip(first.iter().zip(second)).filter(|(_, (a, b))| (a == b) == is_shared);
        let conjuncts = Vec::from_iter(wanted.filter_map(|((name, value), _)| {
            let text = value.as_ref()?.to_string();
            let end = text.char_indices().nth(LONGEST_VALUE).map(|(end, _)| end);
            Some(end.map_or_else(|| format!("{name} = {text}"), |end| format!("{name} = {} ...", &text[..end])))
        }));
        if conjuncts.is_empty() { String::new() } else { format!("\n    {name:>6}: {}", conjuncts.join(" /\\ ")) }
    };
    [line(names[0], first, false), line(names[1], second, false), line("both", first, true)].concat()
}
