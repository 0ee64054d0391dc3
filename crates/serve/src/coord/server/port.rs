//! Where one side's client connects.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpListener, TcpStream};

use crate::coord::link::is_passing;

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
