//! Which procedures a routine can reach. A call inside a macro does not count, as in pcal.trans.

use std::collections::BTreeSet;

use ahash::AHashMap;
use indexmap::IndexSet;

use crate::ast::Routine;

pub(crate) struct CallGraph<'a> {
    procedures: &'a [Routine],
    numbers: AHashMap<&'a str, usize>,
}

impl<'a> CallGraph<'a> {
    pub fn new(procedures: &'a [Routine]) -> Self {
        let numbers = procedures.iter().enumerate().map(|(number, procedure)| (procedure.name.text.as_str(), number));
        Self { procedures, numbers: numbers.collect() }
    }

    fn direct(&self, routine: &Routine) -> impl Iterator<Item = usize> {
        routine.mentions.calls.iter().filter_map(|name| self.numbers.get(name.as_str()).copied())
    }

    /// Adds to `seen` what one call or more reach from a routine, and returns what was new.
    fn explore(&self, routine: &Routine, seen: &mut IndexSet<usize>) -> BTreeSet<usize> {
        let (mut new, mut waiting) = (BTreeSet::new(), Vec::from_iter(self.direct(routine)));
        while let Some(number) = waiting.pop() {
            if seen.insert(number) {
                new.insert(number);
                waiting.extend(self.direct(&self.procedures[number]));
            }
        }
        new
    }

    /// What a procedure reaches, in the order of declaration.
    pub fn of_procedure(&self, procedure: &Routine) -> Vec<&'a Routine> {
        self.explore(procedure, &mut IndexSet::new()).into_iter().map(|number| &self.procedures[number]).collect()
    }

    /// What a process calls itself, and then what each of those reaches.
    pub fn of_process(&self, process: &Routine) -> Vec<&'a Routine> {
        let mut reached: IndexSet<usize> = self.direct(process).collect();
        let mut seen = IndexSet::new();
        for called in self.direct(process) {
            reached.extend(self.explore(&self.procedures[called], &mut seen));
        }
        reached.into_iter().map(|number| &self.procedures[number]).collect()
    }
}
