//! Why an evaluation has no value.

pub type Result<T> = std::result::Result<T, Fault>;

/// The reason for which the reference abstains when it has come to a limit.
pub const TOO_MUCH_WORK: &str = "too much work";

#[derive(Clone, Debug)]
pub enum Fault {
    /// The spec is wrong, and tlcrs must say so too.
    Error(String),
    /// The same, at one point of a function. tlcrs may pass over it if nothing applies that point.
    ErrorAtPoint,
    /// A set that is infinite or very large had to be listed.
    Unlistable,
    /// The reference does not know the answer.
    Unsupported(String),
}

pub fn error<T>(message: impl Into<String>) -> Result<T> {
    Err(Fault::Error(message.into()))
}

pub fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Fault::Unsupported(what.into()))
}

/// Nothing in place of a value that cannot be listed.
pub fn if_listable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Fault::Unlistable) => Ok(None),
        other => other.map(Some),
    }
}
