//! The parts of a state that a formula depends on. Two states that agree in them give it one result.
//!
//! [`reads::direct`] says which variables a node reads. This narrows a whole variable down to a
//! [`Projection`] where the node above it looks at no more, as `pc[1]` looks at one entry of `pc`.
//! Any node that is not known to do so reads its variables whole.
//!
//! What an action reads of `x'` follows from the same projection of `x` and from what the assignment
//! read, so `x` and `x'` are not told apart.

use ahash::AHashSet;
use tlcrs_model::Binding;
use tlcrs_value::{Form, Value, deeper};

use crate::bags::Amended;
use crate::expr::{Binary, Binder, Bound, Expr, Input, Name, Node, Op, Pattern, Position, Unary, Update};
use crate::passes::loop_filter;
use crate::reads::{self, Inputs, variable_bit};

/// One assignment makes at most so many edits with one operator. Each later edit reads all the earlier ones.
pub const MOST_EDITS: usize = 12;

/// One part of one variable. Where a value has no such part, the whole value stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Projection<'p> {
    /// All of it.
    Whole(u32),
    /// `x[key]`
    Entry(u32, Value<'p>),
    /// `x[a][b]`: one entry of a *row*, which is a function that is itself an entry.
    Inner(u32, Value<'p>, Value<'p>),
    /// Whether it equals this value.
    Equals(u32, Value<'p>),
    /// Those of a set's elements that pass some [`ElementFilter`] of the read set.
    Elements(u32),
    /// `Len(x)`
    Length(u32),
    /// A bag's entries at the keys in [`ReadSet::probes`], and that any of those can be added to it.
    Probed(u32),
}

/// The ways of growing a variable that a read set need not take for reading all of it.
#[derive(Clone, Copy, Default)]
pub struct Growth<'a> {
    /// Whether `x' = Append(x, e)` is one.
    pub appends: bool,
    /// The variables that are taken as [bags](crate::find_bags).
    pub bags: &'a [u32],
}

