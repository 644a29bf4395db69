//! `Spec`, with its fairness conditions.

use super::context::Context;
use super::writer::Writer;
use crate::ast::{Process, Routine};
use crate::calls::CallGraph;
use crate::{Fairness, FairnessOption};

const SAFETY: &str = "Init /\\ [][Next]_vars";

/// The conditions on one routine's steps.
struct Condition {
    /// On all of them, but for those marked `-`.
    whole: String,
    /// On those marked `+`, if there are any.
    strong: Option<String>,
}

impl Condition {
    /// `identity` is the index into `pc`, and `argument` is what follows the name of an action.
    fn new(routine: &Routine, fairness: Fairness, identity: &str, argument: &str) -> Self {
        let guard = match &routine.mentions.unfair[..] {
            [] => String::new(),
            [label] => format!("(pc[{identity}] # \"{label}\") /\\ "),
            labels => format!("(pc[{identity}] \\notin {{\"{}\"}}) /\\ ", labels.join("\", \"")),
        };
        let operator = if fairness == Fairness::Weak { "WF" } else { "SF" };
        let strong: Vec<_> =
            routine.mentions.strong.iter().map(|label| format!("SF_vars({label}{argument})")).collect();
        Self {
            whole: format!("{operator}_vars({guard}{}{argument})", routine.name.text),
            strong: (fairness == Fairness::Weak && !strong.is_empty()).then(|| strong.join(" /\\ ")),
        }
    }

    fn on_one_line(&self) -> String {
        self.strong.iter().fold(self.whole.clone(), |whole, strong| whole + " /\\ " + strong)
    }
}

impl Context<'_> {
    pub fn spec(&self, out: &mut Writer) {
        let (algorithm, option) = (self.algorithm, self.options.implied_fairness());
        let is_off = option == Some(FairnessOption::None);
        let next_is_fair = match algorithm.has_processes() {
            true => !is_off && (algorithm.is_fair || option == Some(FairnessOption::WeakNext)),
            false => algorithm.is_fair || algorithm.features.fair_body.is_some() || (option.is_some() && !is_off),
        };
        let processes = algorithm.bodies.iter().filter_map(|body| {
            let process = body.process.as_ref()?;
            let fairness = self.options.process_fairness(process.fairness);
            (!is_off && fairness != Fairness::Unfair).then_some((body, process, fairness))
        });
        let mut processes = processes.peekable();
        let left = out.put("Spec == ").column();
        out.put(if next_is_fair || processes.peek().is_some() { "/\\ " } else { "" }).put(SAFETY).end_line();
        if next_is_fair {
            out.spaces(left).put("/\\ WF_vars(Next)").end_line();
        }
        let calls = CallGraph::new(&algorithm.procedures);
        for (body, process, fairness) in processes {
            out.spaces(left).put("/\\ ").open(body.name.span, None);
            self.process_fairness(out, body, process, fairness, &calls.of_process(body));
            out.close();
            if out.column() > 0 {
                out.end_line();
            }
        }
        out.end_paragraph();
    }

    fn process_fairness(
        &self,
        out: &mut Writer,
        body: &Routine,
        process: &Process,
        fairness: Fairness,
        called: &[&Routine],
    ) {
        let start = out.column();
        let mut identity = "self".to_owned();
        if process.is_set {
            out.put("\\A self \\in ").expr(&process.id).put(" : ");
        } else if process.id.is_multiline() {
            out.put("LET self == ").expr(&process.id).end_line().spaces(start).put("IN ");
        } else {
            identity = process.id.first_line();
        }
        let own = Condition::new(body, fairness, &identity, self.parameter(body));
        let argument = format!("({identity})");
        let others: Vec<_> =
            called.iter().map(|callee| Condition::new(callee, fairness, &identity, &argument)).collect();

        // pcal.trans counts neither the quantifier, if it has one line, nor every `/\`.
        let own_width = own.whole.len() + own.strong.as_ref().map_or(0, String::len);
        let width = own_width + others.iter().map(|other| other.on_one_line().len()).sum::<usize>();
        let from = if process.id.is_multiline() { out.column() } else { start };
        if from + width <= self.options.line_width || (own.strong.is_none() && others.is_empty()) {
            out.put(&own.on_one_line());
            others.iter().for_each(|other| _ = out.put(" /\\ ").put(&other.on_one_line()));
            return;
        }
        let left = out.column();
        self.bullets(out, &own, left);
        out.end_line();
        for other in &others {
            // pcal.trans does not end the line of a condition that it has had to break.
            if self.bullets(out.spaces(left), other, left) {
                out.end_line();
            }
        }
    }

    /// Writes a condition as one item of a list, or as two. Returns whether it fitted on a line.
    fn bullets(&self, out: &mut Writer, condition: &Condition, left: usize) -> bool {
        let line = condition.on_one_line();
        let fits = left + "/\\ ".len() + line.len() <= self.options.line_width;
        match &condition.strong {
            Some(strong) if !fits => {
                out.put("/\\ ").put(&condition.whole).end_line().spaces(left).put("/\\ ").put(strong)
            }
            _ => out.put("/\\ ").put(&line),
        };
        fits
    }
}
