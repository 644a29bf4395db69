//! What joins the hosts of one search.

/// An all-to-all exchange of messages between hosts that work in step. Host 0 leads.
pub trait Network {
    /// This host's index.
    fn host(&self) -> usize;

    /// How many hosts there are.
    fn hosts(&self) -> usize;

    /// The bytes that this host has sent so far.
    fn bytes_sent(&self) -> u64;

    /// Sends `messages[i]` to host `i`, waits until every host has done the same, and returns the
    /// message of each. They may hold anything. Once it has failed, it always does.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Lost>;
}

/// Why the hosts can no longer reach each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lost(pub String);
