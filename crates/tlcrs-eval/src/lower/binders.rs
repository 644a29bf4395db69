//! Lowers the forms that bind variables, and unrolls quantifiers over small constant sets.

use tlcrs_model::{self as model, Binding, Expr, Pattern, Span};
use tlcrs_value::{Form, Kind, Value};

use super::scope::{Meaning, Name, Site};
use super::{Compiler, screen};
use crate::ErrorKind;
use crate::code::{Binder, Bound, Code, Op};
use crate::machine::size_bound;

/// A quantifier is unrolled if it has at most so many instances, of at most so many nodes in all.
const MOST_INSTANCES: usize = 32;
const MOST_UNROLLED_NODES: usize = 4_000;
/// A body that proves too large is lowered again for each quantifier around it that was on trial.
const MOST_NESTED_TRIALS: usize = 12;
/// A constant described set is listed at load time up to this size.
const LISTED_DOMAIN: f64 = 65_536.0;

pub(crate) type Entries<'p> = Vec<(Name, Meaning<'p>)>;

impl<'p> Compiler<'p> {
    pub(super) fn bind(
        &mut self,
        form: Binding,
        bounds: &'p [model::Bound],
        body: &'p Expr,
        deferred: bool,
        span: Span,
        site: &Site<'p>,
    ) -> Code<'p> {
        let quantifier = matches!(form, Binding::ForAll | Binding::Exists);
        let site = if quantifier { site.clone() } else { site.operand() };
        let op = match self.domains(form, bounds, &site) {
            Ok(domains) => {
                if quantifier && let Some(instances) = self.unrolled(bounds, &domains, body, &site) {
                    return self.junction(form == Binding::ForAll, instances, span, &site);
                }
                Op::Bind(self.binder_over(form, bounds, &domains, body, deferred, &site))
            }
            Err(failure) => failure,
        };
        self.node(op, span, &site)
    }

    /// The binder, or the failure that stands for it.
    pub(super) fn binder(
        &mut self,
        form: Binding,
        bounds: &'p [model::Bound],
        body: &'p Expr,
        deferred: bool,
        site: &Site<'p>,
    ) -> Result<&'p Binder<'p>, Op<'p>> {
        let domains = self.domains(form, bounds, site)?;
        Ok(self.binder_over(form, bounds, &domains, body, deferred, site))
    }

    fn domains(&mut self, form: Binding, bounds: &'p [model::Bound], site: &Site<'p>) -> Result<Vec<Code<'p>>, Op<'p>> {
        let lower = |bound: &'p model::Bound| {
            let Some(domain) = &bound.domain else {
                let message = "This variable has no bound, so there is no set to go through. \
                               Write `x \\in S`, or give the definition a model value in the config.";
                return Err(self.failure(ErrorKind::Ordinary, message));
            };
            let domain = self.lower(domain, &site.operand());
            Ok(self.listed_early(form, domain, site))
        };
        bounds.iter().map(lower).collect()
    }

    fn listed_early(&mut self, form: Binding, domain: Code<'p>, site: &Site<'p>) -> Code<'p> {
        let Some(set) = domain.constant().filter(|&set| self.optimise && size_bound(set) <= LISTED_DOMAIN) else {
            return domain;
        };
        // Over a described set, these two put off what they cannot compute; over a listed one, not.
        let may_defer = matches!(form, Binding::Filter | Binding::Function);
        if set.form().is_none_or(|described| may_defer && described != Form::Interval) {
            return domain;
        }
        match self.ahead_of_time(|machine| machine.listed(set)) {
            Some(listed) => self.node(Op::Const(listed), domain.facts.span, site),
            None => domain,
        }
    }

    fn binder_over(
        &mut self,
        form: Binding,
        bounds: &'p [model::Bound],
        domains: &[Code<'p>],
        body: &'p Expr,
        deferred: bool,
        site: &Site<'p>,
    ) -> &'p Binder<'p> {
        let mut entries = Vec::new();
        let mut lowered = Vec::new();
        for (bound, &domain) in bounds.iter().zip(domains) {
            let (locals, tuple) = match &bound.pattern {
                Pattern::Name(local) => (std::slice::from_ref(local), None),
                Pattern::Tuple(locals) => (&locals[..], Some(locals.len() as u32)),
            };
            let slot = site.layout.reserve(locals.len() as u32);
            entries.extend((slot..).zip(locals).map(|(slot, &local)| (Name::Local(local), Meaning::Slot(slot))));
            lowered.push(Bound { slot, tuple, domain, screen: None });
        }
        let body = self.lower(body, &site.extend(entries));
        if let (true, [only]) = (self.optimise, &mut lowered[..]) {
            only.screen = screen::of(form, only, body).map(|screen| &*self.memory.alloc(screen));
        }
        let product = constants(domains)
            .filter(|sets| self.optimise && form == Binding::Function && sets.len() > 1)
            .and_then(|sets| self.ahead_of_time(|machine| Ok(machine.product_of(None, &sets))));
        self.memory.alloc(Binder { form, bounds: self.memory.alloc_slice_copy(&lowered), body, deferred, product })
    }

    fn unrolled(
        &mut self,
        bounds: &'p [model::Bound],
        domains: &[Code<'p>],
        body: &'p Expr,
        site: &Site<'p>,
    ) -> Option<Vec<Code<'p>>> {
        let instances = instances(bounds, &constants(domains)?, MOST_INSTANCES);
        let instances = instances.filter(|_| self.has_room() && self.unrolling < MOST_NESTED_TRIALS)?;
        let (count, start) = (instances.len(), self.nodes);
        let mut codes = Vec::with_capacity(count);
        for entries in instances {
            let on_trial = codes.is_empty() && count > 1;
            self.unrolling += usize::from(on_trial);
            codes.push(self.lower(body, &site.extend(entries)));
            self.unrolling -= usize::from(on_trial);
            if on_trial && (self.nodes - start) * count > MOST_UNROLLED_NODES {
                return None;
            }
        }
        Some(codes)
    }
}

fn constants(codes: &[Code]) -> Option<Vec<Value>> {
    codes.iter().map(|code| code.constant()).collect()
}

/// Each binding of the variables to elements of these permanent sets, the first varying fastest.
/// Nothing if there are too many, if a set is not listed, or if an element does not fit its pattern.
pub(crate) fn instances<'p>(bounds: &[model::Bound], sets: &[Value], most: usize) -> Option<Vec<Entries<'p>>> {
    let size = |set: &Value| (set.kind() == Kind::Set).then(|| set.items().len());
    let count = sets.iter().try_fold(1usize, |count, set| count.checked_mul(size(set)?))?;
    let instance = |mut number: usize| {
        let mut entries = Vec::new();
        for (bound, set) in bounds.iter().zip(sets) {
            let element = set.items()[number % set.items().len()];
            number /= set.items().len();
            let (locals, values) = match &bound.pattern {
                Pattern::Name(local) => (std::slice::from_ref(local), &[element][..]),
                Pattern::Tuple(locals) if element.kind() == Kind::Tuple => (&locals[..], element.items()),
                Pattern::Tuple(_) => return None,
            };
            let pairs = (locals.len() == values.len()).then(|| locals.iter().zip(values))?;
            entries.extend(pairs.map(|(&local, &value)| (Name::Local(local), Meaning::Const(value))));
        }
        Some(entries)
    };
    (count <= most).then(|| (0..count).map(instance).collect())?
}
