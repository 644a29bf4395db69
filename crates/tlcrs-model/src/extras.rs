//! Additions to a config that come from the caller, such as `-c N=3` and `-inv`.

/// What a caller adds to a config.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Names with the constant expressions that replace them, over what the config says. An
    /// undefined identifier in such an expression is a model value.
    pub constants: Vec<(String, String)>,
    /// Expressions to check as invariants. Each is named by its text.
    pub invariants: Vec<String>,
    /// Expressions to find a witness of. Each is named by its text.
    pub reach: Vec<String>,
    /// Postconditions: expressions, or `Module!Name` for a definition of any module.
    pub postconditions: Vec<String>,
    /// Expressions that the caller will evaluate itself. Nothing checks them.
    pub expressions: Vec<String>,
    /// The model values that those may name.
    pub model_values: Vec<String>,
}
