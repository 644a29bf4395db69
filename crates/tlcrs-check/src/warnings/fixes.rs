//! What mends each kind of warning, where the warning itself has no better advice.

use tlcrs_model::WarningKind::{self, *};

/// Nothing for a kind whose warnings each bring their own.
pub(super) fn usual(kind: WarningKind) -> Option<&'static str> {
    Some(match kind {
        DeadAction => "correct its guard, or give the constants values that let it run",
        VacuousPremise => "correct the left side, or give the constants values that let it hold",
        EmptyQuantifier => "correct the set, or the actions that should add to it",
        NoInitialStates => "look for conjuncts of the initial predicate that contradict each other, or an empty set",
        NothingChecked => "add an INVARIANT or a PROPERTY to the config",
        NoFairBehaviour => "bound the model by a guard in its actions, or take out the fairness that cannot be met",
        ConstrainedLiveness => "bound the model by a guard in its actions, and not by a constraint",
        ViewLiveness => "check liveness in a config without the VIEW",
        SymmetryLiveness => "check safety and liveness in two configs, and keep SYMMETRY in the first",
        AsymmetricConstant => "choose the special value in Init, or leave it out of the symmetry set",
        ExceptOutsideDomain => "correct the key, or add one with `(key :> value) @@ f`",
        BadAlias => "make the ALIAS a record that has a value in every state",
        DuplicateDefinition => "delete or rename one of the two",
        UnknownConstant => "correct the name, or delete the entry",
        StaleTranslation => "run `tlcrs translate`",
        UncheckedAlgorithm => "make the algorithm the source of the module's definitions, and run `tlcrs translate`",
        InheritedFairness => "write the fairness in the algorithm, or run `tlcrs translate`",
        SurprisingTranslation => "rewrite the statement so that its translation says the same",
        UnknownPluscalOption => "correct the option, or delete it",
        NoCheckpoint => "run without a folder for checkpoints, or take the cause out of the spec",
        InitialOnlyProperty | FairnessOutsideNext | IncompleteSubscript | UnproducedString | UnproducedField
        | UncheckedProperty | DeadHandler | AsymmetricChoose | LossyView | MisalignedBullet | LibraryNamesake
        | UnknownWarning => return None,
    })
}
