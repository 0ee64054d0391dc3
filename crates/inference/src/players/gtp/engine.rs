//! An outside engine's process, which never outlives its owner and is never waited on for ever.

use std::io::{self, BufReader, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::EngineCommand;
use super::output::{LONGEST_ANSWER, Response, excerpt, last_line, read_response};
use crate::PlayerError;

/// How long an engine that is on its way out may take.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(10);

/// When to stop waiting for an outside engine.
#[derive(Clone, Debug)]
pub struct Patience {
    /// The time allowed for each answer.
    pub timeout: Duration,
    /// Ends every wait once it is set.
    pub interrupted: Arc<AtomicBool>,
}

impl Default for Patience {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(30), interrupted: Arc::default() }
    }
}

/// The operating system would not run an engine's command.
#[derive(Debug, thiserror::Error)]
#[error("cannot start the engine `{program}`: {cause}")]
pub struct StartEngineError {
    program: String,
    cause: io::Error,
}

/// A running engine. Dropping it kills and reaps it.
#[derive(Debug)]
pub(super) struct Engine {
    child: Child,
    responses: Receiver<Response>,
    last_words: Receiver<String>,
}

impl Engine {
    pub(super) fn start(command: &EngineCommand) -> Result<Self, StartEngineError> {
        let mut process = command.to_command();
        process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own it misses the terminal's Ctrl-C, and its children can die with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        let failed = |cause| StartEngineError { program: command.program().into(), cause };
        let mut child = process.spawn().map_err(failed)?;

        let mut output = BufReader::new(child.stdout.take().expect("it was piped"));
        let log = BufReader::new(child.stderr.take().expect("it was piped"));
        let (respond, responses) = mpsc::sync_channel(0);
        let (tell, last_words) = mpsc::channel();
        // Made before its readers, so that it is killed if there is no thread for them.
        let engine = Self { child, responses, last_words };
        let read_output = move || while respond.send(read_response(&mut output)).is_ok() {};
        thread::Builder::new().spawn(read_output).map_err(failed)?;
        thread::Builder::new().spawn(move || tell.send(last_line(log))).map_err(failed)?;
        Ok(engine)
    }

    /// Sends a command, and returns the text of a successful answer.
    pub(super) fn ask(
        &mut self,
        verb: &str,
        arguments: &str,
        patience: &Patience,
    ) -> Result<String, PlayerError> {
        self.send(&format!("{verb} {arguments}\n"));
        let reason = match self.await_response(patience) {
            Some(Response::Success(answer)) => return Ok(answer),
            Some(Response::Failure(message)) => format!("refused `{verb}`: {}", excerpt(&message)),
            Some(Response::Stray(line)) => {
                format!("answered `{verb}` with {}, which is not GTP", excerpt(&line))
            }
            Some(Response::Flood) => {
                format!("flooded its answer to `{verb}` past {LONGEST_ANSWER} bytes")
            }
            Some(Response::Closed) => format!("crashed at `{verb}` ({})", self.cause_of_death()),
            None => format!("timed out: no answer to `{verb}` in {:?}", patience.timeout),
        };
        Err(PlayerError::Fault(reason))
    }

    /// Gives the engine a moment to leave by itself.
    pub(super) fn quit(mut self) {
        self.send("quit\n");
        self.child.stdin = None;
        self.await_exit();
    }

    fn send(&mut self, line: &str) {
        // If the engine has gone, its output says more about that than a broken pipe does.
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
    }

    fn await_response(&self, patience: &Patience) -> Option<Response> {
        let asked = Instant::now();
        while asked.elapsed() < patience.timeout && !patience.interrupted.load(Ordering::Relaxed) {
            match self.responses.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                received => return Some(received.unwrap_or(Response::Closed)),
            }
        }
        None
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < GRACE => thread::sleep(POLL),
                status => return status.ok().flatten(),
            }
        }
    }

    fn cause_of_death(&mut self) -> String {
        let Some(status) = self.await_exit() else { return "it closed its output".into() };
        match self.last_words.recv_timeout(GRACE) {
            Ok(line) if !line.is_empty() => format!("{status}; it last logged {}", excerpt(&line)),
            _ => status.to_string(),
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to do.
        #[cfg(unix)]
        let _ = nix::sys::signal::killpg(
            nix::unistd::Pid::from_raw(self.child.id() as i32),
            nix::sys::signal::Signal::SIGKILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
