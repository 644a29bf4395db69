//! How a host joins the others, and why it may fail to.

use std::time::Duration;

use crate::hosts::Hosts;
use crate::secret::Secret;

/// How a host joins the others.
pub struct Settings {
    /// Where all of them listen.
    pub hosts: Hosts,
    /// Which of those it is.
    pub index: usize,
    /// What each must prove that it knows. Without one, all must be on loopback addresses.
    pub secret: Option<Secret>,
    /// All that must be the same on every host, as names for the user, each with a digest.
    pub identity: Vec<(String, u64)>,
    /// How long it waits for the others to start.
    pub connect_timeout: Duration,
    /// How long another host may be silent. A busy host is not.
    pub host_timeout: Duration,
    /// Hears, once and on any thread, why the hosts can no longer work together.
    pub on_loss: OnLoss,
}

/// See [`Settings::on_loss`].
pub type OnLoss = Box<dyn Fn(&str) + Send + Sync>;

/// Why a host could not join the others.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The hosts are set up wrongly, and another try would end the same way.
    #[error("{0}")]
    Refused(String),
    /// There is no secret, and this host may be on another machine.
    #[error("{0} is not on a loopback address, so the hosts need a secret")]
    NeedsSecret(String),
    /// A host is missing.
    #[error("{0}")]
    Lost(String),
}