/// Tells the elements of a set that can matter to a formula from those that cannot.
#[derive(Clone, Copy)]
pub enum ElementFilter<'p> {
    /// This one, as in `e \in x`.
    Only(Value<'p>),
    /// Those that are not in this set, as in `x \subseteq S`.
    Outside(Value<'p>),
    /// Those that get past so many conjuncts of a loop's condition, which read only the element.
    Passing(Name<'p>, Expr<'p>, usize),
    /// Those of which the body of a `\A`, which reads only the element, is not true.
    Failing(Name<'p>, Expr<'p>),
}

/// The way to an entry of a variable, or on to an entry of that.
#[derive(Clone, Copy)]
pub struct Path<Key> {
    /// The variable.
    pub variable: u32,
    /// The key of the entry.
    pub key: Key,
    /// The key within that entry.
    pub inner: Option<Key>,
}

/// What a pure formula depends on.
#[derive(Default)]
pub struct ReadSet<'p> {
    /// The parts that it reads. None lies within another.
    pub projections: Vec<Projection<'p>>,
    /// For each variable that it reads as [`Projection::Elements`], the elements that matter.
    pub filters: Vec<(u32, ElementFilter<'p>)>,
    /// Further entries, whose keys follow from the value of the given name.
    pub dependent: Vec<Path<Expr<'p>>>,
    /// The keys at which it uses each bag. Their values follow from the rest of the read set and the given name.
    pub probes: Vec<(u32, Expr<'p>)>,
    /// The sequences to which an action appends.
    pub appended: Vec<u32>,
    /// The bags in which it changes entries at those keys.
    pub amended: Vec<u32>,
    /// The variables that an action assigns edits of their own value, sorted.
    pub edited: Vec<u32>,
    /// Those of them in which it changes an entry of a row, and does not read the rest of that row.
    pub edited_in_rows: Vec<u32>,
    /// The variables of which a finished step is asked whether it changes them, as a [`variable_bit`] each.
    pub unchanged: u64,
}

impl<'p> ReadSet<'p> {
    /// That of a formula that is evaluated or walked, perhaps with the value of one name given.
    pub fn of(formula: Expr<'p>, position: Position, given: Option<Name<'p>>) -> Self {
        let mut analysis = Analysis { given, ..Analysis::default() };
        analysis.read(formula, position == Position::Value);
        analysis.finish()
    }

    /// That of an action whose steps are to be cached.
    pub fn of_action(action: Expr<'p>, given: Option<Name<'p>>, growth: Growth) -> Self {
        let mut analysis = Analysis { given, growth, ..Analysis::default() };
        analysis.read(action, false);
        analysis.finish()
    }

    /// That of predicates of a finished step, apart from its changes and which of them took effect.
    pub fn of_step(predicates: impl IntoIterator<Item = Expr<'p>>) -> Self {
        let mut analysis = Analysis { knows_step: true, ..Analysis::default() };
        predicates.into_iter().for_each(|predicate| analysis.test(predicate));
        analysis.finish()
    }

    /// That of several tests together.
    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        let mut analysis = Analysis::default();
        for set in sets {
            analysis.set.projections.extend(set.projections);
            analysis.set.filters.extend(set.filters);
        }
        analysis.finish()
    }
}

#[derive(Default)]
struct Analysis<'a, 'p> {
    set: ReadSet<'p>,
    growth: Growth<'a>,
    given: Option<Name<'p>>,
    knows_step: bool,
    /// The variables that some branch assigns a value which is no edit of their own.
    replaced: AHashSet<u32>,
    /// For each edit inside a row, the smallest projection that is known to hold that row.
    rows_edited: Vec<Projection<'p>>,
    /// A definition can be reached in many ways.
    visited: AHashSet<(*const Node<'p>, bool, bool)>,
}

fn variable(expr: Expr) -> Option<u32> {
    match expr.op {
        Op::Var(variable) | Op::Next(variable) => Some(variable),
        _ => None,
    }
}

fn listed_constant(expr: Expr) -> Option<Value> {
    expr.constant().filter(|value| !value.has_symbolic())
}

fn reads_only<'p>(expr: Expr<'p>, name: Name<'p>) -> bool {
    expr.reads.values().all(|input| input == Input::Name(name))
}

impl<'p> Analysis<'_, 'p> {
    fn finish(self) -> ReadSet<'p> {
        let Self { mut set, replaced, rows_edited, .. } = self;
        // Edits and a replacement cannot be told apart afterwards, unless the variable is known.
        let mixed = set.edited.iter().chain(&set.appended).filter(|variable| replaced.contains(variable));
        let is_mixed = |bag: &&u32| replaced.contains(bag) || set.edited.contains(bag) || set.appended.contains(bag);
        let mixed = mixed.chain(set.amended.iter().filter(is_mixed));
        set.projections.extend(mixed.map(|&variable| Projection::Whole(variable)));
        let mut distinct: AHashSet<_> = set.projections.iter().copied().collect();
        let all = distinct.clone();
        let is_read =
            |part| std::iter::successors(part, |it: &Projection<'p>| it.outer()).any(|own| all.contains(&own));
        set.projections.retain(|&part| !is_read(part.outer()) && distinct.remove(&part));
        set.filters.retain(|&(variable, _)| !is_read(Some(Projection::Whole(variable))));
        set.probes.retain(|&(variable, _)| !is_read(Some(Projection::Whole(variable))));
        for grown in [&mut set.amended, &mut set.appended] {
            grown.retain(|&variable| !is_read(Some(Projection::Whole(variable))));
        }
        set.dependent.retain(|path| !is_read(Some(row_of(path))));
        set.edited_in_rows =
            rows_edited.into_iter().filter(|&row| !is_read(Some(row))).map(Projection::variable).collect();
        set.edited.sort_unstable();
        set
    }

    fn note(&mut self, projection: Projection<'p>) {
        self.set.projections.push(projection);
    }

    fn note_elements(&mut self, variable: u32, filter: ElementFilter<'p>) {
        self.note(Projection::Elements(variable));
        self.set.filters.push((variable, filter));
    }

    fn test(&mut self, expr: Expr<'p>) {
        self.read(expr, true);
    }

    /// `tested` says that the expression is only evaluated, so that `x' = e` compares and does not assign.
    fn read(&mut self, expr: Expr<'p>, tested: bool) {
        let tested = tested || expr.is_test(Position::Action);
        if expr.reads.reads_state() && self.visited.insert((expr, tested, self.given.is_some())) {
            let outer = self.given;
            // Where the given name is not free, a binder may give it another meaning.
            self.given = outer.filter(|name| expr.reads.inputs.contains(&Input::Name(name)) && !rebinds(expr, name));
            deeper(|| {
                if !self.narrowed(expr, tested) {
                    self.in_full(expr, tested)
                }
            });
            self.given = outer;
        }
    }

    /// Notes what a node reads itself, whole, and goes on to its operands.
    fn in_full(&mut self, expr: Expr<'p>, tested: bool) {
        let mut inputs = Inputs::new();
        reads::direct(&expr.op, &mut inputs);
        for input in inputs {
            match input {
                Input::Var(variable) | Input::Next(variable) => self.note(Projection::Whole(variable)),
                Input::Def(def) => self.read(def.body, tested),
                Input::Name(_) => {}
            }
        }
        // An operand counts as walked only where the walker is known to go on in it.
        let is_walked = |child: Expr<'p>| match expr.op {
            Op::And(_) | Op::Or(_) | Op::Let(..) => true,
            Op::Implies(condition, _) | Op::If(condition, ..) => !std::ptr::eq(child, condition),
            Op::Case(arms, _) => arms.iter().all(|arm| !std::ptr::eq(child, arm.0)),
            Op::Bind(binder) | Op::ApplyAt(binder, _) => std::ptr::eq(child, binder.body),
            _ => false,
        };
        expr.op.for_each_child(|child| self.read(child, tested || !is_walked(child)));
    }

    /// Notes what a node reads, and says so, if it is known to read less than its variables whole.
    fn narrowed(&mut self, expr: Expr<'p>, tested: bool) -> bool {
        use Binary::{Equal, In, Index, SubsetEq};
        match expr.op {
            Op::Binary(Equal, &Node { op: Op::Next(variable), .. }, value) if !tested => self.assign(variable, value),
            // The walker says so at run time if it has to compare one of them after all.
            Op::UnchangedVars(_) if !tested => {}
            Op::UnchangedVars(variables) if self.knows_step => {
                variables.iter().for_each(|&variable| self.set.unchanged |= variable_bit(variable));
            }
            Op::Binary(Index, bag, key) | Op::Binary(In, key, &Node { op: Op::Unary(Unary::Domain, bag), .. })
                if let Some(amended) = self.amended(bag, Some(key)) =>
            {
                self.probe(amended);
            }
            _ if let Some(&[&Node { op: Op::Var(variable), .. }]) = expr.native("Len") => {
                self.note(Projection::Length(variable));
            }
            Op::Binary(Index, function, key) if let Some(variable) = variable(function) => {
                self.entry(variable, key, None)
            }
            Op::Binary(Index, &Node { op: Op::Binary(Index, function, key), .. }, inner)
                if let Some(variable) = variable(function) =>
            {
                self.entry(variable, key, Some(inner));
            }
            Op::Binary(SubsetEq, &Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(set), .. })
                if set.is_set() =>
            {
                self.note_elements(variable, ElementFilter::Outside(set));
            }
            Op::Binary(In, &Node { op: Op::Var(variable), .. }, &Node { op: Op::Const(sets), .. })
                if sets.form() == Some(Form::PowerSet) =>
            {
                self.note_elements(variable, ElementFilter::Outside(sets.items()[0]));
            }
            Op::Binary(In, element, set)
                if let Some((variable, element)) = variable(set).zip(listed_constant(element)) =>
            {
                self.note_elements(variable, ElementFilter::Only(element));
            }
            Op::Binary(Equal, a, b)
                if let Some((variable, value)) = variable(a).zip(listed_constant(b))
                    && (matches!(a.op, Op::Var(_)) || self.knows_step && value.is_scalar()) =>
            {
                self.note(Projection::Equals(variable, value));
            }
            Op::Bind(binder) if let Some((variable, filter)) = ElementFilter::of_loop(binder, tested) => {
                self.note_elements(variable, filter);
                self.read(binder.body, tested);
            }
            _ => return false,
        }
        true
    }

    /// A bag but for some entries, with one more key at which it is used, if every key can be evaluated by itself.
    fn amended(&self, bag: Expr<'p>, key: Option<Expr<'p>>) -> Option<Amended<'p>> {
        let is_bag = |variable| self.growth.bags.contains(&variable);
        let mut amended = bag.reads.variables().any(is_bag).then(|| Amended::of(bag))??;
        amended.keys.extend(key);
        let is_at_hand = |input| match input {
            Input::Var(variable) => !is_bag(variable),
            Input::Name(name) => self.given == Some(name),
            Input::Next(_) | Input::Def(_) => false,
        };
        (is_bag(amended.variable) && amended.keys.iter().all(|key| key.reads.values().all(is_at_hand)))
            .then_some(amended)
    }

    fn probe(&mut self, Amended { variable, keys, operands, .. }: Amended<'p>) {
        self.note(Projection::Probed(variable));
        for &key in &keys {
            if !self.set.probes.iter().any(|&(own, known)| own == variable && is_same_key(known, key)) {
                self.set.probes.push((variable, key));
            }
        }
        keys.into_iter().chain(operands).for_each(|part| self.test(part));
    }

    /// Whether a key is known before the formula runs.
    fn is_known(&self, key: Expr<'p>) -> bool {
        listed_constant(key).is_some() || self.given.is_some_and(|name| reads_only(key, name))
    }

    fn entry(&mut self, variable: u32, key: Expr<'p>, inner: Option<Expr<'p>>) {
        let path = Path { variable, key, inner: inner.filter(|inner| self.is_known(inner)) };
        match (listed_constant(key), path.inner.map(listed_constant)) {
            _ if !self.is_known(key) => self.note(Projection::Whole(variable)),
            (Some(key), None) => self.note(Projection::Entry(variable, key)),
            (Some(key), Some(Some(inner))) => self.note(Projection::Inner(variable, key, inner)),
            _ => self.set.dependent.push(path),
        }
        [key].into_iter().chain(inner).for_each(|key| self.test(key));
    }

    /// The right side of `variable' = value`, in the forms that the interpreter turns into edits.
    fn assign(&mut self, variable: u32, value: Expr<'p>) {
        match value.op {
            Op::If(condition, a, b) => {
                self.test(condition);
                [a, b].into_iter().for_each(|arm| deeper(|| self.assign(variable, arm)));
            }
            Op::Let(_, body) => self.assign(variable, body),
            _ if let Some(amended) = self.amended(value, None).filter(|it| it.variable == variable) => {
                self.set.amended.push(variable);
                self.probe(amended);
            }
            _ if let Some(items) = appended(variable, value).filter(|_| self.growth.appends) => {
                self.set.appended.push(variable);
                self.note(Projection::Length(variable));
                items.into_iter().for_each(|item| self.test(item));
            }
            _ if is_edit_of(variable, value) => self.edit(variable, value),
            _ => {
                self.replaced.insert(variable);
                self.test(value);
            }
        }
    }

    fn edit(&mut self, variable: u32, value: Expr<'p>) {
        match value.op {
            Op::Except(_, updates) => updates.iter().for_each(|update| self.update(variable, update)),
            Op::Binary(_, _, other) => {
                self.note(Projection::Elements(variable));
                self.test(other);
            }
            _ => {}
        }
        match edited(value) {
            Some(base) => deeper(|| self.edit(variable, base)),
            None => self.set.edited.push(variable),
        }
    }

    fn update(&mut self, variable: u32, update: &Update<'p>) {
        let (key, rest) = update.path.split_first().expect("an update has a key");
        match updates_of_row(variable, update) {
            Some(own) => own.iter().for_each(|own| self.update_at(variable, key, own.path, own.value)),
            None => self.update_at(variable, key, rest, update.value),
        }
    }

    fn update_at(&mut self, variable: u32, key: Expr<'p>, rest: &[Expr<'p>], value: Expr<'p>) {
        let inner = rest.first().copied();
        if inner.is_some() {
            self.rows_edited.push(row_of(&Path { variable, key, inner }));
        }
        self.entry(variable, key, inner);
        rest.iter().chain([&value]).for_each(|part| self.test(part));
    }
}

