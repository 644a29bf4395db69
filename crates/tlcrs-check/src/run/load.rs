//! From sources to a model.

use tlcrs_eval::{Fault, Store};
use tlcrs_model::{Body, Model, Spec as Modules};
use tlcrs_system::Checker;

use crate::failure::Stage;
use crate::{Failure, Options, Spec, Value};

/// [`parse`], then [`configure`].
pub fn load(spec: &Spec) -> Result<Model, Failure> {
    configure(parse(spec)?, spec)
}

/// Reads the root module and all that it uses, and makes the semantic checks.
pub fn parse(spec: &Spec) -> Result<Modules, Failure> {
    Modules::load(&spec.sources, &spec.root).map_err(|failure| Failure::from_load(&failure))
}

/// Reads the config and binds the modules to it.
pub fn configure(mut modules: Modules, spec: &Spec) -> Result<Model, Failure> {
    let config = modules.read_config(spec.config.as_deref());
    config.and_then(|config| modules.bind(&config, &spec.extras)).map_err(|failure| Failure::from_load(&failure))
}

/// The value of a constant expression, in the scope of the spec's root module if it has one. Only
/// a config that the spec names is read.
pub fn evaluate(
    expression: &str,
    spec: &Spec,
    options: &Options,
    print: &(dyn Fn(&str) + Sync),
) -> Result<Value, Failure> {
    let bind = || {
        let mut modules = match spec.root.as_os_str().is_empty() {
            true => Modules::prelude(&spec.sources)?,
            false => Modules::load(&spec.sources, &spec.root)?,
        };
        let config = match &spec.config {
            Some(path) => modules.read_config(Some(path))?,
            None => Default::default(),
        };
        modules.bind_expression(&config, &spec.extras, expression)
    };
    let (model, definition) = bind().map_err(|failure| Failure::from_load(&failure))?;
    let Body::Expr(body) = &model.defs[definition.index()].body else {
        unreachable!("an expression is bound as a plain definition");
    };
    let (settings, store) = (super::settings(&model, options), Store::default());
    Checker::new(&model, &settings, &store, print).and_then(|checker| checker.evaluate(body)).map_err(|fault| {
        match fault {
            Fault::Error(error) => Failure::from_eval(&error, Stage::Outside, &model.sources),
            Fault::Violation(_) => Failure::other("the expression is false"),
        }
    })
}
