//! One run under `--watch`.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// How long a run that is cancelled gets to remove its scratch files.
const GRACE: Duration = Duration::from_millis(700);
/// The exit code of a check that did not finish.
const INCOMPLETE: u8 = 30;

pub(super) struct Run {
    child: Child,
    /// Its exit code, once that has been told.
    code: Option<u8>,
}

impl Run {
    /// Starts this program again, on the same words less `--watch`.
    pub fn start() -> io::Result<Self> {
        let mut words = std::env::args_os();
        let mut command = Command::new(std::env::current_exe()?);
        // The name decides whether the words are those of a Java command line.
        let _name = words.next().unwrap_or_default();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, _name);
        command.args(words.filter(|word| !["--watch", "-watch"].iter().any(|flag| word.eq_ignore_ascii_case(flag))));
        Ok(Self { child: command.spawn()?, code: None })
    }

    /// Its exit code, the first time that it is seen to have ended.
    pub fn newly_ended(&mut self) -> io::Result<Option<u8>> {
        if self.code.is_some() {
            return Ok(None);
        }
        self.code = self.child.try_wait()?.map(code_of);
        Ok(self.code)
    }

    /// Ends it soon, and says whether it was still under way.
    pub fn cancel(&mut self) -> io::Result<bool> {
        let was_running = self.ask_to_stop()?;
        let deadline = Instant::now() + GRACE;
        while self.child.try_wait()?.is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.child.kill()?;
        self.child.wait()?;
        Ok(was_running)
    }

    /// Lets it end as Ctrl-C would, with its summary and its checkpoint.
    pub fn interrupt(&mut self) -> io::Result<u8> {
        self.ask_to_stop()?;
        self.child.wait().map(code_of)
    }

    fn ask_to_stop(&mut self) -> io::Result<bool> {
        let is_running = self.child.try_wait()?.is_none();
        if is_running {
            #[cfg(unix)]
            rustix::process::kill_process(
                rustix::process::Pid::from_child(&self.child),
                rustix::process::Signal::TERM,
            )?;
            #[cfg(not(unix))]
            self.child.kill()?;
        }
        Ok(is_running)
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Only an error of the watcher leaves a run behind, and that error is reported.
        let _ = self.cancel();
    }
}

fn code_of(status: ExitStatus) -> u8 {
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(INCOMPLETE)
}