fn rebinds<'p>(expr: Expr<'p>, name: Name<'p>) -> bool {
    matches!(expr.op, Op::Bind(binder) | Op::ApplyAt(binder, _) if binder.bounds.iter().any(|it| it.pattern.names().contains(&name)))
}

/// The smallest projection that is known to hold the entry at a path's first key.
fn row_of<'p>(path: &Path<Expr<'p>>) -> Projection<'p> {
    listed_constant(path.key).map_or(Projection::Whole(path.variable), |key| Projection::Entry(path.variable, key))
}

/// The inner updates of `![a] = [@ EXCEPT …]` or `![a] = [x[a] EXCEPT …]`, if they are all that it does.
fn updates_of_row<'p>(variable: u32, update: &Update<'p>) -> Option<&'p [Update<'p>]> {
    let (&[key], Op::Except(row, updates)) = (update.path, update.value.op) else {
        return None;
    };
    let is_own_row = match row.op {
        Op::Local(name) => name == update.old,
        Op::Binary(Binary::Index, &Node { op: Op::Var(own), .. }, index) => own == variable && is_same_key(key, index),
        _ => false,
    };
    let reads_row = |part: &Expr<'p>| part.reads.inputs.contains(&Input::Name(update.old));
    (is_own_row && !updates.iter().any(|own| own.path.iter().chain([&own.value]).any(reads_row))).then_some(updates)
}

