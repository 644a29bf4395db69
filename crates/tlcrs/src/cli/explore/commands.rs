//! What each line of `tlcrs explore` does, and prints.

use std::path::Path;

use tlcrs_check::behaviours::{Explorer, Fit, Offer, Replayed, Saved};
use tlcrs_check::explanation::Explanation;
use tlcrs_check::{Failure, State, Verdict};
use tlcrs_report::text::{self, Output, plural};
use tlcrs_report::{behaviours, explain};

use crate::cli::console::Console;
use crate::cli::outputs;

/// Each command with what it takes and what it does.
pub const COMMANDS: [(&str, &str, &str); 19] = [
    ("actions", "[ACTION]", "List the enabled steps, and what each would change"),
    ("take", "N | ACTION", "Take a step, by its number in that list or as in `:take Send(r1)`"),
    ("why", "[ACTION]", "Why an action is not enabled; without one, why the state fails or what blocks each action"),
    ("random", "[N]", "Take random steps"),
    ("until", "EXPR", "Take the fewest steps to a state where an expression holds"),
    ("back", "[N]", "Go back along the walk"),
    ("forward", "[N]", "Go forward along it"),
    ("goto", "N | end", "Go to its Nth state"),
    ("state", "", "Show the present state"),
    ("trace", "", "Show the whole walk"),
    ("init", "[N]", "List the initial states, or begin another walk in one"),
    ("check", "", "Check the model, and make its counterexample the walk"),
    ("open", "FILE", "Make a saved trace or a JSON report's counterexample the walk"),
    ("save", "FILE", "Write the walk as ITF, or as a log if the name ends in .ndjson"),
    ("reload", "", "Read the spec again, and keep the walk as far as it is still legal"),
    ("let", "NAME == EXPR", "Define a name for the time being; `NAME == EXPR` alone does too"),
    ("forget", "NAME", "Drop such a definition"),
    ("help", "", "Show this"),
    ("quit", "", "Leave; so does Ctrl-D"),
];
/// Other words for some of those.
const SYNONYMS: [(&str, &str); 7] = [
    ("exit", "quit"),
    ("q", "quit"),
    ("enabled", "actions"),
    ("step", "take"),
    ("next", "forward"),
    ("load", "open"),
    ("h", "help"),
];
/// A longer list is cut.
const MOST_LISTED: usize = 100;

pub enum Flow {
    GoOn,
    Quit,
}

pub struct Shell {
    pub explorer: Explorer,
    pub console: Console,
    source: String,
    /// The steps that were listed last, while the state is the same.
    listed: Option<Vec<Offer>>,
}

type Done = Result<(), Failure>;

pub fn help() -> String {
    let row = |(name, takes, does): &(&str, &str, &str)| vec![format!("  :{name} {takes}"), does.to_string()];
    let expression = vec!["  EXPR".into(), "Its value in the present state, or with primes on the step to it".into()];
    let rows = Vec::from_iter([expression].into_iter().chain(COMMANDS.iter().map(row)));
    format!("{}\nThe colon can be left out, unless the spec defines that name.", text::table(&rows))
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim().starts_with("\\*") || line.trim().starts_with("# ")
}

/// Whether a text has a bracket that is not closed, and so goes on on the next line.
pub fn is_open(text: &str) -> bool {
    let code = text.lines().map(|line| line.split("\\*").next().unwrap_or_default().replace("\\\"", ""));
    let outside: String = code.flat_map(|line| Vec::from_iter(line.split('"').step_by(2).map(str::to_owned))).collect();
    let count = |marks: [&str; 4]| marks.iter().map(|mark| outside.matches(mark).count()).sum::<usize>();
    !is_blank(text) && !text.ends_with('\n') && count(["(", "[", "{", "<<"]) > count([")", "]", "}", ">>"])
}

/// The name that a text defines, as in `Total(s) == ...` or `f[n \in Nat] == ...`.
fn defined_name(text: &str) -> Option<&str> {
    let (head, _) = text.split_once("==").or(text.split_once('≜'))?;
    let end = head.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(head.len());
    let (name, rest) = (&head[..end], head[end..].trim());
    let has_head =
        rest.is_empty() || rest.starts_with('(') && rest.ends_with(')') || rest.starts_with('[') && rest.ends_with(']');
    (has_head && !name.is_empty() && name != "LET").then_some(name)
}

