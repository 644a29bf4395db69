//! The command-line options that an old translation shows it was made with.

use ahash::{AHashMap, AHashSet};
use tlcrs_syntax::Token;

use crate::{Fairness, FairnessOption, Options, Outline, RoutineKind, checksum};

pub(super) struct OldTranslation<'a> {
    words: Vec<&'a str>,
    /// Each name that `==` or `(self) ==` follows, with the index of the token after that.
    definitions: AHashMap<&'a str, usize>,
    /// `chksum(pcal)`. It tells only whether the old algorithm was a `--fair algorithm`.
    algorithm_checksum: Option<u32>,
}

impl<'a> OldTranslation<'a> {
    pub fn new(tokens: &'a [Token], algorithm_checksum: Option<u32>) -> Self {
        let words: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
        let definitions = (0..words.len()).filter_map(|index| match words[index..] {
            [name, "==", ..] => Some((name, index + 2)),
            [name, "(", "self", ")", "==", ..] => Some((name, index + 5)),
            _ => None,
        });
        Self { definitions: definitions.collect(), words, algorithm_checksum }
    }

    /// The options that bear on labels and on the end of the algorithm.
    pub fn add_plain_options(&self, options: &mut Options, algorithm: &str) {
        let first = format!("{}1", options.label_root);
        options.add_labels |= self.definitions.contains_key(first.as_str()) && !algorithm.contains(&first);
        let stutters = self.words.windows(2).any(|pair| pair == ["UNCHANGED", "vars"]);
        options.no_done_disjunct |= self.definitions.contains_key("Termination") && !stutters;
        options.inline_terminating |= stutters && !self.definitions.contains_key("Terminating");
    }

    /// Whether something is defined after `Spec` that no translator puts there.
    pub fn has_additions(&self) -> bool {
        let Some(&spec) = self.definitions.get("Spec") else { return false };
        self.definitions.iter().any(|(&name, &body)| body > spec && !matches!(name, "Termination" | "self"))
    }

    /// What `-labelRoot` may have been: an action's name ends in 1, and is not in the algorithm.
    pub fn label_root(&self, algorithm: &str) -> Option<String> {
        let actions = self.definitions.iter().filter(|&(_, &body)| self.words[body..].starts_with(&["/\\", "pc"]));
        let written: AHashSet<_> = algorithm.split(|c| !crate::options::is_word_char(c)).collect();
        let added = actions.map(|(name, _)| *name).filter(|name| !written.contains(name));
        added.filter_map(|name| name.strip_suffix('1')).min_by_key(|root| (root.len(), *root)).map(str::to_owned)
    }

    /// The option that explains fairness which the algorithm does not ask for.
    pub fn fairness(&self, outline: &Outline) -> Option<FairnessOption> {
        let conditions = self.conditions();
        // `-wf` and `-sf` reach every process, so one without fairness rules them out.
        let unmarked = outline.routines.iter().filter(|routine| {
            matches!(routine.kind, RoutineKind::Process { fairness: Fairness::Unfair, .. })
                && self.definitions.contains_key(routine.tla_name.as_str())
        });
        let shown: Vec<_> = unmarked.map(|process| conditions.get(process.tla_name.as_str()).copied()).collect();
        if let Some(&Some(first)) = shown.first()
            && shown.iter().all(|&other| other == Some(first))
        {
            return Some(first);
        }
        let was_marked_fair = self.algorithm_checksum == Some(checksum::of_fair_algorithm());
        (conditions.contains_key("Next") && !outline.is_fair && !was_marked_fair).then_some(FairnessOption::WeakNext)
    }

    pub fn has_no_fairness(&self) -> bool {
        self.conditions().is_empty()
    }

    /// The actions that `Spec` names in a fairness condition, with its strength.
    fn conditions(&self) -> AHashMap<&'a str, FairnessOption> {
        let spec = self.definitions.get("Spec").map_or(&[][..], |&start| &self.words[start..]);
        let (mut found, mut strength) = (AHashMap::new(), None);
        for &word in spec.iter().take_while(|&&word| word != "Termination") {
            if word.starts_with("WF_") {
                strength = Some(FairnessOption::Weak);
            } else if word.starts_with("SF_") {
                strength = Some(FairnessOption::Strong);
            } else if let Some(strength) = strength {
                found.entry(word).or_insert(strength);
            }
        }
        found
    }
}
