//! Checks that an expression can be run: every name is bound before it is read.

use tlcrs_value::deeper;

use crate::expr::{Binder, Expr, Label, Name, Op};

/// Says what is wrong with an expression, if anything is, where only `params` are bound around it.
/// It goes by the tree itself, and not by what the nodes say that they read.
pub fn validate<'p>(expr: Expr<'p>, params: &[Name<'p>]) -> Result<(), String> {
    let mut validator = Validator { bound: params.iter().map(|name| name.id).collect(), fault: None };
    validator.check(expr);
    validator.fault.map_or(Ok(()), Err)
}

struct Validator {
    bound: Vec<u32>,
    fault: Option<String>,
}

impl Validator {
    fn require(&mut self, name: &Label) {
        if self.fault.is_none() && !self.bound.iter().rev().any(|&id| id == name.id) {
            self.fault = Some(format!("{}_{} is read outside its scope", name.text, name.id));
        }
    }

    fn check(&mut self, expr: Expr) {
        let outer = self.bound.len();
        deeper(|| match expr.op {
            Op::Local(name) | Op::Param(name) => self.require(name),
            Op::Ref(def) => self.require(&def.name),
            Op::Let(defs, body) => {
                for def in defs {
                    self.check(def.body);
                    self.bound.push(def.name.id);
                }
                self.check(body);
            }
            Op::Bind(binder) => self.binder(binder),
            Op::ApplyAt(binder, key) => {
                self.check(key);
                self.binder(binder);
            }
            Op::Except(function, updates) => {
                self.check(function);
                for update in updates {
                    update.path.iter().for_each(|key| self.check(key));
                    self.bound.push(update.old.id);
                    self.check(update.value);
                    self.bound.pop();
                }
            }
            Op::Call(function, args) if args.len() != function.params.len() => {
                self.fault = Some(format!("{} is called with {} arguments", function.name.text, args.len()));
            }
            op => {
                if let Op::CallParam(name, _) = op {
                    self.require(name);
                }
                op.for_each_child(|child| self.check(child));
            }
        });
        self.bound.truncate(outer);
    }

    fn binder(&mut self, binder: &Binder) {
        binder.bounds.iter().for_each(|bound| self.check(bound.domain));
        self.bound.extend(binder.bounds.iter().flat_map(|bound| bound.pattern.names()).map(|name| name.id));
        self.check(binder.body);
    }
}
