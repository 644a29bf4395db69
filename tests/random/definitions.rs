//! Random definitions, for a module or a LET: values, operators, and recursions of several forms.

use std::rc::Rc;

use crate::scope::{Level, Scope};
use crate::types::KEYS;
use crate::types::Type::{self, *};

impl Scope<'_> {
    /// The text of a few definitions, and the scope that has them.
    pub fn definitions(&self) -> (String, Self) {
        let mut scope = self.clone();
        let mut define = || {
            let (text, after) = scope.below().definition();
            scope = after.at_depth(self.depth);
            text
        };
        let texts = [self.dice.maybe(4, &mut define), Some(self.dice.part(define))];
        (texts.into_iter().flatten().collect::<Vec<_>>().join(" "), scope)
    }

    /// The text of a definition, and the scope that has it.
    pub fn definition(&self) -> (String, Self) {
        let of = self.result_type();
        self.dice.part(|| match self.dice.below(8) {
            0..=4 => {
                let (name, inside) = self.reserve();
                let is_call = self.leans(self.style.recursive);
                let body = if is_call { inside.call_of_new_operator(&of) } else { inside.mixture(&of) };
                (format!("{name} == {body}"), inside.with(&name, &[], &of, self.level()))
            }
            5 if of.is_finite() => self.recursive_function(&of),
            _ => self.operator_definition(&of),
        })
    }

    /// `LET Op(…) == … IN Op(…)`
    pub fn call_of_new_operator(&self, wanted: &Type) -> String {
        let (definition, body) = self.dice.part(|| self.below().operator_definition(wanted));
        let operator = body.names.last().expect("it was just defined");
        format!("(LET {definition} IN {})", body.at_depth(self.depth).mention(operator))
    }

    /// An operator to pass as an argument.
    pub fn operator(&self, param: &Type, result: &Type) -> String {
        let named = self.name(|name| {
            name.text.ends_with('(') && !name.primes && name.params == [param.clone()] && name.of == *result
        });
        match named.filter(|_| self.dice.below(4) > 0) {
            Some(name) => name.text.trim_end_matches('(').into(),
            None => {
                let (name, body) = self.parameter(param);
                format!("LAMBDA {name} : {}", body.mixture(result))
            }
        }
    }

    /// The type of a definition, which need not be finite.
    fn result_type(&self) -> Type {
        self.dice.part(|| match (self.leans(self.style.lazy), self.dice.below(3)) {
            (false, _) => self.parameter_type(),
            (true, 0) => Stream(Int.into()),
            (true, 1) => Stream(self.some_type().into()),
            (true, _) => Ints,
        })
    }

    fn parameter_type(&self) -> Type {
        self.dice.part(|| match self.dice.below(12) {
            0 | 1 => Int,
            2 | 3 => Bool,
            4 | 8 | 9 if self.level() == Level::Action => Bool,
            5 | 6 => self.dice.pick(&[Int.set(), Index.to(&Int), Msg, Int.seq()]),
            7 => self.dice.pick(&[Stream(Int.into()), Ints]),
            _ => self.some_type(),
        })
    }

    fn operator_definition(&self, of: &Type) -> (String, Self) {
        if self.leans(self.style.recursive) { self.recursive_operator(of) } else { self.plain_operator(of) }
    }

    fn plain_operator(&self, of: &Type) -> (String, Self) {
        let dice = self.dice;
        let (name, outside) = self.reserve();
        let primes = self.may_prime && dice.one_in(2);
        let param_type = || match !primes && dice.one_in(5) {
            true => Operator(self.some_type().into(), self.some_type().into()),
            false => self.parameter_type(),
        };
        let params = dice.several(1, 2, param_type);
        let (heads, mut inside) = outside.parameters(&params);
        if primes {
            inside.names.iter_mut().rev().take(params.len()).for_each(|param| Rc::make_mut(param).level = Level::State);
        }
        let mut after = outside.with(&format!("{name}("), &params, of, self.level());
        Rc::make_mut(after.names.last_mut().expect("it was just added")).primes = primes;
        (format!("{name}({}) == {}", heads.join(", "), inside.mixture(of)), after)
    }

    /// What stands in the head of a definition for each parameter, and the scope of its body.
    fn parameters(&self, types: &[Type]) -> (Vec<String>, Self) {
        let (mut heads, mut inside) = (Vec::new(), self.clone());
        for of in types {
            let (name, scope) = inside.parameter(of);
            heads.push(if matches!(of, Operator(..)) { format!("{name}(_)") } else { name });
            inside = scope;
        }
        (heads, inside)
    }

    /// A recursion down a number, a set or a sequence, which may carry more parameters along.
    fn recursive_operator(&self, of: &Type) -> (String, Self) {
        let dice = self.dice;
        let (name, outside) = self.reserve();
        let key = dice.pick(&KEYS);
        let shrinking = dice.pick(&[Int, Int, key.set(), key.seq()]);
        let params = [vec![shrinking.clone()], dice.several(1, 2, || self.parameter_type())].concat();
        let (heads, inside) = outside.parameters(&params);
        let whole = &heads[0];
        let (is_done, first, rest) = match shrinking {
            Set(_) => {
                (format!("{whole} = {{}}"), Some(format!("Pick({whole})")), format!("{whole} \\ {{Pick({whole})}}"))
            }
            Seq(_) => (format!("{whole} = <<>>"), Some(format!("Head({whole})")), format!("Tail({whole})")),
            _ => (format!("{whole} = 0"), None, format!("{whole} - 1")),
        };
        let going = first.map_or(inside.clone(), |first| inside.with(&first, &[], &key, inside.level()));
        let carried = |(head, of): (&String, &Type)| dice.maybe(3, || going.below().of(of)).unwrap_or(head.clone());
        let arguments: Vec<_> = [rest].into_iter().chain(heads.iter().zip(&params).skip(1).map(carried)).collect();
        let call = format!("{name}({})", arguments.join(", "));
        let step = dice.maybe(2, || going.step(&call, of)).unwrap_or(call);
        // Half of the results depend on the parameters alone.
        let mut ending = inside.clone();
        if dice.one_in(2) {
            ending.names.drain(..ending.names.len() - (params.len() - 1));
        }
        let base = dice.part(|| if of.is_finite() { ending.mixture(of) } else { ending.literal(of) });
        let blanks = vec!["_"; params.len()].join(", ");
        let head = format!("RECURSIVE {name}({blanks}) {name}({})", heads.join(", "));
        let after = outside.with(&format!("{name}("), &params, of, self.level());
        (format!("{head} == IF {is_done} THEN {base} ELSE {step}"), after)
    }

    fn recursive_function(&self, of: &Type) -> (String, Self) {
        let (name, outside) = self.reserve();
        let (n, inside) = outside.safe().bind(&Int);
        let (domain, own) = self.dice.pick(&[("0..2", Int.to(of)), ("Nat", Stream(of.clone().into()))]);
        let (base, step) = (inside.of(of), inside.step(&format!("{name}[{n} - 1]"), of));
        let text = format!("{name}[{n} \\in {domain}] == IF {n} = 0 THEN {base} ELSE {step}");
        (text, outside.with(&name, &[], &own, self.level()))
    }

    /// What one level of a recursion makes of the result of the next.
    fn step(&self, call: &str, of: &Type) -> String {
        // The call may bind the names that were free where it was drawn.
        let (name, body) = self.skip_names().parameter(of);
        let result =
            self.dice.part(|| if self.dice.one_in(2) { body.edit(name.clone(), of) } else { body.mixture(of) });
        format!("(LET {name} == {call} IN {result})")
    }
}
