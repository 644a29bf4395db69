//! The server's loop: its messages, its life, and the faults that it outlives.

mod capabilities;
mod notifications;
mod requests;
mod state;
mod transport;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, TryRecvError};

use lsp_server::{ErrorCode, Message, Request, Response};

use crate::check::Launcher;
use crate::workspace::{Workspace, normal};
use state::Server;
use transport::{Event, send};

/// What the server needs from the program that runs it.
pub struct Setup {
    /// The absolute paths of the folders in which modules are sought, after a spec's own.
    pub library: Vec<PathBuf>,
    /// A folder for copies of the built-in modules, which is made when a definition in one is asked for.
    pub built_in: PathBuf,
    /// The program and the arguments of a command that calls [`work`](crate::work).
    pub worker: (PathBuf, Vec<OsString>),
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// Serves a client on stdin and stdout until it leaves, and returns the exit code. It needs a large stack.
pub fn serve(setup: Setup) -> u8 {
    let (sender, events) = mpsc::channel();
    transport::listen(sender.clone());
    let launcher = Launcher { program: setup.worker.0, args: setup.worker.1 };
    let mut server = Server::new(
        Workspace::new(setup.library.iter().map(|folder| normal(folder)).collect(), setup.built_in),
        launcher,
        sender,
    );
    let mut phase = Phase::Starting;
    loop {
        // Diagnostics wait until the client is quiet, so that a burst of edits is analysed once.
        let event = match events.try_recv() {
            Err(TryRecvError::Empty) if server.has_stale() => {
                server.refresh_one();
                continue;
            }
            Err(_) => events.recv().unwrap_or(Event::Closed),
            Ok(event) => event,
        };
        match event {
            Event::Message(Message::Request(request)) => respond(&mut server, &mut phase, request),
            Event::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            Event::Message(Message::Notification(notification)) if phase == Phase::Serving => {
                let method = notification.method.clone();
                let handled = catch_unwind(AssertUnwindSafe(|| notifications::handle(&mut server, notification)));
                if let Err(reason) = handled.unwrap_or_else(|_| Err(FAULT.to_owned())) {
                    transport::log(lsp_types::MessageType::ERROR, format!("{method}: {reason}"));
                }
            }
            Event::Message(_) => {}
            Event::Checked(number, report) => server.finish_check(number, report),
            Event::Closed => break,
        }
    }
    u8::from(phase != Phase::ShutDown)
}

const FAULT: &str = "tlcrs has met a fault of its own, and has written it to its log";

fn respond(server: &mut Server, phase: &mut Phase, request: Request) {
    let id = request.id.clone();
    let refuse = |code: ErrorCode, reason: &str| Some(Response::new_err(id.clone(), code as i32, reason.to_owned()));
    let response = match (*phase, request.method.as_str()) {
        (Phase::Starting, "initialize") => {
            *phase = Phase::Serving;
            Some(Response::new_ok(id.clone(), capabilities::initialize(server, &request.params)))
        }
        (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
        (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
        (Phase::Serving, "initialize") => refuse(ErrorCode::InvalidRequest, "the server has been initialized"),
        (Phase::Serving, "shutdown") => {
            *phase = Phase::ShutDown;
            server.stop();
            Some(Response::new_ok(id.clone(), ()))
        }
        (Phase::Serving, _) => catch_unwind(AssertUnwindSafe(|| requests::handle(server, request)))
            .unwrap_or_else(|_| refuse(ErrorCode::InternalError, FAULT)),
    };
    response.into_iter().for_each(send);
}
