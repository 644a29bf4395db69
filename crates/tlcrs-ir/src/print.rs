//! Writes an expression as text, for `--emit ir` and for tests.
//!
//! A node is `(operator operand …)`, on one line if that is short and otherwise with an operand on each.

use ahash::AHashMap;
use tlcrs_model::Model;
use tlcrs_value::deeper;

use crate::expr::{Binary, Binder, Expr, Label, List, Name, Op, Pattern};

const WIDTH: usize = 100;
/// Deeper nodes are indented no further, so that the text grows in proportion.
const DEEPEST_INDENT: usize = 60;

/// The text of an expression in which these names are bound.
pub fn print<'p>(model: &Model, params: &[Name<'p>], expr: Expr<'p>) -> String {
    let mut printer = Printer { model, spellings: AHashMap::new(), uses: AHashMap::new() };
    params.iter().for_each(|name| drop(printer.name(name)));
    printer.expr(expr, 0)
}

struct Printer<'m, 'p> {
    model: &'m Model,
    spellings: AHashMap<u32, String>,
    /// How many names have each text.
    uses: AHashMap<&'p str, usize>,
}

impl<'p> Printer<'_, 'p> {
    /// Names with the same text are told apart as `x`, `x#2` and so on.
    fn name(&mut self, name: &Label<'p>) -> String {
        let spell = || match self.uses.entry(name.text).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => name.text.to_owned(),
            uses => format!("{}#{uses}", name.text),
        };
        self.spellings.entry(name.id).or_insert_with(spell).clone()
    }

    fn variable(&self, variable: u32) -> &str {
        &self.model.variables[variable as usize].name
    }

    fn pattern(&mut self, pattern: Pattern<'p>) -> String {
        match pattern {
            Pattern::Name(name) => self.name(name),
            Pattern::Tuple(parts) => {
                format!("<<{}>>", Vec::from_iter(parts.iter().map(|&it| self.pattern(it))).join(", "))
            }
        }
    }

    fn binder(&mut self, binder: &Binder<'p>) -> String {
        let patterns: Vec<_> = binder.bounds.iter().map(|bound| self.pattern(bound.pattern)).collect();
        let filter = binder.bounds[0].filter.map_or(String::new(), |filter| {
            let count = filter.count.map(|(bag, order, limit)| format!(" {} {order:?} {limit}", self.variable(bag)));
            let field = filter.field.map(|(field, wanted)| format!(" {field} = {}", self.expr(wanted, 0)));
            format!(" [only{}{}]", count.unwrap_or_default(), field.unwrap_or_default())
        });
        format!("{}{:?} {}{filter}", if binder.lazy { "Lazy" } else { "" }, binder.form, patterns.join(", "))
    }

    fn expr(&mut self, expr: Expr<'p>, indent: usize) -> String {
        let (inner, mut parts) = ((indent + 2).min(DEEPEST_INDENT), Vec::new());
        let head = match expr.op {
            Op::Const(value) => return value.to_string(),
            Op::Var(variable) => return self.variable(variable).to_owned(),
            Op::Next(variable) => return format!("{}'", self.variable(variable)),
            Op::Local(name) | Op::Param(name) => return self.name(name),
            Op::Ref(def) => return self.name(&def.name),
            Op::Mapped(cell, ..) => {
                format!("Mapped {}", self.model.mapped[cell as usize - self.model.variables.len()].name)
            }
            Op::Let(defs, _) => {
                parts.extend(
                    defs.iter()
                        .map(|def| format!("{} == {}", self.name(&def.name), deeper(|| self.expr(def.body, inner)))),
                );
                "Let".into()
            }
            Op::Call(function, _) => format!("Call {}", function.name.text),
            Op::CallParam(name, _) => format!("Call {}", self.name(name)),
            Op::Closure(function, _) => format!("Closure {}", function.name.text),
            Op::Fail(_, message) => format!("Fail {message:?}"),
            Op::And(_) => "And".into(),
            Op::Or(_) => "Or".into(),
            Op::Implies(..) => "Implies".into(),
            Op::If(..) => "If".into(),
            Op::Case(..) => "Case".into(),
            Op::Unary(operator, _) => format!("{operator:?}"),
            Op::Binary(Binary::Arithmetic(operator), ..) => format!("{operator:?}"),
            Op::Binary(Binary::Compare(operator), ..) => format!("{operator:?}"),
            Op::Binary(operator, ..) => format!("{operator:?}"),
            Op::List(List::Set, _) => "Set".into(),
            Op::List(List::Function(fields), _) => fields.map_or("Tuple".into(), |fields| format!("Record {fields}")),
            Op::List(List::Product(fields), _) => fields.map_or("Product".into(), |fields| format!("Records {fields}")),
            Op::List(List::Native(native), _) => native.name.into(),
            Op::Except(_, updates) => {
                let updates = updates.iter().map(|update| format!(" {}:{}", self.name(update.old), update.path.len()));
                format!("Except{}", String::from_iter(updates))
            }
            Op::Bind(binder) => self.binder(binder),
            Op::ApplyAt(binder, _) => format!("At {}", self.binder(binder)),
            Op::Prime(_) => "Prime".into(),
            Op::Unchanged(_) => "Unchanged".into(),
            Op::UnchangedVars(all) => {
                all.iter().fold("UnchangedVars".into(), |text: String, &it| text + " " + self.variable(it))
            }
            Op::Enabled(..) => "Enabled".into(),
            Op::Compose(..) => "Compose".into(),
            Op::Test(_) => "Test".into(),
            Op::Memo(_) => "Memo".into(),
        };
        expr.op.for_each_child(|child| parts.push(deeper(|| self.expr(child, inner))));
        let length = indent + head.len() + parts.iter().map(|part| part.len() + 1).sum::<usize>();
        let gap = if length < WIDTH { " ".into() } else { format!("\n{:inner$}", "") };
        parts.iter().fold(format!("({head}"), |text, part| text + &gap + part) + ")"
    }
}
