//! Gives up on a check that one endless evaluation keeps from stopping by itself.

use std::sync::mpsc;
use std::time::Duration;

/// Runs a search that has this time limit. A search reads the clock only between states, so one
/// evaluation can overrun it. After twice the limit this returns nothing, and the thread runs on detached.
pub fn within<T: Send + 'static>(limit: Option<Duration>, search: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    const GRACE: Duration = Duration::from_secs(2);
    let Some(limit) = limit else {
        return Some(search());
    };
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(super::address_space::worker_stack());
    let running = thread.spawn(move || drop(sender.send(search())));
    let running = running.expect("a thread can be started");
    match receiver.recv_timeout(limit.saturating_add(limit.max(GRACE))) {
        Ok(result) => Some(result),
        Err(mpsc::RecvTimeoutError::Timeout) => None,
        Err(mpsc::RecvTimeoutError::Disconnected) => {
            std::panic::resume_unwind(running.join().expect_err("it sent nothing"))
        }
    }
}
