//! Ends a run with a message, and not by a signal, when the system refuses it memory or a file's size.

use std::io::{self, ErrorKind, Write};

use tlcrs_check::run::address_space;

/// The exit code of an incomplete check.
const INCOMPLETE: i32 = 30;

const OUT_OF_MEMORY: &str = "Error: The check is incomplete: it ran out of memory, since the system refused it more \
    (see ulimit -v and --memory). The remaining states are unchecked.\n";

/// To be called before any thread starts.
pub fn prepare() {
    // With a handler, a write beyond `ulimit -f` fails like any other, and is reported with its file.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    if has_limited_addresses() {
        // Libraries panic when they get no stack for a thread, or none to go on in a deep recursion.
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match io::Error::last_os_error().kind() {
            ErrorKind::OutOfMemory if panic.payload_as_str().is_some_and(is_about_a_stack) => out_of_memory(),
            _ => usual(panic),
        }));
    }
}

fn is_about_a_stack(message: &str) -> bool {
    ["stack", "thread", "mmap", "mprotect"].iter().any(|word| message.contains(word))
}

/// Ends the process without allocating. The reports stay as they were made at the start: no pass.
#[cold]
pub fn out_of_memory() -> ! {
    // The lock is held to the end, so that other threads that run out too do not repeat the message.
    let mut stderr = io::stderr().lock();
    let _ = stderr.write_all(OUT_OF_MEMORY.as_bytes());
    signal_hook::low_level::exit(INCOMPLETE)
}

/// Whether the process has a limit on its address space. It does not allocate.
pub fn has_limited_addresses() -> bool {
    address_space::limit().is_some()
}
