//! What joins the hosts of one search.

/// Letters between hosts that work in step. Host 0 leads.
pub trait Network {
    /// This host's index.
    fn host(&self) -> usize;

    /// How many hosts there are.
    fn hosts(&self) -> usize;

    /// The bytes that this host has sent so far.
    fn bytes_sent(&self) -> u64;

    /// Sends `letters[i]` to host `i`, waits until every host has done the same, and returns the
    /// letter of each. They may hold anything. Once it has failed, it always does.
    fn exchange(&self, letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Lost>;
}

/// Why the hosts can no longer reach each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lost(pub String);
