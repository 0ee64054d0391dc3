//! A connection whose waits can be cut short.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// How often a wait looks up to see whether it should go on.
pub(super) const POLL: Duration = Duration::from_millis(20);
/// A write waits only once the peer has left thousands of frames unread.
const LONGEST_WRITE: Duration = Duration::from_secs(5);
const MOST_BYTES_DRAINED: u64 = 1 << 20;

/// Why nothing more can be sent or received.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    /// The other end has gone.
    #[error("closed the connection")]
    Closed,
    /// It has been silent for longer than it may.
    #[error("sent nothing for {0:?}")]
    Silent(Duration),
    /// It takes no more bytes.
    #[error("does not read what it is sent")]
    Deaf,
    /// The system reports a fault.
    #[error("cannot be reached: {0}")]
    Failed(io::Error),
    /// This end was asked to stop.
    #[error("was still being waited for")]
    Interrupted,
}

impl From<io::Error> for LinkError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe | ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted => {
                Self::Closed
            }
            _ => Self::Failed(error),
        }
    }
}

pub(super) struct Link {
    stream: TcpStream,
    /// How long the peer may take over anything, if there is a limit.
    timeout: Option<Duration>,
    stop: Arc<AtomicBool>,
}

impl Link {
    pub fn new(
        stream: TcpStream,
        timeout: Option<Duration>,
        stop: Arc<AtomicBool>,
    ) -> io::Result<Self> {
        // Under Nagle's algorithm, the second of two frames would wait 40 ms for an acknowledgement.
        stream.set_nodelay(true)?;
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(POLL))?;
        Ok(Self { stream, timeout, stop })
    }

    /// Takes the next bytes, however they were split.
    pub fn receive<const N: usize>(&mut self) -> Result<[u8; N], LinkError> {
        let mut bytes = [0; N];
        let timeout = self.timeout.unwrap_or(Duration::MAX);
        let read = |mut stream: &TcpStream, done| stream.read(&mut bytes[done..]);
        self.transfer(N, read, timeout, LinkError::Silent(timeout))?;
        Ok(bytes)
    }

    /// Writes a message with one call, since PathogenEngine's clients read it with one.
    pub fn send(&mut self, message: &[u8]) -> Result<(), LinkError> {
        let timeout = self.timeout.map_or(LONGEST_WRITE, |timeout| timeout.min(LONGEST_WRITE));
        let write = |mut stream: &TcpStream, done| stream.write(&message[done..]);
        self.transfer(message.len(), write, timeout, LinkError::Deaf)
    }

    /// Sends a last message if that takes no waiting, even after an interruption.
    pub fn close_with(mut self, message: &[u8]) {
        // The peer may well have gone first.
        let _ = self.stream.write(message);
    }

    fn transfer(
        &self,
        length: usize,
        mut step: impl FnMut(&TcpStream, usize) -> io::Result<usize>,
        timeout: Duration,
        too_slow: LinkError,
    ) -> Result<(), LinkError> {
        let (began, mut done) = (Instant::now(), 0);
        while done < length {
            if self.stop.load(Ordering::Relaxed) {
                return Err(LinkError::Interrupted);
            }
            match step(&self.stream, done) {
                Ok(0) => return Err(LinkError::Closed),
                Ok(count) => done += count,
                Err(error) if !is_passing(&error) => return Err(error.into()),
                Err(_) if began.elapsed() > timeout => return Err(too_slow),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// Whether the call only ran out of time, or met a signal.
pub(super) fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

impl Drop for Link {
    /// Closing a socket with unread bytes resets it, which can destroy the last frames on their way.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Write);
        if self.stream.set_nonblocking(true).is_ok() {
            let _ = io::copy(&mut (&self.stream).take(MOST_BYTES_DRAINED), &mut io::sink());
        }
    }
}
