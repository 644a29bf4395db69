//! The server's side of the process that evaluates.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use tlcrs_check::run::lock;

use super::job::Job;

/// The command that runs [`work`](super::work).
pub struct Launcher {
    pub program: PathBuf,
    pub args: Vec<OsString>,
}

/// A job under way. Dropping it kills its process.
pub struct Running(Arc<Mutex<Child>>);

impl Drop for Running {
    fn drop(&mut self) {
        // It fails only if the process has ended.
        let _ = lock(&self.0).kill();
    }
}

impl Launcher {
    /// Starts a job. `answer` is called on another thread, with nothing if the process died.
    pub fn start<T: DeserializeOwned>(
        &self,
        job: &Job,
        answer: impl FnOnce(Option<T>) + Send + 'static,
    ) -> io::Result<Running> {
        let question = serde_json::to_vec(job)?;
        let mut command = Command::new(&self.program);
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // The spec's own relative paths mean what they do for `tlcrs Spec.tla`.
        if let Some(folder) = job.model.spec.parent().filter(|folder| folder.is_dir()) {
            command.current_dir(folder);
        }
        let mut child = command.spawn()?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let child = Arc::new(Mutex::new(child));
        let running = Running(child.clone());
        std::thread::Builder::new().spawn(move || {
            let sent = stdin.write_all(&question);
            drop(stdin);
            let reply = sent.and_then(|()| io::read_to_string(stdout));
            answer(reply.ok().and_then(|reply| serde_json::from_str(&reply).ok()));
            // Its stdout has closed, so it has ended or is about to.
            let _ = lock(&child).wait();
        })?;
        Ok(running)
    }
}
