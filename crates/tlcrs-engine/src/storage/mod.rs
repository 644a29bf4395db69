//! All that a search holds, in memory as far as its limit allows and else on the disk.
//!
//! | Part | Holds | Stays in memory when it spills |
//! |---|---|---|
//! | `seen` | the key of every state | a table of recent keys, a fingerprint for each page |
//! | `queue` | the states that wait to be expanded | those of the present round |
//! | `parents` | each state's parent, for traces | an index entry for each segment |
//! | `graph` | the liveness graph | its nodes |
//! | `partition` | which host holds each state | all |

pub(crate) mod budget;
pub(crate) mod key;
pub(crate) mod parents;
pub(crate) mod partition;
pub(crate) mod queue;
pub(crate) mod scratch;
pub(crate) mod seen;
pub(crate) mod shard;
mod sorted_run;
pub(crate) mod store;
mod table;
