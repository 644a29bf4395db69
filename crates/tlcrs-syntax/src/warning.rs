//! The kinds of warning. They are listed in the lowest crate, since every layer above gives some.

macro_rules! kinds {
    ($($kind:ident $name:literal $summary:literal,)*) => {
        /// A kind of warning. Its name is stable: users write it in `\* allow:` comments.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum WarningKind {
            $(#[doc = $summary] $kind,)*
        }

        impl WarningKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// Its name, such as `dead-handler`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// What it means, in one line.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$kind => $summary,)*
                }
            }
        }
    };
}

kinds! {
    InitialOnlyProperty "initial-only-property" "A state predicate under PROPERTY is checked in the initial states alone",
    FairnessOutsideNext "fairness-outside-next" "A fair action is no part of the next-state action",
    IncompleteSubscript "incomplete-subscript" "A variable is missing from a subscript such as `vars`",
    UnproducedString "unproduced-string" "A string is compared, but never produced",
    UnproducedField "unproduced-field" "A field is read or compared, but no record is made with it",
    UncheckedProperty "unchecked-property" "No config checks a definition that looks like a property",
    DeadHandler "dead-handler" "A part of an action never runs, though the rest does",
    AsymmetricChoose "asymmetric-choose" "A CHOOSE tells apart values that SYMMETRY swaps",
    LossyView "lossy-view" "The VIEW merges states with different futures",
    DeadAction "dead-action" "An action is never enabled",
    VacuousPremise "vacuous-premise" "The left side of an implication or a leads-to never holds",
    EmptyQuantifier "empty-quantifier" "A property quantifies over a set that is always empty",
    NoInitialStates "no-initial-states" "There are no initial states",
    NothingChecked "nothing-checked" "The config checks nothing but deadlock",
    NoFairBehaviour "no-fair-behaviour" "No behaviour satisfies the spec's fairness",
    ConstrainedLiveness "constrained-liveness" "Liveness is checked on a graph that a constraint has cut",
    ViewLiveness "view-liveness" "Liveness is checked on the graph of a VIEW",
    SymmetryLiveness "symmetry-liveness" "SYMMETRY is ignored, since liveness is checked",
    AsymmetricConstant "asymmetric-constant" "The spec reads a constant that SYMMETRY changes",
    ExceptOutsideDomain "except-outside-domain" "An EXCEPT names a key that its function does not have",
    BadAlias "bad-alias" "The ALIAS fails, or is no record",
    MisalignedBullet "misaligned-bullet" "A bullet is out of line with its list",
    DuplicateDefinition "duplicate-definition" "A name is defined twice",
    LibraryNamesake "library-namesake" "A module of yours redefines a built-in operator",
    UnknownConstant "unknown-constant" "The config gives a value to a name that the spec lacks",
    StaleTranslation "stale-translation" "A PlusCal translation is older than its algorithm",
    UncheckedAlgorithm "unchecked-algorithm" "A PlusCal algorithm is not what is checked",
    InheritedFairness "inherited-fairness" "A translation has fairness that its algorithm does not ask for",
    SurprisingTranslation "surprising-translation" "PlusCal is translated to something that it does not seem to say",
    UnknownPluscalOption "unknown-pluscal-option" "A `PlusCal options` statement has a word that is no option",
    NoCheckpoint "no-checkpoint" "The run cannot make the checkpoints that were asked for",
    UnknownWarning "unknown-warning" "An `allow` comment names no warning",
}

impl WarningKind {
    /// The kind that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}