fn number(text: &str, default: Option<usize>) -> Result<usize, Failure> {
    let given = if text.is_empty() { default } else { text.parse().ok() };
    given.ok_or_else(|| Failure::other(format!("expected a number, but got `{text}`")))
}

fn file(text: &str) -> Result<&Path, Failure> {
    let name = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
    (!name.is_empty()).then(|| Path::new(name)).ok_or_else(|| Failure::other("expected the name of a file"))
}

impl Shell {
    pub fn new(explorer: Explorer, source: String) -> Self {
        Self { explorer, console: Console::default(), source, listed: None }
    }

    /// Says where the walk begins.
    pub fn begin(&mut self, trace: Option<&Path>) -> Done {
        if let Some(path) = trace {
            return self.open(path);
        }
        self.arrive(true)?;
        if self.explorer.initial_states()?.len() > 1 {
            self.console.line("There are other initial states, which :init lists.");
        }
        Ok(())
    }

    /// `3`, or `3/7` on the way along a longer walk.
    pub fn prompt(&self) -> String {
        let (number, length) = (self.explorer.position() + 1, self.explorer.walk().states.len());
        let rest = if number < length { format!("/{length}") } else { String::new() };
        format!("{} {number}{rest}", self.explorer.model().root)
    }

    pub fn run(&mut self, line: &str) -> Result<Flow, Failure> {
        let text = line.trim();
        let (word, rest) = text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()));
        let bare = word.strip_prefix(':').unwrap_or(word);
        let name = SYNONYMS.iter().find(|(other, _)| *other == bare).map_or(bare, |(_, name)| name);
        let is_known = COMMANDS.iter().any(|(own, ..)| *own == name);
        let is_command = word.starts_with(':')
            || is_known && defined_name(text).is_none() && !self.explorer.names().iter().any(|own| own == word);
        let (position, given) = (self.explorer.position(), (!rest.is_empty()).then_some(rest));
        match if is_command { name } else { "" } {
            "" if defined_name(text).is_some() => self.define(text),
            "" if !is_command => self.explorer.evaluate(line).map(|value| self.console.line(&text::wrapped(&value))),
            "actions" => self.list(given),
            "take" => self.take(rest),
            "why" => self.why(given),
            "random" => self.random(number(rest, Some(1))?),
            "until" => self.until(rest),
            "back" => self.go_to(position.checked_sub(number(rest, Some(1))?)),
            "forward" => self.go_to(position.checked_add(number(rest, Some(1))?)),
            "goto" if rest == "end" => self.go_to(self.explorer.walk().states.len().checked_sub(1)),
            "goto" => self.go_to(number(rest, None)?.checked_sub(1)),
            "state" => self.arrive(true),
            "trace" => self.show_walk(),
            "init" => self.init(given),
            "check" => self.check(),
            "open" => self.open(file(rest)?),
            "save" => self.save(file(rest)?),
            "reload" => self.reload(),
            "let" => self.define(rest),
            "forget" => self.explorer.forget(rest),
            "help" => return Ok(Flow::GoOn).inspect(|_| self.console.line(&help())),
            "quit" => return Ok(Flow::Quit),
            _ => Err(Failure::other(format!("there is no command `{word}`; :help lists them"))),
        }?;
        Ok(Flow::GoOn)
    }

    fn say(&self, text: &str) {
        self.console.line(text.trim_matches('\n'));
    }

    fn explain(&self, explanation: &Explanation) {
        self.say(&explain::text(None, explanation, self.console.has_colour()));
    }

    fn define(&mut self, text: &str) -> Done {
        self.explorer.define(defined_name(text).ok_or_else(|| Failure::other("expected `Name == expression`"))?, text)
    }

    /// Shows the present state, or the step to it, and what that violates.
    fn arrive(&mut self, is_whole: bool) -> Done {
        self.listed = None;
        let (walk, position) = (self.explorer.walk(), self.explorer.position());
        self.say(&explain::state(walk, position, is_whole, self.console.has_colour()));
        if let Some(cycle) = walk.cycle.as_ref().filter(|_| position + 1 == walk.states.len()) {
            self.say(&cycle.back().map_or("This state lasts for ever.".into(), |(to, _)| {
                format!("The walk goes back to state {}.", to + 1)
            }));
        }
        self.explorer.violation()?.iter().for_each(|(text, _)| self.say(&format!("Here {text}; :why explains it.")));
        Ok(())
    }

    fn go_to(&mut self, index: Option<usize>) -> Done {
        let before = self.explorer.position();
        if !index.is_some_and(|index| self.explorer.go_to(index)) {
            let length = plural(self.explorer.walk().states.len() as u64, "state");
            return Err(Failure::other(format!("the walk has {length}, and this is state {}", before + 1)));
        }
        self.arrive(index != Some(before + 1))
    }

    fn go_on(&mut self, states: Vec<State>) -> Done {
        let first = self.explorer.position() + 1;
        self.explorer.extend(states);
        for index in first..self.explorer.position() {
            self.say(&explain::state(self.explorer.walk(), index, false, self.console.has_colour()));
        }
        self.arrive(false)
    }

    fn show_walk(&self) -> Done {
        self.say(&explain::text(Some(self.explorer.walk()), &Explanation::default(), self.console.has_colour()));
        Ok(())
    }

    fn show_offers(&self, offers: &[Offer], before: Option<&State>) {
        for (offer, number) in offers.iter().take(MOST_LISTED).zip(1..) {
            self.say(&explain::offer(number, before, &offer.state, self.console.has_colour()));
            offer.remark.iter().for_each(|remark| self.say(&format!("    ({remark})")));
        }
        if offers.len() > MOST_LISTED {
            self.say(&format!("Only the first {MOST_LISTED} are shown."));
        }
    }

    fn show_steps(&mut self, offers: Vec<Offer>) {
        self.show_offers(&offers, Some(&self.explorer.walk().states[self.explorer.position()]));
        self.listed = Some(offers);
    }

    fn list(&mut self, call: Option<&str>) -> Done {
        let (offers, error) = self.explorer.steps(call)?;
        if offers.is_empty() && error.is_none() {
            self.say(&call.map_or("No action is enabled; :why explains it.".into(), |call| {
                format!("{call} is not enabled; :why explains it.")
            }));
        }
        self.show_steps(offers);
        error.map_or(Ok(()), Err)
    }

    fn take(&mut self, which: &str) -> Done {
        if which.is_empty() || which.starts_with(|c: char| c.is_ascii_digit()) {
            let offers = self.listed.clone().map_or_else(|| self.explorer.steps(None).map(|(offers, _)| offers), Ok)?;
            let index = number(which, (offers.len() == 1).then_some(1))?.wrapping_sub(1);
            let missing =
                || Failure::other(format!("the list of :actions has {}", plural(offers.len() as u64, "step")));
            return self.go_on(vec![offers.get(index).ok_or_else(missing)?.state.clone()]);
        }
        match self.explorer.steps(Some(which))? {
            (offers, Some(error)) if offers.is_empty() => Err(error),
            (offers, _) if offers.is_empty() => {
                self.explain(&self.explorer.why_disabled(Some(which))?);
                Err(Failure::other(format!("{which} is not enabled")))
            }
            (mut offers, _) if offers.iter().all(|it| it.state.variables == offers[0].state.variables) => {
                self.go_on(vec![offers.swap_remove(0).state])
            }
            (offers, _) => {
                let count = offers.len();
                self.show_steps(offers);
                Err(Failure::other(format!("{which} has {count} steps here; choose one with :take N")))
            }
        }
    }

    fn why(&mut self, call: Option<&str>) -> Done {
        if let (None, Some((text, explanation))) = (call, self.explorer.violation()?) {
            self.say(&format!("Here {text}."));
            self.explain(&explanation);
            return Ok(());
        }
        let (offers, error) = self.explorer.steps(call)?;
        if let Some(call) = call.filter(|_| !offers.is_empty()) {
            self.say(&format!("{call} is enabled, with {}.", plural(offers.len() as u64, "step")));
        }
        // An action that is named without its arguments may be enabled for some of them only.
        let explanation = self.explorer.why_disabled(call)?;
        match call {
            _ if !explanation.sections.is_empty() => self.explain(&explanation),
            Some(call) if offers.is_empty() && error.is_none() => self.say(&format!("{call} is not enabled.")),
            None => self.say("Every action is enabled."),
            Some(_) => {}
        }
        error.map_or(Ok(()), Err)
    }

    fn random(&mut self, count: usize) -> Done {
        match self.explorer.random_steps(count.try_into().unwrap_or(u32::MAX))? {
            states if states.is_empty() && count > 0 => {
                Err(Failure::other("there is no step from here within the constraints"))
            }
            states => self.go_on(states),
        }
    }

    fn until(&mut self, expression: &str) -> Done {
        match self.explorer.steps_until(expression)? {
            None => Err(Failure::other("it holds in no state that can be reached from here")),
            Some(states) if states.is_empty() => Ok(()).inspect(|()| self.say("It holds here.")),
            Some(states) => self.go_on(states),
        }
    }

    fn init(&mut self, which: Option<&str>) -> Done {
        let offers = self.explorer.initial_states()?;
        let Some(which) = which else {
            self.show_offers(&offers, None);
            return Ok(());
        };
        let missing = || Failure::other(format!("the list of :init has {}", plural(offers.len() as u64, "state")));
        self.explorer.restart(offers.get(number(which, None)?.wrapping_sub(1)).ok_or_else(missing)?.state.clone());
        self.arrive(true)
    }

    fn check(&mut self) -> Done {
        let outcome = self.explorer.check()?;
        let (finding, states) = (behaviours::finding(&outcome), plural(outcome.counts.distinct, "state"));
        match outcome.verdict {
            Verdict::Error(failure) if outcome.trace.is_none() => return Err(failure),
            Verdict::Incomplete(_) => {
                return Err(Failure::other(format!("the check is incomplete after {states}: {finding}")));
            }
            _ => self.say(&format!("The check has searched {states}: {finding}.")),
        }
        if outcome.trace.is_none() {
            return Ok(());
        }
        self.say("The counterexample is now the walk, which :trace shows.");
        self.arrive(true)
    }

    /// Says how much of a trace has become the walk.
    fn adopted(&self, replayed: Replayed, what: &str) -> Done {
        replayed.warnings.iter().for_each(|warning| self.console.caution(warning));
        let kept = plural(replayed.trace.as_ref().map_or(0, |trace| trace.states.len() as u64), "state");
        match replayed.fit {
            Fit::Misfit(misfit) => {
                self.say(&format!(
                    "Of {what}, {kept} can be kept. State {} does not fit: {}.",
                    misfit.position, misfit.reason
                ));
                self.explain(&misfit.explanation);
            }
            Fit::Fails(outcome) if replayed.trace.is_none() => {
                return Err(Failure::other(behaviours::finding(&outcome)));
            }
            Fit::Fails(outcome) => self.say(&format!("The walk has {kept}, and {}.", behaviours::finding(&outcome))),
            _ => self.say(&format!("The walk has {kept}.")),
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Done {
        let replayed = self.explorer.open(&Saved::open(path, self.explorer.model())?)?;
        let is_whole = !matches!(replayed.fit, Fit::Misfit(_));
        self.adopted(replayed, "the trace")?;
        self.arrive(true)?;
        if !is_whole {
            self.console.caution(&format!("{} is not a behaviour of the spec to its end", path.display()));
        }
        Ok(())
    }

    fn reload(&mut self) -> Done {
        let replayed = self.explorer.reload()?;
        self.say("The spec is read again.");
        self.adopted(replayed, "the walk")?;
        self.arrive(true)
    }

    fn save(&self, path: &Path) -> Done {
        outputs::check_free(":save", path)?;
        if path.metadata().is_ok_and(|file| file.len() > 0) && !outputs::is_ours(path) {
            return Err(Failure::other(format!(":save would replace {}, which tlcrs did not write", path.display())));
        }
        let walk = self.explorer.walk();
        let text = match path.extension().is_some_and(|own| own == "ndjson" || own == "jsonl") {
            true => behaviours::log(walk),
            false => behaviours::itf(walk, &self.source, "A walk from tlcrs explore", &self.explorer.action_names()?.1),
        };
        outputs::save(path, &text)?;
        self.say(&format!("Saved {} to {}.", plural(walk.states.len() as u64, "state"), path.display()));
        Ok(())
    }
}