fn is_same_key<'p>(a: Expr<'p>, b: Expr<'p>) -> bool {
    match (a.op, b.op) {
        (Op::Const(a), Op::Const(b)) => a == b,
        (Op::Local(a), Op::Local(b)) => a == b,
        (Op::Ref(a), Op::Ref(b)) => a.name == b.name,
        (Op::Binary(Binary::Index, a, field), Op::Binary(Binary::Index, b, other)) => {
            is_same_key(a, b) && is_same_key(field, other)
        }
        _ => std::ptr::eq(a, b),
    }
}

/// What an expression puts after the end of a variable, if that is all that it does.
fn appended(variable: u32, mut value: Expr) -> Option<Vec<Expr>> {
    let mut items = Vec::new();
    while let Some(&[sequence, item]) = value.bare().native("Append").or(value.bare().native("\\o")) {
        items.push(item);
        value = sequence;
    }
    (matches!(value.op, Op::Var(own) if own == variable) && !items.is_empty()).then_some(items)
}

/// The set or function of which an expression changes a little, if it is of such a form.
fn edited(value: Expr) -> Option<Expr> {
    use Binary::{Difference, Insert, Remove, Union};
    match value.op {
        Op::Except(base, updates) if updates.len() <= MOST_EDITS => Some(base),
        Op::Binary(Insert | Remove | Union | Difference, base, _) | Op::Let(_, base) => Some(base),
        _ => None,
    }
}

