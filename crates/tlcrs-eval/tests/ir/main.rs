//! Tests of `tlcrs-ir`, which are here because some passes need an interpreter.
//! `cargo insta review` accepts changed snapshots.

mod increments;
mod passes;
mod read_sets;
mod structures;
mod validator;

use std::cell::Cell;
use std::path::Path;

use tlcrs_eval::{Compiler, Context, Store};
use tlcrs_ir::scope::Piece;
use tlcrs_ir::{Builder, Expr, Optimisations, Position};
use tlcrs_library::Settings;
use tlcrs_model::{Body, Extras, Model, Sources, Spec};

/// A formula on its way through the passes.
struct Formula<'b, 'p> {
    build: &'b Builder<'p>,
    model: &'p Model,
    lowered: Expr<'p>,
    optimised: Expr<'p>,
}

/// Compiles a formula about the variables `f`, `s`, `x` and `y`, which may use these definitions.
fn compile<T>(
    definitions: &str,
    formula: &str,
    position: Position,
    optimisations: Optimisations,
    inspect: impl FnOnce(Formula<'_, '_>) -> T,
) -> T {
    let header =
        "---- MODULE M ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\nVARIABLES f, s, x, y\nIdle == FALSE";
    let text = format!("{header}\n{definitions}\nFormula == {formula}\n====");
    let sources = Sources::in_memory().with_text("M.tla", text).with_text("M.cfg", "INIT Idle NEXT Idle");
    let mut spec = Spec::load(&sources, Path::new("M.tla")).unwrap();
    let config = spec.read_config(None).unwrap();
    let (model, store) = (spec.bind(&config, &Extras::default()).unwrap(), Store::default());
    let def = model.defs.iter().find(|def| def.name == "Formula").unwrap();
    let Body::Expr(body) = &def.body else { panic!("it is an ordinary definition") };

    let settings = Settings { optimisations, ..Settings::default() };
    let mut compiler = Compiler::new(&Context::new(&model, &settings, &store, &|_| {}));
    let lowered = Cell::new(None);
    let root = compiler.root_with(position, |lowering| {
        let expr = lowering.lower(&Piece::new(body));
        lowered.set(Some(expr));
        expr
    });
    inspect(Formula { build: compiler.build(), model: &model, lowered: lowered.get().unwrap(), optimised: root.expr() })
}
