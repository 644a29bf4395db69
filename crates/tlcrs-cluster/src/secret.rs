//! What the hosts of one search know, and nobody else.

use std::fmt;

use blake2::{Blake2s256, Digest};

/// Whoever records a handshake can try guesses against it at leisure, so a secret must be long.
const SHORTEST: usize = 16;

/// The key that is derived from the hosts' secret.
#[derive(Clone)]
pub struct Secret([u8; 32]);

impl Secret {
    /// Takes any bytes. A byte order mark and blanks at either end do not count.
    pub fn new(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        match bytes.len() < SHORTEST {
            true => Err(format!("a secret needs at least {SHORTEST} bytes; `openssl rand -hex 32` makes a good one")),
            false => Ok(Self(Blake2s256::digest(bytes).into())),
        }
    }

    /// What hosts on loopback use when they have no secret. Everybody knows it.
    pub(crate) const NONE: Self = Self([0; 32]);

    pub(crate) fn key(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Secret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_editors_add_is_ignored_and_a_short_secret_is_refused() {
        let key = |text: &str| Secret::new(text.as_bytes()).map(|secret| secret.0);
        assert_eq!(key("\u{feff}0123456789abcdef\r\n").unwrap(), key("0123456789abcdef").unwrap());
        assert_ne!(key("0123456789abcdeg"), key("0123456789abcdef"));
        assert!(key("0123456789abcde\n").is_err());
    }
}
