//! Reaching a server that may not be up yet.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::{Client, JoinError};
use crate::coord::link::{Link, POLL};

const LONGEST_ATTEMPT: Duration = Duration::from_secs(2);

impl Client {
    pub(super) fn dial(&self) -> Result<Link, JoinError> {
        let failed = |cause| JoinError::Connect { host: self.host.clone(), port: self.port, cause };
        let addresses = (&*self.host, self.port).to_socket_addrs().map_err(failed)?;
        let began = Instant::now();
        loop {
            self.go_on()?;
            match connect(addresses.as_slice()) {
                Ok(stream) => {
                    return Link::new(stream, None, Arc::clone(&self.stop)).map_err(failed);
                }
                Err(cause) if began.elapsed() >= self.wait => return Err(failed(cause)),
                Err(_) => thread::sleep(POLL),
            }
        }
    }
}

fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let mut failure = ErrorKind::ConnectionRefused.into();
    for address in addresses {
        match TcpStream::connect_timeout(address, LONGEST_ATTEMPT) {
            // Now and then the system lends a caller the very port that it calls, and joins the two.
            Ok(stream) if stream.local_addr()? == *address => {}
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
