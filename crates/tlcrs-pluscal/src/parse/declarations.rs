//! Builds the algorithm, its macros, its procedures and its processes.

use super::grammar::{Pair, Rule, child, children, required};
use super::reader::Reader;
use crate::ast::{Algorithm, Binding, Macro, Name, Process, Routine};
use crate::expr::Expr;
use crate::{Diagnostic, Fairness};

const BLOCKS: &[Rule] = &[Rule::p_block, Rule::c_block];

impl Reader<'_> {
    pub fn algorithm(mut self, whole: Pair) -> Result<Algorithm, Diagnostic> {
        let (mut variables, mut definitions) = (Vec::new(), Expr::default());
        let (mut macros, mut procedures, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
        for part in whole.clone().into_inner() {
            match part.as_rule() {
                Rule::variables => variables = self.declarations(Some(part)),
                Rule::p_define | Rule::c_define => {
                    definitions =
                        child(&part, &[Rule::expression]).map(|text| self.expression(text)).unwrap_or_default();
                }
                Rule::p_macro | Rule::c_macro => macros.push(self.macro_definition(&part)?),
                Rule::p_procedure | Rule::c_procedure => procedures.push(self.routine(&part)?),
                Rule::p_process | Rule::c_process => bodies.push(self.routine(&part)?),
                Rule::p_main | Rule::c_main => {
                    self.features.fair_body = child(&part, &[Rule::fairness]).map(|fair| self.span(&fair));
                    bodies.push(self.routine(&part)?);
                }
                _ => {}
            }
        }
        Ok(Algorithm {
            name: self.name(&required(&whole, &[Rule::name])),
            span: self.span(&whole),
            is_fair: child(&whole, &[Rule::kw_fair]).is_some(),
            variables,
            definitions,
            macros,
            procedures,
            bodies,
            features: self.features,
        })
    }

    fn declarations(&mut self, list: Option<Pair>) -> Vec<Binding> {
        let items = list.iter().flat_map(|list| children(list, &[Rule::variable, Rule::frame_variable]));
        items.map(|item| self.binding(&item)).collect()
    }

    fn macro_definition(&mut self, pair: &Pair) -> Result<Macro, Diagnostic> {
        let list = required(pair, &[Rule::macro_parameters]);
        let parameters = children(&list, &[Rule::name]).map(|name| self.name(&name)).collect();
        self.in_macro = true;
        let body = self.block(required(pair, BLOCKS), 0)?;
        self.in_macro = false;
        Ok(Macro { name: self.name(&required(pair, &[Rule::name])), parameters, body })
    }

    fn routine(&mut self, pair: &Pair) -> Result<Routine, Diagnostic> {
        let keyword = required(pair, &[Rule::kw_procedure, Rule::kw_process, Rule::kw_begin, Rule::c_block]);
        let at = self.position(&keyword);
        let identity = child(pair, &[Rule::binding]).map(|binding| self.binding(&binding));
        let name = match (&identity, child(pair, &[Rule::name])) {
            (Some(identity), _) => identity.name.clone(),
            (None, Some(name)) => self.name(&name),
            (None, None) => {
                let opening = keyword.clone().into_inner().next().unwrap_or(keyword);
                Name { text: String::new(), span: self.span(&opening) }
            }
        };
        let fairness = match child(pair, &[Rule::fairness]) {
            None => Fairness::Unfair,
            Some(fair) if child(&fair, &[Rule::plus]).is_some() => Fairness::Strong,
            Some(_) => Fairness::Weak,
        };
        let parameters = self.declarations(child(pair, &[Rule::parameters]));
        let variables = self.declarations(child(pair, &[Rule::variables, Rule::frame_variables]));
        self.mentions = Default::default();
        let body = self.block(required(pair, BLOCKS), 0)?;
        Ok(Routine {
            name,
            at,
            span: self.span(pair),
            process: identity.map(|identity| Process { is_set: identity.is_member, id: identity.value, fairness }),
            parameters,
            variables,
            body,
            mentions: std::mem::take(&mut self.mentions),
        })
    }
}
