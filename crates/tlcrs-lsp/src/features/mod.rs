//! The answers that are worked out from a file's names.

mod comments;
pub mod completion;
pub mod fixes;
pub mod hover;
pub mod outline;
pub mod references;
pub mod rename;
mod unchanged;
