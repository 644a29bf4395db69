//! Messages on stdin and stdout.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types::{LogMessageParams, MessageType};
use serde::Serialize;

use crate::check::Report;

/// What the server's loop waits for.
pub enum Event {
    Message(Message),
    /// The check with this number has ended. It has no report if its process died.
    Checked(u64, Option<Report>),
    Closed,
}

/// Reads messages on another thread. One that is malformed is refused, and the next is read.
pub fn listen(events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        loop {
            match Message::read(&mut stdin) {
                Ok(Some(message)) => drop(events.send(Event::Message(message))),
                Err(error) if error.kind() == ErrorKind::InvalidData => refuse(&error),
                Ok(None) | Err(_) => break drop(events.send(Event::Closed)),
            }
        }
    });
}

/// The response has a null for its id, which `Message` cannot express.
fn refuse(error: &io::Error) {
    let error = serde_json::json!({ "code": ErrorCode::ParseError as i32, "message": error.to_string() });
    let body = serde_json::json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut stdout = io::stdout().lock();
    let _ = write!(stdout, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| stdout.flush());
}

/// If the client has gone, stdin closes too, and that ends the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

/// Sends a request whose answer does not matter.
pub fn request(method: &str, params: impl Serialize) {
    static NEXT_ID: AtomicI32 = AtomicI32::new(1);
    send(Request::new(NEXT_ID.fetch_add(1, Ordering::Relaxed).into(), method.to_owned(), params));
}

pub fn log(typ: MessageType, message: String) {
    notify("window/logMessage", LogMessageParams { typ, message });
}
