//! A mutant as plain files that TLC can check.

use std::ffi::OsString;

use tlcrs_syntax::ast::Ident;
use tlcrs_syntax::config::{Binding, Value, ValueKind};

use super::{Goal, Mutant, Original};
use crate::expectation::Expectation;

impl Original {
    /// The names and texts of all the user's modules, and of a config that checks these goals only.
    pub fn export(
        &self,
        mutant: &Mutant,
        goals: &[Goal],
        expected: &Expectation,
    ) -> Result<Vec<(OsString, String)>, String> {
        let mut files = Vec::new();
        for (id, file) in self.files() {
            let changed = mutant.texts.iter().find(|(changed, _)| *changed == id);
            let text = changed.map_or(&file.text, |(_, text)| text);
            let name = file.path.file_name().unwrap_or_default().to_owned();
            files.push((name, text.trim_start_matches('\u{FEFF}').to_owned()));
        }
        let config = format!("\\* expect: {expected}\n\n{}", self.config_for(goals)?);
        files.push((format!("{}.cfg", self.model.root).into(), config));
        Ok(files)
    }

    fn config_for(&self, goals: &[Goal]) -> Result<String, String> {
        let config = &self.config;
        let all = |names: &[Ident]| names.iter().map(|name| name.text.clone()).collect::<Vec<_>>();
        let chosen = |names: &[Ident]| {
            let is_goal = |name: &String| goals.contains(&Goal::Property(name.clone()));
            all(names).into_iter().filter(is_goal).collect()
        };
        let no_deadlock = (!goals.contains(&Goal::Deadlock)).then(|| "FALSE".to_owned());
        let properties: Vec<String> = chosen(&config.properties);
        // TLC would check liveness on the quotient graph, which can hide a violation.
        let symmetry = config.symmetry.clone().filter(|_| properties.is_empty());
        let sections = [
            ("SPECIFICATION", all(config.specification.as_slice())),
            ("INIT", all(config.init.as_slice())),
            ("NEXT", all(config.next.as_slice())),
            ("CONSTANT", self.constants()?),
            ("CONSTRAINT", all(&config.constraints)),
            ("ACTION_CONSTRAINT", all(&config.action_constraints)),
            ("VIEW", all(config.view.as_slice())),
            ("SYMMETRY", all(symmetry.as_slice())),
            ("INVARIANT", chosen(&config.invariants)),
            ("PROPERTY", properties),
            ("CHECK_DEADLOCK", Vec::from_iter(no_deadlock)),
        ];
        let lines = (sections.iter())
            .flat_map(|(keyword, entries)| entries.iter().map(move |entry| format!("{keyword} {entry}\n")));
        Ok(lines.collect())
    }

    /// The config's entries, with those of the command line in place of their namesakes.
    fn constants(&self) -> Result<Vec<String>, String> {
        let given = &self.spec.extras.constants;
        let kept =
            (self.config.constants.iter()).filter(|entry| given.iter().all(|(name, _)| *name != entry.name.text));
        let mut entries: Vec<String> = kept.map(|entry| self.model.sources.snippet(entry.span).to_owned()).collect();
        for (name, value) in given {
            let entry = format!("{name} = {value}");
            let parsed = tlcrs_syntax::parse_config(&format!("CONSTANT {entry}"), Default::default());
            match parsed.as_ref().map(|config| &config.constants[..]) {
                Ok([only]) if matches!(&only.binding, Binding::Value(value) if self.is_literal(value)) => {
                    entries.push(entry);
                }
                _ => {
                    return Err(format!("cannot export `-c {name}={value}`: a config for TLC has no such value"));
                }
            }
        }
        Ok(entries)
    }

    /// Whether TLC reads the value in a config, and to the same effect as the expression has.
    fn is_literal(&self, value: &Value) -> bool {
        match &value.kind {
            ValueKind::Boolean(_) | ValueKind::Integer(_) | ValueKind::String(_) => true,
            ValueKind::ModelValue(name) => self.definition(name).is_err(),
            ValueKind::Set(items) => items.iter().all(|item| self.is_literal(item)),
            ValueKind::Range(..) | ValueKind::Tuple(_) | ValueKind::Record(_) => false,
        }
    }
}
