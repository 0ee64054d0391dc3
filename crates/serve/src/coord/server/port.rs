//! Where one side's client connects.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use crate::coord::link::is_passing;

/// A probe for an open port hangs up sooner than this.
const PROBE_TIME: Duration = Duration::from_millis(50);

/// A port that is being listened on. It lets in one client, and then closes.
#[derive(Debug)]
pub struct Port {
    listener: TcpListener,
    address: SocketAddr,
}

/// A port is taken, or the host is not this machine.
#[derive(Debug, thiserror::Error)]
#[error("cannot listen on port {port} of {host}: {cause}")]
pub struct ListenError {
    host: String,
    port: u16,
    cause: io::Error,
}

impl Port {
    /// Starts to listen. With port 0 the system picks a free one.
    pub fn open(host: &str, port: u16) -> Result<Self, ListenError> {
        let open = || {
            let listener = TcpListener::bind((host, port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { address: listener.local_addr()?, listener })
        };
        open().map_err(|cause| ListenError { host: host.to_owned(), port, cause })
    }

    /// Where it listens.
    pub const fn address(&self) -> SocketAddr {
        self.address
    }

    /// The client that is waiting, if there is one.
    pub(super) fn accept(&self) -> io::Result<Option<(TcpStream, SocketAddr)>> {
        match self.listener.accept() {
            Err(error) if is_passing(&error) || error.kind() == ErrorKind::ConnectionAborted => {
                Ok(None)
            }
            accepted => accepted.map(Some),
        }
    }
}

/// Whether a new connection ends at once and without a byte, as when a script waits for the port.
pub(super) fn is_probe(stream: &TcpStream) -> bool {
    let peeked = (stream.set_nonblocking(false))
        .and_then(|()| stream.set_read_timeout(Some(PROBE_TIME)))
        .and_then(|()| stream.peek(&mut [0]));
    peeked.map_or_else(|error| !is_passing(&error), |bytes| bytes == 0)
}
