//! The list of hosts.

use std::str::FromStr;

/// Each host keeps a socket and three threads for every other.
const MOST_HOSTS: usize = 1024;

/// The address of each host, as `host:port`. There is at least one.
#[derive(Clone, Debug)]
pub struct Hosts(Vec<String>);

impl Hosts {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Where a host listens.
    pub fn address(&self, index: usize) -> &str {
        &self.0[index]
    }

    /// A host's name in a message.
    pub fn name(&self, index: usize) -> String {
        format!("host {index} ({})", self.0[index])
    }
}

impl FromStr for Hosts {
    type Err = String;

    /// Reads one address a line. A `#` begins a comment.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut addresses: Vec<String> = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let address = line.split('#').next().unwrap_or_default().trim();
            let flaw = match address {
                "" => continue,
                _ if addresses.len() == MOST_HOSTS => {
                    return Err(format!("it has more than {MOST_HOSTS} hosts"));
                }
                _ if addresses.iter().any(|earlier| earlier == address) => Some("comes twice"),
                _ => flaw(address),
            };
            if let Some(flaw) = flaw {
                return Err(format!("line {number}: `{address}` {flaw}"));
            }
            addresses.push(address.into());
        }
        match addresses.is_empty() {
            true => Err("it names no host".into()),
            false => Ok(Self(addresses)),
        }
    }
}

fn flaw(address: &str) -> Option<&'static str> {
    const MALFORMED: Option<&str> = Some("is not host:port, as in node7:7070 or [fd00::7]:7070");
    let Some((host, port)) = address.rsplit_once(':') else {
        return MALFORMED;
    };
    if port.parse::<std::num::NonZeroU16>().is_err() {
        return MALFORMED;
    }
    if let Ok(numeric) = address.parse::<std::net::SocketAddr>() {
        return (numeric.ip().is_unspecified()).then_some("stands for every address; name one");
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
    MALFORMED.filter(|_| host.is_empty() || !host.chars().all(is_name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_what_editors_add_are_ignored() {
        let text = "\u{feff}# two racks\r\n a.b-c:1 # first\r\n\r\n[::1]:65535";
        assert_eq!(text.parse::<Hosts>().unwrap().0, ["a.b-c:1", "[::1]:65535"]);
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = |text: &str| text.parse::<Hosts>().unwrap_err();
        for line in ["b", "b:", ":1", "b:0", "b:65536", "b c:1", "::1:80", "a:1", "0.0.0.0:1"] {
            let error = error(&format!("a:1\n{line}"));
            assert!(error.starts_with(&format!("line 2: `{line}`")), "{error}");
        }
        assert_eq!(error("# none"), "it names no host");
        let many: String = (1..2000).map(|port| format!("a:{port}\n")).collect();
        assert_eq!(error(&many), "it has more than 1024 hosts");
    }
}
