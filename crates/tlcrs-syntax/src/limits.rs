//! The sizes beyond which a text is refused.

/// The longest text that is parsed, in bytes.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// How deep brackets, expressions, modules and proofs may nest.
pub const MAX_NESTING: usize = 2000;

/// How many modules may follow one another in a file.
pub const MAX_MODULES_PER_FILE: usize = 256;

/// How many syntax errors are looked for in one module or config.
pub const MAX_SYNTAX_ERRORS: usize = 100;