fn is_edit_of(variable: u32, value: Expr) -> bool {
    let base = std::iter::successors(Some(value), |value| edited(value)).last();
    base.is_some_and(|base| matches!(base.op, Op::Var(own) if own == variable))
}

impl<'p> ElementFilter<'p> {
    /// The variable that a loop goes through, and which of its elements can matter. Unless the loop is
    /// only `tested`, an element also matters if the body branches on it.
    pub fn of_loop(binder: &Binder<'p>, tested: bool) -> Option<(u32, Self)> {
        let &[Bound { pattern: Pattern::Name(name), domain, .. }] = binder.bounds else {
            return None;
        };
        let variable = variable(domain)?;
        if binder.form == Binding::ForAll
            && reads_only(binder.body, name)
            && (tested || binder.body.is_test(Position::Action))
        {
            return Some((variable, Self::Failing(name, binder.body)));
        }
        let condition = loop_filter::condition(binder)?;
        let conjuncts = if let Op::And(items) = condition.op { items } else { &[condition][..] };
        let count = conjuncts.iter().take_while(|test| reads_only(test, name)).count();
        (count > 0).then_some((variable, Self::Passing(name, condition, count)))
    }
}

impl PartialEq for ElementFilter<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Only(a), Self::Only(b)) | (Self::Outside(a), Self::Outside(b)) => a == b,
            (Self::Passing(_, a, _), Self::Passing(_, b, _)) | (Self::Failing(_, a), Self::Failing(_, b)) => {
                std::ptr::eq(a, b)
            }
            _ => false,
        }
    }
}

impl<'p> Projection<'p> {
    /// The variable that it is a part of.
    pub fn variable(self) -> u32 {
        match self {
            Self::Whole(variable) | Self::Elements(variable) | Self::Length(variable) | Self::Probed(variable) => {
                variable
            }
            Self::Entry(variable, _) | Self::Inner(variable, ..) | Self::Equals(variable, _) => variable,
        }
    }

    /// The key of the one entry that it lies in, if it does.
    pub fn key(self) -> Option<Value<'p>> {
        match self {
            Self::Entry(_, key) | Self::Inner(_, key, _) => Some(key),
            _ => None,
        }
    }

    /// The next larger projection, which tells all that this one does.
    fn outer(self) -> Option<Self> {
        match self {
            Self::Whole(_) => None,
            Self::Inner(variable, key, _) => Some(Self::Entry(variable, key)),
            _ => Some(Self::Whole(self.variable())),
        }
    }
}
